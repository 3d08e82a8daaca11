#include "workloads/traces/formats/columns.h"

#include <math.h>
#include <string.h>

#include "core/units.h"
#include "readers/excerpt.h"

enum { MOST_LISTED = 12 };

typedef bool column_test(const char *name);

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
        if (g_ascii_isdigit(at[3 + strspn(at + 3, "-_ :")]))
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

static bool is_named(const char *name)
{
    return *name;
}

static bool is_among(const GArray *columns, int column)
{
    for (guint i = 0; columns && i < columns->len; i++)
        if (g_array_index(columns, int, i) == column)
            return true;
    return false;
}

static GArray *select_columns(const char *const *names, column_test *fits, const GArray *taken)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; names[i]; i++)
        if (fits(names[i]) && !is_among(taken, i))
            g_array_append_val(found, i);
    return found;
}

/* Appends the column of that name; or else those that match it as a pattern, or have that name before their unit. */
static bool find_one(const char *const *names, const char *wanted, GArray *found, GError **error)
{
    int named = wy_column_among(names, wanted), matches = 0;
    bool is_pattern = named == WY_NO_COLUMN && strpbrk(wanted, "*?");
    wy_heading bare = wy_heading_split(wanted);
    for (int i = 0; names[i]; i++) {
        bool fits = named != WY_NO_COLUMN ? g_str_equal(names[i], names[named])
                    : is_pattern          ? g_pattern_match_simple(wanted, names[i])
                                          : !*bare.unit && *bare.stem && wy_heading_is(names[i], WY_NAMES(bare.stem));
        matches += fits;
        if (fits && !is_among(found, i))
            g_array_append_val(found, i);
    }
    if (matches > 1 && !is_pattern)
        return wy_fail(error, "%d columns are named \"%s\"; rename all but one", matches, wanted);
    if (matches || !error)
        return matches;
    g_autofree char *hint = wy_column_hint(names, wanted);
    return wy_fail(error, "there is no column \"%s\"; %s", wanted, hint);
}

GArray *wy_columns_find(const char *const *names, const char *const *wanted, GError **error)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(int));
    for (; wanted && *wanted; wanted++) {
        g_auto(GStrv) parts = g_strsplit(*wanted, ",", wy_column_among(names, *wanted) == WY_NO_COLUMN ? -1 : 1);
        for (char **part = parts; *part; part++)
            if (!find_one(names, g_strstrip(*part), found, error))
                return NULL;
    }
    return g_steal_pointer(&found);
}

static void *fail_to_choose(const wy_columns *columns, const char *const *names, const char *key, const GArray *likely,
                            GError **error)
{
    g_autoptr(GArray) all = select_columns(names, is_named, NULL);
    const GArray *choices = likely->len ? likely : all;
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < choices->len && i <= MOST_LISTED; i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "",
                               i < MOST_LISTED ? wy_excerpt_of(names[g_array_index(choices, int, i)]).text : "...");
    bool is_time = g_str_equal(key, "time");
    return wy_fail(error, "the header does not tell which column holds the %s; set %s to one of %s, or %s%s", key,
                   wy_setting(columns->spec->lead, key).text, list->str,
                   is_time ? "for rows without times set " : "to several that add up",
                   is_time ? wy_setting(columns->spec->lead, "interval").text : "");
}

static bool choose_time(wy_columns *columns, const char *const *names, GError **error)
{
    const wy_trace_file *spec = columns->spec;
    columns->time = WY_NO_COLUMN;
    if (spec->interval_s > 0)
        return true;
    if (columns->format == WY_DCGMI)
        return wy_fail(
            error, "dcgmi dmon writes no times; set %s to the delay that it ran with, which is 1s unless -d was given",
            wy_setting(spec->lead, "interval").text);
    g_autoptr(GArray) found = spec->source.time ? wy_columns_find(names, WY_NAMES(spec->source.time), error)
                                                : select_columns(names, wy_is_time_heading, NULL);
    if (!found)
        return false;
    int date = wy_column_among(names, "date");
    if (found->len == 2 && is_among(found, date) && is_among(found, wy_column_among(names, "time")))
        g_array_remove_index(found, g_array_index(found, int, 1) == date);
    if (found->len != 1)
        return fail_to_choose(columns, names, "time", found, error);
    columns->time = g_array_index(found, int, 0);
    return true;
}

/* NVIDIA's tools offer the same power in several forms, of which the first here is the sharpest. */
static GArray *find_nvidia_power(const char *const *names, const char *const *forms)
{
    GArray *found = NULL;
    for (; *forms && !found; forms++)
        found = wy_columns_find(names, WY_NAMES(*forms), NULL);
    return found;
}

/* One column; or a total beside its parts, of which the GPUs' is then added to `shares`; or a column for each chip. */
static GArray *guess_power(const wy_columns *columns, const char *const *names, GArray *shares, GError **error)
{
    g_autoptr(GArray) likely = select_columns(names, holds_power, shares);
    g_autoptr(GArray) chips = select_columns(names, is_chip_power, shares);
    if (likely->len == 1 || (likely->len && chips->len == likely->len))
        return g_steal_pointer(&likely);
    g_autoptr(GArray) wholes = select_columns(names, is_whole, shares), parts = select_columns(names, is_part, shares);
    if (wholes->len != 1 || parts->len + 1 != likely->len)
        return fail_to_choose(columns, names, "power", likely, error);
    g_autoptr(GArray) sums = select_columns(names, is_gpu_sum, NULL);
    if (!shares->len && sums->len == 1)
        g_array_append_vals(shares, sums->data, 1);
    return g_steal_pointer(&wholes);
}

static GArray *choose_power(const wy_columns *columns, const char *const *names, GArray *shares, GError **error)
{
    if (columns->spec->power)
        return wy_columns_find(names, columns->spec->power, error);
    GArray *found = NULL;
    if (columns->format == WY_NVIDIA_SMI)
        found = find_nvidia_power(names, WY_NAMES("power.draw.instant", "power.draw", "power.draw.average"));
    if (columns->format != WY_DCGMI)
        return found ? found : guess_power(columns, names, shares, error);
    found = find_nvidia_power(names, WY_NAMES("POWINST", "POWER"));
    return found ? found : wy_fail(error, "there is no column POWER or POWINST; run dcgmi dmon with -e 157, or -e 155");
}

static wy_power_column describe(const wy_columns *columns, const char *name, int column)
{
    const wy_trace_file *spec = columns->spec;
    int gpu_at = find_chip(name, "gpu"), cpu_at = find_chip(name, "cpu");
    wy_power_column power = {column, wy_power_unit_w(spec->unit ? spec->unit : wy_heading_split(name).unit),
                             .is_one_chip = gpu_at >= 0 || cpu_at >= 0};
    if (columns->format == WY_NVIDIA_SMI || columns->format == WY_DCGMI)
        return (wy_power_column){column, isnan(power.unit_w) ? 1 : power.unit_w, WY_GPU_PART, true};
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

static void tell_nvidia_smi(wy_columns *columns, const char *const *names)
{
    if (columns->format != WY_PLAIN_TABLE && columns->format != WY_NVIDIA_SMI)
        return;
    columns->format = WY_PLAIN_TABLE;
    for (; *names; names++)
        if (!g_ascii_strncasecmp(*names, "power.draw", strlen("power.draw")))
            columns->format = WY_NVIDIA_SMI;
}

bool wy_columns_choose(void *data, const char *const *names, GError **error)
{
    wy_columns *columns = data;
    if (columns->format == WY_WATTAMETER && !g_str_equal(names[0], "timestamp"))
        return wy_fail(error, "the header of a WattAMeter log starts with timestamp");
    tell_nvidia_smi(columns, names);
    g_autoptr(GArray) shares =
        choose_time(columns, names, error) ? wy_columns_find(names, columns->spec->gpu_power, error) : NULL;
    g_autoptr(GArray) powers = shares ? choose_power(columns, names, shares, error) : NULL;
    if (!powers)
        return false;
    if (!powers->len)
        return fail_to_choose(columns, names, "power", powers, error);
    if (is_among(powers, columns->time))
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
