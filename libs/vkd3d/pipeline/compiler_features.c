/* Declares to the shader compiler what the driver has. */

#include "pipeline/compiler_features.h"

static uint32_t flag_if(bool condition, uint32_t flag)
{
    return condition ? flag : 0;
}

static void add_extension(struct compiler_features *features, bool present, enum vkd3d_shader_spirv_extension extension)
{
    if (present)
        features->extensions[features->extension_count++] = extension;
}

void compiler_features_init(struct compiler_features *features, const struct capabilities *caps)
{
    const VkPhysicalDeviceFeatures *core = &caps->features;

    *features = (struct compiler_features){
            .options =
                    {
                            {VKD3D_SHADER_COMPILE_OPTION_API_VERSION, VKD3D_SHADER_API_VERSION_2_0},
                            {VKD3D_SHADER_COMPILE_OPTION_STRIP_DEBUG, true},
                            {VKD3D_SHADER_COMPILE_OPTION_TYPED_UAV,
                                    flag_if(core->shaderStorageImageReadWithoutFormat,
                                            VKD3D_SHADER_COMPILE_OPTION_TYPED_UAV_READ_FORMAT_UNKNOWN)},
                            {VKD3D_SHADER_COMPILE_OPTION_WRITE_TESS_GEOM_POINT_SIZE,
                                    core->shaderTessellationAndGeometryPointSize},
                            {VKD3D_SHADER_COMPILE_OPTION_FEATURE,
                                    flag_if(core->shaderInt64, VKD3D_SHADER_COMPILE_OPTION_FEATURE_INT64)
                                            | flag_if(
                                                    core->shaderFloat64, VKD3D_SHADER_COMPILE_OPTION_FEATURE_FLOAT64)},
                    },
            .ext_features = VKD3D_SHADER_EXT_FEATURE_BUFFER_ADDRESS
                    | flag_if(core->shaderSampledImageArrayDynamicIndexing,
                            VKD3D_SHADER_EXT_FEATURE_SAMPLED_IMAGE_INDEXING)
                    | flag_if(core->shaderStorageImageArrayDynamicIndexing,
                            VKD3D_SHADER_EXT_FEATURE_STORAGE_IMAGE_INDEXING)
                    | flag_if(core->shaderUniformBufferArrayDynamicIndexing,
                            VKD3D_SHADER_EXT_FEATURE_UNIFORM_BUFFER_INDEXING)
                    | flag_if(core->shaderResourceResidency, VKD3D_SHADER_EXT_FEATURE_RESIDENCY)
                    | flag_if(core->shaderResourceMinLod, VKD3D_SHADER_EXT_FEATURE_MIN_LOD)
                    | flag_if(caps->transform_feedback.geometryStreams, VKD3D_SHADER_EXT_FEATURE_GEOMETRY_STREAMS),
    };

    add_extension(features, caps->features13.shaderDemoteToHelperInvocation,
            VKD3D_SHADER_SPIRV_EXTENSION_EXT_DEMOTE_TO_HELPER_INVOCATION);
    add_extension(features, caps->features12.descriptorIndexing, VKD3D_SHADER_SPIRV_EXTENSION_EXT_DESCRIPTOR_INDEXING);
    add_extension(features, caps->has.EXT_shader_stencil_export, VKD3D_SHADER_SPIRV_EXTENSION_EXT_STENCIL_EXPORT);
    add_extension(
            features, caps->has.EXT_shader_viewport_index_layer, VKD3D_SHADER_SPIRV_EXTENSION_EXT_VIEWPORT_INDEX_LAYER);
    add_extension(features, caps->interlock.fragmentShaderPixelInterlock,
            VKD3D_SHADER_SPIRV_EXTENSION_EXT_FRAGMENT_SHADER_INTERLOCK);
}
