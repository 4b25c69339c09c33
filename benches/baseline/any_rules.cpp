// loop.cpp for other rules, which are compiled in by defining these, and with a log of games.
// Usage: g++ -O2 -DPILES=16 any_rules.cpp -o loop && ./loop STARTS [LOG]     Prints games per
// second last.
#ifndef PILES
#define PILES 4
#endif
#ifndef STONES
#define STONES 100
#endif
#ifndef MAX_TAKE
#define MAX_TAKE 0
#endif
#ifndef MISERE
#define MISERE 0
#endif
#ifndef WYTHOFF  // with two piles, and not with misère
#define WYTHOFF 0
#endif

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>

struct Player {
    virtual bool goes_first(const int* piles) = 0;
    virtual void move(const int* piles, int& pile, int& take) = 0;
};

constexpr int CHOICES = PILES + WYTHOFF;
constexpr double PHI = 1.618033988749895;

static bool is_both(int pile) { return WYTHOFF && pile == PILES; }

static int largest_take(const int* piles, int pile) {
    const int stones = is_both(pile) ? std::min(piles[0], piles[PILES - 1]) : piles[pile];
    return MAX_TAKE ? std::min(stones, MAX_TAKE) : stones;
}

static void any_move(const int* piles, int& pile, int& take) {
    int open[CHOICES], count = 0;
    for (int i = 0; i < CHOICES; i++)
        if (largest_take(piles, i)) open[count++] = i;
    pile = open[rand() % count];
    take = 1 + rand() % largest_take(piles, pile);
}

#if WYTHOFF
static int over_smaller_of_pair(const int* piles) {
    return std::min(piles[0], piles[1]) - int(abs(piles[0] - piles[1]) * PHI);
}

static bool is_won(const int* piles) { return over_smaller_of_pair(piles); }

static void winning_move(const int* piles, int& pile, int& take) {
    if ((take = over_smaller_of_pair(piles)) > 0) return void(pile = 2);
    pile = piles[1] > piles[0];
    const int kept = piles[!pile], pairs = (kept + 1) / PHI;
    take = piles[pile] - pairs - (int(pairs * PHI) == kept ? kept : 0);
}
#else
static int value(int stones) { return MAX_TAKE ? stones % (MAX_TAKE + 1) : stones; }

// The nim-sum, and how many values are above 1.
static std::pair<int, int> summary(const int* piles) {
    int sum = 0, large = 0;
    for (int i = 0; i < PILES; i++) sum ^= value(piles[i]), large += value(piles[i]) > 1;
    return {sum, large};
}

static bool is_won(const int* piles) {
    const auto [sum, large] = summary(piles);
    return sum != (MISERE && !large);
}

static void winning_move(const int* piles, int& pile, int& take) {
    const auto [sum, large] = summary(piles);
    for (pile = 0;; pile++) {
        const int now = value(piles[pile]), target = sum ^ now ^ (MISERE && large == (now > 1));
        take = now - target + (MAX_TAKE && target > now ? MAX_TAKE + 1 : 0);
        if (take > 0 && take <= piles[pile] && (!MAX_TAKE || target <= MAX_TAKE)) return;
    }
}
#endif

struct Random : Player {
    bool goes_first(const int*) override { return rand() & 1; }
    void move(const int* piles, int& pile, int& take) override { any_move(piles, pile, take); }
};

struct Greedy : Player {
    bool goes_first(const int*) override { return true; }
    void move(const int* piles, int& pile, int& take) override {
        const auto stones = [&](int i) { return largest_take(piles, i) << is_both(i); };
        pile = 0;
        for (int i = 1; i < CHOICES; i++)
            if (stones(i) > stones(pile)) pile = i;
        take = largest_take(piles, pile);
    }
};

struct Optimal : Player {
    bool goes_first(const int* piles) override { return is_won(piles); }
    void move(const int* piles, int& pile, int& take) override {
        is_won(piles) ? winning_move(piles, pile, take) : any_move(piles, pile, take);
    }
};

static std::string moves;

template <bool LOGGED>
static int winner(Player* const* sides, const int* start, int first) {
    int piles[PILES];
    std::copy_n(start, PILES, piles);
    for (int turn = first;; turn = !turn) {
        int pile, take, left = 0;
        sides[turn]->move(piles, pile, take);
        if (pile < 0 || pile >= CHOICES || take < 1 || take > largest_take(piles, pile))
            return !turn;
        if (LOGGED)
            moves.append(std::to_string(pile)).append(":").append(std::to_string(take)).append(" ");
        if (is_both(pile)) piles[0] -= take, pile = PILES - 1;
        piles[pile] -= take;
#pragma GCC unroll 16
        for (const int stones : piles) left |= stones;
        if (!left) return turn ^ MISERE;
    }
}

// Plays a game, and writes the row that games.csv has for it.
static int log_game(FILE* log, long number, const char* const* names, Player* const* sides,
                    const int* start, int chooser, int first) {
    static std::string row;
    moves.clear(), row.clear();
    const int won = winner<true>(sides, start, first);
    row.append(std::to_string(number))
        .append(",")
        .append(names[chooser])
        .append(",")
        .append(names[!chooser])
        .append(",");
    for (int i = 0; i < PILES; i++)
        row.append(std::to_string(start[i])).append(i + 1 < PILES ? " " : ",");
    row.append(names[first])
        .append(",")
        .append(names[won])
        .append(",")
        .append(moves)
        .append(",last_stone,\n");
    fwrite(row.data(), 1, row.size(), log);
    return won;
}

int main(int count, char** argv) {
    const long starts = atol(argv[1]);
    FILE* log = count > 2 ? fopen(argv[2], "w") : nullptr;
    Player* players[] = {new Random, new Greedy, new Optimal};
    const char* names[] = {"random", "greedy", "optimal"};
    const auto began = std::chrono::steady_clock::now();
    for (int a = 0; a < 3; a++)
        for (int b = a + 1; b < 3; b++) {
            Player* sides[] = {players[a], players[b]};
            const char* pair[] = {names[a], names[b]};
            long wins = 0;
            for (long s = 0; s < starts; s++) {
                int start[PILES];
                for (int& stones : start) stones = 1 + rand() % STONES;
                for (int chooser : {0, 1}) {
                    const int first = sides[chooser]->goes_first(start) ? chooser : !chooser;
                    wins += !(log ? log_game(log, s, pair, sides, start, chooser, first)
                                  : winner<false>(sides, start, first));
                }
            }
            printf("%s beats %s: %.5f\n", names[a], names[b], wins / (2.0 * starts));
        }
    if (log) fclose(log);
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
    printf("%.0f\n", 6 * starts / took.count());
}
