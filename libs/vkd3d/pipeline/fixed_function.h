/* A graphics pipeline's fixed-function state, in Vulkan's terms. */
#pragma once

#include "pipeline/pipeline.h"
#include "pipeline/shaders.h"

#define MAX_VERTEX_ATTRIBUTES D3D12_VS_INPUT_REGISTER_COUNT
#define MAX_VERTEX_BUFFERS D3D12_IA_VERTEX_INPUT_RESOURCE_SLOT_COUNT

/* Its structures point at each other, so it must stay where it was made. */
struct fixed_function
{
    VkPipelineVertexInputStateCreateInfo vertex_input;
    VkVertexInputAttributeDescription attributes[MAX_VERTEX_ATTRIBUTES];
    VkVertexInputBindingDescription vertex_buffers[MAX_VERTEX_BUFFERS];
    VkPipelineVertexInputDivisorStateCreateInfoEXT divisor_state;
    VkVertexInputBindingDivisorDescriptionEXT divisors[MAX_VERTEX_BUFFERS];
    VkPipelineInputAssemblyStateCreateInfo input_assembly;
    bool dynamic_patch_size;
    bool dynamic_discard;

    VkPipelineRasterizationStateCreateInfo rasterization;
    VkPipelineRasterizationDepthClipStateCreateInfoEXT depth_clip;
    VkPipelineRasterizationLineStateCreateInfoEXT lines;
    VkPipelineRasterizationConservativeStateCreateInfoEXT conservative;
    VkDepthBiasRepresentationInfoEXT bias_representation;
    VkPipelineMultisampleStateCreateInfo multisample;
    VkSampleMask sample_mask;

    VkPipelineDepthStencilStateCreateInfo depth_stencil;
    VkImageAspectFlags written_aspects;
    VkPipelineColorBlendStateCreateInfo blend;
    VkPipelineColorBlendAttachmentState targets[D3D12_SIMULTANEOUS_RENDER_TARGET_COUNT];

    struct pixel_shader_state pixel_shader;
    /* What command lists are told. See struct pipeline_state. */
    struct pipeline_variant_key expected;
    bool is_mesh, uses_depth_stencil, dynamic_depth_bias, shades_every_pixel;
    D3D12_PRIMITIVE_TOPOLOGY_TYPE topology_type;
    uint32_t vertex_buffer_mask, stream_output_mask;
};

/* Takes a zeroed structure, and shaders whose description passed pipeline_desc_validate(). */
HRESULT fixed_function_init(struct fixed_function *state, const struct shader_set *shaders);

HRESULT vertex_input_init(struct fixed_function *state, const struct shader_set *shaders);
HRESULT output_merger_init(struct fixed_function *state, const struct shader_set *shaders);
