/* Jobs that are written out in `jobs.list`. */
#include "sim/scenario/jobs/demand.h"
#include "sim/scenario/traces/set.h"

typedef struct {
    const wy_yaml *node;
    const char *trace, *pool;
    double nodes;
    wy_tick submit, runtime, limit;
} job_keys;

const wy_section wy_listed_job_section = {
    sizeof(job_keys),
    (const wy_key[]){
        {WY_KEY(job_keys, trace, TEXT),
         "One of the user's traces, or a built-in profile; of a family or a size, its first run.", .required = true},
        {WY_KEY(job_keys, nodes, NUMBER), "Its size, rounded up to whole GPUs.", .min = 0.001, .max = WY_MOST_NODES,
         .required = true},
        {WY_KEY(job_keys, submit, DURATION), "When it arrives, from the period's start.", .fallback = "0s"},
        {WY_KEY(job_keys, runtime, DURATION), "How long it runs; by default, from its arrival to the period's end.",
         .min = 1, .max = WY_LONGEST},
        {WY_KEY(job_keys, limit, DURATION), "The limit that the scheduler plans on.", .min = 1, .max = WY_LONGEST},
        {WY_KEY(job_keys, pool, TEXT), "Ties it to this pool."},
        {0},
    }};

typedef struct {
    wy_demand demand;
    GArray *jobs;
} listed;

typedef struct {
    wy_job_source source;
    const wy_job *next;
    size_t left;
} cursor;

static size_t read_jobs(wy_job_source *source, wy_job *jobs, size_t most)
{
    cursor *self = (cursor *)source;
    size_t count = MIN(most, self->left);
    for (size_t i = 0; i < count; i++)
        jobs[i] = *self->next++;
    self->left -= count;
    return count;
}

static void free_cursor(wy_job_source *source)
{
    g_free(source);
}

static wy_job_source *open_jobs(const wy_demand *demand, G_GNUC_UNUSED const wy_site *site,
                                G_GNUC_UNUSED GError **error)
{
    const GArray *jobs = ((const listed *)demand)->jobs;
    cursor *self = g_new(cursor, 1);
    *self = (cursor){{.read = read_jobs, .free = free_cursor}, (const wy_job *)jobs->data, jobs->len};
    return &self->source;
}

static void free_demand(wy_demand *demand)
{
    g_array_unref(((listed *)demand)->jobs);
    g_free(demand);
}

static bool read_job(wy_site *site, const job_keys *stated, wy_job *job, GError **error)
{
    wy_tick left = site->period.length - stated->submit;
    if (left <= 0)
        return wy_fail_at(error, wy_keys_place(stated->node, "submit"),
                          "the job arrives after the period's end; submit it earlier");
    *job = (wy_job){.submit = stated->submit,
                    .runtime = stated->runtime == WY_UNSET ? left : stated->runtime,
                    .limit = stated->limit != WY_UNSET     ? stated->limit
                             : stated->runtime == WY_UNSET ? left
                                                           : 0,
                    .recorded_start = WY_NEVER,
                    .size = stated->nodes};
    if (!(stated->pool ? wy_site_job_pool(site, wy_yaml_get(stated->node, "pool"), &job->pool, error)
                       : wy_site_pool_of(site, stated->trace, &job->pool, error)))
        return false;
    wy_pick pick;
    if (!wy_site_pick_traces(site, stated->trace, job->pool, &pick, error))
        return wy_fail_under(error, wy_keys_place(stated->node, "trace"));
    job->trace = pick.traces[0];
    return true;
}

static int by_submit(const void *a, const void *b)
{
    wy_tick first = ((const wy_job *)a)->submit, second = ((const wy_job *)b)->submit;
    return (first > second) - (first < second);
}

wy_demand *wy_listed_demand(wy_site *site, GError **error)
{
    wy_items list = site->settings->jobs->list;
    listed *self = g_new(listed, 1);
    *self = (listed){{open_jobs, free_demand}, g_array_new(FALSE, FALSE, sizeof(wy_job))};
    g_autoptr(wy_demand) demand = &self->demand;
    for (size_t i = 0; i < list.count; i++) {
        wy_job job;
        if (!read_job(site, wy_item(list, const job_keys *, i), &job, error))
            return NULL;
        job.id = (int64_t)i + 1;
        g_array_append_val(self->jobs, job);
    }
    g_array_sort(self->jobs, by_submit); /* which is stable */
    return g_steal_pointer(&demand);
}
