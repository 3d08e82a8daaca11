#include "output/report/element.h"

wy_element *wy_element_new(const char *name)
{
    wy_element *element = g_new(wy_element, 1);
    *element = (wy_element){.name = g_strdup(name),
                            .attributes = g_ptr_array_new_with_free_func(g_free),
                            .children = g_ptr_array_new_with_free_func((GDestroyNotify)wy_element_free)};
    return element;
}

wy_element *wy_element_new_text(char *text)
{
    wy_element *element = wy_element_new(NULL);
    element->text = text;
    return element;
}

void wy_element_free(wy_element *element)
{
    if (!element)
        return;
    g_free(element->name);
    g_free(element->text);
    g_ptr_array_unref(element->attributes);
    g_ptr_array_unref(element->children);
    g_free(element);
}

const char *wy_element_get(const wy_element *element, const char *name, const char *otherwise)
{
    for (guint i = 0; i < element->attributes->len; i += 2)
        if (g_str_equal(element->attributes->pdata[i], name))
            return element->attributes->pdata[i + 1];
    return otherwise;
}

void wy_element_set(wy_element *element, const char *name, char *value)
{
    g_ptr_array_add(element->attributes, g_strdup(name));
    g_ptr_array_add(element->attributes, value);
}

/* The parser's data is the queue of open elements, with the innermost at its head. */

static void on_start(G_GNUC_UNUSED GMarkupParseContext *context, const char *name, const char **attributes,
                     const char **values, void *open, G_GNUC_UNUSED GError **error)
{
    wy_element *element = wy_element_new(name), *parent = g_queue_peek_head(open);
    for (size_t i = 0; attributes[i]; i++)
        wy_element_set(element, attributes[i], g_strdup(values[i]));
    g_ptr_array_add(parent->children, element);
    g_queue_push_head(open, element);
}

static void on_end(G_GNUC_UNUSED GMarkupParseContext *context, G_GNUC_UNUSED const char *name, void *open,
                   G_GNUC_UNUSED GError **error)
{
    g_queue_pop_head(open);
}

static void on_text(G_GNUC_UNUSED GMarkupParseContext *context, const char *text, gsize length, void *open,
                    G_GNUC_UNUSED GError **error)
{
    const wy_element *parent = g_queue_peek_head(open);
    if (length)
        g_ptr_array_add(parent->children, wy_element_new_text(g_strndup(text, length)));
}

wy_element *wy_element_parse(const char *xml, const char *source)
{
    static const GMarkupParser parser = {on_start, on_end, on_text};
    wy_element *root = wy_element_new("");
    g_autoptr(GQueue) open = g_queue_new();
    g_queue_push_head(open, root);
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, open, NULL);
    GError *error = NULL;
    if (!g_markup_parse_context_parse(context, xml, -1, &error) || !g_markup_parse_context_end_parse(context, &error))
        g_error("%s: %s", source, error->message);
    return root;
}

void wy_element_write(const wy_element *element, GString *html)
{
    if (!element->name) {
        g_string_append(html, element->text);
        return;
    }
    if (*element->name) {
        g_string_append(g_string_append_c(html, '<'), element->name);
        for (guint i = 0; i < element->attributes->len; i += 2)
            wy_html(html, " %s=\"%s\"", (char *)element->attributes->pdata[i],
                    (char *)element->attributes->pdata[i + 1]);
        g_string_append_c(html, '>');
    }
    for (guint i = 0; i < element->children->len; i++)
        wy_element_write(element->children->pdata[i], html);
    if (!g_strv_contains((const char *[]){"", "br", "col", "hr", "link", "meta", "wbr", NULL}, element->name))
        g_string_append_printf(html, "</%s>", element->name);
}

void wy_html(GString *html, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(html, text);
}
