#include "workloads/traces/formats/wandb.h"

#include <string.h>

#include "core/names.h"
#include "readers/table/selection.h"
#include "workloads/traces/formats/column_sets.h"

#define POWER ".powerWatts"

static bool follows(const char *name, const char *at, const char *text)
{
    size_t length = strlen(text);
    return (size_t)(at - name) >= length && !g_ascii_strncasecmp(at - length, text, length);
}

wy_wandb_name wy_wandb_name_of(const char *name)
{
    const char *power = strcasestr(name, POWER), *number = power;
    while (number && number > name && g_ascii_isdigit(number[-1]))
        number--;
    if (number == power || (!follows(name, number, "gpu.") && !follows(name, number, "gpu.process.")))
        return (wy_wandb_name){0};
    const char *rest = power + strlen(POWER), *end = rest + strlen(rest);
    const char *run_end = g_strrstr_len(name, number - name, " - ");
    return (wy_wandb_name){true, follows(name, number, "process."),
                           follows(rest, end, "__MIN") || follows(rest, end, "__MAX"),
                           run_end ? (int)(run_end - name) : 0, *rest == '/' ? (int)(rest - name) : 0};
}

static bool is_wandb_power(const char *name)
{
    wy_wandb_name parts = wy_wandb_name_of(name);
    return parts.is_power && !parts.is_extreme;
}

bool wy_is_wandb_gpu(const char *name)
{
    return is_wandb_power(name) && !wy_wandb_name_of(name).is_of_process;
}

/* A chart may hold several runs. They need not have run together, so only the user can add them up. */
GArray *wy_wandb_guess_power(const char *lead, const char *const *names, GError **error)
{
    g_autoptr(GArray) all = wy_columns_select(names, is_wandb_power, NULL);
    g_autoptr(GArray) gpus = wy_columns_select(names, wy_is_wandb_gpu, NULL);
    GArray *found = gpus->len ? gpus : all;
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < found->len; i++) {
        const char *name = names[g_array_index(found, int, i)];
        g_autofree char *run = g_strdup_printf("%.*s - *", wy_wandb_name_of(name).run_length, name);
        if (!runs->len || !g_str_equal(run, runs->pdata[runs->len - 1]))
            g_ptr_array_add(runs, g_steal_pointer(&run));
    }
    if (runs->len <= 1)
        return g_array_ref(found);
    g_ptr_array_add(runs, NULL);
    g_autofree char *list = wy_quoted_list((const char *const *)runs->pdata);
    return wy_fail(error,
                   "the file holds several runs; set %s to one of %s, or to several that are the nodes of one job",
                   wy_setting(lead, "power").text, list);
}

/* A pattern for the columns of a run also matches their extremes, and its other metrics. */
GArray *wy_wandb_find_power(const char *const *names, const char *const *wanted, GError **error)
{
    g_autoptr(GArray) found = wy_columns_find(names, wanted, error);
    for (int is_strict = 1; found && is_strict >= 0; is_strict--) {
        g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(int));
        for (guint i = 0; i < found->len; i++)
            if ((is_strict ? wy_is_wandb_gpu : is_wandb_power)(names[g_array_index(found, int, i)]))
                g_array_append_val(kept, g_array_index(found, int, i));
        if (kept->len)
            return g_steal_pointer(&kept);
    }
    return g_steal_pointer(&found);
}
