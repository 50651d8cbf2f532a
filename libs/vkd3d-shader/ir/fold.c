/* Evaluates operations on constants. This is also the plainest statement of what each opcode means. */
#include "ir/building.h"

#include <math.h>

/* One component of up to four operands, seen each way. */
struct operands
{
    uint64_t u[4];
    int64_t i[4];
    double f[4];
    unsigned int bits; /* Of the first operand. */
};

/* Every float is a double, and rounding a double's sum, product, quotient or root to float rounds correctly. */
static bool evaluate_to_float(enum ir_op op, const struct operands *in, bool single, double *out)
{
    const double x = in->f[0], y = in->f[1], z = in->f[2];

    /* clang-format off */
    switch (op)
    {
        case IR_OP_FSAT:   *out = x > 0.0 ? fmin(x, 1.0) : 0.0; return true;
        case IR_OP_FADD:   *out = x + y; return true;
        case IR_OP_FMUL:   *out = x * y; return true;
        case IR_OP_FDIV:   *out = x / y; return true;
        case IR_OP_FMAD:   *out = (single ? (float)(x * y) : x * y) + z; return true;
        case IR_OP_FFMA:   *out = single ? fmaf(x, y, z) : fma(x, y, z); return true;
        case IR_OP_FMIN:   *out = fmin(x, y); return true;
        case IR_OP_FMAX:   *out = fmax(x, y); return true;
        case IR_OP_FRCP:   *out = 1.0 / x; return true;
        case IR_OP_FSQRT:  *out = sqrt(x); return true;
        case IR_OP_FRSQ:   *out = 1.0 / sqrt(x); return true;
        case IR_OP_FEXP2:  *out = exp2(x); return true;
        case IR_OP_FLOG2:  *out = log2(x); return true;
        case IR_OP_FSIN:   *out = sin(x); return true;
        case IR_OP_FCOS:   *out = cos(x); return true;
        case IR_OP_FTAN:   *out = tan(x); return true;
        case IR_OP_FASIN:  *out = asin(x); return true;
        case IR_OP_FACOS:  *out = acos(x); return true;
        case IR_OP_FATAN:  *out = atan(x); return true;
        case IR_OP_FSINH:  *out = sinh(x); return true;
        case IR_OP_FCOSH:  *out = cosh(x); return true;
        case IR_OP_FTANH:  *out = tanh(x); return true;
        case IR_OP_FFRACT: *out = x - floor(x); return true;
        case IR_OP_FFLOOR: *out = floor(x); return true;
        case IR_OP_FCEIL:  *out = ceil(x); return true;
        case IR_OP_FTRUNC: *out = trunc(x); return true;
        case IR_OP_FROUND: *out = nearbyint(x); return true;
        case IR_OP_FTOF:   *out = x; return true;
        case IR_OP_ITOF:   *out = single ? (float)in->i[0] : (double)in->i[0]; return true;
        case IR_OP_UTOF:   *out = single ? (float)in->u[0] : (double)in->u[0]; return true;
        case IR_OP_DDX:
        case IR_OP_DDY:    *out = 0.0; return true;
        default:           return false;
    }
    /* clang-format on */
}

static uint64_t float_to_signed(double value, unsigned int bits)
{
    double limit = ldexp(1.0, (int)bits - 1);
    uint64_t lowest = (uint64_t)1 << (bits - 1);

    if (isnan(value))
        return 0;
    if (value >= limit)
        return lowest - 1;
    return value <= -limit ? lowest : (uint64_t)(int64_t)value;
}

static uint64_t float_to_unsigned(double value, unsigned int bits)
{
    if (value >= ldexp(1.0, (int)bits))
        return UINT64_MAX;
    return value > 0.0 ? (uint64_t)value : 0;
}

/* Toward zero, so only an infinity becomes one. */
static uint32_t float_to_half(uint32_t bits)
{
    uint32_t sign = bits >> 16 & 0x8000, magnitude = bits & 0x7fffffff;

    if (magnitude >= 0x7f800000)
        return sign | (magnitude == 0x7f800000 ? 0x7c00 : 0x7fff);
    if (magnitude < 0x38800000)
        return sign | (uint32_t)ldexp(float_from_bits(magnitude), 24);
    return sign | MIN((magnitude - 0x38000000) >> 13, 0x7bff);
}

static uint32_t half_to_float(uint32_t half)
{
    uint32_t sign = (half & 0x8000) << 16, magnitude = half & 0x7fff;

    if (magnitude < 0x400)
        return sign | float_to_bits(ldexpf(magnitude, -24));
    return sign | ((magnitude << 13) + (magnitude >= 0x7c00 ? 0x70000000 : 0x38000000));
}

/* To the nearest, and of two to the even one. */
static uint32_t round_to_half(double value)
{
    int exponent = 0;

    if (isfinite(value))
        frexp(value, &exponent);
    exponent = MAX(exponent, -13) - 11;
    value = ldexp(nearbyint(ldexp(value, -exponent)), exponent);
    return float_to_half(float_to_bits(fabs(value) > 65504 ? copysign(INFINITY, value) : value));
}

uint64_t ir_float_bits(ir_type type, double value)
{
    if (ir_bit_width(type) == 16)
        return round_to_half(value);
    return ir_bit_width(type) == 64 ? double_to_bits(value) : float_to_bits(value);
}

static uint64_t divide_signed(const struct operands *in, bool gives_remainder)
{
    if (!in->i[1])
        return UINT64_MAX;
    if (in->i[1] == -1)
        return gives_remainder ? 0 : -in->u[0];
    return gives_remainder ? in->i[0] % in->i[1] : in->i[0] / in->i[1];
}

static uint32_t reverse_bits(uint32_t value)
{
    uint32_t reversed = 0;

    for (unsigned int i = 0; i < 32; ++i)
        reversed |= (value >> i & 1) << (31 - i);
    return reversed;
}

static uint32_t extract_field(const struct operands *in, bool is_signed)
{
    unsigned int offset = in->u[1] & 31, width = MIN(in->u[0] & 31, 32 - offset);
    uint32_t field = in->u[2] >> offset & ((1u << width) - 1);

    return is_signed && width && field >> (width - 1) ? field | UINT32_MAX << width : field;
}

static uint32_t insert_field(const struct operands *in)
{
    unsigned int offset = in->u[1] & 31;
    uint32_t mask = ((1u << (in->u[0] & 31)) - 1) << offset;

    return (in->u[2] << offset & mask) | (in->u[3] & ~mask);
}

static uint32_t masked_differences(const struct operands *in)
{
    uint32_t sum = in->u[2];

    for (unsigned int shift = 0; shift < 32; shift += 8)
    {
        int reference = in->u[0] >> shift & 0xff, source = in->u[1] >> shift & 0xff;

        sum += reference ? abs(reference - source) : 0;
    }
    return sum;
}

static uint64_t highest_bit_or_none(uint64_t value)
{
    return value ? highest_bit(value) : UINT64_MAX;
}

static uint64_t evaluate(const struct ir_instr *head, const struct operands *in)
{
    const uint64_t x = in->u[0], y = in->u[1], sign = (uint64_t)1 << (in->bits - 1);
    const unsigned int shift = y & (in->bits - 1), result_bits = ir_bit_width(head->type);
    double real;

    if (evaluate_to_float(head->op, in, result_bits == 32, &real))
        return ir_float_bits(head->type, real);

    /* clang-format off */
    switch (head->op)
    {
        case IR_OP_SELECT:      return x ? y : in->u[2];
        case IR_OP_FNEG:        return x ^ sign;
        case IR_OP_FABS:        return x & ~sign;
        case IR_OP_FEQ:         return in->f[0] == in->f[1];
        case IR_OP_FNE:         return in->f[0] != in->f[1];
        case IR_OP_FLT:         return in->f[0] < in->f[1];
        case IR_OP_FGE:         return in->f[0] >= in->f[1];
        case IR_OP_IEQ:         return x == y;
        case IR_OP_INE:         return x != y;
        case IR_OP_ILT:         return in->i[0] < in->i[1];
        case IR_OP_IGE:         return in->i[0] >= in->i[1];
        case IR_OP_ULT:         return x < y;
        case IR_OP_UGE:         return x >= y;
        case IR_OP_INEG:        return -x;
        case IR_OP_IADD:        return x + y;
        case IR_OP_IMUL:        return x * y;
        case IR_OP_IMUL_HIGH:   return (uint64_t)in->i[0] * (uint64_t)in->i[1] >> 32;
        case IR_OP_UMUL_HIGH:   return x * y >> 32;
        case IR_OP_UDIV:        return y ? x / y : UINT64_MAX;
        case IR_OP_UREM:        return y ? x % y : UINT64_MAX;
        case IR_OP_IDIV:        return divide_signed(in, false);
        case IR_OP_IREM:        return divide_signed(in, true);
        case IR_OP_ITOI:        return in->i[0];
        case IR_OP_UTOU:        return x;
        case IR_OP_IMIN:        return MIN(in->i[0], in->i[1]);
        case IR_OP_IMAX:        return MAX(in->i[0], in->i[1]);
        case IR_OP_UMIN:        return MIN(x, y);
        case IR_OP_UMAX:        return MAX(x, y);
        case IR_OP_NOT:         return ~x;
        case IR_OP_AND:         return x & y;
        case IR_OP_OR:          return x | y;
        case IR_OP_XOR:         return x ^ y;
        case IR_OP_SHL:         return x << shift;
        case IR_OP_ISHR:        return in->i[0] >> shift;
        case IR_OP_USHR:        return x >> shift;
        case IR_OP_BIT_COUNT:   return bit_count(x);
        case IR_OP_BIT_REVERSE: return reverse_bits(x);
        case IR_OP_LOWEST_BIT:  return x ? lowest_bit(x) : UINT64_MAX;
        case IR_OP_HIGHEST_BIT: return highest_bit_or_none(x);
        case IR_OP_HIGHEST_BIT_SIGNED: return highest_bit_or_none(in->i[0] < 0 ? ~in->i[0] : in->i[0]);
        case IR_OP_UBFE:        return extract_field(in, false);
        case IR_OP_IBFE:        return extract_field(in, true);
        case IR_OP_BFI:         return insert_field(in);
        case IR_OP_MSAD:        return masked_differences(in);
        case IR_OP_MASK:        return x ? UINT64_MAX : 0;
        case IR_OP_FTOI:        return float_to_signed(in->f[0], result_bits);
        case IR_OP_FTOU:        return float_to_unsigned(in->f[0], result_bits);
        case IR_OP_F32TOF16:    return float_to_half(x);
        case IR_OP_F16TOF32:    return half_to_float(x);
        default:                abort(); /* Every opcode with EACH has a row. */
    }
    /* clang-format on */
}

static void read_component(const struct ir_code *code, const ir_ref *operands, unsigned int count,
        unsigned int component, struct operands *in)
{
    in->bits = ir_bit_width(ir_at(code, operands[0])->type);
    for (unsigned int i = 0; i < count; ++i)
    {
        const struct ir_instr *constant = ir_at(code, operands[i]);
        bool wide = ir_bit_width(constant->type) == 64;

        in->u[i] = ir_constant_bits(code, constant, component);
        in->i[i] = wide ? (int64_t)in->u[i] : (int32_t)in->u[i];
        in->f[i] = wide ? double_from_bits(in->u[i]) : float_from_bits(in->u[i]);
        if (ir_bit_width(constant->type) == 16)
        {
            in->i[i] = (int16_t)in->u[i];
            in->f[i] = float_from_bits(half_to_float(in->u[i]));
        }
    }
}

ir_ref ir_fold_constants(struct ir_builder *b, const struct ir_instr *head, const ir_ref *operands, unsigned int count)
{
    unsigned int width = ir_width(head->op == IR_OP_DOT ? ir_type_of(b, operands[0]) : head->type);
    struct operands in = {0};
    uint64_t bits[4];
    float sum = 0.0f;

    for (unsigned int i = 0; i < count; ++i)
    {
        const struct ir_instr *operand = ir_at(b->code, operands[i]);

        if (operand->op != IR_OP_CONSTANT || ir_width(operand->type) != width || !ir_bit_width(operand->type))
            return IR_NONE;
    }
    if (!ir_bit_width(head->type))
        return IR_NONE;

    for (unsigned int i = 0; i < width; ++i)
    {
        read_component(b->code, operands, count, i, &in);
        if (head->op == IR_OP_DOT)
            sum += (float)(in.f[0] * in.f[1]);
        else
            bits[i] = evaluate(head, &in);
    }
    return head->op == IR_OP_DOT ? ir_f32(b, sum) : ir_constant(b, head->type, bits);
}
