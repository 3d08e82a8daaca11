/* A checksum that runs at the speed of memory. It notices damage and edits, and is no defence against forgery.
 * Stored files hold its values, so it can never change. */
#pragma once

#include <stdint.h>
#include <string.h>

/* Mixes `word` into `sum`. It is one to one in each argument, so a change within one word always changes the sum. */
static inline uint64_t wy_fingerprint_mix(uint64_t sum, uint64_t word)
{
    sum += word * UINT64_C(0x9e3779b97f4a7c15);
    return (sum << 31 | sum >> 33) * UINT64_C(0xbf58476d1ce4e5b9);
}

/* Returns the checksum of `size` bytes. */
static inline uint64_t wy_fingerprint(const void *data, size_t size)
{
    enum { LANES = 4 }; /* so that the multiplications overlap */
    const char *bytes = data;
    uint64_t sum = size, lanes[LANES] = {1, 2, 3, 4}, words[LANES];
    for (; size >= sizeof words; size -= sizeof words, bytes += sizeof words) {
        memcpy(words, bytes, sizeof words);
        for (int i = 0; i < LANES; i++)
            lanes[i] = wy_fingerprint_mix(lanes[i], words[i]);
    }
    memset(words, 0, sizeof words);
    if (size)
        memcpy(words, bytes, size);
    for (int i = 0; i < LANES; i++)
        sum = wy_fingerprint_mix(sum, wy_fingerprint_mix(lanes[i], words[i]));
    return sum;
}
