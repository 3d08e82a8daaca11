/* The keys of an item of `uncertain`. Only `wattyear uncertainty` reads their values. */
#pragma once

#include "core/keys/keys.h"

typedef struct {
    const wy_yaml *node;
    const char *key;
    const wy_yaml *low, *likely, *high, *one_of;
} wy_uncertain_keys;

/* Binds to a wy_uncertain_keys. */
extern const wy_section wy_uncertain_section;
