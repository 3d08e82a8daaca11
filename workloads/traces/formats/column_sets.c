#include "workloads/traces/formats/column_sets.h"

#include <string.h>

#include "core/names.h"
#include "core/units.h"
#include "readers/excerpt.h"
#include "readers/table/table.h"

enum { MOST_LISTED = 12 };

bool wy_columns_have(const GArray *columns, int column)
{
    for (guint i = 0; columns && i < columns->len; i++)
        if (g_array_index(columns, int, i) == column)
            return true;
    return false;
}

GArray *wy_columns_select(const char *const *names, bool (*fits)(const char *name), const GArray *taken)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; names[i]; i++)
        if (fits(names[i]) && !wy_columns_have(taken, i))
            g_array_append_val(found, i);
    return found;
}

/* Appends the column of that name; or else those that match it as a pattern, or have that name before their unit. */
static bool find_one(const char *const *names, const char *wanted, GArray *found, GError **error)
{
    int named = wy_column_among(names, wanted), matches = 0;
    bool is_pattern = named == WY_NO_COLUMN && strpbrk(wanted, "*?");
    wy_heading bare = wy_heading_split(wanted);
    for (int i = 0; names[i]; i++) {
        bool fits = named != WY_NO_COLUMN ? g_str_equal(names[i], names[named])
                    : is_pattern          ? g_pattern_match_simple(wanted, names[i])
                                          : !*bare.unit && *bare.stem && wy_heading_is(names[i], WY_NAMES(bare.stem));
        matches += fits;
        if (fits && !wy_columns_have(found, i))
            g_array_append_val(found, i);
    }
    if (matches > 1 && !is_pattern)
        return wy_fail(error, "%d columns are named \"%s\"; rename all but one", matches, wanted);
    if (matches || !error)
        return matches;
    g_autofree char *hint = wy_column_hint(names, wanted);
    return wy_fail(error, "there is no column \"%s\"; %s", wanted, hint);
}

GArray *wy_columns_find(const char *const *names, const char *const *wanted, GError **error)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(int));
    for (; wanted && *wanted; wanted++) {
        g_auto(GStrv) parts = g_strsplit(*wanted, ",", wy_column_among(names, *wanted) == WY_NO_COLUMN ? -1 : 1);
        for (char **part = parts; *part; part++)
            if (!find_one(names, g_strstrip(*part), found, error))
                return NULL;
    }
    return g_steal_pointer(&found);
}

static bool is_named(const char *name)
{
    return *name;
}

void *wy_fail_to_choose(const char *lead, const char *const *names, const char *key, const GArray *likely,
                        GError **error)
{
    g_autoptr(GArray) all = wy_columns_select(names, is_named, NULL);
    const GArray *choices = likely->len ? likely : all;
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < choices->len && i <= MOST_LISTED; i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "",
                               i < MOST_LISTED ? wy_excerpt_of(names[g_array_index(choices, int, i)]).text : "...");
    bool is_time = g_str_equal(key, "time");
    return wy_fail(error, "the header does not tell which column holds the %s; set %s to one of %s, or %s%s", key,
                   wy_setting(lead, key).text, list->str,
                   is_time ? "for rows without times set " : "to several that add up",
                   is_time ? wy_setting(lead, "interval").text : "");
}
