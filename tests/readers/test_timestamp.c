#include "readers/time/timestamp.h"
#include "tests/support/check.h"

/* From `date -u -d 2024-01-31 +%s`. */
#define JANUARY_31 1706659200.0

static double seconds_of(const char *text, const wy_zone *zone, wy_date_order order)
{
    GError *error = NULL;
    wy_moment moment = {0};
    wy_timestamp_read(text, zone, &order, NULL, &moment, &error);
    assert_no_error(error);
    return (double)moment.utc_us / 1e6;
}

TEST(every_spelling_gives_the_same_moment)
{
    static const char *const spellings[] = {"2024-01-31T14:30:00",
                                            "2024-01-31 14:30",
                                            "2024-01-31t14:30:00z",
                                            " 2024-01-31 14:30:00 UTC ",
                                            "2024-01-31_14:30:00.000",
                                            "2024-01-31T15:30:00+01:00",
                                            "2024-01-31 07:30:00 -0700",
                                            "2024-01-31T16:30+02",
                                            "2024-01-31 20:00:00 GMT+5:30",
                                            "2024-01-31 14:30:00 +0000 UTC",
                                            "20240131T143000Z",
                                            "2024/1/31 14:30",
                                            "31.01.2024 14:30",
                                            "31/01/2024, 14:30",
                                            "1/31/2024 2:30 PM",
                                            "01-31-2024 02:30:00pm",
                                            "31 Jan 2024 14:30",
                                            "31-JAN-2024 14:30",
                                            "January 31st, 2024, 2:30\u202Fp.m.",
                                            "Wed, 31 Jan 2024 14:30:00 GMT",
                                            "Wed Jan 31 14:30:00 UTC 2024"};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        assert_near(seconds_of(spellings[i], NULL, WY_DATES_UNSTATED), JANUARY_31 + 14.5 * 3600, 0);
}

TEST(a_day_runs_from_midnight_to_24_00)
{
    assert_near(seconds_of("2024-01-31", NULL, WY_DATES_UNSTATED), JANUARY_31, 0);
    assert_near(seconds_of("2024-01-30 24:00", NULL, WY_DATES_UNSTATED), JANUARY_31, 0);
    assert_near(seconds_of("2024-01-31 12:00 AM", NULL, WY_DATES_UNSTATED), JANUARY_31, 0);
    assert_near(seconds_of("2024-01-31 12 PM", NULL, WY_DATES_UNSTATED), JANUARY_31 + 43200, 0);
}

TEST(fractions_of_any_length_are_kept_to_the_microsecond)
{
    assert_near(seconds_of("1970-01-01 00:00:01,5", NULL, WY_DATES_UNSTATED), 1.5, 0);
    assert_near(seconds_of("1970-01-01 00:00:01.123456789012345", NULL, WY_DATES_UNSTATED), 1.123456, 1e-12);
    assert_near(seconds_of("1969-12-31 23:59:59.75", NULL, WY_DATES_UNSTATED), -0.25, 0);
}

TEST(the_zone_applies_only_without_an_offset)
{
    g_autoptr(wy_zone) denver = wy_zone_new("America/Denver", NULL);
    assert_near(seconds_of("2024-01-31", denver, WY_DATES_UNSTATED), JANUARY_31 + 7 * 3600, 0);
    assert_near(seconds_of("2024-01-31T00:00Z", denver, WY_DATES_UNSTATED), JANUARY_31, 0);
    assert_near(seconds_of("2024-07-01", denver, WY_DATES_UNSTATED), JANUARY_31 + 152 * 86400 + 6 * 3600, 0);
}

TEST(date_order_settles_day_and_month)
{
    assert_near(seconds_of("01/02/2024", NULL, WY_DAY_FIRST), JANUARY_31 + 86400, 0);
    assert_near(seconds_of("02/01/2024", NULL, WY_MONTH_FIRST), JANUARY_31 + 86400, 0);
    assert_near(seconds_of("01.02.2024", NULL, WY_DATES_UNSTATED), JANUARY_31 + 86400, 0);
    assert_near(seconds_of("02/02/2024", NULL, WY_DATES_UNSTATED), JANUARY_31 + 2 * 86400, 0);
    assert_near(seconds_of("31.01.24", NULL, WY_DAY_FIRST), JANUARY_31, 0);
    assert_near(seconds_of("1/31/24", NULL, WY_DATES_UNSTATED), JANUARY_31, 0);
    assert_near(seconds_of("2-Jan-70", NULL, WY_DATES_UNSTATED), 86400, 0);
    GError *error = NULL;
    wy_tick utc;
    assert_false(wy_timestamp_parse("31/01/2024", NULL, WY_MONTH_FIRST, &utc, &error));
    assert_refused(&error, "is not month-first");
}

TEST(a_refusal_names_its_cause)
{
    static const char *const cases[][2] = {{"01/02/2024", "set date_order"},
                                           {"31/01/24", "the year first; set date_order"},
                                           {"31/01/024", "four digits"},
                                           {"2023-02-29", "no day of the calendar"},
                                           {"2024-13-01", "no day of the calendar"},
                                           {"13/13/2024", "no day of the calendar"},
                                           {"2024-01-0257", "no day of the calendar"},
                                           {"1899-12-31", "from 1900"},
                                           {"2024-01-31 24:01", "not a date"},
                                           {"2024-01-31 12:60", "not a date"},
                                           {"2024-01-31 13:00 PM", "not a date"},
                                           {"2024-01-31 12:00 IST", "not a date"},
                                           {"2024-01-31T", "not a date"},
                                           {"2024-01-31 12:00+25", "not a date"},
                                           {"2024-01", "not a date"},
                                           {"1706659200", "not a date"},
                                           {"", "not a date"},
                                           {"\x1B[1m\xFF", "\"?[1m?\""}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        wy_tick utc;
        assert_false(wy_timestamp_parse(cases[i][0], NULL, WY_DATES_UNSTATED, &utc, &error));
        assert_refused(&error, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_gives_the_same_moment),
        cmocka_unit_test(a_day_runs_from_midnight_to_24_00),
        cmocka_unit_test(fractions_of_any_length_are_kept_to_the_microsecond),
        cmocka_unit_test(the_zone_applies_only_without_an_offset),
        cmocka_unit_test(date_order_settles_day_and_month),
        cmocka_unit_test(a_refusal_names_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
