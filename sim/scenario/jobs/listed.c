/* Jobs that are written out in `jobs.list`. */
#include <math.h>

#include "sim/scenario/jobs/jobs.h"
#include "sim/scenario/jobs/log_power.h"
#include "sim/scenario/jobs/model_keys.h"
#include "sim/scenario/traces/set.h"

typedef struct {
    const wy_yaml *node;
    const char *trace, *pool;
    double nodes, share;
    wy_tick submit, runtime, limit;
    const struct wy_model_keys *model;
} job_keys;

const wy_section wy_listed_job_section = {
    sizeof(job_keys),
    (const wy_key[]){
        {WY_KEY(job_keys, trace, TEXT), "One of the user's traces, or a built-in profile; of a family or a size, its "
                                        "first run. Without one, the job draws its pool's busy_w."},
        {WY_KEY(job_keys, nodes, NUMBER), "Its size, rounded up to whole GPUs.", .min = 0.001, .max = WY_MOST_NODES,
         .alternative = 2},
        {WY_KEY(job_keys, share, FRACTION),
         "In place of that: this share of its pool's nodes when it arrives, rounded down to whole nodes, so that it "
         "grows with the fleet. A job that is tied to no pool takes the one with the most GPUs.",
         .min = 1e-6, .max = 1, .alternative = 2},
        {WY_KEY(job_keys, submit, DURATION), "When it arrives, from the period's start.", .fallback = "0s"},
        {WY_KEY(job_keys, runtime, DURATION), "How long it runs; by default, from its arrival to the period's end.",
         .min = 1, .max = WY_LONGEST, .alternative = 1},
        {WY_KEY(job_keys, model, SECTION), "In place of that: 6 x parameters x tokens / (GPUs x gpu_tflops x mfu).",
         .section = &wy_model_section, .alternative = 1},
        {WY_KEY(job_keys, limit, DURATION), "The limit that the scheduler plans on.", .min = 1, .max = WY_LONGEST},
        {WY_KEY(job_keys, pool, TEXT), "Ties it to this pool."},
        {0},
    }};

typedef struct {
    wy_job_source source;
    const wy_job *next;
    size_t left;
} cursor;

typedef struct {
    wy_demand demand;
    cursor all;
} listed;

static size_t read_jobs(wy_job_source *source, wy_job *jobs, size_t most)
{
    cursor *self = (cursor *)source;
    size_t count = MIN(most, self->left);
    for (size_t i = 0; i < count; i++)
        jobs[i] = *self->next++;
    self->left -= count;
    return count;
}

static wy_job_source *open_jobs(const wy_demand *demand, G_GNUC_UNUSED GError **error)
{
    return g_memdup2(&((const listed *)demand)->all, sizeof(cursor));
}

/* Gives the job its share of a pool, and ties it to that pool. */
static bool take_share(const wy_site *site, const job_keys *stated, wy_job *job, GError **error)
{
    uint64_t pools = wy_fleet_pools_for(&site->fleet, job->pool);
    double most_gpus = 0;
    job->size = 0;
    for (int16_t i = 0; i < (int16_t)site->fleet.pool_count; i++) {
        const wy_pool *pool = &site->fleet.pools[i];
        double nodes = (double)wy_stairs_most(&pool->nodes, job->submit, job->submit + 1);
        if (pools >> i & 1 && nodes * pool->hardware.gpus > most_gpus) {
            most_gpus = nodes * pool->hardware.gpus;
            job->pool = i;
            job->size = floor(stated->share * nodes + 1e-6);
        }
    }
    return job->size > 0 ||
           wy_fail_at(error, wy_keys_place(stated->node, "share"),
                      "that share is less than one node when the job arrives; raise it, submit the job later, or give "
                      "nodes in its place");
}

static bool read_job(wy_site *site, const wy_job_keys *jobs, const job_keys *stated, wy_log_power *power, wy_job *job,
                     GError **error)
{
    if (isnan(stated->nodes) && isnan(stated->share))
        return wy_fail_at(error, stated->node, "the job has no size; give it nodes, or a share of its pool");
    wy_tick left = site->period.length - stated->submit;
    *job = (wy_job){.submit = stated->submit,
                    .runtime = stated->runtime == WY_UNSET ? left : stated->runtime,
                    .limit = stated->limit != WY_UNSET                       ? stated->limit
                             : stated->runtime == WY_UNSET && !stated->model ? left
                                                                             : 0,
                    .recorded_start = WY_NEVER,
                    .size = stated->nodes,
                    .ignores_speed = stated->runtime == WY_UNSET};
    if (!(stated->pool ? wy_site_job_pool(site, wy_yaml_get(stated->node, "pool"), &job->pool, error)
                       : wy_site_pool_of(site, jobs, stated->trace ? stated->trace : "", &job->pool, error)))
        return false;
    if (!isnan(stated->share) && !take_share(site, stated, job, error))
        return false;
    if (stated->model && !wy_site_time_model(site, stated->model, job, error))
        return false;
    if (!stated->trace)
        return wy_log_power_give_busy_w(power, job, error);
    wy_pick pick;
    if (!wy_site_pick_traces(site, stated->trace, job->pool, &pick, error))
        return wy_fail_under(error, wy_keys_place(stated->node, "trace"));
    job->trace = pick.traces[0];
    return true;
}

wy_demand *wy_listed_demand(wy_site *site, const wy_job_keys *jobs, GError **error)
{
    GArray *list = wy_site_keep(site, g_array_new(FALSE, FALSE, sizeof(wy_job)), (GDestroyNotify)g_array_unref);
    wy_log_power *power = wy_log_power_new(site);
    for (size_t i = 0; i < jobs->list.count; i++) {
        wy_job job;
        if (!read_job(site, jobs, wy_item(jobs->list, const job_keys *, i), power, &job, error))
            return NULL;
        if (job.submit >= site->period.length)
            continue;
        if (job.limit && job.runtime > job.limit)
            wy_fleet_allow_overbooking(&site->fleet, false);
        job.id = (int64_t)i + 1;
        g_array_append_val(list, job);
    }
    size_t late = jobs->list.count - list->len;
    if (late && !list->len)
        return wy_fail_at(error, wy_keys_place(wy_yaml_at(jobs->list.node, 0), "submit"),
                          "the job arrives after the period's end; submit it earlier");
    if (late)
        wy_result_warn(site->notes,
                       "%zu of the %zu jobs in %s.list would arrive after the period's end, and so %s left out", late,
                       jobs->list.count, jobs->path, late > 1 ? "are" : "is");
    g_array_sort(list, wy_by_leading_time); /* which is stable */
    listed *self = wy_site_keep(site, g_new(listed, 1), g_free);
    *self = (listed){
        {open_jobs, .is_listed = true},
        {{.read = read_jobs, .free = (void (*)(wy_job_source *))g_free}, (const wy_job *)list->data, list->len}};
    return &self->demand;
}
