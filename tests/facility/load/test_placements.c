/* What no job log reaches: offsets into a trace, weights that are no whole GPU, scales, two sources, and each vector
 * path. */
#include "facility/load/load.h"
#include "tests/support/check.h"

#include <math.h>

#include "core/random.h"

enum { POOLS = 2, TRACES = 6, SOURCES = 2, EACH = 900, NODES = 3000, LENGTH = 12 * WY_BLOCK + 7777, WARMUP = 5000 };

typedef struct {
    wy_placement_source source;
    wy_placement items[EACH];
    size_t given;
} listed_source;

typedef struct {
    wy_period period;
    wy_trace *traces[TRACES];
    wy_pool pools[POOLS];
    wy_pool_trace pool_traces[TRACES * POOLS];
    wy_fleet fleet;
    listed_source sources[SOURCES];
    double kw[LENGTH], busy_nodes[LENGTH]; /* the plain sums */
    wy_usage usage[TRACES * POOLS];
} site;

static bool give_placements(wy_placement_source *source, wy_tick until, wy_placements *placements,
                            G_GNUC_UNUSED GError **error)
{
    listed_source *self = (listed_source *)source;
    while (self->given < EACH && self->items[self->given].start < until)
        assert_true(wy_placements_add(placements, self->items[self->given++]));
    return true;
}

static wy_tick draw(const gsl_rng *stream, wy_tick below)
{
    return (wy_tick)gsl_rng_uniform_int(stream, (unsigned long)below);
}

static wy_trace *random_trace(const gsl_rng *stream, wy_tick length, wy_tick loop_from, wy_tick loop_to, wy_tick hold)
{
    wy_trace *trace = wy_trace_new("noise", "noise", length, true, NULL);
    trace->loop_from = loop_from;
    trace->loop_to = loop_to;
    for (wy_tick i = 0; i < length; i++) {
        trace->power_w[i] = i % hold ? trace->power_w[i - 1] : (float)(100 + 3400 * gsl_rng_uniform(stream));
        trace->gpu_w[i] = i % hold ? trace->gpu_w[i - 1] : trace->power_w[i] * (float)gsl_rng_uniform(stream);
    }
    return trace;
}

static void add_plainly(site *all, const wy_placement *placement)
{
    const wy_trace *trace = all->traces[placement->trace];
    wy_usage *usage = &all->usage[wy_pool_trace_index(&all->fleet, placement->trace, placement->pool)];
    double idle_w = all->pools[placement->pool].hardware.idle_w, node_w_ticks = 0, trace_w = 0, gpu_w = 0;
    bool has_looped = false;
    for (wy_tick tick = placement->start, at = placement->offset; tick < MIN(placement->end, LENGTH); tick++, at++) {
        if (at == (has_looped ? trace->loop_to : trace->length)) {
            at = trace->loop_from;
            has_looped = true;
        }
        if (tick < 0)
            continue;
        double above_w = placement->scale * (trace->power_w[at] - idle_w) + placement->flat_w;
        all->kw[tick] += placement->weight * above_w / 1000;
        all->busy_nodes[tick] += placement->weight;
        usage->node_ticks += placement->weight;
        node_w_ticks += placement->weight * (idle_w + above_w);
        trace_w += trace->power_w[at];
        gpu_w += trace->gpu_w[at];
    }
    for (wy_tick at = 0; placement->scale == 0 && at < trace->length; at++) {
        trace_w = (at ? trace_w : 0) + trace->power_w[at];
        gpu_w = (at ? gpu_w : 0) + trace->gpu_w[at];
    }
    usage->node_w_ticks += node_w_ticks;
    usage->gpu_w_ticks += trace_w > 0 ? node_w_ticks * gpu_w / trace_w : 0;
}

/* Half of them are spread over the period, and half crowd around the seam of its windows. */
static void place_randomly(site *all, const gsl_rng *stream, listed_source *source, bool is_crowded)
{
    static const double weights[] = {1, 0.25, 2, 16, 1.0 / 3, 0.001, 7.77, 300};
    static const float scales[] = {1, 1, 1, 1, 0.5F, 1.37F, 0, -0.1F};
    wy_tick from = is_crowded ? 12 * WY_BLOCK - 9000 : -WARMUP, gap = (LENGTH - from) / EACH;
    source->source.advance = give_placements;
    for (int i = 0; i < EACH; i++) {
        wy_tick start = from + i * gap + draw(stream, gap), trace = draw(stream, TRACES);
        wy_tick length = all->traces[trace]->length, offset = draw(stream, 4) ? draw(stream, length) : 0;
        wy_tick runtime = draw(stream, 4) ? 1 + draw(stream, draw(stream, 2) ? 700 : 12000) : length - offset;
        source->items[i] = (wy_placement){.start = start,
                                          .end = start + runtime,
                                          .weight = weights[draw(stream, G_N_ELEMENTS(weights))],
                                          .offset = (int32_t)offset,
                                          .trace = (uint16_t)trace,
                                          .pool = (uint16_t)draw(stream, POOLS),
                                          .scale = scales[draw(stream, G_N_ELEMENTS(scales))],
                                          .flat_w = draw(stream, 8) ? 0 : 321};
        if (i % 150 > 0 && i % 150 < 70) /* instances of one span */
            source->items[i] = (wy_placement){source->items[i - 1].start,
                                              source->items[i - 1].end,
                                              (double)draw(stream, 9),
                                              (int32_t)draw(stream, WY_MINUTE),
                                              TRACES - 1,
                                              .scale = 1};
        add_plainly(all, &source->items[i]);
    }
}

static int make_site(void **state)
{
    static const wy_tick shapes[TRACES][4] = {{1, 0, 1, 1},         {450, 100, 113, 1},   {1500, 0, 1500, 1},
                                              {6001, 777, 3000, 1}, {4230, 95, 3333, 30}, {600, 0, 600, 1}};
    g_autoptr(gsl_rng) stream = wy_random_new(1, "placements");
    site *all = *state = g_new0(site, 1);
    all->period = (wy_period){.length = LENGTH, .warmup = WARMUP};
    all->fleet =
        (wy_fleet){.pools = all->pools, .pool_count = POOLS, .pool_traces = all->pool_traces, .trace_count = TRACES};
    for (size_t t = 0; t < TRACES; t++)
        all->traces[t] = random_trace(stream, shapes[t][0], shapes[t][1], shapes[t][2], shapes[t][3]);
    for (size_t p = 0; p < POOLS; p++) {
        wy_hardware hardware = {.gpus = p ? 3 : 4, .rated_w = 3500, .idle_w = p ? 250 : 420, .boundary = WY_GPU_CPU};
        all->pools[p] = (wy_pool){.name = "pool", .hardware = hardware, .nodes = wy_stairs_new(NODES, NULL)};
        for (size_t tick = 0; tick < LENGTH; tick++)
            all->kw[tick] += NODES * hardware.idle_w / 1000;
    }
    for (size_t s = 0; s < SOURCES; s++)
        place_randomly(all, stream, &all->sources[s], s == 1);
    for (size_t t = 0; t < TRACES; t++) { /* after the plain sums, which read every tick */
        wy_trace_compact(all->traces[t]);
        assert_int_equal(all->traces[t]->hold, shapes[t][3]);
        for (size_t p = 0; p < POOLS; p++)
            all->pool_traces[wy_pool_trace_index(&all->fleet, t, p)] =
                wy_pool_trace_of(all->traces[t], &all->pools[p].hardware);
    }
    return 0;
}

static int free_site(void **state)
{
    site *all = *state;
    for (size_t t = 0; t < TRACES; t++)
        wy_trace_free(all->traces[t]);
    for (size_t p = 0; p < POOLS; p++)
        wy_stairs_clear(&all->pools[p].nodes);
    g_free(all);
    return 0;
}

static wy_load *simulate(site *all, wy_vector_path path, int threads)
{
    wy_placement_source *sources[SOURCES];
    for (size_t s = 0; s < SOURCES; s++) {
        all->sources[s].given = 0;
        sources[s] = &all->sources[s].source;
    }
    wy_load *load = wy_load_simulate(&(wy_load_spec){.period = &all->period,
                                                     .fleet = &all->fleet,
                                                     .sources = sources,
                                                     .source_count = SOURCES,
                                                     .tick_step = 1,
                                                     .vector_path = path,
                                                     .threads = threads},
                                     NULL);
    assert_non_null(load);
    return load;
}

static double minute_mean(const double *ticks, wy_tick from)
{
    double sum = 0;
    wy_tick to = MIN(from + WY_MINUTE, LENGTH);
    for (wy_tick tick = from; tick < to; tick++)
        sum += ticks[tick];
    return sum / (double)(to - from);
}

TEST(minutes_ticks_and_usage_equal_the_plain_sum)
{
    site *all = *state;
    g_autoptr(wy_load) load = simulate(all, WY_BEST_PATH, 1);
    for (wy_tick from = 0; from < LENGTH; from += WY_MINUTE) {
        double kw = minute_mean(all->kw, from), busy_nodes = minute_mean(all->busy_nodes, from);
        assert_near(load->it_kw[from / WY_MINUTE], kw, 1e-6 * kw);
        assert_near(load->busy_nodes[from / WY_MINUTE], busy_nodes, 1e-6 * busy_nodes + 1e-9);
    }
    for (size_t tick = 0; tick < LENGTH; tick++)
        assert_near(load->ticks->it_kw[tick], all->kw[tick], 1e-4 * POOLS * NODES * 3.5);
    for (size_t i = 0; i < G_N_ELEMENTS(all->usage); i++) {
        assert_near(load->usage[i].node_ticks / all->usage[i].node_ticks, 1, 1e-6);
        assert_near(load->usage[i].node_w_ticks / all->usage[i].node_w_ticks, 1, 1e-6);
        assert_near(load->usage[i].gpu_w_ticks / all->usage[i].gpu_w_ticks, 1, 1e-6);
    }
}

TEST(every_vector_path_of_this_processor_gives_the_bits_of_the_portable_one)
{
    g_autoptr(wy_load) portable = simulate(*state, WY_PORTABLE, 1);
    for (wy_vector_path path = WY_BEST_PATH; path <= WY_AVX512; path++) {
        if (!wy_kernel_for(path))
            continue;
        g_autoptr(wy_load) load = simulate(*state, path, 3);
        assert_memory_equal(load->ticks->it_kw, portable->ticks->it_kw, LENGTH * sizeof(double));
        assert_memory_equal(load->it_kw, portable->it_kw, (size_t)wy_steps(LENGTH, WY_MINUTE) * sizeof(double));
        assert_memory_equal(&load->ticks->stats, &portable->ticks->stats, sizeof(wy_tick_stats));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(minutes_ticks_and_usage_equal_the_plain_sum),
        cmocka_unit_test(every_vector_path_of_this_processor_gives_the_bits_of_the_portable_one),
    };
    return cmocka_run_group_tests(tests, make_site, free_site);
}
