#include "workloads/logs/columns.h"

#include <math.h>
#include <string.h>

#include "core/units.h"
#include "readers/excerpt.h"

/* Our own name, and then others in order of preference. What was allocated comes before what was asked for. */
static const char *const usual_names[WY_LOG_FIELDS][14] = {
    [WY_LOG_SUBMIT] = {"submit", "submit_time", "submitted", "submission_time", "time_submit", "arrival",
                       "arrival_time"},
    [WY_LOG_ELIGIBLE] = {"eligible", "eligible_time", "time_eligible"},
    [WY_LOG_START] = {"start", "start_time", "started", "time_start"},
    [WY_LOG_END] = {"end", "end_time", "ended", "time_end", "finish_time"},
    [WY_LOG_WAIT] = {"wait", "wait_time", "queue_wait"},
    [WY_LOG_RUNTIME] = {"runtime", "ElapsedRaw", "Elapsed", "elapsed_time", "duration"},
    [WY_LOG_TURNAROUND] = {"turnaround"},
    [WY_LOG_LIMIT] = {"limit", "Timelimit", "TimelimitRaw", "wallclock_req", "requested_time", "wall_time"},
    [WY_LOG_GPUS] = {"gpus", "gpu_num", "num_gpus", "ngpus", "gpu_count", "gpus_alloc", "alloc_gpus", "num_gpus_alloc",
                     "gpus_req", "num_gpus_req", "gpus_requested", "gpu"},
    [WY_LOG_GPUS_PER_NODE] = {"gpus_per_node", "gpu_per_node"},
    [WY_LOG_GRES] = {"alloc_gres", "gres_alloc"},
    [WY_LOG_ASKED_GRES] = {"req_gres", "gres_req", "gres", "tres_per_node"},
    [WY_LOG_NODES] = {"nodes", "NNodes", "AllocNodes", "node_num", "num_nodes", "node_count", "nodes_alloc",
                      "num_nodes_alloc", "nodes_req"},
    [WY_LOG_CORES] = {"cores", "processors", "cpus", "NCPUS", "AllocCPUS", "cpu_num", "num_cpus", "procs", "num_cores",
                      "num_cores_alloc", "slots"},
    [WY_LOG_ASKED_CORES] = {"cores_req", "processors_req", "ReqCPUS"},
    [WY_LOG_TRES] = {"tres", "AllocTRES", "ReqTRES"},
    [WY_LOG_ID] = {"id", "JobID", "JobIDRaw", "job"},
    [WY_LOG_STATE] = {"state"},
    [WY_LOG_PARTITION] = {"partition", "queue"},
    [WY_LOG_QUEUE] = {"queue_number"},
    [WY_LOG_NAME] = {"name", "JobName"},
    [WY_LOG_TRACE] = {"trace"},
    [WY_LOG_POOL] = {"pool"},
    [WY_LOG_NODE_W] = {"node_w"},
    [WY_LOG_ENERGY] = {"energy"},
    [WY_LOG_UTILIZATION] = {"utilization"},
};

static bool is_size(wy_log_field field)
{
    return field >= WY_LOG_GPUS && field <= WY_LOG_TRES;
}

/* A log without submit times may have its start named in their place. */
static bool is_taken(const wy_log_columns *columns, int column, wy_log_field wanted)
{
    for (wy_log_field field = wanted == WY_LOG_START ? WY_LOG_ELIGIBLE : 0; field < WY_LOG_FIELDS; field++)
        if (columns->at[field] == column)
            return true;
    return false;
}

/* The name of a time may end with its unit, as runtime_h does. */
static int find_name(const char *const *names, const char *name, bool is_time)
{
    int column = wy_column_among(names, name);
    for (int i = 0; is_time && column == WY_NO_COLUMN && names[i]; i++) {
        wy_heading heading = wy_heading_split(names[i]);
        if (!isnan(wy_time_unit_s(heading.unit)) && wy_column_among(WY_NAMES(heading.stem), name) == 0)
            column = i;
    }
    return column;
}

static bool is_stated(const wy_log_columns *columns, wy_log_field field)
{
    return columns->spec->columns[field] && wy_log_has(columns, field);
}

/* A guess must not outrank what the user has named: GPUs would over nodes, and a run time over an end. */
static bool may_guess(const wy_log_columns *columns, wy_log_field field)
{
    if (is_size(field))
        return !is_stated(columns, WY_LOG_NODES) && !is_stated(columns, WY_LOG_CORES);
    if (field == WY_LOG_RUNTIME)
        return !is_stated(columns, WY_LOG_END) && !is_stated(columns, WY_LOG_TURNAROUND);
    return field != WY_LOG_WAIT || !is_stated(columns, WY_LOG_START);
}

static void find_usual(wy_log_columns *columns, const char *const *names, wy_log_field field)
{
    /* In the Helios and Acme traces, "queue" is the wait. Elsewhere it is a partition. */
    bool queue_is_wait = field == WY_LOG_WAIT && wy_column_among(names, "gpu_num") != WY_NO_COLUMN &&
                         wy_column_among(names, "duration") != WY_NO_COLUMN;
    const char *const *usual = queue_is_wait ? WY_NAMES("wait", "wait_time", "queue") : usual_names[field];
    for (size_t i = 0; usual[i] && (!i || may_guess(columns, field)); i++) {
        int column = find_name(names, usual[i], (int)field < WY_LOG_TIMES);
        if (column != WY_NO_COLUMN && !is_taken(columns, column, field)) {
            columns->at[field] = column;
            columns->is_guessed[field] = i > 0;
            return;
        }
    }
}

static bool fail_missing(const char *const *names, wy_log_field field, const char *nor, GError **error)
{
    if (!error)
        return false;
    const char *name = usual_names[field][0];
    g_autofree char *hint = wy_column_hint(names, name);
    return wy_fail(error, "there is no column \"%s\"%s; name it in jobs.log.columns.%s: %s", name, nor, name, hint);
}

static bool check_enough(const wy_log_columns *columns, const char *const *names, GError **error)
{
    bool has_size = false;
    for (wy_log_field field = WY_LOG_GPUS; is_size(field); field++)
        has_size = has_size || (wy_log_has(columns, field) && field != WY_LOG_GPUS_PER_NODE);
    bool has_start = wy_log_has(columns, WY_LOG_START) || wy_log_has(columns, WY_LOG_WAIT);
    bool has_end = wy_log_has(columns, WY_LOG_END) || wy_log_has(columns, WY_LOG_TURNAROUND);
    if (!wy_log_has(columns, wy_log_first_moment(columns)))
        return fail_missing(names, WY_LOG_SUBMIT, "", error);
    if (!has_size)
        return fail_missing(names, WY_LOG_NODES, ", nor one of GPUs or cores", error);
    if (!wy_log_has(columns, WY_LOG_RUNTIME) && !(has_start && has_end))
        return fail_missing(names, WY_LOG_RUNTIME, ", nor a start and an end", error);
    if (columns->spec->needs_partition && !wy_log_has(columns, WY_LOG_PARTITION))
        return fail_missing(names, WY_LOG_PARTITION, " to choose jobs by", error);
    if (columns->spec->needs_name && !wy_log_has(columns, WY_LOG_NAME))
        return fail_missing(names, WY_LOG_NAME, " to choose jobs by", error);
    return true;
}

static bool check_unique(const wy_log_columns *columns, const char *const *names, GError **error)
{
    for (wy_log_field field = 0; field < WY_LOG_FIELDS; field++) {
        const char *name = wy_log_has(columns, field) ? names[columns->at[field]] : NULL;
        if (name && g_strv_contains(names + columns->at[field] + 1, name))
            return wy_fail(error, "two columns are named \"%s\"; rename one", wy_excerpt_of(name).text);
    }
    return true;
}

static double unit_of(const wy_log_columns *columns, const char *const *names, wy_log_field field)
{
    if (columns->spec->unit_s[field] > 0 || !wy_log_has(columns, field))
        return columns->spec->unit_s[field];
    const char *name = names[columns->at[field]];
    double unit_s = wy_time_unit_s(wy_heading_split(name).unit);
    if (!isnan(unit_s))
        return unit_s;
    if (field != WY_LOG_SUBMIT && field <= WY_LOG_END)
        return columns->unit_s[WY_LOG_SUBMIT];
    return g_ascii_strcasecmp(name, "TimelimitRaw") ? 0 : 60;
}

bool wy_log_find_columns(void *data, const char *const *names, GError **error)
{
    wy_log_columns *columns = data;
    const char *const *stated = columns->spec->columns;
    for (wy_log_field field = 0; field < WY_LOG_FIELDS; field++) {
        bool is_named = stated[field] && !g_str_equal(stated[field], "none");
        columns->at[field] = is_named ? wy_column_among(names, stated[field]) : WY_NO_COLUMN;
        columns->is_guessed[field] = false;
        if (is_named && !wy_log_has(columns, field)) {
            g_autofree char *hint = error ? wy_column_hint(names, stated[field]) : NULL;
            return hint && wy_fail(error, "there is no column \"%s\", which jobs.log.columns.%s names; %s",
                                   stated[field], usual_names[field][0], hint);
        }
    }
    for (wy_log_field field = 0; field < WY_LOG_NODE_W; field++)
        if (!stated[field])
            find_usual(columns, names, field);
    for (int field = 0; field < WY_LOG_TIMES; field++)
        columns->unit_s[field] = unit_of(columns, names, field);
    return check_enough(columns, names, error) && check_unique(columns, names, error);
}

char *wy_log_describe_columns(const wy_log_columns *columns, const char *const *names)
{
    GString *text = g_string_new(NULL);
    for (wy_log_field field = 0; field < WY_LOG_FIELDS; field++) {
        if (!wy_log_has(columns, field))
            continue;
        const char *ours = usual_names[field][0], *theirs = names[columns->at[field]];
        g_string_append_printf(text, "%s%s", text->len ? ", " : "", ours);
        if (g_ascii_strcasecmp(ours, theirs))
            g_string_append_printf(text, " (%s)", wy_excerpt_of(theirs).text);
    }
    return g_string_free(text, FALSE);
}
