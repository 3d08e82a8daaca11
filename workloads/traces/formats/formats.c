#include "workloads/traces/formats/formats.h"

#include <string.h>

bool wy_fail_single_instant(const wy_power_log *log, GError **error)
{
    return wy_fail(error,
                   "%s holds a single instant, and a trace needs many; ask Prometheus for a range, as in "
                   "/api/v1/query_range?query=DCGM_FI_DEV_POWER_USAGE&start=...&end=...&step=1s, and save the JSON",
                   log->name);
}

/* The first line of `head` that matches, or NULL. The caller frees it. */
static char *find_line(const char *head, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_NEWLINE_ANYCRLF, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, head, 0, &match) ? g_match_info_fetch(match, 0) : NULL;
}

/* dcgmi dmon writes "GPU 0" under the one heading "Entity". */
static bool read_dcgmi(wy_power_log *log, const wy_input *input, const char *header_line, GError **error)
{
    g_autofree char *line = g_strconcat("Entity ID", strstr(header_line, "Entity") + strlen("Entity"), NULL);
    g_auto(GStrv) names = g_regex_split_simple("\\s+", g_strchomp(line), G_REGEX_RAW, 0);
    log->format = WY_DCGMI;
    return wy_power_log_read_rows(log, input, (const char *const *)names, error);
}

static bool read_by_format(wy_power_log *log, const wy_input *input, const char *head, GError **error)
{
    if (g_str_has_prefix(head, "PK\3\4"))
        return wy_fail(
            error,
            "%s is a zip file or a workbook; read the published archive with `wattyear trace import %s --out "
            "LIBRARY.h5`, and save a workbook as \"CSV UTF-8\"",
            log->name, log->name);
    if (g_str_has_prefix(head, "\x89HDF"))
        return wy_fail(
            error,
            "%s is an HDF5 file; `wattyear trace list` reads a library, and a scenario names one as trace_library",
            log->name);
    if (head[strspn(head, " \t\r\n")] == '{')
        return wy_power_log_read_prometheus(log, input->opened, error);
    g_autofree char *scrape = find_line(head, "^(# (HELP|TYPE) DCGM_FI_|DCGM_FI_\\w+\\{)");
    if (scrape)
        return wy_fail_single_instant(log, error);
    g_autofree char *dcgmi = find_line(head, "^# *Entity[ \t].*");
    if (dcgmi)
        return read_dcgmi(log, input, dcgmi, error);
    g_autofree char *wattameter = find_line(head, "^# timestamp +reading-time\\[ns\\] ");
    log->format = wattameter ? WY_WATTAMETER : WY_PLAIN_TABLE; /* nvidia-smi shows in the header */
    return wy_power_log_read_rows(log, input, NULL, error);
}

bool wy_power_log_read(wy_power_log *log, const wy_input *input, GError **error)
{
    g_autoptr(wy_bytes) bytes = wy_bytes_open(input, error);
    const char *head = bytes ? wy_bytes_peek(bytes, error) : NULL;
    if (!head || !read_by_format(log, &(wy_input){input->name, .opened = bytes},
                                 g_str_has_prefix(head, "\uFEFF") ? head + 3 : head, error))
        return false;
    log->sha256 = g_strdup(wy_bytes_sha256(bytes));
    return wy_power_log_close(log, error);
}
