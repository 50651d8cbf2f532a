/* Writes LLVM's bitstream. Bits fill little-endian words from the lowest up. */
#include "dxil/writer/bitstream.h"

void bitstream_writer_init(struct bitstream_writer *writer, struct arena *arena)
{
    *writer = (struct bitstream_writer){.arena = arena, .id_width = BITCODE_OUTER_ID_WIDTH};
    VECTOR_RESERVE(arena, &writer->words, 512);
    bitstream_put(writer, BITCODE_MAGIC, 32);
}

void bitstream_align(struct bitstream_writer *writer)
{
    if (writer->pending_count)
        bitstream_put(writer, 0, 32 - writer->pending_count);
}

void bitstream_begin_block(struct bitstream_writer *writer, unsigned int id, unsigned int id_width)
{
    bitstream_put(writer, BITCODE_ENTER_BLOCK, writer->id_width);
    bitstream_put_variable(writer, id, BITCODE_WIDTH_BLOCK_ID);
    bitstream_put_variable(writer, id_width, BITCODE_WIDTH_ID_WIDTH);
    bitstream_align(writer);
    VECTOR_PUSH(writer->arena, &writer->blocks, {writer->words.count, writer->id_width});
    bitstream_put(writer, 0, 32);
    writer->id_width = id_width;
}

void bitstream_end_block(struct bitstream_writer *writer)
{
    struct bitstream_open_block block = writer->blocks.items[--writer->blocks.count];

    bitstream_put(writer, BITCODE_END_BLOCK, writer->id_width);
    bitstream_align(writer);
    writer->words.items[block.length_word] = writer->words.count - block.length_word - 1;
    writer->id_width = block.outer_id_width;
}

void bitstream_begin_record(struct bitstream_writer *writer, unsigned int code, size_t count)
{
    bitstream_put(writer, BITCODE_PLAIN_RECORD, writer->id_width);
    bitstream_put_operand(writer, code);
    bitstream_put_operand(writer, count);
}

void bitstream_put_record(struct bitstream_writer *writer, unsigned int code, const uint64_t *operands, size_t count)
{
    bitstream_begin_record(writer, code, count);
    for (size_t i = 0; i < count; ++i)
        bitstream_put_operand(writer, operands[i]);
}

void bitstream_define_abbreviation(struct bitstream_writer *writer, const struct bitstream_abbreviation *abbreviation)
{
    bitstream_put(writer, BITCODE_DEFINE_ABBREVIATION, writer->id_width);
    bitstream_put_variable(writer, abbreviation->field_count, BITCODE_WIDTH_ABBREVIATION_LENGTH);
    for (unsigned int i = 0; i < abbreviation->field_count; ++i)
    {
        const struct bitstream_field *field = &abbreviation->fields[i];

        bitstream_put(writer, field->encoding == BITCODE_LITERAL, 1);
        if (field->encoding == BITCODE_LITERAL)
        {
            bitstream_put_variable(writer, field->value, BITCODE_WIDTH_LITERAL);
            continue;
        }
        bitstream_put(writer, field->encoding, BITCODE_WIDTH_ENCODING);
        if (field->encoding == BITCODE_FIXED || field->encoding == BITCODE_VBR)
            bitstream_put_variable(writer, field->value, BITCODE_WIDTH_FIELD_WIDTH);
    }
}

static void put_field(struct bitstream_writer *writer, const struct bitstream_field *field, uint64_t value)
{
    static const char char6[] = BITCODE_CHAR6_ALPHABET;

    if (field->encoding == BITCODE_FIXED)
        bitstream_put(writer, value, field->value);
    else if (field->encoding == BITCODE_VBR)
        bitstream_put_variable(writer, value, field->value);
    else if (field->encoding == BITCODE_CHAR6)
        bitstream_put(writer, strchr(char6, value) - char6, BITCODE_WIDTH_CHAR6);
}

void bitstream_put_abbreviated(struct bitstream_writer *writer, unsigned int id,
        const struct bitstream_abbreviation *abbreviation, const uint64_t *values, size_t count)
{
    static const struct bitstream_field byte = {BITCODE_FIXED, 8};
    const struct bitstream_field *field = abbreviation->fields, *end = field + abbreviation->field_count;
    const uint64_t *values_end = values + count;
    bool is_blob;

    bitstream_put(writer, id, writer->id_width);
    for (; field < end && field->encoding != BITCODE_ARRAY && field->encoding != BITCODE_BLOB; ++field)
        put_field(writer, field, *values++);
    if (field == end)
        return;

    is_blob = field->encoding == BITCODE_BLOB;
    bitstream_put_variable(writer, values_end - values, BITCODE_WIDTH_OPERAND);
    if (is_blob)
        bitstream_align(writer);
    while (values < values_end)
        put_field(writer, is_blob ? &byte : field + 1, *values++);
    if (is_blob)
        bitstream_align(writer);
}
