from board import Board


def strategy(board: Board) -> tuple[int, int]:
    """One of `board.moves()`."""
    return board.moves()[0]


if __name__ == "__main__":
    print("From 1 3 5 it plays", strategy(Board([1, 3, 5])))
