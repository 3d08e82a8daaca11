#include "workloads/traces/library/inference_runs.h"

#include <math.h>
#include <string.h>

#include "readers/time/times.h"

enum { MOST_RUNS = 100000 };

/* The sets name the same thing differently. */
static bool read_figure(const wy_table *table, const char *name, const char *other_name, double *value, GError **error)
{
    int column = wy_table_column(table, name);
    column = column == WY_NO_COLUMN && other_name ? wy_table_column(table, other_name) : column;
    *value = NAN;
    return wy_table_is_missing(table, column) || wy_table_number(table, column, value, error);
}

/* The paper's code requests are from InstructCoder, and its conversations from MLPerf's Llama 2 data. */
static const char *kind_of(const char *dataset)
{
    if (strstr(dataset, "InstructCoder"))
        return "code";
    return strstr(dataset, "mlperf") ? "conversation" : "";
}

static bool read_run(wy_table *table, wy_times *times, wy_inference_run *run, GError **error)
{
    run->has_failed = !g_ascii_strcasecmp(wy_table_text(table, wy_table_column(table, "run_completed")), "false");
    run->kind = kind_of(wy_table_text(table, wy_table_column(table, "dataset-path")));
    if (run->has_failed)
        return true;
    wy_moment start, end;
    if (!wy_times_date(times, wy_table_column(table, "start_time"), &start, error) ||
        !wy_times_date(times, wy_table_column(table, "end_time"), &end, error))
        return false;
    run->start_us = start.utc_us;
    run->end_us = end.utc_us;
    return read_figure(table, "request_rate", "request_rate_x", &run->rate_per_s, error) &&
           read_figure(table, "batch_size", NULL, &run->batch_size, error) &&
           read_figure(table, "max_output_tokens", "hf-output-len", &run->output_tokens, error);
}

GArray *wy_inference_runs_read(const wy_input *input, GError **error)
{
    g_autoptr(wy_table) table = wy_table_open(&(wy_table_spec){*input, WY_NAMES("start_time", "end_time")}, error);
    if (!table)
        return NULL;
    g_autoptr(wy_times) times = wy_times_new(table, &WY_FILE_KEYS());
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(wy_inference_run));
    while (wy_table_next(table, error)) {
        wy_inference_run run = {runs->len};
        if (runs->len == MOST_RUNS)
            return wy_fail_row(error, table, "a set has at most %d runs; check that this is the published archive",
                               MOST_RUNS);
        if (!read_run(table, times, &run, error))
            return NULL;
        g_array_append_val(runs, run);
    }
    return wy_table_ended(table) ? g_steal_pointer(&runs) : NULL;
}
