/* From a <chart> in the markup to its drawing. */
#pragma once

#include "output/report/element.h"
#include "output/report/scope.h"

/* Picks what the filled element names out of the result. The caller frees the HTML, which is NULL if it is all missing.
 */
char *wy_plot_html(const wy_scope *scope, const wy_element *element);
