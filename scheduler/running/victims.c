#include "scheduler/running/victims.h"

uint32_t wy_victim_of_failure(const wy_runs *runs, int pool, int64_t gpu)
{
    for (int tenant = 0; tenant < (int)runs->chain.rules->tenants.count; tenant++) {
        const wy_roster *roster = &wy_runs_tenancy(runs, tenant, pool)->roster;
        if (gpu < roster->gpus)
            return wy_roster_at(roster, gpu);
        gpu -= roster->gpus;
    }
    return 0;
}

static bool goes_before(const wy_runs *runs, uint32_t one, uint32_t other)
{
    const wy_run *a = wy_runs_at(runs, one), *b = wy_runs_at(runs, other);
    const wy_tenant *tenants = runs->chain.rules->tenants.items;
    int64_t first = tenants[a->held.tenant].priority, second = tenants[b->held.tenant].priority;
    return first != second ? first < second : a->serial > b->serial;
}

typedef enum { TO_STOP, TO_PAUSE, TO_RESUME } purpose;

/* Each roster offers the job next to those at its end that are already picked or paused. */
static uint32_t next_victim(const wy_runs *runs, uint64_t tenants, uint64_t pools, purpose wanted)
{
    uint32_t best = 0;
    while (tenants) {
        int tenant = wy_take_first(&tenants);
        for (int pool = 0; pool < (int)runs->chain.rules->fleet->pool_count; pool++) {
            const wy_roster *roster = &wy_runs_tenancy(runs, tenant, pool)->roster;
            int64_t gpu =
                roster->gpus - (wanted == TO_STOP ? roster->picked_gpus : roster->paused_gpus) - (wanted != TO_RESUME);
            if (!(pools >> pool & 1) || gpu < 0 || gpu >= roster->gpus)
                continue;
            uint32_t offered = wy_roster_at(roster, gpu);
            if (!best || goes_before(runs, offered, best) != (wanted == TO_RESUME))
                best = offered;
        }
    }
    return best;
}

uint32_t wy_next_to_pause(const wy_runs *runs)
{
    return next_victim(runs, runs->chain.rules->pausable, UINT64_MAX, TO_PAUSE);
}

uint32_t wy_next_to_resume(const wy_runs *runs)
{
    return next_victim(runs, runs->chain.rules->pausable, UINT64_MAX, TO_RESUME);
}

/* Takes a job's holdings off the resources for a trial if `sign` is 1, and puts them back if that is -1. */
static void pick(wy_runs *runs, uint32_t number, int sign)
{
    const wy_allocation *held = &wy_runs_at(runs, number)->held;
    wy_runs_at(runs, number)->tenancy->roster.picked_gpus += sign * held->gpus;
    wy_resources_hold(runs->resources, held, -sign);
}

/* Rules most hopeless cases out without a trial. */
static bool may_fit(const wy_runs *runs, const wy_allocation *need, wy_tick now)
{
    const wy_rules *rules = runs->chain.rules;
    const wy_resources *resources = runs->resources;
    int64_t gpus = resources->gpus[need->pool].free;
    for (uint64_t victims = rules->victims[need->tenant]; victims;)
        gpus += wy_runs_tenancy(runs, wy_take_first(&victims), need->pool)->roster.gpus;
    if (gpus < need->gpus ||
        wy_timeline_first_fit(&resources->gpus[need->pool], now, need->until - now, need->gpus, true) != now)
        return false;
    return wy_power_fits(resources, need) ||
           (!rules->pauses_for_starts &&
            wy_timeline_first_fit(&resources->power, now, need->until - now, need->milliwatts, true) == now);
}

bool wy_preempt_for(wy_runs *runs, const wy_allocation *need, wy_tick now)
{
    if (!may_fit(runs, need, now))
        return false;
    g_autoptr(GArray) picked = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    bool fits;
    for (;;) {
        bool has_gpus = wy_gpus_fit(runs->resources, need);
        fits = has_gpus && wy_power_fits(runs->resources, need);
        uint32_t victim = fits ? 0
                               : next_victim(runs, runs->chain.rules->victims[need->tenant],
                                             has_gpus ? UINT64_MAX : UINT64_C(1) << need->pool, TO_STOP);
        if (!victim)
            break;
        pick(runs, victim, 1);
        g_array_append_val(picked, victim);
    }
    for (guint i = 0; i < picked->len; i++) {
        pick(runs, g_array_index(picked, uint32_t, i), -1);
        if (fits)
            wy_runs_stop(runs, g_array_index(picked, uint32_t, i), WY_JOB_PREEMPTED, now);
    }
    return fits;
}
