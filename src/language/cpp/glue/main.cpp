// Linked into every C++ submission: hands its player to the host, and reports what it throws.
#include <cxxabi.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <typeinfo>

namespace {

// The numbers of `Special` in the host's wire.rs.
enum Fault : unsigned { no_move = 1, changed_piles = 2, exception = 3 };

}  // namespace

extern "C" {

// The host's.
[[noreturn]] void nim_arena_serve(void*, unsigned (*)(void*, const int*),
                                  void (*)(void*, const int*, long*));
[[noreturn]] void nim_arena_fault(unsigned, const char*, size_t);
uint32_t arc4random() noexcept;

// Those of player.cpp. The last returns null, or else why there is no move.
void* nim_arena_create();
bool nim_arena_choose(void* player, int* piles);
const char* nim_arena_act(void* player, int* piles, long* answer);
}

namespace {

[[noreturn]] void fail(Fault kind, const char* detail) {
    nim_arena_fault(kind, detail, strlen(detail));
}

// Nothing catches what a player throws, so this sees it all, from start-up too.
[[noreturn]] void report_exception() {
    char detail[1000] = "threw something that is not a std::exception";
    try {
        if (!std::current_exception()) abort();
        throw;
    } catch (const std::exception& error) {
        const char* type = abi::__cxa_demangle(typeid(error).name(), nullptr, nullptr, nullptr);
        snprintf(detail, sizeof detail, "threw %s: %s", type ? type : "an exception", error.what());
    } catch (const char* message) {
        snprintf(detail, sizeof detail, "threw \"%s\"", message);
    } catch (...) {
    }
    fail(exception, detail);
}

__attribute__((constructor(101))) void before_globals() { std::set_terminate(report_exception); }

// A copy of the piles that must be as it was when the call ends.
struct Piles {
    int stones[16];
    const int* given;

    explicit Piles(const int* from) : given(from) { memcpy(stones, from, sizeof stones); }
    void check() const {
        if (memcmp(stones, given, sizeof stones))
            fail(changed_piles, "changed the array of piles and did not put it back");
    }
};

unsigned choose(void* player, const int* given) {
    Piles piles(given);
    const bool first = nim_arena_choose(player, piles.stones);
    piles.check();
    return first;
}

void act(void* player, const int* given, long* answer) {
    Piles piles(given);
    if (const char* missing = nim_arena_act(player, piles.stones, answer)) fail(no_move, missing);
    piles.check();
}

}  // namespace

// Linkers put such a block after all globals. An index past the last of them then finds zeros.
asm(".comm nim_arena_margin, 1048576, 64");
extern "C" char nim_arena_margin[];

extern "C" {

int __wrap_main() {
    asm volatile("" : : "r"(nim_arena_margin));
    nim_arena_serve(nim_arena_create(), choose, act);
}

// libstdc++'s std::random_device, which would ask the processor: _M_init, _M_fini, _M_getval and
// _M_getentropy.
void _ZNSt13random_device7_M_initERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE(void*,
                                                                                         void*) {}
void _ZNSt13random_device7_M_finiEv(void*) {}
unsigned _ZNSt13random_device9_M_getvalEv(void*) { return arc4random(); }
double _ZNKSt13random_device13_M_getentropyEv(void*) { return 32; }

// std::ios::sync_with_stdio, after which prints would wait in a buffer that is never flushed.
bool _ZNSt8ios_base15sync_with_stdioEb(bool) { return true; }
}
