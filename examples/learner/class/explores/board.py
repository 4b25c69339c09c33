def moves(piles):
    return [(pile, take) for pile, stones in enumerate(piles) for take in range(1, stones + 1)]


def after(piles, move):
    return tuple(stones - move[1] * (pile == move[0]) for pile, stones in enumerate(piles))


name = input("Who is playing? ")
