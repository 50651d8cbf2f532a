/* Checks the definitions of enumerations. One is an integer scalar with a record, which tells it from other types. */
#include "hlsl/check/checker.h"

static enum hlsl_base check_underlying_type(struct checker *c, const struct syntax_type *syntax)
{
    const struct hlsl_type *type = syntax ? check_whole_type(c, syntax) : hlsl_scalar_type(HLSL_INT);

    if (type->class == HLSL_CLASS_SCALAR && !hlsl_base_is_float(type->base) && !(syntax && syntax->next))
        return type->base;
    if (type->class != HLSL_CLASS_ERROR)
        check_error(c, &syntax->location, "an enumeration must be based on one integer type, not '%s'",
                name_of_type(c, type));
    return HLSL_INT;
}

const struct hlsl_type *check_enumeration(struct checker *c, const struct syntax_type *syntax)
{
    struct hlsl_type *type =
            arena_copy(c->arena, hlsl_scalar_type(check_underlying_type(c, syntax->bases)), sizeof(*type));
    struct hlsl_record *record = ARENA_NEW(c->arena, struct hlsl_record);
    unsigned int block_depth = c->block_depth;
    int64_t next = 0;

    type->record = record;
    record->type = type;
    record->is_complete = true;
    record->is_scoped = syntax->is_scoped;
    scope_init(c, &record->scope, syntax->name);
    if (syntax->name)
    {
        type->name = scope_full_name(c, syntax->name);
        scope_declare(c, SYMBOL_TYPE, syntax->name, &syntax->location)->type = type;
    }

    for (const struct syntax_declarator *enumerator = syntax->enumerators; enumerator; enumerator = enumerator->next)
    {
        const struct hlsl_expr *value;

        c->scope = &record->scope;
        c->block_depth = 0;
        if (enumerator->initialiser)
            check_constant_integer(c, enumerator->initialiser, "the value of an enumerator", &next);
        value = make_cast(c, make_integer(c, type->base, next, &enumerator->location), type);
        next = (int64_t)((uint64_t)next + 1);
        scope_declare_constant(c, enumerator->name, value, &enumerator->location);

        c->scope = record->scope.outer;
        c->block_depth = block_depth;
        if (!syntax->is_scoped)
            scope_declare_constant(c, enumerator->name, value, &enumerator->location);
    }
    return type;
}
