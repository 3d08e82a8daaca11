#include "workloads/traces/formats/columns.h"

#include <math.h>
#include <string.h>

#include "core/units.h"
#include "readers/excerpt.h"
#include "workloads/traces/formats/wandb.h"

enum { MOST_SHOWN = 3 };

static bool holds_power(const char *name)
{
    wy_heading heading = wy_heading_split(name);
    return (!isnan(wy_power_unit_w(heading.unit)) || strstr(heading.stem, "power")) && !strstr(heading.stem, "limit");
}

/* Where the name has `chip` and then a number, as in gpu-0, GPU 3 or gpu0_power; otherwise -1. */
static int find_chip(const char *name, const char *chip)
{
    int found = -1;
    for (const char *at = name; (at = strcasestr(at, chip)); at++)
        if (g_ascii_isdigit(at[3 + strspn(at + 3, "-_ :.")]))
            found = (int)(at - name);
    return found;
}

static bool is_chip(const char *name)
{
    return find_chip(name, "gpu") >= 0 || find_chip(name, "cpu") >= 0;
}

static bool is_whole(const char *name)
{
    return holds_power(name) && wy_heading_is(name, WY_NAMES("total", "totalpower", "powertotal", "power"));
}

static bool is_gpu_sum(const char *name)
{
    return holds_power(name) &&
           wy_heading_is(name, WY_NAMES("gpu", "gpus", "gpupower", "gpusum", "gputotal", "totalgpu"));
}

static bool is_part(const char *name)
{
    return holds_power(name) && (strcasestr(name, "gpu") || strcasestr(name, "cpu"));
}

static bool is_chip_power(const char *name)
{
    return holds_power(name) && is_chip(name);
}

/* The first of the `forms` that is there, or NULL. */
static GArray *find_first(const char *const *names, const char *const *forms)
{
    GArray *found = NULL;
    for (; *forms && !found; forms++)
        found = wy_columns_find(names, WY_NAMES(*forms), NULL);
    return found;
}

static GArray *guess_time(const wy_columns *columns, const char *const *names)
{
    GArray *found = columns->format == WY_WANDB
                        ? find_first(names, WY_NAMES("_timestamp", "_runtime", "Wall Time", "Relative Time (Process)",
                                                     "Relative Time (Wall)"))
                        : NULL;
    return found ? found : wy_columns_select(names, wy_is_time_heading, NULL);
}

static bool choose_time(wy_columns *columns, const char *const *names, GError **error)
{
    const wy_trace_file *spec = columns->spec;
    columns->time = WY_NO_COLUMN;
    if (spec->interval_s > 0)
        return true;
    if (columns->format == WY_DCGMI || (columns->format == WY_DMON && !g_str_equal(names[0], "time")))
        return wy_fail(error,
                       "%s writes no times; set %s to the recording's true length divided by its rounds of readings, "
                       "which is a little more than the delay that it ran with (1s unless -d was given)",
                       columns->format == WY_DCGMI ? "dcgmi dmon" : "without -o DT, nvidia-smi dmon",
                       wy_setting(spec->lead, "interval").text);
    g_autoptr(GArray) found =
        spec->source.time ? wy_columns_find(names, WY_NAMES(spec->source.time), error) : guess_time(columns, names);
    if (!found)
        return false;
    int date = wy_column_among(names, "date");
    if (found->len == 2 && wy_columns_have(found, date) && wy_columns_have(found, wy_column_among(names, "time")))
        g_array_remove_index(found, g_array_index(found, int, 1) == date);
    if (found->len != 1)
        return wy_fail_to_choose(columns->spec->lead, names, "time", found, error);
    columns->time = g_array_index(found, int, 0);
    return true;
}

/* One column; or a total beside its parts, of which the GPUs' is then added to `shares`; or a column for each chip. */
static GArray *guess_power(const wy_columns *columns, const char *const *names, GArray *shares, GError **error)
{
    g_autoptr(GArray) likely = wy_columns_select(names, holds_power, shares);
    g_autoptr(GArray) chips = wy_columns_select(names, is_chip_power, shares);
    if (likely->len == 1 || (likely->len && chips->len == likely->len))
        return g_steal_pointer(&likely);
    g_autoptr(GArray) wholes = wy_columns_select(names, is_whole, shares),
                      parts = wy_columns_select(names, is_part, shares);
    if (wholes->len != 1 || parts->len + 1 != likely->len)
        return wy_fail_to_choose(columns->spec->lead, names, "power", likely, error);
    g_autoptr(GArray) sums = wy_columns_select(names, is_gpu_sum, NULL);
    if (!shares->len && sums->len == 1)
        g_array_append_vals(shares, sums->data, 1);
    return g_steal_pointer(&wholes);
}

/* NVIDIA's tools offer the same power in several forms, of which the first here is the sharpest. */
static GArray *choose_power(const wy_columns *columns, const char *const *names, GArray *shares, GError **error)
{
    const char *const *stated = columns->spec->power;
    if (stated)
        return (columns->format == WY_WANDB ? wy_wandb_find_power : wy_columns_find)(names, stated, error);
    GArray *found = NULL;
    switch (columns->format) {
    case WY_WANDB:
        return wy_wandb_guess_power(columns->spec->lead, names, error);
    case WY_DCGMI:
        found = find_first(names, WY_NAMES("POWINST", "POWER"));
        return found ? found
                     : wy_fail(error, "there is no column POWER or POWINST; run dcgmi dmon with -e 157, or -e 155");
    case WY_DMON:
        found = find_first(names, WY_NAMES("pwr"));
        return found ? found : wy_fail(error, "there is no column pwr; run nvidia-smi dmon with -s p");
    case WY_NVIDIA_SMI:
        found = find_first(names, WY_NAMES("power.draw.instant", "power.draw", "power.draw.average"));
        break;
    default:
        break;
    }
    return found ? found : guess_power(columns, names, shares, error);
}

/* Whether each power in the format is one chip's, and in watts unless it says otherwise. */
static bool is_of_chips(const wy_columns *columns)
{
    return columns->format != WY_PLAIN_TABLE && columns->format != WY_WATTAMETER;
}

static double own_unit_w(const wy_columns *columns, const char *name)
{
    double unit_w = wy_power_unit_w(wy_heading_split(name).unit);
    return isnan(unit_w) && is_of_chips(columns) ? 1 : unit_w;
}

static wy_power_column describe(const wy_columns *columns, const char *name, int column)
{
    const char *stated = columns->spec->unit;
    int gpu_at = find_chip(name, "gpu"), cpu_at = find_chip(name, "cpu");
    wy_power_column power = {column, stated ? wy_power_unit_w(stated) : own_unit_w(columns, name),
                             .is_one_chip = is_of_chips(columns) || gpu_at >= 0 || cpu_at >= 0};
    if (is_of_chips(columns)) {
        wy_wandb_name parts = wy_wandb_name_of(name);
        power.part = columns->format == WY_DCGMI && g_str_has_prefix(name, "CPU") ? WY_CPU_PART : WY_GPU_PART;
        power.host_at = parts.label_at;
        power.host_length = parts.label_at ? (int)strlen(name) - parts.label_at : parts.run_length;
        return power;
    }
    if (power.is_one_chip)
        power.part = gpu_at > cpu_at ? WY_GPU_PART : WY_CPU_PART;
    else if (is_gpu_sum(name))
        power.part = WY_GPU_PART;
    power.host_length = power.part == WY_GPU_PART ? MAX(gpu_at, 0) : 0;
    return power;
}

/* WattAMeter may give a chip's power twice: as read, and from its energy counter. */
static bool repeats_chip(const wy_columns *columns, const char *const *names, int column)
{
    for (guint i = 0; columns->format == WY_WATTAMETER && !columns->spec->power && i < columns->powers->len; i++)
        if (wy_heading_is(names[g_array_index(columns->powers, wy_power_column, i).column],
                          WY_NAMES(wy_heading_split(names[column]).stem)))
            return true;
    return false;
}

/* The GPUs' share has the unit of the power, unless its name gives a different one. */
static void add_shares(wy_columns *columns, const char *const *names, const GArray *shares)
{
    wy_power_column first = g_array_index(columns->powers, wy_power_column, 0);
    double first_headed_w = wy_power_unit_w(wy_heading_split(names[first.column]).unit);
    for (guint i = 0; i < shares->len; i++) {
        int column = g_array_index(shares, int, i);
        double headed_w = wy_power_unit_w(wy_heading_split(names[column]).unit);
        wy_power_column share = describe(columns, names[column], column);
        share.unit_w = isnan(headed_w) || headed_w == first_headed_w ? first.unit_w : headed_w;
        share.part = WY_GPU_SHARE;
        g_array_append_val(columns->powers, share);
    }
}

static void tell_format(wy_columns *columns, const char *const *names)
{
    if (columns->format != WY_PLAIN_TABLE && columns->format != WY_NVIDIA_SMI && columns->format != WY_WANDB)
        return;
    columns->format = WY_PLAIN_TABLE;
    for (; *names; names++)
        if (!g_ascii_strncasecmp(*names, "power.draw", strlen("power.draw")))
            columns->format = WY_NVIDIA_SMI;
        else if (wy_wandb_name_of(*names).is_power)
            columns->format = WY_WANDB;
}

bool wy_columns_choose(void *data, const char *const *names, GError **error)
{
    wy_columns *columns = data;
    if (columns->format == WY_WATTAMETER && !g_str_equal(names[0], "timestamp"))
        return wy_fail(error, "the header of a WattAMeter log starts with timestamp");
    tell_format(columns, names);
    g_autoptr(GArray) shares =
        choose_time(columns, names, error) ? wy_columns_find(names, columns->spec->gpu_power, error) : NULL;
    g_autoptr(GArray) powers = shares ? choose_power(columns, names, shares, error) : NULL;
    if (!powers)
        return false;
    if (!powers->len)
        return wy_fail_to_choose(columns->spec->lead, names, "power", powers, error);
    if (wy_columns_have(powers, columns->time))
        return wy_fail(error, "column \"%s\" cannot hold both time and power; name a column for each",
                       wy_excerpt_of(names[columns->time]).text);

    g_array_set_size(columns->powers, 0);
    columns->holds_means = false;
    for (guint i = 0; i < powers->len; i++) {
        int column = g_array_index(powers, int, i);
        wy_power_column power = describe(columns, names[column], column);
        columns->holds_means |=
            columns->format != WY_PLAIN_TABLE && power.part == WY_GPU_PART && !strcasestr(names[column], "inst");
        if (shares->len && power.part == WY_GPU_PART)
            power.part = WY_ANY_PART; /* or its power would count twice in the GPUs' */
        if (!repeats_chip(columns, names, column))
            g_array_append_val(columns->powers, power);
    }
    add_shares(columns, names, shares);
    return true;
}

static char *list_columns(const GArray *powers, const char *const *names)
{
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < powers->len; i++) {
        const wy_power_column *power = &g_array_index(powers, wy_power_column, i);
        const char *joint =
            power->part == WY_GPU_SHARE && i && power[-1].part != WY_GPU_SHARE ? ", of which GPUs " : " + ";
        if (i < MOST_SHOWN || i + 1 == powers->len)
            g_string_append_printf(list, "%s%s", i ? joint : "", wy_excerpt_of(names[power->column]).text);
        else if (i == MOST_SHOWN)
            g_string_append(list, " + ...");
    }
    return g_string_free(list, FALSE);
}

void wy_columns_note(const wy_columns *columns, const char *const *names, wy_power_log *log)
{
    log->format = columns->format;
    log->uses |= WY_USES_COLUMNS | WY_USES_POWER | WY_USES_DEVICE;
    log->holds_means = columns->holds_means;
    log->columns = list_columns(columns->powers, names);
    guint gpus = 0, logged = 0;
    for (guint i = 0; i < columns->powers->len; i++) {
        const wy_power_column *power = &g_array_index(columns->powers, wy_power_column, i);
        gpus += power->part == WY_GPU_PART;
        if (power->part != WY_GPU_SHARE)
            wy_power_log_unit_w(log, own_unit_w(columns, names[power->column]));
    }
    if (columns->format == WY_DCGMI && !log->spec->power && wy_column_among(names, "CPUPU") != WY_NO_COLUMN)
        wy_power_log_warn(log, "its CPUs' power is left out; to add it, set %s to %s,CPUPU",
                          wy_setting(log->spec->lead, "power").text, log->columns);
    for (; columns->format == WY_WANDB && *names; names++)
        logged += wy_is_wandb_gpu(*names);
    if (gpus < logged)
        wy_power_log_warn(log, "it is read from %u of the %u GPUs that its file has, as %s says", gpus, logged,
                          wy_setting(log->spec->lead, "power").text);
}
