/* The keys `months`, `days`, `from` and `to`, which pick hours that recur. */
#pragma once

#include "core/keys/keys.h"
#include "facility/accounts/tariff/tariff.h"

extern const char *const wy_day_names[];

/* Rows of a key table, for an `owner` with the fields `wy_items months, days`. */
#define WY_MONTHS_KEY(owner) \
    { \
        WY_KEY(owner, months, INTEGER), "Only in these months.", WY_LIST_OF, .min = 1, .max = 12 \
    }
#define WY_DAYS_KEY(owner) \
    { \
        WY_KEY(owner, days, CHOICE), "Only on these days.", WY_LIST_OF, .choices = wy_day_names \
    }

/* A bound list of months as a set, in which bit 1 is January. An unset list gives all twelve. */
unsigned wy_months_set(wy_items months);

/* Reads all four keys of a bound section. One that is unset sets no condition. */
bool wy_hours_set_read(const wy_yaml *section, wy_items months, wy_items days, wy_hours_set *hours, GError **error);
