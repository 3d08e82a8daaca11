#include "output/stored/export.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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
    {"it.boundary", "", "IT boundary", "What it_kw includes."},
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
} column;

/* Times count from the period's start. */
typedef struct {
    const wy_result *run;
    wy_export_spec spec;
    wy_csv *csv;
    wy_result *notes;
    GArray *columns;
    const wy_zone *zone;
    wy_tick standard_offset;
    wy_tick from, to; /* what the rows span */
    wy_tick wrap;     /* a row past the period's end takes the values from this much earlier */
    wy_tick late;     /* where the rows go on from after `to`, up to `from`; `from` if they do not */
    int64_t rows, partial_rows;
    const char *leap_day;
} exporter;

static wy_tick local_at(const exporter *job, wy_tick at)
{
    wy_tick utc = job->run->axis.start_utc + at;
    return utc + (job->spec.in_standard_time ? job->standard_offset : wy_zone_offset(job->zone, utc));
}

static wy_tick moment_of(const exporter *job, wy_tick local)
{
    return (job->spec.in_standard_time ? local - job->standard_offset : wy_zone_to_utc(job->zone, local)) -
           job->run->axis.start_utc;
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
static wy_label stamp(const exporter *job, wy_tick at)
{
    wy_tick local = local_at(job, at), offset = local - at - job->run->axis.start_utc;
    wy_label label = wy_time_text(local);
    *strrchr(label.text, 'Z') = '\0';
    if ((job->spec.step % WY_SECOND || job->run->axis.start_utc % WY_SECOND) && local % WY_SECOND == 0)
        g_strlcat(label.text, ".0", sizeof label.text);
    g_strlcat(label.text, g_str_equal(wy_zone_name(job->zone), "UTC") ? "Z" : offset_text(offset).text,
              sizeof label.text);
    return label;
}

/* it_kw gives it_max_kw. */
static char *maximum_name(const char *name)
{
    return g_strdup_printf("%.*s_max_kw", (int)(strlen(name) - (g_str_has_suffix(name, "_kw") ? strlen("_kw") : 0)),
                           name);
}

static void choose_columns(exporter *job)
{
    wy_csv_text(job->csv, "time");
    for (guint i = 0; i < job->run->series->len; i++) {
        const wy_series *series = job->run->series->pdata[i];
        const char *name = series->term.name;
        if (!g_str_equal(series->term.unit, "kW") || g_str_has_suffix(name, "_min_kw") ||
            g_str_has_suffix(name, "_max_kw"))
            continue;
        g_autofree char *maximum = maximum_name(name);
        const wy_series *most = wy_result_series(job->run, maximum);
        g_array_append_val(job->columns, ((column){series, most ? most : series, -INFINITY}));
        wy_csv_text(job->csv, name);
        wy_csv_text(job->csv, maximum);
    }
    wy_csv_text(job->csv, "hours");
    wy_csv_text(job->csv, "weekday");
    wy_csv_end_row(job->csv);
}

/* Other tools take the first row for 1 January, so the period's first twelve months are cut at the new year, `first`,
 * and the earlier part goes last. */
static bool choose_months(exporter *job, wy_tick first, GError **error)
{
    const wy_axis *axis = &job->run->axis;
    wy_tick start = -wy_floor_div(-local_at(job, 0), WY_HOUR) * WY_HOUR;
    wy_civil day = wy_civil_at(NULL, start);
    wy_tick end = day.month == 2 && day.day == 29 ? wy_days_since_epoch(day.year + 1, 3, 1) * WY_DAY
                                                  : start + (wy_days_since_epoch(day.year + 1, day.month, day.day) -
                                                             wy_days_since_epoch(day.year, day.month, day.day)) *
                                                                WY_DAY;
    job->late = moment_of(job, start);
    job->from = MAX(moment_of(job, first), job->late);
    job->to = moment_of(job, end);
    if (job->to > axis->length)
        return wy_fail(error,
                       "--8760 needs twelve months of standard time, but the period is %s to %s; end it later, or use "
                       "--standard-time",
                       wy_format_clock(job->zone, axis->start_utc).text,
                       wy_format_clock(job->zone, axis->start_utc + axis->length).text);
    wy_result_warn(job->notes,
                   "the period holds no calendar year, so the rows run from 1 January to %s and go on from a year "
                   "earlier, where the weekdays jump",
                   stamp(job, job->to).text);
    return true;
}

/* Narrows the rows to the first calendar year that the period holds. */
static bool choose_year(exporter *job, GError **error)
{
    const wy_axis *axis = &job->run->axis;
    int year = wy_civil_at(job->zone, axis->start_utc - 1).year + 1;
    wy_tick first = wy_days_since_epoch(year, 1, 1) * WY_DAY, last = wy_days_since_epoch(year + 1, 1, 1) * WY_DAY;
    if (wy_zone_to_utc(job->zone, last) > axis->start_utc + axis->length)
        return choose_months(job, first, error);
    job->standard_offset = wy_zone_standard_offset(job->zone, (first + last) / 2);
    job->late = job->from = moment_of(job, first);
    job->to = moment_of(job, last);
    job->wrap = last - first;
    if (job->to > axis->length && job->wrap > axis->length)
        return wy_fail(error,
                       "the clocks of %s moved forward for good in %d, so the period is short of the standard year; "
                       "end it a day later",
                       wy_zone_name(job->zone), year);
    if (job->to > axis->length)
        wy_result_warn(job->notes, "the period ends in daylight saving time, before the standard year does, so the "
                                   "last row takes its load from a year earlier");
    if (axis->length >= job->wrap + WY_DAY)
        wy_result_warn(job->notes, "the file holds only %d, the first calendar year of the period", year);
    return true;
}

/* Adds the series over [from, to) to `kw_ticks`, and raises `most_kw` to its maxima. */
static void take(const exporter *job, const column *of, wy_tick from, wy_tick to, double *kw_ticks, double *most_kw)
{
    wy_tick step = job->run->axis.step;
    if (from >= to)
        return;
    *kw_ticks += wy_series_integral(of->mean->values, step, from, to);
    for (wy_tick i = from / step; i * step < to; i++)
        *most_kw = MAX(*most_kw, of->most->values[i]);
}

static void put_row(exporter *job, wy_tick from, wy_tick to)
{
    wy_civil civil = wy_civil_at(NULL, local_at(job, from));
    int year = wy_civil_at(NULL, local_at(job, to - 1)).year;
    bool is_dropped = job->spec.is_8760 && civil.month == 2 && civil.day == 29;
    for (; year >= civil.year; year--) {
        wy_tick march = wy_days_since_epoch(year, 3, 1) * WY_DAY;
        if (g_date_is_leap_year((GDateYear)year) && local_at(job, from) < march &&
            local_at(job, to - 1) >= march - WY_DAY)
            job->leap_day = is_dropped ? "dropped" : "kept";
    }
    if (!is_dropped)
        wy_csv_text(job->csv, stamp(job, from).text);
    wy_tick length = job->run->axis.length;
    for (guint i = 0; i < job->columns->len; i++) {
        column *of = &g_array_index(job->columns, column, i);
        double kw_ticks = 0, most_kw = -INFINITY;
        take(job, of, from, MIN(to, length), &kw_ticks, &most_kw);
        take(job, of, MAX(from, length) - job->wrap, to - job->wrap, &kw_ticks, &most_kw);
        *(is_dropped ? &of->dropped_kw_ticks : &of->kw_ticks) += kw_ticks;
        if (is_dropped)
            continue;
        of->peak_kw = MAX(of->peak_kw, most_kw);
        wy_csv_number(job->csv, MIN(kw_ticks / (double)(to - from), most_kw)); /* a sum of equal values can round up */
        wy_csv_number(job->csv, most_kw);
    }
    if (is_dropped)
        return;
    wy_csv_number(job->csv, wy_hours(to - from));
    wy_csv_text(job->csv, weekdays[civil.weekday]);
    wy_csv_end_row(job->csv);
    job->rows++;
}

/* Rows count from the first day's midnight. Those of up to an hour run on through a change of the clocks, so that a day
 * has 23 or 25 hours. Longer ones keep to the clock, and are an hour shorter or longer. */
static bool put_rows(exporter *job, wy_tick start, wy_tick stop, GError **error)
{
    const wy_axis *axis = &job->run->axis;
    wy_tick step = job->spec.step, first = local_at(job, start);
    wy_tick local = first - (first - wy_floor_div(first, WY_DAY) * WY_DAY) % step;
    job->partial_rows = local < first;
    for (wy_tick from = start, to; from < stop && !wy_csv_failed(job->csv); from = to) {
        local += step;
        wy_tick end = step <= WY_HOUR ? start + local - first : MAX(moment_of(job, local), from);
        to = MIN(end, stop);
        job->partial_rows += to < end && (job->rows || !job->partial_rows);
        if (from % axis->step)
            return wy_fail(error,
                           "the row at %s would start within one of the stored steps of %s; run again with a finer "
                           "step, such as --set step=1min",
                           stamp(job, from).text, wy_duration_text(axis->step).text);
        if (to > from)
            put_row(job, from, to);
    }
    return true;
}

/* Only the IT load is summed tick by tick. Other stored maxima are of minutes. */
static wy_tick maximum_window(const wy_result *run, const column *of)
{
    if (of->most == of->mean)
        return run->axis.step;
    return g_str_equal(of->mean->term.name, "it_kw") && wy_result_figure(run, "peaks_kw.100ms") ? 1 : WY_MINUTE;
}

static void describe(const exporter *job)
{
    wy_result *notes = job->notes;
    const char *zone = wy_zone_name(job->zone), *boundary = wy_result_text(job->run, "it.boundary");
    g_autofree char *standard =
        g_strdup_printf("standard time of %s (UTC%s)", zone, offset_text(job->standard_offset).text);
    wy_result_set_count(notes, job->rows, "export.rows");
    wy_result_set_text(notes, wy_duration_text(job->spec.step).text, "export.step");
    wy_result_set_text(notes, job->spec.in_standard_time && !g_str_equal(zone, "UTC") ? standard : zone,
                       "export.clock");
    wy_result_set_text(notes, stamp(job, job->from).text, "export.start");
    wy_result_set_text(notes, weekdays[wy_civil_at(NULL, local_at(job, job->from)).weekday], "export.first_weekday");
    wy_result_set_text(notes, job->leap_day, "export.leap_day");
    wy_result_set_count(notes, job->partial_rows, "export.partial_rows");
    if (boundary)
        wy_result_set_text(notes, boundary, "it.boundary");
    if (job->partial_rows)
        wy_result_warn(notes, "the period starts or ends within a step, so that row is the mean of a shorter time; see "
                              "the column `hours`");
    bool has_dropped = g_str_equal(job->leap_day, "dropped");
    if (has_dropped)
        wy_result_warn(notes, "29 February is dropped, with its energy, so the weekdays skip one after 28 February");

    wy_frame *table = wy_result_add_frame(notes, "columns", false);
    for (guint i = 0; i < job->columns->len; i++) {
        const column *of = &g_array_index(job->columns, column, i);
        g_autofree char *maximum = maximum_name(of->mean->term.name);
        wy_frame_put_text(table, "mean", of->mean->term.name);
        wy_frame_put_text(table, "maximum", maximum);
        wy_frame_put_text(table, "maximum_of", wy_duration_text(maximum_window(job->run, of)).text);
        wy_frame_put(table, "peak_kw", of->peak_kw);
        wy_frame_put(table, "energy_mwh", of->kw_ticks / WY_HOUR / 1000);
        if (has_dropped)
            wy_frame_put(table, "dropped_mwh", of->dropped_kw_ticks / WY_HOUR / 1000);
    }
}

wy_result *wy_export(const wy_result *run, wy_export_spec spec, wy_csv *csv, GError **error)
{
    g_autoptr(wy_result) notes = wy_result_new();
    g_autoptr(wy_zone) zone = wy_result_zone(run);
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(column));
    spec.in_standard_time |= spec.is_8760;
    exporter job = {run,
                    spec,
                    csv,
                    notes,
                    columns,
                    zone,
                    wy_zone_standard_offset(zone, run->axis.start_utc),
                    .to = run->axis.length,
                    .leap_day = "none"};
    choose_columns(&job);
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
    wy_result_declare(notes, terms);
    if ((spec.is_8760 && !choose_year(&job, error)) || !put_rows(&job, job.from, job.to, error) ||
        (job.late < job.from && !put_rows(&job, job.late, job.from, error)))
        return NULL;
    describe(&job);
    return g_steal_pointer(&notes);
}
