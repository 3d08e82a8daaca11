/* A scenario and the files that it names, through a run. Each word is a --set. */
#include <string.h>

#include "cli/cli.h"
#include "output/terminal/terminal.h"
#include "sim/run/run.h"
#include "tests/fuzz/harness.h"

#define SITE_FILE "site.yaml"

/* A run that is larger is only checked, and one that reports its progress more often is cancelled. */
enum { MOST_STEPS = 20000, MOST_REPORTS = 4 };

static const char small_site[] = "period: {start: 2018-01-31T23:00, end: 2018-02-01T01:00}\n"
                                 "fleet: {main: {nodes: 8, gpus: 4, gpu_tdp_w: 700, rated_w: 3520, idle_w: 420}}\n";

static void provide_site(const fuzz_case *input)
{
    if (!fuzz_has_file(input, SITE_FILE))
        fuzz_write(SITE_FILE, small_site, strlen(small_site));
}

wy_scenario *fuzz_scenario(const fuzz_case *input, GError **error)
{
    provide_site(input);
    return wy_scenario_load(SITE_FILE, error);
}

static bool count_report(G_GNUC_UNUSED double done, void *data)
{
    return ++*(int *)data <= MOST_REPORTS;
}

/* A stored result holds its scenario as text, which must read back as it was. */
static void check_round_trip(const wy_yaml *scenario)
{
    g_autofree char *text = wy_yaml_text(scenario);
    g_autoptr(GError) error = NULL;
    g_autoptr(wy_yaml) again = wy_yaml_parse(text, "the stored scenario", NULL, true, &error);
    g_assert_no_error(error);
    g_autofree char *text_again = wy_yaml_text(again);
    g_assert_cmpstr(text, ==, text_again);
}

bool fuzz_site(const fuzz_case *input, GError **error)
{
    provide_site(input);
    g_autoptr(wy_scenario) scenario = wy_cli_scenario(SITE_FILE, input->words, error);
    g_autoptr(wy_site) site = scenario ? wy_site_new(scenario, 1, error) : NULL;
    if (!site)
        return false;
    int reports = 0;
    bool is_small = (site->period.length + site->period.warmup) / site->settings->resolution <= MOST_STEPS;
    g_autoptr(wy_result) result = is_small ? wy_site_run(site, &(wy_run_options){1, {count_report, &reports}}, error)
                                           : wy_site_check(site, error);
    if (!result)
        return false;
    fuzz_show(input, result, is_small ? wy_terminal_run : wy_terminal_figures);
    if (input->is_thorough)
        check_round_trip(result->scenario);
    return true;
}
