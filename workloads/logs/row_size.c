/* Works out a job's size: its GPUs, else its nodes, else its cores. */
#include <math.h>
#include <string.h>

#include "workloads/logs/row.h"

/* Each is 0 where the row does not say. */
typedef struct {
    double gpus, typed_gpus, nodes, cores;
    double gpu_shares; /* shards, or per cent under MPS */
    bool has_slices;
} resources;

/* Without --noconvert, sacct writes 2048 as 2K. NAN for any other ending. */
static double with_suffix(double count, const char *suffix)
{
    if (*suffix != 'K' && *suffix != 'M')
        return !*suffix || *suffix == ',' ? count : NAN;
    return suffix[1] && suffix[1] != ',' ? NAN : round(count * (*suffix == 'K' ? 1 << 10 : 1 << 20));
}

/* NAN if there is none. Whole numbers are most of a row's work, so they do not go through strtod. */
static double count_after(const char *sign)
{
    if (!sign || !g_ascii_isdigit(sign[1]))
        return NAN;
    double count = 0;
    char *rest = (char *)sign + 1;
    for (; g_ascii_isdigit(*rest); rest++)
        count = count * 10 + (*rest - '0');
    if (*rest == '.')
        count = g_ascii_strtod(sign + 1, &rest);
    return with_suffix(count, rest);
}

static bool starts_with(const char *text, const char *prefix)
{
    while (*prefix && *text == *prefix)
        text++, prefix++;
    return !*prefix;
}

static double *resource_named(const char *item, resources *found)
{
    if (starts_with(item, "cpu="))
        return &found->cores;
    if (starts_with(item, "node="))
        return &found->nodes;
    if (starts_with(item, "gres/gpu="))
        return &found->gpus;
    if (starts_with(item, "gres/shard") || starts_with(item, "gres/mps"))
        return &found->gpu_shares;
    return starts_with(item, "gres/gpu:") ? &found->typed_gpus : NULL;
}

/* Whether the GPU's type in this item of a list is one of MIG's, such as 3g.20gb. */
static bool is_slice(const char *item, const char *end)
{
    const char *point = memchr(item, '.', (size_t)(end - item));
    return point && point > item + 1 && point[-1] == 'g' && g_ascii_isdigit(point[-2]) && g_ascii_isdigit(point[1]);
}

/* Reads a list such as cpu=8,gres/gpu:a100=2,gres/gpu=2,node=1. The count without a type includes the typed ones. */
static bool read_tres(const wy_log_row *row, resources *found, GError **error)
{
    for (const char *item = wy_log_text(row, WY_LOG_TRES), *end; *item; item = end + (*end == ',')) {
        end = strchrnul(item, ',');
        double *amount = resource_named(item, found);
        if (!amount)
            continue;
        *amount += count_after(memrchr(item, '=', (size_t)(end - item)));
        found->has_slices |= amount == &found->typed_gpus && is_slice(item, end);
        if (isnan(*amount))
            return wy_fail_cell(error, row->table, row->columns.at[WY_LOG_TRES],
                                "has a count that is no number; fix the cell or remove the row");
    }
    found->gpus = found->gpus > 0 ? found->gpus : found->typed_gpus;
    return true;
}

/* Reads a list such as gpu:v100:2,mic:1. What was allocated is for the whole job. What was asked for is for each node,
 * unless it says PER_JOB. Some versions write the GPUs' name as its hash, 7696487. */
static void read_gres(const wy_log_row *row, wy_log_field field, resources *found)
{
    for (const char *item = wy_log_text(row, field), *end; *item; item = end + (*end == ',')) {
        end = strchrnul(item, ',');
        bool is_whole = field == WY_LOG_GRES || starts_with(item, "PER_JOB:");
        while (starts_with(item, "PER_") || starts_with(item, "gres:") || starts_with(item, "gres/"))
            item += MIN(strcspn(item, ":/,") + 1, (size_t)(end - item));
        size_t length = strcspn(item, ":=,(");
        found->gpu_shares += (length == 5 && starts_with(item, "shard")) || (length == 3 && starts_with(item, "mps"));
        if (!(length == 3 && starts_with(item, "gpu")) && !(length == 7 && starts_with(item, "7696487")))
            continue;
        const char *stop = item + strcspn(item, ",("), *digits = stop;
        while (digits > item + length && g_ascii_isdigit(digits[-1]))
            digits--;
        double count = digits < stop && (digits[-1] == ':' || digits[-1] == '=') ? g_ascii_strtod(digits, NULL) : 1;
        found->gpus += count * (is_whole ? 1 : MAX(found->nodes, 1));
        found->has_slices |= is_slice(item, stop);
    }
}

static bool is_only_size(const wy_log_row *row, wy_log_field field)
{
    for (wy_log_field other = WY_LOG_GPUS; other <= WY_LOG_TRES; other++)
        if (other != field && wy_log_has(&row->columns, other))
            return false;
    return true;
}

/* Leaves `count` alone unless the cell has one above 0. */
static bool read_count(const wy_log_row *row, wy_log_field field, double *count, GError **error)
{
    if (!wy_log_has(&row->columns, field))
        return true;
    double number;
    if (wy_log_digits(wy_log_text(row, field), &number)) {
        *count = number > 0 ? number : *count;
        return true;
    }
    if (!*wy_log_text(row, field) ||
        (wy_log_is_missing(row, field) && (row->layout.format != WY_TABLE || !is_only_size(row, field))))
        return true;
    const char *suffix = "";
    if (!(row->layout.format == WY_SACCT
              ? wy_table_quantity(row->table, row->columns.at[field], &number, &suffix, error)
              : wy_table_number(row->table, row->columns.at[field], &number, error)))
        return false;
    number = with_suffix(number, suffix);
    if (!(number >= 0))
        return wy_fail_cell(error, row->table, row->columns.at[field], "is %s; fix the cell or remove the row",
                            number < 0 ? "negative" : "not a number");
    *count = number > 0 ? number : *count;
    return true;
}

/* After the list of resources and the nodes. */
static bool read_gpus(wy_log_row *row, resources *job, GError **error)
{
    /* A column that is only guessed to hold a count, as `gpu` is, may hold a model's name. */
    bool is_word = row->columns.is_guessed[WY_LOG_GPUS] && g_ascii_isalpha(*wy_log_text(row, WY_LOG_GPUS)) &&
                   !wy_log_is_missing(row, WY_LOG_GPUS) &&
                   !g_ascii_strcasecmp(wy_table_names(row->table)[row->columns.at[WY_LOG_GPUS]], "gpu");
    row->stats.words_for_gpus += is_word;
    double per_node = 0;
    if ((!is_word && !read_count(row, WY_LOG_GPUS, &job->gpus, error)) ||
        (job->gpus == 0 && !read_count(row, WY_LOG_GPUS_PER_NODE, &per_node, error)))
        return false;
    job->gpus += per_node * (job->nodes > 0 ? job->nodes : 1);
    for (wy_log_field field = WY_LOG_GRES; field <= WY_LOG_ASKED_GRES; field++)
        if (job->gpus == 0 && wy_log_has(&row->columns, field))
            read_gres(row, field, job);
    return true;
}

bool wy_log_read_size(wy_log_row *row, wy_log_entry *entry, GError **error)
{
    resources job = {0};
    if (!read_tres(row, &job, error) || !read_count(row, WY_LOG_NODES, &job.nodes, error) ||
        !read_gpus(row, &job, error))
        return false;
    entry->has_slices = job.has_slices;
    entry->shares_gpu = job.gpus == 0 && job.gpu_shares > 0;
    job.gpus += entry->shares_gpu;
    row->stats.gpus_unlike_nodes += job.gpus != job.nodes;
    row->stats.several_gpus_like_nodes += job.gpus > 1 && job.gpus == job.nodes;

    entry->size_in_gpus = job.gpus > 0;
    entry->size = entry->size_in_gpus ? job.gpus : job.nodes;
    entry->nodes = job.nodes;
    /* Cores that were only asked for may be tasks on whole nodes. And nodes that the user has named outrank cores. */
    const char *const *stated = row->spec->columns;
    bool cores_count = entry->size == 0 ||
                       (row->spec->needs_cores && !entry->size_in_gpus &&
                        (stated[WY_LOG_CORES] || !stated[WY_LOG_NODES] || !wy_log_has(&row->columns, WY_LOG_NODES)));
    if ((cores_count && !read_count(row, WY_LOG_CORES, &job.cores, error)) ||
        (entry->size == 0 && job.cores == 0 && !read_count(row, WY_LOG_ASKED_CORES, &job.cores, error)))
        return false;
    entry->cores = cores_count ? job.cores : 0;
    if (entry->size == 0) {
        entry->size = job.cores / (row->spec->cores_per_node > 0 ? row->spec->cores_per_node : 1);
        entry->gives_only_cores = true;
        row->stats.sized_by_cores += job.cores > 0;
    }
    int most = entry->size_in_gpus ? WY_MOST_JOB_GPUS : WY_MOST_JOB_NODES;
    if (entry->size > most)
        return wy_fail_row(error, row->table, "the job has %.15g %s, and the limit is %d; fix the row or remove it",
                           entry->size, entry->size_in_gpus ? "GPUs" : "nodes", most);
    return true;
}
