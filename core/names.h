/* The names that users give and mistype. */
#pragma once

#include <stdbool.h>

/* Whether `name` matches [A-Za-z0-9_-]+, and so can stand in a dotted path. */
bool wy_name_is_valid(const char *name);

/* The advice to give for an unknown `name`, given the NULL-terminated `known` ones: `did you mean "x"?` if one is
 * close, and otherwise `choose from a, b, c`. The caller frees it. */
char *wy_name_hint(const char *name, const char *const *known);

/* Returns the index of `name` in a NULL-terminated list, or -1. */
int wy_name_index(const char *const *names, const char *name);

/* Whether the regular expression `pattern` matches somewhere in `text`, in any letter case. */
#define wy_fits(pattern, text) g_regex_match_simple(pattern, text, G_REGEX_CASELESS, 0)

typedef struct {
    char text[160];
} wy_setting_name;

/* Spells a setting as the user would have written it, for a message. With the `prefix` "traces.a." the setting max_gap
 * is the key traces.a.max_gap, and with "--" it is the flag --max-gap. `prefix` may be NULL. */
wy_setting_name wy_setting(const char *prefix, const char *setting);
