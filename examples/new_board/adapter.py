import submission


class myAI:
    def action(self, piles: list[int]) -> object:
        after = submission.NimPlayer().play(list(piles))
        taken = [old - new for old, new in zip(piles, after, strict=True)]
        moves = [(pile, take) for pile, take in enumerate(taken) if take]
        return moves[0] if len(moves) == 1 else after
