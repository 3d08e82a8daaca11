#include "workloads/limits.h"

#include <math.h>
#include <string.h>

enum { MARK_EVERY = 16 };
/* Samples are floats, so one that was meant to equal a limit may pass it by so much. */
#define ROUNDING 1e-6

/* The limits of one GPU, in the unit of the samples, which are for all the GPUs of the recording. */
typedef struct {
    const wy_trace *trace;
    const float *node, *gpus; /* the plain samples; the GPUs draw `gpus` - `rest` */
    double rest, cap, floor, idle, exponent;
    bool slows; /* a cap binds, and the trace is of work that takes longer under it */
} sample_limits;

struct wy_limited {
    wy_pool_trace plain;
    sample_limits limits;
    wy_trace *trace;
    float *floor_w;
    double *marks;                   /* the ticks played before every MARK_EVERY-th plain one, and one more */
    double total, before_loop, loop; /* played ticks */
};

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
    wy_sample_range range = wy_trace_range(trace, limits->gpus, 0, trace->length);
    bool is_capped = range.most - limits->rest > limits->cap * (1 + ROUNDING);
    limits->slows = is_capped && !trace->keeps_pace;
    return is_capped || range.least - limits->rest < limits->floor * (1 - ROUNDING);
}

/* Plain ticks in a row that are all alike, under the limits. Traces are mostly such runs, so the law is seldom
 * evaluated. */
typedef struct {
    wy_tick end;
    double stretch;
    float node, gpus, raised; /* `raised` is what the floor adds */
} limited_run;

/* A trace comes back to the same powers with each of its steps, so a pass over it keeps the last stretches. */
enum { KEPT_BITS = 10 };
typedef struct {
    double wanted, stretch; /* zeroed, it has none */
} kept_stretch;

/* Of a tick that the cap slows. `kept` is NULL, or has 1 << KEPT_BITS entries. */
static inline double stretch_of(const sample_limits *limits, double wanted, kept_stretch *kept)
{
    uint64_t bits;
    memcpy(&bits, &wanted, sizeof bits);
    kept_stretch *own = kept ? &kept[bits * UINT64_C(0x9e3779b97f4a7c15) >> (64 - KEPT_BITS)] : &(kept_stretch){0};
    if (own->wanted != wanted || own->stretch == 0) {
        double lost = pow(1 - (limits->cap - limits->idle) / (wanted - limits->idle), limits->exponent);
        *own = (kept_stretch){wanted, 1 / (1 - lost)};
    }
    return own->stretch;
}

/* The run that starts at `tick`, up to `end` at most. */
static inline limited_run run_at(const sample_limits *limits, wy_tick tick, wy_tick end, kept_stretch *kept)
{
    wy_tick hold = limits->trace->hold, first = wy_trace_sample_at(limits->trace, tick), last = first + 1;
    while (last * hold < end && limits->gpus[last] == limits->gpus[first] && limits->node[last] == limits->node[first])
        last++;
    double wanted = limits->gpus[first] - limits->rest, drawn = CLAMP(wanted, limits->floor, limits->cap);
    double stretch = limits->slows && wanted > drawn ? stretch_of(limits, wanted, kept) : 1;
    return (limited_run){MIN(last * hold, end), stretch, (float)(limits->node[first] - wanted + drawn), (float)drawn,
                         (float)MAX(drawn - wanted, 0)};
}

/* The same pass sets the `marks`, unless that is NULL. */
static wy_limited_levels levels_of(const wy_pool_trace *plain, const sample_limits *limits, double *marks)
{
    const wy_trace *trace = plain->trace;
    const wy_tick ends[] = {trace->loop_from, trace->loop_to, trace->length};
    double played[3] = {0}, so_far = 0, energy = 0, most = -INFINITY, most_stretch = 1;
    kept_stretch kept[1 << KEPT_BITS] = {0};
    wy_tick tick = 0;
    for (size_t part = 0; part < G_N_ELEMENTS(ends); part++)
        for (limited_run run; tick < ends[part]; tick = run.end) {
            run = run_at(limits, tick, ends[part], kept);
            for (wy_tick mark = tick / MARK_EVERY + 1; marks && mark * MARK_EVERY <= run.end; mark++)
                marks[mark] = so_far + run.stretch * (double)(mark * MARK_EVERY - tick);
            so_far += run.stretch * (double)(run.end - tick);
            played[part] += run.stretch * (double)(run.end - tick);
            energy += run.stretch * (double)(run.end - tick) * run.node;
            most = MAX(most, run.node);
            most_stretch = MAX(most_stretch, run.stretch);
        }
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
    wy_limited_levels levels = levels_of(&self->plain, &self->limits, self->marks);
    self->total = played_before(self, (double)trace->length);
    self->before_loop = played_before(self, (double)trace->loop_from);
    self->loop = played_before(self, (double)trace->loop_to) - self->before_loop;
    return levels;
}

/* Adds `value` over the span [from, to) of samples, which may begin and end within one. */
static void spread(float *samples, double from, double to, float value)
{
    wy_tick first = (wy_tick)from, last = (wy_tick)to;
    if (!samples || from >= to)
        return;
    samples[first] += (float)(value * (MIN(to, (double)first + 1) - from));
    for (wy_tick tick = first + 1; tick < last; tick++)
        samples[tick] = value;
    if (last > first && (double)last < to)
        samples[last] = (float)(value * (to - (double)last));
}

/* Writes the plain ticks [from, to), fitted to the whole ticks nearest to where they play, which keeps their mean.
 * Returns the last of those. */
static wy_tick write_part(const wy_limited *self, wy_tick from, wy_tick to)
{
    double begins = played_before(self, (double)from), ends = played_before(self, (double)to);
    double at = round(begins), last = round(ends), fit = (last - at) / (ends - begins);
    kept_stretch kept[1 << KEPT_BITS] = {0};
    for (limited_run run; from < to; from = run.end) {
        run = run_at(&self->limits, from, to, kept);
        double until = run.end == to ? last : MIN(at + fit * run.stretch * (double)(run.end - from), last);
        spread(self->trace->power_w, at, until, run.node);
        spread(self->trace->gpu_w, at, until, run.gpus);
        spread(self->floor_w, at, until, run.raised);
        at = until;
    }
    return (wy_tick)last;
}

static bool derive_trace(wy_limited *self, GError **error)
{
    const wy_trace *plain = self->plain.trace;
    bool is_all_gpus = self->limits.node == wy_trace_gpu_w(plain);
    wy_trace *trace = self->trace =
        wy_trace_new(plain->name, plain->source, llround(self->total), plain->gpu_w && !is_all_gpus, error);
    if (!trace)
        return wy_fail_within(error, "trace %s under its cap: ", plain->name);
    g_free(trace->workload);
    trace->workload = g_strdup(plain->workload);
    trace->origin = plain->origin;
    trace->boundary = is_all_gpus ? WY_GPU : plain->boundary;
    trace->nodes = plain->nodes;
    trace->gpus = plain->gpus;
    trace->gpu_tdp_w = plain->gpu_tdp_w;
    if (self->limits.floor > 0 && !(self->floor_w = g_try_new0(float, trace->length)))
        return wy_fail_system(error, "not enough memory for trace %s on its floor", plain->name);
    trace->loop_from = write_part(self, 0, plain->loop_from);
    trace->loop_to = write_part(self, plain->loop_from, plain->loop_to);
    write_part(self, plain->loop_to, plain->length);
    return true;
}

bool wy_pool_trace_limit(const wy_pool_trace *pool_trace, const wy_hardware *hardware, double cap_w,
                         wy_pool_trace *limited, GError **error)
{
    wy_limited made = {*plain_of(pool_trace)};
    *limited = made.plain;
    if (!find_limits(&made.plain, hardware, cap_w, &made.limits))
        return true;
    wy_limited *self = limited->limited = g_memdup2(&made, sizeof made);
    wy_limited_levels levels = measure(self);
    if (!derive_trace(self, error))
        return false;
    limited->trace = self->trace;
    limited->samples = self->trace->power_w;
    limited->floor_w = self->floor_w;
    wy_pool_trace_measure(limited, hardware);
    limited->mean_w = levels.mean_w;
    limited->peak_w = levels.peak_w;
    limited->stretch = levels.stretch;
    limited->most_stretch = levels.most_stretch;
    return true;
}

void wy_pool_trace_clear(wy_pool_trace *pool_trace)
{
    wy_limited *self = g_steal_pointer(&pool_trace->limited);
    if (!self)
        return;
    wy_trace_free(self->trace);
    g_free(self->floor_w);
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

double wy_floored_node_w(const wy_hardware *hardware, double node_w)
{
    double lift = hardware->boundary == WY_WALL && hardware->rest_share > 0 ? 1 + hardware->rest_share : 1;
    double floored_w = hardware->idle_w + lift * hardware->gpus * (hardware->limits.floor_w - hardware->gpu_idle_w);
    return hardware->limits.floor_w > 0 ? fmax(node_w, floored_w) : node_w;
}
