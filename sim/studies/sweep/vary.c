/* The values of --vary. */
#include <string.h>

#include "sim/studies/range.h"
#include "sim/studies/sweep/grid.h"

/* The length of the text up to the first comma that is outside brackets and quotes. */
static size_t value_length(const char *text)
{
    const char *c = text;
    char quote = '\0';
    for (int depth = 0; *c && (*c != ',' || depth > 0 || quote); c++) {
        if (quote == '"' && *c == '\\' && c[1])
            c++;
        else if (quote && *c == quote)
            quote = '\0';
        else if (!quote && strchr("\"'", *c) && (c == text || strchr(" [{,:'", c[-1]))) /* but not in o'clock */
            quote = *c;
        else if (!quote)
            depth += (*c == '[' || *c == '{') - (*c == ']' || *c == '}');
    }
    return (size_t)(c - text);
}

static bool add_values(GPtrArray *values, const char *text, GError **error)
{
    if (!*text)
        return wy_fail(error, "a value is empty; write A,B,C or FROM:TO:STEP, without spaces unless in quotes");
    if (g_regex_match_simple("^0[0-9]+$", text, 0, 0))
        return wy_fail(error, "%s looks like a part of a number; a comma ends a value, so write numbers without one",
                       text);
    if (!wy_is_range(text)) {
        g_ptr_array_add(values, g_strdup(text));
        return true;
    }
    wy_range range;
    if (!wy_range_parse(text, &range, error) || !wy_sweep_has_room((double)range.count + values->len, error))
        return false;
    for (int64_t i = 0; i < range.count; i++)
        g_ptr_array_add(values, g_strdup(wy_range_text(&range, i).text));
    return true;
}

bool wy_sweep_grid_vary(wy_sweep_grid *grid, const char *argument, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(argument, "=", 2);
    if (!g_utf8_validate(argument, -1, NULL))
        return wy_fail(error, "--vary %s: this is not UTF-8; type it again", argument);
    if (g_strv_length(parts) != 2)
        return wy_fail(error, "--vary %s: there are no values; write KEY=A,B,C or KEY=FROM:TO:STEP", argument);
    const char *key = g_strstrip(parts[0]);
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    for (const char *rest = parts[1];; rest++) {
        g_autofree char *text = g_strndup(rest, value_length(rest));
        rest += strlen(text);
        if (!add_values(values, g_strstrip(text), error))
            return wy_fail_within(error, "--vary %s: ", key);
        if (!*rest)
            return wy_sweep_grid_add(grid, key, values, error) || wy_fail_within(error, "--vary %s: ", key);
    }
}

wy_sweep_grid *wy_sweep_grid_of(char *const *arguments, GError **error)
{
    g_autoptr(wy_sweep_grid) grid = wy_sweep_grid_new();
    for (; arguments && *arguments; arguments++)
        if (!wy_sweep_grid_vary(grid, *arguments, error))
            return NULL;
    return g_steal_pointer(&grid);
}
