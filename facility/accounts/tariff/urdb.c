#include "facility/accounts/tariff/urdb.h"

#include <math.h>

#include "facility/accounts/tariff/urdb_charges.h"
#include "readers/table/lines.h"

enum { MOST_BYTES = 2 << 20, MOST_NAMED_ATTRIBUTES = 6 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

static bool number_at(const json_t *record, const char *field, double *number, GError **error)
{
    return wy_urdb_number(wy_urdb_field(record, field), field, number, error);
}

static const char *text_at(const json_t *record, const char *field)
{
    const char *text = json_string_value(wy_urdb_field(record, field));
    return text ? text : "";
}

/* Flags count as 0 and 1. */
static bool months_at(const json_t *record, const char *field, double *values, GError **error)
{
    const json_t *list = wy_urdb_field(record, field);
    if (list && json_array_size(list) != WY_MONTHS)
        return wy_fail(error, "%s is not a list of 12 months; correct it from the rate sheet", field);
    for (size_t i = 0; list && i < WY_MONTHS; i++) {
        const json_t *value = json_array_get(list, i);
        if (json_is_boolean(value))
            values[i] = json_is_true(value);
        else if (!wy_urdb_number(value, field, &values[i], error))
            return false;
    }
    return true;
}

static bool read_sum(const json_t *record, const char *field, const char *unit_field, wy_recurring_sum *sum,
                     GError **error)
{
    const char *unit = text_at(record, unit_field);
    bool is_daily = g_str_equal(unit, "$/day"), is_yearly = g_str_equal(unit, "$/year");
    if (*unit && !is_daily && !is_yearly && !g_str_equal(unit, "$/month"))
        return wy_fail(error, "%s is \"%.40s\"; write $/day, $/month or $/year", unit_field, unit);
    return number_at(record, field, is_daily ? &sum->per_day : is_yearly ? &sum->per_year : &sum->per_month, error);
}

static bool read_sums(const json_t *record, wy_tariff *tariff, GError **error)
{
    bool is_new = wy_urdb_field(record, "fixedchargefirstmeter"); /* version 3 has other fields */
    return (is_new ? read_sum(record, "fixedchargefirstmeter", "fixedchargeunits", &tariff->fixed, error)
                   : number_at(record, "fixedmonthlycharge", &tariff->fixed.per_month, error)) &&
           number_at(record, "minmonthlycharge", &tariff->minimum.per_month, error) &&
           number_at(record, "annualmincharge", &tariff->minimum.per_year, error) &&
           read_sum(record, "mincharge", "minchargeunits", &tariff->minimum, error);
}

static bool read_ratchet(const json_t *record, wy_tariff *tariff, GError **error)
{
    double share = 0, range = 0, flags[WY_MONTHS] = {0}, percents[WY_MONTHS] = {0};
    if (!number_at(record, "lookbackpercent", &share, error) || !number_at(record, "lookbackrange", &range, error) ||
        !months_at(record, "lookbackmonths", flags, error) ||
        !months_at(record, "demandratchetpercentage", percents, error))
        return false;
    if (share < 0 || share > 1)
        return wy_fail(error, "lookbackpercent is a fraction, got %g; write 0.8 for 80 %%", share);
    if (range < 0 || range > WY_MOST_LOOKBACK)
        return wy_fail(error, "lookbackrange is %g; give from 0 to %d months", range, WY_MOST_LOOKBACK);
    wy_ratchet *ratchet = &tariff->ratchet;
    double most = 0;
    for (int i = 0; i < WY_MONTHS; i++)
        most = MAX(most, percents[i]);
    double whole = most > 1 ? 100 : 1; /* records state it in either way */
    for (int i = 0; i < WY_MONTHS; i++) {
        if (percents[i] < 0 || percents[i] > 100)
            return wy_fail(error, "demandratchetpercentage holds %g; give from 0 to 100", percents[i]);
        ratchet->shares[i] = MAX(flags[i] != 0 || !wy_months_any(flags) ? share : 0, percents[i] / whole);
    }
    if (wy_months_any(ratchet->shares))
        ratchet->lookback = range > 0 ? (int)range : WY_USUAL_LOOKBACK;
    if (wy_months_any(percents))
        wy_tariff_note(tariff,
                       "demandratchetpercentage is read as the share of each month's peak, up to %g %%, that binds "
                       "the next %d months; check that against the rate sheet",
                       most * 100 / whole, ratchet->lookback);
    return true;
}

static wy_tick date_at(const json_t *record, const char *field, wy_tick otherwise)
{
    double seconds = json_number_value(wy_urdb_field(record, field));
    bool is_date = seconds > 0 && seconds < wy_seconds(wy_days_since_epoch(WY_LAST_YEAR, 1, 1) * WY_DAY);
    return is_date ? (wy_tick)seconds * WY_SECOND : otherwise;
}

static bool read_terms(const json_t *record, wy_tariff *tariff, GError **error)
{
    double minutes = 0, most_kw = 0, most_kwh = 0;
    wy_levy fuel = {0};
    if (!number_at(record, "demandwindow", &minutes, error) ||
        !number_at(record, "peakkwcapacitymin", &tariff->least_kw, error) ||
        !number_at(record, "peakkwcapacitymax", &most_kw, error) ||
        !number_at(record, "peakkwhusagemin", &tariff->least_kwh, error) ||
        !number_at(record, "peakkwhusagemax", &most_kwh, error) ||
        !months_at(record, "fueladjustmentsmonthly", fuel.rates, error))
        return false;
    tariff->most_kw = most_kw > 0 ? most_kw : INFINITY;
    tariff->most_kwh = most_kwh > 0 ? most_kwh : INFINITY;
    tariff->started_utc = date_at(record, "startdate", -WY_NEVER);
    tariff->ended_utc = date_at(record, "enddate", WY_NEVER);
    if (minutes >= 1 && minutes == floor(minutes) && fmod(60, minutes) == 0)
        tariff->demand_window = (wy_tick)minutes * WY_MINUTE;
    else if (minutes != 0)
        wy_tariff_note(tariff, "demandwindow is %g minutes, which is no whole part of an hour, and is ignored",
                       minutes);
    if (wy_months_any(fuel.rates)) {
        fuel.name = g_strdup("Fuel adjustment");
        g_array_append_val(tariff->adjustments, fuel);
    }
    return true;
}

/* Free text, which often holds a charge. Names that start with TOU- only label the periods. */
static void omit_attributes(const json_t *record, const char *field, wy_tariff *tariff)
{
    g_autoptr(GString) names = g_string_new(NULL);
    const json_t *list = wy_urdb_field(record, field);
    size_t found = 0;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *name = json_object_iter_key(json_object_iter(json_array_get(list, i)));
        if (name && !g_str_has_prefix(name, "TOU-") && found++ < MOST_NAMED_ATTRIBUTES)
            g_string_append_printf(names, "%s%.80s", names->len ? ", " : "", name);
    }
    if (found)
        g_ptr_array_add(tariff->omitted, g_strdup_printf("any charge in the text of %s (%s%s)", field, names->str,
                                                         found > MOST_NAMED_ATTRIBUTES ? " and more" : ""));
}

/* Many records give such terms in prose alone. A match may also be about who qualifies, so it is only named. */
static void omit_prose(const json_t *record, bool has_reactive, wy_tariff *tariff)
{
    const wy_recurring_sum *least = &tariff->minimum;
    const struct {
        bool has_field;
        const char *name, *pattern;
    } topics[] = {
        {wy_months_any(tariff->ratchet.shares), "ratchet",
         "ratchet|(highest|greatest|maximum|percent|%)[^.]{0,120}(preceding|previous|prior|past|last) [^.]{0,20}"
         "(eleven|twelve|11|12)"},
        {least->per_day + least->per_month + least->per_year > 0, "minimum charge", "minimum[a-z ]{0,20}(charge|bill)"},
        {has_reactive, "power factor charge", "power factor|kvar"},
    };
    g_autofree char *prose = g_strjoin(".", text_at(record, "description"), text_at(record, "basicinformationcomments"),
                                       text_at(record, "energycomments"), text_at(record, "demandcomments"), NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++)
        if (!topics[i].has_field && g_regex_match_simple(topics[i].pattern, prose, G_REGEX_CASELESS, 0))
            g_ptr_array_add(tariff->omitted, g_strdup_printf("any %s in its description or comments", topics[i].name));
}

static bool read_omissions(const json_t *record, wy_tariff *tariff, GError **error)
{
    double reactive = 0;
    if (!number_at(record, "demandreactivepowercharge", &reactive, error))
        return false;
    if (reactive != 0)
        g_ptr_array_add(tariff->omitted,
                        g_strdup_printf("reactive power at %g USD/kVAR (demandreactivepowercharge)", reactive));
    omit_attributes(record, "energyattrs", tariff);
    omit_attributes(record, "demandattrs", tariff);
    omit_attributes(record, "fixedattrs", tariff);
    omit_prose(record, reactive != 0, tariff);
    const char *service = text_at(record, "servicetype"), *country = text_at(record, "country");
    if (g_str_equal(service, "Delivery") || g_str_equal(service, "Energy"))
        g_ptr_array_add(tariff->omitted, g_strdup_printf("the cost of %s (its servicetype is %s)",
                                                         *service == 'D' ? "the energy itself" : "delivery", service));
    else if (!tariff->energy->len)
        wy_tariff_note(tariff, "the record has no energyratestructure, and so no rate for energy");
    if (*country && !g_str_equal(country, "USA"))
        wy_tariff_note(tariff, "the record is from %.40s and states no currency; check the one that is shown", country);
    return true;
}

/* The one record in `json`, with its keys in lower case, as version 7 spells some with capitals. */
static json_t *record_in(json_t *json, GError **error)
{
    const json_t *refusal = json_object_get(json, "error");
    if (refusal)
        return wy_fail(error,
                       "it is no tariff, but the API's error %.60s: \"%.300s\"; mend that, and download it again",
                       text_at(refusal, "code"),
                       json_is_string(refusal) ? json_string_value(refusal) : text_at(refusal, "message"));
    json_t *list = json_is_array(json) ? json : json_object_get(json, "items");
    if (list && json_array_size(list) != 1)
        return wy_fail(error, "it holds %zu tariffs; download one, with getpage=LABEL and detail=full",
                       json_array_size(list));
    g_autoptr(json_t) record = json_object();
    const char *key;
    json_t *value, *stated = list ? json_array_get(list, 0) : json;
    json_object_foreach(stated, key, value)
    {
        g_autofree char *lower = g_ascii_strdown(key, -1);
        if (g_str_has_suffix(lower, "strux"))
            return wy_fail(error,
                           "%.40s is a field of the database's bulk export; download the record from the API, with "
                           "getpage=LABEL and detail=full",
                           key);
        /* The API's documentation has the first name, and its records the second. */
        json_object_set(record, g_str_equal(lower, "coincidentrateschedule") ? "coincidentschedule" : lower, value);
    }
    return g_steal_pointer(&record);
}

static wy_tariff *read_record(const json_t *record, const char *source, GError **error)
{
    const char *utility = text_at(record, "utility"), *title = text_at(record, "name");
    g_autofree char *name =
        *title ? g_strconcat(utility, *utility ? ": " : "", title, NULL) : g_filename_display_basename(source);
    g_autoptr(wy_tariff) tariff = wy_tariff_new(name);
    if (!wy_urdb_charges(record, tariff, error))
        return NULL;
    if (!tariff->energy->len && !tariff->demand->len)
        return wy_fail(error, "it has no energyratestructure and no demand structure; download the URDB record with "
                              "detail=full, or end the name of a tariff in the YAML form with .yaml");
    if (!read_sums(record, tariff, error) || !read_ratchet(record, tariff, error) ||
        !read_terms(record, tariff, error) || !read_omissions(record, tariff, error))
        return NULL;
    return g_steal_pointer(&tariff);
}

wy_tariff *wy_urdb_parse(const char *text, const char *source, GError **error)
{
    json_error_t cause;
    size_t flags = JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES;
    g_autoptr(json_t) outer = json_loads(text, flags, &cause);
    g_autoptr(json_t) json =
        json_is_string(outer) ? json_loads(json_string_value(outer), flags, &cause) : json_incref(outer);
    if (!json)
        return wy_fail(error,
                       "%s:%d: it is not one JSON document (%s); download the URDB record again, or end the name of a "
                       "tariff in the YAML form with .yaml",
                       source, MAX(cause.line, 1), cause.text);
    g_autoptr(json_t) record = record_in(json, error);
    wy_tariff *tariff = record ? read_record(record, source, error) : NULL;
    return tariff ? tariff : wy_fail_within(error, "%s: ", source);
}

wy_tariff *wy_urdb_read(const char *path, char **sha256, GError **error)
{
    g_autoptr(wy_lines) lines = wy_lines_open(&(wy_input){path}, error);
    if (!lines)
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *line; (line = wy_lines_next(lines, error));)
        if (g_string_append_c(g_string_append(text, line), '\n')->len > MOST_BYTES)
            return wy_fail(error, "%s has more than %d MiB; give a file with one tariff", path, MOST_BYTES >> 20);
    *sha256 = g_strdup(wy_lines_sha256(lines));
    return *sha256 ? wy_urdb_parse(text->str, path, error) : NULL;
}
