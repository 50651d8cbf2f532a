/* Wave and quad operations, as subgroup operations. Matches, partitions and helpers are left to passes/waves.c. */
#include "spirv/writer.h"

#define LANE_MASK IR_VECTOR(IR_I32, 4)

void spirv_require_waves(struct spirv_writer *w, SpvCapability capability)
{
    spirv_need(w, w->target->features & VKD3D_SHADER_COMPILE_OPTION_FEATURE_WAVE_OPS, "wave operations",
            "subgroup operations");
    spirv_need(w, w->m->version >= SPIRV_1_3, "wave operations", "Vulkan 1.1");
    spirv_require(w->m, SpvCapabilityGroupNonUniform, NULL);
    spirv_require(w->m, capability, NULL);
}

static spirv_id subgroup_op(
        struct spirv_writer *w, SpvCapability capability, SpvOp op, ir_type type, const uint32_t *words, size_t count)
{
    uint32_t all[3] = {spirv_u32(w->m, SpvScopeSubgroup)};

    spirv_require_waves(w, capability);
    spirv_copy_words(all + 1, words, count);
    return spirv_op(w->m, op, spirv_type(w->m, type), all, count + 1);
}

#define SUBGROUP(w, capability, op, type, ...) \
    subgroup_op(w, SpvCapabilityGroupNonUniform##capability, SpvOpGroupNonUniform##op, type, WORDS(__VA_ARGS__))

static spirv_id is_helper(struct spirv_writer *w)
{
    if (w->program->stage != IR_STAGE_PIXEL)
        return spirv_splat(w->m, IR_BOOL, 0);
    if (!SPIRV_HAS_EXTENSION(w->target, EXT_DEMOTE_TO_HELPER_INVOCATION))
        return spirv_load_input_builtin(w, SpvBuiltInHelperInvocation, IR_BOOL);
    spirv_require(w->m, SpvCapabilityDemoteToHelperInvocationEXT, "SPV_EXT_demote_to_helper_invocation");
    return spirv_op(w->m, SpvOpIsHelperInvocationEXT, spirv_type(w->m, IR_BOOL), NULL, 0);
}

static spirv_id reduce(struct spirv_writer *w, const struct ir_instr *instr, spirv_id value)
{
#define G(name) SpvOpGroupNonUniform##name
    static const SpvOp ops[2][IR_REDUCE_COUNT] = {
            {G(IAdd), G(IMul), G(SMin), G(SMax), G(UMin), G(UMax), G(BitwiseAnd), G(BitwiseOr), G(BitwiseXor)},
            {G(FAdd), G(FMul), G(FMin), G(FMax)}};
#undef G

    return subgroup_op(w, SpvCapabilityGroupNonUniformArithmetic, ops[ir_is_float(instr->type)][instr->imm],
            instr->type,
            WORDS(instr->op == IR_OP_WAVE_REDUCE ? SpvGroupOperationReduce : SpvGroupOperationExclusiveScan, value));
}

/* A broadcast needs a constant lane. */
static spirv_id read_lane(struct spirv_writer *w, const struct ir_instr *instr, spirv_id value)
{
    bool in_quad = instr->op == IR_OP_QUAD_READ_LANE;
    struct spirv_module *m = w->m;
    uint32_t constant;
    spirv_id lane;

    if (spirv_is_constant(w, instr->src[1], &constant))
        return in_quad ? SUBGROUP(w, Quad, QuadBroadcast, instr->type, value, spirv_u32(m, constant % 4))
                       : SUBGROUP(w, Ballot, Broadcast, instr->type, value, spirv_u32(m, constant));

    lane = spirv_value(w, instr->src[1]);
    if (in_quad)
        lane = SPIRV_OP(m, SpvOpBitFieldInsert, spirv_type(m, IR_I32),
                spirv_load_input_builtin(w, SpvBuiltInSubgroupLocalInvocationId, IR_I32), lane, spirv_u32(m, 0),
                spirv_u32(m, 2));
    return SUBGROUP(w, Shuffle, Shuffle, instr->type, value, lane);
}

spirv_id spirv_write_wave(struct spirv_writer *w, const struct ir_instr *instr)
{
    ir_type operand = instr->count ? spirv_type_of(w, instr->src[0]) : IR_BOOL;
    const uint32_t *size = w->program->group_size;
    spirv_id value = instr->count ? spirv_value(w, instr->src[0]) : 0;

    if (ir_bit_width(operand) == 16 || ir_scalar_of(operand) == IR_I64)
        spirv_need(w, SPIRV_HAS_FEATURE(w->target, WAVE_EXTENDED_TYPES),
                "a wave operation on 16 bits or on 64-bit integers", "shaderSubgroupExtendedTypes");
    /* From model 6.6 on, the quads of a thread group with even sides are squares. */
    if (instr->op >= IR_OP_QUAD_READ_LANE && spirv_has_derivatives(w) && !((size[0] | size[1]) % 2))
        spirv_require_derivatives(w);

    switch (instr->op)
    {
        case IR_OP_IS_HELPER:
            return is_helper(w);
        case IR_OP_WAVE_IS_FIRST:
            return subgroup_op(w, SpvCapabilityGroupNonUniform, SpvOpGroupNonUniformElect, IR_BOOL, NULL, 0);
        case IR_OP_WAVE_ANY:
            return SUBGROUP(w, Vote, Any, IR_BOOL, value);
        case IR_OP_WAVE_ALL:
            return SUBGROUP(w, Vote, All, IR_BOOL, value);
        case IR_OP_WAVE_ALL_EQUAL:
            return SUBGROUP(w, Vote, AllEqual, IR_BOOL, value);
        case IR_OP_WAVE_BALLOT:
            return SUBGROUP(w, Ballot, Ballot, LANE_MASK, value);
        case IR_OP_WAVE_COUNT_BITS:
            value = SUBGROUP(w, Ballot, Ballot, LANE_MASK, value);
            return SUBGROUP(w, Ballot, BallotBitCount, IR_I32,
                    instr->imm ? SpvGroupOperationExclusiveScan : SpvGroupOperationReduce, value);
        case IR_OP_WAVE_READ_FIRST:
            return SUBGROUP(w, Ballot, BroadcastFirst, instr->type, value);
        case IR_OP_WAVE_READ_LANE:
        case IR_OP_QUAD_READ_LANE:
            return read_lane(w, instr, value);
        case IR_OP_QUAD_SWAP:
            return SUBGROUP(w, Quad, QuadSwap, instr->type, value, spirv_u32(w->m, instr->imm));
        default:
            return reduce(w, instr, value);
    }
}
