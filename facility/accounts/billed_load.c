#include "facility/accounts/billed_load.h"

#include "core/series.h"

wy_label wy_billed_load_step(const wy_billed_load *draw)
{
    return *draw->spread_from.text ? draw->spread_from : wy_duration_text(draw->step);
}

double wy_billed_load_kwh(const wy_billed_load *draw, wy_tick from, wy_tick to)
{
    return wy_series_integral(draw->kw, draw->step, from, to) / WY_HOUR * draw->energy_gain;
}

double wy_billed_load_weighted(const wy_billed_load *draw, const wy_readings *rates, wy_tick from, wy_tick to)
{
    wy_tick origin = rates->axis.start_utc - draw->period.start_utc, step = rates->axis.step;
    double sum = 0;
    for (wy_tick i = (from - origin) / step; origin + i * step < to; i++)
        sum +=
            rates->values[i] * wy_billed_load_kwh(draw, MAX(origin + i * step, from), MIN(origin + (i + 1) * step, to));
    return sum;
}
