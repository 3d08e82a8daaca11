/* LSF's lsb.acct. A line has numbers and quoted texts between blanks, and each list follows its length:
 *
 *     "JOB_FINISH" "10.1" 1740967200 101 2001 33554434 4 1740961800 0 0 1740963600 "u1" "gpu" ... */
#include <string.h>

#include "workloads/logs/formats/formats.h"

/* The places of the fields before the lists of hosts, and of those after them. */
enum { END = 2, ID, PROCESSORS = 6, SUBMIT, BEGIN, START = 10, USER, QUEUE, ASKED, FIRST_FIELDS = 22 };
enum { NAME = 2, PROJECT = 24, INDEX = 29, MIDDLE_FIELDS };
/* The run limit is so many fields before the resources that were in effect. */
enum { LIMIT_BEFORE = 3 };

bool wy_is_lsf_line(const char *line)
{
    return g_regex_match_simple("^\"[A-Z]+_[A-Z_0-9]+\" \"\\d[\\d.]*\" \\d+ ", line, 0, 0);
}

/* Cuts the next field out of `*rest`. NULL at the end. */
static char *take_field(char **rest)
{
    char *field = *rest + strspn(*rest, " "), *at = field, *end = field;
    if (!*field)
        return NULL;
    if (*field != '"')
        at = end = strchrnul(field, ' ');
    else
        for (at++; *at && (*at != '"' || *++at == '"'); at++)
            *end++ = *at;
    *rest = at + (*at != '\0');
    *end = '\0';
    return field;
}

static bool fail_short(GError **error)
{
    return wy_fail(error, "the JOB_FINISH record stops early; complete the line or remove it");
}

/* Reads a list of hosts, with one entry for each slot, or such as 16*n1. Unless `job` is NULL, they are its own. */
static bool take_hosts(wy_accounting_reader *reader, char **rest, wy_accounted_job *job, GError **error)
{
    const char *length = take_field(rest);
    double count;
    if (!length)
        return fail_short(error);
    if (!wy_accounting_number(length, "the number of hosts", &count, error))
        return false;
    for (int i = 0; i < count; i++) {
        const char *host = take_field(rest), *star = host ? strchr(host, '*') : NULL;
        if (!host)
            return fail_short(error);
        if (!job)
            continue;
        job->cores += star && g_ascii_isdigit(*host) ? g_ascii_strtod(host, NULL) : 1;
        wy_accounting_add_host(reader, star ? star + 1 : host, job);
    }
    return true;
}

/* From resources such as rusage[ngpus_physical=2.00/task]. They are for each host, unless they say otherwise. */
static double gpus_in(const char *resources, const wy_accounted_job *job)
{
    for (const char *at = resources; (at = strstr(at, "ngpus"));) {
        at += strspn(at, G_CSET_a_2_z "_");
        char *rest = NULL;
        double count = *at == '=' && g_ascii_isdigit(at[1]) ? g_ascii_strtod(at + 1, &rest) : 0;
        if (count > 0)
            return count * (g_str_has_prefix(rest, "/task") || g_str_has_prefix(rest, "/slot") ? job->cores
                            : g_str_has_prefix(rest, "/job")                                   ? 1
                                                                                               : job->nodes);
    }
    return 0;
}

/* The fields that follow differ between versions, so the resources in effect are found by their look. */
static void read_later_fields(char *rest, wy_accounted_job *job)
{
    const char *before[LIMIT_BEFORE] = {0};
    size_t count = 0;
    for (const char *field; (field = take_field(&rest)); before[count++ % LIMIT_BEFORE] = field) {
        if (count < LIMIT_BEFORE || !strstr(field, "select["))
            continue;
        const char *limit = before[count % LIMIT_BEFORE];
        job->limit = limit && g_ascii_isdigit(*limit) ? g_ascii_strtod(limit, NULL) : 0;
        job->gpus = gpus_in(field, job);
        return;
    }
}

bool wy_lsf_read_job(wy_accounting_reader *reader, wy_accounted_job *job, GError **error)
{
    char *rest = reader->line->str, *first[FIRST_FIELDS], *middle[MIDDLE_FIELDS];
    if (*rest != '"' && !g_str_has_prefix(rest, "JOB_"))
        return wy_fail(
            error, "this is no record of lsb.acct, which opens with an event such as \"JOB_FINISH\"; remove the line");
    for (size_t i = 0; i < FIRST_FIELDS; i++)
        first[i] = take_field(&rest);
    if (g_strcmp0(first[0], "JOB_FINISH") != 0)
        return true;
    double processors;
    if (!first[FIRST_FIELDS - 1])
        return fail_short(error);
    if (!wy_accounting_number(first[SUBMIT], "submitTime", &job->submit, error) ||
        !wy_accounting_number(first[BEGIN], "beginTime", &job->eligible, error) ||
        !wy_accounting_number(first[START], "startTime", &job->start, error) ||
        !wy_accounting_number(first[END], "the event's time", &job->end, error) ||
        !wy_accounting_number(first[PROCESSORS], "numProcessors", &processors, error) ||
        !take_hosts(reader, &rest, NULL, error) || !take_hosts(reader, &rest, job, error))
        return false;
    for (size_t i = 0; i < MIDDLE_FIELDS; i++)
        middle[i] = take_field(&rest);

    g_string_assign(reader->id, first[ID]);
    if (middle[INDEX] && *middle[INDEX] > '0')
        g_string_append_printf(reader->id, "[%s]", middle[INDEX]);
    job->id = reader->id->str;
    job->queue = first[QUEUE];
    job->user = first[USER];
    job->name = middle[NAME];
    job->project = middle[PROJECT];
    job->cores = MAX(job->cores, processors);
    read_later_fields(rest, job);
    job->gpus = job->gpus > 0 ? job->gpus : gpus_in(first[ASKED], job);
    return true;
}
