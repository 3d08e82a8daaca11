#include "readers/table/split.h"

#include <string.h>

#include "readers/table/lines.h"

void wy_row_init(wy_row *row)
{
    *row = (wy_row){.cells = g_new(char *, WY_MOST_COLUMNS + 1), .text = g_malloc(WY_LONGEST_LINE + 2)};
}

void wy_row_clear(wy_row *row)
{
    g_free(row->cells);
    g_free(row->text);
}

static bool is_blank(char character)
{
    return character == ' ' || character == '\t';
}

static bool ends_cell(char character, char separator)
{
    return character == separator || !character || (separator == WY_BLANKS && character == '\t');
}

static char *skip_padding(char *at, char separator)
{
    while (*at == ' ' || (*at == '\t' && separator != '\t'))
        at++;
    return at;
}

/* Moves a quoted cell's text onto its opening quote, and sets `end` to where it then ends. Returns what follows the
 * closing quote, or NULL if there is none. */
static char *unquote(char *cell, char **end)
{
    *end = cell;
    for (char *at = cell + 1; *at; at++) {
        if (*at == '"' && *++at != '"')
            return at;
        *(*end)++ = *at;
    }
    return NULL;
}

static char *find_end(char *at, char separator)
{
    if (separator != WY_BLANKS)
        return strchrnul(at, separator);
    while (*at > ' ' || !ends_cell(*at, separator))
        at++;
    return at;
}

/* Ends the cell at `end`, less blanks and no-break spaces on both sides. Returns its new start. */
static char *trim(char *start, char *end)
{
    if (end > start && (signed char)*start > ' ' && (signed char)end[-1] > ' ') { /* as nearly all cells are */
        *end = '\0';
        return start;
    }
    while (end > start && (is_blank(end[-1]) || (end[-1] == '\xA0' && end[-2] == '\xC2')))
        end -= is_blank(end[-1]) ? 1 : 2;
    *end = '\0';
    while (is_blank(*start) || (start[0] == '\xC2' && start[1] == '\xA0'))
        start += is_blank(*start) ? 1 : 2;
    return start;
}

__attribute__((always_inline)) static inline const char *split(wy_row *restrict row, char separator, bool has_quoting)
{
    row->count = row->filled = 0;
    for (char *at = row->text; at;) {
        char *cell = skip_padding(at, separator), *end;
        if (separator == WY_BLANKS && !*cell)
            break;
        if (row->count == WY_MOST_COLUMNS)
            return "the row has more than 16384 cells; keep only the columns that are needed";
        if (has_quoting && *cell == '"') {
            at = unquote(cell, &end);
            if (at && separator != WY_BLANKS)
                at = skip_padding(at, separator);
            if (!at || !ends_cell(*at, separator))
                return "a cell that opens with a quote does not end with one; close it, and double any quote inside";
        } else {
            at = end = find_end(cell, separator);
        }
        at = *at ? at + 1 : NULL;
        cell = trim(cell, end);
        row->cells[row->count++] = cell;
        if (*cell)
            row->filled = row->count;
    }
    row->cells[row->count] = NULL;
    return NULL;
}

const char *wy_row_split(wy_row *row, const char *record, char separator, bool has_quoting)
{
    memcpy(row->text, record, strlen(record) + 1);
    /* Each kind of separator gets a loop of its own, without the other's tests. */
    return separator == WY_BLANKS ? split(row, WY_BLANKS, has_quoting) : split(row, separator, has_quoting);
}

/* A quote elsewhere, as in 19" rack, is plain text. */
static bool starts_cell(const char *line, const char *at, char separator)
{
    while (at > line && at[-1] == ' ' && separator != WY_BLANKS)
        at--;
    return at == line || (separator ? ends_cell(at[-1], separator) : strchr(WY_SEPARATORS, at[-1]) != NULL);
}

bool wy_line_ends_in_quotes(const char *line, char separator, bool is_open)
{
    for (const char *at = strchr(line, '"'); at; at = strchr(at + 1, '"')) {
        if (is_open && at[1] == '"')
            at++;
        else
            is_open = !is_open && starts_cell(line, at, separator);
    }
    return is_open;
}
