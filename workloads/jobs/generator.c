#include "workloads/jobs/generator.h"

#include <math.h>

#include "core/random.h"

/* A span of at most WY_SHAPE_STEP, within which the rate is constant. */
typedef struct {
    wy_tick from, to;
    double expected; /* jobs */
} slot;

enum { BATCH = 1024, MOST_BATCHES_AHEAD = 1024 };

typedef struct {
    int64_t first_id;
    size_t count;
    wy_tick submits[BATCH];
    uint32_t kinds[BATCH];
} batch;

typedef struct {
    wy_job_source source;
    const wy_job *kinds;
    batch *current; /* the reader's own */
    size_t taken;   /* of its jobs */

    GMutex drawing; /* guards what follows, and is taken before `queueing` */
    gsl_ran_discrete_t *mix;
    int64_t seed;
    gsl_rng *arrivals, *choices;
    GArray *slots;
    size_t slot_at;
    double next_arrival; /* how many jobs are expected between the slot's start and the next arrival */
    int64_t last_id;

    GMutex queueing;          /* guards what follows */
    GQueue ahead;             /* of batches */
    size_t reads, most_reads; /* of batches, between two calls of draw_ahead() */
} generator;

/* On a clock that counts expected jobs, the gaps of a Poisson process are exponential with mean 1. */
static double random_gap(const gsl_rng *stream)
{
    return -log(gsl_rng_uniform_pos(stream));
}

/* What gsl_ran_discrete() draws by Walker's alias method, without its branches, which the processor cannot foresee. */
static uint32_t random_kind(const gsl_rng *stream, const gsl_ran_discrete_t *mix)
{
    double draw = gsl_rng_uniform(stream);
    uint32_t own = (uint32_t)(draw * (double)mix->K), either[] = {(uint32_t)mix->A[own], own};
    return either[draw < mix->F[own]];
}

static void start_streams(generator *self, bool in_warmup)
{
    g_clear_pointer(&self->arrivals, gsl_rng_free);
    g_clear_pointer(&self->choices, gsl_rng_free);
    self->arrivals = wy_random_new(self->seed, in_warmup ? "warm-up arrivals" : "arrivals");
    self->choices = wy_random_new(self->seed, in_warmup ? "warm-up kinds" : "kinds");
    self->next_arrival = random_gap(self->arrivals);
    self->last_id = 0;
}

/* Queues the next jobs, all of the warm-up or all of the period. False at the end. The caller holds `drawing`. */
static bool draw_batch(generator *self)
{
    if (self->slot_at == self->slots->len)
        return false;
    batch *next = g_new(batch, 1);
    next->first_id = self->last_id + 1;
    size_t count = 0;
    bool ends_warmup = false;
    while (count < BATCH && self->slot_at < self->slots->len && !ends_warmup) {
        slot now = g_array_index(self->slots, slot, self->slot_at);
        double ticks_per_job = now.expected > 0 ? (double)(now.to - now.from) / now.expected : 0;
        double arrival = self->next_arrival;
        while (count < BATCH && arrival < now.expected) {
            next->submits[count++] = MIN(now.from + (wy_tick)(arrival * ticks_per_job), now.to - 1);
            arrival += random_gap(self->arrivals);
        }
        self->next_arrival = arrival;
        if (arrival < now.expected)
            break;
        self->next_arrival -= now.expected;
        self->slot_at++;
        ends_warmup = now.to == 0;
    }
    for (size_t i = 0; i < count; i++)
        next->kinds[i] = random_kind(self->choices, self->mix);
    next->count = count;
    self->last_id += (int64_t)count;
    if (ends_warmup)
        start_streams(self, false);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&self->queueing);
    g_queue_push_tail(&self->ahead, next);
    return true;
}

/* Keeps somewhat more ahead than was ever read between two calls. */
static void draw_ahead(wy_job_source *source)
{
    generator *self = (generator *)source;
    g_mutex_lock(&self->queueing);
    self->most_reads = MAX(self->most_reads, self->reads);
    self->reads = 0;
    size_t wanted = MIN(2 * self->most_reads, MOST_BATCHES_AHEAD), have = self->ahead.length;
    g_mutex_unlock(&self->queueing);
    for (bool has_more = true; has_more && have < wanted && g_mutex_trylock(&self->drawing); have++) {
        has_more = draw_batch(self);
        g_mutex_unlock(&self->drawing);
    }
}

static batch *pop_batch(generator *self)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&self->queueing);
    self->reads += self->ahead.length > 0;
    return g_queue_pop_head(&self->ahead);
}

/* NULL at the end. */
static batch *next_batch(generator *self)
{
    batch *next = pop_batch(self);
    if (next)
        return next;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&self->drawing);
    draw_batch(self);
    return pop_batch(self);
}

static size_t read_jobs(wy_job_source *source, wy_job *jobs, size_t most)
{
    generator *self = (generator *)source;
    while (!self->current || self->taken == self->current->count) {
        g_free(self->current);
        self->taken = 0;
        if (!(self->current = next_batch(self)))
            return 0;
    }
    const batch *from = self->current;
    size_t first = self->taken, count = MIN(most, from->count - first);
    for (size_t i = 0; i < count; i++) {
        jobs[i] = self->kinds[from->kinds[first + i]];
        jobs[i].submit = from->submits[first + i];
        jobs[i].id = from->first_id + (int64_t)(first + i);
    }
    self->taken += count;
    return count;
}

static void free_generator(wy_job_source *source)
{
    generator *self = (generator *)source;
    gsl_ran_discrete_free(self->mix);
    gsl_rng_free(self->arrivals);
    gsl_rng_free(self->choices);
    g_array_unref(self->slots);
    g_queue_clear_full(&self->ahead, g_free);
    g_free(self->current);
    g_mutex_clear(&self->drawing);
    g_mutex_clear(&self->queueing);
    g_free(self);
}

/* Appends the slots of [from, to), unscaled, and returns their sum. */
static double add_slots(GArray *slots, const wy_generator_spec *spec, wy_tick from, wy_tick to)
{
    wy_tick start_utc = spec->period->start_utc;
    double sum = 0;
    while (from < to) {
        slot next = {from, MIN((wy_floor_div(start_utc + from, WY_SHAPE_STEP) + 1) * WY_SHAPE_STEP - start_utc, to)};
        next.expected = wy_shape_at(spec->shape, spec->period->zone, start_utc + from + (next.to - from) / 2) *
                        (double)(next.to - from) *
                        (spec->fleet_size ? wy_stairs_mean(spec->fleet_size, from, next.to) : 1);
        g_array_append_val(slots, next);
        sum += next.expected;
        from = next.to;
    }
    return sum;
}

wy_job_source *wy_generator_new(const wy_generator_spec *spec, GError **error)
{
    g_autoptr(GArray) slots = g_array_new(FALSE, FALSE, sizeof(slot));
    double warmup_sum = add_slots(slots, spec, -spec->period->warmup, 0);
    double sum = add_slots(slots, spec, 0, spec->period->length);
    if (spec->expected_jobs > 0 && sum < 1e-9)
        return wy_fail(error, "week x season is zero throughout the period; give some hour of it a weight");
    double scale = spec->expected_jobs > 0 ? spec->expected_jobs / sum : 0;
    if (spec->expected_jobs + warmup_sum * scale > WY_MOST_JOBS)
        return wy_fail(
            error,
            "that is %.3g jobs, and the limit is %.0g; lower the demand, shorten the period or use longer traces",
            spec->expected_jobs + warmup_sum * scale, WY_MOST_JOBS);
    for (size_t i = 0; i < slots->len; i++)
        g_array_index(slots, slot, i).expected *= scale;

    generator *self = g_new(generator, 1);
    *self = (generator){.source = {.read = read_jobs, .free = free_generator, .draw_ahead = draw_ahead},
                        .kinds = spec->kinds,
                        .mix = gsl_ran_discrete_preproc(spec->kind_count, spec->weights),
                        .seed = spec->seed,
                        .slots = g_steal_pointer(&slots)};
    g_mutex_init(&self->drawing);
    g_mutex_init(&self->queueing);
    start_streams(self, spec->period->warmup > 0);
    return &self->source;
}
