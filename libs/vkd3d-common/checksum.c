/* MD5 (RFC 1321), and DXBC's checksum: its rounds with a last block of Direct3D's own, which no MD5 library has. */
#include "vkd3d-common/checksum.h"

#define BLOCK_SIZE 64

static const uint32_t sines[64] = {0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613,
        0xfd469501, 0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
        0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8, 0x21e1cde6,
        0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a, 0xfffa3942, 0x8771f681,
        0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70, 0x289b7ec6, 0xeaa127fa, 0xd4ef3085,
        0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665, 0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039,
        0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1, 0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82,
        0xbd3af235, 0x2ad7d2bb, 0xeb86d391};
static const uint8_t rotations[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
/* Step i of a round reads word (first + i * stride) mod 16. */
static const uint8_t first_words[4] = {0, 1, 5, 0}, word_strides[4] = {1, 5, 3, 7};

static const uint32_t first_state[4] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};

static void add_block(uint32_t state[4], const uint8_t *block)
{
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];

#pragma GCC unroll 64
    for (unsigned int step = 0; step < 64; ++step)
    {
        unsigned int round = step / 16, rotation = rotations[round][step % 4];
        unsigned int word = (first_words[round] + step * word_strides[round]) % 16;
        const uint32_t mixed[4] = {d ^ (b & (c ^ d)), (d & b) + (~d & c), b ^ c ^ d, c ^ (b | ~d)};
        uint32_t sum = a + sines[step] + read_u32(block + word * 4) + mixed[round];

        a = d;
        d = c;
        c = b;
        b += sum << rotation | sum >> (32 - rotation);
    }

    state[0] += a;
    state[1] += b;
    state[2] += c;
    state[3] += d;
}

/* Adds the whole blocks, and returns where the rest starts. */
static const uint8_t *begin(uint32_t state[4], const uint8_t *data, size_t size)
{
    memcpy(state, first_state, sizeof(first_state));
    for (; size >= BLOCK_SIZE; size -= BLOCK_SIZE, data += BLOCK_SIZE)
        add_block(state, data);
    return data;
}

void md5_digest(const void *data, size_t size, uint32_t digest[4])
{
    size_t left = size % BLOCK_SIZE, tail_size = left < BLOCK_SIZE - 8 ? BLOCK_SIZE : 2 * BLOCK_SIZE;
    uint8_t tail[2 * BLOCK_SIZE] = {0};
    uint64_t bits = (uint64_t)size * 8;

    memcpy(tail, begin(digest, data, size), left);
    tail[left] = 0x80;
    memcpy(tail + tail_size - sizeof(bits), &bits, sizeof(bits));
    for (size_t offset = 0; offset < tail_size; offset += BLOCK_SIZE)
        add_block(digest, tail + offset);
}

void dxbc_checksum(const void *container, size_t size, uint32_t checksum[4])
{
    uint32_t state[4], bits = (size - DXBC_CHECKED_OFFSET) * 8, trailer = bits >> 2 | 1;
    const uint8_t *data = begin(state, (const uint8_t *)container + DXBC_CHECKED_OFFSET, size - DXBC_CHECKED_OFFSET);
    size_t left = (size - DXBC_CHECKED_OFFSET) % BLOCK_SIZE;
    uint8_t tail[2 * BLOCK_SIZE] = {0}, *last, *rest;

    /* The last block opens with the length and ends with a trailer. The remaining bytes go between the two if they
     * fit, and otherwise in a block before. */
    last = left < BLOCK_SIZE - 8 ? tail : tail + BLOCK_SIZE;
    rest = last == tail ? tail + 4 : tail;
    memcpy(rest, data, left);
    rest[left] = 0x80;
    memcpy(last, &bits, 4);
    memcpy(last + BLOCK_SIZE - 4, &trailer, 4);
    for (const uint8_t *block = tail; block <= last; block += BLOCK_SIZE)
        add_block(state, block);
    memcpy(checksum, state, sizeof(state));
}

bool dxbc_is_unsigned(const void *container, size_t size)
{
    static const uint32_t zeros[4];

    return container && size >= DXBC_CHECKED_OFFSET
            && !memcmp((const uint8_t *)container + DXBC_CHECKSUM_OFFSET, zeros, sizeof(zeros));
}
