"""Finds a submission's two methods, and adapts them if they are not as the interface asks."""

from collections.abc import Callable
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import faults
from loading import note_repair, note_slip

CLASS, CHOICE, ACTION = "myAI", "chose_act_first", "action"
WORDS = {"first": True, "true": True, "yes": True, "second": False, "false": False, "no": False}

Method = Callable[[list[int]], Any]


def meaning(text: object) -> bool | None:
    """What a choice in words means, as in "go second"."""
    words = text.lower().strip(".!").split() if isinstance(text, str) else []
    return WORDS.get(words[-1]) if 0 < len(words) <= 3 else None


def player_of(module: ModuleType, likely: list[str], piles: int) -> object:
    """`likely` has the names that seem to stand for the class and the two methods."""
    class_name, choice_name, action_name = likely
    maker = getattr(module, CLASS, None) or getattr(module, class_name, None)
    if maker and not hasattr(module, CLASS):
        note_slip(f"took {class_name} for {CLASS}")
    player = create(maker) if maker else SimpleNamespace()
    choose = bind(player, module, CHOICE, choice_name, piles)
    act = bind(player, module, ACTION, action_name, piles)
    if not choose and not act:
        raise faults.InterfaceError(f"found neither {CHOICE} nor {ACTION}")
    if (choose, act) == (getattr(player, CHOICE, 0), getattr(player, ACTION, 0)):
        return player
    if not choose and not faults.ADAPTER:
        note_repair(f"it has no {CHOICE}, so it always goes first")
    return SimpleNamespace(chose_act_first=choose or (lambda _: True), action=act or no_action)


def create(maker: Any) -> object:  # noqa: ANN401
    if not callable(maker):
        return maker
    set_up = getattr(maker, "__init__", None)
    if isinstance(set_up, FunctionType) and required(set_up) > 1:
        raise faults.InterfaceError(f"the constructor needs {set_up.__code__.co_varnames[1]}")
    return maker()


def no_action(_: list[int]) -> None:
    raise faults.NoMoveError(f"has no method {ACTION}")


def required(function: Any) -> int:  # noqa: ANN401
    return int(function.__code__.co_argcount) - len(function.__defaults__ or ())


def bind(player: object, module: ModuleType, wanted: str, likely: str, piles: int) -> Method | None:
    places = [(owner, name) for owner in (player, module) for name in (wanted, likely)]
    for owner, name in places:
        method = getattr(owner, name, None)
        if callable(method):
            if name != wanted:
                note_slip(f"took {name} for {wanted}")
            if owner is module:
                note_slip(f"took plain functions for the methods of {CLASS}")
            return adapted(method, player, wanted, piles)
    return None


def adapted(method: Any, player: object, name: str, piles: int) -> Method:  # noqa: ANN401
    """Gives each parameter what its place and its name ask for."""
    function = method.__func__ if isinstance(method, MethodType) else method
    if not isinstance(function, FunctionType) or function.__code__.co_flags & 4:  # it has *args
        return method  # type: ignore[no-any-return]
    code: CodeType = function.__code__
    if name == CHOICE and {meaning(text) for text in code.co_consts} >= {True, False}:
        words = [text for text in code.co_consts if meaning(text) is not None]
        if "print" not in code.co_names:
            note_slip(f"took the words {' and '.join(map(repr, words))} for True and False")
    count, is_bound = required(function), method is not function
    has_self = code.co_argcount > 0 and code.co_varnames[0] in ("self", "cls")
    if is_bound and not has_self and code.co_argcount == 1:
        note_slip("called methods that have no self")
        return function
    if has_self and not is_bound:
        method = MethodType(function, player)
    count -= is_bound or has_self
    if count <= 1 <= code.co_argcount - (is_bound or has_self):
        return method  # type: ignore[no-any-return]
    if count == piles:
        note_slip(f"gave {name} each pile as an argument of its own")
        return lambda stones: method(*stones)
    if count == 3 and name == ACTION:
        note_slip(f"gave {name} the two further arguments that it has in C++")
        return lambda stones: with_outputs(method, stones)
    if count == 2:
        note_slip(f"gave {name} the number of piles as well")
        return lambda stones: method(stones, piles)

    def refuse(_: list[int]) -> None:
        raise faults.InterfaceError(f"{name} takes {count} arguments, not just the piles")

    return refuse


def with_outputs(method: Callable[..., Any], stones: list[int]) -> object:
    """It may return its move, or put that into two lists in place of references."""
    pile, take = [None], [None]
    move = method(stones, pile, take)
    return (pile[-1], take[-1]) if move is None else move
