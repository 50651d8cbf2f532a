/* Compiles the runtime's own shaders, from HLSL straight to SPIR-V, and makes their pipelines. */

#include "meta/pipeline.h"

#include "meta/shaders.h"
#include "vkd3d-common/log.h"
#include "vkd3d_shader.h"

static HRESULT create_layouts(struct device *device, struct meta_pipeline *pipeline)
{
    VkDescriptorSetLayoutBinding bindings[META_KERNEL_BUFFER_COUNT];
    const VkDescriptorSetLayoutCreateInfo set_info = {
            .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
            .bindingCount = pipeline->inputs.descriptor_count,
            .pBindings = bindings,
    };
    const VkPipelineLayoutCreateInfo layout_info = {
            .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
            .setLayoutCount = 1,
            .pSetLayouts = &pipeline->vk_set_layout,
            .pushConstantRangeCount = 1,
            .pPushConstantRanges = &(VkPushConstantRange){pipeline->inputs.stage, 0, pipeline->inputs.constants_size},
    };
    HRESULT hr;

    for (uint32_t i = 0; i < set_info.bindingCount; ++i)
        bindings[i] =
                (VkDescriptorSetLayoutBinding){i, pipeline->inputs.descriptor_type, 1, pipeline->inputs.stage, NULL};

    if (FAILED(hr = DEVICE_CALL(device, CreateDescriptorSetLayout, &set_info, NULL, &pipeline->vk_set_layout)))
        return hr;
    return DEVICE_CALL(device, CreatePipelineLayout, &layout_info, NULL, &pipeline->vk_layout);
}

static const char *profile_of(VkShaderStageFlagBits stage)
{
    if (stage == VK_SHADER_STAGE_COMPUTE_BIT)
        return "cs_5_0";
    return stage == VK_SHADER_STAGE_VERTEX_BIT ? "vs_5_0" : "ps_5_0";
}

static struct vkd3d_shader_resource_binding describe_binding(VkDescriptorType type, uint32_t index)
{
    bool is_sampled = type == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    bool is_image = is_sampled || type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;

    return (struct vkd3d_shader_resource_binding){
            .type = is_sampled ? VKD3D_SHADER_DESCRIPTOR_TYPE_SRV : VKD3D_SHADER_DESCRIPTOR_TYPE_UAV,
            .register_index = index,
            .shader_visibility = is_sampled ? VKD3D_SHADER_VISIBILITY_PIXEL : VKD3D_SHADER_VISIBILITY_COMPUTE,
            .flags = is_image ? VKD3D_SHADER_BINDING_FLAG_IMAGE : VKD3D_SHADER_BINDING_FLAG_BUFFER,
            .binding = {.binding = index, .count = 1},
    };
}

static HRESULT compile(const struct meta_source *source, struct vkd3d_shader_code *spirv)
{
    const struct meta_interface *inputs = &source->inputs;
    const struct vkd3d_shader_compile_option options[] = {
            {VKD3D_SHADER_COMPILE_OPTION_API_VERSION, VKD3D_SHADER_API_VERSION_2_0},
            {VKD3D_SHADER_COMPILE_OPTION_BUFFER_UAV,
                    inputs->descriptor_type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
                            ? VKD3D_SHADER_COMPILE_OPTION_BUFFER_UAV_STORAGE_BUFFER
                            : VKD3D_SHADER_COMPILE_OPTION_BUFFER_UAV_STORAGE_TEXEL_BUFFER},
    };
    struct vkd3d_shader_resource_binding bindings[META_KERNEL_BUFFER_COUNT];
    const struct vkd3d_shader_push_constant_buffer constants = {
            .shader_visibility = describe_binding(inputs->descriptor_type, 0).shader_visibility,
            .size = inputs->constants_size,
    };
    const struct vkd3d_shader_interface_info interface_info = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_INTERFACE_INFO,
            .bindings = bindings,
            .binding_count = inputs->descriptor_count,
            .push_constant_buffers = &constants,
            .push_constant_buffer_count = constants.size ? 1 : 0,
    };
    const struct vkd3d_shader_hlsl_source_info hlsl_info = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO,
            .next = &interface_info,
            .entry_point = "main",
            .profile = profile_of(inputs->stage),
    };
    const struct vkd3d_shader_compile_info info = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .next = &hlsl_info,
            .source = {source->hlsl, strlen(source->hlsl)},
            .source_type = VKD3D_SHADER_SOURCE_HLSL,
            .target_type = VKD3D_SHADER_TARGET_SPIRV_BINARY,
            .options = options,
            .option_count = ARRAY_SIZE(options),
            .log_level = VKD3D_SHADER_LOG_ERROR,
            .source_name = source->name,
    };
    char *messages = NULL;
    int result;

    for (uint32_t i = 0; i < inputs->descriptor_count; ++i)
        bindings[i] = describe_binding(inputs->descriptor_type, i);

    if ((result = vkd3d_shader_compile(&info, spirv, &messages)) < 0)
        LOG_ERROR("The internal shader \"%s\" didn't compile: %s", source->name, messages ? messages : "no message");
    vkd3d_shader_free_messages(messages);

    if (result == VKD3D_ERROR_OUT_OF_MEMORY)
        return E_OUTOFMEMORY;
    return result < 0 ? E_FAIL : S_OK;
}

static HRESULT create_stage(
        struct device *device, const struct meta_source *source, VkPipelineShaderStageCreateInfo *stage)
{
    VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO};
    struct vkd3d_shader_code spirv;
    HRESULT hr;

    if (FAILED(hr = compile(source, &spirv)))
        return hr;

    info.codeSize = spirv.size;
    info.pCode = spirv.code;
    stage->sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
    stage->stage = source->inputs.stage;
    stage->pName = "main";
    hr = DEVICE_CALL(device, CreateShaderModule, &info, NULL, &stage->module);
    vkd3d_shader_free_shader_code(&spirv);
    return hr;
}

static HRESULT create_compute_pipeline(
        struct device *device, const VkPipelineShaderStageCreateInfo *stage, struct meta_pipeline *pipeline)
{
    const VkComputePipelineCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
            .stage = *stage,
            .layout = pipeline->vk_layout,
    };

    return DEVICE_CALL(device, CreateComputePipelines, VK_NULL_HANDLE, 1, &info, NULL, &pipeline->vk_pipeline);
}

static HRESULT create_copy_pipeline(struct device *device, enum meta_shader shader, const struct meta_target *target,
        const VkPipelineShaderStageCreateInfo *stages, struct meta_pipeline *pipeline)
{
    static const VkDynamicState dynamic_states[] = {
            VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR, VK_DYNAMIC_STATE_STENCIL_WRITE_MASK};
    static const VkStencilOpState set_bits = {
            .passOp = VK_STENCIL_OP_REPLACE, .compareOp = VK_COMPARE_OP_ALWAYS, .reference = UINT8_MAX};
    bool to_depth = shader == META_COPY_TO_DEPTH || shader == META_RESOLVE_TO_DEPTH;
    bool to_stencil = shader == META_COPY_TO_STENCIL || shader == META_RESOLVE_TO_STENCIL;
    bool to_color = !to_depth && !to_stencil;
    const VkPipelineRenderingCreateInfo rendering = {
            .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
            .colorAttachmentCount = device_color_attachment_count(device, to_color),
            .pColorAttachmentFormats = &(VkFormat){to_color ? target->vk_format : VK_FORMAT_UNDEFINED},
            .depthAttachmentFormat = to_depth ? target->vk_format : VK_FORMAT_UNDEFINED,
            .stencilAttachmentFormat = to_stencil ? target->vk_format : VK_FORMAT_UNDEFINED,
    };
    const VkPipelineVertexInputStateCreateInfo vertex_input = {
            .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
    };
    const VkPipelineInputAssemblyStateCreateInfo input_assembly = {
            .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
            .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
    };
    const VkPipelineViewportStateCreateInfo viewport = {
            .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
            .viewportCount = 1,
            .scissorCount = 1,
    };
    const VkPipelineRasterizationStateCreateInfo rasterization = {
            .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
            .lineWidth = 1.0f,
    };
    const VkPipelineMultisampleStateCreateInfo multisample = {
            .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
            .rasterizationSamples = target->sample_count,
    };
    const VkPipelineDepthStencilStateCreateInfo depth_stencil = {
            .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
            .depthTestEnable = to_depth,
            .depthWriteEnable = to_depth,
            .depthCompareOp = VK_COMPARE_OP_ALWAYS,
            .stencilTestEnable = to_stencil,
            .front = set_bits,
            .back = set_bits,
    };
    const VkPipelineColorBlendStateCreateInfo blend = {
            .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
            .attachmentCount = rendering.colorAttachmentCount,
            .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL},
    };
    const VkPipelineDynamicStateCreateInfo dynamic = {
            .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
            .dynamicStateCount = ARRAY_SIZE(dynamic_states),
            .pDynamicStates = dynamic_states,
    };
    const VkGraphicsPipelineCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
            .pNext = &rendering,
            .stageCount = 2,
            .pStages = stages,
            .pVertexInputState = &vertex_input,
            .pInputAssemblyState = &input_assembly,
            .pViewportState = &viewport,
            .pRasterizationState = &rasterization,
            .pMultisampleState = &multisample,
            .pDepthStencilState = &depth_stencil,
            .pColorBlendState = &blend,
            .pDynamicState = &dynamic,
            .layout = pipeline->vk_layout,
    };

    return DEVICE_CALL(device, CreateGraphicsPipelines, VK_NULL_HANDLE, 1, &info, NULL, &pipeline->vk_pipeline);
}

HRESULT meta_pipeline_init(struct device *device, enum meta_shader shader, const struct meta_target *target,
        struct meta_pipeline *pipeline)
{
    VkPipelineShaderStageCreateInfo stages[2] = {0};
    HRESULT hr;

    pipeline->inputs = meta_sources[shader].inputs;
    pipeline->bind_point = target ? VK_PIPELINE_BIND_POINT_GRAPHICS : VK_PIPELINE_BIND_POINT_COMPUTE;

    if (SUCCEEDED(hr = create_layouts(device, pipeline))
            && SUCCEEDED(hr = create_stage(device, &meta_sources[shader], &stages[0])))
    {
        if (!target)
            hr = create_compute_pipeline(device, &stages[0], pipeline);
        else if (SUCCEEDED(hr = create_stage(device, &meta_vertex_source, &stages[1])))
            hr = create_copy_pipeline(device, shader, target, stages, pipeline);
    }

    for (size_t i = 0; i < ARRAY_SIZE(stages); ++i)
        device->vk.DestroyShaderModule(device->vk_device, stages[i].module, NULL);
    if (FAILED(hr))
        meta_pipeline_cleanup(device, pipeline);
    return hr;
}

void meta_pipeline_cleanup(struct device *device, struct meta_pipeline *pipeline)
{
    device->vk.DestroyPipeline(device->vk_device, pipeline->vk_pipeline, NULL);
    device->vk.DestroyPipelineLayout(device->vk_device, pipeline->vk_layout, NULL);
    device->vk.DestroyDescriptorSetLayout(device->vk_device, pipeline->vk_set_layout, NULL);
    *pipeline = (struct meta_pipeline){0};
}
