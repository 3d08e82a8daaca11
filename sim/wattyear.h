/* wattyear: simulates the power and energy of a GPU data centre.
 *
 * The library keeps no state, never prints and never exits. Threads may use different handles side by side.
 * A function that can fail returns NULL or false and, unless `error` is NULL, stores there an error that the caller
 * frees. Every free function accepts NULL. Strings and arrays that a handle returns live as long as it does. */
#ifndef WATTYEAR_H
#define WATTYEAR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WATTYEAR_API __attribute__((visibility("default")))

typedef struct wattyear_scenario wattyear_scenario;
typedef struct wattyear_result wattyear_result;
typedef struct wattyear_error wattyear_error;

typedef enum { WATTYEAR_FAILED = 1, WATTYEAR_BAD_INPUT = 2, WATTYEAR_CANCELLED = 3 } wattyear_status;

WATTYEAR_API const char *wattyear_version(void);

/* The place, the cause and the way out. */
WATTYEAR_API const char *wattyear_error_message(const wattyear_error *error);
WATTYEAR_API wattyear_status wattyear_error_status(const wattyear_error *error);
WATTYEAR_API void wattyear_error_free(wattyear_error *error);

/* Loads a built-in scenario, such as "colocation", or a YAML file. Its keys are checked when it is run. */
WATTYEAR_API wattyear_scenario *wattyear_scenario_load(const char *name_or_path, wattyear_error **error);
/* The same from YAML text, whose paths are relative to the working directory. */
WATTYEAR_API wattyear_scenario *wattyear_scenario_parse(const char *yaml, wattyear_error **error);
/* As --set does: `key` is a dotted path, and `value` is YAML. */
WATTYEAR_API bool wattyear_scenario_set(wattyear_scenario *scenario, const char *key, const char *value,
                                        wattyear_error **error);
WATTYEAR_API void wattyear_scenario_free(wattyear_scenario *scenario);

/* A job in the queue. Its size and power are those in the first pool that it may use. */
typedef struct {
    double submit_s; /* from the period's start */
    int64_t gpus;    /* or cores, in a pool without GPUs */
    double limit_s;
    int64_t priority; /* of its tenant */
    double mean_w;    /* of all its nodes together, their idle power included */
    int64_t id;       /* a number that is its own within its tenant */
} wattyear_waiting_job;

/* What a policy sees. It may be read only during the call. It and its arrays keep their addresses through a run. */
typedef struct {
    size_t calls; /* of the policy in this run, before this one */
    double now_s;
    double power_kw; /* of idle nodes, other IT and running jobs, which count by scheduler.power_rule */
    size_t queue_length;

    size_t pool_count;
    const char *const *pool_names;
    const int64_t *free_gpus;
    size_t queue_room;                 /* scheduler.backfill_depth + 1 */
    const wattyear_waiting_job *queue; /* the first jobs of the queue, in order of arrival */
} wattyear_state;

/* Is called in each scheduling pass in which a job waits. It writes the positions in the queue of the jobs to start,
 * and returns how many; `positions` has room for queue_room + 1. They start in that order until one does not fit. A
 * position that is out of range or repeated fails the run, and a count below zero cancels it. Calls may come from any
 * thread: one at a time within a run, but side by side from the runs of a study. */
typedef int64_t wattyear_policy(const wattyear_state *state, int64_t *positions, void *data);

/* Puts `policy` in the place of scheduler.policy; NULL restores that. A folder of runs does not tell two apart. */
WATTYEAR_API void wattyear_scenario_set_policy(wattyear_scenario *scenario, wattyear_policy *policy, void *data);

/* Hears how much of a run is done, from 0 to 1, on the thread that called it. Returning false cancels the run. */
typedef bool wattyear_progress(double done, void *data);

/* `threads` may be 0 for as many as OpenMP offers, and `progress` may be NULL. */
WATTYEAR_API wattyear_result *wattyear_run(const wattyear_scenario *scenario, int threads, wattyear_progress *progress,
                                           void *data, wattyear_error **error);

/* Does what the command `name` does: "run", "sweep", "uncertainty", "size", "calibrate" or "bill". `options` is a YAML
 * map of its flags, as in "{max: fleet.h100.nodes, limit: [it.peak_kw<=10000]}", or NULL. A bill has no `scenario`, and
 * its file is the option `load`. A run's one option is `jobs_csv`, a file to write. Only that, and the folder `out` of
 * a sweep or an uncertainty, is written. `progress` may be called on any thread, but on one at a time. */
WATTYEAR_API wattyear_result *wattyear_study(const char *name, const wattyear_scenario *scenario, const char *options,
                                             int threads, wattyear_progress *progress, void *data,
                                             wattyear_error **error);

/* Reads a stored result from its folder, or from its result.h5. */
WATTYEAR_API wattyear_result *wattyear_result_open(const char *path, wattyear_error **error);

/* The figure at a dotted name of summary.json, such as "it.peak_kw"; NaN if it is unknown, absent or text. */
WATTYEAR_API double wattyear_result_figure(const wattyear_result *result, const char *name);
/* The same for one that is text, such as "it.boundary" or "period.start"; otherwise NULL. */
WATTYEAR_API const char *wattyear_result_text(const wattyear_result *result, const char *name);
/* A series such as "it_kw", with one value for each of `*count` steps; NULL and 0 if there is none of that name. */
WATTYEAR_API const double *wattyear_result_series(const wattyear_result *result, const char *name, size_t *count);
/* The warnings, from index 0; NULL after the last. */
WATTYEAR_API const char *wattyear_result_warning(const wattyear_result *result, size_t index);

typedef enum {
    WATTYEAR_NUMBER,
    WATTYEAR_COUNT,  /* a whole number */
    WATTYEAR_TEXT,   /* a word or a time */
    WATTYEAR_ABSENT, /* a figure that cannot be given; its text is the reason */
    WATTYEAR_SERIES,
    WATTYEAR_COLUMN,
} wattyear_kind;

/* A figure, a series, or a column of a table. It has `count` values, of which a figure has one. */
typedef struct {
    wattyear_kind kind;
    const char *table; /* of a column; otherwise NULL */
    const char *name, *unit, *label, *help;
    size_t count;
    const double *numbers;    /* NaN where there is none; NULL if the values are text */
    const char *const *texts; /* NULL if they are numbers */
} wattyear_item;

/* Walks all that a result holds: fills in `item` for an index from 0, and returns false after the last. */
WATTYEAR_API bool wattyear_result_item(const wattyear_result *result, size_t index, wattyear_item *item);
/* When the first step of the series starts, in ms since 1970-01-01T00:00Z, and how long a step is. */
WATTYEAR_API void wattyear_result_axis(const wattyear_result *result, int64_t *start_ms, int64_t *step_ms);

/* What the command prints, summary.json, and report.html. */
typedef enum { WATTYEAR_SUMMARY, WATTYEAR_JSON, WATTYEAR_HTML } wattyear_format;
/* The result as UTF-8 text, which the caller frees with wattyear_text_free. */
WATTYEAR_API char *wattyear_result_format(const wattyear_result *result, wattyear_format format);
WATTYEAR_API void wattyear_text_free(char *text);

/* Writes the files that `wattyear run --out FOLDER` does. An earlier result there is replaced only if `force`. */
WATTYEAR_API bool wattyear_result_write(const wattyear_result *result, const char *folder, bool force,
                                        wattyear_error **error);
/* The same, with a copy of each of `files`, which NULL ends. Where the scenario names one, it then names the copy. */
WATTYEAR_API bool wattyear_result_write_with(const wattyear_result *result, const char *folder, bool force,
                                             const char *const *files, wattyear_error **error);
WATTYEAR_API void wattyear_result_free(wattyear_result *result);

#ifdef __cplusplus
}
#endif

#endif
