#include "sim/scenario/traces/set.h"

#include "workloads/traces/cached.h"
#include "workloads/traces/names.h"
#include "workloads/traces/warnings.h"

typedef struct {
    const wy_trace *trace;
    uint64_t pools;  /* a bit for each that may run it */
    bool is_source;  /* other traces are made from it */
    wy_trace *owned; /* `trace`, if the set owns it */
} entry;

struct wy_trace_set {
    GArray *entries; /* the user's come first */
    size_t own_count;
    GHashTable *own_by_name; /* to the index among the entries */
    const wy_profiles *profiles;
    int32_t *profile_entries;  /* for each profile, its index among the entries, or -1 */
    const wy_library *library; /* NULL if the scenario names none */
    const char *library_sha256;
    int32_t *library_entries; /* likewise for each of its traces */
};

static entry *entry_at(const wy_trace_set *set, size_t index)
{
    return &g_array_index(set->entries, entry, index);
}

static int32_t *no_entries(size_t count)
{
    int32_t *indices = g_new(int32_t, count);
    for (size_t i = 0; i < count; i++)
        indices[i] = -1;
    return indices;
}

static bool open_library(const wy_site *site, GError **error)
{
    wy_trace_set *set = site->traces;
    const char *path = site->settings->trace_library;
    set->library = wy_cached_library(site->inputs, path, &set->library_sha256, error);
    if (!set->library)
        return wy_fail_under(error, wy_keys_place(site->settings->node, "trace_library"));
    set->library_entries = no_entries(wy_library_count(set->library));
    return true;
}

static void free_set(void *data)
{
    wy_trace_set *set = data;
    for (size_t i = 0; i < set->entries->len; i++)
        wy_trace_free(entry_at(set, i)->owned);
    g_array_unref(set->entries);
    g_hash_table_unref(set->own_by_name);
    g_free(set->profile_entries);
    g_free(set->library_entries);
    g_free(set);
}

bool wy_site_read_traces(wy_site *site, GError **error)
{
    wy_trace_set *set = site->traces = wy_site_keep(site, g_new0(wy_trace_set, 1), free_set);
    set->entries = g_array_new(FALSE, TRUE, sizeof(entry));
    set->own_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    set->own_count = site->settings->traces.count;
    if (set->own_count > WY_MOST_TRACES)
        return wy_fail_at(error, site->settings->traces.node, "a scenario has at most %d traces; keep fewer",
                          WY_MOST_TRACES);
    for (size_t i = 0; i < set->own_count; i++) {
        entry own = {wy_site_read_trace_file(site, i, error)};
        if (!own.trace)
            return false;
        g_array_append_val(set->entries, own);
        g_hash_table_insert(set->own_by_name, own.trace->name, GSIZE_TO_POINTER(i));
    }

    set->profiles = wy_cached_profiles(site->inputs, error);
    if (!set->profiles)
        return false;
    set->profile_entries = no_entries(wy_profiles_count(set->profiles));
    return !site->settings->trace_library || open_library(site, error);
}

static char *name_hint(const wy_trace_set *set, const char *name)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (size_t i = 0; i < set->own_count; i++)
        g_ptr_array_add(known, entry_at(set, i)->trace->name);
    return wy_trace_name_hint(name, known, set->library, set->profiles);
}

/* Repeats what the import warned of, once for all the runs that `name` stands for. */
static void repeat_import_warnings(const wy_site *site, const char *name, const GArray *found)
{
    int64_t defects[WY_DEFECT_KINDS] = {0};
    for (guint i = 0; i < found->len; i++) {
        const wy_library_entry *run = wy_library_at(site->traces->library, g_array_index(found, size_t, i));
        wy_library_add_defects(run, defects);
        for (size_t j = 0; wy_library_warning(run, j); j++)
            wy_result_warn(site->notes, "trace %s, as imported: %s", run->about.workload, wy_library_warning(run, j));
    }
    g_autofree char *text = wy_defect_text(defects);
    if (text)
        wy_result_warn(site->notes, "trace %s, as imported: %s", name, text);
}

/* Appends the entries of the library's traces that `name` stands for, reading those that have none yet. */
static bool pick_from_library(const wy_site *site, const char *name, GArray *picked, GError **error)
{
    wy_trace_set *set = site->traces;
    g_autoptr(GArray) found = wy_library_find(set->library, name);
    for (guint i = 0; i < found->len; i++) {
        size_t index = g_array_index(found, size_t, i);
        if (set->library_entries[index] < 0) {
            entry added = {wy_cached_library_trace(site->inputs, set->library, site->settings->trace_library,
                                                   set->library_sha256, index, error)};
            if (!added.trace)
                return false;
            set->library_entries[index] = (int32_t)set->entries->len;
            g_array_append_val(set->entries, added);
            wy_result_add_source(site->notes, (wy_source){"trace_library", site->settings->trace_library,
                                                          set->library_sha256, wy_origin_names[added.trace->origin]});
        }
        g_array_append_val(picked, set->library_entries[index]);
    }

    repeat_import_warnings(site, name, found);

    guint published = 0;
    for (size_t i = 0; i < wy_profiles_count(set->profiles); i++)
        published += wy_profile_is_named(wy_profiles_at(set->profiles, i), name);
    if (published && !found->len)
        wy_result_warn(site->notes, "the trace library has no %s, so its modeled profiles are used", name);
    else if (found->len < published)
        wy_result_warn(site->notes,
                       "the trace library has only %u of the %u published runs of %s, and jobs replay only those",
                       found->len, published, name);
    return true;
}

/* Appends the entries of the profiles that `name` stands for, generating those that have none yet. */
static bool pick_profiles(const wy_site *site, const char *name, GArray *picked, GError **error)
{
    wy_trace_set *set = site->traces;
    size_t count = wy_profiles_count(set->profiles);
    for (size_t i = 0; i < count; i++) {
        const wy_profile *profile = wy_profiles_at(set->profiles, i);
        if (!wy_profile_is_named(profile, name))
            continue;
        if (set->profile_entries[i] < 0) {
            set->profile_entries[i] = (int32_t)set->entries->len;
            g_array_set_size(set->entries, set->entries->len + 1);
        }
        g_array_append_val(picked, set->profile_entries[i]);
        g_autofree char *role = g_strconcat("profiles.", profile->family, NULL);
        wy_result_add_source(site->notes, (wy_source){role, profile->file, profile->sha256, "modeled"});
    }

    bool is_whole = true;
#pragma omp parallel for num_threads(site->threads) schedule(dynamic) reduction(&& : is_whole)
    for (size_t i = 0; i < count; i++) {
        entry *wanted = set->profile_entries[i] < 0 ? NULL : entry_at(set, (size_t)set->profile_entries[i]);
        if (wanted && !wanted->trace) {
            wanted->trace = wy_cached_profile(site->inputs, set->profiles, i, NULL);
            is_whole = is_whole && wanted->trace;
        }
    }
    return is_whole || wy_fail_system(error, "not enough memory for the profiles of %s", name);
}

static bool find_traces(wy_site *site, const char *name, wy_pick *pick, GError **error)
{
    wy_trace_set *set = site->traces;
    g_autoptr(GArray) picked = g_array_new(FALSE, FALSE, sizeof(int32_t));
    void *own;
    if (g_hash_table_lookup_extended(set->own_by_name, name, NULL, &own))
        g_array_append_vals(picked, &(int32_t){GPOINTER_TO_INT(own)}, 1);
    if (!picked->len && set->library && !pick_from_library(site, name, picked, error))
        return false;
    if (!picked->len && !pick_profiles(site, name, picked, error))
        return false;
    if (!picked->len) {
        g_autofree char *hint = name_hint(set, name);
        return wy_fail(error, "\"%s\" is neither under traces nor %sa built-in profile; %s", name,
                       set->library ? "in the trace library nor " : "", hint);
    }

    int32_t *traces = g_array_steal(picked, &pick->count);
    g_ptr_array_add(site->owned, traces);
    pick->traces = traces;
    return true;
}

bool wy_site_pick_traces(wy_site *site, const char *name, int pool, wy_pick *pick, GError **error)
{
    if (!find_traces(site, name, pick, error))
        return false;
    for (size_t i = 0; i < pick->count; i++)
        entry_at(site->traces, (size_t)pick->traces[i])->pools |=
            pool == WY_ANY_POOL ? wy_fleet_open_pools(&site->fleet) : UINT64_C(1) << pool;
    return true;
}

const wy_trace *wy_site_find_trace(wy_site *site, const char *name, GError **error)
{
    wy_pick pick;
    if (!find_traces(site, name, &pick, error))
        return NULL;
    entry *first = entry_at(site->traces, (size_t)pick.traces[0]);
    first->is_source = true;
    return first->trace;
}

bool wy_site_library_has(const wy_site *site, const char *name)
{
    g_autoptr(GArray) found = site->traces->library ? wy_library_find(site->traces->library, name) : NULL;
    return found && found->len;
}

int32_t wy_site_add_trace(wy_site *site, wy_trace *trace, int pool)
{
    entry added = {trace, UINT64_C(1) << pool, .owned = trace};
    g_array_append_val(site->traces->entries, added);
    return (int32_t)site->traces->entries->len - 1;
}

const wy_trace *wy_site_trace(const wy_site *site, int32_t index)
{
    return entry_at(site->traces, (size_t)index)->trace;
}

void wy_site_make_pool_traces(wy_site *site)
{
    const wy_trace_set *set = site->traces;
    wy_fleet *fleet = &site->fleet;
    fleet->trace_count = set->entries->len;
    fleet->pool_traces = g_new0(wy_pool_trace, wy_pool_trace_count(fleet));
#pragma omp parallel for num_threads(site->threads) schedule(dynamic)
    for (size_t i = 0; i < fleet->trace_count; i++)
        for (size_t pool = 0; pool < fleet->pool_count; pool++)
            if (entry_at(set, i)->pools >> pool & 1)
                fleet->pool_traces[wy_pool_trace_index(fleet, i, pool)] =
                    wy_pool_trace_of(entry_at(set, i)->trace, &fleet->pools[pool].hardware);

    for (size_t i = 0; i < set->own_count; i++)
        if (!entry_at(set, i)->pools && !entry_at(set, i)->is_source)
            wy_result_warn(site->notes, "no job uses trace %s; name it in jobs.mix, or as a log's trace",
                           entry_at(set, i)->trace->name);
    bool uses_library = false;
    for (size_t i = 0; set->library && i < wy_library_count(set->library); i++)
        uses_library |= set->library_entries[i] >= 0;
    if (set->library && !uses_library) {
        wy_result_warn(site->notes,
                       "no job uses the trace library; name one of its traces, which `wattyear trace list` shows");
        wy_result_add_source(site->notes,
                             (wy_source){"trace_library", site->settings->trace_library, set->library_sha256, "user"});
    }
}
