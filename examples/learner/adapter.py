import submission


class myAI:
    def __init__(self) -> None:
        self.agent = submission.train(6000)

    def action(self, piles: list[int]) -> object:
        return self.agent.best_move(tuple(piles))
