/* Evaluates the intrinsics that sources use for default values, the sizes of arrays and the like. The work is done in
 * doubles, which hold any int or uint. NaN is no answer: such a call is left to the IR's builder, or to run time. */
#include "hlsl/check/checker.h"

#include <math.h>

/* A product of integers that is larger may have been rounded. */
#define LARGEST_EXACT_PRODUCT 0x1p50

static double saturate(double x)
{
    return fmin(fmax(x, 0), 1);
}

/* C gives a power of a negative number where Direct3D gives NaN. */
static double power(double x, double y)
{
    return x > 0 ? pow(x, y) : NAN;
}

static double clamp(double x, double low, double high)
{
    return fmin(fmax(x, low), high);
}

static double count_bits(double x)
{
    return bit_count((uint32_t)(int64_t)x);
}

static double first_bit_high(double x)
{
    return x > 0 ? highest_bit((uint32_t)x) : NAN;
}

static double first_bit_low(double x)
{
    return x != 0 ? lowest_bit((uint32_t)(int64_t)x) : NAN;
}

static double degrees(double x)
{
    return x * (180 / M_PI);
}

static double radians(double x)
{
    return x * (M_PI / 180);
}

static double fraction(double x)
{
    return x - floor(x);
}

static double reciprocal(double x)
{
    return 1 / x;
}

static double reciprocal_root(double x)
{
    return 1 / sqrt(x);
}

static double sign(double x)
{
    return (x > 0) - (x < 0);
}

static double step(double edge, double x)
{
    return x >= edge;
}

static double lerp(double from, double to, double amount)
{
    return from + amount * (to - from);
}

static double operand(const struct hlsl_expr *call, uint32_t index, uint32_t component)
{
    const struct hlsl_expr *constant = call->operands[index];
    union hlsl_value value = constant->values[component];

    return hlsl_base_is_float(constant->type->base) ? value.real : (double)value.integer;
}

/* mul() and dot(): a row of the left operand times a column of the right. A vector is whichever of the two fits. */
static double row_times_column(const struct hlsl_expr *call, uint32_t component)
{
    const struct hlsl_type *right = call->operands[1]->type;
    uint32_t inner = call->operands[0]->type->columns, columns = right->class == HLSL_CLASS_MATRIX ? right->columns : 1;
    double sum = 0;

    for (uint32_t i = 0; i < inner; ++i)
    {
        double product =
                operand(call, 0, component / columns * inner + i) * operand(call, 1, i * columns + component % columns);

        if (!hlsl_base_is_float(call->type->base) && fabs(product) > LARGEST_EXACT_PRODUCT)
            return NAN;
        sum += product;
    }
    return sum;
}

/* length() and distance() */
static double length(const struct hlsl_expr *call, uint32_t component UNUSED)
{
    double result = 0;

    for (uint32_t i = 0; i < call->operands[0]->type->component_count; ++i)
        result = hypot(result, operand(call, 0, i) - (call->operand_count > 1 ? operand(call, 1, i) : 0));
    return result;
}

static double normalize(const struct hlsl_expr *call, uint32_t component)
{
    return operand(call, 0, component) / length(call, 0);
}

static double cross(const struct hlsl_expr *call, uint32_t component)
{
    uint32_t next = (component + 1) % 3, last = (component + 2) % 3;

    return operand(call, 0, next) * operand(call, 1, last) - operand(call, 0, last) * operand(call, 1, next);
}

static double transpose(const struct hlsl_expr *call, uint32_t component)
{
    return operand(call, 0, component % call->type->columns * call->type->rows + component / call->type->columns);
}

/* any() and all() */
static double reduce(const struct hlsl_expr *call, uint32_t component UNUSED)
{
    uint32_t count = call->operands[0]->type->component_count, true_count = 0;

    for (uint32_t i = 0; i < count; ++i)
        true_count += operand(call, 0, i) != 0;
    return call->intrinsic == HLSL_INTRINSIC_ALL ? true_count == count : true_count > 0;
}

/* asfloat(), asint() and asuint(). Denormals stay out, since Direct3D's arithmetic flushes them and C's does not. */
static double keep_bits(const struct hlsl_expr *call, uint32_t component)
{
    double x = operand(call, 0, component);
    union
    {
        float real;
        uint32_t bits;
    } word;

    if (isnan(x))
        return NAN;
    if (hlsl_base_is_float(call->operands[0]->type->base))
        word.real = (float)x;
    else
        word.bits = (uint32_t)(int64_t)x;

    if (!hlsl_base_is_float(call->type->base))
        return word.bits;
    return fpclassify(word.real) == FP_SUBNORMAL ? NAN : word.real;
}

/* All but "whole" take the same component of each operand. */
static const struct foldable_intrinsic
{
    double (*unary)(double x);
    double (*binary)(double x, double y);
    double (*ternary)(double x, double y, double z);
    double (*whole)(const struct hlsl_expr *call, uint32_t component);
} foldable_intrinsics[HLSL_INTRINSIC_COUNT] = {
        [HLSL_INTRINSIC_ABS] = {.unary = fabs},
        [HLSL_INTRINSIC_ACOS] = {.unary = acos},
        [HLSL_INTRINSIC_ALL] = {.whole = reduce},
        [HLSL_INTRINSIC_ANY] = {.whole = reduce},
        [HLSL_INTRINSIC_ASFLOAT] = {.whole = keep_bits},
        [HLSL_INTRINSIC_ASIN] = {.unary = asin},
        [HLSL_INTRINSIC_ASINT] = {.whole = keep_bits},
        [HLSL_INTRINSIC_ASUINT] = {.whole = keep_bits},
        [HLSL_INTRINSIC_ATAN] = {.unary = atan},
        [HLSL_INTRINSIC_CEIL] = {.unary = ceil},
        [HLSL_INTRINSIC_CLAMP] = {.ternary = clamp},
        [HLSL_INTRINSIC_COS] = {.unary = cos},
        [HLSL_INTRINSIC_COUNTBITS] = {.unary = count_bits},
        [HLSL_INTRINSIC_CROSS] = {.whole = cross},
        [HLSL_INTRINSIC_DEGREES] = {.unary = degrees},
        [HLSL_INTRINSIC_DISTANCE] = {.whole = length},
        [HLSL_INTRINSIC_DOT] = {.whole = row_times_column},
        [HLSL_INTRINSIC_EXP] = {.unary = exp},
        [HLSL_INTRINSIC_EXP2] = {.unary = exp2},
        [HLSL_INTRINSIC_FIRSTBITHIGH] = {.unary = first_bit_high},
        [HLSL_INTRINSIC_FIRSTBITLOW] = {.unary = first_bit_low},
        [HLSL_INTRINSIC_FLOOR] = {.unary = floor},
        [HLSL_INTRINSIC_FRAC] = {.unary = fraction},
        [HLSL_INTRINSIC_LENGTH] = {.whole = length},
        [HLSL_INTRINSIC_LERP] = {.ternary = lerp},
        [HLSL_INTRINSIC_LOG] = {.unary = log},
        [HLSL_INTRINSIC_LOG10] = {.unary = log10},
        [HLSL_INTRINSIC_LOG2] = {.unary = log2},
        [HLSL_INTRINSIC_MAX] = {.binary = fmax},
        [HLSL_INTRINSIC_MIN] = {.binary = fmin},
        [HLSL_INTRINSIC_MUL] = {.whole = row_times_column},
        [HLSL_INTRINSIC_NORMALIZE] = {.whole = normalize},
        [HLSL_INTRINSIC_POW] = {.binary = power},
        [HLSL_INTRINSIC_RADIANS] = {.unary = radians},
        [HLSL_INTRINSIC_RCP] = {.unary = reciprocal},
        [HLSL_INTRINSIC_ROUND] = {.unary = nearbyint},
        [HLSL_INTRINSIC_RSQRT] = {.unary = reciprocal_root},
        [HLSL_INTRINSIC_SATURATE] = {.unary = saturate},
        [HLSL_INTRINSIC_SIGN] = {.unary = sign},
        [HLSL_INTRINSIC_SIN] = {.unary = sin},
        [HLSL_INTRINSIC_SQRT] = {.unary = sqrt},
        [HLSL_INTRINSIC_STEP] = {.binary = step},
        [HLSL_INTRINSIC_TAN] = {.unary = tan},
        [HLSL_INTRINSIC_TRANSPOSE] = {.whole = transpose},
        [HLSL_INTRINSIC_TRUNC] = {.unary = trunc},
};

/* A double does not hold every integer of 64 bits, and the bits of a narrower type are not those of its value. */
static bool suits_doubles(const struct hlsl_expr *call)
{
    bool is_exact = call->intrinsic == HLSL_INTRINSIC_MIN || call->intrinsic == HLSL_INTRINSIC_MAX;

    for (uint32_t i = 0; i < call->operand_count; ++i)
    {
        enum hlsl_base base = call->operands[i]->type->base;

        if (!hlsl_base_is_float(base) && hlsl_base_bits(base) != 32 && (hlsl_base_bits(base) == 64 || !is_exact))
            return false;
    }
    return true;
}

bool evaluate_intrinsic(const struct hlsl_expr *call, uint32_t component, union hlsl_value *result)
{
    const struct foldable_intrinsic *intrinsic = &foldable_intrinsics[call->intrinsic];
    double value = NAN;

    if (!suits_doubles(call))
        return false;
    if (intrinsic->unary)
        value = intrinsic->unary(operand(call, 0, component));
    else if (intrinsic->binary)
        value = intrinsic->binary(operand(call, 0, component), operand(call, 1, component));
    else if (intrinsic->ternary)
        value = intrinsic->ternary(
                operand(call, 0, component), operand(call, 1, component), operand(call, 2, component));
    else if (intrinsic->whole)
        value = intrinsic->whole(call, component);

    if (isnan(value))
        return false;
    if (hlsl_base_is_float(call->type->base))
        result->real = value;
    else
        result->integer = (int64_t)value;
    return true;
}
