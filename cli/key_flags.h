/* Makes flags of a section's keys, so that the two have the same names, checks and help. */
#pragma once

#include "cli/cli.h"
#include "core/keys/keys.h"

/* Start it zeroed. */
typedef struct {
    wy_arguments arguments;
    wy_yaml *tree;    /* the keys that were given */
    const void *keys; /* the section's struct */
    GPtrArray *memory;
} wy_key_flags;

/* Reads a flag for each key of `section`, and `more` options if that is not NULL. If the section has the key `file`,
 * that takes the operands: several if it is a list. Otherwise there is one operand. A key that is a section takes YAML.
 */
bool wy_key_flags_parse(const wy_command *command, char **argv, const wy_section *section, const GOptionEntry *more,
                        wy_key_flags *flags, GError **error);
void wy_key_flags_clear(wy_key_flags *flags);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wy_key_flags, wy_key_flags_clear)
