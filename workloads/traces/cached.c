#include "workloads/traces/cached.h"

#include <sys/stat.h>

#include "core/file.h"

/* Trace `index` of one of the two. */
typedef struct {
    const wy_profiles *profiles;
    const wy_library *library;
    size_t index;
} request;

static void *load_trace(const void *data, size_t *bytes, GError **error)
{
    const request *asked = data;
    wy_trace *trace = asked->library ? wy_library_read(asked->library, asked->index, error)
                                     : wy_profiles_generate(asked->profiles, asked->index, error);
    if (trace)
        wy_trace_compact(trace);
    *bytes = trace ? wy_trace_bytes(trace) : 0;
    return trace;
}

static const wy_loader trace_loader = {load_trace, (GDestroyNotify)wy_trace_free};

/* An index is small, but must count for something if the cache is to bound their number. */
enum { INDEX_BYTES = 1 << 20 };

static void *load_profiles(G_GNUC_UNUSED const void *data, size_t *bytes, GError **error)
{
    *bytes = INDEX_BYTES;
    return wy_profiles_new(error);
}

const wy_profiles *wy_cached_profiles(wy_cache_refs *refs, GError **error)
{
    return wy_cache_get(refs, &(wy_loader){load_profiles, (GDestroyNotify)wy_profiles_free}, NULL, error, "profiles");
}

const wy_trace *wy_cached_profile(wy_cache_refs *refs, const wy_profiles *profiles, size_t index, GError **error)
{
    return wy_cache_get(refs, &trace_loader, &(request){profiles, NULL, index}, error, "profile %zu", index);
}

static void free_library(void *data)
{
    wy_library_file *file = data;
    wy_library_free(file->library);
    g_free(file->path);
    g_free(file->sha256);
    g_free(file);
}

static void *load_library(const void *path, size_t *bytes, GError **error)
{
    *bytes = INDEX_BYTES;
    wy_library_file *file = g_new(wy_library_file, 1);
    *file = (wy_library_file){wy_library_open(path, error), g_strdup(path)};
    file->sha256 = file->library ? wy_file_sha256(path, error) : NULL;
    if (!file->sha256)
        g_clear_pointer(&file, free_library);
    return file;
}

const wy_library_file *wy_cached_library(wy_cache_refs *refs, const char *path, GError **error)
{
    /* Its traces are read later, one by one, so a file that has been replaced meanwhile must get a new checksum. */
    struct stat info = {0};
    stat(path, &info);
    return wy_cache_get(refs, &(wy_loader){load_library, free_library}, path, error, "library %s %jd.%ld", path,
                        (intmax_t)info.st_ctim.tv_sec, info.st_ctim.tv_nsec);
}

const wy_trace *wy_cached_library_trace(wy_cache_refs *refs, const wy_library_file *file, size_t index, GError **error)
{
    return wy_cache_get(refs, &trace_loader, &(request){NULL, file->library, index}, error, "library trace %s %zu %s",
                        file->sha256, index, file->path);
}
