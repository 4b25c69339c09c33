"""Loads a submission, and finds out how its games can be given fresh state."""

import __future__

import ast
import functools
import os
import re
import sys
import traceback
from importlib.machinery import SourceFileLoader
from time import process_time
from types import CodeType, ModuleType

import chance
import sharing

FOLDER = os.getcwd() + "/"
PACKAGE = "nim_arena_submission"
SHARED_GAMES = 256
# Running the module again for each game must be cheaper than forking.
SLOWEST_SHARED_START_UP = 0.001


def own_file(path: str) -> str | None:
    """The name within the submission, if it is one of its files."""
    if path.startswith("/"):
        return path.removeprefix(FOLDER) if path.startswith(FOLDER) else None
    return None if path.startswith("<") else path


def parse(path: str) -> tuple[ast.Module, bool]:
    """The module, and whether it took replacing the wide or non-breaking spaces of pasted text."""
    with open(path, encoding="utf-8") as file:
        source = file.read()
    try:
        return ast.parse(source, path), False
    except SyntaxError:
        return ast.parse(re.sub("[\u00a0\u2002-\u200a\u3000]", " ", source), path), True


class Submission:
    def __init__(self, path: str) -> None:
        self.tree, self.is_respaced = parse(path)
        self.code: CodeType = compile(self.tree, path, "exec", dont_inherit=True)
        self.folder = os.path.dirname(FOLDER + path)
        self.name = os.path.splitext(os.path.basename(path))[0]
        if self.name in {*sys.modules, *sys.stdlib_module_names} or self.name.startswith("__"):
            # A file's name must not hide a standard module from it.
            self.name = "submission"
            sys.path.append(self.folder)
        else:
            sys.path.insert(0, self.folder)
        # As start-up left it, unless that must run in each game.
        self.module: ModuleType | None = None
        # The file of each other module of its own that start-up loaded.
        self.helpers: dict[str, str] = {}
        # What a shared game must assign afresh, unless it must run the whole module.
        self.variables: list[ast.stmt] | None = None
        self.lines_set_aside: list[int] = []
        # So that `from .helper import x` finds what `from helper import x` does.
        sys.modules[PACKAGE] = ModuleType(PACKAGE)
        sys.modules[PACKAGE].__path__ = [self.folder]
        # Helpers may be imported again for each game.
        get_code = functools.cache(SourceFileLoader.get_code)
        setattr(SourceFileLoader, "get_code", get_code)  # noqa: B010

    def run(self) -> ModuleType:
        for helper in self.helpers:
            sys.modules.pop(helper, None)
        module = sys.modules[self.name] = ModuleType(self.name)
        names = module.__dict__
        names.update(__file__=self.code.co_filename, __package__=PACKAGE, id=chance.identity)
        exec(self.code, names)
        return module

    def compile_part(self, statements: list[ast.stmt]) -> CodeType:
        flags = self.code.co_flags & __future__.annotations.compiler_flag
        code: CodeType = compile(ast.Module(statements, []), self.code.co_filename, "exec", flags)
        return code

    def set_aside(self, error: BaseException) -> bool:
        """Drops a failed statement of test code after the class, which asks for input or exits."""
        lines = [
            line
            for frame, line in traceback.walk_tb(error.__traceback__)
            if frame.f_code is self.code
        ]
        is_test_code = isinstance(error, EOFError | SystemExit) or self.lines_set_aside
        if not (lines and is_test_code and hasattr(sys.modules[self.name], "myAI")):
            return False
        failed = [statement for statement in self.tree.body if statement.lineno <= lines[0]][-1]
        self.tree.body.remove(failed)
        self.lines_set_aside.append(failed.lineno)
        self.code = self.compile_part(self.tree.body)
        return True

    def start_up(self) -> None:
        """Runs the module once, and keeps it if that took no chance."""
        while not self.module:
            chance.game = chance.Game(0, {})
            try:
                with chance.ignoring_imports(FOLDER):
                    self.module = self.run()
            except BaseException as error:
                if self.set_aside(error):
                    continue
                # With other random numbers it may succeed.
                if chance.game.is_touched:
                    break
                raise
        if chance.game.is_touched:
            self.module = None
        for name, module in list(sys.modules.items()):
            file = own_file(getattr(module, "__file__", None) or "/")
            if file and name != self.name:
                self.helpers[name] = file

    def shared_games(self) -> int:
        """How many games a worker may share."""
        started_up = chance.game
        try:
            # A package would keep hold of an earlier game's modules.
            if any("." in name or "__init__" in file for name, file in self.helpers.items()):
                return 0
            helpers = [parse(file)[0] for file in self.helpers.values()]
            if not sharing.is_safe([self.tree, *helpers], set(self.helpers), self.folder):
                return 0
            self.variables = sharing.variables(self.tree, helpers) if self.module else None
            began, chance.game = process_time(), chance.Game(0, {})
            self.run()
            return SHARED_GAMES if process_time() - began < SLOWEST_SHARED_START_UP else 0
        except BaseException:
            return 0
        finally:
            chance.game = started_up
