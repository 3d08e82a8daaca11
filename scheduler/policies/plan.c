#include "scheduler/policies/plan.h"

#include "core/simd.h"

/* The resources that a need takes from, with the amounts. */
typedef struct {
    wy_timeline *timelines[3];
    int64_t amounts[3];
    size_t count;
} takings;

static takings takings_of(wy_resources *resources, const wy_allocation *need)
{
    takings all = {{&resources->gpus[need->pool]}, {need->gpus}, 1};
    if (wy_resources_has_power(resources, need)) {
        all.timelines[all.count] = &resources->power;
        all.amounts[all.count++] = need->milliwatts;
    }
    if (wy_resources_has_quota(resources, need)) {
        all.timelines[all.count] = &resources->quotas[need->tenant];
        all.amounts[all.count++] = need->gpus;
    }
    return all;
}

static wy_tick first_gap(wy_dispatch *dispatch, const wy_allocation *need)
{
    takings all = takings_of(&dispatch->resources, need);
    wy_tick start = dispatch->now;
    for (size_t i = 0, agreed = 0; agreed < all.count; i = i + 1 < all.count ? i + 1 : 0) {
        wy_tick gap = wy_timeline_first_gap(all.timelines[i], start, need->until - dispatch->now, all.amounts[i]);
        if (gap > dispatch->period_length + WY_REJECT_HORIZON)
            return WY_NEVER;
        agreed = gap == start ? agreed + 1 : 1;
        start = gap;
    }
    return start;
}

static void set_aside(wy_dispatch *dispatch, const wy_lane_view *view, size_t index, int sign)
{
    takings all = takings_of(&dispatch->resources, &view->reserved[index]);
    for (size_t i = 0; view->starts[index] != WY_NEVER && i < all.count; i++)
        wy_timeline_reserve(all.timelines[i], view->starts[index], view->reserved[index].until, sign * all.amounts[i]);
}

void wy_plan_cancel(wy_dispatch *dispatch, wy_lane_view *view, size_t index)
{
    if (view->starts[index] != WY_NEVER)
        set_aside(dispatch, view, index, -1);
    view->starts[index] = WY_NEVER;
}

void wy_plan_reserve(wy_dispatch *dispatch, wy_lane_view *view, size_t index)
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
    if (view->starts[index] != WY_NEVER)
        set_aside(dispatch, view, index, 1);
}

bool wy_plan_start(wy_dispatch *dispatch, wy_lane_view *view, size_t index)
{
    wy_allocation need = view->reserved[index];
    if (!wy_dispatch_fits(dispatch, &view->jobs[index], &need))
        return false;
    wy_plan_cancel(dispatch, view, index);
    wy_runs_start(&dispatch->runs, &view->jobs[index], &need, dispatch->now);
    wy_view_remove(view, index);
    return true;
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
