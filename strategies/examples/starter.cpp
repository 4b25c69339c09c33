// Takes a random number of stones from the largest pile. It is legal, and easy to beat.
// Try it with: nim-arena try myAI.cpp 3 4 5 6
#include <nim_arena.h>  // optional: only for nim_arena::rules()

#include <cstdlib>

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
