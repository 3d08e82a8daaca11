#include "workloads/traces/formats/wandb.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "readers/table/lines.h"
#include "workloads/traces/formats/column_sets.h"
#include "workloads/traces/formats/readers.h"

#define POWER ".powerWatts"
#define LATEST_S 1e11

static bool follows(const char *name, const char *at, const char *text)
{
    size_t length = strlen(text);
    return (size_t)(at - name) >= length && !g_ascii_strncasecmp(at - length, text, length);
}

wy_wandb_name wy_wandb_name_of(const char *name)
{
    const char *power = strcasestr(name, POWER), *number = power;
    while (number && number > name && g_ascii_isdigit(number[-1]))
        number--;
    if (number == power || (!follows(name, number, "gpu.") && !follows(name, number, "gpu.process.")))
        return (wy_wandb_name){0};
    const char *rest = power + strlen(POWER), *end = rest + strlen(rest);
    const char *run_end = g_strrstr_len(name, number - name, " - ");
    return (wy_wandb_name){true, follows(name, number, "process."),
                           follows(rest, end, "__MIN") || follows(rest, end, "__MAX"),
                           run_end ? (int)(run_end - name) : 0, *rest == '/' ? (int)(rest - name) : 0};
}

static bool is_wandb_power(const char *name)
{
    wy_wandb_name parts = wy_wandb_name_of(name);
    return parts.is_power && !parts.is_extreme;
}

bool wy_is_wandb_gpu(const char *name)
{
    return is_wandb_power(name) && !wy_wandb_name_of(name).is_of_process;
}

/* A chart may hold several runs. They need not have run together, so only the user can add them up. */
GArray *wy_wandb_guess_power(const char *lead, const char *const *names, GError **error)
{
    g_autoptr(GArray) all = wy_columns_select(names, is_wandb_power, NULL);
    g_autoptr(GArray) gpus = wy_columns_select(names, wy_is_wandb_gpu, NULL);
    GArray *found = gpus->len ? gpus : all;
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < found->len; i++) {
        const char *name = names[g_array_index(found, int, i)];
        g_autofree char *run = g_strdup_printf("%.*s - *", wy_wandb_name_of(name).run_length, name);
        if (!runs->len || !g_str_equal(run, runs->pdata[runs->len - 1]))
            g_ptr_array_add(runs, g_steal_pointer(&run));
    }
    if (runs->len <= 1)
        return g_array_ref(found);
    g_ptr_array_add(runs, NULL);
    g_autofree char *list = wy_quoted_list((const char *const *)runs->pdata);
    return wy_fail(error,
                   "the file holds several runs; set %s to one of %s, or to several that are the nodes of one job",
                   wy_setting(lead, "power").text, list);
}

/* A pattern for the columns of a run also matches their extremes, and its other metrics. */
GArray *wy_wandb_find_power(const char *const *names, const char *const *wanted, GError **error)
{
    g_autoptr(GArray) found = wy_columns_find(names, wanted, error);
    for (int is_strict = 1; found && is_strict >= 0; is_strict--) {
        g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(int));
        for (guint i = 0; i < found->len; i++)
            if ((is_strict ? wy_is_wandb_gpu : is_wandb_power)(names[g_array_index(found, int, i)]))
                g_array_append_val(kept, g_array_index(found, int, i));
        if (kept->len)
            return g_steal_pointer(&kept);
    }
    return g_steal_pointer(&found);
}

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

/* A line holds an event, or a list of them. */
static bool take_line(wy_kept *kept, const wy_lines *lines, const char *line, double unit_w, GError **error)
{
    wy_power_log *log = wy_kept_log(kept);
    g_auto(GStrv) parts = g_strsplit(line, "NaN", -1); /* which Python writes, though JSON lacks it */
    g_autofree char *text = g_strjoinv("null", parts);
    json_auto_t *events = json_loads(text, JSON_DECODE_INT_AS_REAL, NULL);
    if (!events && (!wy_lines_unended(lines) || wy_kept_is_empty(kept)))
        return wy_fail(error, "%s:%" PRId64 ": this is not JSON; write an event on each line, or save them as CSV",
                       log->name, wy_lines_number(lines));
    log->defects[WY_CUT_LINE] += !events;
    for (size_t i = 0; i < json_array_size(events); i++)
        if (!take_event(kept, json_array_get(events, i), unit_w, error))
            return false;
    return take_event(kept, events, unit_w, error);
}

bool wy_read_wandb_events(wy_kept *kept, const wy_input *input, GError **error)
{
    wy_power_log *log = wy_kept_log(kept);
    log->format = WY_WANDB;
    log->uses = WY_USES_POWER;
    double unit_w = wy_power_log_unit_w(log, 1);
    g_autoptr(wy_lines) lines =
        wy_selection_check_no_rows(&input->select, log->name, error) ? wy_lines_open(input, error) : NULL;
    for (const char *line; lines && (line = wy_lines_next(lines, error));)
        if (line[strspn(line, " \t")] && !take_line(kept, lines, line, unit_w, error))
            return false;
    if (!lines || !wy_lines_sha256(lines))
        return false;
    return !wy_kept_is_empty(kept) ||
           wy_fail(error,
                   "%s has no %s; export the system metrics of a run on GPUs, with run.history(stream=\"events\")",
                   log->name, log->spec->power ? *log->spec->power : "system.gpu.N.powerWatts");
}
