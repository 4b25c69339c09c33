"""Seeds Python's shared generators from the game's key. Saved runs depend on every seed here.

The host replaces the system's randomness, but these generators draw on that only once, as they
load. And seeding one takes microseconds, so it waits until a game needs a number.
"""

import os
import random
import time
from collections.abc import Callable
from types import ModuleType
from typing import Any

import _nim_arena as host

Function = Callable[..., Any]


def follow_key(generator: Any, seed_of: Callable[[int], object]) -> Callable[[str], Function]:  # noqa: ANN401
    """Gives versions of a generator's methods that first seed it, if the key has changed."""
    reseed, seeded_for, is_fixed = generator.seed, -1, False

    def wrap(name: str) -> Function:
        method = getattr(generator, name)

        def draw(*values: object, **named: object) -> object:
            nonlocal seeded_for
            if not is_fixed and (key := host.key()) != seeded_for:
                seeded_for = key
                reseed(seed_of(key))
            return method(*values, **named)

        def seed(*values: object, **named: object) -> None:
            nonlocal seeded_for, is_fixed
            method(*values, **named)
            # A seed that may have come from the key or a clock holds only as long as that key.
            if not (is_fixed := host.note_seeding()):
                seeded_for = host.key()

        return seed if name in ("seed", "setstate", "set_state") else draw

    return wrap


def install() -> None:
    own = vars(random)["_inst"]
    from_key = follow_key(own, lambda key: 2 * key)
    vars(random).update({name: from_key(name) for name in random.__all__ if name.islower()})

    # What the submission takes for the system's randomness is a second generator.
    from_system = follow_key(random.Random(0), lambda key: 2 * key + 1)
    entropy, bits, real_seed = from_system("randbytes"), from_system("getrandbits"), random.Random.seed

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:  # noqa: ANN401
        real_seed(self, bits(64) if a is None else a, version)

    setattr(random.Random, "seed", seed)  # noqa: B010
    vars(random).update(_urandom=entropy, seed=from_key("seed"))
    vars(os).update(urandom=entropy)
    # The built-in one rounds twice, which would change the last bit of some seeds.
    vars(time).update(time=lambda: time.time_ns() / 1_000_000_000)


def on_import(name: str, module: ModuleType) -> None:
    if name == "numpy":
        # NumPy loads this on first use, which may be in every game.
        __import__("numpy.random")
    elif name == "numpy.random":
        shared = module.mtrand._rand
        from_key = follow_key(shared, lambda key: divmod(key, 1 << 32))
        methods = [name for name in module.__all__ if hasattr(shared, name)]
        vars(module).update({name: from_key(name) for name in methods})
