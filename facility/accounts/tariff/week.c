#include "facility/accounts/tariff/week.h"

#include <string.h>

#include "core/series.h"

enum { SUNDAY = 6 };

static wy_tick grain_of(const GPtrArray *charges, wy_tick grain)
{
    for (guint i = 0; i < charges->len; i++) {
        const GArray *all = ((const wy_charge *)charges->pdata[i])->hours;
        for (guint j = 0; j < all->len; j++) {
            const wy_hours_set *hours = &g_array_index(all, wy_hours_set, j);
            grain = wy_common_divisor(hours->to, wy_common_divisor(hours->from, grain));
        }
    }
    return grain;
}

wy_week wy_week_of(const wy_tariff *tariff)
{
    wy_tick grain = grain_of(tariff->demand, grain_of(tariff->energy, WY_HOUR));
    return (wy_week){grain, (size_t)(WY_WEEK / grain)};
}

size_t wy_week_mark(wy_week week, const wy_charge *charge, int month, int mark, int *marks)
{
    size_t marked = 0;
    wy_tick per_day = WY_DAY / week.grain;
    for (guint i = 0; i < charge->hours->len; i++) {
        const wy_hours_set *hours = &g_array_index(charge->hours, wy_hours_set, i);
        if (!(hours->months >> month & 1))
            continue;
        wy_tick first = hours->from / week.grain;
        wy_tick end = hours->to / week.grain + (hours->to > hours->from ? 0 : per_day);
        for (int day = 0; day <= SUNDAY; day++)
            for (wy_tick slot = first; hours->days >> day & 1 && slot < end; slot++) {
                int *cell = &marks[day * per_day + (slot < per_day ? slot : slot - per_day)];
                marked += !*cell;
                *cell = *cell ? *cell : mark;
            }
    }
    return marked;
}

static void raise_peak(wy_peak *peak, wy_peak other)
{
    if (other.kw > peak->kw || (other.kw == peak->kw && other.utc < peak->utc))
        *peak = other;
}

void wy_week_fill(wy_week week, const wy_tariff *tariff, const wy_billed_load *draw, wy_tick from, wy_tick to,
                  wy_week_cell *cells)
{
    for (size_t i = 0; i < week.cells; i++)
        cells[i] = (wy_week_cell){0, WY_NO_PEAK};
    const wy_period *period = &draw->period;
    wy_tick window = wy_tariff_window(tariff), piece = wy_common_divisor(window, week.grain);
    wy_tick midnight = -WY_NEVER, opened = from;
    wy_week_cell *day = cells, *first = NULL;
    double window_sum = 0;

    /* The walk is in real time and only looks at the clock, so an hour that the clock skips or repeats counts once. */
    for (wy_tick at = from, next; at < to; at = next) {
        wy_tick utc = period->start_utc + at, local = utc + wy_zone_offset(period->zone, utc);
        if (local < midnight || local >= midnight + WY_DAY) {
            wy_civil date = wy_civil_at(period->zone, utc);
            midnight = local - date.time_of_day;
            day = cells + wy_tariff_weekday(tariff, date) * (WY_DAY / week.grain);
        }
        wy_tick time = local - midnight;
        next = MIN(at + piece - time % piece, to);
        double sum = wy_series_integral(draw->kw, draw->step, at, next);
        wy_week_cell *cell = &day[time / week.grain];
        cell->kwh += draw->it_kw ? wy_billed_load_kwh(draw, at, next) : sum / WY_HOUR * draw->energy_gain;

        first = first ? first : cell;
        window_sum += sum;
        if (next < to && (time + next - at) % window)
            continue;
        raise_peak(&first->peak, (wy_peak){window_sum / (double)(next - opened), period->start_utc + opened});
        first = NULL;
        opened = next;
        window_sum = 0;
    }
}

wy_peak wy_week_peak(wy_week week, const wy_week_cell *cells, const int *marks)
{
    wy_peak peak = WY_NO_PEAK;
    for (size_t i = 0; i < week.cells; i++)
        if (!marks || marks[i])
            raise_peak(&peak, cells[i].peak);
    return peak;
}

bool wy_charge_has_demand_window(const wy_tariff *tariff, const wy_charge *charge)
{
    wy_tick window = wy_tariff_window(tariff);
    for (guint i = 0; i < charge->hours->len; i++) {
        const wy_hours_set *hours = &g_array_index(charge->hours, wy_hours_set, i);
        /* Hours that pass midnight hold the day's first window. */
        wy_tick first = (hours->from + window - 1) / window * window;
        if (hours->to > hours->from ? first < hours->to : hours->to > 0 || first < WY_DAY)
            return true;
    }
    return false;
}

bool wy_tariff_check_hours(const wy_tariff *tariff, int *culprit, GError **error)
{
    static const char *const days[] = {"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};
    const GPtrArray *charges = tariff->energy;
    wy_week week = wy_week_of(tariff);
    g_autofree int *marks = g_new(int, week.cells);
    g_autofree size_t *owned = g_new0(size_t, charges->len + 1);
    *culprit = -1;
    for (int month = 1; month <= WY_MONTHS && charges->len; month++) {
        memset(marks, 0, week.cells * sizeof *marks);
        for (guint i = 0; i < charges->len; i++)
            owned[i] += wy_week_mark(week, charges->pdata[i], month, 1, marks);
        for (wy_tick at = 0; at < WY_WEEK && !tariff->prices; at += week.grain)
            if (!marks[at / week.grain])
                return wy_fail(error,
                               "no energy rate covers %s at %02d:%02d in month %d; end the list with a rate for all "
                               "other hours",
                               days[at / WY_DAY], (int)(at % WY_DAY / WY_HOUR), (int)(at % WY_HOUR / WY_MINUTE), month);
    }
    for (guint i = 0; i < charges->len; i++)
        if (!owned[i]) {
            *culprit = (int)i;
            return wy_fail(error, "this energy rate never applies, as an hour takes the first rate that covers it; put "
                                  "the narrower rates first");
        }
    return true;
}
