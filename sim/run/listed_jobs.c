#include "sim/run/listed_jobs.h"

#include <inttypes.h>
#include <math.h>

/* Of each tenant's list. jobs.csv has them all. */
#define MOST_ROWS 1000
#define MOST_FIGURES 10

const wy_term wy_listed_job_terms[] = {
    {"listed.*.end", "", "End of job *",
     "For the first " G_STRINGIFY(MOST_FIGURES) " jobs of each list, named by tenant and place from 1, such as lab_2."},
    {"listed.*.end_h", "h", "Hours to the end of job *", "The same, from the period's start."},
    {"listed_jobs", "", "Listed jobs",
     "Table: a row for each of the first " G_STRINGIFY(MOST_ROWS) " jobs of each list."},
    {"listed_jobs.job", "", "Job", "Its tenant, and its place in the list from 1."},
    {"listed_jobs.nodes", "nodes", "Nodes", "Its size."},
    {"listed_jobs.state", "", "State", "finished, running, waiting or rejected, at the period's end."},
    {"listed_jobs.start", "", "Start", "Its first; empty if it has none."},
    {"listed_jobs.end", "", "End", "Empty unless it finished."},
    {"listed_jobs.wait_h", "h", "Wait", "From its submission to its first start."},
    {"listed_jobs.took_h", "h", "Took", "From there to its end, with all caps, pauses, saves and stops."},
    {0},
};

typedef struct {
    int64_t tenant, id;
    wy_job_state state;
    double nodes;
    wy_tick submit, start, end;
} listed_job;

static void hear(void *data, const wy_outcome *outcome)
{
    wy_listed_jobs *listed = data;
    const wy_job *job = outcome->job;
    if (listed->tenants >> job->tenant & 1 && job->id <= MOST_ROWS)
        g_array_append_vals(listed->outcomes,
                            &(listed_job){job->tenant, job->id, outcome->state, outcome->nodes, job->submit,
                                          outcome->start, outcome->state == WY_FINISHED ? outcome->end : WY_NEVER},
                            1);
    if (listed->next.hear)
        listed->next.hear(listed->next.data, outcome);
}

wy_outcome_listener wy_listed_jobs_begin(wy_listed_jobs *listed, const wy_site *site, wy_outcome_listener next)
{
    *listed = (wy_listed_jobs){site, 0, g_array_new(FALSE, FALSE, sizeof(listed_job)), next};
    int tenant = 0;
    for (const wy_demand *demand = site->demand; demand; demand = demand->next)
        listed->tenants |= (uint64_t)demand->is_listed << tenant++;
    return listed->tenants ? (wy_outcome_listener){hear, listed} : next;
}

void wy_listed_jobs_clear(wy_listed_jobs *listed)
{
    g_clear_pointer(&listed->outcomes, g_array_unref);
}

static int as_listed(const void *a, const void *b)
{
    const listed_job *first = a, *second = b;
    return (int)(first->tenant == second->tenant ? first->id - second->id : first->tenant - second->tenant);
}

static wy_label time_of(const wy_site *site, wy_tick tick)
{
    return tick == WY_NEVER ? (wy_label){""} : wy_time_text(site->period.start_utc + tick);
}

static void report_end(const wy_site *site, const listed_job *job, const char *name, wy_result *result)
{
    g_autofree char *why = g_strdup_printf("it is %s at the period's end", wy_job_state_names[job->state]);
    if (job->end == WY_NEVER)
        wy_result_set_absent(result, why, "listed.%s.end", name);
    else
        wy_result_set_text(result, time_of(site, job->end).text, "listed.%s.end", name);
    wy_result_set_or(result, job->end == WY_NEVER ? NAN : wy_hours(job->end), why, "listed.%s.end_h", name);
}

void wy_report_listed_jobs(wy_listed_jobs *listed, wy_result *result)
{
    if (!listed->outcomes->len)
        return;
    const wy_site *site = listed->site;
    g_array_sort(listed->outcomes, as_listed);
    wy_result_declare(result, wy_listed_job_terms);
    wy_frame *table = wy_result_add_frame(result, "listed_jobs", false);
    for (guint i = 0; i < listed->outcomes->len; i++) {
        const listed_job *job = &g_array_index(listed->outcomes, listed_job, i);
        g_autofree char *name =
            g_strdup_printf("%s_%" PRId64, site->scheduler.tenants.items[job->tenant].name, job->id);
        wy_frame_put_text(table, "job", name);
        wy_frame_put(table, "nodes", job->nodes);
        wy_frame_put_text(table, "state", wy_job_state_names[job->state]);
        wy_frame_put_text(table, "start", time_of(site, job->start).text);
        wy_frame_put_text(table, "end", time_of(site, job->end).text);
        wy_frame_put(table, "wait_h", job->start == WY_NEVER ? NAN : wy_hours(job->start - job->submit));
        wy_frame_put(table, "took_h", job->end == WY_NEVER ? NAN : wy_hours(job->end - job->start));
        if (job->id <= MOST_FIGURES)
            report_end(site, job, name, result);
    }
}
