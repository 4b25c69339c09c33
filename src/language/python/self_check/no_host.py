"""Stands in for the parts of nim-arena that only matter when it runs many games."""


def note(*_: object) -> None:
    pass


def ignore_key_uses(_: bool) -> bool:
    return False


def on_import(*_: object) -> None:
    pass
