#include "sim/studies/sweep/sweep.h"

#include "tests/support/check.h"

TEST(an_input_that_changes_after_the_check_stops_the_sweep)
{
    g_autoptr(GError) error = NULL;
    scratch_file("flat.csv", "time_s,power_W\n0,2000\n300,2000\n");
    g_autoptr(wy_scenario) base = wy_scenario_load(scratch_file("site.yaml", "base: colocation\n"
                                                                             "period: {end: 2018-01-02}\n"
                                                                             "traces: {flat: flat.csv}\n"
                                                                             "jobs: {per_day: 9, mix: {flat: 1}}\n"),
                                                   &error);
    wy_workers workers = {1};
    g_autoptr(wy_plan) plan = wy_plan_new(base, wy_sweep_grid_new(), 2, "", &workers, &error);
    assert_no_error(error);
    g_autoptr(wy_run_store) store = wy_run_store_join(scratch_path("out"), plan, false, &error);
    wy_sweep sweep = {base, plan, store};
    g_autoptr(GArray) first = wy_sweep_pending(&sweep, (wy_shard){0, 2});
    g_autoptr(GArray) second = wy_sweep_pending(&sweep, (wy_shard){1, 2});
    assert_true(wy_sweep_run(&sweep, first, &workers, &error));

    scratch_file("flat.csv", "time_s,power_W\n0,2001\n300,2001\n");
    assert_false(wy_sweep_run(&sweep, second, &workers, &error));
    assert_refused(&error, "an input file has changed");
    assert_true(wy_run_store_has(store, 0, false));
    assert_null(wy_run_store_record(store, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_input_that_changes_after_the_check_stops_the_sweep)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
