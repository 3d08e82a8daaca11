#include "sim/scenario/recurring.h"

const char *const wy_day_names[] = {"mon", "tue", "wed", "thu", "fri", "sat", "sun", "weekdays", "weekends", NULL};
static const unsigned day_sets[] = {1, 2, 4, 8, 16, 32, 64, WY_WEEKDAYS, WY_WEEKENDS};

static bool read_time_of_day(const wy_yaml *node, wy_tick *time, GError **error)
{
    if (!node)
        return true;
    if (!g_regex_match_simple("^(([01]?\\d|2[0-3])(:[0-5]\\d)?|24(:00)?)$", node->text, 0, 0))
        return wy_fail_at(error, node, "%s is \"%s\"; write a time of day from 00:00 to 24:00", node->key, node->text);
    char *rest;
    *time = g_ascii_strtoll(node->text, &rest, 10) * WY_HOUR;
    *time += *rest ? g_ascii_strtoll(rest + 1, NULL, 10) * WY_MINUTE : 0;
    return true;
}

unsigned wy_months_set(wy_items months)
{
    unsigned set = months.node ? 0 : WY_ALL_MONTHS;
    for (size_t i = 0; i < months.count; i++)
        set |= 1U << wy_item(months, int64_t, i);
    return set;
}

bool wy_hours_set_read(const wy_yaml *section, wy_items months, wy_items days, wy_hours_set *hours, GError **error)
{
    *hours = (wy_hours_set){wy_months_set(months), days.node ? 0 : WY_ALL_DAYS, 0, WY_DAY};
    for (size_t i = 0; i < days.count; i++)
        hours->days |= day_sets[wy_item(days, int, i)];
    if (!hours->months || !hours->days)
        return wy_fail_at(
            error, section,
            "the window has an empty list of days or months, so it never opens; leave the list out for all");
    return read_time_of_day(wy_yaml_get(section, "from"), &hours->from, error) &&
           read_time_of_day(wy_yaml_get(section, "to"), &hours->to, error);
}
