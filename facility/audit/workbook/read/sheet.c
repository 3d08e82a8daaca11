/* The rows of a file, and what is wrong with them. */
#include "facility/audit/workbook/read/sheet.h"

#include <inttypes.h>

#include "core/names.h"
#include "readers/excerpt.h"

enum { MOST_PROBLEMS = 100, MOST_WARNINGS = 100 };

static bool is_full(const wy_workbook *book, wy_workbook_file file)
{
    return book->problem_counts[file] > MOST_PROBLEMS;
}

static void note_problem(wy_workbook *book, wy_workbook_file file, const char *text)
{
    if (is_full(book, file))
        return;
    book->problem_counts[file]++;
    g_ptr_array_add(book->problems, is_full(book, file)
                                        ? g_strdup_printf("%s: there are more problems; mend these %d first",
                                                          book->paths[file], MOST_PROBLEMS)
                                        : g_strdelimit(g_strdup(text), "\n", ' '));
}

static char *at_row(const wy_workbook *book, wy_citation row, const char *text)
{
    return row.line ? g_strdup_printf("%s:%" PRId64 ": %s", book->paths[row.file], row.line, text)
                    : g_strdup_printf("%s: %s", book->paths[row.file], text);
}

void wy_reject(wy_workbook *book, wy_citation row, const char *format, ...)
{
    WY_FORMAT_INTO(cause, format);
    g_autofree char *text = at_row(book, row, cause);
    note_problem(book, row.file, text);
}

void wy_warn_of_row(wy_result *notes, const wy_workbook *book, wy_citation row, const char *format, ...)
{
    WY_FORMAT_INTO(cause, format);
    g_autofree char *text = at_row(book, row, cause);
    wy_result_warn(notes, "%s",
                   notes->given_warnings->len < MOST_WARNINGS ? text : "there are more warnings than these");
}

void wy_reject_cell(wy_sheet *sheet, const char *column, const char *format, ...)
{
    WY_FORMAT_INTO(cause, format);
    g_autoptr(GError) error = g_error_new_literal(WY_ERROR, WY_BAD_INPUT, cause);
    wy_table_blame(sheet->table, wy_table_column(sheet->table, column), &error);
    note_problem(sheet->book, sheet->file, error->message);
}

wy_citation wy_sheet_row(const wy_sheet *sheet)
{
    return (wy_citation){sheet->file, wy_table_line(sheet->table)};
}

/* A mistyped optional column would otherwise pass for a blank one. */
static void check_columns(const wy_sheet *sheet, const wy_sheet_spec *spec)
{
    for (const char *const *name = wy_table_names(sheet->table); *name; name++) {
        if (!**name || wy_column_among(spec->required, *name) >= 0 || wy_column_among(spec->optional, *name) >= 0)
            continue;
        g_autofree char *hint = wy_name_hint(*name, spec->optional);
        wy_warn_of_row(sheet->book->notes, sheet->book, wy_sheet_row(sheet), "the column \"%s\" is not read; %s",
                       wy_excerpt_of(*name).text, hint);
    }
}

static bool read_rows(wy_sheet *sheet, const wy_sheet_spec *spec, GError **error)
{
    check_columns(sheet, spec);
    for (size_t rows = 0; !is_full(sheet->book, sheet->file) && wy_table_next(sheet->table, error); rows++) {
        if (rows == spec->most_rows)
            return wy_fail_row(error, sheet->table, "the file has more than %zu rows; merge some", spec->most_rows);
        spec->read_row(sheet);
    }
    return wy_table_ended(sheet->table);
}

void wy_sheet_read(wy_workbook *book, const wy_sheet_spec *spec)
{
    const char *path = book->paths[spec->file];
    const char *sheet = book->sheets[spec->file];
    if (spec->file >= WY_PUE_FILE &&
        (book->xlsx ? !sheet : !g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))) {
        book->is_whole[spec->file] = true;
        return;
    }
    g_autoptr(GError) error = NULL;
    const char *stored = book->xlsx ? book->xlsx : path;
    g_autoptr(wy_bytes) bytes = wy_bytes_open(&(wy_input){stored, .select = {sheet}}, &error);
    wy_table_spec table_spec = {{path, .opened = bytes}, spec->required, spec->optional};
    g_autoptr(wy_table) table = bytes ? wy_table_open(&table_spec, &error) : NULL;
    wy_file_keys keys = WY_FILE_KEYS(.lead = "--", .usual_zone = book->zone);
    keys.date_order = book->date_order;
    g_autoptr(wy_times) times = table ? wy_times_new(table, &keys) : NULL;
    book->is_whole[spec->file] =
        table && read_rows(&(wy_sheet){book, spec->file, table, spec->data, times}, spec, &error);
    if (error)
        note_problem(book, spec->file, error->message);
    if (book->is_whole[spec->file])
        wy_result_add_source(book->notes,
                             (wy_source){wy_workbook_file_names[spec->file], stored, wy_table_sha256(table), "user"});
}

bool wy_cell_is_blank(const wy_sheet *sheet, const char *column)
{
    return wy_table_is_missing(sheet->table, wy_table_column(sheet->table, column));
}

bool wy_cell_require(wy_sheet *sheet, const char *column)
{
    bool is_blank = wy_cell_is_blank(sheet, column);
    if (is_blank)
        wy_reject(sheet->book, wy_sheet_row(sheet), "%s is blank; fill it in or remove the row", column);
    return !is_blank;
}

const char *wy_cell_text(wy_sheet *sheet, const char *column)
{
    int index = wy_table_column(sheet->table, column);
    return wy_table_is_missing(sheet->table, index)
               ? ""
               : g_string_chunk_insert_const(sheet->book->strings, wy_table_text(sheet->table, index));
}

double wy_cell_number(wy_sheet *sheet, const char *column, double least, double most)
{
    int index = wy_table_column(sheet->table, column);
    if (wy_table_is_missing(sheet->table, index))
        return NAN;
    g_autoptr(GError) error = NULL;
    double value;
    if (!wy_table_number(sheet->table, index, &value, &error))
        note_problem(sheet->book, sheet->file, error->message);
    else if (value < 0 && least == 0)
        wy_reject_cell(sheet, column, "is negative; fix the cell, or leave it blank if it is not known");
    else if (value < least || value > most)
        wy_reject_cell(sheet, column, "is outside %g to %g; check its unit", least, most);
    else
        return value;
    return NAN;
}

double wy_cell_fraction(wy_sheet *sheet, const char *column, bool in_percent, double most)
{
    if (wy_cell_is_blank(sheet, column))
        return NAN;
    g_autoptr(GError) error = NULL;
    double value;
    const char *unit;
    if (!wy_table_quantity(sheet->table, wy_table_column(sheet->table, column), &value, &unit, &error)) {
        note_problem(sheet->book, sheet->file, error->message);
        return NAN;
    }
    value /= in_percent || *unit ? 100 : 1;
    if (*unit && !g_str_equal(unit, "%"))
        wy_reject_cell(sheet, column, "is not a fraction or a percentage; write it as 0.8 or 80%%");
    else if (value < 0 || value > most)
        wy_reject_cell(sheet, column, "is %g %%, outside 0 to %g %%; write it as 0.8 or 80%%", 100 * value, 100 * most);
    else
        return value;
    return NAN;
}

wy_tick wy_cell_time(wy_sheet *sheet, const char *column, wy_tick if_blank)
{
    int index = wy_table_column(sheet->table, column);
    if (wy_table_is_missing(sheet->table, index))
        return if_blank;
    wy_workbook *book = sheet->book;
    g_autoptr(GError) error = NULL;
    if (wy_times_date(sheet->times, index, &sheet->moment, &error))
        return wy_moment_utc(&sheet->moment) - book->period.start_utc;
    note_problem(book, sheet->file, error->message);
    return WY_BAD_TIME;
}

bool wy_cell_span(wy_sheet *sheet, const char *from_column, const char *to_column, wy_tick *from, wy_tick *to)
{
    *from = wy_cell_time(sheet, from_column, -WY_NEVER);
    *to = wy_cell_time(sheet, to_column, WY_NEVER);
    if (*from == WY_BAD_TIME || *to == WY_BAD_TIME)
        return false;
    if (*to <= *from)
        wy_reject_cell(sheet, to_column, "is not after %s; an end is exclusive, so set a later one", from_column);
    return *to > *from;
}

int wy_cell_choice(wy_sheet *sheet, const char *column, const char *const *names, int count)
{
    if (wy_cell_is_blank(sheet, column))
        return count;
    const char *text = wy_table_text(sheet->table, wy_table_column(sheet->table, column));
    g_autofree char *hyphenated = g_strdelimit(g_strdup(text), " _", '-');
    for (int i = 0; i < count; i++)
        if (!g_ascii_strcasecmp(hyphenated, names[i]))
            return i;
    g_autofree const char **known = g_new0(const char *, count + 1);
    g_autofree char *hint = wy_name_hint(text, memcpy(known, names, (size_t)count * sizeof *names));
    wy_reject_cell(sheet, column, "is unknown; %s", hint);
    return -1;
}

wy_citation wy_sheet_cite(wy_sheet *sheet, const char *about)
{
    wy_citation cite = wy_sheet_row(sheet);
    int label = wy_cell_choice(sheet, "label", wy_evidence_names, WY_UNLABELLED);
    cite.about = about;
    cite.label = label < 0 ? WY_UNLABELLED : (wy_evidence)label;
    cite.source = wy_cell_text(sheet, "source_url");
    cite.owner = wy_cell_text(sheet, "owner");
    cite.date = "";
    wy_tick dated =
        wy_cell_time(sheet, wy_cell_is_blank(sheet, "source_date") ? "review_date" : "source_date", WY_NEVER);
    if (dated != WY_NEVER && dated != WY_BAD_TIME) {
        wy_tick utc = sheet->book->period.start_utc + dated;
        wy_label local = wy_time_text(utc + wy_zone_offset(sheet->book->zone, utc));
        cite.date = g_string_chunk_insert_len(sheet->book->strings, local.text, sizeof "2018-01-01" - 1);
    }
    g_array_append_val(sheet->book->citations, cite);
    return cite;
}
