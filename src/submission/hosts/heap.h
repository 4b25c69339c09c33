// Replaces malloc with a heap whose blocks are zeroed, lie at repeatable addresses, and can be
// copied as one range. Everything above its top is zero.
#pragma once
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cerrno>

namespace heap {

constexpr size_t HEADER = 16, GROWTH = 64 << 10, MARGIN = 4 << 10;
// Larger blocks get mappings of their own, which go back to the system when freed.
constexpr size_t LARGEST_BLOCK = 1 << 20;
constexpr size_t RESERVED = size_t{64} << 30;

struct Region {
    char* begin;
    size_t size;

    char* end() const { return begin + size; }
};

// A short list that needs no heap.
struct Regions {
    static constexpr size_t MOST = 32;
    Region items[MOST];
    size_t count;

    const Region* begin() const { return items; }
    const Region* end() const { return items + count; }
    bool add(Region region) { return count < MOST && (items[count++] = region, true); }

    void remove(const char* place) {
        count = std::remove_if(items, items + count,
                               [&](Region region) { return region.begin == place; }) -
                items;
    }
};

struct Header {
    size_t size;     // of the whole block
    size_t padding;  // between the block's beginning and this header
};

// Sizes go 32, 48, 64, 96, 128, ...
constexpr size_t class_size(int size_class) {
    return size_t{16} * (2 + size_class % 2) << size_class / 2;
}

inline struct State {
    char* top;
    char* free_blocks[31];
} state;
static_assert(class_size(30) == LARGEST_BLOCK);

// Below the floor lies what the host allocated for itself, which no game owns.
inline char *floor, *ceiling;
inline long limit_mib;
// Set in a shared worker: how far the ceiling may rise.
inline char* shared_end;
// The blocks that have mappings of their own, unless there were too many to list.
inline Regions mappings;
inline bool has_lost_count;
inline std::atomic_flag is_locked = ATOMIC_FLAG_INIT;

struct Lock {
    Lock() {
        while (is_locked.test_and_set(std::memory_order_acquire)) {
        }
    }
    ~Lock() { is_locked.clear(std::memory_order_release); }
};

inline size_t used() { return state.top - floor; }

[[noreturn]] inline void exhausted() {
    char detail[64];
    snprintf(detail, sizeof detail, "needed more than %ld MiB of memory", limit_mib);
    wire::die("memory", detail);
}

// Ends a shared worker, and takes back its unsent replies. The arena plays its games again, fewer
// at a time.
[[noreturn]] inline void outgrown() {
    wire::out_end = 0, wire::before_sending = nullptr;
    wire::die("memory", "outgrew a shared process");
}

inline void* map(size_t size, int protection = PROT_READ | PROT_WRITE, size_t place = 0) {
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    void* mapping = mmap(reinterpret_cast<void*>(place), size, protection, flags, -1, 0);
    if (mapping == MAP_FAILED) exhausted();
    return mapping;
}

inline int class_of(size_t size) {
    int size_class = 0;
    while (class_size(size_class) < size) size_class++;
    return size_class;
}

// Makes room for this many bytes above the top.
inline void extend(size_t size) {
    if (!ceiling)
        state.top = floor = ceiling = static_cast<char*>(map(RESERVED, PROT_NONE, RESERVED));
    if (state.top + size <= ceiling) return;
    const size_t more = (size / GROWTH + 1) * GROWTH;
    if (shared_end && ceiling + more > shared_end) outgrown();
    // A shared worker watches each new page.
    if (mprotect(ceiling, more, shared_end ? PROT_READ : PROT_READ | PROT_WRITE)) exhausted();
    ceiling += more;
}

// The games' heap begins on a page of its own, with an unused margin below it.
inline void begin_game_state() {
    extend(MARGIN);
    state = {floor = ceiling, {}};
    extend(1);
    mappings = {}, has_lost_count = false;
}

inline char* map_block(size_t size) {
    const Lock lock;
    if (shared_end) outgrown();
    char* block = static_cast<char*>(map(size));
    has_lost_count |= !mappings.add({block, size});
    return block;
}

inline char* take_block(int size_class) {
    const Lock lock;
    const size_t size = class_size(size_class);
    if (char* block = state.free_blocks[size_class]) {
        memcpy(&state.free_blocks[size_class], block, sizeof block);
        return static_cast<char*>(memset(block, 0, size));
    }
    extend(size);
    return (state.top += size) - size;
}

inline void* allocate(size_t wanted, size_t alignment = HEADER) {
    if (wanted > RESERVED || alignment > RESERVED) exhausted();
    if (alignment < HEADER) alignment = HEADER;
    size_t size = wanted + alignment;
    char* block;
    if (size > LARGEST_BLOCK) {
        block = map_block(size);
    } else {
        const int size_class = class_of(size);
        block = take_block(size_class);
        size = class_size(size_class);
    }
    const size_t padding = -reinterpret_cast<size_t>(block + HEADER) & (alignment - 1);
    *reinterpret_cast<Header*>(block + padding) = {size, padding};
    return block + padding + HEADER;
}

inline Header header_of(void* memory) { return static_cast<Header*>(memory)[-1]; }

inline void release(void* memory) {
    const auto [size, padding] = header_of(memory);
    char* block = static_cast<char*>(memory) - HEADER - padding;
    const Lock lock;
    if (size > LARGEST_BLOCK) {
        if (shared_end) outgrown();
        mappings.remove(block);
        munmap(block, size);
    } else if (block >= floor) {
        memcpy(block, &state.free_blocks[class_of(size)], sizeof block);
        state.free_blocks[class_of(size)] = block;
    }
}

}  // namespace heap

// The set that glibc's manual asks of a replacement.
extern "C" {

void* malloc(size_t size) noexcept { return heap::allocate(size); }

void* calloc(size_t count, size_t size) noexcept {
    return heap::allocate(__builtin_mul_overflow(count, size, &size) ? SIZE_MAX : size);
}

void* aligned_alloc(size_t alignment, size_t size) noexcept {
    return heap::allocate(size, alignment);
}

void* memalign(size_t alignment, size_t size) noexcept { return heap::allocate(size, alignment); }

int posix_memalign(void** memory, size_t alignment, size_t size) noexcept {
    *memory = heap::allocate(size, alignment);
    return 0;
}

size_t malloc_usable_size(void* memory) noexcept {
    return memory ? heap::header_of(memory).size - heap::header_of(memory).padding - heap::HEADER
                  : 0;
}

void free(void* memory) noexcept {
    if (memory) heap::release(memory);
}

void* realloc(void* memory, size_t size) noexcept {
    const size_t held = malloc_usable_size(memory);
    if (memory && size <= held) return memory;
    void* larger = heap::allocate(size);
    if (memory) memcpy(larger, memory, held), heap::release(memory);
    return larger;
}
}
