#include "sim/scenario/accounts/tariff_file.h"

#include <string.h>

#include "sim/scenario/accounts/contract_keys.h"

/* The path of the YAML file that an unbound `tariff` names, or NULL. */
static char *yaml_path(const wy_yaml *tariff)
{
    const wy_yaml *file = tariff && tariff->kind == WY_SCALAR ? tariff : wy_yaml_get(tariff, "file");
    if (!file || file->kind != WY_SCALAR || !g_regex_match_simple("\\.ya?ml\\z", file->text, G_REGEX_CASELESS, 0))
        return NULL;
    bool at_home = g_str_has_prefix(file->text, "~/");
    return g_canonicalize_filename(file->text + (at_home ? 2 : 0), at_home ? g_get_home_dir() : file->folder);
}

static wy_yaml *load_form(const char *path, char **sha256, GError **error)
{
    g_autoptr(wy_yaml) form = wy_yaml_load(path, sha256, error);
    if (!form || !wy_yaml_take_format(form, "tariff", error))
        return NULL;
    /* A scenario, or a part cut from one. */
    if (wy_yaml_get(form, "tariff")) {
        wy_yaml *inner = wy_yaml_copy(wy_yaml_get(form, "tariff"));
        const wy_yaml *contract = wy_contract_within(form);
        if (contract && inner->kind == WY_MAP)
            wy_yaml_put(inner, "contract", wy_yaml_copy(contract));
        wy_yaml_free(form);
        form = inner;
    }
    if (form->kind != WY_MAP)
        return wy_fail(error, "%s: a tariff is a map of KEY: VALUE pairs, such as energy: 0.10", path);
    g_autofree char *nested = yaml_path(form);
    if (nested)
        return wy_fail_at(error, wy_yaml_get(form, "file"),
                          "a tariff's file may build only on a URDB record; copy the "
                          "keys of the other YAML file here");
    return g_steal_pointer(&form);
}

bool wy_tariff_expand(wy_yaml *scenario, wy_result *notes, GError **error)
{
    wy_yaml *tariff = wy_yaml_get(scenario, "tariff");
    g_autofree char *path = yaml_path(tariff), *sha256 = NULL;
    if (!path)
        return true;
    wy_yaml *form = load_form(path, &sha256, error);
    if (!form)
        return false;
    wy_result_add_source(notes, (wy_source){"tariff", path, sha256, "user"});
    if (!wy_yaml_get(form, "name") && !wy_yaml_get(form, "file"))
        wy_yaml_put(form, "name", wy_yaml_new(WY_SCALAR, form))->text = g_filename_display_basename(path);
    if (tariff->kind == WY_MAP) {
        wy_yaml_remove(tariff, "file");
        wy_keys_merge(&wy_tariff_section, form, tariff);
    }
    wy_yaml_put(scenario, "tariff", form);
    return true;
}

bool wy_tariff_copy_list(wy_yaml *scenario, const char *key, GError **error)
{
    g_auto(GStrv) names = g_strsplit(key, ".", 3);
    wy_yaml *tariff = wy_yaml_get(scenario, "tariff");
    g_autofree char *path = yaml_path(tariff);
    if (!path || g_strv_length(names) < 3 || !g_str_equal(names[0], "tariff") || wy_yaml_get(tariff, names[1]))
        return true;
    g_autoptr(wy_yaml) form = load_form(path, NULL, error);
    const wy_yaml *part = wy_yaml_get(form, names[1]);
    if (part && tariff->kind == WY_SCALAR)
        wy_yaml_wrap(tariff, WY_MAP, "file");
    if (part)
        wy_yaml_put(tariff, names[1], wy_yaml_copy(part));
    return form;
}

wy_tariff *wy_tariff_load(const char *path, const wy_yaml *contract, const wy_period *period, wy_result *notes,
                          GError **error)
{
    g_autoptr(wy_yaml) tree = wy_yaml_parse("tariff: path", "--tariff", NULL, false, error);
    wy_yaml *file = wy_yaml_get(tree, "tariff");
    g_free(file->text);
    file->text = g_strdup(path);
    if (!wy_tariff_expand(tree, notes, error))
        return NULL;
    wy_yaml *tariff = wy_yaml_get(tree, "tariff");
    wy_section_spell_out(&wy_tariff_section, tariff);
    if (contract)
        wy_yaml_put(tariff, "contract", wy_yaml_copy(contract));
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    const wy_tariff_keys *stated = wy_keys_bind(&wy_tariff_section, tariff, memory, error);
    return stated ? wy_tariff_from_keys(stated, period, NULL, notes, error) : NULL;
}
