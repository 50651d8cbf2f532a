/* Adds a sample's varying offset to its coordinate, in texels of the nearest level. That is exact unless the filter
 * blends two levels, whose texels differ in size. */
#include "passes/rewrite.h"

static ir_ref level_size(struct ir_builder *b, ir_ref image, ir_ref level, unsigned int axes)
{
    ir_ref size = IR_BUILD(b, (.op = IR_OP_IMAGE_SIZE, .type = IR_VECTOR(IR_I32, 4)), image, level);

    return ir_convert(b, IR_OP_UTOF, IR_F32, ir_slice(b, size, 0, axes));
}

static ir_ref level_of_detail(struct ir_builder *b, const ir_ref *operands, unsigned int axes)
{
    ir_ref lod, size, across, down;

    if (operands[IR_IMAGE_LEVEL])
        return operands[IR_IMAGE_LEVEL];
    if (operands[IR_IMAGE_DDX])
    {
        size = level_size(b, operands[IR_IMAGE], ir_u32(b, 0), axes);
        across = ir_binary(b, IR_OP_FMUL, operands[IR_IMAGE_DDX], size);
        down = ir_binary(b, IR_OP_FMUL, operands[IR_IMAGE_DDY], size);
        across = ir_binary(b, IR_OP_DOT, across, across);
        lod = ir_unary(b, IR_OP_FLOG2, ir_binary(b, IR_OP_FMAX, across, ir_binary(b, IR_OP_DOT, down, down)));
        return ir_binary_float(b, IR_OP_FMUL, lod, 0.5);
    }

    lod = IR_BUILD(b, (.op = IR_OP_QUERY_LOD, .type = IR_VECTOR(IR_F32, 2)), operands[IR_IMAGE],
            ir_slice(b, operands[IR_IMAGE_COORDINATE], 0, axes), operands[IR_IMAGE_SAMPLER]);
    lod = ir_slice(b, lod, 1, 1);
    return operands[IR_IMAGE_BIAS] ? ir_binary(b, IR_OP_FADD, lod, operands[IR_IMAGE_BIAS]) : lod;
}

static ir_ref move_coordinate(struct ir_builder *b, const struct ir_instr *instr, const ir_ref *operands)
{
    ir_ref offset = operands[IR_IMAGE_OFFSET], coordinate = operands[IR_IMAGE_COORDINATE], level, last, moved;
    ir_ref changed[IR_IMAGE_OPERAND_COUNT];
    unsigned int axes;
    ir_lane lanes[4];

    if (!offset || ir_at(b->code, offset)->op == IR_OP_CONSTANT)
        return IR_NONE;
    axes = ir_width(ir_type_of(b, offset));
    level = ir_convert(b, IR_OP_FTOU, IR_I32, ir_unary(b, IR_OP_FROUND, level_of_detail(b, operands, axes)));
    last = IR_BUILD(b, (.op = IR_OP_IMAGE_SIZE, .type = IR_VECTOR(IR_I32, 4)), operands[IR_IMAGE], ir_u32(b, 0));
    level = ir_binary(b, IR_OP_UMIN, level, ir_binary_integer(b, IR_OP_IADD, ir_slice(b, last, 3, 1), UINT64_MAX));

    /* An offset has 4 bits, with a sign. */
    offset = ir_binary_integer(b, IR_OP_ISHR, ir_binary_integer(b, IR_OP_SHL, offset, 28), 28);
    offset = ir_convert(b, IR_OP_ITOF, IR_F32, offset);
    moved = ir_binary(b, IR_OP_FDIV, offset, level_size(b, operands[IR_IMAGE], level, axes));
    moved = ir_binary(b, IR_OP_FADD, moved, ir_slice(b, coordinate, 0, axes));
    for (unsigned int i = 0; i < ARRAY_SIZE(lanes); ++i)
        lanes[i] = IR_LANE(i < axes ? moved : coordinate, i);

    memcpy(changed, operands, sizeof(changed));
    changed[IR_IMAGE_COORDINATE] = ir_compose(b, ir_type_of(b, coordinate), lanes);
    changed[IR_IMAGE_OFFSET] = IR_NONE;
    return ir_build(b, instr, changed, instr->count);
}

void ir_lower_varying_offsets(struct ir_program *program)
{
    static const ir_rewrite_rule rules[IR_OP_COUNT] = {[IR_OP_SAMPLE] = move_coordinate};

    if (program->major == 6 && program->minor >= 7)
        ir_rewrite_values(program, rules);
}
