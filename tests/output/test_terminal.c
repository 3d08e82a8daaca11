#include "output/terminal/terminal.h"

#include <string.h>

#include "output/format.h"
#include "tests/output/sample.h"

static void set(wy_result *result, const char *name, const char *unit, double value)
{
    wy_result_declare_copy(result, &(wy_term){name, unit, name, ""});
    wy_result_set(result, value, "%s", name);
}

static void set_text(wy_result *result, const char *name, const char *text)
{
    wy_result_declare_copy(result, &(wy_term){name, "", name, ""});
    wy_result_set_text(result, text, "%s", name);
}

static wy_result *sample_run(void)
{
    static const struct {
        const char *name, *unit;
        double value;
    } figures[] = {
        {"fleet.nodes", "nodes", 2840},      {"fleet.gpus", "GPUs", 11360},          {"period.hours", "h", 8760},
        {"it.energy_mwh", "MWh", 51789.1},   {"it.nameplate_mwh", "MWh", 87572},     {"it.rated_kw", "kW", 9996.8},
        {"it.peak_kw", "kW", 7320},          {"it.peak_rated_kw", "kW", 9996.8},     {"it.peak_factor", "1", 0.7322},
        {"busy.node_w", "W", 2497},          {"busy.node_rated_w", "W", 3520},       {"duty_factor.node", "1", 0.7094},
        {"peaks_kw.1s", "kW", 7611},         {"swings_kw.1s", "kW", 402.25},         {"peaks_kw.1min", "kW", 7320},
        {"ramps_kw.1min.rise", "kW", 612.5}, {"ramps_kw.1min.fall", "kW", 580},      {"utilization.mean", "1", 0.8},
        {"jobs.finished", "jobs", 3699000},  {"jobs.running", "jobs", 1000},         {"jobs.rejected", "jobs", 0},
        {"jobs.queued_share", "1", 0.48},    {"jobs.mean_wait_queued_h", "h", 6.15}, {"jobs.mean_wait_h", "h", 0.5},
        {"jobs.p95_wait_h", "h", 14.21},     {"traces.count", "traces", 9},
    };
    wy_result *result = sample_result(0);
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        set(result, figures[i].name, figures[i].unit, figures[i].value);
    set_text(result, "provenance.name", "colocation");
    set_text(result, "period.start", "2018-01-01T07:00:00Z");
    set_text(result, "period.end", "2019-01-01T07:00:00Z");
    set_text(result, "period.timezone", "-07:00");
    set_text(result, "jobs.waits_are", "a lower bound");
    set_text(result, "traces.origin", "modeled");
    return result;
}

TEST(a_run_shows_each_figure_beside_its_nameplate)
{
    g_autoptr(wy_result) result = sample_run();
    g_autofree char *text = wy_terminal_run(result, false);
    assert_string_equal(text, "colocation, 2,840 nodes, 11,360 GPUs\n"
                              "2018-01-01 to 2019-01-01 (-07:00), 8,760 hours\n"
                              "\n"
                              "                  Simulated   Nameplate\n"
                              "IT energy        51,789 MWh  87,572 MWh  59.1 %  capacity factor\n"
                              "IT mean power      5,912 kW    9,997 kW\n"
                              "IT peak (1 min)    7,320 kW    9,997 kW  73.2 %  peak factor\n"
                              "A busy node         2,497 W     3,520 W  70.9 %  node duty factor\n"
                              "\n"
                              "IT power over      Peak  Largest swing  Aligned rise  Aligned fall\n"
                              "1s             7,611 kW       402.2 kW\n"
                              "1min           7,320 kW                     612.5 kW        580 kW\n"
                              "\n"
                              "Utilization     80.0 % on average\n"
                              "Jobs            3,700,000 submitted, 3,699,000 finished, 1,000 running\n"
                              "Queued          48.0 % of jobs, for 6.15 h on average\n"
                              "Wait, all jobs  mean 30 min, p95 14.2 h\n"
                              "                The queue is still long, so waits are a lower bound.\n"
                              "\n"
                              "Boundary  gpu+cpu: GPUs and CPUs, without memory, fans, network or supply losses\n"
                              "Traces    modeled, 9 in all\n");
}

TEST(what_a_result_lacks_is_left_out)
{
    g_autoptr(wy_result) result = wy_result_new();
    g_autofree char *run = wy_terminal_run(result, true), *figures = wy_terminal_figures(result, true);
    assert_string_equal(run, "");
    assert_string_equal(figures, "");
}

TEST(a_listing_has_figures_and_tables_but_no_curves)
{
    g_autoptr(wy_result) result = sample_result(0);
    g_autofree char *text = wy_terminal_figures(result, false);
    assert_string_equal(text, "Mean power       5,912 kW\n"
                              "Capacity factor  59.1 %\n"
                              "Boundary         gpu+cpu\n"
                              "Submitted        3,700,000 jobs\n"
                              "Peak of h100     0.3 kW\n"
                              "Cost             none (no tariff)\n"
                              "\n"
                              "By month\n"
                              "Month     Energy\n"
                              "März   4,400 MWh\n"
                              "               -\n");
}

static void assert_fits_and_is_inert(const char *text)
{
    assert_true(g_utf8_validate(text, -1, NULL));
    int width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        assert_true(c == '\n' || g_unichar_isprint(c));
        width = c == '\n' ? 0 : width + 1 + g_unichar_iswide(c);
        assert_true(width <= 80);
    }
}

TEST(long_or_hostile_text_stays_within_80_columns_and_steers_nothing)
{
    g_autoptr(GString) name = g_string_new("\033[2J\r\a\xc2\x9b\xe2\x80\x8f\xff");
    for (int i = 0; i < 100; i++)
        g_string_append(name, i == 70 ? " " : "電");
    g_autoptr(wy_result) result = sample_run();
    set_text(result, "provenance.name", name->str);
    set_text(result, "traces.origin", name->str);
    set(result, "it.energy_mwh", name->str, 1e300);
    wy_result_declare_copy(result, &(wy_term){"nothing.*", "kW", "Column *", ""});
    wy_frame *wide = result->frames->pdata[2];
    wy_frame_put_text(wide, "name", name->str);
    for (int letter = 'a'; letter <= 'z'; letter++)
        wy_frame_put(wide, (char[]){(char)letter, '\0'}, letter);

    g_autofree char *run = wy_terminal_run(result, false), *figures = wy_terminal_figures(result, false);
    assert_fits_and_is_inert(run);
    assert_fits_and_is_inert(figures);
    assert_contains(figures, "122 kW");
}

TEST(styles_change_no_text)
{
    g_autoptr(wy_result) result = sample_run();
    g_autofree char *plain = wy_terminal_run(result, false), *styled = wy_terminal_run(result, true);
    g_autoptr(GRegex) codes = g_regex_new("\033\\[\\dm", 0, 0, NULL);
    g_autofree char *stripped = g_regex_replace_literal(codes, styled, -1, 0, "", 0, NULL);
    assert_contains(styled, "\033[1m51,789 MWh\033[0m");
    assert_string_equal(stripped, plain);
}

TEST(values_read_as_people_write_them)
{
    static const struct {
        const char *name, *unit;
        double value;
        const char *text;
    } cases[] = {
        {"x", "", -1234567.8, "-1,234,568"},
        {"x", "kW", 999.96, "1,000 kW"},
        {"x", "", 0.000123456, "0.0001235"},
        {"x", "", -0.0, "0"},
        {"x", "kW", NAN, "-"},
        {"x", "", 2.5e20, "2.5e+20"},
        {"pue", "1", 1.3, "1.3"},
        {"share", "1", 0, "0 %"},
        {"share", "1", 0.00042, "0.042 %"},
        {"share", "1", 0.9999, ">99.9 %"},
        {"share", "1", 1, "100.0 %"},
        {"x", "h", 8784, "8,784 h"},
        {"x", "h", 0.25, "15 min"},
        {"x", "h", 0.001, "3.6 s"},
        {"x", "kW", 9997, "9,997 kW"},
        {"x", "kW", -148240, "-148.2 MW"},
        {"x", "kW", 1250000, "1.25 GW"},
        {"x", "MWh", 87572, "87,572 MWh"},
        {"x", "MWh", 1234567, "1,235 GWh"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        wy_label label = wy_format_value(cases[i].value, &(wy_term){cases[i].name, cases[i].unit});
        assert_string_equal(label.text, cases[i].text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_shows_each_figure_beside_its_nameplate),
        cmocka_unit_test(what_a_result_lacks_is_left_out),
        cmocka_unit_test(a_listing_has_figures_and_tables_but_no_curves),
        cmocka_unit_test(long_or_hostile_text_stays_within_80_columns_and_steers_nothing),
        cmocka_unit_test(styles_change_no_text),
        cmocka_unit_test(values_read_as_people_write_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
