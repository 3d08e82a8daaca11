#include "output/csv.h"

#include <string.h>

#include "output/decimal.h"
#include "tests/output/sample.h"

static void assert_closes_as(wy_csv *csv, const char *expected)
{
    assert_true(wy_csv_close(csv, NULL));
    g_autofree char *text = text_of(scratch_path("t.csv"));
    assert_string_equal(text, expected);
}

TEST(text_is_quoted_and_never_a_formula)
{
    static const char *const cases[][2] = {
        {"plain", "plain"},
        {"a,b", "\"a,b\""},
        {"6\" fan", "\"6\"\" fan\""},
        {"=1+1", "'=1+1"},
        {"@SUM(A1)", "'@SUM(A1)"},
        {"-2+3", "'-2+3"},
        {" +A1", "' +A1"},
        {"\t=1", "\"'\t=1\""},
        {"a;=1", "\"a;=1\""},
        {"a\nb", "\"a\nb\""},
        {"-5", "-5"},
        {NULL, ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(wy_csv) csv = wy_csv_open(scratch_path("t.csv"), NULL);
        wy_csv_text(csv, cases[i][0]);
        assert_closes_as(csv, cases[i][1]);
    }
}

TEST(a_text_may_be_longer_than_the_buffer)
{
    g_autofree char *text = g_strnfill(1 << 20, 'x');
    g_autoptr(wy_csv) csv = wy_csv_open(scratch_path("t.csv"), NULL);
    wy_csv_text(csv, text);
    assert_closes_as(csv, text);
}

TEST(numbers_are_plain_and_what_is_missing_is_empty)
{
    g_autoptr(wy_csv) csv = wy_csv_open(scratch_path("t.csv"), NULL);
    const double numbers[] = {NAN, 0, 0.1, -1500, 0.00025, INFINITY};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        wy_csv_number(csv, numbers[i]);
    wy_csv_end_row(csv);
    const wy_tick times[] = {120, 123, 0, -3, WY_NEVER};
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++)
        wy_csv_seconds(csv, times[i]);
    wy_csv_integer(csv, INT64_MIN);
    wy_csv_end_row(csv);
    assert_closes_as(csv, ",0,0.1,-1500,0.00025,\n12,12.3,0,-0.3,,-9223372036854775808\n");
}

static void assert_as_printf(double value)
{
    char actual[WY_DECIMAL_SIZE], expected[WY_DECIMAL_SIZE];
    *wy_decimal(actual, value) = '\0';
    int digits = 15;
    do
        g_snprintf(expected, sizeof expected, "%.*g", digits++, value);
    while (g_ascii_strtod(expected, NULL) != value);
    assert_string_equal(actual, expected);
}

TEST(a_number_is_the_shortest_that_printf_can_make_exact)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int exponent = -20; exponent < 60; exponent++) {
        double power = ldexp(1, exponent), ten = pow(10, floor(exponent / 3.0));
        const double edges[] = {power, nextafter(power, 0), nextafter(power, INFINITY), ten, nextafter(ten, 0)};
        for (size_t i = 0; i < G_N_ELEMENTS(edges); i++)
            assert_as_printf(edges[i]);
        for (int i = 0; i < 300; i++) {
            assert_as_printf(power * g_rand_double_range(random, -2, 2));
            assert_as_printf(g_rand_int(random) / 1e6);
        }
    }
}

TEST(series_rows_are_stamped_with_their_start)
{
    g_autoptr(wy_result) result = sample_result(3);
    result->axis.start_utc -= WY_MINUTE;
    assert_true(wy_series_csv_write(result, scratch_path("s.csv"), NULL));
    g_autofree char *minutes = text_of(scratch_path("s.csv"));
    assert_string_equal(minutes, "time,it_kw,busy_nodes\n"
                                 "2017-12-31T23:59:00Z,1000,0\n"
                                 "2018-01-01T00:00:00Z,1000.3333333333334,1\n"
                                 "2018-01-01T00:01:00Z,1000.6666666666666,2\n");

    result->axis = (wy_axis){-1, 2, 1};
    assert_true(wy_series_csv_write(result, scratch_path("s.csv"), NULL));
    g_autofree char *ticks = text_of(scratch_path("s.csv"));
    assert_contains(ticks, "\n1969-12-31T23:59:59.9Z,1000,0\n1970-01-01T00:00:00.0Z,");
}

TEST(a_full_disk_is_a_failure_of_the_machine)
{
    for (size_t steps = 10; steps <= 100000; steps *= 100) {
        g_autoptr(wy_result) result = sample_result(steps);
        g_autoptr(GError) error = NULL;
        limit_file_size(100);
        wy_series_csv_write(result, scratch_path("full.csv"), &error);
        limit_file_size(RLIM_INFINITY);
        assert_true(g_error_matches(error, WY_ERROR, WY_FAILED));
        assert_contains(error->message, "full.csv: cannot write it");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_is_quoted_and_never_a_formula),
        cmocka_unit_test(a_text_may_be_longer_than_the_buffer),
        cmocka_unit_test(numbers_are_plain_and_what_is_missing_is_empty),
        cmocka_unit_test(a_number_is_the_shortest_that_printf_can_make_exact),
        cmocka_unit_test(series_rows_are_stamped_with_their_start),
        cmocka_unit_test(a_full_disk_is_a_failure_of_the_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
