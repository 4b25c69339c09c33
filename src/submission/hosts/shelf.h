// Lets many games share a process. A game's whole state is the library's writable memory, the heap
// and the source of chance. Copying that in and out at the same addresses gives each game what it
// would see in a process of its own. What is small is copied whole, and the rest by written pages.
#pragma once

namespace shelf {

using heap::Region;

constexpr size_t SPACE = 12 << 20;
// Enough games to hide a round trip, and if possible few enough to stay in the processor's cache.
constexpr size_t FEWEST_GAMES = 64, MOST_GAMES = 1024, CACHE = 640 << 10;
constexpr size_t LARGEST_WHOLE = 16 << 10;
// Above this, copying on every move costs more than a round trip for each.
constexpr size_t LARGEST_INTERLEAVED = 96 << 10;
// What a game may allocate. It is less than SPACE, so a game alone would have room for it too.
constexpr size_t HEAP_ROOM = 8 << 20;

inline void* player;

// The host's part of a game's state, at the beginning of each copy.
struct Own {
    void* player;
    chance::State chance;
    heap::State heap;
    size_t pages;
    int error;
};

inline heap::Regions whole, paged;
// Unused memory beside what is copied whole. A game that writes there has an index out of range,
// which may do no harm in a process of its own.
inline heap::Regions margins;
// Unused pages after the globals.
inline Region overrun;
// How much of the heap's beginning is copied whole.
inline size_t whole_heap;
inline Region games[MOST_GAMES], fresh;
inline char* space;
inline size_t space_used;
inline long current = -1;

inline size_t heap_bytes() { return std::min(heap::used(), whole_heap); }

inline size_t state_size() {
    size_t size = sizeof(Own) + heap_bytes() + pages::count * pages::size;
    for (const Region region : whole) size += region.size;
    return size;
}

inline void check_unused(const char* from, const char* to) {
    if (from < to && (*from || memcmp(from, from + 1, to - from - 1))) heap::outgrown();
}

// No reply may be sent before this has passed.
inline void check_margins() {
    for (const Region margin : margins) check_unused(margin.begin, margin.end());
    check_unused(heap::state.top, heap::floor + whole_heap);
}

inline void save(Region& copy) {
    const size_t size = state_size();
    if (size > copy.size) {
        copy = {space + space_used, (size + size / 4 + 255) / 64 * 64};
        if ((space_used += copy.size) > SPACE) heap::outgrown();
    }
    *reinterpret_cast<Own*>(copy.begin) = {player, chance::state, heap::state, pages::count, errno};
    void* to = copy.begin + sizeof(Own);
    for (const Region region : whole) to = mempcpy(to, region.begin, region.size);
    to = mempcpy(to, heap::floor, heap_bytes());
    for (size_t i = 0; i < pages::count; i++) to = mempcpy(to, pages::written[i], pages::size);
}

inline void load(const Region& copy) {
    const size_t heap_before = heap_bytes();
    const Own& own = *reinterpret_cast<Own*>(copy.begin);
    check_unused(heap::state.top, std::min(own.heap.top, heap::floor + whole_heap));
    player = own.player, chance::state = own.chance, heap::state = own.heap, errno = own.error;
    const char* from = copy.begin + sizeof(Own);
    for (const Region region : whole) memcpy(region.begin, from, region.size), from += region.size;
    memcpy(heap::floor, from, heap_bytes()), from += heap_bytes();
    if (heap_before > heap_bytes()) memset(heap::state.top, 0, heap_before - heap_bytes());
    // A page that was first written since this copy was made is, to this game, as it was at first.
    for (size_t i = 0; i < pages::count; i++)
        memcpy(pages::written[i], (i < own.pages ? from : pages::originals) + i * pages::size,
               pages::size);
}

// Sorts the state as start-up left it, and returns how many games a worker may share.
inline size_t plan(const heap::Regions& globals, size_t player_size) {
    if (heap::has_lost_count || player_size > heap::LARGEST_BLOCK) return 0;
    paged = heap::mappings;
    margins.add({heap::floor - heap::MARGIN, heap::MARGIN});
    for (const Region region : globals) {
        if (!(region.size > LARGEST_WHOLE ? paged : whole).add(region)) return 0;
        if (region.size <= LARGEST_WHOLE) margins.add(pages::rest_after(region));
    }
    if (heap::used() + player_size <= LARGEST_WHOLE)
        whole_heap = std::max(LARGEST_WHOLE, pages::size);

    const size_t size = state_size() + std::min(player_size, whole_heap);
    if (size > LARGEST_INTERLEAVED) return size <= pages::MOST_BYTES;
    if (paged.count || !whole_heap) return FEWEST_GAMES;
    return std::clamp(CACHE / (size + 256), FEWEST_GAMES, MOST_GAMES);
}

inline void open() {
    space = static_cast<char*>(heap::map(SPACE));
    heap::shared_end = heap::ceiling + HEAP_ROOM;
    pages::open(heap::floor + whole_heap);
    for (const Region region : paged) pages::watch(region);
    if (overrun.size) pages::watch(overrun);
    save(fresh);
    wire::before_sending = check_margins;
}

inline void switch_to(long game, bool is_new) {
    if (game != current && current >= 0) {
        if (state_size() > LARGEST_INTERLEAVED) heap::outgrown();
        save(games[current]);
    }
    if (game != current || is_new) load(is_new ? fresh : games[game]);
    current = game;
}

}  // namespace shelf
