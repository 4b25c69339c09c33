"""Tells where a module can keep state from one game to the next."""

import ast
import builtins
import os
from collections.abc import Iterable

# Modules that hold no state, or only what `chance` keeps for each game.
STATELESS = {
    "__future__", "abc", "array", "bisect", "collections", "collections.abc", "copy", "dataclasses",
    "enum", "functools", "heapq", "itertools", "math", "nim_arena", "operator", "random", "time",
    "typing", "sys",
}  # fmt: skip
HARMLESS_IN_SYS = {"exit", "maxsize", "setrecursionlimit", "stderr", "stdin", "stdout"}
# Ways to reach what the rest of this check cannot see.
ESCAPES = {
    "__builtins__",
    "__import__",
    "delattr",
    "eval",
    "exec",
    "getattr",
    "globals",
    "id",
    "open",
    "setattr",
    "vars",
}
HARMLESS_SPECIAL = {"__init__", "__name__", "__class__"}


def is_safe(tree: ast.Module) -> bool:
    """Whether all its state is in its own globals."""
    nodes = list(ast.walk(tree))
    imported: dict[str, str] = {}
    modules: set[str] = set()
    for node in nodes:
        if isinstance(node, ast.Import):
            modules.update(alias.name for alias in node.names)
            imported.update(
                {alias.asname or alias.name.split(".")[0]: alias.name for alias in node.names}
            )
        elif isinstance(node, ast.ImportFrom):
            if node.level or node.module == "sys":
                return False
            modules.add(node.module or "")
    if not modules <= STATELESS or any(os.path.exists(f"{module}.py") for module in modules):
        return False

    # A module may only be asked for an attribute: under another name it could be written to.
    read_from = {id(node.value) for node in nodes if isinstance(node, ast.Attribute)}
    outside = set(imported) | {
        alias.asname or alias.name
        for node in nodes
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    }
    for node in nodes:
        if isinstance(node, ast.Name):
            if node.id in ESCAPES or (node.id in imported and id(node) not in read_from):
                return False
        elif isinstance(node, ast.Attribute):
            owner = root_name(node)
            if (
                node.attr.startswith("__")
                and node.attr.endswith("__")
                and node.attr not in HARMLESS_SPECIAL
            ):
                return False
            if owner in outside and not isinstance(node.ctx, ast.Load):
                return False
            if (
                isinstance(node.value, ast.Name)
                and imported.get(owner) == "sys"
                and node.attr not in HARMLESS_IN_SYS
            ):
                return False
    return True


def variables(tree: ast.Module) -> list[ast.stmt] | None:
    """The assignments that hold all of a safe module's state, if its other parts can never change.

    That is so when the rest is constants, functions and classes, which it only ever calls.
    """
    nodes = list(ast.walk(tree))
    defined = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    called = {id(node.func) for node in nodes if isinstance(node, ast.Call)}
    rebound = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    assignments = [node for node in tree.body if isinstance(node, ast.Assign | ast.AnnAssign)]
    names = assigned(assignments)
    others = [node for node in tree.body if node not in assignments]
    imported = {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}
    bound_elsewhere = defined | imported | vars(builtins).keys()
    if not all(map(is_fixed, others)) or not rebound <= names or names & bound_elsewhere:
        return None
    for node in nodes:
        match node:
            case ast.Name(id="type") | ast.Attribute(attr="__class__" | "mro"):
                return None
            case ast.Name(id=name) if name in defined and id(node) not in called:
                return None
    return [*assignments] if rebound or not all(map(is_fixed, assignments)) else []


def assigned(statements: Iterable[ast.AST]) -> set[str]:
    nodes = (node for statement in statements for node in ast.walk(statement))
    return {
        node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }


def is_fixed(node: ast.AST | None) -> bool:
    """Whether running this at the top of a module or a class leaves nothing that can be changed."""
    match node:
        case None | ast.Import() | ast.ImportFrom() | ast.Pass() | ast.Constant():
            return True
        case ast.FunctionDef(decorator_list=[], args=arguments):
            return all(map(is_fixed, [*arguments.defaults, *arguments.kw_defaults]))
        case (
            ast.ClassDef(decorator_list=[], bases=[], keywords=[], body=parts)
            | ast.Tuple(elts=parts)
        ):
            return all(map(is_fixed, parts))
        case ast.Assign(value=value) | ast.AnnAssign(value=value) | ast.Expr(value=value):
            return is_fixed(value)
        case ast.If(test=test, orelse=[]):
            return ast.unparse(test) == "__name__ == '__main__'"
    return False


def root_name(node: ast.expr) -> str:
    """`a`, for `a.b.c`."""
    while isinstance(node, ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
