/* NYISO's five-minute files, which have a further row whenever it dispatches out of turn. A price holds up to its time,
 * and a load from its time on. */
#include "readers/series/parts.h"

#define STEP (5 * WY_MINUTE)

/* Rows that share a time are of several places, which is for others to refuse. */
static bool has_dispatches(const wy_interval_reader *r, const wy_batch *batch)
{
    if (wy_table_column(r->table, "PTID") == WY_NO_COLUMN ||
        wy_table_column(r->table, "Time Stamp") != r->layout.time || batch->end - batch->first != 1)
        return false;
    size_t close = 0;
    for (size_t i = 1; i < batch->count; i++) {
        wy_tick gap = ABS(batch->rows[i].utc - batch->rows[i - 1].utc);
        if (!gap)
            return false;
        close += gap <= STEP;
    }
    return close && 2 * close >= batch->count;
}

static void reverse(wy_batch *batch)
{
    for (size_t i = 0; i < batch->count - 1 - i; i++) {
        wy_interval_row row = batch->rows[i];
        batch->rows[i] = batch->rows[batch->count - 1 - i];
        batch->rows[batch->count - 1 - i] = row;
    }
}

/* Each row holds up to its time, which is `sign` x utc and rises from row to row. */
static void fold(wy_batch *batch, double *values, int sign)
{
    wy_interval_row *rows = batch->rows;
    size_t kept = 0;
    for (size_t i = 0, next; i < batch->count; i = next) {
        wy_tick end = -wy_floor_div(-sign * rows[i].utc, STEP) * STEP, at = end - STEP;
        double mean = 0;
        for (next = i; next < batch->count && sign * rows[next].utc > at && sign * rows[next].utc <= end; next++) {
            mean += values[rows[next].index] * ((double)(sign * rows[next].utc - at) / STEP);
            at = sign * rows[next].utc;
        }
        if (at < end)
            mean += values[rows[MIN(next, batch->count - 1)].index] * ((double)(end - at) / STEP);
        rows[kept] = rows[next - 1];
        rows[kept].utc = sign * end;
        values[rows[kept++].index] = mean;
    }
    batch->count = kept;
}

void wy_interval_fold_dispatches(wy_interval_reader *r, wy_batch *batch)
{
    if (!has_dispatches(r, batch))
        return;
    for (const char *const *name = wy_table_names(r->table); *name; name++)
        batch->marks_end |= g_str_has_prefix(*name, "LBMP");
    bool are_ends = wy_intervals_end_at_times(&(wy_intervals){.marks_end = batch->marks_end}, r->file->keys.stamps);
    bool turns = are_ends == (batch->rows[batch->count - 1].utc < batch->rows->utc);
    if (turns)
        reverse(batch);
    fold(batch, r->columns[batch->first].values, are_ends ? 1 : -1);
    if (turns)
        reverse(batch);
}
