/* What jobs compete for: each pool's GPUs, the power budget, and each tenant's quota. */
#pragma once

#include "scheduler/control/budget.h"
#include "scheduler/fleet.h"
#include "scheduler/tenant.h"
#include "scheduler/timeline.h"

/* The tenant of a node under repair, which holds its GPUs as a job does. */
#define WY_REPAIR (-1)

/* What a running job holds, or what a waiting one needs in some pool. */
typedef struct {
    int64_t gpus;
    int64_t milliwatts; /* of the power budget: what the steps that keep the budget could not shed */
    wy_tick until;      /* when it reaches its limit */
    int pool, tenant;
} wy_allocation;

typedef struct {
    wy_timeline gpus[WY_MOST_POOLS];
    wy_timeline power; /* the budget less the idle fleet, in mW */
    wy_timeline quotas[WY_MOST_TENANTS];
    size_t pool_count;
    bool has_budget;
    uint64_t shed_tenants;               /* a bit for each whose jobs need no power ahead, as they can be paused */
    uint64_t quota_tenants, quota_pools; /* a bit for each tenant that has a quota, and each pool that it counts */
    bool nodes_fall, budget_falls;       /* at some time */
    wy_tick next_change;                 /* of any capacity, or of what is known of it */

    wy_stairs idle_milliwatts; /* the rest is private */
    const GArray *notices;
    size_t next_notice;
} wy_resources;

/* `budget` is NULL for none. It is borrowed. */
void wy_resources_init(wy_resources *resources, const wy_fleet *fleet, wy_tenants tenants, const wy_budget *budget,
                       wy_foresight foresight);
void wy_resources_clear(wy_resources *resources);

/* Applies the changes of capacity up to `now`. Returns whether a notice changed the plan for the budget. */
bool wy_resources_advance(wy_resources *resources, wy_tick now);

/* Whether the job's need is held against the budget ahead. */
static inline bool wy_resources_has_power(const wy_resources *resources, const wy_allocation *need)
{
    return resources->has_budget && !(resources->shed_tenants >> need->tenant & 1);
}

/* Whether a capacity that the tenant's jobs must keep to ever falls, so that a start depends on a job's limit. */
static inline bool wy_resources_fall_for(const wy_resources *resources, int tenant)
{
    return resources->nodes_fall || (resources->budget_falls && !(resources->shed_tenants >> tenant & 1));
}

/* Whether the allocation counts against a quota. */
static inline bool wy_resources_has_quota(const wy_resources *resources, const wy_allocation *allocation)
{
    return resources->quota_tenants && allocation->tenant != WY_REPAIR &&
           resources->quota_tenants >> allocation->tenant & resources->quota_pools >> allocation->pool & 1;
}

/* Takes the allocation if `sign` is 1, and gives it back if that is -1. */
static inline void wy_resources_hold(wy_resources *resources, const wy_allocation *allocation, int sign)
{
    wy_timeline_hold(&resources->gpus[allocation->pool], allocation->until, sign * allocation->gpus);
    if (resources->has_budget)
        wy_timeline_hold(&resources->power, allocation->until, sign * allocation->milliwatts);
    if (wy_resources_has_quota(resources, allocation))
        wy_timeline_hold(&resources->quotas[allocation->tenant], allocation->until, sign * allocation->gpus);
}

/* Each tells whether one resource has room for `need` from now until its limit. */
static inline bool wy_gpus_fit(const wy_resources *resources, const wy_allocation *need)
{
    return wy_timeline_fits(&resources->gpus[need->pool], need->until, need->gpus);
}

static inline bool wy_power_fits(const wy_resources *resources, const wy_allocation *need)
{
    return !wy_resources_has_power(resources, need) ||
           wy_timeline_fits(&resources->power, need->until, need->milliwatts);
}

static inline bool wy_quota_fits(const wy_resources *resources, const wy_allocation *need)
{
    return !wy_resources_has_quota(resources, need) || need->gpus <= resources->quotas[need->tenant].free;
}
