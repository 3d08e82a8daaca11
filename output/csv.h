/* Tables for spreadsheets and scripts: RFC 4180, with lines that end in a line feed. */
#pragma once

#include "core/result.h"

/* Writes `time`, then each series in order. */
bool wy_series_csv_write(const wy_result *result, const char *path, GError **error);

/* A file that is written a cell at a time. A failure sticks, and wy_csv_close() reports it. */
typedef struct wy_csv wy_csv;

/* Overwrites `path` in place, so give it one from wy_folder_file(). Messages leave out its folder. */
wy_csv *wy_csv_open(const char *path, GError **error);
/* Finishes the file. The handle must still be freed. */
bool wy_csv_close(wy_csv *csv, GError **error);
void wy_csv_free(wy_csv *csv);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_csv, wy_csv_free)

/* Text that a spreadsheet would run as a formula gets an apostrophe in front. NULL is an empty cell. */
void wy_csv_text(wy_csv *csv, const char *text);
/* Reads back exactly. What is not finite is an empty cell. */
void wy_csv_number(wy_csv *csv, double value);
void wy_csv_integer(wy_csv *csv, int64_t value);
/* 12 or 12.3. WY_NEVER is an empty cell. */
void wy_csv_seconds(wy_csv *csv, wy_tick ticks);
void wy_csv_end_row(wy_csv *csv);

/* Whether a write has failed, so that a long job can stop early. */
bool wy_csv_failed(const wy_csv *csv);
