#include "sim/scenario/accounts/contract_keys.h"

#include "readers/time/timestamp.h"

typedef struct {
    const wy_yaml *node;
    const char *date;
    double kw;
} phase_keys;

const wy_section wy_phase_section = {
    sizeof(phase_keys),
    (const wy_key[]){
        {WY_KEY(phase_keys, date, TEXT),
         "The local date, or date and time, from which it holds. The first may have none."},
        {WY_KEY(phase_keys, kw, NUMBER), "The whole power under contract from then on.", .unit = "kW", .max = 1e9,
         .required = true},
        {0},
    },
    "kw"};

bool wy_contract_from_keys(wy_items stated, const wy_zone *zone, wy_contract *contract, GError **error)
{
    if (!stated.node)
        return true;
    if (stated.count > WY_MOST_PHASES)
        return wy_fail_at(error, stated.node, "the contract has more than %d phases; join some", WY_MOST_PHASES);
    contract->count = stated.count;
    for (size_t i = 0; i < stated.count; i++) {
        const phase_keys *own = wy_item(stated, const phase_keys *, i);
        wy_tick from_utc = -WY_NEVER;
        if (own->date && !wy_timestamp_parse(own->date, zone, WY_DATES_UNSTATED, &from_utc, NULL))
            return wy_fail_at(error, wy_keys_place(own->node, "date"),
                              "date is \"%s\", which is not one certain date; write it as 2027-01-31", own->date);
        if (i && from_utc <= contract->phases[i - 1].from_utc)
            return wy_fail_at(error, own->node,
                              "this phase does not start after the one before; give each a date, in rising order");
        contract->phases[i].from_utc = from_utc;
        contract->phases[i].kw = own->kw;
    }
    return true;
}

const wy_yaml *wy_contract_within(const wy_yaml *scenario)
{
    static const char *const places[][2] = {{"grid", "contract"}, {"facility", "contract_kw"}, {"tariff", "contract"}};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        const wy_yaml *contract = wy_yaml_get(wy_yaml_get(scenario, places[i][0]), places[i][1]);
        if (contract)
            return contract;
    }
    return NULL;
}
