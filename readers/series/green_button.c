/* Green Button: an Atom feed of NAESB's ESPI. An IntervalBlock's link leads up to its MeterReading, and that one's to
 * the ReadingType that gives the unit and the direction. Entries may come in any order. */
#include <math.h>
#include <string.h>

#include "readers/series/espi.h"

enum { WATTS = 38, WATT_HOURS = 72, DELIVERED = 1, NET = 4, RECEIVED = 19 };

/* Where no link leads to a type, it is the last one before the block, or else the first. */
static wy_espi_type type_of(const wy_espi_feed *f, const wy_espi_block *own)
{
    const GPtrArray *related = g_hash_table_lookup(f->related_to, own->parent);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(f->type_at, own->parent));
    for (guint i = 0; !number && related && i < related->len; i++)
        number = strstr(related->pdata[i], "ReadingType")
                     ? GPOINTER_TO_UINT(g_hash_table_lookup(f->type_at, related->pdata[i]))
                     : 0;
    number = number ? number : MAX(own->types_before, 1);
    return number <= f->types->len ? g_array_index(f->types, wy_espi_type, number - 1)
                                   : (wy_espi_type){NAN, NAN, NAN, NAN};
}

/* A channel is named by its direction, unit and any stated interval: "delivered Wh 15min". */
static wy_meter_channel *channel_of(wy_channels *channels, const wy_espi_block *own, wy_espi_type type, GError **error)
{
    const char *point = strstr(own->parent, "UsagePoint/");
    point = point ? point + strlen("UsagePoint/") : "1";
    bool is_drawn = isnan(type.flow) || type.flow <= DELIVERED, is_power = type.uom == WATT_HOURS || type.uom == WATTS;
    g_autofree char *meter = g_strndup(point, strcspn(point, "/"));
    g_autofree char *unit =
        is_power ? g_strdup(type.uom == WATTS ? "W" : "Wh") : g_strdup_printf("uom-%g", isnan(type.uom) ? 0 : type.uom);
    wy_label length = type.length_s >= 1 ? wy_duration_text(llround(type.length_s) * WY_SECOND) : (wy_label){""};
    g_autofree char *name = g_strjoin(" ",
                                      is_drawn                ? "delivered"
                                      : type.flow == NET      ? "net"
                                      : type.flow == RECEIVED ? "received"
                                                              : "other",
                                      unit, length.text, NULL);
    int rank = !is_power ? 0 : (is_drawn ? 3 : type.flow == NET ? 1 : 0) + (type.uom == WATT_HOURS);
    return wy_channels_get(channels, (wy_meter_channel){meter, g_strchomp(name), unit, rank}, error);
}

static bool sort_into_channels(const wy_espi_feed *f, wy_channels *channels, GError **error)
{
    for (size_t i = 0, at = 0; i < f->blocks->len; i++) {
        const wy_espi_block *own = &g_array_index(f->blocks, wy_espi_block, i);
        wy_espi_type type = type_of(f, own);
        wy_meter_channel *channel = channel_of(channels, own, type, error);
        for (; channel && at < own->end; at++) {
            wy_channel_reading reading = f->readings[at];
            reading.value *= isnan(type.power_of_ten) ? 1 : pow(10, type.power_of_ten);
            if (reading.length <= 0)
                reading.length = type.length_s >= 1 ? llround(type.length_s) * WY_SECOND : 0;
            if (!reading.length)
                return wy_fail(error, "the reading at line %d has no duration; ask for the file again", reading.line);
            if (!wy_channels_add(channels, channel, reading, error))
                return false;
        }
        if (!channel)
            return false;
    }
    return f->count ||
           wy_fail(
               error,
               "this XML has no IntervalReading, so it is no Green Button file of usage; export the usage, or a table");
}

bool wy_green_button_parse(wy_bytes *bytes, wy_channels *channels, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GArray) types = g_array_new(FALSE, FALSE, sizeof(wy_espi_type)),
                      blocks = g_array_new(FALSE, FALSE, sizeof(wy_espi_block));
    g_autoptr(GStringChunk) addresses = g_string_chunk_new(4096);
    g_autoptr(GPtrArray) related = g_ptr_array_new();
    g_autoptr(GHashTable) type_at = g_hash_table_new(NULL, NULL),
                          related_to = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    wy_espi_feed f = {.text = text,
                      .types = types,
                      .blocks = blocks,
                      .addresses = addresses,
                      .related = related,
                      .type_at = type_at,
                      .related_to = related_to};
    const char *path = wy_channels_keys(channels)->file;
    bool is_read = wy_espi_read(bytes, &f, path, error) &&
                   (sort_into_channels(&f, channels, error) || wy_fail_within(error, "%s: ", path));
    g_free(f.readings);
    return is_read;
}
