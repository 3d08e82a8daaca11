#include "readers/table/table.h"

#include <inttypes.h>
#include <string.h>

#include "core/names.h"
#include "readers/excerpt.h"
#include "readers/table/state.h"

enum { OPENING_RECORDS = 1000, OPENING_BYTES = 4 * WY_LONGEST_LINE };
/* The 13th of a month shows the order of dates, and these hold twelve days of readings every five seconds. */
enum { SOUGHT_RECORDS = 250000, SOUGHT_BYTES = 32 << 20 };

/* Joins the lines of a record whose first line leaves a quoted cell open. */
static const char *join_lines(wy_table *table, const char *line, GError **error)
{
    g_string_assign(table->joined, line);
    do {
        line = wy_lines_next(table->lines, error);
        if (!line && !wy_lines_sha256(table->lines))
            return NULL;
        if (!line || table->joined->len + 1 + strlen(line) > WY_LONGEST_LINE)
            return wy_fail_row(error, table, "a quote opens here and is not closed; close it or remove it");
        g_string_append(g_string_append_c(table->joined, '\n'), line);
    } while (wy_line_ends_in_quotes(line, table->separator, true));
    return table->joined->str;
}

static const char *read_outside_record(wy_table *table, GError **error)
{
    GError *failure = NULL;
    const char *record = table->read_record(table->reader, table->lines, &table->line, &failure);
    table->has_ended = !record && !failure;
    if (failure && !g_str_has_prefix(failure->message, table->name)) /* as those of the lines do */
        wy_table_blame(table, WY_NO_COLUMN, &failure);
    if (failure)
        g_propagate_error(error, failure);
    return record;
}

/* NULL at the end, which sets `has_ended`, and on failure. */
static const char *read_record(wy_table *table, GError **error)
{
    if (table->read_record)
        return read_outside_record(table, error);
    for (const char *line; (line = wy_lines_next(table->lines, error));) {
        if (*line <= ' ' && !line[strspn(line, " \t")])
            continue;
        table->line = wy_lines_number(table->lines);
        if (table->has_quoting && !wy_table_comment(table, line) &&
            wy_line_ends_in_quotes(line, table->separator, false))
            return join_lines(table, line, error);
        return line;
    }
    table->has_ended = wy_lines_sha256(table->lines) != NULL;
    return NULL;
}

/* Adds records to those that were read ahead, up to so many more and so many bytes. */
static bool read_ahead(wy_table *table, guint records, size_t most_bytes, GError **error)
{
    for (size_t bytes = 0; records-- && bytes < most_bytes;) {
        const char *text = read_record(table, error);
        if (!text && !table->has_ended)
            return false;
        if (!text)
            break;
        wy_table_record record = {table->line, g_strdup(text)};
        g_array_append_val(table->opening, record);
        bytes += strlen(text);
    }
    table->has_ended = false;
    return true;
}

/* Splits a record that was read ahead, unless it is a comment or cannot be split. */
static bool look_ahead(const wy_table *table, guint record, wy_row *row)
{
    const char *text = g_array_index(table->opening, wy_table_record, record).text;
    return !wy_table_comment(table, text) && !wy_row_split(row, text, table->separator, table->has_quoting);
}

bool wy_table_preview(wy_table *table, int column, bool (*is_enough)(void *data, const char *cell), void *data,
                      GError **error)
{
    int64_t line = table->line;
    bool is_read = true;
    wy_row row;
    wy_row_init(&row);
    for (size_t i = table->next, bytes = 0; i < table->next + SOUGHT_RECORDS && bytes < SOUGHT_BYTES; i++) {
        is_read = i < table->opening->len || read_ahead(table, 1, SOUGHT_BYTES, error);
        if (i == table->opening->len ||
            (look_ahead(table, (guint)i, &row) && column < row.count && is_enough(data, row.cells[column])))
            break;
        bytes += strlen(g_array_index(table->opening, wy_table_record, i).text);
    }
    table->line = line;
    wy_row_clear(&row);
    return is_read;
}

bool wy_table_has_labels(wy_table *table, int column)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint rows = 0;
    for (guint i = table->next; i < table->opening->len; i++)
        if (look_ahead(table, i, &table->row) && *wy_table_text(table, column)) {
            g_hash_table_add(seen, g_strdup(wy_table_text(table, column)));
            rows++;
        }
    table->row.count = 0;
    return rows && 2 * g_hash_table_size(seen) <= rows + 1;
}

static void learn_decimal_marks(wy_table *table)
{
    table->column_marks = g_new0(guint8, table->width);
    for (guint i = table->next; i < table->opening->len; i++)
        if (look_ahead(table, i, &table->row))
            wy_table_note_marks(table);
    table->row.count = 0;
}

/* ENTSO-E ends its header with the area, and some utilities with notes, for which the rows have no cell. */
static void learn_least_cells(wy_table *table)
{
    bool is_short = table->columns > 2 && table->next < table->opening->len &&
                    look_ahead(table, table->next, &table->row) && table->row.count == table->columns - 1;
    table->least_cells =
        table->columns - (is_short && wy_fits("^(notes|[A-Z]{3}\\|.*)$", table->names[table->columns - 1]));
    table->row.count = 0;
}

static void clear_record(void *record)
{
    g_free(((wy_table_record *)record)->text);
}

wy_table *wy_table_open(const wy_table_spec *spec, GError **error)
{
    g_autoptr(wy_table) table = g_new(wy_table, 1);
    *table = (wy_table){.name = g_strdup(spec->input.name),
                        .lines = wy_lines_open(&spec->input, error),
                        .read_record = spec->read_record,
                        .reader = spec->reader,
                        .separator = spec->separator,
                        .comment = (char)(spec->comment ? spec->comment : '#'),
                        .has_quoting = !spec->has_no_quoting,
                        .is_ragged = spec->is_ragged,
                        .may_be_cut = spec->may_be_cut,
                        .opening = g_array_new(FALSE, FALSE, sizeof(wy_table_record)),
                        .joined = g_string_new(NULL)};
    g_array_set_clear_func(table->opening, clear_record);
    wy_row_init(&table->row);
    if (!table->lines)
        return NULL;
    if (wy_bytes_is_sheet(wy_lines_bytes(table->lines))) {
        table->separator = ',';
        table->has_quoting = table->is_sheet = true;
    }
    if (!read_ahead(table, OPENING_RECORDS, OPENING_BYTES, error) || !wy_table_find_header(table, spec, error) ||
        !wy_table_find_where(table, error))
        return NULL;
    learn_decimal_marks(table);
    learn_least_cells(table);
    return g_steal_pointer(&table);
}

void wy_table_free(wy_table *table)
{
    if (!table)
        return;
    wy_lines_free(table->lines);
    wy_row_clear(&table->row);
    g_array_unref(table->opening);
    g_string_free(table->joined, TRUE);
    g_strfreev(table->names);
    wy_where_free(table->where);
    g_free(table->where_columns);
    g_free(table->column_marks);
    g_free(table->name);
    g_free(table);
}

static const char *next_record(wy_table *table, GError **error)
{
    if (table->next == table->opening->len)
        return read_record(table, error);
    const wy_table_record *record = &g_array_index(table->opening, wy_table_record, table->next++);
    table->line = record->line;
    return record->text;
}

static bool row_fits(const wy_table *table)
{
    return table->row.count >= table->least_cells && table->row.filled <= table->width;
}

static bool check_width(const wy_table *table, GError **error)
{
    int count = table->row.count;
    if (table->is_ragged || table->is_sheet || row_fits(table) ||
        (table->may_be_cut && count < table->columns && wy_table_is_unended(table)))
        return true;
    return wy_fail_row(error, table, "the row has %d cell%s but the table has %d columns; %s", count,
                       count == 1 ? "" : "s", table->columns,
                       count < table->columns ? "complete the row or remove it"
                                              : "put quotes around any cell that holds the separator");
}

static bool next_row(wy_table *table, GError **error)
{
    for (const char *record; (record = next_record(table, error));) {
        const char *comment = wy_table_comment(table, record);
        const char *fault = wy_row_split(&table->row, comment ? comment : record, table->separator, table->has_quoting);
        if (comment && (fault || *comment == ' ' || table->separator == WY_BLANKS || !row_fits(table)))
            continue;
        if (fault)
            return wy_fail_row(error, table, "%s", fault);
        if (!table->row.filled || (!g_ascii_isdigit(*record) && wy_table_row_is_header(table)))
            continue;
        /* It may be a job called #12 or a spreadsheet's #N/A, which must not vanish. */
        if (comment)
            return wy_fail_row(error, table,
                               "\"%s\" could be a row or a comment; put its first cell in quotes, or a space after "
                               "the %c",
                               wy_excerpt_of(record).text, table->comment);
        return check_width(table, error);
    }
    return false;
}

bool wy_table_next(wy_table *table, GError **error)
{
    while (next_row(table, error))
        if (!table->where || wy_table_keeps_row(table))
            return true;
    table->has_ended = table->has_ended && (!table->where || wy_where_check(table->where, table->name, "row", error));
    return false;
}

bool wy_table_ended(const wy_table *table)
{
    return table->has_ended;
}

const char *wy_table_sha256(const wy_table *table)
{
    return wy_lines_sha256(table->lines);
}

int64_t wy_table_line(const wy_table *table)
{
    return table->line;
}

int wy_table_width(const wy_table *table)
{
    return table->row.count;
}

bool wy_table_is_unended(const wy_table *table)
{
    return table->line == wy_lines_unended(table->lines);
}

void wy_table_blame(const wy_table *table, int column, GError **error)
{
    if (column != WY_NO_COLUMN) {
        const char *text = wy_table_text(table, column);
        wy_excerpt name = wy_excerpt_of(column < table->width ? table->names[column] : "");
        if (*text)
            g_prefix_error(error, "\"%s\" in column \"%s\" ", wy_excerpt_of(text).text, name.text);
        else
            g_prefix_error(error, "the empty cell in column \"%s\" ", name.text);
    }
    g_prefix_error(error, "%s:%" PRId64 ": ", table->name, table->line);
}
