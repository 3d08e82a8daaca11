#include "sim/scenario/jobs/log_options.h"

#include <inttypes.h>

#include "sim/scenario/jobs/log_sizes.h"
#include "sim/scenario/traces/set.h"

static bool counts_cores(const wy_fleet *fleet, int pool)
{
    return wy_log_node_for(fleet, pool)->counts_cores;
}

/* The trace that the group's own column or rule names, or NULL. In a run's jobs.csv, a level stands for none. */
static const char *own_trace(const wy_log_catalog *catalog, const wy_log_group *group)
{
    const char *name = group->kind->trace;
    bool is_level = name && (g_str_equal(name, WY_BUSY_LEVEL) || g_str_equal(name, WY_MEASURED_LEVEL)) &&
                    !wy_yaml_get(catalog->site->settings->traces.node, name) &&
                    !wy_site_library_has(catalog->site, name);
    return name && !is_level ? name : group->rule ? group->rule->trace : NULL;
}

static bool find_tie(const wy_log_catalog *catalog, const char *trace, int16_t *pool, GError **error)
{
    trace = trace ? trace : catalog->jobs->log->trace;
    return wy_site_pool_of(catalog->site, catalog->jobs, trace ? trace : "", pool, error);
}

/* Another site's log may name pools of its own, so only a column that the user named has to match the fleet. */
static bool find_own_pool(const wy_log_catalog *catalog, const wy_log_kind *kind, int16_t *pool, GError **error)
{
    const wy_fleet *fleet = &catalog->site->fleet;
    for (size_t i = 0; i < fleet->pool_count; i++)
        if (g_str_equal(fleet->pools[i].name, kind->pool) && !fleet->pools[i].is_closed) {
            *pool = (int16_t)i;
            return true;
        }
    const wy_log_keys *stated = catalog->jobs->log;
    if (wy_yaml_get(wy_yaml_get(stated->node, "columns"), "pool"))
        return wy_fail(error,
                       "%s:%" PRId64
                       ": the fleet has no pool \"%s\" that takes jobs; add it, or tie the jobs by jobs.log.rules",
                       stated->source.file, kind->line, kind->pool);
    wy_result_warn(catalog->site->notes, "the log's column \"pool\" names pools that the fleet lacks, so those jobs "
                                         "take others; set jobs.log.columns.pool to none if that is meant");
    return true;
}

bool wy_log_group_pool(const wy_log_catalog *catalog, const wy_log_group *group, int16_t *pool, GError **error)
{
    const wy_fleet *fleet = &catalog->site->fleet;
    if (!wy_site_job_pool(catalog->site, group->rule ? wy_yaml_get(group->rule->node, "pool") : NULL, pool, error) ||
        (*pool == WY_ANY_POOL && group->kind->pool && !find_own_pool(catalog, group->kind, pool, error)))
        return false;
    if (*pool != WY_ANY_POOL)
        return true;
    if (!find_tie(catalog, own_trace(catalog, group), pool, error))
        return false;
    uint64_t without_gpus = wy_fleet_pools_for(fleet, WY_ANY_CORE_POOL);
    if (group->wants_cores && without_gpus && !counts_cores(fleet, *pool))
        *pool = (int16_t)(without_gpus & (without_gpus - 1) ? WY_ANY_CORE_POOL : __builtin_ctzll(without_gpus));
    return true;
}

typedef struct {
    wy_log_catalog *catalog;
    const wy_log_group *group;
    int16_t pool;
    wy_log_options *made;
} making;

/* A `trace` below zero stands for the level. */
static bool add_option(const making *self, int32_t trace, int16_t pool, double weight, GError **error)
{
    const wy_log_catalog *catalog = self->catalog;
    const wy_log_group *group = self->group;
    const wy_fleet *fleet = &catalog->site->fleet;
    wy_log_options *made = self->made;
    wy_log_option added = {.pool = pool, .node = wy_log_node_for(fleet, pool), .weight = weight};
    if (!(trace < 0
              ? wy_log_play_level(catalog->power, group->rule, pool, group->is_measured, &added.play, error)
              : wy_log_play_trace(catalog->power, group->rule, trace, pool, group->is_measured, &added.play, error)) ||
        (group->is_measured && !wy_log_play_level(catalog->power, group->rule, pool, true, &added.level, error)))
        return false;
    if (trace >= 0 && !catalog->jobs->log->start_steady)
        added.startup = (double)wy_site_trace(catalog->site, trace)->loop_from;
    g_array_append_val(made->options, added);
    made->mean_startup += weight * added.startup;
    made->longest_startup = MAX(made->longest_startup, added.startup);
    for (uint64_t pools = wy_fleet_pools_for(fleet, pool); pools; pools &= pools - 1)
        made->has_unlike_nodes |= wy_node_gpus(&fleet->pools[__builtin_ctzll(pools)].hardware) !=
                                  wy_node_gpus(wy_log_option_at(made, 0)->node);
    return true;
}

static bool add_mix(const making *self, GError **error)
{
    wy_log_catalog *catalog = self->catalog;
    const wy_log_group *group = self->group;
    if (!catalog->mix.count && !wy_site_read_mix(catalog->site, catalog->jobs, &catalog->mix, error))
        return false;
    bool has_own_pool = (group->rule && group->rule->pool) || (group->kind->pool && self->pool != WY_ANY_POOL);
    for (size_t i = 0; i < catalog->mix.count; i++) {
        const wy_job *kind = &catalog->mix.kinds[i];
        wy_pick pick;
        if (has_own_pool && !wy_site_pick_traces(catalog->site, wy_site_trace(catalog->site, kind->trace)->name,
                                                 self->pool, &pick, error))
            return false;
        if (!add_option(self, kind->trace, (int16_t)(has_own_pool ? self->pool : kind->pool), catalog->mix.weights[i],
                        error))
            return false;
    }
    return true;
}

/* A name that the log gives is blamed on its line, and any other on its key. */
static bool add_named(const making *self, const char *name, GError **error)
{
    const wy_log_keys *stated = self->catalog->jobs->log;
    const wy_log_rule *rule = self->group->rule;
    wy_pick pick;
    if (!wy_site_pick_traces(self->catalog->site, name, self->pool, &pick, error))
        return name == self->group->kind->trace
                   ? wy_fail_within(error, "%s:%" PRId64 ": ", stated->source.file, self->group->kind->line)
                   : wy_fail_under(error, wy_yaml_get(rule && rule->trace ? rule->node : stated->node, "trace"));
    g_hash_table_add(self->catalog->tied, (char *)name);
    for (size_t i = 0; i < pick.count; i++)
        if (!add_option(self, pick.traces[i], self->pool, 1 / (double)pick.count, error))
            return false;
    return true;
}

static bool add_options(const making *self, GError **error)
{
    const wy_log_catalog *catalog = self->catalog;
    const wy_fleet *fleet = &catalog->site->fleet;
    const char *own = own_trace(catalog, self->group), *usual = catalog->jobs->log->trace;
    int16_t tie;
    if (own)
        return add_named(self, own, error);
    if (!find_tie(catalog, NULL, &tie, error))
        return false;
    /* Where there are pools of both kinds, the log's trace and the mix are for the kind that they are tied to. */
    bool has_cores = counts_cores(fleet, self->pool), takes_usual = !has_cores || counts_cores(fleet, tie);
    if (takes_usual && usual)
        return add_named(self, usual, error);
    if ((takes_usual && catalog->jobs->mix.node) ||
        !(has_cores || self->group->is_measured || wy_log_has_busy_w(fleet, self->group->rule, self->pool)))
        return add_mix(self, error);
    return add_option(self, -1, self->pool, 1, error);
}

static void free_options(void *data)
{
    wy_log_options *options = data;
    g_array_unref(options->options);
    gsl_ran_discrete_free(options->table);
    g_free(options);
}

const wy_log_options *wy_log_options_new(wy_log_catalog *catalog, const wy_log_group *group, GError **error)
{
    wy_log_options *made = wy_site_keep(catalog->site, g_new(wy_log_options, 1), free_options);
    *made = (wy_log_options){g_array_new(FALSE, FALSE, sizeof(wy_log_option))};
    making self = {catalog, group, .made = made};
    if (!wy_log_group_pool(catalog, group, &self.pool, error) || !add_options(&self, error))
        return NULL;
    g_autofree double *weights = g_new(double, made->options->len);
    for (guint i = 0; i < made->options->len; i++)
        weights[i] = wy_log_option_at(made, i)->weight;
    made->table = gsl_ran_discrete_preproc(made->options->len, weights);
    return made;
}

double wy_log_options_startup(const wy_log_options *options, double runtime)
{
    if (runtime >= options->longest_startup)
        return options->mean_startup;
    double sum = 0;
    for (guint i = 0; i < options->options->len; i++)
        sum += wy_log_option_at(options, i)->weight * MIN(runtime, wy_log_option_at(options, i)->startup);
    return sum;
}
