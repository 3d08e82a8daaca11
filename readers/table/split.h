/* A record of a table, cut into cells. */
#pragma once

#include <stdbool.h>

#define WY_BLANKS ' '
/* The separators that a file may have, in the order in which they are tried. */
#define WY_SEPARATORS ",;\t| "

/* It holds any record of up to WY_LONGEST_LINE bytes. */
typedef struct {
    char **cells; /* NULL-terminated */
    int count;
    int filled; /* the count, less the empty cells at the end */
    char *text;
} wy_row;

void wy_row_init(wy_row *row);
void wy_row_clear(wy_row *row);

/* Copies the cells of `record` into `row`, without quotes and padding. Returns NULL, or what is wrong with the record
 * and the way out. */
const char *wy_row_split(wy_row *row, const char *record, char separator, bool has_quoting);

/* Whether a quoted cell is open at the end of `line`, given whether one was at its start. A `separator` of 0 stands
 * for any but blanks. */
bool wy_line_ends_in_quotes(const char *line, char separator, bool is_open);
