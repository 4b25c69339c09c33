def computer_move(n, m):
    return min(n % 4 or 1, m)
