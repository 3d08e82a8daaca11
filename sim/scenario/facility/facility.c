#include "sim/scenario/facility/facility.h"

#include <math.h>

#include "core/builtin.h"
#include "facility/plant/figures.h"
#include "sim/scenario/facility/outdoors.h"
#include "sim/scenario/facility/plant_keys.h"

typedef struct wy_facility_keys {
    const wy_yaml *node;
    double pue, peak_overhead_kw;
    const wy_plant_keys *plant;
    const struct wy_weather_keys *weather;
    double contract_kw;
} facility_keys;

static const wy_key keys[] = {
    {WY_KEY(facility_keys, pue, NUMBER), "A stated ratio of facility energy to IT energy. It gives no peak.", .min = 1,
     .max = 100, .alternative = 1, .drops = (const char *const[]){"weather", NULL}},
    {WY_KEY(facility_keys, peak_overhead_kw, NUMBER), "With pue: what the facility draws beyond IT at the IT peak.",
     .unit = "kW", .max = 1e9},
    {WY_KEY(facility_keys, plant, SECTION), "The power chain, the cooling and the fixed loads, worked out each minute.",
     .section = &wy_plant_section, .alternative = 1, .drops = (const char *const[]){"peak_overhead_kw", NULL}},
    {WY_KEY(facility_keys, weather, SECTION), "The outdoor air, for a plant's cooling.",
     .section = &wy_weather_section},
    {WY_KEY(facility_keys, contract_kw, NUMBER), "The most that the site may draw: a grid.contract of one phase.",
     .unit = "kW", .min = 0.001, .max = 1e9},
    {0},
};

const wy_section wy_facility_section = {sizeof(facility_keys), keys};

bool wy_facility_expand(wy_yaml *scenario, GError **error)
{
    wy_yaml *facility = wy_yaml_get(scenario, "facility"), *plant = wy_yaml_get(facility, "plant");
    const wy_yaml *name = plant && plant->kind == WY_SCALAR ? plant : wy_yaml_get(plant, "base");
    if (!wy_plant_check_points(plant, error))
        return false;
    if (!name || name->kind != WY_SCALAR)
        return true;
    const char *text = wy_builtin_yaml("plants", "built-in plant", name->text, error);
    if (!text)
        return wy_fail_under(error, name);
    g_autofree char *source = g_strconcat("built-in plant ", name->text, NULL);
    wy_yaml *whole = wy_yaml_parse(text, source, NULL, true, error);
    if (!whole)
        return false;
    if (name != plant) {
        wy_yaml_remove(plant, "base");
        wy_keys_merge(&wy_plant_section, whole, plant);
    }
    wy_yaml_put(facility, "plant", whole);
    return true;
}

static bool read_plant(wy_site *site, const facility_keys *facility, GError **error)
{
    const wy_plant_keys *stated = facility->plant;
    if (!isnan(facility->peak_overhead_kw))
        return wy_fail_at(error, wy_keys_place(facility->node, "peak_overhead_kw"),
                          "facility.peak_overhead_kw goes with pue, and a plant gives its own peak; remove it");
    site->facility.model = stated->hypothetical ? WY_HYPOTHETICAL_PLANT : WY_PLANT;
    wy_plant *plant = &site->facility.plant;
    if (!wy_plant_from_keys(stated, plant, error))
        return false;
    if (!plant->has_cooling)
        wy_result_warn(site->notes, "facility.plant has no cooling, so its figures understate the site");
    else if (!facility->weather && !stated->hypothetical)
        return wy_fail_at(
            error, facility->node,
            "facility.weather is missing, and cooling depends on it; name an EPW or TMY3 file, or a table");
    else if (!(plant->weather = wy_site_keep(site, wy_site_read_weather(site, facility->weather, true, error),
                                             (GDestroyNotify)wy_weather_free)))
        return false;
    if (!wy_plant_check(plant, error))
        return wy_fail_under(error, wy_yaml_get(wy_yaml_get(stated->node, "cooling"), "chillers"));

    wy_result_set_text(site->notes, stated->hypothetical ? "hypothetical plant" : "plant", "facility.origin");
    if (stated->hypothetical) {
        g_autofree char *text = wy_yaml_text(stated->node);
        g_autofree char *sha256 = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
        wy_result_add_source(site->notes, (wy_source){"facility.plant", "as resolved", sha256, "hypothetical"});
        wy_result_warn(site->notes, "the plant's values are hypothetical, and so is every facility figure; replace "
                                    "them from data sheets before relying on one");
    }
    return true;
}

bool wy_site_read_facility(wy_site *site, GError **error)
{
    const facility_keys *facility = site->settings->facility;
    if (!facility || !wy_yaml_count(facility->node))
        return true;
    if (!facility->plant && isnan(facility->pue))
        return wy_fail_at(error, facility->node,
                          "facility has neither pue nor plant; state one (plant: reference is built in), or remove "
                          "facility");
    if (site->boundary != WY_WALL)
        wy_result_warn(site->notes,
                       "the IT load stops at the %s boundary, so a PUE on it understates the site; give each pool "
                       "boundary: wall, with rest_w and rest_share",
                       wy_boundary_names[site->boundary]);
    if (facility->weather && !(facility->plant && facility->plant->cooling))
        wy_result_mention(site->notes, "facility.weather is not used, as only a plant's cooling depends on it");
    site->facility = (wy_facility){WY_STATED_PUE, facility->pue, facility->peak_overhead_kw};
    if (!isnan(facility->contract_kw))
        site->grid.contract = (wy_contract){1, {{-WY_NEVER, facility->contract_kw}}};
    wy_result_declare(site->notes, wy_facility_terms);
    wy_result_set_text(site->notes, "stated PUE", "facility.origin");
    return !facility->plant || read_plant(site, facility, error);
}

bool wy_site_needs_plant(const wy_site *site, const char *purpose, GError **error)
{
    if (wy_has_plant(&site->facility))
        return true;
    return wy_fail(error,
                   "%s needs a plant, and the scenario has none; describe facility.plant, or try --set "
                   "facility.plant=reference",
                   purpose);
}
