/* The layouts of other programs' logs. Each turns its lines into rows of a table, and nothing after it knows of it. */
#pragma once

#include "readers/table/table.h"
#include "workloads/logs/job_log.h"

/* Stands for a pipe within a cell of a row that has pipes between its cells. */
#define WY_INNER_PIPE '\x1F'
/* The state of a row that is part of another job. */
#define WY_PART_STATE "part"

/* sacct */

typedef struct wy_sacct_reader wy_sacct_reader;

/* For output whose fields have `delimiter` between them. It borrows both arguments. */
wy_sacct_reader *wy_sacct_reader_new(const wy_job_log_file *spec, const char *delimiter);
void wy_sacct_reader_free(wy_sacct_reader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_sacct_reader, wy_sacct_reader_free)

/* A table's `read_record`: gives the header and each job on one line, with a pipe between each two fields only. */
const char *wy_sacct_read_record(void *reader, wy_lines *lines, int64_t *line, GError **error);

/* PBS, LSF and Grid Engine */

/* A job in an accounting file. Times are seconds, since 1970 for moments. What is unknown is 0 or NULL. */
typedef struct {
    const char *id, *queue, *name, *user, *project;
    double submit, eligible, start, end, runtime, limit;
    double gpus, nodes, cores, energy_j;
    bool is_part; /* of a job that has a record of its own */
} wy_accounted_job;

/* What the readers of accounting files share. */
typedef struct {
    wy_job_log_format format;
    bool sizes_by_cores; /* a job without GPUs gives no nodes, as the user has said how many cores make one */
    bool has_jobs;
    GString *line, *id, *record; /* a copy of the line, to cut up; room for an id; the row */
    GHashTable *hosts;           /* the set of those that wy_accounting_add_host has seen on this line */
    const char *last_host;
    int64_t slotted_gpu_jobs; /* of Grid Engine's: those with GPUs and several slots */
} wy_accounting_reader;

wy_accounting_reader *wy_accounting_reader_new(wy_job_log_format format, bool sizes_by_cores);
void wy_accounting_reader_free(wy_accounting_reader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_accounting_reader, wy_accounting_reader_free)

/* A table's `read_record`, whose rows have pipes between these columns. */
const char *wy_accounting_read_record(void *reader, wy_lines *lines, int64_t *line, GError **error);
extern const char *const wy_accounting_columns[];

/* Counts a host towards the job's nodes, once however often the line names it. `name` lies in the reader's `line`. */
void wy_accounting_add_host(wy_accounting_reader *reader, const char *name, wy_accounted_job *job);

/* Reads a number from 0 up that is all of `text`. `what` names it in the message. */
bool wy_accounting_number(const char *text, const char *what, double *number, GError **error);

/* Seconds from [[HH:]MM:]SS, up to the first other character. */
double wy_accounting_duration(const char *text);

/* For each format: whether a line that is no comment opens such a file, and the reading of the reader's `line`. That
 * leaves the job's id NULL if the line is about something else. */
bool wy_is_pbs_line(const char *line), wy_is_lsf_line(const char *line), wy_is_sge_line(const char *line);
bool wy_pbs_read_job(wy_accounting_reader *reader, wy_accounted_job *job, GError **error);
bool wy_lsf_read_job(wy_accounting_reader *reader, wy_accounted_job *job, GError **error);
bool wy_sge_read_job(wy_accounting_reader *reader, wy_accounted_job *job, GError **error);
