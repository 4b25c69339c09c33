"""The module `submission`, through which a teacher's adapter reaches a student's files."""

import os
import re
import sys
from types import ModuleType

import faults
import loading


def load(adapter: str, wanted: list[str]) -> ModuleType:
    """Runs the files that define the `wanted` names, and then the adapter."""
    names = faults.ADAPTER[adapter] = []
    for line in loading.source_of(adapter).split("\n"):
        used = [word for word in re.findall(r"\w+", line) if word in wanted]
        names.append((used or names or wanted[:1])[-1])
    loading.set_up(os.path.dirname(file_with(wanted[0], adapter)))
    submission = ModuleType("submission")
    for name in wanted:
        module = loading.run(file_with(name, adapter))
        if not hasattr(module, name):
            raise faults.never_assigned.get(name) or faults.InterfaceError(f"{name} is not defined")
        setattr(submission, name, getattr(module, name))
    sys.modules["submission"] = submission
    return loading.run(adapter)


def file_with(name: str, adapter: str) -> str:
    definition = re.compile(rf"^(?:(?:def|class)\s+{name}\b|{name}\s*=)", re.MULTILINE)
    for folder, inner, files in os.walk("."):
        inner[:] = sorted(set(inner) - {"self_check", "venv"})
        for file in sorted(files):
            path = os.path.normpath(os.path.join(folder, file))
            is_code = file.lower().endswith((".py", ".ipynb")) and path != adapter
            if is_code and file[0] != "." and definition.search(loading.source_of(path)):
                return path
        inner[:] = [it for it in inner if it[0] != "."]
    raise faults.InterfaceError(f"no file defines {name}")
