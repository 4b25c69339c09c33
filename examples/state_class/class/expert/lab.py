from functools import reduce
from operator import xor

from board import Board


def strategy(board: Board):
    total = reduce(xor, board.rows)
    good = [(r, n) for r, n in board.moves() if board.rows[r] - n == board.rows[r] ^ total]
    return (good or board.moves())[0]
