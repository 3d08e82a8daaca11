/* pue.csv and tariff.csv. A phase is level through its month, so the run's own blocks would bill it wrongly, and each
 * month gets the mean rates that the run paid. */
#include <math.h>

#include "sim/run/workbook/sheet.h"

/* The months that make one row. */
typedef struct {
    size_t first, end;
    wy_tick from, to;
} month_range;

/* A month with next to no IT energy has no PUE and no mean rate, and then the whole period makes one row. */
static bool goes_by_month(const wy_export *out, size_t months)
{
    bool has_facility = wy_result_frame(out->result, "facility_monthly");
    for (size_t row = 0; row < months; row++)
        if (!(wy_export_cell(out, "monthly", "energy_mwh", row) > 0) ||
            (has_facility && !(wy_export_cell(out, "facility_monthly", "pue", row) < 100)))
            return false;
    return true;
}

static void write_by_month(const wy_export *out, void (*write_row)(const wy_export *, month_range))
{
    size_t months = wy_frame_rows(wy_result_frame(out->result, "monthly")),
           step = goes_by_month(out, months) ? 1 : months;
    for (month_range own = {0}; own.end < months;) {
        own = (month_range){own.end, own.end + step, own.to, own.to};
        for (size_t row = own.first; row < own.end; row++)
            own.to = wy_period_month_end(&out->site->period, own.to);
        write_row(out, own);
    }
}

static double sum(const wy_export *out, const char *table, const char *column, month_range own)
{
    double total = 0;
    for (size_t row = own.first; row < own.end; row++)
        total += wy_export_cell(out, table, column, row);
    return total;
}

static void put_pue(const wy_export *out, month_range own)
{
    double total_mwh = sum(out, "facility_monthly", "energy_mwh", own),
           it_mwh = sum(out, "facility_monthly", "it_mwh", own);
    wy_export_time(out, own.from);
    wy_export_time(out, own.to);
    wy_csv_number(out->csv, total_mwh);
    wy_csv_number(out->csv, it_mwh);
    wy_csv_number(out->csv, total_mwh / it_mwh);
    wy_export_texts(out, "site,");
    wy_export_end_row(out);
}

void wy_export_pue(const wy_export *out)
{
    if (wy_result_number(out->result, "it.energy_mwh") > 0 && !isnan(wy_result_number(out->result, "facility.pue")))
        write_by_month(out, put_pue);
}

static double billed(const wy_export *out, const char *column, month_range own)
{
    return sum(out, "cost_monthly", column, own);
}

/* A workbook has no credits but on energy, and names a blank as left out. */
static void put_charge(const wy_export *out, double amount)
{
    wy_csv_number(out->csv, amount >= 0 ? amount : NAN);
}

static void put_rates(const wy_export *out, month_range own)
{
    double tax = billed(out, "tax", own), taxed = 1 + tax / (billed(out, "total", own) - tax), demand_kw = NAN;
    taxed = isfinite(taxed) ? taxed : 1;
    for (size_t row = own.first; row < own.end; row++)
        demand_kw = fmax(demand_kw, wy_export_cell(out, "cost_monthly", "billing_kw", row));
    double months = billed(out, "share", own), demand = billed(out, "demand", own);
    wy_export_time(out, own.from);
    wy_csv_text(out->csv, taxed == 1 ? "mean of the run" : "mean of the run with tax");
    wy_export_texts(out, "00:00,24:00");
    /* A workbook has no storage, so the rate is for each kWh before it. */
    const char *used = wy_result_frame(out->result, "facility_monthly") ? "facility_monthly" : "monthly";
    double coincident = billed(out, "coincident", own);
    wy_csv_number(out->csv, taxed * billed(out, "energy", own) / sum(out, used, "energy_mwh", own) / 1000);
    put_charge(out, demand == 0 ? 0 : taxed * demand / demand_kw / months);
    put_charge(
        out, taxed * (billed(out, "fixed", own) + billed(out, "minimum", own) + (isnan(coincident) ? 0 : coincident)) /
                 months);
    wy_csv_number(out->csv, demand > 0 ? demand_kw : NAN);
    wy_export_end_row(out);
}

void wy_export_tariff(const wy_export *out)
{
    if (wy_result_number(out->result, "cost.billed_mwh") > 0 && !isnan(wy_result_number(out->result, "cost.energy")))
        write_by_month(out, put_rates);
}
