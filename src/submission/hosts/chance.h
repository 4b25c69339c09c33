// Replaces every usual source of randomness and time with one that follows from the game's key.
#pragma once
#include <signal.h>
#include <sys/syscall.h>
#include <sys/time.h>

#include <ctime>

namespace chance {

constexpr int64_t SECOND = 1000000000;
// A clock moves on with each reading, so that loops which wait for it come to an end.
constexpr int64_t READING = SECOND / 10000;

inline struct State {
    uint64_t entropy, rand;
    uint32_t identity;
    int64_t nanos, slept, calendar_readings;
} state;

inline int64_t sleep_limit;
// Set while start-up runs once for all games, which it may only if it needs no chance.
inline bool is_off_limits;

inline uint64_t split_mix(uint64_t& counter) {
    uint64_t x = counter += 0x9E3779B97F4A7C15;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
    x = (x ^ x >> 27) * 0x94D049BB133111EB;
    return x ^ x >> 31;
}

inline void seed(uint64_t key) {
    state = {};
    state.entropy = split_mix(key);
    state.rand = split_mix(key);
    state.identity = split_mix(key);
    // A few milliseconds: enough to vary a seed, too little to upset a deadline.
    state.nanos = split_mix(key) % (SECOND / 200);
}

inline auto& touch() {
    if (is_off_limits) wire::say("again\n"), wire::flush(), _exit(0);
    return state;
}

inline int64_t now() { return touch().nanos += READING; }

// In the past, so that waiting on the real clock until such a time never blocks.
inline int64_t epoch() { return SECOND + state.identity % 500000000; }

// Larger than any real one, so that it can never aim a signal at another process.
inline pid_t process_id() { return (1 << 23) + state.identity % (1 << 23); }

inline int sleep_for(int64_t seconds, int64_t nanos) {
    const int64_t span =
        seconds > sleep_limit / SECOND ? sleep_limit + 1 : seconds * SECOND + nanos;
    state.nanos += span;
    if ((state.slept += span) > sleep_limit) {
        wire::fault("time", "slept for more than %g s in a game",
                    static_cast<double>(sleep_limit) / SECOND);
        wire::flush();
        _exit(1);
    }
    return 0;
}

}  // namespace chance

extern "C" {

int rand() noexcept { return chance::split_mix(chance::touch().rand) >> 33; }
long random() noexcept { return rand(); }
void srand(unsigned seed) noexcept { chance::touch().rand = seed; }
void srandom(unsigned seed) noexcept { srand(seed); }
uint32_t arc4random() noexcept { return chance::split_mix(chance::touch().entropy); }

ssize_t getrandom(void* bytes, size_t count, unsigned) {
    for (size_t i = 0; i < count; i++) static_cast<unsigned char*>(bytes)[i] = arc4random();
    return count;
}

int getentropy(void* bytes, size_t count) { return getrandom(bytes, count, 0), 0; }

// libstdc++'s std::random_device: _M_init, _M_fini, _M_getval and _M_getentropy.
void _ZNSt13random_device7_M_initERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE(void*,
                                                                                         void*) {}
void _ZNSt13random_device7_M_finiEv(void*) {}
unsigned _ZNSt13random_device9_M_getvalEv(void*) { return arc4random(); }
double _ZNKSt13random_device13_M_getentropyEv(void*) { return 32; }

// A second passes with each call: programs reseed with it until they like the number they draw.
time_t time(time_t* also) noexcept {
    const time_t seconds =
        chance::now() / chance::SECOND + chance::epoch() + chance::state.calendar_readings++;
    if (also) *also = seconds;
    return seconds;
}

clock_t clock() noexcept { return chance::now() / (chance::SECOND / CLOCKS_PER_SEC); }

int clock_gettime(clockid_t clock, timespec* time) noexcept {
    const int64_t nanos = chance::now();
    *time = {nanos / chance::SECOND + (clock == CLOCK_REALTIME ? chance::epoch() : 0),
             nanos % chance::SECOND};
    return 0;
}

int timespec_get(timespec* time, int base) noexcept {
    return clock_gettime(CLOCK_REALTIME, time), base;
}

int gettimeofday(timeval* time, void*) noexcept {
    timespec exact;
    clock_gettime(CLOCK_REALTIME, &exact);
    *time = {exact.tv_sec, exact.tv_nsec / 1000};
    return 0;
}

// Sleeping only moves the clocks on.
unsigned sleep(unsigned seconds) { return chance::sleep_for(seconds, 0); }
int usleep(useconds_t micros) { return chance::sleep_for(0, int64_t{1000} * micros); }
int nanosleep(const timespec* span, timespec*) {
    return chance::sleep_for(span->tv_sec, span->tv_nsec);
}

int clock_nanosleep(clockid_t clock, int flags, const timespec* time, timespec*) {
    timespec from = {};
    if (flags & TIMER_ABSTIME) clock_gettime(clock, &from);
    return time->tv_sec < from.tv_sec
               ? 0
               : chance::sleep_for(time->tv_sec - from.tv_sec, time->tv_nsec - from.tv_nsec);
}

pid_t getpid() noexcept { return chance::touch(), chance::process_id(); }

int kill(pid_t pid, int signal) noexcept {
    return syscall(SYS_kill, pid == chance::process_id() ? syscall(SYS_getpid) : pid, signal);
}
}
