/* Which part of a file to read, as the keys `sheet` and `where` say. */
#pragma once

#include "core/yaml/yaml.h"

/* All may be NULL. */
typedef struct {
    const char *sheet;    /* of a workbook; or the name of a file in a zip file that holds several */
    const wy_yaml *where; /* for some columns, the value that a row must have there, or a list of such values */
    const char *lead;     /* of the two settings, as wy_setting takes it */
} wy_selection;

/* Fails unless `where` has that shape. */
bool wy_selection_check(const wy_selection *selection, GError **error);
/* For an input that is read as no table: fails if `selection` picks rows. The message calls the input `name`. */
bool wy_selection_check_no_rows(const wy_selection *selection, const char *name, GError **error);

/* The index of the selected sheet among `names`, in any letter case. Fails with the names if there is none such, or
 * none is selected. `kind` is what the input `name` holds: "sheet" or "file". */
int wy_selection_find_sheet(const wy_selection *selection, const char *name, const char *kind, const char *const *names,
                            GError **error);

/* The first few of `names`, each in quotes, with commas between. The caller frees it. */
char *wy_quoted_list(const char *const *names);
