/* A result as one page of HTML that needs nothing else. docs/contributing/report-sections.md describes its markup,
 * data/report/. */
#pragma once

#include "core/result.h"

/* Equal results give equal pages. The caller frees it. */
char *wy_report_html(const wy_result *result);

/* The same for one piece of markup, without the page around it. Markup that is not well formed is a fault of the
 * program, and ends it. */
char *wy_report_fragment(const wy_result *result, const char *markup);
