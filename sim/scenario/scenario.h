/* A scenario as its user wrote it: a file or a built-in, with what it inherits and what --set changed. */
#pragma once

#include "sim/scenario/site.h"

/* A policy that a caller of the library gives in place of scheduler.policy. Zeroed, it stands for none. */
typedef struct {
    const wy_policy *policy; /* gets this struct as its data */
    void (*function)(void);
    void *data;
    size_t depth; /* scheduler.backfill_depth, once a site has it */
} wy_given_policy;

typedef struct {
    wy_yaml *tree;    /* not yet checked against the key tables */
    char *name;       /* the built-in's, or the file's without folder and extension */
    GString *words;   /* the arguments of `wattyear run` that give it, quoted for a shell */
    wy_result *notes; /* the files that it came from */
    wy_cache *cache;  /* NULL, or where its sites and those of its copies share their inputs; not owned */
    wy_given_policy given_policy;
} wy_scenario;

#define WY_DEFAULT_SCENARIO "colocation"

/* Reads the built-in scenario of that name, or else the file at that path, with all that it inherits. */
wy_scenario *wy_scenario_load(const char *name_or_path, GError **error);
/* The same from YAML text, whose paths are relative to the working directory. */
wy_scenario *wy_scenario_parse(const char *text, GError **error);
wy_scenario *wy_scenario_copy(const wy_scenario *scenario);
void wy_scenario_free(wy_scenario *scenario);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_scenario, wy_scenario_free)

/* Puts `value`, which is YAML, at the dotted `key`. Paths in it are relative to the working directory. */
bool wy_scenario_set(wy_scenario *scenario, const char *key, const char *value, GError **error);
/* The same, with paths relative to `folder`. */
bool wy_scenario_set_from(wy_scenario *scenario, const char *key, const char *value, const char *folder,
                          GError **error);

/* Checks the scenario against the key tables and reads its input files, on up to `threads` threads. The site does not
 * borrow the scenario. */
wy_site *wy_site_new(const wy_scenario *scenario, int threads, GError **error);

/* Adds a word to a command line, in quotes if a shell needs them. */
void wy_append_word(GString *words, const char *word);

/* The text of a built-in scenario, with its comments. The caller puts a place in front of any message. */
const char *wy_scenario_builtin(const char *name, GError **error);
