/* Wave and quad intrinsics. The IR's operations take one component, as DXIL's do. */

#include "hlsl/lower/intrinsic.h"

#define QUAD_SIZE 4

static ir_ref input_component(const struct intrinsic_call *call, uint32_t component)
{
    return gather(call->l, scalar_of_base(call->expr->operands[0]->type->base), call->inputs[0] + component, 1);
}

/* The variant is an ir_builtin. */
const struct component *lower_wave_builtin(const struct intrinsic_call *call)
{
    return vector_components(call->l, ir_load_builtin(call->b, call->variant));
}

/* One that takes a boolean or nothing, and gives one vector. */
const struct component *lower_wave_query(const struct intrinsic_call *call)
{
    const struct hlsl_type *type = call->expr->type;
    ir_ref input = call->expr->operand_count ? intrinsic_input(call, 0) : IR_NONE;
    struct ir_instr head = {
            .op = call->op, .type = IR_VECTOR(scalar_of_base(type->base), type->component_count), .imm = call->variant};

    return vector_components(call->l, ir_build(call->b, &head, &input, call->expr->operand_count));
}

static unsigned int immediate_for(const struct intrinsic_call *call)
{
    if (call->op != IR_OP_WAVE_REDUCE || !hlsl_base_is_unsigned_integer(call->expr->type->base))
        return call->variant;
    if (call->variant == IR_REDUCE_MIN || call->variant == IR_REDUCE_MAX)
        return call->variant == IR_REDUCE_MIN ? IR_REDUCE_UMIN : IR_REDUCE_UMAX;
    return call->variant;
}

/* One that treats each component alike, and may take a lane or a mask too. Booleans cross as integers. */
const struct component *lower_wave_each(const struct intrinsic_call *call)
{
    const struct hlsl_expr *expr = call->expr;
    enum hlsl_base base = expr->operands[0]->type->base, crossing = base == HLSL_BOOL ? HLSL_UINT : base;
    enum hlsl_base given = call->op == IR_OP_WAVE_ALL_EQUAL ? HLSL_BOOL : crossing;
    struct ir_instr head = {.op = call->op, .type = scalar_of_base(given), .imm = immediate_for(call)};
    ir_ref operands[2] = {IR_NONE, expr->operand_count > 1 ? intrinsic_input(call, 1) : IR_NONE};
    struct component *result = new_components(call->l, expr->type->component_count);

    for (uint32_t i = 0; i < expr->type->component_count; ++i)
    {
        ir_ref value;

        operands[0] = convert_vector(call->l, input_component(call, i), base, crossing);
        value = ir_build(call->b, &head, operands, expr->operand_count);
        result[i].lane = IR_LANE(convert_vector(call->l, value, given, expr->type->base), 0);
    }
    return result;
}

const struct component *lower_wave_match(const struct intrinsic_call *call)
{
    ir_ref mask = IR_NONE;

    for (uint32_t i = 0; i < call->expr->operands[0]->type->component_count; ++i)
    {
        ir_ref equal =
                IR_BUILD(call->b, (.op = IR_OP_WAVE_MATCH, .type = IR_VECTOR(IR_I32, 4)), input_component(call, i));

        mask = mask ? ir_binary(call->b, IR_OP_AND, mask, equal) : equal;
    }
    return vector_components(call->l, mask);
}

/* The variant is the opcode that joins the lanes' booleans. */
const struct component *lower_quad_vote(const struct intrinsic_call *call)
{
    ir_ref own = convert_vector(call->l, intrinsic_input(call, 0), HLSL_BOOL, HLSL_UINT), vote = own;

    for (unsigned int direction = 0; direction < QUAD_SIZE - 1; ++direction)
        vote = ir_binary(call->b, call->variant, vote,
                IR_BUILD(call->b, (.op = IR_OP_QUAD_SWAP, .type = IR_I32, .imm = direction), own));
    return vector_components(call->l, convert_vector(call->l, vote, HLSL_UINT, HLSL_BOOL));
}
