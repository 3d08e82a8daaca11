/* The power that a site has under contract, in phases. */
#pragma once

#include "core/clock.h"

enum { WY_MOST_PHASES = 100 };

/* Zeroed, it stands for none. Nothing is under contract before the first phase. */
typedef struct {
    size_t count;
    struct {
        wy_tick from_utc; /* rising; -WY_NEVER if it has always held */
        double kw;
    } phases[WY_MOST_PHASES];
} wy_contract;

/* The contract at the moment `utc`. */
double wy_contract_at(const wy_contract *contract, wy_tick utc);

/* Its mean over [from_utc, to_utc), which is not empty. */
double wy_contract_mean(const wy_contract *contract, wy_tick from_utc, wy_tick to_utc);
