"""Tells which installed packages a submission has imported."""

import sys
from collections.abc import Callable

import faults

AT_START = frozenset(sys.modules)


def note_all(note: Callable[[str], None]) -> None:
    """Tells of each package from outside the standard library, with what tells versions apart."""
    files: dict[str, list[str]] = {}
    for name, module in sorted(sys.modules.copy().items()):
        top, file = name.partition(".")[0], getattr(module, "__dict__", {}).get("__file__")
        is_foreign = isinstance(file, str) and not faults.own_file(file) and name not in AT_START
        if is_foreign and top not in sys.stdlib_module_names and not top.startswith("_"):
            files.setdefault(top, []).append(str(file))
    for top, paths in files.items():
        version = getattr(sys.modules.get(top), "__dict__", {}).get("__version__")
        if not isinstance(version, str) or "-packages/" not in paths[0]:
            version = checksum(paths)
        note(f"{top} {version}")


def checksum(paths: list[str]) -> str:
    from binascii import crc32

    total = 0
    for path in paths:
        try:
            with open(path, "rb") as file:
                total = crc32(file.read(), total)
        except OSError:
            pass
    return f"{total:08x}"
