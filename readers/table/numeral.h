/* Numbers as tables spell them: 1234.5, 1.2345e3, 1234,5, 1,234.5, 1.234,5, 1 234,5 and 1'234.5. */
#pragma once

#include <stdbool.h>

typedef struct {
    double value;     /* it may have overflowed to infinity */
    const char *rest; /* what follows the number and any spaces */
    char mark;        /* the decimal mark that the spelling shows, '.' or ','; 0 if it shows none */
    bool is_doubtful; /* like 1,234: `mark` may instead set off thousands, which makes the value 1000 times as much */
} wy_numeral;

/* Whether `text` starts with a number. */
bool wy_numeral_scan(const char *text, wy_numeral *numeral);
