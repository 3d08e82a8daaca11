/* Markup as a tree. */
#pragma once

#include "core/error.h"

typedef struct {
    char *name;            /* NULL for text */
    char *text;            /* plain as parsed, and HTML once it is filled in */
    GPtrArray *attributes; /* name, value, name, value, ... */
    GPtrArray *children;
    bool shows_result; /* something in it came from the result */
} wy_element;

wy_element *wy_element_new(const char *name);
/* Takes `text`. */
wy_element *wy_element_new_text(char *text);
void wy_element_free(wy_element *element);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_element, wy_element_free)

/* An element named "" that holds all of `xml`. The markup is the program's own, so a fault in it ends the program
 * with a message that names `source`. */
wy_element *wy_element_parse(const char *xml, const char *source);

/* The attribute's value, or `otherwise`. */
const char *wy_element_get(const wy_element *element, const char *name, const char *otherwise);
/* Takes `value`. */
void wy_element_set(wy_element *element, const char *name, char *value);

static inline bool wy_element_is(const wy_element *element, const char *name)
{
    return g_strcmp0(element->name, name) == 0;
}

/* Appends a filled tree as HTML. Of an element named "" only the contents are written. */
void wy_element_write(const wy_element *element, GString *html);

/* Appends HTML like printf, escaping every argument, so that users' text stays text. */
void wy_html(GString *html, const char *format, ...) G_GNUC_PRINTF(2, 3);
