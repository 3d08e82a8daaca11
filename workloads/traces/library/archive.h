/* The archive that Vercellino et al. published (DOI 10.7799/3025227), read as it is downloaded. */
#pragma once

#include "workloads/traces/library/library.h"
#include "workloads/traces/library/zip.h"

typedef struct {
    const char *path;
    const char *lead; /* of the settings that messages name, as wy_setting takes it */
    double max_gap_s; /* 0 for the default */
    /* Called for each run, with its notes for a library. Neither outlives the call. */
    bool (*take)(void *data, const wy_trace *trace, json_t *notes, GError **error);
    void *data;
    wy_zip_report *report; /* may be NULL */
    void *report_data;

    /* The import adds what it finds to these. */
    int64_t defects[WY_DEFECT_KINDS];
    GPtrArray *warnings; /* of char */
} wy_archive_import;

/* Reads every training and inference run. Fails if there is none. */
bool wy_archive_read(wy_archive_import *import, GError **error);
