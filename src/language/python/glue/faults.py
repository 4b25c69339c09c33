"""Turns an exception into a fault, in terms of the submission's own files."""

import os
import re
import stat
import sys
from types import ModuleType
from typing import NoReturn

import _nim_arena as host

# The numbers of `Special` in the host's wire.rs.
NO_MOVE, EXCEPTION, EXIT, MEMORY = 1, 3, 4, 6
MISSING_PACKAGE, MISSING_FILE, UNKNOWN_INTERFACE = 7, 8, 9

FOLDER = os.getcwd() + os.sep
GLUE_FOLDER = os.path.dirname(__file__)
SEARCH_PATH = [folder + "/" for folder in sys.path]
PRINTS_ARE_READ = os.name == "posix" and stat.S_ISFIFO(os.fstat(2).st_mode)
ADDRESS = re.compile(r" at 0x[0-9a-f]+")

# For each name that a statement would have assigned, had it not been set aside: why it failed.
never_assigned: dict[str, BaseException] = {}

# If there is a teacher's adapter: its file, and for each line the student's name that it last used.
ADAPTER: dict[str, list[str]] = {}


class NoMoveError(Exception):
    """`action` returned something that is not a move."""


class InterfaceError(Exception):
    """The submission may be right, but there is no telling how to call it."""


def own_file(path: str) -> str | None:
    """The name within the submission, if it is one of its files."""
    if os.path.isabs(path):
        return path.removeprefix(FOLDER) if path.startswith(FOLDER) else None
    return None if path.startswith("<") else path


def is_adapter(file: str) -> bool:
    return file in ADAPTER


def students_name(error: BaseException | None = None) -> str:
    """What the adapter was calling when it failed, or else the last that it calls."""
    [(file, names)], line = ADAPTER.items(), 0
    trace = error.__traceback__ if error else None
    while trace:
        line = trace.tb_lineno if trace.tb_frame.f_code.co_filename == file else line
        trace = trace.tb_next
    return names[line - 1]


def root_cause(error: BaseException) -> BaseException:
    """If a statement that was set aside turns out to be needed after all, why it failed."""
    name = error.name if isinstance(error, NameError) else None
    return never_assigned.get(name or "", error)


def own_places(error: BaseException) -> list[str]:
    """The submission's own lines in a traceback, the innermost last."""
    places, trace = [], error.__traceback__
    while trace:
        if (file := own_file(trace.tb_frame.f_code.co_filename)) and not is_adapter(file):
            places.append(f"{file}:{trace.tb_lineno}")
        trace = trace.tb_next
    return places


def may_be_of_this_machine(error: BaseException) -> bool:
    """Whether a library lacks something or has failed, as it may not have on the author's."""
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    file = trace.tb_frame.f_code.co_filename if trace else ""
    is_in_library = file.startswith("/") and not own_file(file) and GLUE_FOLDER not in file
    lacks = isinstance(error, AttributeError) and isinstance(error.obj, ModuleType)
    return lacks or (is_in_library and not isinstance(error, SyntaxError))


def as_bytes(text: str) -> bytes:
    """One line. Addresses and paths would differ from machine to machine."""
    text = text.replace(FOLDER, "").replace(FOLDER[:-1], ".")
    for folder in sorted({sys.prefix + "/", *SEARCH_PATH}, key=len, reverse=True):
        text = text.replace(folder, "") if len(folder) > 1 else text
    text = ADDRESS.sub("", text.replace("\0", ""))
    return " ".join(text[:400].split()).encode(errors="replace")


def fail(error: BaseException, is_start_up: bool = False) -> NoReturn:
    """Forfeits the game, or fails start-up."""
    error = root_cause(error)
    if isinstance(error, MemoryError):
        host.fault(MEMORY, b"")
    if isinstance(error, SystemExit):
        host.fault(EXIT, b"called exit instead of answering")
    if isinstance(error, NoMoveError):
        host.fault(NO_MOVE, as_bytes(str(error)))
    if PRINTS_ARE_READ:
        print_traceback(error)
    place = "".join(f" at {place}" for place in own_places(error)[-1:])
    kind, is_in_adapter = EXCEPTION, bool(ADAPTER) and not place
    if is_in_adapter and not isinstance(error, SyntaxError | InterfaceError):
        place = f" in calling {students_name(error)} or reading its answer"
    is_students_syntax = isinstance(error, SyntaxError) and not is_adapter(error.filename or "")
    lacks_fit = isinstance(error, TypeError) and re.search("(positional|keyword) arg", str(error))
    is_misfit = is_in_adapter and (is_start_up or isinstance(error, NameError) or lacks_fit)
    wants_input = is_start_up and isinstance(error, EOFError)
    if isinstance(error, InterfaceError) or wants_input or (is_misfit and not is_students_syntax):
        kind = UNKNOWN_INTERFACE
    elif isinstance(error, FileNotFoundError | PermissionError):
        kind = MISSING_FILE
    elif isinstance(error, ImportError) or (is_start_up and may_be_of_this_machine(error)):
        kind = MISSING_PACKAGE
    # Python 3.12 allows more in an f-string than earlier ones do.
    elif isinstance(error, SyntaxError) and "f-string" in str(error) and sys.version_info < (3, 12):
        kind, place = MISSING_PACKAGE, " that Python 3.12 may not find"
    host.fault(kind, as_bytes(f"{type(error).__name__}{place}: {error}"))


def print_traceback(error: BaseException) -> None:
    import traceback

    lines = traceback.format_exception(error)
    lines = [line for line in lines if GLUE_FOLDER not in line and "<frozen importlib" not in line]
    print("".join(lines).replace(FOLDER, ""), end="", file=sys.stderr)
