/* tariff.csv: from each effective date, rates for blocks that share the day out. */
#include <inttypes.h>

#include "facility/accounts/tariff/tariff.h"
#include "facility/audit/workbook/read/sheet.h"

enum { DAY_MINUTES = 24 * 60 };

/* The minute of the day, or -1 if it is rejected. A spreadsheet saves 24:00 as 24:00:00 or as 0:00. */
static int read_clock(wy_sheet *sheet, const char *column)
{
    g_autofree char *moment = g_strconcat("1970-01-01 ", wy_cell_text(sheet, column), NULL);
    wy_tick tick;
    if (!wy_cell_require(sheet, column))
        return -1;
    if (wy_timestamp_parse(moment, NULL, WY_DATES_UNSTATED, &tick, NULL) && tick % WY_MINUTE == 0 &&
        !strpbrk(wy_cell_text(sheet, column), "+-ZU"))
        return (int)(tick / WY_MINUTE % DAY_MINUTES);
    wy_reject_cell(sheet, column, "is not a local time of day; write it as 07:00 or 24:00");
    return -1;
}

static void read_row(wy_sheet *sheet)
{
    wy_rate_block block = {wy_sheet_cite(sheet, wy_cell_text(sheet, "block"))};
    block.effective = wy_cell_require(sheet, "effective_date") ? wy_cell_time(sheet, "effective_date", 0) : WY_BAD_TIME;
    block.from_minute = read_clock(sheet, "start_time");
    block.to_minute = read_clock(sheet, "end_time");
    block.energy_per_kwh = wy_cell_number(sheet, "energy_rate_per_kwh", -1e6, 1e6);
    block.demand_per_kw = wy_cell_number(sheet, "demand_rate_per_kw", 0, 1e9);
    block.fixed_per_month = wy_cell_number(sheet, "fixed_charge", 0, 1e12);
    block.demand_kw = wy_cell_number(sheet, "demand_kw", 0, WY_MOST_KW);
    bool *has_bad_times = sheet->data;
    if (block.effective == WY_BAD_TIME || block.from_minute < 0 || block.to_minute < 0)
        *has_bad_times = true;
    else
        g_ptr_array_add(sheet->book->blocks, g_memdup2(&block, sizeof block));
}

static int by_date_and_time(const void *a, const void *b)
{
    const wy_rate_block *first = *(const wy_rate_block *const *)a, *second = *(const wy_rate_block *const *)b;
    if (first->effective != second->effective)
        return first->effective > second->effective ? 1 : -1;
    return first->from_minute - second->from_minute;
}

/* Each block must end where the next begins, and the last where the first does. */
static void check_day(wy_workbook *book, const wy_rate_block *const *blocks, guint count)
{
    if (count > WY_MOST_CHARGES)
        wy_reject(book, blocks[0]->cite, "this effective date has more than %d blocks; merge some", WY_MOST_CHARGES);
    for (guint i = 0; i < count; i++) {
        const wy_rate_block *block = blocks[i], *next = blocks[(i + 1) % count];
        if (block->to_minute != next->from_minute || (count > 1 && block->from_minute == next->from_minute))
            wy_reject(book, block->cite,
                      "the block ends at %02d:%02d, and the next (row %" PRId64
                      ") starts at %02d:%02d; the blocks of an effective date must cover the day, once",
                      block->to_minute / 60, block->to_minute % 60, next->cite.line, next->from_minute / 60,
                      next->from_minute % 60);
    }
}

guint wy_blocks_of_date(const wy_workbook *book, guint first)
{
    const wy_rate_block *const *blocks = (const wy_rate_block *const *)book->blocks->pdata;
    guint end = first;
    while (end < book->blocks->len && blocks[end]->effective == blocks[first]->effective)
        end++;
    return end - first;
}

void wy_read_blocks(wy_workbook *book)
{
    bool has_bad_times = false;
    wy_sheet_read(book, &(wy_sheet_spec){
                            WY_TARIFF_FILE, WY_NAMES("effective_date", "start_time", "end_time", "energy_rate_per_kwh"),
                            WY_NAMES("block", "demand_rate_per_kw", "demand_kw", "fixed_charge", WY_CITATION_COLUMNS),
                            10000, read_row, &has_bad_times});
    if (!book->is_whole[WY_TARIFF_FILE] || has_bad_times)
        return;
    g_ptr_array_sort(book->blocks, by_date_and_time);
    for (guint first = 0, count; first < book->blocks->len; first += count) {
        count = wy_blocks_of_date(book, first);
        check_day(book, (const wy_rate_block *const *)book->blocks->pdata + first, count);
    }
}
