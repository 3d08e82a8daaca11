/* One binary for every x86-64 processor. */
#pragma once

#include <stdint.h> /* for __GLIBC__ */

/* Compiles a function for each width of vector, and picks one when the program loads. Its results must not depend on
 * the width, so it may not sum floating-point values across lanes.
 * The choice needs ifunc, which musl lacks. Older versions of Clang export the chooser of a static function, so two
 * such functions of one name do not link. */
#if defined(__x86_64__) && defined(__GLIBC__) && (!defined(__clang__) || __clang_major__ >= 19)
#define WY_VECTORIZED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define WY_VECTORIZED
#endif

/* For what such a function calls, which would otherwise be compiled for the narrowest. */
#define WY_INLINED static inline __attribute__((always_inline))

/* A vector that lies across two cache lines takes twice as long to read or write. */
enum { WY_CACHE_LINE = 64, WY_DOUBLES_IN_A_LINE = 8 };

/* The start of the first cache line at or after `memory`. */
static inline void *wy_on_cache_line(void *memory)
{
    return (char *)memory + -(uintptr_t)memory % WY_CACHE_LINE;
}
