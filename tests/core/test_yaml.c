#include "tests/support/yaml.h"

static const char *const documents[][2] = {
    {"", "null"},
    {"# only a comment\n", "null"},
    {"---\na: 1\n---\n", "{'a':1}"},
    {"b: 1\na: [x, 2.5, {c: true}]\n", "{'b':1,'a':['x',2.5,{'c':true}]}"},
    {"\xef\xbb\xbf"
     "a: 1\r\nb: 2\r\n",
     "{'a':1,'b':2}"},
    {"{a: , b: ~, c: null, d: NULL}", "{'a':null,'b':null,'c':null,'d':null}"},
    {"['', '~', 'null', '12', \"1e3\", 'true', ' 1']", "['','~','null','12','1e3','true',' 1']"},
    {"[2018-01-01, 15min, 007, +05:30]", "['2018-01-01','15min','007','+05:30']"},
    {"{a: [], b: {}, c: [[1], 2], d: [1, [2]]}", "{'a':[],'b':{},'c':[[1],2],'d':[1,[2]]}"},
    {"{'null': 1, 12: 2, '': 3}", "{'null':1,'12':2,'':3}"},
    {"['a: b', '# c', '*d', 'e, f', Zürich]", "['a: b','# c','*d','e, f','Zürich']"},
    {"a: |\n  one\n  two\n", "{'a':'one\\ntwo\\n'}"},
    {"a: &x [1, 2]\nb: *x\n", "{'a':[1,2],'b':[1,2]}"},
    {"a: &x {p: 1, q: 2}\nb: {<<: *x, q: 3}\n", "{'a':{'p':1,'q':2},'b':{'q':3,'p':1}}"},
    {"[&x {p: 1}, &y {p: 2, q: 2}, {<<: [*x, *y]}]", "[{'p':1},{'p':2,'q':2},{'p':1,'q':2}]"},
};

TEST(a_document_parses_to_its_tree)
{
    for (size_t i = 0; i < G_N_ELEMENTS(documents); i++) {
        g_autoptr(wy_yaml) root = site_yaml(documents[i][0]);
        assert_tree(root, documents[i][1]);
    }
}

TEST(a_written_copy_parses_back_to_an_equal_tree)
{
    for (size_t i = 0; i < G_N_ELEMENTS(documents); i++) {
        g_autoptr(wy_yaml) root = site_yaml(documents[i][0]);
        g_autoptr(wy_yaml) copy = wy_yaml_copy(root);
        g_autofree char *text = wy_yaml_text(copy);
        g_autoptr(wy_yaml) again = site_yaml(text);
        assert_tree(again, documents[i][1]);
    }
}

static void assert_yaml_refused(const char *text, const char *message)
{
    GError *error = NULL;
    assert_null(wy_yaml_parse(text, "site.yaml", NULL, true, &error));
    assert_refused(&error, message);
}

TEST(a_bad_document_is_refused_with_its_line)
{
    static const char *const cases[][2] = {
        {"a: 1\nb: 2\na: 3\n", "site.yaml:3: key \"a\" is repeated; keep one"},
        {"a:\n  b: 1\n  'b': 2\n", "site.yaml:3: key \"b\" is repeated"},
        {"a: &x {}\nb:\n  <<: *x\n  <<: *x\n", "site.yaml:4: key \"<<\" is repeated"},
        {"a:\n\tb: 1\n", "site.yaml:2: this is not valid YAML"},
        {"a:\n\tb: 1\n", "replace the tab"},
        {"a: 1\nb:2\n\nc: 3\n", "site.yaml:2: this is not valid YAML (could not find expected ':'); write KEY: VALUE"},
        {"a: 1\nb:\u00a02\nc: 3\n", "replace the no-break space"},
        {"```yaml\na: 1\n```\n", "remove the lines of ```"},
        {"a: 1\nb: 2\n c: 3\n", "site.yaml:3: this is not valid YAML"},
        {"a: 1\nb: 2\nc: \x1a\n", "site.yaml:3: this is not valid YAML"},
        {"a: 1\nb: *x\n", "site.yaml:2: *x refers to no anchor"},
        {"a: &x [*x]\n", "site.yaml:1: *x refers to no anchor"},
        {"a: 1\n<<: 2\n", "site.yaml:2: << merges a map"},
        {"a: 1\n[b]: 2\n", "site.yaml:2: a key must be a plain name"},
        {"a: 1\n---\nb: 2\n", "site.yaml:3: a second YAML document"},
        {"a: 1\nb: Z\xfcrich\n", "site.yaml:2: the text is not UTF-8"},
        {"a: 1\nb: \"logs\\01.csv\"\n", "site.yaml:2: \\0 between double quotes"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_yaml_refused(cases[i][0], cases[i][1]);
}

TEST(text_from_an_option_is_blamed_without_a_line)
{
    static const char *const cases[][2] = {{"[1", "--set a: this is not valid YAML"},
                                           {"\xfc", "--set a: the text is not UTF-8"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        assert_null(wy_yaml_parse(cases[i][0], "--set a", NULL, false, &error));
        assert_refused(&error, cases[i][1]);
    }
}

static char *nested_lists(size_t depth)
{
    g_autofree char *opening = g_strnfill(depth, '[');
    g_autofree char *closing = g_strnfill(depth, ']');
    return g_strconcat(opening, "1", closing, NULL);
}

TEST(nesting_is_limited_also_through_aliases)
{
    g_autofree char *deepest = nested_lists(WY_YAML_MOST_DEPTH);
    g_autoptr(wy_yaml) root = site_yaml(deepest);
    assert_tree(root, deepest);

    g_autofree char *deeper = nested_lists(WY_YAML_MOST_DEPTH + 1);
    assert_yaml_refused(deeper, "nested more than 32 deep");
    g_autofree char *inner = nested_lists(WY_YAML_MOST_DEPTH - 1);
    g_autofree char *aliased = g_strdup_printf("[&x %s, [*x]]", inner);
    assert_yaml_refused(aliased, "nested more than 32 deep");
}

TEST(aliases_cannot_multiply_a_small_file_past_the_limits)
{
    static const size_t seed_lengths[] = {1, 100000}; /* the first meets the limit of values, the second of bytes */
    for (size_t i = 0; i < G_N_ELEMENTS(seed_lengths); i++) {
        g_autofree char *seed = g_strnfill(seed_lengths[i], 'x');
        g_autoptr(GString) text = g_string_new(NULL);
        g_string_printf(text, "- &a0 %s\n", seed);
        for (int level = 0; level < 25; level++)
            g_string_append_printf(text, "- &a%d [*a%d, *a%d]\n", level + 1, level, level);
        assert_yaml_refused(text->str, "with aliases expanded; make it smaller");
    }
}

TEST(a_file_gives_its_checksum_and_its_nodes_know_their_place)
{
    g_autofree char *sha256 = NULL;
    g_autoptr(wy_yaml) abc = wy_yaml_load(scratch_file("abc.yaml", "abc"), &sha256, NULL);
    assert_tree(abc, "'abc'");
    assert_string_equal(sha256, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"); /* FIPS 180 */

    const char *path = scratch_file("site.yaml", "# comment\nlist:\n  - a\n  - b\n");
    g_autoptr(wy_yaml) root = wy_yaml_load(path, NULL, NULL);
    const wy_yaml *list = wy_yaml_get(root, "list");
    assert_int_equal(list->line, 2);
    assert_int_equal(wy_yaml_at(list, 1)->line, 4);
    assert_string_equal(list->source, path);
    assert_string_equal(list->folder, scratch_path(""));
}

TEST(a_file_that_is_missing_a_folder_or_too_large_is_refused)
{
    g_autofree char *blanks = g_strnfill(WY_YAML_MOST_BYTES + 1, ' ');
    const char *const cases[][2] = {{scratch_path("missing.yaml"), "missing.yaml: cannot open it"},
                                    {scratch_path(""), "cannot read it"},
                                    {scratch_file("large.yaml", blanks), "at most 16 MiB"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        assert_null(wy_yaml_load(cases[i][0], NULL, &error));
        assert_refused(&error, cases[i][1]);
    }
}

TEST(editing_keeps_the_order_and_leaves_aliases_apart)
{
    g_autoptr(wy_yaml) root = site_yaml("{a: &x {p: 1, q: 2, r: 3}, b: *x}");
    wy_yaml *map = wy_yaml_get(root, "a");
    wy_yaml_put(map, "p", site_yaml("9"));
    wy_yaml_put(map, "s", wy_yaml_new(WY_LIST, root));
    wy_yaml_remove(map, "q");
    wy_yaml_remove(map, "missing");
    assert_tree(root, "{'a':{'p':9,'r':3,'s':[]},'b':{'p':1,'q':2,'r':3}}");
    assert_null(wy_yaml_get(NULL, "p"));
    assert_null(wy_yaml_get(wy_yaml_get(map, "p"), "p"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_document_parses_to_its_tree),
        cmocka_unit_test(a_written_copy_parses_back_to_an_equal_tree),
        cmocka_unit_test(a_bad_document_is_refused_with_its_line),
        cmocka_unit_test(text_from_an_option_is_blamed_without_a_line),
        cmocka_unit_test(nesting_is_limited_also_through_aliases),
        cmocka_unit_test(aliases_cannot_multiply_a_small_file_past_the_limits),
        cmocka_unit_test(a_file_gives_its_checksum_and_its_nodes_know_their_place),
        cmocka_unit_test(a_file_that_is_missing_a_folder_or_too_large_is_refused),
        cmocka_unit_test(editing_keeps_the_order_and_leaves_aliases_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
