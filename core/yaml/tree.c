/* Making and changing the nodes of core/yaml/yaml.h. */
#include "core/yaml/yaml.h"

#include "core/format_number.h"

wy_yaml *wy_yaml_new(wy_yaml_kind kind, const wy_yaml *place)
{
    wy_yaml *node = g_new(wy_yaml, 1);
    *node = (wy_yaml){.kind = kind,
                      .source = g_ref_string_acquire(place->source),
                      .folder = g_ref_string_acquire(place->folder),
                      .line = place->line};
    if (kind == WY_LIST || kind == WY_MAP)
        node->children = g_ptr_array_new_with_free_func((GDestroyNotify)wy_yaml_free);
    return node;
}

wy_yaml *wy_yaml_copy(const wy_yaml *node)
{
    wy_yaml *copy = wy_yaml_new(node->kind, node);
    copy->key = g_strdup(node->key);
    copy->text = g_strdup(node->text);
    copy->is_text = node->is_text;
    for (size_t i = 0; i < wy_yaml_count(node); i++)
        g_ptr_array_add(copy->children, wy_yaml_copy(wy_yaml_at(node, i)));
    return copy;
}

void wy_yaml_free(wy_yaml *node)
{
    if (!node)
        return;
    g_free(node->key);
    g_free(node->text);
    g_clear_pointer(&node->children, g_ptr_array_unref);
    g_ref_string_release(node->source);
    g_ref_string_release(node->folder);
    g_free(node);
}

static gboolean has_key(const void *node, const void *key)
{
    return g_strcmp0(((const wy_yaml *)node)->key, key) == 0;
}

wy_yaml *wy_yaml_get(const wy_yaml *map, const char *key)
{
    guint index;
    if (!map || map->kind != WY_MAP || !g_ptr_array_find_with_equal_func(map->children, key, has_key, &index))
        return NULL;
    return wy_yaml_at(map, index);
}

wy_yaml *wy_yaml_put(wy_yaml *map, const char *key, wy_yaml *child)
{
    char *name = g_strdup(key);
    g_free(child->key);
    child->key = name;
    guint index;
    if (g_ptr_array_find_with_equal_func(map->children, name, has_key, &index)) {
        wy_yaml_free(wy_yaml_at(map, index));
        map->children->pdata[index] = child;
    } else {
        g_ptr_array_add(map->children, child);
    }
    return child;
}

void wy_yaml_remove(wy_yaml *map, const char *key)
{
    wy_yaml *child = wy_yaml_get(map, key);
    if (child)
        g_ptr_array_remove(map->children, child);
}

void wy_yaml_wrap(wy_yaml *node, wy_yaml_kind kind, const char *key)
{
    wy_yaml *child = wy_yaml_new(kind, node);
    wy_yaml former = *node;
    *node = *child;
    *child = former;
    node->key = former.key;
    child->key = g_strdup(key);
    g_ptr_array_add(node->children, child);
}

void wy_yaml_prefix_error(const wy_yaml *node, GError **error)
{
    if (node->line)
        g_prefix_error(error, "%s:%d: ", node->source, node->line);
    else
        g_prefix_error(error, "%s: ", node->source);
}

bool wy_yaml_take_format(wy_yaml *tree, const char *kind, GError **error)
{
    const wy_yaml *stated = wy_yaml_get(tree, "format");
    if (!stated)
        return true;
    guint64 format;
    if (!stated->text || !g_ascii_string_to_unsigned(stated->text, 10, 1, G_MAXINT, &format, NULL))
        return wy_fail_at(error, stated, "format is the number of this %s's layout; write %d, or remove the key", kind,
                          WY_INPUT_FORMAT);
    if (!wy_format_is_known(kind, (double)format, WY_INPUT_FORMAT, error))
        return wy_fail_under(error, stated);
    wy_yaml_remove(tree, "format");
    return true;
}
