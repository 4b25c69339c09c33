#include "sum.h"

int nim_sum(const int *heaps, int count) { return count ? *heaps ^ nim_sum(heaps + 1, count - 1) : 0; }
