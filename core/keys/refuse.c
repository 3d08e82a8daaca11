#include "core/keys/refuse.h"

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
