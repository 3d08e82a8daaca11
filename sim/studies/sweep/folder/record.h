/* What is kept of one run: its figures and warnings, or why it failed. A record is JSON, and names its sweep. */
#pragma once

#include "sim/studies/sweep/plan.h"

/* In a study of uncertainty, a record has each month's peak as a figure of this name, followed by the month. */
#define WY_MONTHLY_PEAK "monthly_peak_kw."

typedef struct {
    GArray *figures;     /* of wy_figure, without provenance or help; none if the run failed */
    wy_result *notes;    /* its warnings */
    const char *failure; /* NULL if the run finished */
    json_t *json;        /* holds the strings */
} wy_record;

/* The record of `result`, or if that is NULL, of `failure`. The caller frees it. */
char *wy_record_text(const wy_plan *plan, size_t run, const wy_result *result, const char *failure);

/* NULL if the file is missing or damaged, or is not the record of that run of that sweep. */
wy_record *wy_record_read(const char *path, const wy_plan *plan, size_t run);
void wy_record_free(wy_record *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_record, wy_record_free)

/* Whether the file is a record of some sweep other than `plan`. */
bool wy_record_is_of_other_sweep(const char *path, const wy_plan *plan);
