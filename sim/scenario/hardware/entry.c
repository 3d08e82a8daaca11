#include "sim/scenario/hardware/entry.h"

#include "core/builtin.h"
#include "core/names.h"
#include "sim/scenario/pools.h"

const char *const wy_cited_kind_names[] = {"vendor", "measured", "second-hand", "hypothetical", "stated", NULL};

static const wy_section cited_section = {
    sizeof(wy_cited),
    (const wy_key[]){
        {WY_KEY(wy_cited, value, ANY), "What the pool's key is set to.", .required = true},
        {WY_KEY(wy_cited, kind, CHOICE), "The kind of evidence.", .choices = wy_cited_kind_names, .fallback = "stated"},
        {WY_KEY(wy_cited, source, TEXT), "A citation, or an estimate's derivation."},
        {WY_KEY(wy_cited, unless, TEXT), "A pool that states this key does not take the value."},
        {0},
    },
    "value"};

static bool load(wy_hardware_entry *entry, const char *name, const char *folder, GError **error)
{
    const char *text = wy_builtin_text("hardware", name, ".yaml");
    entry->is_builtin = text;
    if (text) {
        entry->name = g_strdup(name);
        entry->sha256 = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
        return (entry->tree = wy_yaml_parse(text, name, NULL, true, error));
    }
    bool at_home = g_str_has_prefix(name, "~/");
    entry->name = g_canonicalize_filename(name + (at_home ? 2 : 0), at_home ? g_get_home_dir() : folder);
    if (wy_name_is_valid(name) && !g_file_test(entry->name, G_FILE_TEST_EXISTS))
        return wy_builtin_yaml("hardware", "hardware", name, error);
    entry->tree = wy_yaml_load(entry->name, &entry->sha256, error);
    if (!entry->tree || !wy_yaml_take_format(entry->tree, "hardware file", error))
        return false;
    return (entry->tree->kind == WY_MAP && wy_yaml_count(entry->tree)) ||
           wy_fail(error, "%s: a hardware file is a map of a pool's keys, such as `gpus: 8`; write one on each line",
                   entry->name);
}

/* Those of a pool's keys that describe one node. */
static bool describes_a_node(const wy_key *key)
{
    return key->shape == WY_ONE && !key->section &&
           !g_strv_contains((const char *[]){"hardware", "nodes", NULL}, key->name);
}

static bool add_value(wy_hardware_entry *entry, wy_yaml *node, GError **error)
{
    const wy_key *key = wy_section_key(&wy_pool_section, node->key);
    if (!key) {
        g_autofree char *hint = wy_section_hint(&wy_pool_section, node->key);
        return wy_fail_at(error, node, "unknown key \"%s\" in a hardware file; %s", node->key, hint);
    }
    if (!describes_a_node(key))
        return wy_fail_at(error, node, "%s does not describe a node; move it to the scenario's pool", node->key);
    const wy_cited *cited = wy_keys_bind(&cited_section, node, entry->memory, error);
    if (!cited)
        return false;
    g_ptr_array_add(entry->values, (void *)cited);

    g_autoptr(wy_yaml) pool = wy_yaml_new(WY_MAP, node);
    wy_yaml_put(pool, key->name, wy_yaml_copy(cited->value));
    return wy_keys_bind(&(wy_section){wy_pool_section.size, (const wy_key[]){*key, {0}}}, pool, entry->memory, error);
}

wy_hardware_entry *wy_hardware_entry_read(const char *name_or_path, const char *folder, GError **error)
{
    g_autoptr(wy_hardware_entry) entry = g_new(wy_hardware_entry, 1);
    *entry =
        (wy_hardware_entry){.title = "", .values = g_ptr_array_new(), .memory = g_ptr_array_new_with_free_func(g_free)};
    if (!load(entry, name_or_path, folder, error))
        return NULL;
    for (size_t i = 0; i < wy_yaml_count(entry->tree); i++) {
        wy_yaml *node = wy_yaml_at(entry->tree, i);
        if (g_str_equal(node->key, "title"))
            entry->title = node->text ? node->text : "";
        else if (node->kind != WY_NULL && !add_value(entry, node, error))
            return NULL;
    }
    return g_steal_pointer(&entry);
}

void wy_hardware_entry_free(wy_hardware_entry *entry)
{
    if (!entry)
        return;
    g_free(entry->name);
    g_free(entry->sha256);
    g_ptr_array_unref(entry->values);
    wy_yaml_free(entry->tree);
    g_ptr_array_unref(entry->memory);
    g_free(entry);
}

wy_source wy_hardware_entry_source(const wy_hardware_entry *entry, const char *role)
{
    return (wy_source){role, entry->name, entry->sha256, entry->is_builtin ? "built-in" : "user"};
}
