/* A family of modeled profiles, as one file in data/profiles/ describes it. docs/model/profiles.md explains the format.
 */
#pragma once

#include "core/keys/keys.h"
#include "workloads/traces/trace.h"

/* One item of a sequence: a named phase, or else a stretch at one power. Watts are those of one node. */
typedef struct {
    const wy_yaml *node;
    const char *phase;
    int64_t repeat;
    wy_tick time;
    double node_w; /* NAN at the run's peak */
    bool at_peak;
    double cpu_w; /* NAN for the family's */
    bool waits;
} wy_profile_part;

typedef struct {
    const wy_yaml *node;
    wy_items parts; /* of wy_profile_part *, as is every sequence */
} wy_profile_phase;

/* The published figures of one measured run. */
typedef struct {
    const wy_yaml *node;
    const char *job;
    int64_t rounds;
    wy_tick time;
    double mean_w, peak_w;
    double gpu_mean_w; /* NAN if unknown, and then the trace has no GPU part */
} wy_measured_run;

/* Runs on the same number of nodes that go through the same sequence: the opening, their rounds, the closing. */
typedef struct {
    const wy_yaml *node;
    int64_t nodes;
    wy_items opening, round, closing;
    wy_items runs; /* of wy_measured_run * */
} wy_run_group;

typedef struct {
    const wy_yaml *node;
    const char *source;
    int64_t gpus;
    double gpu_tdp_w, cpu_w;
    double time_wander, power_wander;
    wy_items phases; /* of wy_profile_phase *, by name */
    wy_items groups; /* of wy_run_group * */
} wy_family;

/* Checks a description. The result points into `root` and `memory`, as that of wy_keys_bind does. */
const wy_family *wy_family_bind(wy_yaml *root, GPtrArray *memory, GError **error);

/* The phase that a part of this family names. */
const wy_profile_phase *wy_family_phase(const wy_family *family, const char *name);

/* The trace of one run. `name` also seeds its wander. Fails if the phases cannot be fitted to the run's figures. */
wy_trace *wy_family_trace(const wy_family *family, const wy_run_group *group, const wy_measured_run *run,
                          const char *name, GError **error);
