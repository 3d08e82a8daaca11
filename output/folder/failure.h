/* The messages for what could not be written. `cause` is an errno. They return NULL, which also serves as `false`. */
#pragma once

#include <errno.h>

#include "core/error.h"

static inline void *wy_fail_to_write(GError **error, const char *path, int cause)
{
    return wy_fail_system(error, "%s: cannot write it (%s); make room, or write elsewhere", path, g_strerror(cause));
}

/* For a folder in which no file can be created. It is bad input if the path itself is wrong, and otherwise a fault of
 * the system. */
static inline void *wy_fail_to_stage(GError **error, const char *place, int cause)
{
    bool is_misnamed = cause == ENOENT || cause == ENOTDIR || cause == ENAMETOOLONG || cause == ELOOP;
    g_set_error(error, WY_ERROR, is_misnamed ? WY_BAD_INPUT : WY_FAILED,
                "%s: cannot write there (%s); choose another place with --out", place, g_strerror(cause));
    return NULL;
}
