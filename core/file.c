#include "core/file.h"

#include <errno.h>
#include <nettle/base16.h>
#include <nettle/version.h>
#include <sys/stat.h>

bool wy_check_input_size(const char *name, int64_t size, GError **error)
{
    return size <= WY_MOST_INPUT_BYTES ||
           wy_fail(error, "%s holds more than %d GiB; keep only the rows and columns that are needed", name,
                   (int)(WY_MOST_INPUT_BYTES >> 30));
}

FILE *wy_file_open(const char *path, GError **error)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return wy_fail(error, "%s: cannot open the file: %s; check the path", path, g_strerror(errno));
    struct stat info;
    if (fstat(fileno(file), &info) || wy_check_input_size(path, info.st_size, error))
        return file;
    (void)fclose(file);
    return NULL;
}

gssize wy_file_read(FILE *file, const char *path, char *buffer, size_t most, GError **error)
{
    size_t count = fread(buffer, 1, most, file);
    if (!ferror(file))
        return (gssize)count;
    if (errno == EISDIR)
        (void)wy_fail(error, "%s is a folder; name a file in it", path);
    else
        (void)wy_fail_system(error, "%s: cannot read the file: %s", path, g_strerror(errno));
    return -1;
}

void wy_sha256_text(struct sha256_ctx sum, char text[2 * SHA256_DIGEST_SIZE + 1])
{
    uint8_t digest[SHA256_DIGEST_SIZE];
#if NETTLE_VERSION_MAJOR >= 4
    sha256_digest(&sum, digest);
#else
    sha256_digest(&sum, sizeof digest, digest);
#endif
    base16_encode_update(text, sizeof digest, digest);
    text[2 * sizeof digest] = '\0';
}

char *wy_file_sha256(const char *path, GError **error)
{
    FILE *file = wy_file_open(path, error);
    if (!file)
        return NULL;
    struct sha256_ctx sum;
    sha256_init(&sum);
    char block[1 << 16], text[2 * SHA256_DIGEST_SIZE + 1];
    gssize count;
    while ((count = wy_file_read(file, path, block, sizeof block, error)) > 0)
        sha256_update(&sum, (size_t)count, (const uint8_t *)block);
    (void)fclose(file);
    wy_sha256_text(sum, text);
    return count < 0 ? NULL : g_strdup(text);
}
