#include "workloads/traces/formats/metrics.h"

#include <math.h>
#include <string.h>

#include "core/units.h"
#include "readers/excerpt.h"
#include "readers/table/table.h"
#include "readers/table/where.h"

enum { MOST_REMEMBERED = 100 };

/* A GPU's power as a mean over a second, and as an instant reading: DCGM's fields 155 and 157 by their older and newer
 * names, and nvidia_gpu_exporter's. */
static const char *const known_means[] = {"DCGM_FI_DEV_POWER_USAGE", "DCGM_FI_DEV_BOARD_POWER_WATTS",
                                          "nvidia_smi_power_draw_watts", NULL};
static const char *const known_instants[] = {"DCGM_FI_DEV_POWER_USAGE_INSTANT", "DCGM_FI_DEV_BOARD_POWER_RAW_WATTS",
                                             "nvidia_smi_power_draw_instant_watts", NULL};

struct wy_metrics {
    wy_kept *kept;
    wy_where *where;
    GStrv patterns;       /* of the metrics that the user named; NULL if none */
    GPtrArray *others;    /* the names of the first metrics that were not wanted */
    json_t *first_labels; /* of the first that was */
};

wy_metrics *wy_metrics_new(wy_kept *kept, const wy_selection *selection)
{
    const char *const *stated = wy_kept_log(kept)->spec->power;
    g_autofree char *joined = stated ? g_strjoinv(",", (GStrv)stated) : NULL;
    wy_metrics *metrics = g_new(wy_metrics, 1);
    *metrics = (wy_metrics){kept, wy_where_new(selection), joined ? g_strsplit(joined, ",", -1) : NULL,
                            g_ptr_array_new_with_free_func(g_free)};
    for (char **pattern = metrics->patterns; pattern && *pattern; pattern++)
        g_strstrip(*pattern);
    return metrics;
}

void wy_metrics_free(wy_metrics *metrics)
{
    if (!metrics)
        return;
    wy_where_free(metrics->where);
    g_strfreev(metrics->patterns);
    g_ptr_array_unref(metrics->others);
    json_decref(metrics->first_labels);
    g_free(metrics);
}

/* The value of a label, whose name may have any letter case, or NULL. */
static const char *label_of(json_t *labels, const char *name)
{
    json_t *value;
    const char *key;
    json_object_foreach(labels, key, value) if (!g_ascii_strcasecmp(key, name)) return json_string_value(value);
    return NULL;
}

static const char *first_label(json_t *labels, const char *const *names)
{
    const char *value = NULL;
    for (; *names && !value; names++)
        value = label_of(labels, *names);
    return value;
}

static bool is_known(const char *metric)
{
    return metric && (g_strv_contains(known_means, metric) || g_strv_contains(known_instants, metric));
}

/* A function or a sum drops the metric's name. */
static bool is_wanted(wy_metrics *metrics, const char *metric)
{
    for (char **pattern = metrics->patterns; metric && pattern && *pattern; pattern++)
        if (g_pattern_match_simple(*pattern, metric))
            return true;
    if (!metrics->patterns && (!metric || is_known(metric)))
        return true;
    if (metric && metrics->others->len < MOST_REMEMBERED &&
        !g_ptr_array_find_with_equal_func(metrics->others, metric, g_str_equal, NULL))
        g_ptr_array_add(metrics->others, g_strdup(metric));
    return false;
}

typedef struct {
    const wy_where *where;
    json_t *labels;
} labelled_series;

static const char *where_cell(const void *data, size_t condition)
{
    const labelled_series *series = data;
    const char *value = label_of(series->labels, wy_where_column(series->where, condition));
    return value ? value : "";
}

static void *fail_no_label(const wy_metrics *metrics, json_t *labels, const char *name, const char *key, GError **error)
{
    const wy_power_log *log = wy_kept_log(metrics->kept);
    g_autofree const char **names = g_new0(const char *, json_object_size(labels) + 1);
    size_t count = 0;
    for (void *at = json_object_iter(labels); at; at = json_object_iter_next(labels, at))
        names[count++] = json_object_iter_key(at);
    g_autofree char *list = wy_quoted_list(names);
    return wy_fail(error, "%s: a series has no label \"%s\", which %s names; %s%s", log->name, wy_excerpt_of(name).text,
                   wy_setting(log->spec->lead, key).text, count ? "choose from " : "it has none", list);
}

static char *stated_name(const wy_metrics *metrics, json_t *labels, const char *const *stated, GError **error)
{
    if (g_str_equal(*stated, "none"))
        return g_strdup("");
    g_autofree char *joined = g_strjoinv(",", (GStrv)stated);
    g_auto(GStrv) names = g_strsplit(joined, ",", -1);
    g_autoptr(GString) name = g_string_new(NULL);
    for (char **each = names; *each; each++) {
        const char *value = label_of(labels, g_strstrip(*each));
        if (!value)
            return fail_no_label(metrics, labels, *each, "device", error);
        g_string_append_printf(name, "%s%s", each == names ? "" : " ", value);
    }
    return g_strdup(name->str);
}

/* A GPU gets a new series whenever a label such as its pod changes. One without a GPU's labels is a sum, or a meter. */
static char *device_name(json_t *labels, const char *uuid, const char *index, const char *host)
{
    if (uuid || index)
        return uuid ? g_strdup(uuid) : g_strconcat(host ? host : "", host ? " " : "", index, NULL);
    char *all = json_dumps(labels, JSON_SORT_KEYS | JSON_ENCODE_ANY), *name = g_strdup(all ? all : "");
    free(all);
    return name;
}

/* Prometheus has no units, but by custom a metric's name ends with one. */
static double named_unit_w(const char *metric)
{
    if (!metric)
        return NAN;
    return is_known(metric) ? 1 : wy_power_unit_w(wy_heading_split(metric).unit);
}

bool wy_metrics_place(wy_metrics *metrics, json_t *labels, wy_kept_series **series, double *unit_w, GError **error)
{
    wy_power_log *log = wy_kept_log(metrics->kept);
    const char *metric = label_of(labels, "__name__");
    *series = NULL;
    if (!is_wanted(metrics, metric))
        return true;
    metrics->first_labels = metrics->first_labels ? metrics->first_labels : json_incref(labels);
    if (metrics->where && !wy_where_keeps(metrics->where, where_cell, &(labelled_series){metrics->where, labels}))
        return true;

    const char *uuid = first_label(labels, WY_NAMES("uuid", "gpu_uuid"));
    const char *index = first_label(labels, WY_NAMES("gpu", "gpu_id"));
    const char *host = first_label(labels, WY_NAMES("hostname", "node", "instance"));
    bool is_gpu = index || !metric || is_known(metric) || strcasestr(metric, "gpu") || strcasestr(metric, "dcgm") ||
                  strcasestr(metric, "nvidia");
    g_autofree char *own = log->spec->device ? stated_name(metrics, labels, log->spec->device, error)
                                             : device_name(labels, uuid, index, host);
    if (!own)
        return false;
    g_autofree char *name = metric && !is_known(metric) ? g_strconcat(metric, " of ", own, NULL) : g_strdup(own);
    *unit_w = wy_power_log_unit_w(log, named_unit_w(metric));
    *unit_w = isnan(*unit_w) ? 1 : *unit_w;
    wy_series_label label = {{name, host, is_gpu ? WY_GPU_PART : WY_ANY_PART, is_gpu && (uuid || index)},
                             uuid && !log->spec->device,
                             metric            ? metric
                             : log->spec->unit ? "the query's result"
                                               : "the query's result, as watts",
                             metric && g_strv_contains(known_instants, metric),
                             metric && g_strv_contains(known_means, metric)};
    *series = wy_kept_series_of(metrics->kept, label, error);
    return *series;
}

bool wy_metrics_check(const wy_metrics *metrics, GError **error)
{
    const wy_power_log *log = wy_kept_log(metrics->kept);
    if (!wy_kept_is_empty(metrics->kept))
        return true;
    const char *name;
    for (size_t i = 0; metrics->where && metrics->first_labels && (name = wy_where_column(metrics->where, i)); i++)
        if (!label_of(metrics->first_labels, name))
            return fail_no_label(metrics, metrics->first_labels, name, "where", error);
    if (metrics->where && !wy_where_check(metrics->where, log->name, "series", error))
        return false;
    g_ptr_array_add(metrics->others, NULL);
    g_autofree char *list = wy_quoted_list((const char *const *)metrics->others->pdata);
    const char *wanted = log->spec->power ? *log->spec->power : *known_means;
    wy_setting_name power = wy_setting(log->spec->lead, "power");
    if (*list)
        return wy_fail(error, "%s holds no series of %s; set %s to one of %s", log->name, wanted, power.text, list);
    return wy_fail(error, "%s holds no series of %s; check the query and its range%s%s", log->name, wanted,
                   log->spec->power ? ", and if it has a function, which drops the name, remove " : "",
                   log->spec->power ? power.text : "");
}
