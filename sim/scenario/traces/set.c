#include "sim/scenario/traces/set.h"

#include "workloads/traces/cached.h"
#include "workloads/traces/names.h"
#include "workloads/traces/warnings.h"

typedef struct {
    const wy_trace *trace;
    uint64_t pools; /* a bit for each that may run it */
    bool is_source; /* other traces are made from it */
} entry;

struct wy_trace_set {
    GArray *entries; /* the user's come first */
    size_t own_count;
    GHashTable *indices; /* of the entries, by their trace */
    GHashTable *picks;   /* by name: a GArray of the indices that it stands for */
    const wy_profiles *profiles;
    const wy_library_file *file; /* NULL if the scenario names no library */
    bool uses_library;
};

static entry *entry_at(const wy_trace_set *set, size_t index)
{
    return &g_array_index(set->entries, entry, index);
}

/* Returns the index of the trace's entry, which it adds if there is none. */
static int32_t index_of(wy_trace_set *set, const wy_trace *trace)
{
    void *index;
    if (g_hash_table_lookup_extended(set->indices, trace, NULL, &index))
        return GPOINTER_TO_INT(index);
    g_hash_table_insert(set->indices, (void *)trace, GUINT_TO_POINTER(set->entries->len));
    return (int32_t)g_array_append_vals(set->entries, &(entry){trace}, 1)->len - 1;
}

static void pick_trace(wy_trace_set *set, const wy_trace *trace, GArray *picked)
{
    g_array_append_vals(picked, &(int32_t){index_of(set, trace)}, 1);
}

static void free_set(void *data)
{
    wy_trace_set *set = data;
    g_array_unref(set->entries);
    g_hash_table_unref(set->indices);
    g_hash_table_unref(set->picks);
    g_free(set);
}

bool wy_site_read_traces(wy_site *site, GError **error)
{
    const wy_settings *settings = site->settings;
    if (settings->traces.count > WY_MOST_TRACES)
        return wy_fail_at(error, settings->traces.node, "a scenario has at most %d traces; keep fewer", WY_MOST_TRACES);
    wy_trace_set *set = site->traces = wy_site_keep(site, g_new(wy_trace_set, 1), free_set);
    *set =
        (wy_trace_set){g_array_new(FALSE, FALSE, sizeof(entry)), settings->traces.count, g_hash_table_new(NULL, NULL),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref)};
    for (size_t i = 0; i < set->own_count; i++) {
        const wy_trace *own = wy_site_read_trace_file(site, i, error);
        if (!own)
            return false;
        GArray *picked = g_array_new(FALSE, FALSE, sizeof(int32_t));
        pick_trace(set, own, picked);
        g_hash_table_insert(set->picks, g_strdup(own->name), picked);
    }

    set->profiles = wy_cached_profiles(site->inputs, error);
    if (!set->profiles || !settings->trace_library)
        return set->profiles;
    set->file = wy_cached_library(site->inputs, settings->trace_library, error);
    return set->file || wy_fail_under(error, wy_keys_place(settings->node, "trace_library"));
}

static char *name_hint(const wy_trace_set *set, const char *name)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (size_t i = 0; i < set->own_count; i++)
        g_ptr_array_add(known, entry_at(set, i)->trace->name);
    return wy_trace_name_hint(name, known, set->file ? set->file->library : NULL, set->profiles);
}

/* Repeats what the import warned of, once for all the runs that `name` stands for. */
static void repeat_import_warnings(const wy_site *site, const char *name, const GArray *found)
{
    int64_t defects[WY_DEFECT_KINDS] = {0};
    for (guint i = 0; i < found->len; i++) {
        const wy_library_entry *run = wy_library_at(site->traces->file->library, g_array_index(found, size_t, i));
        wy_library_add_defects(run, defects);
        for (size_t j = 0; wy_library_warning(run, j); j++)
            wy_result_warn(site->notes, "trace %s, as imported: %s", run->about.workload, wy_library_warning(run, j));
    }
    g_autofree char *text = wy_defect_text(defects);
    if (text)
        wy_result_warn(site->notes, "trace %s, as imported: %s", name, text);
}

/* Appends the entries of the library's traces that `name` stands for. */
static bool pick_from_library(const wy_site *site, const char *name, GArray *picked, GError **error)
{
    wy_trace_set *set = site->traces;
    g_autoptr(GArray) found = wy_library_find(set->file->library, name);
    for (guint i = 0; i < found->len; i++) {
        const wy_trace *trace =
            wy_cached_library_trace(site->inputs, set->file, g_array_index(found, size_t, i), error);
        if (!trace)
            return false;
        pick_trace(set, trace, picked);
        set->uses_library = true;
        wy_result_add_source(site->notes, (wy_source){"trace_library", set->file->path, set->file->sha256,
                                                      wy_origin_names[trace->origin]});
    }
    repeat_import_warnings(site, name, found);

    guint published = 0;
    for (size_t i = 0; i < wy_profiles_count(set->profiles); i++)
        published += wy_profile_is_named(wy_profiles_at(set->profiles, i), name);
    if (published && !found->len)
        wy_result_mention(site->notes, "the trace library has no %s, so its modeled profiles are used", name);
    else if (found->len < published)
        wy_result_mention(site->notes,
                          "the trace library has only %u of the %u published runs of %s, and jobs replay only those",
                          found->len, published, name);
    return true;
}

/* Appends the entries of the profiles that `name` stands for. */
static bool pick_profiles(const wy_site *site, const char *name, GArray *picked, GError **error)
{
    wy_trace_set *set = site->traces;
    size_t count = wy_profiles_count(set->profiles);
    g_autofree const wy_trace **traces = g_new0(const wy_trace *, count);
#pragma omp parallel for num_threads(site->threads) schedule(dynamic)
    for (size_t i = 0; i < count; i++)
        if (wy_profile_is_named(wy_profiles_at(set->profiles, i), name))
            traces[i] = wy_cached_profile(site->inputs, set->profiles, i, NULL);

    for (size_t i = 0; i < count; i++) {
        const wy_profile *profile = wy_profiles_at(set->profiles, i);
        if (!wy_profile_is_named(profile, name))
            continue;
        if (!traces[i])
            return wy_fail_system(error, "not enough memory for the profiles of %s", name);
        pick_trace(set, traces[i], picked);
        g_autofree char *role = g_strconcat("profiles.", profile->family, NULL);
        wy_result_add_source(site->notes, (wy_source){role, profile->file, profile->sha256, "modeled"});
    }
    return true;
}

/* Returns the indices of the entries that `name` stands for, and loads their traces the first time. */
static const GArray *find_traces(wy_site *site, const char *name, GError **error)
{
    wy_trace_set *set = site->traces;
    const GArray *known = g_hash_table_lookup(set->picks, name);
    if (known)
        return known;
    g_autoptr(GArray) picked = g_array_new(FALSE, FALSE, sizeof(int32_t));
    if ((set->file && !pick_from_library(site, name, picked, error)) ||
        (!picked->len && !pick_profiles(site, name, picked, error)))
        return NULL;
    if (!picked->len) {
        g_autofree char *hint = name_hint(set, name);
        return wy_fail(error, "\"%s\" is neither under traces nor %sa built-in profile; %s", name,
                       set->file ? "in the trace library nor " : "", hint);
    }
    g_hash_table_insert(set->picks, g_strdup(name), picked);
    return g_steal_pointer(&picked);
}

bool wy_site_pick_traces(wy_site *site, const char *name, int pool, wy_pick *pick, GError **error)
{
    const GArray *picked = find_traces(site, name, error);
    if (!picked)
        return false;
    *pick = (wy_pick){picked->len, &g_array_index(picked, int32_t, 0)};
    for (size_t i = 0; i < pick->count; i++)
        entry_at(site->traces, (size_t)pick->traces[i])->pools |= wy_fleet_pools_for(&site->fleet, pool);
    return true;
}

static bool is_pretraining(const wy_site *site, size_t index, wy_pretraining *shape)
{
    return index < site->traces->own_count && wy_site_pretraining(site, index, shape);
}

const wy_trace *wy_site_find_trace(wy_site *site, const char *name, GError **error)
{
    const GArray *picked = find_traces(site, name, error);
    if (!picked)
        return NULL;
    entry *first = entry_at(site->traces, (size_t)g_array_index(picked, int32_t, 0));
    if (is_pretraining(site, (size_t)g_array_index(picked, int32_t, 0), &(wy_pretraining){0}))
        return wy_fail(error, "trace %s describes pretraining, and is no recording; name one that has a file", name);
    first->is_source = true;
    return first->trace;
}

bool wy_site_library_has(const wy_site *site, const char *name)
{
    g_autoptr(GArray) found = site->traces->file ? wy_library_find(site->traces->file->library, name) : NULL;
    return found && found->len;
}

int32_t wy_site_add_trace(wy_site *site, wy_trace *trace, int pool)
{
    int32_t index = index_of(site->traces, wy_site_keep(site, trace, (GDestroyNotify)wy_trace_free));
    entry_at(site->traces, (size_t)index)->pools = wy_fleet_pools_for(&site->fleet, pool);
    return index;
}

void wy_site_drop_trace(wy_site *site, int32_t index)
{
    entry_at(site->traces, (size_t)index)->pools = 0;
}

const wy_trace *wy_site_trace(const wy_site *site, int32_t index)
{
    return entry_at(site->traces, (size_t)index)->trace;
}

/* A pretraining trace is stated in shares of the TDP, so each pool plays its own. */
bool wy_site_pool_trace(const wy_site *site, size_t index, size_t pool, wy_pool_trace *pool_trace, GError **error)
{
    const wy_trace *trace = entry_at(site->traces, index)->trace;
    const wy_hardware *hardware = &site->fleet.pools[pool].hardware;
    wy_pretraining shape;
    if (is_pretraining(site, index, &shape))
        return wy_site_keep(site, wy_pretraining_on(&shape, trace, hardware, pool_trace, error),
                            (GDestroyNotify)wy_trace_free);
    *pool_trace = wy_pool_trace_of(trace, hardware);
    return true;
}

bool wy_site_make_pool_traces(wy_site *site, GError **error)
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
        for (size_t pool = 0; is_pretraining(site, i, &(wy_pretraining){0}) && pool < fleet->pool_count; pool++)
            if (entry_at(set, i)->pools >> pool & 1 &&
                !wy_site_pool_trace(site, i, pool, &fleet->pool_traces[wy_pool_trace_index(fleet, i, pool)], error))
                return false;

    for (size_t i = 0; i < set->own_count; i++)
        if (!entry_at(set, i)->pools && !entry_at(set, i)->is_source)
            wy_result_mention(site->notes, "no job uses trace %s; name it in jobs.mix, or as a log's trace",
                              entry_at(set, i)->trace->name);
    if (set->file && !set->uses_library) {
        wy_result_mention(site->notes,
                          "no job uses the trace library; name one of its traces, which `wattyear trace list` shows");
        wy_result_add_source(site->notes, (wy_source){"trace_library", set->file->path, set->file->sha256, "user"});
    }
    return true;
}
