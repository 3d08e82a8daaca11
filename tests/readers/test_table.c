#include "readers/time/times.h"
#include "tests/support/check.h"

/* The rows of columns `time` and `gpu_power` as "time=gpu_power ...", or NULL. */
static char *rows_of(wy_table_spec spec, const char *text, GError **error)
{
    spec.input = (wy_input){"t.csv", text};
    spec.required = WY_NAMES("time", "gpu_power");
    g_autoptr(wy_table) table = wy_table_open(&spec, error);
    g_autoptr(GString) rows = g_string_new(NULL);
    while (table && wy_table_next(table, error)) {
        double time, power;
        if (!wy_table_number(table, wy_table_column(table, "time"), &time, error) ||
            !wy_table_number(table, wy_table_column(table, "gpu_power"), &power, error))
            return NULL;
        g_string_append_printf(rows, "%.10g=%.10g ", time, power);
    }
    return table && wy_table_ended(table) ? g_strdup(rows->str) : NULL;
}

static void assert_rows(wy_table_spec spec, const char *text, const char *expected)
{
    GError *error = NULL;
    g_autofree char *rows = rows_of(spec, text, &error);
    assert_no_error(error);
    assert_string_equal(rows, expected);
}

TEST(a_table_reads_the_same_however_it_was_saved)
{
    static const char *const files[] = {
        "time,gpu_power\n0.5,1234.5\n1,7\n",
        "\uFEFFtime,gpu_power\r\n0.5,1234.5\r\n1,7",
        "time,gpu_power\r0.5,1234.5\r1,7\r",
        "time\tgpu_power\n0.5\t1234.5\n1\t7\n",
        "time|gpu_power|\n0.5|1234.5|\n1|7|\n",
        "  time   gpu_power\n   0.5    1234.5\n     1\t7  \n",
        "time;gpu_power\n0,5;1.234,5\n1;7\n",
        "sep=;\ntime;gpu_power\n0,5;1\u00A0234,5\n1;7\n",
        "\"time\",\"gpu_power\"\n\"0.5\", \"1,234.5\" \n1,\" 7\"\n",
        " GPU Power , TIME\n 1.2345E3 , .5\u00A0\n+7.,1\n",
        "Log of time and gpu_power\n\nSite,A\nDay,2024-01-31\ntime,gpu_power\n0.5,1234.5\n1,7\n",
        "# columns: time, gpu_power, note\ntime,gpu_power\n0.5,1234.5\n# it's \"over\n#note\n1,7\n",
        "# time and gpu_power\n# time gpu_power\n0.5 1234.5\n1 7\n",
        "time,gpu_power\n\n0.5,1234.5,,\n , \n\uFEFFTime,GPU_power\n1,7\n,,,\n\n",
        ",time,\"a\nnote\",gpu_power\n0,0.5,\"two\n\nlines, \"\"quoted\"\"\",1234.5\n1,1,19\" rack,7\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        assert_rows((wy_table_spec){0}, files[i], "0.5=1234.5 1=7 ");
}

TEST(a_file_without_a_header_takes_the_callers_names)
{
    wy_table_spec spec = {.header = WY_NAMES("time", "gpu_power")};
    assert_rows(spec, "0.5,2\n1,7\n", "0.5=2 1=7 ");
    assert_rows(spec, "0,5;2\n1;7\n", "0.5=2 1=7 ");
    assert_rows(spec, "time,gpu_power\n1,7\n", "1=7 ");
    spec.comment = ';';
    spec.is_ragged = true;
    assert_rows(spec, "; Note: a, b\n 0.5 2 -1\n 1 7 -1 -1\n", "0.5=2 1=7 ");
}

TEST(quotes_are_text_where_the_format_has_no_quoting)
{
    assert_rows((wy_table_spec){.has_no_quoting = true}, "name|time|gpu_power\n\"a|1|2\nb\"|3|4\n", "1=2 3=4 ");
}

TEST(other_numbers_tell_decimals_from_thousands)
{
    wy_table_spec spec = {0};
    assert_rows(spec, "time,gpu_power\n1,1.234\n", "1=1.234 ");
    assert_rows(spec, "time;gpu_power\n1;1,234\n", "1=1.234 ");
    assert_rows(spec, "time;gpu_power\n1;1.234\n2;2,5\n", "1=1234 2=2.5 ");
    assert_rows(spec, "time;gpu_power\n0.5;1.234\n", "0.5=1.234 ");
    assert_rows(spec, "time,gpu_power\n0.5,\"1,234\"\n", "0.5=1234 ");
    assert_rows(spec, "time\tgpu_power\n1\t1,234\n2\t1,234,567\n", "1=1234 2=1234567 ");
}

TEST(a_refusal_gives_the_line_and_the_cause)
{
    static const char *const cases[][2] = {
        {"", "t.csv is empty"},
        {" \n\n", "t.csv is empty"},
        {"A title\ntime,gpu_powr\n1,2\n", "t.csv:2: there is no column \"gpu_power\"; did you mean \"gpu_powr\"?"},
        {"1,2\n3,4\n", "t.csv:1: the table has no header"},
        {"time,gpu_power,time\n", "t.csv:1: 2 columns are named \"time\""},
        {"time,gpu_power\r\n\r\n1,n/a\r\n", "t.csv:3: \"n/a\" in column \"gpu_power\" is not a number"},
        {"time,gpu_power\n1,\n", "t.csv:2: the empty cell in column \"gpu_power\""},
        {"time,gpu_power\n1,NaN\n", "is not a number"},
        {"time,gpu_power\n1,inf\n", "is not a number"},
        {"time,gpu_power\n1,0x10\n", "is not a number"},
        {"time,gpu_power\n1,1.2.3\n", "is not a number"},
        {"time,gpu_power\n1,1e999\n", "is too large"},
        {"time;gpu_power\n1;1.234\n", "could be 1.234 or 1234"},
        {"time\tgpu_power\n1\t1,234\n", "could be 1.234 or 1234"},
        {"time\tgpu_power\n0,5\t1.234\n", "could be 1.234 or 1234"},
        {"time,gpu_power\n1,2,5\n", "t.csv:2: the row has 3 cells but the table has 2 columns"},
        {"time,gpu_power,note\n1,2,\"a\nb\"\n3,4", "t.csv:4: the row has 2 cells"},
        {"time,gpu_power\n1,\"2\n3,4\n", "t.csv:2: a quote opens here and is not closed"},
        {"time,gpu_power\n1,\"2\"3\n", "t.csv:2: a cell that opens with a quote"},
        {"time,gpu_power\n#N/A,2\n", "could be a row or a comment"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        assert_null(rows_of((wy_table_spec){0}, cases[i][0], &error));
        assert_refused(&error, cases[i][1]);
    }
}

TEST(a_row_of_too_many_cells_is_refused)
{
    g_autofree char *commas = g_strnfill(WY_MOST_COLUMNS, ',');
    g_autofree char *text = g_strconcat("time,gpu_power\n1,2", commas, NULL);
    GError *error = NULL;
    assert_null(rows_of((wy_table_spec){0}, text, &error));
    assert_refused(&error, "t.csv:2: the row has more than 16384 cells");
}

static wy_table *open_text(const char *text)
{
    wy_table *table = wy_table_open(&(wy_table_spec){.input = {"t.csv", text}}, NULL);
    assert_non_null(table);
    return table;
}

TEST(numbers_have_the_bits_that_strtod_gives)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) text = g_string_new("x,y\n");
    for (int i = 0; i < 20000; i++) {
        double value = g_rand_double_range(random, -1, 1) * (1 << i % 31);
        g_string_append_printf(text, i % 3 ? "%.*f,0\n" : "%.*e,0\n", i % 20, value);
    }
    g_autoptr(wy_table) table = open_text(text->str);
    while (wy_table_next(table, NULL)) {
        double value;
        assert_true(wy_table_number(table, 0, &value, NULL));
        assert_near(value, g_ascii_strtod(wy_table_text(table, 0), NULL), 0);
    }
    assert_int_equal(wy_table_line(table), 20001);
}

TEST(a_cell_may_be_missing_or_carry_a_unit)
{
    g_autoptr(wy_table) table = open_text("a, b, c, d\n72.36 W, [N/A], , \"say \"\"hi\"\"\"\n");
    assert_true(wy_table_next(table, NULL));
    double value;
    const char *unit;
    assert_true(wy_table_quantity(table, 0, &value, &unit, NULL));
    assert_near(value, 72.36, 0);
    assert_string_equal(unit, "W");
    assert_int_equal(wy_table_width(table), 4);
    for (int column = 0; column < 4; column++)
        assert_int_equal(wy_table_is_missing(table, column), column == 1 || column == 2);
    assert_string_equal(wy_table_text(table, 3), "say \"hi\"");
}

TEST(durations_are_seconds_clock_times_or_have_a_unit)
{
    g_autoptr(wy_table) table = open_text("text;seconds\n90;90\n01:02:03;3723\n100:00:00,5;360000,5\n"
                                          "10-13:27:06;912426\n1 day, 0:00:01;86401\n1,5 h;5400\n250ms;0,25\n");
    while (wy_table_next(table, NULL)) {
        double seconds = -1, expected = -2;
        assert_true(wy_table_duration(table, 0, &seconds, NULL) && wy_table_number(table, 1, &expected, NULL));
        assert_near(seconds, expected, 0);
    }
    assert_int_equal(wy_table_line(table), 8);

    g_autoptr(wy_table) bad = open_text("text,cause\n12:30,not a duration\n0:60:00,not a duration\n5m,not a duration\n"
                                        "nan,not a duration\n-1,negative\n1e10,100 years\n");
    while (wy_table_next(bad, NULL)) {
        GError *error = NULL;
        double seconds;
        assert_false(wy_table_duration(bad, 0, &seconds, &error));
        assert_refused(&error, wy_table_text(bad, 1));
    }
    assert_int_equal(wy_table_line(bad), 7);
}

TEST(the_first_clear_date_binds_the_rest)
{
    g_autoptr(wy_table) table = open_text("day,n\n1/31/1970,1\n2/1/1970,1\n13/2/1970,1\n");
    GError *error = NULL;
    g_autoptr(wy_times) times = wy_times_new(table, &WY_FILE_KEYS());
    wy_moment moment = {0};
    for (int64_t day = 30; day <= 31; day++) {
        assert_true(wy_table_next(table, NULL) && wy_times_date(times, 0, &moment, NULL));
        assert_int_equal(moment.utc_us, day * 86400 * 1000000);
    }
    assert_true(wy_table_next(table, NULL));
    assert_false(wy_times_date(times, 0, &moment, &error));
    assert_refused(&error, "t.csv:4: in column \"day\", \"13/2/1970\" is not month-first");
}

TEST(a_loggers_header_is_found_among_its_comments)
{
    wy_table_spec spec = {{reference_file("traces/wattameter/nvml_wattameter.log")},
                          WY_NAMES("timestamp", "gpu-0[mW]")};
    g_autoptr(wy_table) table = wy_table_open(&spec, NULL);
    assert_non_null(table);
    assert_int_equal(wy_table_line(table), 3);
    assert_true(wy_table_next(table, NULL));
    g_autoptr(wy_times) times = wy_times_new(table, &WY_FILE_KEYS());
    wy_moment moment;
    assert_true(wy_times_date(times, 0, &moment, NULL));
    /* From `date -u -d "2025-10-07 09:38:40.623626" +%s%6N`. */
    assert_int_equal(moment.utc_us, INT64_C(1759829920623626));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_reads_the_same_however_it_was_saved),
        cmocka_unit_test(a_file_without_a_header_takes_the_callers_names),
        cmocka_unit_test(quotes_are_text_where_the_format_has_no_quoting),
        cmocka_unit_test(other_numbers_tell_decimals_from_thousands),
        cmocka_unit_test(a_refusal_gives_the_line_and_the_cause),
        cmocka_unit_test(a_row_of_too_many_cells_is_refused),
        cmocka_unit_test(numbers_have_the_bits_that_strtod_gives),
        cmocka_unit_test(a_cell_may_be_missing_or_carry_a_unit),
        cmocka_unit_test(durations_are_seconds_clock_times_or_have_a_unit),
        cmocka_unit_test(the_first_clear_date_binds_the_rest),
        cmocka_unit_test(a_loggers_header_is_found_among_its_comments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
