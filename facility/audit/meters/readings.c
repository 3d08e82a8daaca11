/* From files to each meter's mean in each interval. */
#include <math.h>

#include "core/statistics.h"
#include "facility/audit/meters/meter_units.h"
#include "facility/audit/meters/state.h"
#include "readers/series/intervals.h"

static wy_file_keys source_of(const wy_audit *audit, const wy_meter *meter)
{
    const wy_file_keys *own = &meter->keys->source, *top = &audit->keys->source;
    bool shares_file = !own->file || !top->file || g_str_equal(own->file, top->file);
    wy_file_keys source = wy_file_keys_within(*own, NULL, audit->zone);
    source.file = own->file ? own->file : top->file;
    source.sheet = own->sheet || !shares_file ? own->sheet : top->sheet;
    source.where = own->where || !shares_file ? own->where : top->where;
    source.time = own->time ? own->time : top->time;
    source.id_column = own->id_column ? own->id_column : top->id_column;
    source.date_order = own->date_order >= 0 ? own->date_order : top->date_order;
    source.stamps = own->stamps >= 0 ? own->stamps : top->stamps;
    source.step = own->step != WY_UNSET ? own->step : top->step;
    return source;
}

static bool are_read_together(const wy_file_keys *a, const wy_file_keys *b)
{
    return !g_strcmp0(a->file, b->file) && !g_strcmp0(a->time, b->time) && !g_strcmp0(a->id_column, b->id_column) &&
           !a->timezone == !b->timezone && g_str_equal(wy_zone_name(a->timezone), wy_zone_name(b->timezone)) &&
           !g_strcmp0(a->sheet, b->sheet) && a->where == b->where && a->date_order == b->date_order &&
           a->step == b->step;
}

static bool describe_column(const wy_audit *audit, const wy_meter *meter, wy_interval_column *column, GError **error)
{
    const wy_meter_keys *keys = meter->keys;
    *column =
        (wy_interval_column){keys->column, meter->name, wy_metered_quantities, .id = keys->id ? keys->id : meter->name};
    if (keys->id && !source_of(audit, meter).id_column)
        return wy_fail_at(error, wy_yaml_get(keys->node, "id"),
                          "%s has an id; set id_column to the column that holds it", meter->name);
    column->unit = keys->unit ? wy_interval_unit(column, keys->unit) : NULL;
    if (keys->unit && !column->unit)
        return wy_fail_at(error, wy_yaml_get(keys->node, "unit"), "\"%s\" is no unit; choose " WY_METER_UNIT_LIST,
                          keys->unit);
    if (keys->estimated) {
        const char **flags = g_new0(const char *, keys->estimated->values.count + 1);
        for (size_t i = 0; i < keys->estimated->values.count; i++)
            flags[i] = wy_item(keys->estimated->values, const char *, i);
        g_ptr_array_add(audit->memory, (void *)flags);
        column->flag_column = keys->estimated->column;
        column->flags = flags;
    }
    return true;
}

static bool settle_kind(wy_meter *meter, const wy_unit *unit, GError **error)
{
    static const wy_meter_kind of_role[] = {[WY_FACILITY_ROLE] = WY_ELECTRIC_METER, [WY_IT_ROLE] = WY_ELECTRIC_METER,
                                            [WY_COOLING_ROLE] = WY_ELECTRIC_METER,  [WY_FLOW_ROLE] = WY_FLOW_METER,
                                            [WY_SUPPLY_ROLE] = WY_THERMOMETER,      [WY_RETURN_ROLE] = WY_THERMOMETER,
                                            [WY_WATER_ROLE] = WY_WATER_METER,       [WY_LOAD_ROLE] = WY_HEAT_METER};
    const wy_meter_keys *keys = meter->keys;
    wy_meter_kind natural = wy_kind_of_unit(unit);
    meter->kind = keys->kind >= 0 ? (wy_meter_kind)keys->kind : meter->role ? of_role[meter->role] : natural;
    const char *kind = wy_meter_kind_names[meter->kind];
    if (meter->role && meter->kind != of_role[meter->role])
        return wy_fail_at(error, keys->node, "%s has kind: %s, but role: %s needs kind: %s", meter->name, kind,
                          wy_meter_role_names[meter->role], wy_meter_kind_names[of_role[meter->role]]);
    if (meter->kind != natural && !(natural == WY_ELECTRIC_METER && meter->kind == WY_HEAT_METER) &&
        !(natural == WY_FLOW_METER && meter->kind == WY_WATER_METER))
        return wy_fail_at(error, keys->node, "%s reads in %s, which no %s meter does; check its column, unit and role",
                          meter->name, unit->name, kind);
    if (keys->source.is_register && !unit->is_amount)
        return wy_fail_at(error, keys->node, "%s reads in %s, which no register does; set a unit such as kWh",
                          meter->name, unit->name);
    return true;
}

static bool read_changes(const wy_audit *audit, wy_meter *meter, GError **error)
{
    wy_items changes = meter->keys->changes;
    meter->changes = g_new0(wy_meter_change, changes.count + 1);
    g_ptr_array_add(audit->memory, meter->changes);
    for (size_t i = 0; i < changes.count; i++) {
        wy_meter_change *change = &meter->changes[i];
        if (!wy_audit_time(audit, wy_yaml_get(wy_yaml_at(changes.node, i), "date"), &change->utc, error))
            return false;
        change->has_time = wy_civil_at(audit->zone, change->utc).time_of_day > 0;
    }
    return true;
}

/* Read as the use of an interval, a running total would give an absurd energy. */
static void warn_of_a_total(const wy_audit *audit, const wy_meter *meter)
{
    if (wy_keeps_rising(meter->readings.values, meter->readings.count))
        wy_result_warn(audit->result, "%s keeps rising; if it is a running total, add `register: true`", meter->name);
}

static void fill_gaps(const wy_meter *meter)
{
    const wy_channel *readings = &meter->readings;
    double *values = readings->values;
    for (size_t after = 0, first = 0; after < readings->count; after++) {
        if (isnan(values[after]))
            continue;
        if (first && readings->edges[after] - readings->edges[first] <= meter->keys->interpolate)
            for (size_t i = first; i < after; i++) {
                values[i] = values[i - 1] + (values[after] - values[i - 1]) / (double)(after - i + 1);
                meter->is_estimated[i] = true;
            }
        first = after + 1;
    }
}

static bool convert(const wy_audit *audit, const wy_meter *meter, const wy_unit *unit, GError **error)
{
    const wy_meter_keys *keys = meter->keys;
    const wy_channel *readings = &meter->readings;
    for (size_t mark = 0; mark < keys->missing.count; mark++)
        for (size_t i = 0; i < readings->count + keys->source.is_register; i++)
            if (readings->values[i] == wy_item(keys->missing, double, mark))
                readings->values[i] = NAN;
    wy_register totals = {readings->count,       readings->edges, readings->values,    meter->is_estimated,
                          keys->source.rollover, meter->changes,  keys->changes.count, meter->events};
    if (keys->source.is_register && !wy_register_to_rates(&totals, error))
        return false;
    bool is_per_interval = unit->is_amount && !keys->source.is_register;
    if (is_per_interval)
        warn_of_a_total(audit, meter);
    double zero = wy_unit_zero(unit),
           gain = unit->size * (isnan(keys->source.multiplier) ? 1 : keys->source.multiplier);
    for (size_t i = 0; i < readings->count; i++)
        readings->values[i] =
            (readings->values[i] - zero) * gain / (is_per_interval ? wy_hours(wy_channel_ticks(readings, i)) : 1);
    if (keys->interpolate > 0)
        fill_gaps(meter);
    return true;
}

static bool take_column(const wy_audit *audit, wy_meter *meter, const wy_intervals *intervals,
                        const wy_interval_column *column, GError **error)
{
    if (!column->unit)
        return wy_fail_at(error, meter->keys->node,
                          "the file does not tell the unit of %s; set its unit to " WY_METER_UNIT_LIST, meter->name);
    if (!settle_kind(meter, column->unit, error) || !read_changes(audit, meter, error))
        return false;
    wy_file_keys source = source_of(audit, meter);
    bool is_register = meter->keys->source.is_register;
    bool is_at_end = !is_register && wy_intervals_end_at_times(intervals, source.stamps);
    /* Where no period is stated, the spare time on either side is an edge only if a row's interval reaches it. */
    size_t first = audit->start_utc == -WY_NEVER && !is_at_end;
    size_t spare = audit->end_utc == WY_NEVER && (is_at_end || is_register);
    if (intervals->count < first + spare + 2)
        return wy_fail_at(error, meter->keys->node,
                          "%s has no whole interval in %s; check start and end, and that a register has two readings",
                          meter->name, source.file);
    g_assert(intervals->times);
    meter->readings = (wy_channel){intervals->count - first - spare - 1, intervals->times + first,
                                   column->values + first + is_at_end};
    meter->is_estimated = column->is_flagged + first + is_at_end;
    meter->step_text = intervals->step;
    const wy_unit *headed = column->heading ? wy_interval_unit(column, column->heading) : NULL;
    if (headed && headed != column->unit)
        wy_result_warn(audit->result, "%s is read in %s, as its unit says, but its column is headed \"%s\"",
                       meter->name, column->unit->name, column->heading);
    return convert(audit, meter, column->unit, error);
}

/* Reads the file of `lead` for it and for each later meter that is in it. */
static bool read_file(wy_audit *audit, wy_meter *lead, GError **error)
{
    wy_file_keys source = source_of(audit, lead);
    if (!source.file)
        return wy_fail_at(error, lead->keys->node, "%s has no file; set `file` there, or at the top for all",
                          lead->name);

    g_autofree wy_interval_column *columns = g_new(wy_interval_column, audit->count);
    g_autoptr(GPtrArray) meters = g_ptr_array_new();
    wy_interval_file file = {source, WY_ANY_TIMES, audit->start_utc, audit->end_utc, columns, .notes = audit->result};
    for (wy_meter *meter = lead; meter < audit->meters + audit->count; meter++) {
        wy_file_keys other = source_of(audit, meter);
        if (!are_read_together(&source, &other) ||
            (source.id_column && meter->keys->source.is_register != lead->keys->source.is_register))
            continue;
        if (!describe_column(audit, meter, &columns[file.column_count++], error))
            return false;
        g_ptr_array_add(meters, meter);
        file.spacing = meter->keys->source.is_register ? file.spacing : WY_CALENDAR_TIMES;
    }

    g_autofree wy_intervals *grids = g_new0(wy_intervals, meters->len);
    g_autofree char *sha256 = NULL;
    bool is_read = wy_intervals_read(&file, grids, &sha256, error);
    for (guint i = 0; i < meters->len; i++) {
        g_ptr_array_add(audit->memory, columns[i].heading);
        g_ptr_array_add(audit->memory, columns[i].values);
        g_ptr_array_add(audit->memory, columns[i].is_flagged);
        g_ptr_array_add(audit->memory, grids[i].times);
        is_read = is_read && take_column(audit, meters->pdata[i], &grids[grids[i].times ? i : 0], &columns[i], error);
    }
    g_autofree char *name = g_strconcat("meters.", lead->name, NULL);
    if (is_read)
        wy_result_add_source(audit->result,
                             (wy_source){meters->len > 1 ? "meters" : name, source.file, sha256, "user"});
    return is_read;
}

bool wy_audit_read_files(wy_audit *audit, GError **error)
{
    for (size_t i = 0; i < audit->count; i++)
        if (!audit->meters[i].readings.edges && !read_file(audit, &audit->meters[i], error))
            return false;
    for (const wy_meter *meter = audit->meters; meter < audit->meters + audit->count; meter++)
        if (meter->parent && (meter->kind != WY_ELECTRIC_METER || meter->parent->kind != WY_ELECTRIC_METER))
            return wy_fail_at(error, wy_yaml_get(meter->keys->node, "parent"),
                              "%s and %s are not both electric meters; remove the parent, or check their units",
                              meter->name, meter->parent->name);
    return true;
}
