#include "facility/load/ticks/kernel.h"

static void add_portable(wy_tile *tile, size_t ticks, const wy_lane *lanes, size_t count, float scale)
{
    int32_t sums[WY_TILE] = {0};
    for (const wy_lane *lane = lanes; lane < lanes + count; lane++) {
        int16_t weight = (int16_t)lane->weight;
        for (size_t i = 0; i < ticks; i++)
            sums[i] += weight * lane->samples[i];
    }
    for (size_t i = 0; i < ticks / 2; i++) {
        tile->even[i] += scale * (float)sums[2 * i];
        tile->odd[i] += scale * (float)sums[2 * i + 1];
    }
}

#ifdef __x86_64__
#include <immintrin.h>

enum { SAMPLES_IN_A_LINE = 32, FETCH_AHEAD = 128 };

/* Intrinsics, because gcc 12 silently leaves the portable loop's sums in memory. A strip of `VECTORS` keeps them in
 * registers over all lanes, and a type of 32-bit elements spares a copy of each at every step. The processor cannot
 * follow so many streams, so each lane fetches ahead. The empty asm statements keep the compiler from loading samples
 * twice, and from loading so far ahead that it runs out of registers. */
typedef int32_t sums_256 __attribute__((vector_size(32)));
typedef int32_t sums_512 __attribute__((vector_size(64)));

/* Interleaving two lanes lets one multiply-add serve both, as some processors can start only half of one in a cycle.
 * `low` then has ticks 0 to 3 and 8 to 11 of a vector, and `high` the others. */
__attribute__((target("avx2"))) static void add_avx2(wy_tile *tile, size_t ticks, const wy_lane *lanes, size_t count,
                                                     float scale)
{
    enum { VECTORS = 4 };
    const size_t width = 16, strip = width * VECTORS;
    struct {
        const int16_t *first, *second;
        int32_t weights;
    } pairs[(WY_MOST_LANES + 1) / 2], *end = pairs;
    for (size_t i = 0; i < count; i += 2, end++) {
        wy_lane second = i + 1 < count ? lanes[i + 1] : (wy_lane){lanes[i].samples, 0};
        end->first = lanes[i].samples;
        end->second = second.samples;
        end->weights = lanes[i].weight | second.weight << 16;
    }
    for (size_t tick = 0; tick < ticks; tick += strip) {
        sums_256 low[VECTORS] = {0}, high[VECTORS] = {0};
        for (__typeof__(end) pair = pairs; pair < end; pair++) {
            __m256i weights = _mm256_set1_epi32(pair->weights);
            const int16_t *first = pair->first + tick, *second = pair->second + tick;
            __asm__("" : "+r"(first), "+r"(second));
#pragma GCC unroll 8
            for (size_t v = 0; v < VECTORS; v++) {
                if (v * width % SAMPLES_IN_A_LINE == 0) {
                    __builtin_prefetch(first + FETCH_AHEAD + v * width);
                    __builtin_prefetch(second + FETCH_AHEAD + v * width);
                }
                __m256i a = _mm256_loadu_si256((const void *)(first + v * width));
                __m256i b = _mm256_loadu_si256((const void *)(second + v * width));
                __asm__ volatile("" : "+v"(a), "+v"(b));
                low[v] += (sums_256)_mm256_madd_epi16(_mm256_unpacklo_epi16(a, b), weights);
                high[v] += (sums_256)_mm256_madd_epi16(_mm256_unpackhi_epi16(a, b), weights);
                __asm__ volatile("" : "+v"(low[v]), "+v"(high[v]));
            }
        }
#pragma GCC unroll 8
        for (size_t v = 0; v < VECTORS; v++) {
            __m256 a = _mm256_cvtepi32_ps((__m256i)low[v]), b = _mm256_cvtepi32_ps((__m256i)high[v]);
            *(__m256 *)(tile->even + (tick + v * width) / 2) +=
                scale * _mm256_shuffle_ps(a, b, _MM_SHUFFLE(2, 0, 2, 0));
            *(__m256 *)(tile->odd + (tick + v * width) / 2) += scale * _mm256_shuffle_ps(a, b, _MM_SHUFFLE(3, 1, 3, 1));
        }
    }
}

/* Multiplying two samples by (weight, 0) widens the even one, and by (0, weight) the odd one. */
__attribute__((target("avx512f,avx512vnni"))) static void add_avx512(wy_tile *tile, size_t ticks, const wy_lane *lanes,
                                                                     size_t count, float scale)
{
    enum { VECTORS = 8 };
    const size_t width = SAMPLES_IN_A_LINE, strip = width * VECTORS;
    for (size_t tick = 0; tick < ticks; tick += strip) {
        sums_512 even[VECTORS] = {0}, odd[VECTORS] = {0};
        for (const wy_lane *lane = lanes; lane < lanes + count; lane++) {
            __m512i low = _mm512_set1_epi32(lane->weight), high = _mm512_slli_epi32(low, 16);
            const int16_t *from = lane->samples + tick;
            __asm__("" : "+r"(from));
#pragma GCC unroll 8
            for (size_t v = 0; v < VECTORS; v++) {
                __builtin_prefetch(from + strip + v * width);
                __m512i samples = _mm512_loadu_si512((const void *)(from + v * width));
                __asm__ volatile("" : "+v"(samples));
                even[v] = (sums_512)_mm512_dpwssd_epi32((__m512i)even[v], samples, low);
                odd[v] = (sums_512)_mm512_dpwssd_epi32((__m512i)odd[v], samples, high);
                __asm__ volatile("" : "+v"(even[v]), "+v"(odd[v]));
            }
        }
#pragma GCC unroll 8
        for (size_t v = 0; v < VECTORS; v++) {
            *(__m512 *)(tile->even + (tick + v * width) / 2) += scale * _mm512_cvtepi32_ps((__m512i)even[v]);
            *(__m512 *)(tile->odd + (tick + v * width) / 2) += scale * _mm512_cvtepi32_ps((__m512i)odd[v]);
        }
    }
}
#endif

wy_kernel *wy_kernel_for(wy_vector_path path)
{
#ifdef __x86_64__
    if ((path == WY_BEST_PATH || path == WY_AVX512) && __builtin_cpu_supports("avx512vnni"))
        return add_avx512;
    if ((path == WY_BEST_PATH || path == WY_AVX2) && __builtin_cpu_supports("avx2"))
        return add_avx2;
#endif
    return path == WY_BEST_PATH || path == WY_PORTABLE ? add_portable : NULL;
}
