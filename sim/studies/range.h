/* The values that a study gives to a key. Ranges of them read as a user would type them: 0.15, never
 * 0.15000000000000002. */
#pragma once

#include "core/clock.h"
#include "core/keys/keys.h"

/* Value i is `first` + i x `step`, in ticks or else in units of 10^-`places`. */
typedef struct {
    int64_t first, step, count;
    int places;
    bool is_duration;
} wy_range;

/* Whether `text` is numbers or durations with colons between them, and so is meant as a range. */
bool wy_is_range(const char *text);

/* Reads FROM:TO:STEP, which includes TO if a step lands on it. On failure, the caller puts the option or file in front
 * of the message. */
bool wy_range_parse(const char *text, wy_range *range, GError **error);

/* Value `index`, as YAML; and as a number, which for a duration is seconds. */
wy_label wy_range_text(const wy_range *range, int64_t index);
double wy_range_number(const wy_range *range, int64_t index);

/* Whether all of `text` is one finite number, which may have YAML's underscores: 10_000. */
bool wy_plain_number(const char *text, double *value);

/* `text` as such a number, or with `is_duration` as a duration in ticks; NAN if it is none. */
double wy_number_or_ticks(const char *text, bool is_duration);

/* The node at a dotted path, in which an item of a list goes by its index; or NULL. */
const wy_yaml *wy_yaml_at_path(const wy_yaml *tree, const char *path);

/* The row of the key tables for a dotted path. Fails unless it takes one number or duration. */
const wy_key *wy_number_key(const char *path, GError **error);
