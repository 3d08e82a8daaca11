#include "sim/studies/sweep/folder/plan_file.h"

#include <errno.h>
#include <unistd.h>

#include "core/format_number.h"
#include "output/json.h"
#include "sim/studies/provenance.h"
#include "sim/studies/sweep/folder/checked_json.h"

#define FORMAT_KEY "wattyear_sweep_format"

static json_t *grid_json(const wy_sweep_grid *grid)
{
    json_t *list = json_array();
    for (size_t key = 0; key < grid->key_count; key++)
        json_array_append_new(list,
                              json_pack("{ss so}", "key", grid->keys[key], "values", wy_json_texts(grid->values[key])));
    return list;
}

char *wy_plan_text(const wy_plan *plan)
{
    json_t *first_seeds = json_array();
    for (size_t i = 0; i < plan->grid->points; i++)
        json_array_append_new(first_seeds, json_integer(plan->first_seeds[i]));
    g_autofree char *scenario = wy_yaml_text(plan->provenance->scenario);
    json_t *root = json_pack("{si ss ss ss ss si so so so ss}", FORMAT_KEY, WY_SWEEP_FORMAT, "id", plan->id, "version",
                             WY_VERSION, "name", wy_result_text(plan->provenance, "provenance.name"), "command",
                             wy_result_text(plan->provenance, "provenance.command"), "seeds", (int)plan->seeds, "vary",
                             grid_json(plan->grid), "first_seeds", first_seeds, "inputs",
                             wy_json_sources(plan->provenance), "scenario", scenario);
    if (plan->grid->probes) {
        json_object_set_new(root, "probes", json_integer((json_int_t)plan->grid->probes));
        wy_json_put_warnings(root, plan->provenance);
    }
    return wy_checked_json_text(root, 1);
}

/* Each of these returns false if its part makes no sense. */

static bool read_grid(wy_sweep_grid *grid, const json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *key;
        json_t *texts;
        if (json_unpack(json_array_get(list, i), "{ss so}", "key", &key, "values", &texts) || !json_array_size(texts))
            return false;
        g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
        for (size_t j = 0; json_is_string(json_array_get(texts, j)); j++)
            g_ptr_array_add(values, g_strdup(json_string_value(json_array_get(texts, j))));
        if (values->len != json_array_size(texts) || !wy_sweep_grid_add(grid, key, values, NULL))
            return false;
    }
    return true;
}

static bool read_seeds(wy_plan *plan, int seeds, const json_t *list)
{
    plan->seeds = (size_t)seeds;
    plan->first_seeds = g_new(int64_t, plan->grid->points);
    for (size_t i = 0; i < plan->grid->points; i++) {
        plan->first_seeds[i] = json_integer_value(json_array_get(list, i));
        if (plan->first_seeds[i] > INT64_MAX - WY_MOST_RUNS)
            return false;
    }
    return seeds > 0 && wy_plan_runs(plan) <= WY_MOST_RUNS && json_array_size(list) == plan->grid->points;
}

static bool read_plan(wy_plan *plan, json_t *root, const char *path)
{
    const char *id, *version, *name, *command, *scenario;
    int seeds;
    json_t *vary, *first_seeds, *inputs;
    if (json_unpack(root, "{ss ss ss ss si so so so ss}", "id", &id, "version", &version, "name", &name, "command",
                    &command, "seeds", &seeds, "vary", &vary, "first_seeds", &first_seeds, "inputs", &inputs,
                    "scenario", &scenario))
        return false;
    plan->id = g_strdup(id);
    plan->provenance->scenario = wy_yaml_parse(scenario, path, NULL, false, NULL);
    wy_set_provenance(plan->provenance, name, command);
    wy_result_set_text(plan->provenance, version, "provenance.version");
    plan->grid->probes = (size_t)json_integer_value(json_object_get(root, "probes"));
    if (plan->grid->probes && (seeds != 1 || !json_array_size(vary) || !wy_json_read_warnings(root, plan->provenance)))
        return false;
    return plan->provenance->scenario && wy_json_read_sources(inputs, plan->provenance) &&
           read_grid(plan->grid, vary) && read_seeds(plan, seeds, first_seeds);
}

wy_plan *wy_plan_read(const char *path, GError **error)
{
    if (access(path, R_OK))
        return wy_fail(error, "%s: cannot open it (%s); check its permissions", path, g_strerror(errno));
    bool is_intact;
    json_auto_t *root = wy_checked_json_load(path, &is_intact);
    double format = json_number_value(json_object_get(root, FORMAT_KEY));
    if (!wy_format_is_known("sweep", format, WY_SWEEP_FORMAT, error))
        return wy_fail_within(error, "%s: ", path);
    g_autoptr(wy_plan) plan = g_new(wy_plan, 1);
    *plan = (wy_plan){.grid = wy_sweep_grid_new(), .provenance = wy_result_new()};
    if (!is_intact || format < 1 || !read_plan(plan, root, path))
        return wy_fail(error,
                       "%s: wattyear did not write this file, or it is damaged, so not even --force replaces it; "
                       "move it, or choose another folder",
                       path);
    return g_steal_pointer(&plan);
}
