/* Grid Engine's accounting file: 43 or more fields between colons, or from version 9 on an object of JSON a line. */
#include <jansson.h>
#include <string.h>

#include "workloads/logs/formats/formats.h"

enum {
    QUEUE,
    OWNER = 3,
    NAME,
    NUMBER,
    SUBMIT = 8,
    START,
    END,
    PROJECT = 31,
    SLOTS = 34,
    TASK,
    CATEGORY = 39,
    PE_TASK = 41,
    FIELDS
};

/* The names that JSON has for those. */
static const char *const field_names[FIELDS] = {[QUEUE] = "qname",
                                                [OWNER] = "owner",
                                                [NAME] = "job_name",
                                                [NUMBER] = "job_number",
                                                [SUBMIT] = "submission_time",
                                                [START] = "start_time",
                                                [END] = "end_time",
                                                [PROJECT] = "project",
                                                [SLOTS] = "slots",
                                                [TASK] = "task_number",
                                                [CATEGORY] = "category",
                                                [PE_TASK] = "pe_taskid"};

bool wy_is_sge_line(const char *line)
{
    if (*line == '{')
        return strstr(line, "\"job_number\"") && strstr(line, "\"qname\"");
    return g_regex_match_simple("^([^:|]*:){4}[^:]*:\\d+:[^:]*:-?\\d+(:\\d+){3}(:[^:]*){29}", line, 0, 0);
}

static bool split_colons(char *rest, const char **fields, GError **error)
{
    for (int i = 0; i < FIELDS; i++) {
        /* A category may hold colons, and is followed by a number with a point. */
        char *colon = i == CATEGORY && rest ? strchr(rest, ':') : NULL;
        while (colon && strchr(colon + 1, ':') && colon[1 + strspn(colon + 1, G_CSET_DIGITS)] != '.')
            colon = strchr(colon + 1, ':');
        fields[i] = rest;
        if (colon && colon[1 + strspn(colon + 1, G_CSET_DIGITS)] == '.') {
            *colon = '\0';
            rest = colon + 1;
        } else if (!strsep(&rest, ":")) {
            return wy_fail(
                error,
                "the line has %d fields, and a record of Grid Engine's has at least 43; complete it or remove it", i);
        }
    }
    return true;
}

/* Rewrites the line as the fields' texts, one after another. */
static bool split_json(GString *line, const char **fields, GError **error)
{
    json_error_t fault;
    json_t *record = json_loads(line->str, 0, &fault);
    if (!record)
        return wy_fail(error, "the line is not whole JSON (%s); complete it or remove it", fault.text);
    size_t places[FIELDS];
    g_string_truncate(line, 0);
    for (int i = 0; i < FIELDS; i++) {
        const json_t *value = field_names[i] ? json_object_get(record, field_names[i]) : NULL;
        places[i] = line->len;
        if (json_is_number(value))
            g_string_append_printf(line, "%.0f", json_number_value(value));
        g_string_append_c(g_string_append(line, json_is_string(value) ? json_string_value(value) : ""), '\0');
    }
    for (int i = 0; i < FIELDS; i++)
        fields[i] = line->str + places[i];
    json_decref(record);
    return true;
}

/* Versions write seconds, milliseconds or microseconds. */
static bool read_moment(const char **fields, int field, double *seconds, GError **error)
{
    if (!wy_accounting_number(fields[field], field_names[field], seconds, error))
        return false;
    *seconds /= *seconds > 1e14 ? 1e6 : *seconds > 1e11 ? 1e3 : 1;
    return true;
}

/* What follows `name`= in a category such as -l gpu=1,h_rt=3600 -pe mpi 4; empty if it is not there. */
static const char *resource(const char *category, const char *name)
{
    for (const char *at = category; (at = strstr(at, name)); at++)
        if (at > category && (at[-1] == ' ' || at[-1] == ',') && at[strlen(name)] == '=')
            return at + strlen(name) + 1;
    return "";
}

/* Each site names its GPUs itself. One that only selects hosts by them has TRUE in place of a count. */
static double gpus_in(const char *category)
{
    for (const char *const *name = WY_NAMES("gpu", "gpus", "ngpus", "gpu_card", "cuda", "nvidia_gpu", "NVIDIA_GPUS");
         *name; name++) {
        const char *value = resource(category, *name);
        if (*value)
            return g_ascii_isdigit(*value) ? g_ascii_strtod(value, NULL) : g_ascii_toupper(*value) == 'T';
    }
    return 0;
}

bool wy_sge_read_job(wy_accounting_reader *reader, wy_accounted_job *job, GError **error)
{
    const char *fields[FIELDS];
    if (!(*reader->line->str == '{' ? split_json(reader->line, fields, error)
                                    : split_colons(reader->line->str, fields, error)))
        return false;
    g_string_assign(reader->id, fields[NUMBER]);
    if (*fields[TASK] > '0')
        g_string_append_printf(reader->id, ".%s", fields[TASK]);
    *job = (wy_accounted_job){reader->id->str,
                              fields[QUEUE],
                              fields[NAME],
                              fields[OWNER],
                              fields[PROJECT],
                              .limit = wy_accounting_duration(resource(fields[CATEGORY], "h_rt")),
                              .gpus = gpus_in(fields[CATEGORY]),
                              .is_part = *fields[PE_TASK] && !g_str_equal(fields[PE_TASK], "NONE")};
    reader->slotted_gpu_jobs += !job->is_part && job->gpus > 0 && g_ascii_strtod(fields[SLOTS], NULL) > 1;
    return read_moment(fields, SUBMIT, &job->submit, error) && read_moment(fields, START, &job->start, error) &&
           read_moment(fields, END, &job->end, error) &&
           wy_accounting_number(fields[SLOTS], "slots", &job->cores, error);
}
