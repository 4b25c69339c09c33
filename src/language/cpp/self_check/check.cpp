// Checks your answers in a table of positions, the smallest first. Build and run it with:
//     g++ check.cpp -o check && ./check
#include <stdio.h>
#include <stdlib.h>

#include "self_check/nim_arena.h"

#define main your_main
#include "self_check/player.h"
#undef main
#undef int

// Each row has: the largest take, the number of piles, the piles, the right choice (2 for any), the
// number of ranges of accepted moves, and for each its pile and its smallest and largest take.
static const long check_table[] = {
#include "self_check/table.txt"
    -1};

static nim_arena::Rules check_rules = {
#include "self_check/game.txt"
};

extern "C" const nim_arena::Rules* nim_arena_rules() { return &check_rules; }

// A player without chose_act_first goes first.
template <class Player, class Piles>
auto check_choice(Player& player, Piles piles, int) -> decltype(!!player.chose_act_first(piles)) {
    return !!player.chose_act_first(piles);
}

template <class Player, class Piles>
bool check_choice(Player&, Piles, long) {
    return true;
}

static int check_failure(const long* piles, const char* what) {
    fprintf(stderr, "Wrong at");
    for (int pile = 0; pile < check_rules.piles; pile++) fprintf(stderr, " %ld", piles[pile]);
    if (check_rules.max_take) fprintf(stderr, " (takes of at most %u)", check_rules.max_take);
    fprintf(stderr, ": %s\n", what);
    return 1;
}

int main() {
#ifdef _WIN32
    const char* nowhere = "NUL";
#else
    const char* nowhere = "/dev/null";
#endif
    if (!freopen(nowhere, "w", stdout) || !freopen(nowhere, "r", stdin)) return 2;
    long count = 0;
    for (const long* row = check_table; *row >= 0; count++) {
        check_rules.max_take = *row++;
        check_rules.piles = *row++;
        const long* piles = row;
        int given[16] = {};
        for (int pile = 0; pile < check_rules.piles; pile++) given[pile] = *row++;

        myAI* player = new myAI();
        const long right_choice = *row++;
        const bool first = check_choice(*player, given, 0);
        if (right_choice != 2 && first != right_choice)
            return check_failure(piles, first ? "it goes first, and that loses." : "it goes second, and that loses.");
        int pile = -1, take = -1;
        player->action(given, pile, take);
        delete player;

        bool is_accepted = false;
        for (long ranges = *row++; ranges > 0; ranges--, row += 3)
            is_accepted |= row[0] == pile && row[1] <= take && take <= row[2];
        char what[100];
        snprintf(what, sizeof what, "it takes %d from pile %d, which is illegal or throws away a win.", take, pile);
        if (!is_accepted) return check_failure(piles, what);
        for (int index = 0; index < check_rules.piles; index++)
            if (given[index] != piles[index]) return check_failure(piles, "it changes the array of piles.");
    }
    fprintf(stderr, "Right in all %ld positions.\n", count);
    return 0;
}
