/* Makes types from their syntax: names, built-in templates, modifiers, arrays and typedefs. */
#include "hlsl/check/template.h"

#include <inttypes.h>

#define MAJORITY_MODIFIERS (HLSL_MODIFIER_ROW_MAJOR | HLSL_MODIFIER_COLUMN_MAJOR)
#define NORM_MODIFIERS (HLSL_MODIFIER_UNORM | HLSL_MODIFIER_SNORM)

#define MAX_SAMPLES 128

static struct hlsl_type *copy_type(struct checker *c, const struct hlsl_type *type)
{
    return arena_copy(c->arena, type, sizeof(*type));
}

static bool check_size(struct checker *c, const struct syntax_expr *syntax, const char *what, uint32_t lowest,
        uint32_t highest, uint32_t *size)
{
    int64_t value;

    if (!check_constant_integer(c, syntax, what, &value))
        return false;
    *size = value;
    if (value >= lowest && value <= highest)
        return true;
    check_error(
            c, &syntax->location, "%s must be from %u to the limit of %u, not %" PRId64, what, lowest, highest, value);
    return false;
}

/* vector<T, n> and matrix<T, rows, columns> */
static const struct hlsl_type *check_numeric_template(
        struct checker *c, const struct syntax_type *syntax, const struct hlsl_type *element)
{
    bool is_matrix = syntax->name->builtin_type->class == HLSL_CLASS_MATRIX;
    const struct syntax_expr *size = syntax->template_sizes;
    uint32_t sizes[2] = {4, 4}, count = 0;

    for (; size && count < 1u + is_matrix; size = size->next)
    {
        if (!check_size(c, size, "the size", 1, 4, &sizes[count++]))
            return &hlsl_error_type;
    }
    if (element->class != HLSL_CLASS_SCALAR || size || (count != 1u + is_matrix && !c->dialect->has_cpp_declarations))
        return check_error(c, &syntax->location, "expected %s",
                is_matrix ? "matrix<scalar type, rows, columns>" : "vector<scalar type, size>")
                ->type;
    return is_matrix ? hlsl_matrix_type(element->base, sizes[0], sizes[1]) : hlsl_vector_type(element->base, sizes[0]);
}

static bool has_typed_elements(const struct hlsl_object_info *info)
{
    return (info->family == HLSL_FAMILY_SRV || info->family == HLSL_FAMILY_UAV) && !(info->traits & HLSL_TRAIT_BLOCK)
            && info->dimension != HLSL_DIMENSION_RAW && info->dimension != HLSL_DIMENSION_STRUCTURED;
}

static bool fits_in_texel(const struct hlsl_type *type)
{
    uint32_t words = 0;

    if (type->class == HLSL_CLASS_ARRAY || !type->component_count || type->component_count > 4)
        return false;
    for (uint32_t i = 0; i < type->component_count; ++i)
    {
        enum hlsl_base base = hlsl_component_type(type, i)->base;

        if (base != hlsl_component_type(type, 0)->base)
            return false;
        words += hlsl_base_bits(base) == 64 ? 2 : 1;
    }
    return words <= 4;
}

/* What the element must be, if it is not. */
static const char *find_element_fault(const struct hlsl_object_info *info, const struct hlsl_type *element)
{
    if (element->has_objects || element->class == HLSL_CLASS_VOID)
        return "made of numbers";
    if (element->class == HLSL_CLASS_STRUCT && !element->record->is_complete)
        return "complete";
    if ((info->traits & HLSL_TRAIT_BLOCK) && element->class != HLSL_CLASS_STRUCT)
        return "a structure";
    if (has_typed_elements(info) && !fits_in_texel(element))
        return "at most four 32-bit numbers of one type";
    return NULL;
}

static const struct hlsl_type *check_object_template(
        struct checker *c, const struct syntax_type *syntax, const struct hlsl_type *element)
{
    const struct hlsl_object_info *info = hlsl_object_info(syntax->name->builtin_type);
    struct hlsl_type *type = copy_type(c, syntax->name->builtin_type);
    const struct syntax_expr *size = syntax->template_sizes;
    bool is_patch = info->family == HLSL_FAMILY_PATCH;
    const char *fault;

    if (!element && !has_typed_elements(info))
        return check_error(c, &syntax->location, "expected the type of the elements, as in %s<T>", info->name)->type;
    type->element = element ? element : hlsl_vector_type(HLSL_FLOAT, 4);
    if ((fault = find_element_fault(info, type->element)))
        return check_error(c, &syntax->element->location, "the element of %s must be %s, which '%s' is not", info->name,
                fault, name_of_type(c, element))
                ->type;

    if (size ? size->next || !(is_patch || (info->traits & HLSL_TRAIT_MULTISAMPLED)) : is_patch)
        return check_error(c, &syntax->location, "expected %s<T%s>", info->name, is_patch ? ", count" : "")->type;
    if (size && !check_size(c, size, "the count", is_patch, is_patch ? HLSL_MAX_ARRAY_SIZE : MAX_SAMPLES, &type->count))
        return &hlsl_error_type;
    if (!is_patch)
        return type;

    type = copy_type(c, check_array_type(c, element, type->count, &syntax->location));
    type->is_patch = true;
    type->object = syntax->name->builtin_type->object;
    return type;
}

static const struct hlsl_type *check_template(struct checker *c, const struct syntax_type *syntax)
{
    const struct hlsl_type *element = NULL;

    if (syntax->element && (element = check_whole_type(c, syntax->element))->class == HLSL_CLASS_ERROR)
        return element;
    if (syntax->name->builtin_type->class == HLSL_CLASS_OBJECT)
        return check_object_template(c, syntax, element);
    return element ? check_numeric_template(c, syntax, element) : syntax->name->builtin_type;
}

static const struct hlsl_type *check_bare_type(struct checker *c, const struct syntax_type *syntax, uint32_t *modifiers)
{
    const struct symbol *symbol;

    if (syntax->is_definition)
        return syntax->is_enumeration ? check_enumeration(c, syntax) : check_structure(c, syntax);
    if (syntax->qualifier || syntax->has_arguments)
        return (symbol = check_path(c, syntax, NULL, SYMBOL_TYPE)) ? symbol->type : &hlsl_error_type;

    symbol = syntax->element ? NULL : scope_look_up(c, syntax->name, SYMBOL_TYPE);
    if (!symbol && syntax->name->is_template && !syntax->is_tagged)
        return check_template(c, syntax);
    if (!symbol && syntax->name->is_source_template && scope_look_up(c, syntax->name, SYMBOL_TEMPLATE))
        return check_error(c, &syntax->location, "expected the arguments of the template '%s'", syntax->name->text)
                ->type;
    if (syntax->is_tagged && (!symbol || symbol->is_typedef))
        return check_undeclared(c, syntax->name, "a structure", &syntax->location)->type;
    if (!symbol && !syntax->name->builtin_type)
        return check_undeclared(c, syntax->name, "a type", &syntax->location)->type;
    if (symbol && symbol->is_unsupported)
        return excuse_function(c, syntax->name->text, &syntax->location)->type;
    if (symbol && symbol->is_const)
        *modifiers |= HLSL_MODIFIER_CONST;
    return symbol ? symbol->type : syntax->name->builtin_type;
}

static uint32_t default_majority(const struct checker *c, struct hlsl_pragmas pragmas)
{
    if (pragmas.column_major)
        return HLSL_MODIFIER_COLUMN_MAJOR;
    return pragmas.row_major || c->unit->options.row_major ? HLSL_MODIFIER_ROW_MAJOR : 0;
}

/* HLSL_BOOL if there is none. Each unsigned base follows its signed one. */
static enum hlsl_base unsigned_base(const struct checker *c, enum hlsl_base base)
{
    if (hlsl_base_is_signed_integer(base) && base != HLSL_MIN12INT)
        return base + 1;
    return hlsl_base_is_unsigned_integer(base) && c->dialect->has_cpp_declarations ? base : HLSL_BOOL;
}

static const struct hlsl_type *apply_modifiers(
        struct checker *c, const struct hlsl_type *type, const struct syntax_type *syntax)
{
    uint32_t modifiers = type->modifiers | (syntax->modifiers & (MAJORITY_MODIFIERS | NORM_MODIFIERS));
    const char *fault = NULL;
    struct hlsl_type *copy;

    if (type->class == HLSL_CLASS_MATRIX && !(modifiers & MAJORITY_MODIFIERS))
        modifiers |= default_majority(c, syntax->pragmas);
    if (modifiers == type->modifiers && !syntax->is_unsigned)
        return type;

    if ((modifiers & MAJORITY_MODIFIERS) && type->class != HLSL_CLASS_MATRIX)
        fault = "only a matrix can be row_major or column_major";
    else if ((modifiers & MAJORITY_MODIFIERS) == MAJORITY_MODIFIERS)
        fault = "a matrix cannot be both row_major and column_major";
    else if ((modifiers & NORM_MODIFIERS) && (!hlsl_is_numeric(type) || !hlsl_base_is_float(type->base)))
        fault = "only floating-point types can be unorm or snorm";
    else if ((modifiers & NORM_MODIFIERS) == NORM_MODIFIERS)
        fault = "a type cannot be both unorm and snorm";
    else if (syntax->is_unsigned && (!hlsl_is_numeric(type) || unsigned_base(c, type->base) == HLSL_BOOL))
        fault = "only int and its vectors and matrices can be unsigned";
    if (fault)
        return check_error(c, &syntax->location, "%s", fault)->type;

    copy = copy_type(c, type);
    copy->modifiers = modifiers;
    if (syntax->is_unsigned)
        copy->base = unsigned_base(c, type->base);
    return copy;
}

const struct hlsl_type *check_type(struct checker *c, const struct syntax_type *syntax, uint32_t *modifiers)
{
    const struct hlsl_type *type;

    *modifiers = syntax->modifiers & ~(MAJORITY_MODIFIERS | NORM_MODIFIERS);
    ++c->nesting;
    type = check_bare_type(c, syntax, modifiers);
    --c->nesting;
    return type->class == HLSL_CLASS_ERROR ? type : apply_modifiers(c, type, syntax);
}

const struct hlsl_type *check_whole_type(struct checker *c, const struct syntax_type *syntax)
{
    uint32_t modifiers;

    return check_array_sizes(c, check_type(c, syntax, &modifiers), syntax->array_sizes, false);
}

/* As in a structured buffer: each number is aligned to its size, and a structure to its largest. */
static uint32_t size_in_bytes(const struct hlsl_type *type, uint32_t *alignment)
{
    uint32_t size = 0;

    if (type->class == HLSL_CLASS_ARRAY)
        return type->count * size_in_bytes(type->element, alignment);
    *alignment = hlsl_is_numeric(type) ? hlsl_base_bits(type->base) / 8 : 1;
    if (hlsl_is_numeric(type))
        return type->component_count * *alignment;

    for (uint32_t i = 0; i < type->field_count; ++i)
    {
        uint32_t field_alignment, field_size = size_in_bytes(type->fields[i].type, &field_alignment);

        size = align_up(size, field_alignment) + field_size;
        *alignment = MAX(*alignment, field_alignment);
    }
    return align_up(size, *alignment);
}

const struct hlsl_expr *check_sizeof(struct checker *c, const struct syntax_expr *syntax)
{
    const struct syntax_expr *operand = syntax->left;
    const struct hlsl_type *type =
            operand->kind == SYNTAX_TYPE ? check_whole_type(c, operand->type) : check_expr(c, operand)->type;
    uint32_t alignment;

    if (type->class == HLSL_CLASS_ERROR)
        return &check_error_expr;
    if (type->has_objects || type->class == HLSL_CLASS_VOID
            || (type->class == HLSL_CLASS_STRUCT && !type->record->is_complete))
        return check_error(c, &syntax->location, "'%s' has no size", name_of_type(c, type));
    return make_integer(c, HLSL_UINT, size_in_bytes(type, &alignment), &syntax->location);
}

uint32_t type_weight(const struct hlsl_type *type)
{
    if (type->class == HLSL_CLASS_ARRAY)
        return MAX(type->count, 1) * type_weight(type->element);
    return MAX(type->class == HLSL_CLASS_STRUCT ? type->record->weight : type->component_count, 1);
}

bool check_type_limits(struct checker *c, uint64_t weight, unsigned int depth, const struct source_location *location)
{
    if (weight > HLSL_MAX_COMPONENTS)
        check_error(c, location, "the type has more components than the limit of %u", HLSL_MAX_COMPONENTS);
    else if (depth > HLSL_MAX_TYPE_DEPTH)
        check_error(c, location, "the type nests deeper than the limit of %u", HLSL_MAX_TYPE_DEPTH);
    else
        return true;
    return false;
}

const struct hlsl_type *check_array_type(
        struct checker *c, const struct hlsl_type *element, uint32_t count, const struct source_location *location)
{
    struct hlsl_type *type;

    if (element->class == HLSL_CLASS_VOID || (element->class == HLSL_CLASS_STRUCT && !element->record->is_complete))
        return check_error(c, location, "there can be no array of '%s' here", name_of_type(c, element))->type;
    if (element->class == HLSL_CLASS_ERROR
            || !check_type_limits(c, (uint64_t)count * type_weight(element), element->depth + 1, location))
        return &hlsl_error_type;

    type = ARENA_NEW(c->arena, struct hlsl_type);
    type->class = HLSL_CLASS_ARRAY;
    type->component_count = count * element->component_count;
    type->has_objects = element->has_objects;
    type->has_numbers = element->has_numbers;
    type->depth = element->depth + 1;
    type->element = element;
    type->count = count;
    return type;
}

const struct hlsl_type *check_array_sizes(
        struct checker *c, const struct hlsl_type *element, const struct syntax_expr *sizes, bool may_be_unsized)
{
    uint32_t count = 0, limit = c->dialect->has_free_objects ? HLSL_MAX_COMPONENTS : HLSL_MAX_ARRAY_SIZE;

    if (!sizes)
        return element;
    if (sizes->kind == SYNTAX_NOTHING && !may_be_unsized)
        return check_error(c, &sizes->location, "expected the size of the array")->type;
    if (sizes->kind != SYNTAX_NOTHING && !check_size(c, sizes, "the size of an array", 1, limit, &count))
        return &hlsl_error_type;
    return check_array_type(c, check_array_sizes(c, element, sizes->next, false), count, &sizes->location);
}

void check_typedef(struct checker *c, const struct syntax_decl *decl)
{
    struct function stand_in = {0}, *excused = c->body.excused;
    const struct hlsl_type *base;
    uint32_t modifiers;

    /* Another name for what is not supported is an error only where it is used. */
    c->body.excused = c->instance ? excused : &stand_in;
    base = check_type(c, decl->type, &modifiers);
    c->body.excused = excused;
    check_modifiers(c, modifiers, HLSL_MODIFIER_CONST | HLSL_MODIFIER_PRECISE | HLSL_MODIFIER_VOLATILE, "a typedef",
            &decl->type->location);
    for (const struct syntax_declarator *declarator = decl->declarators; declarator; declarator = declarator->next)
    {
        struct hlsl_type *type = copy_type(c, check_array_sizes(c, base, declarator->array_sizes, false));
        const struct symbol *earlier = scope_find_own(c, declarator->name);
        struct symbol *symbol;

        /* typedef struct s {...} s; */
        if (earlier && earlier->kind == SYMBOL_TYPE && (!earlier->is_typedef || c->dialect->has_cpp_declarations)
                && hlsl_types_equal(earlier->type, type))
            continue;
        /* Sources that are shared with C++ define the sized types for themselves. */
        if (c->dialect->has_cpp_declarations && declarator->name->builtin_type && hlsl_is_numeric(type)
                && hlsl_types_equal(declarator->name->builtin_type, type))
            continue;
        if (declarator->initialiser)
            check_error(c, &declarator->initialiser->location, "a typedef cannot have an initialiser");
        if (!type->name || !c->dialect->has_cpp_declarations)
            type->name = declarator->name->text;
        symbol = scope_declare(c, SYMBOL_TYPE, declarator->name, &declarator->location);
        symbol->type = type;
        symbol->is_const = modifiers & HLSL_MODIFIER_CONST;
        symbol->is_typedef = true;
        symbol->is_unsupported = stand_in.tree.fault;
    }
}
