"""Tells where a submission's modules can keep state from one game to the next."""

import ast
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from types import ModuleType, NoneType
from typing import NamedTuple

# Modules that hold no state, or only what `chance` keeps for each game.
STATELESS = {
    "__future__", "abc", "array", "bisect", "collections", "collections.abc", "copy", "dataclasses",
    "enum", "fractions", "functools", "heapq", "itertools", "json", "math", "nim_arena", "numbers",
    "operator", "random", "re", "statistics", "string", "time", "typing",
}  # fmt: skip
# Of other modules, only these parts may be used.
STATELESS_PARTS = {
    "sys": {"exit", "maxsize", "stderr", "stdin", "stdout"},
    "numpy": {
        "all", "any", "argmax", "argmin", "argsort", "array", "asarray", "bitwise_xor",
        "count_nonzero", "flatnonzero", "int32", "int64", "max", "min", "ndarray", "nonzero",
        "sort", "sum", "where", "zeros",
    },
}  # fmt: skip
# Ways to reach what the rest of this check cannot see.
ESCAPES = {
    "__builtins__", "__import__", "delattr", "eval", "exec", "getattr", "globals", "id", "open",
    "setattr", "vars",
}  # fmt: skip
HARMLESS_SPECIAL = {"__init__", "__name__", "__class__"}
# The attributes of `nim_arena.rules`, which is one object for all games.
RULES = {"game", "piles", "max_take", "misere"}

Variables = dict[str, object]


class Import(NamedTuple):
    """A name that an import statement binds."""

    name: str
    module: str
    part: str | None


def is_safe(trees: list[ast.Module], helpers: set[str], folder: str) -> bool:
    """Whether all state is in the globals of these modules: a submission and its helpers."""
    nodes = [node for tree in trees for node in walk(tree)]
    imports = Counter(found for node in nodes for found in imports_in(node))
    at_top = Counter(found for tree in trees for node in tree.body for found in imports_in(node))
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    names = [node for node in nodes if isinstance(node, ast.Name)]
    # A helper can pass on what it has imported.
    passed_on = {node.attr for node in attributes}
    passed_on |= {found.part or "" for found in imports if found.module in helpers}

    def is_harmless(found: Import) -> bool:
        is_at_top = imports[found] == at_top[found]
        if found.module in helpers:
            # Run later, it would find the module of whichever game began last.
            return is_at_top
        if os.path.exists(os.path.join(folder, found.module.split(".")[0] + ".py")):
            return False
        if found.module in STATELESS:
            return True
        if found.name == "*" or (helpers and found.name in passed_on):
            return False
        if all(node.id != found.name for node in names):
            return is_at_top
        parts = {node.attr for node in attributes if is_name(node.value, found.name)}
        return ({found.part} if found.part else parts) <= STATELESS_PARTS.get(found.module, set())

    # A module may only be asked for an attribute: under another name it could be written to.
    modules = {found.name for found in imports if not found.part}
    read_from = {id(node.value) for node in attributes}
    outside = {found.name for found in imports if found.module not in helpers}
    has_rules = any(found.module == "nim_arena" for found in imports)

    def escapes(node: ast.Name | ast.Attribute) -> bool:
        if isinstance(node, ast.Name):
            return node.id in ESCAPES or (node.id in modules and id(node) not in read_from)
        is_special = node.attr.startswith("__") and node.attr.endswith("__")
        may_be_rules = has_rules and node.attr in RULES and not is_name(node.value, "self")
        is_outside = root_name(node) in outside or may_be_rules
        is_written = is_outside and not isinstance(node.ctx, ast.Load)
        return is_written or (is_special and node.attr not in HARMLESS_SPECIAL)

    defined = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    # A destructor would run during some later game, and a set orders functions by their addresses.
    if "__del__" in defined or not defined.isdisjoint(map(ast.unparse, set_members(nodes))):
        return False
    return all(map(is_harmless, imports)) and not any(map(escapes, names + attributes))


def set_members(nodes: list[ast.AST]) -> Iterator[ast.expr]:
    for node in nodes:
        match node:
            case ast.Set(elts=members):
                yield from members
            case ast.Call(
                func=ast.Name("set" | "frozenset"), args=[ast.List(members) | ast.Tuple(members)]
            ):
                yield from members


def variables(tree: ast.Module, helpers: list[ast.Module], module: ModuleType) -> Variables | None:
    """The variables that hold all of a safe module's state, if nothing else can ever change.

    That is so when they hold plain data, and the rest of it and of its helpers is constants, and
    functions and classes that are only ever called.
    """
    nodes = [node for part in [tree, *helpers] for node in walk(part)]
    assignments = [node for node in tree.body if isinstance(node, ast.Assign | ast.AnnAssign)]
    others = [node for node in tree.body if node not in assignments]
    others += [node for helper in helpers for node in helper.body]
    names, declared = assigned(assignments), rebound(tree)
    values = {name: value for name, value in vars(module).items() if name in names}
    if not all(map(is_fixed, others)) or not is_plain(values) or hides_state(nodes, declared):
        return None
    if not declared <= values.keys() or any(map(rebound, helpers)):
        return None
    return values if declared or not all(map(is_fixed, assignments)) else {}


def hides_state(nodes: list[ast.AST], global_names: set[str]) -> bool:
    """Whether code can change a function, class or module, or run outside its own game's turn."""
    defined = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    called = {id(node.func) for node in nodes if isinstance(node, ast.Call)}
    imported = {found.name for node in nodes for found in imports_in(node)}
    has_clean_up = any(isinstance(node, ast.Try | ast.With) for node in nodes)

    def hides(node: ast.AST) -> bool:
        match node:
            case ast.Name(id="type") | ast.Attribute(attr="__class__" | "mro"):
                return True
            case ast.Name(id=name, ctx=ast.Del()) | ast.ExceptHandler(name=name):
                return name in global_names
            case ast.Name(id=name):
                return name in defined and id(node) not in called
            case ast.alias(name=name, asname=str()):
                return name in defined
            case ast.Attribute(attr=name, ctx=use) if root_name(node) in imported:
                return not isinstance(use, ast.Load) or (name in defined and id(node) not in called)
            case ast.Yield() | ast.YieldFrom():
                return has_clean_up
        return False

    return any(map(hides, nodes))


def is_plain(value: object) -> bool:
    """Whether `marshal` copies it exactly. It would change the order of a set."""
    if type(value) is dict:
        return is_plain(list(value.items()))
    if type(value) is list or type(value) is tuple:
        return all(map(is_plain, value))
    return type(value) in (bool, bytes, float, int, NoneType, str) or (
        type(value) is set and not value
    )


def walk(node: ast.AST) -> Iterator[ast.AST]:
    """Like `ast.walk`, without the statements that make no difference."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not (isinstance(node, ast.Module) and is_inert(child)):
            yield from walk(child)


def is_inert(statement: ast.AST | None) -> bool:
    """Whether a top-level statement runs only in a script, or is the same for every game."""
    match statement:
        case ast.If(test=test, orelse=[]):
            return ast.unparse(test) == "__name__ == '__main__'"
        case ast.Expr():
            return bool(
                re.fullmatch(r"sys\.setrecursionlimit\([\d *+<]+\)", ast.unparse(statement))
            )
    return False


def imports_in(node: ast.AST) -> list[Import]:
    match node:
        case ast.Import(names=aliases):
            return [Import(it.asname or it.name.split(".")[0], it.name, None) for it in aliases]
        case ast.ImportFrom(module=module, names=aliases, level=level):
            source = "." * level + (module or "")
            return [Import(it.asname or it.name, source, it.name) for it in aliases]
    return []


def assigned(statements: Iterable[ast.AST]) -> set[str]:
    names = (node for part in statements for node in walk(part) if isinstance(node, ast.Name))
    return {node.id for node in names if isinstance(node.ctx, ast.Store)}


def rebound(tree: ast.Module) -> set[str]:
    return {name for node in walk(tree) if isinstance(node, ast.Global) for name in node.names}


def is_fixed(node: ast.AST | None) -> bool:
    """Whether running this at the top of a module or a class leaves nothing that can be changed."""
    match node:
        case None | ast.Import() | ast.ImportFrom() | ast.Pass() | ast.Constant():
            return True
        case ast.FunctionDef(decorator_list=[], args=arguments):
            return all(map(is_fixed, [*arguments.defaults, *arguments.kw_defaults]))
        case ast.ClassDef(decorator_list=[], bases=[], keywords=[], body=parts):
            # An inner class could be reached through `self`.
            return all(is_fixed(part) and not isinstance(part, ast.ClassDef) for part in parts)
        case ast.Tuple(elts=parts):
            return all(map(is_fixed, parts))
        case ast.Assign(value=value) | ast.AnnAssign(value=value) | ast.Expr(value=value):
            return is_fixed(value) or is_inert(node)
    return is_inert(node)


def is_name(node: ast.expr, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name


def root_name(node: ast.expr) -> str:
    """`a`, for `a.b.c`."""
    while isinstance(node, ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
