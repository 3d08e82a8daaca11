#include "tests/fuzz/case.h"

#include <archive.h>
#include <archive_entry.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define OPENING "\n==> "
#define CLOSING " <==\n"

enum { MOST_FILES = 16, LONGEST_PATH = 150 };

void fuzz_write(const char *path, const char *bytes, size_t size)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0700) == 0)
        g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}

/* Whatever the fuzzer makes up, a file stays within the folder and cannot pass for an option. */
static bool is_safe(const char *path, size_t length)
{
    return length <= LONGEST_PATH && (g_ascii_isalnum(*path) || g_str_has_prefix(path, "_rels/")) &&
           !strstr(path, "..") && strspn(path, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-./") == length;
}

/* The next `text`, or else `end`. */
static const char *find(const char *from, const char *end, const char *text)
{
    const char *found = memmem(from, (size_t)(end - from), text, strlen(text));
    return found ? found : end;
}

static GStrv read_words(const char *bytes, size_t size)
{
    g_autofree char *text = g_strndup(bytes, size);
    GStrv words = g_strsplit(text, "\n", -1), kept = words;
    for (char **word = words; *word; word++)
        if (**word && **word != '#')
            *kept++ = *word;
        else
            g_free(*word);
    *kept = NULL;
    return words;
}

void fuzz_case_open(fuzz_case *input, const char *bytes, size_t size)
{
    const char *end = bytes + size, *at = find(bytes, end, OPENING);
    input->words = read_words(bytes, (size_t)(at - bytes));
    input->files = g_new0(char *, MOST_FILES + 1);
    input->former_folder = g_get_current_dir();
    input->folder = g_dir_make_tmp("wattyear-fuzz-XXXXXX", NULL);
    g_assert_no_errno(chdir(input->folder));

    for (size_t count = 0; at < end && count < MOST_FILES;) {
        const char *name = at + strlen(OPENING), *name_end = find(name, end, CLOSING);
        if (name_end == end)
            break;
        const char *text = name_end + strlen(CLOSING);
        at = find(text, end, OPENING);
        g_autofree char *path = g_strndup(name, (size_t)(name_end - name));
        if (!is_safe(path, (size_t)(name_end - name)))
            continue;
        fuzz_write(path, text, (size_t)(at - text));
        input->files[count++] = g_steal_pointer(&path);
    }
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *info, G_GNUC_UNUSED int kind,
                        G_GNUC_UNUSED struct FTW *place)
{
    return remove(path);
}

void fuzz_case_clear(fuzz_case *input)
{
    g_assert_no_errno(chdir(input->former_folder));
    g_assert_no_errno(nftw(input->folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS));
    g_strfreev(input->words);
    g_strfreev(input->files);
    g_free(input->folder);
    g_free(input->former_folder);
}

bool fuzz_has_file(const fuzz_case *input, const char *path)
{
    return g_strv_contains((const char *const *)input->files, path);
}

const char *fuzz_value(const char *word, const char *key)
{
    return g_str_has_prefix(word, key) && word[strlen(key)] == '=' ? word + strlen(key) + 1 : NULL;
}

const char *fuzz_word(const fuzz_case *input, const char *key)
{
    const char *value = NULL;
    for (char **word = input->words; *word && !value; word++)
        value = fuzz_value(*word, key);
    return value;
}

void fuzz_pack(const char *path, char *const *files)
{
    struct archive *zip = archive_write_new();
    archive_write_set_format_zip(zip);
    archive_write_zip_set_compression_store(zip);
    archive_write_open_filename(zip, path);
    for (; *files; files++) {
        g_autofree char *text = NULL;
        gsize size;
        if (!g_file_get_contents(*files, &text, &size, NULL))
            continue;
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, *files);
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_write_header(zip, entry);
        archive_write_data(zip, text, size);
        archive_entry_free(entry);
    }
    archive_write_free(zip);
}
