/* Evaluates expressions of constants. Float literals are worked out in 64 bits, and take a width only when they meet a
 * type. What Direct3D and C would disagree on, such as an integer division by zero, is left to run time. */
#include "hlsl/check/checker.h"

#include <math.h>

/* A larger splat stays a cast, so that a short source cannot take much memory. */
#define MAX_FOLDED_COMPONENTS 256

/* As FLT_MANT_DIG, FLT_MIN_EXP and FLT_MAX are to a float. */
#define HALF_DIGITS 11
#define HALF_LOWEST_EXPONENT (-13)
#define HALF_HIGHEST 65504

struct hlsl_expr *make_constant(struct checker *c, const struct hlsl_type *type, const union hlsl_value *values,
        const struct source_location *location)
{
    struct hlsl_expr *expr = make_expr(c, HLSL_EXPR_CONSTANT, type, 0, location);

    expr->values = values;
    return expr;
}

/* To the nearest, or the even one of two. */
static double round_to_half(double x)
{
    int exponent;

    if (!isfinite(x))
        return x;
    frexp(x, &exponent);
    exponent = MAX(exponent, HALF_LOWEST_EXPONENT) - HALF_DIGITS;
    x = ldexp(nearbyint(ldexp(x, -exponent)), exponent);
    return fabs(x) > HALF_HIGHEST ? copysign(INFINITY, x) : x;
}

union hlsl_value narrow_value(union hlsl_value value, enum hlsl_base base)
{
    unsigned int spare = 64 - hlsl_base_bits(base);
    uint64_t top = (uint64_t)value.integer << spare;

    if (!spare)
        return value;
    if (hlsl_base_is_float(base))
        value.real = base == HLSL_FLOAT16 ? round_to_half(value.real) : (float)value.real;
    else if (base == HLSL_BOOL)
        value.integer = !!value.integer;
    else
        value.integer = hlsl_base_is_signed_integer(base) ? (int64_t)top >> spare : (int64_t)(top >> spare);
    return value;
}

struct hlsl_expr *make_scalar(
        struct checker *c, enum hlsl_base base, union hlsl_value value, const struct source_location *location)
{
    return make_constant(c, hlsl_scalar_type(base), arena_copy(c->arena, &value, sizeof(value)), location);
}

const struct hlsl_expr *make_integer(
        struct checker *c, enum hlsl_base base, int64_t value, const struct source_location *location)
{
    return make_scalar(c, base, narrow_value((union hlsl_value){.integer = value}, base), location);
}

enum hlsl_base base_of_literal(int64_t value)
{
    return value < INT32_MIN || value > UINT32_MAX ? HLSL_INT64 : value > INT32_MAX ? HLSL_UINT : HLSL_INT;
}

/* Saturates, as Direct3D does. */
static int64_t real_to_integer(double real, enum hlsl_base base)
{
    bool is_signed = hlsl_base_is_signed_integer(base);
    unsigned int digits = hlsl_base_bits(base) - is_signed;
    double limit = ldexp(1, (int)digits);

    if (isnan(real))
        return 0;
    if (real >= limit)
        return (int64_t)(UINT64_MAX >> (64 - digits));
    return is_signed ? (int64_t)fmax(real, -limit) : (int64_t)(uint64_t)fmax(real, 0);
}

static union hlsl_value change_base(union hlsl_value value, enum hlsl_base from, enum hlsl_base to)
{
    if (hlsl_base_is_float(from) == hlsl_base_is_float(to))
        return value;
    if (hlsl_base_is_float(to))
        return (union hlsl_value){
                .real = from == HLSL_UINT64 ? (double)(uint64_t)value.integer : (double)value.integer};
    if (to == HLSL_BOOL)
        return (union hlsl_value){.integer = value.real != 0};
    return (union hlsl_value){.integer = real_to_integer(value.real, to)};
}

static enum hlsl_base component_base(const struct hlsl_type *type, uint32_t component)
{
    return hlsl_is_numeric(type) ? type->base : hlsl_component_type(type, component)->base;
}

static union hlsl_value read_as(const struct hlsl_expr *constant, uint32_t component, enum hlsl_base base)
{
    return change_base(constant->values[component], component_base(constant->type, component), base);
}

static bool compare(enum hlsl_operator op, bool is_less, bool is_equal, bool is_greater)
{
    /* clang-format off */
    switch (op)
    {
        case HLSL_OP_LESS: return is_less;
        case HLSL_OP_GREATER: return is_greater;
        case HLSL_OP_LESS_EQUAL: return is_less || is_equal;
        case HLSL_OP_GREATER_EQUAL: return is_greater || is_equal;
        case HLSL_OP_EQUAL: return is_equal;
        default: return !is_equal;
    }
    /* clang-format on */
}

static union hlsl_value apply_to_reals(enum hlsl_operator op, double a, double b)
{
    /* clang-format off */
    switch (op)
    {
        case HLSL_OP_NEGATE: return (union hlsl_value){.real = -a};
        case HLSL_OP_ADD: return (union hlsl_value){.real = a + b};
        case HLSL_OP_SUBTRACT: return (union hlsl_value){.real = a - b};
        case HLSL_OP_MULTIPLY: return (union hlsl_value){.real = a * b};
        case HLSL_OP_DIVIDE: return (union hlsl_value){.real = a / b};
        case HLSL_OP_MODULO: return (union hlsl_value){.real = fmod(a, b)};
        default: return (union hlsl_value){.integer = compare(op, a < b, a == b, a > b)};
    }
    /* clang-format on */
}

/* Every value but a uint64_t is held with its own sign. Shifts count modulo the width. */
static uint64_t apply_to_integers(enum hlsl_operator op, uint64_t a, uint64_t b, bool is_signed, unsigned int width)
{
    int64_t x = (int64_t)a, y = (int64_t)b;

    /* clang-format off */
    switch (op)
    {
        case HLSL_OP_NEGATE: return -a;
        case HLSL_OP_BIT_NOT: return ~a;
        case HLSL_OP_LOGICAL_NOT: return !a;
        case HLSL_OP_ADD: return a + b;
        case HLSL_OP_SUBTRACT: return a - b;
        case HLSL_OP_MULTIPLY: return a * b;
        case HLSL_OP_DIVIDE: return !is_signed ? a / b : y == -1 ? -a : (uint64_t)(x / y);
        case HLSL_OP_MODULO: return !is_signed ? a % b : y == -1 ? 0 : (uint64_t)(x % y);
        case HLSL_OP_SHIFT_LEFT: return a << (b % width);
        case HLSL_OP_SHIFT_RIGHT: return is_signed ? (uint64_t)(x >> (b % width)) : a >> (b % width);
        case HLSL_OP_BIT_AND: return a & b;
        case HLSL_OP_BIT_OR: return a | b;
        case HLSL_OP_BIT_XOR: return a ^ b;
        case HLSL_OP_LOGICAL_AND: return a && b;
        case HLSL_OP_LOGICAL_OR: return a || b;
        default: return compare(op, is_signed ? x < y : a < b, a == b, is_signed ? x > y : a > b);
    }
    /* clang-format on */
}

static bool evaluate_operator(
        const struct checker *c, const struct hlsl_expr *expr, uint32_t component, union hlsl_value *result)
{
    const struct hlsl_expr *left = expr->operands[0], *right = expr->operands[expr->operand_count - 1];
    enum hlsl_base base = MAX(left->type->base, right->type->base);
    union hlsl_value a = read_as(left, component, base), b = read_as(right, component, base);

    if (hlsl_base_is_float(base))
        *result = apply_to_reals(expr->op, a.real, b.real);
    else if ((expr->op == HLSL_OP_DIVIDE || expr->op == HLSL_OP_MODULO) && !b.integer)
        return false;
    else
        result->integer = (int64_t)apply_to_integers(expr->op, a.integer, b.integer, base != HLSL_UINT64,
                expr->is_literal && c->dialect->has_c_arithmetic ? 64 : hlsl_base_bits(base));
    return true;
}

static bool evaluate_component(
        const struct checker *c, const struct hlsl_expr *expr, uint32_t component, union hlsl_value *result)
{
    const struct hlsl_expr *first = expr->operands[0];

    switch (expr->kind)
    {
        case HLSL_EXPR_SWIZZLE:
            *result = first->values[expr->swizzle[component]];
            return true;
        case HLSL_EXPR_CAST:
            *result = read_as(
                    first, hlsl_cast_source(first->type, expr->type, component), component_base(expr->type, component));
            return true;
        case HLSL_EXPR_CONDITIONAL:
            *result = expr->operands[first->values[first->type->component_count > 1 ? component : 0].integer ? 1 : 2]
                              ->values[component];
            return true;
        case HLSL_EXPR_UNARY:
        case HLSL_EXPR_BINARY:
            return evaluate_operator(c, expr, component, result);
        case HLSL_EXPR_INTRINSIC:
            return evaluate_intrinsic(expr, component, result);
        default:
            return false;
    }
}

static void evaluate_construct(const struct hlsl_expr *expr, union hlsl_value *values)
{
    uint32_t component = 0;

    for (uint32_t i = 0; i < expr->operand_count; ++i)
    {
        for (uint32_t j = 0; j < expr->operands[i]->type->component_count; ++j, ++component)
        {
            enum hlsl_base base = component_base(expr->type, component);

            values[component] = narrow_value(read_as(expr->operands[i], j, base), base);
        }
    }
}

/* NULL if it has none. A part of a constant shares the values of the whole. */
static const union hlsl_value *evaluate(struct checker *c, const struct hlsl_expr *expr)
{
    uint32_t count = expr->type->component_count;
    const struct hlsl_expr *first = expr->operands[0];
    union hlsl_value *values;

    if (expr->kind == HLSL_EXPR_FIELD)
        return first->values + first->type->fields[expr->field].first_component;
    if (expr->kind == HLSL_EXPR_INDEX)
        return first->values + expr->operands[1]->values->integer * count;
    if (count > MAX_FOLDED_COMPONENTS && (expr->kind != HLSL_EXPR_CONSTRUCT || count / 16 > expr->operand_count))
        return NULL;

    values = arena_allocate(c->arena, count * sizeof(*values));
    if (expr->kind == HLSL_EXPR_CONSTRUCT)
    {
        evaluate_construct(expr, values);
        return values;
    }
    for (uint32_t i = 0; i < count; ++i)
    {
        if (!evaluate_component(c, expr, i, &values[i]))
            return NULL;
        if (!expr->is_literal)
            values[i] = narrow_value(values[i], component_base(expr->type, i));
    }
    return values;
}

/* An integer literal is an int if it fits in one. To FXC, arithmetic on ints that overflows gives the lowest int, and
 * anything else that is too large is a uint. */
static const struct hlsl_expr *make_integer_literal(
        struct checker *c, const struct hlsl_expr *operation, union hlsl_value value)
{
    enum hlsl_base base = HLSL_INT;
    struct hlsl_expr *literal;

    if (c->dialect->has_c_arithmetic)
    {
        base = base_of_literal(value.integer);
    }
    else if (value.integer < INT32_MIN || value.integer > INT32_MAX)
    {
        if (operation->type->base == HLSL_INT && operation->op != HLSL_OP_SHIFT_LEFT)
            value.integer = INT32_MIN;
        else
            value = narrow_value(value, base = HLSL_UINT);
    }
    literal = make_scalar(c, base, value, &operation->location);
    literal->is_literal = true;
    return literal;
}

const struct hlsl_expr *fold_expr(struct checker *c, struct hlsl_expr *expr)
{
    bool is_foldable = expr->operand_count && expr->type->component_count && !expr->type->has_objects;
    const union hlsl_value *values;

    for (uint32_t i = 0; is_foldable && i < expr->operand_count; ++i)
        is_foldable = is_constant(expr->operands[i]);
    if (!is_foldable || !(values = evaluate(c, expr)))
    {
        expr->is_literal = false;
        return expr;
    }

    if (expr->is_literal && expr->type->base != HLSL_FLOAT)
        return make_integer_literal(c, expr, *values);
    expr->kind = HLSL_EXPR_CONSTANT;
    expr->operand_count = 0;
    expr->values = values;
    return expr;
}

bool check_constant_integer(struct checker *c, const struct syntax_expr *syntax, const char *what, int64_t *value)
{
    const struct hlsl_expr *expr = check_expr(c, syntax);

    if (is_constant(expr) && hlsl_is_numeric(expr->type) && expr->type->component_count == 1)
    {
        *value = read_as(expr, 0, HLSL_INT).integer;
        return true;
    }
    if (!is_error(expr))
        check_error(c, &syntax->location, "%s must be a constant scalar", what);
    return false;
}
