#include <nim_arena.h>
#include <submission>

struct myAI {
    void action(const int piles[], int& pile, int& take) {
        int heaps[16], count = nim_arena::rules().piles, changed = 0;
        for (int i = 0; i < count; i++) heaps[i] = piles[i];
        computer_turn(heaps, count);
        for (int i = 0; i < count; i++)
            if (heaps[i] != piles[i]) pile = i, take = changed++ ? 0 : piles[i] - heaps[i];
    }
};
