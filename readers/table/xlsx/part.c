#include "readers/table/xlsx/part.h"

#include <string.h>

#include "readers/excerpt.h"

/* Excel's longest text has 32,767 characters, of up to ten bytes each as entities. */
enum { STEP_BYTES = 4096, LONGEST_PIECE = 384 << 10, DEEPEST = 64 };

struct wy_xlsx_part {
    wy_zip *zip;
    int member;
    wy_xml_handlers handlers;
    void *data;
    GMarkupParseContext *parser;
    GString *text;
    int depth;
    size_t since_tag; /* bytes, in whole steps */
    bool has_begun;
};

static const char *local_name(const char *name)
{
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

const char *wy_xml_attribute(const wy_xml_element *element, const char *name)
{
    for (int i = 0; element->attributes[i]; i++)
        if (!strcmp(local_name(element->attributes[i]), name) && strncmp(element->attributes[i], "xmlns:", 6) != 0)
            return element->values[i];
    return NULL;
}

static void note_tag(wy_xlsx_part *part, int deeper)
{
    g_string_truncate(part->text, 0);
    part->since_tag = 0;
    part->depth += deeper;
}

static void on_open(G_GNUC_UNUSED GMarkupParseContext *parser, const char *name, const char **attributes,
                    const char **values, void *data, GError **error)
{
    wy_xlsx_part *part = data;
    note_tag(part, 1);
    if (part->depth > DEEPEST)
        (void)wy_fail(error, "it is nested more than %d deep", DEEPEST);
    else
        part->handlers.open(part->data, &(wy_xml_element){local_name(name), attributes, values}, error);
}

static void on_close(G_GNUC_UNUSED GMarkupParseContext *parser, const char *name, void *data, GError **error)
{
    wy_xlsx_part *part = data;
    if (part->handlers.close)
        part->handlers.close(part->data, local_name(name), part->text->str, error);
    note_tag(part, -1);
}

static void on_text(G_GNUC_UNUSED GMarkupParseContext *parser, const char *text, gsize length, void *data,
                    G_GNUC_UNUSED GError **error)
{
    g_string_append_len(((wy_xlsx_part *)data)->text, text, (gssize)length);
}

static void *fail_damaged(const wy_zip *zip, const char *path, const char *cause, GError **error)
{
    return wy_fail(error, "%s: the workbook is damaged or too large (%s: %s); save it again, or as CSV",
                   wy_zip_name(zip), wy_excerpt_of(path).text, wy_excerpt_of(cause).text);
}

wy_xlsx_part *wy_xlsx_part_open(wy_zip *zip, const char *path, const wy_xml_handlers *handlers, void *data,
                                GError **error)
{
    static const GMarkupParser callbacks = {on_open, on_close, on_text};
    int member = wy_zip_find(zip, path);
    if (member < 0)
        return fail_damaged(zip, path, "it is missing", error);
    if (!wy_zip_seek(zip, member, error))
        return NULL;
    wy_xlsx_part *part = g_new(wy_xlsx_part, 1);
    *part = (wy_xlsx_part){zip,
                           member,
                           *handlers,
                           data,
                           g_markup_parse_context_new(&callbacks, G_MARKUP_TREAT_CDATA_AS_TEXT, part, NULL),
                           g_string_new(NULL)};
    return part;
}

void wy_xlsx_part_free(wy_xlsx_part *part)
{
    if (!part)
        return;
    g_markup_parse_context_free(part->parser);
    g_string_free(part->text, TRUE);
    g_free(part);
}

static bool parse(wy_xlsx_part *part, const char *block, size_t count, GError **error)
{
    size_t mark = !part->has_begun && count >= 3 && !memcmp(block, "\uFEFF", 3) ? 3 : 0;
    part->has_begun = true;
    part->since_tag += count;
    if (part->since_tag > LONGEST_PIECE)
        return wy_fail(error, "a tag or a text is longer than %d KiB", LONGEST_PIECE >> 10);
    if (memchr(block, '\0', count))
        return wy_fail(error, "it is not UTF-8 text");
    return count ? g_markup_parse_context_parse(part->parser, block + mark, (gssize)(count - mark), error)
                 : g_markup_parse_context_end_parse(part->parser, error);
}

bool wy_xlsx_part_step(wy_xlsx_part *part, bool *has_ended, GError **error)
{
    char block[STEP_BYTES + 1];
    gssize count = wy_zip_read(part->zip, block, STEP_BYTES, error);
    if (count < 0)
        return false;
    block[count] = '\0';
    *has_ended = !count;
    g_autoptr(GError) cause = NULL;
    return parse(part, block, (size_t)count, &cause) ||
           fail_damaged(part->zip, wy_zip_members(part->zip)[part->member], cause->message, error);
}

bool wy_xlsx_part_read(wy_zip *zip, const char *path, const wy_xml_handlers *handlers, void *data, GError **error)
{
    g_autoptr(wy_xlsx_part) part = wy_xlsx_part_open(zip, path, handlers, data, error);
    bool has_ended = false;
    while (part && !has_ended && wy_xlsx_part_step(part, &has_ended, error))
        if (has_ended)
            return true;
    return false;
}
