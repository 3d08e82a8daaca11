#include "readers/table/lines.h"

#include <inttypes.h>
#include <string.h>

enum { READ_BYTES = 1 << 16 };

struct wy_lines {
    char *name;
    wy_bytes *bytes;
    char *buffer;      /* with a NUL at `end` */
    size_t start, end; /* of the text that has not been returned */
    char *mended;      /* the last line, if it was not UTF-8 */
    int64_t number;
    bool follows_cr; /* so an LF that comes next ends no line */
    bool is_drained; /* the buffer holds all that is left */
    bool has_ended, owns_bytes;
    guchar bits; /* of all bytes so far, ORed: most files are ASCII, whose lines need no check */
    int64_t unended;
};

wy_lines *wy_lines_open(const wy_input *input, GError **error)
{
    wy_bytes *bytes = input->opened ? input->opened : wy_bytes_open(input, error);
    if (!bytes)
        return NULL;
    wy_lines *lines = g_new(wy_lines, 1);
    *lines = (wy_lines){g_strdup(input->name), bytes, g_malloc(WY_LONGEST_LINE + READ_BYTES + 1),
                        .owns_bytes = !input->opened};
    lines->buffer[0] = '\0';
    return lines;
}

void wy_lines_free(wy_lines *lines)
{
    if (!lines)
        return;
    if (lines->owns_bytes)
        wy_bytes_free(lines->bytes);
    g_free(lines->buffer);
    g_free(lines->mended);
    g_free(lines->name);
    g_free(lines);
}

const wy_bytes *wy_lines_bytes(const wy_lines *lines)
{
    return lines->bytes;
}

static void *fail_too_long(const wy_lines *lines, int64_t number, GError **error)
{
    return wy_fail(error, "%s:%" PRId64 ": the line is longer than %d MiB; check that this is the right file",
                   lines->name, number, WY_LONGEST_LINE >> 20);
}

static bool read_more(wy_lines *lines, GError **error)
{
    lines->end -= lines->start;
    memmove(lines->buffer, lines->buffer + lines->start, lines->end);
    lines->start = 0;
    gssize count = wy_bytes_read(lines->bytes, lines->buffer + lines->end, READ_BYTES, error);
    guchar bits = lines->bits;
    const char *fresh = lines->buffer + lines->end;
#pragma omp simd reduction(| : bits)
    for (gssize i = 0; i < count; i++)
        bits |= (guchar)fresh[i];
    lines->bits = bits;
    lines->end += MAX(count, 0);
    lines->buffer[lines->end] = '\0';
    lines->is_drained = count == 0;
    return count >= 0;
}

/* Reads on until the buffer holds a whole line, or a NUL cuts it short. */
static bool find_line(wy_lines *lines, size_t *length, GError **error)
{
    while (true) {
        if (lines->follows_cr && lines->start < lines->end) {
            lines->start += lines->buffer[lines->start] == '\n';
            lines->follows_cr = false;
        }
        *length = strcspn(lines->buffer + lines->start, "\r\n");
        if (*length > WY_LONGEST_LINE)
            return fail_too_long(lines, lines->number + 1, error);
        if (lines->start + *length < lines->end || lines->is_drained)
            return true;
        if (!read_more(lines, error))
            return false;
    }
}

const char *wy_lines_next(wy_lines *lines, GError **error)
{
    size_t length;
    if (!find_line(lines, &length, error))
        return NULL;
    lines->has_ended = lines->start == lines->end;
    if (lines->has_ended)
        return NULL;

    char *line = lines->buffer + lines->start;
    bool has_line_end = lines->start + length < lines->end;
    lines->number++;
    lines->unended = has_line_end ? 0 : lines->number;
    if (has_line_end && !line[length] && lines->number > 1)
        return wy_fail(error,
                       "%s:%" PRId64 ": the line has zero bytes, as when its writer crashed; remove them, as with "
                       "tr -d '\\0'",
                       lines->name, lines->number);
    if (has_line_end && !line[length])
        return wy_fail(error,
                       "%s:%" PRId64 ": this is not UTF-8 text; save it as UTF-8 (in a spreadsheet, \"CSV UTF-8\")",
                       lines->name, lines->number);
    lines->follows_cr = line[length] == '\r';
    lines->start += length + has_line_end;
    line[length] = '\0';
    if (lines->bits > 127 && !g_utf8_validate_len(line, length, NULL)) {
        g_free(lines->mended);
        line = lines->mended = g_utf8_make_valid(line, (gssize)length);
        if (strlen(line) > WY_LONGEST_LINE)
            return fail_too_long(lines, lines->number, error);
    }
    /* Files that were joined have a byte-order mark at each seam. */
    return line[0] == '\xEF' && g_str_has_prefix(line, "\uFEFF") ? line + 3 : line;
}

int64_t wy_lines_number(const wy_lines *lines)
{
    return lines->number;
}

int64_t wy_lines_unended(const wy_lines *lines)
{
    return lines->unended;
}

const char *wy_lines_sha256(const wy_lines *lines)
{
    return lines->has_ended ? wy_bytes_sha256(lines->bytes) : NULL;
}
