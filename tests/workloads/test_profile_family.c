/* The format of data/profiles/, on a description small enough to work out by hand. */
#include "tests/support/check.h"

#include "workloads/profiles/family.h"

/* The run's figures ask for 40 s of work and 20 s of waiting, so only the waits change: they double. */
static const char description[] =
    "source: a test\n"
    "gpus: 2\n"
    "gpu_tdp_w: 500\n"
    "cpu_w: 50\n"
    "phases:\n"
    "  rest: [{time: 5s, node_w: 400, waits: true}]\n"
    "  step: [{time: 0.5s, node_w: 500}, {time: 9.5s, at_peak: true}]\n"
    "groups:\n"
    "  - nodes: 3\n"
    "    opening: rest\n"
    "    round: [{phase: step, repeat: 2}]\n"
    "    closing: [{time: 5s, node_w: 400, waits: true}]\n"
    "    runs: [{job: a, rounds: 2, time: 60s, mean_w: 910, peak_w: 1200, gpu_mean_w: 405}]\n";

/* The trace of the description, with `from` replaced by `to` if given. */
static wy_trace *generate(const char *from, const char *to, GError **error)
{
    g_autoptr(GString) text = g_string_new(description);
    if (from)
        assert_int_not_equal(g_string_replace(text, from, to, 0), 0);
    g_autoptr(wy_yaml) root = wy_yaml_parse(text->str, "small.yaml", NULL, true, NULL);
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    const wy_family *family = wy_family_bind(root, memory, error);
    if (!family)
        return NULL;
    const wy_run_group *group = wy_item(family->groups, wy_run_group *, 0);
    return wy_family_trace(family, group, wy_item(group->runs, wy_measured_run *, 0), "small", error);
}

static double true_node_w(wy_tick tick)
{
    if (tick < 100 || tick >= 500)
        return 400;
    return tick % 100 < 5 ? 500 : 1200;
}

TEST(each_sample_is_the_last_seconds_mean_of_the_fitted_stretches)
{
    g_autoptr(wy_trace) trace = generate(NULL, NULL, NULL);
    assert_int_equal(trace->length, 600);
    assert_int_equal(trace->loop_from, 300);
    assert_int_equal(trace->loop_to, 500);
    for (wy_tick tick = 0; tick < trace->length; tick++) {
        double node_w = 0;
        for (wy_tick back = 0; back < WY_SECOND; back++)
            node_w += true_node_w(tick - back) / WY_SECOND;
        assert_near(trace->power_w[tick], 3 * node_w, 0.01);
        assert_near(trace->gpu_w[tick], 3 * (node_w - (910 - 2 * 405)), 0.01);
    }
}

TEST(a_faulty_description_is_refused_with_its_line)
{
    static const struct {
        const char *from, *to, *message;
    } faults[] = {
        {"opening: rest", "opening: nap", "small.yaml:10: no phase \"nap\""},
        {"{time: 0.5s, node_w: 500}", "step", "small.yaml:7: no phase \"step\""},
        {"opening: rest", "opening: []", "small.yaml:10: this sequence is empty"},
        {", node_w: 500", "", "small.yaml:7: this stretch is incomplete"},
        {"repeat: 2", "node_w: 900", "small.yaml:11: a phase takes only repeat"},
        {"gpu_mean_w: 405", "gpu_mean_w: 810", "small.yaml:13: the figures of run a disagree"},
        {", waits: true", "", "small.yaml:13: run a cannot be fitted"},
        {"mean_w: 910", "mean_w: 1190", "wait at 400 W and work at 1165 W"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        GError *error = NULL;
        assert_null(generate(faults[i].from, faults[i].to, &error));
        assert_refused(&error, faults[i].message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_sample_is_the_last_seconds_mean_of_the_fitted_stretches),
        cmocka_unit_test(a_faulty_description_is_refused_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
