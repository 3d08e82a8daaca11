#include "workloads/traces/power_log.h"

#include <inttypes.h>
#include <math.h>

#include "readers/excerpt.h"
#include "workloads/traces/gaps.h"

const char *const wy_power_log_format_names[] = {"table", "nvidia-smi", "dcgmi", "wattameter", "prometheus", NULL};
const char *const wy_defect_names[] = {"missing", "spikes", "repeated_times", "cut_lines", "dropouts", "gaps"};

enum { MOST_DEVICES = 200000 };
/* No one chip draws this much, while a counter that rolls over gives millions of watts. */
#define SPIKE_W 5000
/* A gap is reported, or by default refused, if it is longer than both so many seconds and so many median gaps. */
#define REPORTED_S 1
#define REPORTED_MEDIANS 3
#define REFUSED_S 10
#define REFUSED_MEDIANS 10
/* Two devices that share their times repeat half of them; a few less if the last round is incomplete. */
#define MOST_REPEATED_SHARE 0.4

typedef struct {
    char *name;
    wy_device_power weight;
    double spike_w;
    int64_t times, row_us;           /* of its rows, with a reading or without */
    int64_t readings, read_us, line; /* of those with one */
    int64_t first_read_us, first_line;
    double power_w;
} device_state;

/* A time for which a device has no reading. */
typedef struct {
    int64_t length_us, line;
    const char *device, *place;
} gap;

struct wy_power_log_work {
    wy_power_sum *sum;
    GArray *devices; /* of device_state */
    GHashTable *hosts;
    wy_histogram *gaps; /* between the rows of each device */
    gap longest;
    int64_t rows, last_us;
    bool has_gpu_sums;
};

static void clear_device(void *item)
{
    g_free(((device_state *)item)->name);
}

wy_power_log *wy_power_log_new(const char *name, const wy_trace_file *spec, wy_power_sum *sum)
{
    struct wy_power_log_work *work = g_new(struct wy_power_log_work, 1);
    *work = (struct wy_power_log_work){sum, g_array_new(FALSE, FALSE, sizeof(device_state)),
                                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                                       g_new0(wy_histogram, 1), .last_us = INT64_MIN};
    g_array_set_clear_func(work->devices, clear_device);
    wy_power_log *log = g_new(wy_power_log, 1);
    *log = (wy_power_log){g_strdup(name), .first_us = INT64_MAX, .spec = spec, .work = work};
    return log;
}

static void free_work(struct wy_power_log_work *work)
{
    g_array_unref(work->devices);
    g_hash_table_unref(work->hosts);
    g_free(work->gaps);
    g_free(work);
}

void wy_power_log_free(wy_power_log *log)
{
    if (!log)
        return;
    g_clear_pointer(&log->work, free_work);
    g_free(log->name);
    g_free(log->sha256);
    g_free(log->columns);
    g_free(log);
}

int wy_power_log_add_device(wy_power_log *log, wy_device device, GError **error)
{
    struct wy_power_log_work *work = log->work;
    if (work->devices->len == MOST_DEVICES) {
        (void)wy_fail(error, "a file has at most %d devices; check %s, or add them up first", MOST_DEVICES,
                      wy_setting(log->spec->lead, "device").text);
        return -1;
    }
    bool is_gpu = device.part == WY_GPU_PART || device.part == WY_GPU_SHARE;
    double spike_w = log->spec->spike_w > 0 ? log->spec->spike_w : SPIKE_W;
    device_state added = {g_strdup(wy_excerpt_of(device.name).text),
                          {device.part != WY_GPU_SHARE, is_gpu},
                          device.is_one_chip ? spike_w : WY_MOST_TRACE_W};
    g_array_append_val(work->devices, added);
    if (device.host)
        g_hash_table_add(work->hosts, g_strdup(device.host));
    work->has_gpu_sums |= is_gpu && !device.is_one_chip;
    log->gpus = work->has_gpu_sums ? 0 : log->gpus + is_gpu;
    log->hosts = (int)g_hash_table_size(work->hosts);
    log->devices[device.part]++;
    return (int)work->devices->len - 1;
}

static void note_gap(struct wy_power_log_work *work, gap found)
{
    if (found.length_us > work->longest.length_us)
        work->longest = found;
}

static bool take_time(wy_power_log *log, device_state *device, int64_t time_us, GError **error)
{
    struct wy_power_log_work *work = log->work;
    if (device->times && time_us < device->row_us)
        return wy_fail(error,
                       "makes time run backwards, by %g s; sort the rows by time, and give UTC offsets if the clocks "
                       "were put back",
                       (double)(device->row_us - time_us) / WY_MICROSECONDS_PER_SECOND);
    log->first_us = MIN(log->first_us, time_us);
    work->last_us = MAX(work->last_us, time_us);
    if (work->last_us - log->first_us > WY_LONGEST_TRACE * WY_MICROSECONDS_PER_TICK)
        return wy_fail(error, "is more than %s from the first; cut the trace, or check %s",
                       wy_duration_text(WY_LONGEST_TRACE).text,
                       wy_setting(log->spec->lead, log->spec->interval_s > 0 ? "interval" : "time_unit").text);
    bool is_repeat = device->times && time_us == device->row_us;
    if (device->times && !is_repeat)
        wy_gaps_add(work->gaps, time_us - device->row_us);
    log->defects[WY_REPEAT] += is_repeat;
    device->times += !is_repeat;
    device->row_us = time_us;
    work->rows++;
    return true;
}

bool wy_power_log_put(wy_power_log *log, int device, int64_t time_us, double power_w, int64_t line, GError **error)
{
    struct wy_power_log_work *work = log->work;
    device_state *own = &g_array_index(work->devices, device_state, device);
    if (!take_time(log, own, time_us, error))
        return false;
    if (!(power_w >= 0 && power_w <= own->spike_w)) {
        log->defects[isnan(power_w) ? WY_MISSING : WY_SPIKE]++;
        return true;
    }

    double change_w = power_w - own->power_w;
    wy_device_power change = {change_w * own->weight.all_w, change_w * own->weight.gpu_w};
    if (!(own->readings ? wy_power_sum_change : wy_power_sum_join)(work->sum, time_us, change))
        return wy_fail_system(error, "makes the trace too long for the memory at hand");
    if (!own->readings) {
        own->first_read_us = time_us;
        own->first_line = line;
    } else {
        note_gap(work, (gap){time_us - own->read_us, line, own->name, line ? "before this one" : "at one point"});
    }
    own->readings++;
    own->read_us = time_us;
    own->line = line;
    own->power_w = power_w;
    log->readings++;
    return true;
}

/* Notes the gaps at both ends, and counts the devices that lack rows which others have. */
static bool check_devices(wy_power_log *log, GError **error)
{
    struct wy_power_log_work *work = log->work;
    int64_t most_times = 0;
    for (guint i = 0; i < work->devices->len; i++)
        most_times = MAX(most_times, g_array_index(work->devices, device_state, i).times);
    for (guint i = 0; i < work->devices->len; i++) {
        const device_state *own = &g_array_index(work->devices, device_state, i);
        if (!own->readings && log->defects[WY_SPIKE])
            return wy_fail(error, "%s: \"%s\" has no reading from 0 to %g W, which one chip could draw; check %s",
                           log->name, own->name, own->spike_w, wy_setting(log->spec->lead, "unit").text);
        if (!own->readings)
            return wy_fail(error,
                           "%s: every reading of \"%s\" is missing; leave it out, or choose another column with %s",
                           log->name, own->name, wy_setting(log->spec->lead, "power").text);
        note_gap(work, (gap){own->first_read_us - log->first_us, own->first_line, own->name, "before its first"});
        note_gap(work, (gap){work->last_us - own->read_us, own->line, own->name, "after it drops out"});
        log->defects[WY_DROPOUT] += own->times < most_times;
    }
    return true;
}

static bool check_gaps(wy_power_log *log, GError **error)
{
    const gap *longest = &log->work->longest;
    log->longest_gap_s = (double)longest->length_us / WY_MICROSECONDS_PER_SECOND;
    double reported_s = fmax(REPORTED_S, REPORTED_MEDIANS * log->median_gap_s);
    log->defects[WY_LONG_GAP] = (int64_t)wy_gaps_above(log->work->gaps, reported_s * WY_MICROSECONDS_PER_SECOND).count;

    double most_s =
        log->spec->max_gap_s > 0 ? log->spec->max_gap_s : fmax(REFUSED_S, REFUSED_MEDIANS * log->median_gap_s);
    if (longest->length_us <= llround(most_s * WY_MICROSECONDS_PER_SECOND))
        return true;
    g_autofree char *line = longest->line ? g_strdup_printf(":%" PRId64, longest->line) : g_strdup("");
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
        log->format != WY_PROMETHEUS)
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
    if (!check_gaps(log, error))
        return false;
    log->end_us = work->last_us + llround(median_us);
    work->sum->to_us = MIN(work->sum->to_us, log->end_us);
    g_clear_pointer(&log->work, free_work);
    return true;
}
