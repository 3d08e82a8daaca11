#include "sim/studies/size/candidates.h"

#include <math.h>

#include "core/names.h"

/* A search without stated ends goes up to so many times the scenario's value. */
enum { WIDEST = 1024 };

/* One step from zero, for values up to about `size`. */
static wy_range default_step(const wy_key *key, double size)
{
    if (key->type == WY_KEY_DURATION)
        return (wy_range){.step = size >= WY_HOUR ? WY_MINUTE : WY_SECOND, .is_duration = true};
    int power = key->type == WY_KEY_INTEGER || !(size > 0) ? 0 : (int)CLAMP(floor(log10(size)) - 3, -12, 12);
    return (wy_range){.step = llround(pow(10, MAX(power, 0))), .places = MAX(-power, 0)};
}

static bool read_between(const wy_key *key, const char *between, wy_candidates *candidates, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(between, ":", 3);
    double low = g_strv_length(parts) < 2 ? NAN : wy_number_or_ticks(parts[0], key->type == WY_KEY_DURATION);
    double high = isnan(low) ? NAN : wy_number_or_ticks(parts[1], key->type == WY_KEY_DURATION);
    if (!(low < high))
        return wy_fail(error, "--between %s: write LOW:HIGH or LOW:HIGH:STEP, as values of the key with LOW below HIGH",
                       between);
    wy_range fallback = default_step(key, high - low);
    g_autofree char *whole = g_strconcat(between, parts[2] ? NULL : ":", wy_range_text(&fallback, 1).text, NULL);
    *candidates = (wy_candidates){.start = -1};
    if (!wy_range_parse(whole, &candidates->values, error))
        return wy_fail_within(error, "--between %s: ", between);
    if (key->type == WY_KEY_INTEGER && candidates->values.places)
        return wy_fail(error, "--between %s: the key counts; write whole numbers", between);
    return candidates->values.count > 1 ||
           wy_fail(error, "--between %s: one step passes HIGH; give a smaller STEP", between);
}

/* Fails for a pool that the fleet lacks, which setting its key would add. */
static bool has_pool(const char *path, const wy_yaml *scenario, GError **error)
{
    g_auto(GStrv) names = g_strsplit(path, ".", 3);
    const wy_yaml *fleet = wy_yaml_get(scenario, "fleet");
    if (!g_str_equal(names[0], "fleet") || wy_yaml_get(fleet, names[1]))
        return true;
    g_autofree const char **pools = g_new0(const char *, wy_yaml_count(fleet) + 1);
    for (size_t i = 0; i < wy_yaml_count(fleet); i++)
        pools[i] = wy_yaml_at(fleet, i)->key;
    g_autofree char *hint = wy_name_hint(names[1], pools);
    return wy_fail(error, "the fleet has no pool \"%s\"; %s", names[1], hint);
}

static bool around_own_value(const wy_key *key, const wy_yaml *value, wy_candidates *candidates, GError **error)
{
    double own = value && value->text ? wy_number_or_ticks(value->text, key->type == WY_KEY_DURATION) : NAN;
    if (!(own > 0 && own < 1e12) || key->min < 0)
        return wy_fail(error,
                       "the scenario has no value of it to start from; check the name, or add --between LOW:HIGH");
    wy_range values = default_step(key, own);
    double per_index = pow(10, values.places) / (double)values.step;
    bool ends_at_key_maximum = key->max > 0 && key->max <= WIDEST * own;
    values.count = (int64_t)floor((ends_at_key_maximum ? key->max : WIDEST * own) * per_index + 1e-6) + 1;
    int64_t least = (int64_t)ceil(key->min * per_index - 1e-6);
    *candidates =
        (wy_candidates){values, least, CLAMP(llround(own * per_index), least, values.count - 1), ends_at_key_maximum};
    return true;
}

bool wy_candidates_read(const char *key, const char *between, const wy_yaml *scenario, wy_candidates *candidates,
                        GError **error)
{
    const wy_key *row = wy_number_key(key, error);
    if (!row || !has_pool(key, scenario, error))
        return false;
    if (g_str_equal(key, "seed"))
        return wy_fail(error, "the answer must hold on every seed; choose another key");
    if (between)
        return read_between(row, between, candidates, error);
    return around_own_value(row, wy_yaml_at_path(scenario, key), candidates, error);
}
