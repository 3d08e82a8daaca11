#include "scheduler/resources.h"

#include <math.h>

static bool falls(const wy_stairs *capacity)
{
    for (size_t stair = 1; stair < capacity->count; stair++)
        if (capacity->stairs[stair].amount < capacity->stairs[stair - 1].amount)
            return true;
    return false;
}

static wy_stairs idle_milliwatts(const wy_fleet *fleet)
{
    g_autoptr(GArray) changes = wy_changes_new();
    for (const wy_pool *pool = fleet->pools; pool < fleet->pools + fleet->pool_count; pool++)
        wy_changes_add_stairs(changes, &pool->nodes, llround(pool->hardware.idle_w * 1000));
    wy_changes_add_stairs(changes, &fleet->other_milliwatts, 1);
    return wy_stairs_new(0, changes);
}

/* Gives the capacity a stair wherever a notice may need one, so that a notice only changes amounts. */
static wy_stairs with_notice_edges(const wy_stairs *capacity, const GArray *notices, const wy_stairs *idle)
{
    GArray *edges = wy_changes_new();
    g_array_append_vals(edges, capacity->stairs, (guint)capacity->count + 1);
    for (guint i = 0; notices && i < notices->len; i++) {
        const wy_budget_notice *notice = &g_array_index(notices, wy_budget_notice, i);
        g_array_append_vals(edges, (wy_stair[]){{notice->from}, {notice->to}}, 2);
    }
    if (notices && notices->len)
        g_array_append_vals(edges, idle->stairs, (guint)idle->count);
    g_array_sort(edges, wy_by_leading_time);
    size_t length = edges->len, count = 0;
    wy_stair *stairs = (wy_stair *)g_array_free(edges, FALSE);
    for (size_t i = 0, old = 0; i < length; i++) {
        old += old + 1 < capacity->count && capacity->stairs[old + 1].from == stairs[i].from;
        if (!count || stairs[i].from != stairs[count - 1].from)
            stairs[count++] = (wy_stair){stairs[i].from, capacity->stairs[old].amount};
    }
    return (wy_stairs){count - 1, stairs};
}

static void init_power(wy_resources *resources, const wy_fleet *fleet, const wy_budget *budget, wy_foresight foresight)
{
    resources->idle_milliwatts = idle_milliwatts(fleet);
    resources->notices = budget->notices;
    g_autoptr(GArray) changes = wy_changes_new();
    wy_changes_add_stairs(changes, &budget->planned, 1);
    wy_changes_add_stairs(changes, &resources->idle_milliwatts, -1);
    g_auto(wy_stairs) planned = wy_stairs_new(0, changes);
    resources->budget_falls = falls(&planned) || falls(&budget->held);
    wy_timeline_init(&resources->power, with_notice_edges(&planned, budget->notices, &resources->idle_milliwatts),
                     foresight);
}

void wy_resources_init(wy_resources *resources, const wy_fleet *fleet, wy_tenants tenants, const wy_budget *budget,
                       wy_foresight foresight)
{
    *resources = (wy_resources){.pool_count = fleet->pool_count, .has_budget = budget != NULL};
    for (size_t i = 0; i < fleet->pool_count; i++) {
        g_autoptr(GArray) changes = wy_changes_new();
        wy_changes_add_stairs(changes, &fleet->pools[i].nodes, fleet->pools[i].hardware.gpus);
        wy_timeline_init(&resources->gpus[i], wy_stairs_new(0, changes), foresight);
        resources->nodes_fall |= falls(&fleet->pools[i].nodes);
        resources->quota_pools |= (uint64_t)(wy_fleet_units(fleet, i) > 0) << i;
    }
    if (budget)
        init_power(resources, fleet, budget, foresight);
    for (size_t i = 0; i < tenants.count; i++) {
        if (tenants.items[i].quota_gpus < 0)
            continue;
        wy_timeline_init(&resources->quotas[i], wy_stairs_new(tenants.items[i].quota_gpus, NULL), foresight);
        resources->quota_tenants |= UINT64_C(1) << i;
    }
}

void wy_resources_clear(wy_resources *resources)
{
    for (size_t i = 0; i < WY_MOST_POOLS; i++)
        wy_timeline_clear(&resources->gpus[i]);
    for (size_t i = 0; i < WY_MOST_TENANTS; i++)
        wy_timeline_clear(&resources->quotas[i]);
    wy_timeline_clear(&resources->power);
    wy_stairs_clear(&resources->idle_milliwatts);
}

static const wy_budget_notice *next_notice(const wy_resources *resources)
{
    return resources->notices && resources->next_notice < resources->notices->len
               ? &g_array_index(resources->notices, wy_budget_notice, resources->next_notice)
               : NULL;
}

bool wy_resources_advance(wy_resources *resources, wy_tick now)
{
    size_t first_notice = resources->next_notice;
    const wy_budget_notice *notice;
    for (; (notice = next_notice(resources)) && notice->at <= now; resources->next_notice++)
        wy_timeline_replan(&resources->power, notice->from, notice->to, notice->milliwatts,
                           &resources->idle_milliwatts);
    resources->next_change = notice ? notice->at : WY_NEVER;
    for (size_t i = 0; i < resources->pool_count + resources->has_budget; i++) {
        wy_timeline *timeline = i < resources->pool_count ? &resources->gpus[i] : &resources->power;
        wy_timeline_advance(timeline, now);
        resources->next_change = MIN(resources->next_change, timeline->next_change);
    }
    return resources->next_notice > first_notice;
}
