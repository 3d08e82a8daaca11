#include "readers/series/espi.h"

#include <math.h>
#include <string.h>

#include "core/buffer.h"
#include "readers/excerpt.h"

enum { MOST_DEPTH = 32, MOST_LINKS = 100000, LONGEST_TOKEN = 1 << 20, CHUNK = 1 << 16 };

bool wy_is_xml(const char *opening)
{
    return g_regex_match_simple("\\A(\\xEF\\xBB\\xBF)?\\s*<(\\?xml|!--|(\\w+:)?(feed|entry)\\b)", opening, G_REGEX_RAW,
                                0);
}

static const char *local_name(const char *name)
{
    return strchr(name, ':') ? strchr(name, ':') + 1 : name;
}

static void take_link(wy_espi_feed *f, const char **names, const char **values, GError **error)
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
    wy_espi_feed *f = data;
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
        f->own_type = g_array_append_vals(f->types, &(wy_espi_type){NAN, NAN, NAN, NAN}, 1)->len;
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
    g_string_append_len(((wy_espi_feed *)data)->text, text, (gssize)length);
}

/* NAN for an empty element. */
static double number_in(const wy_espi_feed *f, const char *name, double most, GError **error)
{
    char *text = g_strstrip(f->text->str), *end;
    double number = g_ascii_strtod(text, &end);
    if (*text && (*end || !(fabs(number) <= most)))
        (void)wy_fail(error, "the %s is \"%s\", which is no number or too large", name, wy_excerpt_of(text).text);
    return *text && !*error ? number : NAN;
}

static void close_in_reading(wy_espi_feed *f, const char *name, GError **error)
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

static void close_in_type(wy_espi_feed *f, const char *name, GError **error)
{
    wy_espi_type *type = &g_array_index(f->types, wy_espi_type, f->types->len - 1);
    double *fields[] = {&type->uom, &type->flow, &type->length_s, &type->power_of_ten};
    int field =
        wy_name_index((const char *[]){"uom", "flowDirection", "intervalLength", "powerOfTenMultiplier", NULL}, name);
    if (field >= 0)
        *fields[field] = number_in(f, name, field < 3 ? 1e9 : 12, error);
    f->in_type = !g_str_equal(name, "ReadingType");
}

static void close_entry(wy_espi_feed *f)
{
    const char *address = f->up && strstr(f->up, "IntervalBlock") ? f->up : f->self ? f->self : "";
    if (f->count > f->first_reading) {
        const char *own = strstr(address, "/IntervalBlock");
        g_autofree char *parent = g_strndup(address, own ? (size_t)(own - address) : 0);
        g_array_append_vals(
            f->blocks, &(wy_espi_block){g_string_chunk_insert_const(f->addresses, parent), f->types->len, f->count}, 1);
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
    wy_espi_feed *f = data;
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

bool wy_espi_read(wy_bytes *bytes, wy_espi_feed *f, const char *path, GError **error)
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
