/* The runtime's own shaders, for the commands that Vulkan lacks. Each is compiled when it is first used. */
#pragma once

#include "device/device.h"

/* Threads in a group of a kernel or a buffer clear, and along each side of a group of an image clear. */
#define META_GROUP_SIZE 64
#define META_TILE_SIZE 8

enum meta_shader
{
    /* Kernels. Each takes struct meta_kernel_constants and META_KERNEL_BUFFER_COUNT storage buffers, and makes "count"
     * items of the destination from the source. */

    /* Makes a word, 1 or 0: whether a 64-bit value is not 0, or with parameter 0 set, whether it is. */
    META_KERNEL_PREDICATE,
    /* Copies words if the condition is 0. */
    META_KERNEL_RESTORE,
    /* Copies dispatch arguments, parameter 0 bytes apart in the source. Those from the condition's count on become
     * empty; with parameter 1 set, the condition is instead a predicate for all. */
    META_KERNEL_LIMIT_DISPATCHES,
    /* Makes a count: 0 if the condition is, and otherwise parameter 0, or if that is 0 the source's word. */
    META_KERNEL_LIMIT_COUNT,
    /* Makes the 64-bit values of one query. Those from parameter 1 on are sums over parameter 0 source queries, which
     * hold only those values; the others are 0. */
    META_KERNEL_SUM_QUERIES,
    /* Turns 64-bit values into 1 or 0. */
    META_KERNEL_BINARY_QUERIES,
    /* Copies 32-bit indices, and turns 0xffff into the value at which Vulkan restarts a strip. */
    META_KERNEL_WIDEN_STRIP_CUTS,
    /* Copies the arguments of indexed draws, parameter 0 bytes apart, and adds parameter 1 to their first indices. */
    META_KERNEL_SKIP_INDICES,

    /* These take struct meta_clear_constants and one view, of an unsigned integer format. */
    META_CLEAR_BUFFER,
    META_CLEAR_1D_ARRAY,
    META_CLEAR_2D_ARRAY,
    META_CLEAR_3D,

    /* Pixel shaders that copy each sample of a texture into a target. They take struct meta_copy_constants and one
     * sampled view, and are drawn as three vertices, with a dynamic viewport, scissor and stencil write mask. */
    META_COPY_TO_FLOAT,
    META_COPY_TO_UINT,
    META_COPY_TO_DEPTH,
    /* Sets the stencil bits of the write mask where the source has the bit of the constants. */
    META_COPY_TO_STENCIL,
    /* The same, but each combines a texel's samples into one. */
    META_RESOLVE_TO_FLOAT,
    META_RESOLVE_TO_UINT,
    META_RESOLVE_TO_SINT,
    META_RESOLVE_TO_DEPTH,
    META_RESOLVE_TO_STENCIL,

    META_SHADER_COUNT,
};

enum meta_kernel_buffer
{
    META_SOURCE,
    META_DESTINATION,
    META_CONDITION,
    META_KERNEL_BUFFER_COUNT,
};

struct meta_kernel_constants
{
    uint32_t offsets[META_KERNEL_BUFFER_COUNT]; /* In bytes, from the start of each descriptor. */
    uint32_t count;
    uint32_t parameters[2];
    uint32_t thread_count;
    uint32_t padding;
};

struct meta_clear_constants
{
    uint32_t value[4];
    uint32_t origin[4]; /* Layers are z; the last is padding. */
    uint32_t size[4];
};

struct meta_copy_constants
{
    int32_t offset[2]; /* From a pixel to its source. */
    uint32_t bit;
    uint32_t sample_count;
    uint32_t mode; /* D3D12_RESOLVE_MODE */
    uint32_t padding[3];
};

/* What a pixel shader draws to. */
struct meta_target
{
    VkFormat vk_format;
    VkSampleCountFlagBits sample_count;
};

/* All of a shader's descriptors have one type, and are bindings from 0 up of set 0. */
struct meta_interface
{
    VkShaderStageFlagBits stage;
    VkDescriptorType descriptor_type;
    uint32_t descriptor_count;
    uint32_t constants_size;
};

struct meta_pipeline
{
    struct meta_interface inputs;
    VkPipelineBindPoint bind_point;
    VkPipeline vk_pipeline;
    VkPipelineLayout vk_layout;
    VkDescriptorSetLayout vk_set_layout;
};

/* Makes no Vulkan object yet. */
HRESULT meta_create(struct device *device);
void meta_destroy(struct device *device);

/* The target is NULL for a compute shader. Takes a lock only to make a new pipeline. */
HRESULT meta_get_pipeline(struct device *device, enum meta_shader shader, const struct meta_target *target,
        const struct meta_pipeline **pipeline);
