#include "readers/time/known_days.h"
#include "tests/support/check.h"

static bool read_alike(wy_known_days *known, const char *text, const wy_zone *zone)
{
    wy_moment quick, full;
    if (!wy_known_days_read(known, text, zone, &quick))
        return false;
    assert_true(wy_timestamp_read(text, zone, &(wy_date_order){WY_DATES_UNSTATED}, NULL, &full, NULL));
    assert_int_equal(quick.utc_us, full.utc_us);
    assert_int_equal(quick.time_of_day_us, full.time_of_day_us);
    return true;
}

TEST(the_short_cut_agrees_with_the_full_reader_and_leaves_it_only_the_days_when_clocks_change)
{
    /* In 2018 these changed at 02:00, at midnight in both ways, and by half an hour. */
    static const char *const names[] = {"America/Denver", "America/Sao_Paulo", "America/Havana", "Australia/Lord_Howe"};
    g_autofree wy_known_days *known = g_new0(wy_known_days, 1);
    g_autoptr(GPtrArray) zones = g_ptr_array_new_with_free_func((GDestroyNotify)wy_zone_free);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_ptr_array_add(zones, wy_zone_new(names[i], NULL));
        int read = 0;
        for (int hour = 0; hour < 12 * 31 * 24; hour++) {
            char text[32];
            g_snprintf(text, sizeof text, "2018-%02d-%02d%c%02d:%02d:59", hour / 24 / 31 + 1, hour / 24 % 31 + 1,
                       hour % 2 ? 'T' : ' ', hour % 24, hour % 60);
            read += read_alike(known, text, zones->pdata[i]);
        }
        assert_int_equal(read, (365 - 2) * 24);
    }
}

TEST(the_short_cut_takes_the_stamps_of_power_loggers)
{
    g_autofree wy_known_days *known = g_new0(wy_known_days, 1);
    assert_true(read_alike(known, "2024/01/02 14:30:00.905", NULL));
    assert_true(read_alike(known, "2024-01-02_14:30:00.000017", NULL));
    assert_false(read_alike(known, "2024-01-02 14:30:00.5Z", NULL));
}

TEST(the_short_cut_leaves_other_spellings_and_bad_times_alone)
{
    static const char *const texts[] = {"2024-01-31T14:30:00Z", "2024-01-31T14:30",    "2024-01-31T24:00:01",
                                        "2024-01-31T14:60:00",  "2024-01-31T14:30:61", "2024-01-31T14:30-07",
                                        "0000-00-00 00:00:00",  "1899-12-31 00:00:00", ""};
    g_autofree wy_known_days *known = g_new0(wy_known_days, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_false(read_alike(known, texts[i], NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_short_cut_agrees_with_the_full_reader_and_leaves_it_only_the_days_when_clocks_change),
        cmocka_unit_test(the_short_cut_takes_the_stamps_of_power_loggers),
        cmocka_unit_test(the_short_cut_leaves_other_spellings_and_bad_times_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
