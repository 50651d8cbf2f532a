/* Decodes a module's header, attributes, globals and constants. */

#include "dxil/module.h"
#include "vkd3d-common/hash_map.h"

#define ALIGNMENT_LIMIT 30

/* What most programs stay within, so that their arrays are allocated once. */
#define USUAL_TYPE_COUNT 48
#define USUAL_NODE_COUNT 96
#define BYTES_FOR_A_VALUE 12
#define BYTES_FOR_AN_OPERAND 3

const char *dxil_shader_kind_name(uint32_t kind)
{
    static const char *const names[DXIL_SHADER_KIND_COUNT] = {"pixel", "vertex", "geometry", "hull", "domain",
            "compute", "library", "ray generation", "intersection", "any-hit", "closest-hit", "miss", "callable",
            "mesh", "amplification", "node"};

    return kind < ARRAY_SIZE(names) ? names[kind] : "unknown";
}

/* Reads a string that ends in 0, and moves past it. */
static const char *take_terminated_string(const struct bitcode_module *module, uint32_t *at)
{
    const struct bitcode_stream *stream = &module->stream;
    struct text text = {.arena = module->arena};
    char character;

    do
    {
        bitcode_expect(stream, *at + 1, "an attribute");
        character = (char)stream->operands.items[(*at)++];
        text_append(&text, &character, 1);
    } while (character);
    return text.data;
}

static struct bitcode_attribute_list decode_attribute_group(const struct bitcode_module *module)
{
    const struct bitcode_stream *stream = &module->stream;
    VECTOR(struct bitcode_function_attribute) attributes = {0};

    for (uint32_t at = 2; at < stream->operands.count;)
    {
        struct bitcode_function_attribute *attribute = VECTOR_ADD(module->arena, &attributes);
        uint64_t form = stream->operands.items[at++];

        if (form == BITCODE_FORM_FLAG || form == BITCODE_FORM_NUMBER)
        {
            bitcode_expect(stream, at + 1, "an attribute");
            attribute->number = stream->operands.items[at];
            at += form == BITCODE_FORM_FLAG ? 1 : 2;
            continue;
        }
        attribute->key = take_terminated_string(module, &at);
        if (form == BITCODE_FORM_KEY_VALUE)
            attribute->value = take_terminated_string(module, &at);
    }
    return (struct bitcode_attribute_list){attributes.items, attributes.count};
}

/* A list names a group for each parameter, and at most one for the function itself, which is all that matters here. */
void bitcode_decode_attributes(struct bitcode_module *module)
{
    struct bitcode_stream *stream = &module->stream;
    struct bitcode_cursor cursor = bitcode_enter(stream, module->attribute_groups_block);
    struct hash_map groups = {.arena = module->arena};

    if (!module->attribute_groups_block.end || !module->attributes_block.end || module->attribute_lists.count)
        return;
    while (bitcode_next_record(&cursor))
    {
        struct bitcode_attribute_list group;

        bitcode_expect(stream, 2, "a group of attributes");
        if ((uint32_t)stream->operands.items[1] != BITCODE_OF_FUNCTION)
            continue;
        group = decode_attribute_group(module);
        hash_map_insert(&groups, arena_copy(module->arena, stream->operands.items, sizeof(uint64_t)), sizeof(uint64_t))
                ->value = arena_copy(module->arena, &group, sizeof(group));
    }

    for (cursor = bitcode_enter(stream, module->attributes_block); bitcode_next_record(&cursor);)
    {
        struct bitcode_attribute_list *list = VECTOR_ADD(module->arena, &module->attribute_lists);

        for (uint32_t i = 0; i < stream->operands.count; ++i)
        {
            const struct bitcode_attribute_list *group =
                    hash_map_get(&groups, &stream->operands.items[i], sizeof(uint64_t));

            if (group)
                *list = *group;
        }
    }
}

static void decode_variable(struct bitcode_module *module)
{
    const uint64_t *operands = module->stream.operands.items;
    struct bitcode_variable variable = {.name = "", .value = module->values.count};
    struct bitcode_value value = {.kind = BITCODE_VALUE_VARIABLE, .index = module->variables.count};

    bitcode_expect(&module->stream, 6, "a global variable");
    variable.type = bitcode_checked_type(module, operands[0]);
    variable.address_space = operands[1] >> BITCODE_VARIABLE_SPACE_SHIFT;
    if (!(operands[1] & BITCODE_VARIABLE_EXPLICIT_TYPE))
    {
        const struct bitcode_type *pointer = &module->types.items[variable.type];

        if (pointer->code != BITCODE_TYPE_POINTER)
            bitcode_invalid(&module->stream, "a global variable's type is no pointer");
        variable.type = bitcode_part(module, pointer, 0);
        variable.address_space = pointer->size;
    }
    variable.is_constant = operands[1] & BITCODE_VARIABLE_CONSTANT;
    variable.initialiser = (uint32_t)operands[2] - 1;
    variable.is_internal = operands[3] != BITCODE_LINKAGE_EXTERNAL;
    variable.alignment = (1u << MIN(operands[4], ALIGNMENT_LIMIT)) >> 1;

    value.type = bitcode_pointer_to(module, variable.type, variable.address_space);
    VECTOR_PUSH(module->arena, &module->variables, variable);
    VECTOR_PUSH(module->arena, &module->values, value);
}

static void decode_function(struct bitcode_module *module)
{
    const uint64_t *operands = module->stream.operands.items;
    struct bitcode_function function = {.name = "", .value = module->values.count};
    struct bitcode_value value = {.kind = BITCODE_VALUE_FUNCTION, .index = module->functions.count};

    bitcode_expect(&module->stream, 8, "a function");
    function.type = bitcode_checked_type(module, operands[0]);
    if (module->types.items[function.type].code == BITCODE_TYPE_POINTER)
        function.type = bitcode_part(module, &module->types.items[function.type], 0);
    if (module->types.items[function.type].code != BITCODE_TYPE_FUNCTION)
        bitcode_invalid(&module->stream, "a function has the type %s", bitcode_type_name(module, function.type));
    function.has_body = !operands[2];
    function.attributes = operands[4];

    value.type = bitcode_pointer_to(module, function.type, 0);
    VECTOR_PUSH(module->arena, &module->functions, function);
    VECTOR_PUSH(module->arena, &module->values, value);
}

/* Keeps every `step`th operand from `first` on. */
static void keep_operands(struct bitcode_module *module, struct bitcode_value *value, uint32_t first, uint32_t step)
{
    const struct bitcode_stream *stream = &module->stream;

    value->index = module->operands.count;
    for (uint32_t i = first; i < stream->operands.count; i += step)
        VECTOR_PUSH(module->arena, &module->operands, MIN(stream->operands.items[i], UINT32_MAX));
    value->count = module->operands.count - value->index;
}

static struct bitcode_value decode_compound_constant(struct bitcode_module *module, struct bitcode_value value)
{
    const struct bitcode_stream *stream = &module->stream;
    const uint64_t *operands = stream->operands.items;
    uint32_t count = stream->operands.count;

    switch (stream->code)
    {
        case BITCODE_CONSTANT_AGGREGATE:
            value.kind = BITCODE_VALUE_AGGREGATE;
            keep_operands(module, &value, 0, 1);
            break;
        case BITCODE_CONSTANT_DATA:
        case BITCODE_CONSTANT_STRING:
        case BITCODE_CONSTANT_TERMINATED_STRING:
            value.kind = BITCODE_VALUE_DATA;
            value.index = module->data.count;
            value.count = count + (stream->code == BITCODE_CONSTANT_TERMINATED_STRING);
            for (uint32_t i = 0; i < value.count; ++i)
                VECTOR_PUSH(module->arena, &module->data, i < count ? operands[i] : 0);
            break;
        case BITCODE_CONSTANT_CAST:
            bitcode_expect(stream, 3, "a constant cast");
            if (operands[0] >= BITCODE_CAST_COUNT)
                bitcode_invalid(stream, "a constant has an unknown kind of cast");
            value.kind = BITCODE_VALUE_CAST;
            keep_operands(module, &value, 2, count);
            VECTOR_PUSH(module->arena, &module->operands, operands[0]);
            return value;
        case BITCODE_CONSTANT_BINARY:
            bitcode_expect(stream, 3, "a constant expression");
            if (operands[0] >= BITCODE_OPERATOR_COUNT)
                bitcode_invalid(stream, "a constant has an unknown operator");
            value.kind = BITCODE_VALUE_BINARY;
            keep_operands(module, &value, 1, 1);
            value.count = 2;
            module->operands.count = value.index + value.count;
            VECTOR_PUSH(module->arena, &module->operands, operands[0]);
            return value;
        case BITCODE_CONSTANT_ADDRESS:
        case BITCODE_CONSTANT_ADDRESS_IN_BOUNDS:
            bitcode_expect(stream, 2, "a constant address");
            value.kind = BITCODE_VALUE_ADDRESS;
            keep_operands(module, &value, count % 2 + 1, 2);
            return value;
        default:
            value.kind = BITCODE_VALUE_OTHER_CONSTANT;
            return value;
    }

    if (!strchr("saxH", module->types.items[value.type].letter)
            || value.count != bitcode_member_count(&module->types.items[value.type]))
        bitcode_invalid(
                stream, "a constant of type %s has %u members", bitcode_type_name(module, value.type), value.count);
    return value;
}

static unsigned int number_width(const struct bitcode_type *type)
{
    static const uint8_t float_widths[BITCODE_TYPE_FUNCTION + 1] = {
            [BITCODE_TYPE_HALF] = 16, [BITCODE_TYPE_FLOAT] = 32, [BITCODE_TYPE_DOUBLE] = 64};

    return type->code == BITCODE_TYPE_INTEGER ? MIN(type->size, 64) : float_widths[type->code];
}

static struct bitcode_value decode_constant(struct bitcode_module *module, uint32_t type)
{
    const struct bitcode_stream *stream = &module->stream;
    struct bitcode_value value = {.type = type, .kind = BITCODE_VALUE_NUMBER};
    unsigned int width = number_width(&module->types.items[type]);

    switch (stream->code)
    {
        case BITCODE_CONSTANT_INTEGER:
        case BITCODE_CONSTANT_FLOAT:
            bitcode_expect(stream, 1, "a constant");
            if (!width)
                bitcode_invalid(stream, "a constant number has the type %s", bitcode_type_name(module, type));
            value.bits = stream->operands.items[0];
            if (stream->code == BITCODE_CONSTANT_INTEGER)
                value.bits = bitcode_signed(value.bits);
            value.bits &= UINT64_MAX >> (64 - width);
            return value;
        case BITCODE_CONSTANT_NULL:
            value.kind = width ? BITCODE_VALUE_NUMBER : BITCODE_VALUE_ZERO;
            return value;
        case BITCODE_CONSTANT_UNDEFINED:
            value.kind = BITCODE_VALUE_UNDEFINED;
            return value;
        default:
            return decode_compound_constant(module, value);
    }
}

void bitcode_decode_constants(struct bitcode_module *module, struct bitcode_extent block)
{
    struct bitcode_stream *stream = &module->stream;
    struct bitcode_cursor cursor = bitcode_enter(stream, block);
    uint32_t type = BITCODE_NONE;

    while (bitcode_next_record(&cursor))
    {
        if (stream->code == BITCODE_CONSTANT_SET_TYPE)
        {
            bitcode_expect(stream, 1, "a constant's type");
            type = bitcode_checked_type(module, stream->operands.items[0]);
            continue;
        }

        /* A block starts with i32. */
        if (type == BITCODE_NONE)
            type = bitcode_add_type(module, (struct bitcode_type){.code = BITCODE_TYPE_INTEGER, .size = 32}, NULL);
        VECTOR_PUSH(module->arena, &module->values, decode_constant(module, type));
    }
}

void bitcode_check_constants(const struct bitcode_module *module, uint32_t first_value)
{
    for (uint32_t i = first_value; i < module->values.count; ++i)
    {
        const struct bitcode_value *value = &module->values.items[i];

        if (value->kind < BITCODE_VALUE_AGGREGATE || value->kind > BITCODE_VALUE_ADDRESS
                || value->kind == BITCODE_VALUE_DATA)
            continue;
        for (uint32_t j = 0; j < value->count; ++j)
        {
            uint32_t part = module->operands.items[value->index + j];

            if (part >= module->values.count || module->values.items[part].kind >= BITCODE_VALUE_ARGUMENT)
                bitcode_invalid(&module->stream, "constant %u is made of value %u, which is no constant", i, part);
        }
    }
}

static void decode_symbols(struct bitcode_module *module, struct bitcode_extent block)
{
    struct bitcode_stream *stream = &module->stream;
    struct bitcode_cursor cursor = bitcode_enter(stream, block);

    while (bitcode_next_record(&cursor))
    {
        const struct bitcode_value *value;

        bitcode_expect(stream, 1, "a name");
        if (stream->code != BITCODE_SYMBOL_VALUE || stream->operands.items[0] >= module->values.count)
            continue;
        value = &module->values.items[stream->operands.items[0]];
        if (value->kind == BITCODE_VALUE_VARIABLE)
            module->variables.items[value->index].name = bitcode_string(stream, 1);
        else if (value->kind == BITCODE_VALUE_FUNCTION)
            module->functions.items[value->index].name = bitcode_string(stream, 1);
    }
}

/* Bodies come in the order of their functions. */
static void place_body(struct bitcode_module *module, uint32_t *next_function, struct bitcode_extent block)
{
    while (*next_function < module->functions.count && !module->functions.items[*next_function].has_body)
        ++*next_function;
    if (*next_function == module->functions.count)
        bitcode_invalid(&module->stream, "the module has more bodies than functions");
    module->functions.items[(*next_function)++].body = block;
}

static void decode_module_block(struct bitcode_module *module, struct bitcode_extent block, uint32_t *next_function)
{
    switch (block.id)
    {
        case BITCODE_BLOCK_INFO:
            bitcode_read_info_block(&module->stream, block);
            break;
        case BITCODE_BLOCK_ATTRIBUTES:
            module->attributes_block = block;
            break;
        case BITCODE_BLOCK_ATTRIBUTE_GROUPS:
            module->attribute_groups_block = block;
            break;
        case BITCODE_BLOCK_TYPES:
            bitcode_decode_types(module, block);
            break;
        case BITCODE_BLOCK_CONSTANTS:
            bitcode_decode_constants(module, block);
            break;
        case BITCODE_BLOCK_METADATA:
            bitcode_decode_metadata(module, block);
            break;
        case BITCODE_BLOCK_SYMBOLS:
            decode_symbols(module, block);
            break;
        case BITCODE_BLOCK_FUNCTION:
            place_body(module, next_function, block);
            break;
        default:
            break;
    }
}

static void decode_module_record(struct bitcode_module *module)
{
    const struct bitcode_stream *stream = &module->stream;

    switch (stream->code)
    {
        case BITCODE_MODULE_VERSION:
            bitcode_expect(stream, 1, "the module's version");
            if (stream->operands.items[0] != 1)
                bitcode_invalid(stream, "the bitcode is not that of LLVM 3.7");
            break;
        case BITCODE_MODULE_TRIPLE:
            module->triple = bitcode_string(stream, 0);
            break;
        case BITCODE_MODULE_DATA_LAYOUT:
            module->data_layout = bitcode_string(stream, 0);
            break;
        case BITCODE_MODULE_VARIABLE:
            decode_variable(module);
            break;
        case BITCODE_MODULE_FUNCTION:
            decode_function(module);
            break;
        case BITCODE_MODULE_ALIAS:
        case BITCODE_MODULE_ALIAS_OLD:
            bitcode_invalid(stream, "DXIL has no aliases");
        default:
            break;
    }
}

static void check_globals(const struct bitcode_module *module)
{
    bitcode_check_constants(module, 0);
    for (uint32_t i = 0; i < module->variables.count; ++i)
    {
        const struct bitcode_variable *variable = &module->variables.items[i];

        if (variable->initialiser != BITCODE_NONE && variable->initialiser >= module->values.count)
            bitcode_invalid(&module->stream, "the first value of '%s' is not defined", variable->name);
    }
}

static struct bitcode_extent open_section(
        struct bitcode_module *module, struct shader_context *context, const struct vkd3d_shader_code *section)
{
    struct dxil_program_header header;
    uint64_t offset;

    if (section->size < sizeof(header))
        shader_invalid(context, "the DXIL program is truncated: it has %u bytes", (uint32_t)section->size);
    memcpy(&header, section->code, sizeof(header));
    if (header.magic != DXBC_TAG_DXIL)
        shader_invalid(context, "the program's header does not say 'DXIL'");
    offset = (uint64_t)header.bitcode_offset + offsetof(struct dxil_program_header, magic);
    if (offset + header.bitcode_size > section->size)
        shader_invalid(context,
                "the DXIL program is truncated: its %u bytes are too few for %u of bitcode at offset %u",
                (uint32_t)section->size, header.bitcode_size, header.bitcode_offset);

    module->shader_kind = header.version >> 16;
    module->major = header.version >> 4 & 0xf;
    module->minor = header.version & 0xf;
    module->size = header.bitcode_size;
    return bitcode_open(&module->stream, context, (const uint8_t *)section->code + offset, header.bitcode_size);
}

struct bitcode_module *bitcode_decode_module(struct shader_context *context, const struct vkd3d_shader_code *section)
{
    struct bitcode_module *module = ARENA_NEW(&context->arena, struct bitcode_module);
    struct bitcode_cursor cursor = bitcode_enter(&module->stream, open_section(module, context, section));
    uint32_t next_function = 0;
    enum bitcode_entry entry;

    module->arena = &context->arena;
    module->precise_kind = module->hints_kind = BITCODE_NONE;
    VECTOR_RESERVE(module->arena, &module->types, USUAL_TYPE_COUNT);
    VECTOR_RESERVE(module->arena, &module->nodes, USUAL_NODE_COUNT);
    VECTOR_RESERVE(module->arena, &module->values, module->size / BYTES_FOR_A_VALUE + 1);
    VECTOR_RESERVE(module->arena, &module->operands, module->size / BYTES_FOR_AN_OPERAND + 1);
    while ((entry = bitcode_next(&cursor)) != BITCODE_AT_END)
    {
        if (entry == BITCODE_AT_BLOCK)
            decode_module_block(module, module->stream.block, &next_function);
        else
            decode_module_record(module);
    }

    check_globals(module);
    module->bool_type = bitcode_add_type(module, (struct bitcode_type){.code = BITCODE_TYPE_INTEGER, .size = 1}, NULL);
    module->global_value_count = module->values.count;
    module->global_node_count = module->nodes.count;
    return module;
}

struct bitcode_module *bitcode_decode_program(struct shader_context *context, const struct dxbc_container *container)
{
    const struct vkd3d_shader_code *section = dxbc_find_section(container, DXBC_TAG_DXIL);

    if (!section)
        shader_bad_argument(context, "the container holds no DXIL program");
    return bitcode_decode_module(context, section);
}
