#include "sim/studies/sweep/sweep.h"

#include "sim/run/kept_loads.h"

enum { MOST_NAMED_FAILURES = 10 };

const wy_term wy_sweep_terms[] = {
    {"sweep.points", "points", "Points", "The combinations of the varied keys' values."},
    {"sweep.seeds", "seeds", "Seeds", "The runs of each point."},
    {"sweep.shard", "", "Shard", "K/N, in the result of one shard, whose runs the counts are then of."},
    {"sweep.runs", "runs", "Runs", "Points x seeds."},
    {"sweep.finished", "runs", "Finished", "The runs whose figures are in the folder."},
    {"sweep.failed", "runs", "Failed", "The runs that ended with an error. The same command tries them again."},
    {"sweep.missing", "runs", "Still to do", "The runs that have not ended yet."},
    {"sweep.keys", "", "Varied keys", "Their names, with spaces between them."},
    {"sweep.shown", "", "Figures shown", "Those that the terminal shows, with spaces between them."},
    {"sweep.lead", "", "Leading figure",
     "That of the first curve: the first of --show, or else the outermost peak that differs."},
    {"sweep.lead_lowest", "", "Its lowest", "The lowest mean of the leading figure at any point, in its own unit."},
    {"sweep.lead_highest", "", "Its highest", "The highest such mean."},
    {"sweep.lead_key", "", "Leading key", "The key of that curve, which is the one with the most values."},
    {"sweep.array_job", "", "Array job", "Slurm's id of the shards that --slurm submitted."},
    {"sweep.merge_job", "", "Merge job", "Slurm's id of the job that then makes the tables."},
    {"points", "", "Points",
     "A row for each point: the varied keys, then FIGURE.mean over the seeds and FIGURE.ci95, half the width of its "
     "95 % confidence interval. summary.csv has every figure."},
    {"against.*", "", "Against *",
     "The rows of `points` as lines along one key, with the other keys' values in `line`. It has at most 8 lines."},
    {"run_columns", "", "Columns of runs.csv", "A row for each figure in runs.csv. It is kept in result.h5 alone."},
    {"run_columns.heading", "", "Heading", "The figure's name, or result.NAME if a varied key has that name."},
    {"run_columns.unit", "", "Unit", "The figure's unit, which is empty for text."},
    {0},
};

GArray *wy_sweep_pending(const wy_sweep *sweep, wy_shard shard)
{
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t run = shard.index; run < wy_plan_runs(sweep->plan); run += shard.count)
        if (!wy_run_store_has(sweep->store, run, sweep->keeps_series))
            g_array_append_val(runs, run);
    return runs;
}

typedef struct {
    const wy_sweep *sweep;
    const GArray *runs;
    wy_kept_loads *loads;
} batch;

static bool do_run(size_t index, const wy_run_options *options, void *data, GError **error)
{
    const batch *work = data;
    const wy_sweep *sweep = work->sweep;
    const wy_plan *plan = sweep->plan;
    size_t run = g_array_index(work->runs, size_t, index), point = run / plan->seeds;
    g_autoptr(GError) cause = NULL;
    g_autoptr(wy_scenario) scenario = wy_sweep_grid_scenario(plan->grid, point, sweep->base, &cause);
    wy_run_options own = *options;
    own.kept_loads = work->loads;
    g_autoptr(wy_result) result = scenario ? wy_run_with_seed(scenario, wy_plan_seed(plan, run), &own, &cause) : NULL;
    if (result && !wy_plan_inputs_match(plan, point, result)) {
        g_autofree char *name = wy_plan_run_name(plan, run);
        return wy_fail(error, "at %s: an input file has changed since the sweep began; put it back to carry on", name);
    }
    /* A file of the user's that is in the way stops one run, but a full disk would stop them all. */
    bool ends_sweep = g_error_matches(cause, WY_ERROR, WY_CANCELLED);
    if (result && sweep->keeps_series && !wy_run_store_save_series(sweep->store, run, result, &cause))
        ends_sweep = cause->code == WY_FAILED;
    if (ends_sweep) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    return wy_run_store_save(sweep->store, run, cause ? NULL : result, cause ? cause->message : NULL, error);
}

/* NULL unless some of the runs share a load, and need no series. In a list, each run has a seed of its own. */
static wy_kept_loads *loads_for(const wy_sweep *sweep, size_t runs)
{
    const wy_sweep_grid *grid = sweep->plan->grid;
    size_t loads = sweep->plan->seeds;
    for (size_t i = 0; i < grid->key_count && !grid->probes; i++)
        loads *= wy_key_acts_after_load(sweep->base->tree, grid->keys[i]) ? 1 : grid->values[i]->len;
    bool is_shared = !grid->probes && loads < wy_plan_runs(sweep->plan) && runs > 1;
    return is_shared && !sweep->keeps_series ? wy_kept_loads_new(MIN(loads, runs)) : NULL;
}

bool wy_sweep_run(const wy_sweep *sweep, const GArray *runs, const wy_workers *workers, GError **error)
{
    g_autoptr(wy_kept_loads) loads = loads_for(sweep, runs->len);
    return wy_workers_run(workers, runs->len, do_run, &(batch){sweep, runs, loads}, error);
}

wy_result *wy_sweep_status(const wy_run_store *store, wy_shard shard)
{
    const wy_plan *plan = store->plan;
    wy_result *result = wy_result_new();
    wy_result_absorb(result, plan->provenance);
    result->scenario = wy_yaml_copy(plan->provenance->scenario);
    int64_t runs = 0, finished = 0, failed = 0;
    for (size_t run = shard.index; run < wy_plan_runs(plan); run += shard.count, runs++) {
        g_autoptr(wy_record) record = wy_run_store_record(store, run);
        finished += record && !record->failure;
        if (record && record->failure && ++failed <= MOST_NAMED_FAILURES) {
            g_autofree char *name = wy_plan_run_name(plan, run);
            wy_result_warn(result, "the run at %s failed: %s", name, record->failure);
        }
    }
    wy_result_declare(result, wy_sweep_terms);
    wy_result_set_count(result, (int64_t)plan->grid->points, "sweep.points");
    wy_result_set_count(result, (int64_t)plan->seeds, "sweep.seeds");
    if (shard.count > 1) {
        g_autofree char *text = g_strdup_printf("%zu/%zu", shard.index + 1, shard.count);
        wy_result_set_text(result, text, "sweep.shard");
    }
    wy_result_set_count(result, runs, "sweep.runs");
    wy_result_set_count(result, finished, "sweep.finished");
    wy_result_set_count(result, failed, "sweep.failed");
    wy_result_set_count(result, runs - finished - failed, "sweep.missing");
    return result;
}
