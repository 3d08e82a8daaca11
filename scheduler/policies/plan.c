#include "scheduler/policies/plan.h"

#include "core/simd.h"

/* From `until` on, the job is known to have what it needs. */
static wy_tick first_gap(wy_dispatch *dispatch, const wy_allocation *need, wy_tick until)
{
    const wy_resources *resources = &dispatch->resources;
    wy_tick length = need->until - dispatch->now, start, next = dispatch->now;
    do {
        next = start = wy_timeline_first_gap(&resources->gpus[need->pool], next, length, until, need->gpus);
        if (next < until && wy_resources_has_power(resources, need))
            next = wy_timeline_first_gap(&resources->power, next, length, until, need->milliwatts);
        if (next < until && wy_resources_has_quota(resources, need))
            next = wy_timeline_first_gap(&resources->quotas[need->tenant], next, length, until, need->gpus);
        if (next > dispatch->period_length + WY_REJECT_HORIZON)
            return WY_NEVER;
    } while (next != start && next < until);
    return next;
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
    uint64_t pools = wy_dispatch_pools(dispatch, job);
    /* In its only pool a job can only move up, so the search ends at its reservation, which often stays as it is. */
    wy_tick until = !(pools & (pools - 1)) && view->starts[index] > dispatch->now ? view->starts[index] : WY_NEVER;
    if (until == WY_NEVER)
        wy_plan_cancel(dispatch, view, index);
    while (pools && view->starts[index] > dispatch->now) {
        wy_allocation need = wy_dispatch_need(dispatch, job, wy_take_first(&pools));
        wy_tick start = first_gap(dispatch, &need, until);
        if (until != WY_NEVER && start == until)
            return false;
        if (until != WY_NEVER)
            wy_plan_cancel(dispatch, view, index);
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

/* A job that needs more than `gpus` or `milliwatts` cannot start. Nor can one that needs `lacked_gpus` or more, unless
 * it ends or reaches its own reservation within `span` ticks, at `lack`. */
typedef struct {
    float gpus, milliwatts, lacked_gpus, span;
    wy_tick lack;
} starter_filter;

WY_VECTORIZED static size_t next_candidate(const wy_lane_view *view, size_t from, const starter_filter *filter)
{
    for (; from < view->mark; from += WY_VIEW_PADDING) {
        const float *gpus = view->gpus + from, *milliwatts = view->milliwatts + from, *spans = view->spans + from;
        const wy_tick *starts = view->starts + from;
        int first = WY_VIEW_PADDING;
#pragma omp simd reduction(min : first)
        for (int i = 0; i < WY_VIEW_PADDING; i++) {
            int passes = (gpus[i] <= filter->gpus) & (milliwatts[i] <= filter->milliwatts) &
                         ((gpus[i] < filter->lacked_gpus) | (spans[i] <= filter->span) | (starts[i] <= filter->lack));
            int index = passes ? i : WY_VIEW_PADDING;
            first = MIN(first, index);
        }
        if (first < WY_VIEW_PADDING)
            return from + (size_t)first;
    }
    return from;
}

/* Whether the power and the quota let the job of `need` hold on until `needed_until`. */
static bool has_the_rest(const wy_dispatch *dispatch, const wy_allocation *need, wy_tick needed_until)
{
    const wy_resources *resources = &dispatch->resources;
    return (!wy_resources_has_power(resources, need) ||
            wy_timeline_first_lack(&resources->power, dispatch->now, need->milliwatts) >= needed_until) &&
           (!wy_resources_has_quota(resources, need) ||
            wy_timeline_first_lack(&resources->quotas[need->tenant], dispatch->now, need->gpus) >= needed_until);
}

size_t wy_plan_next_starter(const wy_dispatch *dispatch, const wy_job_lane *lane, size_t from)
{
    const wy_resources *resources = &dispatch->resources;
    const wy_lane_view *view = &lane->view;
    bool has_one_pool = __builtin_popcountll(lane->pools) == 1;
    int64_t free = 0;
    for (uint64_t pools = lane->pools; pools;) {
        int pool = wy_take_first(&pools);
        free = MAX(free, resources->gpus[pool].free);
    }
    starter_filter filter = {(float)free, INFINITY, INFINITY};
    if (resources->has_budget)
        filter.milliwatts =
            (float)(resources->shed_tenants >> lane->tenant & 1 ? wy_steps_room(&dispatch->runs, lane->tenant)
                                                                : resources->power.free);
    for (; filter.gpus >= view->least_gpus && (from = next_candidate(view, from, &filter)) < view->mark; from++) {
        if (view->starts[from] == WY_NEVER)
            continue;
        wy_allocation need = view->reserved[from];
        need.until -= view->starts[from] - dispatch->now;
        if (!wy_dispatch_fits(dispatch, &view->jobs[from], &need))
            continue;
        /* From its own reservation on, it has what it needs. */
        wy_tick needed_until = MIN(need.until, view->starts[from]),
                lack = wy_timeline_first_lack(&resources->gpus[need.pool], dispatch->now, need.gpus);
        if (lack >= needed_until && has_the_rest(dispatch, &need, needed_until))
            return from;
        if (lack < needed_until && has_one_pool && (float)need.gpus < filter.lacked_gpus)
            filter =
                (starter_filter){filter.gpus, filter.milliwatts, (float)need.gpus, (float)(lack - dispatch->now), lack};
    }
    return view->mark;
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
