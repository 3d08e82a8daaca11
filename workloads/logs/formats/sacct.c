/* sacct's --parsable output. It quotes nothing, so free text may hold pipes and line breaks. */
#include <string.h>

#include "workloads/logs/columns.h"
#include "workloads/logs/formats/formats.h"

enum { MOST_TRIES = 20000, MOST_JOINED_LINES = 10000, NO_FIELD = WY_LOG_FIELDS, FREE_TEXT };

struct wy_sacct_reader {
    const wy_job_log_file *spec;
    const char *delimiter;
    int width;     /* of a whole row; 0 until the header has come */
    guint8 *holds; /* for each column: a wy_log_field, NO_FIELD or FREE_TEXT */
    int last_read, first_free;
    bool ends_freely, has_rows;
    GString *record, *line;
    GArray *starts; /* of guint: where each cell of the text at hand starts, and then one past its end */
    int tries;
};

static void take_header(wy_sacct_reader *self, const char *const *names)
{
    static const char *const free_texts[] = {
        "JobName", "Comment", "AdminComment", "SystemComment", "Constraints", "Extra", "SubmitLine",
        "WorkDir", "StdIn",   "StdOut",       "StdErr",        "Licenses",    "WCKey", NULL};
    wy_log_columns columns = {self->spec};
    if (!wy_log_find_columns(&columns, names, NULL))
        return;
    self->first_free = self->width = (int)g_strv_length((GStrv)names);
    self->holds = memset(g_malloc((size_t)self->width + 1), NO_FIELD, (size_t)self->width + 1);
    for (wy_log_field field = 0; field < WY_LOG_FIELDS; field++)
        if (wy_log_has(&columns, field)) {
            self->holds[columns.at[field]] = field == WY_LOG_NAME ? FREE_TEXT : (guint8)field;
            self->last_read = MAX(self->last_read, columns.at[field]);
        }
    for (int column = self->width - 1; column >= 0; column--) {
        if (wy_column_among(free_texts, names[column]) != WY_NO_COLUMN)
            self->holds[column] = FREE_TEXT;
        self->first_free = self->holds[column] == FREE_TEXT ? column : self->first_free;
    }
    self->ends_freely = self->holds[self->width - 1 - !*names[self->width - 1]] == FREE_TEXT;
}

wy_sacct_reader *wy_sacct_reader_new(const wy_job_log_file *spec, const char *delimiter)
{
    wy_sacct_reader *self = g_new(wy_sacct_reader, 1);
    *self = (wy_sacct_reader){spec, delimiter, .record = g_string_new(NULL), .line = g_string_new(NULL),
                              .starts = g_array_new(FALSE, FALSE, sizeof(guint))};
    if (spec->header)
        take_header(self, spec->header);
    return self;
}

void wy_sacct_reader_free(wy_sacct_reader *reader)
{
    if (!reader)
        return;
    g_free(reader->holds);
    g_string_free(reader->record, TRUE);
    g_string_free(reader->line, TRUE);
    g_array_unref(reader->starts);
    g_free(reader);
}

/* The next line, with pipes for delimiters. */
static const char *next_line(wy_sacct_reader *self, wy_lines *lines, GError **error)
{
    const char *text = wy_lines_next(lines, error);
    if (!text || g_str_equal(self->delimiter, "|"))
        return text;
    g_string_truncate(self->line, 0);
    for (const char *end; text; text = end ? end + strlen(self->delimiter) : NULL) {
        size_t from = self->line->len;
        end = strstr(text, self->delimiter);
        g_strdelimit(g_string_append_len(self->line, text, end ? end - text : -1)->str + from, "|", WY_INNER_PIPE);
        g_string_append(self->line, end ? "|" : "");
    }
    return self->line->str;
}

static int count_cells(const char *text)
{
    int count = 1;
    for (size_t left = strlen(text), length; (length = MIN(left, UINT8_MAX)); left -= length, text += length) {
        uint8_t pipes = 0; /* as bytes fill a vector best */
#pragma omp simd reduction(+ : pipes)
        for (size_t i = 0; i < length; i++)
            pipes += text[i] == '|';
        count += pipes;
    }
    return count;
}

static int find_cells(wy_sacct_reader *self, const char *text)
{
    g_array_set_size(self->starts, 0);
    for (const char *at = text;; at = strchrnul(at, '|') + 1) {
        g_array_append_vals(self->starts, &(guint){(guint)(at - text)}, 1);
        if (at > text && !at[-1])
            return (int)self->starts->len - 1;
    }
}

static guint start_of(const wy_sacct_reader *self, int cell)
{
    return g_array_index(self->starts, guint, cell);
}

/* Whether the cell that starts at `text` could be that field's. */
static bool looks_right(int field, const char *text)
{
    size_t length = strcspn(text, "|");
    if (field == WY_LOG_STATE)
        return strspn(text, G_CSET_A_2_Z) >= 2;
    if (field == WY_LOG_ID)
        return g_ascii_isdigit(*text) && !memchr(text, ' ', length);
    if (field > WY_LOG_ID || field == WY_LOG_GRES || field == WY_LOG_ASKED_GRES)
        return true;
    for (const char *const *word = WY_NAMES("", "Unknown", "None", "UNLIMITED", "Partition_Limit", "INVALID"); *word;
         word++)
        if (length == strlen(*word) && g_str_has_prefix(text, *word))
            return field != WY_LOG_SUBMIT;
    if (field == WY_LOG_TRES)
        return memchr(text, '=', length) != NULL;
    if (field <= WY_LOG_END)
        return length >= 9 && g_ascii_isdigit(*text) && !memchr(text, '=', length);
    return strspn(text, field < WY_LOG_TIMES ? G_CSET_DIGITS ":-" : G_CSET_DIGITS ".KM") == length;
}

/* Gives the record's cells from `cell` on to the columns from `column` on, and marks the pipes within free text. Text
 * takes as few cells as it can, but of two texts side by side the first takes all, unless the second is never read. */
static bool align(wy_sacct_reader *self, int column, int cell)
{
    int cells = (int)self->starts->len - 1;
    for (; column < self->width && self->holds[column] != FREE_TEXT; column++, cell++)
        if (!looks_right(self->holds[column], self->record->str + start_of(self, cell)))
            return false;
    if (column == self->width)
        return cell == cells;
    bool is_empty = start_of(self, cell + 1) == start_of(self, cell) + 1; /* text does not open with a pipe */
    int spare = is_empty ? 0 : cells - cell - (self->width - column);
    bool is_greedy = self->holds[column + 1] == FREE_TEXT && column < self->last_read;
    for (int i = 0; i <= spare && self->tries++ < MOST_TRIES; i++) {
        int extra = is_greedy ? spare - i : i;
        if (!align(self, column + 1, cell + extra + 1))
            continue;
        for (; extra; extra--)
            self->record->str[start_of(self, cell + extra) - 1] = WY_INNER_PIPE;
        return true;
    }
    return false;
}

/* Whether a row could open with this line: it reaches an id or a time, and its cells up to the next text look right. */
static bool opens_a_row(wy_sacct_reader *self, const char *text)
{
    int cells = MIN(find_cells(self, text), self->width);
    for (int column = 0; column < cells; column++) {
        int field = self->holds[column];
        if (field == FREE_TEXT)
            return cells > 1;
        if (!looks_right(field, text + start_of(self, column)))
            return false;
        if ((field == WY_LOG_ID || field == WY_LOG_SUBMIT) && cells > 1)
            return true;
    }
    return false;
}

/* Makes one row of `text` and of as many more lines as it takes. */
static const char *mend(wy_sacct_reader *self, const char *text, wy_lines *lines, GError **error)
{
    int cells = count_cells(text), first_cells = cells;
    g_string_assign(self->record, text);
    self->tries = 0;
    for (int joined = 0; first_cells > self->first_free && joined < MOST_JOINED_LINES && cells < WY_MOST_COLUMNS;
         joined++) {
        if (cells >= self->width && strchr(text, '|') && find_cells(self, self->record->str) && align(self, 0, 0))
            return self->record->str;
        text = next_line(self, lines, error);
        if (!text && !wy_lines_sha256(lines))
            return NULL;
        if (!text || self->record->len + strlen(text) >= WY_LONGEST_LINE ||
            (count_cells(text) >= self->width && opens_a_row(self, text)))
            break;
        g_string_append(g_string_append_c(self->record, ' '), text);
        cells += count_cells(text) - 1;
    }
    if (first_cells < self->width)
        return wy_fail(error, "the row has %d fields instead of %d; complete it or remove it%s", first_cells,
                       self->width, self->spec->header ? ", or check jobs.log.header" : "");
    return wy_fail(error,
                   "the row has %d fields instead of %d, and no field of free text explains that; run sacct "
                   "with JobName as the last field, or check jobs.log.header",
                   first_cells, self->width);
}

const char *wy_sacct_read_record(void *reader, wy_lines *lines, int64_t *line, GError **error)
{
    wy_sacct_reader *self = reader;
    for (const char *text; (text = next_line(self, lines, error));) {
        if (!text[strspn(text, " \t|")])
            continue;
        *line = wy_lines_number(lines);
        if (!self->width) {
            g_auto(GStrv) names = g_strsplit(text + (*text == '#'), "|", WY_MOST_COLUMNS);
            for (char **name = names; *name; name++)
                g_strstrip(*name);
            if (!self->spec->header && *names)
                take_header(self, (const char *const *)names);
            return text;
        }
        int cells = count_cells(text);
        if (*text == '#' && cells != self->width)
            continue;
        /* --parsable ends each row with a pipe, which a stated header does not show. */
        self->width += !self->has_rows && self->spec->header && cells > self->width && g_str_has_suffix(text, "|");
        if (cells == self->width) {
            self->has_rows = true;
            return text;
        }
        bool goes_on = self->has_rows && self->ends_freely && !opens_a_row(self, text); /* from the last row's text */
        self->has_rows = true;
        if (!goes_on)
            return mend(self, text, lines, error);
    }
    return NULL;
}
