/* Arrays that grow with the input. GLib's abort when memory runs out; these report it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Makes the array `*items` hold at least `needed`, doubling `*capacity` as it must. False if memory ran out. */
#define wy_reserve(items, capacity, needed) \
    (G_LIKELY((needed) <= *(capacity)) || wy_buffer_grow(items, capacity, needed, sizeof **(items)))

/* The slow path of wy_reserve(). `items` is the address of the pointer to the array. */
bool wy_buffer_grow(void *items, size_t *capacity, size_t needed, size_t item_size);
