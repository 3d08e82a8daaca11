/* YAML trees for the tests, written and compared as text. */
#pragma once

#include "core/yaml/yaml.h"
#include "tests/support/check.h"

/* The tree of `text`, as if read from /site/site.yaml. The caller frees it. */
wy_yaml *site_yaml(const char *text);

/* Fails unless the tree is `expected`: compact JSON in the tree's order, with ' for each ". */
#define assert_tree(node, expected) check_tree(node, expected, __FILE__, __LINE__)
void check_tree(const wy_yaml *node, const char *expected, const char *file, int line);
