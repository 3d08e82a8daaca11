/* What is checked once a power log has all its readings. */
#include <inttypes.h>
#include <math.h>

#include "workloads/traces/power_log_state.h"

/* A gap is reported, or by default refused, if it is longer than both so many seconds and so many median gaps. */
#define REPORTED_S 1
#define REPORTED_MEDIANS 3
#define REFUSED_S 10
#define REFUSED_MEDIANS 10
/* MLPerf's nodes may not answer for half a minute, and Weights & Biases hands out a random sample of its rows. */
#define UNEVEN_FACTOR 6
/* Two devices that share their times repeat half of them; a few less if the last round is incomplete. */
#define MOST_REPEATED_SHARE 0.4

/* Notes the gaps at both ends, and counts the devices that lack rows which others have. */
static bool check_devices(wy_power_log *log, GError **error)
{
    struct wy_power_log_work *work = log->work;
    int64_t most_times = 0;
    for (guint i = 0; i < work->devices->len; i++)
        most_times = MAX(most_times, g_array_index(work->devices, wy_logged_device, i).times);
    for (guint i = 0; i < work->devices->len; i++) {
        const wy_logged_device *own = &g_array_index(work->devices, wy_logged_device, i);
        if (!own->readings && log->defects[WY_SPIKE])
            return wy_fail(error, "%s: \"%s\" has no reading from 0 to %g W, which one chip could draw; check %s",
                           log->name, own->name, own->spike_w, wy_setting(log->spec->lead, "unit").text);
        if (!own->readings)
            return wy_fail(error,
                           "%s: every reading of \"%s\" is missing; leave it out, or choose another column with %s",
                           log->name, own->name, wy_setting(log->spec->lead, "power").text);
        wy_note_gap(
            work, (wy_longest_gap){own->first_read_us - log->first_us, own->first_line, own->name, "before its first"});
        wy_note_gap(work, (wy_longest_gap){work->last_us - own->read_us, own->line, own->name, "after it drops out"});
        log->defects[WY_DROPOUT] += own->times < most_times;
    }
    return true;
}

static const wy_logged_device *device_at(const wy_power_log *log, guint index)
{
    return &g_array_index(log->work->devices, wy_logged_device, index);
}

/* A GPU that changes its label, as when an exporter's pod restarts, would hold its last reading and count twice. */
static bool check_overlap(const wy_power_log *log, GError **error)
{
    const wy_logged_device *ends = NULL, *begins = NULL;
    for (guint i = 0; i < log->work->devices->len; i++) {
        const wy_logged_device *own = device_at(log, i);
        ends = own->readings > 1 && (!ends || own->read_us < ends->read_us) ? own : ends;
        begins = !begins || own->first_read_us > begins->first_read_us ? own : begins;
    }
    return !ends || ends->read_us >= begins->first_read_us ||
           wy_fail(
               error,
               "%s: the readings of \"%s\" end before those of \"%s\" begin, so they cannot be added; if that is one "
               "device under two names, set %s to what stays the same, or else pick one with %s",
               log->name, ends->name, begins->name, wy_setting(log->spec->lead, "device").text,
               wy_setting(log->spec->lead, "where").text);
}

/* A GPU that is switched on draws tens of watts. */
static void warn_of_zeros(wy_power_log *log)
{
    const wy_logged_device *worst = NULL;
    int gpus = 0;
    int64_t zeros = 0;
    for (guint i = 0; i < log->work->devices->len; i++) {
        const wy_logged_device *own = device_at(log, i);
        zeros += own->zeros;
        gpus += own->is_one_gpu && own->zeros;
        worst = own->is_one_gpu && own->zeros > (worst ? worst->zeros : 0) ? own : worst;
    }
    if (worst)
        wy_power_log_warn(log,
                          "%d of its GPUs read%s 0 W, \"%s\" in %" PRId64 " of %" PRId64 " readings; even an idle one "
                          "draws more, so the sensor or the driver probably failed, and energy and duty factor are too "
                          "low; leave it out with %s or %s",
                          gpus, gpus == 1 ? "s" : "", worst->name, worst->zeros, worst->readings,
                          wy_setting(log->spec->lead, "where").text, wy_setting(log->spec->lead, "power").text);
    else if (zeros == log->readings)
        wy_power_log_warn(log, "every reading is 0 W; check that the meter worked, and that this is the right column");
}

/* A range query repeats the newest sample at each of its steps. */
static void warn_of_repeats(wy_power_log *log)
{
    if (log->renewed_s < 1.5 * log->median_gap_s) {
        log->renewed_s = 0;
        return;
    }
    log->readings = llround((double)log->readings * log->median_gap_s / log->renewed_s);
    wy_power_log_warn(log,
                      "its values change only every %g s, though the query's step is %g s, so ramps and swings faster "
                      "than that are absent; shorten the exporter's collection interval and the scrape interval",
                      log->renewed_s, log->median_gap_s);
}

static bool check_gaps(wy_power_log *log, GError **error)
{
    const wy_longest_gap *longest = &log->work->longest;
    log->longest_gap_s = (double)longest->length_us / WY_MICROSECONDS_PER_SECOND;
    double reported_s = fmax(REPORTED_S, REPORTED_MEDIANS * log->median_gap_s);
    log->defects[WY_LONG_GAP] = (int64_t)wy_gaps_above(log->work->gaps, reported_s * WY_MICROSECONDS_PER_SECOND).count;

    double usual_s = fmax(REFUSED_S, REFUSED_MEDIANS * log->median_gap_s) *
                     (log->format == WY_MLPERF || log->format == WY_WANDB ? UNEVEN_FACTOR : 1);
    double most_s = log->spec->max_gap_s > 0 ? log->spec->max_gap_s : usual_s;
    if (longest->length_us <= llround(most_s * WY_MICROSECONDS_PER_SECOND))
        return true;
    g_autofree char *line = longest->line ? g_strdup_printf(":%" PRId64, longest->line) : g_strdup("");
    if (log->uses & WY_USES_DATES && fabs(log->longest_gap_s - 3600) <= most_s)
        return wy_fail(error,
                       "%s%s: \"%s\" has a gap of %.9g s without a reading %s, as when the times are read in the wrong "
                       "zone and the clocks change; set %s to the logger's, often UTC, or if the gap is real cut the "
                       "file there or raise %s",
                       log->name, line, longest->device, log->longest_gap_s, longest->place,
                       wy_setting(log->spec->lead, "timezone").text, wy_setting(log->spec->lead, "max_gap").text);
    return wy_fail(error,
                   "%s%s: \"%s\" has a gap of %.9g s without a reading %s, past the max_gap of %.6g s; cut the file "
                   "there, or raise %s to accept it",
                   log->name, line, longest->device, log->longest_gap_s, longest->place, most_s,
                   wy_setting(log->spec->lead, "max_gap").text);
}

bool wy_power_log_close(wy_power_log *log, GError **error)
{
    struct wy_power_log_work *work = log->work;
    if (work->rows && (double)log->defects[WY_REPEAT] >= MOST_REPEATED_SHARE * (double)work->rows &&
        (log->format != WY_PROMETHEUS || log->spec->device))
        return wy_fail(error,
                       "%s: %" PRId64 " of %" PRId64 " readings repeat the time of the one before; if the rows are of "
                       "several devices, name the column that tells them apart with %s, or else set %s",
                       log->name, log->defects[WY_REPEAT], work->rows, wy_setting(log->spec->lead, "device").text,
                       wy_setting(log->spec->lead, "interval").text);
    if (!check_devices(log, error))
        return false;
    double median_us = wy_gaps_median_us(work->gaps);
    if (isnan(median_us))
        return wy_fail(error, "%s holds %s; a trace needs readings at two or more times", log->name,
                       log->readings ? "a single instant" : "no rows");
    log->median_gap_s = median_us / WY_MICROSECONDS_PER_SECOND;
    if (!check_overlap(log, error) || !check_gaps(log, error))
        return false;
    warn_of_zeros(log);
    warn_of_repeats(log);
    log->end_us = CLAMP(log->stop_us, work->last_us, work->last_us + llround(median_us));
    work->sum->to_us = MIN(work->sum->to_us, log->end_us);
    g_clear_pointer(&log->work, wy_power_log_work_free);
    return true;
}
