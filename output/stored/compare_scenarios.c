/* The keys and the input files in which stored runs differ. */
#include "output/stored/compare_parts.h"

/* Only so much of a list stands in one cell. */
enum { LONGEST_IN_LINE = 8 };

/* Texts by name, with one for each run. */
typedef struct {
    GPtrArray *names;  /* in the order in which they were met */
    GHashTable *cells; /* a name's texts, each "" at first */
    guint runs, run;   /* how many there are, and which is being read */
} text_table;

static void add_text(text_table *texts, const char *name, const char *text)
{
    char **cells = g_hash_table_lookup(texts->cells, name);
    if (!cells) {
        cells = g_new0(char *, texts->runs + 1);
        for (guint i = 0; i < texts->runs; i++)
            cells[i] = g_strdup("");
        g_ptr_array_add(texts->names, g_strdup(name));
        g_hash_table_insert(texts->cells, texts->names->pdata[texts->names->len - 1], cells);
    }
    g_autofree char *earlier = cells[texts->run];
    cells[texts->run] = g_strconcat(earlier, *earlier ? ", " : "", text, NULL);
}

static void add_node(text_table *texts, const wy_yaml *node, const char *path)
{
    if (node && node->text)
        add_text(texts, path, node->text);
    for (size_t i = 0; i < wy_yaml_count(node); i++) {
        const wy_yaml *child = wy_yaml_at(node, i);
        g_autofree char *index = g_strdup_printf("%zu", i);
        g_autofree char *inner = g_strconcat(path, *path ? "." : "", child->key ? child->key : index, NULL);
        bool is_in_line = !child->key && child->text && wy_yaml_count(node) <= LONGEST_IN_LINE;
        add_node(texts, child, is_in_line ? path : inner);
    }
}

static void add_keys(text_table *texts, const wy_result *run)
{
    add_node(texts, run->scenario, "");
}

static void add_inputs(text_table *texts, const wy_result *run)
{
    for (guint i = 0; i < run->sources->len; i++)
        add_text(texts, g_array_index(run->sources, wy_source, i).name,
                 g_array_index(run->sources, wy_source, i).sha256);
}

static void compare_texts(wy_frame *table, const char *heading, const GPtrArray *runs,
                          void (*read)(text_table *, const wy_result *))
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) all = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_strfreev);
    for (guint i = 0; i < runs->len; i++)
        read(&(text_table){names, all, runs->len, i}, runs->pdata[i]);
    for (guint row = 0; row < names->len; row++) {
        char **cells = g_hash_table_lookup(all, names->pdata[row]), **other = cells;
        while (*other && g_str_equal(*other, *cells))
            other++;
        if (!*other)
            continue;
        wy_frame_put_text(table, heading, names->pdata[row]);
        for (guint i = 0; i < runs->len; i++) {
            g_autofree char *column = g_strdup_printf("run_%u", i + 1);
            wy_frame_put_text(table, column, cells[i]);
        }
    }
}

void wy_compare_scenarios(const GPtrArray *runs, wy_result *result)
{
    compare_texts(wy_result_add_frame(result, "compared_keys", false), "key", runs, add_keys);
    compare_texts(wy_result_add_frame(result, "compared_inputs", false), "input", runs, add_inputs);
}
