#include "core/keys/idle.h"

#include "core/names.h"

void wy_key_mention(bool is_redundant, wy_result *notes, const char *lead, const char *key, const char *why)
{
    if (is_redundant)
        wy_result_mention(notes, "%s does nothing, as %s", wy_setting(lead, key).text, why);
}

void wy_keys_mention(const wy_yaml *section, const char *const *names, wy_result *notes, const char *lead,
                     const char *why)
{
    for (; *names; names++) {
        const wy_yaml *key = wy_yaml_get(section, *names);
        wy_key_mention(key && key->kind != WY_NULL, notes, lead, *names, why);
    }
}

static bool refuse(const wy_yaml *section, const char *const *names, bool are_refused, const char *why, GError **error)
{
    for (size_t i = 0; i < wy_yaml_count(section); i++) {
        const wy_yaml *key = wy_yaml_at(section, i);
        if (key->kind != WY_NULL && g_strv_contains(names, key->key) == are_refused)
            return wy_fail_at(error, key, "%s does nothing, as %s; remove it", key->key, why);
    }
    return true;
}

bool wy_keys_refuse(const wy_yaml *section, const char *const *names, const char *why, GError **error)
{
    return refuse(section, names, true, why, error);
}

bool wy_keys_refuse_others(const wy_yaml *section, const char *const *names, const char *why, GError **error)
{
    return refuse(section, names, false, why, error);
}
