#include "workloads/profiles/profiles.h"

#include "core/builtin.h"
#include "workloads/profiles/family.h"

typedef struct {
    wy_profile profile;
    const wy_family *family;
    const wy_run_group *group;
    const wy_measured_run *run;
} entry;

struct wy_profiles {
    GArray *entries;
    GPtrArray *trees;  /* the descriptions ... */
    GPtrArray *memory; /* ... and the structs and strings that entries point to */
};

static const char *keep(wy_profiles *profiles, char *text)
{
    g_ptr_array_add(profiles->memory, text);
    return text;
}

static bool add_family(wy_profiles *profiles, const char *name, GError **error)
{
    const char *text = wy_builtin_text("profiles", name, ".yaml");
    wy_profile *profile = &(wy_profile){
        .family = keep(profiles, g_strdup(name)),
        .file = keep(profiles, g_strdup_printf("data/profiles/%s.yaml", name)),
        .sha256 = keep(profiles, g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1)),
    };
    wy_yaml *root = wy_yaml_parse(text, profile->file, NULL, true, error);
    if (!root)
        return false;
    g_ptr_array_add(profiles->trees, root);
    const wy_family *family = wy_family_bind(root, profiles->memory, error);
    if (!family)
        return false;

    for (size_t i = 0; i < family->groups.count; i++) {
        const wy_run_group *group = wy_item(family->groups, wy_run_group *, i);
        profile->nodes = (int)group->nodes;
        profile->size = keep(profiles, g_strdup_printf("%s_%dn", name, profile->nodes));
        for (size_t j = 0; j < group->runs.count; j++) {
            const wy_measured_run *run = wy_item(group->runs, wy_measured_run *, j);
            profile->name = keep(profiles, g_strdup_printf("%s_%s", profile->size, run->job));
            g_array_append_vals(profiles->entries, &(entry){*profile, family, group, run}, 1);
        }
    }
    return true;
}

wy_profiles *wy_profiles_new(GError **error)
{
    g_autoptr(wy_profiles) profiles = g_new(wy_profiles, 1);
    *profiles = (wy_profiles){.entries = g_array_new(FALSE, FALSE, sizeof(entry)),
                              .trees = g_ptr_array_new_with_free_func((GDestroyNotify)wy_yaml_free),
                              .memory = g_ptr_array_new_with_free_func(g_free)};
    g_auto(GStrv) names = wy_builtin_names("profiles", ".yaml");
    for (char **name = names; *name; name++)
        if (!add_family(profiles, *name, error))
            return NULL;
    return g_steal_pointer(&profiles);
}

void wy_profiles_free(wy_profiles *profiles)
{
    if (!profiles)
        return;
    g_array_unref(profiles->entries);
    g_ptr_array_unref(profiles->trees);
    g_ptr_array_unref(profiles->memory);
    g_free(profiles);
}

size_t wy_profiles_count(const wy_profiles *profiles)
{
    return profiles->entries->len;
}

const wy_profile *wy_profiles_at(const wy_profiles *profiles, size_t index)
{
    return &g_array_index(profiles->entries, entry, index).profile;
}

wy_trace *wy_profiles_generate(const wy_profiles *profiles, size_t index, GError **error)
{
    const entry *chosen = &g_array_index(profiles->entries, entry, index);
    wy_trace *trace = wy_family_trace(chosen->family, chosen->group, chosen->run, chosen->profile.name, error);
    if (trace) {
        g_free(trace->workload);
        trace->workload = g_strdup(chosen->profile.family);
    }
    return trace;
}
