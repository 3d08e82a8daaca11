#include "sim/run/meters_csv.h"

#include "facility/audit/meter_plan/plan.h"

void wy_meters_csv_write(const wy_facility_load *load, wy_tick step, wy_csv *csv)
{
    const wy_period *period = load->it.period;
    g_autoptr(GArray) plan = wy_meter_plan(&load->plant);
    const wy_planned_meter *meters = &g_array_index(plan, wy_planned_meter, 0);
    wy_csv_text(csv, "time");
    for (guint i = 0; i < plan->len; i++)
        wy_csv_text(csv, wy_meter_column(&meters[i]).text);
    wy_csv_end_row(csv);
    for (wy_tick from = 0; from < period->length && !wy_csv_failed(csv); from += step) {
        wy_plant_totals totals =
            wy_plant_run(&load->plant, load->it.kw, load->swing_losses, from, MIN(from + step, period->length), NULL);
        wy_csv_text(csv, wy_time_text(period->start_utc + from).text);
        for (guint i = 0; i < plan->len; i++)
            wy_csv_number(csv, wy_meter_shows(&meters[i], wy_plant_mean(&totals, meters[i].reading)));
        wy_csv_end_row(csv);
    }
}
