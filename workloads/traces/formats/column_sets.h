/* Sets of a table's columns, as arrays of their indices, of type int. The caller frees those that are returned. */
#pragma once

#include "core/error.h"

/* Whether the set, which may be NULL, has the column. */
bool wy_columns_have(const GArray *columns, int column);

/* The columns whose names fit, less those that are `taken`, which may be NULL. */
GArray *wy_columns_select(const char *const *names, bool (*fits)(const char *name), const GArray *taken);

/* The columns that the names and patterns in `wanted` stand for. */
GArray *wy_columns_find(const char *const *names, const char *const *wanted, GError **error);

/* Fails with the advice to set `key`, which is time or power, to one of the `likely` columns, or else to any. */
void *wy_fail_to_choose(const char *lead, const char *const *names, const char *key, const GArray *likely,
                        GError **error);
