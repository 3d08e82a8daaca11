/* What a user should know about a recording: its dirty readings, and what was assumed. */
#pragma once

#include "workloads/traces/recording.h"

/* Adds the remarks on a recording whose logs have been surveyed, before the user's statements are laid over it. */
void wy_recording_add_warnings(wy_recording *recording);

/* A sentence that counts each kind of defects and says what was done, or NULL if there is none. The caller frees it. */
char *wy_defect_text(const int64_t defects[WY_DEFECT_KINDS]);

/* The warning for readings that are means over a second. */
extern const char wy_one_second_means_warning[];
