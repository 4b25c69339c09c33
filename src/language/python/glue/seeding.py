"""Seeds Python's shared generators from the game's key. Saved runs depend on every seed here.

The host replaces the system's randomness, but these generators draw on that only once, as they
load. And seeding one takes microseconds, so it waits until a game needs a number.
"""

import os
import random
import time
from collections.abc import Callable
from functools import partial
from random import Random
from types import ModuleType
from typing import Any

import _nim_arena as host

Function = Callable[..., Any]
seed_with_number = Random.__mro__[1].seed  # type: ignore[attr-defined]


def for_each_key(kind: type, make: Callable[[int], object]) -> Callable[[str], Function]:
    """Turns the methods of a kind of generator into functions that use the one for this game."""
    by_key: dict[int, object] = {}
    # The generator of all games, once start-up has given it a seed that cannot be from a key.
    fixed = None

    def wrap(name: str) -> Function:
        method = getattr(kind, name)

        def draw(*values: object, **named: object) -> object:
            key = 0 if fixed else host.key()
            generator = fixed or by_key.get(key) or by_key.setdefault(key, make(key))
            return method(generator, *values, **named)

        def seed(*values: object, **named: object) -> None:
            nonlocal fixed
            generator = make(0)
            method(generator, *values, **named)
            fixed = generator if host.note_seeding() else None
            if not fixed:
                by_key[host.key()] = generator

        return seed if name in ("seed", "setstate", "set_state") else draw

    return wrap


def seeded(number: int) -> Random:
    """`Random(number)`, without its detours."""
    generator = Random.__new__(Random, number)  # type: ignore[call-arg]
    seed_with_number(generator, number)
    generator.gauss_next = None  # type: ignore[attr-defined]
    return generator


def install() -> None:
    # What the submission takes for the system's randomness is a second generator.
    from_system = for_each_key(Random, lambda key: seeded(2 * key + 1))
    entropy, bits, real_seed = from_system("randbytes"), from_system("getrandbits"), Random.seed

    def seed(self: Random, a: Any = None, version: int = 2) -> None:  # noqa: ANN401
        real_seed(self, bits(64) if a is None else a, version)

    setattr(Random, "seed", seed)  # noqa: B010
    from_key = for_each_key(Random, lambda key: seeded(2 * key))
    functions = {name: from_key(name) for name in random.__all__ if name.islower()}
    vars(random).update(functions, _urandom=entropy)
    vars(os).update(urandom=entropy)
    # The built-in one rounds twice, which would change the last bit of some seeds.
    vars(time).update(time=lambda: time.time_ns() / 1_000_000_000)
    # The host leaves the monotonic clock to the interpreter, whose locks read it.
    nanos = partial(time.clock_gettime_ns, time.CLOCK_BOOTTIME)
    for name in "monotonic", "perf_counter":
        vars(time).update({name: lambda: nanos() / 1e9, f"{name}_ns": nanos})


def on_import(name: str, module: ModuleType) -> None:
    if name == "numpy":
        # NumPy loads this on first use, which may be in every game.
        __import__("numpy.random")
    elif name == "numpy.random":
        shared = module.mtrand._rand
        from_key = for_each_key(
            type(shared), lambda key: shared.seed(divmod(key, 1 << 32)) or shared
        )
        methods = [name for name in module.__all__ if hasattr(shared, name)]
        vars(module).update({name: from_key(name) for name in methods})
