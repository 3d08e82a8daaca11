/* Tells a log's format from its first lines, and reads it. */
#pragma once

#include "readers/table/bytes.h"
#include "workloads/traces/power_log.h"

/* Reads the whole input into `log`, and then closes the log. */
bool wy_power_log_read(wy_power_log *log, const wy_input *input, GError **error);

/* The readers of tables and of Prometheus's JSON. They leave the log open. `header`, unless NULL, replaces the column
 * names that the file has. */
bool wy_power_log_read_rows(wy_power_log *log, const wy_input *input, const char *const *header, GError **error);
bool wy_power_log_read_prometheus(wy_power_log *log, wy_bytes *bytes, GError **error);

/* Refuses a Prometheus answer or scrape that has one reading of each GPU. */
bool wy_fail_single_instant(const wy_power_log *log, GError **error);
