/* Tells a log's format from its first lines, and reads it. */
#pragma once

#include "readers/table/bytes.h"
#include "workloads/traces/kept.h"

/* Reads the whole input into the log of `kept`, or into `kept` itself, and leaves the log open. */
bool wy_power_log_read(wy_kept *kept, const wy_input *input, GError **error);
