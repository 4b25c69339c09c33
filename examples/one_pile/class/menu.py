mode = int(input("1 for one game, 2 for a championship: "))


def computer_move(n, m):
    return n % (m + 1) or min(n, m)


def game():
    n = int(input("Stones? "))
    while n > 0:
        n -= computer_move(n, 3)


for _ in range(1 if mode == 1 else 3):
    game()
