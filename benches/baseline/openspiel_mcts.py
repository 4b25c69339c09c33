"""OpenSpiel's games per second for its C++ MCTS, with 100 rollouts a move, against a random bot.

Four-pile Nim with 1..10 stones, on one thread.
Usage: pip install open_spiel; python3 openspiel_mcts.py
"""

import random
import time

import pyspiel  # type: ignore[import-not-found]

GAMES = 500


def main() -> None:
    starts = [";".join(str(random.randint(1, 10)) for _ in range(4)) for _ in range(GAMES)]
    evaluator = pyspiel.RandomRolloutEvaluator(1, 1)
    began = time.perf_counter()
    for game, start in enumerate(starts):
        rules = pyspiel.load_game("nim", {"is_misere": False, "pile_sizes": start})
        bots = [pyspiel.MCTSBot(rules, evaluator, 2**0.5, 100, 1000, False, game, False)]
        bots.insert(game % 2, pyspiel.make_uniform_random_bot(game % 2, game))
        pyspiel.evaluate_bots(rules.new_initial_state(), bots, 0)
    print(round(GAMES / (time.perf_counter() - began)))


main()
