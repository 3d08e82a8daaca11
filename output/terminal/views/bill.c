/* A bill: its months or its tariffs side by side, and the lines of its statement. */
#include <math.h>

#include "core/result_parts.h"
#include "output/format.h"
#include "output/terminal/phrases.h"
#include "output/terminal/terminal.h"

enum { MOST_SHOWN_GAPS = 5 };

/* `form` is that of a field. */
typedef struct {
    const char *name, *heading;
    char form;
} column;

static const column month_columns[] = {
    {"month", "Month"},
    {"billed_mwh", "MWh", '#'},
    {"peak_kw", "Peak kW", '#'},
    {"energy", "Energy", '='},
    {"demand", "Demand", '='},
    {"fixed", "Fixed", '='},
    {"coincident", "Coincident", '='},
    {"minimum", "Minimum", '='},
    {"tax", "Tax", '='},
    {"total", "Total", '='},
    {0},
};

static const column tariff_columns[] = {
    {"tariff", "Tariff"},
    {"total", "Total", '='},
    {"above_cheapest", "Above cheapest", '='},
    {"per_mwh", "A MWh", '='},
    {"energy", "Energy", '='},
    {"demand", "Demand", '='},
    {"fixed", "Fixed", '='},
    {"coincident", "Coincident", '='},
    {"minimum", "Minimum", '='},
    {"tax", "Tax", '='},
    {0},
};

static const column line_columns[] = {
    {"charge", "Charge"},       {"quantity", "Quantity", '|'}, {"unit", ""}, {"rate", "Rate", '|'},
    {"share", "Prorated", '%'}, {"amount", "Amount", '='},     {0},
};

static const column peak_columns[] = {
    {"charge", "Charge"}, {"start", "The system peaks", '@'}, {"site_kw", "The site's kW", '#'}, {0}};

static const column gap_columns[] = {
    {"start", "Gap from", '@'}, {"end", "To", '@'}, {"intervals", "Missing", '#'}, {0}};

static const wy_topic topics[] = {
    {"Total", {"{=cost.total} {cost.currency}", "{=cost.per_mwh} a MWh", "{#cost.per_gpu_hour} a GPU-hour"}},
    {"Total", {"none: {?cost.total}"}},
    {"Tariff", {"{cost.tariff}", "demand over {cost.demand_window}"}},
    {"Contract", {"headroom {grid.contract.headroom_kw}", "above it for {+grid.contract.hours_above} h"}},
    {"Not billed", {"{cost.omits}"}},
    {"Covers", {"{cost.covers}", "{cost.billed_mwh}", "in steps of {load.step}", "read as {load.unit}"}},
    {"Gaps", {"{#load.gaps} in all", "{+load.missing} of {#load.intervals} intervals missing", "filled ({load.fill})"}},
    {"Zeros", {"{+load.zeros} of {#load.intervals} intervals read 0 kW"}},
};

/* Whether the column says anything: not if all its amounts are zero, or all its shares whole. */
static bool is_worth_showing(const wy_frame *table, const column *shown, size_t from, size_t to)
{
    const wy_column *cells = wy_frame_column(table, shown->name);
    for (size_t row = from; row < to; row++)
        if (cells->texts ? *(const char *)cells->texts->pdata[row]
                         : g_array_index(cells->numbers, double, row) != (shown->form == '%'))
            return true;
    return false;
}

static char *cell_text(const wy_column *cells, char form, size_t row, const wy_zone *zone)
{
    if (cells->texts) {
        wy_tick utc =
            form == '@' ? wy_figure_time(&(wy_figure){.kind = WY_TEXT, .text = cells->texts->pdata[row]}) : WY_NEVER;
        return g_strdup(utc == WY_NEVER ? cells->texts->pdata[row] : wy_format_clock(zone, utc).text);
    }
    double value = g_array_index(cells->numbers, double, row);
    if (isnan(value))
        return g_strdup("-");
    if (form == '%' && value == 1)
        return g_strdup("");
    return wy_format_field(&(wy_figure){cells->term, WY_NUMBER, value}, form, NULL);
}

static void show_rows(wy_screen *screen, const wy_frame *table, const column *columns, size_t from, size_t to,
                      const wy_zone *zone)
{
    for (size_t line = from; line <= to && from < to; line++) {
        wy_screen_row(screen);
        for (const column *shown = columns; shown->name; shown++) {
            if (!is_worth_showing(table, shown, from, to))
                continue;
            const wy_column *cells = wy_frame_column(table, shown->name);
            g_autofree char *text =
                line == from ? g_strdup(shown->heading) : cell_text(cells, shown->form, line - 1, zone);
            (cells->texts ? wy_screen_left : wy_screen_right)(screen, line == from ? WY_DIM : WY_PLAIN, text);
        }
    }
}

static void show_statement(wy_screen *screen, const wy_frame *lines, const wy_zone *zone)
{
    for (size_t from = 0, to = 0; from < wy_frame_rows(lines); from = to) {
        const char *tariff = wy_frame_text(lines, "tariff", from), *month = wy_frame_text(lines, "month", from);
        while (to < wy_frame_rows(lines) && g_str_equal(wy_frame_text(lines, "tariff", to), tariff) &&
               g_str_equal(wy_frame_text(lines, "month", to), month))
            to++;
        wy_screen_print(screen, WY_BOLD, "%s%s%s", tariff, *tariff ? ", " : "", month);
        show_rows(screen, lines, line_columns, from, to, zone);
        for (size_t row = from; row < to; row++) {
            g_autofree char *time = cell_text(wy_frame_column(lines, "peak_time"), '@', row, zone);
            if (*time)
                wy_screen_print(screen, WY_DIM, "%s: peak at %s", wy_frame_text(lines, "charge", row), time);
        }
        wy_screen_gap(screen);
    }
}

static void show_months(wy_screen *screen, const wy_result *result, const wy_frame *months)
{
    size_t rows = wy_frame_rows(months);
    show_rows(screen, months, month_columns, 0, rows, NULL);
    wy_screen_row(screen);
    for (const column *shown = month_columns; shown->name; shown++) {
        if (!is_worth_showing(months, shown, 0, rows))
            continue;
        g_autofree char *name = g_strconcat("cost.", shown->name, NULL);
        g_autofree char *sum = wy_format_field(wy_result_figure(result, name), shown->form, NULL);
        if (shown == month_columns)
            wy_screen_left(screen, WY_BOLD, "All");
        else
            wy_screen_right(screen, WY_BOLD, sum ? sum : "");
    }
}

/* The months of each tariff follow one another in the table. */
static void show_side_by_side(wy_screen *screen, const wy_result *result, const wy_frame *tariffs,
                              const wy_frame *months)
{
    size_t count = wy_frame_rows(tariffs), length = wy_frame_rows(months) / count;
    for (size_t line = 0; line <= length; line++) {
        wy_screen_row(screen);
        wy_screen_left(screen, line ? WY_PLAIN : WY_DIM, line ? wy_frame_text(months, "month", line - 1) : "Month");
        for (size_t i = 0; i < count; i++) {
            g_autofree char *text = line ? cell_text(wy_frame_column(months, "total"), '=', i * length + line - 1, NULL)
                                         : g_strdup(wy_frame_text(tariffs, "tariff", i));
            wy_screen_right(screen, line ? WY_PLAIN : WY_DIM, text);
        }
    }
    wy_screen_gap(screen);
    show_rows(screen, tariffs, tariff_columns, 0, count, NULL);
    wy_screen_gap(screen);
    for (size_t i = 0; i < count; i++) {
        const char *key = wy_frame_text(tariffs, "tariff", i);
        g_autofree char *name = g_strdup_printf("cost.by_tariff.%s.omits", key);
        const char *omits = wy_result_text(result, name);
        if (omits)
            wy_screen_print(screen, WY_PLAIN, "The bill of %s leaves out %s.", key, omits);
    }
}

static char *show(const wy_result *result, bool styled, bool has_lines)
{
    g_autoptr(wy_zone) zone = wy_result_zone(result);
    wy_screen *screen = wy_screen_new(styled);
    wy_screen_phrases(screen, WY_BOLD, result, (wy_phrases){"{provenance.name}", "in {cost.currency}"});
    wy_screen_phrases(screen, WY_PLAIN, result, (wy_phrases){"{@period.start} to {@period.end} ({period.timezone})"});
    wy_screen_gap(screen);
    if (has_lines)
        show_statement(screen, wy_result_frame(result, "cost_lines"), zone);
    const wy_frame *tariffs = wy_result_frame(result, "tariffs"), *months = wy_result_frame(result, "cost_monthly");
    if (tariffs)
        show_side_by_side(screen, result, tariffs, months);
    else
        show_months(screen, result, months);
    wy_screen_gap(screen);
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++)
        wy_screen_topic(screen, topics[i].label, result, topics[i].parts);
    wy_screen_gap(screen);
    const wy_frame *peaks = wy_result_frame(result, "coincident_peaks");
    show_rows(screen, peaks, peak_columns, 0, wy_frame_rows(peaks), zone);
    wy_screen_gap(screen);
    const wy_frame *gaps = wy_result_frame(result, "load_gaps");
    show_rows(screen, gaps, gap_columns, 0, MIN(wy_frame_rows(gaps), MOST_SHOWN_GAPS), zone);
    if (wy_frame_rows(gaps) > MOST_SHOWN_GAPS)
        wy_screen_print(screen, WY_DIM, "--json and --out list more gaps.");
    return wy_screen_finish(screen);
}

char *wy_terminal_bill(const wy_result *result, bool styled)
{
    return show(result, styled, false);
}

char *wy_terminal_statement(const wy_result *result, bool styled)
{
    return show(result, styled, true);
}
