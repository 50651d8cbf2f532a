/* Translates the fixed-function state between the input layout and the output merger, and joins the three. */

#include "com/invalid.h"
#include "pipeline/fixed_function.h"

#define WIDE_LINE_WIDTH 1.4f

/* Draws choose any topology of the same class. */
static const VkPrimitiveTopology topology_classes[] = {
        [D3D12_PRIMITIVE_TOPOLOGY_TYPE_POINT] = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
        [D3D12_PRIMITIVE_TOPOLOGY_TYPE_LINE] = VK_PRIMITIVE_TOPOLOGY_LINE_LIST,
        [D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE] = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
        [D3D12_PRIMITIVE_TOPOLOGY_TYPE_PATCH] = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST,
};

static const VkCullModeFlags cull_modes[] = {
        [D3D12_CULL_MODE_NONE] = VK_CULL_MODE_NONE,
        [D3D12_CULL_MODE_FRONT] = VK_CULL_MODE_FRONT_BIT,
        [D3D12_CULL_MODE_BACK] = VK_CULL_MODE_BACK_BIT,
};

static D3D12_PRIMITIVE_TOPOLOGY_TYPE geometry_input_type(D3D_PRIMITIVE primitive)
{
    if (primitive == D3D_PRIMITIVE_POINT)
        return D3D12_PRIMITIVE_TOPOLOGY_TYPE_POINT;
    if (primitive == D3D_PRIMITIVE_LINE || primitive == D3D_PRIMITIVE_LINE_ADJ)
        return D3D12_PRIMITIVE_TOPOLOGY_TYPE_LINE;
    if (primitive == D3D_PRIMITIVE_TRIANGLE || primitive == D3D_PRIMITIVE_TRIANGLE_ADJ)
        return D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE;
    return D3D12_PRIMITIVE_TOPOLOGY_TYPE_PATCH;
}

static bool has_adjacency(D3D_PRIMITIVE primitive)
{
    return primitive == D3D_PRIMITIVE_LINE_ADJ || primitive == D3D_PRIMITIVE_TRIANGLE_ADJ;
}

static D3D12_PRIMITIVE_TOPOLOGY_TYPE tessellator_output_type(const struct vkd3d_shader_ext_summary *hull)
{
    if (hull->tessellator_output == VKD3D_SHADER_TESSELLATOR_OUTPUT_POINT)
        return D3D12_PRIMITIVE_TOPOLOGY_TYPE_POINT;
    return hull->tessellator_output == VKD3D_SHADER_TESSELLATOR_OUTPUT_LINE ? D3D12_PRIMITIVE_TOPOLOGY_TYPE_LINE
                                                                            : D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE;
}

static HRESULT init_primitives(struct fixed_function *state, const struct shader_set *shaders)
{
    const struct vkd3d_shader_ext_summary *hull = shader_set_summary(shaders, STAGE_HULL);
    const struct vkd3d_shader_ext_summary *geometry = shader_set_summary(shaders, STAGE_GEOMETRY);
    D3D12_PRIMITIVE_TOPOLOGY_TYPE type = hull ? D3D12_PRIMITIVE_TOPOLOGY_TYPE_PATCH : shaders->desc->topology_type;

    state->topology_type = type;
    state->input_assembly.sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO;
    state->input_assembly.topology = topology_classes[type];
    if (hull)
    {
        state->expected.patch_control_points = MAX(hull->input_vertex_count, 1);
        state->dynamic_patch_size = shaders->device->caps.dynamic_state2.extendedDynamicState2PatchControlPoints;
        type = tessellator_output_type(hull);
    }
    if (geometry
            && (geometry_input_type(geometry->input_primitive) != type
                    || (hull && has_adjacency(geometry->input_primitive))))
        return INVALID("The geometry shader takes other primitives than %s gives.",
                hull ? "the tessellator" : "PrimitiveTopologyType");
    return S_OK;
}

static HRESULT init_stream_output(
        const struct device *device, struct fixed_function *state, const D3D12_STREAM_OUTPUT_DESC *output)
{
    if (!output->NumEntries)
        return S_OK;
    if (!device->caps.transform_feedback.transformFeedback)
    {
        LOG_FIXME("The driver lacks transformFeedback.");
        return E_NOTIMPL;
    }
    /* The compiler gives only the first stream a position and varyings. */
    if (output->RasterizedStream && output->RasterizedStream != D3D12_SO_NO_RASTERIZED_STREAM)
    {
        LOG_FIXME("RasterizedStream is %u, but only stream 0 can be rasterised.", output->RasterizedStream);
        return E_NOTIMPL;
    }
    for (unsigned int i = 0; i < output->NumEntries; ++i)
        state->stream_output_mask |= 1u << output->pSODeclaration[i].OutputSlot;
    return S_OK;
}

static void init_rasterizer(const struct device *device, struct fixed_function *state, const struct pipeline_desc *desc)
{
    const D3D12_RASTERIZER_DESC2 *wanted = &desc->rasterizer;
    bool has_clip_control = device->caps.depth_clip.depthClipEnable;

    state->dynamic_depth_bias = desc->flags & D3D12_PIPELINE_STATE_FLAG_DYNAMIC_DEPTH_BIAS;
    /* Lavapipe would take it to have no colour attachments; see device_color_attachment_count(). */
    state->dynamic_discard =
            !pipeline_desc_rasterizes(desc) && device->caps.properties12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE;
    /* Direct3D always clamps depth to the viewport. Without the extension, clamping in Vulkan turns clipping off. */
    state->rasterization = (VkPipelineRasterizationStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
            .depthClampEnable = has_clip_control || !wanted->DepthClipEnable,
            .rasterizerDiscardEnable = !pipeline_desc_rasterizes(desc),
            .polygonMode = wanted->FillMode == D3D12_FILL_MODE_WIREFRAME ? VK_POLYGON_MODE_LINE : VK_POLYGON_MODE_FILL,
            .cullMode = cull_modes[wanted->CullMode],
            .frontFace = wanted->FrontCounterClockwise ? VK_FRONT_FACE_COUNTER_CLOCKWISE : VK_FRONT_FACE_CLOCKWISE,
            .depthBiasEnable =
                    state->dynamic_depth_bias || wanted->DepthBias != 0.0f || wanted->SlopeScaledDepthBias != 0.0f,
            .depthBiasConstantFactor = wanted->DepthBias,
            .depthBiasClamp = wanted->DepthBiasClamp,
            .depthBiasSlopeFactor = wanted->SlopeScaledDepthBias,
            .lineWidth = 1.0f,
    };
    if (has_clip_control)
    {
        state->depth_clip.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_DEPTH_CLIP_STATE_CREATE_INFO_EXT;
        state->depth_clip.depthClipEnable = !!wanted->DepthClipEnable;
        vulkan_chain(&state->rasterization, &state->depth_clip);
    }
    /* Without this, a driver may double the bias. */
    if (state->rasterization.depthBiasEnable && device->caps.depth_bias_control.depthBiasExact)
    {
        state->bias_representation.sType = VK_STRUCTURE_TYPE_DEPTH_BIAS_REPRESENTATION_INFO_EXT;
        state->bias_representation.depthBiasExact = VK_TRUE;
        vulkan_chain(&state->rasterization, &state->bias_representation);
    }
}

static D3D12_PRIMITIVE_TOPOLOGY_TYPE rasterized_type(const struct shader_set *shaders)
{
    const struct vkd3d_shader_ext_summary *hull = shader_set_summary(shaders, STAGE_HULL);
    const struct vkd3d_shader_ext_summary *last = shader_set_summary(shaders, STAGE_GEOMETRY);

    if (!last && !(last = shader_set_summary(shaders, STAGE_MESH)))
        return hull ? tessellator_output_type(hull) : shaders->desc->topology_type;
    if (last->output_topology == D3D_PRIMITIVE_TOPOLOGY_POINTLIST)
        return D3D12_PRIMITIVE_TOPOLOGY_TYPE_POINT;
    return last->output_topology <= D3D_PRIMITIVE_TOPOLOGY_LINESTRIP ? D3D12_PRIMITIVE_TOPOLOGY_TYPE_LINE
                                                                     : D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE;
}

/* A mode that the driver lacks leaves its default lines. */
static void init_lines(
        const struct capabilities *caps, struct fixed_function *state, D3D12_LINE_RASTERIZATION_MODE mode)
{
    const VkPhysicalDeviceLineRasterizationFeaturesEXT *features = &caps->line_rasterization;
    /* Vulkan allows these only with quadrilaterals. */
    bool needs_samples = state->multisample.sampleShadingEnable || state->multisample.alphaToCoverageEnable;
    const struct
    {
        VkLineRasterizationModeEXT vk_mode;
        bool works;
    } modes[] = {
            [D3D12_LINE_RASTERIZATION_MODE_ALIASED] = {VK_LINE_RASTERIZATION_MODE_BRESENHAM_EXT,
                    features->bresenhamLines && !needs_samples},
            [D3D12_LINE_RASTERIZATION_MODE_ALPHA_ANTIALIASED] = {VK_LINE_RASTERIZATION_MODE_RECTANGULAR_SMOOTH_EXT,
                    features->smoothLines && !needs_samples},
            [D3D12_LINE_RASTERIZATION_MODE_QUADRILATERAL_WIDE] = {VK_LINE_RASTERIZATION_MODE_RECTANGULAR_EXT,
                    features->rectangularLines},
            [D3D12_LINE_RASTERIZATION_MODE_QUADRILATERAL_NARROW] = {VK_LINE_RASTERIZATION_MODE_RECTANGULAR_EXT,
                    features->rectangularLines},
    };

    if (mode == D3D12_LINE_RASTERIZATION_MODE_QUADRILATERAL_WIDE && caps->features.wideLines)
        state->rasterization.lineWidth = WIDE_LINE_WIDTH;
    if (!modes[mode].works)
        return;
    state->lines.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO_EXT;
    state->lines.lineRasterizationMode = modes[mode].vk_mode;
    vulkan_chain(&state->rasterization, &state->lines);
}

/* Conservative rasterisation is only for solid triangles. */
static HRESULT init_coverage_rules(struct fixed_function *state, const struct shader_set *shaders)
{
    const D3D12_RASTERIZER_DESC2 *wanted = &shaders->desc->rasterizer;
    D3D12_PRIMITIVE_TOPOLOGY_TYPE type = rasterized_type(shaders);
    const struct capabilities *caps = &shaders->device->caps;

    if (wanted->ConservativeRaster && !caps->conservative_tier)
        return INVALID("ConservativeRaster is on, but the driver lacks VK_EXT_conservative_rasterization.");

    if (type == D3D12_PRIMITIVE_TOPOLOGY_TYPE_LINE || wanted->FillMode == D3D12_FILL_MODE_WIREFRAME)
    {
        init_lines(caps, state, wanted->LineRasterizationMode);
    }
    else if (type == D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE && wanted->ConservativeRaster)
    {
        state->conservative.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_CONSERVATIVE_STATE_CREATE_INFO_EXT;
        state->conservative.conservativeRasterizationMode = VK_CONSERVATIVE_RASTERIZATION_MODE_OVERESTIMATE_EXT;
        vulkan_chain(&state->rasterization, &state->conservative);
    }
    return S_OK;
}

static HRESULT init_multisample(struct fixed_function *state, const struct shader_set *shaders)
{
    const VkPhysicalDeviceLimits *limits = &shaders->device->caps.properties.limits;
    const struct vkd3d_shader_ext_summary *pixel = shader_set_summary(shaders, STAGE_PIXEL);
    const struct pipeline_desc *desc = shaders->desc;
    uint32_t forced = desc->rasterizer.ForcedSampleCount, count = desc->samples.Count;
    bool has_targets = state->expected.color_count || state->uses_depth_stencil;

    if (!(count
                & (limits->framebufferColorSampleCounts | limits->framebufferDepthSampleCounts
                        | limits->framebufferNoAttachmentsSampleCounts)))
        return INVALID("SampleDesc.Count is %u, which the driver lacks.", count);
    /* Vulkan rasterises at the targets' rate, if there are any. */
    if (!has_targets && (forced & limits->framebufferNoAttachmentsSampleCounts))
        count = forced;
    else if (forced && forced != count)
        LOG_FIXME("ForcedSampleCount is %u, but the driver can only rasterise with %u samples here.", forced, count);

    state->sample_mask = desc->sample_mask;
    state->expected.sample_count = state->pixel_shader.sample_count = count;
    state->multisample = (VkPipelineMultisampleStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
            .rasterizationSamples = (VkSampleCountFlagBits)count,
            .sampleShadingEnable = pixel && pixel->runs_per_sample,
            .minSampleShading = 1.0f,
            .pSampleMask = &state->sample_mask,
            /* A shader that writes its own coverage overrides this. */
            .alphaToCoverageEnable = desc->blend.AlphaToCoverageEnable && pixel
                    && vkd3d_shader_find_signature_element(&pixel->outputs, "SV_Target", 0, 0)
                    && !vkd3d_shader_find_signature_element(&pixel->outputs, "SV_Coverage", 0, 0),
    };
    return S_OK;
}

static bool exports_depth_or_stencil(const struct vkd3d_shader_ext_summary *pixel)
{
    for (unsigned int i = 0; pixel && i < pixel->outputs.element_count; ++i)
    {
        enum vkd3d_shader_sysval_semantic value = pixel->outputs.elements[i].sysval_semantic;

        if (value != VKD3D_SHADER_SV_TARGET && value != VKD3D_SHADER_SV_COVERAGE)
            return true;
    }
    return false;
}

/* Depth must equal that of states without a band, and stream output must have the true positions. */
static bool needs_guard_band(const struct fixed_function *state, const struct shader_set *shaders)
{
    const struct vkd3d_shader_ext_summary *pixel = shader_set_summary(shaders, STAGE_PIXEL);

    return shaders->device->caps.properties12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE && pixel && pixel->uses_waves
            && !state->uses_depth_stencil && !state->stream_output_mask
            && rasterized_type(shaders) == D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE;
}

HRESULT fixed_function_init(struct fixed_function *state, const struct shader_set *shaders)
{
    HRESULT hr;

    state->is_mesh = pipeline_desc_has_stage(shaders->desc, STAGE_MESH);
    state->shades_every_pixel = exports_depth_or_stencil(shader_set_summary(shaders, STAGE_PIXEL));
    if (!state->is_mesh
            && (FAILED(hr = vertex_input_init(state, shaders)) || FAILED(hr = init_primitives(state, shaders))))
        return hr;
    init_rasterizer(shaders->device, state, shaders->desc);
    if (FAILED(hr = init_stream_output(shaders->device, state, &shaders->desc->stream_output))
            || FAILED(hr = output_merger_init(state, shaders)) || FAILED(hr = init_multisample(state, shaders)))
        return hr;
    state->expected.guard_band = state->pixel_shader.guard_band = needs_guard_band(state, shaders) ? GUARD_BAND : 0;
    return init_coverage_rules(state, shaders);
}
