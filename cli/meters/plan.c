#include "facility/audit/meter_plan/plan.h"
#include "cli/meters/meters.h"
#include "cli/progress.h"
#include "output/folder/new_file.h"
#include "output/format.h"
#include "output/terminal/screen.h"
#include "sim/run/run.h"
#include "sim/scenario/facility/facility.h"

static const char *text_at(const wy_frame *meters, const char *column, size_t row)
{
    return wy_frame_column(meters, column)->texts->pdata[row];
}

static wy_label number_at(const wy_frame *meters, const char *column, size_t row)
{
    return wy_format_number(g_array_index(wy_frame_column(meters, column)->numbers, double, row));
}

static void show_meter(wy_screen *screen, const wy_frame *meters, size_t row)
{
    wy_label least = number_at(meters, "least", row), most = number_at(meters, "most", row);
    bool is_steady = g_str_equal(least.text, most.text);
    g_autofree char *about =
        g_strdup_printf("%s: %s%s%s %s, for %s", text_at(meters, "reads", row), least.text, is_steady ? "" : " to ",
                        is_steady ? "" : most.text, text_at(meters, "unit", row), text_at(meters, "used_in", row));
    wy_screen_row(screen);
    wy_screen_left(screen, WY_BOLD, text_at(meters, "id", row));
    wy_screen_left(screen, WY_PLAIN, about);
    wy_screen_row(screen);
    wy_screen_left(screen, WY_PLAIN, "");
    wy_screen_left(screen, WY_DIM, text_at(meters, "location", row));
}

static char *show_plan(const wy_result *result, bool styled)
{
    const wy_frame *meters = wy_result_frame(result, "meters");
    wy_screen *screen = wy_screen_new(styled);
    g_autofree char *title = g_strdup_printf("%s: %zu meters for a %s", wy_result_text(result, "provenance.name"),
                                             wy_frame_rows(meters), wy_result_text(result, "facility.origin"));
    wy_screen_say(screen, WY_BOLD, title);
    for (const char *const *level = wy_meter_level_names; *level; level++) {
        g_autofree char *heading = g_strdup_printf("At the %s level", *level);
        wy_screen_gap(screen);
        wy_screen_say(screen, WY_PLAIN, heading);
        for (size_t row = 0; row < wy_frame_rows(meters); row++)
            if (g_str_equal(text_at(meters, "level", row), *level))
                show_meter(screen, meters, row);
    }
    wy_screen_gap(screen);
    for (const wy_term *term = wy_meter_plan_terms; g_str_has_prefix(term->name, "formulas."); term++) {
        const char *formula = wy_result_text(result, term->name);
        g_autofree char *line = formula ? g_strjoin(" = ", term->label, formula, NULL) : g_strdup("");
        wy_screen_say(screen, WY_PLAIN, line);
    }
    return wy_screen_finish(screen);
}

static wy_result *simulate(const wy_site *site, GError **error)
{
    g_auto(wy_progress_bar) bar = {0};
    return wy_site_run(site, &(wy_run_options){site->threads, wy_progress_bar_start(&bar)}, error);
}

static bool plan(char **argv, GError **error)
{
    g_auto(GStrv) assignments = NULL;
    g_autofree char *path = NULL, *thread_text = NULL;
    const GOptionEntry options[] = {
        WY_SET_OPTION(&assignments),
        {"out", 'o', 0, G_OPTION_ARG_FILENAME, &path, "Also write the meter tree to this new YAML file", "FILE"},
        WY_THREADS_OPTION(&thread_text),
        {0},
    };
    g_auto(wy_arguments) arguments = {0};
    if (!wy_cli_parse(&wy_meters_plan_command, argv, options, 0, 1, &arguments, error))
        return false;
    int threads = wy_cli_threads(thread_text, error);
    const char *name = arguments.count ? arguments.operands[0] : "campus";
    g_autoptr(wy_scenario) scenario = threads ? wy_cli_scenario(name, assignments, error) : NULL;
    g_autoptr(wy_site) site = scenario ? wy_site_new(scenario, threads, error) : NULL;
    g_autoptr(wy_result) result =
        site && wy_site_needs_plant(site, "a meter plan", error) ? simulate(site, error) : NULL;
    if (!result)
        return false;
    g_autofree char *tree = wy_meter_tree_text(result);
    if (path && !wy_new_file(path, tree, error))
        return false;
    wy_cli_show(result, arguments.json, show_plan);
    if (path)
        wy_cli_tell(arguments.json, "\nWrote the meter tree to %s.", path);
    return true;
}

const wy_command wy_meters_plan_command = {
    .name = "meters plan",
    .operands = "[SCENARIO]",
    .summary = "List the meters that a plant needs for its PUE and kW a ton",
    .details = "The expected ranges come from simulating SCENARIO; the default is campus.\n"
               "Example: wattyear meters plan campus --out meters.yaml",
    .run = plan};
