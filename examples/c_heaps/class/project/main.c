#include <stdio.h>

void computer_turn(int *heaps, int count);

int main(void) {
    int heaps[3];
    if (scanf("%d %d %d", heaps, heaps + 1, heaps + 2) == 3) computer_turn(heaps, 3);
    return 0;
}
