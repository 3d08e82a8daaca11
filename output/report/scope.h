/* What the names in the report's markup stand for at one place in it. */
#pragma once

#include "core/result.h"

typedef struct wy_scope {
    const wy_result *result;
    const wy_result *metadata; /* its warnings, inputs and scenario, as tables and figures */
    const wy_zone *zone;

    /* What the nearest `each` has bound: a variable, or a table's row. */
    const char *variable, *value;
    const wy_frame *frame;
    size_t row;
    const struct wy_scope *outer;

    size_t most_rows; /* of a table or a list on this page */
} wy_scope;

/* Returns the `metadata` for the scopes of a result. The caller frees it. */
wy_result *wy_scope_metadata(const wy_result *result);

/* A table's cell as a figure, which is absent if the cell is empty. */
wy_figure wy_column_figure(const wy_column *column, size_t row);

/* Finds a figure, or TABLE.COLUMN in a row that is bound. */
bool wy_scope_figure(const wy_scope *scope, const char *name, wy_figure *figure);
/* Finds a table of the result or of its metadata; NULL if there is none. */
const wy_frame *wy_scope_frame(const wy_scope *scope, const char *name);

/* Where filled text goes. In a page or a drawing it is escaped, and each number is marked with its name and value. */
typedef enum { WY_AS_TEXT, WY_IN_PAGE, WY_IN_DRAWING } wy_fill_target;

/* `text` with its $variables and {fields} replaced, or NULL if a field is missing. The caller frees it. */
char *wy_scope_fill(const wy_scope *scope, const char *text, wy_fill_target target);

/* Whether all the conditions hold, which spaces separate. docs/contributing/report-sections.md lists their forms. */
bool wy_scope_holds(const wy_scope *scope, const char *conditions);

/* The scopes inside `scope` that an `each` attribute makes, in an array of wy_scope that the caller frees. */
GArray *wy_scope_each(const wy_scope *scope, const char *each, const char *variable);
