/* Reads a job log row by row, and decides which rows are jobs to keep. */
#include "workloads/logs/job_log.h"

#include <inttypes.h>
#include <string.h>

#include "workloads/logs/formats/formats.h"
#include "workloads/logs/row.h"

const char *const wy_job_log_format_names[] = {"swf", "sacct", "table", "pbs", "lsf", "sge", NULL};
const char *const wy_skip_reason_names[] = {"step",           "other_partition", "no_submit",    "never_started",
                                            "no_gpus",        "no_size",         "zero_runtime", "duplicate",
                                            "outside_repeat", "outside_period",  "thinned",      NULL};
G_STATIC_ASSERT(G_N_ELEMENTS(wy_skip_reason_names) == WY_SKIP_REASONS + 1);

/* In place of a reason to skip. */
#define KEPT WY_SKIP_REASONS

void wy_job_log_free(wy_job_log *log)
{
    if (!log)
        return;
    g_ptr_array_unref(log->warnings);
    g_free(log->records);
    g_free(log->readings);
    g_free(log->order);
    g_free(log->ids);
    g_free(log->zone_name);
    g_free(log->columns);
    g_free(log->sha256);
    g_free(log);
}

static bool is_piped_sacct(const wy_log_layout *layout)
{
    return layout->format == WY_SACCT && *layout->delimiter;
}

static bool is_accounting(const wy_log_layout *layout)
{
    return layout->format >= WY_PBS;
}

/* `reader` is that of the log's format, if it has one. */
static wy_table *open_table(wy_log_row *row, void *reader, GError **error)
{
    const wy_job_log_file *spec = row->spec;
    wy_table_spec table_spec = {wy_file_input(&spec->source), .check_header = wy_log_find_columns,
                                .data = &row->columns, .header = spec->header};
    if (row->layout.format == WY_SWF) {
        table_spec.header = spec->header ? spec->header : wy_swf_fields;
        table_spec.separator = ' ';
        table_spec.comment = ';';
    } else if (is_piped_sacct(&row->layout)) {
        table_spec.separator = '|';
        table_spec.read_record = wy_sacct_read_record;
    } else if (is_accounting(&row->layout)) {
        if (spec->header)
            return wy_fail(error, "%s is read as %s, whose fields are fixed; remove jobs.log.header", spec->source.file,
                           wy_job_log_format_names[row->layout.format]);
        table_spec.header = wy_accounting_columns;
        table_spec.separator = '|';
        table_spec.read_record = wy_accounting_read_record;
    }
    table_spec.reader = reader;
    table_spec.is_ragged = table_spec.has_no_quoting = table_spec.separator != 0;

    g_autoptr(GError) failure = NULL;
    wy_table *table = wy_table_open(&table_spec, &failure);
    if (table)
        return table;
    bool may_lack_header = !table_spec.header && row->layout.opens_with_a_digit && failure->code == WY_BAD_INPUT;
    g_set_error(error, WY_ERROR, failure->code, "%s%s", failure->message,
                may_lack_header ? ", or list the columns in jobs.log.header" : "");
    return NULL;
}

static bool is_step(const wy_log_row *row)
{
    if (row->layout.format != WY_SWF)
        return row->layout.format == WY_SACCT
                   ? strchr(wy_log_text(row, WY_LOG_ID), '.') != NULL
                   : is_accounting(&row->layout) && g_str_equal(wy_log_text(row, WY_LOG_STATE), WY_PART_STATE);
    /* A preempted job has a line of its own beside those of its parts, unless the header says "Yes". */
    return wy_log_is_swf_part(row) && g_ascii_strcasecmp(row->layout.preemption, "Yes");
}

static bool classify(const wy_log_row *row, int *kind, GError **error)
{
    if (!row->spec->classify)
        return true;
    bool by_queue = wy_log_has(&row->columns, WY_LOG_QUEUE) && wy_log_is_missing(row, WY_LOG_PARTITION);
    const char *trace = wy_log_text(row, WY_LOG_TRACE);
    trace += *trace == '\''; /* with which jobs.csv keeps a name such as -a from being a formula */
    const char *name = wy_log_text(row, WY_LOG_NAME);
    g_autofree char *piped = row->spec->needs_name && strchr(name, WY_INNER_PIPE)
                                 ? g_strdelimit(g_strdup(name), (char[]){WY_INNER_PIPE, 0}, '|')
                                 : NULL;
    wy_log_job_names names = {wy_table_line(row->table), wy_log_text(row, by_queue ? WY_LOG_QUEUE : WY_LOG_PARTITION),
                              piped ? piped : name, trace, wy_log_text(row, WY_LOG_POOL)};
    return row->spec->classify(row->spec->data, &names, kind, error) || wy_fail_in_row(error, row->table);
}

static wy_skip_reason skip_reason_of(wy_log_row *row, const wy_log_entry *entry)
{
    bool has_run = entry->runtime_s != 0;
    row->log->records_gpus |= entry->size_in_gpus;
    row->log->without_gpus += !entry->size_in_gpus && has_run;
    if (!entry->size_in_gpus && has_run && row->spec->drops_without_gpus)
        return WY_SKIP_NO_GPUS;
    if (entry->size == 0)
        return WY_SKIP_NO_SIZE;
    row->stats.below_a_second += has_run && entry->runtime_s < 1;
    row->stats.array_ranges += has_run && row->layout.format == WY_SACCT && entry->id && strchr(entry->id, '[');
    return has_run ? KEPT : WY_SKIP_ZERO_RUNTIME;
}

/* Fills in the entry as far as it takes to tell whether to keep it. */
static bool read_entry(wy_log_row *row, wy_log_entry *entry, wy_skip_reason *reason, GError **error)
{
    if (row->layout.format == WY_SWF && wy_table_width(row->table) < row->width)
        return wy_fail_row(error, row->table, "the row has %d fields instead of %d; complete it or remove it%s",
                           wy_table_width(row->table), row->width,
                           row->spec->header ? ", or check jobs.log.header" : "");
    *entry = (wy_log_entry){.id = wy_log_has(&row->columns, WY_LOG_ID) ? wy_log_text(row, WY_LOG_ID) : NULL};
    *reason = is_step(row) ? WY_SKIP_STEP : KEPT;
    if (*reason == KEPT && !classify(row, &entry->kind, error))
        return false;
    if (entry->kind == WY_UNWANTED_KIND)
        *reason = WY_SKIP_OTHER_PARTITION;
    if (*reason == KEPT && !wy_log_read_times(row, entry, reason, error))
        return false;
    if (*reason != KEPT)
        return true;
    if (!wy_log_read_size(row, entry, error))
        return false;
    *reason = skip_reason_of(row, entry);
    return *reason != KEPT || !row->has_readings || wy_log_read_reading(row, entry, error);
}

static bool read_rows(wy_log_row *row, GError **error)
{
    wy_job_log *log = row->log;
    wy_log_builder builder = {log, wy_log_find_readings(row)};
    while (wy_table_next(row->table, error)) {
        if (log->rows++ == WY_MOST_LOG_JOBS)
            return wy_fail_row(error, row->table, "a log has at most %d rows; keep only those of the period",
                               WY_MOST_LOG_JOBS);
        wy_log_entry entry;
        wy_skip_reason reason;
        if (!read_entry(row, &entry, &reason, error))
            return false;
        if (reason == KEPT && log->format == WY_SACCT && wy_log_builder_join_part(&builder, &entry))
            reason = WY_SKIP_STEP;
        if (reason != KEPT)
            log->skipped[reason]++;
        else if (!wy_log_builder_add(&builder, &entry, error))
            return wy_fail_in_row(error, row->table);
    }
    if (builder.joined_parts)
        wy_log_warn(
            row, "%" PRId64 " parts of heterogeneous jobs are joined to their first part, so that they start together",
            builder.joined_parts);
    return wy_table_ended(row->table) &&
           (log->rows || wy_fail_row(error, row->table, "the log has no rows; add one for each job below the header"));
}

wy_job_log *wy_job_log_read(const wy_job_log_file *spec, GError **error)
{
    g_autoptr(wy_job_log) log = g_new0(wy_job_log, 1);
    log->warnings = g_ptr_array_new_with_free_func(g_free);
    wy_log_row row = {spec, .columns = {spec}, .log = log};
    if (!wy_log_find_layout(spec, &row.layout, error))
        return NULL;
    g_autoptr(wy_sacct_reader) sacct =
        is_piped_sacct(&row.layout) ? wy_sacct_reader_new(spec, row.layout.delimiter) : NULL;
    g_autoptr(wy_accounting_reader) accounting =
        is_accounting(&row.layout) ? wy_accounting_reader_new(row.layout.format, spec->cores_per_node > 0) : NULL;
    g_autoptr(wy_table) table = row.table = open_table(&row, sacct ? (void *)sacct : accounting, error);
    if (!table)
        return NULL;
    g_autoptr(wy_times) times = row.times = wy_times_new(table, &spec->source);
    row.width = (int)g_strv_length((GStrv)wy_table_names(table));
    /* A bare limit is minutes to Slurm, and sacct --completion writes it so. */
    if (is_piped_sacct(&row.layout) && row.columns.unit_s[WY_LOG_LIMIT] == 0)
        row.columns.unit_s[WY_LOG_LIMIT] = 60;
    log->format = row.layout.format;
    for (wy_log_field field = 0; field < WY_LOG_FIELDS; field++)
        log->has_column[field] = wy_log_has(&row.columns, field);
    log->records_gpus = !accounting && (log->has_column[WY_LOG_GPUS] || log->has_column[WY_LOG_GPUS_PER_NODE]);
    log->lists_resources = accounting || log->has_column[WY_LOG_TRES] || log->has_column[WY_LOG_GRES] ||
                           log->has_column[WY_LOG_ASKED_GRES];
    if (!read_rows(&row, error) || !wy_log_check_whole(&row, error))
        return NULL;
    if (!wy_log_finish(log, error))
        return wy_fail_within(error, "%s: ", spec->source.file);
    /* sacct lists a job in every span of time that it touches, so dumps that are joined overlap. */
    if (accounting && accounting->slotted_gpu_jobs)
        g_ptr_array_add(log->warnings,
                        g_strdup_printf("%" G_GINT64_FORMAT
                                        " jobs ask for GPUs and several slots, and the GPUs count once for each job; "
                                        "if `qconf -sc` shows that resource as consumable YES, they are for each slot, "
                                        "and those jobs are too small",
                                        accounting->slotted_gpu_jobs));
    if ((log->format == WY_SACCT || accounting) && log->ids)
        wy_log_join_duplicates(log);

    if (wy_times_warning(times))
        g_ptr_array_add(log->warnings, g_strdup(wy_times_warning(times)));
    log->sha256 = g_strdup(wy_table_sha256(table));
    log->columns = wy_log_describe_columns(&row.columns, wy_table_names(table));
    log->zone_name = wy_log_layout_zone(&row.layout);
    return g_steal_pointer(&log);
}
