/* Arithmetic, one component at a time. Most opcodes are one instruction or one operation, which a table names. */
#include "dxil/writer/writer.h"

enum form
{
    SPELT_OUT,
    BINARY,
    COMPARISON,
    CAST,
    OPERATION,
};

static const struct rule
{
    uint8_t form, number;
} rules[IR_OP_COUNT] = {
        [IR_OP_FMUL] = {BINARY, BITCODE_MUL},
        [IR_OP_FDIV] = {BINARY, BITCODE_SDIV},
        [IR_OP_IMUL] = {BINARY, BITCODE_MUL},
        [IR_OP_AND] = {BINARY, BITCODE_AND},
        [IR_OP_OR] = {BINARY, BITCODE_OR},
        [IR_OP_XOR] = {BINARY, BITCODE_XOR},
        [IR_OP_UDIV] = {BINARY, BITCODE_UDIV},
        [IR_OP_UREM] = {BINARY, BITCODE_UREM},
        [IR_OP_IDIV] = {BINARY, BITCODE_SDIV},
        [IR_OP_IREM] = {BINARY, BITCODE_SREM},
        [IR_OP_SHL] = {BINARY, BITCODE_SHL},
        [IR_OP_ISHR] = {BINARY, BITCODE_ASHR},
        [IR_OP_USHR] = {BINARY, BITCODE_LSHR},

        [IR_OP_FEQ] = {COMPARISON, BITCODE_FLOAT_OEQ},
        [IR_OP_FNE] = {COMPARISON, BITCODE_FLOAT_UNE},
        [IR_OP_FLT] = {COMPARISON, BITCODE_FLOAT_OLT},
        [IR_OP_FGE] = {COMPARISON, BITCODE_FLOAT_OGE},
        [IR_OP_IEQ] = {COMPARISON, BITCODE_INTEGER_EQ},
        [IR_OP_INE] = {COMPARISON, BITCODE_INTEGER_NE},
        [IR_OP_ILT] = {COMPARISON, BITCODE_INTEGER_SLT},
        [IR_OP_IGE] = {COMPARISON, BITCODE_INTEGER_SGE},
        [IR_OP_ULT] = {COMPARISON, BITCODE_INTEGER_ULT},
        [IR_OP_UGE] = {COMPARISON, BITCODE_INTEGER_UGE},

        [IR_OP_MASK] = {CAST, BITCODE_SIGN_EXTEND},
        [IR_OP_FTOI] = {CAST, BITCODE_FLOAT_TO_SIGNED},
        [IR_OP_FTOU] = {CAST, BITCODE_FLOAT_TO_UNSIGNED},
        [IR_OP_ITOF] = {CAST, BITCODE_SIGNED_TO_FLOAT},
        [IR_OP_UTOF] = {CAST, BITCODE_UNSIGNED_TO_FLOAT},

        [IR_OP_FABS] = {OPERATION, DXIL_OP_FABS},
        [IR_OP_FSAT] = {OPERATION, DXIL_OP_SATURATE},
        [IR_OP_FMAD] = {OPERATION, DXIL_OP_FMAD},
        [IR_OP_FMIN] = {OPERATION, DXIL_OP_FMIN},
        [IR_OP_FMAX] = {OPERATION, DXIL_OP_FMAX},
        [IR_OP_FSQRT] = {OPERATION, DXIL_OP_SQRT},
        [IR_OP_FRSQ] = {OPERATION, DXIL_OP_RSQRT},
        [IR_OP_FEXP2] = {OPERATION, DXIL_OP_EXP2},
        [IR_OP_FLOG2] = {OPERATION, DXIL_OP_LOG2},
        [IR_OP_FSIN] = {OPERATION, DXIL_OP_SIN},
        [IR_OP_FCOS] = {OPERATION, DXIL_OP_COS},
        [IR_OP_FTAN] = {OPERATION, DXIL_OP_TAN},
        [IR_OP_FASIN] = {OPERATION, DXIL_OP_ASIN},
        [IR_OP_FACOS] = {OPERATION, DXIL_OP_ACOS},
        [IR_OP_FATAN] = {OPERATION, DXIL_OP_ATAN},
        [IR_OP_FSINH] = {OPERATION, DXIL_OP_SINH},
        [IR_OP_FCOSH] = {OPERATION, DXIL_OP_COSH},
        [IR_OP_FTANH] = {OPERATION, DXIL_OP_TANH},
        [IR_OP_FFRACT] = {OPERATION, DXIL_OP_FRACT},
        [IR_OP_FFLOOR] = {OPERATION, DXIL_OP_FLOOR},
        [IR_OP_FCEIL] = {OPERATION, DXIL_OP_CEIL},
        [IR_OP_FTRUNC] = {OPERATION, DXIL_OP_TRUNC},
        [IR_OP_FROUND] = {OPERATION, DXIL_OP_ROUND},
        [IR_OP_IMIN] = {OPERATION, DXIL_OP_IMIN},
        [IR_OP_IMAX] = {OPERATION, DXIL_OP_IMAX},
        [IR_OP_UMIN] = {OPERATION, DXIL_OP_UMIN},
        [IR_OP_UMAX] = {OPERATION, DXIL_OP_UMAX},
        [IR_OP_BIT_COUNT] = {OPERATION, DXIL_OP_BIT_COUNT},
        [IR_OP_BIT_REVERSE] = {OPERATION, DXIL_OP_BIT_REVERSE},
        [IR_OP_LOWEST_BIT] = {OPERATION, DXIL_OP_LOWEST_BIT},
        [IR_OP_UBFE] = {OPERATION, DXIL_OP_UBFE},
        [IR_OP_IBFE] = {OPERATION, DXIL_OP_IBFE},
        [IR_OP_BFI] = {OPERATION, DXIL_OP_BFI},
        [IR_OP_MSAD] = {OPERATION, DXIL_OP_MSAD},
        [IR_OP_F32TOF16] = {OPERATION, DXIL_OP_F32_TO_F16},
        [IR_OP_F16TOF32] = {OPERATION, DXIL_OP_F16_TO_F32},
};

/* One component of an instruction. */
struct scalar
{
    struct dxil_writer *w;
    const struct ir_instr *instr;
    unsigned int component;
    dxil_type_ref type;
    bool is_fast;
    dxil_value_ref operands[8];
    unsigned int count;
};

static dxil_value_ref float_constant(const struct scalar *s, double value)
{
    return dxil_number(&s->w->b, s->type, ir_float_bits(s->instr->type, value));
}

static dxil_value_ref negate(const struct scalar *s, dxil_value_ref value)
{
    struct dxil_builder *b = &s->w->b;
    dxil_value_ref zero = dxil_is_float_type(s->type) ? float_constant(s, -0.0) : dxil_zero(b, s->type);

    return dxil_binary(b, BITCODE_SUB, zero, value, s->is_fast);
}

/* The validator refuses these with a constant outside their domain, which is only a matter of how it is spelt. */
static bool has_checked_domain(enum dxil_operation operation)
{
    return operation == DXIL_OP_LOG2 || operation == DXIL_OP_ASIN || operation == DXIL_OP_ACOS
            || (operation >= DXIL_OP_DDX_COARSE && operation <= DXIL_OP_DDY_FINE);
}

static dxil_value_ref operate(struct scalar *s, enum dxil_operation operation)
{
    struct dxil_builder *b = &s->w->b;
    dxil_type_ref overload = dxil_type_of(b, s->operands[0]);
    dxil_value_ref value;

    if (has_checked_domain(operation) && dxil_constant_of(b, s->operands[0]))
        s->operands[0] = dxil_binary(b, BITCODE_SUB, s->operands[0], dxil_zero(b, overload), false);
    value = dxil_do(s->w, operation, overload, s->operands, s->count);
    if (!s->is_fast && dxil_is_float_type(overload))
        dxil_attach(b, value, DXIL_NAME_PRECISE, DXIL_NODE(b, dxil_i32_node(b, 1)));
    return value;
}

static dxil_value_ref binary(const struct scalar *s, enum bitcode_operator operation)
{
    dxil_value_ref right = s->operands[1], value;
    struct dxil_writer *w = s->w;
    uint64_t known;

    if (operation >= BITCODE_SHL && operation <= BITCODE_ASHR)
        right = dxil_with_constant(w, BITCODE_AND, right, dxil_bits(w, s->type) - 1);
    /* The validator refuses a divisor that it can see to be 0. */
    if (operation >= BITCODE_UDIV && operation <= BITCODE_SREM && !dxil_is_float_type(s->type)
            && dxil_is_number(&w->b, right, &known) && !known)
        return dxil_number(&w->b, s->type, UINT64_MAX);

    value = dxil_binary(&w->b, operation, s->operands[0], right, s->is_fast);
    if (operation == BITCODE_SDIV && s->type == DXIL_F64)
        dxil_needs(w, value, DXIL_FLAG_DOUBLE_EXTENSIONS);
    return value;
}

/* The IR has no subtraction. */
static dxil_value_ref add(struct scalar *s)
{
    const struct ir_code *code = s->w->code;

    for (unsigned int i = 2; i--;)
    {
        const struct ir_instr *term = ir_at(code, s->instr->src[i]);

        if (term->op == IR_OP_FNEG || term->op == IR_OP_INEG)
            return dxil_binary(
                    &s->w->b, BITCODE_SUB, s->operands[!i], dxil_scalar(s->w, term->src[0], s->component), s->is_fast);
    }
    return binary(s, BITCODE_ADD);
}

/* DXIL counts from the top bit. */
static dxil_value_ref highest_bit_of(struct scalar *s, enum dxil_operation operation)
{
    struct dxil_builder *b = &s->w->b;
    dxil_value_ref from_top = operate(s, operation), none = dxil_i32(b, UINT32_MAX);
    dxil_value_ref top = dxil_i32(b, dxil_bits(s->w, dxil_type_of(b, s->operands[0])) - 1);
    dxil_value_ref is_none = dxil_compare(b, BITCODE_INTEGER_EQ, from_top, none, false);

    return dxil_select(b, is_none, none, dxil_binary(b, BITCODE_SUB, top, from_top, false));
}

static dxil_value_ref dot(struct scalar *s)
{
    unsigned int width = ir_width(ir_at(s->w->code, s->instr->src[0])->type);

    for (s->count = 0; s->count < 2 * width; ++s->count)
        s->operands[s->count] = dxil_scalar(s->w, s->instr->src[s->count / width], s->count % width);
    return operate(s, DXIL_OP_DOT2 + width - 2);
}

static dxil_value_ref spell_out(struct scalar *s)
{
    dxil_value_ref *operands = s->operands;
    struct dxil_builder *b = &s->w->b;
    enum ir_op op = s->instr->op;

    switch (op)
    {
        case IR_OP_SELECT:
            return dxil_select(b, operands[0], operands[1], operands[2]);
        case IR_OP_FADD:
        case IR_OP_IADD:
            return add(s);
        case IR_OP_FNEG:
        case IR_OP_INEG:
            return negate(s, operands[0]);
        case IR_OP_NOT:
            return dxil_binary(b, BITCODE_XOR, operands[0], dxil_number(b, s->type, UINT64_MAX), false);
        case IR_OP_FRCP:
            operands[1] = operands[0];
            operands[0] = float_constant(s, 1.0);
            return binary(s, BITCODE_SDIV);
        case IR_OP_FFMA:
            return operate(s, s->type == DXIL_F64 ? DXIL_OP_FMA : DXIL_OP_FMAD);
        case IR_OP_DOT:
            return dot(s);
        case IR_OP_DDX:
            return operate(s, s->instr->imm == IR_DERIVATIVE_FINE ? DXIL_OP_DDX_FINE : DXIL_OP_DDX_COARSE);
        case IR_OP_DDY:
            return operate(s, s->instr->imm == IR_DERIVATIVE_FINE ? DXIL_OP_DDY_FINE : DXIL_OP_DDY_COARSE);
        case IR_OP_IMUL_HIGH:
        case IR_OP_UMUL_HIGH:
            return dxil_extract(b, operate(s, op == IR_OP_IMUL_HIGH ? DXIL_OP_IMUL : DXIL_OP_UMUL), 0);
        case IR_OP_HIGHEST_BIT:
            return highest_bit_of(s, DXIL_OP_HIGHEST_BIT);
        case IR_OP_HIGHEST_BIT_SIGNED:
            return highest_bit_of(s, DXIL_OP_HIGHEST_BIT_SIGNED);
        case IR_OP_FTOF:
        case IR_OP_ITOI:
        case IR_OP_UTOU:
            return dxil_resize(s->w, operands[0], s->type, op == IR_OP_ITOI);
        case IR_OP_DOT_BYTES:
            return dxil_do(s->w, s->instr->imm ? DXIL_OP_DOT4_ADD_I8 : DXIL_OP_DOT4_ADD_U8, DXIL_I32,
                    DXIL_LIST(operands[2], operands[0], operands[1]));
        default:
            dxil_refuse_opcode(s->w, s->instr);
    }
}

static dxil_value_ref write_scalar(struct scalar *s, struct rule rule)
{
    struct dxil_builder *b = &s->w->b;
    dxil_value_ref value;

    switch (rule.form)
    {
        case BINARY:
            return binary(s, rule.number);
        case COMPARISON:
            /* Whoever compares a value with itself is looking for a NaN, which a fast comparison may overlook. */
            return dxil_compare(
                    b, rule.number, s->operands[0], s->operands[1], s->is_fast && s->operands[0] != s->operands[1]);
        case CAST:
            value = dxil_cast(b, rule.number, s->operands[0], s->type);
            if (s->type == DXIL_F64 || dxil_type_of(b, s->operands[0]) == DXIL_F64)
                dxil_needs(s->w, value, DXIL_FLAG_DOUBLE_EXTENSIONS);
            return value;
        case OPERATION:
            return operate(s, rule.number);
        default:
            return spell_out(s);
    }
}

void dxil_write_arithmetic(struct dxil_writer *w, const struct ir_instr *instr)
{
    struct scalar s = {
            .w = w,
            .instr = instr,
            .type = dxil_scalar_type(instr->type),
            .is_fast = !(instr->flags & IR_PRECISE) && !(w->program->flags & IR_PROGRAM_ALL_PRECISE),
    };

    if (!ir_op_is(instr->op, IR_EACH | IR_PURE))
        dxil_refuse_opcode(w, instr);
    DXIL_FOR_EACH_LIVE(instr, component)
    {
        s.component = component;
        for (s.count = 0; s.count < instr->count; ++s.count)
            s.operands[s.count] = dxil_scalar(w, instr->src[s.count], component);
        dxil_result(w)[component] = write_scalar(&s, rules[instr->op]);
    }
}
