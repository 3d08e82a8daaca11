/* Works out a job's submit time, wait and run time from whichever of its times a log has. */
#include <math.h>
#include <string.h>

#include "workloads/logs/row.h"

/* The start of 2199, in seconds from 1970. */
#define MOST_TIME_S 7226582400.0

bool wy_log_is_missing(const wy_log_row *row, wy_log_field field)
{
    static const char *const words[] = {"Unknown", "UNLIMITED", "Partition_Limit", "INVALID", "NaT"};
    if (row->at[field] == WY_NO_COLUMN)
        return true;
    const char *text = wy_log_text(row, field);
    if (g_ascii_isdigit(*text))
        return false;
    if (*text == '-' && row->layout.format == WY_SWF)
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (!g_ascii_strcasecmp(text, words[i]))
            return true;
    return wy_table_is_missing(row->table, row->at[field]);
}

static bool read_moment(const wy_log_row *row, wy_log_field field, double *seconds, GError **error)
{
    int column = row->at[field];
    if (row->log->has_timestamps) {
        wy_moment moment;
        if (!wy_times_date(row->times, column, &moment, error))
            return false;
        *seconds = (double)moment.utc_us / 1e6;
        return true;
    }
    if (!wy_table_number(row->table, column, seconds, error))
        return false;
    *seconds *= row->columns.unit_s[field] > 0 ? row->columns.unit_s[field] : 1;
    if (*seconds < -wy_seconds(row->spec->warmup))
        return wy_fail_cell(error, row->table, column,
                            "is negative; count seconds from the period's start, or set period.warmup to reach back "
                            "that far");
    if (*seconds > MOST_TIME_S)
        return wy_fail_cell(error, row->table, column,
                            "is too large for a time; if it counts milliseconds, set jobs.log.units.submit to ms");
    return true;
}

static bool read_duration(const wy_log_row *row, wy_log_field field, double *seconds, GError **error)
{
    const char *text = wy_log_text(row, field);
    /* To Slurm, 12:30 is minutes and seconds. */
    if (row->layout.format == WY_SACCT && strlen(text) == 5 && text[2] == ':' && strspn(text, G_CSET_DIGITS) == 2 &&
        strspn(text + 3, G_CSET_DIGITS) == 2) {
        *seconds = 60 * g_ascii_strtod(text, NULL) + g_ascii_strtod(text + 3, NULL);
        return true;
    }
    double unit_s = row->columns.unit_s[field];
    if (unit_s > 0 && !strchr(text, ':') && wy_table_number(row->table, row->at[field], seconds, NULL)) {
        *seconds *= unit_s;
        return (*seconds >= 0 && *seconds <= wy_seconds(WY_LONGEST)) ||
               wy_fail_cell(error, row->table, row->at[field], "is not from 0 to 100 years; check it and its unit");
    }
    return wy_table_duration(row->table, row->at[field], seconds, error);
}

/* Fills `times` with seconds, and NAN for those that the row lacks. */
static bool read_cells(wy_log_row *row, double *times, GError **error)
{
    wy_log_stats *stats = &row->stats;
    if (!stats->epoch_submits && !stats->relative_submits)
        row->log->has_timestamps = wy_times_is_date(row->times, row->at[WY_LOG_SUBMIT]);
    for (int field = 0; field < WY_LOG_TIMES; field++) {
        times[field] = NAN;
        if ((field == WY_LOG_SUBMIT || !wy_log_is_missing(row, field)) &&
            !(field <= WY_LOG_END ? read_moment : read_duration)(row, field, &times[field], error))
            return false;
    }

    double submit_s = times[WY_LOG_SUBMIT];
    if (submit_s >= WY_LEAST_EPOCH_S) {
        stats->epoch_submits++;
        /* Schedulers' databases hold 0 for what has not happened. */
        for (int field = WY_LOG_START; field <= WY_LOG_END; field++)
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
    const wy_zone *zone = wy_times_zone(row->times, row->columns.at[WY_LOG_SUBMIT]);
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
    if (row->layout.format != WY_TABLE && wy_log_is_missing(row, WY_LOG_SUBMIT)) {
        *reason = WY_SKIP_NO_SUBMIT;
        return true;
    }
    double times[WY_LOG_TIMES];
    if (!read_cells(row, times, error))
        return false;
    if (row->log->has_timestamps)
        settle_repeated_hour(row, times);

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
        return wy_fail_cell(error, row->table, row->at[WY_LOG_RUNTIME],
                            "is not a duration; fix the cell or remove the row");

    if (isnan(wait))
        wait = end - runtime - submit;
    row->stats.early_starts += wait < -1;
    entry->submit_s = submit;
    entry->wait_s = wait < 0 ? 0 : wait;
    entry->runtime_s = runtime;
    entry->limit_s = isnan(times[WY_LOG_LIMIT]) ? 0 : times[WY_LOG_LIMIT];
    entry->is_still_running = isnan(runtime) || (!isnan(wait) && isnan(end) && wy_log_has(&row->columns, WY_LOG_END)) ||
                              has_state(row, "RUNNING");
    return true;
}
