/* What meters and grid operators measure, and the units in which their files give it. */
#pragma once

#include "core/error.h"

/* One way to write a quantity. */
typedef struct {
    const char *name;
    const char *pattern; /* a regular expression that finds it, alone or in a column's name */
    double size;         /* in the quantity's own unit */
    bool is_amount;      /* summed over an interval, as kWh is, so that `size` is for an interval of an hour */
} wy_unit;

/* Something that is measured, and its units. */
typedef struct {
    const char *name;
    const wy_unit *units;   /* ended by an empty row */
    const wy_unit *assumed; /* where a file states none; NULL to refuse such a file */
    const char *words;      /* a regular expression for the heading of its column, if that has no unit; may be NULL */
} wy_quantity;

/* In kW; in currency a kWh; in kg of CO2e a MWh. */
extern const wy_quantity wy_power, wy_price, wy_emission_factor;

/* The unit that `text` holds, or NULL. */
const wy_unit *wy_unit_within(const wy_quantity *quantity, const char *text);

/* False if the unit of price in `text` names another currency than `currency`, which is three capital letters. */
bool wy_price_may_be_in(const char *text, const char *currency);

/* Whether a heading has the code or sign of another currency than `currency`, even outside a unit. */
bool wy_names_other_currency(const char *heading, const char *currency);

/* The unit that the user stated. The message names no place. */
const wy_unit *wy_unit_parse(const wy_quantity *quantity, const char *text, GError **error);

/* "kW, kWh, MW, ...", which the caller frees. */
char *wy_unit_list(const wy_quantity *quantity);
