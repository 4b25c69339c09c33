"""The course's own class. It replaces any copy that a student hands in."""


class Board:
    def __init__(self, rows: list[int]) -> None:
        self.rows = tuple(rows)

    def moves(self) -> list[tuple[int, int]]:
        """Each legal move, as a row and a number of objects."""
        return [(row, take) for row, size in enumerate(self.rows) for take in range(1, size + 1)]
