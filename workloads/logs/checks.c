/* Checks that need the whole log: what its times count from, and whether each column holds what its name says. */
#include <inttypes.h>
#include <math.h>

#include "readers/excerpt.h"
#include "workloads/logs/row.h"

/* So many rows that agree are no coincidence. */
enum { ENOUGH_ROWS = 20 };

static wy_excerpt name_of(const wy_log_row *row, wy_log_field field)
{
    return wy_excerpt_of(wy_table_names(row->table)[row->columns.at[field]]);
}

/* Read as seconds, a spreadsheet's serial dates (here, of 1990 to 2050) would put all jobs in the same few minutes. */
static bool has_serial_dates(const wy_log_row *row)
{
    const wy_log_stats *stats = &row->stats;
    bool is_crowded = stats->relative_submits >= ENOUGH_ROWS && stats->most_submit_s - stats->least_submit_s < 3660;
    return row->columns.unit_s[wy_log_first_moment(&row->columns)] == 0 &&
           (stats->has_fine_submit || is_crowded || row->layout.format == WY_SACCT) &&
           stats->least_submit_s > WY_SERIAL_DATE_1970 + 20 * 365 &&
           stats->most_submit_s < WY_SERIAL_DATE_1970 + 80 * 365;
}

static bool find_time_zero(const wy_log_row *row, GError **error)
{
    const wy_log_stats *stats = &row->stats;
    wy_job_log *log = row->log;
    bool is_epoch = stats->epoch_submits > stats->relative_submits;
    log->zero_utc = log->has_timestamps || is_epoch ? 0 : WY_NEVER;
    if (log->has_timestamps || row->spec->has_time_zero)
        return true;
    if (is_epoch && stats->relative_submits)
        return wy_fail(error,
                       "%s:%" PRId64 ": this submit time is before 1980, but most are seconds since 1970; fix the row, "
                       "or set jobs.log.time_zero to epoch or period",
                       row->spec->source.file, stats->relative_line);
    if (has_serial_dates(row))
        return wy_fail(error,
                       "%s: column \"%s\" looks like a spreadsheet's serial dates; format it as dates, or set "
                       "jobs.log.units.submit to s if it does hold seconds",
                       row->spec->source.file, name_of(row, wy_log_first_moment(&row->columns)).text);
    if (!is_epoch && row->layout.unix_start_s > 0)
        log->zero_utc = llround(row->layout.unix_start_s * WY_SECOND);
    return true;
}

static void check_gpu_columns(const wy_log_row *row)
{
    wy_job_log *log = row->log;
    if (row->stats.words_for_gpus) {
        log->records_gpus &= log->without_gpus < (int64_t)log->count;
        wy_log_warn(row,
                    "column \"gpu\" has words in place of counts in %" PRId64 " rows, which are sized without it; set "
                    "jobs.log.columns.gpus to the column that counts GPUs, or to none",
                    row->stats.words_for_gpus);
    }
    if (log->records_gpus || log->lists_resources || log->has_column[WY_LOG_GPUS] || row->spec->columns[WY_LOG_GPUS])
        return;
    for (const char *const *name = wy_table_names(row->table); *name; name++)
        if (g_regex_match_simple("^(?!.*(util|mem|type|model|name|power|energy|time|hour|sec|temp|id)).*gpu", *name,
                                 G_REGEX_CASELESS, 0)) {
            wy_log_warn(row,
                        "column \"%s\" is not used, so jobs take whole nodes; if it counts their GPUs, name it in "
                        "jobs.log.columns.gpus, and otherwise set that to none",
                        wy_excerpt_of(*name).text);
            return;
        }
}

static void check_sizes(const wy_log_row *row)
{
    const wy_log_stats *stats = &row->stats;
    wy_job_log *log = row->log;
    if (row->columns.is_guessed[WY_LOG_GPUS] && !stats->gpus_unlike_nodes &&
        stats->several_gpus_like_nodes >= ENOUGH_ROWS) {
        for (size_t i = 0; i < log->count; i++) {
            log->records[i].size_in_gpus = false;
            log->records[i].cores = 0;
        }
        log->records_gpus = false;
        wy_log_warn(row,
                    "column \"%s\" equals the nodes in every row, so sizes are taken as whole nodes; set "
                    "jobs.log.columns.gpus to none to confirm that, or to the column if it does count GPUs",
                    name_of(row, WY_LOG_GPUS).text);
    }
    check_gpu_columns(row);
    if (!stats->sized_by_cores || row->spec->cores_per_node > 0 || row->spec->needs_cores)
        return;
    if (row->layout.max_cores > row->layout.max_nodes && row->layout.max_nodes > 0)
        wy_log_warn(
            row, "each processor counts as a node, but the log's header has %g to a node; set jobs.log.cores_per_node",
            row->layout.max_cores / row->layout.max_nodes);
    else if (row->layout.format != WY_SWF)
        wy_log_warn(row,
                    "%" PRId64 " jobs give only cores, and each core counts as a node; set jobs.log.cores_per_node",
                    stats->sized_by_cores);
}

static void check_times(const wy_log_row *row)
{
    const wy_log_stats *stats = &row->stats;
    if (stats->runtimes_with_wait)
        wy_log_warn(
            row, "column \"%s\" includes the wait in %" PRId64 " rows, %s; name it in jobs.log.columns.turnaround",
            name_of(row, WY_LOG_RUNTIME).text, stats->runtimes_with_wait,
            row->columns.is_guessed[WY_LOG_RUNTIME] ? "so the wait is taken off" : "but is taken as the run time");
    else if (row->columns.is_guessed[WY_LOG_RUNTIME] && !wy_log_has(&row->columns, WY_LOG_END) &&
             !g_ascii_strcasecmp(name_of(row, WY_LOG_RUNTIME).text, "duration") && stats->waited >= ENOUGH_ROWS &&
             !stats->waited_past_runtime)
        wy_log_warn(
            row, "column \"duration\" is taken as the run time, but it is never shorter than the wait and may include "
                 "it; name it in jobs.log.columns.turnaround if so, and otherwise in jobs.log.columns.runtime");
    if (stats->without_submit)
        wy_log_warn(row,
                    "%" PRId64
                    " jobs have no submit time and arrive when they started, so their recorded wait is 0; if the log "
                    "has submit times, name them in jobs.log.columns.submit",
                    stats->without_submit);
    if (stats->chained)
        wy_log_warn(row,
                    "%" PRId64
                    " jobs name a preceding job (field 17); each arrives when that ended in the log, after its think "
                    "time, and does not wait for it in a new schedule",
                    stats->chained);
    if (2 * stats->below_a_second > (int64_t)row->log->count && row->spec->unit_s[WY_LOG_RUNTIME] == 0)
        wy_log_warn(row,
                    "%" PRId64
                    " of %zu jobs last under a second; check the unit of their times, and if they are a spreadsheet's "
                    "fractions of a day, set jobs.log.units.runtime to d",
                    stats->below_a_second, row->log->count);
    if (stats->early_starts)
        wy_log_warn(row, "%" PRId64 " jobs start before they are submitted, and count as starting at once%s",
                    stats->early_starts, row->log->has_timestamps ? "; check jobs.log.timezone" : "");
    if (stats->clock_shifts > stats->runtimes_with_wait)
        wy_log_warn(row,
                    "the start and end of %" PRId64
                    " jobs are an hour off their run time, as across a change of daylight "
                    "saving; set jobs.log.timezone to the site's, which is now taken as %s",
                    stats->clock_shifts, wy_zone_name(wy_times_zone(row->times, row->columns.at[WY_LOG_END])));
}

bool wy_log_check_whole(const wy_log_row *row, GError **error)
{
    if (!find_time_zero(row, error))
        return false;
    check_sizes(row);
    check_times(row);
    wy_log_check_readings(row);
    if (row->stats.array_ranges)
        wy_log_warn(row,
                    "%" PRId64
                    " records that ran name a range of array tasks, and each counts as one job; run sacct with "
                    "--array to list every task",
                    row->stats.array_ranges);
    if (row->layout.format == WY_SACCT && !wy_log_has(&row->columns, WY_LOG_ID))
        wy_log_warn(row, "the log has no JobID, so any steps in it count as jobs; run sacct with that field");
    if (row->spec->drops_without_gpus && !row->log->records_gpus)
        return wy_fail(
            error,
            "%s records no GPUs, so jobs.log.without_gpus: drop would leave no job; remove that key, or name "
            "a column in jobs.log.columns.gpus",
            row->spec->source.file);
    return true;
}
