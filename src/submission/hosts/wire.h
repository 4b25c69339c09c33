// The protocol's pipes, kept apart from the standard streams so that no print can reach them.
#pragma once
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <charconv>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace wire {

constexpr int REQUESTS = 62, REPLIES = 63;
constexpr size_t LONGEST_REPLY = 1024;

inline char in[1 << 16], out[1 << 16];
inline size_t in_begin, in_end, out_end;
// Whether the current request has already been answered with a fault.
inline bool has_faulted;
inline void (*before_sending)();

inline void open() {
    dup2(0, REQUESTS);
    dup2(1, REPLIES);
    dup2(::open("/dev/null", O_RDONLY), 0);
    dup2(2, 1);
    // Someone reads the prints if they go to a pipe. Either way no buffer may come from a game's
    // heap.
    static char buffers[2][4096];
    struct stat prints;
    const bool is_read = !fstat(1, &prints) && S_ISFIFO(prints.st_mode);
    setvbuf(stdin, buffers[0], _IOFBF, sizeof buffers[0]);
    setvbuf(stdout, buffers[1], is_read ? _IONBF : _IOFBF, sizeof buffers[1]);
}

inline void flush() {
    if (before_sending && out_end) before_sending();
    for (size_t sent = 0; sent < out_end;) {
        const ssize_t count = write(REPLIES, out + sent, out_end - sent);
        if (count <= 0) _exit(0);
        sent += count;
    }
    out_end = 0;
}

// The next line, or null at the end. Replies go out when there is nothing left to read.
inline const char* line() {
    if (out_end > sizeof out - 2 * LONGEST_REPLY) flush();
    for (;;) {
        char* begin = in + in_begin;
        if (char* end = static_cast<char*>(memchr(begin, '\n', in_end - in_begin))) {
            *end = 0;
            in_begin = end + 1 - in;
            return begin;
        }
        flush();
        memmove(in, begin, in_end -= in_begin);
        in_begin = 0;
        const ssize_t count = read(REQUESTS, in + in_end, sizeof in - in_end);
        if (count <= 0) return nullptr;
        in_end += count;
    }
}

// Reads the next number in a line, and moves past it.
inline uint64_t number(const char*& text) {
    while (*text && (*text < '0' || *text > '9')) text++;
    uint64_t value = 0;
    while (*text >= '0' && *text <= '9') value = 10 * value + (*text++ - '0');
    return value;
}

inline void say(const char* text) { out_end = stpcpy(out + out_end, text) - out; }

inline void say_number(const char* before, int64_t value, char after = '\n') {
    say(before);
    out_end = std::to_chars(out + out_end, out + sizeof out, value).ptr - out;
    out[out_end++] = after;
}

inline void say_move(int64_t pile, int64_t take) {
    say_number("", pile, ' ');
    say_number("", take);
}

__attribute__((format(printf, 2, 3))) inline void fault(const char* kind, const char* format, ...) {
    char detail[LONGEST_REPLY - 64];
    va_list values;
    va_start(values, format);
    vsnprintf(detail, sizeof detail, format, values);
    va_end(values);
    for (char* c = detail; (c = strchr(c, '\n'));) *c = ' ';
    out_end += sprintf(out + out_end, "fault %s %s\n", kind, detail);
    has_faulted = true;
}

[[noreturn]] inline void die(const char* kind, const char* detail) {
    fault(kind, "%s", detail);
    flush();
    _exit(1);
}

}  // namespace wire
