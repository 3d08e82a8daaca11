/* Numbers for programs to read: exact, short, the same in every locale, and fast enough for millions of rows. */
#pragma once

#include <stdint.h>

/* The room that each function needs at `out`. They return the end of what they wrote, and write no terminator. */
enum { WY_DECIMAL_SIZE = 32 };

/* The fewest digits that read back as `value`, which is finite: 0.1, 5910, 1e-07. */
char *wy_decimal(char *out, double value);
/* `value` / 10^`places`, without zeros at the end of its fraction. `places` is from 0 to 20. */
char *wy_decimal_scaled(char *out, int64_t value, int places);
