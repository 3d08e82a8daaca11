/* From a <chart> in the markup to its drawing. */
#pragma once

#include "output/report/element.h"
#include "output/report/scope.h"

/* Draws the chart that `element` describes, once its attributes are filled in. Returns HTML, which the caller frees, or
 * NULL if the result has none of its data. */
char *wy_plot_html(const wy_scope *scope, const wy_element *element);
