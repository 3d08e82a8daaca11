/* Reads the rows of a table of times and values into batches. */
#include <math.h>
#include <string.h>

#include "core/units.h"
#include "readers/excerpt.h"
#include "readers/series/parts.h"

enum { MOST_HINTED_IDS = 20, LONGEST_HEADING = 200 };

/* For a file with a row for each meter and time. */
typedef struct {
    GHashTable *batches; /* the first of each id */
    GPtrArray *others;   /* the first few ids that no column has */
} meter_ids;

/* A name that the header has twice would leave in doubt which column was read. */
static bool check_unique(const wy_interval_reader *r, GError **error)
{
    const char *const *names = wy_table_names(r->table);
    for (size_t i = 0; i <= r->file->column_count; i++) {
        int index = i ? r->layout.values[i - 1] : r->layout.time;
        if (index != WY_NO_COLUMN && g_strv_contains(names + index + 1, names[index]) && !(i && r->layout.day.per_day))
            return wy_fail_row(error, r->table, "several columns are named \"%s\"; rename all but one",
                               wy_excerpt_of(names[index]).text);
    }
    return true;
}

static bool open_table(wy_interval_reader *r, const char *opening, GError **error)
{
    const wy_file_keys *keys = &r->file->keys;
    wy_table_spec spec = {{keys->file, .opened = r->bytes},
                          .check_header = wy_interval_find_columns,
                          .data = &r->layout,
                          .may_have_units = !keys->start};
    g_autofree char *first = g_utf8_make_valid(opening, (gssize)strcspn(opening, "\r\n"));
    if (keys->start && wy_fits("^\uFEFF?#(N/A|[A-Z/0]+[!?])$", first))
        return wy_fail(error, "%s:1: a spreadsheet's error would be skipped as a comment; write a number or nan",
                       keys->file);
    guint width = wy_headerless_width(opening, &spec.separator);
    if (width == 1 && !keys->start)
        return wy_fail(error, "%s has values but no times; add a column of times%s", keys->file,
                       g_strcmp0(keys->lead, "--") ? "" : ", or give --start and --step");
    g_auto(GStrv) numbers = g_new0(char *, width + 1);
    for (guint i = 0; i < width; i++)
        numbers[i] = g_strdup_printf("%u", i + 1);
    r->layout.has_header = !width;
    spec.header = width ? (const char *const *)numbers : NULL;
    r->table = wy_table_open(&spec, error);
    r->times = r->table ? wy_times_new(r->table, keys) : NULL;
    if (r->times)
        wy_times_name_zone_key(r->times, wy_interval_zone_key(keys));
    return r->table && check_unique(r, error);
}

static void take_headings(const wy_interval_reader *r)
{
    const wy_interval_file *file = r->file;
    const char *const *names = wy_table_names(r->table);
    g_autofree char *above = wy_table_preamble(r->table, WY_UNIT_HEADINGS);
    for (size_t i = 0; i < file->column_count; i++) {
        wy_interval_column *column = &file->columns[i];
        const char *name = r->layout.has_header ? names[r->layout.values[i]] : NULL;
        bool is_above = above && !(name && wy_interval_unit(column, name)) && wy_interval_unit(column, above);
        column->heading = is_above ? g_strdup_printf("%s (%s)", name ? name : "", above) : g_strdup(name);
        if (!column->unit && column->heading)
            column->unit = wy_interval_unit(column, column->heading);
    }
    if (r->layout.passed_over != WY_NO_COLUMN)
        wy_result_warn(file->notes, "%s: \"%s\" is read, and \"%s\" is left out; %s picks another column",
                       file->keys.file, wy_excerpt_of(names[r->layout.values[0]]).text,
                       wy_excerpt_of(names[r->layout.passed_over]).text, wy_setting(file->keys.lead, "column").text);
}

static bool is_flagged(const wy_interval_reader *r, const wy_interval_column *column, int index)
{
    for (const char *const *flag = column->flags; index != WY_NO_COLUMN && *flag; flag++)
        if (!g_ascii_strcasecmp(*flag, wy_table_text(r->table, index)))
            return true;
    return false;
}

/* What a column such as `hours` says of the row's length, or 0. */
static wy_tick stated_length(const wy_interval_reader *r)
{
    double value, unit_s = wy_time_unit_s(wy_heading_split(wy_table_names(r->table)[r->layout.length]).unit);
    if (isnan(unit_s) ? !wy_table_duration(r->table, r->layout.length, &value, NULL)
                      : !wy_table_number(r->table, r->layout.length, &value, NULL))
        return 0;
    value *= isnan(unit_s) ? 1 : unit_s;
    return value > 0 && value < wy_seconds(WY_LONGEST) ? llround(value) * WY_SECOND : 0;
}

static bool read_row(wy_interval_reader *r, wy_batch *own, GError **error)
{
    const wy_file_keys *keys = &r->file->keys;
    wy_moment moment = {0};
    if (!keys->start && !wy_times_moment(r->times, r->layout.time, &moment, error))
        return false;
    wy_interval_row row = {wy_moment_utc(&moment), moment.length, wy_table_line(r->table),
                           .repeat = (int32_t)moment.repeat, (uint32_t)own->count};
    if (keys->start && !wy_interval_count_time(r, &row, error))
        return false;
    if (own->labels)
        wy_labels_note(own->labels, row.utc);
    if (r->layout.day.per_day)
        return wy_interval_read_day(r, own, &moment, error);
    row.length = r->layout.length == WY_NO_COLUMN ? row.length : stated_length(r);
    if (!wy_interval_add_row(r, own, row, error))
        return false;
    bool is_empty = true;
    for (size_t i = own->first; i < own->end; i++) {
        double *value = &r->columns[i].values[row.index];
        r->columns[i].is_flagged[row.index] = is_flagged(r, &r->file->columns[i], r->layout.flags[i]);
        if (!wy_interval_read_value(r, i, r->layout.values[i], value, error))
            return false;
        is_empty &= isnan(*value) || *value == 0;
    }
    /* Some files keep an empty row for the hour that the clocks skip. */
    if (moment.is_skipped && is_empty &&
        (moment.is_end || (keys->stamps != WY_STAMPS_END && !wy_times_mark_ends(r->times, r->layout.time))))
        own->count--;
    return true;
}

/* The first batch to which the present row belongs, or NULL. */
static wy_batch *batch_of_row(const wy_interval_reader *r, const meter_ids *ids)
{
    if (r->layout.id == WY_NO_COLUMN)
        return r->batches;
    const char *text = wy_table_text(r->table, r->layout.id);
    g_autofree char *id = g_utf8_casefold(text, -1);
    wy_batch *found = g_hash_table_lookup(ids->batches, id);
    if (!found && ids->others->len < MOST_HINTED_IDS &&
        !g_ptr_array_find_with_equal_func(ids->others, wy_excerpt_of(text).text, g_str_equal, NULL))
        g_ptr_array_add(ids->others, g_strdup(wy_excerpt_of(text).text));
    return found;
}

static bool fail_empty(const wy_interval_reader *r, const wy_batch *own, const meter_ids *ids, GError **error)
{
    const wy_interval_file *file = r->file;
    if (r->layout.id == WY_NO_COLUMN || (!ids->others->len && !r->kept_rows))
        return wy_fail(error, "%s has no rows of readings; check that it was written in full", file->keys.file);
    const char *id = file->columns[own->first].id;
    g_ptr_array_add(ids->others, NULL);
    g_autofree char *hint = ids->others->len > 1 ? wy_name_hint(id, (const char *const *)ids->others->pdata)
                                                 : g_strdup("the file has no other meters");
    return wy_fail(error, "%s: no row has \"%s\" in column \"%s\", so set the meter's id; %s", file->keys.file, id,
                   wy_table_names(r->table)[r->layout.id], hint);
}

/* A column of currencies joins the heading of the prices. */
static void take_currency(wy_interval_column *column, const char *code)
{
    if (strlen(code) != 3 || strstr(column->heading, code) || strlen(column->heading) > LONGEST_HEADING)
        return;
    g_autofree char *heading = column->heading;
    column->heading = g_strdup_printf("%s (%s)", heading, code);
}

static bool read_rows(wy_interval_reader *r, const meter_ids *ids, GError **error)
{
    int currency = *r->file->columns->quantities == &wy_price ? wy_table_column(r->table, "currency") : WY_NO_COLUMN;
    while (wy_table_next(r->table, error)) {
        take_currency(r->file->columns, wy_table_text(r->table, currency));
        for (wy_batch *own = batch_of_row(r, ids); own; own = own->twin)
            if (!read_row(r, own, error))
                return false;
    }
    if (!wy_table_ended(r->table))
        return false;
    for (wy_batch *own = r->batches; own < r->batches + r->batch_count; own++) {
        if (!own->count)
            return fail_empty(r, own, ids, error);
        own->has_spans = r->layout.day.per_day;
        own->marks_end = wy_times_mark_ends(r->times, r->layout.time);
        wy_interval_fold_dispatches(r, own);
    }
    return true;
}

bool wy_interval_read_table(wy_interval_reader *r, const char *opening, GError **error)
{
    const wy_interval_file *file = r->file;
    if (!open_table(r, opening, error))
        return false;
    take_headings(r);
    wy_interval_open_batches(r, file->keys.id_column);
    g_autoptr(GHashTable) batches = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) others = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; file->keys.id_column && i < r->batch_count; i++) {
        char *id = g_utf8_casefold(file->columns[i].id, -1);
        r->batches[i].twin = g_hash_table_lookup(batches, id);
        g_hash_table_insert(batches, id, &r->batches[i]);
    }
    if (file->column_count == 1)
        r->batches->labels = wy_labels_new(
            r->table, r->layout.time == WY_NO_COLUMN && r->layout.day.per_day ? r->layout.day.first : r->layout.time,
            r->layout.values[0]);
    if (!read_rows(r, &(meter_ids){batches, others}, error))
        return false;
    if (wy_times_warning(r->times))
        wy_result_warn(file->notes, "%s", wy_times_warning(r->times));
    r->sha256 = g_strdup(wy_table_sha256(r->table));
    return true;
}
