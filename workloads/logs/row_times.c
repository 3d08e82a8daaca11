/* Works out a job's submit time, wait and run time from whichever of its times a log has. */
#include <math.h>
#include <string.h>

#include "workloads/logs/row.h"

/* Less than this between a job's run time and its span is rounding. */
#define LEAST_SUSPENSION_S 60

/* Fills `times` with seconds, and NAN for those that the row lacks. `first` is a moment that it has. */
static bool read_cells(wy_log_row *row, wy_log_field first, double *times, GError **error)
{
    wy_log_stats *stats = &row->stats;
    if (!stats->epoch_submits && !stats->relative_submits)
        row->log->has_timestamps = wy_times_is_date(row->times, row->columns.at[first]);
#pragma GCC unroll 8
    for (wy_log_field field = 0; (int)field < WY_LOG_TIMES; field++) {
        times[field] = NAN;
        if (field != first && (!wy_log_has(&row->columns, field) || wy_log_is_missing(row, field)))
            continue;
        /* PBS's exports have a duration by the name of eligible_time. */
        bool may_be_other = field == WY_LOG_ELIGIBLE && row->columns.is_guessed[field];
        if (may_be_other && !wy_log_read_moment(row, field, &times[field], NULL))
            times[field] = NAN;
        if (!may_be_other &&
            !(field <= WY_LOG_END ? wy_log_read_moment : wy_log_read_duration)(row, field, &times[field], error))
            return false;
    }

    double submit_s = times[first];
    if (submit_s >= WY_LEAST_EPOCH_S) {
        stats->epoch_submits++;
        /* Schedulers' databases hold 0 for what has not happened. */
        for (int field = WY_LOG_ELIGIBLE; field <= WY_LOG_END; field++)
            times[field] = times[field] == 0 ? NAN : times[field];
        return true;
    }
    if (!stats->relative_submits++) {
        stats->relative_line = wy_table_line(row->table);
        stats->least_submit_s = stats->most_submit_s = submit_s;
    }
    stats->least_submit_s = MIN(stats->least_submit_s, submit_s);
    stats->most_submit_s = MAX(stats->most_submit_s, submit_s);
    stats->has_fine_submit |= fabs(submit_s * 1000 - rint(submit_s * 1000)) > 1e-3;
    return true;
}

/* The moment at which the zone's clocks show the same time again, as they do after being set back; or `seconds`. */
static double second_reading(const wy_log_row *row, double seconds)
{
    const wy_zone *zone = wy_times_zone(row->times, row->columns.at[wy_log_first_moment(&row->columns)]);
    return seconds + wy_seconds(wy_clock_repeat(zone, llround(seconds * WY_SECOND)));
}

/* A time that the clocks show twice is the first, unless only the second agrees with the job's other times. */
static void settle_repeated_hour(wy_log_row *row, double *times)
{
    double *start = &times[WY_LOG_START], *end = &times[WY_LOG_END], runtime = times[WY_LOG_RUNTIME];
    if (*start < times[WY_LOG_SUBMIT])
        *start = second_reading(row, *start);
    if (*end - *start - runtime > 1 && fabs(*end - second_reading(row, *start) - runtime) <= 1)
        *start = second_reading(row, *start);
    if (*end < *start || *end - *start - runtime < -1)
        *end = second_reading(row, *end);
    row->stats.clock_shifts += fabs(*end - *start - runtime) == 3600;
}

/* A run time that reaches from the submission to the end has the wait in it. */
static void check_for_wait(wy_log_row *row, double *times, double wait_s, double end_s)
{
    double *runtime = &times[WY_LOG_RUNTIME];
    if (!(wait_s > 1))
        return;
    row->stats.waited++;
    row->stats.waited_past_runtime += wait_s > *runtime;
    if (row->layout.format == WY_TABLE && fabs(times[WY_LOG_SUBMIT] + *runtime - end_s) < 0.5 && *runtime >= wait_s) {
        row->stats.runtimes_with_wait++;
        *runtime = row->columns.is_guessed[WY_LOG_RUNTIME] ? NAN : *runtime;
    }
}

/* Sets the submit time of a job that lacks one, from its start. Returns false if it has not started. */
static bool make_up_submit(wy_log_row *row, double *times)
{
    if (isnan(times[WY_LOG_START]))
        times[WY_LOG_START] = times[WY_LOG_END] - times[WY_LOG_RUNTIME];
    double submit = times[WY_LOG_START] - times[WY_LOG_WAIT];
    submit = isnan(submit) ? fmin(times[WY_LOG_END] - times[WY_LOG_TURNAROUND], times[WY_LOG_ELIGIBLE]) : submit;
    row->stats.without_submit += isnan(submit) && !isnan(times[WY_LOG_START]);
    times[WY_LOG_SUBMIT] = fmin(submit, times[WY_LOG_START]);
    return !isnan(times[WY_LOG_START]);
}

/* Fills `times` as far as the row gives them, and sets `reason` if it has no submit time and none can be told. */
static bool find_times(wy_log_row *row, double *times, wy_skip_reason *reason, GError **error)
{
    wy_log_field first = WY_LOG_SUBMIT;
    if (wy_log_is_missing(row, first))
        first = wy_log_is_missing(row, WY_LOG_START) ? WY_LOG_END : WY_LOG_START;
    if (first == WY_LOG_SUBMIT || !wy_log_is_missing(row, first)) {
        if (!read_cells(row, first, times, error))
            return false;
        if (row->log->has_timestamps)
            settle_repeated_hour(row, times);
        if (first != WY_LOG_SUBMIT && !make_up_submit(row, times))
            *reason = WY_SKIP_NEVER_STARTED;
        return true;
    }
    if (row->layout.format == WY_TABLE && wy_log_first_moment(&row->columns) == WY_LOG_SUBMIT &&
        !wy_log_has(&row->columns, WY_LOG_START))
        return read_cells(row, WY_LOG_SUBMIT, times, error); /* which says what is wrong with the cell */

    /* A later part of a job that was preempted waits from the end of the part before. */
    bool is_part = row->layout.format == WY_SWF && wy_log_is_swf_part(row);
    double resumed = is_part ? wy_log_swf_end(row, wy_log_text(row, WY_LOG_ID)) : NAN;
    if (isnan(resumed)) {
        *reason = wy_log_has(&row->columns, WY_LOG_SUBMIT) ? WY_SKIP_NO_SUBMIT : WY_SKIP_NEVER_STARTED;
        return true;
    }
    for (wy_log_field field = 0; (int)field < WY_LOG_TIMES; field++) {
        times[field] = field == WY_LOG_SUBMIT ? resumed : NAN;
        if (field > WY_LOG_END && !wy_log_is_missing(row, field) &&
            !wy_log_read_duration(row, field, &times[field], error))
            return false;
    }
    return true;
}

/* When a job that had to wait for another could first start. In SWF that is the other's end and a pause; or NAN. */
static double find_eligible(wy_log_row *row, const double *times)
{
    enum { PRECEDING_JOB = 16, THINK_TIME };
    if (row->layout.format != WY_SWF || row->spec->header || *wy_table_text(row->table, PRECEDING_JOB) <= '0')
        return times[WY_LOG_ELIGIBLE];
    row->stats.chained++;
    double pause = g_ascii_strtod(wy_table_text(row->table, THINK_TIME), NULL);
    return wy_log_swf_end(row, wy_table_text(row->table, PRECEDING_JOB)) + fmax(pause, 0);
}

static bool has_state(const wy_log_row *row, const char *state)
{
    const char *text = wy_log_text(row, WY_LOG_STATE);
    return g_ascii_toupper(*text) == *state && !g_ascii_strncasecmp(text, state, strlen(state));
}

static bool has_never_started(const wy_log_row *row, double wait_s, double runtime_s)
{
    const wy_log_columns *columns = &row->columns;
    if (row->layout.format == WY_SWF)
        return isnan(runtime_s) || (runtime_s == 0 && has_state(row, "5"));
    bool lacks_start = isnan(wait_s) && (wy_log_has(columns, WY_LOG_START) || wy_log_has(columns, WY_LOG_WAIT));
    /* Older versions of Slurm give a job that was cancelled in the queue its end as its start. */
    return !(runtime_s > 0) && (lacks_start || has_state(row, "CANCELLED") || has_state(row, "PENDING"));
}

bool wy_log_read_times(wy_log_row *row, wy_log_entry *entry, wy_skip_reason *reason, GError **error)
{
    double times[WY_LOG_TIMES];
    if (!find_times(row, times, reason, error))
        return false;
    if (*reason != WY_SKIP_REASONS)
        return true;

    double submit = times[WY_LOG_SUBMIT];
    /* A wait may count from when the job became eligible, so a start outranks it unless the user has named the wait. */
    bool by_start = isnan(times[WY_LOG_WAIT]) || (!isnan(times[WY_LOG_START]) && !row->spec->columns[WY_LOG_WAIT]);
    double wait = by_start ? times[WY_LOG_START] - submit : times[WY_LOG_WAIT];
    double end = isnan(times[WY_LOG_END]) ? submit + times[WY_LOG_TURNAROUND] : times[WY_LOG_END];
    check_for_wait(row, times, wait, end);
    double runtime = isnan(times[WY_LOG_RUNTIME]) ? round((end - submit - wait) * 1e3) / 1e3 : times[WY_LOG_RUNTIME];
    if (runtime < 0)
        return wy_fail_row(error, row->table, "the job ends %g s before it starts; %s", -runtime,
                           row->log->has_timestamps ? "if the clocks were set back, set jobs.log.timezone"
                                                    : "fix the row or remove it");
    if (has_never_started(row, wait, runtime)) {
        *reason = WY_SKIP_NEVER_STARTED;
        return true;
    }
    if (isnan(runtime) && isnan(wait))
        return wy_fail_cell(error, row->table, row->columns.at[WY_LOG_RUNTIME],
                            "is not a duration; fix the cell or remove the row");

    if (isnan(wait))
        wait = end - runtime - submit;
    row->stats.early_starts += wait < -1;
    /* A job arrives once it may start, as dependencies and holds are not the scheduler's doing. */
    double eligible = find_eligible(row, times), held = 0;
    if (eligible > submit && eligible < WY_MOST_LOG_TIME_S)
        held = wait < 0 ? 0 : fmin(eligible - submit, wait);
    entry->submit_s = submit + held;
    entry->wait_s = wait < 0 ? 0 : wait - held;
    double idle = end - submit - wait - runtime;
    entry->was_suspended = idle > LEAST_SUSPENSION_S && (idle != 3600 || !row->log->has_timestamps);
    entry->runtime_s = runtime;
    entry->limit_s = isnan(times[WY_LOG_LIMIT]) ? 0 : times[WY_LOG_LIMIT];
    entry->is_still_running = isnan(runtime) || (!isnan(wait) && isnan(end) && wy_log_has(&row->columns, WY_LOG_END)) ||
                              has_state(row, "RUNNING");
    return true;
}
