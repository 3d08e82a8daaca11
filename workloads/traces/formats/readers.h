/* The reader of each format. `input` has been opened, and `head` is how it starts. They leave the log open. */
#pragma once

#include "readers/table/bytes.h"
#include "workloads/traces/kept.h"

/* Any table, as the log's format says. `header`, unless NULL, replaces the column names that the file has. */
bool wy_read_power_rows(wy_power_log *log, const wy_input *input, const char *const *header, GError **error);

/* The monitors of NVIDIA, given the line that names their columns. */
bool wy_read_dcgmi(wy_power_log *log, const wy_input *input, const char *header_line, const char *head, GError **error);
bool wy_read_dmon(wy_power_log *log, const wy_input *input, const char *header_line, GError **error);

/* MLPerf's logs of training, and its power analyser's of inference. */
bool wy_read_mllog(wy_kept *kept, const wy_input *input, GError **error);
bool wy_read_analyser_log(wy_kept *kept, const wy_input *input, char separator, GError **error);

/* The system metrics of Weights & Biases, as JSON. */
bool wy_read_wandb_events(wy_kept *kept, const wy_input *input, GError **error);

/* The answers to range queries. */
bool wy_read_prometheus(wy_kept *kept, const wy_input *input, const char *head, GError **error);
/* Refuses an answer or scrape of Prometheus that has one reading of each GPU. */
bool wy_fail_single_instant(const wy_power_log *log, GError **error);
