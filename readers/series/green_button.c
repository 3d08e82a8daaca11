/* Green Button: an Atom feed of NAESB's ESPI. An IntervalBlock's link leads up to its MeterReading, and that one's to
 * the ReadingType that gives the unit and the direction. Entries may come in any order. */
#include <math.h>
#include <string.h>

#include "core/buffer.h"
#include "readers/excerpt.h"
#include "readers/series/channels.h"

enum { MOST_DEPTH = 32, MOST_LINKS = 100000, LONGEST_TOKEN = 1 << 20, CHUNK = 1 << 16 };
enum { WATTS = 38, WATT_HOURS = 72, DELIVERED = 1, NET = 4, RECEIVED = 19 };

typedef struct {
    double uom, flow, power_of_ten, length_s; /* NAN if not stated */
} reading_type;

/* The readings of one entry. */
typedef struct {
    const char *parent; /* the address of its MeterReading */
    guint types_before;
    size_t end; /* among the readings */
} block;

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
} feed;

bool wy_is_xml(const char *opening)
{
    return g_regex_match_simple("\\A(\\xEF\\xBB\\xBF)?\\s*<(\\?xml|!--|(\\w+:)?(feed|entry)\\b)", opening, G_REGEX_RAW,
                                0);
}

static const char *local_name(const char *name)
{
    return strchr(name, ':') ? strchr(name, ':') + 1 : name;
}

static void take_link(feed *f, const char **names, const char **values, GError **error)
{
    int rel = wy_name_index(names, "rel"), href = wy_name_index(names, "href");
    if (rel < 0 || href < 0 ||
        (!g_str_equal(values[rel], "self") && !g_str_equal(values[rel], "up") && !g_str_equal(values[rel], "related")))
        return;
    const char *address = g_string_chunk_insert_const(f->addresses, values[href]);
    if (*values[rel] != 'r')
        *(*values[rel] == 's' ? &f->self : &f->up) = address;
    else if (f->links++ < MOST_LINKS)
        g_ptr_array_add(f->related, (char *)address);
    else
        (void)wy_fail(error, "there are more than %d related links; export a shorter time", MOST_LINKS);
}

static void open_element(GMarkupParseContext *context, const char *tag, const char **names, const char **values,
                         void *data, GError **error)
{
    feed *f = data;
    const char *name = local_name(tag);
    f->unparsed = 0;
    g_string_truncate(f->text, 0);
    if (++f->depth > MOST_DEPTH) {
        (void)wy_fail(error, "elements are nested more than %d deep, as those of Green Button never are", MOST_DEPTH);
    } else if (g_str_equal(name, "entry")) {
        f->self = f->up = NULL;
        g_ptr_array_set_size(f->related, 0);
    } else if (g_str_equal(name, "link")) {
        take_link(f, names, values, error);
    } else if (g_str_equal(name, "ReadingType")) {
        f->own_type = g_array_append_vals(f->types, &(reading_type){NAN, NAN, NAN, NAN}, 1)->len;
        f->in_type = true;
    } else if (g_str_equal(name, "IntervalReading")) {
        f->reading = (wy_channel_reading){-1, 0, NAN};
        g_markup_parse_context_get_position(context, &f->reading.line, NULL);
        f->in_reading = true;
    }
}

static void take_text(G_GNUC_UNUSED GMarkupParseContext *context, const char *text, gsize length, void *data,
                      G_GNUC_UNUSED GError **error)
{
    g_string_append_len(((feed *)data)->text, text, (gssize)length);
}

/* NAN for an empty element. */
static double number_in(const feed *f, const char *name, double most, GError **error)
{
    char *text = g_strstrip(f->text->str), *end;
    double number = g_ascii_strtod(text, &end);
    if (*text && (*end || !(fabs(number) <= most)))
        (void)wy_fail(error, "the %s is \"%s\", which is no number or too large", name, wy_excerpt_of(text).text);
    return *text && !*error ? number : NAN;
}

static void close_in_reading(feed *f, const char *name, GError **error)
{
    wy_channel_reading *reading = &f->reading;
    if (g_str_equal(name, "value")) {
        reading->value = number_in(f, name, 1e15, error);
    } else if (g_str_equal(name, "start") || g_str_equal(name, "duration")) {
        double seconds = number_in(f, name, *name == 's' ? 7e9 : 1e9, error);
        *(*name == 's' ? &reading->utc : &reading->length) = seconds >= 0 ? llround(seconds) * WY_SECOND : -1;
    } else if (g_str_equal(name, "quality")) {
        double code = g_ascii_strtod(f->text->str, NULL); /* by a reference day, by interpolation, or forecast */
        reading->is_estimated |= code == 8 || code == 9 || code == 12;
    } else if (g_str_equal(name, "IntervalReading")) {
        f->in_reading = false;
        if (reading->utc < 0)
            (void)wy_fail(error, "an IntervalReading has no start");
        else if (f->count == WY_MOST_CHANNEL_READINGS || !wy_reserve(&f->readings, &f->capacity, f->count + 1))
            (void)wy_fail(error, "there are too many readings, of at most %d; export a shorter time",
                          WY_MOST_CHANNEL_READINGS);
        else
            f->readings[f->count++] = *reading;
    }
}

static void close_in_type(feed *f, const char *name, GError **error)
{
    reading_type *type = &g_array_index(f->types, reading_type, f->types->len - 1);
    double *fields[] = {&type->uom, &type->flow, &type->length_s, &type->power_of_ten};
    int field =
        wy_name_index((const char *[]){"uom", "flowDirection", "intervalLength", "powerOfTenMultiplier", NULL}, name);
    if (field >= 0)
        *fields[field] = number_in(f, name, field < 3 ? 1e9 : 12, error);
    f->in_type = !g_str_equal(name, "ReadingType");
}

static void close_entry(feed *f)
{
    const char *address = f->up && strstr(f->up, "IntervalBlock") ? f->up : f->self ? f->self : "";
    if (f->count > f->first_reading) {
        const char *own = strstr(address, "/IntervalBlock");
        g_autofree char *parent = g_strndup(address, own ? (size_t)(own - address) : 0);
        g_array_append_vals(f->blocks,
                            &(block){g_string_chunk_insert_const(f->addresses, parent), f->types->len, f->count}, 1);
    }
    if (f->self && f->own_type)
        g_hash_table_insert(f->type_at, (char *)f->self, GUINT_TO_POINTER(f->own_type));
    for (guint i = 0; f->own_type && i < f->related->len; i++)
        g_hash_table_insert(f->type_at, f->related->pdata[i], GUINT_TO_POINTER(f->own_type));
    if (f->self && f->related->len)
        g_hash_table_insert(f->related_to, (char *)f->self, g_ptr_array_copy(f->related, NULL, NULL));
    g_ptr_array_set_size(f->related, 0);
    f->first_reading = f->count;
    f->own_type = 0;
}

static void close_element(G_GNUC_UNUSED GMarkupParseContext *context, const char *tag, void *data, GError **error)
{
    feed *f = data;
    const char *name = local_name(tag);
    f->unparsed = 0;
    if (f->in_reading)
        close_in_reading(f, name, error);
    else if (f->in_type)
        close_in_type(f, name, error);
    else if (g_str_equal(name, "entry") || f->depth == 1)
        close_entry(f);
    g_string_truncate(f->text, 0);
    f->depth--;
}

/* Where no link leads to a type, it is the last one before the block, or else the first. */
static reading_type type_of(const feed *f, const block *own)
{
    const GPtrArray *related = g_hash_table_lookup(f->related_to, own->parent);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(f->type_at, own->parent));
    for (guint i = 0; !number && related && i < related->len; i++)
        number = strstr(related->pdata[i], "ReadingType")
                     ? GPOINTER_TO_UINT(g_hash_table_lookup(f->type_at, related->pdata[i]))
                     : 0;
    number = number ? number : MAX(own->types_before, 1);
    return number <= f->types->len ? g_array_index(f->types, reading_type, number - 1)
                                   : (reading_type){NAN, NAN, NAN, NAN};
}

/* A channel is named by its direction, unit and any stated interval: "delivered Wh 15min". */
static wy_meter_channel *channel_of(wy_channels *channels, const block *own, reading_type type, GError **error)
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

static bool sort_into_channels(const feed *f, wy_channels *channels, GError **error)
{
    for (size_t i = 0, at = 0; i < f->blocks->len; i++) {
        const block *own = &g_array_index(f->blocks, block, i);
        reading_type type = type_of(f, own);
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

static bool parse(wy_bytes *bytes, feed *f, const char *path, GError **error)
{
    static const GMarkupParser handlers = {open_element, close_element, take_text};
    g_autoptr(GMarkupParseContext) context =
        g_markup_parse_context_new(&handlers, G_MARKUP_TREAT_CDATA_AS_TEXT, f, NULL);
    g_autofree char *buffer = g_malloc(CHUNK);
    g_autoptr(GError) cause = NULL;
    bool is_first = true;
    for (gssize size; !cause && (size = wy_bytes_read(bytes, buffer, CHUNK, error)); is_first = false) {
        if (size < 0)
            return false;
        g_autofree char *text = g_utf8_make_valid(buffer, size);
        if ((f->unparsed += (size_t)size) > LONGEST_TOKEN)
            (void)wy_fail(&cause, "a tag or a text is over %d bytes long", LONGEST_TOKEN);
        else
            g_markup_parse_context_parse(context, is_first && g_str_has_prefix(text, "\uFEFF") ? text + 3 : text, -1,
                                         &cause);
    }
    if (!cause && g_markup_parse_context_end_parse(context, &cause))
        return true;
    int line;
    g_markup_parse_context_get_position(context, &line, NULL);
    g_autofree char *why = g_utf8_make_valid(cause->message, (gssize)strnlen(cause->message, 200));
    return wy_fail(error, "%s:%d: this cannot be read as Green Button XML (%s); download it again", path, line, why);
}

bool wy_green_button_parse(wy_bytes *bytes, wy_channels *channels, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GArray) types = g_array_new(FALSE, FALSE, sizeof(reading_type)),
                      blocks = g_array_new(FALSE, FALSE, sizeof(block));
    g_autoptr(GStringChunk) addresses = g_string_chunk_new(CHUNK);
    g_autoptr(GPtrArray) related = g_ptr_array_new();
    g_autoptr(GHashTable) type_at = g_hash_table_new(NULL, NULL),
                          related_to = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    feed f = {.text = text,
              .types = types,
              .blocks = blocks,
              .addresses = addresses,
              .related = related,
              .type_at = type_at,
              .related_to = related_to};
    const char *path = wy_channels_keys(channels)->file;
    bool is_read = parse(bytes, &f, path, error) &&
                   (sort_into_channels(&f, channels, error) || wy_fail_within(error, "%s: ", path));
    g_free(f.readings);
    return is_read;
}
