"""OpenSpiel's games per second on four-pile Nim with 1..100 stones, on one thread.

Usage: pip install open_spiel; python3 openspiel_nim.py native|python
  native: its own C++ random bots against each other (about 17 moves a game)
  python: a nim-sum player against a random one, both in Python (about 17 moves a game)
"""

import random
import sys
import time

import pyspiel  # type: ignore[import-not-found]

GAMES = 10_000


def nim_sum_move(state: pyspiel.State) -> int:
    piles = [int(word) for word in str(state).split()[1:]]
    total = piles[0] ^ piles[1] ^ piles[2] ^ piles[3]
    for index, stones in enumerate(piles):
        if stones ^ total < stones:
            return (stones - (stones ^ total) - 1) * 4 + index
    return piles.index(max(piles))


def random_move(state: pyspiel.State) -> int:
    actions: list[int] = state.legal_actions()
    return random.choice(actions)


def main() -> None:
    native = [pyspiel.make_uniform_random_bot(seat, seat + 1) for seat in (0, 1)]
    starts = [";".join(str(random.randint(1, 100)) for _ in range(4)) for _ in range(GAMES)]
    began = time.perf_counter()
    for game, start in enumerate(starts):
        rules = pyspiel.load_game("nim", {"is_misere": False, "pile_sizes": start})
        state = rules.new_initial_state()
        if sys.argv[1] == "native":
            pyspiel.evaluate_bots(state, native, 0)
            continue
        while not state.is_terminal():
            mover = (nim_sum_move, random_move)[(state.current_player() + game) % 2]
            state.apply_action(mover(state))
    print(round(GAMES / (time.perf_counter() - began)))


main()
