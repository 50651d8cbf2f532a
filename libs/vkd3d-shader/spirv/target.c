#include "spirv/target.h"
#include "spirv/module.h"

#define FIND(name) shader_find_structure(info->next, VKD3D_SHADER_STRUCTURE_TYPE_##name)
#define OPTION(name, default_value) shader_option(info, VKD3D_SHADER_COMPILE_OPTION_##name, default_value)

/* What a caller that cannot declare features is taken to have. */
#define ASSUMED_FEATURES \
    (UINT32_MAX | VKD3D_SHADER_EXT_FEATURE_PRESERVE_DENORMALS_16 | VKD3D_SHADER_EXT_FEATURE_PRESERVE_DENORMALS_32 \
            | VKD3D_SHADER_EXT_FEATURE_PRESERVE_DENORMALS_64 | VKD3D_SHADER_EXT_FEATURE_FLUSH_DENORMALS_32)

static struct ir_parameters widen_parameters(
        struct shader_context *context, const struct vkd3d_shader_spirv_target_info *spirv)
{
    struct vkd3d_shader_parameter1 *items =
            ARENA_ARRAY(&context->arena, struct vkd3d_shader_parameter1, spirv->parameter_count);

    for (unsigned int i = 0; i < spirv->parameter_count; ++i)
    {
        const struct vkd3d_shader_parameter *old = &spirv->parameters[i];

        if (old->type == VKD3D_SHADER_PARAMETER_TYPE_BUFFER
                || old->data_type == VKD3D_SHADER_PARAMETER_DATA_TYPE_FLOAT32_VEC4)
            shader_bad_argument(context, "parameter %u needs struct vkd3d_shader_parameter_info", i);
        items[i] = (struct vkd3d_shader_parameter1){.name = old->name, .type = old->type, .data_type = old->data_type};
        memcpy(&items[i].u, &old->u, sizeof(old->u));
    }
    return (struct ir_parameters){items, spirv->parameter_count};
}

static void read_spirv_info(
        struct shader_context *context, const struct vkd3d_shader_spirv_target_info *spirv, struct spirv_target *target)
{
    if (spirv->environment > VKD3D_SHADER_SPIRV_ENVIRONMENT_VULKAN_1_1)
        shader_bad_argument(context, "SPIR-V environment %u is unknown", spirv->environment);

    if (spirv->entry_point)
        target->entry_point = spirv->entry_point;
    if (spirv->environment == VKD3D_SHADER_SPIRV_ENVIRONMENT_VULKAN_1_1)
        target->version = SPIRV_1_3;
    target->is_opengl = spirv->environment == VKD3D_SHADER_SPIRV_ENVIRONMENT_OPENGL_4_5;
    for (unsigned int i = 0; i < spirv->extension_count; ++i)
        target->extensions |= spirv->extensions[i] < 32 ? 1u << spirv->extensions[i] : 0;
    target->dual_source_blending = spirv->dual_source_blending;
    target->output_swizzles = spirv->output_swizzles;
    target->output_swizzle_count = spirv->output_swizzle_count;
}

void spirv_read_target(
        struct shader_context *context, const struct vkd3d_shader_compile_info *info, struct spirv_target *target)
{
    const struct vkd3d_shader_spirv_target_info *spirv = FIND(SPIRV_TARGET_INFO);
    const struct vkd3d_shader_parameter_info *parameters = FIND(PARAMETER_INFO);
    const struct vkd3d_shader_ext_target_info *ext = FIND(EXT_TARGET_INFO);

    *target = (struct spirv_target){
            .entry_point = "main",
            .version = SPIRV_1_0,
            .features = OPTION(FEATURE, 0),
            .ext_features = ext ? ext->features : ASSUMED_FEATURES,
            .assumes_features = !ext,
            .strips_names = OPTION(STRIP_DEBUG, 0),
            .uavs_are_storage_buffers = OPTION(BUFFER_UAV, 0) == VKD3D_SHADER_COMPILE_OPTION_BUFFER_UAV_STORAGE_BUFFER,
            .reads_without_format = OPTION(TYPED_UAV, 0) == VKD3D_SHADER_COMPILE_OPTION_TYPED_UAV_READ_FORMAT_UNKNOWN,
            .origin_is_lower_left = OPTION(FRAGMENT_COORDINATE_ORIGIN, 0)
                    == VKD3D_SHADER_COMPILE_OPTION_FRAGMENT_COORDINATE_ORIGIN_LOWER_LEFT,
            .writes_point_size = OPTION(WRITE_TESS_GEOM_POINT_SIZE, 1),
            .layout = {FIND(INTERFACE_INFO), FIND(DESCRIPTOR_OFFSET_INFO), FIND(EXT_BINDING_INFO)},
            .feedback = FIND(TRANSFORM_FEEDBACK_INFO),
            .varying_map = FIND(VARYING_MAP_INFO),
            .domain = FIND(SPIRV_DOMAIN_SHADER_TARGET_INFO),
    };

    /* Before version 1.11 of the API, a caller had doubles without a way to declare them. */
    if (OPTION(API_VERSION, VKD3D_SHADER_API_VERSION_1_2) < VKD3D_SHADER_API_VERSION_1_11)
        target->features |= VKD3D_SHADER_COMPILE_OPTION_FEATURE_FLOAT64;

    if (spirv)
        read_spirv_info(context, spirv, target);
    if (parameters)
        target->parameters = (struct ir_parameters){parameters->parameters, parameters->parameter_count};
    else if (spirv)
        target->parameters = widen_parameters(context, spirv);
}
