class NimPlayer:
    def play(self, board: list[int]) -> list[int]:
        """The board after one move."""
        board[board.index(max(board))] -= 1
        return board


if __name__ == "__main__":
    print("From 1 3 5 7 it leaves", NimPlayer().play([1, 3, 5, 7]))
