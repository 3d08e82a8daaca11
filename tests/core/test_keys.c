#include "core/keys/keys.h"
#include "tests/support/yaml.h"

#include <math.h>

typedef struct {
    const wy_yaml *node;
    const char *file, *trace;
} log_keys;

static const wy_section log_section = {sizeof(log_keys),
                                       (const wy_key[]){
                                           {WY_KEY(log_keys, file, PATH), "The log's file.", .required = true},
                                           {WY_KEY(log_keys, trace, TEXT)},
                                           {0},
                                       },
                                       .shorthand = "file"};

typedef struct {
    const wy_yaml *node;
    double utilization, per_day;
    const log_keys *log;
    wy_items mix;
} job_keys;

static const wy_section job_section = {sizeof(job_keys),
                                       (const wy_key[]){
                                           {WY_KEY(job_keys, utilization, FRACTION), .max = 1, .alternative = 1},
                                           {WY_KEY(job_keys, per_day, NUMBER), .alternative = 1},
                                           {WY_KEY(job_keys, log, SECTION), .section = &log_section, .alternative = 1},
                                           {WY_KEY(job_keys, mix, NUMBER), .shape = WY_MAP_OF, .replaces = true},
                                           {0},
                                       }};

typedef struct {
    const wy_yaml *node;
    int64_t seed, nodes;
    double idle_w;
    wy_tick step, warmup;
    bool cooled;
    int unit;
    const job_keys *jobs;
    wy_items week, logs, named;
    const wy_yaml *notes;
} site_keys;

static const wy_section site_section = {
    sizeof(site_keys), (const wy_key[]){
                           {WY_KEY(site_keys, seed, INTEGER), .alternative = 1},
                           {WY_KEY(site_keys, nodes, INTEGER), .min = 1, .max = 1e6, .alternative = 1},
                           {WY_KEY(site_keys, idle_w, NUMBER), .unit = "W", .max = 5000},
                           {WY_KEY(site_keys, step, DURATION), .min = 1, .max = WY_DAY, .fallback = "60s"},
                           {WY_KEY(site_keys, warmup, DURATION)},
                           {WY_KEY(site_keys, cooled, FLAG)},
                           {WY_KEY(site_keys, unit, CHOICE), .choices = (const char *const[]){"mW", "kW", "MW", NULL}},
                           {WY_KEY(site_keys, jobs, SECTION), .section = &job_section},
                           {WY_KEY(site_keys, week, NUMBER), .shape = WY_LIST_OF},
                           {WY_KEY(site_keys, logs, SECTION), .shape = WY_LIST_OF, .section = &log_section},
                           {WY_KEY(site_keys, named, SECTION), .shape = WY_MAP_OF, .section = &log_section},
                           {WY_KEY(site_keys, notes, ANY)},
                           {0},
                       }};

static const site_keys *bind_site(wy_yaml *root, GPtrArray *memory)
{
    g_autoptr(GError) error = NULL;
    const site_keys *site = wy_keys_bind(&site_section, root, memory, &error);
    assert_no_error(error);
    return site;
}

/* Compares the resolved tree, less the default that every site has, and then binds it once more. */
static void assert_resolves_to(wy_yaml *root, const char *expected)
{
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    for (int pass = 0; pass < 2; pass++) {
        if (bind_site(root, memory)->step == WY_MINUTE)
            wy_yaml_remove(root, "step");
        assert_tree(root, expected);
    }
}

static void assert_binding_refused(wy_yaml *root, GError **error, const char *message)
{
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    if (!*error)
        assert_null(wy_keys_bind(&site_section, root, memory, error));
    assert_refused(error, message);
}

TEST(binding_fills_a_field_of_each_type_and_shape)
{
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(wy_yaml) root = site_yaml("{nodes: 2840, idle_w: 420.5, step: 1h, cooled: yes, unit: kW, week: [1, 2],\n"
                                        " jobs: {utilization: 0.8, mix: {a: 3, b: 4}}, logs: [x, y], notes: [z]}");
    const site_keys *site = bind_site(root, memory);
    assert_ptr_equal(site->node, root);
    assert_int_equal(site->nodes, 2840);
    assert_near(site->idle_w, 420.5, 0);
    assert_int_equal(site->step, 36000);
    assert_true(site->cooled);
    assert_int_equal(site->unit, 1);
    assert_near(site->jobs->utilization, 0.8, 0);
    assert_int_equal(site->week.count, 2);
    assert_near(wy_item(site->week, double, 1), 2, 0);
    assert_string_equal(wy_item_name(site->jobs->mix, 1), "b");
    assert_near(wy_item(site->jobs->mix, double, 1), 4, 0);
    assert_string_equal(wy_item(site->logs, log_keys *, 1)->file, "/site/y");
    assert_tree(site->notes, "['z']");
    assert_int_equal(wy_keys_place(root, "jobs")->line, 2);
    assert_ptr_equal(wy_keys_place(root, "seed"), root);
}

TEST(an_unset_key_holds_its_default_or_the_mark_of_its_type)
{
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(wy_yaml) root = site_yaml("{step: null, jobs: }");
    const site_keys *site = bind_site(root, memory);
    assert_tree(root, "{'step':'1min'}");
    assert_int_equal(site->step, 600);
    assert_int_equal(site->nodes, WY_UNSET);
    assert_int_equal(site->warmup, WY_UNSET);
    assert_true(isnan(site->idle_w));
    assert_false(site->cooled);
    assert_int_equal(site->unit, -1);
    assert_null(site->jobs);
    assert_null(site->notes);
    assert_null(site->week.node);
    assert_int_equal(site->week.count, 0);
}

TEST(the_resolved_tree_holds_each_value_in_one_spelling)
{
    static const char *const cases[][2] = {
        {"nodes: 10_000", "{'nodes':10000}"},
        {"nodes: 1e6", "{'nodes':1000000}"},
        {"seed: 9007199254740991", "{'seed':9007199254740991}"},
        {"seed: 1000000000000000", "{'seed':1000000000000000}"},
        {"idle_w: '+.50'", "{'idle_w':0.5}"},
        {"step: 0.25 h", "{'step':'15min'}"},
        {"cooled: OFF", "{'cooled':false}"},
        {"unit: kw", "{'unit':'kW'}"},
        {"unit: MW", "{'unit':'MW'}"},
        {"week: 3", "{'week':[3]}"},
        {"logs: {file: /a.csv, trace: 7}", "{'logs':[{'file':'/a.csv','trace':'7'}]}"},
        {"jobs: {log: a.csv, per_day: null}", "{'jobs':{'log':{'file':'/site/a.csv'}}}"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(wy_yaml) root = site_yaml(cases[i][0]);
        assert_resolves_to(root, cases[i][1]);
    }
}

TEST(a_bad_value_is_refused_with_place_cause_and_way_out)
{
    static const char *const cases[][2] = {
        {"[1]", "site.yaml:1: the file must be a map"},
        {"jobs: 1", "jobs must be a map; write KEY: VALUE"},
        {"jobs:\n  utilisation: 1",
         "site.yaml:2: unknown key \"utilisation\" under jobs; did you mean \"utilization\"?"},
        {"tariff:", "unknown key \"tariff\"; choose from seed, nodes,"},
        {"utilization: 1", "unknown key \"utilization\"; it belongs one level down, as jobs.utilization"},
        {"file: a", "it belongs one level down, as logs.N.file or named.NAME.file"},
        {"{nodes: 2,840}", "write numbers without one"},
        {"{nodes:2}", "put a space after the colon"},
        {"seed: 1\nidle_w: 4 kW", "site.yaml:2: idle_w must be a number of W, got \"4 kW\""},
        {"idle_w: 4,5", "with a point for decimals"},
        {"idle_w: nan", "must be a number"},
        {"idle_w: .inf", "must be a number"},
        {"idle_w: 1e999", "must be a number"},
        {"idle_w: -1", "idle_w is out of range at -1; give a value from 0 to 5000 W"},
        {"nodes: 1000001", "give a value from 1 to 1000000"},
        {"nodes: 1.5", "nodes must be a whole number"},
        {"seed: 9007199254740993", "below 2^53"},
        {"jobs: {utilization: 80}", "jobs.utilization is a fraction, and 80 looks like a percentage; write 0.8"},
        {"jobs: {utilization: 0.5 %}", "write 0.005"},
        {"jobs: {utilization: 101}", "out of range"},
        {"step: 5", "site.yaml:1: step: \"5\" is not a duration"},
        {"step: 2d", "give a duration from 100ms to 1d"},
        {"cooled: maybe", "write true or false"},
        {"unit: mw", "unit cannot be \"mw\"; choose from mW, kW, MW"},
        {"nodes: [1]", "nodes takes a single value, but is a list or a map"},
        {"week:\n- 1\n-\n", "site.yaml:3: week.1 takes a single value, but has none"},
        {"jobs: {log: ''}", "jobs.log.file is empty"},
        {"named:\n  a: {trace: x}", "site.yaml:2: named.a.file is missing; add it. The log's file."},
        {"jobs: {mix: [a]}", "jobs.mix must be a map; write NAME: VALUE"},
        {"jobs: {mix: {a.b: 1}}", "\"a.b\" cannot be a name under jobs.mix"},
        {"jobs:\n  log: a\n  per_day: 1", "site.yaml:3: jobs.log and jobs.per_day exclude each other; keep one"},
        {"{seed: 1, nodes: 1}", "site.yaml:1: seed and nodes exclude each other"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        g_autoptr(wy_yaml) root = site_yaml(cases[i][0]);
        assert_binding_refused(root, &error, cases[i][1]);
    }
}

/* `change` is a document to merge, or PATH=VALUE to set. It comes from another folder than the base. */
static wy_yaml *changed(const char *base, const char *change, GError **error)
{
    wy_yaml *root = site_yaml(base);
    g_auto(GStrv) parts = g_strsplit(change, "=", 2);
    g_autoptr(wy_yaml) value = wy_yaml_parse(parts[1] ? parts[1] : change, "change", "/here", false, NULL);
    if (parts[1])
        wy_keys_set(&site_section, root, parts[0], value, error);
    else
        wy_keys_merge(&site_section, root, value);
    return root;
}

TEST(merging_and_setting_follow_their_rules)
{
    static const char *const cases[][3] = {
        /* Maps merge by key, and each path stays relative to where it was written. */
        {"named: {a: x}", "named: {b: y}", "{'named':{'a':{'file':'/site/x'},'b':{'file':'/here/y'}}}"},
        {"jobs: {mix: {a: 1}}", "jobs: {per_day: 2}", "{'jobs':{'mix':{'a':1},'per_day':2}}"},
        {"jobs: {log: x}", "jobs: {log: {trace: t}}", "{'jobs':{'log':{'file':'/site/x','trace':'t'}}}"},
        /* All else replaces. */
        {"week: [1, 2]", "week: [3]", "{'week':[3]}"},
        {"jobs: {mix: {a: 1}}", "jobs: {mix: {b: 2}}", "{'jobs':{'mix':{'b':2}}}"},
        {"jobs: {mix: {a: 1}}", "jobs={per_day: 2}", "{'jobs':{'per_day':2}}"},
        /* Null removes, which brings a default back. */
        {"{step: 1h, seed: 1}", "step: null", "{'seed':1}"},
        {"named: {a: x}", "named: {a: null}", "{'named':{}}"},
        {"notes: {a: 1, b: 2}", "notes: {a: null}", "{'notes':{'b':2}}"},
        {"jobs: {mix: {a: 1, b: 2}}", "jobs.mix.a=null", "{'jobs':{'mix':{'b':2}}}"},
        {"week: [1, 2, 3]", "week.1=null", "{'week':[1,3]}"},
        {"{}", "jobs.log.trace=null", "{}"},
        /* An alternative drops the inherited others, unless it is null. */
        {"jobs: {utilization: 1}", "jobs: {per_day: 2}", "{'jobs':{'per_day':2}}"},
        {"jobs: {utilization: 1}", "jobs: {per_day: null}", "{'jobs':{'utilization':1}}"},
        {"jobs: {utilization: 1}", "jobs.log.file=x", "{'jobs':{'log':{'file':'/here/x'}}}"},
        {"jobs: {utilization: 1}", "jobs.per_day=null", "{'jobs':{'utilization':1}}"},
        /* A path reaches into what is missing, into lists, and into what was written short. */
        {"{}", "jobs.mix.a=1", "{'jobs':{'mix':{'a':1}}}"},
        {"week: [1, 2, 3]", "week.1=9", "{'week':[1,9,3]}"},
        {"week: 1", "week.0=9", "{'week':[9]}"},
        {"jobs: {log: x}", "jobs.log.trace=t", "{'jobs':{'log':{'file':'/site/x','trace':'t'}}}"},
        {"logs: [x]", "logs.0.trace=t", "{'logs':[{'file':'/site/x','trace':'t'}]}"},
        {"logs: {file: x}", "logs.0.trace=t", "{'logs':[{'file':'/site/x','trace':'t'}]}"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(wy_yaml) root = changed(cases[i][0], cases[i][1], &error);
        assert_no_error(error);
        assert_resolves_to(root, cases[i][2]);
    }
}

TEST(a_bad_change_is_blamed_on_where_it_came_from)
{
    static const char *const cases[][3] = {
        {"{}", "nodes=0", "change: nodes is out of range"},
        {"{}", "=1", "change: \"\" is not a key"},
        {"{}", "jobs..mix=1", "is not a key; write a dotted path"},
        {"seed: 1", "seed.a=1", "change: \"a\" is set under a single value"},
        {"week: [1, 2]", "week.2=1", "change: a list of 2 has no item \"2\""},
        {"{}", "week.0=1", "change: a list of 0 has no item \"0\""},
        {"jobs: {log: x}", "jobs: {per_day: 1, utilization: 1}", "change: jobs.per_day and jobs.utilization exclude"},
        /* Removing what is not there is most likely a slip of the pen. */
        {"jobs: {}", "jobs.utilisation=null", "change: unknown key \"utilisation\""},
        {"{}", "job.utilization=null", "change: unknown key \"job\""},
        {"jobs: {}", "jobs: {utilisation: null}", "change: unknown key \"utilisation\""},
        {"jobs: {mix: {a: 1}}", "jobs.mix.b=null", "change: jobs.mix.b takes a single value, but has none"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        g_autoptr(wy_yaml) root = changed(cases[i][0], cases[i][1], &error);
        assert_binding_refused(root, &error, cases[i][2]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binding_fills_a_field_of_each_type_and_shape),
        cmocka_unit_test(an_unset_key_holds_its_default_or_the_mark_of_its_type),
        cmocka_unit_test(the_resolved_tree_holds_each_value_in_one_spelling),
        cmocka_unit_test(a_bad_value_is_refused_with_place_cause_and_way_out),
        cmocka_unit_test(merging_and_setting_follow_their_rules),
        cmocka_unit_test(a_bad_change_is_blamed_on_where_it_came_from),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
