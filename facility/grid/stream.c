/* The thread that summed a stretch carries it through all stages, and waits at each until the stretch before has left
 * it. So every stage is a plain loop over the period with a state of its own, whatever the number of threads, and yet
 * as many stages run at once as there are threads. The plant keeps no state, and needs no turn. */
#include "facility/grid/stream.h"

#include <string.h>

#include "core/memory.h"
#include "core/simd.h"

typedef struct {
    double *kw;
    size_t capacity;
} buffer;

struct wy_tick_stream {
    wy_tick_sink sink;
    wy_grid_load *load;
    const wy_plant *plant;
    double overhead_kw;
    wy_swing_losses *losses;

    GMutex lock; /* guards the rest */
    GCond has_moved;
    wy_tick *reached; /* by each stage */
    bool has_failed;
    GArray *spare; /* of buffer */
};

static buffer borrow(wy_tick_stream *self, size_t count)
{
    buffer own = {0};
    g_mutex_lock(&self->lock);
    if (self->spare->len) {
        own = g_array_index(self->spare, buffer, self->spare->len - 1);
        g_array_set_size(self->spare, self->spare->len - 1);
    }
    g_mutex_unlock(&self->lock);
    if (own.capacity >= count)
        return own;
    g_free(own.kw);
    return (buffer){wy_large_new(count, sizeof *own.kw), count};
}

/* Returns false if some stretch has failed, and so will never pass. */
static bool wait_for_turn(wy_tick_stream *self, size_t stage, wy_tick from)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    while (self->reached[stage] < from && !self->has_failed)
        g_cond_wait(&self->has_moved, &self->lock);
    return !self->has_failed;
}

static void pass_turn(wy_tick_stream *self, size_t stage, wy_tick to, bool has_failed)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    self->reached[stage] = to;
    self->has_failed |= has_failed;
    g_cond_broadcast(&self->has_moved);
}

WY_VECTORIZED static void widen(const float *it_kw, double overhead_kw, wy_stretch stretch)
{
    wy_tick count = stretch.to - stretch.from;
    double *kw = stretch.kw;
#pragma omp simd
    for (wy_tick i = 0; i < count; i++)
        kw[i] = it_kw[i] + overhead_kw;
}

/* An hour at a time, which stays in cache. `copy_kw`, unless it is the stretch's own array, gets a copy. */
static void feed(const wy_tick_stream *self, const float *it_kw, const double *minutes, wy_stretch stretch,
                 double *copy_kw)
{
    for (wy_tick done = 0; stretch.from + done < stretch.to; done += WY_HOUR) {
        wy_stretch hour = {stretch.kw + done, stretch.from + done, MIN(stretch.from + done + WY_HOUR, stretch.to), 1};
        widen(it_kw + done, self->overhead_kw, hour);
        if (self->plant)
            wy_plant_ticks(self->plant, hour, minutes, self->load->facility_kw, self->losses);
        if (copy_kw != stretch.kw)
            memcpy(copy_kw + done, hour.kw, wy_stretch_count(hour) * sizeof *hour.kw);
    }
    for (wy_tick i = stretch.from / WY_MINUTE; !self->plant && i * WY_MINUTE < stretch.to; i++)
        self->load->facility_kw[i] = minutes[i] + self->overhead_kw;
}

static bool take(wy_tick_sink *sink, const float *it_kw, const double *minutes, wy_tick from, wy_tick to)
{
    wy_tick_stream *self = (wy_tick_stream *)sink;
    wy_grid_load *load = self->load;
    size_t each = load->history + WY_DOUBLES_IN_A_LINE + (size_t)(to - from),
           arrays = load->spec.grid->store_count ? 2 : 1;
    buffer own = it_kw ? borrow(self, arrays * each) : (buffer){0};
    if (!own.kw) {
        pass_turn(self, 0, to, true);
        return false;
    }
    double *facility_kw = wy_on_cache_line(own.kw + load->history);
    double *kw = wy_on_cache_line(own.kw + load->history + (arrays - 1) * each);
    feed(self, it_kw, minutes, (wy_stretch){facility_kw, from, to, 1}, kw);
    size_t stage = 0;
    for (; stage < wy_grid_stage_count(load) && wait_for_turn(self, stage, from); stage++) {
        wy_grid_stage_take(load, stage, (wy_stretch){kw, from, to, 1}, facility_kw);
        pass_turn(self, stage, to, false);
    }
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    g_array_append_val(self->spare, own);
    return stage == wy_grid_stage_count(load);
}

wy_tick_stream *wy_tick_stream_new(wy_grid_load *load, const wy_plant *plant, double overhead_kw, GError **error)
{
    size_t minutes = (size_t)wy_steps(load->spec.period->length, WY_MINUTE);
    wy_swing_losses *losses = plant ? wy_large_new(minutes, sizeof *losses) : NULL;
    if (plant && !losses)
        return wy_fail_system(error, "not enough memory for the plant at 0.1 s");
    wy_tick_stream *self = g_new(wy_tick_stream, 1);
    *self = (wy_tick_stream){{take},
                             load,
                             plant,
                             overhead_kw,
                             losses,
                             .reached = g_new0(wy_tick, wy_grid_stage_count(load)),
                             .spare = g_array_new(FALSE, FALSE, sizeof(buffer))};
    g_mutex_init(&self->lock);
    g_cond_init(&self->has_moved);
    return self;
}

void wy_tick_stream_free(wy_tick_stream *stream)
{
    if (!stream)
        return;
    for (guint i = 0; i < stream->spare->len; i++)
        g_free(g_array_index(stream->spare, buffer, i).kw);
    g_array_unref(stream->spare);
    g_mutex_clear(&stream->lock);
    g_cond_clear(&stream->has_moved);
    g_free(stream->reached);
    g_free(stream->losses);
    g_free(stream);
}

wy_tick_sink *wy_tick_stream_sink(wy_tick_stream *stream)
{
    return &stream->sink;
}

const wy_swing_losses *wy_tick_stream_losses(const wy_tick_stream *stream)
{
    return stream->losses;
}
