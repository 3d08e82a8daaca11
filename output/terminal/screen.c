#include "output/terminal/screen.h"

#include <string.h>

#include "output/format.h"

enum { WIDTH = 80, GUTTER = 2, NARROWEST_WRAPPED = 30 };

typedef struct {
    char *text;
    wy_style style;
    bool at_right;
} cell;

struct wy_screen {
    GString *text;
    bool styled, gap_due;
    GPtrArray *rows; /* of the table at hand, each a GArray of cell */
    guint repeated;  /* its columns that stand in every part */
};

wy_screen *wy_screen_new(bool styled)
{
    wy_screen *screen = g_new(wy_screen, 1);
    *screen = (wy_screen){g_string_new(NULL), styled, false,
                          g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref), 1};
    return screen;
}

static int width_of(const char *text, const char *end)
{
    int width = 0;
    for (; text < end; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(c) ? 0 : 1 + g_unichar_iswide(c);
    }
    return width;
}

/* Where a line of `width` ends: at the end of the text, after a late comma, at a space, or else within a word. */
static const char *line_end(const char *text, int width)
{
    const char *space = NULL, *comma = NULL, *at = text;
    int late = width / 3;
    for (; *at; at = g_utf8_next_char(at)) {
        if (*at == ' ' && at > text && at[1] != '%')
            space = at;
        if (space == at && at[-1] == ',' && width < late)
            comma = at;
        space = comma ? comma : space;
        width -= width_of(at, at + 1);
        if (width < 0 && at > text)
            return space ? space : at;
    }
    return at;
}

/* Writes as much of the cell as fits in `width` from column `start` on, and takes that off its text. */
static void put_part(wy_screen *screen, cell *part, int start, int width, int *column)
{
    static const char *const codes[] = {[WY_PLAIN] = "", [WY_BOLD] = "\033[1m", [WY_DIM] = "\033[2m"};
    const char *end = line_end(part->text, width);
    int used = width_of(part->text, end);
    if (part->at_right)
        start += width - used;
    bool styled = screen->styled && part->style != WY_PLAIN;
    g_string_append_printf(screen->text, "%*s%s%.*s%s", start - *column, "", styled ? codes[part->style] : "",
                           (int)(end - part->text), part->text, styled ? "\033[0m" : "");
    *column = start + used;
    part->text += end - part->text + strspn(end, " ");
}

/* Writes the repeated columns, and those from `from` up to `to`. */
static void put_row(wy_screen *screen, const GArray *row, const int *widths, guint from, guint to)
{
    g_autofree cell *rest = g_memdup2(row->data, row->len * sizeof(cell));
    for (bool more = row->len; more;) {
        int start = 0, column = 0;
        more = false;
        for (guint i = 0; i < MIN(to, row->len); i = i + 1 == screen->repeated ? from : i + 1) {
            if (*rest[i].text)
                put_part(screen, &rest[i], start, widths[i], &column);
            more |= *rest[i].text != '\0';
            start += widths[i] ? widths[i] + GUTTER : 0;
        }
        g_string_append_c(screen->text, '\n');
    }
}

static bool is_blank(const GArray *row, guint from, guint to)
{
    for (guint i = from; i < MIN(to, row->len); i++)
        if (*g_array_index(row, cell, i).text)
            return false;
    return true;
}

static GArray *column_widths(const GPtrArray *rows)
{
    GArray *widths = g_array_new(FALSE, TRUE, sizeof(int));
    for (guint r = 0; r < rows->len; r++) {
        const GArray *row = rows->pdata[r];
        g_array_set_size(widths, MAX(widths->len, row->len));
        for (guint i = 0; i < row->len; i++) {
            const char *text = g_array_index(row, cell, i).text;
            int width = MIN(width_of(text, strchr(text, '\0')), WIDTH);
            g_array_index(widths, int, i) = MAX(g_array_index(widths, int, i), width);
        }
    }
    return widths;
}

/* Narrows the widest columns until the table fits, or until they would be hard to read. */
static void narrow_columns(int *widths, guint count)
{
    for (;;) {
        int total = -GUTTER, *widest = widths;
        for (guint i = 0; i < count; i++) {
            total += widths[i] ? widths[i] + GUTTER : 0;
            widest = widths[i] > *widest ? &widths[i] : widest;
        }
        if (total <= WIDTH || *widest <= NARROWEST_WRAPPED)
            return;
        --*widest;
    }
}

static void end_table(wy_screen *screen)
{
    g_autoptr(GArray) measured = column_widths(screen->rows);
    if (!measured->len)
        return;
    int *widths = &g_array_index(measured, int, 0);
    narrow_columns(widths, measured->len);
    int repeated_width = widths[0] ? widths[0] : -GUTTER;
    guint from = 1;
    for (; from < MIN(screen->repeated, measured->len) && repeated_width + GUTTER + widths[from] <= WIDTH / 2; from++)
        repeated_width += GUTTER + widths[from];
    screen->repeated = from;
    do {
        guint to = from;
        for (int total = repeated_width; to < measured->len; to++) {
            total += widths[to] ? widths[to] + GUTTER : 0;
            if (total > WIDTH)
                break;
        }
        if (screen->text->len && (screen->gap_due || from > screen->repeated))
            g_string_append_c(screen->text, '\n');
        for (guint r = 0; r < screen->rows->len; r++)
            if (from == screen->repeated || !is_blank(screen->rows->pdata[r], from, to))
                put_row(screen, screen->rows->pdata[r], widths, from, to);
        from = to;
    } while (from < measured->len);
    screen->gap_due = false;
    screen->repeated = 1;
    g_ptr_array_set_size(screen->rows, 0);
}

static void cell_clear(void *data)
{
    g_free(((cell *)data)->text);
}

void wy_screen_row(wy_screen *screen)
{
    GArray *row = g_array_new(FALSE, FALSE, sizeof(cell));
    g_array_set_clear_func(row, cell_clear);
    g_ptr_array_add(screen->rows, row);
}

static void add_cell(wy_screen *screen, cell value)
{
    g_array_append_val(screen->rows->pdata[screen->rows->len - 1], value);
}

void wy_screen_left(wy_screen *screen, wy_style style, const char *text)
{
    add_cell(screen, (cell){wy_format_printable(text), style, false});
}

void wy_screen_right(wy_screen *screen, wy_style style, const char *text)
{
    add_cell(screen, (cell){wy_format_printable(text), style, true});
}

void wy_screen_repeat(wy_screen *screen, unsigned columns)
{
    screen->repeated = columns;
}

void wy_screen_pair(wy_screen *screen, const char *label, wy_style style, const char *text)
{
    if (!text || !*text)
        return;
    wy_screen_row(screen);
    wy_screen_left(screen, WY_PLAIN, label);
    wy_screen_left(screen, style, text);
}

void wy_screen_print(wy_screen *screen, wy_style style, const char *format, ...)
{
    WY_FORMAT_INTO(text, format);
    end_table(screen);
    if (!*text)
        return;
    wy_screen_row(screen);
    wy_screen_left(screen, style, text);
    end_table(screen);
}

void wy_screen_gap(wy_screen *screen)
{
    end_table(screen);
    screen->gap_due = true;
}

char *wy_screen_finish(wy_screen *screen)
{
    end_table(screen);
    char *text = g_string_free(screen->text, FALSE);
    g_ptr_array_unref(screen->rows);
    g_free(screen);
    return text;
}
