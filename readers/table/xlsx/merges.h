/* The cells of a sheet that are merged downwards, as a label or a date that stands for several rows. */
#pragma once

#include "readers/table/zip.h"

enum { WY_XLSX_ROWS = 1 << 20, WY_XLSX_COLUMNS = 1 << 14 };

typedef struct {
    int row, column; /* from 1 and from 0 */
} wy_xlsx_place;

/* Reads a place such as B12, and moves `*at` past it. False if there is none, or it is outside a sheet. */
bool wy_xlsx_take_place(const char **at, wy_xlsx_place *place);

/* Reads the sheet at `path` for its merges alone. The caller frees the table. */
GHashTable *wy_xlsx_merges_read(wy_zip *zip, const char *path, GError **error);
/* The last row of the merge that starts at `place`, or 0. */
int wy_xlsx_merge_end(GHashTable *merges, wy_xlsx_place place);
