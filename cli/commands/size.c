#include "cli/cli.h"
#include "cli/progress.h"
#include "sim/studies/size/request.h"

WY_COMMAND(command);

static wy_result *search(const wy_size_request *asked, const wy_size_spec *spec, int threads, GError **error)
{
    g_auto(wy_progress_bar) bar = {0};
    return wy_size_request_answer(asked, spec, &(wy_workers){threads, wy_progress_bar_start(&bar)}, error);
}

static bool size(char **argv, GError **error)
{
    g_auto(wy_arguments) arguments = {0};
    g_auto(wy_size_request) asked = {0};
    const GOptionEntry options[] = {
        {"max", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &asked.most, "Find the highest value of this key that fits", "KEY"},
        {"min", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &asked.least, "Find the lowest", "KEY"},
        {"limit", 'l', 0, G_OPTION_ARG_FILENAME_ARRAY, &asked.limits,
         "What must hold on every seed; also with >=", "'FIGURE<=VALUE'"},
        {"between", 0, 0, G_OPTION_ARG_FILENAME, &asked.between,
         "Look only there, in place of outward from the scenario's value", "LOW:HIGH[:STEP]"},
        {"demand", 0, 0, G_OPTION_ARG_FILENAME, &asked.demand, "Keep the jobs, or scale them with the fleet",
         "fixed|grow"},
        WY_VARY_OPTION(&asked.varied),
        {"best", 0, 0, G_OPTION_ARG_FILENAME, &asked.best,
         "Of those, take the one whose answer has the most of this; min:FIGURE for the least", "FIGURE"},
        WY_SEEDS_OPTION(arguments),
        WY_SET_OPTION(arguments),
        WY_OUT_OPTION(arguments),
        WY_FORCE_OPTION(arguments),
        WY_THREADS_OPTION(arguments),
        {0},
    };
    wy_size_spec spec = {0};
    if (!wy_cli_parse(&command, argv, options, 0, 1, &arguments, error) || !wy_size_request_read(&asked, &spec, error))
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
    wy_cli_append_options(words, asked.most ? "--max" : "--min", asked.most ? asked.most : asked.least);
    wy_cli_append_options(words, "--limit", asked.limits);
    wy_cli_append_options(words, "--between", (char *[]){asked.between, NULL});
    wy_cli_append_options(words, "--demand", (char *[]){asked.demand, NULL});
    wy_cli_append_options(words, "--vary", asked.varied);
    wy_cli_append_options(words, "--best", (char *[]){asked.best, NULL});
    wy_cli_append_options(words, "--seeds", (char *[]){arguments.seeds, NULL});
    g_autoptr(wy_cache) cache = scenario->cache = wy_cache_new(WY_CACHE_BYTES);
    spec.scenario = scenario;
    spec.command = words->str;
    g_autoptr(wy_result) result = search(&asked, &spec, threads, error);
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
