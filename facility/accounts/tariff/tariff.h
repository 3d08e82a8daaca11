/* A tariff, whether it came from URDB or from a contract. Money is in its currency, and times are local. */
#pragma once

#include "facility/grid/contract.h"
#include "readers/series/readings.h"

enum { WY_MONTHS = 12, WY_MOST_CHARGES = 200, WY_MOST_TIERS = 50, WY_USUAL_LOOKBACK = 11, WY_MOST_LOOKBACK = 60 };
enum { WY_ALL_MONTHS = 0x1FFE, WY_ALL_DAYS = 0x7F, WY_WEEKDAYS = 0x1F, WY_WEEKENDS = 0x60 };

/* Hours that recur. A holiday counts as a Sunday. */
typedef struct {
    unsigned months;  /* bit 1 is January */
    unsigned days;    /* bit 0 is Monday */
    wy_tick from, to; /* whole minutes of the day; if `to` is not after `from`, the day's other hours */
} wy_hours_set;

#define WY_ALL_HOURS ((wy_hours_set){WY_ALL_MONTHS, WY_ALL_DAYS, 0, WY_DAY})

/* A tier starts where those before it end, and ends at the least of its bounds, which are INFINITY if it has none.
 * The last tier has no end. */
typedef struct {
    double rate;       /* a kWh, or a kW for a month */
    double up_to;      /* kWh a month, or kW */
    double kwh_a_day;  /* for energy */
    double kwh_per_kw; /* for energy, of the billing demand */
} wy_tier;

#define WY_TIER(price) ((wy_tier){price, INFINITY, INFINITY, INFINITY})

/* By default the ratchet binds the demand charges that cover whole days or, if there are none, all. */
typedef enum { WY_RATCHET_BY_DEFAULT, WY_RATCHETED, WY_NOT_RATCHETED } wy_ratcheting;

typedef struct {
    char *name;
    GArray *hours; /* of wy_hours_set */
    GArray *tiers; /* of wy_tier, at least one */
    bool is_daily; /* a demand rate that is for a day */
    wy_ratcheting ratcheting;
    GArray *contract_tiers; /* of wy_tier, whose rates are the shares of the contract's kW that it bills at least */
    double contract_most;   /* the share of the whole contract that those never pass */
} wy_charge;

typedef struct {
    wy_tick utc;
    int year; /* local */
} wy_system_peak;

/* A charge in every month on the site's mean load in the year's peaks of the system. */
typedef struct {
    char *name;
    double rate;
    wy_tick interval; /* the length of a peak */
    GArray *peaks;    /* of wy_system_peak: those within the period that is billed, by year */
} wy_coincident;

/* A month's billing demand is the greatest of the minimum, its own peak, and a share of each recent peak. */
typedef struct {
    double shares[WY_MONTHS]; /* by the month in which a peak fell, from January */
    int lookback;             /* how many months before the billed one count */
    unsigned actual_months;   /* those whose own peak counts in full; the others count it at its share */
    double minimum_kw;
    double earlier_kw[WY_MOST_LOOKBACK]; /* the peaks before the load, from the latest backwards */
} wy_ratchet;

typedef struct {
    double per_day, per_month, per_year;
} wy_recurring_sum;

/* The parts of a bill, in the order of its lines. */
typedef enum {
    WY_ENERGY_COST,
    WY_DEMAND_COST,
    WY_FIXED_COST,
    WY_COINCIDENT_COST,
    WY_MINIMUM_COST,
    WY_TAX_COST,
    WY_COST_KINDS
} wy_cost_kind;
/* "energy", "demand", "fixed", "coincident", "minimum", "tax", NULL */
extern const char *const wy_cost_kind_names[];

/* An adjustment, in currency a kWh, or a tax, as a share. */
typedef struct {
    char *name;
    double rates[WY_MONTHS];
    unsigned kinds; /* that a tax is levied on; a bit for each wy_cost_kind */
} wy_levy;

typedef struct {
    int year; /* 0 for every year */
    int month, day;
} wy_holiday;

typedef struct {
    char *name;
    char currency[4];
    GPtrArray *energy;     /* of wy_charge; an hour belongs to the first that covers it */
    GPtrArray *demand;     /* of wy_charge; each is billed on the peak in its hours */
    wy_tick demand_window; /* whole minutes that divide an hour; 0 if unstated, which means 15 */
    wy_ratchet ratchet;
    GPtrArray *coincident; /* of wy_coincident */
    wy_contract contract;
    double escalation; /* of every rate, after each twelve months that are billed */
    wy_recurring_sum fixed, minimum;
    GArray *adjustments, *taxes; /* of wy_levy */
    wy_readings *prices;         /* added to the energy rate; NULL, or laid on the period that is billed */
    GArray *holidays;            /* of wy_holiday */
    bool has_nerc_holidays;

    double least_kw, most_kw;   /* the peaks for which it is offered */
    double least_kwh, most_kwh; /* the same for the energy of a month */
    wy_tick started_utc;        /* when it came into force, or -WY_NEVER */
    wy_tick ended_utc;          /* when it was withdrawn, or WY_NEVER */
    GPtrArray *omitted;         /* of char: what its bills leave out */
    GPtrArray *notes;           /* of char: readings that the user should check */
} wy_tariff;

/* A tariff in USD that charges nothing. */
wy_tariff *wy_tariff_new(const char *name);
void wy_tariff_free(wy_tariff *tariff);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_tariff, wy_tariff_free)

/* Appends a charge without hours or tiers to `energy` or `demand`. */
wy_charge *wy_charge_add(GPtrArray *charges, const char *name);

/* Appends a coincident charge without peaks. */
wy_coincident *wy_coincident_add(wy_tariff *tariff, const char *name, double rate, wy_tick interval);

/* The `*count` peaks on which the months of `year` are billed: its own, or else those of the nearest year that has
 * some. */
const wy_system_peak *wy_coincident_peaks(const wy_coincident *charge, int year, size_t *count);

/* Adds a note, unless it is there. */
void wy_tariff_note(wy_tariff *tariff, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The number, from 1, of the first tier that ends no later than one before it; 0 if they all rise. */
guint wy_tiers_first_empty(const GArray *tiers);

/* The sum of each tier's rate x its part of `kw`. */
double wy_tiers_sum(const GArray *tiers, double kw);

/* Whether any of twelve values is not zero. */
bool wy_months_any(const double *values);

/* Whether it is one of NERC's six off-peak days. */
bool wy_is_nerc_holiday(wy_civil date);
/* The day of the week as which a date is billed, from 0 for Monday. A holiday counts as a Sunday. */
int wy_tariff_weekday(const wy_tariff *tariff, wy_civil date);
/* The time over which demand is averaged. */
wy_tick wy_tariff_window(const wy_tariff *tariff);

/* The factor on the rates of a month, which counts from 0 for the first that is billed. */
double wy_tariff_escalation(const wy_tariff *tariff, size_t month);

/* A local month, as far as a period covers it. */
typedef struct {
    int year, number;        /* the second from 1 */
    double days, whole_days; /* on the local clock, so one of 23 or 25 hours is a whole day */
    double escalation;
    double contract_kw; /* its mean over those days */
} wy_billing_month;

/* The month number `index` of the period, which starts at the tick `from`. */
wy_billing_month wy_billing_month_at(const wy_tariff *tariff, const wy_period *period, wy_tick from, size_t index);

/* The share of a peak that the month `number` still pays for, `months_back` later. */
static inline double wy_ratchet_share(const wy_ratchet *ratchet, int number, int months_back)
{
    return ratchet->shares[(number - 1 + WY_MOST_LOOKBACK - months_back) % WY_MONTHS];
}

/* Whether the tariff's ratchet binds one of its demand charges. */
bool wy_charge_is_ratcheted(const wy_tariff *tariff, const wy_charge *charge);
/* The least demand that a charge bills under a contract of `contract_kw`. */
double wy_charge_least_kw(const wy_charge *charge, double contract_kw);

/* Whether some energy tier ends at a number of kWh for each kW. */
bool wy_tariff_has_kw_tiers(const wy_tariff *tariff);
/* Whether some tier has a rate other than zero. */
bool wy_charge_has_rate(const wy_charge *charge);
/* Whether it depends on the hour or the weekday. */
bool wy_charge_is_timed(const wy_charge *charge);
/* Whether any of a list of them does. */
bool wy_charges_are_timed(const GPtrArray *charges);
