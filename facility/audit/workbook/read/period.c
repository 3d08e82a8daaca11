/* The workbook's period and time zone, from the rows of scenario.csv. */
#include "facility/audit/workbook/read/sheet.h"

static bool read_date(wy_workbook *book, wy_input_name name, wy_tick *utc)
{
    const wy_assumption *row = wy_workbook_assumption(book, WY_BASE_CASE, name);
    if (!row || !*row->text) {
        wy_reject(
            book, row ? row->cite : (wy_citation){WY_SCENARIO_FILE},
            "%s is missing; state it for the base scenario under exactly that input_name, as a date such as 2025-01-01",
            wy_input_names[name]);
        return false;
    }
    g_autoptr(GError) error = NULL;
    wy_moment moment = {0};
    wy_date_order order = book->date_order;
    if (!wy_timestamp_read(row->text, book->zone, &order, "--", &moment, &error))
        wy_reject(book, row->cite, "%s", error->message);
    *utc = wy_moment_utc(&moment);
    return !error;
}

static wy_citation row_of(const wy_workbook *book, wy_input_name name)
{
    return wy_workbook_assumption(book, WY_BASE_CASE, name)->cite;
}

/* People write 31 December for the end of a year, which leaves that day out. */
static void check_last_day(wy_workbook *book, wy_tick start, wy_tick end)
{
    wy_civil first = wy_civil_at(book->zone, start), last = wy_civil_at(book->zone, end);
    bool ends_month = last.day == g_date_get_days_in_month((GDateMonth)last.month, (GDateYear)last.year);
    if (first.day == 1 && ends_month && !last.time_of_day &&
        isnan(wy_workbook_number(book, WY_BASE_CASE, WY_INPUT_HOURS)))
        wy_warn_of_row(
            book->notes, book, row_of(book, WY_INPUT_END),
            "period_end is exclusive, so the last day of that month is left out; write the next day, or confirm "
            "it with period_hours of %g",
            wy_hours(end - start));
}

void wy_read_period(wy_workbook *book)
{
    g_autoptr(GError) error = NULL;
    const char *zone = wy_workbook_text(book, WY_INPUT_TIMEZONE, "UTC");
    book->zone = wy_zone_new(zone + (*zone == '\''), &error); /* which keeps +05:30 from passing for a formula */
    if (error)
        wy_reject(book, row_of(book, WY_INPUT_TIMEZONE), "%s", error->message);
    wy_tick start = 0, end = 0;
    bool has_start = read_date(book, WY_INPUT_START, &start);
    if (!read_date(book, WY_INPUT_END, &end) || !has_start || error)
        return;
    if (end <= start || end - start > WY_LONGEST) {
        wy_reject(book, row_of(book, WY_INPUT_END),
                  "period_end is exclusive, and must be after period_start by at most 100 years");
        return;
    }
    book->period = (wy_period){start, end - start, 0, book->zone};
    check_last_day(book, start, end);
    double hours = wy_workbook_number(book, WY_BASE_CASE, WY_INPUT_HOURS);
    if (!wy_hours_agree(hours, end - start))
        wy_reject(book, row_of(book, WY_INPUT_HOURS),
                  "period_hours is %g, but the period has %g hours; its end is exclusive", hours,
                  wy_hours(end - start));
}
