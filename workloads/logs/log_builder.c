#include "workloads/logs/log_builder.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/buffer.h"

enum { RADIX_BITS = 10, RADIX = 1 << RADIX_BITS, INDEX_BITS = 27 };
G_STATIC_ASSERT(WY_MOST_LOG_JOBS <= 1 << INDEX_BITS);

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
    };
    return !entry->id || keep_id(builder, entry->id, error);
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

static wy_tick start_of(const wy_log_record *record)
{
    wy_tick submit = record->submit, wait = record->wait;
    return submit + MAX(wait, 0);
}

static void find_span(wy_job_log *log)
{
    wy_tick latest = -WY_NEVER;
    log->first_submit = WY_NEVER;
    for (const wy_log_record *record = log->records; record < log->records + log->count; record++) {
        log->first_submit = MIN(log->first_submit, (wy_tick)record->submit);
        latest = MAX(latest, start_of(record) + record->runtime);
    }
    log->last_end = latest;
    for (wy_log_record *record = log->records; record < log->records + log->count; record++)
        if (!record->runtime) {
            record->runtime = CLAMP(latest - start_of(record), 1, WY_LONGEST);
            log->last_end = MAX(log->last_end, start_of(record) + record->runtime);
        }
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

static const char *id_of(const wy_job_log *log, const wy_log_record *record)
{
    return log->ids + (record->id - 1);
}

/* The place in `seen` of a record with the same id and wait, or NULL with `key` set to a free one. */
static uint32_t *find_duplicate(const wy_job_log *log, GHashTable *seen, const wy_log_record *record, guint *key)
{
    for (*key = g_str_hash(id_of(log, record)) + (guint)record->wait * 2654435761U;; ++*key) {
        uint32_t *place = g_hash_table_lookup(seen, GUINT_TO_POINTER(*key));
        const wy_log_record *other = place ? &log->records[*place] : NULL;
        if (!other || (other->wait == record->wait && g_str_equal(id_of(log, other), id_of(log, record))))
            return place;
    }
}

void wy_log_drop_duplicates(wy_job_log *log)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL); /* the places of one submit time */
    size_t kept = 0;
    for (size_t place = 0; place < log->count; place++) {
        __builtin_prefetch(wy_job_log_at(log, MIN(place + 16, log->count - 1)));
        const wy_log_record *record = wy_job_log_at(log, place);
        bool follows = kept && wy_job_log_at(log, kept - 1)->submit == record->submit;
        bool leads = place + 1 < log->count && wy_job_log_at(log, place + 1)->submit == record->submit;
        if (leads && !follows)
            g_hash_table_remove_all(seen);
        guint key = 0;
        uint32_t *duplicate = leads || follows ? find_duplicate(log, seen, record, &key) : NULL;
        if (duplicate) {
            if (record->runtime > log->records[*duplicate].runtime)
                *duplicate = log->order[place];
            continue;
        }
        if (leads)
            g_hash_table_insert(seen, GUINT_TO_POINTER(key), &log->order[kept]);
        log->order[kept++] = log->order[place];
    }
    log->skipped[WY_SKIP_DUPLICATE] = (int64_t)(log->count - kept);
    log->count = kept;
}
