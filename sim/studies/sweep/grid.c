#include "sim/studies/sweep/grid.h"

#include <string.h>

#include "sim/studies/range.h"

wy_sweep_grid *wy_sweep_grid_new(void)
{
    wy_sweep_grid *grid = g_new0(wy_sweep_grid, 1);
    grid->points = 1;
    return grid;
}

void wy_sweep_grid_free(wy_sweep_grid *grid)
{
    for (size_t i = 0; grid && i < grid->key_count; i++) {
        g_free(grid->keys[i]);
        wy_yaml_free(grid->places[i]);
        g_ptr_array_unref(grid->values[i]);
    }
    g_free(grid);
}

static bool has_room(double points, GError **error)
{
    return points <= WY_MOST_POINTS ||
           wy_fail(error, "that makes %.0f points, and a sweep has at most %d; take wider steps, or split the sweep",
                   points, WY_MOST_POINTS);
}

static bool is_at_or_under(const char *key, const char *parent)
{
    return g_str_has_prefix(key, parent) && strchr(".", key[strlen(parent)]);
}

static bool fits_list(const wy_sweep_grid *grid, const GPtrArray *values, GError **error)
{
    return (values->len > grid->probes && (!grid->key_count || values->len == grid->points)) ||
           wy_fail(error, "the key needs a value for each point");
}

static bool fits_product(const wy_sweep_grid *grid, const GPtrArray *values, GError **error)
{
    if (!has_room((double)grid->points * values->len, error))
        return false;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < values->len; i++)
        if (!g_hash_table_add(seen, values->pdata[i]))
            return wy_fail(error, "%s is there twice; give each value once, with a point for decimals",
                           (char *)values->pdata[i]);
    return true;
}

bool wy_sweep_grid_add(wy_sweep_grid *grid, const char *key, GPtrArray *values, GError **error)
{
    if (!g_regex_match_simple("^[A-Za-z0-9_-]+(\\.[A-Za-z0-9_-]+)*\\z", key, 0, 0))
        return wy_fail(error, "this is not a key; write a dotted path, such as jobs.utilization");
    if (grid->key_count == WY_MOST_VARIED)
        return wy_fail(error, "a sweep varies at most %d keys; give the fixed ones with --set", WY_MOST_VARIED);
    for (size_t i = 0; i < grid->key_count; i++)
        if (is_at_or_under(grid->keys[i], key))
            return wy_fail(error, "this would replace %s, which is varied before it; %s", grid->keys[i],
                           g_str_equal(grid->keys[i], key) ? "give its values in one list" : "swap the two");
    if (grid->probes ? !fits_list(grid, values, error) : !fits_product(grid, values, error))
        return false;
    grid->keys[grid->key_count] = g_strdup(key);
    grid->values[grid->key_count++] = g_ptr_array_ref(values);
    grid->points = (grid->probes ? 1 : grid->points) * values->len;
    return true;
}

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
    if (!wy_range_parse(text, &range, error) || !has_room((double)range.count + values->len, error))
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

const char *wy_sweep_grid_value(const wy_sweep_grid *grid, size_t point, size_t key)
{
    for (size_t later = key + 1; !grid->probes && later < grid->key_count; later++)
        point /= grid->values[later]->len;
    return grid->values[key]->pdata[point % grid->values[key]->len];
}

char *wy_sweep_grid_point_name(const wy_sweep_grid *grid, size_t point)
{
    GString *name = g_string_new(grid->key_count ? "" : "the scenario");
    for (size_t i = 0; i < grid->key_count; i++)
        g_string_append_printf(name, "%s%s=%s", i ? ", " : "", grid->keys[i], wy_sweep_grid_value(grid, point, i));
    return g_string_free(name, FALSE);
}

wy_scenario *wy_sweep_grid_scenario(const wy_sweep_grid *grid, size_t point, const wy_scenario *base, GError **error)
{
    g_autoptr(wy_scenario) scenario = wy_scenario_copy(base);
    bool is_set[WY_MOST_VARIED];
    for (size_t i = 0; i < grid->key_count; i++) {
        const char *folder = grid->places[i] ? grid->places[i]->folder : NULL;
        if (!wy_scenario_set_from(scenario, grid->keys[i], wy_sweep_grid_value(grid, point, i), folder, error))
            return NULL;
        const wy_yaml *node = wy_yaml_at_path(scenario->tree, grid->keys[i]);
        is_set[i] = node && node->kind != WY_NULL;
        /* Setting a key drops its alternatives, and a row must not bear a value that its run did not have. */
        for (size_t earlier = 0; earlier < i; earlier++)
            if (is_set[earlier] && !wy_yaml_at_path(scenario->tree, grid->keys[earlier]))
                return wy_fail(error, "%s and %s exclude each other; vary one of them", grid->keys[earlier],
                               grid->keys[i]);
    }
    return g_steal_pointer(&scenario);
}

char *wy_sweep_grid_heading(const wy_sweep_grid *grid, const char *figure)
{
    for (size_t i = 0; i < grid->key_count; i++)
        if (g_str_equal(grid->keys[i], figure)) /* jobs.per_day, for one, is both */
            return g_strconcat("result.", figure, NULL);
    return g_strdup(figure);
}
