#include "workloads/logs/layout.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "readers/table/lines.h"
#include "readers/table/table.h"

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

/* Takes the format from one of the first lines that are no comments, if that shows it. */
static void note_line(const wy_job_log_file *spec, wy_log_layout *layout, const char *line)
{
    g_auto(GStrv) cells = g_strsplit_set(line, "|,;\t\"", WY_MOST_COLUMNS);
    layout->has_pipes |= strchr(line, '|') && *line != '"'; /* quotes are a spreadsheet's work */
    if (layout->format != WY_JOB_LOG_FORMAT_UNSTATED)
        return;
    if (!spec->header && is_swf_record(line))
        layout->format = WY_SWF;
    else if (are_sacct_fields(spec->header ? spec->header : (const char *const *)cells, layout->has_pipes))
        layout->format = WY_SACCT;
}

static bool read_opening(const wy_job_log_file *spec, wy_log_layout *layout, GError **error)
{
    wy_input input = wy_file_input(&spec->source);
    g_autoptr(wy_lines) lines = wy_lines_open(&input, error);
    if (!lines)
        return false;
    bool follows_job_id = false;
    for (int seen = 0; wy_lines_number(lines) < OPENING_LINES && seen < TITLE_LINES;) {
        const char *line = wy_lines_next(lines, error);
        if (!line)
            return wy_lines_sha256(lines) != NULL;
        line += strspn(line, " \t");
        if (*line == ';' && !seen)
            note_swf_comment(layout, line + 1);
        if (!*line || *line == ';' || *line == '#')
            continue;
        if (follows_job_id && !line[strspn(line, "- ")])
            return wy_fail(error,
                           "%s:%" PRId64 ": these are sacct's columns of fixed width, which cut values short; "
                           "run it again with --parsable2",
                           spec->source.file, wy_lines_number(lines));
        follows_job_id = strstr(line, "JobID") != NULL;
        if (!seen++)
            layout->opens_with_a_digit = g_ascii_isdigit(*line);
        note_line(spec, layout, line);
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
        layout->has_pipes = true;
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
