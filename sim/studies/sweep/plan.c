#include "sim/studies/sweep/plan.h"

#include <inttypes.h>
#include <string.h>

#include "core/result_parts.h"
#include "sim/studies/provenance.h"

static void add_text(GChecksum *sum, const char *text)
{
    g_checksum_update(sum, (const guchar *)text, (gssize)strlen(text) + 1);
}

/* The text of a scalar, or if that is the path of an input, the input's checksum. */
static const char *content_of(const wy_yaml *node, GHashTable *checksums)
{
    if (!node->text || !g_path_is_absolute(node->text))
        return node->text ? node->text : "";
    g_autofree char *valid = g_utf8_make_valid(node->text, -1);
    const char *sha256 = g_hash_table_lookup(checksums, valid);
    return sha256 ? sha256 : node->text;
}

static void add_children(GChecksum *sum, const wy_yaml *node, const wy_yaml *seed, GHashTable *checksums)
{
    for (size_t i = 0; i < wy_yaml_count(node); i++) {
        const wy_yaml *child = wy_yaml_at(node, i);
        if (child == seed)
            continue;
        add_text(sum, child->key ? child->key : "");
        add_text(sum, content_of(child, checksums));
        add_children(sum, child, seed, checksums);
    }
    add_text(sum, "end");
}

static char *point_id(const wy_result *result)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(GHashTable) checksums = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < result->sources->len; i++) {
        const wy_source *input = &g_array_index(result->sources, wy_source, i);
        g_hash_table_insert(checksums, (char *)input->source, (char *)input->sha256);
        add_text(sum, input->sha256);
    }
    add_children(sum, result->scenario, wy_yaml_get(result->scenario, "seed"), checksums);
    return g_strdup(g_checksum_get_string(sum));
}

/* A file in a role that both have, with bytes that `earlier` never saw. */
static const wy_source *changed_input(const wy_result *earlier, const wy_result *now)
{
    for (guint i = 0; i < now->sources->len; i++) {
        const wy_source *input = &g_array_index(now->sources, wy_source, i);
        bool has_role = false, has_bytes = false;
        for (guint j = 0; j < earlier->sources->len; j++) {
            const wy_source *former = &g_array_index(earlier->sources, wy_source, j);
            has_role = has_role || g_str_equal(former->name, input->name);
            has_bytes = has_bytes || g_str_equal(former->sha256, input->sha256);
        }
        if (has_role && !has_bytes && g_path_is_absolute(input->source))
            return input;
    }
    return NULL;
}

bool wy_plan_inputs_match(const wy_plan *plan, size_t point, const wy_result *result)
{
    if (!plan->point_ids[point])
        return !changed_input(plan->provenance, result);
    g_autofree char *id = point_id(result);
    return g_str_equal(id, plan->point_ids[point]);
}

static char *sweep_id(const wy_plan *plan)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    for (size_t i = 0; i < plan->grid->key_count; i++)
        add_text(sum, plan->grid->keys[i]);
    for (size_t i = 0; i < plan->grid->points; i++) {
        if (!plan->point_ids[i]) {
            g_autofree char *values = wy_sweep_grid_point_name(plan->grid, i);
            add_text(sum, values);
            continue;
        }
        g_autofree char *point =
            g_strdup_printf(WY_VERSION " %s %" PRId64 " %zu", plan->point_ids[i], plan->first_seeds[i], plan->seeds);
        add_text(sum, point);
    }
    return g_strdup(g_checksum_get_string(sum));
}

typedef struct {
    wy_plan *plan;
    const wy_scenario *base;
    GMutex lock; /* of the plan's notes */
} checker;

static void add_sources(checker *self, size_t point, wy_result *checked)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    wy_result_copy_sources(self->plan->provenance, checked);
    if (!point)
        self->plan->provenance->scenario = g_steal_pointer(&checked->scenario);
}

static bool check_point(size_t point, const wy_run_options *options, void *data, GError **error)
{
    checker *self = data;
    wy_plan *plan = self->plan;
    g_autoptr(wy_scenario) scenario = wy_sweep_grid_scenario(plan->grid, point, self->base, error);
    g_autoptr(wy_site) site = scenario ? wy_site_new(scenario, options->threads, error) : NULL;
    g_autoptr(wy_result) checked =
        site && wy_check_seeds(site, plan->grid->probes ? plan->grid->points - plan->grid->probes : plan->seeds, error)
            ? wy_site_check(site, error)
            : NULL;
    if (!checked)
        return wy_sweep_grid_fail_at(plan->grid, point, error);
    plan->first_seeds[point] = site->settings->seed;
    plan->point_ids[point] = point_id(checked);
    add_sources(self, point, checked);
    return true;
}

static int by_role_and_path(const void *a, const void *b)
{
    const wy_source *one = a, *other = b;
    int order = strcmp(one->name, other->name);
    return order ? order : strcmp(one->source, other->source);
}

wy_plan *wy_plan_new(const wy_scenario *base, wy_sweep_grid *grid, size_t seeds, const char *command,
                     const wy_workers *workers, GError **error)
{
    g_autoptr(wy_plan) plan = g_new(wy_plan, 1);
    *plan = (wy_plan){grid, seeds, g_new(int64_t, grid->points), NULL, wy_result_new(), g_new0(char *, grid->points)};
    if (wy_plan_runs(plan) > WY_MOST_RUNS)
        return wy_fail(error, "%zu points with %zu seeds make %zu runs, and a sweep has at most %d; split the sweep",
                       grid->points, seeds, wy_plan_runs(plan), WY_MOST_RUNS);
    checker checking = {plan, base};
    g_mutex_init(&checking.lock);
    bool is_valid = wy_workers_run(workers, grid->probes ? grid->probes : grid->points, check_point, &checking, error);
    g_mutex_clear(&checking.lock);
    if (!is_valid)
        return NULL;

    for (size_t point = grid->probes; grid->probes && point < grid->points; point++)
        plan->first_seeds[point] = plan->first_seeds[0] + (int64_t)(point - grid->probes);
    plan->id = sweep_id(plan);
    g_array_sort(plan->provenance->sources, by_role_and_path); /* the threads gave them in any order */
    wy_set_provenance(plan->provenance, base->name, command);
    return g_steal_pointer(&plan);
}

void wy_plan_free(wy_plan *plan)
{
    if (!plan)
        return;
    for (size_t i = 0; plan->point_ids && i < plan->grid->points; i++)
        g_free(plan->point_ids[i]);
    g_free(plan->point_ids);
    wy_result_free(plan->provenance);
    g_free(plan->id);
    g_free(plan->first_seeds);
    wy_sweep_grid_free(plan->grid);
    g_free(plan);
}

char *wy_plan_run_name(const wy_plan *plan, size_t run)
{
    g_autofree char *point = wy_sweep_grid_point_name(plan->grid, run / plan->seeds);
    return g_strdup_printf("%s, seed %" PRId64, point, wy_plan_seed(plan, run));
}

char *wy_plan_difference(const wy_plan *earlier, const wy_plan *plan)
{
    const char *version = wy_result_text(earlier->provenance, "provenance.version");
    if (!g_str_equal(version, WY_VERSION))
        return g_strdup_printf("wattyear %s began it, and this is " WY_VERSION, version);
    const wy_source *input = changed_input(earlier->provenance, plan->provenance);
    if (input)
        return g_strdup_printf("%s (%s) has changed since it began", input->source, input->name);
    if (earlier->seeds != plan->seeds)
        return g_strdup_printf("it has --seeds %zu", earlier->seeds);
    return g_strdup_printf("its scenario or its points differ, as it began with `%s`",
                           wy_result_text(earlier->provenance, "provenance.command"));
}
