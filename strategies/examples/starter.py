"""Takes a random number of stones from the largest pile. It is legal, and easy to beat.

Run it as it is, or try it with: nim-arena try myAI.py 3 4 5 6
"""

import random
from types import SimpleNamespace

try:
    from nim_arena import rules  # optional: rules.game, .piles, .max_take and .misere
except ImportError:  # when this file is run on its own
    rules = SimpleNamespace(game="nim", piles=4, max_take=None, misere=False)


class myAI:
    def chose_act_first(self, piles: list[int]) -> bool:
        """Called once, before any move. Return True to move first."""
        return True

    def action(self, piles: list[int]) -> tuple[int, int]:
        """Return a pile, counted from 0, and the number of stones to take from it."""
        pile = piles.index(max(piles))
        most = min(piles[pile], rules.max_take or piles[pile])
        return pile, random.randint(1, most)


if __name__ == "__main__":
    print("From 3 4 5 6 it plays", myAI().action([3, 4, 5, 6]))
