/* Fills the markup in. What is missing takes the element that holds it with it. */
#include "output/report/report.h"

#include <math.h>
#include <string.h>

#include "core/builtin.h"
#include "output/format.h"
#include "output/report/plot.h"

#define FOLDER "report"

/* A page over MOST_BYTES is made again with half the rows, down to FEWEST_ROWS. */
enum { MOST_BYTES = 1000000, MOST_ROWS = 1024, FEWEST_ROWS = 8, LISTING_BYTES_A_ROW = 200 };

static bool is_among(const char *name, const char *const *names)
{
    return name && g_strv_contains(names, name);
}

static void add(wy_element *parent, wy_element *child, bool shows_result)
{
    parent->shows_result |= shows_result;
    g_ptr_array_add(parent->children, child);
}

/* A column has one unit, which suits its largest value. */
static wy_shown_unit unit_of(const wy_column *column)
{
    double largest = 0;
    for (guint row = 0; column->numbers && row < column->numbers->len; row++)
        largest = fmax(largest, fabs(g_array_index(column->numbers, double, row)));
    return wy_unit_to_show(column->term.unit, largest);
}

static void write_cell(GString *html, const wy_scope *scope, const wy_column *column, wy_shown_unit unit, char form,
                       size_t row)
{
    wy_figure cell = wy_column_figure(column, row);
    cell.term.unit = unit.name;
    cell.number /= unit.size;
    if (!strchr(WY_FIELD_FORMS, form) && wy_term_has_fixed_unit(&cell.term))
        form = '#';
    g_autofree char *text = wy_format_field(&cell, form, scope->zone);
    g_autofree char *escaped = g_markup_escape_text(text ? text : "–", -1);
    g_string_append_printf(html, "<td%s>%s</td>", column->texts ? "" : " class=\"n\"", escaped);
}

static void write_heading(GString *html, const wy_column *column, wy_shown_unit unit)
{
    const wy_term *term = &column->term;
    bool has_unit = wy_term_has_fixed_unit(term) && g_ascii_strcasecmp(unit.name, term->label);
    wy_html(html, "<th class=\"%s\" title=\"%s\">%s <small>%s</small></th>", column->texts ? "" : "n", term->help,
            term->label, has_unit ? unit.name : "");
}

static char *table_html(const wy_scope *scope, const wy_element *table)
{
    const wy_frame *frame = wy_scope_frame(scope, wy_element_get(table, "of", ""));
    size_t rows = wy_frame_rows(frame);
    if (!rows)
        return NULL;
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    g_autoptr(GString) forms = g_string_new(NULL);
    g_auto(GStrv) wanted = g_strsplit(wy_element_get(table, "columns", "*"), " ", -1);
    for (char **word = wanted; *word; word++) {
        for (guint i = 0; i < frame->columns->len; i++) {
            wy_column *column = frame->columns->pdata[i];
            if (g_pattern_match_simple(*word + strspn(*word, WY_FIELD_FORMS), column->term.name) &&
                !g_ptr_array_find(columns, column, NULL)) {
                g_ptr_array_add(columns, column);
                g_string_append_c(forms, **word);
            }
        }
    }

    GString *html = g_string_new("<div class=\"scroll\"><table><thead><tr>");
    g_autofree wy_shown_unit *units = g_new(wy_shown_unit, columns->len);
    for (guint i = 0; i < columns->len; i++) {
        units[i] = unit_of(columns->pdata[i]);
        write_heading(html, columns->pdata[i], units[i]);
    }
    g_string_append(html, "</tr></thead><tbody>");
    for (size_t row = 0; row < MIN(rows, scope->most_rows); row++) {
        g_string_append(html, "<tr>");
        for (guint i = 0; i < columns->len; i++)
            write_cell(html, scope, columns->pdata[i], units[i], forms->str[i], row);
        g_string_append(html, "</tr>\n");
    }
    g_string_append(html, "</tbody></table></div>");
    if (rows > scope->most_rows)
        wy_html(html, "<p class=\"note\">The first %zu of %zu rows. result.h5 has them all.</p>", scope->most_rows,
                rows);
    return g_string_free(html, FALSE);
}

static bool fill_children(const wy_scope *scope, const wy_element *from, wy_element *to, wy_fill_target target);

static void add_sections(const wy_scope *scope, wy_element *parent)
{
    g_auto(GStrv) names = wy_builtin_names(FOLDER, ".html");
    for (char **name = names; *name; name++) {
        g_autoptr(wy_element) file = wy_element_parse(wy_builtin_text(FOLDER, *name, ".html"), *name);
        fill_children(scope, file, parent, WY_IN_PAGE);
    }
}

static bool fill_attributes(const wy_scope *scope, const wy_element *from, wy_element *to)
{
    for (guint i = 0; i < from->attributes->len; i += 2) {
        const char *name = from->attributes->pdata[i];
        if (is_among(name, (const char *[]){"if", "each", "as", NULL}))
            continue;
        char *value = wy_scope_fill(scope, from->attributes->pdata[i + 1], WY_AS_TEXT);
        if (!value)
            return false;
        wy_element_set(to, name, value);
    }
    return true;
}

/* Styles and scripts have braces of their own, and are not escaped. */
static void add_verbatim(const wy_element *from, wy_element *parent)
{
    wy_element *to = wy_element_new(from->name);
    const char *file = wy_builtin_text(FOLDER, wy_element_get(from, "file", ""), "");
    add(to, wy_element_new_text(g_strdup(file ? file : "")), false);
    for (guint i = 0; i < from->children->len; i++)
        add(to, wy_element_new_text(g_strdup(((const wy_element *)from->children->pdata[i])->text)), false);
    add(parent, to, false);
}

/* Adds one filled copy of `from` to `parent`. Returns false if the parent cannot do without what is missing. */
static bool fill_element(const wy_scope *scope, const wy_element *from, wy_element *parent, wy_fill_target target)
{
    if (!wy_scope_holds(scope, wy_element_get(from, "if", "")))
        return true;
    if (wy_element_is(from, "sections")) {
        add_sections(scope, parent);
        return true;
    }
    if (wy_element_is(from, "style") || wy_element_is(from, "script")) {
        add_verbatim(from, parent);
        return true;
    }

    g_autoptr(wy_element) to = wy_element_new(wy_element_is(from, "part") ? "" : from->name);
    bool is_whole = fill_attributes(scope, from, to) &&
                    fill_children(scope, from, to, wy_element_is(from, "svg") ? WY_IN_DRAWING : target);
    if (wy_element_is(from, "chart") || wy_element_get(from, "of", NULL)) {
        char *html = !is_whole ? NULL : (wy_element_is(from, "chart") ? wy_plot_html : table_html)(scope, to);
        if (html)
            add(parent, wy_element_new_text(html), true);
        return html;
    }
    if (!is_whole && wy_element_is(from, "td")) {
        g_ptr_array_set_size(to->children, 0);
        add(to, wy_element_new_text(g_strdup("–")), false);
    } else if (!is_whole) {
        return !is_among(from->name, (const char *[]){"b", "code", "em", NULL});
    }
    bool shows_result = to->shows_result;
    if (shows_result || !is_among(from->name, (const char *[]){"section", "details", "table", "ul", "dl", NULL}))
        add(parent, g_steal_pointer(&to), shows_result);
    return true;
}

/* Rows, items and figures stop at the page's limit, and say so. Columns and a chart's points never do. */
static void fill_each(const wy_scope *scope, const wy_element *from, wy_element *to, wy_fill_target target)
{
    g_autoptr(GArray) scopes =
        wy_scope_each(scope, wy_element_get(from, "each", ""), wy_element_get(from, "as", "name"));
    bool is_row = wy_element_is(from, "tr"),
         can_stop = is_row || wy_element_is(from, "li") || wy_element_is(from, "figure");
    guint before = to->children->len;
    for (guint i = 0; i < scopes->len; i++) {
        if (can_stop && to->children->len - before == scope->most_rows) {
            g_autofree char *note =
                g_strdup_printf("Only the first %zu fit this page. result.h5 has them all.", scope->most_rows);
            add(to,
                wy_element_new_text(is_row
                                        ? g_strdup_printf("<tr><td class=\"note\" colspan=\"99\">%s</td></tr>", note)
                                        : g_strdup_printf("<%s class=\"note\">%s</%s>", from->name, note, from->name)),
                false);
            return;
        }
        fill_element(&g_array_index(scopes, wy_scope, i), from, to, target);
    }
}

static bool fill_child(const wy_scope *scope, const wy_element *child, wy_element *to, wy_fill_target target)
{
    if (!child->name) {
        bool is_plain = wy_element_is(to, "title"); /* which can hold no tags */
        g_autofree char *text = wy_scope_fill(scope, child->text, is_plain ? WY_AS_TEXT : target);
        if (text && wy_element_is(to, "pre") && strlen(text) > scope->most_rows * LISTING_BYTES_A_ROW)
            add(to, wy_element_new_text(g_strdup("This is too long for the page. summary.json has it.")), true);
        else if (text)
            add(to, wy_element_new_text(is_plain ? g_markup_escape_text(text, -1) : g_strdup(text)),
                strpbrk(child->text, "{$"));
        return text;
    }
    if (!wy_element_get(child, "each", NULL))
        return fill_element(scope, child, to, target);
    fill_each(scope, child, to, target);
    return true;
}

static bool fill_children(const wy_scope *scope, const wy_element *from, wy_element *to, wy_fill_target target)
{
    for (guint i = 0; i < from->children->len; i++)
        if (!fill_child(scope, from->children->pdata[i], to, target))
            return false;
    return true;
}

static char *render(const wy_result *result, const char *prefix, const char *markup, size_t most_rows)
{
    g_autoptr(wy_result) metadata = wy_scope_metadata(result);
    g_autoptr(wy_zone) zone = wy_result_zone(result);
    g_autoptr(wy_element) written = wy_element_parse(markup, "the report's markup"), filled = wy_element_new("");
    fill_children(&(wy_scope){result, metadata, zone, .most_rows = most_rows}, written, filled, WY_IN_PAGE);
    GString *html = g_string_new(prefix);
    wy_element_write(filled, html);
    return g_string_free(html, FALSE);
}

char *wy_report_html(const wy_result *result)
{
    for (size_t rows = MOST_ROWS;; rows /= 2) {
        char *html = render(result, "<!DOCTYPE html>\n", wy_builtin_text(FOLDER, "page", ".xml"), rows);
        if (strlen(html) < MOST_BYTES || rows == FEWEST_ROWS)
            return html;
        g_free(html);
    }
}

char *wy_report_fragment(const wy_result *result, const char *markup)
{
    return render(result, "", markup, MOST_ROWS);
}
