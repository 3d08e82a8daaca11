/* What docs/contributing/report-sections.md promises to those who write a section. */
#include <math.h>

#include "output/report/report.h"
#include "tests/support/check.h"

static wy_result *sample(void)
{
    static const wy_term terms[] = {
        {"peak_kw", "kW", "Peak", "The highest."},
        {"idle_share", "1", "Idle", ""},
        {"cost", "USD", "Cost", ""},
        {"owner", "", "Owner", ""},
        {"pools.*.kw", "kW", "Power of *", ""},
        {"points", "", "Points", ""},
        {"points.*", "kW", "*", ""},
        {"points.policy", "", "Policy", ""},
        {"points.fleet.nodes", "nodes", "Nodes", ""},
        {0},
    };
    wy_result *result = wy_result_new();
    wy_result_declare(result, terms);
    wy_result_set(result, 1234.5, "peak_kw");
    wy_result_set(result, 0.25, "idle_share");
    wy_result_set_absent(result, "no tariff", "cost");
    wy_result_set_text(result, "<i>\"{peak_kw}$name", "owner");
    wy_result_set(result, 10, "pools.a.kw");
    wy_result_set(result, 30, "pools.b.kw");
    wy_frame *points = wy_result_add_frame(result, "points", false);
    for (int row = 0; row < 4; row++) {
        wy_frame_put_text(points, "policy", row < 2 ? "fifo" : "easy");
        wy_frame_put(points, "fleet.nodes", row % 2 ? 100 : 1);
        wy_frame_put(points, "kw", 10 * (row + 1));
        wy_frame_put(points, "spare", row == 3 ? NAN : 10);
    }
    return result;
}

static char *render(const char *markup)
{
    g_autoptr(wy_result) result = sample();
    return wy_report_fragment(result, markup);
}

TEST(markup_takes_what_the_result_has_and_drops_the_rest)
{
    static const char *const cases[][2] = {
        {"<p>{idle_share}</p>", "<p><span data-name=\"idle_share\" data-value=\"0.25\">25.0 %</span></p>"},
        {"<svg><text>{#pools.a.kw}</text></svg>",
         "<svg><text><tspan data-name=\"pools.a.kw\" data-value=\"10\">10</tspan></text></svg>"},
        {"<p id='{=peak_kw} {~idle_share} {/idle_share}'/>", "<p id=\"1,234.50 +25.0 pp +25.0 %\"></p>"},
        {"<p>{:peak_kw}, {^peak_kw} {?cost}, {:points}</p>", "<p>Peak, The highest. no tariff, Points</p>"},
        {"<p id='{owner}'>{owner}</p>", "<p id=\"&lt;i&gt;&quot;{peak_kw}$name\">&lt;i&gt;&quot;{peak_kw}$name</p>"},
        {"<div>a<p>b <b>{cost}</b></p></div>", "<div>a</div>"},
        {"<tr><td>{cost}</td></tr>", "<tr><td>–</td></tr>"},
        {"<section><h2>Bill</h2><p>{cost}</p><figure><h3>x</h3><chart><line y='no'/></chart></figure></section>", ""},
        {"<div><h3>x</h3><table of='nothing'/></div>", ""},
        {"<p><part if='cost|peak_kw !cost points.fleet.nodes points>3 pools.*.kw>1 owner~*name'>yes</part></p>",
         "<p>yes</p>"},
        {"<p><part if='peak_kw cost'>a</part><part if='peak_kw>2000'>b</part><part if='no.*'>c</part></p>", "<p></p>"},
        {"<i each='figure pools.*.kw' if='pools.$name.kw>20'>$name costs $5</i>", "<i>b costs $5</i>"},
        {"<part each='value points policy' as='p'><i each='word 1 2'>$p$name</i></part>",
         "<i>fifo1</i><i>fifo2</i><i>easy1</i><i>easy2</i>"},
        {"<i each='column points fleet.*'>$name</i><i each='table *'>$name</i>", "<i>nodes</i><i>points</i>"},
        {"<i each='row points' if='points.kw>20' id='$policy {#points.spare}'/>", "<i id=\"easy 10\"></i>"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *html = render(cases[i][0]);
        assert_string_equal(html, cases[i][1]);
    }
}

TEST(a_table_gives_units_in_its_heading_and_a_dash_for_an_empty_cell)
{
    g_autofree char *html = render("<table of='points' columns='policy =kw sp*'/>");
    assert_contains(html, "spare <small>kW</small>");
    assert_contains(html, "<tr><td>easy</td><td class=\"n\">40.00</td><td class=\"n\">–</td></tr>");
}

/* Places run from 0 to 10,000, rightward and downward. */
TEST(marks_fall_where_their_values_are)
{
    static const char *const cases[][3] = {
        /* 0 to 40 kW, over nodes from 1 to 100 on a log axis */
        {"options='log-x'", "<line y='kw' by='policy'/>", "class=\"line\" d=\"M0,2500l10000,-2500\""},
        {"options='log-x'", "<line y='kw' by='policy'/>", "<i class=\"line c2\"></i>easy"},
        {"", "<line y='kw' where='policy=fifo' error='spare'/>",
         "class=\"band\" d=\"M0,3333l10000,-3333l0,6667l-10000,3333\""},
        /* 0 to 100 nodes, and 30 +- 10 of 40 kW */
        {"", "<dots y='kw' where='policy=easy' error='spare'/>", "class=\"whisker\" d=\"M100,5000l0,-5000\""},
        /* 0 to 30 kW; two categories have bars 0.32 of their width, and the second layer stands on the first */
        {"options='stacked' where='policy=fifo'", "<bars y='kw'/><bars y='spare'/>",
         "d=\"M1700,3333l1600,0l0,3334l-1600,0M"},
        {"where='policy=fifo'", "<bars y='kw'/><bars y='spare'/>", "d=\"M2500,5000l800,0l0,5000l-800,0M"},
        {"options='horizontal'", "<bars><point y='pools.a.kw'/><point y='pools.b.kw'/></bars>", "d=\"M3333,"},
        {"", "<line y='kw'/><level y='pools.b.kw'/>", "d=\"M0,2500l10000,0\""},
        {"", "<line y='kw'/><level y='pools.b.kw'/>", "Power of b 30 kW"},
        {"", "<heat y='policy' value='spare'/>", "data-cells=\"[10,10,10,null]\""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *markup =
            g_strdup_printf("<chart table='points' x='fleet.nodes' %s>%s</chart>", cases[i][0], cases[i][1]);
        g_autofree char *html = render(markup);
        assert_contains(html, cases[i][2]);
    }
}

TEST(a_result_that_is_no_run_gets_its_figures_and_tables_and_no_other_section)
{
    g_autoptr(wy_result) result = sample();
    wy_result_warn(result, "a < b");
    g_autofree char *html = wy_report_html(result);
    assert_contains(html, "data-name=\"peak_kw\" data-value=\"1234.5\"");
    assert_contains(html, "none: no tariff");
    assert_contains(html, "<summary>Points</summary>");
    g_auto(GStrv) sections = g_strsplit(html, "<section", -1);
    assert_int_equal(g_strv_length(sections), 1 + 3);
    assert_contains(sections[1], "1 warning<");
    assert_contains(sections[3], "<li>a &lt; b</li>");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(markup_takes_what_the_result_has_and_drops_the_rest),
        cmocka_unit_test(a_table_gives_units_in_its_heading_and_a_dash_for_an_empty_cell),
        cmocka_unit_test(marks_fall_where_their_values_are),
        cmocka_unit_test(a_result_that_is_no_run_gets_its_figures_and_tables_and_no_other_section),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
