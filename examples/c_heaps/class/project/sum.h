int nim_sum(const int *heaps, int count);
