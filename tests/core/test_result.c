#include "core/result.h"
#include "tests/support/check.h"

#include <math.h>

static const wy_term terms[] = {
    {"it.peak_kw", "kW", "Peak", "The highest minute."},
    {"it.boundary", "", "Boundary", "What is counted."},
    {"jobs.finished", "jobs", "Finished", "Jobs that ended."},
    {"by_pool.*.mean_kw", "kW", "Mean of *", "A pool's mean."},
    {"ramps.*.*", "kW", "Ramp, *", "A change."},
    {"it_kw", "kW", "IT power", "The mean over the step."},
    {"months", "", "Months", "Each month."},
    {"months.name", "", "Month", "Its name."},
    {"months.energy_mwh", "MWh", "Energy", "Its energy."},
    {0},
};

static wy_result *declared_result(void)
{
    wy_result *result = wy_result_new();
    wy_result_declare(result, terms);
    return result;
}

static void add_months(wy_result *result)
{
    wy_frame *frame = wy_result_add_frame(result, "months", true);
    assert_int_equal(wy_frame_rows(frame), 0);
    wy_frame_put_text(frame, "name", "January");
    wy_frame_put(frame, "energy_mwh", 4.5);
    wy_frame_put_text(frame, "name", "February");
    wy_frame_put(frame, "energy_mwh", NAN);
}

static void assert_has_months(const wy_result *result)
{
    const wy_frame *frame = wy_result_frame(result, "months");
    assert_true(frame->is_curve);
    assert_int_equal(wy_frame_rows(frame), 2);
    const wy_column *names = wy_frame_column(frame, "name"), *energy = wy_frame_column(frame, "energy_mwh");
    assert_null(names->numbers);
    assert_string_equal(names->texts->pdata[1], "February");
    assert_string_equal(energy->term.name, "energy_mwh");
    assert_string_equal(energy->term.unit, "MWh");
    assert_near(g_array_index(energy->numbers, double, 0), 4.5, 0);
    assert_true(isnan(g_array_index(energy->numbers, double, 1)));
}

TEST(a_new_result_holds_only_its_version_and_format)
{
    g_autoptr(wy_result) result = wy_result_new();
    assert_int_equal(result->figures->len, 2);
    assert_string_equal(wy_result_text(result, "provenance.version"), WY_VERSION);
    assert_near(wy_result_number(result, "provenance.format"), WY_RESULT_FORMAT, 0);
    assert_int_equal(wy_result_steps(result), 0);
}

TEST(what_is_not_there_reads_as_null_or_nan)
{
    g_autoptr(wy_result) result = declared_result();
    assert_null(wy_result_figure(result, "it.peak_kw"));
    assert_true(isnan(wy_result_number(result, "it.peak_kw")));
    assert_null(wy_result_text(result, "it.boundary"));
    assert_null(wy_result_series(result, "it_kw"));
    assert_null(wy_frame_column(wy_result_frame(result, "months"), "name"));
    assert_int_equal(wy_frame_rows(NULL), 0);
}

TEST(figures_keep_their_kind_and_their_first_place_in_the_order)
{
    g_autoptr(wy_result) result = declared_result();
    char boundary[] = "wall";
    wy_result_set_absent(result, "not yet", "it.peak_kw");
    wy_result_set_count(result, 3700000, "jobs.finished");
    wy_result_set_text(result, boundary, "it.%s", "boundary");
    wy_result_set(result, 7.5, "it.peak_kw");
    boundary[0] = 'b';

    assert_int_equal(result->figures->len, 5);
    const wy_figure *peak = result->figures->pdata[2], *finished = result->figures->pdata[3];
    assert_int_equal(peak->kind, WY_NUMBER);
    assert_near(peak->number, 7.5, 0);
    assert_null(peak->text);
    assert_int_equal(finished->kind, WY_COUNT);
    assert_near(finished->number, 3700000, 0);
    assert_string_equal(wy_result_text(result, "it.boundary"), "wall");
    assert_true(isnan(wy_result_number(result, "it.boundary")));
}

TEST(a_value_that_is_not_finite_is_absent_for_its_reason)
{
    g_autoptr(wy_result) result = declared_result();
    const double values[] = {NAN, INFINITY, -INFINITY};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        wy_result_set_or(result, 0, "no job ran", "it.peak_kw");
        assert_near(wy_result_number(result, "it.peak_kw"), 0, 0);
        wy_result_set_or(result, values[i], "no job ran", "it.peak_kw");
        assert_int_equal(wy_result_figure(result, "it.peak_kw")->kind, WY_ABSENT);
        assert_string_equal(wy_result_figure(result, "it.peak_kw")->text, "no job ran");
        assert_true(isnan(wy_result_number(result, "it.peak_kw")));
        assert_null(wy_result_text(result, "it.peak_kw"));
    }
}

TEST(a_star_stands_for_one_name_and_a_later_declaration_wins)
{
    static const char *const cases[][3] = {{"by_pool.h100.mean_kw", "kW", "Mean of h100"},
                                           {"ramps.1min.rise", "kW", "Ramp, 1min rise"},
                                           {"by_pool.spare.mean_kw", "MW", "Spare"}};
    g_autoptr(wy_result) result = declared_result();
    char name[] = "by_pool.spare.mean_kw";
    wy_result_declare_copy(result, &(wy_term){name, "MW", "Spare", "The spare pool."});
    wy_result_declare_copy(result, &(wy_term){"by_pool.*", "1", "Too short", "Fits no name of three parts."});
    name[0] = '\0';
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        wy_result_set(result, 1, "%s", cases[i][0]);
        wy_term term = wy_result_figure(result, cases[i][0])->term;
        assert_string_equal(term.name, cases[i][0]);
        assert_string_equal(term.unit, cases[i][1]);
        assert_string_equal(term.label, cases[i][2]);
    }
}

TEST(a_series_has_a_value_for_a_short_last_step)
{
    g_autoptr(wy_result) result = declared_result();
    result->axis = (wy_axis){.length = 150 * WY_MINUTE, .step = WY_HOUR};
    assert_int_equal(wy_result_steps(result), 3);
    double *values = g_new0(double, 3);
    wy_result_add_series(result, "it_kw", values);
    assert_ptr_equal(wy_result_series(result, "it_kw")->values, values);
    assert_string_equal(wy_result_series(result, "it_kw")->term.label, "IT power");
}

TEST(a_table_grows_a_cell_at_a_time)
{
    g_autoptr(wy_result) result = declared_result();
    add_months(result);
    assert_has_months(result);
}

TEST(warnings_and_sources_are_kept_once_and_as_utf8)
{
    g_autoptr(wy_result) result = wy_result_new();
    for (int i = 0; i < 2; i++) {
        wy_result_warn(result, "%s is low", "Z\xfcrich.csv");
        wy_result_warn(result, "round %d", i);
        wy_result_add_source(result, (wy_source){"jobs.log", "a.csv", "00", "user"});
        wy_result_add_source(result, (wy_source){"traces.a", "a.csv", "00", "measured"});
    }
    assert_int_equal(result->warnings->len, 3);
    assert_string_equal(result->warnings->pdata[0], "Z\uFFFDrich.csv is low");
    assert_int_equal(result->sources->len, 2);
    assert_string_equal(g_array_index(result->sources, wy_source, 1).origin, "measured");
}

TEST(warnings_stand_by_rank_and_like_ones_fold_without_loss)
{
    g_autoptr(wy_result) part = wy_result_new(), whole = wy_result_new();
    wy_result_mention(part, "trace a in pool x is lifted to the wall");
    wy_result_warn(part, "trace a in pool x peaks at 900 W a node, above its rating");
    wy_result_mention(part, "trace b in pool x is lifted to the wall");
    wy_result_warn(part, "trace c in pool x is lifted to the wall");
    wy_result_warn(part, "trace a in pool y peaks at 950 W a node, above its rating");
    wy_result_mention(part, "trace d in pool x is lifted to the wall");
    wy_result_absorb(whole, part);

    assert_int_equal(whole->warnings->len, 3);
    assert_int_equal(whole->major_warnings, 2);
    assert_string_equal(whole->warnings->pdata[0], "trace a in pool x peaks at 900 W a node, above its rating "
                                                   "(likewise: pool y peaks at 950 W)");
    assert_string_equal(whole->warnings->pdata[1], "trace c in pool x is lifted to the wall");
    assert_string_equal(whole->warnings->pdata[2],
                        "trace a in pool x is lifted to the wall (likewise: trace b; trace d)");
}

TEST(what_was_absorbed_outlives_the_other_result)
{
    g_autoptr(wy_result) result = wy_result_new();
    wy_result *other = declared_result();
    wy_result_set(other, 2.5, "by_pool.a.mean_kw");
    wy_result_set_text(other, "gpu", "it.boundary");
    wy_result_warn(other, "100 %% busy");
    wy_result_add_source(other, (wy_source){"scenario", "site.yaml", "00", "user"});
    add_months(other);
    wy_result_absorb(result, other);
    wy_result_free(other);

    assert_int_equal(result->figures->len, 4);
    assert_near(wy_result_number(result, "by_pool.a.mean_kw"), 2.5, 0);
    assert_string_equal(wy_result_figure(result, "by_pool.a.mean_kw")->term.label, "Mean of a");
    assert_string_equal(wy_result_text(result, "it.boundary"), "gpu");
    assert_string_equal(result->warnings->pdata[0], "100 % busy");
    assert_string_equal(g_array_index(result->sources, wy_source, 0).source, "site.yaml");
    assert_has_months(result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_result_holds_only_its_version_and_format),
        cmocka_unit_test(what_is_not_there_reads_as_null_or_nan),
        cmocka_unit_test(figures_keep_their_kind_and_their_first_place_in_the_order),
        cmocka_unit_test(a_value_that_is_not_finite_is_absent_for_its_reason),
        cmocka_unit_test(a_star_stands_for_one_name_and_a_later_declaration_wins),
        cmocka_unit_test(a_series_has_a_value_for_a_short_last_step),
        cmocka_unit_test(a_table_grows_a_cell_at_a_time),
        cmocka_unit_test(warnings_and_sources_are_kept_once_and_as_utf8),
        cmocka_unit_test(warnings_stand_by_rank_and_like_ones_fold_without_loss),
        cmocka_unit_test(what_was_absorbed_outlives_the_other_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
