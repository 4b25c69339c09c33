class Board:
    """An old copy, without moves()."""
