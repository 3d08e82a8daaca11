/* Finds a table's header among whatever stands above it, and columns by their names. */
#include <string.h>

#include "core/names.h"
#include "readers/excerpt.h"
#include "readers/table/numeral.h"
#include "readers/table/state.h"

/* A header that is written as a comment stands at most this many records above the first row. */
enum { MOST_COMMENTS_BETWEEN = 8 };

/* One way to read one of the opening records. */
typedef struct {
    guint record;
    char separator;
    int score; /* how much it looks like the header; 0 if not at all */
} candidate;

static bool is_same_name(const char *a, const char *b)
{
    for (;; a++, b++) {
        while (*a == ' ' || *a == '_' || *a == '\n')
            a++;
        while (*b == ' ' || *b == '_' || *b == '\n')
            b++;
        if (!*a || g_ascii_tolower(*a) != g_ascii_tolower(*b))
            return !*a && !*b;
    }
}

int wy_column_among(const char *const *names, const char *name)
{
    int similar = WY_NO_COLUMN;
    for (int i = 0; names[i]; i++) {
        if (!strcmp(names[i], name))
            return i;
        if (similar == WY_NO_COLUMN && is_same_name(names[i], name))
            similar = i;
    }
    return similar;
}

char *wy_column_hint(const char *const *names, const char *name)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (; *names; names++)
        if (**names)
            g_strv_builder_add(builder, wy_excerpt_of(*names).text);
    g_auto(GStrv) known = g_strv_builder_end(builder);
    return wy_name_hint(name, (const char *const *)known);
}

const char *const *wy_table_names(const wy_table *table)
{
    return (const char *const *)table->names;
}

int wy_table_column(const wy_table *table, const char *name)
{
    return wy_column_among(wy_table_names(table), name);
}

static bool has_number(const char *const *cells)
{
    wy_numeral numeral;
    for (; *cells; cells++)
        if (wy_numeral_scan(*cells, &numeral))
            return true;
    return false;
}

bool wy_table_row_is_header(const wy_table *table)
{
    if (table->row.filled != table->columns)
        return false;
    for (int i = 0; i < table->columns; i++)
        if (!is_same_name(table->row.cells[i], table->names[i]))
            return false;
    /* Where columns are named 1, 2 and so on, a row may well hold those values. */
    return !has_number(WY_NAMES(table->names[0]));
}

static const char *record_text(const wy_table *table, guint record)
{
    return g_array_index(table->opening, wy_table_record, record).text;
}

/* Splits a record into the table's row, less any comment sign. NULL if that gives no cells. */
static const char *const *split(wy_table *table, guint record, char separator)
{
    const char *text = record_text(table, record), *comment = wy_table_comment(table, text);
    if (wy_row_split(&table->row, comment ? comment : text, separator, table->has_quoting) || !table->row.filled)
        return NULL;
    return (const char *const *)table->row.cells;
}

/* The first record from `record` on that is no comment, or the number of records. */
static guint skip_comments(const wy_table *table, guint record)
{
    while (record < table->opening->len && wy_table_comment(table, record_text(table, record)))
        record++;
    return record;
}

/* A title or a comment may have the right words by chance, so it counts as a header only above a row that fits. */
static bool stands_above_rows(wy_table *table, candidate header)
{
    bool is_comment = wy_table_comment(table, record_text(table, header.record));
    if (table->separator ? !is_comment : !is_comment && header.separator != WY_BLANKS && table->row.filled > 1)
        return true;
    int columns = table->row.filled;
    guint below = skip_comments(table, header.record + 1);
    if (below == table->opening->len || below - header.record > MOST_COMMENTS_BETWEEN)
        return !is_comment;
    for (const char *mark = ",;"; header.separator == WY_BLANKS && !table->separator && *mark; mark++)
        if (strchr(record_text(table, header.record), *mark) && strchr(record_text(table, below), *mark))
            return false; /* the blanks are within their cells */
    const char *const *cells = split(table, below, header.separator);
    return table->is_ragged || (cells && table->row.count == columns && has_number(cells));
}

static int count_missing(const char *const *names, const char *const *required)
{
    int missing = 0;
    for (; required && *required; required++)
        missing += wy_column_among(names, *required) == WY_NO_COLUMN;
    return missing;
}

static bool is_header(wy_table *table, const wy_table_spec *spec, candidate header)
{
    const char *const *names = split(table, header.record, header.separator);
    return (spec->required || spec->check_header) && names && !count_missing(names, spec->required) &&
           (!spec->check_header || spec->check_header(spec->data, names, NULL)) && stands_above_rows(table, header);
}

/* Required names count most, then being no comment, a true separator, words rather than numbers, and width. */
static int score(wy_table *table, const wy_table_spec *spec, candidate header)
{
    const char *const *names = split(table, header.record, header.separator);
    if (!names)
        return 0;
    int found = count_missing((const char *const[]){NULL}, spec->required) - count_missing(names, spec->required);
    int width = table->row.filled;
    bool is_plain = !wy_table_comment(table, record_text(table, header.record));
    bool is_separated = header.separator != WY_BLANKS && width > 1;
    return (MIN(found, 255) * 8 + is_plain * 4 + is_separated * 2 + !has_number(names)) * (WY_MOST_COLUMNS + 1) + width;
}

/* The header among the records from `next` to `end`, or else the likeliest. */
static candidate search(wy_table *table, const wy_table_spec *spec, guint end)
{
    const char *separators = table->separator ? (char[]){table->separator, '\0'} : WY_SEPARATORS;
    candidate best = {0};
    for (guint record = table->next; record < end; record++)
        for (const char *separator = separators; *separator; separator++) {
            candidate header = {record, *separator};
            header.score = score(table, spec, header);
            if (is_header(table, spec, header))
                return header;
            if (header.score > best.score)
                best = header;
        }
    return best;
}

/* For a file without a header: the first separator that gives the first row its width, or else `likeliest`. */
static char fitting_separator(wy_table *table, guint record, char likeliest)
{
    for (const char *separator = WY_SEPARATORS; *separator && !table->separator; separator++)
        if (split(table, record, *separator) && table->row.count >= table->width && table->row.filled <= table->width &&
            (*separator != ',' || !strpbrk(record_text(table, record), ";\t")))
            return *separator;
    return likeliest;
}

static void take_names(wy_table *table, const char *const *names)
{
    table->names = g_strdupv((GStrv)names);
    table->width = table->columns = (int)g_strv_length(table->names);
    while (table->columns && !*names[table->columns - 1])
        table->columns--;
}

static bool check_unique(const wy_table *table, const char *const *wanted, GError **error)
{
    for (; wanted && *wanted; wanted++) {
        int exact = 0, similar = 0;
        for (int i = 0; i < table->columns; i++) {
            exact += !strcmp(table->names[i], *wanted);
            similar += is_same_name(table->names[i], *wanted);
        }
        if (similar > 1 && exact != 1)
            return wy_fail_row(error, table, "%d columns are named \"%s\"; rename all but one", similar, *wanted);
    }
    return true;
}

static bool check_names(const wy_table *table, const wy_table_spec *spec, GError **error)
{
    const char *const *names = wy_table_names(table);
    bool passes =
        !count_missing(names, spec->required) && (!spec->check_header || spec->check_header(spec->data, names, NULL));
    if (passes)
        return check_unique(table, spec->required, error) && check_unique(table, spec->optional, error);

    if (!spec->header && has_number(WY_NAMES(names[0])))
        return wy_fail_row(error, table, "the table has no header; add a line above this one that names the columns");
    for (const char *const *name = spec->required; name && *name; name++)
        if (wy_table_column(table, *name) == WY_NO_COLUMN) {
            g_autofree char *hint = wy_column_hint(names, *name);
            return wy_fail_row(error, table, "there is no column \"%s\"; %s", *name, hint);
        }
    if (spec->check_header)
        spec->check_header(spec->data, names, error);
    return wy_fail_in_row(error, table);
}

/* Excel reads and writes a first line such as sep=; */
static void take_separator_line(wy_table *table)
{
    const char *text = table->opening->len ? record_text(table, 0) : "";
    text += *text == '"';
    if (g_ascii_strncasecmp(text, "sep=", 4) || !text[4] || !strchr(WY_SEPARATORS, text[4]))
        return;
    table->separator = text[4];
    table->next = 1;
}

/* The search passes over a line that it cannot split, which may well be the header. */
static bool check_width(wy_table *table, guint end, GError **error)
{
    for (guint record = table->next; record < end; record++)
        for (const char *separator = WY_SEPARATORS; *separator; separator++) {
            const char *fault = wy_row_split(&table->row, record_text(table, record), *separator, table->has_quoting);
            if (fault && table->row.count == WY_MOST_COLUMNS) {
                table->line = g_array_index(table->opening, wy_table_record, record).line;
                return wy_fail_row(error, table, "%s", fault);
            }
        }
    return true;
}

bool wy_table_find_header(wy_table *table, const wy_table_spec *spec, GError **error)
{
    take_separator_line(table);
    bool is_searched = !spec->header && (spec->required || spec->check_header);
    guint end = table->opening->len;
    if (!is_searched) {
        table->next = skip_comments(table, table->next);
        end = MIN(end, table->next + 1);
    }
    candidate header = search(table, is_searched ? spec : &(wy_table_spec){0}, end);
    bool is_found = header.score && is_header(table, spec, header);
    if (!is_found && !check_width(table, MIN(header.record + 1, end), error))
        return false;
    if (!header.score)
        return wy_fail(error, "%s is empty, or holds no table; check that it is the right file and was written in full",
                       table->name);

    table->line = g_array_index(table->opening, wy_table_record, header.record).line;
    if (spec->header) {
        take_names(table, spec->header);
        table->separator = fitting_separator(table, header.record, header.separator);
    } else {
        take_names(table, split(table, header.record, header.separator));
        table->separator = header.separator;
        table->next = header.record + 1;
        if (spec->may_have_units)
            wy_table_take_units(table);
    }
    return check_names(table, spec, error);
}
