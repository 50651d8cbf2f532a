/* What the caller says of the environment that will run the SPIR-V. */
#pragma once

#include "passes/bindings.h"
#include "passes/passes.h"

struct spirv_target
{
    const char *entry_point;
    uint32_t version;
    bool is_opengl;
    uint32_t extensions; /* A bit for each vkd3d_shader_spirv_extension. */
    uint32_t features; /* vkd3d_shader_compile_option_feature_flags. */
    uint64_t ext_features; /* VKD3D_SHADER_EXT_FEATURE_*. */
    bool assumes_features; /* Since the caller declares none of those. */

    bool strips_names, uavs_are_storage_buffers, reads_without_format, origin_is_lower_left, writes_point_size;
    bool dual_source_blending;
    const unsigned int *output_swizzles;
    unsigned int output_swizzle_count;

    struct ir_parameters parameters;
    struct ir_layout layout;
    /* These may be NULL. */
    const struct vkd3d_shader_transform_feedback_info *feedback;
    const struct vkd3d_shader_varying_map_info *varying_map;
    const struct vkd3d_shader_spirv_domain_shader_target_info *domain;
};

void spirv_read_target(
        struct shader_context *context, const struct vkd3d_shader_compile_info *info, struct spirv_target *target);

#define SPIRV_HAS_EXTENSION(target, name) ((target)->extensions >> VKD3D_SHADER_SPIRV_EXTENSION_##name & 1)
#define SPIRV_HAS_FEATURE(target, name) (((target)->ext_features & VKD3D_SHADER_EXT_FEATURE_##name) != 0)
