// The host of C++ and Rust submissions: loads one as a shared object and speaks the protocol for
// it. Usage: host LIBRARY MEMORY_MIB SLEEP_MICROSECONDS [each-game]
#include <cxxabi.h>
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <exception>
#include <typeinfo>

#include "wire.h"
// Each of these builds on those before it.
#include "chance.h"
#include "heap.h"
#include "pages.h"
#include "shelf.h"

// Read by nim_arena.h and by the Rust glue.
extern "C" {
struct {
    int game, piles;
    unsigned max_take;
    int misere;
} nim_arena_rules;
void* __tls_get_addr(size_t module_and_offset[2]);
}

namespace {

using Initialiser = void (*)();

// What glue.cpp and glue.rs export.
struct {
    size_t (*size)();
    size_t (*state_begins)();
    void* (*create)(uint64_t key);
    int (*choose)(void* player, int* piles);
    void (*act)(void* player, int* piles, int64_t* pile, int64_t* take);
    // The linker script keeps these from the loader, so that they can run once or in each game.
    Initialiser *first_initialiser, *last_initialiser;
    // Only unused memory follows this, if the linker script has set it.
    char* state_ends;
} library;

bool starts_up_each_game;

heap::Regions globals;

// Lists the writable memory of the library that is loaded at `base`.
int find_globals(dl_phdr_info* info, size_t, void* base) {
    if (info->dlpi_addr != *static_cast<ElfW(Addr)*>(base)) return 0;
    const ElfW(Phdr)* headers = info->dlpi_phdr, *end = headers + info->dlpi_phnum;
    ElfW(Addr) state_begins = library.state_begins ? library.state_begins() - info->dlpi_addr : 0;
    for (auto* header = headers; header < end; header++)
        if (header->p_type == PT_GNU_RELRO)
            state_begins = std::max(state_begins, header->p_vaddr + header->p_memsz);
    for (auto* header = headers; header < end; header++) {
        const ElfW(Addr) from = std::max(header->p_vaddr, state_begins);
        const ElfW(Addr) to = header->p_vaddr + header->p_memsz;
        if (header->p_type == PT_LOAD && header->p_flags & PF_W && from < to)
            globals.add({reinterpret_cast<char*>(info->dlpi_addr + from), to - from});
        // These lie among the host's own blocks, whose pages must not be swapped.
        size_t thread_locals[] = {info->dlpi_tls_modid, 0};
        if (header->p_type == PT_TLS)
            shelf::whole.add({static_cast<char*>(__tls_get_addr(thread_locals)), header->p_memsz});
    }
    return 1;
}

// Runs the submission's code. False if it faulted, which has then been reported.
template <typename Code>
bool attempt(Code code) {
    wire::has_faulted = false;
    try {
        code();
    } catch (const std::exception& error) {
        const char* type = abi::__cxa_demangle(typeid(error).name(), nullptr, nullptr, nullptr);
        wire::fault("exception", "threw %s: %s", type ? type : "an exception", error.what());
    } catch (const char* message) {
        wire::fault("exception", "threw \"%s\"", message);
    } catch (...) {
        wire::fault("exception", "threw something that is not a std::exception");
    }
    return !wire::has_faulted;
}

void start_up() {
    for (Initialiser* next = library.first_initialiser; next < library.last_initialiser; next++)
        (*next)();
}

// Without the hint, GCC takes all that is called from a function that never returns to be cold.
__attribute__((hot, noinline)) void answer(const char* numbers, bool is_choice) {
    const long game = wire::number(numbers) % shelf::MOST_GAMES;
    const uint64_t key = is_choice ? wire::number(numbers) : 0;
    int given[16] = {}, piles[16];
    for (int i = 0; i < nim_arena_rules.piles; i++) given[i] = wire::number(numbers);
    memcpy(piles, given, sizeof piles);
    if (heap::shared_end) shelf::switch_to(game, is_choice);

    void*& player = shelf::player;
    int64_t first = 0, pile = 0, take = 0;
    const bool returned = attempt([&] {
        if (!is_choice) return library.act(player, piles, &pile, &take);
        chance::seed(key);
        if (starts_up_each_game) start_up();
        player = library.create(key);
        if (player) first = library.choose(player, piles);
    });
    if (!returned) return;
    if (memcmp(piles, given, sizeof piles))
        wire::fault("changed_piles", "changed the array of piles and did not put it back");
    else if (is_choice)
        wire::say(first ? "first\n" : "second\n");
    else
        wire::say_move(pile, take);
}

[[noreturn]] void work(bool is_shared) {
    wire::say_number("worker ", syscall(SYS_getpid));
    wire::flush();
    if (is_shared) shelf::open();
    while (const char* line = wire::line()) {
        if (*line == 'm' || *line == 'c') answer(line, *line == 'c');
    }
    _exit(0);
}

[[noreturn]] void serve_forks() {
    pid_t worker = 0;
    while (const char* line = wire::line()) {
        if (strncmp(line, "fork", 4)) continue;
        if (worker > 0) waitpid(worker, nullptr, 0);
        if ((worker = fork()) == 0) work(!strcmp(line, "fork many"));
        siginfo_t end = {};
        // The worker stays a zombie for now, so that its number cannot pass to another process.
        if (worker < 0 || waitid(P_PID, worker, &end, WEXITED | WNOWAIT) < 0)
            wire::say_number("worker ", -errno);
        else
            wire::say_number("\nended ",
                             end.si_code == CLD_EXITED ? end.si_status : -end.si_status);
    }
    if (worker > 0) waitpid(worker, nullptr, 0);
    _exit(0);
}

void read_rules() {
    const char* line = wire::line();
    if (!line) _exit(0);
    nim_arena_rules.game = strstr(line, "wythoff") ? 2 : strstr(line, "bash") ? 1 : 0;
    nim_arena_rules.piles = wire::number(line);
    nim_arena_rules.max_take = wire::number(line);
    nim_arena_rules.misere = wire::number(line);
}

void load(const char* path) {
    void* handle = dlopen(path, RTLD_NOW);
    if (!handle) {
        const char* why = dlerror();
        if (strstr(why, "map")) heap::exhausted();
        wire::die("exception", why);
    }
    const auto find = [&](auto& entry, const char* name) {
        *reinterpret_cast<void**>(&entry) = dlsym(handle, name);
    };
    find(library.state_begins, "nim_arena_state_begins");
    find(library.size, "nim_arena_size");
    find(library.create, "nim_arena_create");
    find(library.choose, "nim_arena_choose");
    find(library.act, "nim_arena_act");
    find(library.first_initialiser, "nim_arena_first_initialiser");
    find(library.last_initialiser, "nim_arena_last_initialiser");
    find(library.state_ends, "nim_arena_state_ends");
    link_map* map = nullptr;
    dlinfo(handle, RTLD_DI_LINKMAP, &map);
    dl_iterate_phdr(find_globals, &map->l_addr);
    heap::Region& last = globals.items[globals.count - 1];
    char* const end = last.end();
    if (library.state_ends) last.size = library.state_ends - last.begin;
    const heap::Region rest = pages::rest_after(last);
    // The loader may leave bytes of the file there.
    memset(rest.begin, 0, rest.size);
    if (rest.end() < end) shelf::overrun = {rest.end(), static_cast<size_t>(end - rest.end())};
}

// A debugging log beside the program is thrown away, like a print.
bool is_log(const char* path) { return *path != '/' && !strstr(path, ".."); }

}  // namespace

extern "C" {

void nim_arena_fault(const char* kind, const char* detail, size_t length) {
    wire::fault(kind, "%.*s", static_cast<int>(length), detail);
}

void __assert_fail(const char* condition, const char* file, unsigned line, const char*) noexcept {
    wire::fault("exception", "failed assert(%s) at %s:%u", condition, file, line);
    wire::flush();
    _exit(1);
}

// A process ends by being killed, so no destructor would run. These lists would only leak state.
int __cxa_atexit(void (*)(void*), void*, void*) noexcept { return 0; }
int __cxa_thread_atexit_impl(void (*)(void*), void*, void*) noexcept { return 0; }

FILE* fopen(const char* path, const char* mode) {
    static const auto real = reinterpret_cast<decltype(&fopen)>(dlsym(RTLD_NEXT, "fopen"));
    return real(*mode != 'r' && is_log(path) ? "/dev/null" : path, mode);
}
FILE* fopen64(const char* path, const char* mode) { return fopen(path, mode); }

// Every Rust library imports these two, so only a call shows that its games cannot share a process.
int pthread_key_create(pthread_key_t* key, void (*destructor)(void*)) noexcept {
    if (heap::shared_end) heap::outgrown();
    return reinterpret_cast<decltype(&pthread_key_create)>(dlsym(RTLD_NEXT, __func__))(key,
                                                                                       destructor);
}

int open_for_rust(const char* path, int flags, mode_t mode) __asm__("open64");
int open_for_rust(const char* path, int flags, mode_t mode) {
    if (heap::shared_end) heap::outgrown();
    if ((flags & O_ACCMODE) != O_RDONLY && is_log(path)) path = "/dev/null", flags &= ~O_EXCL;
    return syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}

// `system("pause")` and the like fail at once.
int system(const char*) { return -1; }

// `std::ios::sync_with_stdio` would give the streams buffers in one game's heap.
bool _ZNSt8ios_base15sync_with_stdioEb(bool) { return true; }
}

int main(int count, char** arguments) {
    heap::limit_mib = atol(arguments[2]);
    chance::sleep_limit = atoll(arguments[3]) * 1000;
    starts_up_each_game = count > 4;
    wire::open();
    read_rules();
    load(arguments[1]);
    heap::begin_game_state();

    chance::is_off_limits = true;
    if (!starts_up_each_game && !attempt(start_up)) wire::flush(), _exit(0);
    chance::is_off_limits = false;
    wire::say_number("ready ", shelf::plan(globals, library.size()));
    serve_forks();
}
