#include "sim/scenario/accounts/emission_keys.h"

#include <math.h>

#include "facility/accounts/emissions/egrid.h"
#include "readers/series/period.h"

/* Lignite, the worst fuel, gives about 1,200 kg/MWh. */
enum { LEAST_USUAL_KG_PER_MWH = 2, MOST_KG_PER_MWH = 3000, MOST_CONTRACTS = 1000 };
#define FACTOR .max = 1e6

typedef struct {
    const wy_yaml *node;
    wy_file_keys source;
    const char *subregion, *unit;
} egrid_keys;

typedef struct {
    const wy_yaml *node;
    const char *name;
    double mwh, factor;
} contract_keys;

typedef struct wy_emission_keys {
    const wy_yaml *node;
    double factor;
    const egrid_keys *egrid;
    const wy_readings_keys *series;
    const char *unit;
    int64_t year;
    const char *source;
    wy_items contracts;
    double residual_factor;
} wy_emission_keys;

static const wy_section egrid_section = {
    sizeof(egrid_keys),
    (const wy_key[]){
        {WY_OWN_FILE_KEY(egrid_keys, source),
         "A table with a column `subregion` and one for each year, or the EPA's workbook with its sheet SRL.",
         .required = true},
        {WY_INCLUDE_FILE_KEYS(egrid_keys, source, "where")},
        {WY_KEY(egrid_keys, subregion, TEXT), "Its acronym, such as RFCE.", .required = true},
        {WY_KEY(egrid_keys, unit, TEXT), "Of the table's factors, unless its header states it.", .fallback = "lb/MWh"},
        {0},
    }};

static const wy_section contract_section = {
    sizeof(contract_keys), (const wy_key[]){
                               {WY_KEY(contract_keys, name, TEXT), "What the results call it.", .fallback = "Contract"},
                               {WY_KEY(contract_keys, mwh, NUMBER), "The energy that it supplies within the period.",
                                .unit = "MWh", .max = 1e12, .required = true},
                               {WY_KEY(contract_keys, factor, NUMBER),
                                "In emissions.unit; 0 for wind, sun and the like.", FACTOR, .required = true},
                               {0},
                           }};

static const wy_key keys[] = {
    {WY_KEY(wy_emission_keys, factor, NUMBER), "The grid's mean CO2e, with `unit` and `year`.", FACTOR,
     .alternative = 1},
    {WY_KEY(wy_emission_keys, egrid, SECTION), "The factor of a subregion of eGRID.", .section = &egrid_section,
     .alternative = 1},
    {WY_KEY(wy_emission_keys, series, SECTION), "The grid's factor by the hour.", .section = &wy_readings_section,
     .alternative = 1, .drops = (const char *const[]){"year", NULL}},
    {WY_KEY(wy_emission_keys, unit, TEXT),
     "Of `factor`, `residual_factor` and the contracts: kg/MWh, g/kWh, lb/MWh, kg/kWh or t/MWh."},
    {WY_KEY(wy_emission_keys, year, INTEGER),
     "The year that the factor describes. For eGRID, by default the latest up to the period's.", .min = WY_FIRST_YEAR,
     .max = WY_LAST_YEAR},
    {WY_KEY(wy_emission_keys, source, TEXT), "Who published the factor."},
    {WY_KEY(wy_emission_keys, contracts, SECTION), "Energy that is bought with its attributes, used in this order.",
     WY_LIST_OF, .section = &contract_section},
    {WY_KEY(wy_emission_keys, residual_factor, NUMBER), "Of the energy that the contracts leave.", FACTOR},
    {0},
};

const wy_section wy_emission_section = {sizeof(wy_emission_keys), keys, "factor"};

/* Turns the `value` at `place` into kg/MWh by the `unit` of `section`. Zero and NAN need no unit. */
static bool convert(const wy_yaml *section, const wy_yaml *place, double value, double *kg_per_mwh, GError **error)
{
    const wy_yaml *stated = wy_yaml_get(section, "unit");
    *kg_per_mwh = value;
    if (!stated && value > 0)
        return wy_fail_at(error, place, "the factor has no unit; set emissions.unit to kg/MWh, g/kWh or lb/MWh");
    if (!stated)
        return true;
    const wy_unit *unit = wy_unit_parse(&wy_emission_factor, stated->text, error);
    if (!unit)
        return wy_fail_under(error, stated);
    *kg_per_mwh *= unit->size;
    if (*kg_per_mwh > MOST_KG_PER_MWH)
        return wy_fail_at(error, place, "%g %s is %g kg/MWh, more than any fuel emits; check the unit", value,
                          unit->name, *kg_per_mwh);
    return true;
}

/* These return the grid's basis, or NULL on failure. */

static char *read_factor(const wy_emission_keys *stated, wy_grid_factors *grid, GError **error)
{
    const wy_yaml *place = wy_keys_place(stated->node, "factor");
    if (!convert(stated->node, place, stated->factor, &grid->kg_per_mwh, error))
        return NULL;
    if (stated->year == WY_UNSET)
        return wy_fail_at(error, place, "the factor has no date; set emissions.year to the year that it describes");
    return g_strdup_printf("a stated factor for %d", (int)stated->year);
}

static char *read_egrid(const wy_emission_keys *stated, const wy_period *period, wy_grid_factors *grid,
                        wy_result *notes, GError **error)
{
    const egrid_keys *table = stated->egrid;
    bool has_year = stated->year != WY_UNSET;
    int year = has_year ? (int)stated->year : wy_civil_at(period->zone, period->start_utc).year;
    wy_file_keys source = wy_file_keys_within(table->source, "emissions.egrid.", NULL);
    wy_egrid_factor factor;
    if (!wy_egrid_read(wy_file_input(&source), table->subregion, year, !has_year, &factor, error) ||
        (!factor.unit && !convert(table->node, table->node, factor.value, &grid->kg_per_mwh, error)))
        return NULL;
    if (factor.unit)
        grid->kg_per_mwh = factor.value * factor.unit->size;
    wy_result_add_source(notes, (wy_source){"emissions.egrid", source.file, factor.sha256, "user"});
    if (factor.year != year)
        wy_result_mention(notes, "emissions.egrid: the table has no factor for %d, so that of %d is used", year,
                          factor.year);
    return g_strdup_printf("eGRID %d, %s", factor.year, table->subregion);
}

static char *read_series(const wy_site *site, const wy_emission_keys *stated, wy_grid_factors *grid, GError **error)
{
    if (stated->year != WY_UNSET)
        return wy_fail_at(error, wy_keys_place(stated->node, "year"),
                          "a series has its own dates; remove emissions.year");
    wy_readings *read =
        wy_readings_over(stated->series, "emissions.series", &wy_emission_factor, &site->period, site->notes, error);
    grid->series = wy_site_keep(site, read, (GDestroyNotify)wy_readings_free);
    if (!read)
        return NULL;
    for (size_t i = 0; i < read->count; i++)
        if (read->values[i] < 0 || read->values[i] > MOST_KG_PER_MWH)
            return wy_fail(error, "%s gives %g kg/MWh for %s, which no grid emits; check the value and its unit",
                           read->path, read->values[i],
                           wy_time_text(read->axis.start_utc + (wy_tick)i * read->axis.step).text);
    g_autofree char *file = g_filename_display_basename(read->path);
    return g_strconcat("the series ", file, read->borrowed ? ", with hours of another year" : "", NULL);
}

static bool read_market(const wy_site *site, const wy_emission_keys *stated, wy_grid_factors *grid, GError **error)
{
    if (stated->contracts.count > MOST_CONTRACTS)
        return wy_fail_at(error, stated->contracts.node,
                          "there are more than %d contracts; add up those with one factor", MOST_CONTRACTS);
    wy_energy_contract *contracts = wy_site_keep(site, g_new(wy_energy_contract, stated->contracts.count), g_free);
    grid->contracts = contracts;
    grid->contract_count = stated->contracts.count;
    for (size_t i = 0; i < stated->contracts.count; i++) {
        const contract_keys *own = wy_item(stated->contracts, const contract_keys *, i);
        contracts[i] = (wy_energy_contract){own->name, own->mwh};
        if (!convert(stated->node, own->node, own->factor, &contracts[i].kg_per_mwh, error))
            return false;
    }
    return convert(stated->node, wy_keys_place(stated->node, "residual_factor"), stated->residual_factor,
                   &grid->residual_kg_per_mwh, error);
}

bool wy_site_read_emissions(wy_site *site, GError **error)
{
    const wy_emission_keys *stated = site->settings->emissions;
    if (!stated)
        return true;
    wy_grid_factors *grid = wy_site_keep(site, g_new(wy_grid_factors, 1), g_free);
    site->emissions = grid;
    *grid = (wy_grid_factors){.kg_per_mwh = NAN};
    if (!stated->egrid && !stated->series && isnan(stated->factor))
        return wy_fail_at(error, stated->node, "emissions has no factor of the grid; give factor, egrid or series");
    g_autofree char *basis = stated->egrid    ? read_egrid(stated, &site->period, grid, site->notes, error)
                             : stated->series ? read_series(site, stated, grid, error)
                                              : read_factor(stated, grid, error);
    if (!basis)
        return false;
    grid->basis = wy_site_keep(site, g_strjoin(", from ", basis, stated->source, NULL), g_free);
    if (grid->kg_per_mwh > 0 && grid->kg_per_mwh < LEAST_USUAL_KG_PER_MWH)
        wy_result_warn(site->notes, "emissions: the factor is only %g kg/MWh; check that it is not in kg/kWh or t/MWh",
                       grid->kg_per_mwh);
    return read_market(site, stated, grid, error);
}
