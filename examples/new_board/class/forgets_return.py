class NimPlayer:
    def play(self, board):
        board[board.index(max(board))] -= 1
        if sum(board) > 3:
            return board
