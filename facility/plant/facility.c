#include "facility/plant/facility.h"

#include <math.h>

#include "core/series.h"

wy_plant wy_facility_sized_plant(const wy_facility *facility, double peak_rated_kw)
{
    wy_plant plant = facility->plant;
    if (isnan(plant.design_it_kw))
        plant.design_it_kw = peak_rated_kw;
    wy_plant_size(&plant);
    return plant;
}

static bool run_plant(wy_facility_load *load, int threads, GError **error)
{
    const wy_period *period = load->it.period;
    load->drawn.kw = load->kw = wy_series_new((size_t)wy_steps(period->length, WY_MINUTE), error);
    if (!load->kw)
        return false;
    load->plant = wy_facility_sized_plant(load->facility, load->it.peak_rated_kw);

    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(wy_tick));
    for (wy_tick from = 0; from < period->length; from = wy_period_month_end(period, from))
        g_array_append_val(starts, from);
    g_array_append_val(starts, period->length);
    const wy_tick *edges = &g_array_index(starts, wy_tick, 0);
    load->month_count = starts->len - 1;
    load->months = g_new(wy_plant_totals, load->month_count);
#pragma omp parallel for schedule(dynamic) num_threads(MIN(threads, (int)load->month_count))
    for (size_t i = 0; i < load->month_count; i++)
        load->months[i] = wy_plant_run(&load->plant, load->it.kw, load->swing_losses, edges[i], edges[i + 1], load->kw);

    load->totals = wy_plant_totals_none();
    for (size_t i = 0; i < load->month_count; i++)
        wy_plant_totals_add(&load->totals, &load->months[i]);
    return true;
}

wy_facility_load *wy_facility_run(const wy_facility *facility, const wy_it_load *it,
                                  const wy_swing_losses *swing_losses, int threads, GError **error)
{
    /* Rounded as the difference of the two peaks is, by which a stored run is billed. */
    double overhead_kw = it->peak_kw + facility->peak_overhead_kw - it->peak_kw;
    g_autoptr(wy_facility_load) load = g_new(wy_facility_load, 1);
    *load =
        (wy_facility_load){facility,
                           *it,
                           swing_losses,
                           {facility->model, it->period, WY_MINUTE, it->kw, facility->pue, overhead_kw, it->gpu_hours}};
    return !wy_has_plant(facility) || run_plant(load, threads, error) ? g_steal_pointer(&load) : NULL;
}

void wy_facility_load_free(wy_facility_load *load)
{
    if (!load)
        return;
    g_free(load->kw);
    g_free(load->months);
    g_free(load);
}
