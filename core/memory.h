/* Large blocks, whose size the input sets. */
#pragma once

#include <glib.h>

/* Zeroed memory for g_free, or NULL if there is none. It asks for huge pages: a run is so short that faulting its
 * arrays in 4 kB at a time would be a good part of it. */
void *wy_large_new(size_t count, size_t size);

/* Many blocks that are freed together, laid side by side so that middling ones get huge pages too. */
typedef struct {
    GMutex lock; /* all of it is private */
    GSList *chunks;
    char *next;
    size_t left;
} wy_arena;

void wy_arena_init(wy_arena *arena);
void wy_arena_clear(wy_arena *arena);

/* Zeroed memory, aligned as malloc's, or NULL if there is none. Any thread may call it. */
void *wy_arena_take(wy_arena *arena, size_t bytes);
