/* The idle power of nodes that jobs hold beyond those in service. A placement adds only its part above idle, as the
 * fleet's idle power covers the rest; for these nodes it does not. */
#pragma once

#include "facility/load/minutes.h"

/* Sets the window's `overbooked_milliwatts`, and adds each pool's overbooked node-ticks to the `usage` of its first
 * pool trace. */
void wy_window_find_overbooked(wy_window *window, const wy_fleet *fleet, wy_usage *usage);
