/* The reference pages, made from the tables that the program itself works by. */
#pragma once

#include "core/result.h"

/* Each returns a result with one table: `keys`, with a row for each scenario key, or `figures`, for each term. */
wy_result *wy_key_reference(void);
wy_result *wy_figure_reference(void);

/* Either of them as Markdown. The caller frees it. */
char *wy_reference_page(const wy_result *reference, bool styled);
