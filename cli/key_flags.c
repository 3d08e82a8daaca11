#include "cli/key_flags.h"

#include "core/names.h"

static const char *value_name(const wy_key *key)
{
    static const char *const names[][2] = {
        {"time", "COLUMN"},       {"power", "COLUMN,..."},  {"gpu_power", "COLUMN,..."},
        {"device", "COLUMN,..."}, {"interval", "DURATION"}, {"max_gap", "DURATION"},
        {"unit", "UNIT"},         {"time_unit", "UNIT"},    {"gpu_tdp_w", "W"},
        {"loop", "FROM_S,TO_S"},  {"column", "COLUMN"},     {"date_order", "ORDER"},
        {"start", "TIME"},        {"sheet", "NAME"},        {"where", "COLUMN=VALUE"},
        {"pretraining", "YAML"},  {"fit_until", "TIME"},    {"contract", "KW"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_str_equal(key->name, names[i][0]))
            return names[i][1];
    if (key->type == WY_KEY_PATH || key->type == WY_KEY_DURATION)
        return key->type == WY_KEY_PATH ? "FILE" : "DURATION";
    return key->type <= WY_KEY_NUMBER ? "N" : key->type == WY_KEY_ZONE ? "ZONE" : "WHICH";
}

/* The help of a choice lists what there is to choose. */
static char *help_of(const wy_key *key)
{
    if (g_str_equal(key->name, "where"))
        return g_strdup("Keep only the rows that have this value. May be repeated.");
    if (!key->choices)
        return g_strdup(key->help);
    g_autofree char *choices = g_strjoinv(", ", (char **)key->choices);
    return g_strdup_printf("%s One of %s.", key->help, choices);
}

static char *keep(wy_key_flags *flags, char *text)
{
    g_ptr_array_add(flags->memory, text);
    return text;
}

/* Each COLUMN=VALUE adds a value that the column may have. What has no = is left for the reader to refuse. */
static void put_conditions(wy_yaml *map, const wy_yaml *place, char **values)
{
    wy_yaml *where = wy_yaml_put(map, "where", wy_yaml_new(WY_MAP, place));
    for (; *values; values++) {
        g_auto(GStrv) parts = g_strsplit(*values, "=", 2);
        const char *column = *parts ? g_strstrip(*parts) : "";
        wy_yaml *list = wy_yaml_get(where, column);
        list = list ? list : wy_yaml_put(where, column, wy_yaml_new(WY_LIST, place));
        wy_yaml *value = wy_yaml_new(*column && parts[1] ? WY_SCALAR : WY_NULL, place);
        value->text = value->kind == WY_SCALAR ? g_strdup(g_strstrip(parts[1])) : NULL;
        g_ptr_array_add(list->children, value);
    }
}

/* Puts the values at `key`, as if they had been written at `source`. A single key takes the last. Column names may hold
 * commas, so only lists of numbers are split here. */
static bool put_values(wy_yaml *map, const wy_key *key, const char *source, char **values, GError **error)
{
    if (key->section) {
        wy_yaml *keys = wy_yaml_parse(values[g_strv_length(values) - 1], source, NULL, false, error);
        return keys && wy_yaml_put(map, key->name, keys);
    }
    g_autoptr(wy_yaml) place = wy_yaml_parse("", source, NULL, false, NULL);
    if (g_str_equal(key->name, "where")) {
        put_conditions(map, place, values);
        return true;
    }
    wy_yaml *list = key->shape == WY_LIST_OF ? wy_yaml_put(map, key->name, wy_yaml_new(WY_LIST, place)) : NULL;
    for (; *values; values++) {
        bool is_split = list && key->type == WY_KEY_NUMBER && **values;
        g_auto(GStrv) parts =
            is_split ? g_strsplit(g_strdelimit(*values, "[]", ' '), ",", -1) : g_strdupv((char *[]){*values, NULL});
        for (char **part = parts; *part; part++) {
            wy_yaml *value = wy_yaml_new(WY_SCALAR, place);
            value->text = g_strdup(*part);
            if (list)
                g_ptr_array_add(list->children, value);
            else
                wy_yaml_put(map, key->name, value);
        }
    }
    return true;
}

bool wy_key_flags_parse(const wy_command *command, char **argv, const wy_section *section, const GOptionEntry *more,
                        wy_key_flags *flags, GError **error)
{
    const wy_key *file = wy_section_key(section, "file");
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    for (wy_key_walk walk = {section->keys}; wy_keys_next(&walk);)
        g_ptr_array_add(keys, (void *)walk.key);
    flags->memory = g_ptr_array_new_with_free_func(g_free);
    g_autofree GStrv *values = g_new0(GStrv, keys->len);
    g_autofree gboolean *switches = g_new0(gboolean, keys->len);
    g_autoptr(GArray) options = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    for (; more && more->long_name; more++)
        g_array_append_vals(options, more, 1);
    for (size_t i = 0; i < keys->len; i++) {
        const wy_key *key = keys->pdata[i];
        GOptionEntry option = {keep(flags, g_strdelimit(g_strdup(key->name), "_", '-')),
                               0,
                               0,
                               G_OPTION_ARG_FILENAME_ARRAY,
                               &values[i],
                               keep(flags, help_of(key)),
                               value_name(key)};
        if (key->type == WY_KEY_FLAG)
            option = WY_OPTION(option.long_name, 0, NONE, &switches[i], option.description, NULL);
        if (key != file)
            g_array_append_val(options, option);
    }
    bool is_parsed = wy_cli_parse(command, argv, (const GOptionEntry *)options->data, file && file->alternative ? 0 : 1,
                                  file && file->shape == WY_LIST_OF ? SIZE_MAX : 1, &flags->arguments, error);

    flags->tree = wy_yaml_parse("{}", command->name, NULL, false, NULL);
    for (size_t i = 0; i < keys->len; i++) {
        const wy_key *key = keys->pdata[i];
        values[i] = switches[i] ? g_strdupv((char *[]){(char *)"true", NULL}) : values[i];
        if (values[i] && is_parsed)
            is_parsed = put_values(flags->tree, key, wy_setting("--", key->name).text, values[i], error);
        g_strfreev(values[i]);
    }
    if (!is_parsed)
        return false;
    if (file && flags->arguments.count)
        put_values(flags->tree, file, command->name, flags->arguments.operands, NULL);
    else if (file && !wy_yaml_count(flags->tree))
        return wy_fail(error, "an argument is missing; the form is `wattyear %s %s`", command->name, command->operands);
    flags->keys = wy_keys_bind(section, flags->tree, flags->memory, error);
    return flags->keys;
}

void wy_key_flags_clear(wy_key_flags *flags)
{
    wy_arguments_clear(&flags->arguments);
    wy_yaml_free(flags->tree);
    g_clear_pointer(&flags->memory, g_ptr_array_unref);
}
