/* Makes Vulkan pipelines from SPIR-V and fixed-function state: whole, or as a library that is linked later. */

#include "pipeline/compiled.h"
#include "trace/trace.h"

#define MAX_DYNAMIC_STATES 16

#define SHADER_PARTS \
    (VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT \
            | VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT \
            | VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT)

struct stages
{
    VkPipelineCreateFlags flags; /* For compiling them. */
    uint32_t count;
    const VkSpecializationInfo *constants;
    VkPipelineShaderStageCreateInfo infos[MAX_PIPELINE_SHADERS];
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo wave_sizes[MAX_PIPELINE_SHADERS];
};

static bool has_stencil(VkFormat format)
{
    return format == VK_FORMAT_D24_UNORM_S8_UINT || format == VK_FORMAT_D32_SFLOAT_S8_UINT;
}

static uint32_t list_dynamic_states(const struct pipeline *pipeline, VkDynamicState *states)
{
    const struct fixed_function *state = pipeline->fixed_function;
    const struct capabilities *caps = &pipeline->device->caps;
    const struct
    {
        VkDynamicState state;
        bool is_dynamic;
    } choices[] = {
            {VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT, true},
            {VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT, true},
            {VK_DYNAMIC_STATE_BLEND_CONSTANTS, true},
            {VK_DYNAMIC_STATE_STENCIL_REFERENCE, true},
            {VK_DYNAMIC_STATE_DEPTH_BOUNDS, caps->features.depthBounds},
            {VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY, !state->is_mesh},
            {VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE, !state->is_mesh},
            {VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE, !state->is_mesh},
            {VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE, state->dynamic_discard},
            {VK_DYNAMIC_STATE_DEPTH_BIAS, state->dynamic_depth_bias},
            {VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE, state->written_aspects & VK_IMAGE_ASPECT_DEPTH_BIT},
            {VK_DYNAMIC_STATE_STENCIL_WRITE_MASK, state->written_aspects & VK_IMAGE_ASPECT_STENCIL_BIT},
            {VK_DYNAMIC_STATE_PATCH_CONTROL_POINTS_EXT, state->dynamic_patch_size},
            {VK_DYNAMIC_STATE_FRAGMENT_SHADING_RATE_KHR, caps->shading_rate_tier},
            {VK_DYNAMIC_STATE_SAMPLE_LOCATIONS_ENABLE_EXT, caps->sample_positions_tier},
            {VK_DYNAMIC_STATE_SAMPLE_LOCATIONS_EXT, caps->sample_positions_tier},
    };
    uint32_t count = 0;

    _Static_assert(ARRAY_SIZE(choices) <= MAX_DYNAMIC_STATES, "Each choice has room.");
    for (size_t i = 0; i < ARRAY_SIZE(choices); ++i)
    {
        if (choices[i].is_dynamic)
            states[count++] = choices[i].state;
    }
    return count;
}

/* Only a draw knows whether there is a shading rate image. */
static VkPipelineCreateFlags graphics_flags(const struct pipeline *pipeline)
{
    bool has_rate_images = pipeline->device->caps.shading_rate_tier >= D3D12_VARIABLE_SHADING_RATE_TIER_2;

    return pipeline->layout->vk_pipeline_flags
            | (has_rate_images ? VK_PIPELINE_CREATE_RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR : 0);
}

/* "parts" is 0 for a whole pipeline. Vulkan passes over the state of the parts that a library lacks. */
static HRESULT create_graphics(const struct pipeline *pipeline, const struct pipeline_variant_key *key,
        VkGraphicsPipelineLibraryFlagsEXT parts, const struct stages *stages, VkPipelineCache vk_cache, VkPipeline *out)
{
    const struct fixed_function *state = pipeline->fixed_function;
    VkPipelineDepthStencilStateCreateInfo depth_stencil = state->depth_stencil;
    VkPipelineMultisampleStateCreateInfo multisample = state->multisample;
    VkPipelineColorBlendStateCreateInfo blend = state->blend;
    uint32_t color_count = device_color_attachment_count(pipeline->device, key->color_count);
    VkDynamicState dynamic_states[MAX_DYNAMIC_STATES];
    VkGraphicsPipelineLibraryCreateInfoEXT library = {
            .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, .flags = parts};
    const VkPipelineRenderingCreateInfo rendering = {
            .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
            .pNext = parts ? &library : NULL,
            .colorAttachmentCount = parts == SHADER_PARTS ? 0 : color_count,
            .pColorAttachmentFormats = key->color_formats,
            .depthAttachmentFormat = key->depth_stencil_format,
            .stencilAttachmentFormat =
                    has_stencil(key->depth_stencil_format) ? key->depth_stencil_format : VK_FORMAT_UNDEFINED,
    };
    const VkPipelineTessellationStateCreateInfo tessellation = {
            .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
            .patchControlPoints = key->patch_control_points,
    };
    const VkPipelineViewportStateCreateInfo viewports = {
            .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO};
    const VkPipelineDynamicStateCreateInfo dynamic = {
            .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
            .dynamicStateCount = list_dynamic_states(pipeline, dynamic_states),
            .pDynamicStates = dynamic_states,
    };
    const VkGraphicsPipelineCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
            .pNext = &rendering,
            .flags = graphics_flags(pipeline) | stages->flags | (parts ? VK_PIPELINE_CREATE_LIBRARY_BIT_KHR : 0),
            .stageCount = stages->count,
            .pStages = stages->infos,
            .pVertexInputState = state->is_mesh ? NULL : &state->vertex_input,
            .pInputAssemblyState = state->is_mesh ? NULL : &state->input_assembly,
            .pTessellationState = key->patch_control_points ? &tessellation : NULL,
            .pViewportState = &viewports,
            .pRasterizationState = &state->rasterization,
            .pMultisampleState = &multisample,
            .pDepthStencilState = &depth_stencil,
            .pColorBlendState = &blend,
            .pDynamicState = &dynamic,
            .layout = pipeline->layout->vk_layout,
    };

    multisample.rasterizationSamples = (VkSampleCountFlagBits)key->sample_count;
    blend.attachmentCount = color_count;
    if (!parts && !key->depth_stencil_format)
        depth_stencil = (VkPipelineDepthStencilStateCreateInfo){.sType = depth_stencil.sType};
    else if (!parts && !rendering.stencilAttachmentFormat)
        depth_stencil.stencilTestEnable = VK_FALSE;
    return DEVICE_CALL(pipeline->device, CreateGraphicsPipelines, vk_cache, 1, &info, NULL, out);
}

static HRESULT create_pipeline(const struct pipeline *pipeline, const struct pipeline_variant_key *key,
        const struct stages *stages, VkPipelineCache vk_cache, VkPipeline *out)
{
    const VkComputePipelineCreateInfo compute = {
            .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
            .flags = pipeline->layout->vk_pipeline_flags | stages->flags,
            .stage = stages->infos[0],
            .layout = pipeline->layout->vk_layout,
    };

    if (!pipeline->fixed_function)
        return DEVICE_CALL(pipeline->device, CreateComputePipelines, vk_cache, 1, &compute, NULL, out);
    if (!key)
        return create_graphics(pipeline, &pipeline->fixed_function->expected, SHADER_PARTS, stages, vk_cache, out);
    return create_graphics(pipeline, key, 0, stages, vk_cache, out);
}

static HRESULT add_stage(struct device *device, struct stages *stages, const struct pipeline_shader *shader)
{
    const VkShaderModuleCreateInfo module = {
            .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
            .codeSize = shader->translation->spirv.size,
            .pCode = shader->translation->spirv.data,
    };
    uint32_t index = stages->count;
    HRESULT hr;

    stages->wave_sizes[index] = (VkPipelineShaderStageRequiredSubgroupSizeCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
            .requiredSubgroupSize = shader->wave_size,
    };
    stages->infos[index] = (VkPipelineShaderStageCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .pNext = shader->wave_size ? &stages->wave_sizes[index] : NULL,
            .flags = shader->vk_flags,
            .stage = shader->vk_stage,
            .pName = "main",
            .pSpecializationInfo = stages->constants,
    };
    if (SUCCEEDED(hr = DEVICE_CALL(device, CreateShaderModule, &module, NULL, &stages->infos[index].module)))
        ++stages->count;
    return hr;
}

static struct bytes read_vk_cache(struct device *device, VkPipelineCache vk_cache)
{
    struct bytes data = {0};

    if (device->vk.GetPipelineCacheData(device->vk_device, vk_cache, &data.size, NULL) == VK_SUCCESS
            && (data.data = malloc(MAX(data.size, 1)))
            && device->vk.GetPipelineCacheData(device->vk_device, vk_cache, &data.size, data.data) == VK_SUCCESS)
        return data;
    free(data.data);
    return (struct bytes){0};
}

static HRESULT create_from_shaders(const struct pipeline *pipeline, const struct pipeline_variant_key *key,
        VkPipelineCreateFlags flags, VkPipelineCache vk_cache, VkPipeline *out)
{
    struct device *device = pipeline->device;
    const float position_scale = key && key->guard_band ? 1.0f / GUARD_BAND : 1.0f;
    const VkSpecializationInfo constants = {1,
            &(VkSpecializationMapEntry){POSITION_SCALE_ID, 0, sizeof(position_scale)}, sizeof(position_scale),
            &position_scale};
    struct stages stages = {
            .flags = flags, .constants = key && pipeline->fixed_function->expected.guard_band ? &constants : NULL};
    HRESULT hr = S_OK;

    for (uint32_t i = 0; i < pipeline->shader_count && SUCCEEDED(hr); ++i)
        hr = add_stage(device, &stages, &pipeline->shaders[i]);
    if (SUCCEEDED(hr))
        hr = create_pipeline(pipeline, key, &stages, vk_cache, out);
    for (uint32_t i = 0; i < stages.count; ++i)
        device->vk.DestroyShaderModule(device->vk_device, stages.infos[i].module, NULL);
    return hr;
}

VkPipeline driver_recall(const struct pipeline *pipeline, const struct pipeline_variant_key *key)
{
    uint64_t start = trace_begin(pipeline->device);
    VkPipeline found = VK_NULL_HANDLE;

    if (pipeline->device->caps.features13.pipelineCreationCacheControl)
        create_from_shaders(
                pipeline, key, VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT, VK_NULL_HANDLE, &found);
    trace_end(pipeline->device, start, "Look for a pipeline in the driver's cache");
    return found;
}

/* Each pipeline has a Vulkan cache of its own, so that its data can be stored, shared and dropped by itself. */
HRESULT driver_compile(const struct pipeline *pipeline, const struct pipeline_variant_key *key, struct bytes known,
        struct bytes *learnt, VkPipeline *out)
{
    const VkPipelineCacheCreateInfo cache_info = {
            .sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
            .initialDataSize = known.size,
            .pInitialData = known.data,
    };
    struct device *device = pipeline->device;
    VkPipelineCache vk_cache = VK_NULL_HANDLE;
    uint64_t start = trace_begin(device);
    HRESULT hr;

    if ((known.size || learnt) && FAILED(DEVICE_CALL(device, CreatePipelineCache, &cache_info, NULL, &vk_cache)))
        vk_cache = VK_NULL_HANDLE;
    hr = create_from_shaders(pipeline, key, 0, vk_cache, out);
    if (learnt)
        *learnt = SUCCEEDED(hr) && vk_cache ? read_vk_cache(device, vk_cache) : (struct bytes){0};

    device->vk.DestroyPipelineCache(device->vk_device, vk_cache, NULL);
    trace_end(device, start, known.size ? "Load a pipeline" : "Compile a pipeline");
    return hr;
}

HRESULT driver_link(struct pipeline *pipeline, const struct pipeline_variant_key *key, VkPipeline *out)
{
    VkPipeline libraries[] = {pipeline->vk_library, VK_NULL_HANDLE};
    const VkPipelineLibraryCreateInfoKHR parts = {
            .sType = VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
            .libraryCount = ARRAY_SIZE(libraries),
            .pLibraries = libraries,
    };
    const VkGraphicsPipelineCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
            .pNext = &parts,
            .flags = graphics_flags(pipeline),
            .layout = pipeline->layout->vk_layout,
    };
    struct device *device = pipeline->device;
    HRESULT hr;

    /* The sample count is built into the shaders' library. */
    if (key->sample_count != pipeline->fixed_function->expected.sample_count)
        return driver_compile(pipeline, key, (struct bytes){0}, NULL, out);
    if (!HEAP_VECTOR_RESERVE(&pipeline->output_libraries, (size_t)pipeline->output_libraries.count + 1))
        return E_OUTOFMEMORY;
    if (FAILED(hr = create_graphics(pipeline, key, VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT,
                       &(struct stages){0}, VK_NULL_HANDLE, &libraries[1])))
        return hr;
    if (SUCCEEDED(hr = DEVICE_CALL(device, CreateGraphicsPipelines, VK_NULL_HANDLE, 1, &info, NULL, out)))
        pipeline->output_libraries.items[pipeline->output_libraries.count++] = libraries[1];
    else
        device->vk.DestroyPipeline(device->vk_device, libraries[1], NULL);
    return hr;
}
