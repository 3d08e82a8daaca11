/* A key that is accepted must act. Where the input leaves one nothing to do, it is refused. */
#pragma once

#include "core/yaml/yaml.h"

/* Fails at the first of `names`, which NULL ends, that the bound `section` has: "NAME does nothing, as WHY". A key with
 * a default is always there, so it cannot be named. */
bool wy_keys_refuse(const wy_yaml *section, const char *const *names, const char *why, GError **error);
/* The same for every key but those of `names`. */
bool wy_keys_refuse_others(const wy_yaml *section, const char *const *names, const char *why, GError **error);
