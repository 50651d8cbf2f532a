/* Declares the variable for each binding, and reaches one descriptor in it. */
#include "spirv/writer.h"

#define INDEXING_EXTENSION "SPV_EXT_descriptor_indexing"
#define CONSTANT_ROW_LIMIT 4096

static const struct
{
    SpvCapability dynamic, non_uniform;
    bool dynamic_needs_extension;
} indexing[] = {
        [SPIRV_SAMPLER] = {SpvCapabilitySampledImageArrayDynamicIndexing,
                SpvCapabilitySampledImageArrayNonUniformIndexing, false},
        [SPIRV_UNIFORM_BUFFER] = {SpvCapabilityUniformBufferArrayDynamicIndexing,
                SpvCapabilityUniformBufferArrayNonUniformIndexing, false},
        [SPIRV_STORAGE_BUFFER] = {SpvCapabilityStorageBufferArrayDynamicIndexing,
                SpvCapabilityStorageBufferArrayNonUniformIndexing, false},
        [SPIRV_SAMPLED_IMAGE] = {SpvCapabilitySampledImageArrayDynamicIndexing,
                SpvCapabilitySampledImageArrayNonUniformIndexing, false},
        [SPIRV_STORAGE_IMAGE] = {SpvCapabilityStorageImageArrayDynamicIndexing,
                SpvCapabilityStorageImageArrayNonUniformIndexing, false},
        [SPIRV_UNIFORM_TEXELS] = {SpvCapabilityUniformTexelBufferArrayDynamicIndexing,
                SpvCapabilityUniformTexelBufferArrayNonUniformIndexing, true},
        [SPIRV_STORAGE_TEXELS] = {SpvCapabilityStorageTexelBufferArrayDynamicIndexing,
                SpvCapabilityStorageTexelBufferArrayNonUniformIndexing, true},
        [SPIRV_ACCELERATION_STRUCTURE] = {SpvCapabilityShader, SpvCapabilityShaderNonUniform, false},
};

const ir_type spirv_unit_types[SPIRV_UNIT_COUNT] = {IR_I32, IR_I16, IR_I64, IR_VECTOR(IR_I32, 2), IR_VECTOR(IR_I32, 4)};

/* A counter is declared like a raw buffer that is only changed by atomics. */
static const struct ir_resource counter_resource = {.name = "counter",
        .kind = VKD3D_SHADER_DESCRIPTOR_TYPE_UAV,
        .dimension = VKD3D_SHADER_RESOURCE_BUFFER,
        .layout = IR_LAYOUT_RAW,
        .data_type = VKD3D_SHADER_RESOURCE_DATA_UINT,
        .usage = IR_USAGE_READ | IR_USAGE_WRITE | IR_USAGE_ATOMIC};

enum spirv_descriptor_class spirv_descriptor_class(
        const struct spirv_target *target, const struct ir_resource *resource, const struct ir_binding *binding)
{
    bool is_uav = resource->kind == VKD3D_SHADER_DESCRIPTOR_TYPE_UAV;

    if (resource->kind == VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER)
        return SPIRV_SAMPLER;
    if (resource->kind == VKD3D_SHADER_DESCRIPTOR_TYPE_CBV)
        return SPIRV_UNIFORM_BUFFER;
    if (ir_is_acceleration_structure(resource))
        return SPIRV_ACCELERATION_STRUCTURE;
    if (resource->dimension != VKD3D_SHADER_RESOURCE_BUFFER)
        return is_uav ? SPIRV_STORAGE_IMAGE : SPIRV_SAMPLED_IMAGE;
    if (resource->layout != IR_LAYOUT_TYPED
            && (binding->kind == IR_BINDING_HEAP || (is_uav && target->uavs_are_storage_buffers)))
        return SPIRV_STORAGE_BUFFER;
    return is_uav ? SPIRV_STORAGE_TEXELS : SPIRV_UNIFORM_TEXELS;
}

enum ir_scalar spirv_texel_scalar(const struct ir_resource *resource)
{
    if (resource->layout != IR_LAYOUT_TYPED)
        return IR_I32;
    if (resource->usage & IR_USAGE_ATOMIC_64)
        return IR_I64;
    return resource->data_type == VKD3D_SHADER_RESOURCE_DATA_INT ? SPIRV_SIGNED : ir_scalar_of(ir_texel_type(resource));
}

static SpvImageFormat storage_format(struct spirv_writer *w, const struct ir_resource *resource)
{
    enum ir_scalar scalar = spirv_texel_scalar(resource);

    if (scalar == IR_I64)
    {
        spirv_need(w, SPIRV_HAS_FEATURE(w->target, IMAGE_ATOMICS_64), "64-bit atomics on a typed UAV",
                "shaderImageInt64Atomics");
        spirv_require(w->m, SpvCapabilityInt64ImageEXT, "SPV_EXT_shader_image_int64");
        return SpvImageFormatR64ui;
    }
    if (resource->layout != IR_LAYOUT_TYPED || (resource->usage & IR_USAGE_ATOMIC)
            || ((resource->usage & IR_USAGE_READ) && !w->target->reads_without_format))
    {
        if (scalar == IR_F32)
            return SpvImageFormatR32f;
        return scalar == IR_I32 ? SpvImageFormatR32ui : SpvImageFormatR32i;
    }

    if (resource->usage & IR_USAGE_READ)
        spirv_require(w->m, SpvCapabilityStorageImageReadWithoutFormat, NULL);
    if (resource->usage & IR_USAGE_WRITE)
        spirv_require(w->m, SpvCapabilityStorageImageWriteWithoutFormat, NULL);
    return SpvImageFormatUnknown;
}

spirv_id spirv_image_type(struct spirv_writer *w, const struct ir_resource *resource, bool compares)
{
    bool is_uav = resource->kind == VKD3D_SHADER_DESCRIPTOR_TYPE_UAV, multisampled = ir_has_samples(resource);
    bool layered = ir_coordinate_count(resource) > ir_dimension_count(resource);
    SpvDim dimension = ir_is_cube(resource) ? SpvDimCube : SpvDim1D + ir_dimension_count(resource) - 1;
    SpvImageFormat format = is_uav ? storage_format(w, resource) : SpvImageFormatUnknown;
    struct spirv_module *m = w->m;

    if (resource->dimension == VKD3D_SHADER_RESOURCE_BUFFER)
    {
        dimension = SpvDimBuffer;
        spirv_require(m, is_uav ? SpvCapabilityImageBuffer : SpvCapabilitySampledBuffer, NULL);
    }
    if (dimension == SpvDim1D)
        spirv_require(m, is_uav ? SpvCapabilityImage1D : SpvCapabilitySampled1D, NULL);
    if (dimension == SpvDimCube && layered)
        spirv_require(m, SpvCapabilitySampledCubeArray, NULL);
    if (is_uav && multisampled)
    {
        spirv_need(w, SPIRV_HAS_FEATURE(w->target, STORAGE_MULTISAMPLE), "a multisampled UAV",
                "shaderStorageImageMultisample");
        spirv_require(m, SpvCapabilityStorageImageMultisample, NULL);
    }
    if (is_uav && multisampled && layered)
        spirv_require(m, SpvCapabilityImageMSArray, NULL);

    return SPIRV_TYPE(m, SpvOpTypeImage, spirv_type(m, spirv_texel_scalar(resource)), dimension, compares, layered,
            multisampled, is_uav ? 2 : 1, format);
}

void spirv_decorate_binding(struct spirv_writer *w, spirv_id variable, uint32_t set, uint32_t binding)
{
    SPIRV_DECORATE(w->m, variable, SpvDecorationDescriptorSet, set);
    SPIRV_DECORATE(w->m, variable, SpvDecorationBinding, binding);
}

void spirv_decorate_access(struct spirv_writer *w, spirv_id id, bool is_member, const struct ir_resource *resource)
{
    const uint32_t both = IR_USAGE_READ | IR_USAGE_WRITE;
    SpvDecoration decorations[3];
    unsigned int count = 0;

    if (!(resource->usage & IR_USAGE_WRITE))
        decorations[count++] = SpvDecorationNonWritable;
    /* Half of a texel is written by atomics. */
    else if (!(resource->usage & IR_USAGE_READ) && (resource->layout == IR_LAYOUT_TYPED || w->program->major < 6))
        decorations[count++] = SpvDecorationNonReadable;
    /* Any UAV is coherent within a thread group, across a barrier. */
    if ((resource->flags & (IR_RESOURCE_COHERENT | IR_RESOURCE_ORDERED))
            || (w->has_uav_barrier && (resource->usage & both) == both))
        decorations[count++] = SpvDecorationCoherent;

    for (unsigned int i = 0; i < count; ++i)
    {
        if (is_member)
            SPIRV_DECORATE_MEMBER(w->m, id, 0, decorations[i]);
        else
            SPIRV_DECORATE(w->m, id, decorations[i]);
    }
}

spirv_id spirv_storage_block(struct spirv_module *m, ir_type element)
{
    return spirv_block_type(
            m, m->version >= SPIRV_1_4 ? SpvDecorationBlock : SpvDecorationBufferBlock, element, UINT32_MAX, 0);
}

static spirv_id descriptor_type(
        struct spirv_writer *w, const struct ir_resource *resource, enum spirv_descriptor_class class)
{
    uint32_t rows = MAX((resource->size + 15) / 16, 1);
    spirv_id block;

    switch (class)
    {
        case SPIRV_SAMPLER:
            return spirv_declare(w->m, SpvOpTypeSampler, 0, NULL, 0);
        case SPIRV_ACCELERATION_STRUCTURE:
            return spirv_declare(w->m, SpvOpTypeAccelerationStructureKHR, 0, NULL, 0);
        case SPIRV_UNIFORM_BUFFER:
            /* A varying row may pass the declared size, and then reads what is bound. */
            if ((resource->usage & IR_USAGE_DYNAMIC_ROW) && !w->target->is_opengl)
                rows = CONSTANT_ROW_LIMIT;
            return spirv_block_type(w->m, SpvDecorationBlock, IR_VECTOR(IR_F32, 4), rows, 0);
        case SPIRV_STORAGE_BUFFER:
            block = spirv_storage_block(w->m, IR_I32);
            spirv_decorate_access(w, block, true, resource);
            return block;
        default:
            return spirv_image_type(w, resource, false);
    }
}

SpvStorageClass spirv_storage_class(const struct spirv_module *m, enum spirv_descriptor_class class)
{
    if (class == SPIRV_STORAGE_BUFFER && m->version >= SPIRV_1_4)
        return SpvStorageClassStorageBuffer;
    return class == SPIRV_UNIFORM_BUFFER || class == SPIRV_STORAGE_BUFFER ? SpvStorageClassUniform
                                                                          : SpvStorageClassUniformConstant;
}

static void require_indexing(struct spirv_writer *w, SpvCapability capability, const char *use)
{
    spirv_need(w, SPIRV_HAS_EXTENSION(w->target, EXT_DESCRIPTOR_INDEXING), use, "descriptor indexing");
    spirv_require(w->m, capability, INDEXING_EXTENSION);
}

const struct ir_binding *spirv_binding(struct spirv_writer *w, ir_ref descriptor, bool of_counter)
{
    const struct ir_resource_binding *entry = &w->bindings[ir_at(w->code, descriptor)->index];
    const struct ir_binding *binding = of_counter ? &entry->counter : &entry->resource;

    if (binding->kind == IR_BINDING_MISSING)
        shader_invalid(w->program->context, "the %s shader uses %s%s, which has no binding",
                ir_stage_name(w->program->stage), of_counter ? "the counter of " : "",
                ir_describe_resource(w->program, ir_resource_of(w->program, descriptor)));
    return binding;
}

static void declare_variable(
        struct spirv_writer *w, const struct ir_resource *resource, struct spirv_descriptor *descriptor)
{
    const struct ir_binding *binding = descriptor->binding;
    struct spirv_module *m = w->m;
    spirv_id type =
            binding->array_length ? spirv_array_type(m, descriptor->type, binding->array_length) : descriptor->type;

    descriptor->variable = spirv_variable(m, spirv_storage_class(m, descriptor->class), type, 0);
    spirv_name(m, descriptor->variable, resource->name);
    spirv_decorate_binding(w, descriptor->variable, binding->set, binding->binding);
}

const struct spirv_descriptor *spirv_descriptor(struct spirv_writer *w, ir_ref descriptor, bool of_counter)
{
    const struct ir_resource *resource = of_counter ? &counter_resource : ir_resource_of(w->program, descriptor);
    struct spirv_resource *state = &w->resources[ir_at(w->code, descriptor)->index];
    struct spirv_descriptor *result = of_counter ? &state->counter : &state->main;
    struct spirv_module *m = w->m;
    const struct ir_binding *binding;

    if (result->variable)
        return result;

    binding = result->binding = spirv_binding(w, descriptor, of_counter);
    if (binding->kind == IR_BINDING_ADDRESS)
        shader_bad_argument(m->context, "%s is bound by address, and is no constant, raw or structured buffer",
                ir_describe_resource(w->program, resource));
    if (binding->array_length == IR_UNBOUNDED)
        require_indexing(w, SpvCapabilityRuntimeDescriptorArray, "an unbounded array of descriptors");

    result->class = spirv_descriptor_class(w->target, resource, binding);
    result->type = descriptor_type(w, resource, result->class);
    declare_variable(w, resource, result);
    if (result->class == SPIRV_STORAGE_IMAGE || result->class == SPIRV_STORAGE_TEXELS)
        spirv_decorate_access(w, result->variable, false, resource);
    return result;
}

static uint32_t limit_word(const struct ir_binding *binding)
{
    const struct vkd3d_shader_ext_binding *limit = binding->limit;

    return limit && limit->type != VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER ? limit->root_word : IR_NO_WORD;
}

/* The block spans just the words that the shader's bindings name, so it fits any layout that has those. */
static void declare_push_constants(struct spirv_writer *w)
{
    uint32_t first = UINT32_MAX, end = 0;

    for (uint32_t i = 0; i < 2 * w->program->resources.count; ++i)
    {
        const struct ir_binding *binding = i % 2 ? &w->bindings[i / 2].counter : &w->bindings[i / 2].resource;

        if (!w->program->resources.items[i / 2].usage)
            continue;
        if (binding->word_count)
        {
            first = MIN(first, binding->word);
            end = MAX(end, binding->word + binding->word_count);
        }
        if (limit_word(binding) != IR_NO_WORD)
        {
            first = MIN(first, limit_word(binding));
            end = MAX(end, limit_word(binding) + 1);
        }
    }

    w->first_push_word = first;
    w->push_constants = spirv_variable(w->m, SpvStorageClassPushConstant,
            spirv_block_type(w->m, SpvDecorationBlock, IR_I32, end - first, 4 * first), 0);
    spirv_name(w->m, w->push_constants, "root");
}

spirv_id spirv_load_push_constant(struct spirv_writer *w, uint32_t word)
{
    struct spirv_module *m = w->m;
    spirv_id type = spirv_type(m, IR_I32), pointer;

    if (!w->push_constants)
        declare_push_constants(w);
    pointer = SPIRV_OP(m, SpvOpAccessChain, spirv_pointer_type(m, SpvStorageClassPushConstant, type), w->push_constants,
            spirv_u32(m, 0), spirv_u32(m, word - w->first_push_word));
    return SPIRV_OP(m, SpvOpLoad, type, pointer);
}

/* NVIDIA's driver reads zeros from a buffer whose place in a heap is the lesser of the constant 0 and a variable. So an
 * index that no root word moves gets a zero that the driver can't see: the top bit of the last index. */
static spirv_id clamp_view_index(struct spirv_writer *w, const struct ir_binding *binding, spirv_id index)
{
    uint32_t word = limit_word(binding);
    spirv_id last = word == IR_NO_WORD ? spirv_last_record_index(w) : spirv_load_push_constant(w, word);
    spirv_id type = spirv_type(w->m, IR_I32);

    if (binding->word == IR_NO_WORD)
    {
        spirv_id zero = SPIRV_OP(w->m, SpvOpShiftRightLogical, type, last, spirv_u32(w->m, 31));

        index = SPIRV_OP(w->m, SpvOpBitwiseOr, type, index, zero);
    }
    return SPIRV_GLSL(w->m, GLSLstd450UMin, type, index, last);
}

static spirv_id clamp_to_limit(struct spirv_writer *w, const struct ir_binding *binding, spirv_id index)
{
    if (binding->limit->type != VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER)
        return clamp_view_index(w, binding, index);
    return SPIRV_GLSL(w->m, GLSLstd450UMin, spirv_type(w->m, IR_I32), index, spirv_u32(w->m, binding->limit->offset));
}

spirv_id spirv_descriptor_index(struct spirv_writer *w, ir_ref descriptor, const struct ir_binding *binding)
{
    ir_ref member = ir_at(w->code, descriptor)->src[0];
    spirv_id index = binding->word == IR_NO_WORD ? 0 : spirv_load_push_constant(w, binding->word);
    uint32_t constant;

    if (!spirv_is_constant(w, member, &constant))
    {
        constant = 0;
        index = index ? SPIRV_OP(w->m, SpvOpIAdd, spirv_type(w->m, IR_I32), index, spirv_value(w, member))
                      : spirv_value(w, member);
    }
    constant += binding->first_index;
    index = index ? spirv_add(w->m, index, constant) : spirv_u32(w->m, constant);
    return binding->limit ? clamp_to_limit(w, binding, index) : index;
}

spirv_id spirv_mark_non_uniform(struct spirv_writer *w, ir_ref descriptor, spirv_id id)
{
    const struct ir_instr *instr = ir_at(w->code, descriptor);

    if ((instr->flags & IR_NON_UNIFORM) && w->bindings[instr->index].resource.array_length)
    {
        require_indexing(w, SpvCapabilityShaderNonUniform, "NonUniformResourceIndex()");
        SPIRV_DECORATE(w->m, id, SpvDecorationNonUniform);
    }
    return id;
}

static spirv_id index_into_array(struct spirv_writer *w, ir_ref descriptor, const struct spirv_descriptor *target)
{
    const struct ir_instr *instr = ir_at(w->code, descriptor);
    spirv_id index = spirv_descriptor_index(w, descriptor, target->binding);

    if (target->binding->word == IR_NO_WORD && !target->binding->limit
            && ir_at(w->code, instr->src[0])->op == IR_OP_CONSTANT)
    {
        if (target->class != SPIRV_UNIFORM_BUFFER || target->binding->kind != IR_BINDING_HEAP)
            return index;
        /* NVIDIA's driver reads zeros from a uniform buffer at a constant place in a heap, so it is not told. */
        index = clamp_view_index(w, target->binding, index);
    }

    if (indexing[target->class].dynamic_needs_extension)
        require_indexing(w, indexing[target->class].dynamic, "a varying index into an array of buffers");
    else
        spirv_require(w->m, indexing[target->class].dynamic, NULL);
    if (instr->flags & IR_NON_UNIFORM)
        require_indexing(w, indexing[target->class].non_uniform, "NonUniformResourceIndex()");
    return index;
}

static spirv_id pointer_into(struct spirv_writer *w, ir_ref descriptor, const struct spirv_descriptor *target,
        spirv_id type, const spirv_id *indices, unsigned int count)
{
    uint32_t words[4] = {target->variable}, length = 1;

    if (target->binding->array_length)
        words[length++] = index_into_array(w, descriptor, target);
    for (unsigned int i = 0; i < count; ++i)
        words[length++] = indices[i];
    if (length == 1)
        return target->variable;

    type = spirv_pointer_type(w->m, spirv_storage_class(w->m, target->class), count ? type : target->type);
    return spirv_mark_non_uniform(w, descriptor, spirv_op(w->m, SpvOpAccessChain, type, words, length));
}

spirv_id spirv_descriptor_pointer(struct spirv_writer *w, ir_ref descriptor, bool of_counter, spirv_id type,
        const spirv_id *indices, unsigned int count)
{
    return pointer_into(w, descriptor, spirv_descriptor(w, descriptor, of_counter), type, indices, count);
}

static const struct spirv_descriptor *buffer_of_units(struct spirv_writer *w, ir_ref descriptor, enum spirv_unit unit)
{
    const struct ir_resource *resource = ir_resource_of(w->program, descriptor);
    struct spirv_resource *state = &w->resources[ir_at(w->code, descriptor)->index];
    const struct spirv_descriptor *words = spirv_descriptor(w, descriptor, false);
    bool is_written = resource->usage & IR_USAGE_WRITE;
    struct spirv_descriptor *alias;

    if (unit == SPIRV_UNIT_WORD)
        return words;
    if (!state->aliases)
    {
        state->aliases = ARENA_ARRAY(w->m->arena, struct spirv_descriptor, SPIRV_UNIT_COUNT);
        if (is_written)
            SPIRV_DECORATE(w->m, words->variable, SpvDecorationAliased);
    }

    alias = &state->aliases[unit];
    if (alias->variable)
        return alias;
    *alias = *words;
    alias->type = spirv_storage_block(w->m, spirv_unit_types[unit]);
    spirv_decorate_access(w, alias->type, true, resource);
    declare_variable(w, resource, alias);
    if (is_written)
        SPIRV_DECORATE(w->m, alias->variable, SpvDecorationAliased);
    return alias;
}

spirv_id spirv_unit_pointer(struct spirv_writer *w, ir_ref descriptor, enum spirv_unit unit, spirv_id index)
{
    return pointer_into(w, descriptor, buffer_of_units(w, descriptor, unit), spirv_type(w->m, spirv_unit_types[unit]),
            (const spirv_id[]){spirv_u32(w->m, 0), index}, 2);
}

spirv_id spirv_load_descriptor(struct spirv_writer *w, ir_ref descriptor)
{
    spirv_id pointer = spirv_descriptor_pointer(w, descriptor, false, 0, NULL, 0);

    return spirv_mark_non_uniform(
            w, descriptor, SPIRV_OP(w->m, SpvOpLoad, spirv_descriptor(w, descriptor, false)->type, pointer));
}

spirv_id spirv_load_as_texels(struct spirv_writer *w, ir_ref descriptor)
{
    const struct ir_resource *resource = ir_resource_of(w->program, descriptor);
    uint32_t index = ir_at(w->code, descriptor)->index;
    struct spirv_descriptor *texels = &w->resources[index].texels;
    spirv_id pointer;

    if (!w->bindings[index].texels.kind)
        shader_unsupported(w->m->context, "the residency of %s can only be read through a texel buffer",
                ir_describe_resource(w->program, resource));
    if (!texels->variable)
    {
        texels->binding = &w->bindings[index].texels;
        texels->class =
                resource->kind == VKD3D_SHADER_DESCRIPTOR_TYPE_UAV ? SPIRV_STORAGE_TEXELS : SPIRV_UNIFORM_TEXELS;
        texels->type = spirv_image_type(w, resource, false);
        declare_variable(w, resource, texels);
        if (texels->class == SPIRV_STORAGE_TEXELS)
            SPIRV_DECORATE(w->m, texels->variable, SpvDecorationNonWritable);
    }
    pointer = pointer_into(w, descriptor, texels, 0, NULL, 0);
    return spirv_mark_non_uniform(w, descriptor, SPIRV_OP(w->m, SpvOpLoad, texels->type, pointer));
}
