// Finds the pages of a large table that games write to, so that only those need copying. A watched
// page is read-only until its first write, which comes here as a signal. The kernel's own writes
// would fail instead, so nothing that reads a file may share a process.
#pragma once
#include <signal.h>

namespace pages {

constexpr size_t MOST_BYTES = 4 << 20;
inline const size_t size = sysconf(_SC_PAGESIZE);

inline heap::Regions watched;
inline char* watched_heap;
// In the order of their first writes, each with a copy of what it held before.
inline char* written[MOST_BYTES / 4096];
inline char* originals;
inline size_t count;

inline char* round_down(void* place) {
    return static_cast<char*>(place) - reinterpret_cast<size_t>(place) % size;
}

// What is left of a region's last page.
inline heap::Region rest_after(heap::Region region) {
    return {region.end(), -reinterpret_cast<size_t>(region.end()) % size};
}

inline bool is_watched(char* page) {
    const auto holds = [&](heap::Region region) {
        return region.begin <= page && page < region.end();
    };
    if (std::count(written, written + count, page)) return false;
    return (watched_heap <= page && page < heap::ceiling) ||
           std::any_of(watched.begin(), watched.end(), holds);
}

inline void on_write(int, siginfo_t* access, void*) {
    char* page = round_down(access->si_addr);
    // Any other is a crash, which happens again once it has no handler.
    if (!is_watched(page)) return void(signal(SIGSEGV, SIG_DFL));
    if (count * size == MOST_BYTES || mprotect(page, size, PROT_READ | PROT_WRITE))
        heap::outgrown();
    memcpy(originals + count * size, page, size);
    written[count++] = page;
}

// Watches the heap from here up, however it grows.
inline void open(char* heap_begin) {
    originals = static_cast<char*>(heap::map(MOST_BYTES));
    struct sigaction action = {};
    action.sa_sigaction = on_write;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGSEGV, &action, nullptr);
    watched_heap = heap_begin;
    if (mprotect(heap_begin, heap::ceiling - heap_begin, PROT_READ)) heap::outgrown();
}

inline void watch(heap::Region region) {
    char* begin = round_down(region.begin);
    region = {begin, static_cast<size_t>(region.end() - begin)};
    if (!watched.add(region) || mprotect(region.begin, region.size, PROT_READ)) heap::outgrown();
}

}  // namespace pages
