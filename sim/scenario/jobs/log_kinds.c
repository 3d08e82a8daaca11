#include "sim/scenario/jobs/log_kinds.h"

#include <math.h>
#include <string.h>

#include "core/names.h"

enum { LONGEST_NAME = 255, MOST_PARTITIONS = 1000 };

typedef struct {
    GPtrArray *partitions, *names; /* of GPatternSpec */
    bool has_size;
} matcher;

struct wy_log_kinds {
    GPtrArray *wanted_texts;
    GArray *matchers;   /* one for each rule */
    GPtrArray *wanted;  /* the patterns of `partitions` */
    GHashTable *seen;   /* the log's partitions */
    GArray *kinds;      /* of wy_log_kind */
    GHashTable *by_key; /* one more than their numbers */
    GString *key;       /* of the record at hand */
};

static GPtrArray *compile(wy_items texts)
{
    GPtrArray *patterns = g_ptr_array_new_with_free_func((GDestroyNotify)g_pattern_spec_free);
    for (size_t i = 0; i < texts.count; i++)
        g_ptr_array_add(patterns, g_pattern_spec_new(wy_item(texts, const char *, i)));
    return patterns;
}

/* No patterns set no condition. */
static bool matches(const GPtrArray *patterns, const char *text)
{
    for (guint i = 0; i < patterns->len; i++)
        if (g_pattern_spec_match_string(patterns->pdata[i], text))
            return true;
    return !patterns->len;
}

static bool check_rules(wy_items rules, GError **error)
{
    if (rules.count > WY_MOST_LOG_RULES)
        return wy_fail_at(error, rules.node, "a log has at most %d rules; give one several partitions or names",
                          WY_MOST_LOG_RULES);
    for (size_t i = 0; i < rules.count; i++) {
        const wy_log_rule *rule = wy_item(rules, const wy_log_rule *, i);
        bool has_watts = !isnan(fmax(rule->busy_w, rule->allocated_w));
        if (!rule->trace && !rule->pool && !rule->class && !has_watts && isnan(rule->power_scale))
            return wy_fail_at(error, rule->node, "the rule does nothing; give it a trace, a pool, a busy_w or a class");
        if (rule->class &&
            (!*rule->class || rule->class[strspn(rule->class, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-")]))
            return wy_fail_at(error, wy_keys_place(rule->node, "class"),
                              "a class is part of figures' names; use only letters, digits, _ and -");
        if (rule->min_gpus > rule->max_gpus || rule->min_nodes > rule->max_nodes)
            return wy_fail_at(error, rule->node, "the rule's least size is above its greatest; swap them");
    }
    return true;
}

wy_log_kinds *wy_log_kinds_new(const wy_log_keys *stated, GError **error)
{
    if (!check_rules(stated->rules, error))
        return NULL;
    wy_log_kinds *self = g_new(wy_log_kinds, 1);
    *self = (wy_log_kinds){.wanted_texts = g_ptr_array_new_with_free_func(g_free),
                           .matchers = g_array_new(FALSE, FALSE, sizeof(matcher)),
                           .wanted = compile(stated->partitions),
                           .seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                           .kinds = g_array_new(FALSE, FALSE, sizeof(wy_log_kind)),
                           .by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                           .key = g_string_new(NULL)};
    for (size_t i = 0; i < stated->partitions.count; i++)
        g_ptr_array_add(self->wanted_texts, g_strdup(wy_item(stated->partitions, const char *, i)));
    for (size_t i = 0; i < stated->rules.count; i++) {
        const wy_log_rule *rule = wy_item(stated->rules, const wy_log_rule *, i);
        matcher made = {compile(rule->partition), compile(rule->name),
                        !isnan(fmax(fmax(rule->min_gpus, rule->max_gpus), fmax(rule->min_nodes, rule->max_nodes)))};
        g_array_append_val(self->matchers, made);
    }
    return self;
}

void wy_log_kinds_free(wy_log_kinds *kinds)
{
    if (!kinds)
        return;
    for (guint i = 0; i < kinds->matchers->len; i++) {
        g_ptr_array_unref(g_array_index(kinds->matchers, matcher, i).partitions);
        g_ptr_array_unref(g_array_index(kinds->matchers, matcher, i).names);
    }
    for (guint i = 0; i < kinds->kinds->len; i++) {
        g_free(wy_log_kinds_at(kinds, i)->trace);
        g_free(wy_log_kinds_at(kinds, i)->pool);
        g_array_unref(wy_log_kinds_at(kinds, i)->rules);
    }
    g_array_unref(kinds->matchers);
    g_ptr_array_unref(kinds->wanted);
    g_ptr_array_unref(kinds->wanted_texts);
    g_hash_table_unref(kinds->seen);
    g_array_unref(kinds->kinds);
    g_hash_table_unref(kinds->by_key);
    g_string_free(kinds->key, TRUE);
    g_free(kinds);
}

static bool is_wanted(wy_log_kinds *self, const char *partition)
{
    if (self->wanted->len && g_hash_table_size(self->seen) < MOST_PARTITIONS &&
        !g_hash_table_contains(self->seen, partition))
        g_hash_table_add(self->seen, g_strdup(partition));
    return matches(self->wanted, partition);
}

/* The key has two letters for each rule, then a colon and the names of the trace and the pool, a line each. */
static void match_rules(wy_log_kinds *self, const wy_log_job_names *names)
{
    g_string_truncate(self->key, 0);
    for (guint i = 0; i < self->matchers->len; i++) {
        const matcher *rule = &g_array_index(self->matchers, matcher, i);
        if (!matches(rule->partitions, names->partition) || !matches(rule->names, names->name))
            continue;
        g_string_append_c(g_string_append_c(self->key, (char)('a' + i / 16)), (char)('a' + i % 16));
        if (!rule->has_size)
            break;
    }
    g_string_append(g_string_append_c(self->key, ':'), names->trace);
    g_string_append(g_string_append_c(self->key, '\n'), names->pool);
}

static bool add_kind(wy_log_kinds *self, const wy_log_job_names *names, GError **error)
{
    if (self->kinds->len == WY_MOST_LOG_KINDS || MAX(strlen(names->trace), strlen(names->pool)) > LONGEST_NAME)
        return wy_fail(
            error,
            "a log has at most %d combinations of trace, pool and rules, and names of up to %d characters; check "
            "its columns \"trace\" and \"pool\"",
            WY_MOST_LOG_KINDS, LONGEST_NAME);
    wy_log_kind kind = {*names->trace ? g_strdup(names->trace) : NULL, *names->pool ? g_strdup(names->pool) : NULL,
                        names->line, g_array_new(FALSE, FALSE, sizeof(int))};
    bool is_open = true;
    for (const char *letters = self->key->str; *letters != ':'; letters += 2) {
        int rule = (letters[0] - 'a') * 16 + (letters[1] - 'a');
        g_array_append_val(kind.rules, rule);
        is_open = g_array_index(self->matchers, matcher, rule).has_size;
    }
    if (is_open)
        g_array_append_val(kind.rules, self->matchers->len);
    g_array_append_val(self->kinds, kind);
    g_hash_table_insert(self->by_key, g_strdup(self->key->str), GUINT_TO_POINTER(self->kinds->len));
    return true;
}

bool wy_log_kinds_classify(void *data, const wy_log_job_names *names, int *kind, GError **error)
{
    wy_log_kinds *self = data;
    *kind = WY_UNWANTED_KIND;
    if (!is_wanted(self, names->partition))
        return true;
    /* Most logs have one kind, and millions of rows. */
    *kind = 0;
    if (!self->matchers->len && !*names->trace && !*names->pool && self->kinds->len &&
        !wy_log_kinds_at(self, 0)->trace && !wy_log_kinds_at(self, 0)->pool)
        return true;
    match_rules(self, names);
    guint found = GPOINTER_TO_UINT(g_hash_table_lookup(self->by_key, self->key->str));
    if (!found && !add_kind(self, names, error))
        return false;
    *kind = (int)(found ? found : self->kinds->len) - 1;
    return true;
}

size_t wy_log_kinds_count(const wy_log_kinds *kinds)
{
    return kinds->kinds->len;
}

const wy_log_kind *wy_log_kinds_at(const wy_log_kinds *kinds, size_t kind)
{
    return &g_array_index(kinds->kinds, wy_log_kind, kind);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void wy_log_kinds_warn(const wy_log_kinds *kinds, wy_result *notes)
{
    guint count;
    g_autofree const char **seen = (const char **)g_hash_table_get_keys_as_array(kinds->seen, &count);
    qsort(seen, count, sizeof *seen, by_text);
    for (guint i = 0; i < kinds->wanted->len && count < MOST_PARTITIONS; i++) {
        bool is_met = false;
        for (guint j = 0; j < count; j++)
            is_met = is_met || g_pattern_spec_match_string(kinds->wanted->pdata[i], seen[j]);
        const char *wanted = kinds->wanted_texts->pdata[i];
        g_autofree char *hint = is_met ? NULL : wy_name_hint(wanted, seen);
        if (hint)
            wy_result_warn(notes, "jobs.log.partitions has \"%s\", but no job of the log does; %s", wanted, hint);
    }
}
