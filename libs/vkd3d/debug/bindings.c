/* Follows what is bound to a list. A bundle stores its commands, and the list that executes it runs them here. */

#include "debug/list.h"
#include "binding/binding.h"

static struct bound_state *bound_state(const struct call *call)
{
    return &list_of(call)->bound;
}

static bool check_signature_lives(struct call *call, const struct watched_root_signature *signature)
{
    return !signature || !signature->watched.is_released
            || REFUSE(call, OBJECT_DELETED_WHILE_STILL_IN_USE, "%s has been released.", NAME(signature));
}

/* The runtime refuses an argument that the signature has no place for. */
static void set_root_argument(struct call *call, const struct command *command)
{
    struct root_state *root = &bound_state(call)->roots[command->point];
    struct watched_heap *heap = command->argument.value.table.heap;
    const struct root_signature *signature;
    const struct root_parameter *parameter;

    if (!root->signature || !check_signature_lives(call, root->signature))
        return;
    signature = (const struct root_signature *)root->signature->watched.object;
    if (command->index >= signature->parameter_count
            || (parameter = &signature->parameters[command->index])->type != command->argument.type)
        return;

    root->arguments[command->index] = command->argument.value;
    if (!heap)
        return;
    if (heap != bound_state(call)->heaps[parameter->holds_samplers])
        REPORT(call, SET_DESCRIPTOR_TABLE_INVALID,
                "The table of root parameter %u is in %s, which is not the heap of %s that SetDescriptorHeaps() set.",
                command->index, NAME(heap), parameter->holds_samplers ? "samplers" : "views");
    if (heap->desc.Type == parameter->holds_samplers && (heap->desc.Flags & D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE))
    {
        bound_state(call)->table_heaps[command->point][parameter->holds_samplers] = heap;
        return;
    }
    root->arguments[command->index] = (struct root_argument){.was_refused = true};
    call->is_refused = true;
}

static void run(struct call *call, const struct command *command)
{
    struct bound_state *bound = bound_state(call);

    switch (command->kind)
    {
        case COMMAND_PIPELINE:
            bound->pipeline = command->pipeline;
            break;
        case COMMAND_TOPOLOGY:
            bound->topology = command->topology;
            break;
        case COMMAND_ROOT_SIGNATURE:
            if (check_signature_lives(call, command->signature)
                    && bound->roots[command->point].signature != command->signature)
                bound->roots[command->point] = (struct root_state){.signature = command->signature};
            break;
        case COMMAND_ROOT_ARGUMENT:
            set_root_argument(call, command);
            break;
        case COMMAND_VERTEX_BUFFER:
            bound->vertex_buffers[command->index] = command->bound;
            break;
        case COMMAND_INDEX_BUFFER:
            bound->index_buffer = command->bound;
            break;
        case COMMAND_BUFFER_USE:
            list_use_resource(
                    call, command->use.buffer, command->use.buffer->all, command->use.state, command->use.role);
            break;
        case COMMAND_DRAW:
            check_draw(call, command);
            break;
    }
}

void list_add_command(struct call *call, struct command command)
{
    struct watched_list *list = list_of(call);

    if (call->is_refused)
        return;
    if (runtime_list(list)->type != D3D12_COMMAND_LIST_TYPE_BUNDLE)
        run(call, &command);
    else if (!HEAP_VECTOR_PUSH(&list->bundled, command))
        recording_lack_memory(call, list->recording);
}

/* One command that is refused takes the whole bundle with it. */
void check_execute_bundle(struct call *call, ID3D12GraphicsCommandList *bundle)
{
    const struct watched_list *record = layer_find(call->layer, &list_kind, bundle);
    struct watched_list *list = list_of(call);
    const struct bound_state earlier = list->bound;
    struct hash_entry *entry = NULL;
    const struct used_object *used;

    if (!record || !record->recording || runtime_list(record)->type != D3D12_COMMAND_LIST_TYPE_BUNDLE
            || runtime_list(list)->type != D3D12_COMMAND_LIST_TYPE_DIRECT)
        return;
    if (record->recording->is_open)
    {
        REPORT(call, EXECUTE_BUNDLE_OPEN_BUNDLE, "%s must be closed first.", NAME(record));
        return;
    }
    if (!recording_check_objects(call, record->recording))
        return;

    while ((used = recording_next_object(record->recording, &entry)))
        recording_use(call, list->recording, used->watched);
    for (uint32_t i = 0; i < record->bundled.count && !call->is_refused; ++i)
        run(call, &record->bundled.items[i]);
    if (call->is_refused)
        list->bound = earlier;
}

void check_clear_state(struct call *call, ID3D12PipelineState *pipeline)
{
    *bound_state(call) = (struct bound_state){0};
    if (pipeline)
        list_add_command(
                call, (struct command){COMMAND_PIPELINE, .pipeline = list_use(call, &pipeline_kind, pipeline)});
}

void check_set_heaps(struct call *call, UINT count, ID3D12DescriptorHeap *const *heaps)
{
    struct bound_state *bound = bound_state(call);

    for (UINT i = 0; i < count; ++i)
    {
        struct watched_heap *heap = list_use(call, &descriptor_heap_kind, heaps[i]);

        if (heap && (heap->desc.Flags & D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE))
        {
            bound->heaps[heap->desc.Type] = heap;
            for (size_t point = 0; point < ARRAY_SIZE(bound->table_heaps); ++point)
                bound->table_heaps[point][heap->desc.Type] = heap;
        }
        else if (heap)
        {
            REPORT(call, DESCRIPTOR_HEAP_NOT_SHADER_VISIBLE, "The Flags of %s lack SHADER_VISIBLE.", NAME(heap));
        }
    }
}

/* An argument that is refused is left unset, so that no draw reads the one before it. */
static void add_argument(struct call *call, VkPipelineBindPoint point, UINT index, D3D12_ROOT_PARAMETER_TYPE type,
        struct root_argument value)
{
    bool is_refused = value.was_refused = call->is_refused;

    call->is_refused = list_of(call)->recording->is_incomplete;
    list_add_command(call, (struct command){COMMAND_ROOT_ARGUMENT, point, index, .argument = {type, value}});
    call->is_refused |= is_refused;
}

void check_set_table(struct call *call, VkPipelineBindPoint point, UINT index, D3D12_GPU_DESCRIPTOR_HANDLE table)
{
    struct root_argument value = {0};
    struct span span;

    if (!spans_find(&call->layer->descriptor_heaps, table.ptr, &span))
        REFUSE(call, SET_DESCRIPTOR_TABLE_INVALID,
                "The table of root parameter %u is in no descriptor heap that is alive.", index);
    else if (find_descriptors(
                     call, "the table", table.ptr, 1, ((struct watched_heap *)span.owner)->desc.Type, &value.table))
        value.is_set = recording_use(call, list_of(call)->recording, span.owner);
    add_argument(call, point, index, D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE, value);
}

/* Returns whether the range lies in a buffer, or is at the address 0. */
static bool use_buffer_at(struct call *call, enum rule rule, const char *role, D3D12_GPU_VIRTUAL_ADDRESS address,
        uint64_t size, struct watched_resource **buffer)
{
    bool fits = find_buffer(call, rule, role, address, size, buffer);

    *buffer = recording_use(call, list_of(call)->recording, *buffer);
    return fits;
}

void check_set_address(struct call *call, VkPipelineBindPoint point, UINT index, D3D12_ROOT_PARAMETER_TYPE type,
        D3D12_GPU_VIRTUAL_ADDRESS address)
{
    struct root_argument value = {0};

    value.is_set = use_buffer_at(
            call, RULE_HEAP_ADDRESS_RANGE_HAS_NO_RESOURCE, "the root descriptor", address, 1, &value.buffer);
    if (type == D3D12_ROOT_PARAMETER_TYPE_CBV && address % D3D12_CONSTANT_BUFFER_DATA_PLACEMENT_ALIGNMENT)
        REPORT(call, SET_ROOT_CONSTANT_BUFFER_VIEW_INVALID, "The address of root parameter %u is no multiple of %u.",
                index, D3D12_CONSTANT_BUFFER_DATA_PLACEMENT_ALIGNMENT);
    add_argument(call, point, index, type, value);
}

/* The runtime keeps these inside the driver's buffers. */
static struct bound_buffer bind_buffer(
        struct call *call, enum rule rule, const char *role, D3D12_GPU_VIRTUAL_ADDRESS address, uint64_t size)
{
    struct bound_buffer bound = {.is_set = address};

    use_buffer_at(call, rule, role, address, size, &bound.buffer);
    return bound;
}

void check_set_index_buffer(struct call *call, const D3D12_INDEX_BUFFER_VIEW *view)
{
    struct command command = {.kind = COMMAND_INDEX_BUFFER, .bound = {0}};

    if (view)
    {
        command.bound = bind_buffer(
                call, RULE_SET_INDEX_BUFFER_INVALID, "the index buffer", view->BufferLocation, view->SizeInBytes);
        command.bound.index_count = view->SizeInBytes / (view->Format == DXGI_FORMAT_R32_UINT ? 4 : 2);
    }
    list_add_command(call, command);
}

void check_set_vertex_buffers(struct call *call, UINT first, UINT count, const D3D12_VERTEX_BUFFER_VIEW *views)
{
    for (UINT i = 0; i < count && (uint64_t)first + count <= ARRAY_SIZE(bound_state(call)->vertex_buffers); ++i)
    {
        struct command command = {COMMAND_VERTEX_BUFFER, .index = first + i, .bound = {0}};

        if (views)
            command.bound = bind_buffer(call, RULE_SET_VERTEX_BUFFERS_INVALID, "a vertex buffer",
                    views[i].BufferLocation, views[i].SizeInBytes);
        list_add_command(call, command);
    }
}

void check_set_stream_buffers(struct call *call, UINT first, UINT count, const D3D12_STREAM_OUTPUT_BUFFER_VIEW *views)
{
    struct bound_buffer *slots = bound_state(call)->stream_buffers, *counters = bound_state(call)->stream_counters;

    for (UINT i = 0; i < count && (uint64_t)first + count <= D3D12_SO_BUFFER_SLOT_COUNT; ++i)
    {
        slots[first + i] = counters[first + i] = (struct bound_buffer){0};
        if (!views || !views[i].SizeInBytes)
            continue;
        slots[first + i] = bind_buffer(call, RULE_SET_STREAM_OUTPUT_BUFFERS_INVALID, "a stream output buffer",
                views[i].BufferLocation, views[i].SizeInBytes);
        counters[first + i] = bind_buffer(call, RULE_SET_STREAM_OUTPUT_BUFFERS_INVALID, "a stream output counter",
                views[i].BufferFilledSizeLocation, sizeof(UINT));
    }
}

static struct view use_target(struct call *call, uint64_t handle, enum view_type type)
{
    const struct view *view =
            handle ? find_view(call, type == VIEW_RTV ? "a render target" : "the depth target", handle, type) : NULL;

    if (!view)
        return (struct view){0};
    recording_use(call, list_of(call)->recording, view->resource);
    return *view;
}

static void bind_targets(struct call *call, const struct view targets[DEPTH_SLOT + 1])
{
    if (!call->is_refused)
        memcpy(bound_state(call)->targets, targets, sizeof(bound_state(call)->targets));
}

void check_set_targets(struct call *call, UINT count, const D3D12_CPU_DESCRIPTOR_HANDLE *colors, bool is_range,
        const D3D12_CPU_DESCRIPTOR_HANDLE *depth_stencil)
{
    uint64_t increment = descriptor_increment_size(D3D12_DESCRIPTOR_HEAP_TYPE_RTV);
    struct view targets[DEPTH_SLOT + 1] = {0};

    if (count > DEPTH_SLOT)
        return;
    for (UINT i = 0; colors && i < count; ++i)
        targets[i] = use_target(call, is_range ? colors->ptr + i * increment : colors[i].ptr, VIEW_RTV);
    if (depth_stencil)
        targets[DEPTH_SLOT] = use_target(call, depth_stencil->ptr, VIEW_DSV);
    bind_targets(call, targets);
}

/* Returns whether the pass attaches the view, or the plane of it. */
static bool check_pass_access(struct call *call, struct view view, const D3D12_RENDER_PASS_BEGINNING_ACCESS *beginning,
        const D3D12_RENDER_PASS_ENDING_ACCESS *ending)
{
    if (beginning->Type == D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_CLEAR)
        list_use_view(
                call, &view, view.type == VIEW_RTV ? STATE(RENDER_TARGET) : STATE(DEPTH_WRITE), "a cleared target");
    if (ending->Type == D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_RESOLVE)
    {
        list_use(call, &resource_kind, ending->Resolve.pSrcResource);
        list_use(call, &resource_kind, ending->Resolve.pDstResource);
    }
    return beginning->Type != D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_NO_ACCESS
            && beginning->Type != D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_PRESERVE_LOCAL_SRV
            && beginning->Type != D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_PRESERVE_LOCAL_UAV;
}

static struct view use_pass_depth_stencil(
        struct call *call, const D3D12_RENDER_PASS_DEPTH_STENCIL_DESC *desc, D3D12_RENDER_PASS_FLAGS flags)
{
    struct view view = use_target(call, desc->cpuDescriptor.ptr, VIEW_DSV), depth = view, stencil = view;
    bool has_depth, has_stencil;

    depth.range.plane_count = MIN(view.range.plane_count, 1);
    stencil.range.first_plane = 1;
    stencil.range.plane_count -= depth.range.plane_count;
    has_depth = check_pass_access(call, depth, &desc->DepthBeginningAccess, &desc->DepthEndingAccess);
    has_stencil = check_pass_access(call, stencil, &desc->StencilBeginningAccess, &desc->StencilEndingAccess);

    if (!has_depth || (flags & D3D12_RENDER_PASS_FLAG_BIND_READ_ONLY_DEPTH))
        view.read_only_planes |= D3D12_DSV_FLAG_READ_ONLY_DEPTH;
    if (!has_stencil || (flags & D3D12_RENDER_PASS_FLAG_BIND_READ_ONLY_STENCIL))
        view.read_only_planes |= D3D12_DSV_FLAG_READ_ONLY_STENCIL;
    return has_depth || has_stencil ? view : (struct view){0};
}

void check_begin_render_pass(struct call *call, UINT count, const D3D12_RENDER_PASS_RENDER_TARGET_DESC *colors,
        const D3D12_RENDER_PASS_DEPTH_STENCIL_DESC *depth_stencil, D3D12_RENDER_PASS_FLAGS flags)
{
    struct view targets[DEPTH_SLOT + 1] = {0}, *next = targets;

    if (count > DEPTH_SLOT)
        return;
    for (UINT i = 0; i < count; ++i)
    {
        struct view view = use_target(call, colors[i].cpuDescriptor.ptr, VIEW_RTV);

        if (check_pass_access(call, view, &colors[i].BeginningAccess, &colors[i].EndingAccess))
            *next++ = view;
    }
    if (depth_stencil)
        targets[DEPTH_SLOT] = use_pass_depth_stencil(call, depth_stencil, flags);
    bind_targets(call, targets);
}

/* The runtime has kept the resolves that the pass began with. */
void check_end_render_pass(struct call *call)
{
    const struct render_pass *pass = &runtime_list(list_of(call))->render_pass;

    for (uint32_t i = 0; pass->active && i < pass->resolves.count; ++i)
        list_use_subresource(call, (ID3D12Resource *)pass->resolves.items[i].destination,
                pass->resolves.items[i].destination_subresource, STATE(RESOLVE_DEST), "the destination of a resolve");
    check_set_targets(call, 0, NULL, false, NULL);
}

static void add_buffer_use(
        struct call *call, struct watched_resource *buffer, D3D12_RESOURCE_STATES state, const char *role)
{
    if (buffer)
        list_add_command(call, (struct command){COMMAND_BUFFER_USE, .use = {buffer, state, role}});
}

void check_execute_indirect(
        struct call *call, ID3D12CommandSignature *signature, ID3D12Resource *arguments, ID3D12Resource *count)
{
    const struct command_signature *commands = command_signature_from(signature);

    if (!signature)
        return;
    /* Once a list has recorded a plain draw or dispatch, nothing more is needed of its signature. */
    if (commands->state_count || runtime_list(list_of(call))->type == D3D12_COMMAND_LIST_TYPE_BUNDLE)
        list_use(call, NULL, signature);
    add_buffer_use(call, list_use(call, &resource_kind, arguments), STATE(INDIRECT_ARGUMENT), "the argument buffer");
    add_buffer_use(call, list_use(call, &resource_kind, count), STATE(INDIRECT_ARGUMENT), "the count buffer");
    if (commands->action != ARGUMENT(DISPATCH_RAYS))
        list_add_command(call, (struct command){COMMAND_DRAW, .draw = {commands->action, 0, commands}});
}

void check_write_immediate(struct call *call, UINT count, const D3D12_WRITEBUFFERIMMEDIATE_PARAMETER *writes)
{
    for (UINT i = 0; i < count; ++i)
    {
        struct watched_resource *buffer;

        use_buffer_at(call, RULE_WRITEBUFFERIMMEDIATE_INVALID_DEST, "a write", writes[i].Dest, sizeof(UINT), &buffer);
        add_buffer_use(call, buffer, STATE(COPY_DEST), "the destination");
    }
}
