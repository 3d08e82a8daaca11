#include "workloads/traces/formats/row_devices.h"

#include <string.h>

#include "core/units.h"
#include "workloads/traces/formats/turns.h"

typedef struct {
    int64_t round;
    int numbers[]; /* of its device in each power column */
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
    labelled *present;
    int64_t rows, round;

    /* For nvidia-smi rows without an index: */
    int gpus_in_turn; /* how many GPUs take turns; 0 in any other table */
    wy_turns *turns;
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
    bool has_host = false, has_device = false, has_cpus = false;
    for (guint i = 0; i < columns->powers->len; i++)
        has_cpus |= g_array_index(columns->powers, wy_power_column, i).part == WY_CPU_PART;
    if (columns->format == WY_DCGMI) /* Entity and ID */
        return g_array_append_vals(labels, (int[]){0, 1} + !has_cpus, 1 + has_cpus);
    for (int i = 0; names[i]; i++) {
        bool *has = names_host(names[i]) ? &has_host : &has_device;
        bool fits = has == &has_host || names_gpu(names[i]) || wy_heading_is(names[i], WY_NAMES("device", "deviceid"));
        if (fits && !*has && !*wy_heading_split(names[i]).unit && !is_read(columns, i) &&
            ((columns->format != WY_PLAIN_TABLE && columns->format != WY_WANDB) || wy_table_has_labels(table, i))) {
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
    devices->turns = devices->columns->time == WY_NO_COLUMN ? NULL : g_new0(wy_turns, 1);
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
    g_free(devices->turns);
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

bool wy_row_devices_add(wy_row_devices *devices, guint power, GError **error)
{
    const wy_power_column *column = &g_array_index(devices->columns->powers, wy_power_column, power);
    const char *heading = wy_table_names(devices->table)[column->column];
    g_autofree char *name = g_strconcat(heading, devices->label->len ? " of" : "", devices->label->str, NULL);
    g_autofree char *host =
        column->host_length ? g_strndup(heading + column->host_at, (gsize)column->host_length) : NULL;
    wy_device device = device_of(devices, column);
    device.name = name;
    device.host = devices->host == WY_NO_COLUMN ? host : wy_table_text(devices->table, devices->host);
    devices->present->numbers[power] = wy_power_log_add_device(devices->log, device, error);
    return devices->present->numbers[power] >= 0 || wy_fail_in_row(error, devices->table);
}

static labelled *add_label(wy_row_devices *devices)
{
    guint count = devices->columns->powers->len;
    labelled *added = g_malloc(sizeof *added + count * sizeof *added->numbers);
    added->round = -1;
    for (guint i = 0; i < count; i++)
        added->numbers[i] = -1;
    g_hash_table_insert(devices->by_label, g_strdup(devices->label->str), added);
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
    return known ? known : add_label(devices);
}

const int *wy_row_devices_next(wy_row_devices *devices, int64_t *round, GError **error)
{
    if (!devices->present || devices->label->len)
        devices->present = find_label(devices, error);
    if (!devices->present)
        return NULL;
    devices->rows++;
    devices->round += devices->present->round == devices->round;
    *round = devices->present->round = devices->round;
    return devices->present->numbers;
}

void wy_row_devices_note(wy_row_devices *devices, int64_t time_us, double power_w)
{
    if (devices->turns)
        wy_turns_note(devices->turns, time_us, power_w);
}

bool wy_row_devices_check(const wy_row_devices *devices, GError **error)
{
    return !devices->turns || wy_turns_check(devices->turns, devices->gpus_in_turn, devices->log, error);
}
