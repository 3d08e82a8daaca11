#include "workloads/traces/warnings.h"

#include "workloads/traces/recording.h"

#include <inttypes.h>

/* Loggers never start and stop together, so only a larger loss is worth a word. */
#define LEAST_SHARED 0.95

const char wy_one_second_means_warning[] =
    "its GPU readings are one-second means on an H100 and most other GPUs since Ampere, so swings within a second are "
    "understated; record power.draw.instant or DCGM field 157 to see them";

char *wy_defect_text(const int64_t defects[WY_DEFECT_KINDS])
{
    static const struct {
        const char *one, *many, *remedy;
    } kinds[WY_DEFECT_KINDS] = {
        [WY_MISSING] = {"missing reading", "missing readings", "the one before holds"},
        [WY_SPIKE] = {"counter spike", "counter spikes", "the reading before holds"},
        [WY_REPEAT] = {"repeated timestamp", "repeated timestamps", "the later reading counts"},
        [WY_CUT_LINE] = {"last line cut short", "last lines cut short", "left out"},
        [WY_DROPOUT] = {"device that drops out", "devices that drop out", "the last reading holds"},
        [WY_LONG_GAP] = {"long gap", "long gaps", "the reading before holds"},
    };
    GString *text = g_string_new(NULL);
    for (int kind = 0; kind < WY_DEFECT_KINDS; kind++)
        if (defects[kind])
            g_string_append_printf(text, "%s%" PRId64 " %s (%s)", text->len ? ", " : "it has ", defects[kind],
                                   defects[kind] == 1 ? kinds[kind].one : kinds[kind].many, kinds[kind].remedy);
    return g_string_free(text, !text->len);
}

#define warn(recording, ...) g_ptr_array_add((recording)->warnings, g_strdup_printf(__VA_ARGS__))

static void warn_of_coverage(wy_recording *recording)
{
    const wy_trace_file *spec = recording->spec;
    guint with_gpus = 0, with_cpus = 0, at_wall = 0;
    for (guint i = 0; i < recording->logs->len; i++) {
        at_wall += wy_recording_log(recording, i)->is_at_wall;
        with_gpus += wy_recording_log(recording, i)->devices[WY_GPU_PART] > 0;
        with_cpus += wy_recording_log(recording, i)->devices[WY_CPU_PART] > 0;
    }
    if (recording->lacks_gpus)
        warn(recording, "it holds only CPUs; name the logs of the GPUs too");
    else if (with_gpus && with_cpus && with_gpus != with_cpus)
        warn(recording, "%u of its files hold GPUs and %u hold CPUs, so a node's log seems to be missing", with_gpus,
             with_cpus);
    if (recording->boundary == WY_GPU && spec->boundary > WY_GPU)
        warn(recording, "it holds only GPUs, but %s says %s; remove that, so that a pool can add the rest",
             wy_setting(spec->lead, "boundary").text, wy_boundary_names[spec->boundary]);
    if (recording->boundary == WY_WALL && spec->boundary != WY_BOUNDARY_UNSTATED && spec->boundary != WY_WALL)
        warn(recording, "it was measured at the wall, but %s says %s; remove that, or a pool adds the rest again",
             wy_setting(spec->lead, "boundary").text, wy_boundary_names[spec->boundary]);
    if (at_wall && at_wall < recording->logs->len)
        warn(recording,
             "only %u of its files were measured at the wall; if the others are of the same nodes, they count twice",
             at_wall);
    if (with_cpus && spec->boundary == WY_GPU)
        warn(recording, "its power includes CPUs, but %s says gpu; remove that, or leave the CPUs out",
             wy_setting(spec->lead, "boundary").text);
}

/* The logs of a job's nodes often have the same to say. */
static void take_warnings(wy_recording *recording, const wy_power_log *log)
{
    for (guint i = 0; i < log->warnings->len; i++)
        if (!g_ptr_array_find_with_equal_func(recording->warnings, log->warnings->pdata[i], g_str_equal, NULL))
            warn(recording, "%s", (const char *)log->warnings->pdata[i]);
}

void wy_recording_add_warnings(wy_recording *recording)
{
    bool holds_means = false;
    int64_t first_us = INT64_MAX, end_us = INT64_MIN;
    for (guint i = 0; i < recording->logs->len; i++) {
        const wy_power_log *log = wy_recording_log(recording, i);
        holds_means |= log->holds_means;
        take_warnings(recording, log);
        first_us = MIN(first_us, log->first_us);
        end_us = MAX(end_us, log->end_us);
    }
    double whole_s = (double)(end_us - first_us) / WY_MICROSECONDS_PER_SECOND;
    if (wy_recording_seconds(recording) < LEAST_SHARED * whole_s)
        warn(recording, "its devices share only %.6g of the %.6g s that were logged; the rest is left out",
             wy_recording_seconds(recording), whole_s);
    if (holds_means)
        warn(recording, "%s", wy_one_second_means_warning);
    warn_of_coverage(recording);
}
