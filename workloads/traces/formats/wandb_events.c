/* The system metrics of Weights & Biases as JSON: an object for each event, on lines of their own or in a list.
 *     {"system.gpu.0.powerWatts": 27.79, "system.cpu": 65.27, "_timestamp": 1582070941, "_runtime": 28} */
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "readers/excerpt.h"
#include "workloads/traces/formats/readers.h"
#include "workloads/traces/formats/wandb.h"

#define LATEST_S 1e11
enum { BLOCK_BYTES = 1 << 16, LONGEST_EVENT = 1 << 20 };

typedef struct {
    wy_kept *kept;
    double unit_w;
    GString *event; /* the text of the one at hand */
    int depth;
    bool in_string, is_escaped, in_word;
} event_reader;

static bool is_wanted(const wy_trace_file *spec, const char *key, wy_wandb_name name)
{
    for (const char *const *pattern = spec->power; pattern && *pattern; pattern++) {
        g_auto(GStrv) parts = g_strsplit(*pattern, ",", -1);
        for (char **part = parts; *part; part++)
            if (name.is_power && g_pattern_match_simple(g_strstrip(*part), key))
                return true;
    }
    return !spec->power && name.is_power && !name.is_of_process;
}

static bool take_event(wy_kept *kept, json_t *event, double unit_w, GError **error)
{
    const wy_power_log *log = wy_kept_log(kept);
    json_t *time = json_object_get(event, "_timestamp"), *value;
    time = time ? time : json_object_get(event, "_runtime");
    const char *key;
    json_object_foreach(event, key, value)
    {
        wy_wandb_name name = wy_wandb_name_of(key);
        if (!json_is_number(value) || !name.is_power || !is_wanted(log->spec, key, name))
            continue;
        if (!json_is_number(time) || fabs(json_number_value(time)) > LATEST_S)
            return wy_fail(error, "%s: a reading has no _timestamp in seconds; export the run's events again",
                           log->name);
        wy_device device = {key, name.label_at ? key + name.label_at : "", WY_GPU_PART, true};
        wy_kept_series *series =
            wy_kept_series_of(kept, (wy_series_label){device, .metric = key, .holds_means = true}, error);
        if (!series || !wy_kept_add(kept, series, llround(json_number_value(time) * WY_MICROSECONDS_PER_SECOND),
                                    json_number_value(value) * unit_w, error))
            return false;
    }
    return true;
}

static bool take_text(event_reader *reader, GError **error)
{
    json_error_t cause;
    g_autofree char *text = g_utf8_make_valid(reader->event->str, (gssize)reader->event->len);
    json_auto_t *event = json_loads(text, JSON_DECODE_INT_AS_REAL, &cause);
    g_string_truncate(reader->event, 0);
    if (event)
        return take_event(reader->kept, event, reader->unit_w, error);
    return wy_fail(error, "%s: an event is not JSON (%s); export the run's events again",
                   wy_kept_log(reader->kept)->name, wy_excerpt_of(cause.text).text);
}

/* Python writes NaN and Infinity, which JSON lacks, so they become null. */
static void keep_character(event_reader *reader, char character, bool is_syntax)
{
    GString *event = reader->event;
    bool begins_word = is_syntax && !reader->in_word && (character == 'N' || character == 'I');
    reader->in_word = begins_word || (reader->in_word && g_ascii_isalpha(character));
    if (begins_word)
        g_string_append(g_string_truncate(event, event->len - (event->str[event->len - 1] == '-')), "null");
    else if (!reader->in_word)
        g_string_append_c(event, character);
}

static bool take_block(event_reader *reader, const char *block, size_t length, GError **error)
{
    for (const char *at = block; at < block + length; at++) {
        if (!reader->depth && *at != '{')
            continue;
        bool is_syntax = !reader->in_string;
        reader->in_string ^= *at == '"' && !reader->is_escaped;
        reader->is_escaped = reader->in_string && *at == '\\' && !reader->is_escaped;
        reader->depth += is_syntax ? (*at == '{') - (*at == '}') : 0;
        keep_character(reader, *at, is_syntax);
        if (!reader->depth && !take_text(reader, error))
            return false;
    }
    return reader->event->len <= LONGEST_EVENT ||
           wy_fail(error, "%s: an event is longer than %d MiB; export only the run's system metrics",
                   wy_kept_log(reader->kept)->name, LONGEST_EVENT >> 20);
}

bool wy_read_wandb_events(wy_kept *kept, const wy_input *input, GError **error)
{
    wy_power_log *log = wy_kept_log(kept);
    log->format = WY_WANDB;
    log->uses = WY_USES_POWER;
    if (!wy_selection_check_no_rows(&input->select, log->name, error))
        return false;
    g_autoptr(GString) event = g_string_new(NULL);
    event_reader reader = {kept, wy_power_log_unit_w(log, 1), event};
    g_autofree char *block = g_malloc(BLOCK_BYTES);
    for (gssize count; (count = wy_bytes_read(input->opened, block, BLOCK_BYTES, error));)
        if (count < 0 || !take_block(&reader, block, (size_t)count, error))
            return false;
    log->defects[WY_CUT_LINE] += reader.depth > 0;
    return !wy_kept_is_empty(kept) ||
           wy_fail(error,
                   "%s has no %s; export the system metrics of a run on GPUs, with run.history(stream=\"events\")",
                   log->name, log->spec->power ? *log->spec->power : "system.gpu.N.powerWatts");
}
