#include "workloads/traces/formats/row_devices.h"

#include <math.h>
#include <string.h>

#include "core/units.h"
#include "workloads/traces/gaps.h"

/* nvidia-smi reads its GPUs one after another and then sleeps, so their rows come in bursts. A pause is so many times
 * longer than the shorter gaps, and the pauses of a file in bursts take at least this share of its time. */
#define PAUSE_FACTOR 3
#define LEAST_PAUSED_SHARE 0.25
enum { LARGEST_BURST = 20 };
/* Where the times do not show it, the readings of N GPUs still do: most are far nearer to the one N rows before than
 * to the last. One GPU's noise does that in 3 rows of 10. */
#define LEAST_RECURRING_SHARE 0.6
enum { FEWEST_COMPARED = 40 };

typedef struct {
    int first_device;
    int64_t round;
} labelled;

struct wy_row_devices {
    const wy_table *table;
    const wy_columns *columns;
    wy_power_log *log;
    GArray *labels; /* of int: the columns that make up a row's label */
    int host;       /* the one of them that names its node, or WY_NO_COLUMN */
    bool are_gpus;
    GHashTable *by_label;
    GString *label;
    labelled *only; /* where all rows have one */
    int64_t rows, round;

    /* For nvidia-smi rows without an index: */
    int gpus_in_turn; /* how many GPUs take turns; 0 in any other table */
    wy_histogram *gaps;
    int64_t last_us;
    double recent_w[LARGEST_BURST];         /* the latest first */
    int64_t recurrences[LARGEST_BURST + 1]; /* rows that are near the one so many before */
};

static bool names_host(const char *name)
{
    return wy_heading_is(name, WY_NAMES("host", "hostname", "node", "nodename", "nodeid"));
}

static bool names_gpu(const char *name)
{
    return wy_heading_is(name, WY_NAMES("index", "gpu", "gpuid", "gpuindex", "uuid", "gpuuuid", "pcibusid", "serial"));
}

static bool is_read(const wy_columns *columns, int column)
{
    for (guint i = 0; i < columns->powers->len; i++)
        if (g_array_index(columns->powers, wy_power_column, i).column == column)
            return true;
    return column == columns->time;
}

/* In a plain table a column counts only if its cells recur, since `index` may as well number the rows. One with a unit,
 * such as gpu_W, is a quantity. */
static GArray *guess_labels(wy_table *table, const wy_columns *columns)
{
    GArray *labels = g_array_new(FALSE, FALSE, sizeof(int));
    const char *const *names = wy_table_names(table);
    bool has_host = false, has_device = false;
    for (int i = 0; names[i]; i++) {
        bool *has = names_host(names[i]) ? &has_host : &has_device;
        bool fits = has == &has_host || names_gpu(names[i]) || wy_heading_is(names[i], WY_NAMES("device", "deviceid"));
        if (columns->format == WY_DCGMI)
            fits = i == 1;
        if (fits && !*has && !*wy_heading_split(names[i]).unit && !is_read(columns, i) &&
            (columns->format != WY_PLAIN_TABLE || wy_table_has_labels(table, i))) {
            g_array_append_val(labels, i);
            *has = true;
        }
    }
    return labels;
}

static bool set_gpus_in_turn(wy_row_devices *devices, GError **error)
{
    const wy_trace_file *spec = devices->columns->spec;
    int files = spec->files ? (int)g_strv_length((char **)spec->files) : 1;
    if (!spec->gpus && devices->columns->time == WY_NO_COLUMN)
        return wy_fail_row(error, devices->table,
                           "the rows have neither an index nor times, so they could be of any number of GPUs; set %s",
                           wy_setting(spec->lead, "gpus").text);
    if (spec->gpus % files)
        return wy_fail_row(
            error, devices->table,
            "the rows have no index, and %d GPUs cannot be shared among %d files; %s counts those of the whole job",
            spec->gpus, files, wy_setting(spec->lead, "gpus").text);
    devices->gpus_in_turn = MAX(spec->gpus / files, 1);
    devices->gaps = g_new0(wy_histogram, 1);
    devices->log->is_assumed_one_gpu = !spec->gpus;
    return true;
}

wy_row_devices *wy_row_devices_new(wy_table *table, const wy_columns *columns, wy_power_log *log, GError **error)
{
    const char *const *stated = columns->spec->device, *const *names = wy_table_names(table);
    g_autoptr(wy_row_devices) devices = g_new(wy_row_devices, 1);
    *devices = (wy_row_devices){table,
                                columns,
                                log,
                                .host = WY_NO_COLUMN,
                                .by_label = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                                .label = g_string_new(NULL)};
    devices->labels = stated ? wy_columns_find(names, g_strv_equal(stated, WY_NAMES("none")) ? NULL : stated, error)
                             : guess_labels(table, columns);
    if (!devices->labels)
        return wy_fail_in_row(error, table);
    for (guint i = 0; i < devices->labels->len; i++) {
        int column = g_array_index(devices->labels, int, i);
        if (names_host(names[column]))
            devices->host = column;
        else
            devices->are_gpus |=
                names_gpu(names[column]) || columns->format != WY_PLAIN_TABLE || columns->spec->boundary == WY_GPU;
    }
    bool takes_turns = columns->format == WY_NVIDIA_SMI && !devices->are_gpus;
    return !takes_turns || set_gpus_in_turn(devices, error) ? g_steal_pointer(&devices) : NULL;
}

void wy_row_devices_free(wy_row_devices *devices)
{
    if (!devices)
        return;
    g_clear_pointer(&devices->labels, g_array_unref);
    g_hash_table_unref(devices->by_label);
    g_string_free(devices->label, TRUE);
    g_free(devices->gaps);
    g_free(devices);
}

/* What a column holds in the rows with this label, where its name does not say. */
static wy_device device_of(const wy_row_devices *devices, const wy_power_column *power)
{
    wy_device device = {.part = power->part, .is_one_chip = power->is_one_chip};
    guint count = devices->labels->len;
    int last = count ? g_array_index(devices->labels, int, count - 1) : WY_NO_COLUMN;
    const char *label = last == devices->host ? "" : wy_table_text(devices->table, last);
    if (device.is_one_chip || devices->columns->powers->len > 1)
        return device;
    if (strcasestr(label, "cpu"))
        return (wy_device){.part = WY_CPU_PART, .is_one_chip = true};
    if (devices->are_gpus || strcasestr(label, "gpu") || (*label && device.part == WY_GPU_PART))
        return (wy_device){.part = WY_GPU_PART, .is_one_chip = true};
    return device;
}

static labelled *add_label(wy_row_devices *devices, GError **error)
{
    const GArray *powers = devices->columns->powers;
    int number = 0;
    for (guint i = 0; i < powers->len && number >= 0; i++) {
        const wy_power_column *power = &g_array_index(powers, wy_power_column, i);
        const char *heading = wy_table_names(devices->table)[power->column];
        g_autofree char *name = g_strconcat(heading, devices->label->len ? " of" : "", devices->label->str, NULL);
        g_autofree char *prefix = power->host_length ? g_strndup(heading, (gsize)power->host_length) : NULL;
        wy_device device = device_of(devices, power);
        device.name = name;
        device.host = devices->host == WY_NO_COLUMN ? prefix : wy_table_text(devices->table, devices->host);
        number = wy_power_log_add_device(devices->log, device, error);
    }
    if (number < 0)
        return wy_fail_in_row(error, devices->table);
    labelled *added = g_new(labelled, 1);
    *added = (labelled){number + 1 - (int)powers->len, -1};
    g_hash_table_insert(devices->by_label, g_strdup(devices->label->str), added);
    devices->only = devices->label->len ? NULL : added;
    return added;
}

static labelled *find_label(wy_row_devices *devices, GError **error)
{
    g_string_truncate(devices->label, 0);
    for (guint i = 0; i < devices->labels->len; i++) {
        int column = g_array_index(devices->labels, int, i);
        const char *cell = wy_table_text(devices->table, column);
        if (wy_table_is_missing(devices->table, column) || *cell == '[')
            return wy_fail_cell(error, devices->table, column,
                                "does not tell whose row this is; fill it in, or name another column with %s",
                                wy_setting(devices->columns->spec->lead, "device").text);
        g_string_append(g_string_append(devices->label, g_ascii_isdigit(*cell) ? " device " : " "), cell);
    }
    if (devices->gpus_in_turn > 1)
        g_string_append_printf(devices->label, " GPU %d", (int)(devices->rows % devices->gpus_in_turn));
    labelled *known = g_hash_table_lookup(devices->by_label, devices->label->str);
    return known ? known : add_label(devices, error);
}

int wy_row_devices_next(wy_row_devices *devices, int64_t *round, GError **error)
{
    labelled *found = devices->only ? devices->only : find_label(devices, error);
    if (!found)
        return -1;
    devices->rows++;
    devices->round += found->round == devices->round;
    *round = found->round = devices->round;
    return found->first_device;
}

void wy_row_devices_note(wy_row_devices *devices, int64_t time_us, double power_w)
{
    if (devices->gaps && devices->rows > 1)
        wy_gaps_add(devices->gaps, MAX(time_us - devices->last_us, 0));
    devices->last_us = time_us;
    if (!devices->log->is_assumed_one_gpu)
        return;
    double near_w = fabs(power_w - devices->recent_w[0]) / 2;
    for (int back = (int)MIN(devices->rows - 1, LARGEST_BURST); back >= 2; back--)
        devices->recurrences[back] += fabs(power_w - devices->recent_w[back - 1]) < near_w;
    memmove(devices->recent_w + 1, devices->recent_w, (LARGEST_BURST - 1) * sizeof power_w);
    devices->recent_w[0] = power_w;
}

static bool check_recurrences(const wy_row_devices *devices, GError **error)
{
    int gpus_in_turn = 0;
    double most = 0;
    for (int back = 2; back <= LARGEST_BURST && devices->rows - back >= FEWEST_COMPARED; back++) {
        /* Multiples of N recur as well as N does, so a longer round must do clearly better. */
        double share = (double)devices->recurrences[back] / (double)(devices->rows - back);
        if (share >= LEAST_RECURRING_SHARE && share > most * 1.1) {
            gpus_in_turn = back;
            most = share;
        }
    }
    return !gpus_in_turn ||
           wy_fail(error,
                   "%s: the rows have no index and their readings recur every %d rows, as those of %d GPUs "
                   "do; set %s to the GPUs of the whole job, even if that is 1, or add index to --query-gpu",
                   devices->log->name, gpus_in_turn, gpus_in_turn,
                   wy_setting(devices->columns->spec->lead, "gpus").text);
}

bool wy_row_devices_check(const wy_row_devices *devices, GError **error)
{
    const wy_trace_file *spec = devices->columns->spec;
    if (!devices->gaps || devices->columns->time == WY_NO_COLUMN)
        return true;
    wy_gap_total pauses = wy_gaps_above(devices->gaps, PAUSE_FACTOR * wy_histogram_quantile(devices->gaps, 0.4));
    int burst = (int)fmin(round((double)devices->rows / (pauses.count + 1)), LARGEST_BURST + 1);
    bool has_bursts = pauses.count >= 2 && burst >= 2 && burst <= LARGEST_BURST &&
                      pauses.sum_us >= LEAST_PAUSED_SHARE * wy_gaps_above(devices->gaps, 0).sum_us;
    if (!has_bursts || burst == devices->gpus_in_turn || spec->gpus == 1)
        return check_recurrences(devices, error);
    return wy_fail(
        error,
        "%s: the rows have no index and come in bursts of %d, as those of %d GPUs do; set %s to the GPUs of the "
        "whole job, or add index to --query-gpu",
        devices->log->name, burst, burst, wy_setting(spec->lead, "gpus").text);
}
