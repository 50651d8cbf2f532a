/* The hash behind the keys and checksums of the pipeline cache. */

#include "pipeline/digest.h"

/* Odd, and taken from the fractions of the golden ratio and of the square root of 3. */
#define FIRST_FACTOR 0x9e3779b97f4a7c15u
#define SECOND_FACTOR 0xbb67ae8584caa73bu

/* Every step can be undone, so inputs that differ in only one block never collide. */
static inline struct digest absorb(struct digest state, struct digest block)
{
    uint64_t low = state.low ^ block.low, high = state.high ^ block.high;

    for (unsigned int round = 0; round < 2; ++round)
    {
        low *= FIRST_FACTOR;
        high *= SECOND_FACTOR;
        low ^= high >> 32 | high << 32;
        high += low >> 23 | low << 41;
    }
    return (struct digest){low, high};
}

void digest_add(struct digest *digest, const void *data, size_t size)
{
    struct digest state = *digest, block;
    const uint8_t *bytes = data;
    size_t left = size;

    for (; left >= sizeof(block); left -= sizeof(block), bytes += sizeof(block))
    {
        memcpy(&block, bytes, sizeof(block));
        state = absorb(state, block);
    }
    if (left)
    {
        block = (struct digest){0};
        memcpy(&block, bytes, left);
        state = absorb(state, block);
    }
    *digest = absorb(state, (struct digest){size, 1});
}
