#include <cstdlib>

int seen[10000005];

class myAI {
public:
    bool chose_act_first(const int arr[]) { return (arr[0] ^ arr[1] ^ arr[2] ^ arr[3]) != 0; }
    void action(const int arr[], int& pile, int& take) {
        const int sum = arr[0] ^ arr[1] ^ arr[2] ^ arr[3];
        seen[sum]++;
        for (pile = 0; pile < 4; pile++)
            if ((take = arr[pile] - (arr[pile] ^ sum)) > 0) return;
        for (pile = 0; arr[pile] == 0;) pile++;
        take = 1 + rand() % arr[pile];
    }
};
