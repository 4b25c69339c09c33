"""Tells where a submission's modules can keep state from one game to the next."""

import ast
import builtins
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

# Modules that hold no state, or only what `chance` keeps for each game.
STATELESS = {
    "__future__", "abc", "array", "bisect", "collections", "collections.abc", "copy", "dataclasses",
    "enum", "fractions", "functools", "heapq", "itertools", "json", "math", "nim_arena", "numbers",
    "operator", "random", "re", "statistics", "string", "time", "typing",
}  # fmt: skip
# Of other modules, only these parts may be used.
STATELESS_PARTS = {
    "sys": {"exit", "maxsize", "setrecursionlimit", "stderr", "stdin", "stdout"},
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

    def escapes(node: ast.Name | ast.Attribute) -> bool:
        if isinstance(node, ast.Name):
            return node.id in ESCAPES or (node.id in modules and id(node) not in read_from)
        is_special = node.attr.startswith("__") and node.attr.endswith("__")
        is_written = root_name(node) in outside and not isinstance(node.ctx, ast.Load)
        return is_written or (is_special and node.attr not in HARMLESS_SPECIAL)

    return all(map(is_harmless, imports)) and not any(map(escapes, names + attributes))


def variables(tree: ast.Module, helpers: list[ast.Module]) -> list[ast.stmt] | None:
    """The assignments that hold all of a safe module's state, if nothing else can ever change.

    That is so when the rest, and all in its helpers, is constants, and functions and classes that
    are only ever called.
    """
    nodes = [node for module in [tree, *helpers] for node in walk(module)]
    defined = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    called = {id(node.func) for node in nodes if isinstance(node, ast.Call)}
    imported = {found.name for node in nodes for found in imports_in(node)}
    assignments = [node for node in tree.body if isinstance(node, ast.Assign | ast.AnnAssign)]
    others = [node for node in tree.body if node not in assignments]
    others += [node for helper in helpers for node in helper.body]
    names = assigned(assignments)
    if not all(map(is_fixed, others)) or names & (defined | imported | vars(builtins).keys()):
        return None
    if not rebound(tree) <= names or any(map(rebound, helpers)):
        return None
    for node in nodes:
        match node:
            case ast.Name(id="type") | ast.Attribute(attr="__class__" | "mro"):
                return None
            case ast.Name(id=name) if name in defined and id(node) not in called:
                return None
            case ast.alias(name=name, asname=str()) if name in defined:
                return None
            case ast.Attribute(attr=name, ctx=use) if root_name(node) in imported:
                if not isinstance(use, ast.Load) or (name in defined and id(node) not in called):
                    return None
    return [*assignments] if rebound(tree) or not all(map(is_fixed, assignments)) else []


def walk(node: ast.AST) -> Iterator[ast.AST]:
    """Like `ast.walk`, without the code that runs only in a script."""
    if not is_script_only(node):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from walk(child)


def is_script_only(node: ast.AST | None) -> bool:
    match node:
        case ast.If(test=ast.Compare(left=ast.Name(id="__name__")) as test, orelse=[]):
            return ast.unparse(test) == "__name__ == '__main__'"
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
        case (
            ast.ClassDef(decorator_list=[], bases=[], keywords=[], body=parts)
            | ast.Tuple(elts=parts)
        ):
            return all(map(is_fixed, parts))
        case ast.Assign(value=value) | ast.AnnAssign(value=value) | ast.Expr(value=value):
            return is_fixed(value)
    return is_script_only(node)


def is_name(node: ast.expr, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name


def root_name(node: ast.expr) -> str:
    """`a`, for `a.b.c`."""
    while isinstance(node, ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
