/* Files without a header, and values without times. */
#include <inttypes.h>
#include <string.h>

#include "readers/excerpt.h"
#include "readers/series/parts.h"
#include "readers/table/numeral.h"

/* A bare value has only its place to date it, so a line that is skipped would move every later one. */
static bool check_place(const wy_interval_reader *reader, const wy_interval_row *row, GError **error)
{
    static const char *const like_a_value = "^\\[?(inf|n/?a|null|none)\\]?$|\\d[.,]\\d|^\\PL*$";
    const char *const *names = wy_table_names(reader->table);
    if (names[1] && *names[1])
        return true;
    if (!row->index && reader->layout.has_header && wy_fits(like_a_value, names[0]))
        return wy_fail(error,
                       "%s: \"%s\" could be a heading or the first value; write a number, nan, or a unit such as kW",
                       reader->file->keys.file, wy_excerpt_of(names[0]).text);
    if (row->index && row->line > reader->last_line + 1)
        return wy_fail(error,
                       "%s:%" PRId64 ": the line holds no value; write nan if one is missing, or remove the line",
                       reader->file->keys.file, reader->last_line + 1);
    return true;
}

bool wy_interval_count_time(wy_interval_reader *reader, wy_interval_row *row, GError **error)
{
    if (!check_place(reader, row, error))
        return false;
    reader->last_line = row->line;
    row->utc = reader->file->start_utc + (wy_tick)row->index * reader->file->keys.step;
    return row->utc < wy_days_since_epoch(WY_LAST_YEAR + 1, 1, 1) * WY_DAY ||
           wy_fail_row(error, reader->table, "the row falls after %d; check the start and the step", WY_LAST_YEAR);
}

static bool is_time(const char *cell)
{
    wy_tick utc;
    return strspn(cell, "0123456789") >= 9 || wy_timestamp_parse(cell, NULL, WY_DAY_FIRST, &utc, NULL) ||
           wy_timestamp_parse(cell, NULL, WY_MONTH_FIRST, &utc, NULL);
}

static bool is_value(const char *cell)
{
    wy_numeral numeral;
    return (wy_numeral_scan(cell, &numeral) && !*numeral.rest) || !g_ascii_strcasecmp(cell, "nan");
}

/* Without the columns at the end that are empty in every row. */
static guint filled_width(wy_table *table)
{
    const char *const *cells = wy_table_names(table);
    guint filled = 0, count = g_strv_length((GStrv)cells);
    for (guint i = 0; i < count; i++)
        filled = *cells[i] ? i + 1 : filled;
    while (filled < count && wy_table_next(table, NULL))
        for (guint i = filled; i < count; i++)
            filled = *wy_table_text(table, (int)i) ? i + 1 : filled;
    return filled;
}

/* Such a row starts with a time, or is one value. */
guint wy_headerless_width(const char *opening, char *separator)
{
    const char *last_line = strrchr(opening, '\n');
    g_autofree char *text = g_utf8_make_valid(opening, last_line ? last_line - opening : -1);
    guint width = 0;
    for (const char *tried = "\t;|,"; *tried && width < 2; tried++) {
        wy_table_spec spec = {.input = {"", text}, .separator = *tried, .is_ragged = true};
        g_autoptr(wy_table) table = wy_table_open(&spec, NULL);
        const char *const *cells = table ? wy_table_names(table) : NULL;
        bool has_time = cells && cells[1] && is_time(cells[0]);
        if (has_time || (cells && !width && is_value(cells[0]) && filled_width(table) == 1)) {
            guint filled = has_time ? filled_width(table) : 1;
            width = has_time ? MAX(filled, 2) : 1;
            *separator = *tried;
        }
    }
    return width;
}
