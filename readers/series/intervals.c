#include "readers/series/intervals.h"

#include <inttypes.h>
#include <math.h>

#include "core/buffer.h"
#include "core/memory.h"
#include "readers/excerpt.h"
#include "readers/series/channels.h"
#include "readers/series/parts.h"

static void cells_clear(wy_interval_cells *column)
{
    g_clear_pointer(&column->values, g_free);
    g_clear_pointer(&column->is_flagged, g_free);
}

static void reader_clear(wy_interval_reader *r)
{
    for (size_t i = 0; i < r->file->column_count; i++)
        cells_clear(&r->columns[i]);
    g_free(r->columns);
    g_free(r->layout.values);
    g_free(r->layout.flags);
    for (size_t i = 0; i < r->batch_count; i++) {
        g_free(r->batches[i].rows);
        wy_labels_free(r->batches[i].labels);
    }
    g_free(r->batches);
    g_free(r->sha256);
    wy_times_free(r->times);
    wy_table_free(r->table);
    wy_bytes_free(r->bytes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wy_interval_reader, reader_clear)

void wy_interval_open_batches(wy_interval_reader *r, bool one_each)
{
    r->batch_count = one_each ? r->file->column_count : 1;
    r->batches = g_new(wy_batch, r->batch_count);
    for (size_t i = 0; i < r->batch_count; i++)
        r->batches[i] = (wy_batch){i, one_each ? i + 1 : r->file->column_count};
}

bool wy_interval_add_row(wy_interval_reader *r, wy_batch *own, wy_interval_row row, GError **error)
{
    const char *path = r->file->keys.file;
    if (++r->kept_rows > WY_MOST_CELLS / (own->end - own->first + 4))
        return wy_fail(error, "%s:%" PRId64 ": a meter file holds at most %d readings; split it", path, row.line,
                       WY_MOST_CELLS);
    row.index = (uint32_t)own->count++;
    if (!wy_reserve(&own->rows, &own->capacity, own->count))
        return wy_fail_system(error, "%s: there is no memory for its readings", path);
    own->rows[row.index] = row;
    for (wy_interval_cells *column = r->columns + own->first; column < r->columns + own->end; column++) {
        if (!wy_reserve(&column->values, &column->value_capacity, own->count) ||
            !wy_reserve(&column->is_flagged, &column->flag_capacity, own->count))
            return wy_fail_system(error, "%s: there is no memory for its readings", path);
        g_assert(column->values && column->is_flagged);
        column->values[row.index] = NAN;
        column->is_flagged[row.index] = false;
    }
    return true;
}

/* From a layout that is no table. Each column is a channel, with times of its own. */
static bool read_channels(wy_interval_reader *r, wy_channel_parser *parse, GError **error)
{
    g_autoptr(wy_channels) channels = wy_channels_new(&r->file->keys);
    if (!parse(r->bytes, channels, error))
        return false;
    r->sha256 = g_strdup(wy_bytes_sha256(r->bytes));
    wy_interval_open_batches(r, true);
    for (size_t i = 0; i < r->batch_count; i++) {
        wy_interval_column *column = &r->file->columns[i];
        const char *wanted = column->name ? column->name : r->batch_count > 1 ? column->meter : NULL;
        const wy_meter_channel *channel = wy_channels_choose(channels, wanted, r->file->notes, error);
        if (!channel)
            return false;
        if (!column->unit && !wy_interval_unit(column, channel->unit))
            return wy_fail(error, "%s: channel \"%s\" is in %s, which is no unit of %s; choose another with %s",
                           r->file->keys.file, wy_excerpt_of(channel->name).text, wy_excerpt_of(channel->unit).text,
                           (*column->quantities)->name, wy_setting(r->file->keys.lead, "column").text);
        column->heading = g_strdup(channel->unit);
        column->unit = column->unit ? column->unit : wy_interval_unit(column, channel->unit);
        r->batches[i].has_spans = true;
        for (const wy_channel_reading *own = channel->readings; own < channel->readings + channel->count; own++) {
            if (!wy_interval_add_row(r, &r->batches[i], (wy_interval_row){own->utc, own->length, own->line}, error))
                return false;
            g_assert(r->columns[i].values && r->columns[i].is_flagged);
            r->columns[i].values[own - channel->readings] = own->value;
            r->columns[i].is_flagged[own - channel->readings] = own->is_estimated;
        }
    }
    return true;
}

static bool fail_repeat(const wy_interval_reader *r, const wy_batch *own, const wy_interval_row *row, GError **error)
{
    if (own->labels && !wy_labels_check(own->labels, &r->file->keys, true, error))
        return false;
    const wy_zone *zone = r->times ? wy_times_zone(r->times, r->layout.time) : NULL;
    bool is_at_change = wy_zone_offset(zone, row->utc) > wy_zone_offset(zone, row->utc - 1);
    bool may_be_long = !r->file->keys.lead && !r->file->keys.id_column && !is_at_change;
    return wy_fail(error, "%s:%" PRId64 ": the row has the time of line %" PRId64 ", %s, and another reading; %s%s",
                   r->file->keys.file, MAX(row->line, row[-1].line), MIN(row->line, row[-1].line),
                   wy_time_text(row->utc).text, may_be_long ? "set id_column if the rows are of several meters, " : "",
                   is_at_change ? "the clocks skip an hour here, so if the file keeps standard time, state its zone as "
                                  "an offset such as -05:00"
                                : "remove one, or state the file's time zone if its clocks went back here");
}

/* Rows of one time may repeat or complete each other, as where two exports overlap. */
static bool place_column(wy_interval_reader *r, const wy_batch *own, size_t index, size_t count, GError **error)
{
    const wy_interval_file *file = r->file;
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
            return fail_repeat(r, own, row, error);
        column->values[row->place] = value;
        column->is_flagged[row->place] |= r->columns[index].is_flagged[row->index];
    }
    cells_clear(&r->columns[index]);
    return true;
}

static bool place_batch(wy_interval_reader *r, wy_batch *own, wy_intervals *grid, size_t *room, GError **error)
{
    size_t cells_a_time = own->end - own->first + 4;
    if (own->labels && !wy_labels_check(own->labels, &r->file->keys, false, error))
        return false;
    grid->marks_end = own->marks_end;
    grid->has_spans = own->has_spans;
    g_autoptr(GError) failure = NULL;
    if (!wy_interval_grid(r->file, own, *room / cells_a_time, grid, &failure)) {
        /* Rows of several series fit no grid. */
        if (!own->labels || wy_labels_check(own->labels, &r->file->keys, true, error))
            g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    *room -= grid->count * cells_a_time;
    for (size_t i = own->first; i < own->end; i++)
        if (!place_column(r, own, i, grid->count, error))
            return false;
    return true;
}

bool wy_intervals_read(const wy_interval_file *file, wy_intervals *grids, char **sha256, GError **error)
{
    size_t width = file->column_count, room = WY_MOST_CELLS;
    wy_input input = wy_file_input(&file->keys);
    g_auto(wy_interval_reader) r = {file, wy_bytes_open(&input, error), g_new0(wy_interval_cells, width),
                                    .layout = {file, .values = g_new(int, width), g_new(int, width)}};
    const char *opening = r.bytes ? wy_bytes_peek(r.bytes, error) : NULL;
    if (!opening)
        return false;
    wy_channel_parser *parse = wy_is_nem12(opening) ? wy_nem12_parse
                               : wy_is_xml(opening) ? wy_green_button_parse
                                                    : NULL;
    if (!(parse ? read_channels(&r, parse, error) : wy_interval_read_table(&r, opening, error)))
        return false;
    for (size_t i = 0; i < r.batch_count; i++)
        if (!place_batch(&r, &r.batches[i], &grids[i], &room, error))
            return false;
    grids->is_untabled = parse;
    grids->is_in_utc = parse == wy_green_button_parse;
    *sha256 = g_steal_pointer(&r.sha256);
    return true;
}
