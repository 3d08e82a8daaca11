/* Checking a tree against the key tables of core/keys/keys.h, and filling their structs. */
#include "core/keys/keys.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "core/names.h"

/* A value being bound. */
typedef struct {
    const wy_key *key;
    wy_yaml *node;
    const char *path; /* dotted, for messages */
    GPtrArray *memory;
} binding;

static const size_t field_sizes[] = {
    [WY_KEY_INTEGER] = sizeof(int64_t),  [WY_KEY_NUMBER] = sizeof(double), [WY_KEY_FRACTION] = sizeof(double),
    [WY_KEY_DURATION] = sizeof(wy_tick), [WY_KEY_FLAG] = sizeof(bool),     [WY_KEY_CHOICE] = sizeof(int),
    [WY_KEY_TEXT] = sizeof(char *),      [WY_KEY_PATH] = sizeof(char *),   [WY_KEY_SECTION] = sizeof(void *),
    [WY_KEY_ANY] = sizeof(void *),       [WY_KEY_ZONE] = sizeof(void *),
};

bool wy_keys_next(wy_key_walk *walk)
{
    for (; walk->row->includes; walk->row++, walk->included = NULL) {
        walk->included = walk->included ? walk->included : walk->row->includes;
        while ((walk->key = walk->included++)->name) {
            walk->offset = walk->row->offset + walk->key->offset;
            if (g_strv_contains(walk->row->choices, walk->key->name))
                return true;
        }
    }
    walk->key = walk->row++;
    walk->offset = walk->key->offset;
    return walk->key->name;
}

const wy_key *wy_section_key(const wy_section *section, const char *name)
{
    for (wy_key_walk walk = {section->keys}; wy_keys_next(&walk);)
        if (g_str_equal(walk.key->name, name))
            return walk.key;
    return NULL;
}

static bool says(const wy_yaml *node, bool flag)
{
    static const char *const words[][3] = {{"false", "no", "off"}, {"true", "yes", "on"}};
    for (size_t i = 0; node && node->kind == WY_SCALAR && i < G_N_ELEMENTS(words[0]); i++)
        if (!g_ascii_strcasecmp(node->text, words[flag][i]))
            return true;
    return false;
}

void wy_section_spell_out(const wy_section *section, wy_yaml *node)
{
    const char *key = node->kind == WY_LIST && section->list_shorthand ? section->list_shorthand : section->shorthand;
    bool is_switched = section->is_switch && (says(node, true) || says(node, false));
    if (key && (node->kind == WY_SCALAR || node->kind == WY_LIST))
        wy_yaml_wrap(node, WY_MAP, key);
    if (is_switched)
        wy_yaml_remove(node, key);
}

const wy_yaml *wy_keys_place(const wy_yaml *section, const char *key)
{
    const wy_yaml *child = wy_yaml_get(section, key);
    return child ? child : section;
}

static void *allocate(GPtrArray *memory, size_t size)
{
    void *block = g_malloc0(MAX(size, 1));
    g_ptr_array_add(memory, block);
    return block;
}

static char *join(const char *path, const char *name)
{
    return g_strconcat(path, *path ? "." : "", name, NULL);
}

/* The resolved tree holds each value in one spelling. Takes `text`. */
static void respell(wy_yaml *node, char *text, bool is_text)
{
    g_free(node->text);
    node->text = text;
    node->is_text = is_text;
}

static bool in_range(const wy_key *key, double value)
{
    return (key->min == 0 && key->max == 0) || (value >= key->min && value <= key->max);
}

static bool bind_number(const binding *b, double *value, GError **error)
{
    const wy_key *key = b->key;
    const char *text = b->node->text;
    g_autoptr(GString) digits = g_string_new(text);
    g_string_replace(digits, "_", "", 0); /* YAML's 10_000 */
    char *rest;
    *value = g_ascii_strtod(digits->str, &rest);
    bool has_number = rest != digits->str && isfinite(*value);
    rest = g_strstrip(rest);

    if (has_number && key->type == WY_KEY_FRACTION &&
        (g_str_equal(rest, "%") || (!*rest && *value > key->max && *value <= 100 * key->max)))
        return wy_fail_at(error, b->node, "%s is a fraction, and %s looks like a percentage; write %g", b->path, text,
                          *value / 100);
    if (!has_number || *rest)
        return wy_fail_at(error, b->node,
                          "%s must be a number%s%s, got \"%s\"; write digits, with a point for decimals", b->path,
                          key->unit ? " of " : "", key->unit ? key->unit : "", text);
    if (key->type == WY_KEY_INTEGER && (*value != floor(*value) || fabs(*value) >= 0x1p53))
        return wy_fail_at(error, b->node, "%s must be a whole number below 2^53, got %s", b->path, text);
    if (!in_range(key, *value))
        return wy_fail_at(error, b->node, "%s is out of range at %s; give a value from %.15g to %.15g%s%s", b->path,
                          text, key->min, key->max, key->unit ? " " : "", key->unit ? key->unit : "");

    char plain[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(plain, sizeof plain, key->type == WY_KEY_INTEGER ? "%.0f" : "%.15g", *value);
    if (g_ascii_strtod(plain, NULL) != *value)
        g_ascii_dtostr(plain, sizeof plain, *value);
    respell(b->node, g_strdup(plain), false);
    return true;
}

static bool bind_duration(const binding *b, wy_tick *value, GError **error)
{
    const char *const *words = b->key->choices;
    *value = WY_DURATION_WORD;
    if (words && g_strv_contains(words, b->node->text))
        return true;
    if (!wy_duration_parse(b->node->text, value, error)) {
        if (words)
            g_prefix_error(error, "%s is a duration or %s: ", b->path, words[0]);
        else
            g_prefix_error(error, "%s: ", b->path);
        wy_yaml_prefix_error(b->node, error);
        return false;
    }
    if (!in_range(b->key, (double)*value))
        return wy_fail_at(error, b->node, "%s is out of range at %s; give a duration from %s to %s", b->path,
                          b->node->text, wy_duration_text((wy_tick)b->key->min).text,
                          wy_duration_text((wy_tick)b->key->max).text);
    respell(b->node, g_strdup(wy_duration_text(*value).text), true);
    return true;
}

static bool bind_flag(const binding *b, bool *value, GError **error)
{
    *value = says(b->node, true);
    if (!*value && !says(b->node, false))
        return wy_fail_at(error, b->node, "%s is \"%s\"; write true or false", b->path, b->node->text);
    respell(b->node, g_strdup(*value ? "true" : "false"), false);
    return true;
}

static bool bind_choice(const binding *b, int *value, GError **error)
{
    const char *const *choices = b->key->choices;
    int found = -1, matches = 0;
    for (int i = 0; choices[i]; i++) {
        if (g_str_equal(choices[i], b->node->text)) {
            found = i;
            matches = 1;
            break;
        }
        if (g_ascii_strcasecmp(choices[i], b->node->text) == 0) { /* but "mw" is neither mW nor MW */
            found = i;
            matches++;
        }
    }
    if (matches != 1) {
        g_autofree char *list = g_strjoinv(", ", (char **)choices);
        return wy_fail_at(error, b->node, "%s cannot be \"%s\"; choose from %s", b->path, b->node->text, list);
    }
    *value = found;
    respell(b->node, g_strdup(choices[found]), true);
    return true;
}

static bool is_builtin(const wy_key *key, const wy_yaml *path)
{
    return key->choices && g_strv_contains(key->choices, path->text);
}

static bool bind_text(const binding *b, const char **value, GError **error)
{
    wy_yaml *node = b->node;
    if (!*node->text)
        return wy_fail_at(error, node, "%s is empty; give it a value or remove it", b->path);
    if (b->key->type == WY_KEY_PATH && !is_builtin(b->key, node) && !g_path_is_absolute(node->text)) {
        bool at_home = g_str_has_prefix(node->text, "~/");
        respell(node, g_build_filename(at_home ? g_get_home_dir() : node->folder, node->text + at_home, NULL), true);
    }
    node->is_text = true;
    *value = node->text;
    return true;
}

static bool bind_zone(const binding *b, wy_zone **zone, GError **error)
{
    const char *name;
    if (!bind_text(b, &name, error))
        return false;
    g_ptr_array_add(b->memory, *zone = wy_zone_new(name, error));
    return *zone || wy_fail_under(error, b->node);
}

static const void *bind_section(const wy_section *section, wy_yaml *node, const char *path, GPtrArray *memory,
                                GError **error);

static bool bind_one(const binding *b, void *field, GError **error)
{
    if (b->key->type == WY_KEY_SECTION)
        return (*(const void **)field = bind_section(b->key->section, b->node, b->path, b->memory, error));
    if (b->key->type == WY_KEY_ANY)
        return (*(const wy_yaml **)field = b->node);
    if (b->node->kind != WY_SCALAR)
        return wy_fail_at(error, b->node, "%s takes a single value, but %s", b->path,
                          b->node->kind == WY_NULL ? "has none; give it one"
                                                   : "is a list or a map; check the indentation");

    double number;
    switch (b->key->type) {
    case WY_KEY_INTEGER:
        if (!bind_number(b, &number, error))
            return false;
        *(int64_t *)field = (int64_t)number;
        return true;
    case WY_KEY_NUMBER:
    case WY_KEY_FRACTION:
        return bind_number(b, field, error);
    case WY_KEY_DURATION:
        return bind_duration(b, field, error);
    case WY_KEY_FLAG:
        return bind_flag(b, field, error);
    case WY_KEY_CHOICE:
        return bind_choice(b, field, error);
    case WY_KEY_ZONE:
        return bind_zone(b, field, error);
    default:
        return bind_text(b, field, error);
    }
}

static void drop_nulls(wy_yaml *map)
{
    for (size_t i = wy_yaml_count(map); i-- > 0;)
        if (wy_yaml_at(map, i)->kind == WY_NULL)
            g_ptr_array_remove_index(map->children, (guint)i);
}

static bool bind_items(const binding *b, wy_items *items, GError **error)
{
    if (b->key->shape == WY_LIST_OF && b->node->kind != WY_LIST)
        wy_yaml_wrap(b->node, WY_LIST, NULL);
    if (b->key->shape == WY_MAP_OF && b->node->kind != WY_MAP)
        return wy_fail_at(error, b->node, "%s must be a map; write NAME: VALUE under it", b->path);

    size_t count = wy_yaml_count(b->node), size = field_sizes[b->key->type];
    char *values = allocate(b->memory, count * size);
    *items = (wy_items){count, values, b->node};
    for (size_t i = 0; i < count; i++) {
        wy_yaml *child = wy_yaml_at(b->node, i);
        if (child->key && !wy_name_is_valid(child->key))
            return wy_fail_at(error, child, "\"%s\" cannot be a name under %s; use letters, digits, _ and -",
                              child->key, b->path);
        g_autofree char *path = child->key ? join(b->path, child->key) : g_strdup_printf("%s.%zu", b->path, i);
        if (!bind_one(&(binding){b->key, child, path, b->memory}, values + i * size, error))
            return false;
    }
    return true;
}

static void leave_unset(const wy_key *key, void *field)
{
    if (key->shape != WY_ONE)
        return;
    if (key->type == WY_KEY_INTEGER || key->type == WY_KEY_DURATION)
        *(int64_t *)field = WY_UNSET;
    else if (key->type == WY_KEY_NUMBER || key->type == WY_KEY_FRACTION)
        *(double *)field = NAN;
    else if (key->type == WY_KEY_CHOICE)
        *(int *)field = -1;
}

char *wy_section_hint(const wy_section *section, const char *name)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GString) below = g_string_new(NULL);
    for (wy_key_walk walk = {section->keys}; wy_keys_next(&walk);) {
        const wy_key *key = walk.key;
        g_ptr_array_add(names, (char *)key->name);
        const char *item = key->shape == WY_ONE ? "" : key->shape == WY_MAP_OF ? "NAME." : "N.";
        if (key->section && wy_section_key(key->section, name))
            g_string_append_printf(below, "%s%s.%s%s", below->len ? " or " : "", key->name, item, name);
    }
    g_ptr_array_add(names, NULL);
    return below->len ? g_strdup_printf("it belongs one level down, as %s", below->str)
                      : wy_name_hint(name, (const char *const *)names->pdata);
}

static bool refuse_unknown(const wy_section *section, const wy_yaml *child, const char *path, GError **error)
{
    g_autofree char *hint = g_ascii_isdigit(*child->key)
                                ? g_strdup("a comma ends a value, so write numbers without one")
                            : strchr(child->key, ':') ? g_strdup("put a space after the colon")
                                                      : wy_section_hint(section, child->key);
    return wy_fail_at(error, child, "unknown key \"%s\"%s%s; %s", child->key, *path ? " under " : "", path, hint);
}

static bool check_names(const wy_section *section, wy_yaml *map, const char *path, GError **error)
{
    for (size_t i = 0; i < wy_yaml_count(map); i++)
        if (!wy_section_key(section, wy_yaml_at(map, i)->key))
            return refuse_unknown(section, wy_yaml_at(map, i), path, error);
    drop_nulls(map);
    g_autofree char *prefix = join(path, "");
    for (size_t i = 0; i < wy_yaml_count(map); i++) {
        const wy_key *key = wy_section_key(section, wy_yaml_at(map, i)->key);
        for (size_t j = 0; key->alternative && j < i; j++) {
            const wy_key *other = wy_section_key(section, wy_yaml_at(map, j)->key);
            if (other->alternative == key->alternative)
                return wy_fail_at(error, wy_yaml_at(map, i), "%s%s and %s%s exclude each other; keep one", prefix,
                                  other->name, prefix, key->name);
        }
    }
    return true;
}

/* A default counts as written where its section was. */
static bool put_default(wy_yaml *map, const wy_key *key, GError **error)
{
    wy_yaml *value = wy_yaml_parse(key->fallback, map->source, map->folder, false, error);
    if (!value)
        return false;
    value->line = map->line;
    wy_yaml_put(map, key->name, value);
    return true;
}

static const void *bind_section(const wy_section *section, wy_yaml *node, const char *path, GPtrArray *memory,
                                GError **error)
{
    wy_section_spell_out(section, node);
    if (node->kind != WY_MAP)
        return wy_fail_at(error, node, "%s must be a map; write KEY: VALUE pairs, with a space after each colon",
                          *path ? path : "the file");
    if (!check_names(section, node, path, error))
        return NULL;

    char *fields = allocate(memory, section->size);
    *(const wy_yaml **)fields = node;
    for (const wy_key *row = section->keys; row->name; row++)
        for (const wy_key *key = row->includes; key && key->name; key++)
            leave_unset(key, fields + row->offset + key->offset);
    for (wy_key_walk walk = {section->keys}; wy_keys_next(&walk);) {
        const wy_key *key = walk.key;
        if (key->fallback && !wy_yaml_get(node, key->name) && !put_default(node, key, error))
            return NULL;
        if (key->type == WY_KEY_SECTION && key->section->is_switch && says(wy_yaml_get(node, key->name), false))
            wy_yaml_remove(node, key->name);
        g_autofree char *key_path = join(path, key->name);
        binding b = {key, wy_yaml_get(node, key->name), key_path, memory};
        void *field = fields + walk.offset;
        if (!b.node && key->required)
            return wy_fail_at(error, node, "%s is missing; add it. %s", key_path, key->help);
        if (!b.node)
            leave_unset(key, field);
        else if (!(key->shape == WY_ONE ? bind_one(&b, field, error) : bind_items(&b, field, error)))
            return NULL;
    }
    return fields;
}

const void *wy_keys_bind(const wy_section *section, wy_yaml *node, GPtrArray *memory, GError **error)
{
    return bind_section(section, node, "", memory, error);
}

static bool find_file(const wy_key *key, const wy_yaml *value, GError **error)
{
    if (key->type == WY_KEY_SECTION)
        return wy_keys_find_files(key->section, value, error);
    if (key->type != WY_KEY_PATH || is_builtin(key, value) || access(value->text, F_OK) == 0)
        return true;
    const char *cause = g_strerror(errno);
    g_autofree char *name = g_path_get_basename(value->text);
    g_autofree char *hint = key->choices ? wy_name_hint(name, key->choices) : NULL;
    return wy_fail_at(error, value, "%s: cannot open it (%s); check the path%s%s", value->text, cause,
                      hint ? ", or name a built-in: " : "", hint ? hint : "");
}

bool wy_keys_find_files(const wy_section *section, const wy_yaml *node, GError **error)
{
    for (size_t i = 0; i < wy_yaml_count(node); i++) {
        const wy_yaml *child = wy_yaml_at(node, i);
        const wy_key *key = wy_section_key(section, child->key);
        size_t count = key->shape == WY_ONE ? 1 : wy_yaml_count(child);
        for (size_t item = 0; item < count; item++)
            if (!find_file(key, key->shape == WY_ONE ? child : wy_yaml_at(child, item), error))
                return false;
    }
    return true;
}
