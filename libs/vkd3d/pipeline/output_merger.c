/* Translates the depth, stencil and blend state, and the formats of the targets. */

#include "com/invalid.h"
#include "binding/sampler.h"
#include "pipeline/fixed_function.h"

static const VkBlendFactor blend_factors[] = {
        [D3D12_BLEND_ZERO] = VK_BLEND_FACTOR_ZERO,
        [D3D12_BLEND_ONE] = VK_BLEND_FACTOR_ONE,
        [D3D12_BLEND_SRC_COLOR] = VK_BLEND_FACTOR_SRC_COLOR,
        [D3D12_BLEND_INV_SRC_COLOR] = VK_BLEND_FACTOR_ONE_MINUS_SRC_COLOR,
        [D3D12_BLEND_SRC_ALPHA] = VK_BLEND_FACTOR_SRC_ALPHA,
        [D3D12_BLEND_INV_SRC_ALPHA] = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        [D3D12_BLEND_DEST_ALPHA] = VK_BLEND_FACTOR_DST_ALPHA,
        [D3D12_BLEND_INV_DEST_ALPHA] = VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA,
        [D3D12_BLEND_DEST_COLOR] = VK_BLEND_FACTOR_DST_COLOR,
        [D3D12_BLEND_INV_DEST_COLOR] = VK_BLEND_FACTOR_ONE_MINUS_DST_COLOR,
        [D3D12_BLEND_SRC_ALPHA_SAT] = VK_BLEND_FACTOR_SRC_ALPHA_SATURATE,
        [D3D12_BLEND_BLEND_FACTOR] = VK_BLEND_FACTOR_CONSTANT_COLOR,
        [D3D12_BLEND_INV_BLEND_FACTOR] = VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_COLOR,
        [D3D12_BLEND_SRC1_COLOR] = VK_BLEND_FACTOR_SRC1_COLOR,
        [D3D12_BLEND_INV_SRC1_COLOR] = VK_BLEND_FACTOR_ONE_MINUS_SRC1_COLOR,
        [D3D12_BLEND_SRC1_ALPHA] = VK_BLEND_FACTOR_SRC1_ALPHA,
        [D3D12_BLEND_INV_SRC1_ALPHA] = VK_BLEND_FACTOR_ONE_MINUS_SRC1_ALPHA,
        [D3D12_BLEND_ALPHA_FACTOR] = VK_BLEND_FACTOR_CONSTANT_ALPHA,
        [D3D12_BLEND_INV_ALPHA_FACTOR] = VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_ALPHA,
};

/* The factors that change where a format has no alpha, which then counts as 1, and where it keeps alpha in red. */
static const D3D12_BLEND opaque_factors[ARRAY_SIZE(blend_factors)] = {
        [D3D12_BLEND_DEST_ALPHA] = D3D12_BLEND_ONE,
        [D3D12_BLEND_INV_DEST_ALPHA] = D3D12_BLEND_ZERO,
        [D3D12_BLEND_SRC_ALPHA_SAT] = D3D12_BLEND_ZERO,
};

static const D3D12_BLEND alpha_in_red_factors[ARRAY_SIZE(blend_factors)] = {
        [D3D12_BLEND_DEST_ALPHA] = D3D12_BLEND_DEST_COLOR,
        [D3D12_BLEND_INV_DEST_ALPHA] = D3D12_BLEND_INV_DEST_COLOR,
        [D3D12_BLEND_SRC_ALPHA_SAT] = D3D12_BLEND_ONE,
        [D3D12_BLEND_BLEND_FACTOR] = D3D12_BLEND_ALPHA_FACTOR,
        [D3D12_BLEND_INV_BLEND_FACTOR] = D3D12_BLEND_INV_ALPHA_FACTOR,
};

static const VkLogicOp logic_ops[] = {
        [D3D12_LOGIC_OP_CLEAR] = VK_LOGIC_OP_CLEAR,
        [D3D12_LOGIC_OP_SET] = VK_LOGIC_OP_SET,
        [D3D12_LOGIC_OP_COPY] = VK_LOGIC_OP_COPY,
        [D3D12_LOGIC_OP_COPY_INVERTED] = VK_LOGIC_OP_COPY_INVERTED,
        [D3D12_LOGIC_OP_NOOP] = VK_LOGIC_OP_NO_OP,
        [D3D12_LOGIC_OP_INVERT] = VK_LOGIC_OP_INVERT,
        [D3D12_LOGIC_OP_AND] = VK_LOGIC_OP_AND,
        [D3D12_LOGIC_OP_NAND] = VK_LOGIC_OP_NAND,
        [D3D12_LOGIC_OP_OR] = VK_LOGIC_OP_OR,
        [D3D12_LOGIC_OP_NOR] = VK_LOGIC_OP_NOR,
        [D3D12_LOGIC_OP_XOR] = VK_LOGIC_OP_XOR,
        [D3D12_LOGIC_OP_EQUIV] = VK_LOGIC_OP_EQUIVALENT,
        [D3D12_LOGIC_OP_AND_REVERSE] = VK_LOGIC_OP_AND_REVERSE,
        [D3D12_LOGIC_OP_AND_INVERTED] = VK_LOGIC_OP_AND_INVERTED,
        [D3D12_LOGIC_OP_OR_REVERSE] = VK_LOGIC_OP_OR_REVERSE,
        [D3D12_LOGIC_OP_OR_INVERTED] = VK_LOGIC_OP_OR_INVERTED,
};

/* Direct3D's stencil and blend operations are in Vulkan's order, from 1. */
static VkStencilOp stencil_op(D3D12_STENCIL_OP op)
{
    return (VkStencilOp)(op - D3D12_STENCIL_OP_KEEP);
}

static VkBlendOp blend_op(D3D12_BLEND_OP op)
{
    return (VkBlendOp)(op - D3D12_BLEND_OP_ADD);
}

static VkStencilOpState stencil_face(const D3D12_DEPTH_STENCILOP_DESC1 *face)
{
    VkStencilOpState state = {
            .failOp = stencil_op(face->StencilFailOp),
            .passOp = stencil_op(face->StencilPassOp),
            .depthFailOp = stencil_op(face->StencilDepthFailOp),
            .compareOp = compare_op_from_d3d12(face->StencilFunc),
            .compareMask = face->StencilReadMask,
    };

    if (state.failOp != VK_STENCIL_OP_KEEP || state.passOp != VK_STENCIL_OP_KEEP
            || state.depthFailOp != VK_STENCIL_OP_KEEP)
        state.writeMask = face->StencilWriteMask;
    return state;
}

static HRESULT init_depth_stencil(
        const struct device *device, struct fixed_function *state, const struct pipeline_desc *desc)
{
    const struct format *format = format_get_depth(device, desc->depth_stencil_format);
    VkPipelineDepthStencilStateCreateInfo *info = &state->depth_stencil;
    const D3D12_DEPTH_STENCIL_DESC2 *wanted = &desc->depth_stencil;

    if (wanted->DepthBoundsTestEnable && !device->caps.features.depthBounds)
        return INVALID("DepthBoundsTestEnable is set, but the driver lacks depthBounds.");
    info->sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO;
    info->depthBoundsTestEnable = !!wanted->DepthBoundsTestEnable;
    if (wanted->DepthEnable)
    {
        info->depthTestEnable = VK_TRUE;
        info->depthWriteEnable = wanted->DepthWriteMask != D3D12_DEPTH_WRITE_MASK_ZERO;
        info->depthCompareOp = compare_op_from_d3d12(wanted->DepthFunc);
    }
    if (wanted->StencilEnable)
    {
        info->stencilTestEnable = VK_TRUE;
        info->front = stencil_face(&wanted->FrontFace);
        info->back = stencil_face(&wanted->BackFace);
    }
    if (info->depthWriteEnable)
        state->written_aspects |= VK_IMAGE_ASPECT_DEPTH_BIT;
    if (info->front.writeMask || info->back.writeMask)
        state->written_aspects |= VK_IMAGE_ASPECT_STENCIL_BIT;

    /* Windows accepts any DSVFormat, and tests against whatever view is bound. */
    state->expected.depth_stencil_format = format ? format->vk_format : VK_FORMAT_UNDEFINED;
    state->uses_depth_stencil = format || wanted->DepthEnable || wanted->StencilEnable || wanted->DepthBoundsTestEnable;
    return S_OK;
}

static VkBlendFactor color_factor(const struct format *format, D3D12_BLEND factor)
{
    D3D12_BLEND replacement = 0;

    if (format->swizzle.a == VK_COMPONENT_SWIZZLE_ONE)
        replacement = opaque_factors[factor];
    else if (format->swizzle.a == VK_COMPONENT_SWIZZLE_R)
        replacement = alpha_in_red_factors[factor];
    return blend_factors[replacement ? replacement : factor];
}

static void set_blending(VkPipelineColorBlendAttachmentState *target, const struct format *format,
        const D3D12_RENDER_TARGET_BLEND_DESC *blend)
{
    bool alpha_in_red = format->swizzle.a == VK_COMPONENT_SWIZZLE_R;

    target->blendEnable = VK_TRUE;
    target->srcColorBlendFactor = color_factor(format, alpha_in_red ? blend->SrcBlendAlpha : blend->SrcBlend);
    target->dstColorBlendFactor = color_factor(format, alpha_in_red ? blend->DestBlendAlpha : blend->DestBlend);
    target->colorBlendOp = blend_op(alpha_in_red ? blend->BlendOpAlpha : blend->BlendOp);
    target->srcAlphaBlendFactor = blend_factors[blend->SrcBlendAlpha];
    target->dstAlphaBlendFactor = blend_factors[blend->DestBlendAlpha];
    target->alphaBlendOp = blend_op(blend->BlendOpAlpha);
}

/* Sends each of Direct3D's channels to where the format keeps it. The other components get alpha, for blending. */
static void route_channels(
        struct fixed_function *state, unsigned int index, const struct format *format, unsigned int write_mask)
{
    const VkComponentSwizzle places[] = {format->swizzle.r, format->swizzle.g, format->swizzle.b, format->swizzle.a};
    enum vkd3d_shader_swizzle_component sources[] = {
            VKD3D_SHADER_SWIZZLE_W, VKD3D_SHADER_SWIZZLE_W, VKD3D_SHADER_SWIZZLE_W, VKD3D_SHADER_SWIZZLE_W};

    for (unsigned int channel = 0; channel < ARRAY_SIZE(places); ++channel)
    {
        unsigned int component = places[channel] - VK_COMPONENT_SWIZZLE_R;

        if (places[channel] < VK_COMPONENT_SWIZZLE_R)
            continue;
        sources[component] = channel;
        if (write_mask & (1u << channel))
            state->targets[index].colorWriteMask |= 1u << component;
    }
    state->pixel_shader.output_swizzles[index] =
            vkd3d_shader_create_swizzle(sources[0], sources[1], sources[2], sources[3]);
}

static bool shader_writes_target(const struct vkd3d_shader_ext_summary *pixel, unsigned int index)
{
    for (unsigned int i = 0; pixel && i < pixel->outputs.element_count; ++i)
    {
        const struct vkd3d_shader_signature_element *output = &pixel->outputs.elements[i];

        if (output->sysval_semantic == VKD3D_SHADER_SV_TARGET && output->register_index == index)
            return true;
    }
    return false;
}

static HRESULT init_target(struct fixed_function *state, const struct shader_set *shaders, unsigned int index)
{
    const D3D12_RENDER_TARGET_BLEND_DESC *blend = pipeline_desc_blend(shaders->desc, index);
    DXGI_FORMAT dxgi_format = shaders->desc->targets.RTFormats[index];
    const struct format *format = format_get(shaders->device, dxgi_format);

    state->pixel_shader.output_swizzles[index] = VKD3D_SHADER_NO_SWIZZLE;
    if (dxgi_format == DXGI_FORMAT_UNKNOWN)
        return S_OK;
    if (!format || format->type == FORMAT_TYPELESS
            || !(format->image_features & VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BIT))
    {
        LOG_WARNING("RTVFormats[%u] is %u, which can't be rendered to. As on Windows, it counts as none.", index,
                dxgi_format);
        return S_OK;
    }
    state->expected.color_formats[index] = format->vk_format;

    /* Direct3D leaves a target alone if the shader has no output for it; in Vulkan it would be undefined. */
    if (!shader_writes_target(shader_set_summary(shaders, STAGE_PIXEL), index))
        return S_OK;
    if (index && blend_is_dual_source(pipeline_desc_blend(shaders->desc, 0)))
        return INVALID("RTVFormats[%u] is set, but dual-source blending allows one target.", index);
    route_channels(state, index, format, blend->RenderTargetWriteMask);
    if (!blend->BlendEnable)
        return S_OK;
    if (!(format->image_features & VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BLEND_BIT) || format_is_integer(format))
        return INVALID("BlendEnable is set, but RTVFormats[%u] is %u, which can't be blended.", index, dxgi_format);
    set_blending(&state->targets[index], format, blend);
    return S_OK;
}

HRESULT output_merger_init(struct fixed_function *state, const struct shader_set *shaders)
{
    const D3D12_RENDER_TARGET_BLEND_DESC *first = pipeline_desc_blend(shaders->desc, 0);
    HRESULT hr;

    if (first->LogicOpEnable && !shaders->device->caps.features.logicOp)
        return INVALID("LogicOpEnable is set, but the driver lacks logicOp.");
    state->blend = (VkPipelineColorBlendStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
            .logicOpEnable = !!first->LogicOpEnable,
            .logicOp = first->LogicOpEnable ? logic_ops[first->LogicOp] : VK_LOGIC_OP_COPY,
            .pAttachments = state->targets,
    };
    state->expected.color_count = shaders->desc->targets.NumRenderTargets;
    for (unsigned int i = 0; i < ARRAY_SIZE(state->targets); ++i)
    {
        if (FAILED(hr = init_target(state, shaders, i)))
            return hr;
    }
    if ((state->pixel_shader.dual_source = blend_is_dual_source(first)))
        state->pixel_shader.output_swizzles[1] = state->pixel_shader.output_swizzles[0];
    return init_depth_stencil(shaders->device, state, shaders->desc);
}
