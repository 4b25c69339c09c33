import submission
from board import Board


class myAI:
    def action(self, piles: list[int]) -> object:
        return submission.strategy(Board(piles))
