#include <stdio.h>

/* Makes one move, by making one of the heaps smaller. */
void computer_turn(int heaps[], int count) {
    int heap = 0;
    while (heap < count - 1 && heaps[heap] == 0) heap++;
    heaps[heap]--;
}

int main(void) {
    int heaps[] = {3, 4, 5};
    computer_turn(heaps, 3);
    printf("From 3 4 5 it leaves %d %d %d\n", heaps[0], heaps[1], heaps[2]);
    return 0;
}
