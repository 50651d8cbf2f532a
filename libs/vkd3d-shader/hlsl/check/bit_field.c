/* Turns the uses of bit fields into shifts and masks on the word that holds them. */
#include "hlsl/check/checker.h"

static const struct hlsl_expr *with_constant(
        struct checker *c, enum hlsl_operator op, const struct hlsl_expr *left, uint64_t right)
{
    if (is_error(left))
        return left;
    return check_binary(
            c, op, left, make_integer(c, left->type->base, (int64_t)right, &left->location), &left->location);
}

static uint64_t mask_of(const struct hlsl_bit_field *field)
{
    return UINT64_MAX >> (64 - field->width);
}

const struct hlsl_expr *read_bit_field(
        struct checker *c, const struct hlsl_expr *word, const struct hlsl_bit_field *field)
{
    enum hlsl_base base = field->type->base == HLSL_BOOL ? HLSL_UINT : field->type->base;
    const struct hlsl_expr *value = make_cast(c, word, hlsl_scalar_type(base));
    unsigned int spare = hlsl_base_bits(base) - field->width;
    struct hlsl_bit_field *use;
    struct hlsl_expr *result;

    /* An enumeration that states no type is an int, but its values are meant to fit without a sign. */
    if (hlsl_base_is_signed_integer(base) && !is_enumeration(field->type))
        value = with_constant(
                c, HLSL_OP_SHIFT_RIGHT, with_constant(c, HLSL_OP_SHIFT_LEFT, value, spare - field->offset), spare);
    else
        value = with_constant(
                c, HLSL_OP_BIT_AND, with_constant(c, HLSL_OP_SHIFT_RIGHT, value, field->offset), mask_of(field));
    if (is_error(value))
        return value;

    result = make_expr(c, HLSL_EXPR_CAST, field->type, 1, &word->location);
    result->operands[0] = value;
    result->bit_field = use = arena_copy(c->arena, field, sizeof(*field));
    use->word = word;
    return fold_expr(c, result);
}

const struct hlsl_expr *insert_bit_field(struct checker *c, const struct hlsl_expr *word,
        const struct hlsl_bit_field *field, const struct hlsl_expr *value)
{
    value = make_cast(c, check_conversion(c, value, field->type), word->type);
    value = with_constant(
            c, HLSL_OP_SHIFT_LEFT, with_constant(c, HLSL_OP_BIT_AND, value, mask_of(field)), field->offset);
    /* The value comes first, as it may itself write to the word. */
    return check_binary(c, HLSL_OP_BIT_OR, value,
            with_constant(c, HLSL_OP_BIT_AND, word, ~(mask_of(field) << field->offset)), &word->location);
}

bool holds_bit_fields(const struct hlsl_type *type)
{
    type = hlsl_innermost_element(type);
    return type->class == HLSL_CLASS_STRUCT && type->record->holds_bit_fields;
}

/* The first of those in a component; NULL if it is a whole field, or beyond the type. */
static const struct hlsl_bit_field *bit_fields_at(const struct hlsl_type *type, uint32_t component)
{
    if (type->component_count && component >= type->component_count)
        return NULL;
    while (holds_bit_fields(type) && (type = hlsl_innermost_element(type))->component_count)
    {
        const struct hlsl_field *field = hlsl_field_of_component(type, component %= type->component_count);
        uint32_t index = field - type->fields;

        for (const struct hlsl_type *owner = type; owner; owner = owner->parent)
        {
            const struct hlsl_bit_field *first = hash_map_get(&owner->record->bit_fields, &index, sizeof(index));

            if (first)
                return first;
        }
        type = field->type;
        component -= field->first_component;
    }
    return NULL;
}

static bool has_effects(const struct hlsl_expr *expr)
{
    if (expr->kind == HLSL_EXPR_CALL || expr->kind == HLSL_EXPR_METHOD || expr->kind == HLSL_EXPR_ASSIGN)
        return true;
    for (uint32_t i = 0; i < expr->operand_count; ++i)
    {
        if (has_effects(expr->operands[i]))
            return true;
    }
    return false;
}

/* A vector may be spread over several bit fields. One that has effects stays whole, so that they happen once. */
static struct item_list split_vectors(struct checker *c, struct item_list list)
{
    struct item_list split = {0};

    for (uint32_t i = 0; i < list.count; ++i)
    {
        const struct hlsl_expr *item = list.items[i];

        if (item->type->class != HLSL_CLASS_VECTOR || has_effects(item))
        {
            VECTOR_PUSH(c->arena, &split, item);
            continue;
        }
        for (uint32_t j = 0; j < item->type->component_count; ++j)
            VECTOR_PUSH(c->arena, &split, fold_expr(c, make_component(c, item, j)));
    }
    return split;
}

/* Unlike C, DXC gives an item to a bit field that has no name too. */
struct item_list pack_bit_fields(struct checker *c, const struct hlsl_type *type, struct item_list list)
{
    struct item_list packed = {0};
    uint32_t component = 0;

    list = split_vectors(c, list);
    for (uint32_t i = 0; i < list.count; component += VECTOR_LAST(&packed)->type->component_count)
    {
        const struct hlsl_bit_field *field =
                hlsl_is_numeric(list.items[i]->type) ? bit_fields_at(type, component) : NULL;
        const struct hlsl_expr *word = list.items[i];

        if (field)
            word = make_integer(
                    c, hlsl_base_bits(field->type->base) == 64 ? HLSL_UINT64 : HLSL_UINT, 0, &word->location);
        else
            ++i;
        for (; field && !is_error(word); field = field->next)
        {
            if (i == list.count || list.items[i]->type->component_count != 1)
                word = check_error(
                        c, &word->location, "expected a scalar for each bit field of '%s'", name_of_type(c, type));
            else if (field->width)
                word = insert_bit_field(c, word, field, list.items[i++]);
            else
                ++i;
        }
        VECTOR_PUSH(c->arena, &packed, word);
        if (is_error(word))
            break;
    }
    return packed;
}
