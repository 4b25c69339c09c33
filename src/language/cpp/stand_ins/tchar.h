// What Visual Studio's project template uses.
#pragma once

typedef char TCHAR, _TCHAR;
#define _T(text) text
