/* The table reader. Every cell of the first file is read as every type, and each word as a value on its own.
 * The words separator=, header=, required=, ragged=, unquoted=, cut=, timezone=, sheet= and where= also say how to read
 * the file. */
#include <math.h>

#include "core/units.h"
#include "readers/time/times.h"
#include "tests/fuzz/harness.h"

/* A reader either gives a value or says why not. */
static bool settle(bool is_read, GError **error)
{
    g_assert_true(is_read == !*error);
    g_clear_error(error);
    return is_read;
}

static void check_moment(const wy_zone *zone, wy_tick utc)
{
    int year = wy_civil_at(zone, utc).year;
    g_assert_true(year >= WY_FIRST_YEAR - 1 && year <= WY_LAST_YEAR + 1);
    wy_tick again;
    if (wy_timestamp_parse(wy_time_text(utc).text, NULL, WY_DATES_UNSTATED, &again, NULL))
        g_assert_cmpint(again, ==, utc);
}

static void read_text(const char *text, const wy_zone *zone)
{
    GError *error = NULL;
    wy_tick duration, again;
    if (settle(wy_duration_parse(text, &duration, &error), &error))
        g_assert_true(wy_duration_parse(wy_duration_text(duration).text, &again, NULL) && again == duration);
    wy_tick utc;
    if (settle(wy_timestamp_parse(text, zone, WY_DAY_FIRST, &utc, &error), &error))
        check_moment(zone, utc);
    wy_heading heading = wy_heading_split(text);
    g_assert_false(wy_power_unit_w(heading.unit) <= 0 || wy_time_unit_s(heading.unit) <= 0);
    (void)wy_seconds_parse(text);
}

static void read_cell(wy_table *table, wy_times *times, int column, const wy_zone *zone)
{
    GError *error = NULL;
    double value;
    const char *unit;
    wy_moment moment;
    g_assert_true(g_utf8_validate(wy_table_text(table, column), -1, NULL));
    if (settle(wy_table_number(table, column, &value, &error), &error))
        g_assert_true(isfinite(value) && !wy_table_is_missing(table, column));
    if (settle(wy_table_quantity(table, column, &value, &unit, &error), &error))
        g_assert_true(isfinite(value) && g_utf8_validate(unit, -1, NULL));
    if (settle(wy_table_duration(table, column, &value, &error), &error))
        g_assert_true(value >= 0 && value <= wy_seconds(WY_LONGEST));
    if (wy_times_is_date(times, column) && settle(wy_times_date(times, column, &moment, &error), &error))
        check_moment(zone, wy_moment_utc(&moment));
}

static GStrv names_in(const char *list)
{
    return list && *list ? g_strsplit(list, ",", -1) : NULL;
}

static bool read_table(const fuzz_case *input, const char *path, GError **error)
{
    const char *zone_name = fuzz_word(input, "timezone"), *separator = fuzz_word(input, "separator");
    g_autoptr(wy_zone) zone = zone_name ? wy_zone_new(zone_name, error) : NULL;
    if (zone_name && !zone)
        return false;
    for (char **word = input->words; *word; word++)
        read_text(*word, zone);
    if (!path)
        return true;

    g_auto(GStrv) header = names_in(fuzz_word(input, "header")), required = names_in(fuzz_word(input, "required"));
    const char *where_text = fuzz_word(input, "where");
    g_autoptr(wy_yaml) where = where_text ? wy_yaml_parse(where_text, "where", NULL, false, error) : NULL;
    if (where_text && !where)
        return false;
    wy_table_spec spec = {.input = {path, .select = {fuzz_word(input, "sheet"), where}},
                          .required = (const char *const *)required,
                          .header = (const char *const *)header,
                          .is_ragged = fuzz_word(input, "ragged"),
                          .has_no_quoting = fuzz_word(input, "unquoted"),
                          .may_be_cut = fuzz_word(input, "cut")};
    if (separator && strchr(" ,;|\t", *separator))
        spec.separator = *separator;
    g_autoptr(wy_table) table = wy_table_open(&spec, error);
    if (!table)
        return false;
    for (const char *const *name = wy_table_names(table); *name; name++)
        read_text(*name, zone);
    (void)wy_table_has_labels(table, 0);
    g_autoptr(wy_times) times = wy_times_new(table, &WY_FILE_KEYS(.timezone = zone));
    while (wy_table_next(table, error))
        for (int column = WY_NO_COLUMN; column < wy_table_width(table); column++)
            read_cell(table, times, column, zone);
    return wy_table_ended(table);
}

bool fuzz_table(const fuzz_case *input, GError **error)
{
    return read_table(input, input->files[0], error);
}

/* The files are the members of a zip file, or the parts of a workbook. */
bool fuzz_sheets(const fuzz_case *input, GError **error)
{
    fuzz_pack("_packed", input->files);
    return read_table(input, "_packed", error);
}
