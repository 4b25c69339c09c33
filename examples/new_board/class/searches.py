from functools import cache


def boards_after(board):
    return [board[:i] + (n,) + board[i + 1 :] for i, size in enumerate(board) for n in range(size)]


@cache
def is_won(board):
    return not any(board) or not all(map(is_won, boards_after(board)))


class NimPlayer:
    def play(self, board):
        return list(min(boards_after(tuple(board)), key=is_won))
