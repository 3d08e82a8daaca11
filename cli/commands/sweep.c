#include "sim/studies/sweep/sweep.h"
#include "cli/cli.h"
#include "cli/progress.h"
#include "sim/studies/sweep/slurm.h"
#include "sim/studies/sweep/tables.h"

WY_COMMAND(command);

typedef struct {
    wy_arguments arguments;
    GStrv varied, shown, sbatch;
    char *shard, *merge, *slurm;
    gboolean keeps_series, is_dry;
} option_values;

static void option_values_clear(option_values *given)
{
    wy_arguments_clear(&given->arguments);
    g_strfreev(given->varied);
    g_strfreev(given->shown);
    g_strfreev(given->sbatch);
    g_free(given->shard);
    g_free(given->merge);
    g_free(given->slurm);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(option_values, option_values_clear)

static bool read_options(char **argv, option_values *given, GError **error)
{
    const GOptionEntry options[] = {
        {"vary", 'v', 0, G_OPTION_ARG_FILENAME_ARRAY, &given->varied,
         "Give a key each of the values A,B,C or FROM:TO:STEP", "KEY=VALUES"},
        WY_SEEDS_OPTION(given->arguments),
        WY_SET_OPTION(given->arguments),
        WY_OUT_OPTION(given->arguments),
        WY_FORCE_OPTION(given->arguments),
        WY_THREADS_OPTION(given->arguments),
        {"keep-series", 0, 0, G_OPTION_ARG_NONE, &given->keeps_series, "Also keep each run's own results", NULL},
        {"show", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given->shown, "Show this figure in place of the usual ones",
         "FIGURE"},
        {"shard", 0, 0, G_OPTION_ARG_FILENAME, &given->shard, "Do only part K, from 1, of N parts", "K/N"},
        {"merge", 0, 0, G_OPTION_ARG_FILENAME, &given->merge, "Make the tables of the shards in this folder", "DIR"},
        {"slurm", 0, 0, G_OPTION_ARG_FILENAME, &given->slurm, "Submit so many shards, and their merge, to Slurm", "N"},
        {"sbatch", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given->sbatch, "Pass these on to sbatch", "OPTIONS"},
        {"dry-run", 0, 0, G_OPTION_ARG_NONE, &given->is_dry, "Write the batch scripts, but submit nothing", NULL},
        {0},
    };
    if (!wy_cli_parse(&command, argv, options, 0, 1, &given->arguments, error))
        return false;
    if (given->merge &&
        (given->arguments.count || given->varied || given->arguments.assignments || given->arguments.seeds ||
         given->arguments.out || given->shard || given->slurm || given->keeps_series))
        return wy_fail(error, "--merge takes the sweep from its folder; the form is `wattyear sweep --merge DIR`");
    if (given->shard && given->slurm)
        return wy_fail(error, "--slurm makes the shards itself; leave out --shard");
    if (given->shard && !given->arguments.out)
        return wy_fail(error, "shards need a folder in common; give each the same --out DIR");
    if (!given->slurm && (given->sbatch || given->is_dry))
        return wy_fail(error, "%s is for a sweep on Slurm; add --slurm N", given->sbatch ? "--sbatch" : "--dry-run");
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

/* The arguments that say which sweep it is, quoted for a shell. */
static GString *sweep_words(const option_values *given, const wy_scenario *base)
{
    GString *words = g_string_new(base->words->str);
    wy_cli_append_options(words, "--vary", given->varied);
    wy_cli_append_options(words, "--seeds", (char *[]){given->arguments.seeds, NULL});
    return words;
}

static wy_plan *make_plan(const option_values *given, const wy_scenario *base, int threads, GError **error)
{
    size_t seeds = wy_cli_count("--seeds", given->arguments.seeds, WY_MOST_SEEDS, error);
    if (!seeds)
        return NULL;
    g_autoptr(wy_sweep_grid) grid = wy_sweep_grid_new();
    for (char **argument = given->varied; argument && *argument; argument++)
        if (!wy_sweep_grid_vary(grid, *argument, error))
            return NULL;
    g_autoptr(GString) words = g_string_prepend(sweep_words(given, base), "wattyear sweep ");
    g_auto(wy_progress_bar) bar = {0};
    wy_workers workers = {threads, wy_progress_bar_start(&bar)};
    bar.label = "checking the points";
    return wy_plan_new(base, g_steal_pointer(&grid), seeds, words->str, &workers, error);
}

static bool none_failed(const wy_result *result, GError **error)
{
    double failed = wy_result_number(result, "sweep.failed");
    return failed == 0 || wy_fail_system(error, "%.0f of %.0f runs failed; the sweep's command tries those again",
                                         failed, wy_result_number(result, "sweep.runs"));
}

static bool merge(const option_values *given, const wy_run_store *store, GError **error)
{
    g_autoptr(wy_result) result = wy_sweep_merge(store, given->shown, error);
    if (!result)
        return false;
    wy_cli_show(result, given->arguments.json, wy_terminal_sweep);
    if (!given->arguments.json || (!given->arguments.out && !given->merge))
        wy_cli_say(given->arguments.json,
                   "\nFiles in %s: " WY_REPORT_FILE ", " WY_RUNS_FILE ", " WY_POINTS_FILE ", " WY_SUMMARY_FILE
                   ", " WY_RESULT_FILE,
                   store->path);
    return none_failed(result, error);
}

static bool run_shard(const option_values *given, const wy_sweep *sweep, wy_shard shard, int threads, GError **error)
{
    g_autoptr(GArray) runs = wy_sweep_pending(sweep, shard);
    size_t all = (wy_plan_runs(sweep->plan) + shard.count - 1 - shard.index) / shard.count;
    wy_cli_say(true, "%u of %zu runs to do, on %d thread%s", runs->len, all, threads, threads == 1 ? "" : "s");
    g_auto(wy_progress_bar) bar = {0};
    if (wy_sweep_run(sweep, runs, &(wy_workers){threads, wy_progress_bar_start(&bar)}, error))
        return true;
    wy_progress_bar_clear(&bar);
    wy_cli_say(true, "The finished runs are kept in %s. The same command%s carries on.", sweep->store->path,
               given->arguments.out ? "" : ", with that folder as --out,");
    return false;
}

static bool submit(const option_values *given, const wy_sweep *sweep, wy_slurm_spec spec, GError **error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    g_autoptr(GString) sweep_arguments = sweep_words(given, sweep->base);
    g_autoptr(GString) merge_arguments = g_string_new(NULL);
    g_string_append(sweep_arguments, given->keeps_series ? " --keep-series" : "");
    wy_cli_append_options(sweep_arguments, "--threads", (char *[]){given->arguments.threads, NULL});
    wy_cli_append_options(merge_arguments, "--show", given->shown);
    spec.program = program;
    spec.sweep_arguments = sweep_arguments->str;
    spec.merge_arguments = merge_arguments->str;
    g_autoptr(wy_result) result = wy_sweep_status(sweep->store, (wy_shard){0, 1});
    if (!program || !wy_slurm_write(sweep, &spec, error) ||
        (!given->is_dry && !wy_slurm_submit(sweep, &spec, result, error)))
        return false;
    wy_cli_show(result, given->arguments.json, wy_terminal_figures);
    wy_cli_say(given->arguments.json, "\nFiles in %s: " WY_SHARDS_SCRIPT ", " WY_MERGE_SCRIPT ". %s",
               sweep->store->path, given->is_dry ? "Nothing was submitted." : "The logs and tables will follow.");
    return true;
}

static bool start(const option_values *given, GError **error)
{
    wy_shard shard;
    int threads = read_shard(given->shard, &shard, error) ? wy_cli_threads(given->arguments.threads, error) : 0;
    size_t shards = threads ? wy_cli_count("--slurm", given->slurm, WY_MOST_ARRAY_SHARDS, error) : 0;
    g_autoptr(GPtrArray) options = shards ? wy_sbatch_options(given->sbatch, error) : NULL;
    g_autoptr(wy_scenario) base =
        options ? wy_cli_scenario(given->arguments.operands[0], given->arguments.assignments, error) : NULL;
    if (!base)
        return false;
    g_autoptr(wy_cache) cache = base->cache = wy_cache_new(WY_CACHE_BYTES);
    g_autoptr(wy_plan) plan = make_plan(given, base, threads, error);
    g_autoptr(wy_run_store) store =
        plan ? wy_run_store_join(given->arguments.out, plan, given->arguments.force, error) : NULL;
    if (!store || (!given->shard && !wy_run_store_check_table_names(store, error)))
        return false;

    wy_sweep sweep = {base, plan, store, given->keeps_series};
    if (given->slurm)
        return submit(
            given, &sweep,
            (wy_slurm_spec){.shards = shards, .threads = given->arguments.threads ? threads : 0, .options = options},
            error);
    if (!run_shard(given, &sweep, shard, threads, error))
        return false;
    if (!given->shard)
        return merge(given, store, error);
    g_autoptr(wy_result) result = wy_sweep_status(store, shard);
    wy_cli_show(result, given->arguments.json, wy_terminal_figures);
    return none_failed(result, error);
}

static bool sweep(char **argv, GError **error)
{
    g_auto(option_values) given = {0};
    if (!read_options(argv, &given, error))
        return false;
    if (!given.merge)
        return start(&given, error);
    g_autoptr(wy_run_store) store = wy_run_store_open(given.merge, error);
    return store && merge(&given, store, error);
}

static const wy_command command = {
    40,
    "sweep",
    "[SCENARIO]",
    "Run every combination of some keys' values, with several seeds",
    WY_SCENARIO_HELP "Each run is kept as it ends, so after any interruption the same command carries on.\n"
                     "Example: wattyear sweep colocation --vary jobs.utilization=0.2:0.8:0.2 --seeds 5 --out curve",
    sweep};
