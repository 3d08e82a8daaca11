/* Sorts the records of a log into kinds as it is read. Records are of one kind if they name the same trace and pool,
 * and their partition and name match the same rules. A record then holds only the number of its kind, and no text. */
#pragma once

#include "sim/scenario/jobs/log_keys.h"

enum { WY_MOST_LOG_RULES = 256 };

typedef struct {
    char *trace, *pool; /* that its records name; NULL for none */
    int64_t line;       /* of its first record */
    /* The numbers of the rules that may apply, depending on a job's size, in order. The last always applies: it is a
     * rule that sets no size, or the count of rules, which stands for none. */
    GArray *rules; /* of int */
} wy_log_kind;

typedef struct wy_log_kinds wy_log_kinds;

/* Checks the rules, and starts with no kind. It does not borrow the keys. */
wy_log_kinds *wy_log_kinds_new(const wy_log_keys *stated, GError **error);
void wy_log_kinds_free(wy_log_kinds *kinds);

/* The `classify` of a wy_job_log_file, whose `data` is the kinds. */
bool wy_log_kinds_classify(void *data, const wy_log_job_names *names, int *kind, GError **error);

/* The kinds found so far. */
size_t wy_log_kinds_count(const wy_log_kinds *kinds);
const wy_log_kind *wy_log_kinds_at(const wy_log_kinds *kinds, size_t kind);

/* Warns of each entry of `partitions` that no record had. */
void wy_log_kinds_warn(const wy_log_kinds *kinds, wy_result *notes);
