/* Decodes a module's types, and names them. */

#include "dxil/module.h"

#define TYPE_NAME_LIMIT 4096
#define TYPE_NAME_DEPTH_LIMIT 16

static char type_letter(const struct bitcode_type *type)
{
    static const char letters[BITCODE_TYPE_FUNCTION + 1] = {[BITCODE_TYPE_VOID] = 'v',
            [BITCODE_TYPE_HALF] = 'h',
            [BITCODE_TYPE_FLOAT] = 'f',
            [BITCODE_TYPE_DOUBLE] = 'd',
            [BITCODE_TYPE_POINTER] = 'p',
            [BITCODE_TYPE_STRUCTURE] = 's',
            [BITCODE_TYPE_ARRAY] = 'a',
            [BITCODE_TYPE_VECTOR] = 'x'};
    static const char integers[65] = {[1] = 'b', [8] = 'c', [16] = 'w', [32] = 'i', [64] = 'l'};

    if (type->code == BITCODE_TYPE_INTEGER && type->size < ARRAY_SIZE(integers) && integers[type->size])
        return integers[type->size];
    if (type->name && !strcmp(type->name, "dx.types.Handle"))
        return 'H';
    if (letters[type->code])
        return letters[type->code];
    return '?';
}

/* Without `parts`, they are in `operands` already. */
uint32_t bitcode_add_type(struct bitcode_module *module, struct bitcode_type type, const uint32_t *parts)
{
    if (parts)
        type.first_part = module->operands.count;
    for (uint32_t i = 0; parts && i < type.part_count; ++i)
        VECTOR_PUSH(module->arena, &module->operands, parts[i]);
    type.letter = type_letter(&type);
    VECTOR_PUSH(module->arena, &module->types, type);
    return module->types.count - 1;
}

/* Nothing depends on equal types having one number, so this need not search. */
uint32_t bitcode_pointer_to(struct bitcode_module *module, uint32_t pointee, uint32_t address_space)
{
    uint32_t pointer = module->types.items[pointee].pointer;

    if (!pointer || module->types.items[pointer].size != address_space)
    {
        pointer = bitcode_add_type(module,
                (struct bitcode_type){.code = BITCODE_TYPE_POINTER, .size = address_space, .part_count = 1}, &pointee);
        module->types.items[pointee].pointer = pointer;
    }
    return pointer;
}

static void decode_type(struct bitcode_module *module, const char *name)
{
    static const struct
    {
        bool is_known;
        int size_at, first_part; /* -1 for none. */
        bool has_one_part;
    } layouts[] = {
            [BITCODE_TYPE_VOID] = {true, -1, -1, false},
            [BITCODE_TYPE_FLOAT] = {true, -1, -1, false},
            [BITCODE_TYPE_DOUBLE] = {true, -1, -1, false},
            [BITCODE_TYPE_LABEL] = {true, -1, -1, false},
            [BITCODE_TYPE_OPAQUE] = {true, -1, -1, false},
            [BITCODE_TYPE_INTEGER] = {true, 0, -1, false},
            [BITCODE_TYPE_POINTER] = {true, 1, 0, true},
            [BITCODE_TYPE_HALF] = {true, -1, -1, false},
            [BITCODE_TYPE_ARRAY] = {true, 0, 1, true},
            [BITCODE_TYPE_VECTOR] = {true, 0, 1, true},
            [BITCODE_TYPE_METADATA] = {true, -1, -1, false},
            [BITCODE_TYPE_STRUCTURE] = {true, -1, 1, false},
            [BITCODE_TYPE_NAMED_STRUCTURE] = {true, -1, 1, false},
            [BITCODE_TYPE_FUNCTION] = {true, -1, 1, false},
    };
    const struct bitcode_stream *stream = &module->stream;
    const uint64_t *operands = stream->operands.items;
    struct bitcode_type type = {.code = stream->code, .first_part = module->operands.count};
    int size_at, first_part;

    if (stream->code >= ARRAY_SIZE(layouts) || !layouts[stream->code].is_known)
        bitcode_invalid(stream, "type %u is of kind %u, which DXIL does not have", module->types.count, stream->code);
    size_at = layouts[type.code].size_at;
    first_part = layouts[type.code].first_part;
    bitcode_expect(stream,
            MAX(size_at + 1, first_part + (layouts[type.code].has_one_part || type.code == BITCODE_TYPE_FUNCTION)),
            "a type");

    if (size_at >= 0)
        type.size = MIN(operands[size_at], UINT32_MAX);
    if (first_part >= 0)
        type.part_count = layouts[type.code].has_one_part ? 1 : stream->operands.count - first_part;
    for (uint32_t i = 0; i < type.part_count; ++i)
        VECTOR_PUSH(module->arena, &module->operands, bitcode_checked_type(module, operands[first_part + i]));
    if (type.code == BITCODE_TYPE_NAMED_STRUCTURE || type.code == BITCODE_TYPE_OPAQUE)
        type.name = name;
    if (type.code == BITCODE_TYPE_NAMED_STRUCTURE)
        type.code = BITCODE_TYPE_STRUCTURE;
    bitcode_add_type(module, type, NULL);
}

void bitcode_decode_types(struct bitcode_module *module, struct bitcode_extent block)
{
    struct bitcode_cursor cursor = bitcode_enter(&module->stream, block);
    const char *name = NULL;

    if (module->types.count)
        bitcode_invalid(&module->stream, "the module has two tables of types");
    while (bitcode_next_record(&cursor))
    {
        if (module->stream.code == BITCODE_TYPE_NAME)
        {
            name = bitcode_string(&module->stream, 0);
        }
        else if (module->stream.code != BITCODE_TYPE_COUNT)
        {
            decode_type(module, name);
            name = NULL;
        }
    }
}

/* Calls itself for the parts, to a fixed depth. */
static void add_type_name(struct text *text, const struct bitcode_module *module, uint32_t index, unsigned int depth)
{
    static const char *const names[] = {[BITCODE_TYPE_VOID] = "void",
            [BITCODE_TYPE_FLOAT] = "float",
            [BITCODE_TYPE_DOUBLE] = "double",
            [BITCODE_TYPE_LABEL] = "label",
            [BITCODE_TYPE_OPAQUE] = "opaque",
            [BITCODE_TYPE_HALF] = "half",
            [BITCODE_TYPE_METADATA] = "metadata"};
    const struct bitcode_type *type = &module->types.items[index];
    bool is_function = type->code == BITCODE_TYPE_FUNCTION;

    if (depth == TYPE_NAME_DEPTH_LIMIT)
    {
        text_add(text, "...");
    }
    else if (type->name)
    {
        bitcode_add_name(text, '%', type->name);
    }
    else if (type->code == BITCODE_TYPE_INTEGER)
    {
        text_printf(text, "i%u", type->size);
    }
    else if (type->code == BITCODE_TYPE_POINTER)
    {
        add_type_name(text, module, bitcode_part(module, type, 0), depth + 1);
        if (type->size)
            text_printf(text, " addrspace(%u)", type->size);
        text_add(text, "*");
    }
    else if (type->code == BITCODE_TYPE_ARRAY || type->code == BITCODE_TYPE_VECTOR)
    {
        text_printf(text, "%c%u x ", type->code == BITCODE_TYPE_ARRAY ? '[' : '<', type->size);
        add_type_name(text, module, bitcode_part(module, type, 0), depth + 1);
        text_add(text, type->code == BITCODE_TYPE_ARRAY ? "]" : ">");
    }
    else if (is_function || type->code == BITCODE_TYPE_STRUCTURE)
    {
        if (is_function)
            add_type_name(text, module, bitcode_part(module, type, 0), depth + 1);
        text_add(text, is_function ? " (" : "{ ");
        for (uint32_t i = is_function; i < type->part_count && text->size < TYPE_NAME_LIMIT; ++i)
        {
            text_add(text, i > is_function ? ", " : "");
            add_type_name(text, module, bitcode_part(module, type, i), depth + 1);
        }
        text_add(text, is_function ? ")" : " }");
    }
    else
    {
        text_add(text, names[type->code]);
    }
}

const char *bitcode_type_name(const struct bitcode_module *module, uint32_t type)
{
    struct text text = {.arena = module->arena};

    add_type_name(&text, module, type, 0);
    return text.data;
}

void bitcode_add_quoted(struct text *text, const char *string)
{
    text_add(text, "\"");
    for (const unsigned char *c = (const unsigned char *)string; *c; ++c)
    {
        if (*c < ' ' || *c > '~' || *c == '"' || *c == '\\')
            text_printf(text, "\\%02X", *c);
        else
            text_append(text, c, 1);
    }
    text_add(text, "\"");
}

void bitcode_add_name(struct text *text, char sigil, const char *name)
{
    text_append(text, &sigil, 1);
    if (*name && !name[strspn(name, BITCODE_CHAR6_ALPHABET "-")] && (*name < '0' || *name > '9'))
        text_add(text, name);
    else
        bitcode_add_quoted(text, name);
}
