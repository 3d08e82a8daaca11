/* Tells which devices a row belongs to, in a table with separate rows for each GPU or host. Each distinct label, such
 * as "node3 device 0", has one device for each power column. */
#pragma once

#include "workloads/traces/formats/columns.h"

typedef struct wy_row_devices wy_row_devices;

/* Call it before the table's first row. It borrows `table`, `columns` and `log`. */
wy_row_devices *wy_row_devices_new(wy_table *table, const wy_columns *columns, wy_power_log *log, GError **error);
void wy_row_devices_free(wy_row_devices *devices);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_row_devices, wy_row_devices_free)

/* Returns the log's number for the current row's device in each power column, or NULL on failure. A number is -1 until
 * wy_row_devices_add has set it. `*round` counts from 0, and goes up whenever a label comes again. */
const int *wy_row_devices_next(wy_row_devices *devices, int64_t *round, GError **error);
/* Adds that row's device in one of the power columns to the log. */
bool wy_row_devices_add(wy_row_devices *devices, guint power, GError **error);
/* Notes the time of that row and its power, which is NAN if it is missing. */
void wy_row_devices_note(wy_row_devices *devices, int64_t time_us, double power_w);

/* After the last row: refuses nvidia-smi rows without an index whose times or readings show another number of GPUs. */
bool wy_row_devices_check(const wy_row_devices *devices, GError **error);
