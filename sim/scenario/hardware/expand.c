#include "sim/scenario/hardware/expand.h"

#include <math.h>

#include "scheduler/fleet.h"
#include "sim/scenario/hardware/entry.h"

const wy_term wy_hardware_terms[] = {
    {"hardware.names", "", "Hardware", "The entries of the catalogue, or the files, that pools name."},
    {"hardware.origin", "", "Origin of the hardware's values",
     "The kinds among them: vendor, measured, second-hand, hypothetical, or stated by the user."},
    {"hardware_used", "", "Hardware used", "Table: a row for each value of each pool's `hardware`."},
    {"hardware_used.pool", "", "Pool", "Its name."},
    {"hardware_used.hardware", "", "Hardware", "The entry or the file."},
    {"hardware_used.key", "", "Key", "The pool's key."},
    {"hardware_used.value", "", "Value", "What the run used."},
    {"hardware_used.kind", "", "Kind", "vendor, measured, second-hand, hypothetical or stated."},
    {"hardware_used.source", "", "Source", "A citation, or an estimate's derivation."},
    {0},
};

/* A pool's own value is taken to be meant for other hardware if it is so many times larger or smaller. */
#define UNLIKELY_FACTOR 5

typedef struct {
    wy_result *notes;
    bool has_jobs, is_as_run;
    wy_frame *table;
    GPtrArray *names;
    bool has_kind[WY_IS_STATED + 1];
} expansion;

static const wy_yaml *own_value(const wy_yaml *pool, const char *key)
{
    const wy_yaml *own = key ? wy_yaml_get(pool, key) : NULL;
    return own && own->kind != WY_NULL ? own : NULL;
}

/* NAN unless both are numbers. */
static double ratio_of(const wy_yaml *own, const wy_cited *cited)
{
    return own->text ? g_ascii_strtod(own->text, NULL) / g_ascii_strtod(cited->value->text, NULL) : NAN;
}

static void add_row(expansion *self, const wy_yaml *pool, const char *name, const char *key, wy_cited used)
{
    self->table = self->table ? self->table : wy_result_add_frame(self->notes, "hardware_used", false);
    self->has_kind[used.kind] = true;
    wy_frame_put_text(self->table, "pool", pool->key);
    wy_frame_put_text(self->table, "hardware", name);
    wy_frame_put_text(self->table, "key", key);
    wy_frame_put_text(self->table, "value", used.value->text ? used.value->text : "");
    wy_frame_put_text(self->table, "kind", wy_cited_kind_names[used.kind]);
    wy_frame_put_text(self->table, "source", used.source ? used.source : "");
}

static void check_own_value(const expansion *self, const wy_yaml *pool, const char *name, const wy_cited *cited,
                            const wy_yaml *own)
{
    double ratio = ratio_of(own, cited);
    if (g_str_equal(own->key, "boundary"))
        wy_result_warn(self->notes,
                       "the figures of %s are cited at the %s boundary, but pool %s has another; state its rated_w "
                       "and idle_w for that one",
                       name, cited->value->text, pool->key);
    else if (g_str_equal(own->key, "gpus") && !(own_value(pool, "rated_w") && own_value(pool, "idle_w")))
        wy_result_warn(self->notes,
                       "pool %s has %s GPUs in a node, but takes the power of a node of %s, which has %s; state its "
                       "rated_w and idle_w, or remove its gpus",
                       pool->key, own->text ? own->text : "other", name, cited->value->text);
    else if (g_str_has_suffix(own->key, "_w") && ratio > 0 && fmax(ratio, 1 / ratio) > UNLIKELY_FACTOR)
        wy_result_warn(self->notes,
                       "pool %s has %s: %s, where a node of %s has %s; if that was meant for other hardware, set it "
                       "to null",
                       pool->key, own->key, own->text, name, cited->value->text);
}

/* A value that the pool repeats keeps its kind, so that a resolved scenario is labelled as its original was. */
static void take_values(expansion *self, wy_yaml *pool, const wy_hardware_entry *entry, const char *name)
{
    g_autoptr(wy_yaml) stated = wy_yaml_copy(pool);
    g_autoptr(GString) estimated = g_string_new(NULL);
    for (guint i = 0; i < entry->values->len; i++) {
        const wy_cited *cited = entry->values->pdata[i];
        const char *key = cited->node->key;
        const wy_yaml *own = own_value(stated, key);
        if (!own && own_value(stated, cited->unless))
            continue;
        if (!own && self->is_as_run && g_str_equal(key, "speed")) {
            wy_yaml *one = wy_yaml_put(pool, key, wy_yaml_new(WY_SCALAR, pool));
            one->text = g_strdup("1");
            add_row(self, pool, name, key,
                    (wy_cited){.value = one,
                               .kind = WY_IS_STATED,
                               .source = "An as-run log's times were taken on this hardware"});
            continue;
        }
        if (own && g_strcmp0(own->text, cited->value->text) != 0 && ratio_of(own, cited) != 1) {
            check_own_value(self, stated, name, cited, own);
            add_row(self, pool, name, key, (wy_cited){.value = own, .kind = WY_IS_STATED, .source = "The scenario"});
            continue;
        }
        if (!own)
            wy_yaml_put(pool, key, wy_yaml_copy(cited->value));
        add_row(self, pool, name, key, *cited);
        if (cited->kind == WY_IS_HYPOTHETICAL)
            g_string_append_printf(estimated, "%s%s", estimated->len ? ", " : "", key);
        if (g_str_equal(key, "speed") && entry->is_builtin && self->has_jobs && !g_str_equal(cited->value->text, "1"))
            wy_result_warn(self->notes,
                           "pool %s has the speed of %s in large-model training, %s times an H100's; for other work, "
                           "give it another speed, and 1 if the run times were taken on it",
                           pool->key, name, cited->value->text);
    }
    if (estimated->len)
        wy_result_warn(self->notes,
                       "pool %s takes hypothetical values from %s (%s); `wattyear hardware %s` shows how they were "
                       "derived, and the pool may state its own",
                       pool->key, name, estimated->str, name);
}

static bool expand_pool(expansion *self, wy_yaml *pool, wy_yaml *named, GError **error)
{
    g_autoptr(wy_hardware_entry) entry = wy_hardware_entry_read(named->text, named->folder, error);
    if (!entry)
        return wy_fail_under(error, named);
    g_free(named->text);
    named->text = g_strdup(entry->name);
    g_autofree char *name = g_path_get_basename(entry->name), *role = g_strdup_printf("fleet.%s.hardware", pool->key);
    wy_result_add_source(self->notes, wy_hardware_entry_source(entry, role));
    take_values(self, pool, entry, name);
    if (!g_ptr_array_find_with_equal_func(self->names, name, g_str_equal, NULL))
        g_ptr_array_add(self->names, g_steal_pointer(&name));
    return true;
}

/* As "a, b and c". */
static void set_list(wy_result *notes, const char *figure, const GPtrArray *words)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < words->len; i++)
        g_string_append(g_string_append(text, !i ? "" : i + 1 < words->len ? ", " : " and "), words->pdata[i]);
    if (words->len)
        wy_result_set_text(notes, text->str, "%s", figure);
}

/* The first tenant tells, as only as-run logs may stand beside one. */
static bool is_as_run(const wy_yaml *scenario)
{
    const wy_yaml *jobs = own_value(scenario, "jobs"), *tenants = own_value(scenario, "tenants");
    if (!jobs && wy_yaml_count(tenants))
        jobs = wy_yaml_at(tenants, 0);
    const wy_yaml *replay = wy_yaml_get(wy_yaml_get(jobs, "log"), "replay");
    return replay && !g_strcmp0(replay->text, "as-run");
}

bool wy_pools_expand_hardware(wy_yaml *scenario, wy_result *notes, GError **error)
{
    const wy_yaml *fleet = wy_yaml_get(scenario, "fleet");
    if (wy_yaml_count(fleet) > WY_MOST_POOLS)
        return wy_fail_at(error, fleet, "a fleet has at most %d pools; merge some", WY_MOST_POOLS);
    wy_result_declare(notes, wy_hardware_terms);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free), kinds = g_ptr_array_new();
    expansion self = {notes, own_value(scenario, "jobs") || own_value(scenario, "tenants"), is_as_run(scenario),
                      .names = names};
    for (size_t i = 0; i < wy_yaml_count(fleet) && fleet->kind == WY_MAP; i++) {
        wy_yaml *named = wy_yaml_get(wy_yaml_at(fleet, i), "hardware");
        if (named && named->text && !expand_pool(&self, wy_yaml_at(fleet, i), named, error))
            return false;
    }
    for (size_t kind = 0; kind < G_N_ELEMENTS(self.has_kind); kind++)
        if (self.has_kind[kind])
            g_ptr_array_add(kinds, (char *)wy_cited_kind_names[kind]);
    set_list(notes, "hardware.names", names);
    set_list(notes, "hardware.origin", kinds);
    return true;
}
