"""Checks your answers in a table of positions, the smallest first. Run it with: python check.py"""

import os
import sys
import time
from contextlib import redirect_stdout
from typing import Any

os.chdir(os.path.dirname(os.path.abspath(__file__)))
sys.path.insert(0, os.path.abspath("self_check"))
sys.dont_write_bytecode = True

import faults  # noqa: E402
import loading  # noqa: E402
import students  # noqa: E402
from nim_arena import ENTRY, WANTED, rules  # noqa: E402


def mistake(player: Any, piles: list[int], right_choice: int, ranges: list[int]) -> str:  # noqa: ANN401
    """`ranges` has a pile, a smallest take and a largest take for each range of accepted moves."""
    try:
        first = bool(getattr(player, "chose_act_first", lambda _: True)(list(piles)))
    except Exception:
        # It need not be able to choose where no game starts.
        if right_choice != 2:
            raise
        first = True
    if right_choice not in (2, first):
        return f"it goes {'first' if first else 'second'}, and that loses."
    pile, take = player.action(list(piles))
    triples = zip(ranges[::3], ranges[1::3], ranges[2::3], strict=True)
    if any(pile == right and low <= take <= high and take % 1 == 0 for right, low, high in triples):
        return ""
    return f"it takes {take} from pile {pile}, which is illegal or throws away a win."


def check(rows: list[list[int]]) -> str:
    """Each row has the largest take, the number of piles, the piles, the right choice (2 for any),
    the number of ranges, and the ranges."""
    module = students.load(ENTRY, WANTED) if WANTED else loading.load(ENTRY)
    trained: dict[tuple[int, int], object] = {}
    for max_take, count, *rest in rows:
        piles, (right_choice, _, *ranges) = rest[:count], rest[count:]
        rules.max_take, rules.piles = max_take or None, count
        place = " ".join(map(str, piles)) + (f" (takes of at most {max_take})" if max_take else "")
        began = time.perf_counter()
        player = trained.get((max_take, count)) or module.myAI()
        # One that is slow to make, such as a learner, is made only once.
        if time.perf_counter() - began > 0.05:
            trained[max_take, count] = player
        try:
            if what := mistake(player, piles, right_choice, ranges):
                return f"Wrong at {place}: {what}"
        except BaseException:
            print(f"It fails at {place}:", file=sys.stderr)
            raise
    return ""


def main() -> None:
    with open("self_check/table.txt") as table:
        rows = [[int(number) for number in line.split(",")[:-1]] for line in table]
    with open(os.devnull, "w", encoding="utf-8") as nowhere, redirect_stdout(nowhere):
        try:
            failure = check(rows)
        except faults.InterfaceError as error:
            failure = f"It cannot be checked: {error}."
    if failure:
        sys.exit(failure)
    print(f"Right in all {len(rows)} positions.")


main()
