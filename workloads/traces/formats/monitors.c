/* The logs of `dcgmi dmon` and `nvidia-smi dmon`: tables for a terminal, whose header comes again and again. Where the
 * table reader could not split their lines as they are, each is first rewritten, so that line numbers stay. */
#include <string.h>

#include "readers/table/lines.h"
#include "workloads/traces/formats/readers.h"

typedef struct rewriter {
    void (*rewrite)(const struct rewriter *how, const char *line, GString *row);
    const char *header_line;
    bool joins_date, is_below_header;
    wy_lines *lines;
    GString *row;
    size_t delivered;
} rewriter;

static gssize read_rewritten(void *data, char *buffer, size_t most, GError **error)
{
    rewriter *how = data;
    while (how->delivered == how->row->len) {
        const char *line = wy_lines_next(how->lines, error);
        if (!line)
            return wy_lines_sha256(how->lines) ? 0 : -1;
        how->delivered = 0;
        g_string_truncate(how->row, 0);
        bool is_header = line[strspn(line, " \t")] == '#';
        how->is_below_header |= is_header;
        if (how->is_below_header && !is_header)
            how->rewrite(how, line, how->row);
        if (!wy_lines_unended(how->lines))
            g_string_append_c(how->row, '\n');
    }
    size_t count = MIN(most, how->row->len - how->delivered);
    memcpy(buffer, how->row->str + how->delivered, count);
    how->delivered += count;
    return (gssize)count;
}

static bool read_rows(wy_power_log *log, const wy_input *input, const char *names_line, rewriter how, GError **error)
{
    g_autofree char *line = g_strstrip(g_strdelimit(g_utf8_make_valid(names_line, -1), "#,", ' '));
    g_auto(GStrv) names = g_regex_split_simple("\\s+", line, G_REGEX_RAW, 0);
    if (!how.rewrite)
        return wy_read_power_rows(log, input, (const char *const *)names, error);
    g_autoptr(wy_lines) lines = how.lines = wy_lines_open(input, error);
    g_autoptr(GString) row = how.row = g_string_new(NULL);
    wy_input rewritten = {input->name, .read = read_rewritten, .data = &how, .select = input->select};
    rewritten.select.sheet = NULL;
    return lines && wy_read_power_rows(log, &rewritten, (const char *const *)names, error);
}

static size_t word_after(const char *line, size_t at)
{
    at += strcspn(line + at, " ");
    return at + strspn(line + at, " ");
}

/* A cell starts under its column's name. It is blank where the entity lacks the field, and a text may hold blanks. */
static void cut_by_position(const rewriter *how, const char *line, GString *row)
{
    const char *header = how->header_line;
    size_t length = strlen(line), from = word_after(header, (size_t)(strstr(header, "Entity") - header));
    g_string_append_len(row, line, (gssize)MIN(from, length));
    for (size_t to; header[from]; from = to) {
        to = word_after(header, from);
        if (from < length && line[from - 1] != ' ') {
            g_string_assign(row, line);
            return;
        }
        g_autofree char *cell = g_strstrip(g_strndup(line + MIN(from, length), header[to] ? to - from : length));
        g_string_append(g_string_append_c(row, ' '), *cell ? g_strdelimit(cell, " ", '_') : "-");
    }
}

/* Whether the first row of a GPU has a word for each column. */
static bool has_plain_rows(const char *header_line, const char *head)
{
    const char *row = strstr(head, "GPU ");
    g_autofree char *line = row ? g_strndup(row, strcspn(row, "\r\n")) : NULL;
    int surplus = 0;
    for (size_t at = 0; line && line[at]; at = word_after(line, at))
        surplus++;
    const char *names = strstr(header_line, "Entity");
    for (size_t at = 0; names[at]; at = word_after(names, at))
        surplus--;
    return !line || surplus == 1 || strchr(line, '\t');
}

bool wy_read_dcgmi(wy_power_log *log, const wy_input *input, const char *header_line, const char *head, GError **error)
{
    /* It writes "GPU 0" under the one heading "Entity". */
    g_autofree char *names = g_strconcat("Entity ID", strstr(header_line, "Entity") + strlen("Entity"), NULL);
    log->format = WY_DCGMI;
    bool is_plain = has_plain_rows(header_line, head) && !strstr(head, "\nCPU ");
    return read_rows(log, input, names, (rewriter){is_plain ? NULL : cut_by_position, header_line}, error);
}

/* With `--format csv` it has commas. With `-o DT` a row starts with 20240131 14:30:00. */
static void join_date_and_time(const rewriter *how, const char *line, GString *row)
{
    g_strdelimit(g_string_append(row, line + strspn(line, " \t"))->str, ",\t", ' ');
    if (!how->joins_date)
        return;
    if (strspn(row->str, G_CSET_DIGITS) == strlen("20240131"))
        g_string_insert_c(g_string_insert_c(row, 6, '-'), 4, '-');
    size_t date_end = strcspn(row->str, " "), time = word_after(row->str, 0);
    if (row->str[time])
        g_string_insert_c(g_string_erase(row, (gssize)date_end, (gssize)(time - date_end)), (gssize)date_end, '_');
}

bool wy_read_dmon(wy_power_log *log, const wy_input *input, const char *header_line, GError **error)
{
    const char *gpu = strcasestr(header_line, "gpu"), *date = strcasestr(header_line, "Date");
    const char *time = strcasestr(header_line, "Time");
    bool has_date = date && date < gpu, has_time = time && time < gpu;
    g_autofree char *names = g_strconcat(has_time ? "time " : has_date ? "day " : "", gpu, NULL);
    log->format = WY_DMON;
    return read_rows(log, input, names, (rewriter){join_date_and_time, .joins_date = has_date && has_time}, error);
}
