/* The operations that compute. */

#include "dxil/reader/reader.h"

void dxil_read_plain(struct dxil_reader *reader, unsigned int op)
{
    unsigned int count = ir_operand_count(op);
    ir_ref operands[4];

    for (unsigned int i = 0; i < count; ++i)
        operands[i] = reader_argument(reader, i);
    if (op == IR_OP_IS_RESIDENT)
        reader_give(reader, IR_BUILD(&reader->builder, (.op = op, .type = IR_BOOL), operands[0]));
    else
        reader_give(reader, ir_arithmetic(&reader->builder, op, operands, count));
}

void dxil_read_integers(struct dxil_reader *reader, unsigned int op)
{
    bool is_signed = op == IR_OP_IMIN || op == IR_OP_IMAX;
    ir_ref left = reader_extended(reader, reader->arguments[0], is_signed);

    reader_give(
            reader, ir_binary(&reader->builder, op, left, reader_extended(reader, reader->arguments[1], is_signed)));
}

void dxil_read_multiply_add(struct dxil_reader *reader, unsigned int op)
{
    ir_ref x = reader_argument(reader, 0), y = reader_argument(reader, 1), z = reader_argument(reader, 2);

    reader_give(reader, ir_binary(&reader->builder, IR_OP_IADD, ir_binary(&reader->builder, op, x, y), z));
}

/* By the bits, since a driver may assume that arithmetic meets no NaN or infinity. */
void dxil_read_classification(struct dxil_reader *reader, unsigned int operation)
{
    struct ir_builder *b = &reader->builder;
    ir_ref value = reader_argument(reader, 0);
    bool is_half = ir_bit_width(ir_type_of(b, value)) == 16;
    uint32_t infinity = is_half ? 0x7c00 : 0x7f800000, least_normal = is_half ? 0x400 : 0x800000;
    ir_ref bits = ir_bitcast(b, is_half ? IR_I16 : IR_I32, value);

    bits = ir_binary_integer(b, IR_OP_AND, bits, infinity | (least_normal - 1));
    if (operation == DXIL_OP_IS_NAN)
        value = ir_binary_integer(b, IR_OP_UGE, bits, infinity + 1);
    else if (operation == DXIL_OP_IS_NORMAL)
        value = ir_binary_integer(
                b, IR_OP_ULT, ir_binary_integer(b, IR_OP_IADD, bits, -least_normal), infinity - least_normal);
    else
        value = ir_binary_integer(b, operation == DXIL_OP_IS_FINITE ? IR_OP_ULT : IR_OP_IEQ, bits, infinity);
    reader_give(reader, value);
}

static ir_ref scan_64_bits(struct ir_builder *b, enum ir_op op, ir_ref value)
{
    ir_ref both, low, high;

    if (op == IR_OP_HIGHEST_BIT_SIGNED)
    {
        value = ir_binary(b, IR_OP_XOR, value, ir_binary_integer(b, IR_OP_ISHR, value, 63));
        op = IR_OP_HIGHEST_BIT;
    }
    both = ir_unary(b, op, ir_bitcast(b, IR_I32, value));
    low = ir_slice(b, both, 0, 1);
    high = ir_slice(b, both, 1, 1);
    if (op == IR_OP_BIT_COUNT)
        return ir_binary(b, IR_OP_IADD, low, high);
    /* This adds 32, and leaves -1, which stands for no bit. */
    return ir_binary(
            b, op == IR_OP_LOWEST_BIT ? IR_OP_UMIN : IR_OP_IMAX, low, ir_binary_integer(b, IR_OP_OR, high, 32));
}

void dxil_read_bit_scan(struct dxil_reader *reader, unsigned int op)
{
    unsigned int width = letter_width(reader_letter(reader, reader->arguments[0]));
    ir_ref value =
            reader_resized(reader, reader->arguments[0], width == 64 ? IR_I64 : IR_I32, op == IR_OP_HIGHEST_BIT_SIGNED);
    struct ir_builder *b = &reader->builder;

    value = width == 64 ? scan_64_bits(b, op, value) : ir_unary(b, op, value);
    if (op == IR_OP_HIGHEST_BIT || op == IR_OP_HIGHEST_BIT_SIGNED)
    {
        ir_ref from_top = ir_binary_integer(b, IR_OP_XOR, value, width - 1);

        value = ir_select(b, ir_binary_integer(b, IR_OP_IEQ, value, UINT32_MAX), value, from_top);
    }
    reader_give(reader, value);
}

void dxil_read_bit_reverse(struct dxil_reader *reader, unsigned int op)
{
    char letter = reader_result_letter(reader);
    ir_ref value = reader_argument(reader, 0);
    struct ir_builder *b = &reader->builder;

    if (letter == 'l')
    {
        value = ir_unary(b, op, ir_bitcast(b, IR_I32, value));
        reader_give(reader, reader_join_words(reader, IR_I64, IR_LANE(value, 1), IR_LANE(value, 0)));
        return;
    }
    value = ir_unary(b, op, reader_resize(reader, value, IR_I32, false));
    value = ir_binary_integer(b, IR_OP_USHR, value, 32 - letter_width(letter));
    reader_give(reader, reader_resize(reader, value, reader->scalars[(int)letter], false));
}

void dxil_read_two_results(struct dxil_reader *reader, unsigned int operation)
{
    ir_ref x = reader_argument(reader, 0), y = reader_argument(reader, 1), first, second;
    struct ir_builder *b = &reader->builder;

    switch (operation)
    {
        case DXIL_OP_UDIV:
            first = ir_binary(b, IR_OP_UDIV, x, y);
            second = ir_binary(b, IR_OP_UREM, x, y);
            break;
        case DXIL_OP_ADD_CARRY:
            first = ir_binary(b, IR_OP_IADD, x, y);
            second = ir_binary(b, IR_OP_ULT, first, x);
            break;
        case DXIL_OP_SUBTRACT_BORROW:
            first = ir_binary(b, IR_OP_IADD, x, ir_unary(b, IR_OP_INEG, y));
            second = ir_binary(b, IR_OP_ULT, x, y);
            break;
        default:
            first = ir_binary(b, operation == DXIL_OP_IMUL ? IR_OP_IMUL_HIGH : IR_OP_UMUL_HIGH, x, y);
            second = ir_binary(b, IR_OP_IMUL, x, y);
    }
    reader_give_members(reader, (const ir_lane[]){IR_LANE(first, 0), IR_LANE(second, 0)}, 2);
}

static ir_ref dot_product(struct dxil_reader *reader, unsigned int first, unsigned int count)
{
    ir_ref x = reader_resize(reader, reader_argument_vector(reader, first, count), IR_F32, false);
    ir_ref y = reader_resize(reader, reader_argument_vector(reader, first + count, count), IR_F32, false);

    return ir_binary(&reader->builder, IR_OP_DOT, x, y);
}

void dxil_read_dot(struct dxil_reader *reader, unsigned int count)
{
    enum ir_scalar scalar = reader->scalars[(int)reader_result_letter(reader)];

    reader_give(reader, reader_resize(reader, dot_product(reader, 0, count), scalar, false));
}

void dxil_read_dot_halves(struct dxil_reader *reader, unsigned int count)
{
    ir_ref product = dot_product(reader, 1, count);

    reader_give(reader, ir_binary(&reader->builder, IR_OP_FADD, reader_argument(reader, 0), product));
}

void dxil_read_dot_bytes(struct dxil_reader *reader, unsigned int is_signed)
{
    ir_ref sum = reader_argument(reader, 0), x = reader_argument(reader, 1), y = reader_argument(reader, 2);

    reader_give(
            reader, IR_BUILD(&reader->builder, (.op = IR_OP_DOT_BYTES, .type = IR_I32, .imm = is_signed), x, y, sum));
}

void dxil_read_derivative(struct dxil_reader *reader, unsigned int operation)
{
    ir_ref value = reader_argument(reader, 0);
    struct ir_instr head = {
            .op = operation == DXIL_OP_DDX_COARSE || operation == DXIL_OP_DDX_FINE ? IR_OP_DDX : IR_OP_DDY,
            .type = ir_type_of(&reader->builder, value),
            .imm = operation >= DXIL_OP_DDX_FINE ? IR_DERIVATIVE_FINE : IR_DERIVATIVE_COARSE,
    };

    reader_give(reader, ir_build(&reader->builder, &head, &value, 1));
}

void dxil_read_double_conversion(struct dxil_reader *reader, unsigned int op)
{
    reader_give(
            reader, ir_convert(&reader->builder, op, op == IR_OP_FTOF ? IR_F32 : IR_I32, reader_argument(reader, 0)));
}

void dxil_read_make_double(struct dxil_reader *reader, unsigned int scalar)
{
    reader_give(reader, ir_bitcast(&reader->builder, scalar, reader_argument_vector(reader, 0, 2)));
}

void dxil_read_split_double(struct dxil_reader *reader, unsigned int scalar)
{
    ir_ref words = ir_bitcast(&reader->builder, scalar, reader_argument(reader, 0));

    reader_give_members(reader, (const ir_lane[]){IR_LANE(words, 0), IR_LANE(words, 1)}, 2);
}

void dxil_read_pack(struct dxil_reader *reader, unsigned int detail UNUSED)
{
    enum dxil_pack_mode mode = reader_constant(reader, reader->arguments[0], "mode", DXIL_PACK_CLAMP_SIGNED + 1);
    bool is_signed = mode == DXIL_PACK_CLAMP_SIGNED;
    struct ir_builder *b = &reader->builder;
    ir_ref packed = ir_u32(b, 0);

    for (unsigned int i = 0; i < 4; ++i)
    {
        ir_ref byte = reader_resized(reader, reader->arguments[1 + i], IR_I32, true);

        if (mode != DXIL_PACK_TRUNCATE)
        {
            byte = ir_binary_integer(b, IR_OP_IMAX, byte, is_signed ? (uint32_t)INT8_MIN : 0);
            byte = ir_binary_integer(b, IR_OP_IMIN, byte, is_signed ? INT8_MAX : UINT8_MAX);
        }
        byte = ir_binary_integer(b, IR_OP_SHL, ir_binary_integer(b, IR_OP_AND, byte, UINT8_MAX), 8 * i);
        packed = ir_binary(b, IR_OP_OR, packed, byte);
    }
    reader_give(reader, packed);
}

void dxil_read_unpack(struct dxil_reader *reader, unsigned int detail UNUSED)
{
    bool is_signed = reader_constant(reader, reader->arguments[0], "mode", 2);
    struct ir_builder *b = &reader->builder;
    ir_ref bytes = ir_broadcast(b, reader_argument(reader, 1), 4);

    bytes = ir_binary(b, IR_OP_SHL, bytes, ir_constant(b, IR_VECTOR(IR_I32, 4), (const uint64_t[]){24, 16, 8, 0}));
    bytes = ir_binary_integer(b, is_signed ? IR_OP_ISHR : IR_OP_USHR, bytes, 24);
    bytes = reader_resize(reader, bytes, reader->scalars[(int)reader_result_letter(reader)], false);
    reader_give_vector(reader, bytes);
}
