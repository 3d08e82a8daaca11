/* A library: traces in one HDF5 file, with where they came from. docs/how-to/traces.md describes the layout. */
#pragma once

#include <jansson.h>

#include "workloads/traces/recording.h"

/* The number of the layout. Later versions of wattyear read every earlier one. */
enum { WY_LIBRARY_FORMAT = 1, WY_LONGEST_TRACE_NAME = 255 };

/* The names in a library's file. They can never change. */
#define WY_LIBRARY_FORMAT_ATTRIBUTE "wattyear_trace_library_format"
#define WY_LIBRARY_INDEX "index"
#define WY_LIBRARY_TRACES "traces"
#define WY_LIBRARY_POWER "power_w"
#define WY_LIBRARY_GPU_POWER "gpu_power_w"

/* What the index says of one trace. Its pointers are valid as long as the library. */
typedef struct {
    wy_trace about;    /* without samples */
    const char *group; /* runs within the workload that one name stands for, as llama2_70b_lora_16n; or "" */
    const char *kind;  /* of an inference run's requests, "code" or "conversation"; or "" */
    double energy_j, peak_w;
    json_t *record; /* all that the index holds of it */
} wy_library_entry;

/* The index of a library. It holds no file open and does not change, so threads may share it. */
typedef struct wy_library wy_library;

wy_library *wy_library_open(const char *path, GError **error);
void wy_library_free(wy_library *library);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_library, wy_library_free)

/* The entries are in the order of their names. */
size_t wy_library_count(const wy_library *library);
const wy_library_entry *wy_library_at(const wy_library *library, size_t index);

/* The indices, as size_t, of the trace called `name`, or else of all whose names start with `name` and an underscore.
 * Such a prefix must include the whole workload. The caller frees the array, which may be empty. */
GArray *wy_library_find(const wy_library *library, const char *name);

/* Adds the counts of defects that were found when the entry was imported to `defects`. */
void wy_library_add_defects(const wy_library_entry *entry, int64_t defects[WY_DEFECT_KINDS]);
/* Warning number `index` of that import, or NULL after the last. */
const char *wy_library_warning(const wy_library_entry *entry, size_t index);

/* The trace with its samples. The caller frees it. */
wy_trace *wy_library_read(const wy_library *library, size_t index, GError **error);

/* A library that is being written. */
typedef struct wy_library_writer wy_library_writer;

/* Overwrites `path` in place, so give it a temporary one. */
wy_library_writer *wy_library_create(const char *path, GError **error);
/* Adds a trace under a valid name that is not there yet. The index also keeps what the object `notes` holds, such as
 * `group`, `kind` and `files`. */
bool wy_library_put(wy_library_writer *writer, const wy_trace *trace, json_t *notes, GError **error);
/* Finishes the file. The handle must still be freed. */
bool wy_library_finish(wy_library_writer *writer, GError **error);
void wy_library_writer_free(wy_library_writer *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_library_writer, wy_library_writer_free)

/* The notes for wy_library_put on a closed recording: its files with their checksums, its defects (stored as `dirty`)
 * and its warnings (stored as `remarks`). The caller frees them. */
json_t *wy_library_notes(const wy_recording *recording);
