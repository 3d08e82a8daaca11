#include "facility/load/ticks/ticks.h"

#include <string.h>

#include "core/series.h"

_Static_assert(WY_BLOCK % WY_TILE == 0 && WY_BLOCK % WY_MINUTE == 0, "a block is whole tiles and whole minutes");
_Static_assert(WY_HISTORY % WY_TILE == 0 && WY_HISTORY >= WY_EXCERPT && WY_HISTORY >= WY_LONGEST_SEGMENT,
               "the history is whole tiles, and holds all that looks back");

wy_ticks *wy_ticks_new(wy_tick length, wy_tick step, GError **error)
{
    g_autoptr(wy_ticks) ticks = g_new0(wy_ticks, 1);
    ticks->length = length;
    ticks->step = step;
    wy_spectrum_init(&ticks->spectrum, length);
    wy_tick_stats_reset(&ticks->stats);
    double **series[] = {&ticks->least_kw, &ticks->most_kw, &ticks->it_kw, &ticks->busy_nodes};
    for (size_t i = 0; i < (step < WY_MINUTE ? 4 : 2); i++) {
        *series[i] = wy_series_new((size_t)wy_steps(length, step), error);
        if (!*series[i])
            return NULL;
    }
    return g_steal_pointer(&ticks);
}

void wy_ticks_free(wy_ticks *ticks)
{
    if (!ticks)
        return;
    g_free(ticks->least_kw);
    g_free(ticks->most_kw);
    g_free(ticks->it_kw);
    g_free(ticks->busy_nodes);
    wy_spectrum_clear(&ticks->spectrum);
    g_free(ticks);
}

static bool count_busy_nodes(const wy_ticks *ticks, const wy_window *window)
{
    wy_tick length = window->to - window->from;
    size_t count = (size_t)wy_steps(length, ticks->step);
    g_autofree double *edges = wy_series_new(count + 2, NULL);
    if (!edges)
        return false;
    for (size_t i = 0; i < window->placements.count; i++) {
        const wy_placement *placement = &window->placements.items[i];
        wy_edges_jump(edges, ticks->step, CLAMP(placement->start - window->from, 0, length), placement->weight);
        wy_edges_jump(edges, ticks->step, CLAMP(placement->end - window->from, 0, length), -placement->weight);
    }
    wy_edges_integrate(edges, ticks->step, length);
    double *busy_nodes = ticks->busy_nodes + window->from / ticks->step;
    for (size_t i = 0; i < count; i++)
        busy_nodes[i] = MAX(edges[i], 0);
    return true;
}

bool wy_ticks_pass(const wy_ticks *ticks, wy_adder *adder, const wy_window *window, wy_tick_stats *stats, float *kw,
                   bool keeps_all)
{
    if (!wy_adder_open(adder, window) || (ticks->busy_nodes && !count_busy_nodes(ticks, window)))
        return false;
    if (window->from > 0)
        wy_adder_sum(adder, window->from - WY_HISTORY, WY_HISTORY / WY_TILE, kw - WY_HISTORY);

    for (wy_tick from = window->from; from < window->to; from += WY_BLOCK) {
        wy_block block = {kw, from, MIN(from + WY_BLOCK, window->to), ticks->length};
        wy_adder_sum(adder, from, (size_t)wy_steps(block.to - from, WY_TILE), kw);
        wy_tick_stats_take(stats, &block);
        wy_block_steps(&block, ticks->step, ticks->least_kw, ticks->most_kw, ticks->it_kw);
        wy_spectrum_take(&ticks->spectrum, kw, from, block.to);
        if (keeps_all)
            kw += WY_BLOCK;
        else
            memcpy(kw - WY_HISTORY, kw + WY_BLOCK - WY_HISTORY, WY_HISTORY * sizeof *kw);
    }
    return true;
}
