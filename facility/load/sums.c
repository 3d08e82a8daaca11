#include "facility/load/sums.h"

#include "core/simd.h"

enum { PADDING = WY_ROW_GRAIN + WY_ROW_ALIGNMENT };

static size_t row_length(const wy_trace *trace)
{
    return (size_t)wy_steps(trace->length, WY_MINUTE) + 1;
}

size_t wy_sums_size(const wy_trace *trace)
{
    return PADDING + (size_t)(WY_MINUTE / trace->hold) * (row_length(trace) + PADDING);
}

/* Row r of column c ends before sample r of the trace's minute c. So it is the head of that minute and the tail of the
 * one before, and no sum is the small difference of two large ones. */
static void sum_minutes(float *minutes, const wy_sums *sums, const wy_pool_trace *replay)
{
    wy_tick hold = replay->trace->hold, rows = WY_MINUTE / hold, samples = replay->trace->length / hold;
    double gain = replay->gain * (double)hold, base = replay->base_w * (double)hold;
    double tails[WY_MINUTE] = {0}, heads[WY_MINUTE];
    float block[WY_ROW_GRAIN][WY_MINUTE];
    for (size_t first = 0; first < sums->row_length; first += WY_ROW_GRAIN) {
        for (size_t column = 0; column < WY_ROW_GRAIN; column++) {
            wy_tick from = (wy_tick)(first + column) * rows;
            double sum = 0;
            for (wy_tick row = 0; row < rows; row++) {
                heads[row] = sum;
                sum += from + row < samples ? gain * replay->samples[from + row] + base : 0;
            }
            for (wy_tick row = 0; row < rows; row++) {
                block[column][row] = (float)(tails[row] + heads[row]);
                tails[row] = sum - heads[row];
            }
        }
        for (size_t row = 0; row < (size_t)rows; row++)
            for (size_t column = 0; column < WY_ROW_GRAIN; column++)
                minutes[row * sums->row_stride + first + column] = block[column][row];
    }
}

bool wy_sums_init(wy_sums *sums, const wy_pool_trace *replay, float *minutes)
{
    const wy_trace *trace = replay->trace;
    *sums = (wy_sums){minutes + PADDING, row_length(trace), row_length(trace) + PADDING};
    sum_minutes(minutes + PADDING, sums, replay);
    return wy_running_sum_init(&sums->node, trace, replay->samples, replay->gain, replay->base_w) &&
           wy_running_sum_init(&sums->gpus, trace, wy_trace_gpu_w(trace), replay->gpu_gain, 0) &&
           wy_running_sum_init(&sums->floor, trace, replay->floor_w, replay->gain, 0);
}

void wy_sums_clear(wy_sums *sums)
{
    g_free(sums->node.marks);
    g_free(sums->gpus.marks);
    g_free(sums->floor.marks);
}

/* Adds `count` minutes of the table from `tick` on. */
WY_VECTORIZED static void add_row(double *restrict energy, size_t count, const wy_sums *sums, wy_tick tick,
                                  double weight)
{
    wy_minute_rows rows = wy_sums_rows(sums, tick);
    for (size_t i = 0; i < count; i++)
        energy[i] += weight * (1 - rows.second_share) * rows.first[i];
    if (!rows.second || rows.second_share == 0)
        return;
    for (size_t i = 0; i < count; i++)
        energy[i] += weight * rows.second_share * rows.second[i];
}

/* Adds `count` whole minutes of a job that has played `elapsed` ticks. */
static void add_minutes(double *restrict energy, size_t count, const wy_sums *sums, wy_tick elapsed, double weight)
{
    const wy_trace *trace = sums->node.trace;
    if (wy_repeats_each_minute(trace)) {
        for (size_t i = 0; i < count; i++)
            energy[i] += weight * sums->node.total;
        return;
    }
    while (count) {
        wy_tick position = wy_trace_position(trace, elapsed),
                end = elapsed < trace->length ? trace->length : trace->loop_to;
        size_t run = MIN(count, (size_t)(end - position) / WY_MINUTE);
        add_row(energy, run, sums, position, weight);
        if (!run) { /* the loop turns within this minute */
            *energy += weight *
                       (wy_running_sum_at(&sums->node, elapsed + WY_MINUTE) - wy_running_sum_at(&sums->node, elapsed));
            run = 1;
        }
        energy += run;
        count -= run;
        elapsed += (wy_tick)run * WY_MINUTE;
    }
}

void wy_sums_add(const wy_sums *sums, double *energy, wy_tick from, wy_tick to, wy_tick shift, double weight,
                 wy_recent_sums *recent)
{
    wy_tick first = MIN(wy_steps(from, WY_MINUTE) * WY_MINUTE, to), last = MAX(to - to % WY_MINUTE, first);
    const wy_running_sum *node = &sums->node;
    if (first % WY_MINUTE == 0 && to + shift <= node->trace->length && !wy_repeats_each_minute(node->trace)) {
        /* The table has the minutes in which the trace begins and ends, as it has zeros beyond it. */
        first = from + shift == 0 ? from - from % WY_MINUTE : first;
        last = to + shift == node->trace->length ? wy_steps(to, WY_MINUTE) * WY_MINUTE : last;
        add_row(energy + first / WY_MINUTE, (size_t)(last - first) / WY_MINUTE, sums, first + shift, weight);
    } else {
        add_minutes(energy + first / WY_MINUTE, (size_t)(last - first) / WY_MINUTE, sums, first + shift, weight);
    }
    if (from < first)
        energy[from / WY_MINUTE] +=
            weight * (wy_running_sum_at(node, first + shift) - wy_sums_at(sums, from + shift, recent)->node);
    if (last < to)
        energy[last / WY_MINUTE] +=
            weight * (wy_sums_at(sums, to + shift, recent)->node - wy_running_sum_at(node, last + shift));
}
