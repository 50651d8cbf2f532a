/* Pipeline states: how the device makes them, and what a command list needs from one at a draw or dispatch.
 *
 * A list must set these dynamic states for every graphics pipeline: viewports and scissors with their counts, blend
 * constants and stencil reference; depth bounds, shading rate and sample locations if the device has them; and unless
 * it has a mesh shader, topology, primitive restart and vertex strides. */
#pragma once

#include "device/device.h"

struct binding_layout;
struct pipeline;
struct pipeline_twin;

/* Lavapipe clips a triangle to the viewport, and so splits it and the quads along the new edge, which a shader with
 * wave operations can see. Such a state shrinks its positions by this much, and draws in a viewport that is as much
 * larger. */
#define GUARD_BAND 4

/* What Vulkan can build into a pipeline, but only a draw knows for sure. */
struct pipeline_variant_key
{
    /* The attachments of the render pass: VK_FORMAT_UNDEFINED where there is none, and past the count. */
    VkFormat color_formats[D3D12_SIMULTANEOUS_RENDER_TARGET_COUNT];
    uint32_t color_count;
    VkFormat depth_stencil_format;
    VkImageAspectFlags read_only_aspects;
    uint32_t sample_count; /* That of the attachments, if there are any. */
    uint32_t patch_control_points; /* 0 unless the topology is a patch list. */
    uint32_t guard_band; /* GUARD_BAND, or 0 for none. */
};

/* A state that instances views is drawn once for each, with a state that has that view built in. */
struct pipeline_views
{
    uint32_t count; /* 0 for a state that is drawn as it is. */
    bool are_masked;
    struct pipeline_state *states;
};

struct pipeline_state
{
    struct object object;
    struct pipeline *pipeline; /* Equal states share it. */
    VkPipelineBindPoint bind_point;
    const struct binding_layout *layout; /* For binding_state_flush(). */
    _Atomic VkPipeline vk_pipeline; /* For pipeline_state_vk(). */
    struct pipeline_twin *twin; /* For pipeline_state_by_address(). */

    /* The rest is for graphics. A render pass that has just the expected attachments needs no other variant. */
    struct pipeline_variant_key expected;
    struct pipeline_views views;
    bool is_mesh, rasterizes;
    bool shades_every_pixel; /* Whatever the shading rate. */
    bool has_variant_state; /* If so, see pipeline_state_set_variant(). */
    bool uses_depth_stencil; /* Set too if it tests depth or stencil but leaves the format to the bound view. */
    uint32_t vertex_buffer_mask;
    uint32_t stream_output_mask; /* The buffer slots that it writes. */
    D3D12_PRIMITIVE_TOPOLOGY_TYPE topology_type; /* PATCH exactly if it tessellates; UNDEFINED for a mesh. */
    D3D12_INDEX_BUFFER_STRIP_CUT_VALUE strip_cut;

    /* Whether the list may replace the cut value, and the depth bias. Then it must also set the bias. */
    bool dynamic_strip_cut, dynamic_depth_bias;
    float depth_bias, depth_bias_clamp, slope_scaled_depth_bias;
};

/* Takes NULL too. */
static inline struct pipeline_state *pipeline_state_from(ID3D12PipelineState *iface)
{
    return (struct pipeline_state *)iface;
}

/* Destroying is safe after a failure, and without creating. */
HRESULT pipelines_create(struct device *device);
void pipelines_destroy(struct device *device);
bool pipelines_are_kept_on_disk(const struct device *device);

HRESULT pipeline_state_create_graphics(
        struct device *device, const D3D12_GRAPHICS_PIPELINE_STATE_DESC *desc, REFIID iid, void **out);
HRESULT pipeline_state_create_compute(
        struct device *device, const D3D12_COMPUTE_PIPELINE_STATE_DESC *desc, REFIID iid, void **out);
HRESULT pipeline_state_create_from_stream(
        struct device *device, const D3D12_PIPELINE_STATE_STREAM_DESC *desc, REFIID iid, void **out);
HRESULT pipeline_library_create(struct device *device, const void *blob, size_t size, REFIID iid, void **out);

/* These log why they fail. They take no lock once the pipeline has been used. */
HRESULT pipeline_state_finish(struct pipeline_state *state, VkPipeline *out);
HRESULT pipeline_state_variant(struct pipeline_state *state, const struct pipeline_variant_key *key, VkPipeline *out);

/* The pipeline of a compute state; or of a graphics state, the variant for `expected`. */
static inline HRESULT pipeline_state_vk(struct pipeline_state *state, VkPipeline *out)
{
    *out = atomic_load_explicit(&state->vk_pipeline, memory_order_acquire);
    return LIKELY(*out) ? S_OK : pipeline_state_finish(state, out);
}

/* An equal state whose root CBVs are push constants, which indirect commands can change. It lives as long as the state,
 * and the first call compiles it. Gives the state itself if it has no such twin. */
HRESULT pipeline_state_by_address(struct pipeline_state *state, struct pipeline_state **out);

/* Records the part of the key that is dynamic state. Call it after binding a variant, and when the key changes. */
void pipeline_state_set_variant(
        const struct pipeline_state *state, const struct pipeline_variant_key *key, VkCommandBuffer vk_buffer);
