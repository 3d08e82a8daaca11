/* Reads what a log measured of each job: its mean power, its energy or its utilization. */
#include <inttypes.h>
#include <string.h>

#include "core/units.h"
#include "readers/excerpt.h"
#include "workloads/logs/row.h"

/* Slurm writes the largest 64-bit numbers for a failed counter. */
#define FAILED_COUNTER 1e18
#define MOST_NODE_W 1e9
/* Clocks and counters disagree a little, so busy jobs read slightly above 1. */
#define MOST_UTILIZATION 1.1

const char *const wy_log_energy_units[] = {"J", "kJ", "MJ", "Wh", "kWh", "MWh", NULL};
const char *const wy_log_share_units[] = {"share", "percent", NULL};

typedef struct {
    const char *name;
    double size;
} unit_row;

/* In W, J or parts of 1. NAN if the reading has no such unit. sacct ends an energy with K, M or G, by thousands. */
static double size_of(wy_log_field field, const char *unit, bool is_in_cell)
{
    static const unit_row energies[] = {{"K", 1e3},   {"M", 1e6},     {"G", 1e9},     {"T", 1e12},
                                        {"J", 1},     {"joules", 1},  {"kJ", 1e3},    {"MJ", 1e6},
                                        {"Wh", 3600}, {"kWh", 3.6e6}, {"MWh", 3.6e9}, {NULL, NAN}};
    static const unit_row shares[] = {{"share", 1}, {"%", 0.01}, {"percent", 0.01}, {"pct", 0.01}, {NULL, NAN}};
    if (field == WY_LOG_NODE_W)
        return wy_power_unit_w(unit);
    if (field == WY_LOG_ENERGY && g_str_equal(unit, "mJ"))
        return 1e-3;
    const unit_row *row = field == WY_LOG_UTILIZATION ? shares : energies + (is_in_cell ? 0 : 4);
    while (row->name && g_ascii_strcasecmp(row->name, unit))
        row++;
    return row->size;
}

/* The last word of the heading that is a unit of the field, as in "kW per node" or "energy_kwh"; 1 without any. */
static double unit_in_heading(wy_log_field field, const char *heading)
{
    double unit = field == WY_LOG_UTILIZATION && strchr(heading, '%') ? 0.01 : 1;
    g_auto(GStrv) words = g_strsplit_set(heading, "_ ./-()[]", -1);
    for (char **word = words; *word; word++)
        if (!isnan(size_of(field, *word, false)))
            unit = size_of(field, *word, false);
    return unit;
}

static int find_unnamed(const wy_log_row *row, wy_log_field field)
{
    const char *const *stated = row->spec->columns, *const *names = wy_table_names(row->table);
    if (field == WY_LOG_UTILIZATION ? stated[field] != NULL : stated[WY_LOG_NODE_W] || stated[WY_LOG_ENERGY])
        return WY_NO_COLUMN;
    const char *pattern = field == WY_LOG_NODE_W   ? "^(?!.*(cap|limit|energy|hour)).*(power|watt|node_?k?w$)"
                          : field == WY_LOG_ENERGY ? "energy|joule|(^|[^a-z])[km]?wh($|[^a-z])"
                                                   : "^(?!.*mem).*(util|cpu_?(share|eff))";
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
    for (int column = 0; names[column]; column++)
        if (g_regex_match(regex, names[column], 0, NULL))
            return column;
    return WY_NO_COLUMN;
}

bool wy_log_find_readings(wy_log_row *row)
{
    bool has_any = false;
    for (wy_log_field field = WY_LOG_NODE_W; field < WY_LOG_FIELDS; field++) {
        row->readings[field].unnamed = find_unnamed(row, field);
        row->has_readings |= row->readings[field].unnamed != WY_NO_COLUMN || wy_log_has(&row->columns, field);
        if (!wy_log_has(&row->columns, field))
            continue;
        has_any = true;
        const char *stated = row->spec->reading_units[field];
        row->readings[field].unit = stated ? size_of(field, stated, false)
                                           : unit_in_heading(field, wy_table_names(row->table)[row->columns.at[field]]);
    }
    return has_any;
}

/* Leaves `value` alone if the row has none. */
static bool read_value(wy_log_row *row, wy_log_field field, double *value, GError **error)
{
    int column = row->columns.at[field], unnamed = row->readings[field].unnamed;
    if (unnamed != WY_NO_COLUMN && strpbrk(wy_table_text(row->table, unnamed), "123456789"))
        row->readings[field].unnamed_has_values = true;
    if (column == WY_NO_COLUMN || wy_log_is_missing(row, field))
        return true;
    const char *unit;
    if (!wy_table_quantity(row->table, column, value, &unit, error))
        return false;
    *value *= *unit ? size_of(field, unit, true) : row->readings[field].unit;
    return *value >= 0 ||
           wy_fail_cell(error, row->table, column, "%s; fix the cell, or empty it if nothing was measured",
                        *value < 0 ? "is negative" : "has a unit that does not suit it");
}

bool wy_log_read_reading(wy_log_row *row, wy_log_entry *entry, GError **error)
{
    double node_w = 0, energy_j = 0, utilization = NAN;
    if (!read_value(row, WY_LOG_NODE_W, &node_w, error) || !read_value(row, WY_LOG_ENERGY, &energy_j, error) ||
        !read_value(row, WY_LOG_UTILIZATION, &utilization, error))
        return false;
    if (node_w > MOST_NODE_W)
        return wy_fail_cell(error, row->table, row->columns.at[WY_LOG_NODE_W],
                            "is more than any node draws; fix the cell, or set jobs.log.units.node_w");
    if (utilization > MOST_UTILIZATION)
        return wy_fail_cell(
            error, row->table, row->columns.at[WY_LOG_UTILIZATION],
            "is no utilization from 0 to 1; fix the cell, or set jobs.log.units.utilization to percent");
    row->stats.over_full_use += utilization > 1;
    bool has_energy = energy_j < FAILED_COUNTER && entry->runtime_s > 0;
    entry->reading = (wy_log_reading){(float)node_w, has_energy ? (float)(energy_j / MAX(entry->runtime_s, 0.1)) : 0,
                                      utilization > 1 ? 1 : (float)utilization};
    return true;
}

void wy_log_check_readings(const wy_log_row *row)
{
    static const char *const meanings[WY_LOG_FIELDS][2] = {
        [WY_LOG_NODE_W] = {"node_w", "each job's mean power a node"},
        [WY_LOG_ENERGY] = {"energy", "each job's energy"},
        [WY_LOG_UTILIZATION] = {"utilization", "each job's utilization"},
    };
    for (wy_log_field field = WY_LOG_NODE_W; field < WY_LOG_FIELDS; field++) {
        if (!row->readings[field].unnamed_has_values)
            continue;
        wy_excerpt name = wy_excerpt_of(wy_table_names(row->table)[row->readings[field].unnamed]);
        wy_log_warn(row,
                    "column \"%s\" is not used; if it holds %s, set jobs.log.columns.%s to %s, and otherwise to none",
                    name.text, meanings[field][1], meanings[field][0], name.text);
    }
    if (row->stats.over_full_use)
        wy_log_warn(row, "%" PRId64 " jobs have a utilization a little above 1, which counts as 1",
                    row->stats.over_full_use);
}
