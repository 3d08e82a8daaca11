/* Records of OpenEI's Utility Rate Database, versions 3 to 8 of its API: bare, under `items`, or within a JSON string.
 * docs/model/tariffs.md says how each field is read. */
#pragma once

#include "facility/accounts/tariff/tariff.h"

/* `source` is what messages call the text. */
wy_tariff *wy_urdb_parse(const char *text, const char *source, GError **error);

/* Reads a file, which may be gzipped. `*sha256` receives its checksum, which the caller frees. */
wy_tariff *wy_urdb_read(const char *path, char **sha256, GError **error);
