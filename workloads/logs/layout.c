#include "workloads/logs/layout.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "workloads/logs/formats/formats.h"

enum { OPENING_LINES = 1000, TITLE_LINES = 8, LEAST_SWF_NUMBERS = 12 };

const char *const wy_swf_fields[] = {"id",        "submit",        "wait",       "runtime", "cores",
                                     "cpu_time",  "memory",        "cores_req",  "limit",   "memory_req",
                                     "state",     "user",          "group",      "name",    "queue_number",
                                     "partition", "preceding_job", "think_time", NULL};

static double header_number(const char *text)
{
    char *rest;
    double number = g_ascii_strtod(text, &rest);
    return rest > text && fabs(number) < 7e9 ? number : NAN;
}

static void note_swf_comment(wy_log_layout *layout, const char *comment)
{
    g_auto(GStrv) parts = g_strsplit(comment, ":", 2);
    if (!parts[0] || !parts[1])
        return;
    const char *label = g_strstrip(parts[0]), *value = g_strstrip(parts[1]);
    if (g_str_equal(label, "UnixStartTime"))
        layout->unix_start_s = header_number(value);
    else if (g_str_equal(label, "TimeZone"))
        layout->utc_offset_s = header_number(value);
    else if (g_str_equal(label, "MaxNodes"))
        layout->max_nodes = header_number(value);
    else if (g_str_equal(label, "MaxProcs"))
        layout->max_cores = header_number(value);
    else if (g_str_equal(label, "TimeZoneString"))
        g_strlcpy(layout->zone, value, sizeof layout->zone);
    else if (g_str_equal(label, "Preemption"))
        g_strlcpy(layout->preemption, value, sizeof layout->preemption);
}

static bool is_swf_record(const char *line)
{
    int numbers = 0;
    for (char *rest; g_ascii_strtod(line, &rest), rest > line && (!*rest || g_ascii_isspace(*rest)); line = rest)
        numbers++;
    return numbers >= LEAST_SWF_NUMBERS;
}

static bool has_any(const char *const *names, const char *const *wanted)
{
    for (; *wanted; wanted++)
        if (wy_column_among(names, *wanted) != WY_NO_COLUMN)
            return true;
    return false;
}

static bool are_sacct_fields(const char *const *names, bool has_pipes)
{
    bool has_id = has_any(names, WY_NAMES("JobID", "JobIDRaw"));
    bool has_size = has_any(names, WY_NAMES("AllocTRES", "ReqTRES", "NNodes", "AllocNodes", "NCPUS", "AllocCPUS"));
    return has_id + has_size + has_pipes >= 2 && (has_size || has_any(names, WY_NAMES("Elapsed", "ElapsedRaw")));
}

/* Whether the line is sacct's header, or has the fields of a stated one, with `delimiter` between them. */
static bool is_delimiter(const wy_job_log_file *spec, const char *line, const char *delimiter)
{
    g_auto(GStrv) cells = g_strsplit(line, delimiter, WY_MOST_COLUMNS);
    if (!spec->header)
        return are_sacct_fields((const char *const *)cells, true);
    return g_strv_length(cells) - g_strv_length((GStrv)spec->header) <= 1 && are_sacct_fields(spec->header, true);
}

/* What --delimiter has put after the line's first word, unless a table could have that. */
static void note_delimiter(const wy_job_log_file *spec, wy_log_layout *layout, const char *line)
{
    const char *from = line + strspn(line, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS);
    size_t most = MIN(strcspn(from, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "\""), sizeof layout->delimiter - 1);
    for (size_t length = most; length && !*layout->delimiter; length--) {
        g_autofree char *delimiter = g_strndup(from, length), *bare = g_strstrip(g_strdup(delimiter));
        if (*bare && (bare[1] || !strchr(",;|-:._", *bare)) && is_delimiter(spec, line, delimiter))
            g_strlcpy(layout->delimiter, delimiter, sizeof layout->delimiter);
    }
    if (!*layout->delimiter && strchr(line, '|') && *line != '"') /* quotes are a spreadsheet's work */
        *layout->delimiter = '|';
}

/* Takes the format from one of the first lines that are no comments, if that shows it. Returns whether it did. */
static bool note_line(const wy_job_log_file *spec, wy_log_layout *layout, const char *line)
{
    g_auto(GStrv) cells = g_strsplit_set(line, "|,;\t\"", WY_MOST_COLUMNS);
    note_delimiter(spec, layout, line);
    bool has_odd_delimiter = *layout->delimiter && !g_str_equal(layout->delimiter, "|");
    wy_job_log_format shown = WY_JOB_LOG_FORMAT_UNSTATED;
    if (wy_is_pbs_line(line))
        shown = WY_PBS;
    else if (wy_is_lsf_line(line))
        shown = WY_LSF;
    else if (!spec->header && wy_is_sge_line(line))
        shown = WY_SGE;
    else if (!spec->header && is_swf_record(line))
        shown = WY_SWF;
    else if (has_odd_delimiter ||
             are_sacct_fields(spec->header ? spec->header : (const char *const *)cells, *layout->delimiter))
        shown = WY_SACCT;
    if (layout->format == WY_JOB_LOG_FORMAT_UNSTATED)
        layout->format = shown;
    return shown != WY_JOB_LOG_FORMAT_UNSTATED;
}

/* What is wrong with a file that has this line, and the way out; or NULL. */
static const char *other_form(const char *line, bool is_first, bool follows_job_id)
{
    if (follows_job_id && !line[strspn(line, "- ")])
        return "these are sacct's columns of fixed width, which cut values short; run it again with --parsable2";
    if (is_first && (*line == '{' || g_str_equal(line, "[") || g_str_has_prefix(line, "[{")) && !wy_is_sge_line(line))
        return "this is JSON, which is not read; run sacct with --parsable2 in place of --json, or save the jobs as "
               "CSV";
    if (!is_first && g_regex_match_simple("^qname +\\S+ *$", line, 0, 0))
        return "this is qacct's report, which is not read; give the file that it reads, "
               "$SGE_ROOT/default/common/accounting";
    return NULL;
}

static bool read_opening(const wy_job_log_file *spec, wy_log_layout *layout, GError **error)
{
    wy_input input = wy_file_input(&spec->source);
    g_autoptr(wy_lines) lines = wy_lines_open(&input, error);
    if (!lines)
        return false;
    bool follows_job_id = false, is_known = false;
    for (int seen = 0; wy_lines_number(lines) < OPENING_LINES && seen < TITLE_LINES;) {
        const char *line = wy_lines_next(lines, error);
        if (!line)
            return wy_lines_sha256(lines) != NULL;
        line += strspn(line, " \t");
        if (*line == ';' && !seen)
            note_swf_comment(layout, line + 1);
        if (!*line || *line == ';' || *line == '#')
            continue;
        const char *fault = other_form(line, !seen, follows_job_id);
        if (fault)
            return wy_fail(error, "%s:%" PRId64 ": %s", spec->source.file, wy_lines_number(lines), fault);
        follows_job_id = strstr(line, "JobID") != NULL;
        if (!seen++)
            layout->opens_with_a_digit = g_ascii_isdigit(*line);
        is_known = is_known || note_line(spec, layout, line);
    }
    return true;
}

bool wy_log_find_layout(const wy_job_log_file *spec, wy_log_layout *layout, GError **error)
{
    *layout =
        (wy_log_layout){spec->format, .unix_start_s = NAN, .utc_offset_s = NAN, .max_nodes = NAN, .max_cores = NAN};
    if (spec->format == WY_JOB_LOG_FORMAT_UNSTATED &&
        g_regex_match_simple("\\.swf(\\.gz)?$", spec->source.file, G_REGEX_CASELESS, 0))
        layout->format = WY_SWF;
    if (!g_file_test(spec->source.file, G_FILE_TEST_IS_REGULAR))
        *layout->delimiter = '|';
    else if (!read_opening(spec, layout, error))
        return false;
    if (layout->format == WY_JOB_LOG_FORMAT_UNSTATED)
        layout->format = WY_TABLE;
    return true;
}

char *wy_log_layout_zone(const wy_log_layout *layout)
{
    g_autoptr(wy_zone) zone = *layout->zone ? wy_zone_new(layout->zone, NULL) : NULL;
    if (zone)
        return g_strdup(layout->zone);
    if (!(fabs(layout->utc_offset_s) <= 14 * 3600))
        return NULL;
    int minutes = (int)fabs(layout->utc_offset_s) / 60;
    return g_strdup_printf("%c%02d:%02d", layout->utc_offset_s < 0 ? '-' : '+', minutes / 60, minutes % 60);
}
