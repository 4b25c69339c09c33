#include <algorithm>

void computer_turn(int heaps[], int count) { *std::max_element(heaps, heaps + count) = 0; }

int main() {}
