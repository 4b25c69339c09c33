def computer_move(stones: int, largest_take: int) -> int:
    """How many stones to take."""
    return 1


if __name__ == "__main__":
    print("From 10 stones, with takes of at most 3, it takes", computer_move(10, 3))
