#include "sim/studies/range.h"

#include <math.h>

#include "output/decimal.h"
#include "sim/scenario/settings.h"

enum { MOST_PLACES = 15 };

bool wy_plain_number(const char *text, double *value)
{
    g_autoptr(GString) digits = g_string_new(text);
    g_string_replace(digits, "_", "", 0);
    char *rest;
    *value = g_ascii_strtod(g_strstrip(digits->str), &rest);
    return rest != digits->str && !*rest && isfinite(*value);
}

double wy_number_or_ticks(const char *text, bool is_duration)
{
    wy_tick ticks;
    double number;
    if (is_duration)
        return wy_duration_parse(text, &ticks, NULL) ? (double)ticks : NAN;
    return wy_plain_number(text, &number) ? number : NAN;
}

bool wy_is_range(const char *text)
{
    return g_regex_match_simple("^( *[-+]?[0-9.][0-9._]*(e[-+]?[0-9]+)? *[a-z%]* *)(:(?1))+$", text, G_REGEX_CASELESS,
                                0);
}

/* Finds the fewest places at which FROM, TO and STEP are all whole. */
static bool scale_numbers(const double numbers[3], int64_t scaled[3], int *places, GError **error)
{
    for (*places = 0; *places <= MOST_PLACES; ++*places) {
        double scale = pow(10, *places);
        int whole = 0;
        for (int i = 0; i < 3 && fabs(numbers[i] * scale) < 0x1p53; i++) {
            scaled[i] = llround(numbers[i] * scale);
            whole += (double)scaled[i] / scale == numbers[i];
        }
        if (whole == 3)
            return true;
    }
    return wy_fail(error, "the values of a range have at most %d digits; round them", MOST_PLACES);
}

static bool read_parts(char **parts, int64_t scaled[3], wy_range *range, GError **error)
{
    double numbers[3];
    for (int i = 0; i < 3; i++)
        if (!wy_plain_number(parts[i], &numbers[i]))
            range->is_duration = true;
    if (!range->is_duration)
        return scale_numbers(numbers, scaled, &range->places, error);
    for (int i = 0; i < 3; i++)
        if (!wy_duration_parse(g_strstrip(parts[i]), &scaled[i], error))
            return wy_fail_within(error, "a range has plain numbers, or else durations; ");
    return true;
}

bool wy_range_parse(const char *text, wy_range *range, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ":", 4);
    if (g_strv_length(parts) != 3)
        return wy_fail(error, "%s is not a whole range; write FROM:TO:STEP, such as 0.2:0.8:0.2", text);
    int64_t scaled[3] = {0};
    *range = (wy_range){0};
    if (!read_parts(parts, scaled, range, error))
        return false;
    int64_t span = scaled[1] - scaled[0];
    range->first = scaled[0];
    range->step = scaled[2];
    if (!range->step || (span && (span < 0) != (range->step < 0)))
        return wy_fail(error, "steps of %s never lead from %s to %s; write FROM:TO:STEP", parts[2], parts[0], parts[1]);
    range->count = span / range->step + 1;
    return true;
}

wy_label wy_range_text(const wy_range *range, int64_t index)
{
    int64_t value = range->first + index * range->step;
    if (range->is_duration)
        return wy_duration_text(value);
    wy_label label;
    *wy_decimal_scaled(label.text, value, range->places) = '\0';
    return label;
}

double wy_range_number(const wy_range *range, int64_t index)
{
    return (double)(range->first + index * range->step) / (range->is_duration ? WY_SECOND : pow(10, range->places));
}

const wy_yaml *wy_yaml_at_path(const wy_yaml *tree, const char *path)
{
    g_auto(GStrv) names = g_strsplit(path, ".", -1);
    for (char **name = names; tree && *name; name++) {
        guint64 index;
        bool is_item = tree->kind == WY_LIST && g_ascii_string_to_unsigned(*name, 10, 0, G_MAXINT, &index, NULL) &&
                       index < wy_yaml_count(tree);
        tree = is_item ? wy_yaml_at(tree, index) : wy_yaml_get(tree, *name);
    }
    return tree;
}

static const wy_key *key_in(const wy_section *section, const char *name, GError **error)
{
    const wy_key *key = wy_section_key(section, name);
    if (key)
        return key;
    g_autofree char *hint = wy_section_hint(section, name);
    return wy_fail(error, "unknown key \"%s\"; %s", name, hint);
}

const wy_key *wy_number_key(const char *path, GError **error)
{
    static const wy_key top = {.type = WY_KEY_SECTION, .section = &wy_settings_section};
    g_auto(GStrv) names = g_strsplit(path, ".", -1);
    const wy_key *key = &top;
    bool is_one = true;
    char **name = names;
    for (; *name && key->section; name++) {
        key = key_in(key->section, *name, error);
        if (!key)
            return NULL;
        is_one = key->shape == WY_ONE || name[1];
        name += key->shape != WY_ONE && name[1]; /* past the item's own name */
    }
    if (*name || !is_one || key->type > WY_KEY_DURATION)
        return wy_fail(error, "this is not a number or a duration; choose such a key, as fleet.h100.nodes is, or "
                              "compare its values with `wattyear sweep`");
    return key;
}
