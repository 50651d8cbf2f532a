#include "ir/instruction.h"

#define PURE IR_PURE
#define EFFECT IR_EFFECT
#define EACH IR_EACH
#define COMMUTES IR_COMMUTES
#define LANES IR_LANES
#define LITERALS IR_LITERALS
#define REGION IR_REGION
#define ARM IR_ARM
#define JUMP IR_JUMP
#define WAVE IR_WAVE
#define INPUT IR_NAMES_INPUT
#define OUTPUT IR_NAMES_OUTPUT
#define PATCH IR_NAMES_PATCH
#define VARIABLE IR_NAMES_VARIABLE

const struct ir_op_info ir_ops[IR_OP_COUNT] = {
#define OP(name, text, result, operands, properties) {text, operands, properties, result},
#include "ir/opcodes.def"
#undef OP
};

unsigned int ir_operand_count(enum ir_op op)
{
    unsigned int count = 0;

    for (const char *letter = ir_ops[op].operands; *letter; ++letter)
        count += *letter != '?';
    return count;
}

bool ir_lane_constant(const struct ir_code *code, ir_lane lane, uint64_t *bits)
{
    const struct ir_instr *instr;

    lane = ir_lane_origin(code, lane);
    instr = ir_at(code, IR_LANE_VALUE(lane));
    if (instr->op != IR_OP_CONSTANT || IR_LANE_COMPONENT(lane) >= ir_width(instr->type))
        return false;
    *bits = ir_constant_bits(code, instr, IR_LANE_COMPONENT(lane));
    return true;
}

bool ir_is_splat(const struct ir_code *code, ir_ref value, uint64_t bits)
{
    const struct ir_instr *instr = ir_at(code, value);

    if (instr->op != IR_OP_CONSTANT)
        return false;
    for (unsigned int i = 0; i < ir_width(instr->type); ++i)
    {
        if (ir_constant_bits(code, instr, i) != bits)
            return false;
    }
    return true;
}

ir_ref ir_next_arm(const struct ir_code *code, ir_ref arm)
{
    for (ir_ref ref = arm + 1;; ++ref)
    {
        const struct ir_instr *instr = ir_at(code, ref);

        if (ir_op_is(instr->op, IR_REGION))
            ref = instr->index;
        else if (ir_op_is(instr->op, IR_ARM) || instr->op == IR_OP_END)
            return ref;
    }
}

unsigned int ir_count_following(const struct ir_code *code, ir_ref ref, enum ir_op op)
{
    ir_ref next = ref + 1;

    while (next < code->instrs.count && ir_at(code, next)->op == op)
        ++next;
    return next - ref - 1;
}

ir_type ir_builtin_type(enum ir_builtin builtin)
{
    if (builtin <= IR_BUILTIN_THREAD_IN_GROUP)
        return IR_VECTOR(IR_I32, 3);
    if (builtin == IR_BUILTIN_DOMAIN_LOCATION)
        return IR_VECTOR(IR_F32, 3);
    return builtin == IR_BUILTIN_POINT_COORDINATE ? IR_VECTOR(IR_F32, 2) : IR_I32;
}
