#include "scheduler/control/steps.h"

#include "core/series.h"
#include "scheduler/running/victims.h"

const wy_term wy_step_terms[] = {
    [WY_CAPPED_GPUS] = {"capped_gpus", "GPUs", "GPUs capped",
                        "Series, with the step `cap`: the mean GPUs of the jobs whose traces that cap cuts."},
    [WY_PAUSED_GPUS] = {"paused_gpus", "GPUs", "GPUs paused",
                        "Series, with the step `pause`: the mean GPUs of paused jobs."},
    [WY_CAP_W] = {"cap_w", "W", "Cap",
                  "Series, with the step `cap`: the mean cap of a GPU, which is the TDP while there is none."},
    {"power_budget.capped_gpu_hours", "GPU-h", "GPU-hours capped", "Of jobs whose traces the budget's cap cut."},
    {"power_budget.paused_gpu_hours", "GPU-h", "GPU-hours paused",
     "Of jobs that were held at idle on their nodes. They count as idle, and not as busy."},
    {"power_budget.lowest_cap_w", "W", "Lowest cap", "The lowest that the budget set and that cut a job's trace."},
    {0},
};

static void count(wy_steps_state *steps, wy_tick now, const double *amounts)
{
    now = MAX(now, 0);
    if (now > steps->counted && steps->amounts[WY_CAPPED_GPUS] > 0)
        steps->deepest_level = MAX(steps->deepest_level, steps->counted_level);
    for (size_t i = 0; i < WY_STEP_SERIES; i++) {
        steps->sums[i] += steps->amounts[i] * (double)(now - steps->counted);
        if (amounts[i] != steps->amounts[i])
            wy_edges_jump(steps->edges[i], steps->step, now, amounts[i] - steps->amounts[i]);
        steps->amounts[i] = amounts[i];
    }
    steps->counted = now;
    steps->counted_level = steps->runs->level;
}

bool wy_steps_init(wy_steps_state *steps, wy_runs *runs, wy_tick length, wy_tick step, GError **error)
{
    *steps = (wy_steps_state){WY_NEVER, runs, false, length, step, .raise_from = -WY_NEVER};
    for (size_t i = 0; i < WY_STEP_SERIES; i++)
        if (!(steps->edges[i] = wy_series_new((size_t)wy_steps(length, step) + 2, error)))
            return false;
    return true;
}

void wy_steps_clear(wy_steps_state *steps)
{
    for (size_t i = 0; i < WY_STEP_SERIES; i++)
        g_free(steps->edges[i]);
}

static int64_t room_at(const wy_runs *runs, size_t level)
{
    return wy_timeline_capacity(&runs->resources->power) - runs->milliwatts[level];
}

bool wy_steps_resume(wy_steps_state *steps, wy_tick now)
{
    wy_runs *runs = steps->runs;
    const wy_rules *rules = runs->chain.rules;
    bool has_resumed = false;
    for (uint32_t number; runs->paused_jobs && (number = wy_next_to_resume(runs)); has_resumed = true) {
        const wy_run *run = wy_runs_at(runs, number);
        int64_t milliwatts = wy_job_milliwatts(rules, &run->job, run->held.pool, run->held.gpus)[rules->pause_level];
        if (milliwatts > room_at(runs, rules->pause_level))
            break;
        wy_runs_pause(runs, number, false, now);
    }
    return has_resumed;
}

void wy_steps_keep_budget(wy_steps_state *steps, wy_tick now)
{
    wy_runs *runs = steps->runs;
    const wy_rules *rules = runs->chain.rules;
    for (uint32_t number; room_at(runs, rules->pause_level) < 0 && (number = wy_next_to_pause(runs));)
        wy_runs_pause(runs, number, true, now);

    size_t level = runs->paused_jobs ? rules->pause_level : 0;
    while (level + 1 < rules->levels->count && room_at(runs, level) < 0)
        level++;
    int64_t budget = wy_timeline_capacity(&runs->resources->power);
    if (level > runs->level || (level < runs->level && (now >= steps->raise_from || budget != steps->budget))) {
        wy_runs_cap(runs, level, now);
        steps->raise_from = now + WY_CAP_HOLD_OFF;
    }
    steps->budget = budget;
    steps->next_check = level < runs->level ? steps->raise_from : WY_NEVER;
    steps->is_at_rest = !runs->level && !runs->paused_jobs;
    double amounts[] = {(double)runs->capped_gpus, (double)runs->paused_gpus, rules->levels->cap_w[runs->level]};
    if (runs->level || steps->counted_level || amounts[WY_PAUSED_GPUS] != steps->amounts[WY_PAUSED_GPUS] ||
        amounts[WY_CAP_W] != steps->amounts[WY_CAP_W])
        count(steps, now, amounts);
}

int64_t wy_steps_room(const wy_runs *runs, int tenant)
{
    const wy_rules *rules = runs->chain.rules;
    int64_t room = wy_timeline_capacity(&runs->resources->power);
    for (size_t other = 0; other < rules->tenants.count; other++) {
        if (rules->victims[tenant] >> other & 1)
            continue;
        if (runs->tenant_paused[other])
            return -1;
        room -= runs->tenant_milliwatts[other];
    }
    return room;
}

bool wy_steps_report(wy_steps_state *steps, wy_result *result, GError **error)
{
    const wy_rules *rules = steps->runs->chain.rules;
    count(steps, steps->length, (double[WY_STEP_SERIES]){0});
    wy_result_declare(result, wy_step_terms);
    wy_result_set(result, steps->sums[WY_CAPPED_GPUS] / WY_HOUR, "power_budget.capped_gpu_hours");
    wy_result_set(result, steps->sums[WY_PAUSED_GPUS] / WY_HOUR, "power_budget.paused_gpu_hours");
    wy_result_set_or(result, steps->deepest_level ? rules->levels->cap_w[steps->deepest_level] : NAN,
                     "the budget capped no job", "power_budget.lowest_cap_w");
    for (size_t i = 0; i < WY_STEP_SERIES; i++) {
        if (!steps->runs->counts_power || (i == WY_PAUSED_GPUS ? !rules->pausable : rules->levels->count == 1))
            continue;
        wy_edges_integrate(steps->edges[i], steps->step, steps->length);
        if (!wy_series_store(result, wy_step_terms[i].name, &steps->edges[i], steps->step, WY_MEAN, error))
            return false;
    }
    return true;
}
