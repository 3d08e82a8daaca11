#include "sim/scenario/budget/share.h"

#include <math.h>

#include "facility/plant/allowance.h"

const char *const wy_power_at_names[] = {"it", "meter", NULL};

/* Serving counts at its highest within each such span, since every change of the budget is an event. */
#define SERVING_GRAIN (15 * WY_MINUTE)

static int64_t behind_plant(const void *plant, wy_tick tick, int64_t milliwatts, wy_tick *until)
{
    return (int64_t)(1e6 * wy_plant_allowance_kw(plant, (double)milliwatts / 1e6, tick, until));
}

static int64_t behind_stated_pue(const void *data, G_GNUC_UNUSED wy_tick tick, int64_t milliwatts,
                                 G_GNUC_UNUSED wy_tick *until)
{
    const wy_facility *facility = data;
    return isnan(facility->peak_overhead_kw) ? llround((double)milliwatts / facility->pue)
                                             : MAX(milliwatts - llround(facility->peak_overhead_kw * 1e6), 0);
}

static void take_out_facility(wy_site *site)
{
    const wy_facility *facility = &site->facility;
    if (facility->model == WY_NO_FACILITY) {
        wy_result_warn(site->notes, "the power budget is at the meter, but the scenario has no facility, so it acts on "
                                    "the IT load; add facility.plant");
    } else if (facility->model == WY_STATED_PUE) {
        wy_budget_apply(&site->budget.for_jobs, behind_stated_pue, facility);
        if (isnan(facility->peak_overhead_kw))
            wy_result_warn(site->notes, "the power budget at the meter is divided by the PUE, which is a mean and "
                                        "misses hot hours; state facility.peak_overhead_kw, or a plant");
    } else {
        double rated_kw = site->settings->rated_it_kw;
        wy_plant plant = wy_facility_sized_plant(
            facility,
            isnan(rated_kw) ? wy_fleet_highest_kw(&site->fleet, WY_RATED_POWER, 0, site->period.length) : rated_kw);
        wy_budget_apply(&site->budget.for_jobs, behind_plant, &plant);
    }
}

/* In W above its idle nodes, by the rule that jobs are counted by. */
static double stream_w(const wy_site *site, const wy_stream *stream, wy_tick tick)
{
    wy_stream_state state = wy_stream_at(stream, tick);
    wy_instance_split split = wy_stream_split(stream, state);
    const double instances[] = {state.instances - split.upper_instances, split.upper_instances};
    double watts = 0;
    for (size_t upper = 0; upper < G_N_ELEMENTS(instances); upper++) {
        if (instances[upper] <= 0)
            continue;
        const wy_pool_trace *playing = &site->fleet.pool_traces[wy_pool_trace_index(
            &site->fleet, (size_t)stream->traces[split.lower + upper], stream->pool)];
        watts += instances[upper] * ((site->scheduler.power_rule == WY_BY_PEAK ? playing->peak_w : playing->mean_w) -
                                     site->fleet.pools[stream->pool].hardware.idle_w);
    }
    return watts * wy_stream_instance_nodes(stream);
}

/* What serving takes in each SERVING_GRAIN. Before and after the period, its first and last hold. */
typedef struct {
    int64_t *milliwatts;
    int64_t count;
} serving_power;

static int64_t beside_serving(const void *data, wy_tick tick, int64_t milliwatts, wy_tick *until)
{
    const serving_power *power = data;
    int64_t index = CLAMP(tick / SERVING_GRAIN, 0, power->count - 1);
    if (index + 1 < power->count)
        *until = MIN(*until, (index + 1) * SERVING_GRAIN);
    return MAX(milliwatts - power->milliwatts[index], 0);
}

static void take_out_serving(wy_site *site)
{
    const wy_serving *serving = site->serving;
    int64_t count = wy_steps(site->period.length, SERVING_GRAIN);
    g_autofree int64_t *milliwatts = g_new0(int64_t, count);
    for (const wy_tick *edge = serving->edges; edge < serving->edges + serving->span_count; edge++) {
        double watts = 0;
        for (size_t i = 0; i < serving->stream_count; i++)
            watts += stream_w(site, &serving->streams[i], *edge);
        int64_t taken = (int64_t)fmin(ceil(1000 * watts - 1e-6), WY_UNBOUNDED_MILLIWATTS);
        for (int64_t i = *edge / SERVING_GRAIN; i * SERVING_GRAIN < edge[1]; i++)
            milliwatts[i] = MAX(milliwatts[i], taken);
    }
    wy_budget_apply(&site->budget.for_jobs, beside_serving, &(serving_power){milliwatts, count});
}

void wy_site_share_budget(wy_site *site)
{
    if (!site->budget.stated.count)
        return;
    if (site->budget.at == WY_AT_METER)
        take_out_facility(site);
    site->budget.for_it = wy_stairs_copy(&site->budget.for_jobs.held);
    if (site->serving)
        take_out_serving(site);
}
