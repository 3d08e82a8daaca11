#include "scheduler/control/signal.h"

#include <math.h>

#include "core/series.h"

wy_signal *wy_signal_new(wy_tick first, wy_tick step, wy_tick length, GError **error)
{
    size_t count = (size_t)wy_steps(length - first, step);
    double *values = wy_series_new(2 * count + 1, error);
    return values ? g_memdup2(&(wy_signal){first, step, length, count, values, values + count}, sizeof(wy_signal))
                  : NULL;
}

void wy_signal_close(wy_signal *signal)
{
    for (size_t i = 0; i < signal->count; i++) {
        signal->sums[i + 1] = signal->sums[i] + signal->values[i];
        signal->largest = fmax(signal->largest, fabs(signal->values[i]));
    }
}

void wy_signal_free(wy_signal *signal)
{
    if (signal)
        g_free(signal->values);
    g_free(signal);
}

/* In value x steps. */
static double sum_before(const wy_signal *signal, wy_tick tick)
{
    wy_tick index = (tick - signal->first) / signal->step, part = (tick - signal->first) % signal->step;
    return signal->sums[index] + (part ? signal->values[index] * (double)part / (double)signal->step : 0);
}

double wy_signal_mean(const wy_signal *signal, wy_tick from, wy_tick to)
{
    from = MAX(from, 0);
    to = MIN(to, signal->length);
    if (from >= to)
        return NAN;
    wy_tick index = (from - signal->first) / signal->step;
    if (to <= signal->first + (index + 1) * signal->step)
        return signal->values[index];
    return (sum_before(signal, to) - sum_before(signal, from)) * (double)signal->step / (double)(to - from);
}

/* Adds the parts of [from, to) that lie within the period while `within` is above zero. */
static void add_span(GArray *changes, const wy_signal *signal, wy_tick from, wy_tick to, const wy_stairs *within)
{
    from = MAX(from, 0);
    to = MIN(to, signal->length);
    for (const wy_stair *stair = &within->stairs[wy_stairs_find(within, from)]; stair->from < to; stair++)
        if (stair->amount > 0) {
            wy_changes_add(changes, MAX(from, stair->from), 1);
            wy_changes_add(changes, MIN(to, stair[1].from), -1);
        }
}

typedef struct {
    wy_tick from;
    double mean;
} hour;

static int highest_first(const void *a, const void *b)
{
    double first = ((const hour *)a)->mean, second = ((const hour *)b)->mean;
    return (first < second) - (first > second);
}

wy_stairs wy_signal_top_hours(const wy_signal *signal, size_t count, const wy_stairs *within)
{
    g_autoptr(GArray) hours = g_array_new(FALSE, FALSE, sizeof(hour)), changes = wy_changes_new();
    size_t steps = (size_t)(WY_HOUR / signal->step);
    for (size_t i = 0; i < signal->count; i += steps) {
        /* Summed afresh, so that equal hours have equal bits. */
        hour next = {signal->first + (wy_tick)i * signal->step};
        size_t own = MIN(steps, signal->count - i);
        for (size_t j = 0; j < own; j++)
            next.mean += signal->values[i + j] / (double)own;
        if (wy_stairs_most(within, MAX(next.from, 0), MIN(next.from + WY_HOUR, signal->length)) > 0)
            g_array_append_val(hours, next);
    }
    g_array_sort(hours, highest_first); /* which is stable */
    for (size_t i = 0; i < MIN(count, hours->len); i++) {
        wy_tick from = g_array_index(hours, hour, i).from;
        add_span(changes, signal, from, from + WY_HOUR, within);
    }
    return wy_stairs_new(0, changes);
}

wy_stairs wy_signal_above(const wy_signal *signal, double value, const wy_stairs *within)
{
    /* A price that was converted or added up may differ in its last bit from the same price as typed. */
    value += 1e-12 * fabs(value);
    g_autoptr(GArray) changes = wy_changes_new();
    for (size_t from = 0, to = 0; from < signal->count; from = ++to) {
        while (to < signal->count && signal->values[to] > value)
            to++;
        if (to > from)
            add_span(changes, signal, signal->first + (wy_tick)from * signal->step,
                     signal->first + (wy_tick)to * signal->step, within);
    }
    return wy_stairs_new(0, changes);
}
