/* The one table reader. It streams rows from files as people save them; docs/tables.md lists what it accepts.
 *
 *     wy_table_spec spec = {.input = {path}, .required = WY_NAMES("hour", "weight")};
 *     g_autoptr(wy_table) table = wy_table_open(&spec, error);
 *     if (!table)
 *         return NULL;
 *     int weight_column = wy_table_column(table, "weight");
 *     while (wy_table_next(table, error))
 *         if (!wy_table_number(table, weight_column, &weight, error))
 *             return NULL;
 *     if (!wy_table_ended(table))
 *         return NULL;
 */
#pragma once

#include "core/calendar.h"
#include "readers/table/lines.h"

enum { WY_NO_COLUMN = -1 };

/* A NULL-terminated list that lives as long as the enclosing block. */
#define WY_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Only `input` is needed. Lists end with NULL. The header is the first line that has the `required` columns and passes
 * `check_header`; with neither, it is the first line that is no comment. */
typedef struct {
    wy_input input;
    const char *const *required;
    const char *const *optional; /* like the required ones, these are refused if the header has them twice */
    /* For columns that are known by more than a name. It is tried on many lines, with a NULL `error`. If none passes,
     * it is asked why the likeliest did not; its message names no place. Its last call is for the header. */
    bool (*check_header)(void *data, const char *const *names, GError **error);
    void *data;

    const char *const *header; /* the names of the columns, for a file that has no header */
    char separator;            /* ' ' for runs of blanks; 0 to tell it from the file */
    char comment;              /* starts a comment line; 0 for '#' */
    bool is_ragged;            /* rows may have more or fewer cells than there are columns */
    bool may_have_units;       /* a row of units under the header joins the names, as in "Load (kW)" */
    bool has_no_quoting;       /* quotes are plain text, as in sacct's output */
    bool may_be_cut;           /* a last row without a line end may have too few cells, as when a logger is killed */

    /* For an outside layout: makes the next record from one or more `lines`, and sets the `line` on which it starts.
     * The record lasts until the next call. NULL at the end, and on failure; its message names no place. */
    const char *(*read_record)(void *reader, wy_lines *lines, int64_t *line, GError **error);
    void *reader;
} wy_table_spec;

typedef struct wy_table wy_table;

/* Reads as far as the header. */
wy_table *wy_table_open(const wy_table_spec *spec, GError **error);
void wy_table_free(wy_table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_table, wy_table_free)

/* The names of the columns as the header spells them, NULL-terminated. */
const char *const *wy_table_names(const wy_table *table);
/* The index of a column, or WY_NO_COLUMN. Letter case, spaces and underscores count only to tell two columns apart. */
int wy_table_column(const wy_table *table, const char *name);
/* The same among the `names` that check_header gets. */
int wy_column_among(const char *const *names, const char *name);
/* The way out if there is no such column, as from wy_name_hint. The caller frees it. */
char *wy_column_hint(const char *const *names, const char *name);

/* Whether the column's cells recur, as labels do: the first 1,000 rows hold at most half as many different ones,
 * rounded up. Ask before the first row. */
bool wy_table_has_labels(wy_table *table, int column);

/* Returns what the lines above the header say under a name that the regular expression `name` matches whole, or NULL.
 * They may hold "name: value", "name,value", or a line of names above one of values; or a sentence that goes on
 * from a name which ends with a space. Ask before the first row. The caller frees it. */
char *wy_table_preamble(const wy_table *table, const char *name);

/* Shows `is_enough` the column's cell in each of the coming rows, until it returns true or 250,000 rows are seen. The
 * present row stays. Fails only if the rows cannot be read. */
bool wy_table_preview(wy_table *table, int column, bool (*is_enough)(void *data, const char *cell), void *data,
                      GError **error);

/* Moves to the next row, past empty rows, comments, repeats of the header and what the input's `where` leaves out.
 * False at the end and on failure, which it is if that leaves out every row. */
bool wy_table_next(wy_table *table, GError **error);
/* Whether wy_table_next stopped because the whole input has been read. */
bool wy_table_ended(const wy_table *table);
/* The checksum of the input as stored, once it has ended. The table owns it. */
const char *wy_table_sha256(const wy_table *table);

/* The line on which the row starts; before the first row, the header's. */
int64_t wy_table_line(const wy_table *table);
/* How many cells the row has, which matters only in a ragged table. */
int wy_table_width(const wy_table *table);
/* Whether the input stops within the row, with no line end. */
bool wy_table_is_unended(const wy_table *table);

/* The cell without quotes and padding, until the next row. Empty for WY_NO_COLUMN and beyond the row's end. */
const char *wy_table_text(const wy_table *table, int column);
/* Whether the cell is empty or stands for no value: NA, N/A, [N/A], #N/A, NaN, null, None or a dash. */
bool wy_table_is_missing(const wy_table *table, int column);

/* These fail with the file, the line, the column and the cell. Numbers are finite. */
bool wy_table_number(const wy_table *table, int column, double *value, GError **error);
/* A number and what follows it in the cell, such as the W of "72.36 W"; `*unit` is empty if nothing does. */
bool wy_table_quantity(const wy_table *table, int column, double *value, const char **unit, GError **error);
/* Seconds, [D-]HH:MM:SS or a number with a unit of time, from 0 to 100 years. */
bool wy_table_duration(const wy_table *table, int column, double *seconds, GError **error);

/* Fails with the row's place in front of the message: "jobs.csv:12: ...". */
#define wy_fail_row(error, table, ...) wy_fail_cell(error, table, WY_NO_COLUMN, __VA_ARGS__)
/* The message goes on from the cell: `jobs.csv:12: "-3" in column "nodes" ` + "is negative; ...". */
#define wy_fail_cell(error, table, column, ...) \
    ((void)wy_fail(error, __VA_ARGS__), wy_table_blame(table, column, error), NULL)
/* Puts that place in front of a failure that a callee reported. */
void wy_table_blame(const wy_table *table, int column, GError **error);
/* The same for the row as a failure, which evaluates to NULL. */
#define wy_fail_in_row(error, table) (wy_table_blame(table, WY_NO_COLUMN, error), NULL)
