/* Sorts the records of a log, as it is read, by all that their words mean to the scenario. A record then needs to hold
 * only the number of its kind. */
#pragma once

#include "sim/scenario/jobs/log_keys.h"

enum { WY_MOST_LOG_RULES = 256 };

typedef struct {
    char *trace;  /* that its records name; NULL for none */
    int64_t line; /* of the first */
    /* The rules whose partition and name it meets, in order, up to one that sets no size. Otherwise the last is the
     * number of rules, which stands for none. */
    GArray *rules; /* of int */
} wy_log_kind;

typedef struct wy_log_kinds wy_log_kinds;

wy_log_kinds *wy_log_kinds_new(const wy_log_keys *stated, GError **error);
void wy_log_kinds_free(wy_log_kinds *kinds);

/* The `classify` of a wy_job_log_file, whose `data` is the kinds. */
bool wy_log_kinds_classify(void *data, const wy_log_job_names *words, int *kind, GError **error);

size_t wy_log_kinds_count(const wy_log_kinds *kinds);
const wy_log_kind *wy_log_kinds_at(const wy_log_kinds *kinds, size_t kind);

/* Warns of each entry of `partitions` that no record had. */
void wy_log_kinds_note(const wy_log_kinds *kinds, wy_result *notes);
