/* An entry of the hardware catalogue, or a user's file like one: values for a pool's keys, each with its source. */
#pragma once

#include "core/keys/keys.h"
#include "core/result.h"

typedef enum { WY_IS_VENDORS, WY_IS_MEASURED, WY_IS_SECOND_HAND, WY_IS_HYPOTHETICAL, WY_IS_STATED } wy_cited_kind;
/* "vendor", "measured", "second-hand", "hypothetical", "stated", NULL */
extern const char *const wy_cited_kind_names[];

/* The name of `node` is the pool's key. */
typedef struct {
    const wy_yaml *node, *value;
    wy_cited_kind kind;
    const char *source;
    const char *unless; /* a pool that states this key does not take the value; NULL if all do */
} wy_cited;

typedef struct {
    char *name; /* of a built-in, or an absolute path */
    bool is_builtin;
    char *sha256;
    const char *title; /* "" if it has none */
    GPtrArray *values; /* of wy_cited */
    wy_yaml *tree;
    GPtrArray *memory;
} wy_hardware_entry;

/* Reads and checks the built-in of that name, or else the file, whose path may be relative to `folder` or, if that is
 * NULL, to the working directory. */
wy_hardware_entry *wy_hardware_entry_read(const char *name_or_path, const char *folder, GError **error);
void wy_hardware_entry_free(wy_hardware_entry *entry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_hardware_entry, wy_hardware_entry_free)

/* The entry as an input of a result, in the given role. It borrows from both. */
wy_source wy_hardware_entry_source(const wy_hardware_entry *entry, const char *role);
