/* Joins the records of one run of a job, which dumps of several spans each hold, whole or truncated to their span. */
#include <string.h>

#include "workloads/logs/log_builder.h"

/* A dump may end a second before the next begins. */
#define MOST_GAP WY_SECOND

static wy_tick end_of(const wy_log_record *record)
{
    return wy_log_start(record) + record->runtime;
}

static int by_id_and_start(const void *a, const void *b, void *data)
{
    const wy_job_log *log = data;
    const wy_log_record *first = &log->records[*(const uint32_t *)a], *second = &log->records[*(const uint32_t *)b];
    int order = strcmp(wy_job_log_id(log, first), wy_job_log_id(log, second));
    return order ? order : (first->wait > second->wait) - (first->wait < second->wait);
}

/* Returns whether `kept` now stands for `other` too, which starts no earlier. */
static bool join(const wy_job_log *log, wy_log_record *kept, const wy_log_record *other)
{
    bool goes_on = wy_log_start(other) <= end_of(kept) + MOST_GAP && other->size == kept->size;
    if (!g_str_equal(wy_job_log_id(log, kept), wy_job_log_id(log, other)) || (other->wait != kept->wait && !goes_on))
        return false;
    if (end_of(other) <= end_of(kept))
        return true;
    wy_log_record joined = *other;
    joined.wait = kept->wait;
    joined.runtime = MIN(end_of(other) - wy_log_start(kept), WY_LONGEST);
    if (log->readings) { /* a truncated record still has the energy of the whole job */
        wy_log_reading *reading = &log->readings[kept - log->records], later = wy_job_log_reading(log, other);
        later.job_w =
            (float)(fmax((double)reading->job_w * (double)kept->runtime, (double)later.job_w * (double)other->runtime) /
                    (double)joined.runtime);
        *reading = later;
    }
    *kept = joined;
    return true;
}

/* Of `count` records with one submit time, takes the run time from those that others come to stand for. */
static void join_group(wy_job_log *log, const uint32_t *order, size_t count, GHashTable *seen)
{
    g_hash_table_remove_all(seen);
    size_t unique = 0;
    while (unique < count && g_hash_table_add(seen, (char *)wy_job_log_id(log, &log->records[order[unique]])))
        unique++;
    if (unique == count)
        return;
    g_autofree uint32_t *sorted = g_memdup2(order, count * sizeof *order);
    g_qsort_with_data(sorted, (gint)count, sizeof *sorted, by_id_and_start, log);
    wy_log_record *kept = &log->records[sorted[0]];
    for (size_t i = 1; i < count; i++) {
        wy_log_record *other = &log->records[sorted[i]];
        if (join(log, kept, other))
            other->runtime = 0;
        else
            kept = other;
    }
}

void wy_log_join_duplicates(wy_job_log *log)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    size_t kept = 0;
    for (size_t from = 0, to; from < log->count; from = to) {
        __builtin_prefetch(wy_job_log_at(log, MIN(from + 16, log->count - 1)));
        for (to = from + 1; to < log->count && wy_job_log_at(log, to)->submit == wy_job_log_at(log, from)->submit;)
            to++;
        if (to > from + 1)
            join_group(log, log->order + from, to - from, seen);
        for (size_t place = from; place < to; place++)
            if (wy_job_log_at(log, place)->runtime)
                log->order[kept++] = log->order[place];
    }
    log->skipped[WY_SKIP_DUPLICATE] = (int64_t)(log->count - kept);
    log->count = kept;
}
