"""The host of Python submissions: loads one and speaks the protocol for it.

Usage: host.py FILE MEMORY_MIB SLEEP_MICROSECONDS

A worker for one game begins from the module as start-up left it. A shared worker runs the module
again for each game, which gives the same fresh state if `sharing` finds nowhere else to keep any.
If only its variables can change, only those are copied for each game, and swapped with each move.
"""

import builtins
import gc
import io
import json
import marshal
import os
import re
import stat
import sys
import traceback
from collections.abc import Callable, Iterator
from types import ModuleType, SimpleNamespace
from typing import Any, NoReturn

import chance
from loading import FOLDER, Submission, own_file
from sharing import Variables

_, FILE, MEMORY_LIMIT, SLEEP_LIMIT = sys.argv
REQUESTS, REPLIES = 62, 63
SMALL_MOVES = {(pile, take): b"%d %d" % (pile, take) for pile in range(4) for take in range(128)}
HOST_FOLDER = os.path.dirname(__file__)
PRINTS_ARE_READ = stat.S_ISFIFO(os.fstat(2).st_mode)
real_process_id, real_open = os.getpid, open


class NoMoveError(Exception):
    """`action` returned something that is not a move."""


def describe(error: BaseException) -> bytes:
    """The fault line for an exception."""
    if isinstance(error, MemoryError):
        return f"fault memory needed more than {MEMORY_LIMIT} MiB of memory".encode()
    if isinstance(error, chance.OversleptError):
        return f"fault time slept for more than {chance.sleep_limit:g} s in a game".encode()
    if isinstance(error, SystemExit):
        return b"fault exit called exit instead of answering"
    trace = error.__traceback__
    while trace and not own_file(trace.tb_frame.f_code.co_filename):
        trace = trace.tb_next
    if PRINTS_ARE_READ and not isinstance(error, NoMoveError):
        lines = traceback.format_exception(type(error), error, trace)
        lines = [line for line in lines if HOST_FOLDER not in line]
        print("".join(lines).replace(FOLDER, ""), end="", file=sys.stderr)
    place = ""
    for frame, line in traceback.walk_tb(trace):
        if file := own_file(frame.f_code.co_filename):
            place = f" at {file}:{line}"
    kind = (
        "no_move" if isinstance(error, NoMoveError) else f"exception {type(error).__name__}{place}:"
    )
    # Addresses and paths would differ from run to run.
    message = re.sub(r" at 0x[0-9a-f]+", "", str(error).replace(FOLDER, ""))
    return f"fault {kind} {' '.join(message[:300].split())}".encode(errors="replace")


def format_choice(first: object) -> bytes:
    if PRINTS_ARE_READ and not isinstance(first, int):
        print(f"[chose_act_first returned {first!r}, which counts as {bool(first)}]")
    return b"first" if first else b"second"


def format_move(move: Any) -> bytes:  # noqa: ANN401
    try:
        return SMALL_MOVES[move]
    except (KeyError, TypeError):
        pass
    try:
        pile, take = move
        # 2.0 is a whole number too. The arena reads none longer than these.
        if not (pile % 1 or take % 1) and abs(pile) + abs(take) < 1e18:
            return b"%d %d" % (pile, take)
    except (TypeError, ValueError):
        pass
    raise NoMoveError(f"returned {move!r:.80} instead of two whole numbers, (pile, take)")


def say(*lines: bytes) -> None:
    unsent = b"\n".join(lines) + b"\n"
    while unsent:
        unsent = unsent[os.write(REPLIES, unsent) :]


def batches() -> Iterator[bytes]:
    """The whole lines that have arrived, as often as any do."""
    partial = b""
    while received := os.read(REQUESTS, 1 << 16):
        lines, _, partial = (partial + received).rpartition(b"\n")
        yield lines


def requests(lines: bytes) -> list[list[int]]:
    """Each line's numbers, with -1 for `choose`. The JSON parser reads them fastest."""
    for word, number in (b"move ", b""), (b"choose", b"-1"), (b"flush", b""), (b" ", b","):
        lines = lines.replace(word, number)
    numbers: list[list[int]] = json.loads(b"[[%b]]" % lines.replace(b"\n", b"],["))
    return numbers


def player_maker(submission: Submission, is_shared: bool) -> Callable[[int], tuple[Any, Variables]]:
    """What begins a game from its key, and gives its player and the variables that are its own."""
    module, start_up = submission.module, chance.game
    namespace, variables = vars(module) if module else {}, submission.variables
    packed = marshal.dumps(variables) if is_shared and variables else b""

    def from_start_up(key: int) -> tuple[Any, Variables]:
        chance.begin(key, start_up.identities.copy())
        own: Variables = marshal.loads(packed) if packed else {}
        namespace.update(own)
        return module.myAI(), own  # type: ignore[union-attr]

    def from_scratch(key: int) -> tuple[Any, Variables]:
        chance.begin(key, {})
        fresh = submission.run()
        if module:
            # Alone, the game would not have seen this start-up pass.
            chance.begin(key, chance.game.identities)
        return fresh.myAI(), {}

    return from_start_up if module and not (is_shared and variables is None) else from_scratch


def work(submission: Submission, is_shared: bool) -> NoReturn:
    say(b"worker %d" % real_process_id())
    if is_shared:
        # What a game allocates lives until its batch ends, so early collections find nothing.
        gc.set_threshold(20_000)
    make_player = player_maker(submission, is_shared)
    namespace = vars(submission.module) if submission.module else {}
    rebound = submission.rebound
    games: dict[int, tuple[Any, chance.Game, Variables]] = {}
    for lines in batches():
        replies = []
        for numbers in filter(None, requests(lines)):
            own = None
            try:
                if (game := numbers.pop(0)) >= 0:
                    player, chance.game, own = games[game]
                    if own:
                        namespace.update(own)
                    replies.append(format_move(player.action(numbers)))
                else:
                    player, own = make_player(numbers[1])
                    games[numbers[0]] = player, chance.game, own
                    replies.append(format_choice(player.chose_act_first(numbers[2:])))
            except BaseException as error:
                replies.append(describe(submission.root_cause(error)))
            if own:
                for name in rebound:
                    own[name] = namespace[name]
        if replies:
            say(*replies)
    os._exit(0)


def serve_forks(submission: Submission) -> None:
    worker = 0
    for request in (
        line for lines in batches() for line in lines.split(b"\n") if line.startswith(b"fork")
    ):
        if worker:
            os.waitpid(worker, 0)
        try:
            worker = os.fork()
        except OSError as error:
            return say(b"worker -%d" % (error.errno or 1))
        if not worker:
            try:
                work(submission, request == b"fork many")
            finally:
                os._exit(1)
        # The worker stays a zombie for now, so that its number cannot pass to another process.
        if end := os.waitid(os.P_PID, worker, os.WEXITED | os.WNOWAIT):
            say(b"\nended %d" % (end.si_status if end.si_code == os.CLD_EXITED else -end.si_status))
    if worker:
        os.waitpid(worker, 0)


def open_without_logs(file: Any, mode: str = "r", *more: Any, **named: Any) -> Any:  # noqa: ANN401
    """A debugging log beside the program is thrown away, like a print."""
    if (
        "r" not in mode
        and not isinstance(file, int)
        and own_file(os.path.abspath(os.fsdecode(file)))
    ):
        file, mode = os.devnull, mode.replace("x", "w")
    return real_open(file, mode, *more, **named)


def publish_rules(line: bytes) -> None:
    _, game, piles, max_take, misere = line.decode().split()
    module = sys.modules["nim_arena"] = ModuleType("nim_arena")
    rules = SimpleNamespace(
        game=game, piles=int(piles), max_take=int(max_take) or None, misere=misere == "1"
    )
    vars(module).update(rules=rules)


def main() -> None:
    os.dup2(0, REQUESTS)
    os.dup2(1, REPLIES)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdin = open(0, encoding="utf-8")  # noqa: SIM115
    buffering = 1 if PRINTS_ARE_READ else -1
    sys.stdout = open(1, "w", buffering, errors="replace")  # noqa: SIM115
    # A submission that wraps the stream again must not see this one closed as garbage.
    vars(sys).update(__stdout__=sys.stdout)
    for module in builtins, io:
        vars(module).update(open=open_without_logs)
    vars(builtins).update(exit=sys.exit, quit=sys.exit)
    publish_rules(next(filter(None, batches())))
    chance.install(int(SLEEP_LIMIT) / 1e6, own_file)
    # The submission's files take the place of the host's, under any name.
    del sys.path[0], sys.modules["chance"], sys.modules["loading"], sys.modules["sharing"]
    sys.argv[:] = [FILE]
    try:
        submission = Submission(FILE)
        submission.start_up()
    except BaseException as error:
        return say(describe(error))
    offer = submission.shared_games()
    # Collecting in a worker would touch, and so copy, every page of the host.
    gc.freeze()
    if submission.is_respaced:
        say(b"repaired replaced wide or non-breaking spaces")
    for line, kind in submission.set_aside.items():
        say(f"repaired set aside the test code at line {line} ({kind})".encode())
    say(b"ready %d" % offer)
    serve_forks(submission)


main()
os._exit(0)
