/* What the files of the table reader share. */
#pragma once

#include "readers/table/lines.h"
#include "readers/table/split.h"
#include "readers/table/table.h"
#include "readers/table/where.h"

/* A line that is not blank, or several that a quoted cell joins. */
typedef struct {
    int64_t line;
    char *text;
} wy_table_record;

/* The decimal marks that numbers have shown beyond doubt, as a set. */
enum { WY_SAW_POINT = 1, WY_SAW_COMMA = 2 };

struct wy_table {
    char *name;
    wy_lines *lines;
    const char *(*read_record)(void *reader, wy_lines *lines, int64_t *line, GError **error); /* see wy_table_spec */
    void *reader;
    char separator; /* 0 until it is known */
    char comment;
    bool has_quoting, is_ragged, may_be_cut, has_ended;
    bool is_sheet;      /* so no cell is out of its column, and what stands beside the table does no harm */
    wy_where *where;    /* NULL to keep every row */
    int *where_columns; /* of its conditions */

    GArray *opening; /* of wy_table_record: what was read ahead, to learn the layout or the order of dates */
    guint next;      /* the first of those that is still to come */
    GString *joined;

    GStrv names;
    int columns;     /* up to the last that has a name */
    int width;       /* with the unnamed ones after that */
    int least_cells; /* of a row */
    guint8 *column_marks, marks;

    wy_row row;
    int64_t line;
};

/* Finds the separator and the names among the opening records, and moves `next` past the header. */
bool wy_table_find_header(wy_table *table, const wy_table_spec *spec, GError **error);
/* If the record at `next` is a row of units, adds them to the names and moves past it. */
void wy_table_take_units(wy_table *table);
/* Sets `where` and its columns, once the header is known. */
bool wy_table_find_where(wy_table *table, GError **error);
/* Whether the row passes `where`, which must be set. */
bool wy_table_keeps_row(const wy_table *table);
/* Whether the row repeats the names of the columns. */
bool wy_table_row_is_header(const wy_table *table);
/* Notes the decimal marks that the row shows. */
void wy_table_note_marks(wy_table *table);

/* What follows the comment sign, or NULL if `record` does not start with one. */
static inline const char *wy_table_comment(const wy_table *table, const char *record)
{
    while (*record == ' ')
        record++;
    return *record == table->comment ? record + 1 : NULL;
}
