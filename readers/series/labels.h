/* Notices when the rows of a table are of several series, such as one for each meter or node. */
#pragma once

#include "readers/file_keys.h"
#include "readers/table/table.h"

typedef struct wy_labels wy_labels;

/* Watches the first columns of `table` other than `time` and `value`. Without a `time`, it watches none. */
wy_labels *wy_labels_new(const wy_table *table, int time, int value);
void wy_labels_free(wy_labels *labels);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_labels, wy_labels_free)

/* Notes the table's present row, whose time is `time` in any unit. */
void wy_labels_note(wy_labels *labels, int64_t time);

/* Fails, with their names and the key that picks one, if a column headed like "meter" or "node" names series that
 * overlap in time. With `has_clash`, two rows are known to have one time, and any column may tell them apart. */
bool wy_labels_check(const wy_labels *labels, const wy_file_keys *keys, bool has_clash, GError **error);

/* That failure, for the series `names` in the column `heading`. `has_more` says that the list is cut short. */
bool wy_fail_several_series(const wy_file_keys *keys, const char *heading, const char *const *names, bool has_more,
                            GError **error);
