/* Moves staged files into a folder that exists, and that keeps its identity, permissions and other files. */
#pragma once

#include "output/folder/manifest.h"
#include "output/folder/staging.h"

/* What becomes of an earlier result. */
typedef enum { WY_REFUSE_EARLIER, WY_REPLACE_EARLIER, WY_AMEND_EARLIER } wy_earlier_rule;

/* Reads which files of the folder are wattyear's, and fails if the rule refuses them. */
wy_manifest *wy_merge_survey(const char *folder, wy_earlier_rule rule, GError **error);

/* Moves in `files` from `staging`, which takes those that they replace. A failure leaves the folder as it was. */
bool wy_merge(const char *folder, wy_earlier_rule rule, const wy_staging *staging, const wy_manifest *files,
              GError **error);
