#include "readers/table/xlsx/sheet.h"

#include <string.h>

#include "readers/table/xlsx/merges.h"
#include "readers/table/xlsx/values.h"

#define NO_VALUE "a formula without a stored value (open and save the workbook)"
enum { LONGEST_ROW = 1 << 20 };

typedef struct {
    char *text;
    int last_row;
} merged_cell;

struct wy_xlsx_sheet {
    const wy_xlsx_book *book;
    wy_xlsx_part *part;
    GHashTable *merges;  /* NULL while the sheet is only looked into */
    merged_cell *merged; /* for each column, the last that began there */
    wy_xlsx_dates dates;
    bool has_ended;

    GString *lines;
    size_t delivered, line_start;
    int line, commas; /* the line that is being written, and those on it so far */
    int written;      /* its columns so far */
    int width;        /* the most columns of any line */

    wy_xlsx_place place; /* of the cell at hand */
    char type[12];
    guint8 shows;
    bool has_formula, has_value;
    wy_xlsx_runs runs;
};

static bool begin_row(wy_xlsx_sheet *sheet, const char *number, GError **error)
{
    guint64 row = number ? g_ascii_strtoull(number, NULL, 10) : sheet->place.row + 1U;
    if (row <= (guint64)sheet->place.row || row > WY_XLSX_ROWS)
        return wy_fail(error, "the row after row %d is out of place", sheet->place.row);
    sheet->place = (wy_xlsx_place){(int)row, -1};
    return true;
}

static bool begin_cell(wy_xlsx_sheet *sheet, const wy_xml_element *element, GError **error)
{
    const char *name = wy_xml_attribute(element, "r"), *type = wy_xml_attribute(element, "t");
    wy_xlsx_place place = {.column = sheet->place.column + 1};
    if ((name && !wy_xlsx_take_place(&name, &place)) || place.column <= sheet->place.column ||
        place.column >= WY_XLSX_COLUMNS || sheet->place.row < sheet->line)
        return wy_fail(error, "a cell of row %d is out of place", sheet->place.row);
    sheet->place.column = place.column;
    g_strlcpy(sheet->type, type ? type : "n", sizeof sheet->type);
    const char *style_text = wy_xml_attribute(element, "s");
    guint64 style = style_text ? g_ascii_strtoull(style_text, NULL, 10) : 0;
    sheet->shows = style < sheet->book->styles->len ? sheet->book->styles->data[style] : 0;
    sheet->has_formula = sheet->has_value = false;
    g_string_truncate(sheet->runs.text, 0);
    return true;
}

static bool on_open(void *data, const wy_xml_element *element, GError **error)
{
    wy_xlsx_sheet *sheet = data;
    if (g_str_equal(element->name, "c"))
        return begin_cell(sheet, element, error);
    if (g_str_equal(element->name, "row") && !sheet->has_ended)
        return begin_row(sheet, wy_xml_attribute(element, "r"), error);
    if (g_str_equal(element->name, "is"))
        g_string_truncate(sheet->runs.text, 0); /* some programs write a value as well */
    sheet->has_formula |= g_str_equal(element->name, "f");
    wy_xlsx_runs_open(&sheet->runs, element->name);
    return true;
}

/* A program that cannot work out formulas stores nothing for them, or a 0. */
static bool take_value(wy_xlsx_sheet *sheet, const char *value, GError **error)
{
    const wy_xlsx_book *book = sheet->book;
    GString *text = g_string_truncate(sheet->runs.text, 0);
    sheet->has_value = (*value || g_str_equal(sheet->type, "str")) &&
                       !(sheet->has_formula && book->is_uncalculated && g_str_equal(value, "0"));
    if (!*value)
        return true;
    if (g_str_equal(sheet->type, "s")) {
        guint64 index = g_ascii_strtoull(value, NULL, 10);
        if (index >= book->text_count)
            return wy_fail(error, "a text of row %d is missing", sheet->place.row);
        g_string_append(text, book->letters + book->starts[index]);
    } else if (g_str_equal(sheet->type, "b")) {
        g_string_append(text, strchr("1t", *value) ? "TRUE" : "FALSE");
    } else if (g_str_equal(sheet->type, "n") && !strpbrk(value, "\r\n")) {
        wy_xlsx_spell(text, value, sheet->shows, &sheet->dates);
    } else {
        return wy_xlsx_append_text(text, value, error);
    }
    return true;
}

/* Only "# " makes a comment of a row, so that #N/A or #12 in its first cell does not. */
static bool write_cell(wy_xlsx_sheet *sheet, int column, const char *text, GError **error)
{
    GString *lines = sheet->lines;
    for (; sheet->commas < column; sheet->commas++)
        g_string_append_c(lines, ',');
    const char *start = text + strspn(text, " ");
    bool is_comment = !column && *start == '#' && (!start[1] || start[1] == ' ');
    if (is_comment || (*start != '#' && !strpbrk(text, ",\""))) {
        g_string_append(lines, text);
    } else {
        g_string_append_c(lines, '"');
        for (const char *at = text; *at; at++)
            g_string_append_len(lines, *at == '"' ? "\"\"" : at, *at == '"' ? 2 : 1);
        g_string_append_c(lines, '"');
    }
    sheet->written = column + 1;
    return lines->len - sheet->line_start <= LONGEST_ROW ||
           wy_fail(error, "row %d is longer than %d MiB", sheet->line, LONGEST_ROW >> 20);
}

/* Starts the row's line if need be, and writes the cells before `column` that a merge from above covers. */
static bool write_up_to(wy_xlsx_sheet *sheet, int column, GError **error)
{
    for (; sheet->line < sheet->place.row; sheet->line++)
        sheet->line_start = g_string_append_c(sheet->lines, '\n')->len;
    for (int i = sheet->written; sheet->merged && i < column; i++)
        if (sheet->merged[i].last_row >= sheet->line && !write_cell(sheet, i, sheet->merged[i].text, error))
            return false;
    return true;
}

static bool end_cell(wy_xlsx_sheet *sheet, GError **error)
{
    const char *text = sheet->has_formula && !sheet->has_value ? NO_VALUE : sheet->runs.text->str;
    int column = sheet->place.column;
    if (!text[strspn(text, " ")] || column < sheet->written)
        return true;
    int last_row = sheet->merges ? wy_xlsx_merge_end(sheet->merges, sheet->place) : 0;
    if (last_row) {
        sheet->merged = sheet->merged ? sheet->merged : g_new0(merged_cell, WY_XLSX_COLUMNS);
        g_free(sheet->merged[column].text);
        sheet->merged[column] = (merged_cell){g_strdup(text), last_row};
    }
    sheet->width = MAX(sheet->width, column + 1);
    return write_up_to(sheet, column, error) && write_cell(sheet, column, text, error);
}

/* A row that holds anything gets as many cells as the widest before it. */
static bool end_row(wy_xlsx_sheet *sheet, GError **error)
{
    if (!sheet->written)
        return true;
    if (!write_up_to(sheet, sheet->width, error) || !write_cell(sheet, sheet->width - 1, "", error))
        return false;
    sheet->line_start = g_string_append_c(sheet->lines, '\n')->len;
    sheet->line++;
    sheet->written = sheet->commas = 0;
    return true;
}

static bool on_close(void *data, const char *name, const char *text, GError **error)
{
    wy_xlsx_sheet *sheet = data;
    if (g_str_equal(name, "v"))
        return take_value(sheet, text, error);
    if (g_str_equal(name, "c"))
        return end_cell(sheet, error);
    if (g_str_equal(name, "row"))
        return end_row(sheet, error);
    sheet->has_value |= g_str_equal(name, "is");
    sheet->has_ended |= g_str_equal(name, "sheetData"); /* the anchors of pictures have a `row` too */
    return wy_xlsx_runs_close(&sheet->runs, name, text, error);
}

/* Takes over `merges`. */
static wy_xlsx_sheet *open_tab(const wy_xlsx_book *book, const wy_xlsx_tab *tab, GHashTable *merges, GError **error)
{
    g_autoptr(wy_xlsx_sheet) sheet = g_new(wy_xlsx_sheet, 1);
    *sheet = (wy_xlsx_sheet){book,
                             .merges = merges,
                             .dates = {book->is_from_1904},
                             .line = 1,
                             .lines = g_string_new(NULL),
                             .runs = {g_string_new(NULL)}};
    sheet->part = wy_xlsx_part_open(book->zip, tab->path, &(wy_xml_handlers){on_open, on_close}, sheet, error);
    return sheet->part ? g_steal_pointer(&sheet) : NULL;
}

bool wy_xlsx_sheet_is_filled(const wy_xlsx_book *book, const wy_xlsx_tab *tab, bool *is_filled, GError **error)
{
    g_autoptr(wy_xlsx_sheet) sheet = open_tab(book, tab, NULL, error);
    gssize count = sheet ? wy_xlsx_sheet_read(sheet, &(char){0}, 1, error) : -1;
    *is_filled = count > 0;
    return count >= 0;
}

wy_xlsx_sheet *wy_xlsx_sheet_open(const wy_xlsx_book *book, const wy_xlsx_tab *tab, GError **error)
{
    GHashTable *merges = wy_xlsx_merges_read(book->zip, tab->path, error);
    return merges ? open_tab(book, tab, merges, error) : NULL;
}

void wy_xlsx_sheet_free(wy_xlsx_sheet *sheet)
{
    if (!sheet)
        return;
    wy_xlsx_part_free(sheet->part);
    g_clear_pointer(&sheet->merges, g_hash_table_unref);
    for (int i = 0; sheet->merged && i < WY_XLSX_COLUMNS; i++)
        g_free(sheet->merged[i].text);
    g_free(sheet->merged);
    g_string_free(sheet->lines, TRUE);
    g_string_free(sheet->runs.text, TRUE);
    g_free(sheet);
}

gssize wy_xlsx_sheet_read(wy_xlsx_sheet *sheet, char *buffer, size_t most, GError **error)
{
    if (sheet->delivered == sheet->line_start) {
        g_string_erase(sheet->lines, 0, (gssize)sheet->delivered);
        sheet->delivered = sheet->line_start = 0;
    }
    for (bool is_drained = false; !sheet->line_start && sheet->part;) {
        if (!wy_xlsx_part_step(sheet->part, &is_drained, error))
            return -1;
        if (is_drained)
            g_clear_pointer(&sheet->part, wy_xlsx_part_free);
    }
    size_t count = MIN(most, sheet->line_start - sheet->delivered);
    memcpy(buffer, sheet->lines->str + sheet->delivered, count);
    sheet->delivered += count;
    return (gssize)count;
}
