/* What the XML of a Green Button feed holds, before its entries are joined by their links. */
#pragma once

#include "readers/series/channels.h"

/* A ReadingType. */
typedef struct {
    double uom, flow, power_of_ten, length_s; /* NAN if not stated */
} wy_espi_type;

/* The readings of one entry. */
typedef struct {
    const char *parent; /* the address of its MeterReading */
    guint types_before;
    size_t end; /* among the readings */
} wy_espi_block;

/* The caller makes its containers, and frees them and `readings`. Equal addresses share one pointer. */
typedef struct {
    int depth;
    size_t unparsed; /* bytes since the last tag */
    GString *text;
    bool in_type, in_reading;
    wy_channel_reading *readings, reading;
    size_t count, capacity, links;
    GArray *types, *blocks;
    GStringChunk *addresses;

    /* Of the present entry. */
    const char *self, *up;
    GPtrArray *related;
    guint own_type; /* from 1, or 0 */
    size_t first_reading;

    GHashTable *type_at;    /* by the address of a ReadingType, or of what it links to: its number from 1 */
    GHashTable *related_to; /* by an entry's address: its links */
} wy_espi_feed;

/* Reads `bytes` to their end, within limits on size and nesting. Messages call them `path`. */
bool wy_espi_read(wy_bytes *bytes, wy_espi_feed *f, const char *path, GError **error);
