#include "scheduler/policies/reservation.h"

static void reserve_quota(const wy_dispatch *dispatch, const wy_job *job, wy_reservation *reservation)
{
    const wy_timeline *quota = &dispatch->resources.quotas[job->tenant];
    int64_t gpus = INT64_MAX;
    for (uint64_t pools = wy_dispatch_pools(dispatch, job); pools;) {
        wy_allocation need = wy_dispatch_need(dispatch, job, wy_take_first(&pools));
        gpus = wy_quota_fits(&dispatch->resources, &need) ? gpus : MIN(gpus, need.gpus);
    }
    if (gpus == INT64_MAX)
        return;
    reservation->start = wy_timeline_first_fit(quota, dispatch->now + 1, 1, gpus, false);
    if (reservation->start != WY_NEVER)
        reservation->spare_quota = wy_timeline_least_free(quota, reservation->start, reservation->start + 1) - gpus;
}

wy_reservation wy_reserve_for(const wy_dispatch *dispatch, const wy_waiting_head *head)
{
    const wy_resources *resources = &dispatch->resources;
    const wy_job *job = &head->lane->view.jobs[head->lane->view.head];
    wy_reservation reservation = {WY_NEVER, -1, job->tenant, INT64_MAX, INT64_MAX, INT64_MAX, INT64_MAX};
    if (!head->waits_for) {
        reserve_quota(dispatch, job, &reservation);
        return reservation;
    }
    wy_allocation reserved = {0};
    for (uint64_t pools = head->waits_for; pools;) {
        wy_allocation need = wy_dispatch_need(dispatch, job, wy_take_first(&pools));
        wy_tick start = wy_dispatch_first_fit(dispatch, &need, dispatch->now + 1);
        if (start < reservation.start) {
            reservation.start = start;
            reserved = need;
        }
    }
    if (reservation.start == WY_NEVER)
        return reservation;
    wy_tick from = reservation.start, to = from + reserved.until - dispatch->now;
    reservation.pool = reserved.pool;
    reservation.spare_gpus = wy_timeline_least_free(&resources->gpus[reserved.pool], from, to) - reserved.gpus;
    if (wy_resources_has_power(resources, &reserved))
        reservation.spare_milliwatts = wy_timeline_least_free(&resources->power, from, to) - reserved.milliwatts;
    else if (resources->has_budget)
        reservation.lacks_room =
            wy_dispatch_unpaused_need(dispatch, job, &reserved) > wy_steps_room(&dispatch->runs, job->tenant);
    if (wy_resources_has_quota(resources, &reserved))
        reservation.quota_now = resources->quotas[job->tenant].free - reserved.gpus;
    return reservation;
}

/* What is left of the reservation if `need` starts now. */
static wy_reservation less(const wy_dispatch *dispatch, wy_reservation left, const wy_allocation *need)
{
    int64_t quota = need->tenant == left.tenant && wy_resources_has_quota(&dispatch->resources, need) ? need->gpus : 0;
    left.quota_now -= quota;
    if (need->until > left.start) {
        left.spare_gpus -= need->pool == left.pool ? need->gpus : 0;
        left.spare_milliwatts -= need->milliwatts;
        left.spare_quota -= quota;
    }
    return left;
}

bool wy_backfill(wy_dispatch *dispatch, const wy_job *job, wy_reservation *reservations, size_t count)
{
    for (uint64_t pools = wy_dispatch_pools(dispatch, job); pools;) {
        wy_allocation need = wy_dispatch_need(dispatch, job, wy_take_first(&pools));
        bool delays = false;
        for (size_t i = 0; i < count; i++) {
            wy_reservation left = less(dispatch, reservations[i], &need);
            delays |= left.spare_gpus < 0 || left.spare_milliwatts < 0 || left.spare_quota < 0 || left.quota_now < 0;
        }
        if (delays || !wy_dispatch_fits(dispatch, job, &need))
            continue;
        for (size_t i = 0; i < count; i++)
            reservations[i] = less(dispatch, reservations[i], &need);
        wy_start_job(&dispatch->runs, job, &need, dispatch->now);
        return true;
    }
    return false;
}

static void limit_power(const wy_dispatch *dispatch, const wy_job_lane *lane, const wy_reservation *reservations,
                        size_t count, wy_backfill_limits *limits)
{
    const wy_timeline *power = &dispatch->resources.power;
    if (dispatch->rules.pauses_for_starts >> lane->tenant & 1) {
        limits->now.milliwatts = (float)wy_steps_room(&dispatch->runs, lane->tenant);
        limits->later[0].milliwatts = INFINITY;
        for (size_t i = 0; i < count; i++)
            limits->now.gpus = reservations[i].lacks_room ? 0 : limits->now.gpus;
        return;
    }
    limits->now.milliwatts = (float)power->free;
    limits->later[1].span = (float)(power->next_change - dispatch->now);
    limits->later[1].milliwatts = (float)wy_timeline_free_after_change(power);
}

void wy_backfill_limits_of(const wy_dispatch *dispatch, const wy_job_lane *lane, const wy_reservation *reservations,
                           size_t count, wy_backfill_limits *limits)
{
    const wy_resources *resources = &dispatch->resources;
    bool has_quota = resources->quota_tenants >> lane->tenant & 1 && !(lane->pools & ~resources->quota_pools);
    int64_t quota = has_quota ? resources->quotas[lane->tenant].free : INT64_MAX;
    const wy_reservation *nearest = NULL; /* the first that concerns the lane */
    for (const wy_reservation *each = reservations + count; each-- > reservations;) {
        bool is_own = has_quota && each->tenant == lane->tenant;
        quota = is_own ? MIN(quota, each->quota_now) : quota;
        nearest = (each->pool < 0 ? is_own : lane->pools >> each->pool & 1) ? each : nearest;
    }
    int64_t now = 0, later = 0;
    for (uint64_t pools = lane->pools; pools;) {
        int pool = wy_take_first(&pools);
        now = MAX(now, resources->gpus[pool].free);
        later = MAX(later, nearest && pool == nearest->pool ? nearest->spare_gpus : resources->gpus[pool].free);
    }
    limits->now = (wy_backfill_limit){.gpus = (float)MIN(now, quota)};
    limits->later[0] = limits->later[1] = (wy_backfill_limit){INFINITY, INFINITY, INFINITY};
    if (nearest)
        limits->later[0] =
            (wy_backfill_limit){(float)(nearest->start - dispatch->now), (float)MIN(later, nearest->spare_quota),
                                (float)nearest->spare_milliwatts};
    if (resources->has_budget) {
        limit_power(dispatch, lane, reservations, count, limits);
    } else if (resources->pool_count == 1) {
        limits->later[1].span = (float)(resources->gpus[0].next_change - dispatch->now);
        limits->later[1].gpus = (float)wy_timeline_free_after_change(&resources->gpus[0]);
    }
}
