/* A module's types, constants, globals, functions and metadata. */
#include "dxil/writer/module.h"

/* Keys of this many words are made on the stack, to be looked up before anything is allocated. */
#define SHORT_KEY 32

static const struct dxil_built_type first_types[DXIL_FIRST_DERIVED_TYPE] = {
        [DXIL_I32] = {BITCODE_TYPE_INTEGER, .size = 32},
        [DXIL_I1] = {BITCODE_TYPE_INTEGER, .size = 1},
        [DXIL_I8] = {BITCODE_TYPE_INTEGER, .size = 8},
        [DXIL_I16] = {BITCODE_TYPE_INTEGER, .size = 16},
        [DXIL_I64] = {BITCODE_TYPE_INTEGER, .size = 64},
        [DXIL_F16] = {BITCODE_TYPE_HALF, .size = 16},
        [DXIL_F32] = {BITCODE_TYPE_FLOAT, .size = 32},
        [DXIL_F64] = {BITCODE_TYPE_DOUBLE, .size = 64},
        [DXIL_VOID] = {.code = BITCODE_TYPE_VOID},
};

void dxil_builder_init(struct dxil_builder *b, struct arena *arena)
{
    *b = (struct dxil_builder){.arena = arena};
    b->type_refs.arena = b->constant_refs.arena = b->node_refs.arena = b->function_refs.arena = arena;
    b->operation_refs.arena = arena;
    VECTOR_RESERVE(arena, &b->types, 64);
    memcpy(b->types.items, first_types, sizeof(first_types));
    b->types.count = ARRAY_SIZE(first_types);
    VECTOR_RESERVE(arena, &b->values, 256);
    VECTOR_PUSH(arena, &b->values, {0});
    VECTOR_RESERVE(arena, &b->nodes, 128);
    VECTOR_PUSH(arena, &b->nodes, {0});
    VECTOR_PUSH(arena, &b->block_numbers, 0);
}

/* Finds or adds the entry whose key is a head and a tail. A new entry's number is 0. */
static struct hash_entry *intern(struct dxil_builder *b, struct hash_map *map, const void *head, size_t head_size,
        const void *tail, size_t tail_size)
{
    uint32_t short_key[SHORT_KEY];
    size_t size = head_size + tail_size;
    char *key = size <= sizeof(short_key) ? (char *)short_key : arena_allocate(b->arena, size);
    struct hash_entry *entry;

    memcpy(key, head, head_size);
    if (tail_size)
        memcpy(key + head_size, tail, tail_size);
    entry = hash_map_insert(map, key, size);
    if (!entry->number && size <= sizeof(short_key))
        entry->key = arena_copy(b->arena, key, size);
    return entry;
}

static dxil_type_ref derive_type(
        struct dxil_builder *b, uint32_t code, uint32_t size, const dxil_type_ref *parts, size_t count)
{
    const uint32_t head[] = {code, size};
    struct hash_entry *entry = intern(b, &b->type_refs, head, sizeof(head), parts, count * sizeof(*parts));

    if (!entry->number)
    {
        entry->number = b->types.count;
        VECTOR_PUSH(b->arena, &b->types, {code, size, count, .parts = (const uint32_t *)entry->key + ARRAY_SIZE(head)});
    }
    return entry->number;
}

dxil_type_ref dxil_pointer_type(struct dxil_builder *b, dxil_type_ref pointee, unsigned int address_space)
{
    return derive_type(b, BITCODE_TYPE_POINTER, address_space, &pointee, 1);
}

dxil_type_ref dxil_array_type(struct dxil_builder *b, dxil_type_ref element, uint32_t count)
{
    return derive_type(b, BITCODE_TYPE_ARRAY, count, &element, 1);
}

dxil_type_ref dxil_vector_type(struct dxil_builder *b, dxil_type_ref element, uint32_t count)
{
    return derive_type(b, BITCODE_TYPE_VECTOR, count, &element, 1);
}

dxil_type_ref dxil_function_type(struct dxil_builder *b, const dxil_type_ref *parts, size_t count)
{
    return derive_type(b, BITCODE_TYPE_FUNCTION, 0, parts, count);
}

dxil_type_ref dxil_struct_type(struct dxil_builder *b, const char *name, const dxil_type_ref *members, size_t count)
{
    const uint32_t code = BITCODE_TYPE_NAMED_STRUCTURE;
    struct hash_entry *entry;

    if (!name)
        return derive_type(b, BITCODE_TYPE_STRUCTURE, 0, members, count);
    entry = intern(b, &b->type_refs, &code, sizeof(code), name, strlen(name) + 1);
    if (!entry->number)
    {
        entry->number = b->types.count;
        VECTOR_PUSH(b->arena, &b->types,
                {code, 0, count, count ? arena_copy(b->arena, members, count * sizeof(*members)) : NULL,
                        (const char *)entry->key + sizeof(code)});
    }
    return entry->number;
}

dxil_value_ref dxil_add_value(struct dxil_builder *b, dxil_type_ref type, enum dxil_value_class class, uint32_t index)
{
    VECTOR_PUSH(b->arena, &b->values, {type, class, index});
    return b->values.count - 1;
}

static dxil_value_ref add_constant(struct dxil_builder *b, dxil_type_ref type, uint32_t code, uint64_t bits,
        const dxil_value_ref *parts, size_t count)
{
    const struct dxil_built_constant head = {type, code, bits};
    struct hash_entry *entry = intern(b, &b->constant_refs, &head, sizeof(head), parts, count * sizeof(*parts));

    if (!entry->number)
    {
        entry->number = dxil_add_value(b, type, DXIL_IS_CONSTANT, b->constants.count);
        VECTOR_PUSH(b->arena, &b->constants, entry->key);
    }
    return entry->number;
}

dxil_value_ref dxil_number(struct dxil_builder *b, dxil_type_ref type, uint64_t bits)
{
    unsigned int width = dxil_type_at(b, type)->size;

    if (type == DXIL_I32 && bits < ARRAY_SIZE(b->small_integers))
    {
        if (!b->small_integers[bits])
            b->small_integers[bits] = add_constant(b, type, BITCODE_CONSTANT_INTEGER, bits, NULL, 0);
        return b->small_integers[bits];
    }
    return add_constant(b, type, dxil_is_float_type(type) ? BITCODE_CONSTANT_FLOAT : BITCODE_CONSTANT_INTEGER,
            bits & (UINT64_MAX >> (64 - width)), NULL, 0);
}

dxil_value_ref dxil_undefined(struct dxil_builder *b, dxil_type_ref type)
{
    return add_constant(b, type, BITCODE_CONSTANT_UNDEFINED, 0, NULL, 0);
}

dxil_value_ref dxil_zero(struct dxil_builder *b, dxil_type_ref type)
{
    return type < DXIL_VOID ? dxil_number(b, type, 0) : add_constant(b, type, BITCODE_CONSTANT_NULL, 0, NULL, 0);
}

bool dxil_is_undefined(const struct dxil_builder *b, dxil_value_ref value)
{
    const struct dxil_built_constant *constant = dxil_constant_of(b, value);

    return constant && constant->code == BITCODE_CONSTANT_UNDEFINED;
}

bool dxil_is_number(const struct dxil_builder *b, dxil_value_ref value, uint64_t *bits)
{
    const struct dxil_built_constant *constant = dxil_constant_of(b, value);

    if (!constant || (constant->code != BITCODE_CONSTANT_INTEGER && constant->code != BITCODE_CONSTANT_FLOAT))
        return false;
    *bits = constant->bits;
    return true;
}

dxil_value_ref dxil_aggregate(struct dxil_builder *b, dxil_type_ref type, const dxil_value_ref *parts, size_t count)
{
    /* An array of plain numbers has a shorter record, which holds their bits. */
    bool is_data = dxil_type_at(b, type)->code == BITCODE_TYPE_ARRAY && dxil_type_at(b, type)->parts[0] != DXIL_I1;
    uint64_t bits;

    for (size_t i = 0; i < count && is_data; ++i)
        is_data = dxil_is_number(b, parts[i], &bits);
    return add_constant(b, type, is_data ? BITCODE_CONSTANT_DATA : BITCODE_CONSTANT_AGGREGATE, count, parts, count);
}

dxil_type_ref dxil_element_pointer_type(struct dxil_builder *b, const dxil_value_ref *parts, size_t count)
{
    const struct dxil_built_type *pointer = dxil_type_at(b, dxil_type_of(b, parts[0]));
    dxil_type_ref type = pointer->parts[0];

    /* The first index steps over whole pointees. */
    for (size_t i = 2; i < count; ++i)
    {
        const struct dxil_built_type *outer = dxil_type_at(b, type);
        uint64_t member = 0;

        if (outer->code != BITCODE_TYPE_ARRAY && outer->code != BITCODE_TYPE_VECTOR)
            dxil_is_number(b, parts[i], &member);
        if (member < outer->part_count)
            type = outer->parts[member];
    }
    return dxil_pointer_type(b, type, pointer->size);
}

dxil_value_ref dxil_add_global(struct dxil_builder *b, const struct dxil_global *global)
{
    VECTOR_PUSH(b->arena, &b->globals, *global);
    return dxil_add_value(
            b, dxil_pointer_type(b, global->type, global->address_space), DXIL_IS_GLOBAL, b->globals.count - 1);
}

static uint32_t number_attributes(struct dxil_builder *b, const struct dxil_attributes *attributes)
{
    if (!attributes || (!attributes->flags && !attributes->denormal_mode && !attributes->helper_lanes_in_waves))
        return 0;
    for (uint32_t i = 0; i < b->attributes.count; ++i)
    {
        const struct dxil_attributes *known = &b->attributes.items[i];

        if (known->flags == attributes->flags && known->denormal_mode == attributes->denormal_mode
                && known->helper_lanes_in_waves == attributes->helper_lanes_in_waves)
            return i + 1;
    }
    VECTOR_PUSH(b->arena, &b->attributes, *attributes);
    return b->attributes.count;
}

dxil_value_ref dxil_declare_function(
        struct dxil_builder *b, const char *name, dxil_type_ref type, const struct dxil_attributes *attributes)
{
    struct hash_entry *entry = intern(b, &b->function_refs, name, strlen(name) + 1, NULL, 0);

    if (!entry->number)
    {
        entry->number = dxil_add_value(b, dxil_pointer_type(b, type, 0), DXIL_IS_FUNCTION, b->functions.count);
        VECTOR_PUSH(b->arena, &b->functions,
                {entry->key, type, entry->number, .attributes = number_attributes(b, attributes)});
    }
    return entry->number;
}

static dxil_node_ref add_node(struct dxil_builder *b, uint32_t code, const void *contents, size_t count, size_t size)
{
    struct hash_entry *entry = intern(b, &b->node_refs, &code, sizeof(code), contents, count * size);

    if (!entry->number)
    {
        entry->number = b->nodes.count;
        VECTOR_PUSH(b->arena, &b->nodes, {code, count, (const uint32_t *)entry->key + 1});
    }
    return entry->number;
}

dxil_node_ref dxil_string_node(struct dxil_builder *b, const char *string)
{
    return add_node(b, BITCODE_METADATA_STRING, string, strlen(string), 1);
}

dxil_node_ref dxil_value_node(struct dxil_builder *b, dxil_value_ref value)
{
    return add_node(b, BITCODE_METADATA_VALUE, &value, 1, sizeof(value));
}

dxil_node_ref dxil_list_node(struct dxil_builder *b, const dxil_node_ref *items, size_t count)
{
    return add_node(b, BITCODE_METADATA_NODE, items, count, sizeof(*items));
}

dxil_node_ref dxil_distinct_node(struct dxil_builder *b, const dxil_node_ref *items, size_t count)
{
    dxil_node_ref *all = ARENA_ARRAY(b->arena, dxil_node_ref, count + 1);

    all[0] = b->nodes.count;
    memcpy(all + 1, items, count * sizeof(*items));
    VECTOR_PUSH(b->arena, &b->nodes, {BITCODE_METADATA_DISTINCT_NODE, count + 1, all});
    return all[0];
}

void dxil_name_nodes(struct dxil_builder *b, const char *name, const dxil_node_ref *items, size_t count)
{
    VECTOR_PUSH(b->arena, &b->named_nodes,
            {name,
                    {BITCODE_METADATA_NAMED_NODE, count,
                            count ? arena_copy(b->arena, items, count * sizeof(*items)) : NULL}});
}
