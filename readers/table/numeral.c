#include "readers/table/numeral.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>

enum { MOST_DIGITS = 400, EXACT_DIGITS = 15 };

static const double powers_of_ten[EXACT_DIGITS + 1] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                       1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

typedef struct {
    char text[MOST_DIGITS + 16]; /* with room for an exponent */
    int count;
    uint64_t value; /* meaningless beyond EXACT_DIGITS */
} digit_string;

/* Returns how many digits it took. */
static int take_digits(const char **at, digit_string *digits)
{
    const char *next = *at;
    int count = digits->count, before = count;
    uint64_t value = digits->value;
    for (; g_ascii_isdigit(*next) && count < MOST_DIGITS; next++) {
        digits->text[count++] = *next;
        value = value * 10 + (uint64_t)(*next - '0');
    }
    *at = next;
    digits->count = count;
    digits->value = value;
    return count - before;
}

/* The length of the sign at `at`, if it could set off thousands and exactly three digits follow; otherwise 0. */
static size_t group_sign_length(const char *at)
{
    size_t length = *at == ',' || *at == '.' || *at == ' ' || *at == '\'';
    static const char *const wide_signs[] = {"\u00A0", "\u202F", "\u2009", "\u2019"};
    for (size_t i = 0; (guchar)*at > 127 && i < G_N_ELEMENTS(wide_signs); i++)
        if (g_str_has_prefix(at, wide_signs[i]))
            length = strlen(wide_signs[i]);
    int count = 0;
    while (length && count < 4 && g_ascii_isdigit(at[length + count]))
        count++;
    return count == 3 ? length : 0;
}

static bool starts_fraction(const char *at)
{
    return (*at == '.' || *at == ',') && g_ascii_isdigit(at[1]);
}

/* Takes the groups of thousands after the first digits, unless there is just one and it could be a fraction. */
static void take_groups(const char **at, digit_string *digits, wy_numeral *numeral)
{
    const char *sign = *at;
    size_t length = group_sign_length(sign);
    if (!length)
        return;
    if (starts_fraction(sign)) {
        numeral->is_doubtful = !starts_fraction(sign + 4);
        if (numeral->is_doubtful)
            return;
        numeral->mark = *sign == '.' ? ',' : '.';
    }
    while (group_sign_length(*at) == length && !strncmp(*at, sign, length)) {
        *at += length;
        take_digits(at, digits);
    }
}

static int take_exponent(const char **at)
{
    if (**at != 'e' && **at != 'E')
        return 0;
    const char *next = *at + 1;
    int sign = *next == '-' ? -1 : 1, exponent = 0;
    next += *next == '-' || *next == '+';
    for (; g_ascii_isdigit(*next); *at = ++next)
        exponent = MIN(exponent * 10 + (*next - '0'), 99999);
    return sign * exponent;
}

static double value_of(digit_string *digits, int exponent)
{
    /* Both operands are exact here, so the quotient is rounded once, as strtod would round it. */
    if (digits->count <= EXACT_DIGITS && exponent <= 0 && exponent >= -EXACT_DIGITS)
        return (double)digits->value / powers_of_ten[-exponent];
    char *end = digits->text + digits->count;
    *end++ = 'e';
    *end++ = exponent < 0 ? '-' : '+';
    for (int place = 100000; place; place /= 10)
        *end++ = (char)('0' + ABS(exponent) / place % 10);
    *end = '\0';
    return g_ascii_strtod(digits->text, NULL);
}

/* Most cells of a large log are nothing but digits, or have a point that cannot set off thousands. */
static bool scan_plain_number(const char *text, wy_numeral *numeral)
{
    uint64_t value = 0;
    const char *at = text;
    for (; *at >= '0' && *at <= '9'; at++)
        value = value * 10 + (uint64_t)(*at - '0');
    ptrdiff_t leading = at - text, decimals = 0;
    if (!*at && leading && leading <= EXACT_DIGITS) {
        *numeral = (wy_numeral){.value = (double)(int64_t)value, .rest = at};
        return true;
    }
    if (*at != '.' || !leading)
        return false;
    for (at++; *at >= '0' && *at <= '9'; at++, decimals++)
        value = value * 10 + (uint64_t)(*at - '0');
    if (*at || leading + decimals > EXACT_DIGITS || (decimals == 3 && leading <= 3))
        return false;
    *numeral = (wy_numeral){.value = (double)(int64_t)value / powers_of_ten[decimals], .mark = '.', .rest = at};
    return true;
}

/* Kept apart, so that a plain number does not pay for its registers. */
__attribute__((noinline)) static bool scan_any_number(const char *text, wy_numeral *numeral)
{
    *numeral = (wy_numeral){0};
    bool has_minus_sign = *text == '\xE2' && g_str_has_prefix(text, "\u2212"); /* as Nordic locales write */
    bool is_negative = *text == '-' || has_minus_sign;
    const char *at = text + (has_minus_sign ? strlen("\u2212") : is_negative || *text == '+');
    digit_string digits;
    digits.count = 0;
    digits.value = 0;

    int leading = take_digits(&at, &digits), exponent = 0;
    if (leading >= 1 && leading <= 3 && digits.text[0] != '0')
        take_groups(&at, &digits, numeral);
    if ((*at == '.' || starts_fraction(at)) && (!numeral->mark || numeral->mark == *at)) {
        numeral->mark = *at++;
        exponent = -take_digits(&at, &digits);
    }
    if (!digits.count)
        return false;
    const char *mantissa_end = at;
    exponent += take_exponent(&at);
    numeral->is_doubtful &= at == mantissa_end;

    double value = value_of(&digits, exponent);
    numeral->value = is_negative && value > 0 ? -value : value;
    while (*at == ' ')
        at++;
    numeral->rest = at;
    return true;
}

bool wy_numeral_scan(const char *text, wy_numeral *numeral)
{
    return scan_plain_number(text, numeral) || scan_any_number(text, numeral);
}
