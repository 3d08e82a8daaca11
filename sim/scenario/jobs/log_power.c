#include "sim/scenario/jobs/log_power.h"

#include <inttypes.h>

#include "sim/scenario/traces/set.h"

/* Of the greater of a node's rating and the job's mean: the highest that a scaled trace may reach. */
#define MOST_PEAK 2.0

/* A trace on a node of each pool, by the pool's index. Only the pools that may run it are filled in. */
typedef struct {
    wy_running_sum sums[WY_MOST_POOLS]; /* first, so that a wy_job_power's `sums` leads back here */
    double least_w[WY_MOST_POOLS], peak_w[WY_MOST_POOLS];
} scaled_trace;

struct wy_log_power {
    wy_site *site;
    GHashTable *levels; /* one more than their indices, by pool, name and workload */
    GHashTable *scaled; /* of scaled_trace, by the trace's index */
};

static void free_scaled(void *data)
{
    for (size_t pool = 0; pool < WY_MOST_POOLS; pool++)
        g_free(((scaled_trace *)data)->sums[pool].marks);
    g_free(data);
}

static void free_power(void *data)
{
    wy_log_power *power = data;
    g_hash_table_unref(power->levels);
    g_hash_table_unref(power->scaled);
    g_free(power);
}

wy_log_power *wy_log_power_new(wy_site *site)
{
    wy_log_power *power = wy_site_keep(site, g_new(wy_log_power, 1), free_power);
    *power = (wy_log_power){site, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                            g_hash_table_new_full(NULL, NULL, NULL, free_scaled)};
    return power;
}

static void init_play(wy_log_play *play, const wy_log_rule *rule, int32_t trace, const wy_running_sum *sums)
{
    *play = (wy_log_play){trace};
    for (wy_power_source source = 0; source < WY_POWER_SOURCES; source++)
        play->by[source] = (wy_job_power){source, rule ? rule->busy_w : NAN, rule ? rule->allocated_w : NAN,
                                          rule ? rule->power_scale : NAN, sums};
}

bool wy_log_play_trace(wy_log_power *power, const wy_log_rule *rule, int32_t trace, int pool, bool is_measured,
                       wy_log_play *play, GError **error)
{
    init_play(play, rule, trace, NULL);
    if (!is_measured && isnan(play->by[WY_BY_TRACE].power_scale))
        return true;
    scaled_trace *scaled = g_hash_table_lookup(power->scaled, GINT_TO_POINTER(trace));
    if (!scaled)
        g_hash_table_insert(power->scaled, GINT_TO_POINTER(trace), scaled = g_new0(scaled_trace, 1));
    init_play(play, rule, trace, scaled->sums);
    const wy_fleet *fleet = &power->site->fleet;
    for (uint64_t pools = wy_fleet_pools_for(fleet, pool); pools; pools &= pools - 1) {
        int i = __builtin_ctzll(pools);
        if (scaled->sums[i].trace)
            continue;
        wy_pool_trace played;
        if (!wy_site_pool_trace(power->site, (size_t)trace, (size_t)i, &played, error))
            return false;
        scaled->least_w[i] = played.least_w;
        scaled->peak_w[i] = played.peak_w;
        if (!wy_running_sum_init(&scaled->sums[i], played.trace, played.samples, played.gain, played.base_w))
            return wy_fail_system(error, "not enough memory to scale trace %s", played.trace->name);
    }
    return true;
}

/* The pools, of those that a job with this `pool` may take, in which it has no busy_w. */
static uint64_t lacking_busy_w(const wy_fleet *fleet, const wy_log_rule *rule, int pool)
{
    uint64_t lacking = 0;
    for (size_t i = 0; i < fleet->pool_count && (!rule || isnan(rule->busy_w)); i++)
        lacking |= (uint64_t)(isnan(fleet->pools[i].hardware.busy_w) != 0) << i;
    return lacking & wy_fleet_pools_for(fleet, pool);
}

bool wy_log_has_busy_w(const wy_fleet *fleet, const wy_log_rule *rule, int pool)
{
    return lacking_busy_w(fleet, rule, pool) != wy_fleet_pools_for(fleet, pool);
}

bool wy_log_play_level(wy_log_power *power, const wy_log_rule *rule, int pool, bool is_measured, wy_log_play *play,
                       GError **error)
{
    wy_site *site = power->site;
    uint64_t lacking = is_measured ? 0 : lacking_busy_w(&site->fleet, rule, pool);
    if (lacking)
        return wy_fail_at(error, wy_yaml_at(site->settings->fleet.node, (size_t)__builtin_ctzll(lacking)),
                          "jobs may run in pool %s with neither a measured power nor a trace; give the pool "
                          "busy_w, the watts of a busy node, or give those jobs a trace",
                          site->fleet.pools[__builtin_ctzll(lacking)].name);
    const char *name = is_measured ? WY_MEASURED_LEVEL : WY_BUSY_LEVEL,
               *workload = rule && rule->class ? rule->class : name;
    g_autofree char *key = g_strdup_printf("%d %s %s", pool, name, workload);
    int32_t found = GPOINTER_TO_INT(g_hash_table_lookup(power->levels, key));
    if (!found) {
        wy_trace *level = wy_trace_new_level(name, workload, error);
        if (!level)
            return false;
        found = wy_site_add_trace(site, level, pool) + 1;
        g_hash_table_insert(power->levels, g_steal_pointer(&key), GINT_TO_POINTER(found));
    }
    init_play(play, rule, found - 1, NULL);
    play->is_level = true;
    return true;
}

/* The lowest and the highest power of a node under a job that has a `power`. */
static wy_sample_range range_in(const wy_fleet *fleet, const wy_job *job, int pool)
{
    const wy_hardware *node = &fleet->pools[pool].hardware;
    const scaled_trace *scaled = (const scaled_trace *)job->power->sums;
    double scale = wy_job_own_scale(fleet, job, pool);
    double low = node->idle_w + scale * ((scaled ? scaled->least_w[pool] : wy_level_w(node)) - node->idle_w);
    double high = node->idle_w + scale * ((scaled ? scaled->peak_w[pool] : wy_level_w(node)) - node->idle_w);
    return (wy_sample_range){.least = MIN(low, high), .most = MAX(low, high)};
}

/* It cannot if the trace hardly leaves idle during the job, as in a start-up. */
static bool can_scale(const wy_fleet *fleet, const wy_job *job)
{
    for (uint64_t pools = wy_fleet_pools_for(fleet, job->pool); pools; pools &= pools - 1) {
        int pool = __builtin_ctzll(pools);
        const wy_hardware *node = &fleet->pools[pool].hardware;
        wy_sample_range range = range_in(fleet, job, pool);
        double mean_w = node->idle_w + wy_job_above_idle_w(fleet, job, pool);
        if (!(range.least >= 0 && range.most <= MOST_PEAK * MAX(node->rated_w, mean_w)) ||
            !(fabs(wy_job_own_scale(fleet, job, pool)) <= WY_MOST_POWER_SCALE))
            return false;
    }
    return true;
}

void wy_log_play_apply(const wy_fleet *fleet, const wy_log_play *play, const wy_log_play *level, wy_log_reading reading,
                       wy_job *job)
{
    job->trace = play->trace;
    if (wy_log_is_measured(reading)) {
        wy_power_source source = reading.node_w > 0 ? WY_BY_NODE_W : WY_BY_JOB_W;
        job->reading = reading.node_w > 0 ? reading.node_w : reading.job_w;
        job->power = &play->by[source];
        if (!play->is_level && !can_scale(fleet, job)) {
            job->trace = level->trace;
            job->power = &level->by[source];
        }
    } else if (play->is_level) {
        job->reading = isnan(reading.utilization) ? 1 : reading.utilization;
        job->power = &play->by[WY_BY_BUSY_W];
    } else if (!isnan(play->by[WY_BY_TRACE].power_scale)) {
        job->power = &play->by[WY_BY_TRACE];
    }
}

/* Returns whether the job's measured mean is above the rating of every pool that it may take. */
static bool survey_job(wy_fleet *fleet, const wy_job *job)
{
    bool is_above = job->power->source >= WY_BY_NODE_W;
    for (uint64_t pools = wy_fleet_pools_for(fleet, job->pool); pools; pools &= pools - 1) {
        int i = __builtin_ctzll(pools);
        wy_pool *pool = &fleet->pools[i];
        double most_w = range_in(fleet, job, i).most;
        pool->ceiling_w = MAX(pool->ceiling_w, most_w);
        pool->scales_traces |= job->power->sums != NULL;
        is_above = is_above && pool->hardware.idle_w + wy_job_above_idle_w(fleet, job, i) > pool->hardware.rated_w;
    }
    return is_above;
}

bool wy_log_power_give_busy_w(wy_log_power *power, wy_job *job, GError **error)
{
    static const wy_job_power busy = {WY_BY_BUSY_W, NAN, NAN, NAN};
    wy_log_play play;
    if (!wy_log_play_level(power, NULL, job->pool, false, &play, error))
        return false;
    job->trace = play.trace;
    job->power = &busy;
    job->reading = 1;
    survey_job(&power->site->fleet, job);
    return true;
}

void wy_log_power_survey(wy_log_power *power, wy_job_source *jobs)
{
    if (!g_hash_table_size(power->levels) && !g_hash_table_size(power->scaled))
        return;
    int64_t above_rating = 0;
    g_autoptr(GHashTable) played = g_hash_table_new(NULL, NULL); /* as the values of `levels` */
    wy_job batch[256];
    int32_t last = -1;
    for (size_t count; (count = jobs->read(jobs, batch, G_N_ELEMENTS(batch)));)
        for (const wy_job *job = batch; job < batch + count; last = job++->trace) {
            above_rating += job->power && survey_job(&power->site->fleet, job);
            if (job->trace != last)
                g_hash_table_add(played, GINT_TO_POINTER(job->trace + 1));
        }
    GHashTableIter levels;
    g_hash_table_iter_init(&levels, power->levels);
    for (void *level; g_hash_table_iter_next(&levels, NULL, &level);)
        if (!g_hash_table_contains(played, level))
            wy_site_drop_trace(power->site, GPOINTER_TO_INT(level) - 1);
    if (above_rating)
        wy_result_warn(power->site->notes,
                       "%" PRId64 " jobs have a measured power above their nodes' rating; check rated_w and "
                       "jobs.log.units, and that a job on part of a node does not report the energy of all of it",
                       above_rating);
}
