/* The members of a zip file as inputs, one after another, without unpacking it. */
#pragma once

#include "readers/table/bytes.h"

/* Called with the share of the file that has been read. Returns false to cancel. */
typedef bool wy_zip_report(double done, void *data);

/* Whether the path is a regular file that starts as a zip file does. */
bool wy_is_zip(const char *path);

/* Whether it is one that has the folders of the published archive. */
bool wy_is_published_archive(const char *path);

/* Calls `visit` for each member, with its path in the zip file and an input that reads it. Stops at the first failure.
 * `report` may be NULL. */
bool wy_zip_walk(const char *path, bool (*visit)(void *data, const char *member, const wy_input *input, GError **error),
                 void *data, wy_zip_report *report, void *report_data, GError **error);
