#include "sim/scenario/scenario.h"

#include <string.h>
#include <sys/stat.h>

#include "core/builtin.h"
#include "core/names.h"
#include "scheduler/policies/list.h"
#include "sim/scenario/accounts/tariff_file.h"
#include "sim/scenario/facility/facility.h"
#include "sim/scenario/hardware/expand.h"
#include "sim/scenario/settings.h"

enum { MOST_BASES = 32 };

const char *wy_scenario_builtin(const char *name, GError **error)
{
    return wy_builtin_yaml("scenarios", "built-in scenario", name, error);
}

void wy_append_word(GString *words, const char *word)
{
    bool is_plain = *word && !word[strspn(word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-+=./:,")];
    g_autofree char *quoted = is_plain ? g_strdup(word) : g_shell_quote(word);
    g_string_append_printf(words, "%s%s", words->len ? " " : "", quoted);
}

static wy_yaml *read_builtin(wy_scenario *scenario, const char *role, const char *name, const char *text,
                             GError **error)
{
    g_autofree char *sha256 = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    g_autofree char *source = g_strconcat("built-in ", name, NULL);
    wy_result_add_source(scenario->notes, (wy_source){role, name, sha256, "built-in"});
    return wy_yaml_parse(text, source, NULL, true, error);
}

static wy_yaml *read_file(wy_scenario *scenario, const char *role, const char *path, GError **error)
{
    g_autofree char *sha256 = NULL;
    g_autoptr(wy_yaml) tree = wy_yaml_load(path, &sha256, error);
    if (!tree || !wy_yaml_take_format(tree, "scenario", error))
        return NULL;
    if (tree->kind != WY_MAP)
        return wy_fail(error, "%s:%d: %s; `wattyear init colocation` writes one to start from", path,
                       MAX(tree->line, 1),
                       tree->kind == WY_NULL ? "the file is empty" : "a scenario is a map of KEY: VALUE pairs");
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    wy_result_add_source(scenario->notes, (wy_source){role, absolute, sha256, "user"});
    return g_steal_pointer(&tree);
}

/* `name` is no built-in, and there is nothing at `path`, for which it stands. */
static void *fail_unknown(const char *name, const char *path, GError **error)
{
    if (!wy_name_is_valid(name))
        return wy_fail(error, "there is no file %s; a base's path is relative to the file that names it", path);
    g_autofree char *file = g_strconcat(name, ".yaml", NULL), *file_path = g_strconcat(path, ".yaml", NULL);
    g_autofree char *hint = g_file_test(file_path, G_FILE_TEST_EXISTS)
                                ? wy_name_hint(file, (const char *[]){file, NULL})
                                : wy_builtin_hint("scenarios", name);
    return wy_fail(error, "\"%s\" is neither a file nor a built-in scenario; %s", name, hint);
}

/* A file that is being read, and the one that named it as its base. */
typedef struct heir {
    const char *path;
    struct stat file;
    const struct heir *heir;
} heir;

static bool check_ancestry(const heir *base, GError **error)
{
    g_autoptr(GString) chain = g_string_new(base->path);
    int depth = 0;
    for (const heir *each = base->heir; each; each = each->heir, depth++) {
        g_string_prepend(g_string_prepend(chain, " -> "), each->path);
        if (each->file.st_dev == base->file.st_dev && each->file.st_ino == base->file.st_ino)
            return wy_fail(error, "the bases go round in a circle (%s); remove `base` from one of the files",
                           chain->str);
    }
    return depth <= MOST_BASES || wy_fail(error, "a chain of bases has at most %d files; merge some", MOST_BASES);
}

/* Lays `own`, which it takes, over all that it inherits. `from` is its file, or NULL for a built-in. */
static wy_yaml *inherit(wy_scenario *scenario, wy_yaml *own, const heir *from, GError **error)
{
    g_autoptr(wy_yaml) tree = own;
    const wy_yaml *name = wy_yaml_get(tree, "base");
    if (!name || name->kind == WY_NULL)
        return g_steal_pointer(&tree);
    if (!name->text || !*name->text)
        return wy_fail_at(error, name, "base is the name of one built-in scenario, or the path of one file");
    const char *text = wy_scenario_builtin(name->text, NULL);
    g_autofree char *path = g_canonicalize_filename(name->text, name->folder);
    heir base = {path, .heir = from};
    if (!text &&
        !(stat(path, &base.file) == 0 ? check_ancestry(&base, error) : !!fail_unknown(name->text, path, error)))
        return wy_fail_under(error, name);
    wy_yaml *inherited =
        text ? read_builtin(scenario, "base", name->text, text, error) : read_file(scenario, "base", path, error);
    inherited = inherit(scenario, inherited, &base, error);
    wy_yaml_remove(tree, "base");
    if (inherited)
        wy_keys_merge(&wy_settings_section, inherited, tree);
    return inherited;
}

static wy_yaml *read_scenario(wy_scenario *scenario, const char *name_or_path, GError **error)
{
    const char *text = wy_scenario_builtin(name_or_path, NULL);
    if (text)
        return inherit(scenario, read_builtin(scenario, "scenario", name_or_path, text, error), NULL, error);
    heir file = {name_or_path};
    if (stat(name_or_path, &file.file) != 0 && wy_name_is_valid(name_or_path))
        return fail_unknown(name_or_path, name_or_path, error);
    return inherit(scenario, read_file(scenario, "scenario", name_or_path, error), &file, error);
}

static wy_scenario *new_scenario(const char *name_or_path)
{
    wy_scenario *scenario = g_new(wy_scenario, 1);
    *scenario = (wy_scenario){NULL, g_filename_display_basename(name_or_path), g_string_new(NULL), wy_result_new()};
    char *extension = strrchr(scenario->name, '.');
    if (extension && extension > scenario->name)
        *extension = '\0';
    wy_append_word(scenario->words, name_or_path);
    return scenario;
}

wy_scenario *wy_scenario_load(const char *name_or_path, GError **error)
{
    g_autoptr(wy_scenario) scenario = new_scenario(name_or_path);
    scenario->tree = read_scenario(scenario, name_or_path, error);
    return scenario->tree && wy_facility_expand(scenario->tree, error) ? g_steal_pointer(&scenario) : NULL;
}

wy_scenario *wy_scenario_parse(const char *text, GError **error)
{
    g_autoptr(wy_scenario) scenario = new_scenario("scenario.yaml");
    g_autoptr(wy_yaml) tree = wy_yaml_parse(text, "the scenario", NULL, false, error);
    if (!tree || !wy_yaml_take_format(tree, "scenario", error))
        return NULL;
    if (tree->kind != WY_MAP)
        return wy_fail_at(error, tree, "it must be a map of KEY: VALUE pairs");
    scenario->tree = inherit(scenario, g_steal_pointer(&tree), NULL, error);
    return scenario->tree && wy_facility_expand(scenario->tree, error) ? g_steal_pointer(&scenario) : NULL;
}

wy_scenario *wy_scenario_copy(const wy_scenario *scenario)
{
    wy_scenario *copy = g_new(wy_scenario, 1);
    *copy = (wy_scenario){wy_yaml_copy(scenario->tree),
                          g_strdup(scenario->name),
                          g_string_new(scenario->words->str),
                          wy_result_new(),
                          scenario->cache,
                          scenario->given_policy};
    wy_result_absorb(copy->notes, scenario->notes);
    return copy;
}

void wy_scenario_free(wy_scenario *scenario)
{
    if (!scenario)
        return;
    wy_yaml_free(scenario->tree);
    g_free(scenario->name);
    g_string_free(scenario->words, TRUE);
    wy_result_free(scenario->notes);
    g_free(scenario);
}

bool wy_scenario_set(wy_scenario *scenario, const char *key, const char *value, GError **error)
{
    return wy_scenario_set_from(scenario, key, value, NULL, error);
}

bool wy_scenario_set_from(wy_scenario *scenario, const char *key, const char *value, const char *folder, GError **error)
{
    g_autofree char *source = g_strconcat("--set ", key, NULL);
    g_autoptr(wy_yaml) node = wy_yaml_parse(value, source, folder, false, error);
    if (!node)
        return false;
    if (!value[strspn(value, " ")])
        return wy_fail_at(error, node, "the value is empty; give one, or null to remove the key");
    if (g_str_equal(key, "base"))
        return wy_fail_at(error, node,
                          "a base is named in a file; to start from another scenario, give that as the scenario");
    if (!wy_tariff_copy_list(scenario->tree, key, error) ||
        !wy_keys_set(&wy_settings_section, scenario->tree, key, node, error) ||
        !wy_facility_expand(scenario->tree, error))
        return false;
    g_autofree char *assignment = g_strconcat(key, "=", value, NULL);
    wy_append_word(scenario->words, "--set");
    wy_append_word(scenario->words, assignment);
    return true;
}

static bool give_policy(wy_site *site, wy_given_policy given, GError **error)
{
    if (!given.policy)
        return true;
    if (site->scheduler.policy == &wy_as_run)
        return wy_fail(
            error, "a log that is replayed as it ran leaves a policy nothing to decide; set its replay to reschedule");
    if (site->scheduler.policy != &wy_fifo)
        wy_result_mention(site->notes, "scheduler.policy does nothing, as the caller's function takes its place");
    given.depth = site->scheduler.backfill_depth;
    site->scheduler.policy = given.policy;
    site->scheduler.policy_data = wy_site_keep(site, g_memdup2(&given, sizeof given), g_free);
    /* As a source too, so that a sweep's folder does not take these runs for those of scheduler.policy. */
    wy_result_add_source(site->notes, (wy_source){"scheduler.policy", "a function of the caller's", "", "user"});
    wy_result_set_text(site->notes, "a function of the caller's", "provenance.policy");
    return true;
}

wy_site *wy_site_new(const wy_scenario *scenario, int threads, GError **error)
{
    g_autoptr(wy_site) site = wy_site_new_empty(scenario->cache, threads);
    wy_result_absorb(site->notes, scenario->notes);
    wy_yaml *tree = site->notes->scenario = wy_yaml_copy(scenario->tree);
    if (!wy_pools_expand_hardware(tree, site->notes, error) || !wy_tariff_expand(tree, site->notes, error))
        return NULL;
    site->settings = wy_keys_bind(&wy_settings_section, tree, site->owned, error);
    if (!site->settings || !wy_keys_find_files(&wy_settings_section, tree, error))
        return NULL;

    g_autofree char *command = g_strconcat("wattyear run ", scenario->words->str, NULL);
    wy_result_declare(site->notes, wy_site_terms);
    wy_result_set_text(site->notes, scenario->name, "provenance.name");
    if (site->settings->title)
        wy_result_set_text(site->notes, site->settings->title, "provenance.title");
    wy_result_set_count(site->notes, site->settings->seed, "provenance.seed");
    wy_result_set_text(site->notes, command, "provenance.command");
    return wy_site_read_sections(site, error) && give_policy(site, scenario->given_policy, error)
               ? g_steal_pointer(&site)
               : NULL;
}
