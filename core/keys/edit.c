/* Laying one tree over another, and setting one key, by the key tables of core/keys/keys.h. */
#include "core/keys/keys.h"

/* What the tables say of a node. All is NULL below a key that they do not know, which binding then refuses. */
typedef struct {
    const wy_section *section; /* its keys, if it is a section */
    const wy_key *items;       /* its key, if it is a list or a map of values */
} schema;

static schema descend(schema parent, const char *name)
{
    if (parent.items)
        return (schema){.section = parent.items->section};
    const wy_key *key = parent.section ? wy_section_key(parent.section, name) : NULL;
    if (!key)
        return (schema){0};
    return key->shape == WY_ONE ? (schema){.section = key->section} : (schema){.items = key};
}

static void drop_alternatives(schema of, wy_yaml *map, const char *name)
{
    const wy_key *key = of.section ? wy_section_key(of.section, name) : NULL;
    if (!key)
        return;
    for (wy_key_walk other = {of.section->keys}; wy_keys_next(&other);)
        if ((other.key != key && key->alternative && other.key->alternative == key->alternative) ||
            (key->drops && g_strv_contains(key->drops, other.key->name)))
            wy_yaml_remove(map, other.key->name);
}

/* Null stays in a section, so that binding still sees a mistyped name. */
static void put_or_remove(schema of, wy_yaml *map, const char *name, const wy_yaml *value)
{
    if (value->kind == WY_NULL && !of.section && wy_yaml_get(map, name))
        wy_yaml_remove(map, name);
    else
        wy_yaml_put(map, name, wy_yaml_copy(value));
}

/* Gives a bare value the map that it stands for, so that other keys can join it. */
static void spell_out(schema of, wy_yaml *node)
{
    if (of.section)
        wy_section_spell_out(of.section, node);
}

static void merge(schema of, wy_yaml *base, const wy_yaml *over)
{
    /* New keys join at the end, so that each is looked for among the inherited ones only. */
    GPtrArray *added = g_ptr_array_new();
    for (size_t i = 0; i < wy_yaml_count(over); i++)
        if (wy_yaml_at(over, i)->kind != WY_NULL)
            drop_alternatives(of, base, wy_yaml_at(over, i)->key);
    for (size_t i = 0; i < wy_yaml_count(over); i++) {
        const wy_yaml *child = wy_yaml_at(over, i);
        wy_yaml *inherited = wy_yaml_get(base, child->key);
        if (!inherited) {
            g_ptr_array_add(added, wy_yaml_copy(child));
            continue;
        }
        schema below = descend(of, child->key);
        spell_out(below, inherited);
        if (inherited->kind == WY_MAP && child->kind == WY_MAP && !(below.items && below.items->replaces))
            merge(below, inherited, child);
        else
            put_or_remove(of, base, child->key, child);
    }
    g_ptr_array_extend_and_steal(base->children, added);
}

void wy_keys_merge(const wy_section *section, wy_yaml *base, const wy_yaml *over)
{
    merge((schema){.section = section}, base, over);
}

/* Whether `name` counts the items of a list, which may still be absent, or one value without brackets. */
static bool is_index(schema of, const char *name)
{
    return of.items && of.items->shape == WY_LIST_OF && g_ascii_isdigit(*name);
}

static bool set_below(schema of, wy_yaml *parent, char **names, const wy_yaml *value, GError **error);

static bool set_in_list(schema of, wy_yaml *list, char **names, const wy_yaml *value, GError **error)
{
    guint64 index;
    size_t count = wy_yaml_count(list);
    if (!count || !g_ascii_string_to_unsigned(*names, 10, 0, count - 1, &index, NULL))
        return wy_fail_at(error, value, "a list of %zu has no item \"%s\"; count from 0, or set the whole list", count,
                          *names);
    if (names[1])
        return set_below(descend(of, *names), wy_yaml_at(list, index), names + 1, value, error);
    g_ptr_array_remove_index(list->children, (guint)index);
    if (value->kind != WY_NULL)
        g_ptr_array_insert(list->children, (int)index, wy_yaml_copy(value));
    return true;
}

static bool set_below(schema of, wy_yaml *parent, char **names, const wy_yaml *value, GError **error)
{
    spell_out(of, parent);
    if (is_index(of, *names) && parent->kind != WY_LIST)
        wy_yaml_wrap(parent, WY_LIST, NULL);
    if (parent->kind == WY_LIST)
        return set_in_list(of, parent, names, value, error);
    if (parent->kind != WY_MAP)
        return wy_fail_at(error, value, "\"%s\" is set under a single value, which has no keys; shorten the path",
                          *names);
    if (value->kind != WY_NULL)
        drop_alternatives(of, parent, *names);
    if (!names[1]) {
        put_or_remove(of, parent, *names, value);
        return true;
    }

    schema below = descend(of, *names);
    wy_yaml *child = wy_yaml_get(parent, *names);
    if (!child || child->kind == WY_NULL) {
        if (value->kind == WY_NULL && (below.section || below.items) && !of.items)
            return true;
        child = wy_yaml_put(parent, *names, wy_yaml_new(is_index(below, names[1]) ? WY_LIST : WY_MAP, value));
    }
    return set_below(below, child, names + 1, value, error);
}

bool wy_keys_set(const wy_section *section, wy_yaml *root, const char *path, const wy_yaml *value, GError **error)
{
    g_auto(GStrv) names = g_strsplit(path, ".", WY_YAML_MOST_DEPTH);
    if (!*names || g_strv_contains((const char *const *)names, ""))
        return wy_fail_at(error, value, "\"%s\" is not a key; write a dotted path, such as jobs.utilization", path);
    return set_below((schema){.section = section}, root, names, value, error);
}
