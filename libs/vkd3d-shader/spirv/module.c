#include "spirv/module.h"

#define FIRST_DECLARATION_CAPACITY 64
#define FIRST_SECTION_SIZE 32
#define NAME_LIMIT 255

void spirv_module_init(struct spirv_module *m, struct shader_context *context)
{
    *m = (struct spirv_module){.context = context, .arena = &context->arena, .next_id = 1};
    m->glsl = spirv_new_id(m);
    spirv_require(m, SpvCapabilityShader, NULL);
    spirv_emit_string(m, SPIRV_PREAMBLE, SpvOpExtInstImport, &m->glsl, 1, "GLSL.std.450", NULL, 0);
    VECTOR_RESERVE(m->arena, &m->sections[SPIRV_DECORATIONS], 128);
    VECTOR_RESERVE(m->arena, &m->sections[SPIRV_GLOBALS], 256);
}

struct vkd3d_shader_code spirv_module_finish(struct spirv_module *m)
{
    const uint32_t header[] = {SpvMagicNumber, m->version, 0, m->next_id, 0};
    size_t count = ARRAY_SIZE(header), before_code;
    uint32_t *words;

    for (unsigned int i = 0; i < SPIRV_CODE; ++i)
        count += m->sections[i].count;

    /* The code is most of the module, so the rest joins it in its array. */
    before_code = count;
    count += m->sections[SPIRV_CODE].count;
    VECTOR_RESERVE(m->arena, &m->sections[SPIRV_CODE], count);
    words = m->sections[SPIRV_CODE].items;
    memmove(words + before_code, words, (count - before_code) * sizeof(*words));

    words = mempcpy(words, header, sizeof(header));
    for (unsigned int i = 0; i < SPIRV_CODE; ++i)
    {
        if (m->sections[i].count)
            words = mempcpy(words, m->sections[i].items, m->sections[i].count * sizeof(*words));
    }
    return (struct vkd3d_shader_code){m->sections[SPIRV_CODE].items, count * sizeof(*words)};
}

void spirv_make_room(struct spirv_module *m, enum spirv_section section, size_t count)
{
    if (count >= SPIRV_WORD_COUNT_LIMIT)
        shader_invalid(
                m->context, "a table, a switch or a merge has more parts than the 65535 words of a SPIR-V instruction");
    VECTOR_RESERVE(m->arena, &m->sections[section], m->sections[section].count + MAX(count + 1, FIRST_SECTION_SIZE));
}

void spirv_emit_string(struct spirv_module *m, enum spirv_section section, SpvOp op, const uint32_t *before,
        size_t before_count, const char *string, const uint32_t *after, size_t after_count)
{
    size_t length = strlen(string), string_count = length / 4 + 1;
    uint32_t *words = spirv_copy_words(
            spirv_reserve(m, section, op, before_count + string_count + after_count), before, before_count);

    words[string_count - 1] = 0;
    memcpy(words, string, length + 1);
    spirv_copy_words(words + string_count, after, after_count);
}

bool spirv_requires(const struct spirv_module *m, SpvCapability capability)
{
    for (uint32_t i = 0; i < m->capabilities.count; ++i)
    {
        if (m->capabilities.items[i] == capability)
            return true;
    }
    return false;
}

void spirv_require_extension(struct spirv_module *m, const char *extension)
{
    for (uint32_t i = 0; i < m->extensions.count; ++i)
    {
        if (!strcmp(m->extensions.items[i], extension))
            return;
    }
    VECTOR_PUSH(m->arena, &m->extensions, extension);
    spirv_emit_string(m, SPIRV_EXTENSIONS, SpvOpExtension, NULL, 0, extension, NULL, 0);
}

void spirv_require(struct spirv_module *m, SpvCapability capability, const char *extension)
{
    if (spirv_requires(m, capability))
        return;
    VECTOR_PUSH(m->arena, &m->capabilities, capability);
    spirv_emit(m, SPIRV_CAPABILITIES, SpvOpCapability, WORDS(capability));
    if (extension)
        spirv_require_extension(m, extension);
}

/* A name is only an aid, so one that is long or not plain ASCII is left out rather than checked as UTF-8. */
void spirv_name(struct spirv_module *m, spirv_id id, const char *name)
{
    if (!name || m->strips_names)
        return;
    for (size_t i = 0; name[i]; ++i)
    {
        if (i == NAME_LIMIT || name[i] < ' ' || name[i] > '~')
            return;
    }
    spirv_emit_string(m, SPIRV_NAMES, SpvOpName, &id, 1, name, NULL, 0);
}

spirv_id spirv_declare_new(struct spirv_module *m, SpvOp op, spirv_id type, const uint32_t *words, size_t count)
{
    uint32_t *to = spirv_reserve(m, SPIRV_GLOBALS, op, count + 1 + !!type);

    if (type)
        *to++ = type;
    *to = spirv_new_id(m);
    spirv_copy_words(to + 1, words, count);
    return *to;
}

/* A constant has a result type in front of its id, and a type has none. */
static inline bool is_declaration_of(
        const uint32_t *declared, SpvOp op, spirv_id type, const uint32_t *words, size_t count)
{
    size_t first = type ? 3 : 2;

    if (declared[0] != ((first + count) << SpvWordCountShift | op) || (type && declared[1] != type))
        return false;
    for (size_t i = 0; i < count; ++i)
    {
        if (declared[first + i] != words[i])
            return false;
    }
    return true;
}

static void grow_declarations(struct spirv_module *m)
{
    uint32_t old_capacity = m->declaration_capacity,
             capacity = old_capacity ? 4 * old_capacity : FIRST_DECLARATION_CAPACITY;
    struct spirv_declaration *old = m->declarations;

    m->declarations = ARENA_ARRAY(m->arena, struct spirv_declaration, capacity);
    m->declaration_capacity = capacity;
    for (uint32_t i = 0; i < old_capacity; ++i)
    {
        uint32_t place = old[i].hash;

        if (!old[i].hash)
            continue;
        while (m->declarations[place & (capacity - 1)].hash)
            ++place;
        m->declarations[place & (capacity - 1)] = old[i];
    }
    arena_release(m->arena, old, old_capacity * sizeof(*old));
}

spirv_id spirv_declare(struct spirv_module *m, SpvOp op, spirv_id type, const uint32_t *words, size_t count)
{
    const uint64_t multiplier = 0x9e3779b97f4a7c15u;
    uint64_t mixed = (op | (uint64_t)type << 16) * multiplier;
    struct spirv_declaration *entry;
    uint32_t hash;

    for (size_t i = 0; i < count; ++i)
        mixed = (mixed ^ mixed >> 32 ^ words[i]) * multiplier;
    hash = mixed >> 33 | 0x80000000u;

    if (UNLIKELY(m->declaration_count >= m->declaration_capacity / 2))
        grow_declarations(m);
    for (uint32_t place = hash; (entry = &m->declarations[place & (m->declaration_capacity - 1)])->hash; ++place)
    {
        const uint32_t *declared = m->sections[SPIRV_GLOBALS].items + entry->offset;

        if (entry->hash == hash && is_declaration_of(declared, op, type, words, count))
            return declared[type ? 2 : 1];
    }
    *entry = (struct spirv_declaration){hash, m->sections[SPIRV_GLOBALS].count};
    ++m->declaration_count;
    return spirv_declare_new(m, op, type, words, count);
}

spirv_id spirv_declare_type(struct spirv_module *m, ir_type type)
{
    unsigned int bits = type == SPIRV_SIGNED ? 32 : ir_bit_width(type);
    spirv_id id;

    if (bits == 64)
        spirv_require(m, ir_is_float(type) ? SpvCapabilityFloat64 : SpvCapabilityInt64, NULL);
    if (bits == 16)
        spirv_require(m, ir_is_float(type) ? SpvCapabilityFloat16 : SpvCapabilityInt16, NULL);

    if (ir_width(type) > 1)
        id = spirv_declare_new(m, SpvOpTypeVector, 0, WORDS(spirv_type(m, ir_scalar_of(type)), ir_width(type)));
    else if (type == IR_VOID || type == IR_BOOL)
        id = spirv_declare_new(m, type == IR_BOOL ? SpvOpTypeBool : SpvOpTypeVoid, 0, NULL, 0);
    else if (ir_is_float(type))
        id = spirv_declare_new(m, SpvOpTypeFloat, 0, WORDS(bits));
    else
        id = spirv_declare_new(m, SpvOpTypeInt, 0, WORDS(bits, type == SPIRV_SIGNED));
    return m->types[type] = id;
}

spirv_id spirv_pointer_type(struct spirv_module *m, SpvStorageClass storage, spirv_id type)
{
    return SPIRV_TYPE(m, SpvOpTypePointer, storage, type);
}

spirv_id spirv_array_type(struct spirv_module *m, spirv_id element, uint32_t length)
{
    if (length == UINT32_MAX)
        return SPIRV_TYPE(m, SpvOpTypeRuntimeArray, element);
    return SPIRV_TYPE(m, SpvOpTypeArray, element, spirv_u32(m, length));
}

spirv_id spirv_block_type(struct spirv_module *m, SpvDecoration kind, ir_type element, uint32_t length, uint32_t offset)
{
    spirv_id element_type = spirv_type(m, element), array, block;

    if (length == UINT32_MAX)
        array = spirv_declare_new(m, SpvOpTypeRuntimeArray, 0, &element_type, 1);
    else
        array = spirv_declare_new(m, SpvOpTypeArray, 0, WORDS(element_type, spirv_u32(m, length)));
    block = spirv_declare_new(m, SpvOpTypeStruct, 0, &array, 1);
    SPIRV_DECORATE(m, array, SpvDecorationArrayStride, ir_bit_width(element) / 8 * ir_width(element));
    SPIRV_DECORATE(m, block, kind);
    SPIRV_DECORATE_MEMBER(m, block, 0, SpvDecorationOffset, offset);
    return block;
}

static spirv_id scalar_constant(struct spirv_module *m, enum ir_scalar scalar, uint64_t bits)
{
    const uint32_t words[] = {bits, bits >> 32};

    if (scalar == IR_I32 && bits < ARRAY_SIZE(m->small_constants))
    {
        if (!m->small_constants[bits])
            m->small_constants[bits] = spirv_declare(m, SpvOpConstant, spirv_type(m, scalar), words, 1);
        return m->small_constants[bits];
    }
    if (scalar == IR_BOOL)
        return spirv_declare(m, bits ? SpvOpConstantTrue : SpvOpConstantFalse, spirv_type(m, scalar), NULL, 0);
    return spirv_declare(m, SpvOpConstant, spirv_type(m, scalar), words, ir_bit_width(scalar) == 64 ? 2 : 1);
}

spirv_id spirv_u32(struct spirv_module *m, uint32_t value)
{
    return scalar_constant(m, IR_I32, value);
}

spirv_id spirv_constant(struct spirv_module *m, ir_type type, const uint64_t *bits)
{
    spirv_id components[4];

    components[0] = scalar_constant(m, ir_scalar_of(type), bits[0]);
    if (ir_width(type) == 1)
        return components[0];
    for (unsigned int i = 1; i < ir_width(type); ++i)
        components[i] = bits[i] == bits[i - 1] ? components[i - 1] : scalar_constant(m, ir_scalar_of(type), bits[i]);
    return spirv_declare(m, SpvOpConstantComposite, spirv_type(m, type), components, ir_width(type));
}

spirv_id spirv_splat(struct spirv_module *m, ir_type type, uint64_t bits)
{
    return spirv_constant(m, type, (const uint64_t[]){bits, bits, bits, bits});
}

spirv_id spirv_splat_float(struct spirv_module *m, ir_type type, double value)
{
    return spirv_splat(m, type, ir_float_bits(type, value));
}

spirv_id spirv_undefined(struct spirv_module *m, ir_type type)
{
    return spirv_declare(m, SpvOpUndef, spirv_type(m, type), NULL, 0);
}

spirv_id spirv_variable(struct spirv_module *m, SpvStorageClass storage, spirv_id type, spirv_id initialiser)
{
    const uint32_t words[] = {storage, initialiser};
    spirv_id variable =
            spirv_declare_new(m, SpvOpVariable, spirv_pointer_type(m, storage, type), words, initialiser ? 2 : 1);

    if (storage == SpvStorageClassInput || storage == SpvStorageClassOutput || m->version >= SPIRV_1_4)
        VECTOR_PUSH(m->arena, &m->interface, variable);
    return variable;
}

spirv_id spirv_cast(struct spirv_module *m, enum ir_scalar scalar, ir_type type, spirv_id value)
{
    if (ir_scalar_of(type) == scalar)
        return value;
    return SPIRV_OP(m, SpvOpBitcast, spirv_type(m, ir_with_scalar(type, scalar)), value);
}

spirv_id spirv_extract(struct spirv_module *m, ir_type type, spirv_id value, unsigned int component)
{
    if (ir_width(type) == 1)
        return value;
    return SPIRV_OP(m, SpvOpCompositeExtract, spirv_type(m, ir_scalar_of(type)), value, component);
}

spirv_id spirv_construct(struct spirv_module *m, ir_type type, const spirv_id *components)
{
    if (ir_width(type) == 1)
        return components[0];
    return spirv_op(m, SpvOpCompositeConstruct, spirv_type(m, type), components, ir_width(type));
}

spirv_id spirv_add(struct spirv_module *m, spirv_id value, uint32_t addend)
{
    return addend ? SPIRV_OP(m, SpvOpIAdd, spirv_type(m, IR_I32), value, spirv_u32(m, addend)) : value;
}
