/* Operations on the lanes of a wave or a quad. */
#include "dxil/writer/writer.h"

#define MODEL_WITH_HELPER_TEST 6

static const uint8_t operations[IR_OP_COUNT] = {
        [IR_OP_IS_HELPER] = DXIL_OP_IS_HELPER_LANE,
        [IR_OP_WAVE_IS_FIRST] = DXIL_OP_WAVE_IS_FIRST_LANE,
        [IR_OP_WAVE_ANY] = DXIL_OP_WAVE_ANY,
        [IR_OP_WAVE_ALL] = DXIL_OP_WAVE_ALL,
        [IR_OP_WAVE_ALL_EQUAL] = DXIL_OP_WAVE_ALL_EQUAL,
        [IR_OP_WAVE_BALLOT] = DXIL_OP_WAVE_BALLOT,
        [IR_OP_WAVE_MATCH] = DXIL_OP_WAVE_MATCH,
        [IR_OP_WAVE_COUNT_BITS] = DXIL_OP_WAVE_COUNT_BITS,
        [IR_OP_WAVE_READ_FIRST] = DXIL_OP_WAVE_READ_FIRST,
        [IR_OP_WAVE_READ_LANE] = DXIL_OP_WAVE_READ_LANE,
        [IR_OP_WAVE_REDUCE] = DXIL_OP_WAVE_REDUCE,
        [IR_OP_WAVE_PREFIX] = DXIL_OP_WAVE_PREFIX,
        [IR_OP_WAVE_MULTI_PREFIX] = DXIL_OP_WAVE_MULTI_PREFIX,
        [IR_OP_QUAD_READ_LANE] = DXIL_OP_QUAD_READ_LANE,
        [IR_OP_QUAD_SWAP] = DXIL_OP_QUAD_SWAP,
};

/* A reduction's number for a whole wave or its prefix, and for a prefix of chosen lanes. */
static const struct
{
    uint8_t plain, chosen;
    bool is_unsigned;
} reductions[IR_REDUCE_COUNT] = {
        [IR_REDUCE_SUM] = {DXIL_WAVE_SUM, DXIL_MULTI_PREFIX_SUM, false},
        [IR_REDUCE_PRODUCT] = {DXIL_WAVE_PRODUCT, DXIL_MULTI_PREFIX_PRODUCT, false},
        [IR_REDUCE_MIN] = {.plain = DXIL_WAVE_MIN},
        [IR_REDUCE_MAX] = {.plain = DXIL_WAVE_MAX},
        [IR_REDUCE_UMIN] = {.plain = DXIL_WAVE_MIN, .is_unsigned = true},
        [IR_REDUCE_UMAX] = {.plain = DXIL_WAVE_MAX, .is_unsigned = true},
        [IR_REDUCE_AND] = {DXIL_WAVE_AND, DXIL_MULTI_PREFIX_AND, false},
        [IR_REDUCE_OR] = {DXIL_WAVE_OR, DXIL_MULTI_PREFIX_OR, false},
        [IR_REDUCE_XOR] = {DXIL_WAVE_XOR, DXIL_MULTI_PREFIX_XOR, false},
};

/* Before model 6.6, a helper is known by covering no sample. It cannot tell that it has been discarded. */
static dxil_value_ref is_helper(struct dxil_writer *w)
{
    struct dxil_builder *b = &w->b;

    if (w->kind != DXIL_PIXEL)
        return dxil_i1(b, false);
    if (ir_code_has(w->code, IR_OP_DISCARD))
        dxil_require_model(w, MODEL_WITH_HELPER_TEST, "telling a helper lane in a shader that discards");
    if (w->target.model >= MODEL_WITH_HELPER_TEST)
        return dxil_do(w, DXIL_OP_IS_HELPER_LANE, DXIL_I1, NULL, 0);
    return dxil_compare(b, BITCODE_INTEGER_EQ, dxil_do(w, DXIL_OP_COVERAGE, DXIL_I32, NULL, 0), dxil_i32(b, 0), false);
}

void dxil_write_wave_operation(struct dxil_writer *w, const struct ir_instr *instr)
{
    enum dxil_operation operation = operations[instr->op];
    struct dxil_builder *b = &w->b;
    dxil_value_ref arguments[7], value;
    dxil_type_ref overload = 0;
    unsigned int count = 0;

    if (instr->op == IR_OP_IS_HELPER)
    {
        dxil_result(w)[0] = is_helper(w);
        return;
    }
    if (instr->op == IR_OP_WAVE_COUNT_BITS && instr->imm)
        operation = DXIL_OP_WAVE_PREFIX_COUNT_BITS;
    if (instr->op == IR_OP_WAVE_REDUCE && instr->imm >= IR_REDUCE_AND)
        operation = DXIL_OP_WAVE_REDUCE_BITS;

    for (unsigned int i = 0; i < instr->count; ++i)
    {
        for (unsigned int component = 0; component < ir_width(ir_at(w->code, instr->src[i])->type); ++component)
            arguments[count++] = dxil_scalar(w, instr->src[i], component);
    }
    if (count && *dxil_operation_info(operation)->overloads)
    {
        /* An operation that takes no booleans takes them as integers. */
        if (!dxil_has_overload(operation, dxil_type_of(b, arguments[0])))
            arguments[0] = dxil_resize(w, arguments[0], DXIL_I32, false);
        overload = dxil_type_of(b, arguments[0]);
    }

    if (instr->op == IR_OP_QUAD_SWAP)
        arguments[count++] = dxil_i8(b, instr->imm);
    if (instr->op >= IR_OP_WAVE_REDUCE && instr->op <= IR_OP_WAVE_MULTI_PREFIX)
    {
        arguments[count++] = dxil_i8(
                b, instr->op == IR_OP_WAVE_MULTI_PREFIX ? reductions[instr->imm].chosen : reductions[instr->imm].plain);
        if (operation != DXIL_OP_WAVE_REDUCE_BITS)
            arguments[count++] = dxil_i8(b, reductions[instr->imm].is_unsigned);
    }

    value = dxil_do(w, operation, overload, arguments, count);
    if (ir_width(instr->type) > 1)
        dxil_take_read(w, instr, value);
    else
        dxil_result(w)[0] = dxil_resize(w, value, dxil_scalar_type(instr->type), false);
}
