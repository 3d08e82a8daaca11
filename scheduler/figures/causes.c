#include "scheduler/figures/causes.h"

#include "workloads/limits.h"

const char *const wy_cause_names[] = {
    [WY_NO_CAUSE] = "the jobs' own steps",
    [WY_JOB_STARTS] = "a job's start",
    [WY_JOB_ENDS] = "a job's end",
    [WY_SAVE_BEGINS] = "a save",
    [WY_SAVE_ENDS] = "the end of a save",
    [WY_RESTART_ENDS] = "the end of a restart",
    [WY_NODE_FAILS] = "a failure",
    [WY_JOB_PREEMPTED] = "a pre-emption",
    [WY_CAP_CHANGES] = "a change of the cap",
    [WY_PAUSE_BEGINS] = "a pause",
    [WY_PAUSE_ENDS] = "the end of a pause",
    [WY_FLEET_CHANGES] = "a change of the fleet",
};

typedef struct {
    float kw;
    uint16_t tick; /* within the minute */
    uint8_t cause;
} kept_step;

typedef struct wy_minute_steps {
    kept_step fall, rise;
} minute_steps;

wy_causes *wy_causes_new(const wy_fleet *fleet, wy_tick length, GError **error)
{
    minute_steps *minutes = g_try_new0(minute_steps, wy_steps(length, WY_MINUTE));
    if (!minutes)
        return wy_fail_system(error, "not enough memory for the period's minutes; shorten it");
    double rated_w = 1000 * wy_fleet_mean_kw(fleet, WY_RATED_POWER, 0, length);
    return g_memdup2(&(wy_causes){.least_w = rated_w / 100, .length = length, .minutes = minutes}, sizeof(wy_causes));
}

void wy_causes_free(wy_causes *causes)
{
    if (causes)
        g_free(causes->minutes);
    g_free(causes);
}

/* The first of equal steps stays, however they were rounded. */
static bool is_larger(double kw, double earlier_kw)
{
    return fabs(kw) > fabs(earlier_kw) * (1 + 1e-6);
}

static void keep(wy_causes *causes, wy_cause cause, wy_tick at, double watts)
{
    if (at < 0 || at >= causes->length)
        return;
    minute_steps *minute = &causes->minutes[at / WY_MINUTE];
    kept_step *kept = watts < 0 ? &minute->fall : &minute->rise;
    if (is_larger(watts / 1000, kept->kw))
        *kept = (kept_step){(float)(watts / 1000), (uint16_t)(at % WY_MINUTE), (uint8_t)cause};
}

/* Until it is half way from its least to its mean. */
static wy_start_up start_up_of(const wy_pool_trace *played, wy_tick offset)
{
    double half_w = (played->least_w + played->mean_w) / 2, half = (half_w - played->base_w) / played->gain;
    wy_tick tick = offset, end = MIN(played->trace->length, WY_HOUR);
    if (!played->samples) /* as under the budget's cap */
        return (wy_start_up){played, offset, wy_limited_first_reach(played, half_w, offset, end) - offset};
    while (tick < end && played->samples[wy_trace_sample_at(played->trace, tick)] < half)
        tick++;
    return (wy_start_up){played, offset, tick - offset};
}

bool wy_causes_keep_ramp(wy_causes *causes, wy_cause cause, double watts, const wy_pool_trace *played, wy_tick now,
                         wy_tick offset)
{
    wy_start_up *kept = &causes->start_ups[((uintptr_t)played / sizeof *played + (size_t)offset) % WY_KEPT_START_UPS];
    if (kept->played != played || kept->offset != offset)
        *kept = start_up_of(played, offset);
    if (kept->ticks)
        keep(causes, cause, now + kept->ticks, watts);
    return kept->ticks;
}

void wy_causes_keep_tick(wy_causes *causes, wy_tick now)
{
    wy_cause largest = WY_NO_CAUSE;
    for (wy_cause cause = WY_JOB_STARTS; cause < WY_CAUSES; cause++)
        if (causes->by[cause] * causes->net_w > causes->by[largest] * causes->net_w)
            largest = cause;
    keep(causes, largest, now, causes->net_w);
}

wy_load_step wy_causes_largest(const wy_causes *causes, wy_tick from, wy_tick to, int sign)
{
    wy_load_step largest = {WY_NO_CAUSE, from};
    for (wy_tick minute = MAX(from, 0) / WY_MINUTE; minute * WY_MINUTE <= MIN(to, causes->length - 1); minute++)
        for (int rises = sign > 0; rises <= (sign >= 0); rises++) {
            kept_step kept = rises ? causes->minutes[minute].rise : causes->minutes[minute].fall;
            wy_tick at = minute * WY_MINUTE + kept.tick;
            if (at >= from && at <= to && is_larger(kept.kw, largest.kw))
                largest = (wy_load_step){kept.cause, at, kept.kw};
        }
    return largest;
}
