#include "output/decimal.h"

#include <glib.h>
#include <math.h>
#include <string.h>

typedef unsigned __int128 wide;

char *wy_decimal_scaled(char *out, int64_t value, int places)
{
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    for (; places && rest % 10 == 0; places--)
        rest /= 10;
    char text[WY_DECIMAL_SIZE], *end = text + sizeof text, *first = end;
    for (int i = 0; i < places; i++, rest /= 10)
        *--first = (char)('0' + rest % 10);
    if (places)
        *--first = '.';
    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0)
        *--first = '-';
    return mempcpy(out, first, (size_t)(end - first));
}

/* Any 15 digits survive a trip through a double, and 17 tell all doubles apart. */
static char *by_trial(char *out, double value)
{
    static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strtod(g_ascii_formatd(out, WY_DECIMAL_SIZE, formats[i], value), NULL) == value)
            break;
    return out + strlen(out);
}

/* The same search in integers, which is many times faster. With |value| = mantissa / 2^shift, a decimal reads back
 * when it is within half a unit of the mantissa. (The gap below a power of two is narrower, but in this range those
 * are exact in 15 digits.) */
char *wy_decimal(char *out, double value)
{
    double size = fabs(value);
    if (size >= 1e15 || (size < 1e-4 && (size > 0 || signbit(value))))
        return by_trial(out, value);
    if (value == (double)(int64_t)value)
        return wy_decimal_scaled(out, (int64_t)value, 0);

    int exponent;
    uint64_t mantissa = (uint64_t)(frexp(size, &exponent) * 0x1p53);
    int shift = 53 - exponent, places = MAX(14 - (int)floor(exponent * G_LOG_2_BASE_10), 0);
    uint64_t first_scale = 1;
    for (int i = 0; i < places; i++)
        first_scale *= 10;
    for (wide scale = first_scale;; scale *= 10, places++) {
        wide exact = mantissa * scale, is_odd = exact >> shift & 1;
        wide digits = (exact + ((wide)1 << (shift - 1)) - 1 + is_odd) >> shift; /* a tie goes to the even one */
        wide rounded = digits << shift;
        if (2 * (MAX(exact, rounded) - MIN(exact, rounded)) < scale)
            return wy_decimal_scaled(out, value < 0 ? -(int64_t)digits : (int64_t)digits, places);
    }
}
