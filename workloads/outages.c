#include "workloads/outages.h"

#include <jansson.h>
#include <math.h>

#include "core/stairs.h"
#include "readers/time/times.h"

enum { MOST_JSON_BYTES = 64 << 20 };

/* A number of seconds from here on is a date, counted from 1970 (2001-09-09), and no time from the period's start. */
#define FIRST_EPOCH_SECONDS 1e9

static wy_tick ticks_of(double seconds)
{
    return llround(CLAMP(seconds * WY_SECOND, -(double)WY_LONGEST, (double)WY_LONGEST));
}

/* The column that is named `word`, or whose name begins with that word, as start_s and "Start (UTC)" do. */
static int column_of(const char *const *names, const char *word)
{
    int column = wy_column_among(names, word);
    for (int i = 0; column == WY_NO_COLUMN && names[i]; i++)
        if (!g_ascii_strncasecmp(names[i], word, strlen(word)) && !g_ascii_islower(names[i][strlen(word)]))
            column = i;
    return column;
}

static bool check_header(G_GNUC_UNUSED void *data, const char *const *names, GError **error)
{
    if (column_of(names, "start") != WY_NO_COLUMN && column_of(names, "end") != WY_NO_COLUMN)
        return true;
    return wy_fail(error, "there is no column \"%s\"; give each failure a row with its start and its end",
                   column_of(names, "start") == WY_NO_COLUMN ? "start" : "end");
}

/* A spreadsheet's date that has lost its format is a count of days, which could pass for seconds. It is finer than a
 * tick, and as a date it lies within the period. */
static bool is_serial_date(double number, const wy_period *period)
{
    double days = number - WY_SERIAL_DATE_1970 - (double)period->start_utc / WY_DAY;
    return days > -1 && days < (double)period->length / WY_DAY + 1 && fabs(remainder(number * WY_SECOND, 1)) > 1e-6;
}

static bool read_time(const wy_table *table, wy_times *times, int column, const wy_period *period, wy_tick *tick,
                      GError **error)
{
    double seconds = INFINITY;
    bool has_unit = true;
    if (!wy_times_is_date(times, column) && !wy_times_number(times, column, &seconds, &has_unit, error))
        return false;
    if (!has_unit && is_serial_date(seconds, period))
        return wy_fail_cell(
            error, table, column,
            "may be a spreadsheet's date that has lost its format; save it as a date, or set time_unit: s");
    wy_moment moment = {0};
    if (seconds >= FIRST_EPOCH_SECONDS && !wy_times_moment(times, column, &moment, error))
        return false;
    *tick = seconds < FIRST_EPOCH_SECONDS ? ticks_of(seconds) : wy_moment_utc(&moment) - period->start_utc;
    return true;
}

/* Returns the checksum, or NULL. */
static char *read_table(const wy_file_keys *keys, wy_bytes *bytes, const wy_period *period, GArray *outages,
                        wy_result *notes, GError **error)
{
    wy_table_spec spec = {.input = {keys->file, .opened = bytes}, .check_header = check_header};
    g_autoptr(wy_table) table = wy_table_open(&spec, error);
    if (!table)
        return NULL;
    g_autoptr(wy_times) times = wy_times_new(table, keys);
    int start = column_of(wy_table_names(table), "start"), end = column_of(wy_table_names(table), "end");
    while (wy_table_next(table, error)) {
        wy_outage outage = {.end = WY_LONGEST};
        if (!read_time(table, times, start, period, &outage.start, error) ||
            (!wy_table_is_missing(table, end) && !read_time(table, times, end, period, &outage.end, error)))
            return NULL;
        if (outage.end < outage.start && !wy_table_is_missing(table, end))
            return wy_fail_cell(error, table, end, "is before the start; a failure ends when its node is back");
        if (g_array_append_val(outages, outage)->len > WY_MOST_FAILURES)
            return wy_fail_row(error, table, "there are over %.0e failures; keep those of the period",
                               WY_MOST_FAILURES);
    }
    if (!wy_table_ended(table))
        return NULL;
    wy_times_mention_keys(times, notes);
    if (wy_times_warning(times))
        wy_result_warn(notes, "%s", wy_times_warning(times));
    return g_strdup(wy_table_sha256(table));
}

static json_t *load_json(const char *file, wy_bytes *bytes, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    char block[1 << 14];
    gssize count;
    while ((count = wy_bytes_read(bytes, block, sizeof block, error)) > 0)
        if (g_string_append_len(text, block, count)->len > MOST_JSON_BYTES)
            return wy_fail(error, "%s is over %d MiB; give the failures as a table of start and end", file,
                           MOST_JSON_BYTES >> 20);
    if (count < 0)
        return NULL;
    json_error_t cause;
    size_t skipped = (size_t)(strchr(text->str, '[') - text->str);
    json_t *events = json_loadb(text->str + skipped, text->len - skipped, 0, &cause);
    return events
               ? events
               : wy_fail(error, "%s: this is not JSON (%s, at line %d); export it again", file, cause.text, cause.line);
}

/* `open` has, for each node and type of fault, a GQueue of the indices of the outages that have not ended. */
static bool take_event(const json_t *event, GHashTable *open, GArray *outages, GError **error)
{
    const char *type = json_string_value(json_object_get(event, "event_type"));
    const json_t *days = json_object_get(event, "event_time");
    bool starts = !g_strcmp0(type, "fault_start");
    if (!json_is_number(days) || !json_object_get(event, "node_id") || (!starts && g_strcmp0(type, "fault_end")))
        return wy_fail(error,
                       "it needs a node_id, an event_time in days, and an event_type of fault_start or fault_end");
    json_auto_t *pair = json_pack("[OO?]", json_object_get(event, "node_id"), json_object_get(event, "fault_type"));
    char *key = json_dumps(pair, JSON_SORT_KEYS);
    GQueue *own = g_hash_table_lookup(open, key);
    if (own)
        free(key);
    else
        g_hash_table_insert(open, key, own = g_queue_new());

    wy_tick at = ticks_of(json_number_value(days) * wy_seconds(WY_DAY));
    if (starts) {
        g_queue_push_tail(own, GUINT_TO_POINTER(outages->len));
        g_array_append_vals(outages, &(wy_outage){at, WY_LONGEST}, 1);
        return true;
    }
    wy_outage *outage =
        own->length ? &g_array_index(outages, wy_outage, GPOINTER_TO_UINT(g_queue_pop_head(own))) : NULL;
    if (!outage || at < outage->start)
        return wy_fail(error, "it ends a fault that has not started; sort the events by time, or remove it");
    outage->end = at;
    return true;
}

static char *read_events(const wy_file_keys *keys, wy_bytes *bytes, GArray *outages, GError **error)
{
    if (!wy_selection_check_no_rows(wy_bytes_selection(bytes), keys->file, error))
        return NULL;
    if (keys->timezone || keys->date_order != WY_DATES_UNSTATED || keys->time_unit >= 0)
        return wy_fail(error, "%s counts days from the period's start; remove timezone, date_order and time_unit",
                       keys->file);
    json_auto_t *events = load_json(keys->file, bytes, error);
    g_autoptr(GHashTable) open = g_hash_table_new_full(g_str_hash, g_str_equal, free, (GDestroyNotify)g_queue_free);
    for (size_t i = 0; i < json_array_size(events); i++)
        if (!take_event(json_array_get(events, i), open, outages, error))
            return wy_fail_within(error, "%s: event %zu: ", keys->file, i + 1);
    return events ? g_strdup(wy_bytes_sha256(bytes)) : NULL;
}

GArray *wy_outages_read(const wy_file_keys *keys, const wy_period *period, const char *name, wy_result *notes,
                        GError **error)
{
    wy_input input = wy_file_input(keys);
    g_autoptr(wy_bytes) bytes = wy_bytes_open(&input, error);
    const char *first = bytes ? wy_bytes_peek(bytes, error) : NULL;
    if (!first)
        return NULL;
    g_autoptr(GArray) outages = g_array_new(FALSE, FALSE, sizeof(wy_outage));
    bool is_json = first[strspn(first, "\xEF\xBB\xBF \t\r\n")] == '[';
    g_autofree char *sha256 =
        is_json ? read_events(keys, bytes, outages, error) : read_table(keys, bytes, period, outages, notes, error);
    if (!sha256)
        return NULL;
    wy_result_add_source(notes, (wy_source){name, keys->file, sha256, "user"});

    guint listed = outages->len, kept = 0;
    for (guint i = 0; i < listed; i++) {
        wy_outage outage = g_array_index(outages, wy_outage, i);
        if (outage.start < period->length && (outage.start >= -period->warmup || outage.end > -period->warmup))
            g_array_index(outages, wy_outage, kept++) = outage;
    }
    g_array_sort(g_array_set_size(outages, kept), wy_by_leading_time);
    if (!listed)
        wy_result_warn(notes, "the file of %s lists no failure", name);
    else if (!kept)
        wy_result_warn(notes, "none of the %u failures in %s falls within the period; check their times", listed, name);
    else if (kept < listed)
        wy_result_mention(notes, "%u of the %u failures in %s lie outside the period", listed - kept, listed, name);
    return g_steal_pointer(&outages);
}
