#include "sim/run/jobs_csv.h"

#include "sim/scenario/traces/set.h"

static const char *const columns[] = {"id",        "submit_s", "start_s", "end_s", "nodes", "gpus",
                                      "runtime_s", "limit_s",  "state",   "pool",  "trace"};

static void write_row(void *data, const wy_outcome *outcome)
{
    wy_jobs_csv *rows = data;
    wy_csv *csv = rows->csv;
    const wy_job *job = outcome->job;
    bool has_started = outcome->state == WY_FINISHED || outcome->state == WY_RUNNING;
    if (rows->jobs->label) {
        rows->jobs->label(rows->jobs, job->id, g_string_truncate(rows->id, 0));
        wy_csv_text(csv, rows->id->str);
    } else {
        wy_csv_integer(csv, job->id);
    }
    wy_csv_seconds(csv, job->submit);
    wy_csv_seconds(csv, has_started ? outcome->left_queue : WY_NEVER);
    wy_csv_seconds(csv, outcome->state == WY_FINISHED ? outcome->left_queue + job->runtime : WY_NEVER);
    wy_csv_number(csv, outcome->nodes);
    wy_csv_integer(csv, outcome->gpus);
    wy_csv_seconds(csv, job->runtime);
    wy_csv_seconds(csv, job->limit ? job->limit : WY_NEVER);
    wy_csv_text(csv, wy_job_state_names[outcome->state]);
    wy_csv_text(csv, has_started ? rows->site->fleet.pools[outcome->pool].name : NULL);
    wy_csv_text(csv, wy_site_trace(rows->site, job->trace)->name);
    wy_csv_end_row(csv);
}

wy_outcome_listener wy_jobs_csv_begin(wy_jobs_csv *rows, wy_csv *csv, const wy_site *site, const wy_job_source *jobs)
{
    *rows = (wy_jobs_csv){csv, site, jobs, g_string_new(NULL)};
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        wy_csv_text(csv, columns[i]);
    wy_csv_end_row(csv);
    return (wy_outcome_listener){write_row, rows};
}

void wy_jobs_csv_clear(wy_jobs_csv *rows)
{
    if (rows->id)
        g_string_free(rows->id, TRUE);
}
