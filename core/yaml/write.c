/* From the nodes of core/yaml/yaml.h to YAML and JSON. */
#include "core/yaml/yaml.h"

#include <yaml.h>

static json_t *scalar_json(const char *text, bool is_text)
{
    json_t *value = is_text ? NULL : json_loads(text, JSON_DECODE_ANY, NULL);
    if (json_is_number(value) || json_is_boolean(value))
        return value;
    json_decref(value);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *wy_yaml_json(const wy_yaml *node)
{
    if (node->kind == WY_NULL)
        return json_null();
    if (node->kind == WY_SCALAR)
        return scalar_json(node->text, node->is_text);
    json_t *json = node->kind == WY_MAP ? json_object() : json_array();
    for (size_t i = 0; i < wy_yaml_count(node); i++) {
        const wy_yaml *child = wy_yaml_at(node, i);
        if (node->kind == WY_MAP)
            json_object_set_new(json, child->key, wy_yaml_json(child));
        else
            json_array_append_new(json, wy_yaml_json(child));
    }
    return json;
}

static int add_scalar(yaml_document_t *document, const char *text, bool is_text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    bool looks_typed =
        g_regex_match_simple("^(|~|null|true|false|yes|no|on|off|[-+.0-9_:e]+)$", valid, G_REGEX_CASELESS, 0);
    return yaml_document_add_scalar(document, NULL, (yaml_char_t *)valid, -1,
                                    is_text && looks_typed ? YAML_SINGLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE);
}

static int add_node(yaml_document_t *document, const wy_yaml *node)
{
    if (!node->children)
        return add_scalar(document, node->kind == WY_NULL ? "null" : node->text, node->is_text);
    bool flat = wy_yaml_count(node) && !wy_yaml_at(node, 0)->children;
    int id =
        node->kind == WY_MAP
            ? yaml_document_add_mapping(document, NULL, YAML_BLOCK_MAPPING_STYLE)
            : yaml_document_add_sequence(document, NULL, flat ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE);
    for (size_t i = 0; i < wy_yaml_count(node); i++) {
        const wy_yaml *child = wy_yaml_at(node, i);
        int value = add_node(document, child);
        if (node->kind == WY_MAP)
            yaml_document_append_mapping_pair(document, id, add_scalar(document, child->key, true), value);
        else
            yaml_document_append_sequence_item(document, id, value);
    }
    return id;
}

static int append(void *text, unsigned char *bytes, size_t size)
{
    g_string_append_len(text, (const char *)bytes, (gssize)size);
    return 1;
}

char *wy_yaml_text(const wy_yaml *node)
{
    yaml_document_t document;
    yaml_document_initialize(&document, NULL, NULL, NULL, 1, 1);
    add_node(&document, node);

    GString *text = g_string_new(NULL);
    yaml_emitter_t emitter;
    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output(&emitter, append, text);
    yaml_emitter_set_unicode(&emitter, 1);
    yaml_emitter_dump(&emitter, &document); /* which frees the document */
    yaml_emitter_flush(&emitter);
    yaml_emitter_delete(&emitter);
    return g_string_free(text, FALSE);
}
