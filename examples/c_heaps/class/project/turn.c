#include <stdio.h>
#include <stdlib.h>

#include "sum.h"

void computer_turn(int *heaps, int count) {
    int *new = malloc(sizeof *new), i;
    for (i = 0; i < count; i++) {
        *new = heaps[i] ^ nim_sum(heaps, count);
        if (*new < heaps[i]) break;
    }
    if (i == count) {
        for (i = 0; heaps[i] == 0; i++) continue;
        *new = heaps[i] - 1;
    }
    printf("The computer takes %d from heap %d.\n", heaps[i] - *new, i + 1);
    heaps[i] = *new;
    free(new);
}
