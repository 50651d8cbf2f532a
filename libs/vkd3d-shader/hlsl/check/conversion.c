/* Which types convert to which, implicitly or by a cast, and what type two operands have in common. */
#include "hlsl/check/checker.h"

static bool is_single_number(const struct hlsl_type *type)
{
    return hlsl_is_numeric(type) && type->component_count == 1;
}

static bool is_one_dimensional(const struct hlsl_type *type)
{
    return type->rows == 1 || type->columns == 1;
}

static bool contains_shape(const struct hlsl_type *large, const struct hlsl_type *small)
{
    return large->rows >= small->rows && large->columns >= small->columns;
}

static bool can_convert_numbers(const struct hlsl_type *from, const struct hlsl_type *to)
{
    if (from->component_count == 1 || to->component_count == 1)
        return true;
    if (from->class == to->class)
        return contains_shape(from, to);
    if (from->component_count == to->component_count)
        return true;
    return from->class == HLSL_CLASS_VECTOR ? contains_shape(from, to)
                                            : is_one_dimensional(from) && from->component_count > to->component_count;
}

/* How many components from this one on are sure to have its type. */
static uint32_t run_length(const struct hlsl_type *type, uint32_t component)
{
    while (hlsl_innermost_element(type)->class == HLSL_CLASS_STRUCT)
    {
        const struct hlsl_field *field;

        type = hlsl_innermost_element(type);
        component %= type->component_count;
        field = hlsl_field_of_component(type, component);
        type = field->type;
        component -= field->first_component;
    }
    return type->component_count - component;
}

/* Whether each component of "to" has the type of the one in its place; or, if not exactly, at least is a number if that
 * is one. */
static bool components_match(const struct hlsl_type *from, const struct hlsl_type *to, bool exactly)
{

    if (!exactly && !from->has_objects && !to->has_objects)
        return true;

    for (uint32_t i = 0; i < to->component_count; i += MIN(run_length(from, i), run_length(to, i)))
    {
        const struct hlsl_type *a = hlsl_component_type(from, i), *b = hlsl_component_type(to, i);

        if ((exactly || a->has_objects || b->has_objects) && !hlsl_types_equal(a, b))
            return false;
    }
    return true;
}

static bool is_aggregate(const struct hlsl_type *type)
{
    return type->class == HLSL_CLASS_ARRAY || type->class == HLSL_CLASS_STRUCT;
}

static bool is_plain_sampler(const struct hlsl_type *type)
{
    return is_object_of(type, HLSL_FAMILY_SAMPLER) && type->object != HLSL_OBJECT_COMPARISON_SAMPLER;
}

/* "sampler" stands for any of sampler1D to samplerCUBE, and each of them for it. */
static bool are_same_objects(const struct hlsl_type *from, const struct hlsl_type *to)
{
    return is_plain_sampler(from) && is_plain_sampler(to)
            && (from->object == HLSL_OBJECT_SAMPLER || to->object == HLSL_OBJECT_SAMPLER);
}

static bool fits_descriptor(const struct hlsl_type *from, const struct hlsl_type *to)
{
    if (!is_object_of(from, HLSL_FAMILY_HEAP) || to->class != HLSL_CLASS_OBJECT)
        return false;
    return from->object == HLSL_OBJECT_HEAP_SAMPLER
            ? is_object_of(to, HLSL_FAMILY_SAMPLER)
            : hlsl_object_info(to)->family <= HLSL_FAMILY_CBV || is_object_of(to, HLSL_FAMILY_RAYS);
}

bool can_convert(const struct hlsl_type *from, const struct hlsl_type *to)
{
    if (hlsl_is_numeric(from) && hlsl_is_numeric(to))
        return can_convert_numbers(from, to);
    if (from->class == HLSL_CLASS_ERROR || to->class == HLSL_CLASS_ERROR || hlsl_types_equal(from, to)
            || type_derives_from(from, to) || are_same_objects(from, to) || fits_descriptor(from, to))
        return true;
    return is_aggregate(from) && is_aggregate(to) && from->component_count == to->component_count
            && from->component_count && components_match(from, to, true);
}

/* Or an array of one. */
static bool is_named_structure(const struct hlsl_type *type)
{
    type = hlsl_innermost_element(type);
    return type->class == HLSL_CLASS_STRUCT && type->record->type->name;
}

bool converts_implicitly(const struct checker *c, const struct hlsl_type *from, const struct hlsl_type *to)
{
    if (from->class == HLSL_CLASS_ERROR || to->class == HLSL_CLASS_ERROR)
        return true;
    if (is_unsized(to))
        return from->class == HLSL_CLASS_ARRAY && hlsl_types_equal(from->element, to->element);
    if (is_enumeration(to) || (is_enumeration(from) && from->record->is_scoped))
        return from->record == to->record;
    if (c->dialect->casts_strictly && is_named_structure(from) && is_named_structure(to) && !hlsl_types_equal(from, to))
        return type_derives_from(from, to);
    return can_convert(from, to);
}

bool can_cast(const struct hlsl_type *from, const struct hlsl_type *to)
{
    if (can_convert(from, to) || to->class == HLSL_CLASS_VOID)
        return true;
    if (from->class == HLSL_CLASS_VOID || (hlsl_is_numeric(from) && hlsl_is_numeric(to)))
        return false;
    if (is_single_number(from))
        return !to->has_objects;
    /* Only a single row, or a single column that is the source, can be cut short. */
    if (((from->class == HLSL_CLASS_MATRIX && !is_one_dimensional(from))
                || (to->class == HLSL_CLASS_MATRIX && to->rows > 1))
            && to->component_count > 1 && from->component_count != to->component_count)
        return false;
    return from->component_count >= to->component_count && components_match(from, to, false);
}

/* A descriptor of a heap, or a choice among several, becomes the object that it is converted to. */
static void give_descriptor_type(const struct hlsl_expr *expr, const struct hlsl_type *type)
{
    ((struct hlsl_expr *)expr)->type = type;
    for (uint32_t i = 1; expr->kind == HLSL_EXPR_CONDITIONAL && i < expr->operand_count; ++i)
        give_descriptor_type(expr->operands[i], type);
}

void mark_coherence(const struct hlsl_expr *value, uint32_t modifiers)
{
    if (value->kind == HLSL_EXPR_HEAP && (modifiers & HLSL_MODIFIER_GLOBALLYCOHERENT))
        ((struct hlsl_expr *)value)->is_coherent = true;
}

const struct hlsl_expr *make_cast(struct checker *c, const struct hlsl_expr *expr, const struct hlsl_type *type)
{
    struct hlsl_expr *cast;

    if (is_error(expr) || type->class == HLSL_CLASS_ERROR)
        return &check_error_expr;
    if (fits_descriptor(expr->type, type) && is_object_of(type, HLSL_FAMILY_RAYS))
        return excuse_function(c, name_of_type(c, type), &expr->location);
    if (fits_descriptor(expr->type, type) && (expr->kind == HLSL_EXPR_HEAP || expr->kind == HLSL_EXPR_CONDITIONAL))
        give_descriptor_type(expr, type);
    if (!expr->is_literal && are_same_types(expr->type, type))
        return expr;
    cast = make_expr(c, HLSL_EXPR_CAST, type, 1, &expr->location);
    cast->operands[0] = expr;
    return fold_expr(c, cast);
}

void check_truncation(struct checker *c, const struct hlsl_expr *expr, const struct hlsl_type *type)
{
    if (expr->type->component_count > type->component_count && hlsl_is_numeric(type)
            && c->unit->options.warn_of_truncation)
        check_warning(c, HLSL_WARNING_TRUNCATION, &expr->location, "implicit truncation of '%s' to '%s'",
                name_of_type(c, expr->type), name_of_type(c, type));
}

const struct hlsl_expr *check_conversion(struct checker *c, const struct hlsl_expr *expr, const struct hlsl_type *type)
{
    if (expr->type == type && !expr->is_literal)
        return expr;
    expr = close_block_object(expr, type);
    if (!converts_implicitly(c, expr->type, type))
        return check_error(c, &expr->location, "expected '%s', to which '%s' cannot be converted",
                name_of_type(c, type), name_of_type(c, expr->type));

    check_truncation(c, expr, type);
    if (hlsl_is_numeric(type) && hlsl_is_numeric(expr->type) && expr->type->base == HLSL_DOUBLE
            && type->base != HLSL_DOUBLE && hlsl_base_is_float(type->base))
        check_warning(c, HLSL_WARNING_PRECISION, &expr->location, "the conversion of '%s' to '%s' loses precision",
                name_of_type(c, expr->type), name_of_type(c, type));
    return make_cast(c, expr, type);
}

const struct hlsl_type *common_shape(const struct hlsl_type *a, const struct hlsl_type *b)
{
    if (b->component_count == 1)
        return a->class == HLSL_CLASS_SCALAR ? b : a;
    if (a->component_count == 1)
        return b;
    if (a->class == b->class)
        return contains_shape(b, a) ? a : contains_shape(a, b) ? b : NULL;
    if (a->component_count == b->component_count)
        return a;
    if (!is_one_dimensional(a) || !is_one_dimensional(b))
        return NULL;
    return a->component_count < b->component_count ? a : b;
}

void common_base_add(struct common_base *common, const struct hlsl_expr *operand)
{
    enum hlsl_base base = operand->type->base;

    if (!operand->is_literal)
        common->base = MAX(common->base, base);
    else if (base == HLSL_FLOAT)
        common->has_literal_real = true;
    else
        common->literal_base = MAX(common->literal_base, base);
}

/* A literal takes the type of the other operands, if that is of its own kind or a higher one. To FXC, one that is too
 * large for an int makes them uints. */
enum hlsl_base common_base_result(const struct checker *c, const struct common_base *common)
{
    if (hlsl_base_is_float(common->base))
        return common->base;
    if (common->has_literal_real)
        return HLSL_FLOAT;
    if (common->base == HLSL_BOOL || (common->literal_base == HLSL_UINT && !c->dialect->has_c_arithmetic))
        return common->literal_base;
    return common->base;
}
