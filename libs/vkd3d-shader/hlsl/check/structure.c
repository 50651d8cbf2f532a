/* Checks the definitions of structures, classes and interfaces. */
#include "hlsl/check/template.h"

#define FIELD_MODIFIERS \
    (HLSL_INTERPOLATION_MODIFIERS | HLSL_MODIFIER_PRECISE | HLSL_MODIFIER_CONST | HLSL_MODIFIER_VOLATILE \
            | HLSL_MODIFIER_GLOBALLYCOHERENT)

struct definition
{
    struct hlsl_type *type;
    VECTOR(struct hlsl_field) fields;
    VECTOR(struct function *) methods; /* Their bodies wait until every member is known. */
    struct hlsl_bit_field *last_bits; /* If the last field is a word of bit fields, and may take more. */
};

bool type_derives_from(const struct hlsl_type *type, const struct hlsl_type *base)
{
    if (type->class != HLSL_CLASS_STRUCT || base->class != HLSL_CLASS_STRUCT)
        return false;
    for (; type; type = type->parent)
    {
        if (type->record == base->record)
            return true;
        for (uint32_t i = 0; i < type->record->interfaces.count; ++i)
        {
            if (type->record->interfaces.items[i] == base->record)
                return true;
        }
    }
    return false;
}

/* Makes room in the structure for a field's type, or for its parent. */
static bool grow(
        struct checker *c, struct hlsl_type *type, const struct hlsl_type *part, const struct source_location *location)
{
    if (!check_type_limits(c, (uint64_t)type->record->weight + type_weight(part), part->depth + 1, location))
        return false;
    type->record->weight += type_weight(part);
    type->component_count += part->component_count;
    type->has_objects |= part->has_objects;
    type->has_numbers |= part->has_numbers;
    type->record->holds_bit_fields |= holds_bit_fields(part);
    type->depth = MAX(type->depth, part->depth + 1);
    return true;
}

static void check_base(struct checker *c, struct definition *definition, const struct syntax_type *syntax)
{
    struct hlsl_type *type = definition->type;
    uint32_t modifiers;
    const struct hlsl_type *base = check_type(c, syntax, &modifiers);

    if (base->class == HLSL_CLASS_ERROR)
        return;
    if (base->class != HLSL_CLASS_STRUCT || !base->record->is_complete)
    {
        check_error(
                c, &syntax->location, "a base must be a structure or an interface, not '%s'", name_of_type(c, base));
    }
    else if (base->record->is_interface && !type->record->is_interface)
    {
        VECTOR_PUSH(c->arena, &type->record->interfaces, base->record);
    }
    else if (type->parent)
    {
        check_error(c, &syntax->location, "there can be only one base that is not an interface");
    }
    else if (grow(c, type, base, &syntax->location))
    {
        type->parent = base;
        if ((c->inherited_field_count += base->field_count) > HLSL_MAX_INHERITED_FIELDS)
            shader_fail_at(c->context, VKD3D_ERROR_INVALID_SHADER, &syntax->location,
                    "the source's structures inherit more fields than the limit of %u", HLSL_MAX_INHERITED_FIELDS);
        for (uint32_t i = 0; i < base->field_count; ++i)
            VECTOR_PUSH(c->arena, &definition->fields, base->fields[i]);
    }
}

static struct symbol *check_field(struct checker *c, struct definition *definition,
        const struct syntax_declarator *declarator, const struct hlsl_type *type, uint32_t modifiers)
{
    struct hlsl_field field = {
            .name = declarator->name->text,
            .type = check_array_sizes(c, type, declarator->array_sizes, false),
            .modifiers = modifiers,
            .first_component = definition->type->component_count,
            .semantic = check_semantic(c, declarator),
            .location = declarator->location,
    };
    struct symbol *symbol;

    check_packoffset(c, declarator, NULL);
    if (declarator->initialiser)
        check_error(c, &declarator->initialiser->location, "only a static member can have an initialiser");
    if (definition->type->record->is_interface)
        check_error(c, &field.location, "an interface can have only methods");
    if (type->class == HLSL_CLASS_VOID || (type->class == HLSL_CLASS_STRUCT && !type->record->is_complete))
        field.type = check_error(c, &field.location, "a field cannot have the type '%s'", name_of_type(c, type))->type;
    if (!grow(c, definition->type, field.type, &field.location))
        field.type = &hlsl_error_type;

    symbol = scope_declare(c, SYMBOL_FIELD, declarator->name, &field.location);
    symbol->field = definition->fields.count;
    symbol->type = definition->type;
    VECTOR_PUSH(c->arena, &definition->fields, field);
    definition->type->fields = definition->fields.items;
    definition->type->field_count = definition->fields.count;
    definition->last_bits = NULL;
    return symbol;
}

/* A bit field joins the word before it, if that is of its type's size and has room. A width of 0 ends the word. */
static void check_bit_field(struct checker *c, struct definition *definition,
        const struct syntax_declarator *declarator, const struct hlsl_type *type)
{
    const struct syntax_expr *syntax = declarator->bit_width;
    struct hlsl_bit_field *bits = ARENA_NEW(c->arena, struct hlsl_bit_field), *last = definition->last_bits;
    struct hlsl_record *record = definition->type->record;
    unsigned int size = hlsl_base_bits(type->base);
    struct symbol *symbol;
    int64_t width = 1;

    if (type->class != HLSL_CLASS_SCALAR || hlsl_base_is_float(type->base))
    {
        if (type->class != HLSL_CLASS_ERROR)
            check_error(
                    c, &declarator->location, "a bit field must be an integer scalar, not '%s'", name_of_type(c, type));
        type = hlsl_scalar_type(HLSL_UINT);
    }
    else if (check_constant_integer(c, syntax, "the width of a bit field", &width)
            && (width < !!declarator->name->length || width > size))
    {
        check_error(c, &syntax->location, "the width of a bit field of '%s' must be from 1 to %u",
                name_of_type(c, type), size);
        width = 1;
    }
    *bits = (struct hlsl_bit_field){.type = type, .width = width};
    if (!width)
    {
        if (last)
            last->next = bits;
        definition->last_bits = NULL;
        return;
    }

    if (last && hlsl_base_bits(last->type->base) == size && last->offset + last->width + width <= size)
    {
        bits->offset = last->offset + last->width;
        last->next = bits;
        symbol = scope_declare(c, SYMBOL_FIELD, declarator->name, &declarator->location);
        symbol->field = definition->fields.count - 1;
        symbol->type = definition->type;
    }
    else
    {
        const struct syntax_declarator word = {.name = declarator->name, .location = declarator->location};

        symbol = check_field(
                c, definition, &word, hlsl_scalar_type(type->base == HLSL_BOOL ? HLSL_UINT : type->base), 0);
        record->bit_fields.arena = c->arena;
        hash_map_insert(&record->bit_fields, &symbol->field, sizeof(symbol->field))->value = bits;
        record->holds_bit_fields = true;
    }
    symbol->bit_field = definition->last_bits = bits;
}

static void check_member_declaration(struct checker *c, struct definition *definition, const struct syntax_decl *decl)
{
    const struct hlsl_type *type;
    struct function *method;
    uint32_t modifiers;

    if (decl->kind == SYNTAX_FUNCTION && (decl->header || (c->instance && !c->body.function)))
    {
        declare_function_template(c, decl);
        return;
    }
    if (decl->kind == SYNTAX_FUNCTION)
    {
        if ((method = check_function_heading(c, decl)) && decl->body)
            VECTOR_PUSH(c->arena, &definition->methods, method);
        return;
    }
    if (decl->kind != SYNTAX_VARIABLES || (decl->type->modifiers & HLSL_MODIFIER_STATIC) || decl->header
            || (decl->type->is_tagged && !decl->declarators))
    {
        check_declaration(c, decl, false);
        return;
    }

    type = check_type(c, decl->type, &modifiers);
    check_modifiers(c, modifiers, FIELD_MODIFIERS, "a field", &decl->type->location);
    for (const struct syntax_declarator *declarator = decl->declarators; declarator; declarator = declarator->next)
    {
        if (declarator->bit_width)
            check_bit_field(c, definition, declarator, type);
        else
            check_field(c, definition, declarator, type, modifiers);
    }
}

/* Gives the structure that was declared before, if one waits for its members. */
static struct hlsl_type *find_or_make_structure(struct checker *c, const struct syntax_type *syntax)
{
    struct hlsl_name *name =
            c->scope && c->scope->instance && !c->block_depth ? c->scope->instance->template->name : syntax->name;
    const struct symbol *earlier = name ? scope_find_own(c, name) : NULL;
    struct hlsl_record *record;
    struct hlsl_type *type;

    if (earlier && earlier->kind == SYMBOL_TYPE && !earlier->is_typedef && earlier->type->record
            && (earlier->type->record->is_only_declared || !syntax->is_definition))
        return (struct hlsl_type *)earlier->type;

    type = ARENA_NEW(c->arena, struct hlsl_type);
    type->class = HLSL_CLASS_STRUCT;
    type->record = record = ARENA_NEW(c->arena, struct hlsl_record);
    record->type = type;
    record->is_interface = syntax->is_interface;
    record->is_only_declared = true;
    record->scope.record = record;
    scope_init(c, &record->scope, name);
    if (name)
    {
        type->name = scope_full_name(c, name);
        scope_declare(c, SYMBOL_TYPE, name, &syntax->location)->type = type;
    }
    return type;
}

void declare_structure(struct checker *c, const struct syntax_type *syntax)
{
    find_or_make_structure(c, syntax);
}

const struct hlsl_type *check_structure(struct checker *c, const struct syntax_type *syntax)
{
    struct hlsl_type *type = find_or_make_structure(c, syntax);
    struct hlsl_record *record = type->record;
    struct definition definition = {.type = type};
    unsigned int block_depth = c->block_depth;
    struct function *excused = c->body.excused;

    record->is_only_declared = false;
    c->body.excused = NULL;
    for (const struct syntax_type *base = syntax->bases; base; base = base->next)
        check_base(c, &definition, base);
    type->fields = definition.fields.items;
    type->field_count = definition.fields.count;

    c->scope = &record->scope;
    c->block_depth = 0;
    for (const struct syntax_decl *member = syntax->members; member; member = member->next)
        check_member_declaration(c, &definition, member);
    record->is_complete = true;
    for (uint32_t i = 0; i < definition.methods.count; ++i)
        check_function_body(c, definition.methods.items[i]);
    c->block_depth = block_depth;
    c->body.excused = excused;
    c->scope = record->scope.outer;
    return type;
}
