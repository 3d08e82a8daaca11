/* inventory.csv and phases.csv, from the fleet and each month's energy. */
#include <math.h>

#include "sim/run/workbook/sheet.h"

/* A run knows each month's energy only for all pools together, so they make one group. */
#define NODES "nodes"
#define OTHER "other_it"

/* A month of the pools, or a part of one over which `other_it` stays the same. */
typedef struct {
    const char *name;
    wy_tick from, to, in_service;
    double mwh, peak_kw;
} month;

/* The mean power of `other_it`. A calibration's offset stays with the nodes, as it has no nameplate of its own. */
static double other_kw(const wy_site *site, wy_tick from, wy_tick to)
{
    const wy_stairs *other = &site->fleet.other_milliwatts;
    return other->count ? (wy_stairs_mean(other, from, to) - site->offset_milliwatts) / 1e6 : 0;
}

/* The pools' energy over the span, and the highest IT power, as far as the stored steps tell them. */
static void read_series(const wy_export *out, month *own)
{
    const wy_axis *axis = &out->result->axis;
    const wy_series *mean = wy_result_series(out->result, "it_kw"), *most = wy_result_series(out->result, "it_max_kw");
    for (wy_tick from = own->from / axis->step * axis->step; from < own->to; from += axis->step) {
        wy_tick to = MIN(from + axis->step, axis->length);
        double kw = mean->values[from / axis->step] - other_kw(out->site, from, to);
        own->mwh += MAX(kw, 0) * wy_hours(MIN(to, own->to) - MAX(from, own->from)) / 1000;
        own->peak_kw = MAX(own->peak_kw, (most ? most : mean)->values[from / axis->step]);
    }
}

/* Appends the parts of a month, given its whole IT energy and peak, without `other_it`. Together they keep both. */
static void add_parts(const wy_export *out, month whole, GArray *months)
{
    const wy_stairs *other = &out->site->fleet.other_milliwatts;
    double mwh = whole.mwh - other_kw(out->site, whole.from, whole.to) * wy_hours(whole.to - whole.from) / 1000;
    double read_mwh = 0;
    guint first = months->len;
    for (month own = {whole.name, .to = whole.from}; own.to < whole.to;) {
        const wy_stair *stair = other->count ? &other->stairs[wy_stairs_find(other, own.to)] : NULL;
        own = (month){whole.name, own.to, stair ? MIN(stair[1].from, whole.to) : whole.to};
        if (own.to - own.from < whole.to - whole.from)
            read_series(out, &own);
        else
            own = whole;
        own.peak_kw = MIN(own.peak_kw, whole.peak_kw) - other_kw(out->site, own.from, own.to);
        read_mwh += own.mwh;
        g_array_append_val(months, own);
    }
    for (guint i = first; i < months->len; i++) {
        month *own = &g_array_index(months, month, i);
        own->mwh = mwh * (read_mwh > 0 ? own->mwh / read_mwh
                                       : (double)(own->to - own->from) / (double)(whole.to - whole.from));
        own->mwh = own->mwh > 1e-9 * whole.mwh ? own->mwh : 0; /* less is only rounding */
    }
}

static GArray *months_of(const wy_export *out)
{
    const wy_site *site = out->site;
    const wy_frame *table = wy_result_frame(out->result, "monthly");
    GArray *months = g_array_new(FALSE, FALSE, sizeof(month));
    size_t row = 0;
    for (wy_tick from = 0, to; from < site->period.length; from = to, row++) {
        to = wy_period_month_end(&site->period, from);
        add_parts(out,
                  (month){wy_frame_text(table, "month", row), from, to, 0, wy_frame_number(table, "energy_mwh", row),
                          wy_frame_number(table, "peak_kw", row)},
                  months);
    }
    g_auto(wy_stairs) nodes = wy_fleet_size(&site->fleet, false);
    for (guint i = 0; i < months->len; i++) {
        month *own = &g_array_index(months, month, i);
        for (const wy_stair *stair = &nodes.stairs[wy_stairs_find(&nodes, own->from)]; stair->from < own->to; stair++)
            own->in_service += stair->amount ? MIN(stair[1].from, own->to) - MAX(stair->from, own->from) : 0;
    }
    return months;
}

static void put_asset(const wy_export *out, const char *group, const char *model, double quantity, wy_tick from,
                      wy_tick to, double kw)
{
    wy_csv_text(out->csv, group);
    wy_csv_text(out->csv, model);
    wy_csv_number(out->csv, quantity);
    wy_export_time(out, from);
    if (to < out->site->period.length)
        wy_export_time(out, to);
    else
        wy_csv_text(out->csv, NULL);
    wy_csv_number(out->csv, kw);
    wy_export_end_row(out);
}

/* Steps through the stairs within the period. `*to` starts at 0, and `*amount` is that of [*from, *to). */
static bool next_stair(const wy_export *out, const wy_stairs *stairs, wy_tick *from, wy_tick *to, double *amount)
{
    *from = *to;
    if (!stairs->count || *from == out->site->period.length)
        return false;
    const wy_stair *stair = &stairs->stairs[wy_stairs_find(stairs, *from)];
    *to = MIN(stair[1].from, out->site->period.length);
    *amount = (double)stair->amount;
    return true;
}

void wy_export_inventory(const wy_export *out)
{
    const wy_fleet *fleet = &out->site->fleet;
    double amount;
    for (const wy_pool *pool = fleet->pools; pool < fleet->pools + fleet->pool_count; pool++)
        for (wy_tick from, to = 0; next_stair(out, &pool->nodes, &from, &to, &amount);)
            if (amount > 0)
                put_asset(out, NODES, pool->name, amount, from, to, pool->hardware.rated_w / 1000);
    g_autoptr(GArray) months = months_of(out);
    for (guint i = 0; i < months->len; i++) {
        const month *own = &g_array_index(months, month, i);
        if (!own->in_service && own->mwh > 0) /* a log replayed as it ran may outlast the fleet */
            put_asset(out, NODES, "jobs beyond the fleet", 1, own->from, own->to, 0);
    }
    for (wy_tick from, to = 0; next_stair(out, &fleet->other_rated_milliwatts, &from, &to, &amount);)
        if (amount > 0)
            put_asset(out, OTHER, "all items", 1, from, to, amount / 1e6);
}

static void put_phase(const wy_export *out, const char *group, const month *own)
{
    double kw = own->mwh * 1000 / wy_hours(own->in_service ? own->in_service : own->to - own->from);
    wy_csv_text(out->csv, own->name);
    wy_export_time(out, own->from);
    wy_export_time(out, own->to);
    wy_csv_number(out->csv, wy_hours(own->to - own->from));
    wy_csv_text(out->csv, group);
    wy_export_texts(out, "modeled,");
    wy_csv_number(out->csv, kw);
    wy_csv_number(out->csv, own->mwh);
    wy_csv_number(out->csv, own->peak_kw > kw ? own->peak_kw : NAN);
    wy_export_end_row(out);
}

void wy_export_phases(const wy_export *out)
{
    g_autoptr(GArray) months = months_of(out);
    for (guint i = 0; i < months->len; i++) {
        const month *own = &g_array_index(months, month, i);
        if (own->in_service || own->mwh > 0)
            put_phase(out, NODES, own);
    }
    const wy_fleet *fleet = &out->site->fleet;
    double milliwatts;
    for (wy_tick from, to = 0; next_stair(out, &fleet->other_milliwatts, &from, &to, &milliwatts);)
        if (wy_stairs_most(&fleet->other_rated_milliwatts, from, to) > 0)
            put_phase(
                out, OTHER,
                &(month){"steady", from, to, to - from, other_kw(out->site, from, to) * wy_hours(to - from) / 1000});
}
