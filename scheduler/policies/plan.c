#include "scheduler/policies/plan.h"

#include "core/simd.h"

static wy_tick first_gap(wy_dispatch *dispatch, const wy_allocation *need)
{
    const wy_resources *resources = &dispatch->resources;
    wy_tick length = need->until - dispatch->now, start, next = dispatch->now;
    do {
        next = start = wy_timeline_first_gap(&resources->gpus[need->pool], next, length, need->gpus);
        if (next < WY_NEVER && wy_resources_has_power(resources, need))
            next = wy_timeline_first_gap(&resources->power, next, length, need->milliwatts);
        if (next < WY_NEVER && wy_resources_has_quota(resources, need))
            next = wy_timeline_first_gap(&resources->quotas[need->tenant], next, length, need->gpus);
        if (next > dispatch->period_length + WY_REJECT_HORIZON)
            return WY_NEVER;
    } while (next != start);
    return start;
}

static void set_aside(wy_dispatch *dispatch, const wy_lane_view *view, size_t index, int sign)
{
    wy_resources *resources = &dispatch->resources;
    const wy_allocation *need = &view->reserved[index];
    wy_tick start = view->starts[index];
    wy_timeline_reserve(&resources->gpus[need->pool], start, need->until, sign * need->gpus);
    if (wy_resources_has_power(resources, need))
        wy_timeline_reserve(&resources->power, start, need->until, sign * need->milliwatts);
    if (wy_resources_has_quota(resources, need))
        wy_timeline_reserve(&resources->quotas[need->tenant], start, need->until, sign * need->gpus);
}

void wy_plan_cancel(wy_dispatch *dispatch, wy_lane_view *view, size_t index)
{
    if (view->starts[index] != WY_NEVER)
        set_aside(dispatch, view, index, -1);
    view->starts[index] = WY_NEVER;
}

static bool start_if_it_fits(wy_dispatch *dispatch, wy_lane_view *view, size_t index)
{
    if (!wy_dispatch_fits(dispatch, &view->jobs[index], &view->reserved[index]))
        return false;
    wy_start_job(&dispatch->runs, &view->jobs[index], &view->reserved[index], dispatch->now);
    wy_view_remove(view, index);
    return true;
}

bool wy_plan_reserve(wy_dispatch *dispatch, wy_lane_view *view, size_t index)
{
    const wy_job *job = &view->jobs[index];
    wy_plan_cancel(dispatch, view, index);
    for (uint64_t pools = wy_dispatch_pools(dispatch, job); pools && view->starts[index] > dispatch->now;) {
        wy_allocation need = wy_dispatch_need(dispatch, job, wy_take_first(&pools));
        wy_tick start = first_gap(dispatch, &need);
        if (start < view->starts[index]) {
            need.until += start - dispatch->now;
            view->starts[index] = start;
            view->reserved[index] = need;
        }
    }
    if (view->starts[index] == dispatch->now && start_if_it_fits(dispatch, view, index))
        return true;
    if (view->starts[index] != WY_NEVER)
        set_aside(dispatch, view, index, 1);
    return false;
}

bool wy_plan_start(wy_dispatch *dispatch, wy_lane_view *view, size_t index)
{
    set_aside(dispatch, view, index, -1);
    if (start_if_it_fits(dispatch, view, index))
        return true;
    set_aside(dispatch, view, index, 1);
    return false;
}

WY_VECTORIZED static wy_tick earliest_after(const wy_tick *starts, size_t from, size_t to, wy_tick after)
{
    wy_tick earliest = WY_NEVER;
#pragma omp simd reduction(min : earliest)
    for (size_t i = from; i < to; i++) {
        wy_tick start = starts[i] > after ? starts[i] : WY_NEVER;
        earliest = MIN(earliest, start);
    }
    return earliest;
}

wy_tick wy_plan_next_start(const wy_lane_view *view, wy_tick after)
{
    return earliest_after(view->starts, view->head, view->end, after);
}
