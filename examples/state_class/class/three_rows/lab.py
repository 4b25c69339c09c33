def strategy(board):
    a, b, c = board.rows[:3]
    good = [(r, n) for r, n in board.moves() if board.rows[r] - n == board.rows[r] ^ a ^ b ^ c]
    return (good or board.moves())[0]
