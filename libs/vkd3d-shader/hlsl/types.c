/* HLSL's built-in types, and questions about any type. */
#include "hlsl/types.h"

const struct hlsl_object_info hlsl_objects[HLSL_OBJECT_COUNT] = {
#define OBJECT(id, name, family, dimension, traits) {name, HLSL_FAMILY_##family, HLSL_DIMENSION_##dimension, traits},
#include "hlsl/objects.def"
};

static const struct hlsl_type object_types[] = {
#define OBJECT(id, name, family, dimension, traits) \
    {.class = HLSL_CLASS_OBJECT, .component_count = 1, .has_objects = true, .object = HLSL_OBJECT_##id},
#include "hlsl/objects.def"
};

const struct hlsl_type hlsl_void_type = {.class = HLSL_CLASS_VOID};
const struct hlsl_type hlsl_error_type = {.class = HLSL_CLASS_ERROR};

struct numeric_types
{
    const char *name;
    struct hlsl_type scalar, vectors[4], matrices[4][4];
};

/* clang-format off */
#define NUMERIC(kind, b, r, c) \
    {.class = HLSL_CLASS_##kind, .component_count = (r) * (c), .has_numbers = true, .base = (b), .rows = (r), \
            .columns = (c)}
#define ROW(kind, b, r) {NUMERIC(kind, b, r, 1), NUMERIC(kind, b, r, 2), NUMERIC(kind, b, r, 3), NUMERIC(kind, b, r, 4)}
#define SHAPES(b, name) \
    [b] = {name, NUMERIC(SCALAR, b, 1, 1), ROW(VECTOR, b, 1), \
            {ROW(MATRIX, b, 1), ROW(MATRIX, b, 2), ROW(MATRIX, b, 3), ROW(MATRIX, b, 4)}}
/* clang-format on */

static const struct numeric_types numeric_types[HLSL_BASE_COUNT] = {
        SHAPES(HLSL_BOOL, "bool"),
        SHAPES(HLSL_MIN12INT, "min12int"),
        SHAPES(HLSL_MIN16INT, "min16int"),
        SHAPES(HLSL_MIN16UINT, "min16uint"),
        SHAPES(HLSL_INT16, "int16_t"),
        SHAPES(HLSL_UINT16, "uint16_t"),
        SHAPES(HLSL_INT, "int"),
        SHAPES(HLSL_UINT, "uint"),
        SHAPES(HLSL_INT64, "int64_t"),
        SHAPES(HLSL_UINT64, "uint64_t"),
        SHAPES(HLSL_MIN10FLOAT, "min10float"),
        SHAPES(HLSL_MIN16FLOAT, "min16float"),
        SHAPES(HLSL_FLOAT16, "float16_t"),
        SHAPES(HLSL_HALF, "half"),
        SHAPES(HLSL_FLOAT, "float"),
        SHAPES(HLSL_DOUBLE, "double"),
};

const struct hlsl_type *hlsl_scalar_type(enum hlsl_base base)
{
    return &numeric_types[base].scalar;
}

const struct hlsl_type *hlsl_vector_type(enum hlsl_base base, unsigned int size)
{
    return &numeric_types[base].vectors[size - 1];
}

const struct hlsl_type *hlsl_matrix_type(enum hlsl_base base, unsigned int rows, unsigned int columns)
{
    return &numeric_types[base].matrices[rows - 1][columns - 1];
}

const struct hlsl_type *hlsl_type_with_base(const struct hlsl_type *shape, enum hlsl_base base)
{
    if (shape->class == HLSL_CLASS_SCALAR)
        return hlsl_scalar_type(base);
    if (shape->class == HLSL_CLASS_VECTOR)
        return hlsl_vector_type(base, shape->columns);
    return hlsl_matrix_type(base, shape->rows, shape->columns);
}

const struct hlsl_type *hlsl_object_type(enum hlsl_object object)
{
    return &object_types[object];
}

bool hlsl_types_equal(const struct hlsl_type *a, const struct hlsl_type *b)
{
    if (a == b)
        return true;
    if (a->class != b->class)
        return false;

    switch (a->class)
    {
        case HLSL_CLASS_SCALAR:
        case HLSL_CLASS_VECTOR:
        case HLSL_CLASS_MATRIX:
            return a->base == b->base && a->rows == b->rows && a->columns == b->columns;
        case HLSL_CLASS_ARRAY:
            return a->count == b->count && hlsl_types_equal(a->element, b->element);
        case HLSL_CLASS_STRUCT:
            return a->record == b->record;
        case HLSL_CLASS_OBJECT:
            /* A texture's sample count is only a hint. */
            return a->object == b->object && (!a->element || (b->element && hlsl_types_equal(a->element, b->element)));
        default:
            return true;
    }
}

const struct hlsl_type *hlsl_innermost_element(const struct hlsl_type *type)
{
    while (type->class == HLSL_CLASS_ARRAY)
        type = type->element;
    return type;
}

/* It is the last that starts at or before the component. */
const struct hlsl_field *hlsl_field_of_component(const struct hlsl_type *type, uint32_t component)
{
    uint32_t low = 0, high = type->field_count;

    while (high - low > 1)
    {
        uint32_t middle = low + (high - low) / 2;

        if (type->fields[middle].first_component <= component)
            low = middle;
        else
            high = middle;
    }
    return &type->fields[low];
}

const struct hlsl_type *hlsl_component_type(const struct hlsl_type *type, uint32_t component)
{
    while (type->class == HLSL_CLASS_ARRAY || type->class == HLSL_CLASS_STRUCT)
    {
        if (type->class == HLSL_CLASS_ARRAY)
        {
            type = type->element;
            component %= type->component_count;
        }
        else
        {
            const struct hlsl_field *field = hlsl_field_of_component(type, component);

            type = field->type;
            component -= field->first_component;
        }
    }
    return hlsl_is_numeric(type) ? hlsl_scalar_type(type->base) : type;
}

uint32_t hlsl_cast_source(const struct hlsl_type *from, const struct hlsl_type *to, uint32_t component)
{
    if (from->component_count == 1)
        return 0;
    /* A smaller matrix is the top left corner. */
    if (from->class == HLSL_CLASS_MATRIX && to->class == HLSL_CLASS_MATRIX && to->rows <= from->rows
            && to->columns <= from->columns)
        return component / to->columns * from->columns + component % to->columns;
    return component;
}

unsigned int hlsl_spatial_size(const struct hlsl_type *object)
{
    enum hlsl_dimension dimension = hlsl_object_info(object)->dimension;

    if (dimension == HLSL_DIMENSION_3D || dimension == HLSL_DIMENSION_CUBE)
        return 3;
    return dimension == HLSL_DIMENSION_2D ? 2 : 1;
}

unsigned int hlsl_coordinate_size(const struct hlsl_type *object)
{
    return hlsl_spatial_size(object) + !!(hlsl_object_info(object)->traits & HLSL_TRAIT_ARRAY);
}

const char *hlsl_base_name(enum hlsl_base base)
{
    return numeric_types[base].name;
}

const char *hlsl_type_name(struct shader_context *context, const struct hlsl_type *type)
{
    struct text name = {.arena = &context->arena};

    switch (type->class)
    {
        case HLSL_CLASS_SCALAR:
            return type->record && type->name ? type->name : hlsl_base_name(type->base);
        case HLSL_CLASS_VECTOR:
            return arena_printf(name.arena, "%s%u", hlsl_base_name(type->base), type->columns);
        case HLSL_CLASS_MATRIX:
            return arena_printf(name.arena, "%s%ux%u", hlsl_base_name(type->base), type->rows, type->columns);
        case HLSL_CLASS_ARRAY:
            if (type->is_patch)
                return arena_printf(name.arena, "%s<%s, %u>", hlsl_object_info(type)->name,
                        hlsl_type_name(context, type->element), type->count);
            text_add(&name, hlsl_type_name(context, hlsl_innermost_element(type)));
            for (; type->class == HLSL_CLASS_ARRAY; type = type->element)
                text_printf(&name, "[%.0u]", type->count);
            return name.data;
        case HLSL_CLASS_STRUCT:
            return type->name ? type->name : "<unnamed structure>";
        case HLSL_CLASS_OBJECT:
            text_add(&name, hlsl_object_info(type)->name);
            if (type->element)
                text_printf(&name, "<%s%s%.0u>", hlsl_type_name(context, type->element), type->count ? ", " : "",
                        type->count);
            return name.data;
        case HLSL_CLASS_VOID:
            return "void";
        default:
            return "<error>";
    }
}
