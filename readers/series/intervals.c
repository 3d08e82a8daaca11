#include "readers/series/intervals.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/buffer.h"
#include "core/memory.h"
#include "core/names.h"
#include "readers/excerpt.h"
#include "readers/series/parts.h"

/* Sums of larger readings could overflow. */
#define MOST_READING 1e20

enum { MOST_HINTED_IDS = 20 };

/* A column's cells, in the order of the file. */
typedef struct {
    double *values;
    bool *is_flagged;
    size_t value_capacity, flag_capacity;
    wy_label unit; /* as the last cell that had one wrote it */
} cells;

/* Rows, and the columns that are read from them: all, or with an id_column one. */
typedef struct batch {
    size_t first, end; /* of the columns */
    wy_interval_row *rows;
    size_t count, capacity;
    struct batch *twin; /* the next with the same id */
} batch;

typedef struct {
    wy_interval_layout layout;
    wy_table *table;
    cells *columns;
    batch *batches;
    size_t batch_count, kept_rows;
    GHashTable *by_id;    /* the first batch of each */
    GPtrArray *other_ids; /* the first few that no column has */
} reader;

static void cells_clear(cells *column)
{
    g_clear_pointer(&column->values, g_free);
    g_clear_pointer(&column->is_flagged, g_free);
}

static void reader_clear(reader *r)
{
    for (size_t i = 0; i < r->layout.file->column_count; i++)
        cells_clear(&r->columns[i]);
    g_free(r->columns);
    g_free(r->layout.values);
    g_free(r->layout.flags);
    for (size_t i = 0; i < r->batch_count; i++)
        g_free(r->batches[i].rows);
    g_free(r->batches);
    g_hash_table_unref(r->by_id);
    g_ptr_array_unref(r->other_ids);
    wy_table_free(r->table);
    wy_bytes_free(r->layout.bytes);
    wy_times_free(r->layout.times);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(reader, reader_clear)

static bool read_value(const reader *r, size_t number, double *value, GError **error)
{
    wy_interval_column *column = &r->layout.file->columns[number];
    wy_label *known = &r->columns[number].unit;
    int index = r->layout.values[number];
    const char *written;
    *value = NAN;
    if (wy_table_is_missing(r->table, index))
        return true;
    if (!wy_table_quantity(r->table, index, value, &written, error))
        return false;
    if (fabs(*value) > MOST_READING)
        return wy_fail_cell(error, r->table, index, "is too large for a reading; empty the cell");
    if (!*written || g_str_equal(written, known->text))
        return true;
    const wy_unit *unit = strpbrk(written, " .,") ? NULL : wy_interval_unit(column, written);
    if (!unit || (column->unit && unit != column->unit))
        return wy_fail_cell(error, r->table, index, "is not a number in the column's unit; fix the cell or empty it");
    column->unit = unit;
    g_strlcpy(known->text, written, sizeof known->text);
    return true;
}

static bool is_flagged(const reader *r, const wy_interval_column *column, int index)
{
    for (const char *const *flag = column->flags; index != WY_NO_COLUMN && *flag; flag++)
        if (!g_ascii_strcasecmp(*flag, wy_table_text(r->table, index)))
            return true;
    return false;
}

static bool read_row(reader *r, batch *own, GError **error)
{
    const wy_interval_file *file = r->layout.file;
    size_t index = own->count++;
    if (++r->kept_rows > WY_MOST_CELLS / (own->end - own->first + 4))
        return wy_fail_row(error, r->table, "a meter file holds at most %d readings; split it", WY_MOST_CELLS);
    bool has_room = wy_reserve(&own->rows, &own->capacity, own->count);
    for (cells *column = r->columns + own->first; has_room && column < r->columns + own->end; column++)
        has_room = wy_reserve(&column->values, &column->value_capacity, own->count) &&
                   wy_reserve(&column->is_flagged, &column->flag_capacity, own->count);
    if (!has_room)
        return wy_fail_system(error, "%s: there is no memory for its readings", file->keys.file);
    own->rows[index] = (wy_interval_row){.line = wy_table_line(r->table), .index = index};
    if (!wy_interval_time(&r->layout, r->table, &own->rows[index], error))
        return false;
    for (size_t i = own->first; i < own->end; i++) {
        r->columns[i].is_flagged[index] = is_flagged(r, &file->columns[i], r->layout.flags[i]);
        if (!read_value(r, i, &r->columns[i].values[index], error))
            return false;
    }
    return true;
}

static void open_batches(reader *r)
{
    const wy_interval_file *file = r->layout.file;
    r->batch_count = file->keys.id_column ? file->column_count : 1;
    r->batches = g_new(batch, r->batch_count);
    r->batches[0] = (batch){0, file->column_count};
    for (size_t i = 0; file->keys.id_column && i < r->batch_count; i++) {
        char *id = g_utf8_casefold(file->columns[i].id, -1);
        r->batches[i] = (batch){i, i + 1, .twin = g_hash_table_lookup(r->by_id, id)};
        g_hash_table_insert(r->by_id, id, &r->batches[i]);
    }
}

/* The first batch to which the present row belongs, or NULL. */
static batch *batch_of_row(const reader *r)
{
    if (r->layout.id == WY_NO_COLUMN)
        return r->batches;
    const char *text = wy_table_text(r->table, r->layout.id);
    g_autofree char *id = g_utf8_casefold(text, -1);
    batch *found = g_hash_table_lookup(r->by_id, id);
    if (!found && r->other_ids->len < MOST_HINTED_IDS &&
        !g_ptr_array_find_with_equal_func(r->other_ids, wy_excerpt_of(text).text, g_str_equal, NULL))
        g_ptr_array_add(r->other_ids, g_strdup(wy_excerpt_of(text).text));
    return found;
}

static bool fail_empty(const reader *r, const batch *own, GError **error)
{
    const wy_interval_file *file = r->layout.file;
    if (!r->other_ids->len && !r->kept_rows)
        return wy_fail(error, "%s has no rows of readings; check that it was written in full", file->keys.file);
    const char *id = file->columns[own->first].id;
    g_ptr_array_add(r->other_ids, NULL);
    g_autofree char *hint = r->other_ids->len > 1 ? wy_name_hint(id, (const char *const *)r->other_ids->pdata)
                                                  : g_strdup("the file has no other meters");
    return wy_fail(error, "%s: no row has \"%s\" in column \"%s\", so set the meter's id; %s", file->keys.file, id,
                   wy_table_names(r->table)[r->layout.id], hint);
}

static bool fail_repeat(const reader *r, const wy_interval_row *row, GError **error)
{
    const wy_zone *zone = wy_times_zone(r->layout.times, r->layout.time);
    bool is_at_change = wy_zone_offset(zone, row->utc) > wy_zone_offset(zone, row->utc - 1);
    bool may_be_long = !r->layout.file->keys.lead && !r->layout.file->keys.id_column && !is_at_change;
    return wy_fail(error, "%s:%" PRId64 ": the row has the time of line %" PRId64 ", %s, and another reading; %s%s",
                   r->layout.file->keys.file, MAX(row->line, row[-1].line), MIN(row->line, row[-1].line),
                   wy_time_text(row->utc).text, may_be_long ? "set id_column if the rows are of several meters, " : "",
                   is_at_change ? "the clocks skip an hour here, so if the file keeps standard time, state its zone as "
                                  "an offset such as -05:00"
                                : "remove one, or state the file's time zone if its clocks went back here");
}

/* Rows of one time may repeat or complete each other, as where two exports overlap. */
static bool place_column(reader *r, const batch *own, size_t index, size_t count, GError **error)
{
    const wy_interval_file *file = r->layout.file;
    wy_interval_column *column = &file->columns[index];

    column->values = wy_large_new(count + 1, sizeof(double));
    column->is_flagged = wy_large_new(count + 1, sizeof(bool));
    if (!column->values || !column->is_flagged)
        return wy_fail_system(error, "%s: there is no memory for its readings", file->keys.file);
    for (size_t i = 0; i < count; i++)
        column->values[i] = NAN;
    for (const wy_interval_row *row = own->rows; row < own->rows + own->count; row++) {
        double value = r->columns[index].values[row->index];
        if (row->place < 0 || row->place >= (int64_t)count || isnan(value))
            continue;
        if (!isnan(column->values[row->place]) && column->values[row->place] != value)
            return fail_repeat(r, row, error);
        column->values[row->place] = value;
        column->is_flagged[row->place] |= r->columns[index].is_flagged[row->index];
    }
    cells_clear(&r->columns[index]);
    return true;
}

static bool place_batch(reader *r, const batch *own, wy_intervals *grid, size_t *room, GError **error)
{
    if (!own->count)
        return fail_empty(r, own, error);
    size_t cells_a_time = own->end - own->first + 4;
    if (!wy_interval_grid(r->layout.file, own->rows, own->count, *room / cells_a_time, grid, error))
        return false;
    *room -= grid->count * cells_a_time;
    grid->marks_end = wy_times_mark_ends(r->layout.times, r->layout.time);
    for (size_t i = own->first; i < own->end; i++)
        if (!place_column(r, own, i, grid->count, error))
            return false;
    return true;
}

bool wy_intervals_read(const wy_interval_file *file, wy_intervals *grids, char **sha256, GError **error)
{
    size_t width = file->column_count, room = WY_MOST_CELLS;
    g_auto(reader) r = {{file, .values = g_new(int, width), g_new(int, width)},
                        .columns = g_new0(cells, width),
                        .by_id = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                        .other_ids = g_ptr_array_new_with_free_func(g_free)};
    r.table = wy_interval_table_open(&r.layout, error);
    if (!r.table)
        return false;
    for (size_t i = 0; r.layout.has_header && i < width; i++) {
        wy_interval_column *column = &file->columns[i];
        column->heading = g_strdup(wy_table_names(r.table)[r.layout.values[i]]);
        column->unit = column->unit ? column->unit : wy_interval_unit(column, column->heading);
    }
    open_batches(&r);
    while (wy_table_next(r.table, error))
        for (batch *own = batch_of_row(&r); own; own = own->twin)
            if (!read_row(&r, own, error))
                return false;
    if (!wy_table_ended(r.table))
        return false;
    for (size_t i = 0; i < r.batch_count; i++)
        if (!place_batch(&r, &r.batches[i], &grids[i], &room, error))
            return false;
    *sha256 = g_strdup(wy_table_sha256(r.table));
    return true;
}
