#include "sim/run/workbook.h"

#include <math.h>

#include "facility/audit/workbook/workbook.h"
#include "sim/run/workbook/sheet.h"

#define CITED "source_url,source_date,label,owner"

void wy_export_texts(const wy_export *out, const char *commas)
{
    g_auto(GStrv) texts = g_strsplit(commas, ",", -1);
    for (char **text = texts; *text; text++)
        wy_csv_text(out->csv, *text);
}

void wy_export_time(const wy_export *out, wy_tick tick)
{
    wy_csv_text(out->csv, wy_time_text(out->site->period.start_utc + tick).text);
}

/* A simulation is no measurement. The date and the owner are the user's to fill in. */
void wy_export_end_row(const wy_export *out)
{
    wy_csv_text(out->csv, wy_result_text(out->result, "provenance.command"));
    wy_export_texts(out, ",hypothetical,");
    wy_csv_end_row(out->csv);
}

double wy_export_cell(const wy_export *out, const char *table, const char *column, size_t row)
{
    return wy_frame_number(wy_result_frame(out->result, table), column, row);
}

/* The figure for each MWh that the run was billed for, or NAN. */
static double per_mwh(const wy_export *out, const char *figure)
{
    double mwh = wy_result_number(out->result, "facility.energy_mwh");
    return wy_result_number(out->result, figure) / (isnan(mwh) ? wy_result_number(out->result, "it.energy_mwh") : mwh);
}

static void put_input(const wy_export *out, const char *name, const char *text, double number, const char *unit)
{
    if (!text && !isfinite(number))
        return;
    wy_csv_text(out->csv, "base");
    wy_csv_text(out->csv, name);
    if (text)
        wy_csv_text(out->csv, text);
    else
        wy_csv_number(out->csv, number);
    wy_csv_text(out->csv, unit);
    wy_export_texts(out, "hypothetical,,,");
    wy_csv_text(out->csv, wy_result_text(out->result, "provenance.command"));
    wy_csv_end_row(out->csv);
}

static void write_scenario(const wy_export *out)
{
    const wy_result *result = out->result;
    put_input(out, "period_start", wy_result_text(result, "period.start"), NAN, "date");
    put_input(out, "period_end", wy_result_text(result, "period.end"), NAN, "date");
    put_input(out, "timezone", wy_result_text(result, "period.timezone"), NAN, "");
    put_input(out, "it_boundary", wy_result_text(result, "it.boundary"), NAN, "");
    put_input(out, "currency", wy_result_text(result, "cost.currency"), NAN, "");
    put_input(out, "peak_facility_kw", NULL, wy_result_number(result, "facility.peak_kw"), "kW");
    if (!wy_result_series(result, "grid_kw")) /* a contract holds after storage, which a workbook lacks */
        put_input(out, "contract_kw", NULL, wy_result_number(result, "facility.limits.contract.capacity_kw"), "kW");
    put_input(out, "emission_factor", NULL, 1000 * per_mwh(out, "emissions.location_t"), "kg/MWh");
    put_input(out, "market_emission_factor", NULL, 1000 * per_mwh(out, "emissions.market_t"), "kg/MWh");
    for (guint i = 0; i < result->warnings->len; i++)
        put_input(out, "warning", result->warnings->pdata[i], NAN, wy_rank_names[wy_result_warning_rank(result, i)]);
}

static const struct {
    const char *header;
    void (*write_rows)(const wy_export *out);
} files[WY_WORKBOOK_FILES] = {
    [WY_SCENARIO_FILE] = {"scenario,input_name,value,unit,label,confidence,owner,review_date,source_url",
                          write_scenario},
    [WY_INVENTORY_FILE] = {"asset_group,model,quantity,in_service,out_service,max_input_kw," CITED,
                           wy_export_inventory},
    [WY_PHASES_FILE] = {"phase,start,end,hours,asset_group,power_basis,load_factor,average_kw,it_mwh,peak_kw," CITED,
                        wy_export_phases},
    [WY_PUE_FILE] =
        {"period_start,period_end,total_energy_mwh,it_energy_mwh,pue,boundary_id,measurement_category," CITED,
         wy_export_pue},
    [WY_TARIFF_FILE] = {"effective_date,block,start_time,end_time,energy_rate_per_kwh,demand_rate_per_kw,fixed_charge,"
                        "demand_kw," CITED,
                        wy_export_tariff},
    [WY_TELEMETRY_FILE] = {"timestamp,asset_group,average_kw,interval_minutes,meter_id,quality_flag"},
};

bool wy_workbook_expect(const wy_folder *folder, GError **error)
{
    for (const char *const *name = wy_workbook_file_names; *name; name++)
        if (!wy_folder_expect(folder, *name, error))
            return false;
    return true;
}

bool wy_workbook_export(const wy_site *site, const wy_result *result, wy_folder *folder, GError **error)
{
    if (site->it_load)
        return wy_fail(error, "a workbook lists a fleet, and it_load has none; leave out --workbook");
    for (int file = 0; file < WY_WORKBOOK_FILES; file++) {
        g_autoptr(wy_csv) csv = wy_csv_open(wy_folder_file(folder, wy_workbook_file_names[file]), error);
        if (!csv)
            return false;
        wy_export out = {site, result, csv};
        wy_export_texts(&out, files[file].header);
        wy_csv_end_row(csv);
        if (files[file].write_rows)
            files[file].write_rows(&out);
        if (!wy_csv_close(csv, error))
            return false;
    }
    return true;
}
