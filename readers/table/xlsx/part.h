/* A part of a workbook: a member of its zip file that holds XML, parsed in steps within limits on size and nesting. */
#pragma once

#include "readers/table/zip.h"

typedef struct {
    const char *name; /* without the prefix of its namespace */
    const char *const *attributes, *const *values;
} wy_xml_element;

/* Only `open` is needed. `text` is what stands between the element's last tag and its end. A failure that they report
 * means that the part is damaged, and its message is only the cause. */
typedef struct {
    bool (*open)(void *data, const wy_xml_element *element, GError **error);
    bool (*close)(void *data, const char *name, const char *text, GError **error);
} wy_xml_handlers;

typedef struct wy_xlsx_part wy_xlsx_part;

/* The value of an attribute, whatever its prefix, or NULL. */
const char *wy_xml_attribute(const wy_xml_element *element, const char *name);

/* Nothing else may read `zip` while the part is in use. Fails if there is no such member. */
wy_xlsx_part *wy_xlsx_part_open(wy_zip *zip, const char *path, const wy_xml_handlers *handlers, void *data,
                                GError **error);
void wy_xlsx_part_free(wy_xlsx_part *part);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_xlsx_part, wy_xlsx_part_free)

/* Parses the next few kilobytes, and sets `has_ended` if there were none. */
bool wy_xlsx_part_step(wy_xlsx_part *part, bool *has_ended, GError **error);
/* Opens a part and parses all of it. */
bool wy_xlsx_part_read(wy_zip *zip, const char *path, const wy_xml_handlers *handlers, void *data, GError **error);
