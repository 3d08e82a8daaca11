/* A key that its input leaves nothing to do. If it is merely redundant, the result stands and mentions it. If it asks
 * for something that cannot be done, it is refused. */
#pragma once

#include "core/result.h"

/* Mentions "KEY does nothing, as WHY" if `is_redundant`. `lead` is as wy_setting takes it. */
void wy_key_mention(bool is_redundant, wy_result *notes, const char *lead, const char *key, const char *why);
/* The same for each of `names`, which NULL ends, that the bound `section` has. A key with a default is always there, so
 * it cannot be named. */
void wy_keys_mention(const wy_yaml *section, const char *const *names, wy_result *notes, const char *lead,
                     const char *why);

/* Fails at the first of `names` that the bound `section` has, in the same words. */
bool wy_keys_refuse(const wy_yaml *section, const char *const *names, const char *why, GError **error);
/* The same for every key but those of `names`. */
bool wy_keys_refuse_others(const wy_yaml *section, const char *const *names, const char *why, GError **error);
