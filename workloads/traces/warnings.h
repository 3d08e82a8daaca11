/* Warnings about a recording: its defects, and what was assumed. */
#pragma once

#include "workloads/traces/power_log.h"

/* A sentence that counts each kind of defect and says what was done, or NULL if there is none. The caller frees it. */
char *wy_defect_text(const int64_t defects[WY_DEFECT_KINDS]);

/* The warning for readings that are means over a second. */
extern const char wy_one_second_means_warning[];
