// Takes a random number of stones from the largest pile. It is legal, and easy to beat.
// Build and run it as it is, or try it with: nim-arena try myAI.cpp 3 4 5 6
#include <cstdio>
#include <cstdlib>

// Optional: nim_arena::rules() has the number of piles and the largest take (0 for none).
#if __has_include(<nim_arena.h>)
#include <nim_arena.h>
#elif !defined(NIM_ARENA)  // when this file is built on its own
namespace nim_arena {
struct Rules { int piles; unsigned max_take; };
Rules rules() { return {4, 0}; }
}
#endif

class myAI {
public:
    // Called once, before any move. Return true to move first.
    bool chose_act_first(const int arr[]) { return true; }

    // Set mission_idx to a pile, counted from 0, and step to the number of stones to take from it.
    void action(const int arr[], int& mission_idx, int& step) {
        const nim_arena::Rules& rules = nim_arena::rules();
        mission_idx = 0;
        for (int pile = 1; pile < rules.piles; pile++)
            if (arr[pile] > arr[mission_idx]) mission_idx = pile;

        unsigned most = arr[mission_idx];
        if (rules.max_take > 0 && most > rules.max_take) most = rules.max_take;
        step = 1 + rand() % most;
    }
};

// Yours to experiment in. Grading never runs it.
int main() {
    int piles[] = {3, 4, 5, 6}, pile, take;
    myAI().action(piles, pile, take);
    printf("From 3 4 5 6 it takes %d from pile %d\n", take, pile);
    return 0;
}
