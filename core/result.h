/* What every command returns: named figures, series, small tables, warnings and provenance. Modules declare their own
 * terms and set values by name; writers walk a result without knowing any of them. */
#pragma once

#include "core/calendar.h"
#include "core/yaml/yaml.h"

/* The number of the layout of summary.json and result.h5. */
enum { WY_RESULT_FORMAT = 1 };

/* Describes a figure, a series, a table, or a table's column (as TABLE.COLUMN). */
typedef struct {
    const char *name;  /* dotted; a part that is `*` stands for any one name */
    const char *unit;  /* "kW", "MWh", "h", "jobs"; "1" for a fraction or ratio; "" for text */
    const char *label; /* a few words for people; a `*` becomes the part of the name that `*` stood for */
    const char *help;  /* a sentence */
} wy_term;

typedef enum {
    WY_NUMBER,
    WY_COUNT,  /* a whole number */
    WY_TEXT,   /* a word or a timestamp */
    WY_ABSENT, /* with its reason as the text */
} wy_value_kind;

typedef struct {
    wy_term term;
    wy_value_kind kind;
    double number; /* NAN unless a number or a count */
    const char *text;
} wy_figure;

/* One value for each step of the result's axis: the mean over the step, unless its name says otherwise. */
typedef struct {
    wy_term term;
    double *values;
} wy_series;

typedef struct {
    wy_term term;    /* its name has no table in front */
    GArray *numbers; /* of double, NAN where there is none; NULL in a column of text */
    GPtrArray *texts;
} wy_column;

/* A small table of a result (a data frame; a wy_table is a file being read). All its columns have one length. In JSON
 * it stands under `tables`, unless its name is dotted. */
typedef struct {
    wy_term term;
    bool is_curve;      /* points for a chart: kept in result.h5, and left out of JSON and the terminal */
    GPtrArray *columns; /* of wy_column */
    struct wy_result *owner;
} wy_frame;

/* An input that the figures came from. */
typedef struct {
    const char *name;   /* what it served as: "scenario", "traces.llama", "jobs.log" */
    const char *source; /* a path, or the built-in's name */
    const char *sha256;
    const char *origin; /* "measured", "modeled", "calibrated", "hypothetical", "built-in" or "user" */
} wy_source;

typedef enum {
    WY_CHANGES_ANSWER, /* a figure may be wrong or mislead, a limit is passed, or an input did not do what it says */
    WY_WORTH_KNOWING,  /* how an input was read or a figure is meant, where the figures stand all the same */
} wy_rank;

/* A warning as it was given, before any folding. */
typedef struct {
    const char *text;
    wy_rank rank;
    guint like; /* the index of the first that is like it, which may be its own */
} wy_warning;

/* The times of the series: steps from the start, of which the last may be short. */
typedef struct {
    wy_tick start_utc, length, step;
} wy_axis;

/* Read the fields freely, and change them through the functions, which copy every string. Lists keep their order. */
typedef struct wy_result {
    GPtrArray *figures;     /* of wy_figure */
    GPtrArray *series;      /* of wy_series */
    GPtrArray *frames;      /* of wy_frame */
    GPtrArray *warnings;    /* of char, as people see them: by rank, and with like ones folded into one */
    guint major_warnings;   /* so many of those, from the first, change the answer */
    GArray *given_warnings; /* of wy_warning */
    bool is_unranked;       /* it was stored by 0.1.0, whose warnings stay as they were: unfolded, and with no ranks */
    GArray *sources;        /* of wy_source */
    wy_axis axis;           /* set it before adding a series */
    wy_yaml *scenario;      /* resolved, and owned; NULL if no scenario was run */

    GPtrArray *declared; /* the rest is private */
    GHashTable *figures_by_name;
    GStringChunk *strings;
} wy_result;

/* A result that holds only `provenance.version` and `provenance.format`. */
wy_result *wy_result_new(void);
void wy_result_free(wy_result *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_result, wy_result_free)

/* Describes the two figures that every result has. */
extern const wy_term wy_result_terms[];

/* Declares the names that may be set. `terms` ends with an empty row, and must outlive the result. */
void wy_result_declare(wy_result *result, const wy_term *terms);
/* Declares a copy of one term, as when reading a stored result. Later declarations win. */
void wy_result_declare_copy(wy_result *result, const wy_term *term);

/* These set a figure. `name` is a printf format, and must give a declared name. A number must be finite. */
void wy_result_set(wy_result *result, double value, const char *name, ...) G_GNUC_PRINTF(3, 4);
void wy_result_set_count(wy_result *result, int64_t value, const char *name, ...) G_GNUC_PRINTF(3, 4);
void wy_result_set_text(wy_result *result, const char *text, const char *name, ...) G_GNUC_PRINTF(3, 4);
void wy_result_set_absent(wy_result *result, const char *reason, const char *name, ...) G_GNUC_PRINTF(3, 4);
/* Sets `value` if it is finite, and otherwise marks the figure absent for `reason`. */
void wy_result_set_or(wy_result *result, double value, const char *reason, const char *name, ...) G_GNUC_PRINTF(4, 5);

/* Adds a series, and takes ownership of `values`: wy_result_steps() numbers from g_malloc. */
void wy_result_add_series(wy_result *result, const char *name, double *values);
/* The number of steps on the result's axis. */
size_t wy_result_steps(const wy_result *result);

/* Adds an empty table, which the result owns. */
wy_frame *wy_result_add_frame(wy_result *result, const char *name, bool is_curve);
/* These append a cell to a column, which the first cell creates. */
void wy_frame_put(wy_frame *frame, const char *column, double value);
void wy_frame_put_text(wy_frame *frame, const char *column, const char *text);
/* The number of rows; 0 if `frame` is NULL. */
size_t wy_frame_rows(const wy_frame *frame);

/* The ranks in words. NULL ends the list. */
extern const char *const wy_rank_names[];

/* These add a warning, unless it is there: one that changes the answer, one that is worth knowing, and one of either
 * rank. Warnings of one rank that differ in a few words fold into the first, which then ends with what differs:
 * "(likewise: pool b200; pool gb200)". */
void wy_result_warn(wy_result *result, const char *format, ...) G_GNUC_PRINTF(2, 3);
void wy_result_mention(wy_result *result, const char *format, ...) G_GNUC_PRINTF(2, 3);
void wy_result_add_warning(wy_result *result, wy_rank rank, const char *text);
/* Adds each warning of `other` at its rank, with `prefix` in front. */
void wy_result_copy_warnings(wy_result *result, const wy_result *other, const char *prefix);
/* Whether a warning was given with exactly this text. */
bool wy_result_has_warning(const wy_result *result, const char *text);

/* The rank of the entry at `index` in `warnings`. */
static inline wy_rank wy_result_warning_rank(const wy_result *result, size_t index)
{
    return index < result->major_warnings ? WY_CHANGES_ANSWER : WY_WORTH_KNOWING;
}

/* A source that is already there is not added again. */
void wy_result_add_source(wy_result *result, wy_source source);

/* Copies the figures, tables, warnings and sources of `other` into `result`. */
void wy_result_absorb(wy_result *result, const wy_result *other);

/* Look-ups give NULL, or NAN, for what is not there. An absent figure has no number and no text. */
const wy_figure *wy_result_figure(const wy_result *result, const char *name);
double wy_result_number(const wy_result *result, const char *name);
const char *wy_result_text(const wy_result *result, const char *name);
const wy_series *wy_result_series(const wy_result *result, const char *name);
const wy_frame *wy_result_frame(const wy_result *result, const char *name);
const wy_column *wy_frame_column(const wy_frame *frame, const char *name);
