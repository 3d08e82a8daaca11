#include "facility/accounts/billed_load.h"

#include <math.h>

#include "core/series.h"

double wy_site_overhead_kw(const wy_site_load *site)
{
    return site->model == WY_STATED_PUE ? fmax(site->peak_overhead_kw, 0) : 0;
}

wy_billed_load wy_billed_load_of(const wy_site_load *site, wy_result *result)
{
    static const char *const covers[] = {[WY_NO_FACILITY] = "IT only",
                                         [WY_STATED_PUE] = "the facility, by a stated PUE",
                                         [WY_PLANT] = "the facility",
                                         [WY_HYPOTHETICAL_PLANT] = "the facility, with a hypothetical plant"};
    wy_billed_load load = {*site->period,
                           site->step,
                           site->grid_kw ? site->grid_kw : site->kw,
                           .energy_gain = 1,
                           .covers = covers[site->model],
                           .gpu_hours = site->gpu_hours};
    if (site->model == WY_STATED_PUE) {
        load.energy_gain = fmax(site->pue, 1);
        load.overhead_kw = site->peak_overhead_kw;
        load.no_demand = "a stated PUE gives no facility peak; state facility.peak_overhead_kw, or describe "
                         "facility.plant";
    }
    if (site->model == WY_STATED_PUE && site->grid_kw) {
        load.it_kw = site->kw;
        load.included_kw = wy_site_overhead_kw(site);
        load.overhead_kw -= load.included_kw;
    }
    if (site->model == WY_NO_FACILITY && result)
        wy_result_warn(result, "there is no facility, so cost and emissions cover IT only, without cooling or losses; "
                               "add facility.pue or facility.plant");
    return load;
}

wy_label wy_billed_load_step(const wy_billed_load *load)
{
    return *load->spread_from.text ? load->spread_from : wy_duration_text(load->step);
}

double wy_billed_load_kwh(const wy_billed_load *load, wy_tick from, wy_tick to)
{
    double kwh = wy_series_integral(load->kw, load->step, from, to) / WY_HOUR;
    if (!load->it_kw)
        return kwh * load->energy_gain;
    double it_kwh = wy_series_integral(load->it_kw, load->step, from, to) / WY_HOUR;
    return kwh - load->included_kw * wy_hours(to - from) + (load->energy_gain - 1) * it_kwh;
}

double wy_billed_load_kw(const wy_billed_load *load, wy_tick from, wy_tick to)
{
    return wy_series_integral(load->kw, load->step, from, to) / (double)(to - from) + load->overhead_kw;
}

double wy_billed_load_weighted(const wy_billed_load *load, const wy_readings *rates, wy_tick from, wy_tick to)
{
    wy_tick origin = rates->axis.start_utc - load->period.start_utc, step = rates->axis.step;
    double sum = 0;
    for (wy_tick i = (from - origin) / step; origin + i * step < to; i++)
        sum +=
            rates->values[i] * wy_billed_load_kwh(load, MAX(origin + i * step, from), MIN(origin + (i + 1) * step, to));
    return sum;
}
