#include "tests/support/check.h"

#include <math.h>

#include "readers/series/readings.h"

static wy_readings *read_text(const char *text, wy_file_keys keys, GError **error)
{
    keys.file = scratch_file("meter.csv", text);
    keys.lead = "--";
    g_autoptr(wy_result) notes = wy_result_new();
    return wy_readings_read(&keys, &wy_power, notes, error);
}

static wy_file_keys bare_hours_from(const char *start)
{
    wy_file_keys keys = WY_FILE_KEYS(.start = start);
    keys.step = WY_HOUR;
    return keys;
}

static wy_tick utc_of(int year, int month, int day, double hour)
{
    return wy_days_since_epoch(year, month, day) * WY_DAY + llround(hour * WY_HOUR);
}

TEST(every_layout_gives_the_same_half_hours)
{
    static const char *const layouts[] = {
        "time,kW\n2023-01-31 08:00,10\n2023-01-31 08:30,30\n",
        "2023-01-31 08:00,10\n2023-01-31 08:30,30\n",
        "\uFEFF2023-01-31 08:00;10,0\r\n2023-01-31 08:30;30,0\r\n",
        "2023 export of meter A\nTimestamp,Volts,Usage (kWh)\n2023-01-31T08:00Z,480,5\n2023-01-31T08:30Z,480,15\n",
        "time,load_mw\n2023-01-31 08:30,0.03\n2023-01-31 08:00,0.01\n",
        "timestamp_secs,power_W\n1675152000,10000\n1675153800,30000\n",
        "ts,kw\n1675152000000,10\n1675153800000,30\n",
        "Interval End,kW\n2023-01-31 08:30,10\n2023-01-31 09:00,30\n",
        "DATE,START TIME,END TIME,USAGE (kWh)\n1/31/2023,8:00,8:29,5\n1/31/2023,8:30,8:59,15\n",
        "Local Time (GMT+5:30),kW\n2023-01-31 13:30,10\n2023-01-31 14:00,30\n",
        "Date (UTC-8),Time,kW\n2023-01-31,00:00,10\n2023-01-31,00:30,30\n",
        "Time (UTC-8),kW\n2023-01-31 00:00,10\n2023-01-31 00:30,30\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(wy_readings) readings = read_text(layouts[i], WY_FILE_KEYS(), &error);
        assert_no_error(error);
        assert_int_equal(readings->axis.start_utc, utc_of(2023, 1, 31, 8));
        assert_int_equal(readings->axis.step, 30 * WY_MINUTE);
        assert_int_equal(readings->count, 2);
        assert_near(readings->values[0], 10, 1e-12);
        assert_near(readings->values[1], 30, 1e-12);
    }
}

TEST(the_hour_that_the_clocks_repeat_is_read_twice_in_either_order)
{
    static const char *const files[] = {
        "time,kW\n2023-11-05 00:30,0\n2023-11-05 01:00,1\n2023-11-05 01:30,2\n2023-11-05 01:00,3\n"
        "2023-11-05 01:30,4\n2023-11-05 02:00,5\n",
        "time,kW\n2023-11-05 02:00,5\n2023-11-05 01:30,4\n2023-11-05 01:00,3\n2023-11-05 01:30,2\n"
        "2023-11-05 01:00,1\n2023-11-05 00:30,0\n",
    };
    g_autoptr(wy_zone) zone = wy_zone_new("America/New_York", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(wy_readings) readings = read_text(files[i], WY_FILE_KEYS(.timezone = zone), NULL);
        assert_int_equal(readings->axis.start_utc, utc_of(2023, 11, 5, 4.5));
        assert_int_equal(readings->count, 6);
        for (size_t j = 0; j < 6; j++)
            assert_near(readings->values[j], (double)j, 0);
    }
}

TEST(gaps_are_counted_and_filled_only_on_request)
{
    static const double filled[][6] = {
        [WY_FILL_LINEAR] = {10, 10, 20, 30, 40, 50}, [WY_FILL_HOLD] = {10, 10, 10, 10, 40, 50}, {0, 10, 0, 0, 40, 50}};
    for (wy_fill fill = WY_FILL_LINEAR; fill <= WY_FILL_ZERO; fill++) {
        g_autoptr(wy_readings) readings = read_text("time,kW\n2023-01-01 00:00,\n2023-01-01 01:00,10\n"
                                                    "2023-01-01 02:00,nan\n2023-01-01 04:00,40\n2023-01-01 05:00,50\n",
                                                    WY_FILE_KEYS(), NULL);
        size_t from, to = 1;
        assert_int_equal(readings->missing, 3);
        assert_true(wy_readings_next_gap(readings, &from, &to) && from == 2 && to == 4);
        assert_false(wy_readings_next_gap(readings, &from, &to));
        wy_readings_fill(readings, fill);
        for (size_t i = 0; i < 6; i++)
            assert_near(readings->values[i], filled[fill][i], 1e-12);
    }
}

TEST(bare_values_follow_each_other_from_their_start)
{
    static const char *const files[] = {"10\nnan\n30\n", "10,0\nnan\n30,0\n", "kW\n10\nnan\n30\n\n",
                                        "10.0,\nnan,\n30.0,\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        wy_tick start_utc = utc_of(2023, 1, 31, 8) + 7 * WY_SECOND;
        g_autoptr(GError) error = NULL;
        g_autoptr(wy_readings) readings = read_text(files[i], bare_hours_from("2023-01-31T08:00:07"), &error);
        assert_no_error(error);
        assert_int_equal(readings->axis.start_utc, start_utc);
        assert_int_equal(readings->missing, 1);
        assert_near(readings->values[2], 30, 0);
    }
}

TEST(a_line_that_would_move_the_bare_values_after_it_is_refused)
{
    static const char *const cases[][2] = {
        {"10\n\n30\n", "meter.csv:2: the line holds no value"},
        {"kW\n10\n\"\"\n30\n", "meter.csv:3: the line holds no value"},
        {"n/a\n20\n30\n", "could be a heading or the first value"},
        {"#DIV/0!\n20\n30\n", "meter.csv:1: a spreadsheet's error"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        assert_null(read_text(cases[i][0], bare_hours_from("1970-01-01"), &error));
        assert_refused(&error, cases[i][1]);
    }
}

TEST(numbered_hours_follow_each_other_through_a_change_of_the_clocks)
{
    static const struct {
        const char *text;
        int month, day;
    } files[] = {
        {"Date,Hour Ending,kW\n2023-03-11,24,0\n2023-03-12,1,1\n2023-03-12,2,2\n2023-03-12,4,3\n", 3, 12},
        {"Date,Hour Ending,kW\n2023-11-05,1,0\n2023-11-05,2,1\n2023-11-05,2,2\n2023-11-05,3,3\n", 11, 5},
        {"Date,Hour,kW\n2023-11-05,0,0\n2023-11-05,1,1\n2023-11-05,1,2\n2023-11-05,2,3\n", 11, 5},
    };
    g_autoptr(wy_zone) zone = wy_zone_new("America/New_York", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(wy_readings) readings = read_text(files[i].text, WY_FILE_KEYS(.timezone = zone), &error);
        assert_no_error(error);
        assert_int_equal(readings->axis.start_utc, utc_of(2023, files[i].month, files[i].day, 4));
        assert_int_equal(readings->count, 4);
        for (size_t j = 0; j < 4; j++)
            assert_near(readings->values[j], (double)j, 0);
    }
}

TEST(a_doubtful_file_is_refused_with_its_cause)
{
    static const char *const cases[][2] = {
        {"10\n20\n", "has values but no times; add a column of times, or give --start and --step"},
        {"time,a_kw,b_kw\n2023-01-01,1,2\n", "any of \"a_kw\", \"b_kw\"; choose one with --column"},
        {"when,kW\n2023-01-01,1\n", "name it with --time"},
        {"time,kW\n2023-01-01,1\n", "one row"},
        {"time,kW\n", "has no rows"},
        {"time,kW\n2023-01-01,\n2023-01-02,\n", "every value is missing"},
        {"time,kW\n2023-01-01,1\n2023-01-01,2\n", "meter.csv:3: the row has the time of line 2"},
        {"time,kW\n01/02/2023,1\n", "set --date-order"},
        {"Date,Hour,kW\n2023-01-01,0,1\n2023-01-01,24,1\n", "from 1 to 24 under \"Hour ending\""},
        {"time,kW\n1,1\n2,1\n", "neither a date nor seconds"},
        {"time,kW\n2023-01-01,high\n", "is not a number"},
        {"time,kW\n2023-01-01 00:00,1\n2023-01-01 01:00,1\n2023-01-01 02:00,1\n2023-01-01 02:20,1\n",
         "meter.csv:5: 2023-01-01T02:20:00Z is not a whole number of steps of 1h"},
        {"time,kW\n2023-01-01 00:00:00,1\n2023-01-01 00:00:01,1\n2093-01-01,1\n", "check those times"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        assert_null(read_text(cases[i][0], WY_FILE_KEYS(), &error));
        assert_refused(&error, cases[i][1]);
    }
}

TEST(units_are_found_in_the_names_of_columns)
{
    static const struct {
        const wy_quantity *quantity;
        const char *name;
        double size;
    } cases[] = {
        {&wy_price, "Price (USD/MWh)", 0.001},
        {&wy_price, "price_per_kwh", 1},
        {&wy_price, "Preis [ct/kWh]", 0.01},
        {&wy_price, "Price (EURc/kWh)", 0.01},
        {&wy_price, "Pris (\u00F6re/kWh)", 0.01},
        {&wy_price, "mills/kWh", 0.001},
        {&wy_power, "load_w", 0.001},
        {&wy_emission_factor, "Carbon Intensity gCO\u2082eq/kWh (direct)", 1},
        {&wy_emission_factor, "kg CO2e/MWh", 1},
        {&wy_emission_factor, "co2_kg_per_kwh", 1000},
        {&wy_emission_factor, "lbs/MWh", 0.45359237},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_near(wy_unit_within(cases[i].quantity, cases[i].name)->size, cases[i].size, 0);
    assert_null(wy_unit_within(&wy_power, "kW/ton"));
    assert_null(wy_unit_within(&wy_power, "mW"));
    assert_null(wy_unit_within(&wy_power, "Load w cooling"));
    assert_null(wy_unit_within(&wy_emission_factor, "short t/MWh"));
}

/* Each hour of 2023 in UTC holds its own time, so a value tells where it was taken from. */
TEST(another_year_lends_the_same_weekday_and_local_hour_within_a_week_of_the_date)
{
    g_autoptr(wy_zone) zone = wy_zone_new("America/Denver", NULL);
    for (int year = 2016; year <= 2028; year += 3) {
        g_autoptr(wy_readings) hours = g_new0(wy_readings, 1);
        *hours = (wy_readings){{utc_of(2023, 1, 1, 0), 365 * WY_DAY, WY_HOUR}, 8760, g_new(double, 8760)};
        for (wy_tick i = 0; i < 8760; i++)
            hours->values[i] = (double)(hours->axis.start_utc + i * WY_HOUR);
        wy_period period = {utc_of(year, 1, 2, 7), 363 * WY_DAY, .zone = zone};
        assert_true(wy_readings_lay(hours, &period, NULL));
        assert_int_equal(hours->borrowed, period.length);
        for (size_t i = 0; i < hours->count; i++) {
            wy_civil own = wy_civil_at(zone, period.start_utc + (wy_tick)i * WY_HOUR);
            wy_civil lent = wy_civil_at(zone, (wy_tick)hours->values[i]);
            int days = ABS(own.day_of_year - lent.day_of_year);
            bool is_skipped = lent.day_of_year == 71 && own.time_of_day == 2 * WY_HOUR; /* 12 March 2023 has no 02:00 */
            assert_int_equal(own.weekday, lent.weekday);
            assert_true(own.time_of_day == lent.time_of_day || is_skipped);
            assert_true(MIN(days, 365 - days) <= 7);
        }
    }
}

static wy_readings *read_reference(const char *name)
{
    const char *path = reference_file(name);
    g_autoptr(GError) error = NULL;
    g_autoptr(wy_result) notes = wy_result_new();
    wy_readings *readings = wy_readings_read(&WY_FILE_KEYS(.file = path), &wy_power, notes, &error);
    assert_no_error(error);
    return readings;
}

/* The sums and counts were taken with Python's csv module. */
TEST(real_meter_files_are_read_with_their_gaps)
{
    g_autoptr(wy_readings) hawk = read_reference("meters/Hawk_power_15_min.csv");
    double kwh = 0;
    for (size_t i = 0; i < hawk->count; i++)
        kwh += isnan(hawk->values[i]) ? 0 : hawk->values[i] / 4;
    assert_near(kwh, 19543418.25, 1e-6);
    assert_int_equal(hawk->missing, 4);

    g_autoptr(wy_readings) building = read_reference("meters/lbnl-building-kw.csv");
    assert_int_equal(building->count, 5472);
    assert_int_equal(building->missing, 743);

    g_autoptr(wy_readings) chillers = read_reference("meters/singapore-chiller-plant.csv");
    assert_int_equal(chillers->axis.start_utc, utc_of(2019, 8, 17, 16));
    assert_int_equal(chillers->count - chillers->missing, 13615);
    assert_near(chillers->values[0], 2 * 116.2, 1e-12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_gives_the_same_half_hours),
        cmocka_unit_test(the_hour_that_the_clocks_repeat_is_read_twice_in_either_order),
        cmocka_unit_test(gaps_are_counted_and_filled_only_on_request),
        cmocka_unit_test(bare_values_follow_each_other_from_their_start),
        cmocka_unit_test(a_line_that_would_move_the_bare_values_after_it_is_refused),
        cmocka_unit_test(numbered_hours_follow_each_other_through_a_change_of_the_clocks),
        cmocka_unit_test(a_doubtful_file_is_refused_with_its_cause),
        cmocka_unit_test(units_are_found_in_the_names_of_columns),
        cmocka_unit_test(another_year_lends_the_same_weekday_and_local_hour_within_a_week_of_the_date),
        cmocka_unit_test(real_meter_files_are_read_with_their_gaps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
