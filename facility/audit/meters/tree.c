/* The keys of a meter tree, and whether its meters fit together. */
#include "facility/audit/meters/state.h"

enum { MOST_METERS = 1000, MOST_CHANGES = 1000, MOST_MARKS = 32 };

#define SOURCE_KEYS(owner) \
    {WY_OWN_FILE_KEY(owner, source), "A table of times and readings."}, \
    { \
        WY_INCLUDE_FILE_KEYS(owner, source, "time", "id_column", "timezone", "date_order", "stamps", "step") \
    }

static const wy_section loss_section = {
    sizeof(wy_loss_keys),
    (const wy_key[]){
        {WY_KEY(wy_loss_keys, min, FRACTION), "The least share.", .max = 1, .fallback = "0"},
        {WY_KEY(wy_loss_keys, max, FRACTION), "The most share.", .max = 1, .required = true},
        {0},
    },
    .shorthand = "max"};

static const wy_section flag_section = {
    sizeof(wy_flag_keys),
    (const wy_key[]){
        {WY_KEY(wy_flag_keys, column, TEXT), "The column that tells each reading's quality.", .required = true},
        {WY_KEY(wy_flag_keys, values, TEXT), "The cells that mean estimated.", WY_LIST_OF,
         .fallback = "[E, estimated, \"1\", \"true\", \"yes\"]"},
        {0},
    },
    .shorthand = "column"};

static const wy_section change_section = {
    sizeof(wy_change_keys), (const wy_key[]){
                                {WY_KEY(wy_change_keys, date, TEXT), "When it was changed.", .required = true},
                                {WY_KEY(wy_change_keys, note, TEXT), "What was changed.", .required = true},
                                {0},
                            }};

static const wy_section meter_section = {
    sizeof(wy_meter_keys),
    (const wy_key[]){
        SOURCE_KEYS(wy_meter_keys),
        {WY_KEY(wy_meter_keys, column, TEXT), "The name of its column, or its number from 1."},
        {WY_KEY(wy_meter_keys, id, TEXT), "What id_column calls it, if not its name."},
        {WY_KEY(wy_meter_keys, unit, TEXT), "The unit of its readings."},
        {WY_INCLUDE(wy_meter_keys, source, wy_file_key_table, "register", "rollover", "multiplier")},
        {WY_KEY(wy_meter_keys, missing, NUMBER), "Readings that mean no reading, such as -9999.", WY_LIST_OF},
        {WY_KEY(wy_meter_keys, estimated, SECTION), "What marks a reading as estimated.", .section = &flag_section},
        {WY_KEY(wy_meter_keys, interpolate, DURATION), "The longest gap to fill with a straight line."},
        {WY_KEY(wy_meter_keys, parent, TEXT), "The electric meter above it."},
        {WY_KEY(wy_meter_keys, loss, SECTION), "The share of its reading that its children do not see.",
         .section = &loss_section},
        {WY_KEY(wy_meter_keys, tolerance, FRACTION), "Its own tolerance as a parent.", .max = 0.4},
        {WY_KEY(wy_meter_keys, level, CHOICE), "Its level.", .choices = wy_meter_level_names},
        {WY_KEY(wy_meter_keys, kind, CHOICE), "What it measures.", .choices = wy_meter_kind_names},
        {WY_KEY(wy_meter_keys, role, CHOICE), "Its term in a formula.", .choices = wy_meter_role_names},
        {WY_KEY(wy_meter_keys, loop, TEXT), "What joins a flow meter to its two thermometers."},
        {WY_KEY(wy_meter_keys, category, INTEGER), "The PUE category of an IT meter's place.", .min = 1, .max = 3},
        {WY_KEY(wy_meter_keys, location, TEXT), "Where it sits."},
        {WY_KEY(wy_meter_keys, accuracy, FRACTION), "Its greatest error, as a share of its reading.", .max = 0.09},
        {WY_KEY(wy_meter_keys, accuracy_k, NUMBER), "A thermometer's greatest error.", .unit = "K", .max = 10},
        {WY_KEY(wy_meter_keys, calibrated, TEXT), "The date of its last calibration."},
        {WY_KEY(wy_meter_keys, changes, SECTION), "When it was replaced or moved.", WY_LIST_OF,
         .section = &change_section},
        {0},
    },
    .shorthand = "column"};

const wy_section wy_meter_tree_section = {
    sizeof(wy_tree_keys),
    (const wy_key[]){
        SOURCE_KEYS(wy_tree_keys),
        {WY_KEY(wy_tree_keys, start, TEXT), "The local date, or date and time, from which to check."},
        {WY_KEY(wy_tree_keys, end, TEXT), "The same for the end, which is exclusive."},
        {WY_KEY(wy_tree_keys, tolerance, FRACTION), "How far a parent and its children may differ.", .max = 0.4,
         .fallback = "0.01"},
        {WY_KEY(wy_tree_keys, window, DURATION), "The time over which they are compared.", .min = WY_SECOND,
         .max = 366 * WY_DAY, .fallback = "1h"},
        {WY_KEY(wy_tree_keys, max_missing, FRACTION), "The share of a meter's intervals that may be missing.",
         .max = 1},
        {WY_KEY(wy_tree_keys, meters, SECTION), "Each meter by name, such as `main: {column: kW}`.", WY_MAP_OF,
         .required = true, .section = &meter_section},
        {0},
    }};

bool wy_audit_time(const wy_audit *audit, const wy_yaml *node, wy_tick *utc, GError **error)
{
    return !node || wy_timestamp_parse(node->text, audit->zone, audit->keys->source.date_order, utc, error) ||
           wy_fail_under(error, node);
}

static bool read_period(wy_audit *audit, GError **error)
{
    const wy_tree_keys *keys = audit->keys;
    audit->zone = keys->source.timezone;
    audit->start_utc = -WY_NEVER;
    audit->end_utc = WY_NEVER;
    if (!wy_audit_time(audit, wy_yaml_get(keys->node, "start"), &audit->start_utc, error) ||
        !wy_audit_time(audit, wy_yaml_get(keys->node, "end"), &audit->end_utc, error))
        return false;
    if (audit->end_utc <= audit->start_utc)
        return wy_fail_at(error, wy_yaml_get(keys->node, "end"), "end is not after start; the end is exclusive");
    return true;
}

static bool find_parent(const wy_audit *audit, wy_meter *meter, GError **error)
{
    const char *name = meter->keys->parent;
    g_autofree const char **names = g_new0(const char *, audit->count + 1);
    for (size_t i = 0; name && i < audit->count; i++) {
        names[i] = audit->meters[i].name;
        meter->parent = g_str_equal(names[i], name) ? &audit->meters[i] : meter->parent;
    }
    if (!name || meter->parent)
        return true;
    g_autofree char *hint = wy_name_hint(name, names);
    return wy_fail_at(error, wy_yaml_get(meter->keys->node, "parent"), "there is no meter \"%s\"; %s", name, hint);
}

static bool check_ancestors(const wy_audit *audit, const wy_meter *meter, GError **error)
{
    const wy_meter *above = meter->parent;
    for (size_t depth = 0; above && depth < audit->count; depth++, above = above->parent) {
        if (above == meter)
            return wy_fail_at(error, wy_yaml_get(meter->keys->node, "parent"),
                              "%s lies above itself; a parent is the meter nearer to the utility", meter->name);
        if (above->role == meter->role && meter->role != WY_CHECK_ROLE)
            return wy_fail_at(error, wy_yaml_get(meter->keys->node, "role"),
                              "%s lies below %s and has the same role, so it would count twice; give one role: check",
                              meter->name, above->name);
    }
    return true;
}

static bool check_loop(const wy_audit *audit, const wy_meter *meter, GError **error)
{
    if (meter->role < WY_FLOW_ROLE || meter->role > WY_RETURN_ROLE)
        return true;
    for (wy_meter_role role = WY_FLOW_ROLE; role <= WY_RETURN_ROLE; role++) {
        int count = 0;
        for (size_t i = 0; i < audit->count; i++)
            count += audit->meters[i].role == role && !g_strcmp0(audit->meters[i].keys->loop, meter->keys->loop);
        if (count != 1)
            return wy_fail_at(error, meter->keys->node,
                              "the loop of %s has %d meters with role: %s; give one each of flow, supply and return "
                              "the same `loop`",
                              meter->name, count, wy_meter_role_names[role]);
    }
    return true;
}

static bool check_keys(const wy_meter *meter, GError **error)
{
    const wy_meter_keys *keys = meter->keys;
    if (keys->loss && keys->loss->min > keys->loss->max)
        return wy_fail_at(error, keys->loss->node, "the loss of %s has its min above its max; swap them", meter->name);
    if (keys->source.rollover > 0 && !keys->source.is_register)
        return wy_fail_at(error, keys->node, "%s has a rollover but is no register; add register: true", meter->name);
    if (keys->source.multiplier == 0)
        return wy_fail_at(error, keys->node, "%s has a multiplier of 0; remove it, or give the meter's", meter->name);
    if (keys->category != WY_UNSET && meter->role != WY_IT_ROLE)
        return wy_fail_at(error, keys->node, "%s has a category but is no IT meter; add role: it", meter->name);
    if (keys->changes.count > MOST_CHANGES || keys->missing.count > MOST_MARKS ||
        (keys->estimated && keys->estimated->values.count > MOST_MARKS))
        return wy_fail_at(error, keys->node, "%s lists too much; the most are %d changes, and %d values of a mark",
                          meter->name, MOST_CHANGES, MOST_MARKS);
    return true;
}

bool wy_audit_read_tree(wy_audit *audit, wy_yaml *tree, GError **error)
{
    audit->keys = wy_keys_bind(&wy_meter_tree_section, tree, audit->memory, error);
    if (!audit->keys || !read_period(audit, error))
        return false;
    wy_items items = audit->keys->meters;
    if (!items.count || items.count > MOST_METERS)
        return wy_fail_at(error, items.node, "there are %zu meters; list from 1 to %d", items.count, MOST_METERS);
    audit->count = items.count;
    audit->meters = g_new(wy_meter, items.count);
    for (size_t i = 0; i < items.count; i++) {
        const wy_meter_keys *keys = wy_item(items, const wy_meter_keys *, i);
        audit->meters[i] = (wy_meter){wy_item_name(items, i), keys, .role = MAX(keys->role, WY_CHECK_ROLE),
                                      .events = g_array_new(FALSE, FALSE, sizeof(wy_meter_event))};
    }
    for (size_t i = 0; i < items.count; i++)
        if (!check_keys(&audit->meters[i], error) || !find_parent(audit, &audit->meters[i], error) ||
            !check_loop(audit, &audit->meters[i], error))
            return false;
    for (size_t i = 0; i < items.count; i++)
        if (!check_ancestors(audit, &audit->meters[i], error))
            return false;
    return wy_keys_find_files(&wy_meter_tree_section, tree, error);
}
