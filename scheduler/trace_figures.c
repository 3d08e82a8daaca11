#include "scheduler/trace_figures.h"

#include <math.h>

const wy_term wy_trace_terms[] = {
    {"traces.origin", "", "Origin of the traces",
     "measured, modeled or hypothetical, or several of them joined by `and`."},
    {"traces.count", "traces", "Traces", "How many traces jobs may replay."},
    {"traces_used", "", "Traces used", "Table: a row for each trace in each pool that may run it."},
    {"traces_used.trace", "", "Trace", "Its name."},
    {"traces_used.workload", "", "Workload", "The family that breakdowns count it under."},
    {"traces_used.pool", "", "Pool", "The pool that the powers are for."},
    {"traces_used.origin", "", "Origin", "measured, modeled or hypothetical."},
    {"traces_used.boundary", "", "Boundary", "What was recorded, before any lifting."},
    {"traces_used.nodes", "nodes", "Nodes", "The nodes that it was recorded on."},
    {"traces_used.duration_s", "s", "Length", "Its length."},
    {"traces_used.mean_w", "W", "Mean a node", "On a node of the pool, at the pool's boundary."},
    {"traces_used.peak_w", "W", "Peak a node", "The highest tick, likewise."},
    {"trace_shapes", "", "Shapes of the traces",
     "Curve: the first trace of each workload and size, in up to 240 bins."},
    {"trace_shapes.trace", "", "Trace", "Its name."},
    {"trace_shapes.time_s", "s", "Time", "The start of the bin."},
    {"trace_shapes.mean_w", "W", "Mean", "A node's mean power in the bin."},
    {"trace_shapes.min_w", "W", "Lowest", "Its lowest tick."},
    {"trace_shapes.max_w", "W", "Highest", "Its highest tick."},
    {0},
};

enum { SHAPE_BINS = 240, MOST_SHAPES = 12 };

/* The runs of a family would all say the same, so each kind of warning is given once for a workload in a pool. */
typedef struct {
    wy_result *notes;
    GHashTable *said;
    const wy_pool_trace *pool_trace;
    const wy_pool *pool;
} trace_check;

G_GNUC_PRINTF(3, 4) static void warn(const trace_check *of, wy_rank rank, const char *format, ...)
{
    if (!g_hash_table_add(of->said, g_strjoin(" ", of->pool_trace->trace->workload, of->pool->name, format, NULL)))
        return;
    WY_FORMAT_INTO(text, format);
    (rank == WY_CHANGES_ANSWER ? wy_result_warn : wy_result_mention)(
        of->notes, "trace %s in pool %s %s", of->pool_trace->trace->workload, of->pool->name, text);
}

static void check_levels(const trace_check *of)
{
    const wy_pool_trace *pool_trace = of->pool_trace;
    const wy_hardware *node = &of->pool->hardware;
    const char *advice = "check its unit, node count and GPU count";
    if (pool_trace->peak_w > node->rated_w)
        warn(of, WY_CHANGES_ANSWER, "peaks at %.6g W a node, which exceeds the rating of %g W; %s", pool_trace->peak_w,
             node->rated_w, advice);
    if (pool_trace->mean_w < node->idle_w * (1 - 1e-6))
        warn(of, WY_CHANGES_ANSWER, "has a mean of %.6g W a node, below the idle power of %g W; %s", pool_trace->mean_w,
             node->idle_w, advice);
    if (pool_trace->gpu_peak_w > node->gpu_cap_w)
        warn(of, WY_CHANGES_ANSWER,
             "reaches %.0f W a GPU, above the configured gpu_cap_w of %g W; that key only warns, so set "
             "gpu_limits.cap_w "
             "to model the cap",
             pool_trace->gpu_peak_w, node->gpu_cap_w);
}

static void check_scaling(const trace_check *of)
{
    const wy_trace *trace = of->pool_trace->trace;
    const wy_hardware *node = &of->pool->hardware;
    if (node->counts_cores) {
        if (trace->gpus)
            warn(of, WY_WORTH_KNOWING,
                 "was taken with GPUs and runs node for node on nodes without; give the pool a trace of its own, "
                 "or busy_w");
        return;
    }
    if (trace->gpus && trace->gpus != (int64_t)trace->nodes * node->gpus)
        warn(of, WY_WORTH_KNOWING,
             "was taken with %g GPU%s a node and runs on nodes of %d; it is scaled GPU for GPU, in lockstep",
             (double)trace->gpus / trace->nodes, trace->gpus == trace->nodes ? "" : "s", node->gpus);
    if (isnan(trace->gpu_tdp_w) && node->scales_by_tdp)
        warn(of, WY_CHANGES_ANSWER, "is not scaled by TDP, because its own is unknown; state its gpu_tdp_w");
    if (isnan(trace->gpu_tdp_w) || trace->gpu_tdp_w == node->gpu_tdp_w)
        return;
    if (of->pool_trace->recorded->keeps_pace)
        warn(of, WY_CHANGES_ANSWER,
             "serves on GPUs of %g W by a curve from GPUs of %g W, %s, which is hypothetical: scaling by TDP is 16 %% "
             "too high in the median, and over 100 %% in one case in ten; measure a curve on this hardware",
             node->gpu_tdp_w, trace->gpu_tdp_w, node->scales_by_tdp ? "scaled by TDP" : "unscaled");
    else if (node->scales_by_tdp)
        warn(of, WY_CHANGES_ANSWER, "is scaled by TDP from %g W to %g W a GPU, so it is hypothetical", trace->gpu_tdp_w,
             node->gpu_tdp_w);
    else
        warn(of, WY_CHANGES_ANSWER,
             "was taken on GPUs of %g W and runs unscaled on GPUs of %g W; record your own, or set the pool's "
             "scale_by_tdp",
             trace->gpu_tdp_w, node->gpu_tdp_w);
}

static void check_boundary(const trace_check *of)
{
    const wy_pool_trace *pool_trace = of->pool_trace;
    const wy_hardware *node = &of->pool->hardware;
    const char *recorded = wy_boundary_names[pool_trace->recorded->boundary],
               *wanted = wy_boundary_names[node->boundary];
    bool lacks_rest = node->boundary == WY_WALL && isnan(node->rest_w) && isnan(node->rest_share);
    if (pool_trace->boundary < node->boundary)
        warn(of, WY_CHANGES_ANSWER,
             "covers only %s, so the load at the %s boundary is understated; give the pool %s%s%s", recorded, wanted,
             pool_trace->boundary == WY_GPU ? "cpu_w" : "", pool_trace->boundary == WY_GPU && lacks_rest ? ", " : "",
             lacks_rest ? "rest_w and rest_share" : "");
    else if (pool_trace->boundary > node->boundary)
        warn(of, WY_CHANGES_ANSWER,
             "covers %s, so the load at the %s boundary is overstated; describe the pool at the trace's boundary",
             recorded, wanted);
    else if (pool_trace->recorded->boundary < node->boundary)
        warn(of, WY_WORTH_KNOWING,
             "covers only %s, and is lifted to %s by assuming %.6g W a node more and %.4g %% of its power", recorded,
             wanted, pool_trace->base_w, 100 * (pool_trace->gain / pool_trace->gpu_gain - 1));
}

static void add_row(wy_frame *table, const wy_pool_trace *pool_trace, const wy_pool *pool)
{
    const wy_trace *trace = pool_trace->trace;
    wy_frame_put_text(table, "trace", trace->name);
    wy_frame_put_text(table, "workload", trace->workload);
    wy_frame_put_text(table, "pool", pool->name);
    wy_frame_put_text(table, "origin", wy_origin_names[pool_trace->origin]);
    wy_frame_put_text(table, "boundary", wy_boundary_names[pool_trace->recorded->boundary]);
    wy_frame_put(table, "nodes", trace->nodes);
    wy_frame_put(table, "duration_s", wy_seconds(trace->length));
    wy_frame_put(table, "mean_w", pool_trace->mean_w);
    wy_frame_put(table, "peak_w", pool_trace->peak_w);
}

static void add_shape(wy_frame *curve, const wy_pool_trace *pool_trace)
{
    wy_tick length = pool_trace->trace->length, width = wy_steps(length, SHAPE_BINS);
    for (wy_tick from = 0; from < length; from += width) {
        wy_sample_range bin = wy_trace_range(pool_trace->trace, pool_trace->samples, from, MIN(from + width, length));
        wy_frame_put_text(curve, "trace", pool_trace->trace->name);
        wy_frame_put(curve, "time_s", wy_seconds(from));
        wy_frame_put(curve, "mean_w", pool_trace->gain * bin.mean + pool_trace->base_w);
        wy_frame_put(curve, "min_w", pool_trace->gain * bin.least + pool_trace->base_w);
        wy_frame_put(curve, "max_w", pool_trace->gain * bin.most + pool_trace->base_w);
    }
}

static void note_origins(wy_result *notes, const bool *has_origin)
{
    g_autoptr(GString) origins = g_string_new(NULL);
    for (size_t i = 0; wy_origin_names[i]; i++)
        if (has_origin[i])
            g_string_append_printf(origins, "%s%s", origins->len ? " and " : "", wy_origin_names[i]);
    if (origins->len)
        wy_result_set_text(notes, origins->str, "traces.origin");
    else
        wy_result_set_absent(notes, "no trace is used", "traces.origin");
}

void wy_report_pool_traces(const wy_fleet *fleet, wy_result *notes)
{
    wy_result_declare(notes, wy_trace_terms);
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) drawn = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    wy_frame *table = NULL, *curve = NULL;
    const wy_trace *previous = NULL;
    bool has_origin[WY_HYPOTHETICAL + 1] = {0};
    int64_t count = 0;
    for (size_t i = 0; i < wy_pool_trace_count(fleet); i++) {
        trace_check of = {notes, said, &fleet->pool_traces[i], &fleet->pools[i % fleet->pool_count]};
        const wy_trace *trace = of.pool_trace->recorded;
        if (!trace || trace->is_level)
            continue;
        if (!table) {
            table = wy_result_add_frame(notes, "traces_used", false);
            curve = wy_result_add_frame(notes, "trace_shapes", true);
        }
        check_levels(&of);
        check_scaling(&of);
        check_boundary(&of);
        add_row(table, of.pool_trace, of.pool);
        if (g_hash_table_size(drawn) < MOST_SHAPES &&
            g_hash_table_add(drawn, g_strdup_printf("%s %d", trace->workload, trace->nodes)))
            add_shape(curve, of.pool_trace);
        has_origin[of.pool_trace->origin] = true;
        count += trace != previous;
        previous = trace;
    }
    note_origins(notes, has_origin);
    wy_result_set_count(notes, count, "traces.count");
}
