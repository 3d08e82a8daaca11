/* A workbook as it was read. Times count from the period's start, a blank number is NAN, and a blank text is empty. */
#pragma once

#include <math.h>

#include "core/stairs.h"
#include "facility/audit/workbook/workbook.h"

/* From the strongest evidence to the weakest. */
typedef enum {
    WY_LABEL_MEASURED,
    WY_LABEL_VENDOR,
    WY_LABEL_BUYER,
    WY_LABEL_HYPOTHETICAL,
    WY_UNLABELLED,
    WY_LABELS,
} wy_evidence;
extern const char *const wy_evidence_names[];

/* Low and high take from base whatever they do not state. */
typedef enum { WY_NAMEPLATE_CASE, WY_LOW_CASE, WY_BASE_CASE, WY_HIGH_CASE, WY_CASES } wy_case;
extern const char *const wy_case_names[];

/* A row, and what it rests on. */
typedef struct {
    wy_workbook_file file;
    int64_t line;
    const char *about; /* the group, phase or input */
    wy_evidence label;
    const char *source, *date, *owner;
} wy_citation;

/* What varies over time in a group. Each is a sum over its inventory rows in service, or over its meters. */
typedef enum {
    WY_ROWS,                                   /* one for each label */
    WY_RATED_MILLIWATTS = WY_ROWS + WY_LABELS, /* likewise */
    WY_UNRATED_ROWS = WY_RATED_MILLIWATTS + WY_LABELS,
    WY_METERS, /* between their first row and their last */
    WY_METERS_READ,
    WY_METERS_EXCUSED, /* with a row that says that there is no reading */
    WY_METERS_ESTIMATED,
    WY_METERED_MILLIWATTS,
    WY_LEVELS,
} wy_group_level;

/* A user's name for a group or a phase. */
typedef struct {
    const char *text;
    const char *key; /* fit for a dotted name, and unlike any other */
    guint index;
} wy_title;

typedef struct {
    wy_title title;
    wy_citation cite;       /* its first row */
    GPtrArray *phases;      /* of wy_phase, in order of time */
    guint rows;             /* of the inventory */
    double quantity;        /* of its last */
    double scale[WY_CASES]; /* how much equipment each scenario has, as a share of the inventory's */
    GArray *changes[WY_LEVELS];
    wy_stairs levels[WY_LEVELS]; /* from the changes, once every file is read */
    bool has_bad_dates;          /* so that gaps between its phases would be no news */
} wy_group;

typedef struct {
    wy_citation cite;
    const wy_group *group;
    wy_tick from, to; /* -WY_NEVER and WY_NEVER where blank */
    double rated_kw;  /* of its whole quantity */
    bool has_old_source;
} wy_asset;

typedef enum { WY_BASIS_MEASURED, WY_BASIS_MODELED, WY_BASIS_MAXIMUM, WY_BASIS_OFF, WY_BASIS_UNKNOWN } wy_basis;
extern const char *const wy_basis_names[];

typedef struct {
    wy_citation cite;
    guint index;
    const wy_title *title;
    const wy_group *group;
    wy_tick from, to;
    wy_tick in_service, metered; /* how much of it has equipment, and of that how much has readings */
    wy_basis basis;
    double load_factor[WY_CASES], average_kw[WY_CASES]; /* the latter is of the scenario's own equipment */
    wy_evidence power_label;                            /* of the row that gives the base scenario its power */
    double peak_kw, it_mwh;
} wy_phase;

/* Whether it states a power, which a measured phase need not. */
static inline bool wy_phase_has_plan(const wy_phase *phase)
{
    return !isnan(phase->load_factor[WY_BASE_CASE]) || !isnan(phase->average_kw[WY_BASE_CASE]);
}

typedef struct {
    wy_citation cite;
    wy_tick from, to;
    double pue;
    const char *category;
} wy_pue_row;

typedef struct {
    wy_citation cite;
    wy_tick effective;
    int from_minute, to_minute; /* of the local day; it runs past midnight unless `to_minute` is the later */
    double energy_per_kwh, demand_per_kw, fixed_per_month;
    double demand_kw; /* what the demand rate is billed on, if that is not the facility's peak */
} wy_rate_block;

typedef enum {
    WY_INPUT_START,
    WY_INPUT_END,
    WY_INPUT_TIMEZONE,
    WY_INPUT_BOUNDARY,
    WY_INPUT_IT_BOUNDARY,
    WY_INPUT_CURRENCY,
    WY_INPUT_HOURS,
    WY_INPUT_CONTRACT_KW,
    WY_INPUT_PUE, /* this one and those after it may differ between scenarios */
    WY_INPUT_FACILITY_PEAK_KW,
    WY_INPUT_EMISSION_FACTOR,
    WY_INPUT_MARKET_FACTOR,
    WY_INPUT_ENERGY_RATE, /* these three change what another file states for base */
    WY_INPUT_DEMAND_RATE,
    WY_INPUT_QUANTITY,    /* it may name a group */
    WY_INPUT_LOAD_FACTOR, /* these two may name a group and a phase */
    WY_INPUT_AVERAGE_KW,
    WY_INPUTS,
} wy_input_name;
extern const char *const wy_input_names[];

/* A row of scenario.csv. */
typedef struct {
    wy_citation cite;
    wy_input_name name;
    wy_case scenario;
    const char *text, *group, *phase;
    double number;    /* in kW, kg/MWh, currency a kWh or as a fraction */
    bool is_relative; /* a share of what base has */
    bool is_doubted, is_used;
} wy_assumption;

struct wy_workbook {
    char *paths[WY_WORKBOOK_FILES];               /* as messages call the files */
    const char *xlsx, *sheets[WY_WORKBOOK_FILES]; /* if it is one .xlsx file: its path, and the sheets that it has */
    wy_date_order date_order;
    wy_zone *zone;
    wy_period period; /* of no length until it is known */

    GPtrArray *assumptions, *groups, *assets, *phase_titles, *phases, *pues, *blocks; /* of the types above */
    GArray *citations;
    GHashTable *assumptions_by_key, *groups_by_name, *phase_titles_by_name, *keys;
    bool has_case[WY_CASES];
    bool is_whole[WY_WORKBOOK_FILES]; /* read to its end */
    bool has_later_format;            /* the first problem says so */

    GPtrArray *problems;
    size_t problem_counts[WY_WORKBOOK_FILES];
    wy_result *notes; /* warnings and sources */
    GStringChunk *strings;
};

/* The closest row for a scenario and the names of a group and a phase, which may be empty; or NULL. */
wy_assumption *wy_scoped_assumption(const wy_workbook *book, wy_case scenario, wy_input_name name, const char *group,
                                    const char *phase);
/* The same for the whole site. */
wy_assumption *wy_workbook_assumption(const wy_workbook *book, wy_case scenario, wy_input_name name);
/* Its number, or NAN; and the base scenario's text, or `fallback`. */
double wy_workbook_number(const wy_workbook *book, wy_case scenario, wy_input_name name);
const char *wy_workbook_text(const wy_workbook *book, wy_input_name name, const char *fallback);

/* A name without what does not tell names apart: its case, and how its accents are composed. The caller frees it. */
char *wy_folded(const char *name);

/* Adds a warning with the row's place in front. */
void wy_warn_of_row(wy_result *notes, const wy_workbook *book, wy_citation row, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
/* "phases.csv:4" */
wy_label wy_citation_place(const wy_citation *cite);
/* A time of the workbook, in UTC. */
wy_label wy_workbook_time(const wy_workbook *book, wy_tick tick);

/* How many blocks, from the one at `first` on, share its effective date. */
guint wy_blocks_of_date(const wy_workbook *book, guint first);
