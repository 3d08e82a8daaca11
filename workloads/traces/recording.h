/* A recording: the logs of one job, in any of the formats that docs/how-to/traces.md lists, summed over the span that
 * they share. */
#pragma once

#include "core/result.h"
#include "readers/table/bytes.h"
#include "workloads/traces/power_log.h"

typedef struct {
    const wy_trace_file *spec; /* borrowed */
    GPtrArray *logs;           /* of wy_power_log */
    GPtrArray *kept;           /* of wy_kept: the readings of those that are still open */
    wy_power_sum sum;

    /* Once it is closed: */
    int nodes, gpus; /* as a trace has them */
    wy_boundary boundary;
    bool has_gpu_part;
    bool lacks_gpus; /* it holds only CPUs */
    int64_t defects[WY_DEFECT_KINDS];
    GPtrArray *warnings; /* of char: what was assumed or left out, each a sentence that names no trace */
    wy_result *notes;    /* the keys that are redundant */
} wy_recording;

/* Reads the spec's files, and closes the recording. */
wy_recording *wy_recording_read(const wy_trace_file *spec, GError **error);
void wy_recording_free(wy_recording *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_recording, wy_recording_free)

/* The same in steps, for logs that are not files. Add at least one. */
wy_recording *wy_recording_new(const wy_trace_file *spec);
bool wy_recording_add(wy_recording *recording, const wy_input *input, GError **error);
bool wy_recording_close(wy_recording *recording, GError **error);

/* For wy_recording_close: warns of what the logs show, before the spec's nodes, GPUs and boundary replace theirs. */
void wy_recording_add_warnings(wy_recording *recording);

/* The trace of a closed recording, with the spec's name and loop. The caller frees it. */
wy_trace *wy_recording_trace(const wy_recording *recording, GError **error);
/* A trace of [from_us, to_us) within the shared span, which loops whole. The caller frees it. */
wy_trace *wy_recording_cut(const wy_recording *recording, int64_t from_us, int64_t to_us, const char *name,
                           GError **error);

static inline const wy_power_log *wy_recording_log(const wy_recording *recording, size_t index)
{
    return recording->logs->pdata[index];
}

/* The length of the shared span, before it is rounded up to a tick. */
static inline double wy_recording_seconds(const wy_recording *recording)
{
    return (double)(recording->sum.to_us - recording->sum.from_us) / WY_MICROSECONDS_PER_SECOND;
}
