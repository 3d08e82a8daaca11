/* The policies that there are. policy.h says what one is. */
#pragma once

typedef struct wy_policy wy_policy;

extern const wy_policy wy_fifo, wy_easy, wy_sjf, wy_conservative, wy_as_run;
