#include "workloads/logs/playback.h"

#include <inttypes.h>
#include <math.h>

#include "core/random.h"
#include "core/stairs.h"

/* A job's id holds its record's, then the number of its copy, then that of its repeat. */
#define RECORD_IDS (INT64_C(1) << 32)
enum { COPIES = WY_MOST_ARRIVAL_SCALE + 1 };

/* A record's turn to arrive. */
typedef struct {
    wy_tick submit; /* from the period's start; WY_NEVER after the last */
    size_t index;
    int64_t repeat;
    wy_tick waited; /* of its recorded wait, before that */
} arrival;

/* Walks through the arrivals. */
typedef struct {
    wy_log_playback playback;
    size_t first, end; /* the records that take part, by index in submit order */
    wy_tick shift;     /* of the first repeat, on the zone's clocks */
    double phase;
    arrival next;
    GArray *carried; /* of arrival: the jobs from before the warm-up, which come first */
    guint carried_taken;
} cursor;

static void cursor_clear(cursor *self)
{
    g_array_unref(self->carried);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cursor, cursor_clear)

static size_t first_index_from(const wy_log_playback *playback, wy_tick utc)
{
    size_t low = 0, high = playback->log->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (playback->zero_utc + wy_job_log_at(playback->log, middle)->submit < utc)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static wy_tick local_time(const wy_log_playback *playback, wy_tick utc)
{
    return utc + wy_zone_offset(playback->period->zone, utc);
}

/* Sets the submit time of the next arrival. An hour that the clocks show twice must not turn the order round. */
static void time_arrival(cursor *self)
{
    const wy_log_playback *playback = &self->playback;
    arrival *next = &self->next;
    if (next->index == self->end && playback->repeat_length && self->first < self->end) {
        next->index = self->first;
        next->repeat++;
    }
    wy_tick utc = WY_NEVER, shift = self->shift + next->repeat * playback->repeat_length;
    if (next->index < self->end)
        utc = playback->zero_utc + wy_job_log_at(playback->log, next->index)->submit;
    if (next->index < self->end && shift)
        utc = wy_zone_to_utc(playback->period->zone, local_time(playback, utc) + shift);
    wy_tick submit = utc - playback->period->start_utc;
    next->submit = submit < playback->period->length ? MAX(submit, next->submit) : WY_NEVER;
}

static const arrival *coming(const cursor *self)
{
    return self->carried_taken < self->carried->len ? &g_array_index(self->carried, arrival, self->carried_taken)
                                                    : &self->next;
}

static arrival take_arrival(cursor *self)
{
    if (self->carried_taken < self->carried->len)
        return g_array_index(self->carried, arrival, self->carried_taken++);
    arrival taken = self->next;
    self->next.index++;
    /* The records of an unsorted log lie anywhere in memory. */
    __builtin_prefetch(wy_job_log_at(self->playback.log, MIN(self->next.index + 16, self->end - 1)));
    time_arrival(self);
    return taken;
}

static void find_carried(cursor *self)
{
    const wy_log_playback *playback = &self->playback;
    const wy_period *period = playback->period;
    for (size_t index = 0; index < self->first; index++) {
        const wy_log_record *record = wy_job_log_at(playback->log, index);
        wy_tick submit = playback->zero_utc + record->submit - period->start_utc, wait = record->wait;
        wy_tick start = submit + MAX(wait, 0), arrives = playback->is_as_run ? submit : MIN(start, -period->warmup);
        if (start < period->length && start + record->runtime > 0)
            g_array_append_vals(self->carried, &(arrival){arrives, index, .waited = arrives - submit}, 1);
    }
    g_array_sort(self->carried, wy_by_leading_time);
}

static cursor start_cursor(const wy_log_playback *playback)
{
    const wy_period *period = playback->period;
    wy_tick from = period->start_utc - period->warmup, to = period->start_utc + period->length, shift = 0;
    if (playback->repeat_length) {
        wy_tick local_from = local_time(playback, playback->repeat_from_utc);
        shift =
            wy_floor_div(local_time(playback, from) - local_from, playback->repeat_length) * playback->repeat_length;
        from = playback->repeat_from_utc;
        to = wy_zone_to_utc(period->zone, local_from + playback->repeat_length);
    }
    g_autoptr(gsl_rng) stream = wy_random_new(playback->seed, "scale of a log");
    cursor self = {*playback, first_index_from(playback, from), first_index_from(playback, to), shift,
                   gsl_rng_uniform(stream)};
    self.carried = g_array_new(FALSE, FALSE, sizeof(arrival));
    self.next = (arrival){-WY_NEVER, self.first};
    time_arrival(&self);
    while (self.next.submit < -period->warmup)
        take_arrival(&self);
    self.shift += self.next.repeat * playback->repeat_length;
    self.next.repeat = 0;
    if (!playback->repeat_length)
        find_carried(&self);
    return self;
}

/* Steps of the golden ratio fill the unit interval evenly, so any stretch of the log gets its share of the fraction,
 * and they fall in step with no pattern of jobs. */
static int copies_of(const cursor *self, size_t index)
{
    double chance = self->phase + (double)index * 0.6180339887498949;
    int whole = (int)self->playback.scale;
    return whole + (chance - (double)(int64_t)chance < self->playback.scale - whole);
}

bool wy_log_playback_visit(const wy_log_playback *playback, int64_t *skipped,
                           bool (*visit)(void *data, const wy_log_record *record), void *data)
{
    g_auto(cursor) self = start_cursor(playback);
    size_t unseen = self.carried->len + self.end - self.first;
    skipped[playback->repeat_length ? WY_SKIP_OUTSIDE_REPEAT : WY_SKIP_OUTSIDE_PERIOD] +=
        (int64_t)(playback->log->count - unseen);
    for (; unseen && coming(&self)->submit != WY_NEVER; unseen--) {
        size_t index = take_arrival(&self).index;
        if (!copies_of(&self, index))
            skipped[WY_SKIP_THINNED]++;
        else if (!visit(data, wy_job_log_at(playback->log, index)))
            return false;
    }
    skipped[WY_SKIP_OUTSIDE_PERIOD] += (int64_t)unseen;
    return true;
}

typedef struct {
    wy_job_source source;
    wy_trace_mapping mapping;
    cursor cursor;
    arrival current;
    int copy, copies; /* of the current arrival: the next to give, and how many there are */
} log_source;

/* Copies that started at one tick would swing in lockstep, which overstates the peaks. */
static wy_tick delay_of_copy(const log_source *self)
{
    wy_tick gap = MIN(coming(&self->cursor)->submit, self->cursor.playback.period->length) - self->current.submit;
    return self->copy ? MIN(gap, WY_HOUR) * self->copy / self->copies : 0;
}

static size_t read_jobs(wy_job_source *source, wy_job *jobs, size_t most)
{
    log_source *self = (log_source *)source;
    for (size_t count = 0; count < most; count++, self->copy++) {
        while (self->copy == self->copies) {
            if (coming(&self->cursor)->submit == WY_NEVER)
                return count;
            self->current = take_arrival(&self->cursor);
            self->copy = 0;
            self->copies = copies_of(&self->cursor, self->current.index);
        }
        const wy_log_record *record = wy_job_log_at(self->cursor.playback.log, self->current.index);
        wy_tick submit = self->current.submit + delay_of_copy(self);
        jobs[count] =
            (wy_job){.submit = submit,
                     .runtime = record->runtime,
                     .limit = record->limit,
                     .recorded_start = record->wait < 0 ? WY_NEVER : submit + record->wait - self->current.waited,
                     .id = (self->current.repeat * COPIES + self->copy) * RECORD_IDS + record->id,
                     .size = record->size,
                     .size_in_gpus = record->size_in_gpus};
        self->mapping.choose(self->mapping.data, record, &jobs[count]);
    }
    return most;
}

static void append_label(const wy_job_source *source, int64_t id, GString *text)
{
    const char *ids = ((const log_source *)source)->cursor.playback.log->ids;
    int64_t repeat = id / RECORD_IDS / COPIES, copy = id / RECORD_IDS % COPIES;
    if (ids)
        g_string_append(text, ids + ((uint32_t)id - 1));
    else
        g_string_append_printf(text, "%" PRIu32, (uint32_t)id);
    if (repeat)
        g_string_append_printf(text, "-r%" PRId64, repeat + 1);
    if (copy)
        g_string_append_printf(text, "-c%" PRId64, copy + 1);
}

static void free_source(wy_job_source *source)
{
    log_source *self = (log_source *)source;
    if (self->mapping.free_data)
        self->mapping.free_data(self->mapping.data);
    cursor_clear(&self->cursor);
    g_free(self);
}

wy_job_source *wy_log_playback_source(const wy_log_playback *playback, wy_trace_mapping mapping)
{
    bool has_labels = playback->log->ids || playback->repeat_length || playback->scale > 1;
    log_source *self = g_new(log_source, 1);
    *self = (log_source){{read_jobs, has_labels ? append_label : NULL, free_source}, mapping, start_cursor(playback)};
    return &self->source;
}
