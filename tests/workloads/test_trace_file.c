#include "readers/table/table.h"
#include "tests/support/check.h"
#include "workloads/traces/recording.h"

static wy_trace *read_trace(const wy_trace_file *spec, GError **error)
{
    g_autoptr(wy_recording) recording = wy_recording_read(spec, error);
    return recording ? wy_recording_trace(recording, error) : NULL;
}

static wy_trace *read_text(wy_trace_file spec, const char *text, GError **error)
{
    spec.name = "mine";
    spec.lead = "traces.mine.";
    spec.files = WY_NAMES(scratch_path("t.csv"));
    assert_true(g_file_set_contents(*spec.files, text, -1, NULL));
    spec.boundary = spec.boundary == WY_WALL ? WY_WALL : WY_BOUNDARY_UNSTATED;
    spec.source.date_order = WY_DATES_UNSTATED;
    spec.source.time_unit = spec.source.time_unit ? spec.source.time_unit : -1;
    spec.source.lead = spec.lead;
    return read_trace(&spec, error);
}

static wy_trace *must_read(wy_trace_file spec, const char *text)
{
    GError *error = NULL;
    wy_trace *trace = read_text(spec, text, &error);
    assert_no_error(error);
    return trace;
}

static double energy_j(const float *power_w, wy_tick length)
{
    double sum = 0;
    for (wy_tick tick = 0; tick < length; tick++)
        sum += power_w[tick];
    return sum / WY_SECOND;
}

TEST(readings_hold_until_the_next_in_any_unit_and_from_any_origin)
{
    const struct {
        wy_trace_file spec;
        const char *text;
    } cases[] = {
        {{0}, "time_s,power_W\n0,100\n0.15,200\n0.2,400\n0.32,1000\n"},
        {{0}, "Power over time\nPower [kW];Time [ms]\n0,1;-100\n0,2;50\n0,4;100\n1;220\n"},
        {{.unit = "W"}, "t,power\n1700000000.5,100\n1700000000.65,200\n1700000000.7,400\n1700000000.82,1000\n"},
        {{.source = {.time = "a", .time_unit = 2 /* us */}, .power = WY_NAMES("b_W"), .unit = "mW"},
         "a,b_W,c_W\n0,1e5,0\n150000,2e5,0\n200000,4e5,0\n320000,1e6,0\n"},
        {{0},
         "timestamp, power.draw [W]\n2023/12/31 23:59:59.9, 100\n2024/01/01 00:00:00.05, 200\n"
         "2024/01/01 00:00:00.1, 400\n2024/01/01 00:00:00.22, 1000\n"},
    };
    /* The last reading holds for the median gap of 0.12 s, and so fills 0.4 of the last tick. */
    static const double means_w[] = {100, 150, 400, 0.2 * 400 + 0.8 * 1000, 0.4 * 1000};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(wy_trace) trace = must_read(cases[i].spec, cases[i].text);
        assert_int_equal(trace->length, 5);
        for (int tick = 0; tick < 5; tick++)
            assert_near(trace->power_w[tick], means_w[tick], 0.01);
    }
}

TEST(rounding_noise_adds_no_tick)
{
    g_autoptr(GString) text = g_string_new("time,watts\n");
    for (int rows = 1; rows <= 40; rows++) {
        g_string_append_printf(text, "%.1f,300\n", 1700000000 + rows * 0.1);
        if (rows < 2)
            continue;
        g_autoptr(wy_trace) trace = must_read((wy_trace_file){0}, text->str);
        assert_int_equal(trace->length, rows);
        assert_near(trace->power_w[rows - 1], 300, 0.01);
    }
}

TEST(resampling_keeps_the_energy_of_uneven_readings)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autoptr(GString) text = g_string_new("time_ms,power_W\n");
    int time_ms = 0;
    double expected_j = 0;
    /* Two gaps in three are 70 ms, as is the last, so that is the median. */
    for (int row = 0; row < 3000; row++) {
        int gap_ms = row % 3 ? 70 : g_rand_int_range(random, 1, 900), power_w = g_rand_int_range(random, 0, 5000);
        g_string_append_printf(text, "%d,%d\n", time_ms, power_w);
        time_ms += gap_ms;
        expected_j += power_w * gap_ms / 1e3;
    }
    g_autoptr(wy_trace) trace = must_read((wy_trace_file){0}, text->str);
    assert_int_equal(trace->length, (time_ms + 99) / 100);
    assert_near(energy_j(trace->power_w, trace->length) / expected_j, 1, 1e-7);
}

TEST(a_trace_records_its_size_boundary_loop_and_gpu_part)
{
    wy_trace_file spec = {
        .nodes = 2, .gpus = 8, .gpu_power = WY_NAMES("gpu_W"), .boundary = WY_WALL, .loop = (double[]){0.5, 2}, 2};
    g_autoptr(wy_trace) trace = must_read(spec, "time,gpu_W,total_kW\n0,700,1\n1,2000,2\n");
    assert_int_equal(trace->nodes, 2);
    assert_int_equal(trace->gpus, 8);
    assert_int_equal(trace->boundary, WY_WALL);
    assert_int_equal(trace->loop_from, 5);
    assert_int_equal(trace->loop_to, 20);
    assert_near(energy_j(trace->power_w, trace->length), 3000, 0);
    assert_near(energy_j(trace->gpu_w, trace->length), 2700, 0);
}

TEST(timestamps_follow_the_zone_when_the_clocks_go_forward)
{
    g_autoptr(wy_zone) zone = wy_zone_new("America/Denver", NULL);
    g_autoptr(wy_trace) trace =
        must_read((wy_trace_file){.source.timezone = zone}, "time,watts\n2018-03-11 01:59,1\n2018-03-11 03:00,1\n");
    assert_int_equal(trace->length, 2 * WY_MINUTE);
}

TEST(a_refusal_gives_the_place_and_the_cause)
{
    const char *good = "time,watts\n0,1\n1,1\n";
    const struct {
        const char *text, *cause;
        wy_trace_file spec;
    } cases[] = {
        {"", "t.csv is empty"},
        {"time,watts\n", "t.csv:1: the table has no rows"},
        {"time,watts\n0,1\n", "t.csv:2: the table has only one row"},
        {"time,watts\n0,1\n1,nan\n", "t.csv:3: \"nan\" in column \"watts\" is not a number"},
        {"time,watts\n0,1\n1,-2\n", "t.csv:3: \"-2\" in column \"watts\" is a negative power"},
        {"time,watts\n0,1\n1,1e13\n", "t.csv:3: \"1e13\" in column \"watts\" is more than"},
        {"time,watts\n0,1\n2,1\n1,1\n", "t.csv:4: \"1\" in column \"time\" makes time run backwards"},
        {"time,watts\n0,1\n0,1\n", "1 of 2 readings repeat the time"},
        {"time,watts\n0,1\n1e9,1\n", "more than 31d"},
        {"time,watts\n1700000000000,1\n1700000000100,1\n", "set traces.mine.time_unit"},
        {"time,watts\n45000.00001,1\n45000.00002,1\n", "set traces.mine.time_unit"},
        {"time,watts\n1/2/2024 0:00,1\n", "set traces.mine.date_order"},
        {"time,watts,gpu\n0,5,6\n",
         "t.csv:2: \"6\" in column \"gpu\" is above the total",
         {.gpu_power = WY_NAMES("gpu")}},
        {"time,a_W,b_W,c\n0,1,1,1\n", "set traces.mine.power to one of a_W, b_W"},
        {"window,watts\n0,1\n", "set traces.mine.time to one of window, watts"},
        {"time,power\n0,1\n", "t.csv:2: the unit of column \"power\" is not clear; set traces.mine.unit"},
        {good, "did you mean \"watts\"", {.power = WY_NAMES("wats")}},
        {good, "both time and power", {.power = WY_NAMES("time")}},
        {good, "needs two times", {.loop = (double[]){1}, 1}},
        {good, "loop is [1, 1]", {.loop = (double[]){1, 1}, 2}},
        {good, "loop is [-1, 1]", {.loop = (double[]){-1, 1}, 2}},
        {good, "length of 2.0", {.loop = (double[]){0, 2.1}, 2}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        assert_null(read_text(cases[i].spec, cases[i].text, &error));
        assert_refused(&error, cases[i].cause);
    }
}

TEST(the_measured_llama_run_takes_22_04_kwh_at_a_gpu_duty_of_0_762)
{
    wy_trace_file spec = {.name = "llama",
                          .files = WY_NAMES(reference_file("traces/nlr/llama2_lora_16node_0p2s.csv")),
                          .nodes = 16,
                          .source = WY_FILE_KEYS(),
                          .power = WY_NAMES("total_W"),
                          .gpu_power = WY_NAMES("gpu_sum_W"),
                          .boundary = WY_GPU_CPU};
    GError *error = NULL;
    g_autoptr(wy_trace) trace = read_trace(&spec, &error);
    assert_no_error(error);
    assert_near(energy_j(trace->power_w, trace->length) / 3.6e6, 22.04, 0.005);
    assert_near(energy_j(trace->gpu_w, trace->length) / wy_seconds(trace->length) / (64 * 700), 0.762, 0.0005);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(readings_hold_until_the_next_in_any_unit_and_from_any_origin),
        cmocka_unit_test(rounding_noise_adds_no_tick),
        cmocka_unit_test(resampling_keeps_the_energy_of_uneven_readings),
        cmocka_unit_test(a_trace_records_its_size_boundary_loop_and_gpu_part),
        cmocka_unit_test(timestamps_follow_the_zone_when_the_clocks_go_forward),
        cmocka_unit_test(a_refusal_gives_the_place_and_the_cause),
        cmocka_unit_test(the_measured_llama_run_takes_22_04_kwh_at_a_gpu_duty_of_0_762),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
