#include "tests/support/yaml.h"

wy_yaml *site_yaml(const char *text)
{
    g_autoptr(GError) error = NULL;
    wy_yaml *root = wy_yaml_parse(text, "site.yaml", "/site", true, &error);
    assert_no_error(error);
    return root;
}

void check_tree(const wy_yaml *node, const char *expected, const char *file, int line)
{
    json_auto_t *json = wy_yaml_json(node);
    g_autofree char *text = json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    _assert_string_equal(g_strdelimit(text, "\"", '\''), expected, file, line);
}
