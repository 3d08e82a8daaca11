#include "core/cache.h"

typedef struct {
    char *key;
    GDestroyNotify free;
    GMutex loading; /* the lock of `input` */
    void *input;
    size_t bytes, holders;
    GList link; /* in `unheld`, while there are no holders */
} entry;

struct wy_cache {
    size_t most_bytes;
    GMutex lock; /* of all that follows, of the entries' counts, and of the refs' lists */
    GHashTable *entries;
    GQueue unheld; /* the longest unused first */
    size_t bytes;
};

struct wy_cache_refs {
    wy_cache *cache, *own_cache;
    GPtrArray *entries;
};

static void entry_free(void *data)
{
    entry *self = data;
    if (self->input)
        self->free(self->input);
    g_mutex_clear(&self->loading);
    g_free(self->key);
    g_free(self);
}

wy_cache *wy_cache_new(size_t most_bytes)
{
    wy_cache *cache = g_new(wy_cache, 1);
    *cache = (wy_cache){most_bytes, .entries = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, entry_free)};
    g_mutex_init(&cache->lock);
    return cache;
}

void wy_cache_free(wy_cache *cache)
{
    if (!cache)
        return;
    g_hash_table_unref(cache->entries);
    g_mutex_clear(&cache->lock);
    g_free(cache);
}

wy_cache_refs *wy_cache_refs_new(wy_cache *cache)
{
    wy_cache_refs *refs = g_new(wy_cache_refs, 1);
    wy_cache *own_cache = cache ? NULL : wy_cache_new(0);
    *refs = (wy_cache_refs){cache ? cache : own_cache, own_cache, g_ptr_array_new()};
    return refs;
}

void wy_cache_refs_free(wy_cache_refs *refs)
{
    if (!refs)
        return;
    g_mutex_lock(&refs->cache->lock);
    for (guint i = 0; i < refs->entries->len; i++) {
        entry *held = refs->entries->pdata[i];
        if (!--held->holders)
            g_queue_push_tail_link(&refs->cache->unheld, &held->link);
    }
    g_mutex_unlock(&refs->cache->lock);
    g_ptr_array_unref(refs->entries);
    wy_cache_free(refs->own_cache);
    g_free(refs);
}

static entry *hold(wy_cache_refs *refs, const wy_loader *loader, const char *key)
{
    wy_cache *cache = refs->cache;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    entry *held = g_hash_table_lookup(cache->entries, key);
    if (!held) {
        held = g_new(entry, 1);
        *held = (entry){g_strdup(key), loader->free, .link = {held}};
        g_mutex_init(&held->loading);
        g_hash_table_insert(cache->entries, held->key, held);
    } else if (!held->holders) {
        g_queue_unlink(&cache->unheld, &held->link);
    }
    held->holders++;
    g_ptr_array_add(refs->entries, held);
    return held;
}

static void make_room(wy_cache *cache, entry *loaded, size_t bytes)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    loaded->bytes = bytes;
    cache->bytes += bytes;
    while (cache->bytes > cache->most_bytes && cache->unheld.length) {
        const entry *oldest = g_queue_pop_head_link(&cache->unheld)->data;
        cache->bytes -= oldest->bytes;
        g_hash_table_remove(cache->entries, oldest->key);
    }
}

const void *wy_cache_get(wy_cache_refs *refs, const wy_loader *loader, const void *data, GError **error,
                         const char *key, ...)
{
    WY_FORMAT_INTO(name, key);
    entry *held = hold(refs, loader, name);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&held->loading);
    size_t bytes = 0;
    if (!held->input) {
        held->input = loader->load(data, &bytes, error);
        make_room(refs->cache, held, held->input ? bytes : 0);
    }
    return held->input;
}

char *wy_section_text(const wy_yaml *section, const char *const *unread)
{
    g_autoptr(wy_yaml) copy = wy_yaml_copy(section);
    for (; *unread; unread++)
        wy_yaml_remove(copy, *unread);
    return wy_yaml_text(copy);
}
