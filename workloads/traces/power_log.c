#include "workloads/traces/power_log.h"

#include <math.h>

#include "core/units.h"
#include "readers/excerpt.h"
#include "workloads/traces/power_log_state.h"

const char *const wy_power_log_format_names[] = {"table",           "nvidia-smi", "dcgmi",  "wattameter", "prometheus",
                                                 "nvidia-smi dmon", "wandb",      "mlperf", NULL};
const char *const wy_defect_names[] = {"missing", "spikes", "repeated_times", "cut_lines", "dropouts", "gaps"};

enum { MOST_WARNINGS = 20 };
/* No one chip draws this much, while a counter that rolls over gives millions of watts. */
#define SPIKE_W 5000

static void clear_device(void *item)
{
    g_free(((wy_logged_device *)item)->name);
}

wy_power_log *wy_power_log_new(const char *name, const wy_trace_file *spec, wy_power_sum *sum)
{
    struct wy_power_log_work *work = g_new(struct wy_power_log_work, 1);
    *work = (struct wy_power_log_work){sum, g_array_new(FALSE, FALSE, sizeof(wy_logged_device)),
                                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                                       g_new0(wy_histogram, 1), .last_us = INT64_MIN};
    g_array_set_clear_func(work->devices, clear_device);
    wy_power_log *log = g_new(wy_power_log, 1);
    *log = (wy_power_log){g_strdup(name),        .warnings = g_ptr_array_new_with_free_func(g_free),
                          .first_us = INT64_MAX, .stop_us = INT64_MAX,
                          .spec = spec,          .work = work};
    return log;
}

void wy_power_log_free(wy_power_log *log)
{
    if (!log)
        return;
    g_clear_pointer(&log->work, wy_power_log_work_free);
    g_free(log->name);
    g_free(log->sha256);
    g_free(log->columns);
    g_ptr_array_unref(log->warnings);
    g_free(log);
}

void wy_power_log_warn(wy_power_log *log, const char *format, ...)
{
    WY_FORMAT_INTO(text, format);
    if (log->warnings->len < MOST_WARNINGS && !g_ptr_array_find_with_equal_func(log->warnings, text, g_str_equal, NULL))
        g_ptr_array_add(log->warnings, g_steal_pointer(&text));
}

double wy_power_log_unit_w(wy_power_log *log, double own_w)
{
    const char *stated = log->spec->unit;
    if (!stated)
        return own_w;
    double stated_w = wy_power_unit_w(stated);
    for (const char *const *name = wy_power_unit_names; *name && own_w != stated_w; name++)
        if (wy_power_unit_w(*name) == own_w)
            wy_power_log_warn(log, "its readings say that they are in %s, but are taken as %s, as %s says", *name,
                              stated, wy_setting(log->spec->lead, "unit").text);
    return stated_w;
}

int wy_power_log_add_device(wy_power_log *log, wy_device device, GError **error)
{
    struct wy_power_log_work *work = log->work;
    if (work->devices->len == WY_MOST_DEVICES) {
        (void)wy_fail(error, "a file has at most %d devices; check %s, or add them up first", WY_MOST_DEVICES,
                      wy_setting(log->spec->lead, "device").text);
        return -1;
    }
    bool is_gpu = device.part == WY_GPU_PART || device.part == WY_GPU_SHARE;
    double spike_w = log->spec->spike_w > 0 ? log->spec->spike_w : SPIKE_W;
    wy_logged_device added = {g_strdup(wy_excerpt_of(device.name).text),
                              {device.part != WY_GPU_SHARE, is_gpu},
                              device.is_one_chip ? spike_w : WY_MOST_TRACE_W,
                              is_gpu && device.is_one_chip};
    g_array_append_val(work->devices, added);
    if (device.host)
        g_hash_table_add(work->hosts, g_strdup(device.host));
    work->has_gpu_sums |= is_gpu && !device.is_one_chip;
    log->gpus = work->has_gpu_sums ? 0 : log->gpus + is_gpu;
    log->hosts = (int)g_hash_table_size(work->hosts);
    log->devices[device.part]++;
    return (int)work->devices->len - 1;
}

static bool take_time(wy_power_log *log, wy_logged_device *device, int64_t time_us, GError **error)
{
    struct wy_power_log_work *work = log->work;
    if (device->times && time_us < device->row_us)
        return wy_fail(error, "makes time run backwards, by %g s; sort the rows by time%s%s",
                       (double)(device->row_us - time_us) / WY_MICROSECONDS_PER_SECOND,
                       log->uses & WY_USES_DATES ? ", or if the clocks were put back name their zone with " : "",
                       log->uses & WY_USES_DATES ? wy_setting(log->spec->lead, "timezone").text : "");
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
    wy_logged_device *own = &g_array_index(work->devices, wy_logged_device, device);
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
        wy_note_gap(
            work, (wy_longest_gap){time_us - own->read_us, line, own->name, line ? "before this one" : "at one point"});
    }
    own->readings++;
    own->zeros += power_w == 0;
    own->read_us = time_us;
    own->line = line;
    own->power_w = power_w;
    log->readings++;
    return true;
}
