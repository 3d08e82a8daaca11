#include "output/stored/export.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/result_parts.h"
#include "core/series.h"
#include "output/format.h"

static const wy_term terms[] = {
    {"export.rows", "1", "Rows", "The rows of the file, without its heading."},
    {"export.step", "", "Step", "The length of a row on the file's clock."},
    {"export.clock", "", "Clock", "The clock of the file's times."},
    {"export.start", "", "First row", "The start of the first row."},
    {"export.first_weekday", "", "First weekday", "The weekday of the first row."},
    {"export.leap_day", "", "29 February", "`kept`, `dropped` or `none`."},
    {"export.partial_rows", "1", "Partial rows", "Rows that the period covers only a part of."},
    {"columns", "", "Columns", "Table: a row for each power series."},
    {"columns.mean", "", "Mean", "The column of its means."},
    {"columns.maximum", "", "Maximum", "The column of its maxima."},
    {"columns.maximum_of", "", "Highest mean over", "The window of the means that the maximum is the highest of."},
    {"columns.peak_kw", "kW", "Peak", "The highest maximum in the file."},
    {"columns.energy_mwh", "MWh", "Energy", "The energy in the file."},
    {"columns.dropped_mwh", "MWh", "Dropped", "The energy of a 29 February that was dropped."},
    {0},
};

static const char *const weekdays[] = {"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};

typedef struct {
    const wy_series *mean, *most; /* the second is the first where no maxima are stored */
    double peak_kw, kw_ticks, dropped_kw_ticks;
} exported_series;

/* Times count from the period's start. */
typedef struct {
    const wy_result *run;
    wy_export_spec spec;
    wy_csv *csv;
    wy_result *result;
    GArray *columns;
    const wy_zone *zone;
    wy_tick standard_offset;
    wy_tick from, to;    /* what the rows span */
    wy_tick wrap;        /* a row past the period's end takes the values from this much earlier */
    wy_tick resume_from; /* where the rows go on from after `to`, up to `from`; `from` if they do not */
    int64_t rows, partial_rows;
    const char *leap_day;
    bool splits_steps; /* some row starts within a stored step */
} exporter;

static wy_tick local_at(const exporter *work, wy_tick at)
{
    wy_tick utc = work->run->axis.start_utc + at;
    return utc + (work->spec.in_standard_time ? work->standard_offset : wy_zone_offset(work->zone, utc));
}

static wy_tick tick_of_local(const exporter *work, wy_tick local)
{
    return (work->spec.in_standard_time ? local - work->standard_offset : wy_zone_to_utc(work->zone, local)) -
           work->run->axis.start_utc;
}

static wy_label offset_text(wy_tick offset)
{
    wy_label label;
    int seconds = abs((int)(offset / WY_SECOND));
    g_snprintf(label.text, sizeof label.text, seconds % 60 ? "%c%02d:%02d:%02d" : "%c%02d:%02d", offset < 0 ? '-' : '+',
               seconds / 3600, seconds / 60 % 60, seconds % 60);
    return label;
}

/* All rows have tenths or none has, because pandas takes the format of a column from its first row. */
static wy_label timestamp(const exporter *work, wy_tick at)
{
    wy_tick local = local_at(work, at), offset = local - at - work->run->axis.start_utc;
    wy_label label = wy_time_text(local);
    *strrchr(label.text, 'Z') = '\0';
    if ((work->spec.step % WY_SECOND || work->run->axis.start_utc % WY_SECOND) && local % WY_SECOND == 0)
        g_strlcat(label.text, ".0", sizeof label.text);
    g_strlcat(label.text, g_str_equal(wy_zone_name(work->zone), "UTC") ? "Z" : offset_text(offset).text,
              sizeof label.text);
    return label;
}

/* it_kw gives it_max_kw. */
static char *maximum_name(const char *name)
{
    return g_strdup_printf("%.*s_max_kw", (int)(strlen(name) - (g_str_has_suffix(name, "_kw") ? strlen("_kw") : 0)),
                           name);
}

static void choose_columns(exporter *work)
{
    wy_csv_text(work->csv, "time");
    for (guint i = 0; i < work->run->series->len; i++) {
        const wy_series *series = work->run->series->pdata[i];
        const char *name = series->term.name;
        if (!g_str_equal(series->term.unit, "kW") || g_str_has_suffix(name, "_min_kw") ||
            g_str_has_suffix(name, "_max_kw") || g_str_equal(name, "budget_kw"))
            continue;
        if (work->spec.only && !g_str_equal(name, work->spec.only))
            continue;
        g_autofree char *maximum = maximum_name(name);
        const wy_series *most = wy_result_series(work->run, maximum);
        g_array_append_val(work->columns, ((exported_series){series, most ? most : series, -INFINITY}));
        wy_csv_text(work->csv, name);
        wy_csv_text(work->csv, maximum);
    }
    wy_csv_text(work->csv, "hours");
    wy_csv_text(work->csv, "weekday");
    wy_csv_end_row(work->csv);
}

/* Other tools take the first row for 1 January, so the period's first twelve months are cut at the new year, `first`,
 * and the earlier part goes last. */
static bool choose_months(exporter *work, wy_tick first, GError **error)
{
    const wy_axis *axis = &work->run->axis;
    wy_tick start = -wy_floor_div(-local_at(work, 0), WY_HOUR) * WY_HOUR;
    wy_civil day = wy_civil_at(NULL, start);
    wy_tick end = day.month == 2 && day.day == 29 ? wy_days_since_epoch(day.year + 1, 3, 1) * WY_DAY
                                                  : start + (wy_days_since_epoch(day.year + 1, day.month, day.day) -
                                                             wy_days_since_epoch(day.year, day.month, day.day)) *
                                                                WY_DAY;
    work->resume_from = tick_of_local(work, start);
    work->from = MAX(tick_of_local(work, first), work->resume_from);
    work->to = tick_of_local(work, end);
    if (work->to > axis->length)
        return wy_fail(error,
                       "--8760 needs twelve months of standard time, but the period is %s to %s; end it later, or use "
                       "--standard-time",
                       wy_format_clock(work->zone, axis->start_utc).text,
                       wy_format_clock(work->zone, axis->start_utc + axis->length).text);
    wy_result_warn(work->result,
                   "the period holds no calendar year, so the rows run from 1 January to %s and go on from a year "
                   "earlier, where the weekdays jump",
                   timestamp(work, work->to).text);
    return true;
}

/* Narrows the rows to the first calendar year that the period holds. */
static bool choose_year(exporter *work, GError **error)
{
    const wy_axis *axis = &work->run->axis;
    int year = wy_civil_at(work->zone, axis->start_utc - 1).year + 1;
    wy_tick first = wy_days_since_epoch(year, 1, 1) * WY_DAY, last = wy_days_since_epoch(year + 1, 1, 1) * WY_DAY;
    if (wy_zone_to_utc(work->zone, last) > axis->start_utc + axis->length)
        return choose_months(work, first, error);
    work->standard_offset = wy_zone_standard_offset(work->zone, (first + last) / 2);
    work->resume_from = work->from = tick_of_local(work, first);
    work->to = tick_of_local(work, last);
    work->wrap = last - first;
    if (work->to > axis->length && work->wrap > axis->length)
        return wy_fail(error,
                       "the clocks of %s moved forward for good in %d, so the period is short of the standard year; "
                       "end it a day later",
                       wy_zone_name(work->zone), year);
    if (work->to > axis->length)
        wy_result_warn(work->result, "the period ends in daylight saving time, before the standard year does, so the "
                                     "last row takes its load from a year earlier");
    if (axis->length >= work->wrap + WY_DAY)
        wy_result_mention(work->result, "the file holds only %d, the first calendar year of the period", year);
    return true;
}

/* Adds the series over [from, to) to `kw_ticks`, and raises `most_kw` to its maxima. */
static void accumulate(const exporter *work, const exported_series *column, wy_tick from, wy_tick to, double *kw_ticks,
                       double *most_kw)
{
    wy_tick step = work->run->axis.step;
    if (from >= to)
        return;
    *kw_ticks += wy_series_integral(column->mean->values, step, from, to);
    for (wy_tick i = from / step; i * step < to; i++)
        *most_kw = MAX(*most_kw, column->most->values[i]);
}

static void put_row(exporter *work, wy_tick from, wy_tick to)
{
    wy_civil civil = wy_civil_at(NULL, local_at(work, from));
    int year = wy_civil_at(NULL, local_at(work, to - 1)).year;
    bool is_dropped = work->spec.is_8760 && civil.month == 2 && civil.day == 29;
    for (; year >= civil.year; year--) {
        wy_tick march = wy_days_since_epoch(year, 3, 1) * WY_DAY;
        if (g_date_is_leap_year((GDateYear)year) && local_at(work, from) < march &&
            local_at(work, to - 1) >= march - WY_DAY)
            work->leap_day = is_dropped ? "dropped" : "kept";
    }
    if (!is_dropped)
        wy_csv_text(work->csv, timestamp(work, from).text);
    wy_tick length = work->run->axis.length;
    for (guint i = 0; i < work->columns->len; i++) {
        exported_series *column = &g_array_index(work->columns, exported_series, i);
        double kw_ticks = 0, most_kw = -INFINITY;
        accumulate(work, column, from, MIN(to, length), &kw_ticks, &most_kw);
        accumulate(work, column, MAX(from, length) - work->wrap, to - work->wrap, &kw_ticks, &most_kw);
        *(is_dropped ? &column->dropped_kw_ticks : &column->kw_ticks) += kw_ticks;
        if (is_dropped)
            continue;
        column->peak_kw = MAX(column->peak_kw, most_kw);
        wy_csv_number(work->csv, MIN(kw_ticks / (double)(to - from), most_kw)); /* a sum of equal values can round up */
        wy_csv_number(work->csv, most_kw);
    }
    if (is_dropped)
        return;
    wy_csv_number(work->csv, wy_hours(to - from));
    wy_csv_text(work->csv, weekdays[civil.weekday]);
    wy_csv_end_row(work->csv);
    work->rows++;
}

/* Rows count from the first day's midnight. Those of up to an hour run on through a change of the clocks, so that a day
 * has 23 or 25 hours. Longer ones keep to the clock, and are an hour shorter or longer. */
static bool put_rows(exporter *work, wy_tick start, wy_tick stop, GError **error)
{
    const wy_axis *axis = &work->run->axis;
    wy_tick step = work->spec.step, first = local_at(work, start);
    wy_tick local = first - (first - wy_floor_div(first, WY_DAY) * WY_DAY) % step;
    work->partial_rows = local < first;
    for (wy_tick from = start, to; from < stop && !wy_csv_failed(work->csv); from = to) {
        local += step;
        wy_tick end = step <= WY_HOUR ? start + local - first : MAX(tick_of_local(work, local), from);
        to = MIN(end, stop);
        work->partial_rows += to < end && (work->rows || !work->partial_rows);
        work->splits_steps |= from % axis->step != 0;
        if (work->splits_steps && axis->step > WY_MINUTE)
            return wy_fail(error,
                           "the row at %s would start within one of the stored steps of %s; run again with a finer "
                           "step, such as --set step=1min",
                           timestamp(work, from).text, wy_duration_text(axis->step).text);
        if (to > from)
            put_row(work, from, to);
    }
    return true;
}

/* At 0.1 s the load is followed tick by tick to the meter. In results of 0.1.0, only the IT load was. */
static wy_tick maximum_window(const wy_result *run, const exported_series *column)
{
    if (column->most == column->mean)
        return run->axis.step;
    const char *name = column->mean->term.name;
    g_autofree char *fine = g_str_equal(name, "it_kw")
                                ? g_strdup("peaks_kw.100ms")
                                : g_strdup_printf("%.*s.peaks_kw.100ms", (int)strcspn(name, "_"), name);
    return isnan(wy_result_number(run, fine)) ? WY_MINUTE : 1;
}

static void describe(const exporter *work)
{
    wy_result *result = work->result;
    const char *zone = wy_zone_name(work->zone);
    g_autofree char *standard =
        g_strdup_printf("standard time of %s (UTC%s)", zone, offset_text(work->standard_offset).text);
    wy_result_set_count(result, work->rows, "export.rows");
    wy_result_set_text(result, wy_duration_text(work->spec.step).text, "export.step");
    wy_result_set_text(result, work->spec.in_standard_time && !g_str_equal(zone, "UTC") ? standard : zone,
                       "export.clock");
    wy_result_set_text(result, timestamp(work, work->from).text, "export.start");
    wy_result_set_text(result, weekdays[wy_civil_at(NULL, local_at(work, work->from)).weekday], "export.first_weekday");
    wy_result_set_text(result, work->leap_day, "export.leap_day");
    wy_result_set_count(result, work->partial_rows, "export.partial_rows");
    if (work->partial_rows)
        wy_result_mention(result,
                          "the period starts or ends within a step, so that row is the mean of a shorter time; see "
                          "the column `hours`");
    if (work->splits_steps)
        wy_result_mention(
            result,
            "the run's steps of %s do not start on the clock's, so one that two rows share is split between "
            "their means by time, and counts in both maxima",
            wy_duration_text(work->run->axis.step).text);
    bool has_dropped = g_str_equal(work->leap_day, "dropped");
    if (has_dropped)
        wy_result_warn(result, "29 February is dropped, with its energy, so the weekdays skip one after 28 February");

    wy_frame *table = wy_result_add_frame(result, "columns", false);
    for (guint i = 0; i < work->columns->len; i++) {
        const exported_series *column = &g_array_index(work->columns, exported_series, i);
        g_autofree char *maximum = maximum_name(column->mean->term.name);
        wy_frame_put_text(table, "mean", column->mean->term.name);
        wy_frame_put_text(table, "maximum", maximum);
        wy_frame_put_text(table, "maximum_of", wy_duration_text(maximum_window(work->run, column)).text);
        wy_frame_put(table, "peak_kw", column->peak_kw);
        wy_frame_put(table, "energy_mwh", column->kw_ticks / WY_HOUR / 1000);
        if (has_dropped)
            wy_frame_put(table, "dropped_mwh", column->dropped_kw_ticks / WY_HOUR / 1000);
    }
}

wy_result *wy_export(const wy_result *run, wy_export_spec spec, wy_csv *csv, GError **error)
{
    g_autoptr(wy_result) result = wy_result_new();
    g_autoptr(wy_zone) zone = wy_result_zone(run);
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(exported_series));
    spec.in_standard_time |= spec.is_8760;
    exporter work = {run,
                     spec,
                     csv,
                     result,
                     columns,
                     zone,
                     wy_zone_standard_offset(zone, run->axis.start_utc),
                     .to = run->axis.length,
                     .leap_day = "none"};
    choose_columns(&work);
    if (!columns->len)
        return wy_fail(error, "this result has no power series; name the folder of a run");
    const char *zone_name = wy_result_text(run, "period.timezone");
    if (zone_name && !zone)
        return wy_fail(error, "this machine does not know the run's time zone, %s; install or update tzdata",
                       zone_name);
    if (spec.step % run->axis.step)
        return wy_fail(
            error,
            "a step of %s is %s the stored step of %s; choose a multiple of that, or run again with a finer step",
            wy_duration_text(spec.step).text, spec.step < run->axis.step ? "finer than" : "no multiple of",
            wy_duration_text(run->axis.step).text);
    wy_result_declare(result, terms);
    if ((spec.is_8760 && !choose_year(&work, error)) || !put_rows(&work, work.from, work.to, error) ||
        (work.resume_from < work.from && !put_rows(&work, work.resume_from, work.from, error)))
        return NULL;
    describe(&work);
    wy_result_rest_on(result, run);
    return g_steal_pointer(&result);
}
