/* YAML documents as trees that remember where each part was written. */
#pragma once

#include <jansson.h>

#include "core/error.h"

enum { WY_YAML_MOST_BYTES = 16 << 20, WY_YAML_MOST_DEPTH = 32, WY_YAML_MOST_NODES = 500000 };

typedef enum { WY_NULL, WY_SCALAR, WY_LIST, WY_MAP } wy_yaml_kind;

typedef struct wy_yaml {
    wy_yaml_kind kind;
    char *key;           /* its name in a map, or NULL */
    char *text;          /* of a scalar */
    bool is_text;        /* a scalar that stays text even if it looks like a number */
    GPtrArray *children; /* of a list or map, in order */
    char *source;        /* the file, or the option that gave it (a GRefString) */
    char *folder;        /* what its paths are relative to (a GRefString) */
    int line;            /* 0 if it did not come from a file */
} wy_yaml;

/* An empty document gives a null node. Repeated keys are refused, and aliases and `<<` merges are expanded.
 * Messages and nodes name `source`, with line numbers if `has_lines`. A NULL `folder` is the working directory. */
wy_yaml *wy_yaml_parse(const char *text, const char *source, const char *folder, bool has_lines, GError **error);

/* Reads a file. `sha256`, unless NULL, receives its checksum, which the caller frees. */
wy_yaml *wy_yaml_load(const char *path, char **sha256, GError **error);

/* Removes the top-level key `format`, and fails if it is newer than this version reads. `kind` is a noun for the
 * message, such as "scenario". */
bool wy_yaml_take_format(wy_yaml *tree, const char *kind, GError **error);

/* The tree as YAML text, which parses back to an equal tree, and as JSON. The caller frees each. */
char *wy_yaml_text(const wy_yaml *node);
json_t *wy_yaml_json(const wy_yaml *node);

/* A new, empty node. Messages about it give the file and line of `place`. */
wy_yaml *wy_yaml_new(wy_yaml_kind kind, const wy_yaml *place);
wy_yaml *wy_yaml_copy(const wy_yaml *node);
void wy_yaml_free(wy_yaml *node);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_yaml, wy_yaml_free)

/* The number of children; 0 for a scalar or NULL. */
static inline size_t wy_yaml_count(const wy_yaml *node)
{
    return node && node->children ? node->children->len : 0;
}

static inline wy_yaml *wy_yaml_at(const wy_yaml *node, size_t index)
{
    return node->children->pdata[index];
}

/* The child of that name, or NULL, also if `map` is NULL or no map. */
wy_yaml *wy_yaml_get(const wy_yaml *map, const char *key);
/* Adds `child` to `map`, which then owns it, in place of any child of that name. Returns `child`. */
wy_yaml *wy_yaml_put(wy_yaml *map, const char *key, wy_yaml *child);
void wy_yaml_remove(wy_yaml *map, const char *key);
/* Turns `node` into a list or map whose only child, named `key` in a map, is its former self. */
void wy_yaml_wrap(wy_yaml *node, wy_yaml_kind kind, const char *key);

/* Fails with the place of `node` in front of the message: "site.yaml:12: ...". */
#define wy_fail_at(error, node, ...) ((void)wy_fail(error, __VA_ARGS__), wy_yaml_prefix_error(node, error), NULL)
/* Puts that place in front of a failure that a callee reported. */
void wy_yaml_prefix_error(const wy_yaml *node, GError **error);
/* Calls wy_yaml_prefix_error() and evaluates to NULL, for `return wy_fail_under(error, node)`. */
#define wy_fail_under(error, node) (wy_yaml_prefix_error(node, error), NULL)
