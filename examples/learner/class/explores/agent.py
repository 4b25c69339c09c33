import random

from board import after, moves


class Agent:
    def __init__(self):
        self.value = {(0, 0, 0, 0): 1}

    def best_move(self, piles):
        return min(moves(piles), key=lambda move: self.value.get(after(piles, move), 0))


def train(games):
    agent = Agent()
    for game in range(games):
        print("Training game", game)
        piles, seen = tuple(random.randint(0, most) for most in (1, 3, 5, 7)), []
        while any(piles):
            seen.append(piles)
            piles = after(piles, random.choice(moves(piles)))
        for piles in reversed(seen):
            agent.value[piles] = -agent.value.get(after(piles, agent.best_move(piles)), 0)
    return agent
