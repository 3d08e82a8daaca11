/* One input of a harness: some words, a line for each, and then files. docs/contributing/fuzzing.md has an example. */
#pragma once

#include "core/error.h"

typedef struct {
    GStrv words;      /* without empty lines and those that start with # */
    GStrv files;      /* their paths in the working directory */
    bool is_thorough; /* whether to take the slow steps too, such as drawing the report */

    char *folder, *former_folder;
} fuzz_case;

/* Writes the files into a new folder, which is the working directory until the case is cleared. */
void fuzz_case_open(fuzz_case *input, const char *bytes, size_t size);
void fuzz_case_clear(fuzz_case *input);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fuzz_case, fuzz_case_clear)

bool fuzz_has_file(const fuzz_case *input, const char *path);
/* What follows KEY= in the first such word, or NULL. */
const char *fuzz_word(const fuzz_case *input, const char *key);
/* The same if the word starts so, or else NULL. */
const char *fuzz_value(const char *word, const char *key);

/* Does nothing if the path names a folder, or leads through a file. */
void fuzz_write(const char *path, const char *bytes, size_t size);
/* Writes a zip file that holds the `files`. */
void fuzz_pack(const char *path, char *const *files);
