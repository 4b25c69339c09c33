"""Loads a submission, and finds out how its games can be given fresh state."""

import ast
import builtins
import functools
import itertools
import marshal
import os
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import SourceFileLoader
from time import process_time
from types import CodeType, FrameType, ModuleType
from typing import Any

import chance
import sharing

FOLDER = os.getcwd() + "/"
PACKAGE = "nim_arena_submission"
SHARED_GAMES = 256
# Making fresh state for each game must be cheaper than forking.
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


def adapt_loader() -> None:
    """Gives helpers the same `id`, and compiles them once however often they are imported."""
    real_exec_module = SourceFileLoader.exec_module

    def exec_module(loader: SourceFileLoader, module: ModuleType) -> None:
        if own_file(loader.path):
            vars(module).update(id=chance.identity)
        real_exec_module(loader, module)

    setattr(SourceFileLoader, "exec_module", exec_module)  # noqa: B010
    setattr(SourceFileLoader, "get_code", functools.cache(SourceFileLoader.get_code))  # noqa: B010


@contextmanager
def impatient_input() -> Iterator[None]:
    """Ends a loop that asks for input again and again, even if it catches every error."""
    real_input, calls = input, itertools.count()

    def give_up(frame: FrameType, event: str, _: object) -> Any:  # noqa: ANN401
        if event == "line":
            raise EOFError
        return give_up

    def counted_input(prompt: object = "") -> str:
        if next(calls) > 100:
            for frame, _ in traceback.walk_stack(sys._getframe(1)):
                frame.f_trace = give_up if own_file(frame.f_code.co_filename) else None
            sys.settrace(lambda *_: None)
        return real_input(prompt)

    builtins.input = counted_input
    try:
        yield
    finally:
        sys.settrace(None)
        builtins.input = real_input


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
        # What a shared game needs a copy of, unless it must run the whole module.
        self.variables: sharing.Variables | None = None
        # Those of them that a function may assign to.
        self.rebound: set[str] = set()
        # By line, the error of each statement that was dropped.
        self.set_aside: dict[int, str] = {}
        self.never_assigned: dict[str, BaseException] = {}
        # So that `from .helper import x` finds what `from helper import x` does.
        sys.modules[PACKAGE] = ModuleType(PACKAGE)
        sys.modules[PACKAGE].__path__ = [self.folder]
        adapt_loader()

    def run(self) -> ModuleType:
        for helper in self.helpers:
            sys.modules.pop(helper, None)
        module = sys.modules[self.name] = ModuleType(self.name)
        names = module.__dict__
        names.update(__file__=self.code.co_filename, __package__=PACKAGE, id=chance.identity)
        exec(self.code, names)
        return module

    def drop_test_code(self, error: BaseException) -> bool:
        """Drops the statement that failed, if it comes after the class and can be done without."""
        trace = traceback.walk_tb(error.__traceback__)
        line = next((line for frame, line in trace if frame.f_code is self.code), 0)
        if not line or not hasattr(sys.modules[self.name], "myAI"):
            return False
        failed = [statement for statement in self.tree.body if statement.lineno <= line][-1]
        if isinstance(error, ImportError | MemoryError) or isinstance(failed, ast.ClassDef):
            return False
        self.tree.body.remove(failed)
        self.set_aside[failed.lineno] = type(error).__name__
        self.never_assigned.update(
            dict.fromkeys(sharing.assigned([failed]), self.root_cause(error))
        )
        self.code = compile(self.tree, self.code.co_filename, "exec", dont_inherit=True)
        return True

    def root_cause(self, error: BaseException) -> BaseException:
        """If a dropped statement turns out to be needed after all, why it failed."""
        name = error.name if isinstance(error, NameError) else None
        return self.never_assigned.get(name or "", error)

    def start_up(self) -> None:
        """Runs the module once, and keeps it if that took no chance."""
        while not self.module:
            chance.game = chance.Game(0, {})
            try:
                with chance.ignoring_imports(FOLDER), impatient_input():
                    self.module = self.run()
            except BaseException as error:
                if self.drop_test_code(error):
                    continue
                # With other random numbers it may succeed.
                if chance.game.is_touched:
                    break
                raise
        names = dir(getattr(self.module, "myAI", None))
        if "choose_act_first" in names and "chose_act_first" not in names:
            raise AttributeError("myAI has choose_act_first, but it must be spelt chose_act_first")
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
            if self.module:
                self.variables = sharing.variables(self.tree, helpers, self.module)
                self.rebound = sharing.rebound(self.tree)
            began, chance.game = process_time(), chance.Game(0, {})
            if self.variables is None:
                self.run()
            else:
                marshal.loads(marshal.dumps(self.variables))
            return SHARED_GAMES if process_time() - began < SLOWEST_SHARED_START_UP else 0
        except BaseException:
            return 0
        finally:
            chance.game = started_up
