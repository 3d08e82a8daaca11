/* Inputs that are read once and shared, read-only, by the many sites of a sweep or a search, on any threads. */
#pragma once

#include "core/yaml/yaml.h"

typedef struct wy_cache wy_cache;

enum { WY_CACHE_BYTES = 256 << 20 };

/* Whenever it loads an input, it drops those that no site holds, longest unused first, down to `most_bytes`. */
wy_cache *wy_cache_new(size_t most_bytes);
/* Call it only once all its refs are freed. */
void wy_cache_free(wy_cache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_cache, wy_cache_free)

/* The inputs that one site holds. */
typedef struct wy_cache_refs wy_cache_refs;

/* With a NULL `cache` nothing is shared, and the inputs end with the refs. */
wy_cache_refs *wy_cache_refs_new(wy_cache *cache);
void wy_cache_refs_free(wy_cache_refs *refs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_cache_refs, wy_cache_refs_free)

typedef struct {
    /* Reads an input and sets about how large it is. It must keep no pointer into `data`. */
    void *(*load)(const void *data, size_t *bytes, GError **error);
    GDestroyNotify free;
} wy_loader;

/* The input that the formatted `key` stands for, which must name all that the loader's result depends on. It lives as
 * long as `refs`. A thread that wants what another is loading waits for it. A failure is not remembered. */
const void *wy_cache_get(wy_cache_refs *refs, const wy_loader *loader, const void *data, GError **error,
                         const char *key, ...) G_GNUC_PRINTF(5, 6);

/* The text of a bound section, for use in such a key. It leaves out `unread`, a NULL-terminated list of the keys that
 * the loader ignores. The caller frees it. */
char *wy_section_text(const wy_yaml *section, const char *const *unread);
