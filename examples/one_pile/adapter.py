import submission
from nim_arena import rules


class myAI:
    def action(self, piles: list[int]) -> tuple[int, int]:
        return 0, submission.computer_move(piles[0], rules.max_take)
