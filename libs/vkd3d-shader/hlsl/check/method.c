/* Checks calls of the methods of objects against methods.def. */
#include "hlsl/check/checker.h"

enum objects
{
    OBJECTS_RESOURCE = 1 << 0,
    OBJECTS_MIPMAPPED = 1 << 1, /* Those that can be loaded from, which cubes cannot. */
    OBJECTS_MULTISAMPLED = 1 << 2,
    OBJECTS_FLAT = 1 << 3, /* Buffers with elements, and UAV textures. */
    OBJECTS_SAMPLED = 1 << 4,
    OBJECTS_COMPARED = 1 << 5,
    OBJECTS_GATHERED = 1 << 6,
    OBJECTS_GATHERED_2D = 1 << 7,
    OBJECTS_RAW = 1 << 8,
    OBJECTS_RW_RAW = 1 << 9,
    OBJECTS_COUNTED = 1 << 10,
    OBJECTS_APPENDED = 1 << 11,
    OBJECTS_CONSUMED = 1 << 12,
    OBJECTS_STREAM = 1 << 13,
};

static const struct method_row
{
    struct hlsl_availability availability;
    enum hlsl_method id;
    enum objects objects;
    const char *result, *parameters;
} rows[] = {
#define METHOD(id, name, objects, result, parameters, model, stages) \
    {{name, model, HLSL_STAGES_##stages}, HLSL_METHOD_##id, OBJECTS_##objects, result, parameters},
#define OVERLOAD METHOD
#include "hlsl/methods.def"
};

/* The size of a parameter is a digit, or: 'c' a coordinate's, 's' the spatial size, 'p' a position's. */
static const struct parameter
{
    char letter;
    enum hlsl_role role;
    enum hlsl_base base;
    char size;
    const char *name;
} parameters[] = {
        {'s', HLSL_ROLE_SAMPLER, 0, 0, "sampler"},
        {'S', HLSL_ROLE_SAMPLER, 0, 0, "comparison sampler"},
        {'c', HLSL_ROLE_COORDINATE, HLSL_FLOAT, 'c', "coordinate"},
        {'g', HLSL_ROLE_COORDINATE, HLSL_FLOAT, 's', "coordinate"},
        {'p', HLSL_ROLE_COORDINATE, HLSL_INT, 'p', "position"},
        {'a', HLSL_ROLE_COORDINATE, HLSL_UINT, '1', "address"},
        {'l', HLSL_ROLE_LEVEL, HLSL_FLOAT, '1', "level"},
        {'r', HLSL_ROLE_REFERENCE, HLSL_FLOAT, '1', "reference"},
        {'x', HLSL_ROLE_DDX, HLSL_FLOAT, 's', "ddx"},
        {'y', HLSL_ROLE_DDY, HLSL_FLOAT, 's', "ddy"},
        {'i', HLSL_ROLE_SAMPLE_INDEX, HLSL_INT, '1', "sample"},
        {'o', HLSL_ROLE_OFFSET, HLSL_INT, 's', "offset"},
        {'m', HLSL_ROLE_CLAMP, HLSL_FLOAT, '1', "clamp"},
        {'v', HLSL_ROLE_VALUE, 0, 0, "element"},
        {'n', HLSL_ROLE_VALUE, HLSL_UINT, '1', "value"},
        {'k', HLSL_ROLE_REFERENCE, HLSL_UINT, '1', "comparand"},
        {'1', HLSL_ROLE_VALUE, HLSL_UINT, '1', "value"},
        {'2', HLSL_ROLE_VALUE, HLSL_UINT, '2', "values"},
        {'3', HLSL_ROLE_VALUE, HLSL_UINT, '3', "values"},
        {'4', HLSL_ROLE_VALUE, HLSL_UINT, '4', "values"},
        {'t', HLSL_ROLE_STATUS, HLSL_UINT, '1', "out status"},
        {'w', HLSL_ROLE_OLD_VALUE, HLSL_UINT, '1', "out old value"},

        /* Those of GetDimensions(). */
        {'L', HLSL_ROLE_LEVEL, HLSL_UINT, '1', "level"},
        {'W', HLSL_ROLE_WIDTH, HLSL_UINT, '1', "out width"},
        {'H', HLSL_ROLE_HEIGHT, HLSL_UINT, '1', "out height"},
        {'Z', HLSL_ROLE_DEPTH, HLSL_UINT, '1', "out depth"},
        {'A', HLSL_ROLE_LAYER_COUNT, HLSL_UINT, '1', "out layers"},
        {'M', HLSL_ROLE_LEVEL_COUNT, HLSL_UINT, '1', "out levels"},
        {'N', HLSL_ROLE_SAMPLE_COUNT, HLSL_UINT, '1', "out samples"},
        {'T', HLSL_ROLE_STRIDE, HLSL_UINT, '1', "out stride"},
};

/* The parameters of a row, for one object. */
struct form
{
    char letters[12];
    unsigned int count, required_count;
};

static unsigned int sets_of_texture(const struct hlsl_object_info *info)
{
    if (info->traits & HLSL_TRAIT_MULTISAMPLED)
        return OBJECTS_MULTISAMPLED;
    switch (info->dimension)
    {
        case HLSL_DIMENSION_1D:
            return OBJECTS_MIPMAPPED | OBJECTS_SAMPLED | OBJECTS_COMPARED;
        case HLSL_DIMENSION_2D:
            return OBJECTS_MIPMAPPED | OBJECTS_SAMPLED | OBJECTS_COMPARED | OBJECTS_GATHERED | OBJECTS_GATHERED_2D;
        case HLSL_DIMENSION_3D:
            return OBJECTS_MIPMAPPED | OBJECTS_SAMPLED;
        default:
            return OBJECTS_SAMPLED | OBJECTS_COMPARED | OBJECTS_GATHERED;
    }
}

static unsigned int sets_of_object(const struct hlsl_type *type)
{
    const struct hlsl_object_info *info = hlsl_object_info(type);
    bool is_uav = info->family == HLSL_FAMILY_UAV;

    if (info->family == HLSL_FAMILY_STREAM)
        return OBJECTS_STREAM;
    if (info->family != HLSL_FAMILY_SRV && !is_uav)
        return 0;
    if (info->dimension == HLSL_DIMENSION_RAW)
        return OBJECTS_RESOURCE | OBJECTS_RAW | (is_uav ? OBJECTS_RW_RAW : 0);
    if (info->traits & (HLSL_TRAIT_APPEND | HLSL_TRAIT_CONSUME))
        return OBJECTS_RESOURCE | (info->traits & HLSL_TRAIT_APPEND ? OBJECTS_APPENDED : OBJECTS_CONSUMED);
    if (is_uav || info->dimension < HLSL_DIMENSION_1D)
        return OBJECTS_RESOURCE | OBJECTS_FLAT
                | (is_uav && info->dimension == HLSL_DIMENSION_STRUCTURED ? OBJECTS_COUNTED : 0);
    return OBJECTS_RESOURCE | sets_of_texture(info);
}

static void add_letters(struct form *form, const char *letters)
{
    while (*letters)
        form->letters[form->count++] = *letters++;
}

static void add_size_letters(struct form *form, const struct hlsl_object_info *info)
{
    add_letters(form, info->dimension == HLSL_DIMENSION_3D ? "WHZ" : info->dimension >= HLSL_DIMENSION_2D ? "WH" : "W");
    add_letters(form, info->traits & HLSL_TRAIT_ARRAY ? "A" : "");
}

/* A texture with levels gives either its size, or the size of one level and their number. */
static void add_dimension_letters(struct form *form, const struct hlsl_type *type, unsigned int argument_count)
{
    const struct hlsl_object_info *info = hlsl_object_info(type);

    add_size_letters(form, info);
    add_letters(form, info->traits & HLSL_TRAIT_MULTISAMPLED ? "N" : "");
    add_letters(form, info->dimension == HLSL_DIMENSION_STRUCTURED ? "T" : "");
    if (argument_count > form->count && (sets_of_object(type) & OBJECTS_SAMPLED))
    {
        form->count = 0;
        add_letters(form, "L");
        add_size_letters(form, info);
        add_letters(form, "M");
    }
}

static struct form make_form(const struct method_row *row, const struct hlsl_type *type, unsigned int argument_count)
{
    struct form form = {.required_count = UINT32_MAX};

    for (const char *letter = row->parameters; *letter; ++letter)
    {
        if (*letter == '|')
            form.required_count = form.count;
        else if (*letter == 'D')
            add_dimension_letters(&form, type, argument_count);
        else if (*letter == 'O')
            add_letters(&form, "oooo");
        else if (*letter != 'o' || hlsl_object_info(type)->dimension != HLSL_DIMENSION_CUBE)
            form.letters[form.count++] = *letter;
    }
    form.required_count = MIN(form.required_count, form.count);
    return form;
}

static const struct parameter *find_parameter(char letter)
{
    const struct parameter *parameter = parameters;

    while (parameter->letter != letter)
        ++parameter;
    return parameter;
}

static const struct hlsl_type *sized_type(enum hlsl_base base, unsigned int size)
{
    return size > 1 ? hlsl_vector_type(base, size) : hlsl_scalar_type(base);
}

static const struct hlsl_type *parameter_type(const struct parameter *parameter, const struct hlsl_type *object)
{
    switch (parameter->size)
    {
        case 0:
            if (parameter->role == HLSL_ROLE_VALUE)
                return object->element;
            return hlsl_object_type(parameter->letter == 'S' ? HLSL_OBJECT_COMPARISON_SAMPLER : HLSL_OBJECT_SAMPLER);
        case 'c':
            return sized_type(parameter->base, hlsl_coordinate_size(object));
        case 's':
            return sized_type(parameter->base, hlsl_spatial_size(object));
        case 'p':
            return sized_type(
                    parameter->base, hlsl_coordinate_size(object) + !!(sets_of_object(object) & OBJECTS_MIPMAPPED));
        default:
            return sized_type(parameter->base, parameter->size - '0');
    }
}

static const struct hlsl_type *result_type(const struct method_row *row, const struct hlsl_type *object)
{
    if (*row->result != 'E')
        return type_from_letters(row->result);
    return row->result[1] ? hlsl_vector_type(hlsl_component_type(object->element, 0)->base, 4) : object->element;
}

static struct hlsl_expr *make_method_call(struct checker *c, const struct method_row *row,
        const struct hlsl_expr *object, const struct source_location *location)
{
    struct hlsl_expr *expr =
            make_expr(c, HLSL_EXPR_METHOD, result_type(row, object->type), 1 + HLSL_ROLE_COUNT, location);

    expr->availability = adapt_availability(c, &row->availability, 0);
    expr->method = row->id;
    memset(expr->operands, 0, expr->operand_count * sizeof(*expr->operands));
    expr->operands[0] = object;
    return expr;
}

/* The name of an atomic method says what it works on, and the operand whether that has a sign. */
static const struct hlsl_type *atomic_type(const char *name, const struct hlsl_expr *operand)
{
    bool is_signed = operand && hlsl_is_numeric(operand->type) && hlsl_base_is_signed_integer(operand->type->base)
            && (!operand->is_literal || operand->values->integer < 0);

    if (strstr(name, "Float"))
        return hlsl_scalar_type(HLSL_FLOAT);
    if (strstr(name, "64"))
        return hlsl_scalar_type(is_signed ? HLSL_INT64 : HLSL_UINT64);
    return hlsl_scalar_type(is_signed ? HLSL_INT : HLSL_UINT);
}

static void bind_argument(struct checker *c, struct hlsl_expr *expr, char letter, const struct hlsl_expr *argument)
{
    const struct parameter *parameter = find_parameter(letter);
    const struct hlsl_type *type = parameter_type(parameter, expr->operands[0]->type);
    const struct hlsl_expr **slot = &expr->operands[1 + parameter->role];

    /* The offsets of a gather follow one another. */
    while (*slot)
        ++slot;
    if (letter == 'n' || letter == 'k' || letter == 'w')
        type = atomic_type(expr->availability->name, letter == 'n' ? argument : NULL);

    if (letter == 'S' && !hlsl_base_is_float(hlsl_component_type(expr->operands[0]->type->element, 0)->base))
        *slot = check_error(c, &expr->location, "only a texture of floats can be compared with");
    else if (parameter->role >= HLSL_ROLE_STATUS)
        *slot = check_output(c, argument, type);
    else if (parameter->role == HLSL_ROLE_SAMPLER && is_object_of(argument->type, HLSL_FAMILY_SAMPLER)
            && can_convert(argument->type, type))
        *slot = argument;
    else
        *slot = check_conversion(c, argument, type);
}

static const char *describe_form(struct checker *c, const struct form *form)
{
    struct text text = {.arena = c->arena};

    text_add(&text, "");
    for (unsigned int i = 0; i < form->count; ++i)
        text_printf(&text, "%s%s%s", i == form->required_count ? "[" : "", i ? ", " : "",
                find_parameter(form->letters[i])->name);
    text_add(&text, form->required_count < form->count ? "]" : "");
    return text.data;
}

/* The T of Load<T>() and Store<T>(), which a store can leave to its value. NULL for a method of uints. */
static const struct hlsl_type *check_raw_type(struct checker *c, const struct method_row *row, const struct call *call)
{
    const struct syntax_expr *stated = call->path ? call->path->arguments : NULL;
    bool is_store = row->id == HLSL_METHOD_STORE_RAW;
    bool takes_type = c->dialect->has_model_6_library && (is_store || row->id == HLSL_METHOD_LOAD_RAW)
            && !strpbrk(call->name->text, "234");
    const struct hlsl_type *type;

    if (stated && (!takes_type || stated->kind != SYNTAX_TYPE || stated->next))
        return check_error(c, call->location,
                "only Load() and Store() of a raw buffer take a template argument, which is one type")
                ->type;
    if (!stated && !(takes_type && is_store))
        return NULL;
    type = stated ? check_whole_type(c, stated->type) : call->arguments[1]->type;
    if (type->has_objects || (!type->has_numbers && type->class != HLSL_CLASS_ERROR))
        return check_error(c, call->location, "a raw buffer holds numbers, not '%s'", name_of_type(c, type))->type;
    return type;
}

const struct hlsl_expr *check_object_method(struct checker *c, const struct hlsl_expr *object, const struct call *call)
{
    unsigned int sets = sets_of_object(object->type);
    const struct method_row *first = NULL;
    struct form form;

    for (const struct method_row *row = rows; row < rows + ARRAY_SIZE(rows); ++row)
    {
        const struct hlsl_type *raw_type;
        struct hlsl_expr *expr;

        if (!(row->objects & sets) || strcmp(row->availability.name, call->name->text) != 0)
            continue;
        first = first ? first : row;
        form = make_form(row, object->type, call->count);
        if (call->count < form.required_count || call->count > form.count)
            continue;

        expr = make_method_call(c, row, object, call->location);
        if ((raw_type = check_raw_type(c, row, call)) && row->id == HLSL_METHOD_LOAD_RAW)
            expr->type = raw_type;
        for (uint32_t i = 0; i < call->count; ++i)
        {
            if (raw_type && form.letters[i] == '1')
                expr->operands[1 + HLSL_ROLE_VALUE] = check_conversion(c, call->arguments[i], raw_type);
            else
                bind_argument(c, expr, form.letters[i], call->arguments[i]);
        }
        return expr;
    }

    if (!first)
        return check_error(
                c, call->location, "'%s' has no method '%s'", name_of_type(c, object->type), call->name->text);
    form = make_form(first, object->type, call->count);
    return check_error(c, call->location, "no method of '%s' matches %s: expected (%s)", name_of_type(c, object->type),
            describe_call(c, call), describe_form(c, &form));
}

static const struct method_row *first_row_of(enum hlsl_method id)
{
    const struct method_row *row = rows;

    while (row->id != id)
        ++row;
    return row;
}

const struct hlsl_expr *check_selected_load(struct checker *c, const struct hlsl_expr *object,
        const struct hlsl_expr *selector, const struct hlsl_expr *position)
{
    struct hlsl_expr *expr = make_method_call(c, first_row_of(HLSL_METHOD_LOAD), object, &object->location);

    bind_argument(c, expr, sets_of_object(object->type) & OBJECTS_MULTISAMPLED ? 'i' : 'L', selector);
    expr->operands[1 + HLSL_ROLE_COORDINATE] =
            check_conversion(c, position, sized_type(HLSL_INT, hlsl_coordinate_size(object->type)));
    return expr;
}

/* The size of a resource is that which GetDimensions() gives, by way of a variable that the source cannot see. */
const struct hlsl_expr *check_length(
        struct checker *c, const struct hlsl_expr *object, const struct source_location *location)
{
    const struct hlsl_type *type = object->type;
    struct hlsl_expr *query, *sequence;
    struct hlsl_variable *size;
    struct form form = {0};

    if (type->count && type->class == HLSL_CLASS_ARRAY)
        return make_scalar(c, HLSL_UINT, (union hlsl_value){.integer = type->count}, location);
    if (type->class != HLSL_CLASS_OBJECT
            || !(sets_of_object(type) & (OBJECTS_MIPMAPPED | OBJECTS_MULTISAMPLED | OBJECTS_FLAT)))
        return check_error(c, location, "'%s' has no member 'Length'", name_of_type(c, type));

    add_size_letters(&form, hlsl_object_info(type));
    size = make_variable(c, "Length", sized_type(HLSL_UINT, form.count), HLSL_STORAGE_STATIC, location);
    query = make_method_call(c, first_row_of(HLSL_METHOD_GET_DIMENSIONS), object, location);
    sequence = make_expr(c, HLSL_EXPR_COMMA, size->type, 2, location);
    sequence->operands[0] = query;
    sequence->operands[1] = make_variable_use(c, size, location);
    for (unsigned int i = 0; i < form.count; ++i)
        bind_argument(c, query, form.letters[i], make_component(c, sequence->operands[1], i));
    return sequence;
}
