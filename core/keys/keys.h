/* Key tables. One table describes a section of a YAML file: parsing, defaults, messages and the reference page all
 * come from it. Binding checks a tree against its table and fills a plain struct. */
#pragma once

#include <stddef.h>

#include "core/calendar.h"
#include "core/yaml/yaml.h"

/* Each type, with the C type of its field, and what that holds when the key is unset and has no default. */
typedef enum {
    WY_KEY_INTEGER,  /* int64_t; WY_UNSET */
    WY_KEY_NUMBER,   /* double; NAN */
    WY_KEY_FRACTION, /* double; NAN. A number that users may mistake for a percentage */
    WY_KEY_DURATION, /* wy_tick; WY_UNSET */
    WY_KEY_FLAG,     /* bool; false */
    WY_KEY_CHOICE,   /* an enum or int, the index in `choices`; -1 */
    WY_KEY_TEXT,     /* const char *; NULL */
    WY_KEY_PATH,     /* const char *, made absolute; NULL */
    WY_KEY_ZONE,     /* const wy_zone *, written as its name; NULL */
    WY_KEY_SECTION,  /* a pointer to the struct of `section`; NULL */
    WY_KEY_ANY,      /* const wy_yaml *, for the owner to read; NULL */
} wy_key_type;

#define WY_UNSET INT64_C(-1)
/* What a duration holds if it is written as a word among its key's `choices`. */
#define WY_DURATION_WORD INT64_C(-2)

/* How many values a key holds. The field of a list or a map is a wy_items. */
typedef enum {
    WY_ONE,
    WY_LIST_OF, /* a list; one value may stand without brackets */
    WY_MAP_OF,  /* by names that the user chooses */
} wy_key_shape;

typedef struct {
    size_t count;
    const void *values;  /* an array of the type's fields: double, const char *, pointers to structs */
    const wy_yaml *node; /* child i has the name and place of value i; NULL when unset */
} wy_items;

#define wy_item(items, type, index) (((type const *)(items).values)[index])

static inline const char *wy_item_name(wy_items items, size_t index)
{
    return wy_yaml_at(items.node, index)->key;
}

typedef struct wy_section wy_section;

typedef struct wy_key {
    const char *name;
    size_t offset; /* of its field in the section's struct */
    wy_key_type type;
    const char *help;
    wy_key_shape shape;
    const char *unit;
    double min, max;      /* inclusive, for numbers and durations (in ticks); any value if both are 0 */
    const char *fallback; /* the default, as YAML */
    bool required;
    bool replaces;                 /* a map that does not merge with an inherited one */
    int alternative;               /* the keys of a section that share a number above 0 exclude each other */
    const char *const *drops;      /* inherited keys beside it that setting it removes; NULL-terminated */
    const char *const *choices;    /* NULL-terminated; for a path, the words that name something built in */
    const wy_section *section;     /* the keys under it, for WY_KEY_SECTION */
    const struct wy_key *includes; /* see WY_INCLUDE */
} wy_key;

/* Opens a row of a key table, for a field that has the key's name. */
#define WY_KEY(owner, field, kind) .name = #field, .offset = offsetof(owner, field), .type = WY_KEY_##kind

/* A row that stands for the named rows of another key table, in that table's order. They fill the struct `field`, in
 * which the fields of the other rows are left unset. An included table includes no further one. */
#define WY_INCLUDE(owner, field, table, ...) \
    .name = #field, .offset = offsetof(owner, field), .includes = (table), .choices = (const char *const[]) \
    { \
        __VA_ARGS__, NULL \
    }

/* The struct of a section starts with `const wy_yaml *node`, which lets later checks name a place. */
struct wy_section {
    size_t size;
    const wy_key *keys;         /* ended by an empty row */
    const char *shorthand;      /* the key that a bare value in place of the map stands for, if any */
    const char *list_shorthand; /* the same for a list, if it is another key */
    bool is_switch;             /* `true` stands for the empty map, and `false` for none */
};

/* Goes through a section's keys, included ones too:
 *     for (wy_key_walk walk = {section->keys}; wy_keys_next(&walk);) */
typedef struct {
    const wy_key *row, *included; /* where the walk goes on */
    const wy_key *key;            /* the present key */
    size_t offset;                /* of its field in the section's struct */
} wy_key_walk;

bool wy_keys_next(wy_key_walk *walk);

/* Expands a shorthand, such as `log: jobs.csv`, to the map that it stands for: `log: {file: jobs.csv}`. */
void wy_section_spell_out(const wy_section *section, wy_yaml *node);

/* The row of that name, or NULL. */
const wy_key *wy_section_key(const wy_section *section, const char *name);

/* Advice for a message about a `name` that is no key of the section: a key that is spelled much like it, or the paths
 * at which it stands one level down. The caller frees it. */
char *wy_section_hint(const wy_section *section, const char *name);

/* Checks `node`, and writes defaults and absolute paths into it. Returns the section's struct, which points into
 * `node` and into blocks that are added to `memory`, an array that frees with g_free. */
const void *wy_keys_bind(const wy_section *section, wy_yaml *node, GPtrArray *memory, GError **error);

/* Fails at the first path in a bound tree where there is no file. */
bool wy_keys_find_files(const wy_section *section, const wy_yaml *node, GError **error);

/* Where `key` of a bound section was written, or else the section: a place for wy_fail_at. */
const wy_yaml *wy_keys_place(const wy_yaml *section, const char *key);

/* Merges a copy of `over` into the map `base`. Maps merge key by key, other values replace, null removes a key, and
 * setting a key removes the inherited keys that it excludes. */
void wy_keys_merge(const wy_section *section, wy_yaml *base, const wy_yaml *over);

/* Puts a copy of `value` at the dotted `path` of the map `root`, in place of all that was there. Null removes the key.
 * An item of a list is named by its index from 0. */
bool wy_keys_set(const wy_section *section, wy_yaml *root, const char *path, const wy_yaml *value, GError **error);
