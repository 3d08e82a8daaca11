/* Where a plant's overhead goes, how well it cools, and how near its parts come to their limits. */
#include <math.h>

#include "facility/plant/figures.h"

const wy_term wy_plant_terms[] = {
    {"facility.design_it_kw", "kW", "Design IT load", "What the parts without a stated rating were sized for."},
    {"facility.by_part.*.energy_mwh", "MWh", "Overhead of *",
     "The parts are pdu, ups, transformer, fixed, air_handlers, chilled_water_pumps, liquid_pumps, chillers, "
     "condenser_pumps and rejection_fans. They add up to facility.overhead_mwh."},
    {"facility.cooling.heat_mwh", "MWh", "Cooling load", "The heat that the air and liquid loops bring from the hall."},
    {"facility.cooling.rejected_mwh", "MWh", "Heat rejected",
     "What the tower or dry cooler gives off: the cooling load, and the energy of pumps and chillers."},
    {"facility.cooling.kw_per_ton", "kW/ton", "Chiller plant efficiency",
     "The energy of chillers, pumps and outdoor fans / the cooling load in ton-hours."},
    {"facility.cooling.chiller_kw_per_ton", "kW/ton", "Chiller efficiency",
     "The chillers' energy / the ton-hours that they took."},
    {"facility.cooling.economizer_hours", "h", "Economizer hours", "When it takes all the heat, with no chiller on."},
    {"facility.cooling.partial_economizer_hours", "h", "Partial economizer hours", "When it works beside chillers."},
    {"facility.cooling.economizer_share", "1", "Economizer share", "The share of the heat that passes no chiller."},
    {"facility.water_m3", "m3", "Water", "The tower's make-up water: evaporation, drift and blowdown."},
    {"facility.wue_l_per_kwh", "L/kWh", "WUE", "That water / the IT energy."},
    {"weather.mean_dry_bulb_c", "C", "Mean dry bulb", "Over the period."},
    {"weather.max_dry_bulb_c", "C", "Highest dry bulb", "In the period."},
    {"weather.max_wet_bulb_c", "C", "Highest wet bulb", "In the period."},
    {"overhead", "", "Where the overhead goes", "Table: a row for each part that draws any."},
    {"overhead.part", "", "Part", "Its name for people."},
    {"overhead.energy_mwh", "MWh", "Energy", "Over the period."},
    {"overhead.share", "1", "Share", "Of facility.overhead_mwh."},
    {"overhead.peak_kw", "kW", "Peak", "Its own highest one-minute mean."},
    {"limits", "", "Limits", "Table: facility.limits, with the ratings."},
    {"limits.limit", "", "Limit", "Its name for people."},
    {"limits.installed", "", "Installed", "The units and their ratings."},
    {"limits.capacity_kw", "kW", "Capacity", "In the minute of least headroom."},
    {"limits.load_kw", "kW", "Load", "In that minute."},
    {"limits.headroom_kw", "kW", "Headroom", "Their difference."},
    {"limits.hours_above", "h", "Time above", "The time for which the load exceeds the capacity."},
    {0},
};

static const struct {
    wy_reading reading;
    const char *name, *label;
} parts[] = {
    {WY_PDU_LOSS_KW, "pdu", "PDU losses"},
    {WY_UPS_LOSS_KW, "ups", "UPS losses"},
    {WY_TRANSFORMER_LOSS_KW, "transformer", "Transformer losses"},
    {WY_FIXED_KW, "fixed", "Fixed loads"},
    {WY_AIR_FANS_KW, "air_handlers", "Air handlers"},
    {WY_CHILLED_PUMPS_KW, "chilled_water_pumps", "Chilled-water pumps"},
    {WY_LIQUID_PUMPS_KW, "liquid_pumps", "Liquid-loop pumps"},
    {WY_CHILLERS_KW, "chillers", "Chillers"},
    {WY_CONDENSER_PUMPS_KW, "condenser_pumps", "Condenser pumps"},
    {WY_REJECTION_FANS_KW, "rejection_fans", "Heat-rejection fans"},
};

static void report_overhead(const wy_plant_totals *totals, wy_result *result)
{
    wy_frame *frame = NULL;
    double overhead_mwh = wy_plant_mwh(totals, WY_UTILITY_KW) - wy_plant_mwh(totals, WY_IT_KW);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        double mwh = wy_plant_mwh(totals, parts[i].reading);
        wy_result_set(result, mwh, "facility.by_part.%s.energy_mwh", parts[i].name);
        if (mwh <= 0)
            continue;
        frame = frame ? frame : wy_result_add_frame(result, "overhead", false);
        wy_frame_put_text(frame, "part", parts[i].label);
        wy_frame_put(frame, "energy_mwh", mwh);
        wy_frame_put(frame, "share", mwh / overhead_mwh);
        wy_frame_put(frame, "peak_kw", totals->most[parts[i].reading]);
    }
}

static void set_ratio(wy_result *result, double above, double below, const char *reason, const char *name)
{
    wy_result_set_or(result, below > 0 ? above / below : NAN, reason, "%s", name);
}

static void report_cooling(const wy_plant *plant, const wy_plant_totals *totals, wy_result *result)
{
    const double *sum = totals->sum;
    double heat = sum[WY_AIR_HEAT_KW] + sum[WY_LIQUID_HEAT_KW], water_m3 = wy_plant_water_m3(plant, totals);
    wy_result_set(result, heat / WY_HOUR / 1000, "facility.cooling.heat_mwh");
    wy_result_set(result, wy_plant_mwh(totals, WY_REJECTED_HEAT_KW), "facility.cooling.rejected_mwh");
    set_ratio(result, sum[WY_COOLING_PLANT_KW], heat / WY_KW_PER_TON, "there is no heat",
              "facility.cooling.kw_per_ton");
    set_ratio(result, sum[WY_CHILLERS_KW], sum[WY_CHILLER_HEAT_KW] / WY_KW_PER_TON, "no chiller ran",
              "facility.cooling.chiller_kw_per_ton");
    wy_result_set(result, wy_hours(totals->economizer_ticks), "facility.cooling.economizer_hours");
    wy_result_set(result, wy_hours(totals->partial_economizer_ticks), "facility.cooling.partial_economizer_hours");
    set_ratio(result, sum[WY_ECONOMIZER_HEAT_KW], sum[WY_ECONOMIZER_HEAT_KW] + sum[WY_CHILLER_HEAT_KW],
              "there is no heat", "facility.cooling.economizer_share");
    wy_result_set(result, water_m3, "facility.water_m3");
    set_ratio(result, water_m3, wy_plant_mwh(totals, WY_IT_KW), "the IT load is zero", "facility.wue_l_per_kwh");

    wy_result_set(result, wy_plant_mean(totals, WY_DRY_BULB_C), "weather.mean_dry_bulb_c");
    wy_result_set(result, totals->most[WY_DRY_BULB_C], "weather.max_dry_bulb_c");
    wy_result_set(result, totals->most[WY_WET_BULB_C], "weather.max_wet_bulb_c");
    if (totals->extended_ticks)
        wy_result_warn(result,
                       "for %g h the condenser water is above the %g C to which the chillers' curves hold, and "
                       "reaches %.1f C; the curves are extended, so check the peak against a data sheet",
                       wy_hours(totals->extended_ticks), plant->cooling.chillers.max_condenser_c,
                       totals->most[WY_CONDENSER_SUPPLY_C]);
}

static char *describe_bank(const wy_equipment *equipment)
{
    static const char *const spares[] = {[WY_N] = "N", [WY_N_PLUS_1] = "N+1", [WY_2N] = "2N"};
    return equipment ? g_strdup_printf("%d x %.0f kW, %s", wy_equipment_installed(equipment), equipment->rating_kw,
                                       spares[equipment->redundancy])
                     : g_strdup("");
}

static void report_limits(const wy_plant *plant, const wy_plant_totals *totals, wy_result *result)
{
    const wy_cooling *cooling = &plant->cooling;
    const struct {
        const char *name, *label;
        const wy_equipment *equipment;
    } limits[WY_LIMITS] = {
        [WY_CONTRACT_LIMIT] = {"contract", "Contract"},
        [WY_TRANSFORMER_LIMIT] = {"transformer", "Transformers", &plant->transformer.equipment},
        [WY_UPS_LIMIT] = {"ups", "UPS with a unit out", &plant->ups.equipment},
        [WY_PDU_LIMIT] = {"pdu", "PDUs", &plant->pdu.equipment},
        [WY_AIR_LIMIT] = {"air", "Air handlers", &cooling->air.equipment},
        [WY_LIQUID_LIMIT] = {"liquid", "Liquid loop", &cooling->liquid.equipment},
        [WY_CHILLER_LIMIT] = {"chillers", "Chillers", &cooling->chillers.equipment},
        [WY_REJECTION_LIMIT] = {"rejection", cooling->type == WY_TOWER ? "Towers" : "Dry coolers",
                                &cooling->condenser.equipment},
        [WY_COOLING_LIMIT] = {"cooling"},
    };
    wy_frame *frame = NULL;
    for (int i = 0; i < WY_LIMITS; i++) {
        const wy_margin *margin = &totals->margins[i];
        double hours = wy_hours(margin->ticks_above);
        if (isinf(margin->capacity_kw))
            continue;
        wy_result_set(result, margin->capacity_kw, "facility.limits.%s.capacity_kw", limits[i].name);
        wy_result_set(result, margin->headroom_kw, "facility.limits.%s.headroom_kw", limits[i].name);
        wy_result_set(result, hours, "facility.limits.%s.hours_above", limits[i].name);
        if (!limits[i].label)
            continue;
        g_autofree char *installed = describe_bank(limits[i].equipment);
        frame = frame ? frame : wy_result_add_frame(result, "limits", false);
        wy_frame_put_text(frame, "limit", limits[i].label);
        wy_frame_put_text(frame, "installed", installed);
        wy_frame_put(frame, "capacity_kw", margin->capacity_kw);
        wy_frame_put(frame, "load_kw", margin->capacity_kw - margin->headroom_kw);
        wy_frame_put(frame, "headroom_kw", margin->headroom_kw);
        wy_frame_put(frame, "hours_above", hours);
        if (hours > 0)
            wy_result_warn(result, "%s: the load is above capacity for %g h, by up to %.0f kW; it is not clipped",
                           limits[i].label, hours, -margin->headroom_kw);
    }
}

void wy_report_plant_parts(const wy_plant *plant, const wy_plant_totals *totals, wy_result *result)
{
    wy_result_declare(result, wy_plant_terms);
    wy_result_set(result, plant->design_it_kw, "facility.design_it_kw");
    report_overhead(totals, result);
    if (plant->has_cooling)
        report_cooling(plant, totals, result);
    report_limits(plant, totals, result);
}
