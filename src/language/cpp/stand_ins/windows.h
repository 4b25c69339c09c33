// The little of windows.h that console programs use.
#pragma once
#include <stdlib.h>
#include <string.h>

typedef signed BOOL;
typedef unsigned short WORD;
typedef unsigned UINT;
typedef unsigned long DWORD;
typedef void* HANDLE;

#define TRUE 1
#define FALSE 0
#define CP_UTF8 65001
#define STD_OUTPUT_HANDLE 1
#define FOREGROUND_BLUE 1
#define FOREGROUND_GREEN 2
#define FOREGROUND_RED 4
#define FOREGROUND_INTENSITY 8

// Under names of their own, since a submission may use `clock` or `usleep` for something else.
long nim_arena_clock() __asm__("clock");
signed nim_arena_usleep(unsigned) __asm__("usleep");

inline void Sleep(DWORD millis) { nim_arena_usleep(millis < 4000000 ? millis * 1000 : -1u); }
inline DWORD GetTickCount() { return nim_arena_clock() / 1000; }
inline DWORD GetTickCount64() { return GetTickCount(); }
inline HANDLE GetStdHandle(DWORD) { return 0; }
inline BOOL SetConsoleTextAttribute(HANDLE, WORD) { return TRUE; }
inline BOOL SetConsoleOutputCP(UINT) { return TRUE; }
inline BOOL SetConsoleCP(UINT) { return TRUE; }
