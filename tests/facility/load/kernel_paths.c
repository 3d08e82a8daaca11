/* A program of the 0.1 s kernels alone, small enough to build for any processor and to run under an emulator. It prints
 * the name of each path that the processor has, and whether that gives the bits of a plain sum. */
#include <stdio.h>
#include <string.h>

#include "facility/load/ticks/kernel.h"

enum { SAMPLES = 4 * WY_TILE };

static uint32_t draw(uint32_t *state, uint32_t below)
{
    *state = *state * 1664525 + 1013904223;
    return (*state >> 8) % below;
}

/* With `is_extreme`, the sums reach the end of 32 bits. */
static bool equals_plain_sum(wy_kernel *kernel, size_t count, bool is_extreme)
{
    static int16_t samples[SAMPLES];
    static wy_tile tile, expected;
    uint32_t state = (uint32_t)count;
    for (size_t i = 0; i < SAMPLES; i++)
        samples[i] = (int16_t)(is_extreme ? (i % 2 ? INT16_MAX : INT16_MIN) : (int)draw(&state, 65536) - 32768);
    wy_lane lanes[WY_MOST_LANES];
    for (size_t i = 0; i < count; i++)
        lanes[i] = is_extreme ? (wy_lane){samples + 2 * i, WY_MOST_WEIGHT}
                              : (wy_lane){samples + draw(&state, SAMPLES - WY_TILE),
                                          (int32_t)draw(&state, WY_MOST_WEIGHT + 1)};
    const float scale = 0.3F;
    for (size_t tick = 0; tick < WY_TILE; tick++) {
        int64_t sum = 0;
        for (size_t i = 0; i < count; i++)
            sum += (int64_t)lanes[i].weight * lanes[i].samples[tick];
        float before = (float)draw(&state, 1000000) / 7;
        (tick % 2 ? tile.odd : tile.even)[tick / 2] = before;
        (tick % 2 ? expected.odd : expected.even)[tick / 2] = before + scale * (float)sum;
    }
    kernel(&tile, WY_TILE, lanes, count, scale);
    for (size_t i = 0; i < WY_TILE / 2; i++)
        if (tile.even[i] != expected.even[i] || tile.odd[i] != expected.odd[i])
            return false;
    return true;
}

int main(void)
{
    const char *const names[] = {"best", "portable", "avx2", "avx512"};
    for (wy_vector_path path = WY_BEST_PATH; path <= WY_AVX512; path++) {
        wy_kernel *kernel = wy_kernel_for(path);
        if (!kernel)
            continue;
        bool is_right = equals_plain_sum(kernel, WY_MOST_LANES, true);
        for (size_t count = 1; count <= WY_MOST_LANES; count++)
            is_right = is_right && equals_plain_sum(kernel, count, false);
        (void)printf("%s %s\n", names[path], is_right ? "right" : "wrong");
    }
    return 0;
}
