/* NEM12, of AEMO's Meter Data File Format: a 200 record opens a channel, a 300 record holds one of its days, and 400
 * records give the quality of that day's intervals. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "readers/excerpt.h"
#include "readers/series/channels.h"
#include "readers/table/numeral.h"
#include "readers/table/split.h"
#include "readers/table/table.h"

enum { NMI = 1, SUFFIX = 4, UNIT = 7, MINUTES = 8 };

/* The market keeps Australian Eastern Standard Time all year. */
#define MARKET_OFFSET (10 * WY_HOUR)

typedef struct {
    wy_channels *channels;
    wy_meter_channel *channel;
    int per_day;
    bool has_day; /* the channel's last readings are those of the record before */
    wy_row row;
    int64_t line;
} parser;

bool wy_is_nem12(const char *opening)
{
    return g_regex_match_simple(
        "\\A(\\xEF\\xBB\\xBF)?\\s*(\"?100\"?[,;\\t] ?\"?NEM1[23]|200(,[^,\\n]*){6},[a-z]+,\\d+\\b)", opening,
        G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static const char *field(const parser *p, int index)
{
    return index < p->row.count ? p->row.cells[index] : "";
}

/* 0 unless the field is a whole number from 1 to `most`. */
static int count_in(const parser *p, int index, int most)
{
    guint64 count;
    return g_ascii_string_to_unsigned(field(p, index), 10, 1, (guint64)most, &count, NULL) ? (int)count : 0;
}

/* Suffixes that start with E are what the market exports, and so what the site draws. */
static bool open_channel(parser *p, GError **error)
{
    int minutes = count_in(p, MINUTES, 60);
    if (!minutes || 60 % minutes)
        return wy_fail(error, "the interval is \"%s\" minutes long; field 9 should be 5, 15 or 30",
                       wy_excerpt_of(field(p, MINUTES)).text);
    p->per_day = 24 * 60 / minutes;
    wy_meter_channel like = {p->row.cells[NMI], p->row.cells[SUFFIX], p->row.cells[UNIT],
                             g_ascii_toupper(*field(p, SUFFIX)) == 'E'};
    return (p->channel = wy_channels_get(p->channels, like, error));
}

/* A is actual, N null and V varied; E, S and F are estimates and substitutes. */
static void set_quality(wy_channel_reading *first, int count, const char *quality)
{
    for (wy_channel_reading *reading = first; reading < first + count; reading++) {
        reading->is_estimated = *quality && strchr("ESF", *quality);
        reading->value = *quality == 'N' ? NAN : reading->value;
    }
}

static bool read_day(parser *p, GError **error)
{
    const wy_zone *zone = wy_channels_keys(p->channels)->timezone;
    const char *quality = field(p, 2 + p->per_day);
    wy_tick midnight, length = WY_DAY / p->per_day;
    if (!wy_timestamp_parse(field(p, 1), NULL, WY_DAY_FIRST, &midnight, error))
        return false;
    midnight -= zone ? wy_zone_standard_offset(zone, midnight) : MARKET_OFFSET;
    if (p->row.count < 2 + p->per_day || (*quality && !g_ascii_isalpha(*quality)))
        return wy_fail(
            error,
            "the record does not have the %d readings of a day that its 200 record calls for; ask for the file again",
            p->per_day);
    for (int i = 0; i < p->per_day; i++) {
        wy_numeral number = {.value = NAN};
        const char *text = field(p, 2 + i);
        if (*text && (!wy_numeral_scan(text, &number) || *number.rest || !(fabs(number.value) < 1e15)))
            return wy_fail(error, "reading %d of %d is \"%s\", which is no number; ask for the file again", i + 1,
                           p->per_day, wy_excerpt_of(text).text);
        if (!wy_channels_add(p->channels, p->channel,
                             (wy_channel_reading){midnight + i * length, length, number.value, (int32_t)p->line},
                             error))
            return false;
    }
    set_quality(p->channel->readings + p->channel->count - p->per_day, p->per_day, quality);
    return true;
}

static bool read_quality(const parser *p, GError **error)
{
    int first = count_in(p, 1, p->per_day), last = count_in(p, 2, p->per_day);
    if (!p->has_day || !first || last < first)
        return wy_fail(error, "the 400 record names no intervals of a 300 record before it; ask for the file again");
    set_quality(p->channel->readings + p->channel->count - p->per_day + first - 1, last - first + 1, field(p, 3));
    return true;
}

static bool read_record(parser *p, const char *line, GError **error)
{
    const char *separator = strpbrk(line, ",;\t");
    const char *fault = wy_row_split(&p->row, line, *(separator ? separator : ","), true);
    if (fault)
        return wy_fail(error, "%s", fault);
    int kind = count_in(p, 0, 900);
    if (kind == 250 || (kind == 100 && !g_ascii_strcasecmp(field(p, 1), "NEM13")))
        return wy_fail(error, "this is NEM13, which has a meter's totals and no intervals; ask for NEM12");
    if (kind == 300 && !p->channel)
        return wy_fail(error, "a 300 record comes before any 200 record; ask for the file again");
    if (kind == 400)
        return read_quality(p, error);
    p->has_day = kind == 300;
    if (kind == 200 || kind == 300)
        return (kind == 200 ? open_channel : read_day)(p, error);
    return !p->row.filled || kind == 100 || kind == 500 || kind == 900 ||
           wy_fail(error, "\"%s\" is no record of NEM12; remove the line", wy_excerpt_of(field(p, 0)).text);
}

bool wy_nem12_parse(wy_bytes *bytes, wy_channels *channels, GError **error)
{
    const char *path = wy_channels_keys(channels)->file, *line;
    g_autoptr(wy_lines) lines = wy_lines_open(&(wy_input){path, .opened = bytes}, error);
    if (!lines)
        return false;
    parser p = {channels};
    wy_row_init(&p.row);
    do {
        line = wy_lines_next(lines, error);
        p.line = wy_lines_number(lines);
    } while (line && read_record(&p, line, error));
    wy_row_clear(&p.row);
    if (line)
        return wy_fail_within(error, "%s:%" PRId64 ": ", path, p.line);
    return wy_lines_sha256(lines);
}
