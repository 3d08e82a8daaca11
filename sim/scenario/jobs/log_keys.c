#include "sim/scenario/jobs/log_keys.h"

#include <math.h>
#include <string.h>

#include "core/units.h"
#include "workloads/logs/playback.h"

typedef struct wy_column_keys {
    const wy_yaml *node;
    const char *of[WY_LOG_FIELDS];
} column_keys;

typedef struct wy_unit_keys {
    const wy_yaml *node;
    int of[WY_LOG_FIELDS];
} unit_keys;

#define COLUMN(name, field, help) \
    { \
        name, offsetof(column_keys, of[WY_LOG_##field]), WY_KEY_TEXT, help \
    }
#define UNIT(name, field, help) UNIT_OF(name, field, help, wy_time_unit_names)
#define UNIT_OF(name, field, help, names) \
    { \
        name, offsetof(unit_keys, of[WY_LOG_##field]), WY_KEY_CHOICE, help, .choices = (names) \
    }

static const wy_section column_section = {
    sizeof(column_keys),
    (const wy_key[]){
        COLUMN("submit", SUBMIT, "When the job was submitted."),
        COLUMN("eligible", ELIGIBLE,
               "When dependencies and holds let it start. It arrives then, if that is after its submission."),
        COLUMN("start", START, "When it started."),
        COLUMN("end", END, "When it ended."),
        COLUMN("wait", WAIT, "The time from its submission to its start."),
        COLUMN("runtime", RUNTIME, "The time from its start to its end."),
        COLUMN("turnaround", TURNAROUND, "The time from its submission to its end, which includes the wait."),
        COLUMN("limit", LIMIT, "The time that its user asked for."),
        COLUMN("gpus", GPUS, "Its GPUs, on all nodes together."),
        COLUMN("gpus_per_node", GPUS_PER_NODE, "Its GPUs on each node."),
        COLUMN("alloc_gres", GRES, "Its GPUs on all nodes as older Slurm lists them: gpu:v100:8."),
        COLUMN("req_gres", ASKED_GRES, "The same for each node, as they were asked for."),
        COLUMN("nodes", NODES, "Its nodes."),
        COLUMN("cores", CORES, "Its processors."),
        COLUMN("tres", TRES, "Its resources as Slurm lists them: cpu=8,gres/gpu=2,node=1."),
        COLUMN("id", ID, "Its id."),
        COLUMN("state", STATE, "Its state, of which CANCELLED, PENDING and RUNNING matter."),
        COLUMN("partition", PARTITION, "Its partition or queue."),
        COLUMN("name", NAME, "Its name, or any other text for rules to match."),
        COLUMN("trace", TRACE, "The name of its trace."),
        COLUMN("pool", POOL, "The name of its pool."),
        COLUMN("node_w", NODE_W, "Its measured mean power a node, in W; 0 if unmeasured. Read only if named here."),
        COLUMN("energy", ENERGY, "Its measured energy on all nodes, in J; 0 if unmeasured. Read only if named here."),
        COLUMN("utilization", UTILIZATION,
               "How much it used its nodes, from 0 to 1, for busy_w. Read only if named here."),
        {0},
    }};

static const wy_section unit_section = {
    sizeof(unit_keys),
    (const wy_key[]){
        UNIT("submit", SUBMIT, "Of submit, eligible, start and end."),
        UNIT("wait", WAIT, "Of wait."),
        UNIT("runtime", RUNTIME, "Of runtime."),
        UNIT("turnaround", TURNAROUND, "Of turnaround."),
        UNIT("limit", LIMIT, "Of limit."),
        UNIT_OF("node_w", NODE_W, "Of node_w; by default, W.", wy_power_unit_names),
        UNIT_OF("energy", ENERGY, "Of energy; by default, J.", wy_log_energy_units),
        UNIT_OF("utilization", UTILIZATION, "Of utilization; by default, a share of 1.", wy_log_share_units),
        {0},
    }};

static const wy_section rule_section = {
    sizeof(wy_log_rule),
    (const wy_key[]){
        {WY_KEY(wy_log_rule, partition, TEXT), "The job's partition is one of these; `*` and `?` are wildcards.",
         WY_LIST_OF},
        {WY_KEY(wy_log_rule, name, TEXT), "Its whole name is one of these; `*` and `?` are wildcards.", WY_LIST_OF},
        {WY_KEY(wy_log_rule, min_gpus, NUMBER), "It has at least so many GPUs.", .max = WY_MOST_JOB_GPUS},
        {WY_KEY(wy_log_rule, max_gpus, NUMBER), "It has at most so many GPUs.", .max = WY_MOST_JOB_GPUS},
        {WY_KEY(wy_log_rule, min_nodes, NUMBER), "It has at least so many nodes.", .max = WY_MOST_JOB_NODES},
        {WY_KEY(wy_log_rule, max_nodes, NUMBER), "It has at most so many nodes.", .max = WY_MOST_JOB_NODES},
        {WY_KEY(wy_log_rule, trace, TEXT), "Gives such a job this trace."},
        {WY_KEY(wy_log_rule, pool, TEXT), "Ties such a job to this pool."},
        {WY_KEY(wy_log_rule, busy_w, NUMBER), "Replaces the pool's busy_w for such a job.", .unit = "W", .max = 1e7},
        {WY_KEY(wy_log_rule, allocated_w, NUMBER), "Replaces the pool's allocated_w.", .unit = "W", .max = 1e7},
        {WY_KEY(wy_log_rule, power_scale, NUMBER), "Replaces the pool's power_scale.", .max = WY_MOST_POWER_SCALE},
        {WY_KEY(wy_log_rule, class, TEXT),
         "What `calibrate` calls these jobs, and the workload of those that have no trace."},
        {0},
    }};

static const wy_section repeat_section = {
    sizeof(wy_repeat_keys),
    (const wy_key[]){
        {WY_KEY(wy_repeat_keys, start, TEXT), "A local date in the log; by default, that of its first submit."},
        {WY_KEY(wy_repeat_keys, end, TEXT), "Exclusive; by default, the day after its last submit.", .alternative = 1},
        {WY_KEY(wy_repeat_keys, length, DURATION), "Such as 4w.", .min = WY_HOUR, .max = WY_LONGEST, .alternative = 1},
        {0},
    },
    "length", .is_switch = true};

const wy_section wy_log_section = {
    sizeof(wy_log_keys),
    (const wy_key[]){
        {WY_OWN_FILE_KEY(wy_log_keys, source), "The log, gzipped or not.", .required = true},
        {WY_KEY(wy_log_keys, format, CHOICE),
         "Standard Workload Format, the output of `sacct --parsable` or `--parsable2`, a table, or the accounting "
         "file of PBS, LSF or Grid Engine. By default, what the file shows.",
         .choices = wy_job_log_format_names},
        {WY_KEY(wy_log_keys, header, TEXT), "The names of the columns, for a file that has none.", WY_LIST_OF},
        {WY_KEY(wy_log_keys, columns, SECTION),
         "The log's name for each of ours, or `none` to read no such column. Usual names are found without it.",
         .section = &column_section},
        {WY_KEY(wy_log_keys, units, SECTION),
         "The units of bare numbers; by default, the one in the column's name, or for a time, seconds.",
         .section = &unit_section},
        {WY_INCLUDE_FILE_KEYS(wy_log_keys, source, "timezone", "date_order")},
        {WY_KEY(wy_log_keys, time_zero, TEXT),
         "What times that are numbers count from: `period` (its start), `epoch` (1970) or a date. By default, the "
         "epoch if they are large enough, else an SWF header's UnixStartTime, else the period's start."},
        {WY_KEY(wy_log_keys, cores_per_node, NUMBER),
         "The processors in one of the log's nodes; by default, the pool's `cores`, or else 1.", .min = 1, .max = 1e6},
        {WY_KEY(wy_log_keys, gpus_per_node, NUMBER),
         "The GPUs in one of the log's nodes, so that a job which gives only nodes is as large in every pool.",
         .min = 1, .max = WY_MOST_NODE_GPUS},
        {WY_KEY(wy_log_keys, partitions, TEXT), "Keeps only the jobs of these; `*` and `?` are wildcards.", WY_LIST_OF},
        {WY_KEY(wy_log_keys, without_gpus, CHOICE),
         "In a log that records GPUs, keeps the jobs that have none or drops them. They go to a pool without GPUs, or "
         "else "
         "take whole nodes, by default with a warning.",
         .choices = (const char *const[]){"keep", "drop", NULL}},
        {WY_KEY(wy_log_keys, trace, TEXT), "The trace of jobs that neither name one nor get one by a rule; by default, "
                                           "a draw from jobs.mix, or without one the pool's busy_w."},
        {WY_KEY(wy_log_keys, rules, SECTION),
         "A job takes the trace, pool and power of the first rule whose conditions it meets.", WY_LIST_OF,
         .section = &rule_section},
        {WY_KEY(wy_log_keys, start_steady, FLAG), "Starts each job at its trace's steady part, past the start-up.",
         .fallback = "false"},
        {WY_KEY(wy_log_keys, replay, CHOICE), "Schedules the jobs anew, or starts them when the log says they started.",
         .choices = (const char *const[]){"reschedule", "as-run", NULL}, .fallback = "reschedule"},
        {WY_KEY(wy_log_keys, repeat, SECTION),
         "Tiles a span of the log over the period, keeping weekdays and times of day. `true` takes its whole weeks.",
         .section = &repeat_section},
        {WY_KEY(wy_log_keys, arrival_scale, NUMBER),
         "Scales the number of jobs, by leaving some out or adding copies. No job changes its size, length or date.",
         .min = 0.001, .max = WY_MOST_ARRIVAL_SCALE, .fallback = "1"},
        {0},
    },
    "file"};

bool wy_log_names_column(const wy_log_keys *stated, wy_log_field field)
{
    return stated->columns && stated->columns->of[field] && !g_str_equal(stated->columns->of[field], "none");
}

/* The names may also stand in one text, as sacct's --format takes them: JobID,Submit,JobName%40. */
static GStrv split_header(wy_items header)
{
    if (!header.count)
        return NULL;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (size_t i = 0; i < header.count; i++) {
        g_auto(GStrv) names = g_strsplit_set(wy_item(header, const char *, i), header.count == 1 ? ",|" : "", -1);
        for (char **name = names; *name; name++) {
            (*name)[strcspn(*name, "%")] = '\0';
            g_strv_builder_add(builder, g_strstrip(*name));
        }
    }
    return g_strv_builder_end(builder);
}

wy_job_log_file wy_log_file_spec(const wy_log_keys *stated, GStrv *header)
{
    *header = split_header(stated->header);
    wy_job_log_file spec = {.source = stated->source,
                            .format = stated->format,
                            .header = (const char *const *)*header,
                            .has_time_zero = stated->time_zero != NULL,
                            .cores_per_node = isnan(stated->cores_per_node) ? 0 : stated->cores_per_node,
                            .drops_without_gpus = stated->without_gpus == WY_DROP,
                            .needs_partition = stated->partitions.count > 0};
    if (stated->columns)
        memcpy(spec.columns, stated->columns->of, sizeof spec.columns);
    for (int field = 0; stated->units && field < WY_LOG_TIMES; field++)
        if ((field == WY_LOG_SUBMIT || field > WY_LOG_END) && stated->units->of[field] >= 0)
            spec.unit_s[field] = wy_time_unit_s(wy_time_unit_names[stated->units->of[field]]);
    const char *const *unit_names[] = {wy_power_unit_names, wy_log_energy_units, wy_log_share_units};
    for (int field = WY_LOG_NODE_W; stated->units && field < WY_LOG_FIELDS; field++)
        if (stated->units->of[field] >= 0)
            spec.reading_units[field] = unit_names[field - WY_LOG_NODE_W][stated->units->of[field]];
    for (size_t i = 0; i < stated->rules.count; i++) {
        const wy_log_rule *rule = wy_item(stated->rules, const wy_log_rule *, i);
        spec.needs_partition |= rule->partition.count > 0;
        spec.needs_name |= rule->name.count > 0;
    }
    return spec;
}
