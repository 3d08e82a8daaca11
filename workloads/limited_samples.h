/* The samples of a pool trace under limits. */
#pragma once

#include "workloads/limits.h"

/* How many floats they take: 0 if no limit binds. */
size_t wy_limited_size(const wy_pool_trace *limited);

/* Writes them, and completes `limited` with all that rests on them. `memory` stays the caller's. */
void wy_limited_write(wy_pool_trace *limited, const wy_hardware *hardware, float *memory);
