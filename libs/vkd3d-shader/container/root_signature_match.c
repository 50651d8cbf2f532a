/* Whether a root signature serves a program. Direct3D's validator refuses a container in which it does not. */
#include "container/root_signature.h"

#define DENY_AMPLIFICATION 0x100
#define DENY_MESH 0x200

/* Registers that a root signature binds. */
struct bound_range
{
    uint32_t kind, space, first, count;
    enum vkd3d_shader_visibility visibility;
};

static bool covers(struct bound_range range, const struct ir_program *program, const struct ir_resource *resource)
{
    return range.kind == resource->kind && range.space == resource->space && range.first <= resource->first_register
            && (range.count == IR_UNBOUNDED
                    || (uint64_t)resource->first_register + resource->count <= (uint64_t)range.first + range.count)
            && (range.visibility == VKD3D_SHADER_VISIBILITY_ALL
                    || range.visibility == ir_stage_visibility(program->stage));
}

static bool parameter_covers(const struct vkd3d_shader_root_parameter1 *parameter, const struct ir_program *program,
        const struct ir_resource *resource)
{
    static const uint8_t kinds[] = {
            [VKD3D_SHADER_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS] = VKD3D_SHADER_DESCRIPTOR_TYPE_CBV,
            [VKD3D_SHADER_ROOT_PARAMETER_TYPE_CBV] = VKD3D_SHADER_DESCRIPTOR_TYPE_CBV,
            [VKD3D_SHADER_ROOT_PARAMETER_TYPE_SRV] = VKD3D_SHADER_DESCRIPTOR_TYPE_SRV,
            [VKD3D_SHADER_ROOT_PARAMETER_TYPE_UAV] = VKD3D_SHADER_DESCRIPTOR_TYPE_UAV,
    };

    /* Constants and a descriptor both start with their register and space. */
    if (parameter->parameter_type != VKD3D_SHADER_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE)
        return covers((struct bound_range){kinds[parameter->parameter_type], parameter->u.descriptor.register_space,
                              parameter->u.descriptor.shader_register, 1, parameter->shader_visibility},
                program, resource);

    for (unsigned int i = 0; i < parameter->u.descriptor_table.descriptor_range_count; ++i)
    {
        const struct vkd3d_shader_descriptor_range1 *range = &parameter->u.descriptor_table.descriptor_ranges[i];

        if (covers((struct bound_range){range->range_type, range->register_space, range->base_shader_register,
                           range->descriptor_count, parameter->shader_visibility},
                    program, resource))
            return true;
    }
    return false;
}

static bool denies(const struct vkd3d_shader_root_signature_desc1 *desc, enum ir_stage stage)
{
    if (stage == IR_STAGE_MESH || stage == IR_STAGE_AMPLIFICATION)
        return desc->flags & (stage == IR_STAGE_MESH ? DENY_MESH : DENY_AMPLIFICATION);
    /* The other flags are in the order of the visibilities. */
    return stage != IR_STAGE_COMPUTE && desc->flags & 1u << ir_stage_visibility(stage);
}

const char *root_signature_find_fault(
        const struct root_signature *signature, const struct ir_program *program, const struct ir_resource *resource)
{
    const struct vkd3d_shader_root_signature_desc1 *desc = &signature->desc;

    if (denies(desc, program->stage))
        return "denies this stage access to it";
    for (unsigned int i = 0; i < desc->parameter_count; ++i)
    {
        if (!parameter_covers(&desc->parameters[i], program, resource))
            continue;
        if (desc->parameters[i].parameter_type < VKD3D_SHADER_ROOT_PARAMETER_TYPE_SRV)
            return NULL;
        if (resource->layout == IR_LAYOUT_TYPED && !ir_is_acceleration_structure(resource))
            return "binds it as a root descriptor, which only a raw or structured buffer can be";
        return resource->usage & IR_USAGE_COUNTER ? "binds it as a root descriptor, which has no counter" : NULL;
    }
    for (unsigned int i = 0; i < desc->static_sampler_count; ++i)
    {
        const struct vkd3d_shader_static_sampler_desc *sampler = &desc->static_samplers[i];

        if (covers((struct bound_range){VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER, sampler->register_space,
                           sampler->shader_register, 1, sampler->shader_visibility},
                    program, resource))
            return NULL;
    }
    return "has no range that covers it and that this stage can see";
}
