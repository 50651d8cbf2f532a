/* Builds, from other opcodes, the rare ones that SPIR-V, GLSL and MSL lack or define differently. Where a rule builds
 * the opcode that it replaces, the result no longer depends on the cases in which the targets differ. */
#include "passes/rewrite.h"

static ir_ref subtract(struct ir_builder *b, ir_ref left, ir_ref right)
{
    return ir_binary(b, IR_OP_IADD, left, ir_unary(b, IR_OP_INEG, right));
}

static ir_ref byte_of(struct ir_builder *b, ir_ref value, unsigned int index)
{
    return ir_binary_integer(b, IR_OP_AND, ir_binary_integer(b, IR_OP_USHR, value, 8 * index), 0xff);
}

static ir_ref sum_masked_differences(struct ir_builder *b, UNUSED const struct ir_instr *instr, const ir_ref *operands)
{
    ir_ref sum = operands[2];

    for (unsigned int i = 0; i < 4; ++i)
    {
        ir_ref reference = byte_of(b, operands[0], i), source = byte_of(b, operands[1], i);
        ir_ref larger = ir_binary(b, IR_OP_UMAX, reference, source);
        ir_ref added = ir_binary(b, IR_OP_IADD, sum, subtract(b, larger, ir_binary(b, IR_OP_UMIN, reference, source)));

        sum = ir_select(b, ir_binary_integer(b, IR_OP_IEQ, reference, 0), sum, added);
    }
    return sum;
}

/* Targets round as they please, and a driver may fold away a conversion there and back, so it is done in integers. */
static ir_ref round_half_toward_zero(struct ir_builder *b, const struct ir_instr *instr, const ir_ref *operands)
{
    const uint32_t infinity = 0x7f800000, least_normal_half = 0x38800000, exponent_difference = 0x38000000;
    ir_ref bits = ir_bitcast(b, IR_I32, operands[0]), magnitude = ir_binary_integer(b, IR_OP_AND, bits, 0x7fffffff);
    ir_ref sign = ir_binary_integer(b, IR_OP_AND, ir_binary_integer(b, IR_OP_USHR, bits, 16), 0x8000);
    ir_ref scaled = ir_binary_float(b, IR_OP_FMUL, ir_bitcast(b, IR_F32, magnitude), 0x1p24);
    ir_ref denormal = ir_convert(b, IR_OP_FTOU, IR_I32, scaled);
    ir_ref rebiased = ir_binary_integer(b, IR_OP_IADD, magnitude, -exponent_difference);
    ir_ref half = ir_binary_integer(b, IR_OP_UMIN, ir_binary_integer(b, IR_OP_USHR, rebiased, 13), 0x7bff);
    ir_ref half_infinity = ir_splat(b, instr->type, 0x7c00), half_nan = ir_splat(b, instr->type, 0x7fff);

    half = ir_select(b, ir_binary_integer(b, IR_OP_ULT, magnitude, least_normal_half), denormal, half);
    half = ir_select(b, ir_binary_integer(b, IR_OP_IEQ, magnitude, infinity), half_infinity, half);
    half = ir_select(b, ir_binary_integer(b, IR_OP_UGE, magnitude, infinity + 1), half_nan, half);
    return ir_binary(b, IR_OP_OR, sign, half);
}

/* A target may divide two exponentials, which overflow. */
static ir_ref saturate_hyperbolic_tangent(struct ir_builder *b, const struct ir_instr *instr, const ir_ref *operands)
{
    ir_ref value = ir_build(b, instr, operands, 1), one = ir_splat_float(b, instr->type, 1.0);

    value = ir_select(b, ir_binary_float(b, IR_OP_FGE, operands[0], 10.0), one, value);
    return ir_select(b, ir_binary_float(b, IR_OP_FLT, operands[0], -10.0), ir_unary(b, IR_OP_FNEG, one), value);
}

static ir_ref count_samples(struct ir_builder *b, ir_ref image)
{
    if (image)
        return IR_BUILD(b, (.op = IR_OP_SAMPLE_COUNT, .type = IR_I32), image);
    return IR_BUILD(b,
            (.op = IR_OP_LOAD_PARAMETER, .type = IR_I32,
                    .index = VKD3D_SHADER_PARAMETER_NAME_RASTERIZER_SAMPLE_COUNT), );
}

static ir_ref take_sample_count(struct ir_builder *b, UNUSED const struct ir_instr *instr, const ir_ref *operands)
{
    return count_samples(b, operands[0]);
}

/* Direct3D's standard patterns for 1, 2, 4, 8 and 16 samples, one after another, in sixteenths of a pixel. */
static const int8_t sample_positions[][2] = {{0, 0}, {4, 4}, {-4, -4}, {-2, -6}, {6, -2}, {-6, 2}, {2, 6}, {1, -3},
        {-1, 3}, {5, 1}, {-3, -5}, {-5, 5}, {-7, -1}, {3, 7}, {7, -7}, {1, 1}, {-1, -3}, {-3, 2}, {4, -1}, {-5, -2},
        {2, 5}, {5, 3}, {3, -5}, {-2, 6}, {0, -7}, {-4, -6}, {-6, 4}, {-8, 0}, {7, -4}, {6, 7}, {-7, -8}};

static uint32_t add_position_table(struct ir_program *program)
{
    static const char name[] = "sample_positions";
    const struct ir_variable *last = program->variables.count ? &VECTOR_LAST(&program->variables) : NULL;
    uint32_t *data;

    if (last && last->name == name)
        return program->variables.count - 1;

    data = ARENA_ARRAY(&program->context->arena, uint32_t, 2 * ARRAY_SIZE(sample_positions));
    for (size_t i = 0; i < ARRAY_SIZE(sample_positions); ++i)
    {
        data[2 * i] = float_to_bits((float)sample_positions[i][0] / 16.0f);
        data[2 * i + 1] = float_to_bits((float)sample_positions[i][1] / 16.0f);
    }
    return ir_add_variable(program,
            &(struct ir_variable){.name = name,
                    .storage = IR_STORAGE_CONSTANT,
                    .type = IR_VECTOR(IR_F32, 2),
                    .length = ARRAY_SIZE(sample_positions),
                    .data = data});
}

static ir_ref look_up_sample_position(struct ir_builder *b, UNUSED const struct ir_instr *instr, const ir_ref *operands)
{
    ir_ref count = count_samples(b, operands[0]), exists = ir_binary(b, IR_OP_ULT, operands[1], count);
    ir_ref row = ir_binary(b, IR_OP_IADD, ir_binary_integer(b, IR_OP_IADD, count, UINT64_MAX), operands[1]);

    row = ir_select(b, exists, row, ir_u32(b, 0));
    return ir_load_variable(b, add_position_table(b->program), row);
}

/* A gather's varying offset has 6 bits, with a sign. */
static ir_ref wrap_gather_offset(struct ir_builder *b, const struct ir_instr *instr, const ir_ref *operands)
{
    ir_ref wrapped[IR_IMAGE_OPERAND_COUNT];

    if (!operands[IR_IMAGE_OFFSET])
        return IR_NONE;
    memcpy(wrapped, operands, instr->count * sizeof(*operands));
    wrapped[IR_IMAGE_OFFSET] =
            ir_binary_integer(b, IR_OP_ISHR, ir_binary_integer(b, IR_OP_SHL, operands[IR_IMAGE_OFFSET], 26), 26);
    return ir_build(b, instr, wrapped, instr->count);
}

void ir_lower_edge_cases(struct ir_program *program)
{
    static const ir_rewrite_rule rules[IR_OP_COUNT] = {
            [IR_OP_MSAD] = sum_masked_differences,
            [IR_OP_FTANH] = saturate_hyperbolic_tangent,
            [IR_OP_F32TOF16] = round_half_toward_zero,
            [IR_OP_SAMPLE_COUNT] = take_sample_count,
            [IR_OP_SAMPLE_POSITION] = look_up_sample_position,
            [IR_OP_GATHER] = wrap_gather_offset,
    };

    ir_rewrite_values(program, rules);
}
