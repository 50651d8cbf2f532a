/* Reads LLVM's bitstream: nested blocks of records, which may be packed by abbreviations. */
#pragma once

#include "dxil/bitcode.h"
#include "ir/context.h"

#define BITCODE_ABBREVIATION_FIELD_LIMIT 32

struct bitcode_field
{
    uint64_t value; /* A literal, or a width. */
    enum bitcode_encoding encoding;
};

struct bitcode_abbreviation
{
    const struct bitcode_field *fields;
    uint32_t count;
};

struct bitcode_abbreviations
{
    VECTOR(struct bitcode_abbreviation) list;
};

/* Where a block's contents are. Positions count bits. */
struct bitcode_extent
{
    uint64_t position, end;
    uint32_t id, id_width;
};

struct bitcode_stream
{
    struct shader_context *context;
    const uint8_t *bytes; /* With padding, so that eight can be read at any position. */
    struct bitcode_abbreviations common[BITCODE_BLOCK_COUNT]; /* What the info block gives to each kind of block. */

    /* The last entry: a record, whose operands hold until the next, or a block. */
    uint32_t code;
    VECTOR(uint64_t) operands;
    struct bitcode_extent block;

    /* For messages. The function is NULL outside a body. */
    const char *function_name;
    uint32_t block_number;
};

struct bitcode_cursor
{
    struct bitcode_stream *stream;
    struct bitcode_extent rest;
    struct bitcode_abbreviations own;
};

enum bitcode_entry
{
    BITCODE_AT_END,
    BITCODE_AT_RECORD,
    BITCODE_AT_BLOCK,
};

/* Returns the module's block. */
struct bitcode_extent bitcode_open(
        struct bitcode_stream *stream, struct shader_context *context, const void *bytes, size_t size);

static inline struct bitcode_cursor bitcode_enter(struct bitcode_stream *stream, struct bitcode_extent block)
{
    return (struct bitcode_cursor){.stream = stream, .rest = block};
}

/* Steps over a block without reading it: it can be entered at any later time. */
enum bitcode_entry bitcode_next(struct bitcode_cursor *cursor);
/* The same, for a block whose own blocks do not matter. Returns false at the end. */
bool bitcode_next_record(struct bitcode_cursor *cursor);

void bitcode_read_info_block(struct bitcode_stream *stream, struct bitcode_extent block);

/* Leaves with a message that names the function and the block, if there is one. */
_Noreturn void bitcode_fail(const struct bitcode_stream *stream, int result, const char *format, ...) PRINTF_LIKE(3, 4);
#define bitcode_invalid(stream, ...) bitcode_fail(stream, VKD3D_ERROR_INVALID_SHADER, __VA_ARGS__)

/* Requires so many operands of the last record. */
static inline void bitcode_expect(const struct bitcode_stream *stream, uint32_t count, const char *what)
{
    if (UNLIKELY(stream->operands.count < count))
        bitcode_invalid(
                stream, "the record of %s is too short: it has %u of %u operands", what, stream->operands.count, count);
}

/* The last record's operands from `first` on, as characters. */
const char *bitcode_string(const struct bitcode_stream *stream, uint32_t first);
