#include "workloads/traces/formats/formats.h"

#include <string.h>

#include "workloads/traces/formats/readers.h"

#define ANALYSER_ROW "^\"?Time\"?[,;\t] *\"?\\d[^,;\t]*(,\\d+)?\"?[,;\t] *\"?Watts\\b"
#define DMON_HEADER "(?i)^#[ \t]*(Date[ \t,]+)?(Time[ \t,]+)?gpu[ \t,](.*\\bpwr\\b.*|.*(?=\\R+#.*\\bIdx\\b))"

/* The first line of `head` that matches, or NULL. The caller frees it. */
static char *find_line(const char *head, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_NEWLINE_ANYCRLF, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, head, 0, &match) ? g_match_info_fetch(match, 0) : NULL;
}

static bool has_line(const char *head, const char *pattern)
{
    g_autofree char *line = find_line(head, pattern);
    return line;
}

static bool read_by_format(wy_kept *kept, const wy_input *input, const char *head, GError **error)
{
    wy_power_log *log = wy_kept_log(kept);
    if (g_str_has_prefix(head, "\x89HDF"))
        return wy_fail(
            error,
            "%s is an HDF5 file; `wattyear trace list` reads a library, and a scenario names one as trace_library",
            log->name);
    if (has_line(head, "\\A\\s*(\\[\\s*)?\\{"))
        return has_line(head, "\"_(timestamp|runtime)\"") ? wy_read_wandb_events(kept, input, error)
                                                          : wy_read_prometheus(kept, input, head, error);
    if (strstr(head, ":::MLLOG"))
        return wy_read_mllog(kept, input, error);
    g_autofree char *analyser = find_line(head, ANALYSER_ROW);
    if (analyser)
        return wy_read_analyser_log(kept, input, *strpbrk(analyser, ",;\t"), error);
    if (has_line(head, "^(# (HELP|TYPE) DCGM_FI_|DCGM_FI_\\w+\\{)"))
        return wy_fail_single_instant(log, error);
    g_autofree char *dcgmi = find_line(head, "^# *Entity[ \t].*"), *dmon = find_line(head, DMON_HEADER);
    if (dcgmi)
        return wy_read_dcgmi(log, input, dcgmi, head, error);
    if (dmon)
        return wy_read_dmon(log, input, dmon, error);
    /* The tables of nvidia-smi and of Weights & Biases show in their headers. */
    log->format = has_line(head, "^# timestamp +reading-time\\[ns\\] ") ? WY_WATTAMETER : WY_PLAIN_TABLE;
    return wy_read_power_rows(log, input, NULL, error);
}

bool wy_power_log_read(wy_kept *kept, const wy_input *input, GError **error)
{
    g_autoptr(wy_bytes) bytes = wy_bytes_open(input, error);
    const char *head = bytes ? wy_bytes_peek(bytes, error) : NULL;
    if (!head || !read_by_format(kept, &(wy_input){input->name, .opened = bytes, .select = input->select},
                                 g_str_has_prefix(head, "\uFEFF") ? head + 3 : head, error))
        return false;
    wy_kept_log(kept)->sha256 = g_strdup(wy_bytes_sha256(bytes));
    return true;
}
