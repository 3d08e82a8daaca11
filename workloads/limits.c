#include "workloads/limits.h"

#include "core/simd.h"
#include "workloads/limited_runs.h"

enum { MARK_EVERY = 16 };
/* Samples are floats, so one that was meant to equal a limit may pass it by so much. */
#define ROUNDING 1e-6

static const wy_pool_trace *plain_of(const wy_pool_trace *pool_trace)
{
    return pool_trace->limited ? &pool_trace->limited->plain : pool_trace;
}

bool wy_can_limit(const wy_pool_trace *pool_trace)
{
    const wy_trace *trace = plain_of(pool_trace)->trace;
    return wy_trace_gpu_w(trace) || !isnan(trace->rest_w);
}

/* The power of a GPU in the trace that the pool's power_scale turns into `gpu_w`. A limit on the one is a limit on the
 * other, with the same speed, since both are counted from idle. Serving is not scaled. */
static double before_scale(const wy_trace *trace, const wy_hardware *hardware, double gpu_w)
{
    double scale = trace->keeps_pace ? 1 : hardware->power_scale;
    return scale > 0 && scale != 1 ? hardware->gpu_idle_w + (gpu_w - hardware->gpu_idle_w) / scale : gpu_w;
}

/* Returns whether any of them binds. */
static bool find_limits(const wy_pool_trace *plain, const wy_hardware *hardware, double cap_w, sample_limits *limits)
{
    const wy_trace *trace = plain->trace;
    const float *gpu_w = wy_trace_gpu_w(trace);
    if (!wy_can_limit(plain) || hardware->counts_cores)
        return false;
    double unit = hardware->gpus / plain->gpu_gain;
    cap_w = hardware->limits.cap_w > 0 ? fmin(cap_w, hardware->limits.cap_w) : cap_w;
    double floor_w = hardware->limits.floor_w > 0 ? fmin(cap_w, hardware->limits.floor_w) : -INFINITY;
    *limits = (sample_limits){.trace = trace,
                              .node = plain->samples,
                              .gpus = gpu_w ? gpu_w : trace->power_w,
                              .rest = gpu_w ? 0 : trace->rest_w,
                              .cap = before_scale(trace, hardware, cap_w) * unit,
                              .floor = before_scale(trace, hardware, floor_w) * unit,
                              .idle = hardware->gpu_idle_w * unit,
                              .exponent = hardware->limits.exponent};
    g_assert(limits->gpus);
    wy_sample_range range = wy_trace_range(trace, limits->gpus, 0, trace->length);
    bool is_capped = range.most - limits->rest > limits->cap * (1 + ROUNDING);
    limits->slows = is_capped && !trace->keeps_pace;
    return is_capped || range.least - limits->rest < limits->floor * (1 - ROUNDING);
}

/* The same pass sets the `marks` and the `least` of `self`, unless that is NULL. */
static wy_limited_levels levels_of(const wy_pool_trace *plain, const sample_limits *limits, wy_limited *self)
{
    const wy_trace *trace = plain->trace;
    const wy_tick ends[] = {trace->loop_from, trace->loop_to, trace->length};
    double played[3] = {0}, so_far = 0, energy = 0, least = INFINITY, most = -INFINITY, most_stretch = 1;
    double *marks = self ? self->marks : NULL;
    kept_power kept[KEPT_POWERS] = {0};
    wy_tick tick = 0;
    for (size_t part = 0; part < G_N_ELEMENTS(ends); part++)
        for (limited_run run; tick < ends[part]; tick = run.end) {
            run = run_at(limits, tick, ends[part], kept);
            for (wy_tick mark = tick / MARK_EVERY + 1; marks && mark * MARK_EVERY <= run.end; mark++)
                marks[mark] = so_far + run.stretch * (double)(mark * MARK_EVERY - tick);
            so_far += run.stretch * (double)(run.end - tick);
            played[part] += run.stretch * (double)(run.end - tick);
            energy += run.stretch * (double)(run.end - tick) * run.node;
            least = MIN(least, run.node);
            most = MAX(most, run.node);
            most_stretch = MAX(most_stretch, run.stretch);
        }
    if (self)
        self->least = least;
    return (wy_limited_levels){plain->gain * energy / (played[0] + played[1] + played[2]) + plain->base_w,
                               plain->gain * most + plain->base_w,
                               played[1] / (double)(trace->loop_to - trace->loop_from), most_stretch};
}

wy_limited_levels wy_limited_levels_of(const wy_pool_trace *pool_trace, const wy_hardware *hardware, double cap_w)
{
    const wy_pool_trace *plain = plain_of(pool_trace);
    sample_limits limits;
    return find_limits(plain, hardware, cap_w, &limits) ? levels_of(plain, &limits, NULL)
                                                        : (wy_limited_levels){plain->mean_w, plain->peak_w, 1, 1};
}

WY_VECTORIZED static wy_limited_levels peaks_of(const wy_pool_trace *plain, const sample_limits *limits)
{
    size_t count = (size_t)(plain->trace->length / plain->trace->hold);
    double most = -INFINITY, most_wanted = -INFINITY;
#pragma omp simd reduction(max : most, most_wanted)
    for (size_t i = 0; i < count; i++) {
        double wanted = limits->gpus[i] - limits->rest, drawn = MAX(wanted, limits->floor);
        double node = limits->node[i] - wanted + MIN(drawn, limits->cap);
        most = MAX(most, node);
        most_wanted = MAX(most_wanted, wanted);
    }
    return (wy_limited_levels){NAN, plain->gain * (float)most + plain->base_w, NAN,
                               limits->slows ? stretch_of(limits, most_wanted, NULL) : 1};
}

wy_limited_levels wy_limited_peaks_of(const wy_pool_trace *pool_trace, const wy_hardware *hardware, double cap_w)
{
    const wy_pool_trace *plain = plain_of(pool_trace);
    sample_limits limits;
    return find_limits(plain, hardware, cap_w, &limits) ? peaks_of(plain, &limits)
                                                        : (wy_limited_levels){NAN, plain->peak_w, NAN, 1};
}

/* The ticks played before a point within the plain trace. */
static double played_before(const wy_limited *self, double plain)
{
    wy_tick tick = (wy_tick)plain / MARK_EVERY * MARK_EVERY, end = (wy_tick)ceil(plain);
    double played = self->marks[tick / MARK_EVERY];
    for (limited_run run; tick < end; tick = run.end) {
        run = run_at(&self->limits, tick, end, NULL);
        played += run.stretch * (fmin((double)run.end, plain) - (double)tick);
    }
    return played;
}

/* The last mark at or before so many played ticks. A search by halves would miss the cache at every step, and the marks
 * are nearly evenly spaced, so it first looks near a guess that it has corrected once. */
static wy_tick mark_before(const wy_limited *self, double played)
{
    enum { NEAR = 8 };
    wy_tick last = self->plain.trace->length / MARK_EVERY, mark = 0, left = last + 1;
    double marks_per_tick = (double)last / self->total;
    wy_tick guess = CLAMP((wy_tick)(played * marks_per_tick), 0, last);
    guess += (wy_tick)((played - self->marks[guess]) * marks_per_tick);
    if (guess >= NEAR && guess + NEAR <= last && self->marks[guess - NEAR] <= played &&
        played < self->marks[guess + NEAR]) {
        mark = guess - NEAR;
        left = (wy_tick)2 * NEAR;
    }
    for (; left > 1; left -= left / 2)
        mark += self->marks[mark + left / 2] <= played ? left / 2 : 0;
    return mark;
}

/* The reverse of played_before(). */
static double plain_before(const wy_limited *self, double played)
{
    wy_tick length = self->plain.trace->length, mark = mark_before(self, played);
    played -= self->marks[mark];
    wy_tick tick = mark * MARK_EVERY, end = MIN(tick + MARK_EVERY, length);
    for (limited_run run; tick < end; tick = run.end) {
        run = run_at(&self->limits, tick, end, NULL);
        if (played < run.stretch * (double)(run.end - tick))
            return (double)tick + played / run.stretch;
        played -= run.stretch * (double)(run.end - tick);
    }
    return (double)end;
}

static wy_limited_levels measure(wy_limited *self)
{
    const wy_trace *trace = self->plain.trace;
    self->marks = g_new0(double, trace->length / MARK_EVERY + 1);
    wy_limited_levels levels = levels_of(&self->plain, &self->limits, self);
    self->total = played_before(self, (double)trace->length);
    self->before_loop = played_before(self, (double)trace->loop_from);
    self->loop = played_before(self, (double)trace->loop_to) - self->before_loop;
    return levels;
}

bool wy_pool_trace_limit(const wy_pool_trace *pool_trace, const wy_hardware *hardware, double cap_w,
                         wy_pool_trace *limited, GError **error)
{
    wy_limited made = {*plain_of(pool_trace)};
    *limited = made.plain;
    if (!find_limits(&made.plain, hardware, cap_w, &made.limits))
        return true;
    wy_limited *self = g_memdup2(&made, sizeof made);
    wy_limited_levels levels = measure(self);
    wy_trace *trace = &self->trace;
    *trace = *made.plain.trace;
    trace->boundary = made.limits.node == wy_trace_gpu_w(trace) ? WY_GPU : trace->boundary;
    trace->length = llround(self->total);
    trace->loop_from = llround(self->before_loop);
    trace->loop_to = llround(played_before(self, (double)made.plain.trace->loop_to));
    trace->hold = 1;
    trace->power_w = trace->gpu_w = NULL;
    limited->limited = self;
    limited->trace = trace;
    limited->samples = NULL;
    limited->least_w = limited->gain * self->least + limited->base_w;
    limited->mean_w = levels.mean_w;
    limited->peak_w = levels.peak_w;
    limited->stretch = levels.stretch;
    limited->most_stretch = levels.most_stretch;
    return trace->length <= WY_LONGEST_TRACE ||
           wy_fail(error, "trace %s under its cap lasts %.1f s, and the limit is %s; raise the cap", trace->name,
                   wy_seconds(trace->length), wy_duration_text(WY_LONGEST_TRACE).text);
}

void wy_pool_trace_clear(wy_pool_trace *pool_trace)
{
    wy_limited *self = g_steal_pointer(&pool_trace->limited);
    if (self)
        g_free(self->marks);
    g_free(self);
}

double wy_played_ticks(const wy_pool_trace *pool_trace, double plain)
{
    const wy_limited *self = pool_trace->limited;
    if (!self || !self->limits.slows)
        return plain;
    const wy_trace *trace = self->plain.trace;
    double beyond = plain - (double)trace->length, loop = (double)(trace->loop_to - trace->loop_from);
    if (beyond <= 0)
        return beyond == 0 ? self->total : played_before(self, plain);
    double rest = fmod(beyond, loop);
    return self->total + round((beyond - rest) / loop) * self->loop +
           played_before(self, (double)trace->loop_from + rest) - self->before_loop;
}

double wy_plain_ticks(const wy_pool_trace *pool_trace, double played)
{
    const wy_limited *self = pool_trace->limited;
    if (!self || !self->limits.slows)
        return played;
    const wy_trace *trace = self->plain.trace;
    double beyond = played - self->total, rest = fmod(beyond, self->loop);
    if (beyond < 0)
        return plain_before(self, played);
    return (double)trace->length + round((beyond - rest) / self->loop) * (double)(trace->loop_to - trace->loop_from) +
           plain_before(self, self->before_loop + rest) - (double)trace->loop_from;
}

int32_t wy_played_offset(const wy_pool_trace *pool_trace, double plain)
{
    const wy_trace *trace = plain_of(pool_trace)->trace;
    double beyond = plain - (double)trace->length;
    if (beyond > 0)
        plain = (double)trace->length + fmod(beyond, (double)(trace->loop_to - trace->loop_from));
    return (int32_t)llround(wy_played_ticks(pool_trace, plain));
}

wy_tick wy_limited_first_reach(const wy_pool_trace *limited, double node_w, wy_tick from, wy_tick to)
{
    if (from >= to)
        return from;
    const wy_limited *self = limited->limited;
    double sample = (node_w - limited->base_w) / limited->gain;
    wy_tick first = (wy_tick)wy_plain_ticks(limited, (double)from + 0.5), tick = first;
    for (wy_tick end = MIN(self->plain.trace->length, to); tick < end;) {
        limited_run run = run_at(&self->limits, tick, MIN(tick + WY_MINUTE, end), NULL);
        if (run.node >= sample)
            break;
        tick = run.end;
    }
    return tick == first ? from : CLAMP(llround(wy_played_ticks(limited, (double)tick)), from, to);
}

double wy_floored_node_w(const wy_hardware *hardware, double node_w)
{
    double lift = hardware->boundary == WY_WALL && hardware->rest_share > 0 ? 1 + hardware->rest_share : 1;
    double floored_w = hardware->idle_w + lift * hardware->gpus * (hardware->limits.floor_w - hardware->gpu_idle_w);
    return hardware->limits.floor_w > 0 ? fmax(node_w, floored_w) : node_w;
}
