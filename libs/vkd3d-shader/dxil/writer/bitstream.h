/* Writes LLVM's bitstream: nested blocks of records, each a code and a list of numbers. It knows nothing of what they
 * mean, and checks nothing, so tests can write damaged streams with it. */
#pragma once

#include "dxil/bitcode.h"
#include "vkd3d-common/vector.h"

/* The first field is the record's code. */
struct bitstream_abbreviation
{
    unsigned int field_count;
    struct bitstream_field
    {
        enum bitcode_encoding encoding;
        uint32_t value; /* A literal, or a width. */
    } fields[8];
};

struct bitstream_open_block
{
    uint32_t length_word, outer_id_width;
};

struct bitstream_writer
{
    struct arena *arena;
    VECTOR(uint32_t) words;
    uint64_t pending; /* Bits that do not yet fill a word. */
    unsigned int pending_count;
    unsigned int id_width; /* Of the open block's abbreviation IDs. */
    VECTOR(struct bitstream_open_block) blocks;
};

/* Starts with the magic number of LLVM bitcode. The stream is in `words` when the last block has ended. */
void bitstream_writer_init(struct bitstream_writer *writer, struct arena *arena);

/* The width is at most 32. */
static inline void bitstream_put(struct bitstream_writer *writer, uint32_t value, unsigned int width)
{
    writer->pending |= (uint64_t)value << writer->pending_count;
    writer->pending_count += width;
    if (writer->pending_count >= 32)
    {
        VECTOR_PUSH(writer->arena, &writer->words, (uint32_t)writer->pending);
        writer->pending >>= 32;
        writer->pending_count -= 32;
    }
}

/* In chunks of `width` bits, of which the highest says that another follows. */
static inline void bitstream_put_variable(struct bitstream_writer *writer, uint64_t value, unsigned int width)
{
    uint32_t more = 1u << (width - 1);

    for (; value >= more; value >>= width - 1)
        bitstream_put(writer, more | (value & (more - 1)), width);
    bitstream_put(writer, value, width);
}

void bitstream_align(struct bitstream_writer *writer);

void bitstream_begin_block(struct bitstream_writer *writer, unsigned int id, unsigned int id_width);
void bitstream_end_block(struct bitstream_writer *writer);

/* Starts a record with no abbreviation. `count` calls of bitstream_put_operand() must follow. */
void bitstream_begin_record(struct bitstream_writer *writer, unsigned int code, size_t count);

static inline void bitstream_put_operand(struct bitstream_writer *writer, uint64_t value)
{
    bitstream_put_variable(writer, value, BITCODE_WIDTH_OPERAND);
}

void bitstream_put_record(struct bitstream_writer *writer, unsigned int code, const uint64_t *operands, size_t count);

#define BITSTREAM_RECORD(writer, code, ...) \
    bitstream_put_record(writer, code, (const uint64_t[]){__VA_ARGS__}, ARRAY_SIZE(((uint64_t[]){__VA_ARGS__})))

void bitstream_define_abbreviation(struct bitstream_writer *writer, const struct bitstream_abbreviation *abbreviation);
/* `values` has the code, and then the operands. */
void bitstream_put_abbreviated(struct bitstream_writer *writer, unsigned int id,
        const struct bitstream_abbreviation *abbreviation, const uint64_t *values, size_t count);

/* A signed number as a record holds it: the magnitude, and then the sign in bit 0. */
static inline uint64_t bitstream_fold_sign(int64_t value)
{
    return value < 0 ? -(uint64_t)value << 1 | 1 : (uint64_t)value << 1;
}
