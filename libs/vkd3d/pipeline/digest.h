/* A 128-bit hash that stands for its input. Stored formats hold these, so the function must never change. It is quick
 * rather than secret: it tells inputs apart and finds damage, but does not resist forgery. */
#pragma once

#include "vkd3d-common/base.h"

/* It starts as zeroes. */
struct digest
{
    uint64_t low, high;
};

/* Each call counts as one part: adding "ab" differs from adding "a" and then "b". */
void digest_add(struct digest *digest, const void *data, size_t size);

/* For a value that has no padding. */
#define DIGEST_ADD(digest, value) digest_add(digest, &(value), sizeof(value))
/* Adds a run of members, and not the padding after the last. */
#define DIGEST_ADD_MEMBERS(digest, structure, first, last) \
    digest_add(digest, &(structure)->first, (const char *)(&(structure)->last + 1) - (const char *)&(structure)->first)

static inline void digest_add_number(struct digest *digest, uint64_t number)
{
    DIGEST_ADD(digest, number);
}

/* NULL counts as empty. */
static inline void digest_add_string(struct digest *digest, const char *string)
{
    digest_add(digest, string, string ? strlen(string) : 0);
}

static inline struct digest digest_of(const void *data, size_t size)
{
    struct digest digest = {0};

    digest_add(&digest, data, size);
    return digest;
}

static inline bool digest_equal(struct digest a, struct digest b)
{
    return a.low == b.low && a.high == b.high;
}
