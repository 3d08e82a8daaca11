#include "sim/wattyear.h"
#include "tests/support/check.h"

#include <math.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(wattyear_scenario, wattyear_scenario_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wattyear_result, wattyear_result_free)

/* For ten days, three of ten nodes draw 2 kW and the others idle at 0.42 kW. */
#define SITE_KW (3 * 2 + 7 * 0.42)
enum { MINUTES = 10 * 24 * 60 };

static wattyear_scenario *load_site(void)
{
    scratch_file("flat.csv", "time_s,power_W\n0,2000\n1,2000\n");
    wattyear_scenario *scenario =
        wattyear_scenario_load(scratch_file("site.yaml", "period: {end: 2018-01-11}\n"
                                                         "fleet: {own: {hardware: h100-4gpu, nodes: 10}}\n"
                                                         "traces: {flat: {file: flat.csv}}\n"
                                                         "jobs: {list: [{trace: flat, nodes: 3}]}\n"),
                               NULL);
    assert_non_null(scenario);
    return scenario;
}

static void assert_failed(wattyear_error **error, wattyear_status status, const char *part)
{
    assert_non_null(*error);
    assert_int_equal(wattyear_error_status(*error), status);
    assert_contains(wattyear_error_message(*error), part);
    g_clear_pointer(error, wattyear_error_free);
}

TEST(a_result_gives_figures_texts_and_series_by_name_after_its_scenario_is_freed)
{
    wattyear_scenario *scenario = load_site();
    g_autoptr(wattyear_result) result = wattyear_run(scenario, 0, NULL, NULL, NULL);
    wattyear_scenario_free(scenario);
    assert_near(wattyear_result_figure(result, "it.energy_mwh"), SITE_KW * 240 / 1000, 1e-6);
    assert_near(wattyear_result_figure(result, "jobs.finished"), 1, 0);
    assert_string_equal(wattyear_result_text(result, "it.boundary"), "gpu+cpu");
    assert_null(wattyear_result_warning(result, 0));

    size_t count;
    const double *kw = wattyear_result_series(result, "it_kw", &count);
    assert_int_equal(count, MINUTES);
    assert_near(kw[MINUTES - 1], SITE_KW, 1e-6);

    assert_true(isnan(wattyear_result_figure(result, "it.boundary")));
    assert_true(isnan(wattyear_result_figure(result, "duty_factor.gpu")));
    assert_true(isnan(wattyear_result_figure(result, "it")));
    assert_null(wattyear_result_text(result, "it.peak_kw"));
    assert_null(wattyear_result_series(result, "it_mw", &count));
    assert_int_equal(count, 0);
}

TEST(a_scenario_can_be_changed_and_run_again)
{
    g_autoptr(wattyear_scenario) scenario = load_site();
    g_autoptr(wattyear_result) before = wattyear_run(scenario, 1, NULL, NULL, NULL);
    assert_true(wattyear_scenario_set(scenario, "fleet.own.nodes", "2", NULL));
    g_autoptr(wattyear_result) after = wattyear_run(scenario, 1, NULL, NULL, NULL);
    assert_near(wattyear_result_figure(before, "it.mean_kw"), SITE_KW, 1e-6);
    assert_near(wattyear_result_figure(after, "it.mean_kw"), 2 * 0.42, 1e-6);
    assert_contains(wattyear_result_warning(after, 0), "rejected");
    assert_null(wattyear_result_warning(after, 1));
}

TEST(bad_input_gives_a_status_and_a_message_and_leaves_the_scenario_usable)
{
    wattyear_error *error = NULL;
    assert_null(wattyear_scenario_load("colocaton", NULL));
    assert_null(wattyear_scenario_load("colocaton", &error));
    assert_failed(&error, WATTYEAR_BAD_INPUT, "did you mean \"colocation\"");

    g_autoptr(wattyear_scenario) scenario = load_site();
    assert_false(wattyear_scenario_set(scenario, "seed", "[1,", &error));
    assert_failed(&error, WATTYEAR_BAD_INPUT, "seed");
    assert_true(wattyear_scenario_set(scenario, "period.end", "2017-01-01", &error));
    assert_null(wattyear_run(scenario, 1, NULL, NULL, &error));
    assert_failed(&error, WATTYEAR_BAD_INPUT, "not after the start");

    assert_true(wattyear_scenario_set(scenario, "period.end", "2018-01-02", &error));
    g_autoptr(wattyear_result) result = wattyear_run(scenario, 1, NULL, NULL, &error);
    assert_near(wattyear_result_figure(result, "period.hours"), 24, 0);
    assert_null(error);
}

typedef struct {
    GThread *caller;
    double done, cancel_at;
    int calls;
    bool is_orderly;
} listener;

static bool hear(double done, void *data)
{
    listener *self = data;
    self->is_orderly = (self->is_orderly || !self->calls++) && g_thread_self() == self->caller && done >= self->done &&
                       done <= 1 && self->done < self->cancel_at;
    self->done = done;
    return done < self->cancel_at;
}

TEST(progress_rises_on_the_callers_thread_and_can_cancel)
{
    g_autoptr(wattyear_scenario) scenario = load_site();
    listener heard = {g_thread_self(), .cancel_at = 2};
    g_autoptr(wattyear_result) result = wattyear_run(scenario, 1, hear, &heard, NULL);
    assert_non_null(result);
    assert_true(heard.is_orderly);
    assert_near(heard.done, 1, 0);

    wattyear_error *error = NULL;
    heard = (listener){g_thread_self(), .cancel_at = 0.3};
    assert_null(wattyear_run(scenario, 1, hear, &heard, &error));
    assert_failed(&error, WATTYEAR_CANCELLED, "cancelled");
    assert_true(heard.is_orderly && heard.done < 1);
}

TEST(the_warm_up_counts_towards_progress_and_can_be_cancelled)
{
    g_autoptr(wattyear_scenario) scenario = load_site();
    assert_true(wattyear_scenario_set(scenario, "period.warmup", "90d", NULL));
    wattyear_error *error = NULL;
    listener heard = {g_thread_self(), .cancel_at = 0.5};
    assert_null(wattyear_run(scenario, 2, hear, &heard, &error));
    assert_failed(&error, WATTYEAR_CANCELLED, "cancelled");
    assert_true(heard.is_orderly);
    assert_near(heard.done, 0.5, 0.01); /* within a day of the hundred */
}

static bool cancel_well_after_the_end(double done, void *reports_at_the_end)
{
    return done < 1 || ++*(int *)reports_at_the_end < 4;
}

TEST(counting_the_jobs_that_still_wait_can_be_cancelled)
{
    g_autoptr(wattyear_scenario) scenario = load_site();
    assert_true(wattyear_scenario_set(scenario, "jobs", "{per_day: 1e6, mix: {flat: 1}}", NULL));
    assert_true(wattyear_scenario_set(scenario, "fleet.own.nodes", "1", NULL));
    wattyear_error *error = NULL;
    assert_null(wattyear_run(scenario, 1, cancel_well_after_the_end, &(int){0}, &error));
    assert_failed(&error, WATTYEAR_CANCELLED, "cancelled");
}

TEST(a_run_on_many_threads_can_always_be_cancelled)
{
    g_autoptr(wattyear_scenario) scenario = load_site();
    assert_true(wattyear_scenario_set(scenario, "period.end", "2018-01-02", NULL));
    for (int attempt = 0; attempt < 50; attempt++) {
        wattyear_error *error = NULL;
        listener heard = {g_thread_self(), .cancel_at = 1e-9};
        g_autoptr(wattyear_result) result = wattyear_run(scenario, 7, hear, &heard, &error);
        assert_failed(&error, WATTYEAR_CANCELLED, "cancelled");
        assert_true(heard.is_orderly && !result);
    }
}

static void *run_week(void *seed)
{
    g_autoptr(wattyear_scenario) scenario = wattyear_scenario_load("colocation", NULL);
    wattyear_scenario_set(scenario, "period.end", "2018-01-08", NULL);
    wattyear_scenario_set(scenario, "seed", seed, NULL);
    return wattyear_run(scenario, 2, NULL, NULL, NULL);
}

TEST(runs_side_by_side_give_the_bits_of_runs_alone)
{
    char seeds[][2] = {"1", "2"};
    GThread *threads[] = {g_thread_new(NULL, run_week, seeds[0]), g_thread_new(NULL, run_week, seeds[1])};
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++) {
        g_autoptr(wattyear_result) together = g_thread_join(threads[i]);
        g_autoptr(wattyear_result) alone = run_week(seeds[i]);
        size_t count;
        const double *kw = wattyear_result_series(together, "it_kw", &count);
        assert_int_equal(count, 7 * 24 * 60);
        assert_memory_equal(kw, wattyear_result_series(alone, "it_kw", &count), count * sizeof *kw);
    }
}

TEST(writing_replaces_an_earlier_result_only_by_force)
{
    g_autoptr(wattyear_scenario) scenario = load_site();
    g_autoptr(wattyear_result) result = wattyear_run(scenario, 1, NULL, NULL, NULL);
    const char *folder = scratch_path("out");
    wattyear_error *error = NULL;
    assert_true(wattyear_result_write(result, folder, false, &error));
    assert_true(g_file_test(scratch_path("out/summary.json"), G_FILE_TEST_IS_REGULAR));
    assert_true(g_file_test(scratch_path("out/result.h5"), G_FILE_TEST_IS_REGULAR));
    assert_false(wattyear_result_write(result, folder, false, &error));
    assert_failed(&error, WATTYEAR_BAD_INPUT, folder);
    assert_true(wattyear_result_write(result, folder, true, &error));
}

/* Starts the latest arrival first. With `data`, it names that job twice. */
static int64_t latest_first(const wattyear_state *seen, int64_t *positions, void *data)
{
    for (size_t i = 0; i < seen->queue_length; i++)
        positions[i] = (int64_t)(seen->queue_length - 1 - i);
    positions[seen->queue_length] = positions[0];
    return (int64_t)seen->queue_length + (data != NULL);
}

TEST(a_policy_orders_the_starts_and_a_wrong_answer_fails_the_run)
{
    g_autoptr(wattyear_scenario) scenario =
        wattyear_scenario_parse("period: {end: 2018-01-01T05:00}\n"
                                "fleet: {own: {hardware: h100-4gpu, nodes: 1, busy_w: 900}}\n"
                                "jobs: {list: [{nodes: 1, runtime: 9h}, {nodes: 1, runtime: 1h}, {nodes: 1, runtime: "
                                "2h}, {nodes: 1, runtime: 9h}]}\n"
                                "scheduler: {backfill_depth: 2}\n",
                                NULL);
    wattyear_scenario_set_policy(scenario, latest_first, NULL);
    g_autoptr(wattyear_result) result = wattyear_run(scenario, 0, NULL, NULL, NULL);
    /* It sees three jobs and starts the third. That brings the fourth into view, which runs past the end. */
    assert_near(wattyear_result_figure(result, "jobs.finished"), 1, 0);
    assert_near(wattyear_result_figure(result, "jobs.waiting"), 2, 0);

    wattyear_error *error = NULL;
    wattyear_scenario_set_policy(scenario, latest_first, scenario);
    assert_null(wattyear_run(scenario, 0, NULL, NULL, &error));
    assert_failed(&error, WATTYEAR_BAD_INPUT, "position 2 twice");
}

TEST(a_stored_study_is_opened_and_walked)
{
    g_autoptr(wattyear_scenario) scenario = load_site();
    g_autoptr(wattyear_result) answer = wattyear_study(
        "size", scenario, "{max: fleet.own.nodes, limit: it.peak_kw<=10, between: '3:20'}", 0, NULL, NULL, NULL);
    assert_true(wattyear_result_write(answer, scratch_path("size"), false, NULL));
    g_autoptr(wattyear_result) result = wattyear_result_open(scratch_path("size"), NULL);
    size_t found = 0, index = 0;
    for (wattyear_item item; wattyear_result_item(result, index, &item); index++) {
        assert_true(!item.numbers != !item.texts);
        if (item.numbers && !item.table && g_str_equal(item.name, "value"))
            assert_near(item.numbers[found++], 3 + floor((10 - 3 * 2) / 0.42), 0);
    }
    assert_int_equal(found, 1);
    char *summary = wattyear_result_format(result, WATTYEAR_SUMMARY);
    assert_contains(summary, "fleet.own.nodes=12");
    wattyear_text_free(summary);

    wattyear_error *error = NULL;
    assert_null(wattyear_study("sizes", scenario, NULL, 0, NULL, NULL, &error));
    assert_failed(&error, WATTYEAR_BAD_INPUT, "did you mean \"size\"");
    assert_null(wattyear_study("sweep", NULL, NULL, 0, NULL, NULL, &error));
    assert_failed(&error, WATTYEAR_BAD_INPUT, "needs a scenario");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_result_gives_figures_texts_and_series_by_name_after_its_scenario_is_freed),
        cmocka_unit_test(a_scenario_can_be_changed_and_run_again),
        cmocka_unit_test(bad_input_gives_a_status_and_a_message_and_leaves_the_scenario_usable),
        cmocka_unit_test(progress_rises_on_the_callers_thread_and_can_cancel),
        cmocka_unit_test(the_warm_up_counts_towards_progress_and_can_be_cancelled),
        cmocka_unit_test(counting_the_jobs_that_still_wait_can_be_cancelled),
        cmocka_unit_test(a_run_on_many_threads_can_always_be_cancelled),
        cmocka_unit_test(runs_side_by_side_give_the_bits_of_runs_alone),
        cmocka_unit_test(writing_replaces_an_earlier_result_only_by_force),
        cmocka_unit_test(a_policy_orders_the_starts_and_a_wrong_answer_fails_the_run),
        cmocka_unit_test(a_stored_study_is_opened_and_walked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
