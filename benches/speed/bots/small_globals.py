import random

totals: list[int] = []


class myAI:
    def chose_act_first(self, piles: list[int]) -> bool:
        return piles[0] ^ piles[1] ^ piles[2] ^ piles[3] != 0

    def action(self, piles: list[int]) -> tuple[int, int]:
        total = piles[0] ^ piles[1] ^ piles[2] ^ piles[3]
        totals.append(total)
        for pile, stones in enumerate(piles):
            if stones ^ total < stones:
                return pile, stones - (stones ^ total)
        return piles.index(max(piles)), random.randint(1, max(piles))
