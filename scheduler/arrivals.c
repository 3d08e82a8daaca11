#include "scheduler/arrivals.h"

#include <inttypes.h>

const wy_term wy_arrival_terms[] = {
    {"jobs.drawn_limits", "jobs", "Jobs with a drawn limit",
     "Jobs that had no limit and were given one from jobs.limit_factor, where the schedule depends on limits."},
    {"jobs.deferred", "jobs", "Jobs deferred",
     "Jobs that joined the queue later than they were submitted, by `defer`."},
    {0},
};

void wy_arrivals_init(wy_arrivals *arrivals, wy_job_source *source, const wy_tenant *tenant, size_t index,
                      bool needs_limits)
{
    *arrivals = (wy_arrivals){.source = source,
                              .tenant = tenant,
                              .index = (uint8_t)index,
                              .limits = needs_limits || tenant->deferral ? wy_random_new(tenant->seed, "limits") : NULL,
                              .last_submit = -WY_NEVER};
    wy_arrivals_read(arrivals);
}

void wy_arrivals_clear(wy_arrivals *arrivals)
{
    gsl_rng_free(arrivals->limits);
    wy_ranking_clear(&arrivals->held_back);
}

static size_t read_batch(wy_arrivals *arrivals)
{
    const wy_tenant *tenant = arrivals->tenant;
    size_t count = arrivals->source->read(arrivals->source, arrivals->batch, WY_ARRIVAL_BATCH);
    for (wy_job *job = arrivals->batch; arrivals->limits && job < arrivals->batch + count; job++) {
        if (job->limit)
            continue;
        double limit = (double)job->runtime *
                       gsl_ran_flat(arrivals->limits, tenant->least_limit_factor, tenant->most_limit_factor);
        job->limit = CLAMP((wy_tick)limit, job->runtime, MAX(job->runtime, WY_LONGEST));
        arrivals->drawn_limits += job->submit >= 0;
    }
    return count;
}

static void hold_back_batch(wy_arrivals *arrivals)
{
    size_t count = read_batch(arrivals);
    arrivals->last_submit = count ? arrivals->batch[count - 1].submit : WY_NEVER;
    for (wy_job *job = arrivals->batch; job < arrivals->batch + count; job++) {
        job->delay = (int32_t)(wy_deferral_time(arrivals->tenant->deferral, job) - job->submit);
        job->place = arrivals->places++;
        arrivals->deferred += job->delay > 0 && job->submit >= 0;
        arrivals->is_out_of_memory |= !wy_ranking_push(&arrivals->held_back, job, wy_job_joins(job));
    }
}

/* A deferred job is passed on once no job that is still to be read can join before it. */
static size_t read_deferred_batch(wy_arrivals *arrivals)
{
    const wy_job *first;
    while (arrivals->last_submit < WY_NEVER &&
           (!(first = wy_ranking_head(&arrivals->held_back)) || wy_job_joins(first) > arrivals->last_submit))
        hold_back_batch(arrivals);
    size_t count = 0;
    for (; count < WY_ARRIVAL_BATCH && (first = wy_ranking_head(&arrivals->held_back)) &&
           wy_job_joins(first) <= arrivals->last_submit;
         wy_ranking_pop(&arrivals->held_back))
        arrivals->batch[count++] = *first;
    return count;
}

void wy_arrivals_read(wy_arrivals *arrivals)
{
    size_t count = arrivals->tenant->deferral ? read_deferred_batch(arrivals) : read_batch(arrivals);
    arrivals->head = arrivals->batch;
    arrivals->end = arrivals->batch + count;
    if (!count)
        arrivals->batch[0] = (wy_job){.submit = WY_NEVER};
    for (size_t i = 0; i < count; i++) {
        arrivals->batch[i].tenant = arrivals->index;
        arrivals->batch[i].place = arrivals->places + (int64_t)i;
    }
    arrivals->places += (int64_t)count;
}

void wy_report_arrivals(const wy_arrivals *streams, size_t count, wy_result *result)
{
    int64_t drawn = 0, deferred = 0;
    bool defers = false;
    for (size_t i = 0; i < count; i++) {
        const wy_tenant *tenant = streams[i].tenant;
        int64_t own = streams[i].drawn_limits;
        drawn += own;
        deferred += streams[i].deferred;
        defers |= tenant->deferral != NULL;
        if (own)
            wy_result_mention(result,
                              "%" PRId64 " job%s had no limit, so the scheduler planned on %s run time times a draw "
                              "from %g to %g (%s%s.limit_factor)",
                              own, own == 1 ? "" : "s", own == 1 ? "its" : "their", tenant->least_limit_factor,
                              tenant->most_limit_factor, g_str_equal(tenant->name, "jobs") ? "" : "tenants.",
                              tenant->name);
    }
    wy_result_declare(result, wy_arrival_terms);
    wy_result_set_count(result, drawn, "jobs.drawn_limits");
    if (defers)
        wy_result_set_count(result, deferred, "jobs.deferred");
}
