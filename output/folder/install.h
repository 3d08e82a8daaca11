/* Moves staged files into a folder that exists, and that keeps its identity, permissions and other files. */
#pragma once

#include "output/folder/manifest.h"
#include "output/folder/staging.h"

/* What becomes of an earlier result. */
typedef enum { WY_REFUSE_EARLIER, WY_REPLACE_EARLIER, WY_AMEND_EARLIER } wy_earlier_rule;

/* Returns the files that wattyear wrote in `folder` before. Fails if they are a result, and `rule` refuses that. */
wy_manifest *wy_check_earlier_result(const char *folder, wy_earlier_rule rule, GError **error);

/* Moves `files` from `staging` into `folder`. The files that they replace move to `staging`, and are deleted with it. A
 * failure leaves the folder as it was. */
bool wy_install_files(const char *folder, wy_earlier_rule rule, const wy_staging *staging, const wy_manifest *files,
                      GError **error);
