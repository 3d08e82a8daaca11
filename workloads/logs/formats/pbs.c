/* The accounting files of PBS Professional, OpenPBS and TORQUE:
 *
 *     03/03/2025 02:00:00;E;101.head;user=u1 queue=gpu ctime=1740961800 start=1740963600 exec_host=n1/0*16 ... */
#include <string.h>

#include "workloads/logs/formats/formats.h"

/* Staging files takes some minutes of a job's span. More than this was a suspension. */
enum { MOST_STAGING_S = 600 };

typedef enum {
    USER,
    PROJECT,
    ACCOUNT,
    NAME,
    QUEUE,
    CREATED,
    ELIGIBLE,
    START,
    END,
    HOSTS,
    VNODES,
    GPU_DEVICES,
    NGPUS,
    GPUS,
    GPU,
    NCPUS,
    NODE_COUNT,
    NODES,
    SELECT,
    LIMIT,
    WALLTIME,
    KWH,
    JOULES,
    ATTRIBUTES
} attribute;

/* resources_used.ngpus is not among them, as many sites record 0 there. */
static const char *const attribute_names[ATTRIBUTES] = {"user",
                                                        "project",
                                                        "account",
                                                        "jobname",
                                                        "queue",
                                                        "ctime",
                                                        "etime",
                                                        "start",
                                                        "end",
                                                        "exec_host",
                                                        "exec_vnode",
                                                        "exec_gpus",
                                                        "Resource_List.ngpus",
                                                        "Resource_List.gpus",
                                                        "Resource_List.gpu",
                                                        "Resource_List.ncpus",
                                                        "Resource_List.nodect",
                                                        "Resource_List.nodes",
                                                        "Resource_List.select",
                                                        "Resource_List.walltime",
                                                        "resources_used.walltime",
                                                        "resources_used.energy",
                                                        "resources_used.energy_used"};

bool wy_is_pbs_line(const char *line)
{
    return g_regex_match_simple("^\\d\\d/\\d\\d/\\d{4} \\d\\d:\\d\\d:\\d\\d(\\.\\d+)?;[A-Za-z];[^;]*;", line, 0, 0);
}

/* Cuts up `text`, and points each of `values` at its attribute's. A value in quotes may hold blanks. */
static void find_attributes(char *text, char **values)
{
    while (*(text += strspn(text, " "))) {
        char *name = text, *value = text + strcspn(text, "= ");
        if (*value != '=') {
            text = value;
            continue;
        }
        *value++ = '\0';
        char *closing = *value == '"' || *value == '\'' ? strchr(value + 1, *value) : NULL;
        text = closing ? closing : strchrnul(value, ' ');
        if (*text)
            *text++ = '\0';
        for (attribute i = 0; i < ATTRIBUTES; i++)
            if (*name == *attribute_names[i] && g_str_equal(name, attribute_names[i]))
                values[i] = value + (closing != NULL);
    }
}

static double leading_number(const char *text)
{
    return text && g_ascii_isdigit(*text) ? g_ascii_strtod(text, NULL) : 0;
}

/* Sums a resource over chunks such as 2:ncpus=16:ngpus=4+1:ngpus=1, where `key` is ":ngpus=". */
static double sum_chunks(const char *chunks, const char *key)
{
    double sum = 0;
    for (const char *chunk = chunks, *end; chunk && *chunk; chunk = end + (*end == '+')) {
        end = strchrnul(chunk, '+');
        const char *found = g_strstr_len(chunk, end - chunk, key);
        bool has_count = chunk[strspn(chunk, G_CSET_DIGITS)] == ':';
        sum += found ? (has_count ? leading_number(chunk) : 1) * leading_number(found + strlen(key)) : 0;
    }
    return sum;
}

/* The slots of one host, written as 0*16, as 0-3,6 or as 5. */
static double count_slots(const char *slots)
{
    const char *star = strchr(slots, '*');
    if (star)
        return leading_number(star + 1);
    double count = 0;
    for (const char *range = slots; range; range = strchr(range, ',') ? strchr(range, ',') + 1 : NULL) {
        const char *dash = range + strspn(range, G_CSET_DIGITS);
        count += *dash == '-' ? MAX(leading_number(dash + 1) - leading_number(range), 0) + 1 : 1;
    }
    return count;
}

/* Cuts up a list such as n1/0*16+n2/0*16, and returns its slots. Unless `job` is NULL, the hosts become its nodes. */
static double read_hosts(wy_accounting_reader *reader, char *list, wy_accounted_job *job)
{
    double slots = 0;
    for (char *host; (host = strsep(&list, "+")) && *host;) {
        char *name = strsep(&host, "/");
        slots += host ? count_slots(host) : 1;
        if (job)
            wy_accounting_add_host(reader, name, job);
    }
    return slots;
}

static void read_size(wy_accounting_reader *reader, char **values, wy_accounted_job *job)
{
    double slots = read_hosts(reader, values[HOSTS], job);
    job->cores = fmax(slots, fmax(leading_number(values[NCPUS]), sum_chunks(values[NODES], ":ppn=")));
    job->nodes = job->nodes > 0 ? job->nodes : leading_number(values[NODE_COUNT]);
    /* What was given comes before what was asked for. */
    double counts[] = {sum_chunks(values[VNODES], ":ngpus="),
                       read_hosts(reader, values[GPU_DEVICES], NULL),
                       leading_number(values[NGPUS]),
                       sum_chunks(values[SELECT], ":ngpus="),
                       sum_chunks(values[NODES], ":gpus="),
                       leading_number(values[GPUS]),
                       leading_number(values[GPU])};
    for (size_t i = 0; i < G_N_ELEMENTS(counts) && job->gpus == 0; i++)
        job->gpus = counts[i];
}

static bool read_times(char **values, wy_accounted_job *job, GError **error)
{
    double *moments[] = {&job->submit, &job->eligible, &job->start, &job->end};
    for (attribute i = CREATED; i <= END; i++)
        if (values[i] && !wy_accounting_number(values[i], attribute_names[i], moments[i - CREATED], error))
            return false;
    job->limit = values[LIMIT] ? wy_accounting_duration(values[LIMIT]) : 0;
    double walltime = values[WALLTIME] ? wy_accounting_duration(values[WALLTIME]) : 0;
    if (job->start > 0 && walltime < job->end - job->start - MOST_STAGING_S)
        job->runtime = walltime;
    return true;
}

bool wy_pbs_read_job(wy_accounting_reader *reader, wy_accounted_job *job, GError **error)
{
    char *rest = reader->line->str, *values[ATTRIBUTES] = {0};
    const char *stamp = strsep(&rest, ";"), *type = strsep(&rest, ";"), *id = strsep(&rest, ";");
    if (!rest && g_ascii_isdigit(*stamp) && stamp[1] && stamp[2] == '/')
        return wy_fail(error,
                       "this is not a whole record of PBS's, which has a time, a type, an id and attributes, with ; "
                       "between them; complete the line or remove it");
    /* A run ends with E, or with R if the job is to run again. A line without a time goes on from the one before. */
    if (!rest || (!g_str_equal(type, "E") && !g_str_equal(type, "R")))
        return true;
    find_attributes(rest, values);
    if (!values[END])
        return *type == 'R' || wy_fail(error, "the E record has no end=; complete the line or remove it");
    *job = (wy_accounted_job){id,
                              values[QUEUE],
                              values[NAME],
                              values[USER],
                              values[values[ACCOUNT] ? ACCOUNT : PROJECT],
                              .energy_j = leading_number(values[JOULES]) + 3.6e6 * leading_number(values[KWH]),
                              .is_part = strstr(id, "[]") != NULL}; /* an array, whose tasks have their own records */
    read_size(reader, values, job);
    return read_times(values, job, error);
}
