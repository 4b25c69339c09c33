"""Runs a submission's modules, and sets aside their test code and prompts if those fail."""

import ast
import builtins
import gc
import importlib._bootstrap
import io
import os
import re
import sys
from contextlib import suppress
from importlib.machinery import FileFinder, SourceFileLoader
from types import CodeType, FrameType, ModuleType
from typing import Any

import _nim_arena as host
import faults
import notebooks
import seeding
from faults import FOLDER, own_file

PACKAGE = "nim_arena_submission"
# The numbers of `Note` in the host's wire.rs.
REPAIR, SLIP, PACKAGE_NOTE = 0, 2, 3
DEFINITIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef


def note_repair(repair: str) -> None:
    host.note(REPAIR, faults.as_bytes(repair))


def note_slip(slip: str) -> None:
    host.note(SLIP, faults.as_bytes(slip))


def note_package(package: str) -> None:
    host.note(PACKAGE_NOTE, faults.as_bytes(package))


class EmptyInput(io.RawIOBase):
    """Standard input. It ends a loop that asks again and again, even one that catches errors."""

    reads = 0

    def readable(self) -> bool:
        return True

    def readinto(self, _: object) -> int:
        EmptyInput.reads += 1
        if EmptyInput.reads > 100:
            frame: FrameType | None = sys._getframe(1)
            while frame:
                frame.f_trace = self.give_up if own_file(frame.f_code.co_filename) else None
                frame = frame.f_back
            sys.settrace(lambda *_: None)
        return 0

    def give_up(self, frame: FrameType, event: str, _: object) -> Any:  # noqa: ANN401
        if event == "line":
            raise EOFError
        return self.give_up


class Guard:
    """Stands around one top-level statement, and decides whether its failure can be passed over."""

    def __init__(self, line: int, assigned: tuple[str, ...], is_last: bool, is_call: bool) -> None:
        self.line, self.assigned = line, assigned
        self.is_after_definitions, self.is_call = is_last, is_call

    def __enter__(self) -> None:
        self.earlier_reads = EmptyInput.reads

    def __exit__(self, kind: object, error: BaseException | None, _: object) -> bool:
        if error is None or isinstance(error, MemoryError):
            return False
        module = sys._getframe(1).f_globals
        if isinstance(error, ImportError) and not is_notebook(module["__file__"]):
            return False
        cause = faults.root_cause(error)
        follows_prompt = cause is not error and not isinstance(cause, faults.InterfaceError)
        is_prompt = EmptyInput.reads > self.earlier_reads or follows_prompt
        is_test = self.is_after_definitions or "myAI" in module
        # Such as a call that sets up a console or a notebook, and so defines nothing.
        is_foreign_call = self.is_call and len(faults.own_places(error)) == 1
        if not (is_prompt or is_test or (is_foreign_call and not isinstance(error, OSError))):
            return False
        EmptyInput.reads = 0
        sys.settrace(None)
        faults.never_assigned.update(dict.fromkeys(self.assigned, cause))
        file = own_file(module["__file__"])
        place = f"line {self.line}" + ("" if file == sys.argv[0] else f" of {file}")
        if is_test or not is_prompt:
            what = "test code" if is_test else "call"
            note_repair(f"set aside the {what} at {place} ({type(error).__name__})")
        elif cause is error:
            (note_repair if faults.ADAPTER else note_slip)(f"set aside the prompt at {place}")
        return True


def guarded(tree: ast.Module, is_notebook: bool) -> ast.Module:
    """Puts a `Guard` around each top-level statement that is not a definition or an import.

    In a notebook any cell may be a demonstration, and any import may be only for those.
    """
    last = max((part.lineno for part in tree.body if isinstance(part, DEFINITIONS)), default=1e9)
    for index, statement in enumerate(tree.body):
        is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
        is_import = isinstance(statement, ast.Import | ast.ImportFrom)
        is_optional = is_notebook and getattr(statement, "module", "") != "__future__"
        if is_text or isinstance(statement, DEFINITIONS) or (is_import and not is_optional):
            continue
        names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
        assigned = tuple(name.id for name in names if isinstance(name.ctx, ast.Store))
        aliases = (node for node in ast.walk(statement) if isinstance(node, ast.alias))
        assigned += tuple((alias.asname or alias.name).partition(".")[0] for alias in aliases)
        if isinstance(statement, ast.If) and "__name__" in ast.unparse(statement.test):
            skipped = faults.InterfaceError("it needs a global that only its __main__ block sets")
            faults.never_assigned.update(dict.fromkeys(assigned, skipped))
        is_call, is_last = isinstance(statement, ast.Expr), is_notebook or statement.lineno > last
        facts: list[Any] = [statement.lineno, assigned, is_last, is_call]
        guard = ast.Name("__nim_arena_guard__", ast.Load())
        call = ast.Call(guard, [*map(ast.Constant, facts)], [])
        tree.body[index] = ast.copy_location(ast.With([ast.withitem(call)], [statement]), statement)
    return ast.fix_missing_locations(tree)


def import_ahead(tree: ast.Module) -> None:
    """Loads now what functions import as they run. Else each game would have to load it."""
    for definition in tree.body:
        for node in ast.walk(definition) if isinstance(definition, DEFINITIONS) else ():
            match node:
                case ast.Import(names=aliases):
                    names = [alias.name for alias in aliases]
                case ast.ImportFrom(module=str(name), level=0):
                    names = [name]
                case _:
                    continue
            for name in names:
                top = name.partition(".")[0]
                # A function outside the class may well be for plotting, which is slow to load.
                is_likely = top in sys.stdlib_module_names or isinstance(definition, ast.ClassDef)
                if is_likely and not any(map(os.path.exists, [top, f"{top}.py"])):
                    with suppress(Exception):
                        __import__(name)


def source_of(path: str) -> str:
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        return notebooks.source_of(file.read()) if is_notebook(path) else file.read()


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


class OwnLoader(SourceFileLoader):
    """Loads one of the submission's own modules."""

    def get_code(self, _: str) -> CodeType:
        path = own_file(self.path) or self.path
        source = source_of(self.path)
        try:
            tree = ast.parse(source, path)
        except SyntaxError:
            # Text pasted from a page has spaces that Python does not take.
            tree = ast.parse(re.sub("[\u00a0\u2002-\u200a\u3000]", " ", source), path)
            note_repair("replaced wide or non-breaking spaces")
        import_ahead(tree)
        # An adapter has no test code, and a failure in it must be seen.
        tree = tree if faults.is_adapter(path) else guarded(tree, is_notebook(path))
        return compile(tree, path, "exec", dont_inherit=True)

    def exec_module(self, module: ModuleType) -> None:
        code = self.get_code(module.__name__)
        gc.freeze()
        was_ignoring = host.ignore_key_uses(False)
        try:
            exec(code, vars(module))
        finally:
            host.ignore_key_uses(was_ignoring)


def own_finder(folder: str) -> FileFinder:
    if own_file(os.path.abspath(folder) + os.sep) is None:
        raise ImportError
    return FileFinder(folder, (OwnLoader, [".py"]))


def watch_imports() -> None:
    """A package that reads a clock as it loads must not make start-up run in every game."""
    real_load = vars(importlib._bootstrap)["_find_and_load"]

    def load(name: str, importer: object) -> object:
        is_new, was_ignoring = name not in sys.modules, host.ignore_key_uses(True)
        try:
            module = real_load(name, importer)
            if is_new:
                seeding.on_import(name, module)
            return module
        finally:
            host.ignore_key_uses(was_ignoring)

    vars(importlib._bootstrap).update(_find_and_load=load)


def set_up(folder: str) -> None:
    """Prepares to run the modules in this folder of the submission."""
    folder = os.path.normpath(FOLDER + folder)
    sys.path.insert(0, folder)
    # An editor puts the project's folder on the path too.
    sys.path.append(FOLDER[:-1])
    sys.path_hooks.insert(0, own_finder)
    sys.path_importer_cache.pop(FOLDER[:-1], None)
    sys.stdin = io.TextIOWrapper(io.BufferedReader(EmptyInput()), "utf-8")
    vars(builtins).update(__nim_arena_guard__=Guard)
    watch_imports()
    # So that `from .helper import x` finds what `from helper import x` does.
    sys.modules[PACKAGE] = ModuleType(PACKAGE)
    sys.modules[PACKAGE].__path__ = [folder]


def run(path: str) -> ModuleType:
    """Runs one of its modules, unless that has been done. All after this is its own code."""
    name = os.path.splitext(os.path.basename(path))[0]
    for known in sys.modules.get(name), sys.modules.get(f"own_{name}"):
        if known and own_file(getattr(known, "__file__", None) or "<none>") == path:
            return known
    if name in {*sys.modules, *sys.stdlib_module_names, "submission"} or name.startswith("__"):
        # A file's name must not hide a standard module from it.
        name = f"own_{name}"
        sys.path.append(sys.path.pop(0))
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(__file__=path, __package__=PACKAGE)
    OwnLoader(name, path).exec_module(module)
    host.ignore_key_uses(False)
    return module


def load(path: str) -> ModuleType:
    """Runs the module with the strategy."""
    set_up(os.path.dirname(path))
    return run(path)
