/* Checks that what is bound to a list suits the pipeline state of a draw or dispatch. */

#include "debug/list.h"
#include "debug/format_name.h"

#include <stdio.h>

static const struct
{
    const char *name;
    enum rule unset_rule;
} parameter_types[] = {
        [D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE] = {"table", RULE_COMMAND_LIST_DESCRIPTOR_TABLE_NOT_SET},
        [D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS] = {"constants",
                RULE_GPU_BASED_VALIDATION_ROOT_ARGUMENT_UNINITIALIZED},
        [D3D12_ROOT_PARAMETER_TYPE_CBV] = {"CBV", RULE_COMMAND_LIST_ROOT_CONSTANT_BUFFER_VIEW_NOT_SET},
        [D3D12_ROOT_PARAMETER_TYPE_SRV] = {"SRV", RULE_COMMAND_LIST_ROOT_SHADER_RESOURCE_VIEW_NOT_SET},
        [D3D12_ROOT_PARAMETER_TYPE_UAV] = {"UAV", RULE_COMMAND_LIST_ROOT_UNORDERED_ACCESS_VIEW_NOT_SET},
};

static const struct pipeline_state *runtime_pipeline(const struct bound_state *bound)
{
    return (const struct pipeline_state *)bound->pipeline->watched.object;
}

static const struct root_signature *runtime_signature(const struct root_state *root)
{
    return (const struct root_signature *)root->signature->watched.object;
}

static bool check_pipeline(struct call *call, const struct bound_state *bound, bool is_compute, bool is_mesh)
{
    const struct watched_pipeline *pipeline = bound->pipeline;
    const struct watched_root_signature *signature = bound->roots[is_compute].signature;
    const char *point = is_compute ? "compute" : "graphics";

    if (!pipeline)
        return REPORT(call, COMMAND_LIST_PIPELINE_STATE_NOT_SET, "No pipeline state is set.");
    if (pipeline->watched.is_released)
        return REFUSE(call, OBJECT_DELETED_WHILE_STILL_IN_USE, "%s has been released.", NAME(pipeline));
    if ((runtime_pipeline(bound)->bind_point == VK_PIPELINE_BIND_POINT_COMPUTE) != is_compute
            || runtime_pipeline(bound)->is_mesh != is_mesh)
        return REPORT(call, PIPELINE_STATE_TYPE_MISMATCH, "%s is not one for %s.", NAME(pipeline),
                is_compute        ? "compute"
                        : is_mesh ? "mesh shaders"
                                  : "vertex shaders");
    if (!pipeline->is_described)
        return false;

    if (!signature)
    {
        /* Without descriptors, the work does no harm. */
        (pipeline->uses.count ? refuse : report)(call,
                is_compute ? RULE_COMMAND_LIST_DISPATCH_ROOT_SIGNATURE_NOT_SET
                           : RULE_COMMAND_LIST_DRAW_ROOT_SIGNATURE_NOT_SET,
                "No %s root signature is set for %s.", point, NAME(pipeline));
        return !call->is_refused;
    }
    if (signature->watched.is_released)
        return REFUSE(call, OBJECT_DELETED_WHILE_STILL_IN_USE, "%s has been released.", NAME(signature));
    if (!digest_equal(signature->layout, pipeline->root_layout))
        (pipeline->uses.count ? refuse : report)(call,
                is_compute ? RULE_COMMAND_LIST_DISPATCH_ROOT_SIGNATURE_MISMATCH
                           : RULE_COMMAND_LIST_DRAW_ROOT_SIGNATURE_MISMATCH,
                "The %s root signature is %s, but %s was made with another.", point, NAME(signature), NAME(pipeline));
    return !call->is_refused;
}

/* ExecuteIndirect() sets these itself, and leaves them zero. */
static void take_indirect_state(
        struct bound_state *bound, struct root_state *root, const struct command_signature *commands)
{
    for (uint32_t i = 0; root->signature && i < runtime_signature(root)->parameter_count; ++i)
    {
        const struct root_parameter *parameter = &runtime_signature(root)->parameters[i];

        for (uint32_t word = 0; word < parameter->word_count; ++word)
        {
            if (commands->root_words >> (parameter->first_word + word) & 1)
                root->arguments[i] = (struct root_argument){.is_set = true};
        }
    }
    for (uint32_t slots = commands->vertex_buffers; slots;)
        bound->vertex_buffers[take_lowest_bit(&slots)] = (struct bound_buffer){.is_set = true};
    if (commands->sets_index_buffer)
        bound->index_buffer = (struct bound_buffer){.is_set = true, .index_count = UINT32_MAX};
}

/* A table that is unset starts where its heap does. */
static struct descriptor_range table_of(const struct bound_state *bound, const struct root_state *root, uint32_t index)
{
    const struct root_parameter *parameter = &runtime_signature(root)->parameters[index];

    if (root->arguments[index].is_set || parameter->type != D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE)
        return root->arguments[index].table;
    return (struct descriptor_range){bound->table_heaps[root - bound->roots][parameter->holds_samplers], 0};
}

static bool table_reaches(struct descriptor_range table, const struct shader_use *use)
{
    return table.heap && !table.heap->watched.is_released
            && use->table_offset < table.heap->desc.NumDescriptors - table.first;
}

/* Returns whether the argument is as it should be. Constants that are unset read as zero. */
static bool check_argument(
        struct call *call, const struct bound_state *bound, const struct root_state *root, const struct shader_use *use)
{
    const struct root_parameter *parameter = &runtime_signature(root)->parameters[use->parameter];
    const struct root_argument *argument = &root->arguments[use->parameter];
    const struct descriptor_range table = table_of(bound, root, use->parameter);
    bool is_harmless = parameter->type == D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS
            || (!argument->was_refused && table_reaches(table, use));

    if (!argument->is_set)
        return (is_harmless ? report : refuse)(call, parameter_types[parameter->type].unset_rule,
                "Root parameter %u, the %s for %s in %s, is not set.", use->parameter,
                parameter_types[parameter->type].name, describe_use(use).text, NAME(bound->pipeline));
    if (!table.heap)
        return true;
    if (table.heap->watched.is_released)
        return REFUSE(call, OBJECT_DELETED_WHILE_STILL_IN_USE, "%s has been released.", NAME(table.heap));
    if (table.heap != bound->table_heaps[root - bound->roots][parameter->holds_samplers])
        return REFUSE(call, SET_DESCRIPTOR_TABLE_INVALID,
                "The table of root parameter %u is in %s, but another heap has been set since.", use->parameter,
                NAME(table.heap));
    return table_reaches(table, use)
            || REFUSE(call, GPU_BASED_VALIDATION_DESCRIPTOR_HEAP_INDEX_OUT_OF_BOUNDS,
                    "The descriptor for %s is %u past the table's start, %u, but %s has %u.", describe_use(use).text,
                    use->table_offset, table.first, NAME(table.heap), table.heap->desc.NumDescriptors);
}

static void use_argument(
        struct call *call, const struct bound_state *bound, const struct root_state *root, const struct shader_use *use)
{
    const struct root_argument *argument = &root->arguments[use->parameter];
    const struct descriptor_range table = table_of(bound, root, use->parameter);
    struct event event = {
            EVENT_USE, argument->buffer, .after = use->state, .is_reported = !argument->is_set, .use = *use};

    if (argument->buffer)
    {
        event.range = argument->buffer->all;
    }
    else if (use->is_array)
    {
        descriptors_note_indexed(table.heap);
        return;
    }
    else if (table_reaches(table, use))
    {
        event.kind = EVENT_DESCRIPTOR;
        event.heap = table.heap;
        event.descriptor = table.first + use->table_offset;
        /* It is only compared with what the descriptor has at submission. */
        if (!view_find_released(&event.heap->views[event.descriptor], use->uses_counter))
            event.resource = event.heap->views[event.descriptor].resource;
    }
    else
    {
        return;
    }
    recording_add_event(call, list_of(call)->recording, event);
}

static D3D12_PRIMITIVE_TOPOLOGY_TYPE type_of_topology(D3D12_PRIMITIVE_TOPOLOGY topology)
{
    switch (topology)
    {
        case D3D_PRIMITIVE_TOPOLOGY_POINTLIST:
            return D3D12_PRIMITIVE_TOPOLOGY_TYPE_POINT;
        case D3D_PRIMITIVE_TOPOLOGY_LINELIST:
        case D3D_PRIMITIVE_TOPOLOGY_LINESTRIP:
        case D3D_PRIMITIVE_TOPOLOGY_LINELIST_ADJ:
        case D3D_PRIMITIVE_TOPOLOGY_LINESTRIP_ADJ:
            return D3D12_PRIMITIVE_TOPOLOGY_TYPE_LINE;
        default:
            return topology >= D3D_PRIMITIVE_TOPOLOGY_1_CONTROL_POINT_PATCHLIST
                    ? D3D12_PRIMITIVE_TOPOLOGY_TYPE_PATCH
                    : D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE;
    }
}

static void use_buffer(
        struct call *call, const struct bound_buffer *bound, D3D12_RESOURCE_STATES state, const char *role)
{
    if (bound->buffer)
        list_use_resource(call, bound->buffer, bound->buffer->all, state, role);
}

static void check_vertex_input(struct call *call, const struct bound_state *bound, const struct command *command)
{
    const struct pipeline_state *pipeline = runtime_pipeline(bound);

    if (!bound->topology)
        REPORT(call, COMMAND_LIST_DRAW_INVALID_PRIMITIVETOPOLOGY, "IASetPrimitiveTopology() has set no topology.");
    else if (type_of_topology(bound->topology) != pipeline->topology_type)
        REPORT(call, PRIMITIVE_TOPOLOGY_MISMATCH_PIPELINE_STATE,
                "The topology, %u, is not of the PrimitiveTopologyType of %s.", bound->topology, NAME(bound->pipeline));

    for (uint32_t slots = pipeline->vertex_buffer_mask; slots;)
    {
        unsigned int slot = take_lowest_bit(&slots);

        if (!bound->vertex_buffers[slot].is_set)
            REPORT(call, COMMAND_LIST_DRAW_VERTEX_BUFFER_NOT_SET,
                    "%s reads vertex buffer %u, which is not set, and so reads as zero.", NAME(bound->pipeline), slot);
        use_buffer(call, &bound->vertex_buffers[slot], STATE(VERTEX_AND_CONSTANT_BUFFER), "a vertex buffer");
    }
    for (uint32_t slots = pipeline->stream_output_mask; slots;)
    {
        unsigned int slot = take_lowest_bit(&slots);

        use_buffer(call, &bound->stream_buffers[slot], STATE(STREAM_OUT), "a stream output buffer");
        if (bound->stream_counters[slot].buffer != bound->stream_buffers[slot].buffer)
            use_buffer(call, &bound->stream_counters[slot], STATE(STREAM_OUT), "a stream output counter");
    }

    if (command->draw.action != ARGUMENT(DRAW_INDEXED))
        return;
    if (!bound->index_buffer.is_set)
        REPORT(call, COMMAND_LIST_DRAW_INDEX_BUFFER_NOT_SET, "No index buffer is set, so indices read as zero.");
    else if (command->draw.index_end > bound->index_buffer.index_count)
        REPORT(call, COMMAND_LIST_DRAW_INDEX_BUFFER_TOO_SMALL,
                "The draw passes the %u indices of the index buffer, and reads zero there.",
                bound->index_buffer.index_count);
    use_buffer(call, &bound->index_buffer, STATE(INDEX_BUFFER), "the index buffer");
}

/* Returns whether the draw has a view in the slot. The runtime makes a pipeline for whatever formats are bound. */
static bool check_target(struct call *call, const struct bound_state *bound, unsigned int slot, DXGI_FORMAT expected)
{
    const struct view *view = &bound->targets[slot];
    bool is_depth = slot == DEPTH_SLOT;
    enum rule format_rule = is_depth ? RULE_DEPTH_STENCIL_FORMAT_MISMATCH_PIPELINE_STATE
                                     : RULE_RENDER_TARGET_FORMAT_MISMATCH_PIPELINE_STATE;
    char field[32] = "DSVFormat";
    UINT samples;

    if (!is_depth)
        snprintf(field, sizeof(field), "RTVFormats[%u]", slot);
    if (view->type == VIEW_UNWRITTEN && expected)
        return report(call, format_rule, "%s has the %s %s, but no view is bound there.", NAME(bound->pipeline), field,
                format_name(expected));
    if (!view->resource)
        return false;
    if (view->resource->watched.is_released)
        return REFUSE(call, COMMAND_LIST_DRAW_RENDER_TARGET_DELETED, "%s, a target, has been released.",
                NAME(view->resource));

    if (view->format != expected)
        report(call, format_rule, "%s has the %s %s, but the view of %s there has %s.", NAME(bound->pipeline), field,
                format_name(expected), NAME(view->resource), format_name(view->format));
    return (samples = runtime_resource(view->resource)->desc.SampleDesc.Count) == bound->pipeline->sample_count
            || report(call,
                    is_depth ? RULE_DEPTH_STENCIL_SAMPLE_DESC_MISMATCH_PIPELINE_STATE
                             : RULE_RENDER_TARGET_SAMPLE_DESC_MISMATCH_PIPELINE_STATE,
                    "%s is for %u samples, but %s, a target, has %u.", NAME(bound->pipeline),
                    bound->pipeline->sample_count, NAME(view->resource), samples);
}

static void check_targets(struct call *call, const struct bound_state *bound)
{
    const struct watched_pipeline *pipeline = bound->pipeline;
    struct view depth = bound->targets[DEPTH_SLOT];

    if ((pipeline->written_targets || pipeline->written_planes) && (!bound->has_viewport || !bound->has_scissor))
        REPORT(call, DRAW_EMPTY_SCISSOR_RECTANGLE, "The list has no %s, so nothing is drawn.",
                bound->has_viewport ? "scissor rectangle" : "viewport");

    for (unsigned int slot = 0; slot < DEPTH_SLOT; ++slot)
    {
        bool is_written = pipeline->written_targets >> slot & 1;

        if (pipeline->shaded_targets >> slot & 1 && !pipeline->target_formats[slot] && bound->targets[slot].resource)
            REPORT(call, CREATEGRAPHICSPIPELINESTATE_RENDERTARGETVIEW_NOT_SET,
                    "The pixel shader writes SV_Target%u, but %s has no RTVFormats[%u], so nothing is drawn to %s.",
                    slot, NAME(pipeline), slot, NAME(bound->targets[slot].resource));
        if ((is_written || (pipeline->target_formats[slot] && bound->targets[slot].resource))
                && check_target(call, bound, slot, pipeline->target_formats[slot]) && is_written)
            list_use_view(call, &bound->targets[slot], STATE(RENDER_TARGET), "a render target");
    }

    /* The default description tests depth, and programs without a depth target leave it so. */
    if (!(depth.resource ? pipeline->tested_planes || pipeline->depth_stencil_format
                         : pipeline->tested_planes && pipeline->depth_stencil_format)
            || !check_target(call, bound, DEPTH_SLOT, pipeline->depth_stencil_format))
        return;
    depth.range.plane_count = 1;
    for (unsigned int plane = 0; plane < depth.resource->all.plane_count; depth.range.first_plane = ++plane)
    {
        bool is_written = (pipeline->written_planes & ~depth.read_only_planes) >> plane & 1;

        if (pipeline->tested_planes >> plane & 1)
            list_use_view(call, &depth, STATE(DEPTH_WRITE) | (is_written ? 0 : STATE(DEPTH_READ)), "the depth target");
    }
}

void check_draw(struct call *call, const struct command *command)
{
    bool is_compute = command->draw.action == ARGUMENT(DISPATCH);
    bool is_mesh = command->draw.action == ARGUMENT(DISPATCH_MESH);
    struct bound_state *bound = &list_of(call)->bound;
    struct root_state *root = &bound->roots[is_compute];
    uint64_t faulty_parameters = 0;

    if (!check_pipeline(call, bound, is_compute, is_mesh))
        return;
    if (command->draw.signature)
        take_indirect_state(bound, root, command->draw.signature);

    for (uint32_t i = 0; i < bound->pipeline->uses.count; ++i)
    {
        const struct shader_use *use = &bound->pipeline->uses.items[i];

        if (!(faulty_parameters >> use->parameter & 1) && !check_argument(call, bound, root, use))
            faulty_parameters |= UINT64_C(1) << use->parameter;
    }
    if (!is_compute && !call->is_refused)
        check_targets(call, bound);
    if (!is_compute && !is_mesh && !call->is_refused)
        check_vertex_input(call, bound, command);
    for (uint32_t i = 0; i < bound->pipeline->uses.count && !call->is_refused; ++i)
        use_argument(call, bound, root, &bound->pipeline->uses.items[i]);
    if (root->signature
            && (runtime_signature(root)->flags & D3D12_ROOT_SIGNATURE_FLAG_CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED))
        descriptors_note_indexed(bound->heaps[D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV]);
}
