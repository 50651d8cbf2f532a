/* The types of resources. The program has only what the validator looks at. The module in STAT also has the layout of
 * each buffer, as structures whose names, offsets and use are in dx.typeAnnotations: reflection reads those. */
#include "dxil/writer/writer.h"

#define OF_STRUCTURES 0 /* Opens a list of annotations. */

enum matrix_order
{
    ROW_MAJOR = 1,
    COLUMN_MAJOR,
};

static const struct base_type
{
    uint8_t base, type, component_type;
} base_types[] = {
        {DESCRIPTION_TYPE_FLOAT, DXIL_F32, DXIL_COMPONENT_F32},
        {DESCRIPTION_TYPE_UINT, DXIL_I32, DXIL_COMPONENT_U32},
        {DESCRIPTION_TYPE_INT, DXIL_I32, DXIL_COMPONENT_I32},
        {DESCRIPTION_TYPE_BOOL, DXIL_I32, DXIL_COMPONENT_BOOL},
        {DESCRIPTION_TYPE_DOUBLE, DXIL_F64, DXIL_COMPONENT_F64},
        {DESCRIPTION_TYPE_MIN10FLOAT, DXIL_F16, DXIL_COMPONENT_F16},
        {DESCRIPTION_TYPE_MIN16FLOAT, DXIL_F16, DXIL_COMPONENT_F16},
        {DESCRIPTION_TYPE_FLOAT16, DXIL_F16, DXIL_COMPONENT_F16},
        {DESCRIPTION_TYPE_MIN12INT, DXIL_I16, DXIL_COMPONENT_I16},
        {DESCRIPTION_TYPE_MIN16INT, DXIL_I16, DXIL_COMPONENT_I16},
        {DESCRIPTION_TYPE_INT16, DXIL_I16, DXIL_COMPONENT_I16},
        {DESCRIPTION_TYPE_MIN16UINT, DXIL_I16, DXIL_COMPONENT_U16},
        {DESCRIPTION_TYPE_UINT16, DXIL_I16, DXIL_COMPONENT_U16},
        {DESCRIPTION_TYPE_INT64, DXIL_I64, DXIL_COMPONENT_I64},
        {DESCRIPTION_TYPE_UINT64, DXIL_I64, DXIL_COMPONENT_U64},
};

/* A structure, while its fields are added. */
struct structure
{
    VECTOR(dxil_type_ref) types;
    VECTOR(dxil_node_ref) annotation; /* The size, and then the fields. */
    bool is_packed; /* As in a structured buffer, and not in rows of 16 bytes. */
    uint32_t size;
};

struct laid_out_type
{
    dxil_type_ref type;
    uint32_t size; /* Without the padding after the last component. */
};

static const struct base_type *base_type_of(const struct description_type *type)
{
    for (size_t i = 1; i < ARRAY_SIZE(base_types); ++i)
    {
        if (base_types[i].base == type->base_type)
            return &base_types[i];
    }
    return base_types;
}

static struct structure begin_structure(struct dxil_reflection *r, bool is_packed)
{
    struct structure structure = {.is_packed = is_packed};

    VECTOR_PUSH(r->b->arena, &structure.annotation, 0);
    return structure;
}

/* LLVM knows a structure by its name alone, and tells others of that name apart by a number. */
static dxil_type_ref new_structure_type(
        struct dxil_reflection *r, const char *name, const dxil_type_ref *members, size_t count)
{
    dxil_type_ref type = r->b->types.count;

    if (dxil_struct_type(r->b, name, members, count) != type)
        dxil_struct_type(r->b, arena_printf(r->b->arena, "%s.%u", name, type), members, count);
    return type;
}

static dxil_type_ref end_structure(struct dxil_reflection *r, struct structure *structure, const char *name)
{
    struct dxil_builder *b = r->b;
    dxil_type_ref type = new_structure_type(r, name, structure->types.items, structure->types.count);

    if (!r->annotations.count)
        VECTOR_PUSH(b->arena, &r->annotations, dxil_i32_node(b, OF_STRUCTURES));
    structure->annotation.items[0] = dxil_i32_node(b, structure->size);
    VECTOR_PUSH(b->arena, &r->annotations, dxil_value_node(b, dxil_undefined(b, type)));
    VECTOR_PUSH(b->arena, &r->annotations, dxil_list_node(b, structure->annotation.items, structure->annotation.count));
    return type;
}

static struct laid_out_type repeat(struct dxil_builder *b, struct laid_out_type element, uint32_t count, bool is_packed)
{
    return (struct laid_out_type){dxil_array_type(b, element.type, count),
            (count - 1) * (is_packed ? element.size : align_up(element.size, 16)) + element.size};
}

static bool is_matrix(const struct description_type *type)
{
    return type->type_class == DESCRIPTION_CLASS_MATRIX_ROWS || type->type_class == DESCRIPTION_CLASS_MATRIX_COLUMNS;
}

static struct laid_out_type lay_out_number(struct dxil_builder *b, const struct description_type *type, bool is_packed)
{
    bool by_columns = type->type_class == DESCRIPTION_CLASS_MATRIX_COLUMNS;
    uint32_t width = by_columns ? type->rows : type->columns;
    struct laid_out_type result = {.type = base_type_of(type)->type};

    /* A minimum precision takes 32 bits in a buffer. */
    if (dxil_type_at(b, result.type)->size == 16 && !b->has_native_16_bits)
        result.type = result.type == DXIL_F16 ? DXIL_F32 : DXIL_I32;
    result.size = width * dxil_type_at(b, result.type)->size / 8;
    if (type->type_class != DESCRIPTION_CLASS_SCALAR)
        result.type = dxil_vector_type(b, result.type, width);
    return is_matrix(type) ? repeat(b, result, by_columns ? type->columns : type->rows, is_packed) : result;
}

static void add_field(
        struct dxil_reflection *r, struct structure *structure, const struct description_member *member, bool is_used);

/* A structure and an array of it are two types to the description, and must be one here to keep its name. */
static dxil_type_ref share_structure(struct dxil_reflection *r, struct structure *structure, const char *name)
{
    struct text key = {.arena = r->b->arena};
    struct hash_entry *entry;

    text_append(&key, structure->annotation.items, structure->annotation.count * sizeof(dxil_node_ref));
    if (structure->types.count)
        text_append(&key, structure->types.items, structure->types.count * sizeof(dxil_type_ref));
    text_add(&key, structure->is_packed ? "struct." : "hostlayout.struct.");
    text_add(&key, name);
    entry = hash_map_insert(&r->layouts, key.data, key.size);
    if (!entry->number)
        entry->number = end_structure(
                r, structure, key.data + (structure->annotation.count + structure->types.count) * sizeof(uint32_t));
    return entry->number;
}

/* The checker limits how deeply types nest. */
static struct laid_out_type lay_out_structure(
        struct dxil_reflection *r, const struct description_type *type, bool is_packed)
{
    const struct laid_out_type *known = hash_map_get(&r->structures, &type, sizeof(type));
    struct arena *arena = r->b->arena;
    struct structure structure;
    struct laid_out_type result;

    if (known)
        return *known;
    structure = begin_structure(r, is_packed);
    for (uint32_t i = 0; i < type->member_count; ++i)
        add_field(r, &structure, &type->members[i], false);
    result = (struct laid_out_type){share_structure(r, &structure, type->name ? type->name : "anon"), structure.size};
    hash_map_insert(&r->structures, arena_copy(arena, &type, sizeof(type)), sizeof(type))->value =
            arena_copy(arena, &result, sizeof(result));
    return result;
}

static void add_field(
        struct dxil_reflection *r, struct structure *structure, const struct description_member *member, bool is_used)
{
    const struct description_type *type = member->type;
    bool is_structure = type->type_class == DESCRIPTION_CLASS_STRUCT;
    struct dxil_builder *b = r->b;
    struct laid_out_type field = is_structure ? lay_out_structure(r, type, structure->is_packed)
                                              : lay_out_number(b, type, structure->is_packed);
    struct dxil_tags tags = {0};

    if (type->element_count)
        field = repeat(b, field, type->element_count, structure->is_packed);
    structure->size = MAX(structure->size, member->offset + field.size);

    dxil_add_tag(b, &tags, DXIL_MEMBER_NAME, dxil_string_node(b, member->name));
    if (is_matrix(type))
        dxil_add_tag(b, &tags, DXIL_MEMBER_MATRIX,
                DXIL_NODE(b, dxil_i32_node(b, type->rows), dxil_i32_node(b, type->columns),
                        dxil_i32_node(
                                b, type->type_class == DESCRIPTION_CLASS_MATRIX_ROWS ? ROW_MAJOR : COLUMN_MAJOR)));
    dxil_add_tag(b, &tags, DXIL_MEMBER_OFFSET, dxil_i32_node(b, member->offset));
    if (!is_structure)
        dxil_add_tag(b, &tags, DXIL_MEMBER_COMPONENT_TYPE, dxil_i32_node(b, base_type_of(type)->component_type));
    if (is_used)
        dxil_add_tag(b, &tags, DXIL_MEMBER_USED, dxil_value_node(b, dxil_i1(b, true)));
    VECTOR_PUSH(b->arena, &structure->types, field.type);
    VECTOR_PUSH(b->arena, &structure->annotation, dxil_tags_node(b, &tags));
}

static dxil_type_ref buffer_type(struct dxil_reflection *r, const struct description_buffer *buffer, const char *name)
{
    bool is_structured = buffer->kind == DESCRIPTION_BUFFER_STRUCTURED;
    struct structure structure = begin_structure(r, is_structured);

    for (uint32_t i = 0; i < buffer->variable_count; ++i)
    {
        const struct description_variable *variable = &buffer->variables[i];

        add_field(r, &structure, &(struct description_member){variable->name, variable->type, variable->offset},
                variable->used && !is_structured);
    }
    return end_structure(r, &structure, name);
}

/* Reflection tells append and consume buffers by this name. */
static const char *structured_class(const struct dxil_range *range)
{
    if (range->binding && range->binding->kind == DESCRIPTION_BINDING_UAV_APPEND)
        return "Append";
    if (range->binding && range->binding->kind == DESCRIPTION_BINDING_UAV_CONSUME)
        return "Consume";
    return range->resource->kind == VKD3D_SHADER_DESCRIPTOR_TYPE_UAV ? "RW" : "";
}

static dxil_type_ref texel_type(struct dxil_builder *b, const struct dxil_range *range)
{
    bool is_float = range->component_type >= DXIL_COMPONENT_F16;
    dxil_type_ref type = is_float ? DXIL_F32 : DXIL_I32;
    char name[] = "class.Typed<f4>";

    name[sizeof(name) - 4] = is_float ? 'f' : 'i';
    name[sizeof(name) - 3] = '0' + range->component_count;
    if (range->component_count > 1)
        type = dxil_vector_type(b, type, range->component_count);
    return dxil_struct_type(b, name, &type, 1);
}

dxil_type_ref dxil_resource_type(struct dxil_reflection *r, const struct dxil_range *range)
{
    const struct description_buffer *buffer = r->is_whole ? range->buffer : NULL;
    struct dxil_builder *b = r->b;
    dxil_type_ref words;

    switch (range->kind)
    {
        case DXIL_KIND_SAMPLER:
            return dxil_struct_type(b, "struct.SamplerState", DXIL_LIST(DXIL_I32));
        case DXIL_KIND_RAW_BUFFER:
            return dxil_struct_type(b, "struct.ByteAddressBuffer", DXIL_LIST(DXIL_I32));
        case DXIL_KIND_ACCELERATION_STRUCTURE:
            return dxil_struct_type(b, "struct.RaytracingAccelerationStructure", DXIL_LIST(DXIL_I32));

        case DXIL_KIND_CONSTANT_BUFFER:
        case DXIL_KIND_TEXTURE_BUFFER:
            if (buffer)
                return buffer_type(r, buffer, buffer->name);
            words = dxil_array_type(b, DXIL_I32, (range->size + 3) / 4);
            return new_structure_type(r, "Constants", &words, 1);

        case DXIL_KIND_STRUCTURED_BUFFER:
            if (buffer)
                return buffer_type(r, buffer,
                        arena_printf(b->arena, "class.%sStructuredBuffer<%s>", structured_class(range), buffer->name));
            words = range->resource->stride % 4 ? dxil_array_type(b, DXIL_I16, range->resource->stride / 2)
                                                : dxil_array_type(b, DXIL_I32, range->resource->stride / 4);
            return new_structure_type(r, "class.StructuredBuffer", &words, 1);

        default:
            return texel_type(b, range);
    }
}
