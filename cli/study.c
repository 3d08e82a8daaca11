#include "cli/study.h"

#include "cli/progress.h"
#include "sim/studies/sweep/slurm.h"

void wy_study_options_clear(wy_study_options *given)
{
    wy_arguments_clear(&given->arguments);
    g_strfreev(given->shown);
    g_strfreev(given->sbatch);
    g_free(given->shard);
    g_free(given->merge);
    g_free(given->slurm);
}

bool wy_study_parse(const wy_command *command, char **argv, const GOptionEntry *own, wy_study_options *given,
                    GError **error)
{
    const GOptionEntry shared[] = {
        WY_SET_OPTION(given->arguments),
        WY_OUT_OPTION(given->arguments),
        WY_FORCE_OPTION(given->arguments),
        WY_THREADS_OPTION(given->arguments),
        WY_OPTION("keep-series", 0, NONE, &given->keeps_series, "Also keep each run's own results", NULL),
        WY_OPTION("show", 0, FILENAME_ARRAY, &given->shown, "Show this figure in place of the usual ones", "FIGURE"),
        WY_OPTION("shard", 0, FILENAME, &given->shard, "Do only part K, from 1, of N parts", "K/N"),
        WY_OPTION("merge", 0, FILENAME, &given->merge, "Make the tables of the shards in this folder", "DIR"),
        WY_OPTION("slurm", 0, FILENAME, &given->slurm, "Submit so many shards, and their merge, to Slurm", "N"),
        WY_OPTION("sbatch", 0, FILENAME_ARRAY, &given->sbatch, "Pass these on to sbatch", "OPTIONS"),
        WY_OPTION("dry-run", 0, NONE, &given->is_dry, "Write the batch scripts, but submit nothing", NULL),
    };
    g_autoptr(GArray) options = g_array_new(TRUE, FALSE, sizeof(GOptionEntry));
    for (; own->long_name; own++)
        g_array_append_vals(options, own, 1);
    g_array_append_vals(options, shared, G_N_ELEMENTS(shared));
    if (!wy_cli_parse(command, argv, &g_array_index(options, GOptionEntry, 0), 0, 1, &given->arguments, error))
        return false;
    if (given->shard && given->slurm)
        return wy_fail(error, "--slurm makes the shards itself; leave out --shard");
    if (given->shard && !given->arguments.out && !given->merge)
        return wy_fail(error, "shards need a folder in common; give each the same --out DIR");
    if (!given->slurm && (given->sbatch || given->is_dry))
        return wy_fail(error, "%s is for runs on Slurm; add --slurm N", given->sbatch ? "--sbatch" : "--dry-run");
    return true;
}

static bool read_shard(const char *text, wy_shard *shard, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text ? text : "1/1", "/", 2);
    guint64 number, count;
    if (g_strv_length(parts) != 2 || !g_ascii_string_to_unsigned(parts[1], 10, 1, WY_MOST_RUNS, &count, NULL) ||
        !g_ascii_string_to_unsigned(parts[0], 10, 1, count, &number, NULL))
        return wy_fail(error, "--shard takes K/N, with K from 1 to N and N at most %d, got \"%s\"", WY_MOST_RUNS, text);
    *shard = (wy_shard){number - 1, count};
    return true;
}

static wy_plan *make_plan(const wy_study *study, const wy_scenario *base, int threads, GError **error)
{
    g_autoptr(wy_result) notes = wy_result_new();
    wy_sweep_grid *grid = study->make_grid(study, base, notes, error);
    if (!grid)
        return NULL;
    g_autofree char *command =
        g_strconcat("wattyear ", study->command->name, " ", base->words->str, study->plan_words, NULL);
    g_auto(wy_progress_bar) bar = {0};
    wy_workers workers = {threads, wy_progress_bar_start(&bar)};
    bar.label = "checking the points";
    wy_plan *plan = wy_plan_new(base, grid, study->seeds, command, &workers, error);
    if (plan)
        wy_result_copy_warnings(plan->provenance, notes, "");
    return plan;
}

static bool none_failed(const wy_result *result, GError **error)
{
    double failed = wy_result_number(result, "sweep.failed");
    return failed == 0 || wy_fail_system(error, "%.0f of %.0f runs failed; the sweep's command tries those again",
                                         failed, wy_result_number(result, "sweep.runs"));
}

static bool merge(const wy_study *study, const wy_run_store *store, GError **error)
{
    const wy_study_options *given = study->given;
    if (study->has_probes != (store->plan->grid->probes > 0))
        return wy_fail(error, "%s holds the runs of another command; use `wattyear %s --merge`", store->path,
                       study->has_probes ? "sweep" : "uncertainty");
    g_autoptr(wy_result) result = study->merge(study, store, error);
    if (!result)
        return false;
    wy_cli_show(result, given->arguments.json, study->view);
    if (!given->arguments.json || (!given->arguments.out && !given->merge))
        wy_cli_say(given->arguments.json,
                   "\nFiles in %s: " WY_REPORT_FILE ", " WY_RUNS_FILE ", " WY_POINTS_FILE ", " WY_SUMMARY_FILE
                   ", " WY_RESULT_FILE,
                   store->path);
    return none_failed(result, error);
}

/* Does the first of `runs` ahead of the others and takes it off, if the study has a check for it. */
static bool check_first(const wy_study *study, const wy_sweep *sweep, GArray *runs, const wy_workers *workers,
                        GError **error)
{
    if (!study->check || study->given->shard || !runs->len)
        return true;
    g_autoptr(GArray) first = g_array_set_size(g_array_copy(runs), 1);
    g_array_remove_index(runs, 0);
    return wy_sweep_run(sweep, first, workers, error) && study->check(study, sweep->store, error);
}

static bool run_shard(const wy_study *study, const wy_sweep *sweep, wy_shard shard, int threads, GError **error)
{
    g_autoptr(GArray) runs = wy_sweep_pending(sweep, shard);
    size_t all = (wy_plan_runs(sweep->plan) + shard.count - 1 - shard.index) / shard.count;
    wy_cli_say(true, "%u of %zu runs to do, on %d thread%s", runs->len, all, threads, threads == 1 ? "" : "s");
    g_auto(wy_progress_bar) bar = {0};
    wy_workers workers = {threads, wy_progress_bar_start(&bar)};
    if (check_first(study, sweep, runs, &workers, error) && wy_sweep_run(sweep, runs, &workers, error))
        return true;
    wy_progress_bar_clear(&bar);
    wy_cli_say(true, "The finished runs are kept in %s. The same command%s carries on.", sweep->store->path,
               study->given->arguments.out ? "" : ", with that folder as --out,");
    return false;
}

static bool submit(const wy_study *study, const wy_sweep *sweep, wy_slurm_spec spec, GError **error)
{
    const wy_study_options *given = study->given;
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    g_autofree char *threads = wy_cli_words("--threads", (char *[]){given->arguments.threads, NULL});
    g_autofree char *arguments = g_strconcat(sweep->base->words->str, study->plan_words,
                                             given->keeps_series ? " --keep-series" : "", threads, NULL);
    spec.program = program;
    spec.command = study->command->name;
    spec.sweep_arguments = arguments;
    spec.merge_arguments = study->merge_words;
    g_autoptr(wy_result) result = wy_sweep_status(sweep->store, (wy_shard){0, 1});
    if (!program || !wy_slurm_write(sweep, &spec, error) ||
        (!given->is_dry && !wy_slurm_submit(sweep, &spec, result, error)))
        return false;
    wy_cli_show(result, given->arguments.json, wy_terminal_figures);
    wy_cli_say(given->arguments.json, "\nFiles in %s: " WY_SHARDS_SCRIPT ", " WY_MERGE_SCRIPT ". %s",
               sweep->store->path, given->is_dry ? "Nothing was submitted." : "The logs and tables will follow.");
    return true;
}

static bool start(const wy_study *study, GError **error)
{
    const wy_study_options *given = study->given;
    wy_shard shard;
    int threads = read_shard(given->shard, &shard, error) ? wy_cli_threads(given->arguments.threads, error) : 0;
    size_t shards = threads ? wy_cli_count("--slurm", given->slurm, WY_MOST_ARRAY_SHARDS, error) : 0;
    g_autoptr(GPtrArray) options = shards ? wy_sbatch_options(given->sbatch, error) : NULL;
    g_autoptr(wy_scenario) base =
        options ? wy_cli_scenario(given->arguments.operands[0], given->arguments.assignments, error) : NULL;
    if (!base)
        return false;
    g_autoptr(wy_cache) cache = base->cache = wy_cache_new(WY_CACHE_BYTES);
    g_autoptr(wy_plan) plan = make_plan(study, base, threads, error);
    g_autoptr(wy_run_store) store =
        plan ? wy_run_store_join(given->arguments.out, plan, given->arguments.force, error) : NULL;
    if (!store || (!given->shard && !wy_run_store_check_table_names(store, error)))
        return false;

    wy_sweep sweep = {base, plan, store, given->keeps_series};
    if (given->slurm)
        return submit(
            study, &sweep,
            (wy_slurm_spec){.shards = shards, .threads = given->arguments.threads ? threads : 0, .options = options},
            error);
    if (!run_shard(study, &sweep, shard, threads, error))
        return false;
    if (!given->shard)
        return merge(study, store, error);
    g_autoptr(wy_result) result = wy_sweep_status(store, shard);
    if (*study->merge_words)
        wy_result_mention(result, "a shard makes no tables, so give%s to --merge", study->merge_words);
    wy_cli_show(result, given->arguments.json, wy_terminal_figures);
    return none_failed(result, error);
}

bool wy_study_run(const wy_study *study, GError **error)
{
    const wy_study_options *given = study->given;
    if (!given->merge)
        return start(study, error);
    if (given->arguments.count || *study->plan_words || given->arguments.assignments || given->arguments.out ||
        given->shard || given->slurm || given->keeps_series)
        return wy_fail(error, "--merge takes the sweep from its folder; the form is `wattyear %s --merge DIR`",
                       study->command->name);
    g_autoptr(wy_run_store) store = wy_run_store_open(given->merge, error);
    return store && merge(study, store, error);
}
