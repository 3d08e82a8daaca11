/* Reads single cells of a log's row, and looks up the jobs that an SWF row refers to. */
#include <string.h>

#include "workloads/logs/row.h"

bool wy_log_is_missing(const wy_log_row *row, wy_log_field field)
{
    static const char *const words[] = {"Unknown", "UNLIMITED", "Partition_Limit", "INVALID", "NaT"};
    if (row->columns.at[field] == WY_NO_COLUMN)
        return true;
    const char *text = wy_log_text(row, field);
    if (g_ascii_isdigit(*text))
        return false;
    if (*text == '-' && row->layout.format == WY_SWF)
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (!g_ascii_strcasecmp(text, words[i]))
            return true;
    return wy_table_is_missing(row->table, row->columns.at[field]);
}

bool wy_log_read_moment(const wy_log_row *row, wy_log_field field, double *seconds, GError **error)
{
    int column = row->columns.at[field];
    if (row->log->has_timestamps) {
        wy_moment moment;
        if (!wy_times_date(row->times, column, &moment, error))
            return false;
        *seconds = (double)moment.utc_us / 1e6;
        return true;
    }
    if (!wy_log_digits(wy_log_text(row, field), seconds) && !wy_table_number(row->table, column, seconds, error))
        return false;
    *seconds *= row->columns.unit_s[field] > 0 ? row->columns.unit_s[field] : 1;
    if (*seconds < -wy_seconds(row->spec->warmup))
        return wy_fail_cell(error, row->table, column,
                            "is negative; count seconds from the period's start, or set period.warmup to reach back "
                            "that far");
    if (*seconds > WY_MOST_LOG_TIME_S)
        return wy_fail_cell(error, row->table, column,
                            "is too large for a time; if it counts milliseconds, set jobs.log.units.submit to ms");
    return true;
}

bool wy_log_read_duration(const wy_log_row *row, wy_log_field field, double *seconds, GError **error)
{
    const char *text = wy_log_text(row, field);
    /* To Slurm, 12:30 is minutes and seconds. */
    if (row->layout.format == WY_SACCT && strlen(text) == 5 && text[2] == ':' && strspn(text, G_CSET_DIGITS) == 2 &&
        strspn(text + 3, G_CSET_DIGITS) == 2) {
        *seconds = 60 * g_ascii_strtod(text, NULL) + g_ascii_strtod(text + 3, NULL);
        return true;
    }
    double unit_s = row->columns.unit_s[field];
    if (unit_s == 0 && wy_log_digits(text, seconds) && *seconds <= wy_seconds(WY_LONGEST))
        return true;
    if (unit_s > 0 && !strchr(text, ':') && wy_table_number(row->table, row->columns.at[field], seconds, NULL)) {
        *seconds *= unit_s;
        row->log->took_unit[field] = true;
        return (*seconds >= 0 && *seconds <= wy_seconds(WY_LONGEST)) ||
               wy_fail_cell(error, row->table, row->columns.at[field],
                            "is not from 0 to 100 years; check it and its unit");
    }
    return wy_table_duration(row->table, row->columns.at[field], seconds, error);
}

double wy_log_swf_end(const wy_log_row *row, const char *id)
{
    const wy_job_log *log = row->log;
    if (!log->ids || !log->count)
        return NAN;
    /* Job numbers rise with the rows, and the parts of a job follow each other. */
    double number = g_ascii_strtod(id, NULL);
    size_t low = 0, high = log->count - 1;
    while (low < high && !g_str_equal(wy_job_log_id(log, &log->records[high]), id)) {
        size_t middle = (low + high + 1) / 2;
        if (g_ascii_strtod(wy_job_log_id(log, &log->records[middle]), NULL) > number)
            high = middle - 1;
        else
            low = middle;
    }
    const wy_log_record *record = &log->records[high];
    double end = wy_seconds(wy_log_start(record) + record->runtime);
    return g_str_equal(wy_job_log_id(log, record), id) && end < WY_MOST_LOG_TIME_S ? end : NAN;
}
