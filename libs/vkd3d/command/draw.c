/* Turns a list's state into Vulkan commands ahead of a draw or dispatch. */

#include "command/draw.h"

#include "command/kernel.h"
#include "command/viewports.h"

struct topology
{
    VkPrimitiveTopology vk_topology;
    D3D12_PRIMITIVE_TOPOLOGY_TYPE type;
    bool is_strip;
};

#define TOPOLOGY(name, vk_name, type, is_strip) \
    [D3D_PRIMITIVE_TOPOLOGY_##name] = {VK_PRIMITIVE_TOPOLOGY_##vk_name, D3D12_PRIMITIVE_TOPOLOGY_TYPE_##type, is_strip}

static const struct topology topologies[] = {
        TOPOLOGY(POINTLIST, POINT_LIST, POINT, false),
        TOPOLOGY(LINELIST, LINE_LIST, LINE, false),
        TOPOLOGY(LINESTRIP, LINE_STRIP, LINE, true),
        TOPOLOGY(TRIANGLELIST, TRIANGLE_LIST, TRIANGLE, false),
        TOPOLOGY(TRIANGLESTRIP, TRIANGLE_STRIP, TRIANGLE, true),
        TOPOLOGY(TRIANGLEFAN, TRIANGLE_FAN, TRIANGLE, true),
        TOPOLOGY(LINELIST_ADJ, LINE_LIST_WITH_ADJACENCY, LINE, false),
        TOPOLOGY(LINESTRIP_ADJ, LINE_STRIP_WITH_ADJACENCY, LINE, true),
        TOPOLOGY(TRIANGLELIST_ADJ, TRIANGLE_LIST_WITH_ADJACENCY, TRIANGLE, false),
        TOPOLOGY(TRIANGLESTRIP_ADJ, TRIANGLE_STRIP_WITH_ADJACENCY, TRIANGLE, true),
};

/* 0 unless the topology is a patch list. */
static uint32_t control_point_count(D3D12_PRIMITIVE_TOPOLOGY topology)
{
    uint32_t count = (uint32_t)topology - D3D_PRIMITIVE_TOPOLOGY_1_CONTROL_POINT_PATCHLIST + 1;

    return count <= D3D12_IA_PATCH_MAX_CONTROL_POINT_COUNT ? count : 0;
}

/* An unknown topology has an undefined type. */
static const struct topology *describe_topology(D3D12_PRIMITIVE_TOPOLOGY topology)
{
    static const struct topology patches = {
            VK_PRIMITIVE_TOPOLOGY_PATCH_LIST, D3D12_PRIMITIVE_TOPOLOGY_TYPE_PATCH, false};

    if ((unsigned int)topology < ARRAY_SIZE(topologies))
        return &topologies[topology];
    return control_point_count(topology) ? &patches : &topologies[D3D_PRIMITIVE_TOPOLOGY_UNDEFINED];
}

/* Windows records work that lacks state without complaint, so it is dropped and the list still closes. */
bool command_list_has_pipeline(const struct command_list *list, VkPipelineBindPoint point)
{
    if (list->pipeline && list->pipeline->bind_point == point)
        return true;
    LOG_WARNING("No %s pipeline state is set.", point == VK_PIPELINE_BIND_POINT_COMPUTE ? "compute" : "graphics");
    return false;
}

static bool can_draw(struct command_list *list, enum draw_kind kind)
{
    D3D12_PRIMITIVE_TOPOLOGY_TYPE type = describe_topology(list->graphics.topology)->type;

    if (list->type != D3D12_COMMAND_LIST_TYPE_DIRECT)
        return LIST_INVALID(list, "Only a direct command list can draw.");
    /* A state that has views never draws itself: see command_list_draw_views(). */
    if (!command_list_has_pipeline(list, VK_PIPELINE_BIND_POINT_GRAPHICS) || list->pipeline->views.count)
        return false;

    if (list->pipeline->is_mesh != (kind == DRAW_MESH))
        LOG_WARNING("The pipeline state has %s mesh shader.", kind == DRAW_MESH ? "no" : "a");
    else if (kind != DRAW_MESH && (!type || type != list->pipeline->topology_type))
        LOG_WARNING("The topology, %#x, is not of the pipeline state's type, %#x.", list->graphics.topology,
                list->pipeline->topology_type);
    else if (kind == DRAW_INDEXED && !list->graphics.index_buffer.vk_buffer
            && !list->object.device->caps.maintenance6.maintenance6)
        LOG_WARNING("No index buffer is set, and the driver can't draw without one.");
    else
        return true;
    return false;
}

/* Attaches only the bound targets that the pipeline expects, which spares it a variant for each set of others. Windows
 * draws with their sample count, whatever the state says. One whose count is not the first's is left out. */
static void choose_framebuffer(struct command_list *list, struct framebuffer *framebuffer)
{
    const struct pipeline_state *pipeline = list->pipeline;

    *framebuffer = (struct framebuffer){
            .color_count = pipeline->expected.color_count,
            .extent = {UINT32_MAX, UINT32_MAX},
            .layer_count = UINT32_MAX,
    };
    for (unsigned int i = 0; i < TARGET_COUNT; ++i)
    {
        const struct target_descriptor *target = &list->graphics.targets[i];

        if (!target->vk_view
                || (i == DEPTH_TARGET ? !pipeline->uses_depth_stencil : !pipeline->expected.color_formats[i]))
            continue;
        if (framebuffer->sample_count && framebuffer->sample_count != target->sample_count)
        {
            LOG_WARNING("The bound targets have different sample counts.");
            continue;
        }
        framebuffer->targets[i] = *target;
        framebuffer->sample_count = target->sample_count;
        framebuffer->extent.width = MIN(framebuffer->extent.width, target->width);
        framebuffer->extent.height = MIN(framebuffer->extent.height, target->height);
        framebuffer->layer_count = MIN(framebuffer->layer_count, target->layer_count);
    }

    if (!(list->rendering.has_attachments = framebuffer->layer_count != UINT32_MAX))
    {
        framebuffer->extent = viewports_reach(list);
        framebuffer->layer_count = 1;
        framebuffer->sample_count = pipeline->expected.sample_count;
    }
}

static struct pipeline_variant_key describe_variant(
        const struct command_list *list, const struct framebuffer *framebuffer)
{
    struct pipeline_variant_key key = {
            .color_count = framebuffer->color_count,
            .depth_stencil_format = framebuffer->targets[DEPTH_TARGET].vk_format,
            .read_only_aspects = framebuffer->targets[DEPTH_TARGET].read_only_aspects,
            .sample_count = framebuffer->sample_count,
            .patch_control_points = control_point_count(list->graphics.topology),
            .guard_band = list->pipeline->expected.guard_band && viewports_fit_guard_band(list) ? GUARD_BAND : 0,
    };

    for (unsigned int i = 0; i < COLOR_TARGET_COUNT; ++i)
        key.color_formats[i] = framebuffer->targets[i].vk_format;
    return key;
}

/* Ends the render pass unless it suits the framebuffer and the pipeline, and binds the pipeline. */
static bool flush_pipeline(struct command_list *list, const struct framebuffer *framebuffer)
{
    const struct pipeline_variant_key key = describe_variant(list, framebuffer);
    VkPipeline vk_pipeline;
    HRESULT hr = pipeline_state_variant(list->pipeline, &key, &vk_pipeline);
    bool is_new;

    if (FAILED(hr))
        return LIST_FAIL(list, hr, "The pipeline state has no variant for the bound targets.");
    is_new = vk_pipeline != list->vk_pipelines[VK_PIPELINE_BIND_POINT_GRAPHICS];

    if (list->graphics.guard_band != key.guard_band)
        list->dirty |= DIRTY_VIEWPORTS;
    list->graphics.guard_band = key.guard_band;
    list->graphics.sample_count = key.sample_count;

    /* A pipeline can't be bound during transform feedback. */
    if (!list->rendering.active || !framebuffer_equal(framebuffer, &list->rendering.framebuffer)
            || (list->stream_output.running_count && is_new))
        rendering_end(list);

    /* Lavapipe gives strides only to the attributes of the pipeline that they were set under. */
    if (list->object.device->caps.properties12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE && is_new)
        list->graphics.dirty_vertex_buffers |= list->pipeline->vertex_buffer_mask;
    command_list_bind_pipeline(list, VK_PIPELINE_BIND_POINT_GRAPHICS, vk_pipeline);
    if (list->pipeline->has_variant_state)
        pipeline_state_set_variant(list->pipeline, &key, list->vk_buffer);
    return true;
}

static D3D12_INDEX_BUFFER_STRIP_CUT_VALUE strip_cut(const struct command_list *list)
{
    bool is_overridden = list->pipeline->dynamic_strip_cut && (list->graphics.overrides & OVERRIDES_STRIP_CUT);

    return is_overridden ? list->graphics.strip_cut : list->pipeline->strip_cut;
}

/* Direct3D's cut value belongs to the pipeline state, and Vulkan's is the largest value of the index type. */
static bool cuts_strips(const struct command_list *list)
{
    D3D12_INDEX_BUFFER_STRIP_CUT_VALUE cut = strip_cut(list);

    return describe_topology(list->graphics.topology)->is_strip
            && (cut == D3D12_INDEX_BUFFER_STRIP_CUT_VALUE_0xFFFF
                    || (cut == D3D12_INDEX_BUFFER_STRIP_CUT_VALUE_0xFFFFFFFF
                            && list->graphics.index_type == VK_INDEX_TYPE_UINT32));
}

static bool needs_wide_cuts(const struct command_list *list)
{
    return strip_cut(list) == D3D12_INDEX_BUFFER_STRIP_CUT_VALUE_0xFFFF
            && list->graphics.index_type == VK_INDEX_TYPE_UINT32 && list->graphics.index_buffer.size
            && cuts_strips(list);
}

/* This may end the render pass. */
static bool flush_index_buffer(struct command_list *list)
{
    struct graphics_state *state = &list->graphics;
    struct buffer_slice indices = state->index_buffer;

    if ((state->indices_are_widened = needs_wide_cuts(list)))
    {
        struct kernel_call call = {
                .shader = META_KERNEL_WIDEN_STRIP_CUTS,
                .source = indices,
                .count = indices.size / sizeof(uint32_t),
        };

        if (!command_list_get_scratch(list, indices.size, &call.destination) || !kernel_run(list, &call))
            return false;
        indices = call.destination;
    }
    list->bound_indices = indices;

    /* With a size, indices beyond the view read as 0. With no buffer, all do. */
    if (indices.vk_buffer && list->object.device->caps.maintenance5.maintenance5)
        list->vk->CmdBindIndexBuffer2KHR(list->vk_buffer, indices.vk_buffer, indices.offset,
                indices.size & -index_size(state->index_type), state->index_type);
    else
        list->vk->CmdBindIndexBuffer(list->vk_buffer, indices.vk_buffer, indices.offset, state->index_type);
    return true;
}

static void flush_input_assembly(struct command_list *list)
{
    VkPrimitiveTopology vk_topology = describe_topology(list->graphics.topology)->vk_topology;
    VkBool32 restart = cuts_strips(list);

    if (list->vk_topology != vk_topology)
        list->vk->CmdSetPrimitiveTopology(list->vk_buffer, list->vk_topology = vk_topology);
    if (list->vk_restart != restart)
        list->vk->CmdSetPrimitiveRestartEnable(list->vk_buffer, list->vk_restart = restart);
}

static void flush_vertex_buffers(struct command_list *list)
{
    struct graphics_state *state = &list->graphics;
    /* Strides are dynamic, and must have been set even for a pipeline that has no vertex input. */
    uint32_t slots = state->dirty_vertex_buffers & MAX(list->pipeline->vertex_buffer_mask, 1);
    uint32_t first;

    if (!slots)
        return;
    first = lowest_bit(slots);
    list->vk->CmdBindVertexBuffers2(list->vk_buffer, first, highest_bit(slots) + 1 - first,
            &state->vertex_buffers[first], &state->vertex_offsets[first], &state->vertex_sizes[first],
            &state->vertex_strides[first]);
    state->dirty_vertex_buffers &= ~slots;
}

/* A pipeline that doesn't rasterise has no such state, and binding it loses what was set. */
static void flush_depth_stencil(struct command_list *list, uint32_t dirty)
{
    const struct graphics_state *state = &list->graphics;
    bool was_set = list->depth_stencil_is_set && !(dirty & DIRTY_DEPTH_STENCIL);

    list->depth_stencil_is_set = list->pipeline->uses_depth_stencil;
    if (was_set || !list->depth_stencil_is_set)
        return;
    list->vk->CmdSetStencilReference(list->vk_buffer, VK_STENCIL_FACE_FRONT_AND_BACK, state->front_stencil_reference);
    if (state->back_stencil_reference != state->front_stencil_reference)
        list->vk->CmdSetStencilReference(list->vk_buffer, VK_STENCIL_FACE_BACK_BIT, state->back_stencil_reference);
    if (list->object.device->caps.features.depthBounds)
        list->vk->CmdSetDepthBounds(list->vk_buffer, state->depth_bounds[0], state->depth_bounds[1]);
}

static void flush_depth_bias(struct command_list *list)
{
    static const VkDepthBiasRepresentationInfoEXT exact = {
            .sType = VK_STRUCTURE_TYPE_DEPTH_BIAS_REPRESENTATION_INFO_EXT, .depthBiasExact = VK_TRUE};
    const struct pipeline_state *pipeline = list->pipeline;
    struct depth_bias bias = {pipeline->depth_bias, pipeline->depth_bias_clamp, pipeline->slope_scaled_depth_bias};

    if (list->graphics.overrides & OVERRIDES_DEPTH_BIAS)
        bias = list->graphics.depth_bias;
    if (list->object.device->caps.depth_bias_control.depthBiasExact)
        list->vk->CmdSetDepthBias2EXT(list->vk_buffer,
                &(VkDepthBiasInfoEXT){
                        VK_STRUCTURE_TYPE_DEPTH_BIAS_INFO_EXT, &exact, bias.constant, bias.clamp, bias.slope});
    else
        list->vk->CmdSetDepthBias(list->vk_buffer, bias.constant, bias.clamp, bias.slope);
}

static void flush_sampling(struct command_list *list)
{
    const struct capabilities *caps = &list->object.device->caps;

    if (!list->pipeline->rasterizes)
        return;
    if (caps->shading_rate_tier)
        shading_rate_flush(list);
    if (caps->sample_positions_tier)
        sample_positions_flush(list);
}

static void flush_dynamic_state(struct command_list *list, uint32_t dirty)
{
    const struct graphics_state *state = &list->graphics;

    if (list->pipeline->is_mesh)
    {
        command_list_forget_vertex_input(list);
    }
    else
    {
        if (dirty & (DIRTY_PIPELINE | DIRTY_INDEX_BUFFER))
            flush_input_assembly(list);
        if (dirty & (DIRTY_PIPELINE | DIRTY_TARGETS | DIRTY_VERTEX_BUFFERS))
            flush_vertex_buffers(list);
    }
    if (dirty & DIRTY_VIEWPORTS)
        viewports_flush(list);
    if (dirty & DIRTY_BLEND_FACTOR)
        list->vk->CmdSetBlendConstants(list->vk_buffer, state->blend_factor);
    if (dirty & (DIRTY_PIPELINE | DIRTY_DEPTH_STENCIL))
        flush_depth_stencil(list, dirty);
    if (list->pipeline->dynamic_depth_bias && (dirty & (DIRTY_PIPELINE | DIRTY_DEPTH_BIAS)))
        flush_depth_bias(list);
    if (dirty & list->sampling_triggers)
        flush_sampling(list);
}

bool command_list_flush_graphics(struct command_list *list, enum draw_kind kind)
{
    const struct framebuffer *framebuffer = &list->rendering.framebuffer;
    struct framebuffer chosen;

    if (!can_draw(list, kind))
        return false;
    /* Mesh draws and the others run different kinds of query. */
    if (list->queries.open_kinds && (kind == DRAW_MESH) == !!(list->dirty & DIRTY_MESH))
    {
        queries_pause(list);
        list->dirty |= DIRTY_QUERIES;
    }
    if ((list->dirty & DIRTY_PIPELINE) && list->graphics.indices_are_widened != needs_wide_cuts(list))
        list->dirty |= DIRTY_INDEX_BUFFER;

    /* First all that may end the render pass. */
    if (list->dirty & (DIRTY_PIPELINE | DIRTY_TARGETS))
    {
        choose_framebuffer(list, &chosen);
        framebuffer = &chosen;
        if (!flush_pipeline(list, framebuffer))
            return false;
    }
    if (kind == DRAW_INDEXED && (list->dirty & DIRTY_INDEX_BUFFER) && !flush_index_buffer(list))
        return false;
    if ((list->dirty & DIRTY_QUERIES) && !queries_reserve(list))
        return false;

    if (!list->rendering.active)
        rendering_begin(list, framebuffer);
    flush_dynamic_state(list, list->dirty);
    if (list->dirty & DIRTY_QUERIES)
        queries_resume(list, kind == DRAW_MESH ? QUERY_KINDS_OF_MESHES : QUERY_KINDS_OF_DRAWS);
    if (list->dirty & DIRTY_PREDICATE)
        predication_resume(list);
    if (list->dirty & (DIRTY_PIPELINE | DIRTY_STREAM_OUTPUT))
        stream_output_resume(list);

    list->dirty &= draw_ignored_state(kind);
    list->dirty |= kind == DRAW_MESH ? DIRTY_VERTEX_BUFFERS : DIRTY_MESH;
    return true;
}

bool command_list_prepare_dispatch(struct command_list *list)
{
    VkPipeline vk_pipeline;
    HRESULT hr;

    if (list->type == D3D12_COMMAND_LIST_TYPE_COPY)
        return LIST_INVALID(list, "A copy command list can't dispatch.");
    if (!command_list_has_pipeline(list, VK_PIPELINE_BIND_POINT_COMPUTE))
        return false;

    rendering_leave(list);
    barrier_settle_writes(list, WRITE_UAV_CLEAR);
    barrier_flush(list);
    if (list->queries.open_kinds)
    {
        if (!queries_reserve(list))
            return false;
        queries_resume(list, QUERY_KINDS_OF_DISPATCHES);
    }

    if (FAILED(hr = pipeline_state_vk(list->pipeline, &vk_pipeline)))
        return LIST_FAIL(list, hr, "The driver failed to load the pipeline state.");
    command_list_bind_pipeline(list, VK_PIPELINE_BIND_POINT_COMPUTE, vk_pipeline);
    return command_list_check(
            list, binding_state_flush(&list->binding, VK_PIPELINE_BIND_POINT_COMPUTE, list->pipeline->layout));
}

void command_list_dispatch(struct command_list *list, const VkDispatchIndirectCommand *groups)
{
    struct buffer_slice arguments;

    /* Windows's drivers let x pass the limit. */
    if (MAX(groups->y, groups->z) > D3D12_CS_DISPATCH_MAX_THREAD_GROUPS_PER_DIMENSION)
    {
        LOG_WARNING("A dispatch has more than 65535 groups in y or z, so it is dropped.");
    }
    else if (!command_list_is_predicated(list))
    {
        if (command_list_prepare_dispatch(list))
            list->vk->CmdDispatch(list->vk_buffer, groups->x, groups->y, groups->z);
    }
    else if (predication_make_dispatch(list, groups, &arguments) && command_list_prepare_dispatch(list))
    {
        list->vk->CmdDispatchIndirect(list->vk_buffer, arguments.vk_buffer, arguments.offset);
    }
}
