/* Phrases for the terminal. {NAME} stands for a figure, as format.h describes, and `*` for a name that the caller
 * gives. A phrase is left out if a figure is missing. */
#pragma once

#include "core/result.h"
#include "output/terminal/screen.h"

enum { WY_MOST_PHRASES = 6 };
typedef const char *const wy_phrases[WY_MOST_PHRASES];

/* The phrase with its figures, or an empty text, which the caller frees. `phrase` and `name` may be NULL. */
char *wy_phrase_fill(const wy_result *result, const char *phrase, const char *name);
/* The same for several, with commas between them. */
char *wy_phrases_fill(const wy_result *result, wy_phrases parts, const char *name);

/* Those as a paragraph. */
void wy_screen_phrases(wy_screen *screen, wy_style style, const wy_result *result, wy_phrases parts);
/* A row of a label and a text, unless the text is empty. */
void wy_screen_topic(wy_screen *screen, const char *label, const char *text);
/* A row for each of the names, which a NULL ends, without the rows and columns that would be empty. A column is a
 * heading and a phrase. */
void wy_screen_grid(wy_screen *screen, const wy_result *result, const char *corner, const char *const *names,
                    const char *const (*columns)[2], size_t count);

/* The NAME of each figure called PREFIX+NAME+SUFFIX. The caller frees the list. */
GStrv wy_names_between(const wy_result *result, const char *prefix, const char *suffix);
