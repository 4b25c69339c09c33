#!/usr/bin/env python3
"""A nim-sum player that speaks the line protocol for many games at once."""

import sys


def reply(request: str, numbers: list[str]) -> str:
    piles = [*map(int, numbers[-4:])]
    total = piles[0] ^ piles[1] ^ piles[2] ^ piles[3]
    if request == "choose":
        return "first\n" if total else "second\n"
    for pile, stones in enumerate(piles):
        if stones ^ total < stones:
            return f"{pile} {stones - (stones ^ total)}\n"
    return f"{piles.index(max(piles))} 1\n"


input()
print("ready 1024", flush=True)
for request, *numbers in map(str.split, sys.stdin):
    if request == "flush":
        sys.stdout.flush()
    else:
        sys.stdout.write(reply(request, numbers))
