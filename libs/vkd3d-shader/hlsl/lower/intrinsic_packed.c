/* Intrinsics that see a number as bits, bytes or words. */

#include "hlsl/lower/intrinsic.h"

#define WORD_BITS 32

/* The IR counts and finds bits in words, so a 16-bit integer is widened, and one of 64 bits is taken in two. */
static ir_ref low_word(const struct each *each, enum ir_op widening)
{
    return ir_convert(each->b, widening, IR_I32, each->operands[0]);
}

ir_ref each_bit_count(const struct each *each)
{
    ir_ref count = ir_unary(each->b, IR_OP_BIT_COUNT, low_word(each, IR_OP_UTOU));

    if (hlsl_base_bits(each->base) <= WORD_BITS)
        return count;
    return ir_binary(each->b, IR_OP_IADD, count, ir_unary(each->b, IR_OP_BIT_COUNT, each_high_word(each)));
}

ir_ref each_bit_reverse(const struct each *each)
{
    struct ir_builder *b = each->b;
    ir_ref low = ir_unary(b, IR_OP_BIT_REVERSE, low_word(each, IR_OP_UTOU)), high;

    if (hlsl_base_bits(each->base) == WORD_BITS)
        return low;
    if (hlsl_base_bits(each->base) < WORD_BITS)
        return ir_convert(b, IR_OP_UTOU, IR_I16, ir_binary_integer(b, IR_OP_USHR, low, WORD_BITS / 2));
    high = ir_convert(b, IR_OP_UTOU, IR_I64, ir_unary(b, IR_OP_BIT_REVERSE, each_high_word(each)));
    return ir_binary(
            b, IR_OP_OR, ir_binary_integer(b, IR_OP_SHL, ir_convert(b, IR_OP_UTOU, IR_I64, low), WORD_BITS), high);
}

/* Setting the bit for 32 leaves -1, which stands for no bit, as it is. */
static ir_ref bit_in_high_word(struct ir_builder *b, enum ir_op op, ir_ref word)
{
    return ir_binary_integer(b, IR_OP_OR, ir_unary(b, op, word), WORD_BITS);
}

ir_ref each_lowest_bit(const struct each *each)
{
    ir_ref low = ir_unary(each->b, IR_OP_LOWEST_BIT, low_word(each, IR_OP_UTOU));

    if (hlsl_base_bits(each->base) <= WORD_BITS)
        return low;
    return ir_binary(each->b, IR_OP_UMIN, low, bit_in_high_word(each->b, IR_OP_LOWEST_BIT, each_high_word(each)));
}

ir_ref each_highest_bit(const struct each *each)
{
    bool is_signed = hlsl_base_is_signed_integer(each->base);
    struct ir_builder *b = each->b;
    struct each magnitude = *each;
    ir_ref low;

    if (hlsl_base_bits(each->base) <= WORD_BITS)
        return ir_unary(b, is_signed ? IR_OP_HIGHEST_BIT_SIGNED : IR_OP_HIGHEST_BIT,
                low_word(each, is_signed ? IR_OP_ITOI : IR_OP_UTOU));
    if (is_signed)
        magnitude.operands[0] = ir_binary(b, IR_OP_XOR, each->operands[0],
                ir_binary_integer(b, IR_OP_ISHR, each->operands[0], 2 * WORD_BITS - 1));
    low = ir_unary(b, IR_OP_HIGHEST_BIT, low_word(&magnitude, IR_OP_UTOU));
    return ir_binary(b, IR_OP_IMAX, low, bit_in_high_word(b, IR_OP_HIGHEST_BIT, each_high_word(&magnitude)));
}

const struct component *lower_add_pairs(const struct intrinsic_call *call)
{
    struct ir_builder *b = call->b;
    ir_ref left = intrinsic_input(call, 0), sums = ir_binary(b, IR_OP_IADD, left, intrinsic_input(call, 1));
    ir_ref carries = convert_vector(call->l, ir_binary(b, IR_OP_ULT, sums, left), HLSL_BOOL, HLSL_UINT);
    struct component *result = vector_components(call->l, sums);

    for (uint32_t i = 1; i < call->expr->type->component_count; i += 2)
    {
        ir_ref high = ir_slice(b, sums, i, 1);

        result[i].lane = IR_LANE(ir_binary(b, IR_OP_IADD, high, ir_slice(b, carries, i - 1, 1)), 0);
    }
    return result;
}

const struct component *lower_dot2_add(const struct intrinsic_call *call)
{
    ir_ref left = ir_convert(call->b, IR_OP_FTOF, IR_F32, intrinsic_input(call, 0));
    ir_ref right = ir_convert(call->b, IR_OP_FTOF, IR_F32, intrinsic_input(call, 1));
    ir_ref product = ir_binary(call->b, IR_OP_DOT, left, right);

    return vector_components(call->l, ir_binary(call->b, IR_OP_FADD, product, intrinsic_input(call, 2)));
}

const struct component *lower_dot4_add(const struct intrinsic_call *call)
{
    ir_ref left = intrinsic_input(call, 0), right = intrinsic_input(call, 1), sum = intrinsic_input(call, 2);

    return vector_components(call->l,
            IR_BUILD(call->b, (.op = IR_OP_DOT_BYTES, .type = IR_I32, .imm = call->variant == BYTES_SIGNED), left,
                    right, sum));
}

static ir_ref byte_shifts(struct ir_builder *b, bool from_top)
{
    return ir_constant(
            b, IR_VECTOR(IR_I32, 4), from_top ? (const uint64_t[]){24, 16, 8, 0} : (const uint64_t[]){0, 8, 16, 24});
}

/* Both clamps take signed numbers. */
const struct component *lower_pack(const struct intrinsic_call *call)
{
    struct ir_builder *b = call->b;
    ir_ref bytes = ir_convert(b, IR_OP_ITOI, IR_I32, intrinsic_input(call, 0));
    int64_t lowest = call->variant == BYTES_SIGNED ? INT8_MIN : 0;

    if (call->variant != BYTES_WRAP)
        bytes = ir_binary_integer(b, IR_OP_IMIN, ir_binary_integer(b, IR_OP_IMAX, bytes, lowest), lowest + UINT8_MAX);
    bytes = ir_binary_integer(b, IR_OP_AND, bytes, UINT8_MAX);
    bytes = ir_binary(b, IR_OP_SHL, bytes, byte_shifts(b, false));
    for (unsigned int width = 2; width; width /= 2)
    {
        ir_ref first = ir_slice(b, bytes, 0, width);

        bytes = ir_binary(b, IR_OP_OR, first, ir_slice(b, bytes, width, width));
    }
    return vector_components(call->l, bytes);
}

const struct component *lower_unpack(const struct intrinsic_call *call)
{
    struct ir_builder *b = call->b;
    ir_ref bytes = ir_broadcast(b, intrinsic_input(call, 0), 4);

    bytes = ir_binary(b, IR_OP_SHL, bytes, byte_shifts(b, true));
    bytes = ir_binary_integer(b, call->variant == BYTES_SIGNED ? IR_OP_ISHR : IR_OP_USHR, bytes, 24);
    return vector_components(call->l, convert_vector(call->l, bytes, HLSL_INT, call->expr->type->base));
}
