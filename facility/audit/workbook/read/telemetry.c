/* telemetry.csv: the mean power of a meter over an interval. A group draws the sum of its meters. */
#include <inttypes.h>

#include "facility/audit/workbook/read/sheet.h"
#include "readers/excerpt.h"

static const char *const flags[] = {"missing", "bad", "estimated", "ok", "good", "valid", "measured", "actual"};
enum { ESTIMATED = 2 }; /* the flags before it void a reading */

typedef struct {
    wy_group *group;
    const char *meter; /* equal names share an address */
    wy_tick from, to;
    double kw; /* NAN if the row says that there is no reading */
    int32_t line;
    int32_t repeat; /* how much later the clocks show its time again, or 0 */
    bool is_estimated;
} reading;

/* Whole days from a local midnight are those of the calendar, of which one a year may have 23 hours and one 25. */
static wy_tick end_of(const wy_moment *start, wy_tick length)
{
    wy_tick utc = wy_moment_utc(start), local = utc + wy_zone_offset(start->clock, utc);
    return length % WY_DAY == 0 && local % WY_DAY == 0 ? wy_zone_to_utc(start->clock, local + length) : utc + length;
}

static void read_row(wy_sheet *sheet)
{
    wy_workbook *book = sheet->book;
    size_t problems = book->problem_counts[WY_TELEMETRY_FILE];
    reading row = {.meter = wy_cell_text(sheet, "meter_id"),
                   .line = (int32_t)MIN(wy_table_line(sheet->table), INT32_MAX)};
    if (wy_cell_require(sheet, "asset_group"))
        row.group = wy_workbook_group(book, wy_sheet_row(sheet), wy_cell_text(sheet, "asset_group"));
    if (wy_cell_require(sheet, "timestamp"))
        row.from = wy_cell_time(sheet, "timestamp", 0);
    double minutes = wy_cell_require(sheet, "interval_minutes")
                         ? wy_cell_number(sheet, "interval_minutes", 0.001, wy_hours(WY_LONGEST) * 60)
                         : NAN;
    int flag = wy_cell_choice(sheet, "quality_flag", flags, G_N_ELEMENTS(flags));
    row.kw = flag < ESTIMATED ? NAN : wy_cell_number(sheet, "average_kw", 0, WY_MOST_KW);
    row.is_estimated = flag == ESTIMATED;
    if (!row.group || book->problem_counts[WY_TELEMETRY_FILE] > problems)
        return;
    row.to = end_of(&sheet->moment, llround(minutes * WY_MINUTE)) - book->period.start_utc;
    row.repeat = (int32_t)sheet->moment.repeat;
    g_array_append_val((GArray *)sheet->data, row);
}

static int by_meter_and_time(const void *a, const void *b)
{
    const reading *first = a, *second = b;
    if (first->group != second->group)
        return (int)first->group->title.index - (int)second->group->title.index;
    if (first->meter != second->meter)
        return strcmp(first->meter, second->meter);
    return (first->from > second->from) - (first->from < second->from);
}

/* Where the clocks go back, a meter's second row with one time is of the second round. Returns whether there was one.
 */
static bool part_repeated_times(GArray *rows)
{
    bool has_moved = false;
    for (guint i = 1; i < rows->len; i++) {
        reading *row = &g_array_index(rows, reading, i);
        if (row->repeat && !by_meter_and_time(row - 1, row)) {
            row->from += row->repeat;
            row->to += row->repeat;
            has_moved = true;
        }
    }
    return has_moved;
}

static void add_reading(const reading *row)
{
    if (isnan(row->kw)) {
        wy_group_raise(row->group, WY_METERS_EXCUSED, row->from, row->to, 1);
        return;
    }
    wy_group_raise(row->group, WY_METERS_READ, row->from, row->to, 1);
    wy_group_raise(row->group, WY_METERED_MILLIWATTS, row->from, row->to, llround(row->kw * 1e6));
    if (row->is_estimated)
        wy_group_raise(row->group, WY_METERS_ESTIMATED, row->from, row->to, 1);
}

/* Adds the readings of the meter that `rows` starts with, and returns how many there are. */
static guint add_meter(wy_workbook *book, const reading *rows, guint most)
{
    const reading *latest = rows;
    guint count = 1;
    add_reading(rows);
    for (; count < most && rows[count].group == rows->group && !strcmp(rows[count].meter, rows->meter); count++) {
        const reading *row = &rows[count];
        if (row->from < latest->to) {
            wy_reject(book, (wy_citation){WY_TELEMETRY_FILE, row->line},
                      "the reading overlaps that of row %" PRId32 "; remove one, give each meter its meter_id, or "
                      "check the timezone in scenario.csv",
                      latest->line);
            continue;
        }
        add_reading(row);
        latest = row;
    }
    wy_group_raise(rows->group, WY_METERS, rows->from, latest->to, 1);
    if (book->period.length && (latest->to <= 0 || rows->from >= book->period.length))
        wy_warn_of_row(book->notes, book, (wy_citation){WY_TELEMETRY_FILE, rows->line},
                       "no reading of this meter of \"%s\" is within the period",
                       wy_excerpt_of(rows->group->title.text).text);
    return count;
}

void wy_read_telemetry(wy_workbook *book)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(reading));
    wy_sheet_read(book, &(wy_sheet_spec){WY_TELEMETRY_FILE,
                                         WY_NAMES("timestamp", "asset_group", "average_kw", "interval_minutes"),
                                         WY_NAMES("meter_id", "quality_flag", "notes"), 10000000, read_row, rows});
    g_array_sort(rows, by_meter_and_time);
    if (part_repeated_times(rows))
        g_array_sort(rows, by_meter_and_time);
    for (guint first = 0; first < rows->len;)
        first += add_meter(book, &g_array_index(rows, reading, first), rows->len - first);
}
