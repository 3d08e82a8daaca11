#include "workloads/logs/log_builder.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/buffer.h"

enum { RADIX_BITS = 10, RADIX = 1 << RADIX_BITS, INDEX_BITS = 27 };
G_STATIC_ASSERT(WY_MOST_LOG_JOBS <= 1 << INDEX_BITS);
/* How far the starts and run times of a heterogeneous job's parts may differ. */
enum { MOST_PART_SKEW_S = 60 };

static bool fail_memory(GError **error)
{
    return wy_fail_system(error, "not enough memory for the log; keep only the jobs that are needed");
}

static bool keep_id(wy_log_builder *builder, const char *id, GError **error)
{
    char row[24];
    if (!*id) {
        g_snprintf(row, sizeof row, "%" PRId64, builder->log->rows);
        id = row;
    }
    size_t size = strlen(id) + 1, needed = builder->id_length + size;
    if (needed > UINT32_MAX)
        return wy_fail(error, "the ids take more than 4 GiB; set jobs.log.columns.id to none");
    if (!wy_reserve(&builder->log->ids, &builder->id_capacity, needed))
        return fail_memory(error);
    memcpy(builder->log->ids + builder->id_length, id, size);
    builder->id_length = needed;
    return true;
}

static wy_tick duration_ticks(double seconds)
{
    wy_tick ticks = seconds > 0 ? llround(seconds * WY_SECOND) : 0;
    return seconds > 0 ? CLAMP(ticks, 1, WY_LONGEST) : 0;
}

bool wy_log_builder_add(wy_log_builder *builder, const wy_log_entry *entry, GError **error)
{
    wy_job_log *log = builder->log;
    if (!wy_reserve(&log->records, &builder->record_capacity, log->count + 1))
        return fail_memory(error);
    if (builder->keeps_readings) {
        if (!wy_reserve(&log->readings, &builder->reading_capacity, log->count + 1))
            return fail_memory(error);
        log->readings[log->count] = entry->reading;
    }
    log->records[log->count++] = (wy_log_record){
        .size = entry->size,
        .nodes = (uint32_t)MIN(ceil(entry->size_in_gpus ? entry->nodes : entry->cores), UINT32_MAX),
        .id = (uint32_t)(entry->id ? builder->id_length + 1 : (size_t)log->rows),
        .kind = (uint16_t)entry->kind,
        .submit = llround(entry->submit_s * WY_SECOND),
        .wait = isnan(entry->wait_s) ? -1 : llround(MIN(entry->wait_s * WY_SECOND, WY_LONGEST)),
        .runtime = duration_ticks(entry->runtime_s),
        .limit = duration_ticks(entry->limit_s),
        .size_in_gpus = entry->size_in_gpus,
        .gives_only_cores = entry->gives_only_cores,
        .is_still_running = entry->is_still_running,
        .was_suspended = entry->was_suspended,
        .shares_gpu = entry->shares_gpu,
        .has_slices = entry->has_slices,
        .is_loose_part = entry->is_loose_part,
    };
    return !entry->id || keep_id(builder, entry->id, error);
}

bool wy_log_builder_join_part(wy_log_builder *builder, wy_log_entry *entry)
{
    const wy_job_log *log = builder->log;
    const char *plus = entry->id ? strchr(entry->id, '+') : NULL;
    if (!plus || g_str_equal(plus, "+0") || !log->count)
        return false;
    wy_log_record *last = &log->records[log->count - 1];
    if (strncmp(wy_job_log_id(log, last), entry->id, (size_t)(plus - entry->id) + 1) != 0)
        return false;
    double start_s = entry->submit_s + fmax(entry->wait_s, 0);
    entry->is_loose_part = builder->keeps_readings || last->kind != entry->kind ||
                           last->size_in_gpus != entry->size_in_gpus ||
                           fabs(wy_seconds(wy_log_start(last)) - start_s) > MOST_PART_SKEW_S ||
                           fabs(wy_seconds(last->runtime) - entry->runtime_s) > MOST_PART_SKEW_S ||
                           last->size + entry->size > WY_MOST_JOB_NODES;
    if (entry->is_loose_part)
        return false;
    last->size += entry->size;
    builder->joined_parts++;
    last->nodes = (uint32_t)MIN(last->nodes + ceil(entry->size_in_gpus ? entry->nodes : entry->cores), UINT32_MAX);
    return true;
}

/* One pass of a radix sort, on the digit at `shift`. */
static void sort_by_digit(const uint64_t *from, uint64_t *to, size_t count, int shift)
{
    size_t starts[RADIX + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(from[i] >> shift) % RADIX + 1]++;
    for (size_t digit = 1; digit < RADIX; digit++)
        starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[(from[i] >> shift) % RADIX]++] = from[i];
}

/* A radix sort keeps ties in row order, and is several times as fast as qsort on millions of rows. A key has the
 * record's index in its low bits, and room above them for 435 years of ticks. */
static bool order_by_submit(wy_job_log *log, GError **error)
{
    g_autofree uint64_t *keys = g_try_new(uint64_t, log->count);
    g_autofree uint64_t *spare = g_try_new(uint64_t, log->count);
    if (!keys || !spare)
        return wy_fail_system(error, "not enough memory to sort the log; sort it by submit time first");
    uint64_t all_bits = 0;
    for (size_t i = 0; i < log->count; i++) {
        keys[i] = (uint64_t)(log->records[i].submit - log->first_submit) << INDEX_BITS | i;
        all_bits |= keys[i];
    }
    for (int shift = INDEX_BITS; shift < 64 && all_bits >> shift; shift += 2 * RADIX_BITS) {
        sort_by_digit(keys, spare, log->count, shift);
        sort_by_digit(spare, keys, log->count, shift + RADIX_BITS);
    }
    for (size_t i = 0; i < log->count; i++)
        log->order[i] = (uint32_t)(keys[i] % (1 << INDEX_BITS));
    return true;
}

/* A job whose end the scheduler's database missed stays RUNNING for ever. Returns the node-ticks that it loses. */
static double end_if_runaway(wy_log_record *record)
{
    wy_tick runtime = record->runtime, limit = record->limit;
    if (!record->is_still_running || !limit || runtime <= limit + MAX(limit, WY_HOUR))
        return 0;
    record->runtime = limit;
    record->is_still_running = false;
    return (record->size_in_gpus ? MAX(record->nodes, 1) : record->size) * (double)(runtime - limit);
}

static void find_span(wy_job_log *log)
{
    wy_tick first = WY_NEVER, latest = -WY_NEVER;
    bool has_running = false;
    for (const wy_log_record *record = log->records; record < log->records + log->count; record++) {
        first = MIN(first, (wy_tick)record->submit);
        latest = MAX(latest, wy_log_start(record) + record->runtime);
        has_running |= record->is_still_running;
    }
    log->first_submit = first;
    log->last_end = has_running ? -WY_NEVER : latest;
    int64_t runaways = 0;
    double node_ticks = 0;
    for (wy_log_record *record = log->records; has_running && record < log->records + log->count; record++) {
        if (!record->runtime)
            record->runtime = CLAMP(latest - wy_log_start(record), 1, WY_LONGEST);
        double lost = end_if_runaway(record);
        runaways += lost > 0;
        node_ticks += lost;
        log->last_end = MAX(log->last_end, wy_log_start(record) + record->runtime);
    }
    if (runaways)
        g_ptr_array_add(
            log->warnings,
            g_strdup_printf("%" PRId64 " runaway jobs have no end and are far past their limit, so "
                            "they end at it, which takes off %.0f node-hours; see `sacctmgr show runawayjobs`",
                            runaways, node_ticks / WY_HOUR));
}

bool wy_log_finish(wy_job_log *log, GError **error)
{
    if (!log->count)
        return true;
    find_span(log);
    log->order = g_try_new(uint32_t, log->count);
    if (!log->order)
        return fail_memory(error);
    for (size_t i = 0; i < log->count; i++) {
        if (i && log->records[i].submit < log->records[i - 1].submit)
            return order_by_submit(log, error);
        log->order[i] = (uint32_t)i;
    }
    return true;
}
