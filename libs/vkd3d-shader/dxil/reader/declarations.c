/* Reads the signatures and the resources from metadata. */

#include "dxil/reader/reader.h"

#define REGISTER_COUNT 32
#define ELEMENT_LIMIT 512

#define COMPONENT(name) VKD3D_SHADER_COMPONENT_##name
#define DATA(name) VKD3D_SHADER_RESOURCE_DATA_##name
#define PRECISION(name) VKD3D_SHADER_MINIMUM_PRECISION_##name

static const struct component_type
{
    uint8_t wide, exact; /* In 32 bits; and in 16 or 64, if it has those. */
    uint8_t precision, data_type;
} component_types[DXIL_COMPONENT_TYPE_COUNT] = {
        [DXIL_COMPONENT_BOOL] = {COMPONENT(UINT), 0, 0, DATA(UINT)},
        [DXIL_COMPONENT_I16] = {COMPONENT(INT), COMPONENT(INT16), PRECISION(INT_16), DATA(INT)},
        [DXIL_COMPONENT_U16] = {COMPONENT(UINT), COMPONENT(UINT16), PRECISION(UINT_16), DATA(UINT)},
        [DXIL_COMPONENT_I32] = {COMPONENT(INT), 0, 0, DATA(INT)},
        [DXIL_COMPONENT_U32] = {COMPONENT(UINT), 0, 0, DATA(UINT)},
        [DXIL_COMPONENT_I64] = {0, COMPONENT(INT64), 0, DATA(INT)},
        [DXIL_COMPONENT_U64] = {0, COMPONENT(UINT64), 0, DATA(UINT)},
        [DXIL_COMPONENT_F16] = {COMPONENT(FLOAT), COMPONENT(FLOAT16), PRECISION(FLOAT_16), DATA(FLOAT)},
        [DXIL_COMPONENT_F32] = {COMPONENT(FLOAT), 0, 0, DATA(FLOAT)},
        [DXIL_COMPONENT_F64] = {0, COMPONENT(DOUBLE), 0, DATA(DOUBLE)},
        [DXIL_COMPONENT_SNORM_F16] = {COMPONENT(FLOAT), COMPONENT(FLOAT16), PRECISION(FLOAT_16), DATA(SNORM)},
        [DXIL_COMPONENT_UNORM_F16] = {COMPONENT(FLOAT), COMPONENT(FLOAT16), PRECISION(FLOAT_16), DATA(UNORM)},
        [DXIL_COMPONENT_SNORM_F32] = {COMPONENT(FLOAT), 0, 0, DATA(SNORM)},
        [DXIL_COMPONENT_UNORM_F32] = {COMPONENT(FLOAT), 0, 0, DATA(UNORM)},
        [DXIL_COMPONENT_SNORM_F64] = {0, COMPONENT(DOUBLE), 0, DATA(DOUBLE)},
        [DXIL_COMPONENT_UNORM_F64] = {0, COMPONENT(DOUBLE), 0, DATA(DOUBLE)},
        [DXIL_COMPONENT_PACKED_I8] = {COMPONENT(UINT), 0, 0, DATA(UINT)},
        [DXIL_COMPONENT_PACKED_U8] = {COMPONENT(UINT), 0, 0, DATA(UINT)},
};

static const struct component_type *find_component_type(const struct dxil_reader *reader, uint64_t type)
{
    if (!type || type >= ARRAY_SIZE(component_types))
        reader_invalid(reader, "the component type %u is unknown", (uint32_t)type);
    return &component_types[type];
}

static uint32_t find_system_value(const struct dxil_reader *reader, uint32_t semantic, uint32_t row)
{
    static const uint8_t system_values[DXIL_SEMANTIC_COUNT] = {
            [DXIL_SEMANTIC_VERTEX_ID] = VKD3D_SHADER_SV_VERTEX_ID,
            [DXIL_SEMANTIC_INSTANCE_ID] = VKD3D_SHADER_SV_INSTANCE_ID,
            [DXIL_SEMANTIC_POSITION] = VKD3D_SHADER_SV_POSITION,
            [DXIL_SEMANTIC_RENDER_TARGET_ARRAY_INDEX] = VKD3D_SHADER_SV_RENDER_TARGET_ARRAY_INDEX,
            [DXIL_SEMANTIC_VIEWPORT_ARRAY_INDEX] = VKD3D_SHADER_SV_VIEWPORT_ARRAY_INDEX,
            [DXIL_SEMANTIC_CLIP_DISTANCE] = VKD3D_SHADER_SV_CLIP_DISTANCE,
            [DXIL_SEMANTIC_CULL_DISTANCE] = VKD3D_SHADER_SV_CULL_DISTANCE,
            [DXIL_SEMANTIC_PRIMITIVE_ID] = VKD3D_SHADER_SV_PRIMITIVE_ID,
            [DXIL_SEMANTIC_SAMPLE_INDEX] = VKD3D_SHADER_SV_SAMPLE_INDEX,
            [DXIL_SEMANTIC_IS_FRONT_FACE] = VKD3D_SHADER_SV_IS_FRONT_FACE,
            [DXIL_SEMANTIC_COVERAGE] = VKD3D_SHADER_SV_COVERAGE,
            [DXIL_SEMANTIC_TARGET] = VKD3D_SHADER_SV_TARGET,
            [DXIL_SEMANTIC_DEPTH] = VKD3D_SHADER_SV_DEPTH,
            [DXIL_SEMANTIC_DEPTH_LESS_EQUAL] = VKD3D_SHADER_SV_DEPTH_LESS_EQUAL,
            [DXIL_SEMANTIC_DEPTH_GREATER_EQUAL] = VKD3D_SHADER_SV_DEPTH_GREATER_EQUAL,
            [DXIL_SEMANTIC_STENCIL_REF] = VKD3D_SHADER_SV_STENCIL_REF,
            [DXIL_SEMANTIC_BARYCENTRICS] = IR_SV_BARYCENTRICS,
            [DXIL_SEMANTIC_SHADING_RATE] = IR_SV_SHADING_RATE,
            [DXIL_SEMANTIC_CULL_PRIMITIVE] = IR_SV_CULL_PRIMITIVE,
    };
    enum ir_domain domain = reader->program->domain;

    if (semantic == DXIL_SEMANTIC_TESS_FACTOR && domain == IR_DOMAIN_ISOLINE)
        return row ? VKD3D_SHADER_SV_TESS_FACTOR_LINEDET : VKD3D_SHADER_SV_TESS_FACTOR_LINEDEN;
    if (semantic == DXIL_SEMANTIC_TESS_FACTOR)
        return domain == IR_DOMAIN_QUAD ? VKD3D_SHADER_SV_TESS_FACTOR_QUADEDGE : VKD3D_SHADER_SV_TESS_FACTOR_TRIEDGE;
    if (semantic == DXIL_SEMANTIC_INSIDE_TESS_FACTOR)
        return domain == IR_DOMAIN_QUAD ? VKD3D_SHADER_SV_TESS_FACTOR_QUADINT : VKD3D_SHADER_SV_TESS_FACTOR_TRIINT;
    if (semantic && (semantic >= ARRAY_SIZE(system_values) || !system_values[semantic]))
        reader_invalid(reader, "a signature cannot hold system value %u", semantic);
    return system_values[semantic];
}

static struct element_rows read_element(
        struct dxil_reader *reader, const struct bitcode_node *node, struct ir_signature *signature)
{
    static const char what[] = "a signature element";
    const struct bitcode_module *module = reader->module;
    const struct bitcode_node *indices = bitcode_list_at(module, node, DXIL_ELEMENT_INDICES, what);
    const struct bitcode_node *tags = bitcode_list_at(module, node, DXIL_ELEMENT_TAGS, what);
    const struct component_type *type =
            find_component_type(reader, bitcode_number_at(module, node, DXIL_ELEMENT_TYPE, what));
    uint32_t semantic = bitcode_number_at(module, node, DXIL_ELEMENT_SEMANTIC, what);
    uint32_t columns = bitcode_number_at(module, node, DXIL_ELEMENT_COLUMNS, what);
    uint32_t first_row = bitcode_number_at(module, node, DXIL_ELEMENT_FIRST_ROW, what);
    uint32_t first_column =
            first_row == IR_NO_REGISTER ? 0 : bitcode_number_at(module, node, DXIL_ELEMENT_FIRST_COLUMN, what);
    struct element_rows rows = {signature->elements.count, bitcode_number_at(module, node, DXIL_ELEMENT_ROWS, what),
            type->wide == COMPONENT(INT)};
    struct ir_element element = {
            .name = bitcode_string_at(module, node, DXIL_ELEMENT_NAME, what),
            .stream = bitcode_tagged_number(module, tags, DXIL_ELEMENT_TAG_STREAM, 0),
            .component_type = reader->has_16_bit_types && type->exact ? type->exact : type->wide,
            .minimum_precision = reader->has_16_bit_types ? 0 : type->precision,
            .interpolation = bitcode_number_at(module, node, DXIL_ELEMENT_INTERPOLATION, what),
    };

    if (!type->wide)
        reader_invalid(reader, "the signature element '%s' has 64 bits", element.name);
    if (!columns || columns > 4 || first_column > 4 - columns || !rows.count || rows.count > REGISTER_COUNT
            || (first_row != IR_NO_REGISTER && first_row > REGISTER_COUNT - rows.count))
        reader_invalid(reader, "the signature element '%s' does not fit in %u registers", element.name, REGISTER_COUNT);
    if (rows.first + rows.count > ELEMENT_LIMIT)
        reader_invalid(reader, "a signature has more than %u elements", ELEMENT_LIMIT);

    element.mask = ((1u << columns) - 1) << first_column;
    element.used_mask =
            bitcode_tagged_number(module, tags, DXIL_ELEMENT_TAG_USED_MASK, 0) << first_column & element.mask;
    for (element.row = 0; element.row < rows.count; ++element.row)
    {
        element.semantic_index = bitcode_number_at(module, indices, element.row, what);
        element.system_value = find_system_value(reader, semantic, element.row);
        element.register_index = first_row == IR_NO_REGISTER ? first_row : first_row + element.row;
        ir_add_element(reader->program, signature, &element);
    }
    return rows;
}

static void refuse_overlaps(
        const struct dxil_reader *reader, const struct ir_signature *signature, uint32_t stream_count)
{
    uint8_t taken[IR_STREAM_COUNT][REGISTER_COUNT] = {0};

    for (uint32_t i = 0; i < signature->elements.count; ++i)
    {
        const struct ir_element *element = &signature->elements.items[i];

        if (element->stream >= stream_count)
            reader_invalid(reader, "the signature element '%s' is in stream %u", element->name, element->stream);
        if (element->register_index == IR_NO_REGISTER)
            continue;
        if (taken[element->stream][element->register_index] & element->mask)
            reader_invalid(reader, "the signature element '%s' overlaps another", element->name);
        taken[element->stream][element->register_index] |= element->mask;
    }
}

void dxil_read_signatures(struct dxil_reader *reader, const struct bitcode_node *lists)
{
    struct ir_program *program = reader->program;
    struct ir_signature *signatures[] = {&program->inputs, &program->outputs, &program->patch_constants};

    for (unsigned int i = 0; i < ELEMENT_LIST_COUNT; ++i)
    {
        const struct bitcode_node *list = bitcode_list_at(reader->module, lists, i, "the signatures");

        for (uint32_t j = 0; j < bitcode_length(list); ++j)
            VECTOR_PUSH(reader->arena, &reader->elements[i],
                    read_element(reader, bitcode_list_at(reader->module, list, j, "a signature"), signatures[i]));
        refuse_overlaps(reader, signatures[i],
                program->stage == IR_STAGE_GEOMETRY && i == ELEMENTS_OUTPUT ? IR_STREAM_COUNT : 1);
    }
}

/* `detail` is a stride or a dxil_component_type. */
static void describe_view(
        const struct dxil_reader *reader, struct ir_resource *resource, uint32_t kind, uint32_t detail)
{
    static const uint8_t dimensions[DXIL_KIND_COUNT] = {
            [DXIL_KIND_TEXTURE_1D] = VKD3D_SHADER_RESOURCE_TEXTURE_1D,
            [DXIL_KIND_TEXTURE_2D] = VKD3D_SHADER_RESOURCE_TEXTURE_2D,
            [DXIL_KIND_TEXTURE_2DMS] = VKD3D_SHADER_RESOURCE_TEXTURE_2DMS,
            [DXIL_KIND_TEXTURE_3D] = VKD3D_SHADER_RESOURCE_TEXTURE_3D,
            [DXIL_KIND_TEXTURE_CUBE] = VKD3D_SHADER_RESOURCE_TEXTURE_CUBE,
            [DXIL_KIND_TEXTURE_1D_ARRAY] = VKD3D_SHADER_RESOURCE_TEXTURE_1DARRAY,
            [DXIL_KIND_TEXTURE_2D_ARRAY] = VKD3D_SHADER_RESOURCE_TEXTURE_2DARRAY,
            [DXIL_KIND_TEXTURE_2DMS_ARRAY] = VKD3D_SHADER_RESOURCE_TEXTURE_2DMSARRAY,
            [DXIL_KIND_TEXTURE_CUBE_ARRAY] = VKD3D_SHADER_RESOURCE_TEXTURE_CUBEARRAY,
            [DXIL_KIND_TYPED_BUFFER] = VKD3D_SHADER_RESOURCE_BUFFER,
    };
    const struct component_type *type;

    resource->dimension = VKD3D_SHADER_RESOURCE_BUFFER;
    resource->data_type = DATA(UINT);
    switch (kind)
    {
        case DXIL_KIND_FEEDBACK_2D:
        case DXIL_KIND_FEEDBACK_2D_ARRAY:
            reader_unsupported(reader, "sampler feedback is not supported");
        case DXIL_KIND_ACCELERATION_STRUCTURE:
            resource->dimension = IR_ACCELERATION_STRUCTURE;
            return;
        case DXIL_KIND_STRUCTURED_BUFFER:
            resource->layout = IR_LAYOUT_STRUCTURED;
            resource->stride = detail;
            return;
        case DXIL_KIND_RAW_BUFFER:
            resource->layout = IR_LAYOUT_RAW;
            return;
        case DXIL_KIND_TEXTURE_BUFFER:
            return;
        default:
            break;
    }
    if (kind >= DXIL_KIND_COUNT || !(resource->dimension = dimensions[kind]))
        reader_invalid(reader, "a view cannot be of kind %u", kind);
    type = find_component_type(reader, detail);
    resource->data_type = type->data_type;
    resource->component_type = type->wide && !reader->has_16_bit_types ? 0 : type->exact;
}

static void describe_constant_buffer(struct ir_resource *resource, uint32_t size)
{
    resource->kind = VKD3D_SHADER_DESCRIPTOR_TYPE_CBV;
    resource->dimension = VKD3D_SHADER_RESOURCE_BUFFER;
    resource->data_type = DATA(FLOAT);
    resource->size = align_up(MIN(size, INT32_MAX), 16);
}

static uint32_t resource_field(const struct dxil_reader *reader, const struct bitcode_node *node, uint32_t index)
{
    return bitcode_number_at(reader->module, node, index, "a resource");
}

static void read_view(struct dxil_reader *reader, const struct bitcode_node *node, struct ir_resource *resource)
{
    bool is_uav = resource->kind == VKD3D_SHADER_DESCRIPTOR_TYPE_UAV;
    const struct bitcode_node *tags =
            bitcode_list_at(reader->module, node, is_uav ? DXIL_UAV_TAGS : DXIL_SRV_TAGS, "a resource");
    uint32_t kind = resource_field(reader, node, DXIL_VIEW_KIND);
    uint32_t tag = kind == DXIL_KIND_STRUCTURED_BUFFER ? DXIL_RESOURCE_TAG_STRIDE : DXIL_RESOURCE_TAG_COMPONENT_TYPE;

    describe_view(reader, resource, kind, bitcode_tagged_number(reader->module, tags, tag, 0));
    if (!is_uav && ir_is_multisampled(resource))
        resource->sample_count = resource_field(reader, node, DXIL_SRV_SAMPLE_COUNT);
    if (is_uav)
        resource->flags = (resource_field(reader, node, DXIL_UAV_COHERENT) ? IR_RESOURCE_COHERENT : 0)
                | (resource_field(reader, node, DXIL_UAV_ORDERED) ? IR_RESOURCE_ORDERED : 0);
}

static void read_resource(struct dxil_reader *reader, const struct bitcode_node *node, enum dxil_resource_class class)
{
    const char *name = bitcode_string_at(reader->module, node, DXIL_RESOURCE_NAME, "a resource");
    struct ir_resource resource = {
            .name = *name ? name : NULL,
            .space = resource_field(reader, node, DXIL_RESOURCE_SPACE),
            .first_register = resource_field(reader, node, DXIL_RESOURCE_FIRST_REGISTER),
            .count = resource_field(reader, node, DXIL_RESOURCE_COUNT),
    };

    if (resource_field(reader, node, DXIL_RESOURCE_ID) != reader->ranges[class].count++)
        reader_invalid(reader, "the resources are not numbered in order");
    if (class == DXIL_CLASS_CBV)
    {
        describe_constant_buffer(&resource, resource_field(reader, node, DXIL_CBV_SIZE));
    }
    else if (class == DXIL_CLASS_SAMPLER)
    {
        resource.kind = VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER;
        resource.flags = resource_field(reader, node, DXIL_SAMPLER_MODE) == 1 ? IR_RESOURCE_COMPARISON : 0;
    }
    else
    {
        resource.kind = class == DXIL_CLASS_UAV ? VKD3D_SHADER_DESCRIPTOR_TYPE_UAV : VKD3D_SHADER_DESCRIPTOR_TYPE_SRV;
        read_view(reader, node, &resource);
    }
    ir_add_resource(reader->program, &resource);
}

void dxil_read_resources(struct dxil_reader *reader, const struct bitcode_node *resources)
{
    for (unsigned int class = 0; class < DXIL_CLASS_COUNT; ++class)
    {
        const struct bitcode_node *list = bitcode_list_at(reader->module, resources, class, "the resources");

        reader->ranges[class].first = reader->program->resources.count;
        for (uint32_t i = 0; i < bitcode_length(list); ++i)
            read_resource(reader, bitcode_list_at(reader->module, list, i, "the resources"), class);
    }
}

uint32_t reader_heap_resource(struct dxil_reader *reader, bool is_sampler, const uint32_t annotation[2])
{
    struct ir_resource resource = {.count = IR_UNBOUNDED, .flags = IR_RESOURCE_HEAP};
    struct hash_entry *entry = hash_map_insert(&reader->heap_resources, annotation, 2 * sizeof(*annotation));
    uint32_t kind = annotation[0] & 0xff, flags = annotation[0];

    if (is_sampler != (kind == DXIL_KIND_SAMPLER))
        reader_invalid(reader, "a handle's annotation does not fit its heap");
    if (entry->number)
        return entry->number - 1;

    if (is_sampler)
    {
        resource.kind = VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER;
        resource.flags |= flags & DXIL_ANNOTATION_COMPARISON_OR_COUNTER ? IR_RESOURCE_COMPARISON : 0;
    }
    else if (kind == DXIL_KIND_CONSTANT_BUFFER)
    {
        describe_constant_buffer(&resource, annotation[1]);
    }
    else
    {
        resource.kind =
                flags & DXIL_ANNOTATION_UAV ? VKD3D_SHADER_DESCRIPTOR_TYPE_UAV : VKD3D_SHADER_DESCRIPTOR_TYPE_SRV;
        resource.flags |= (flags & DXIL_ANNOTATION_COHERENT ? IR_RESOURCE_COHERENT : 0)
                | (flags & DXIL_ANNOTATION_ORDERED ? IR_RESOURCE_ORDERED : 0);
        describe_view(reader, &resource, kind, annotation[1] & (kind == DXIL_KIND_STRUCTURED_BUFFER ? ~0u : 0xff));
    }
    entry->key = arena_copy(reader->arena, annotation, 2 * sizeof(*annotation));
    entry->number = ir_add_resource(reader->program, &resource) + 1;
    return entry->number - 1;
}
