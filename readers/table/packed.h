/* The text of the one table in a zip file: a member, or a sheet if the zip file or that member is a workbook. */
#pragma once

#include "readers/table/selection.h"

typedef struct wy_packed wy_packed;

/* Fills in up to `most` bytes and returns how many: 0 at the end, or -1 with `error` set. */
typedef gssize wy_read_function(void *data, char *buffer, size_t most, GError **error);

/* Reads the whole zip file into memory. Messages call it `name`. */
wy_packed *wy_packed_open(const char *name, wy_read_function *read, void *data, const wy_selection *selection,
                          GError **error);
void wy_packed_free(wy_packed *packed);

/* Whether the text is a sheet's, as CSV. */
bool wy_packed_is_sheet(const wy_packed *packed);
/* As a wy_read_function. */
gssize wy_packed_read(wy_packed *packed, char *buffer, size_t most, GError **error);

/* The names of a workbook's sheets that hold anything, hidden or not. The caller frees them. */
GStrv wy_packed_sheet_names(const char *name, wy_read_function *read, void *data, GError **error);
