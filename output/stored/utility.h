/* A stored run as the load data that an interconnection request asks for. docs/how-to/utility.md gives the rules. */
#pragma once

#include "core/result.h"
#include "output/folder.h"

#define WY_UTILITY_PAGE "utility.html"

extern const wy_term wy_utility_terms[];

/* Returns the figures, tables and series of that data, at the outermost boundary for which `run` has power over time.
 * What the run cannot give is a row of the table `utility_lacks`. Fails if `run` is no run, and the caller then puts
 * its path in front of the message. */
wy_result *wy_utility_data(const wy_result *run, GError **error);

/* Stages the page, its JSON and the CSV files, and adds to `data` what it learns of the file of hours. It fails
 * likewise if the run's steps make no whole hours. */
bool wy_utility_store(wy_result *data, const wy_result *run, wy_folder *folder, GError **error);
