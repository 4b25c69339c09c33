// A keyboard on which Enter is always the next key.
#pragma once

inline signed getch() { return '\r'; }
inline signed _getch() { return '\r'; }
inline signed kbhit() { return 0; }
inline signed _kbhit() { return 0; }
