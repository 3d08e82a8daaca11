#include "sim/studies/sweep/grid.h"

#include <string.h>

#include "sim/studies/provenance.h"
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

bool wy_sweep_has_room(double points, GError **error)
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
    if (!wy_sweep_has_room((double)grid->points * values->len, error))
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

/* Its values came with --vary or from a file, although they are put in as --set does it. */
bool wy_sweep_grid_fail_at(const wy_sweep_grid *grid, size_t point, GError **error)
{
    GString *message = g_string_new((*error)->message);
    const wy_yaml *written = NULL;
    for (size_t i = 0; i < grid->key_count; i++) {
        g_autofree char *place = g_strdup_printf("--set %s: ", grid->keys[i]);
        if (g_string_replace(message, place, "", 1))
            written = grid->places[i];
    }
    g_free((*error)->message);
    (*error)->message = g_string_free(message, FALSE);
    if (written)
        return wy_fail_under(error, written);
    g_autofree char *name = wy_sweep_grid_point_name(grid, point);
    return grid->key_count && wy_fail_within(error, "at %s: ", name);
}

void wy_sweep_grid_put_column(const wy_sweep_grid *grid, size_t key, wy_frame *table)
{
    double number;
    bool is_number = true;
    for (guint i = 0; i < grid->values[key]->len; i++)
        is_number = is_number && wy_plain_number(grid->values[key]->pdata[i], &number);
    wy_declare_in(table->term.name, (wy_term){grid->keys[key], "", grid->keys[key], "A varied key."}, table->owner);
    for (size_t point = 0; point < grid->points; point++) {
        const char *text = wy_sweep_grid_value(grid, point, key);
        if (is_number && wy_plain_number(text, &number))
            wy_frame_put(table, grid->keys[key], number);
        else
            wy_frame_put_text(table, grid->keys[key], text);
    }
}
