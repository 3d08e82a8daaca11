/* The top of a scenario. Each section's keys stand in the file that turns them into the simulator's plain structs. */
#pragma once

#include "core/keys/keys.h"

typedef struct {
    const wy_yaml *node;
    const char *base;
    const struct wy_period_keys *period;
    int64_t seed;
    wy_tick step, resolution;
    wy_items fleet;
    wy_items other_it;
    double rated_it_kw;
    wy_items traces;
    const char *trace_library;
    const struct wy_job_keys *jobs;
    const struct wy_scheduler_keys *scheduler;
    const struct wy_serving_keys *serving;
    const struct wy_facility_keys *facility;
    const struct wy_tariff_keys *tariff;
    const struct wy_emission_keys *emissions;
} wy_settings;

extern const wy_section wy_settings_section;
