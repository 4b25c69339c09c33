"""Replaces every usual source of randomness and time with one that follows from the game's key."""

import builtins
import datetime
import os
import random
import sys
import time
from abc import ABC
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

# A clock moves on with each reading, so that loops which wait for it come to an end.
READING = 0.0001
# By address, each object that has been given a number, with that number.
Identities = dict[int, tuple[int, object]]
RealRandom = random.Random
real_seed = RealRandom.seed
sleep_limit = 0.0


class OversleptError(BaseException):
    """A game slept for longer than it may."""


class Game:
    """One game's chance. Seeding takes microseconds, so it waits until a number is needed."""

    def __init__(self, key: int, identities: Identities) -> None:
        self.key = key
        self.identities = identities
        self.is_touched = False
        self.generators: list[random.Random | None] = [None, None]
        self.seconds = key % 5000 / 1e6
        self.slept = 0.0

    def generator(self, stream: int) -> random.Random:
        self.is_touched = True
        generator = self.generators[stream]
        if generator is None:
            generator = self.generators[stream] = RealRandom(2 * self.key + stream)
        return generator

    def now(self) -> float:
        self.is_touched = True
        self.seconds += READING
        return self.seconds

    def calendar(self) -> float:
        return 1e9 + self.key % 500_000_000 + self.now()

    def process_id(self) -> int:
        """Larger than any real one, so that it can never aim a signal at another process."""
        self.is_touched = True
        return (1 << 23) + self.key % (1 << 23)


game = Game(0, {})


def begin(key: int, identities: Identities) -> None:
    global game
    game = Game(key, identities)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(divmod(key, 1 << 32))


def identity(thing: object) -> int:
    """A number in place of an address, which would differ from run to run."""
    # The table keeps the object alive, so that no other can take its address.
    return game.identities.setdefault(id(thing), (len(game.identities) + 1, thing))[0]


class Object:
    """Stands in for `object` as the base of a submission's classes."""

    __slots__ = ()

    def __hash__(self) -> int:
        # A class that also inherits from one such as `tuple` must keep hashing by value.
        return identity(self) if type(self).__eq__ is object.__eq__ else super().__hash__()


def entropy(count: int) -> bytes:
    return game.generator(1).randbytes(count)


def seed(self: random.Random, a: Any = None, version: int = 2) -> None:  # noqa: ANN401
    real_seed(self, game.generator(1).getrandbits(64) if a is None else a, version)


def sleep(seconds: float) -> None:
    game.seconds += seconds
    game.slept += seconds
    if game.slept > sleep_limit:
        raise OversleptError


class DateTime(datetime.datetime):
    @classmethod
    def now(cls, tz: datetime.tzinfo | None = None) -> "DateTime":
        return cls.fromtimestamp(game.calendar(), tz)

    @classmethod
    def utcnow(cls) -> "DateTime":
        return cls.now()


def of_this_game(name: str) -> Callable[..., object]:
    method = getattr(RealRandom, name)
    return lambda *values, **named: method(game.generator(0), *values, **named)


def or_now(convert: Callable[[float], object]) -> Callable[..., object]:
    return lambda seconds=None: convert(game.calendar() if seconds is None else seconds)


def install(longest_sleep: float, is_own_file: Callable[[str], object]) -> None:
    global sleep_limit
    sleep_limit = longest_sleep
    setattr(RealRandom, "seed", seed)  # noqa: B010
    functions = {name: of_this_game(name) for name in random.__all__ if name.islower()}
    vars(random).update(functions, _urandom=entropy)

    for name in ["monotonic", "perf_counter", "process_time", "thread_time"]:
        vars(time).update({name: lambda: game.now(), f"{name}_ns": lambda: int(game.now() * 1e9)})
    vars(time).update(
        time=lambda: game.calendar(), time_ns=lambda: int(game.calendar() * 1e9), sleep=sleep
    )
    real_strftime, real_asctime = time.strftime, time.asctime
    vars(time).update(
        {name: or_now(getattr(time, name)) for name in ["localtime", "gmtime", "ctime"]},
        strftime=lambda form, when=None: real_strftime(form, when or time.localtime()),
        asctime=lambda when=None: real_asctime(when or time.localtime()),
    )
    vars(datetime).update(datetime=DateTime)

    real_build_class = builtins.__build_class__

    def build_class(body: Any, name: str, *bases: Any, **named: Any) -> Any:  # noqa: ANN401
        if bases in ((), (object,), (ABC,)) and is_own_file(body.__code__.co_filename):
            bases = (ABC, Object) if ABC in bases else (Object,)
        return real_build_class(body, name, *bases, **named)

    vars(builtins).update(__build_class__=build_class)

    real_id, real_kill = os.getpid, os.kill
    vars(os).update(
        urandom=entropy,
        getrandom=lambda count, flags=0: entropy(count),
        getpid=lambda: game.process_id(),
        kill=lambda pid, signal: real_kill(real_id() if pid == game.process_id() else pid, signal),
    )


@contextmanager
def ignoring_imports(own_folder: str) -> Iterator[None]:
    """Leaves `game.is_touched` to the submission's own code: packages read clocks as they load."""
    real_import = builtins.__import__

    def quiet_import(*values: Any, **named: Any) -> Any:  # noqa: ANN401
        was_touched = game.is_touched
        module = real_import(*values, **named)
        places = [getattr(module, "__file__", None) or "", *vars(module).get("__path__", [])]
        if not any(f"{place}/".startswith(own_folder) for place in places):
            game.is_touched = was_touched
        return module

    builtins.__import__ = quiet_import
    try:
        yield
    finally:
        builtins.__import__ = real_import
        # NumPy's shared generator is at the end of its block of 624 until something draws from it.
        numpy_random = sys.modules.get("numpy.random")
        if numpy_random and numpy_random.get_state()[2] != 624:
            game.is_touched = True
