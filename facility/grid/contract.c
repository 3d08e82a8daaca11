#include "facility/grid/contract.h"

double wy_contract_at(const wy_contract *contract, wy_tick utc)
{
    size_t begun = 0;
    while (begun < contract->count && contract->phases[begun].from_utc <= utc)
        begun++;
    return begun ? contract->phases[begun - 1].kw : 0;
}

double wy_contract_mean(const wy_contract *contract, wy_tick from_utc, wy_tick to_utc)
{
    double mean = 0;
    for (size_t i = 0; i < contract->count; i++) {
        wy_tick from = MAX(contract->phases[i].from_utc, from_utc);
        wy_tick to = i + 1 < contract->count ? MIN(contract->phases[i + 1].from_utc, to_utc) : to_utc;
        if (to > from)
            mean += contract->phases[i].kw * ((double)(to - from) / (double)(to_utc - from_utc));
    }
    return mean;
}
