#include "sim/run/jobs_csv.h"

#include <math.h>

#include "scheduler/job_power.h"
#include "sim/scenario/jobs/jobs.h"
#include "sim/scenario/traces/set.h"

static const char *const columns[] = {"id",      "submit_s", "start_s", "end_s", "nodes",  "gpus",    "runtime_s",
                                      "limit_s", "state",    "pool",    "trace", "tenant", "attempts"};

/* To the seven digits that a job keeps of it. */
static void write_reading(wy_csv *csv, double reading)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    wy_csv_text(csv, isnan(reading) ? NULL : g_ascii_formatd(text, sizeof text, "%.7g", reading));
}

/* What the job's log gave for it, so that the file can be replayed as that log was. */
static void write_readings(const wy_jobs_csv *rows, const wy_outcome *outcome)
{
    const wy_job *job = outcome->job;
    wy_power_source source = job->power ? job->power->source : WY_BY_TRACE;
    double node_w = source == WY_BY_NODE_W ? job->reading : source == WY_BY_JOB_W ? job->reading / outcome->nodes : NAN;
    if (rows->has_node_w)
        write_reading(rows->csv, node_w);
    if (rows->has_utilization)
        write_reading(rows->csv, source == WY_BY_BUSY_W ? job->reading : NAN);
}

static void write_row(void *data, const wy_outcome *outcome)
{
    wy_jobs_csv *rows = data;
    wy_csv *csv = rows->csv;
    const wy_job *job = outcome->job;
    const wy_job_source *source = rows->jobs[job->tenant];
    if (source->label) {
        source->label(source, job->id, g_string_truncate(rows->id, 0));
        wy_csv_text(csv, rows->id->str);
    } else {
        wy_csv_integer(csv, job->id);
    }
    wy_csv_seconds(csv, job->submit);
    wy_csv_seconds(csv, outcome->start);
    wy_csv_seconds(csv, outcome->end);
    wy_csv_number(csv, outcome->nodes);
    wy_csv_integer(csv, outcome->gpus);
    wy_csv_seconds(csv, job->runtime);
    wy_csv_seconds(csv, job->limit ? job->limit : WY_NEVER);
    wy_csv_text(csv, wy_job_state_names[outcome->state]);
    wy_csv_text(csv, outcome->attempts ? rows->site->fleet.pools[outcome->pool].name : NULL);
    wy_csv_text(csv, wy_site_trace(rows->site, job->trace)->name);
    wy_csv_text(csv, rows->site->scheduler.tenants.items[job->tenant].name);
    wy_csv_integer(csv, outcome->attempts);
    write_readings(rows, outcome);
    wy_csv_end_row(csv);
}

wy_outcome_listener wy_jobs_csv_begin(wy_jobs_csv *rows, wy_csv *csv, const wy_site *site, wy_job_source *const *jobs)
{
    *rows = (wy_jobs_csv){csv,
                          site,
                          jobs,
                          g_string_new(NULL),
                          wy_site_names_log_column(site, "node_w") || wy_site_names_log_column(site, "energy"),
                          wy_site_names_log_column(site, "utilization")};
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        wy_csv_text(csv, columns[i]);
    if (rows->has_node_w)
        wy_csv_text(csv, "node_w");
    if (rows->has_utilization)
        wy_csv_text(csv, "utilization");
    wy_csv_end_row(csv);
    return (wy_outcome_listener){write_row, rows};
}

void wy_jobs_csv_clear(wy_jobs_csv *rows)
{
    if (rows->id)
        g_string_free(rows->id, TRUE);
}
