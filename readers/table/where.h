/* Tests rows against a selection's `where`, and says what there was if none passed. */
#pragma once

#include "readers/table/selection.h"

typedef struct wy_where wy_where;

/* It borrows the `where` of a selection that has been checked. NULL if that keeps every row. */
wy_where *wy_where_new(const wy_selection *selection);
void wy_where_free(wy_where *where);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_where, wy_where_free)

/* The column of the condition with that number, from 0; NULL after the last. */
const char *wy_where_column(const wy_where *where, size_t condition);

/* Whether a row passes. `cell` gives its text in a condition's column. Letter case does not count. */
bool wy_where_keeps(wy_where *where, const char *(*cell)(const void *row, size_t condition), const void *row);

/* After the last row: fails if there were some and none passed, with the values that they have. The message calls the
 * input `name`, and a row `item`. */
bool wy_where_check(const wy_where *where, const char *name, const char *item, GError **error);
