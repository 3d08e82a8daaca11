/* From libyaml's events to the nodes of core/yaml/yaml.h. */
#include "core/yaml/yaml.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <yaml.h>

enum { MOST_TAG_DIRECTIVES = 100 };

typedef struct {
    const char *text;
    yaml_parser_t parser;
    yaml_event_t event; /* the one at hand */
    wy_yaml place;      /* where it stands */
    bool has_lines;
    GHashTable *anchors; /* name to a copy of its node */
    size_t nodes, bytes; /* made so far, copies included */
} reader;

static const wy_yaml *move_to_line(reader *in, size_t lines_before)
{
    in->place.line = in->has_lines ? (int)lines_before + 1 : 0;
    return &in->place;
}

static const wy_yaml *move_to_byte(reader *in, size_t offset)
{
    size_t lines_before = 0;
    for (size_t i = 0; i < offset; i++)
        lines_before += in->text[i] == '\n';
    return move_to_line(in, lines_before);
}

/* libyaml names what it expected, which is often a line after the slip and says nothing of what cannot be seen. */
static bool fail_syntax(reader *in, GError **error)
{
    static const char *const slips[][2] = {
        {"\u00a0", "replace the no-break space with a plain one"},
        {"```", "remove the lines of ```"},
        {"\t", "replace the tab with spaces"},
    };
    const yaml_parser_t *parser = &in->parser;
    bool lacks_colon = g_str_equal(parser->problem, "could not find expected ':'");
    size_t line = (lacks_colon ? parser->context_mark : parser->problem_mark).line;
    const char *start = in->text;
    for (size_t i = 0; i < line && strchr(start, '\n'); i++)
        start = strchr(start, '\n') + 1;
    const char *way_out =
        lacks_colon ? "write KEY: VALUE, with a space after the colon" : "check the indentation, brackets and quotes";
    for (size_t i = 0; i < G_N_ELEMENTS(slips); i++)
        if (g_strstr_len(start, (gssize)strcspn(start, "\n"), slips[i][0]))
            way_out = slips[i][1];
    return wy_fail_at(error, move_to_line(in, line), "this is not valid YAML (%s); %s", parser->problem, way_out);
}

static bool advance(reader *in, GError **error)
{
    yaml_event_delete(&in->event);
    if (!yaml_parser_parse(&in->parser, &in->event)) {
        if (in->parser.error == YAML_MEMORY_ERROR)
            return wy_fail_system(error, "%s: out of memory", in->place.source);
        if (in->parser.error == YAML_READER_ERROR)
            return wy_fail_at(error, move_to_byte(in, in->parser.problem_offset),
                              "this is not valid YAML (%s); retype the line", in->parser.problem);
        return fail_syntax(in, error);
    }
    move_to_line(in, in->event.start_mark.line);
    if (in->event.type == YAML_SCALAR_EVENT && memchr(in->event.data.scalar.value, 0, in->event.data.scalar.length))
        return wy_fail_at(error, &in->place, "\\0 between double quotes would end the text; use single quotes");
    return true;
}

/* Counts `node` and all below it against the limits, so that aliases cannot multiply a small file. */
static bool spend(reader *in, const wy_yaml *node, int depth, GError **error)
{
    in->bytes += (node->text ? strlen(node->text) : 0) + (node->key ? strlen(node->key) : 0);
    if (++in->nodes > WY_YAML_MOST_NODES || in->bytes > WY_YAML_MOST_BYTES)
        return wy_fail_at(error, &in->place, "more than %d values or %d MiB with aliases expanded; make it smaller",
                          WY_YAML_MOST_NODES, WY_YAML_MOST_BYTES >> 20);
    if (depth > WY_YAML_MOST_DEPTH)
        return wy_fail_at(error, &in->place, "nested more than %d deep; flatten it", WY_YAML_MOST_DEPTH);
    for (size_t i = 0; i < wy_yaml_count(node); i++)
        if (!spend(in, wy_yaml_at(node, i), depth + 1, error))
            return false;
    return true;
}

static wy_yaml *read_node(reader *in, int depth, GError **error);

static wy_yaml *read_scalar(const reader *in)
{
    static const char *const nulls[] = {"", "~", "null", "Null", "NULL", NULL};
    const char *text = (const char *)in->event.data.scalar.value;
    bool quoted = in->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    if (!quoted && g_strv_contains(nulls, text))
        return wy_yaml_new(WY_NULL, &in->place);
    wy_yaml *node = wy_yaml_new(WY_SCALAR, &in->place);
    node->text = g_strdup(text);
    node->is_text = quoted;
    return node;
}

static bool read_items(reader *in, wy_yaml *list, int depth, GError **error)
{
    while (advance(in, error)) {
        if (in->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        wy_yaml *item = read_node(in, depth + 1, error);
        if (!item)
            return false;
        g_ptr_array_add(list->children, item);
    }
    return false;
}

/* `<<` lends a map the pairs that it lacks, from a map or from a list of them. */
static bool lend_pairs(wy_yaml *map, GHashTable *seen, const wy_yaml *lender, GError **error)
{
    if (lender->kind != WY_MAP && lender->kind != WY_LIST)
        return wy_fail_at(error, lender, "<< merges a map; give it an alias of one");
    for (size_t i = 0; i < wy_yaml_count(lender); i++) {
        const wy_yaml *child = wy_yaml_at(lender, i);
        if (lender->kind == WY_LIST && !lend_pairs(map, seen, child, error))
            return false;
        if (lender->kind == WY_MAP && g_hash_table_add(seen, child->key))
            g_ptr_array_add(map->children, wy_yaml_copy(child));
    }
    return true;
}

static bool read_pairs(reader *in, wy_yaml *map, int depth, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(wy_yaml) lender = NULL;
    while (advance(in, error)) {
        if (in->event.type == YAML_MAPPING_END_EVENT)
            return !lender || lend_pairs(map, seen, lender, error);
        if (in->event.type != YAML_SCALAR_EVENT)
            return wy_fail_at(error, &in->place, "a key must be a plain name; check the brackets");
        g_autofree char *key = g_strdup((const char *)in->event.data.scalar.value);
        if (g_hash_table_contains(seen, key))
            return wy_fail_at(error, &in->place, "key \"%s\" is repeated; keep one", key);
        int line = in->place.line;
        wy_yaml *value = advance(in, error) ? read_node(in, depth + 1, error) : NULL;
        if (!value)
            return false;
        value->key = g_steal_pointer(&key);
        value->line = line;
        g_hash_table_add(seen, value->key);
        if (g_str_equal(value->key, "<<"))
            lender = value;
        else
            g_ptr_array_add(map->children, value);
    }
    return false;
}

static wy_yaml *read_alias(reader *in, int depth, GError **error)
{
    const char *name = (const char *)in->event.data.alias.anchor;
    const wy_yaml *target = g_hash_table_lookup(in->anchors, name);
    if (!target)
        return wy_fail_at(error, &in->place, "*%s refers to no anchor above it; define &%s, or quote the text", name,
                          name);
    return spend(in, target, depth, error) ? wy_yaml_copy(target) : NULL;
}

/* Reads the node that the event at hand opens. */
static wy_yaml *read_node(reader *in, int depth, GError **error)
{
    g_autoptr(wy_yaml) node = NULL;
    g_autofree char *anchor = NULL;
    switch (in->event.type) {
    case YAML_ALIAS_EVENT:
        return read_alias(in, depth, error);
    case YAML_SCALAR_EVENT:
        anchor = g_strdup((const char *)in->event.data.scalar.anchor);
        node = read_scalar(in);
        break;
    case YAML_SEQUENCE_START_EVENT:
        anchor = g_strdup((const char *)in->event.data.sequence_start.anchor);
        node = wy_yaml_new(WY_LIST, &in->place);
        break;
    default:
        anchor = g_strdup((const char *)in->event.data.mapping_start.anchor);
        node = wy_yaml_new(WY_MAP, &in->place);
    }
    if (!spend(in, node, depth, error) || (node->kind == WY_LIST && !read_items(in, node, depth, error)) ||
        (node->kind == WY_MAP && !read_pairs(in, node, depth, error)) || (anchor && !spend(in, node, depth, error)))
        return NULL;
    if (anchor)
        g_hash_table_replace(in->anchors, g_steal_pointer(&anchor), wy_yaml_copy(node));
    return g_steal_pointer(&node);
}

static wy_yaml *read_document(reader *in, GError **error)
{
    g_autoptr(wy_yaml) root = wy_yaml_new(WY_NULL, &in->place);
    while (advance(in, error)) {
        if (in->event.type == YAML_STREAM_END_EVENT)
            return g_steal_pointer(&root);
        if (in->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        g_autoptr(wy_yaml) document = advance(in, error) ? read_node(in, 0, error) : NULL;
        if (!document)
            return NULL;
        if (document->kind == WY_NULL)
            continue;
        if (root->kind != WY_NULL)
            return wy_fail_at(error, document, "a second YAML document starts here; keep one to a file");
        wy_yaml_free(root);
        root = g_steal_pointer(&document);
    }
    return NULL;
}

/* libyaml compares each such directive with all before it, ahead of its first event. */
static bool has_few_tags(const char *text, size_t size)
{
    int count = 0;
    for (const char *at = text; (at = memmem(at, size - (size_t)(at - text), "%TAG", strlen("%TAG"))); at++)
        count++;
    return count <= MOST_TAG_DIRECTIVES;
}

static wy_yaml *parse(const char *text, size_t size, const char *source, const char *folder, bool has_lines,
                      GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(folder ? folder : ".", NULL);
    g_autoptr(GRefString) shared_source = g_ref_string_new(source);
    g_autoptr(GRefString) shared_folder = g_ref_string_new(absolute);
    g_autoptr(GHashTable) anchors =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)wy_yaml_free);
    reader in = {.text = text,
                 .place = {.source = shared_source, .folder = shared_folder},
                 .has_lines = has_lines,
                 .anchors = anchors};
    const char *invalid;
    if (!g_utf8_validate_len(text, size, &invalid))
        return wy_fail_at(error, move_to_byte(&in, (size_t)(invalid - text)),
                          "the text is not UTF-8; save it as UTF-8");
    if (!has_few_tags(text, size))
        return wy_fail(error, "%s has more than %d %%TAG directives; remove them", source, MOST_TAG_DIRECTIVES);
    if (!yaml_parser_initialize(&in.parser))
        return wy_fail_system(error, "%s: out of memory", source);
    yaml_parser_set_input_string(&in.parser, (const unsigned char *)text, size);
    wy_yaml *root = read_document(&in, error);
    yaml_event_delete(&in.event);
    yaml_parser_delete(&in.parser);
    return root;
}

wy_yaml *wy_yaml_parse(const char *text, const char *source, const char *folder, bool has_lines, GError **error)
{
    return parse(text, strlen(text), source, folder, has_lines, error);
}

wy_yaml *wy_yaml_load(const char *path, char **sha256, GError **error)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return wy_fail(error, "%s: cannot open it (%s); check the path", path, g_strerror(errno));
    g_autoptr(GString) text = g_string_new(NULL);
    char block[BUFSIZ];
    for (size_t size; text->len <= WY_YAML_MOST_BYTES && (size = fread(block, 1, sizeof block, file));)
        g_string_append_len(text, block, (gssize)size);
    int cause = ferror(file) ? errno : 0;
    (void)fclose(file);
    if (cause)
        return wy_fail(error, "%s: cannot read it (%s); check the path", path, g_strerror(cause));
    if (text->len > WY_YAML_MOST_BYTES)
        return wy_fail(error, "%s: a YAML file may have at most %d MiB; check the path", path,
                       WY_YAML_MOST_BYTES >> 20);

    g_autofree char *folder = g_path_get_dirname(path);
    wy_yaml *root = parse(text->str, text->len, path, folder, true, error);
    if (root && sha256)
        *sha256 = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, (gssize)text->len);
    return root;
}
