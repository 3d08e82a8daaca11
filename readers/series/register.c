#include "readers/series/register.h"

#include <math.h>
#include <string.h>

#include "core/statistics.h"

/* A rate is plausible up to this many times those elsewhere, and a leap above that many. */
#define PLAUSIBLE 2
#define LEAP 20
/* Rates within this factor are alike. */
#define ALIKE 1.5

/* The readings that a register has, which the functions below number from 0. */
typedef struct {
    const wy_register *meter;
    size_t *edges; /* where each lies among the meter's */
    size_t count;
    double usual; /* the rate that nine in ten of its rises do not exceed; NAN if it never rises */
} course;

static void add_event(const wy_register *meter, wy_meter_event_kind kind, size_t first, size_t end)
{
    g_array_append_vals(meter->events, &(wy_meter_event){kind, meter->edges[first], meter->edges[end], end - first}, 1);
}

static void list_readings(course *c)
{
    c->count = 0;
    for (size_t i = 0; i <= c->meter->count; i++)
        if (!isnan(c->meter->values[i]))
            c->edges[c->count++] = i;
}

static double total(const course *c, size_t at)
{
    return c->meter->values[c->edges[at]];
}

static wy_tick time_of(const course *c, size_t at)
{
    return c->meter->edges[c->edges[at]];
}

static double hours(const course *c, size_t from, size_t to)
{
    return wy_hours(time_of(c, to) - time_of(c, from));
}

/* The rise an hour; NAN beyond the readings. */
static double rate(const course *c, size_t from, size_t to)
{
    return from < to && to < c->count ? (total(c, to) - total(c, from)) / hours(c, from, to) : NAN;
}

/* The same if it rolled over on the way; NAN if it cannot have. */
static double rolled_rate(const course *c, size_t from, size_t to)
{
    double rolled = rate(c, from, to) + c->meter->rollover / hours(c, from, to);
    return rolled >= 0 ? rolled : NAN;
}

/* A machine that seldom runs is far above its usual rate too, but for more than one step. */
static bool leaps(const course *c, size_t from)
{
    double beside = fmax(rate(c, from - 1, from), rate(c, from + 1, from + 2));
    return c->usual > 0 && rate(c, from, from + 1) > LEAP * fmax(c->usual, beside);
}

static bool find_usual(course *c, GError **error)
{
    g_autofree double *rises = g_new(double, c->count);
    size_t count = 0;
    for (size_t at = 1; at < c->count; at++)
        if (total(c, at) > total(c, at - 1))
            rises[count++] = rate(c, at - 1, at);
    if (!count)
        return true;
    double share = floor(0.9 * (double)(count - 1)) / (double)MAX(count - 1, 1);
    return wy_quantiles(rises, count, &share, 1, &c->usual, error);
}

/* Ignores the readings from `first` to before `end`. */
static void drop(const course *c, size_t first, size_t end)
{
    add_event(c->meter, WY_STRAY_EVENT, c->edges[first] - (first > 0), c->edges[end]);
    for (size_t at = first; at < end; at++)
        c->meter->values[c->edges[at]] = NAN;
}

/* The first later reading that differs, or `count`. */
static size_t next_change(const course *c, size_t at)
{
    size_t next = at + 1;
    while (next < c->count && total(c, next) == total(c, at))
        next++;
    return next;
}

/* A register that leaves its course for one value and then takes it up again was misread. Left in, the step back from a
 * 0 would count as the use of its whole life. */
static void drop_misreadings(const course *c)
{
    for (size_t before = 0, at = 1, after; (after = next_change(c, at)) < c->count; at = after) {
        bool is_low = total(c, at) < total(c, before) && total(c, after) >= total(c, before);
        bool is_high = total(c, at) > total(c, after) && total(c, after) > total(c, before);
        double rolled = is_low ? rolled_rate(c, before, at) : rolled_rate(c, after - 1, after);
        if ((is_low || is_high) && !(rolled <= PLAUSIBLE * c->usual))
            drop(c, at, after);
        else
            before = after - 1;
    }
}

/* A logger that has lost its meter starts at 0, or counts on from a low value, until it leaps to the true one. */
static void drop_dropouts(const course *c)
{
    size_t at = c->count && total(c, 0) == 0 ? next_change(c, 0) : 0;
    if (at && leaps(c, at - 1))
        drop(c, 0, at);
    for (size_t before = at; ++at < c->count;) {
        if (total(c, at) < total(c, at - 1))
            before = at - 1;
        if (total(c, at) < total(c, before))
            continue;
        if (at > before + 1 && rate(c, at - 1, at) > LEAP * c->usual && rate(c, before, at) <= PLAUSIBLE * c->usual)
            drop(c, before + 1, at);
        before = at;
    }
}

/* One that repeats its last reading catches up at once, which would pass for a peak. */
static void drop_stalls(const course *c)
{
    for (size_t first = 0, end; (end = next_change(c, first)) < c->count; first = end) {
        double spread = rate(c, first, end), beside = fmax(rate(c, first - 1, first), rate(c, end, end + 1));
        if (rate(c, end - 1, end) > ALIKE * beside && spread <= ALIKE * beside && beside <= ALIKE * spread)
            drop(c, first + 1, end);
    }
}

/* Records are seldom exact, and a date has no time of day, so an odd step within a day of a change is that change. */
static bool is_changed(const course *c, size_t from)
{
    wy_tick start = time_of(c, from), end = time_of(c, from + 1);
    double plain = rate(c, from, from + 1);
    bool is_odd = plain < 0 || plain > PLAUSIBLE * c->usual;
    for (size_t i = 0; i < c->meter->change_count; i++) {
        wy_meter_change change = c->meter->changes[i];
        bool is_within = change.utc >= start && change.utc < end && (change.has_time || end - start > WY_DAY / 2);
        if (is_within || (is_odd && change.utc > start - WY_DAY && change.utc <= end + WY_DAY))
            return true;
    }
    return false;
}

/* INFINITY if no step shows one, as with two readings. */
static double highest_rate(const course *c)
{
    double highest = -1;
    for (size_t at = 0; at + 1 < c->count; at++)
        if (total(c, at + 1) >= total(c, at) && !leaps(c, at) && !is_changed(c, at))
            highest = fmax(highest, rate(c, at, at + 1));
    return highest < 0 ? INFINITY : highest;
}

/* The rate of the step from a reading, or NAN if it is unknown. */
static double settle(const course *c, size_t at, double highest, bool *is_estimated)
{
    const wy_register *meter = c->meter;
    size_t from = c->edges[at], to = c->edges[at + 1];
    double mean = rate(c, at, at + 1), rolled = rolled_rate(c, at, at + 1);
    /* Across a gap the sum is known, but not when it was used. */
    *is_estimated = to > from + 1 || meter->is_estimated[from] || meter->is_estimated[to];
    if (is_changed(c, at) || (mean < 0 && !(rolled <= PLAUSIBLE * highest))) {
        add_event(meter, WY_RESET_EVENT, from, to);
        return NAN;
    }
    if (mean < 0) {
        add_event(meter, WY_ROLLOVER_EVENT, from, to);
        mean = rolled;
    } else if (leaps(c, at)) {
        add_event(meter, WY_LEAP_EVENT, from, to);
        *is_estimated = true;
    }
    bool may_hide_a_turn = to > from + 1 && (c->usual - mean) * hours(c, at, at + 1) > meter->rollover / 2;
    return may_hide_a_turn ? NAN : mean;
}

bool wy_register_to_rates(const wy_register *meter, GError **error)
{
    static void (*const sieves[])(const course *) = {drop_misreadings, drop_dropouts, drop_stalls};
    g_autofree size_t *edges = g_new(size_t, meter->count + 1);
    course c = {meter, edges, .usual = NAN};
    list_readings(&c);
    if (!find_usual(&c, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(sieves); i++) {
        sieves[i](&c);
        list_readings(&c);
    }

    g_autofree double *rates = g_new(double, meter->count);
    for (size_t i = 0; i < meter->count; i++)
        rates[i] = NAN;
    double highest = highest_rate(&c);
    for (size_t at = 0; at + 1 < c.count; at++) {
        bool is_estimated;
        double mean = settle(&c, at, highest, &is_estimated);
        for (size_t i = edges[at]; i < edges[at + 1]; i++) {
            rates[i] = mean;
            meter->is_estimated[i] = is_estimated;
        }
    }
    memcpy(meter->values, rates, meter->count * sizeof *rates);
    return true;
}
