#include "core/memory.h"

#include <stdint.h>
#include <sys/mman.h>

enum { PAGE = 4096, HUGE_PAGE = 2 << 20 };

void *wy_large_new(size_t count, size_t size)
{
    char *block = g_try_malloc0_n(count, size);
    if (block && count * size >= HUGE_PAGE) {
        size_t to_page = -(uintptr_t)block % PAGE;
        (void)madvise(block + to_page, count * size - to_page, MADV_HUGEPAGE); /* only a hint */
    }
    return block;
}

void wy_arena_init(wy_arena *arena)
{
    *arena = (wy_arena){0};
    g_mutex_init(&arena->lock);
}

void wy_arena_clear(wy_arena *arena)
{
    g_slist_free_full(arena->chunks, g_free);
    g_mutex_clear(&arena->lock);
}

/* Chunks grow with their number, so that a small run takes little. Only the first few ask for huge pages: a virtual
 * machine may have given its free ones back to the host, and more then take longer to get than they save. */
void *wy_arena_take(wy_arena *arena, size_t bytes)
{
    enum { ALIGNMENT = 16, FIRST_CHUNK = 1 << 20, MOST_DOUBLINGS = 5, HUGE_CHUNKS = 4 };
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&arena->lock);
    bytes += -bytes % ALIGNMENT;
    if (bytes > arena->left) {
        guint chunks = g_slist_length(arena->chunks);
        size_t size = MAX(bytes, (size_t)FIRST_CHUNK << MIN(2 * chunks, MOST_DOUBLINGS));
        char *chunk = chunks < HUGE_CHUNKS ? wy_large_new(size, 1) : g_try_malloc0(size);
        if (!chunk)
            return NULL;
        arena->chunks = g_slist_prepend(arena->chunks, chunk);
        arena->next = chunk;
        arena->left = size;
    }
    arena->left -= bytes;
    return (arena->next += bytes) - bytes;
}
