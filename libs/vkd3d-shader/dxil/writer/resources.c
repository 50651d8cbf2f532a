/* Resources: their ranges, the metadata that declares them, and the handles through which code reaches them. */
#include "container/root_signature.h"
#include "dxil/writer/writer.h"

#define MODEL_WITH_ANNOTATIONS 6
#define STRIDE_LIMIT 2048
#define CONSTANT_BUFFER_LIMIT 65536

static enum dxil_resource_kind kind_of(const struct ir_resource *resource)
{
    static const uint8_t typed_kinds[] = {
            [VKD3D_SHADER_RESOURCE_BUFFER] = DXIL_KIND_TYPED_BUFFER,
            [VKD3D_SHADER_RESOURCE_TEXTURE_1D] = DXIL_KIND_TEXTURE_1D,
            [VKD3D_SHADER_RESOURCE_TEXTURE_2D] = DXIL_KIND_TEXTURE_2D,
            [VKD3D_SHADER_RESOURCE_TEXTURE_2DMS] = DXIL_KIND_TEXTURE_2DMS,
            [VKD3D_SHADER_RESOURCE_TEXTURE_3D] = DXIL_KIND_TEXTURE_3D,
            [VKD3D_SHADER_RESOURCE_TEXTURE_CUBE] = DXIL_KIND_TEXTURE_CUBE,
            [VKD3D_SHADER_RESOURCE_TEXTURE_1DARRAY] = DXIL_KIND_TEXTURE_1D_ARRAY,
            [VKD3D_SHADER_RESOURCE_TEXTURE_2DARRAY] = DXIL_KIND_TEXTURE_2D_ARRAY,
            [VKD3D_SHADER_RESOURCE_TEXTURE_2DMSARRAY] = DXIL_KIND_TEXTURE_2DMS_ARRAY,
            [VKD3D_SHADER_RESOURCE_TEXTURE_CUBEARRAY] = DXIL_KIND_TEXTURE_CUBE_ARRAY,
    };

    if (resource->kind == VKD3D_SHADER_DESCRIPTOR_TYPE_CBV)
        return DXIL_KIND_CONSTANT_BUFFER;
    if (resource->kind == VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER)
        return DXIL_KIND_SAMPLER;
    if (resource->layout != IR_LAYOUT_TYPED)
        return resource->layout == IR_LAYOUT_RAW ? DXIL_KIND_RAW_BUFFER : DXIL_KIND_STRUCTURED_BUFFER;
    if (ir_is_acceleration_structure(resource))
        return DXIL_KIND_ACCELERATION_STRUCTURE;
    return typed_kinds[resource->dimension];
}

static enum dxil_component_type component_type_of(const struct ir_resource *resource)
{
    switch (resource->data_type)
    {
        case VKD3D_SHADER_RESOURCE_DATA_UNORM:
            return DXIL_COMPONENT_UNORM_F32;
        case VKD3D_SHADER_RESOURCE_DATA_SNORM:
            return DXIL_COMPONENT_SNORM_F32;
        case VKD3D_SHADER_RESOURCE_DATA_INT:
            return DXIL_COMPONENT_I32;
        case VKD3D_SHADER_RESOURCE_DATA_FLOAT:
            return DXIL_COMPONENT_F32;
        default:
            return DXIL_COMPONENT_U32;
    }
}

static void note_description(struct dxil_writer *w)
{
    const struct description *description = w->description;
    struct hash_map buffers = {.arena = w->arena};

    for (uint32_t i = 0; i < description->buffer_count; ++i)
    {
        const char *name = description->buffers[i].name;

        hash_map_insert(&buffers, name, strlen(name))->value = (void *)&description->buffers[i];
    }
    for (uint32_t i = 0; i < description->binding_count; ++i)
    {
        const struct description_binding *binding = &description->bindings[i];
        struct dxil_range *range = &w->ranges[binding->resource];

        range->binding = binding;
        if (binding->component_count && !range->resource->component_count
                && !(range->resource->usage & IR_USAGE_ATOMIC))
            range->component_count = MIN(binding->component_count, 4);
        range->buffer = hash_map_get(&buffers, binding->name, strlen(binding->name));
        /* Before model 6, a resource has only the rows that are read. */
        if (range->buffer && range->buffer->kind != DESCRIPTION_BUFFER_STRUCTURED
                && (w->program->major < 6 || !range->size))
            range->size = range->buffer->size;
        if (binding->kind == DESCRIPTION_BINDING_TBUFFER)
            range->kind = DXIL_KIND_TEXTURE_BUFFER;
        range->has_counter |=
                binding->kind == DESCRIPTION_BINDING_UAV_APPEND || binding->kind == DESCRIPTION_BINDING_UAV_CONSUME;
    }
}

static const char *name_of(const struct dxil_writer *w, const struct ir_resource *resource)
{
    const char *place = ir_describe_resource(w->program, resource);

    return resource->name ? arena_printf(w->arena, "'%s' (%s)", resource->name, place) : place;
}

static void check_range(const struct dxil_writer *w, const struct dxil_range *range)
{
    const struct ir_resource *resource = range->resource;

    if (range->kind == DXIL_KIND_STRUCTURED_BUFFER && resource->stride > STRIDE_LIMIT)
        shader_invalid(w->context, "an element of %s takes %u bytes; the limit is %u", name_of(w, resource),
                resource->stride, STRIDE_LIMIT);
    if (range->kind == DXIL_KIND_CONSTANT_BUFFER && resource->size > CONSTANT_BUFFER_LIMIT)
        shader_invalid(w->context, "%s takes %u bytes; the limit is %u", name_of(w, resource), resource->size,
                CONSTANT_BUFFER_LIMIT);
    if (range->has_counter && resource->flags & IR_RESOURCE_COHERENT)
        shader_invalid(w->context, "%s has a counter, so it cannot be globallycoherent", name_of(w, resource));
    if (resource->flags & IR_RESOURCE_ORDERED && w->kind != DXIL_PIXEL)
        shader_invalid(w->context, "%s is rasteriser-ordered, which needs a pixel shader", name_of(w, resource));
}

static void check_root_signature(const struct dxil_writer *w)
{
    const struct vkd3d_shader_code section = {w->description->root_signature, w->description->root_signature_size};
    struct root_signature signature;

    root_signature_read(w->context, &section, &signature);
    for (enum dxil_resource_class class = 0; class < DXIL_CLASS_COUNT; ++class)
    {
        for (uint32_t id = 0; id < w->classes[class].count; ++id)
        {
            const struct ir_resource *resource = w->classes[class].items[id]->resource;
            const char *fault = root_signature_find_fault(&signature, w->program, resource);

            if (fault)
                shader_error(w->context, &w->context->entry_location, "the shader uses %s, but its root signature %s",
                        name_of(w, resource), fault);
        }
    }
}

void dxil_plan_resources(struct dxil_writer *w)
{
    uint32_t count = w->program->resources.count;

    w->ranges = ARENA_ARRAY(w->arena, struct dxil_range, count);
    for (uint32_t i = 0; i < count; ++i)
    {
        const struct ir_resource *resource = &w->program->resources.items[i];

        w->ranges[i] = (struct dxil_range){
                .resource = resource,
                .kind = kind_of(resource),
                .size = resource->size,
                .component_type = component_type_of(resource),
                .component_count = resource->component_count ? resource->component_count : 4,
                .has_counter = resource->usage & IR_USAGE_COUNTER,
        };
        /* The validator wants an atomic's texel to be one component, which TPF cannot say. */
        if (resource->usage & IR_USAGE_ATOMIC)
            w->ranges[i].component_count = 1;
    }
    if (w->description)
        note_description(w);

    /* The classes have the numbers of vkd3d_shader_descriptor_type. */
    for (struct dxil_range *range = w->ranges; range < w->ranges + count; ++range)
    {
        if (!range->resource->usage)
            continue;
        check_range(w, range);
        if (range->resource->flags & IR_RESOURCE_HEAP)
            continue;
        range->id = w->classes[range->resource->kind].count;
        VECTOR_PUSH(w->arena, &w->classes[range->resource->kind], range);
    }
    if (w->description && w->description->root_signature)
        check_root_signature(w);
}

/* TPF declares a sampler's mode too, but only its use matters there. */
static bool compares(const struct ir_resource *resource)
{
    return resource->kind == VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER
            && (resource->flags & IR_RESOURCE_COMPARISON || resource->usage & IR_USAGE_COMPARISON);
}

static bool is_typed(const struct dxil_range *range)
{
    return range->kind <= DXIL_KIND_TYPED_BUFFER;
}

static dxil_value_ref annotation_of(struct dxil_builder *b, const struct dxil_range *range)
{
    const struct ir_resource *resource = range->resource;
    uint32_t first = range->kind, second = range->size;

    first |= resource->kind == VKD3D_SHADER_DESCRIPTOR_TYPE_UAV ? DXIL_ANNOTATION_UAV : 0;
    first |= resource->flags & IR_RESOURCE_ORDERED ? DXIL_ANNOTATION_ORDERED : 0;
    first |= resource->flags & IR_RESOURCE_COHERENT ? DXIL_ANNOTATION_COHERENT : 0;
    first |= range->has_counter || compares(resource) ? DXIL_ANNOTATION_COMPARISON_OR_COUNTER : 0;
    if (is_typed(range))
        second = range->component_type | range->component_count << 8 | (resource->sample_count & 0xff) << 16;
    else if (range->kind == DXIL_KIND_STRUCTURED_BUFFER)
        second = resource->stride;
    return dxil_aggregate(b, dxil_type_of_letter(b, 'A', 0), DXIL_LIST(dxil_i32(b, first), dxil_i32(b, second)));
}

void dxil_write_descriptor(struct dxil_writer *w, const struct ir_instr *instr)
{
    const struct dxil_range *range = &w->ranges[instr->index];
    const struct ir_resource *resource = range->resource;
    bool is_sampler = range->kind == DXIL_KIND_SAMPLER;
    struct dxil_builder *b = &w->b;
    dxil_value_ref index = dxil_scalar(w, instr->src[0], 0), class = dxil_i8(b, resource->kind), handle;
    dxil_value_ref non_uniform = dxil_i1(b, instr->flags & IR_NON_UNIFORM);
    uint64_t known;

    if (dxil_is_number(b, index, &known) && known >= resource->count)
        dxil_refuse(
                w, "the index %u is outside %s, which has %u", (uint32_t)known, name_of(w, resource), resource->count);
    index = dxil_add_offset(w, index, resource->first_register);

    if (resource->flags & IR_RESOURCE_HEAP)
    {
        handle = DXIL_DO(w, HANDLE_FROM_HEAP, 0, index, dxil_i1(b, is_sampler), non_uniform);
        dxil_needs(w, handle, is_sampler ? DXIL_FLAG_SAMPLER_HEAP : DXIL_FLAG_RESOURCE_HEAP);
    }
    else if (w->target.model >= MODEL_WITH_ANNOTATIONS)
    {
        dxil_value_ref binding = dxil_aggregate(b, dxil_type_of_letter(b, 'B', 0),
                DXIL_LIST(dxil_i32(b, resource->first_register), dxil_i32(b, dxil_last_register(resource)),
                        dxil_i32(b, resource->space), class));

        handle = DXIL_DO(w, HANDLE_FROM_BINDING, 0, binding, index, non_uniform);
    }
    else
    {
        dxil_result(w)[0] = DXIL_DO(w, CREATE_HANDLE, 0, class, dxil_i32(b, range->id), index, non_uniform);
        return;
    }
    dxil_result(w)[0] = DXIL_DO(w, ANNOTATE_HANDLE, 0, handle, annotation_of(b, range));
}

static dxil_node_ref flag_node(struct dxil_builder *b, bool value)
{
    return dxil_value_node(b, dxil_i1(b, value));
}

static dxil_node_ref range_node(struct dxil_builder *b, const struct dxil_range *range, struct dxil_reflection *types)
{
    const struct ir_resource *resource = range->resource;
    const char *name = range->binding ? range->binding->name : resource->name;
    dxil_node_ref fields[DXIL_UAV_TAGS + 1] = {
            [DXIL_RESOURCE_ID] = dxil_i32_node(b, range->id),
            [DXIL_RESOURCE_SPACE] = dxil_i32_node(b, resource->space),
            [DXIL_RESOURCE_FIRST_REGISTER] = dxil_i32_node(b, resource->first_register),
            [DXIL_RESOURCE_COUNT] = dxil_i32_node(b, resource->count),
    };
    dxil_type_ref type = dxil_resource_type(types, range);
    dxil_node_ref *next = fields + DXIL_VIEW_KIND;
    struct dxil_tags tags = {0};

    if (resource->count != 1)
        type = dxil_array_type(b, type, resource->count == IR_UNBOUNDED ? 0 : resource->count);
    fields[DXIL_RESOURCE_VARIABLE] = dxil_value_node(b, dxil_undefined(b, dxil_pointer_type(b, type, 0)));
    fields[DXIL_RESOURCE_NAME] = dxil_string_node(b, types->is_whole && name ? name : "");

    if (range->kind == DXIL_KIND_CONSTANT_BUFFER)
        *next++ = dxil_i32_node(b, range->size);
    else
        *next++ = dxil_i32_node(b, range->kind == DXIL_KIND_SAMPLER ? compares(resource) : range->kind);
    if (resource->kind == VKD3D_SHADER_DESCRIPTOR_TYPE_SRV)
        *next++ = dxil_i32_node(b, ir_is_multisampled(resource) ? resource->sample_count : 0);
    if (resource->kind == VKD3D_SHADER_DESCRIPTOR_TYPE_UAV)
    {
        *next++ = flag_node(b, resource->flags & IR_RESOURCE_COHERENT);
        *next++ = flag_node(b, range->has_counter);
        *next++ = flag_node(b, resource->flags & IR_RESOURCE_ORDERED);
    }

    if (is_typed(range) || range->kind == DXIL_KIND_TEXTURE_BUFFER)
        dxil_add_tag(b, &tags, DXIL_RESOURCE_TAG_COMPONENT_TYPE, dxil_i32_node(b, range->component_type));
    if (range->kind == DXIL_KIND_STRUCTURED_BUFFER)
        dxil_add_tag(b, &tags, DXIL_RESOURCE_TAG_STRIDE, dxil_i32_node(b, resource->stride));
    if (range->has_64_bit_atomics)
        dxil_add_tag(b, &tags, DXIL_RESOURCE_TAG_ATOMIC64, dxil_i32_node(b, true));
    *next++ = dxil_tags_node(b, &tags);
    return dxil_list_node(b, fields, next - fields);
}

dxil_node_ref dxil_resources_node(const struct dxil_writer *w, struct dxil_reflection *types)
{
    dxil_node_ref lists[DXIL_CLASS_COUNT] = {0}, any = 0;

    for (enum dxil_resource_class class = 0; class < DXIL_CLASS_COUNT; ++class)
    {
        dxil_node_ref *nodes = ARENA_ARRAY(w->arena, dxil_node_ref, w->classes[class].count);

        for (uint32_t id = 0; id < w->classes[class].count; ++id)
            nodes[id] = range_node(types->b, w->classes[class].items[id], types);
        if (w->classes[class].count)
            any = lists[class] = dxil_list_node(types->b, nodes, w->classes[class].count);
    }
    return any ? dxil_list_node(types->b, lists, DXIL_CLASS_COUNT) : 0;
}
