// Functions of Microsoft's C library that Nim players use.
#pragma once

#define __max(a, b) ((a) > (b) ? (a) : (b))
#define __min(a, b) ((a) < (b) ? (a) : (b))
#define _itoa itoa

inline char* itoa(signed number, char* text, signed base) {
    const bool is_negative = base == 10 && number < 0;
    unsigned rest = is_negative ? -number : number, length = is_negative + 1;
    for (unsigned higher = rest / base; higher; higher /= base) length++;
    text[length] = 0;
    while (length) text[--length] = "0123456789abcdefghijklmnopqrstuvwxyz"[rest % base], rest /= base;
    if (is_negative) text[0] = '-';
    return text;
}
