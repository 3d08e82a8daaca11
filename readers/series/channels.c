#include "readers/series/channels.h"

#include <string.h>

#include "core/buffer.h"
#include "readers/excerpt.h"
#include "readers/series/labels.h"
#include "readers/table/where.h"

struct wy_channels {
    const wy_file_keys *keys;
    GPtrArray *all;
    GHashTable *by_name;
    size_t readings;
};

static void free_channel(void *data)
{
    wy_meter_channel *channel = data;
    g_free(channel->meter);
    g_free(channel->name);
    g_free(channel->unit);
    g_free(channel->readings);
    g_free(channel);
}

wy_channels *wy_channels_new(const wy_file_keys *keys)
{
    wy_channels channels = {keys, g_ptr_array_new_with_free_func(free_channel),
                            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return g_memdup2(&channels, sizeof channels);
}

void wy_channels_free(wy_channels *channels)
{
    if (!channels)
        return;
    g_ptr_array_unref(channels->all);
    g_hash_table_unref(channels->by_name);
    g_free(channels);
}

const wy_file_keys *wy_channels_keys(const wy_channels *channels)
{
    return channels->keys;
}

wy_meter_channel *wy_channels_get(wy_channels *channels, wy_meter_channel like, GError **error)
{
    g_autofree char *whole = g_strjoin("\n", like.meter, like.name, like.unit, NULL), *key = g_ascii_strdown(whole, -1);
    wy_meter_channel *channel = g_hash_table_lookup(channels->by_name, key);
    if (channel)
        return channel;
    if (channels->all->len == WY_MOST_CHANNELS)
        return wy_fail(error, "a meter file holds at most %d channels; split it", WY_MOST_CHANNELS);
    channel = g_new(wy_meter_channel, 1);
    *channel = (wy_meter_channel){g_strdup(like.meter), g_strdup(like.name), g_strdup(like.unit), like.rank};
    g_ptr_array_add(channels->all, channel);
    g_hash_table_insert(channels->by_name, g_steal_pointer(&key), channel);
    return channel;
}

bool wy_channels_add(wy_channels *channels, wy_meter_channel *channel, wy_channel_reading reading, GError **error)
{
    if (channels->readings++ == WY_MOST_CHANNEL_READINGS)
        return wy_fail(error, "a file of this kind holds at most %d readings; split it", WY_MOST_CHANNEL_READINGS);
    if (!wy_reserve(&channel->readings, &channel->capacity, channel->count + 1))
        return wy_fail_system(error, "there is no memory for its readings");
    channel->readings[channel->count++] = reading;
    return true;
}

static bool names_meter(const char *column)
{
    return wy_column_among(WY_NAMES("meter", "nmi", "usage point"), column) != WY_NO_COLUMN;
}

/* A channel as a row that `where` tests. */
typedef struct {
    const wy_where *where;
    const wy_meter_channel *channel;
} tested;

static const char *cell_of(const void *row, size_t condition)
{
    const tested *own = row;
    return names_meter(wy_where_column(own->where, condition)) ? own->channel->meter : own->channel->name;
}

/* Whether `wanted` is the channel's name or its first words, with or without its meter's before; or its meter's alone.
 */
static bool is_called(const wy_meter_channel *channel, const char *wanted)
{
    size_t length = strlen(channel->meter);
    if (!g_ascii_strncasecmp(wanted, channel->meter, length) && (!wanted[length] || strchr(" /:_-", wanted[length]))) {
        if (!wanted[length])
            return true;
        wanted += length + 1;
    }
    length = strlen(wanted);
    return !g_ascii_strncasecmp(wanted, channel->name, length) &&
           (!channel->name[length] || channel->name[length] == ' ');
}

static GPtrArray *kept_by_where(const wy_channels *channels, GError **error)
{
    const wy_file_keys *keys = channels->keys;
    wy_selection selection = wy_file_input(keys).select;
    g_autoptr(wy_where) where = wy_where_new(&selection);
    const char *column;
    for (size_t i = 0; where && (column = wy_where_column(where, i)); i++)
        if (!names_meter(column) &&
            wy_column_among(WY_NAMES("channel", "suffix", "nmi suffix"), column) == WY_NO_COLUMN)
            return wy_fail(error, "%s has no \"%s\", which %s names; choose from meter, channel", keys->file,
                           wy_excerpt_of(column).text, wy_setting(keys->lead, "where").text);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (guint i = 0; i < channels->all->len; i++) {
        wy_meter_channel *channel = channels->all->pdata[i];
        if (channel->count && (!where || wy_where_keeps(where, cell_of, &(tested){where, channel})))
            g_ptr_array_add(kept, channel);
    }
    if (where && !wy_where_check(where, keys->file, "channel", error))
        return NULL;
    return kept->len ? g_steal_pointer(&kept)
                     : wy_fail(error, "%s has no readings of intervals; check that it was written in full", keys->file);
}

/* The different names of the channels, or of their meters, and then NULL. */
static GPtrArray *names_of(const GPtrArray *channels, bool of_meters)
{
    enum { MOST_LISTED = 50 };
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < channels->len && names->len < MOST_LISTED; i++) {
        const wy_meter_channel *channel = channels->pdata[i];
        char *name = of_meters ? channel->meter : channel->name;
        if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, name);
    }
    g_ptr_array_add(names, NULL);
    return names;
}

/* The channels that are `wanted`, or all; of those, the ones of the highest rank. */
static GPtrArray *likeliest(const GPtrArray *channels, const char *wanted)
{
    GPtrArray *found = g_ptr_array_new();
    for (guint i = 0, rank = 0; i < channels->len; i++) {
        wy_meter_channel *channel = channels->pdata[i];
        if ((wanted && !is_called(channel, wanted)) || channel->rank < (int)rank)
            continue;
        if (channel->rank > (int)rank)
            g_ptr_array_set_size(found, 0);
        rank = (guint)channel->rank;
        g_ptr_array_add(found, channel);
    }
    return found;
}

const wy_meter_channel *wy_channels_choose(const wy_channels *channels, const char *wanted, wy_result *notes,
                                           GError **error)
{
    const wy_file_keys *keys = channels->keys;
    g_autoptr(GPtrArray) kept = kept_by_where(channels, error);
    if (!kept)
        return NULL;
    g_autoptr(GPtrArray) found = likeliest(kept, wanted), meters = names_of(found, true), names = names_of(kept, false);
    g_autofree char *list = wy_quoted_list((const char *const *)names->pdata);
    wy_setting_name setting = wy_setting(keys->lead, "column");
    if (!found->len)
        return wy_fail(error, "%s has no channel \"%s\"; set %s to one of %s", keys->file, wy_excerpt_of(wanted).text,
                       setting.text, list);
    if (meters->pdata[1] && !wy_fail_several_series(keys, "meter", (const char *const *)meters->pdata, false, error))
        return NULL;
    if (found->len > 1)
        return wy_fail(error, "%s has the channels %s; choose one with %s", keys->file, list, setting.text);
    const wy_meter_channel *channel = found->pdata[0];
    if (!wanted && kept->len > 1)
        wy_result_warn(notes, "%s has the channels %s, and only \"%s\" is read; %s picks another", keys->file, list,
                       wy_excerpt_of(channel->name).text, setting.text);
    return channel;
}
