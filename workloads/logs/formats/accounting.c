/* Turns the lines of PBS's, LSF's and Grid Engine's accounting files into rows. */
#include <string.h>

#include "readers/excerpt.h"
#include "workloads/logs/formats/formats.h"

/* With the row's other cells, so many of them fit the longest line. */
enum { LONGEST_TEXT = 4096 };

const char *const wy_accounting_columns[] = {"id",     "partition", "name",  "user",     "project", "state",
                                             "submit", "eligible",  "start", "end",      "runtime", "limit",
                                             "gpus",   "nodes",     "cores", "energy_j", NULL};

wy_accounting_reader *wy_accounting_reader_new(wy_job_log_format format, bool sizes_by_cores)
{
    wy_accounting_reader *reader = g_new(wy_accounting_reader, 1);
    *reader = (wy_accounting_reader){format,
                                     sizes_by_cores,
                                     false,
                                     g_string_new(NULL),
                                     g_string_new(NULL),
                                     g_string_new(NULL),
                                     g_hash_table_new(g_str_hash, g_str_equal)};
    return reader;
}

void wy_accounting_reader_free(wy_accounting_reader *reader)
{
    if (!reader)
        return;
    g_string_free(reader->line, TRUE);
    g_string_free(reader->id, TRUE);
    g_string_free(reader->record, TRUE);
    g_hash_table_unref(reader->hosts);
    g_free(reader);
}

void wy_accounting_add_host(wy_accounting_reader *reader, const char *name, wy_accounted_job *job)
{
    if (!reader->last_host || !g_str_equal(name, reader->last_host))
        job->nodes += g_hash_table_add(reader->hosts, (char *)name);
    reader->last_host = name;
}

bool wy_accounting_number(const char *text, const char *what, double *number, GError **error)
{
    char *rest;
    *number = g_ascii_strtod(text, &rest);
    return (g_ascii_isdigit(*text) && !*rest) ||
           wy_fail(error, "%s is \"%s\", which is no number from 0 up; fix the line or remove it", what,
                   wy_excerpt_of(text).text);
}

double wy_accounting_duration(const char *text)
{
    double seconds = 0;
    for (char *rest; g_ascii_isdigit(*text); text = rest + 1) {
        seconds = 60 * seconds + g_ascii_strtod(text, &rest);
        if (*rest != ':')
            break;
    }
    return seconds;
}

static void put_text(GString *record, const char *text)
{
    size_t from = record->len, length = text ? strlen(text) : 0;
    if (length > LONGEST_TEXT)
        length = (size_t)(g_utf8_find_prev_char(text, text + LONGEST_TEXT) - text);
    g_string_append_len(record, text ? text : "", (gssize)length);
    g_strdelimit(record->str + from, "|", WY_INNER_PIPE);
    g_string_append_c(record, '|');
}

/* Nothing for 0. */
static void put_number(GString *record, double number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE] = "";
    if (number > 0 && number < 1e15 && number == floor(number))
        g_snprintf(text, sizeof text, "%" G_GINT64_FORMAT, (gint64)number);
    else if (number > 0)
        g_ascii_formatd(text, sizeof text, number < 1e15 ? "%.1f" : "%g", number);
    g_string_append_c(g_string_append(record, text), '|');
}

static const char *row_of(const wy_accounting_reader *reader, const wy_accounted_job *job)
{
    GString *record = g_string_truncate(reader->record, 0);
    const char *texts[] = {job->id, job->queue, job->name, job->user, job->project, job->is_part ? WY_PART_STATE : ""};
    double nodes = reader->sizes_by_cores && job->cores > 0 && job->gpus == 0 ? 0 : job->nodes;
    double numbers[] = {job->submit, job->eligible, job->start, job->end,   job->runtime,
                        job->limit,  job->gpus,     nodes,      job->cores, job->energy_j};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        put_text(record, texts[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        put_number(record, numbers[i]);
    return record->str;
}

const char *wy_accounting_read_record(void *reader, wy_lines *lines, int64_t *line, GError **error)
{
    wy_accounting_reader *self = reader;
    bool (*read_job)(wy_accounting_reader *, wy_accounted_job *, GError **) = self->format == WY_PBS ? wy_pbs_read_job
                                                                              : self->format == WY_LSF
                                                                                  ? wy_lsf_read_job
                                                                                  : wy_sge_read_job;
    for (const char *text; (text = wy_lines_next(lines, error));) {
        text += strspn(text, " \t");
        if (!*text || *text == '#' || !text[1])
            continue;
        *line = wy_lines_number(lines);
        g_hash_table_remove_all(self->hosts);
        self->last_host = NULL;
        g_strchomp(g_string_assign(self->line, text)->str);
        wy_accounted_job job = {0};
        if (!read_job(self, &job, error))
            return NULL;
        if (job.id) {
            self->has_jobs = true;
            return row_of(self, &job);
        }
    }
    if (wy_lines_sha256(lines) && !self->has_jobs)
        return wy_fail(error,
                       "read as %s, the file has no record of a job that ended; join the accounting files of more days",
                       wy_job_log_format_names[self->format]);
    return NULL;
}
