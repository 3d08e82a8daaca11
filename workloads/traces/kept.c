#include "workloads/traces/kept.h"

#include <math.h>
#include <string.h>

#include "core/buffer.h"
#include "core/stairs.h"
#include "readers/excerpt.h"

/* Instant readings are preferred where there are nearly as many of them. */
#define LEAST_INSTANT_SHARE 0.9
enum { MOST_LISTED = 3 };

typedef struct {
    int64_t time_us;
    double power_w;
} reading;

struct wy_kept_series {
    char *metric;
    bool holds_means;
    reading *readings;
    size_t count, capacity, valid;
};

typedef struct {
    char *name, *host;
    wy_series_label label; /* its texts are those above */
    wy_kept_series usual, instant;
} kept_device;

struct wy_kept {
    int64_t first_us, last_us;
    wy_power_log *log;
    GPtrArray *devices;
    GHashTable *by_name;
};

static void free_device(void *item)
{
    kept_device *own = item;
    g_free(own->usual.metric);
    g_free(own->usual.readings);
    g_free(own->instant.metric);
    g_free(own->instant.readings);
    g_free(own->name);
    g_free(own->host);
    g_free(own);
}

wy_kept *wy_kept_new(wy_power_log *log)
{
    wy_kept *kept = g_new(wy_kept, 1);
    *kept = (wy_kept){INT64_MAX, INT64_MIN, log, g_ptr_array_new_with_free_func(free_device),
                      g_hash_table_new(g_str_hash, g_str_equal)};
    return kept;
}

void wy_kept_free(wy_kept *kept)
{
    if (!kept)
        return;
    g_hash_table_unref(kept->by_name);
    g_ptr_array_unref(kept->devices);
    g_free(kept);
}

wy_power_log *wy_kept_log(const wy_kept *kept)
{
    return kept->log;
}

bool wy_kept_is_empty(const wy_kept *kept)
{
    return !kept->devices->len;
}

wy_kept_series *wy_kept_series_of(wy_kept *kept, wy_series_label label, GError **error)
{
    kept_device *own = g_hash_table_lookup(kept->by_name, label.device.name);
    if (!own && kept->devices->len == WY_MOST_DEVICES)
        return wy_fail(error, "%s: a file has at most %d devices; add them up first", kept->log->name, WY_MOST_DEVICES);
    if (!own) {
        own = g_new(kept_device, 1);
        *own = (kept_device){g_strdup(label.device.name), .label = label};
        own->label.device.name = own->name;
        g_ptr_array_add(kept->devices, own);
        g_hash_table_insert(kept->by_name, own->name, own);
    }
    /* Where a host has several names, all its GPUs come to the same one. */
    if (label.device.host && (!own->host || strcmp(label.device.host, own->host) < 0)) {
        g_free(own->host);
        own->host = g_strdup(label.device.host);
    }
    own->label.device.host = own->host;
    wy_kept_series *series = label.is_instant ? &own->instant : &own->usual;
    series->metric = series->metric ? series->metric : g_strdup(wy_excerpt_of(label.metric).text);
    series->holds_means |= label.holds_means;
    return series;
}

bool wy_kept_add(wy_kept *kept, wy_kept_series *series, int64_t time_us, double power_w, GError **error)
{
    if (!wy_reserve(&series->readings, &series->capacity, series->count + 1))
        return wy_fail_system(error, "%s: not enough memory for its readings", kept->log->name);
    series->readings[series->count++] = (reading){time_us, power_w};
    series->valid += power_w >= 0 && power_w <= WY_MOST_TRACE_W;
    kept->first_us = MIN(kept->first_us, time_us);
    kept->last_us = MAX(kept->last_us, time_us);
    return true;
}

static bool move_series(wy_kept *to, const kept_device *own, const wy_kept_series *from, GError **error)
{
    wy_series_label label = {own->label.device, own->label.is_unique, from->metric, from == &own->instant,
                             from->holds_means};
    wy_kept_series *series = from->metric ? wy_kept_series_of(to, label, error) : NULL;
    for (size_t i = 0; series && i < from->count; i++)
        if (!wy_kept_add(to, series, from->readings[i].time_us, from->readings[i].power_w, error))
            return false;
    return series || !from->metric;
}

/* Only a UUID is sure to mean the same device in two files. Another name does if they are mostly of different times. */
static wy_kept *find_earlier_page(GHashTable *holders, const wy_kept *page)
{
    for (guint i = 0; i < page->devices->len; i++) {
        const kept_device *own = page->devices->pdata[i];
        wy_kept *holder = g_hash_table_lookup(holders, own->name);
        if (holder &&
            (own->label.is_unique || holder->last_us - page->first_us <=
                                         MIN(page->last_us - page->first_us, page->first_us - holder->first_us) / 2))
            return holder;
    }
    return NULL;
}

static int by_start(const void *a, const void *b)
{
    return wy_by_leading_time(*(wy_kept *const *)a, *(wy_kept *const *)b);
}

bool wy_kept_join_pages(GPtrArray *files, GError **error)
{
    g_autoptr(GPtrArray) pages = g_ptr_array_new();
    for (guint i = 0; i < files->len; i++) {
        wy_kept *file = files->pdata[i];
        if (file->log->format == WY_PROMETHEUS && file->first_us <= file->last_us)
            g_ptr_array_add(pages, file);
    }
    g_ptr_array_sort(pages, by_start);
    g_autoptr(GHashTable) holders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < pages->len; i++) {
        wy_kept *page = pages->pdata[i], *earlier = find_earlier_page(holders, page);
        for (guint j = 0; j < page->devices->len; j++) {
            const kept_device *own = page->devices->pdata[j];
            g_hash_table_insert(holders, g_strdup(own->name), earlier ? earlier : page);
            if (earlier &&
                (!move_series(earlier, own, &own->usual, error) || !move_series(earlier, own, &own->instant, error)))
                return false;
        }
        if (!earlier)
            continue;
        page->log->first_us = page->first_us;
        page->log->end_us = page->last_us;
        page->log->columns = g_strdup("a further page");
        g_ptr_array_remove(files, page);
    }
    return true;
}

static int by_time_and_power(const void *a, const void *b)
{
    const reading *one = a, *other = b;
    int order = wy_by_leading_time(a, b);
    double one_w = isnan(one->power_w) ? -INFINITY : one->power_w;
    double other_w = isnan(other->power_w) ? -INFINITY : other->power_w;
    return order ? order : (one_w > other_w) - (one_w < other_w);
}

/* Readings that are in order keep it, so that the later of two at one time counts. */
static void sort_readings(wy_kept_series *series)
{
    for (size_t i = 1; i < series->count; i++)
        if (series->readings[i].time_us < series->readings[i - 1].time_us) {
            qsort(series->readings, series->count, sizeof *series->readings, by_time_and_power);
            return;
        }
}

/* Lowers `*shortest_us` to the shortest time between two changes of the device's power. */
static bool put_device(wy_power_log *log, const kept_device *own, const wy_kept_series *series, int64_t *shortest_us,
                       GError **error)
{
    int device = wy_power_log_add_device(log, own->label.device, error);
    if (device < 0)
        return wy_fail_within(error, "%s: ", log->name);
    const reading *changed = NULL;
    for (size_t i = 0; i < series->count; i++) {
        const reading *at = &series->readings[i];
        bool is_same_time = i && at->time_us == at[-1].time_us;
        if (is_same_time && at->power_w == at[-1].power_w && log->format == WY_PROMETHEUS)
            continue; /* as where pages meet, or a GPU has a series for each MIG instance */
        if (!wy_power_log_put(log, device, at->time_us, at->power_w, 0, error))
            return wy_fail_within(error, "%s: the time %.3f ", log->name,
                                  (double)at->time_us / WY_MICROSECONDS_PER_SECOND);
        if (i && !is_same_time && islessgreater(at->power_w, at[-1].power_w)) {
            *shortest_us = changed ? MIN(*shortest_us, at->time_us - changed->time_us) : *shortest_us;
            changed = at;
        }
    }
    return true;
}

bool wy_kept_put(wy_kept *kept, GError **error)
{
    wy_power_log *log = kept->log;
    g_autoptr(GPtrArray) metrics = g_ptr_array_new();
    int64_t shortest_us = INT64_MAX;
    for (guint i = 0; i < kept->devices->len; i++) {
        kept_device *own = kept->devices->pdata[i];
        bool is_instant =
            own->instant.metric && (double)own->instant.valid >= LEAST_INSTANT_SHARE * (double)own->usual.valid;
        wy_kept_series *series = is_instant ? &own->instant : &own->usual;
        sort_readings(series);
        if (!put_device(log, own, series, &shortest_us, error))
            return false;
        log->holds_means |= series->holds_means;
        if (metrics->len <= MOST_LISTED &&
            !g_ptr_array_find_with_equal_func(metrics, series->metric, g_str_equal, NULL))
            g_ptr_array_add(metrics, metrics->len < MOST_LISTED ? series->metric : "...");
    }
    g_ptr_array_add(metrics, NULL);
    log->columns = g_strjoinv(" + ", (char **)metrics->pdata);
    if (log->format == WY_PROMETHEUS && shortest_us < INT64_MAX)
        log->renewed_s = (double)shortest_us / WY_MICROSECONDS_PER_SECOND;
    return true;
}
