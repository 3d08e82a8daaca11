#include "sim/studies/size/size.h"
#include "cli/cli.h"
#include "cli/progress.h"
#include "core/names.h"
#include "sim/studies/size/best.h"

WY_COMMAND(command);

static bool read_limits(char **texts, wy_size_spec *spec, GError **error)
{
    if (!texts)
        return wy_fail(error, "a search takes 1 to %d limits, each such as --limit 'it.peak_kw<=10000'",
                       WY_MOST_LIMITS);
    return wy_figure_limits_parse(texts, spec->limits, &spec->limit_count, error);
}

static bool read_goal(char **most, char **least, const char *demand, wy_size_spec *spec, GError **error)
{
    char **keys = most ? most : least;
    if (!keys || keys[1] || (most && least))
        return wy_fail(error,
                       "a search has one key; give either --max KEY or --min KEY, such as --max fleet.h100.nodes");
    spec->key = keys[0];
    spec->seeks_most = most;
    spec->demand = demand ? wy_name_index(wy_demand_rule_names, demand) : WY_DEMAND_UNSTATED;
    return !demand || spec->demand != WY_DEMAND_UNSTATED ||
           wy_fail(error, "--demand takes fixed or grow, got \"%s\"", demand);
}

static bool read_best(const char *best, char *const *varied, wy_size_spec *spec, GError **error)
{
    if (!best != !varied)
        return wy_fail(error, "--best chooses among the values of --vary, so give both, as in --vary "
                              "scheduler.policy=fifo,easy --best busy.gpu_hours");
    spec->best_is_lowest = best && g_str_has_prefix(best, "min:");
    spec->best_figure = best && (spec->best_is_lowest || g_str_has_prefix(best, "max:")) ? strchr(best, ':') + 1 : best;
    return true;
}

static wy_result *search(const wy_size_spec *spec, char *const *varied, int threads, GError **error)
{
    g_autoptr(wy_sweep_grid) grid = wy_sweep_grid_of(varied, error);
    if (!grid)
        return NULL;
    g_auto(wy_progress_bar) bar = {0};
    wy_workers workers = {threads, wy_progress_bar_start(&bar)};
    return varied ? wy_size_best(spec, grid, &workers, error) : wy_size(spec, &workers, error);
}

static bool size(char **argv, GError **error)
{
    g_auto(wy_arguments) arguments = {0};
    g_auto(GStrv) most = NULL, least = NULL, limits = NULL, varied = NULL;
    g_autofree char *between = NULL, *demand = NULL, *best = NULL;
    const GOptionEntry options[] = {
        {"max", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &most, "Find the highest value of this key that fits", "KEY"},
        {"min", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &least, "Find the lowest", "KEY"},
        {"limit", 'l', 0, G_OPTION_ARG_FILENAME_ARRAY, &limits,
         "What must hold on every seed; also with >=", "'FIGURE<=VALUE'"},
        {"between", 0, 0, G_OPTION_ARG_FILENAME, &between,
         "Look only there, in place of outward from the scenario's value", "LOW:HIGH[:STEP]"},
        {"demand", 0, 0, G_OPTION_ARG_FILENAME, &demand, "Keep the jobs, or scale them with the fleet", "fixed|grow"},
        WY_VARY_OPTION(&varied),
        {"best", 0, 0, G_OPTION_ARG_FILENAME, &best,
         "Of those, take the one whose answer has the most of this; min:FIGURE for the least", "FIGURE"},
        WY_SEEDS_OPTION(arguments),
        WY_SET_OPTION(arguments),
        WY_OUT_OPTION(arguments),
        WY_FORCE_OPTION(arguments),
        WY_THREADS_OPTION(arguments),
        {0},
    };
    wy_size_spec spec = {0};
    if (!wy_cli_parse(&command, argv, options, 0, 1, &arguments, error) ||
        !read_goal(most, least, demand, &spec, error) || !read_limits(limits, &spec, error) ||
        !read_best(best, varied, &spec, error))
        return false;
    spec.seeds = wy_cli_count("--seeds", arguments.seeds, WY_MOST_SIZE_SEEDS, error);
    int threads = spec.seeds ? wy_cli_threads(arguments.threads, error) : 0;
    g_autoptr(wy_scenario) scenario =
        threads ? wy_cli_scenario(arguments.operands[0], arguments.assignments, error) : NULL;
    g_autoptr(wy_folder) folder =
        scenario ? wy_folder_open(arguments.out, scenario->name, arguments.force, error) : NULL;
    if (!folder)
        return false;

    g_autoptr(GString) words = g_string_prepend(g_string_new(scenario->words->str), "wattyear size ");
    wy_cli_append_options(words, most ? "--max" : "--min", most ? most : least);
    wy_cli_append_options(words, "--limit", limits);
    wy_cli_append_options(words, "--between", (char *[]){between, NULL});
    wy_cli_append_options(words, "--demand", (char *[]){demand, NULL});
    wy_cli_append_options(words, "--vary", varied);
    wy_cli_append_options(words, "--best", (char *[]){best, NULL});
    wy_cli_append_options(words, "--seeds", (char *[]){arguments.seeds, NULL});
    g_autoptr(wy_cache) cache = scenario->cache = wy_cache_new(WY_CACHE_BYTES);
    spec.scenario = scenario;
    spec.between = between;
    spec.command = words->str;
    g_autoptr(wy_result) result = search(&spec, varied, threads, error);
    if (!result || !wy_result_commit(result, folder, error))
        return false;
    wy_cli_show(result, arguments.json, wy_terminal_size);
    if (!arguments.json && wy_result_text(result, "size.run_command"))
        wy_cli_say(false, "\nTo run the answer: %s", wy_result_text(result, "size.run_command"));
    wy_cli_list_files(&arguments, folder, "");
    const wy_figure *value = wy_result_figure(result, "value");
    return value->kind != WY_ABSENT || wy_fail_system(error, "%s", value->text);
}

static const wy_command command = {
    50,
    "size",
    "[SCENARIO]",
    "Find the most, or the least, of a key that keeps within limits",
    WY_SCENARIO_HELP "Without an answer, the exit status is 1.\n"
                     "Example: wattyear size colocation --max fleet.h100.nodes --limit 'it.peak_kw<=10000' --seeds 3",
    size};
