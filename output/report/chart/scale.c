#include "output/report/chart/scale.h"

#include <math.h>

#include "output/format.h"

enum { LINEAR_STEPS = 6, MOST_DECADES = 9, MOST_TIME_TICKS = 13 };

static void clear_tick(void *tick)
{
    g_free(((wy_scale_tick *)tick)->label);
}

wy_scale wy_scale_empty(void)
{
    GArray *ticks = g_array_new(FALSE, FALSE, sizeof(wy_scale_tick));
    g_array_set_clear_func(ticks, clear_tick);
    return (wy_scale){.unit = "",
                      .least = INFINITY,
                      .most = -INFINITY,
                      .names = g_ptr_array_new_with_free_func(g_free),
                      .ticks = ticks};
}

void wy_scale_clear(wy_scale *scale)
{
    g_free(scale->title);
    g_ptr_array_unref(scale->names);
    g_array_unref(scale->ticks);
}

double wy_scale_category(wy_scale *scale, const char *name)
{
    scale->kind = WY_CATEGORIES;
    guint index = scale->names->len;
    if (!g_ptr_array_find_with_equal_func(scale->names, name, g_str_equal, &index))
        g_ptr_array_add(scale->names, g_strdup(name));
    return index;
}

static bool can_show(const wy_scale *scale, double value)
{
    return fabs(value) < 1e300 && (scale->kind != WY_LOG || value > 1e-300);
}

bool wy_scale_include(wy_scale *scale, double value)
{
    if (!can_show(scale, value))
        return false;
    scale->least = MIN(scale->least, value);
    scale->most = MAX(scale->most, value);
    return true;
}

double wy_scale_position(const wy_scale *scale, double value)
{
    if (!can_show(scale, value))
        return NAN;
    value = CLAMP(value, scale->least, scale->most);
    if (scale->kind == WY_LOG)
        return log(value / scale->least) / log(scale->most / scale->least);
    return (value - scale->least) / (scale->most - scale->least);
}

/* Takes `label`. */
static void add_tick(wy_scale *scale, double value, char *label)
{
    g_array_append_val(scale->ticks, ((wy_scale_tick){value, label}));
}

static void linear_ticks(wy_scale *scale, bool rounds)
{
    /* Labels have four digits, so a narrower range would repeat them, and would only magnify noise. */
    double size = MAX(fabs(scale->least), fabs(scale->most)), shortfall = size / 100 - (scale->most - scale->least);
    if (size < 1e-9) {
        scale->least = 0;
        scale->most = 1;
    } else if (shortfall > 0) {
        scale->least -= shortfall / 2;
        scale->most += shortfall / 2;
    }
    double rough = (scale->most - scale->least) / LINEAR_STEPS, step = pow(10, floor(log10(rough)));
    for (int i = 0; step < rough * (1 - 1e-9); i++)
        step *= i == 1 ? 2.5 : 2;
    if (rounds) {
        scale->least = floor(scale->least / step + 1e-9) * step;
        scale->most = ceil(scale->most / step - 1e-9) * step;
    }
    for (int i = (int)ceil(scale->least / step - 1e-9); i <= scale->most / step + 1e-9; i++)
        add_tick(scale, i * step, g_strdup(wy_format_number(i * step).text));
}

static void log_ticks(wy_scale *scale, bool rounds)
{
    scale->least = MAX(scale->least, scale->most / pow(10, MOST_DECADES));
    int first = (int)floor(log10(scale->least)), last = MAX((int)ceil(log10(scale->most)), first + 1);
    if (rounds || scale->most < 3 * scale->least) {
        scale->least = pow(10, first);
        scale->most = pow(10, last);
    }
    for (int power = first; power <= last; power++) {
        for (int digit = 1; digit <= (last - first > 3 ? 1 : 5); digit += 2 * digit - 1) { /* 1, 2, 5 */
            double value = digit * pow(10, power);
            if (value >= scale->least * (1 - 1e-9) && value <= scale->most * (1 + 1e-9))
                add_tick(scale, value, g_strdup(wy_format_number(value).text));
        }
    }
}

static char *time_label(wy_tick local, wy_tick step, bool is_first)
{
    static const char *const months[] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                         "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
    static const char *const days[] = {"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"};
    wy_civil civil = wy_civil_at(NULL, local);
    const char *month = months[civil.month - 1];
    if (step > 360 * WY_DAY)
        return g_strdup_printf("%d", civil.year);
    if (step > 2 * WY_WEEK)
        return is_first || step > 31 * WY_DAY || civil.month == 1 ? g_strdup_printf("%s %d", month, civil.year)
                                                                  : g_strdup(month);
    if (!civil.time_of_day && step >= WY_HOUR)
        return g_strdup_printf("%s %d %s", days[civil.weekday], civil.day, month);
    return g_strdup(wy_format_clock(NULL, local).text + sizeof "2018-01-01");
}

/* The local time of tick `index`. Steps over two weeks stand for whole months, and weeks start on Monday. */
static wy_tick tick_time(wy_tick step, int64_t index)
{
    if (step <= 2 * WY_WEEK)
        return index * step + 4 * WY_DAY;
    int64_t month = index * (step / (30 * WY_DAY)), year = wy_floor_div(month, 12);
    return wy_days_since_epoch(1970 + (int)year, (int)(month - 12 * year) + 1, 1) * WY_DAY;
}

static void time_ticks(wy_scale *scale)
{
#define MONTH (WY_DAY * 146097 / 4800) /* on average */
    static const wy_tick steps[] = {1,
                                    5,
                                    WY_SECOND,
                                    5 * WY_SECOND,
                                    15 * WY_SECOND,
                                    WY_MINUTE,
                                    2 * WY_MINUTE,
                                    5 * WY_MINUTE,
                                    15 * WY_MINUTE,
                                    30 * WY_MINUTE,
                                    WY_HOUR,
                                    3 * WY_HOUR,
                                    6 * WY_HOUR,
                                    12 * WY_HOUR,
                                    WY_DAY,
                                    2 * WY_DAY,
                                    WY_WEEK,
                                    2 * WY_WEEK,
                                    MONTH,
                                    3 * MONTH,
                                    6 * MONTH,
                                    12 * MONTH,
                                    24 * MONTH,
                                    60 * MONTH};
    wy_tick from = (wy_tick)scale->least, to = MAX((wy_tick)scale->most, from + 1);
    scale->most = (double)to;
    const wy_tick *step = steps;
    while ((to - from) / *step >= MOST_TIME_TICKS && step < steps + G_N_ELEMENTS(steps) - 1)
        step++;
    for (int64_t index = wy_floor_div(from + wy_zone_offset(scale->zone, from) - 4 * WY_DAY, *step) - 1;; index++) {
        wy_tick local = tick_time(*step, index), utc = wy_zone_to_utc(scale->zone, local);
        if (utc >= to)
            return;
        bool is_skipped = *step < WY_DAY && utc + wy_zone_offset(scale->zone, utc) != local;
        if (utc >= from && !is_skipped)
            add_tick(scale, (double)utc, time_label(local, *step, !scale->ticks->len));
    }
}

void wy_scale_choose_ticks(wy_scale *scale, bool rounds)
{
    if (scale->kind == WY_LINEAR) {
        linear_ticks(scale, rounds);
    } else if (scale->kind == WY_LOG) {
        log_ticks(scale, rounds);
    } else if (scale->kind == WY_TIME) {
        time_ticks(scale);
    } else {
        scale->least = -0.5;
        scale->most = scale->names->len - 0.5;
        for (guint i = 0; i < scale->names->len; i++)
            add_tick(scale, i, g_strdup(scale->names->pdata[i]));
    }
}
