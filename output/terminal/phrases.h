/* Phrases for the terminal. {NAME} stands for a figure, as format.h describes, and `*` for a name that the caller
 * gives. A phrase is left out if a figure is missing. */
#pragma once

#include "core/result.h"
#include "output/terminal/screen.h"

enum { WY_MOST_PHRASES = 7 };
typedef const char *const wy_phrases[WY_MOST_PHRASES];

/* The arguments of wy_screen_topic(), for a table of topics. */
typedef struct {
    const char *label;
    wy_phrases parts;
} wy_topic;

/* The phrase with its figures, or an empty text, which the caller frees. `phrase` and `name` may be NULL. */
char *wy_phrase_fill(const wy_result *result, const char *phrase, const char *name);
/* The same for several, with commas between them. */
char *wy_phrases_fill(const wy_result *result, wy_phrases parts, const char *name);

/* Adds the filled phrases as a paragraph. */
void wy_screen_phrases(wy_screen *screen, wy_style style, const wy_result *result, wy_phrases parts);
/* Adds a row of `label` and the filled phrases, unless they are all left out. */
void wy_screen_topic(wy_screen *screen, const char *label, const wy_result *result, wy_phrases parts);
/* Adds a table with a row for each of `names`, which NULL ends, under the heading `corner`. Each of the `count` columns
 * is a heading and a phrase, in which `*` is the row's name. Empty rows and columns are left out. */
void wy_screen_phrase_table(wy_screen *screen, const wy_result *result, const char *corner, const char *const *names,
                            const char *const (*columns)[2], size_t count);

/* The NAME of each figure called PREFIX+NAME+SUFFIX. The caller frees the list. */
GStrv wy_names_between(const wy_result *result, const char *prefix, const char *suffix);
