/* Meter files that are no tables. Each has a parser that sorts its readings into channels, of which one is then chosen.
 */
#pragma once

#include "core/result.h"
#include "readers/file_keys.h"

enum { WY_MOST_CHANNELS = 10000, WY_MOST_CHANNEL_READINGS = 20000000 };

typedef struct {
    wy_tick utc, length;
    double value; /* NAN if there is none */
    int32_t line;
    bool is_estimated;
} wy_channel_reading;

/* What one meter records of one thing. */
typedef struct {
    char *meter, *name; /* such as a NMI and E1 */
    char *unit;
    int rank; /* above 0 for what a site draws; the only one of the highest rank is read by default */
    wy_channel_reading *readings;
    size_t count, capacity;
} wy_meter_channel;

typedef struct wy_channels wy_channels;

/* It borrows `keys`. */
wy_channels *wy_channels_new(const wy_file_keys *keys);
void wy_channels_free(wy_channels *channels);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_channels, wy_channels_free)

const wy_file_keys *wy_channels_keys(const wy_channels *channels);

/* Returns the channel that has the meter, name and unit of `like`, and adds a copy of it if there is none. These two
 * fail at the limits, with messages that name no place. */
wy_meter_channel *wy_channels_get(wy_channels *channels, wy_meter_channel like, GError **error);
bool wy_channels_add(wy_channels *channels, wy_meter_channel *channel, wy_channel_reading reading, GError **error);

/* Returns the channel that the key `where` and the name `wanted` pick. That may be NULL, and `notes` then gets a
 * warning if other channels are left out. */
const wy_meter_channel *wy_channels_choose(const wy_channels *channels, const char *wanted, wy_result *notes,
                                           GError **error);

/* Reads `bytes` to their end. */
typedef bool wy_channel_parser(wy_bytes *bytes, wy_channels *channels, GError **error);

/* AEMO's Meter Data File Format, and whether a file that starts with `opening` has it. */
wy_channel_parser wy_nem12_parse;
bool wy_is_nem12(const char *opening);

/* Green Button (NAESB ESPI), the only XML that is read. */
wy_channel_parser wy_green_button_parse;
bool wy_is_xml(const char *opening);
