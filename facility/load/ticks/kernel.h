/* The innermost loop of the 0.1 s pass: the weighted sum of 16-bit samples over one tile of ticks. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* With at most WY_MOST_LANES of weight WY_MOST_WEIGHT, the sum stays within 32 bits. */
enum { WY_TILE = 1024, WY_MOST_LANES = 63, WY_MOST_WEIGHT = 1024 };

/* One job's share of a tile. */
typedef struct {
    const int16_t *samples; /* WY_TILE of them, at any alignment */
    int32_t weight;
} wy_lane;

/* The even and the odd ticks lie apart, as that is how a multiply-add widens 16 bits to 32 without shuffling. */
typedef struct {
    _Alignas(64) float even[WY_TILE / 2];
    float odd[WY_TILE / 2];
} wy_tile;

/* Adds `scale` x the exact integer sum of the lanes to each of the first `ticks`, an even number, and maybe to some
 * after them. Every path gives the same bits. */
typedef void wy_kernel(wy_tile *tile, size_t ticks, const wy_lane *lanes, size_t count, float scale);

typedef enum { WY_BEST_PATH, WY_PORTABLE, WY_AVX2, WY_AVX512 } wy_vector_path;

/* NULL if this processor lacks the path. */
wy_kernel *wy_kernel_for(wy_vector_path path);
