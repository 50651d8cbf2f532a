/* Keeps a record of every descriptor, and checks handles and what shaders find behind them. */

#include "debug/descriptors.h"
#include "binding/binding.h"
#include "binding/heap.h"

#include <inttypes.h>

#define DIMENSION(name) VKD3D_SHADER_RESOURCE_##name

static const struct
{
    const char *name;
    D3D12_DESCRIPTOR_HEAP_TYPE heap_type;
} view_types[] = {
        [VIEW_SRV] = {"an SRV", D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV},
        [VIEW_UAV] = {"a UAV", D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV},
        [VIEW_CBV] = {"a CBV", D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV},
        [VIEW_SAMPLER] = {"a sampler", D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER},
        [VIEW_RTV] = {"an RTV", D3D12_DESCRIPTOR_HEAP_TYPE_RTV},
        [VIEW_DSV] = {"a DSV", D3D12_DESCRIPTOR_HEAP_TYPE_DSV},
};

static const char *const heap_type_names[] = {"CBV_SRV_UAV", "SAMPLER", "RTV", "DSV"};

static const struct
{
    const char *name;
    enum vkd3d_shader_resource_type element; /* GPUs take an array for its first element, and the other way round. */
} dimensions[] = {
        [DIMENSION(NONE)] = {"nothing", DIMENSION(NONE)},
        [DIMENSION(BUFFER)] = {"a Buffer", DIMENSION(BUFFER)},
        [DIMENSION(TEXTURE_1D)] = {"a Texture1D", DIMENSION(TEXTURE_1D)},
        [DIMENSION(TEXTURE_2D)] = {"a Texture2D", DIMENSION(TEXTURE_2D)},
        [DIMENSION(TEXTURE_2DMS)] = {"a Texture2DMS", DIMENSION(TEXTURE_2DMS)},
        [DIMENSION(TEXTURE_3D)] = {"a Texture3D", DIMENSION(TEXTURE_3D)},
        [DIMENSION(TEXTURE_CUBE)] = {"a TextureCube", DIMENSION(TEXTURE_CUBE)},
        [DIMENSION(TEXTURE_1DARRAY)] = {"a Texture1DArray", DIMENSION(TEXTURE_1D)},
        [DIMENSION(TEXTURE_2DARRAY)] = {"a Texture2DArray", DIMENSION(TEXTURE_2D)},
        [DIMENSION(TEXTURE_2DMSARRAY)] = {"a Texture2DMSArray", DIMENSION(TEXTURE_2DMS)},
        [DIMENSION(TEXTURE_CUBEARRAY)] = {"a TextureCubeArray", DIMENSION(TEXTURE_CUBE)},
};

static bool heap_init(struct watched *watched)
{
    const struct descriptor_heap *runtime = (const struct descriptor_heap *)watched->object;
    struct watched_heap *heap = (struct watched_heap *)watched;
    uint64_t size = (uint64_t)runtime->desc.NumDescriptors * descriptor_increment_size(runtime->desc.Type);

    heap->desc = runtime->desc;
    heap->start = runtime->start;
    return (heap->views = calloc(heap->desc.NumDescriptors, sizeof(*heap->views)))
            && spans_add(&watched->layer->descriptor_heaps, (struct span){heap->start, size, heap->start, watched});
}

static void heap_finish(struct watched *watched)
{
    struct watched_heap *heap = (struct watched_heap *)watched;

    spans_remove(&watched->layer->descriptor_heaps, heap->start, watched);
    for (UINT i = 0; heap->views && i < heap->desc.NumDescriptors; ++i)
    {
        watched_drop(heap->views[i].resource);
        watched_drop(heap->views[i].counter);
    }
    free(heap->views);
    free(heap->masked);
}

const struct watched_kind descriptor_heap_kind = {
        KIND_INTERFACE(ID3D12DescriptorHeap),
        .live_rule = RULE_LIVE_DESCRIPTORHEAP,
        .size = sizeof(struct watched_heap),
        .init = heap_init,
        .finish = heap_finish,
};

bool find_descriptors(struct call *call, const char *role, uint64_t handle, uint64_t count,
        D3D12_DESCRIPTOR_HEAP_TYPE type, struct descriptor_range *range)
{
    UINT increment = descriptor_increment_size(type);
    struct watched_heap *heap;
    struct span span;

    if (!spans_find(&call->layer->descriptor_heaps, handle, &span))
        return REFUSE(call, INVALID_DESCRIPTOR_HANDLE,
                "The handle of %s, %#" PRIx64 ", is in no descriptor heap that is alive.", role, handle);
    heap = (struct watched_heap *)span.owner;
    if (heap->desc.Type != type)
        return REFUSE(call, INVALID_DESCRIPTOR_HANDLE,
                "The handle of %s is in %s, whose type, %s, is not the right one.", role, NAME(heap),
                heap_type_names[heap->desc.Type]);
    if ((handle - span.start) % increment)
        return REFUSE(call, INVALID_DESCRIPTOR_HANDLE,
                "The handle of %s is inside a descriptor of %s, whose increment is %u.", role, NAME(heap), increment);

    *range = (struct descriptor_range){heap, (handle - span.start) / increment};
    return count <= heap->desc.NumDescriptors - range->first
            || REFUSE(call, INVALID_DESCRIPTOR_HANDLE,
                    "The %" PRIu64 " descriptors of %s, from %u, pass the end of %s, which has %u.", count, role,
                    range->first, NAME(heap), heap->desc.NumDescriptors);
}

const struct view *find_view(struct call *call, const char *role, uint64_t handle, enum view_type type)
{
    struct descriptor_range range;
    const struct view *view;

    if (!find_descriptors(call, role, handle, 1, view_types[type].heap_type, &range))
        return NULL;

    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a refusal is false. */
    view = &range.heap->views[range.first];
    if (view->type == VIEW_UNWRITTEN)
        REPORT(call, INVALID_DESCRIPTOR_HANDLE, "Descriptor %u of %s, which is %s, is uninitialised.", range.first,
                NAME(range.heap), role);
    else if (view->type != type)
        REFUSE(call, INVALID_DESCRIPTOR_HANDLE, "Descriptor %u of %s is %s, but as %s it must be %s.", range.first,
                NAME(range.heap), view_types[view->type].name, role, view_types[type].name);
    else if (view->resource && view->resource->watched.is_released)
        REFUSE(call, DESCRIPTOR_HANDLE_WITH_INVALID_RESOURCE,
                "Descriptor %u of %s, which is %s, is stale: %s was released.", range.first, NAME(range.heap), role,
                NAME(view->resource));
    else
        return view;
    return NULL;
}

static void store(struct view *place, struct view view)
{
    watched_hold(view.resource);
    watched_hold(view.counter);
    watched_drop(place->resource);
    watched_drop(place->counter);
    view.was_read = view.is_masked = false;
    *place = view;
}

void descriptors_note_write(struct call *call, D3D12_CPU_DESCRIPTOR_HANDLE handle, struct view view)
{
    struct descriptor_range range;

    if (find_descriptors(call, "the new descriptor", handle.ptr, 1, view_types[view.type].heap_type, &range))
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a refusal is false. */
        store(&range.heap->views[range.first], view);
}

/* One side of a copy. Without sizes, each range is one descriptor. */
struct range_list
{
    const char *role;
    UINT count;
    const D3D12_CPU_DESCRIPTOR_HANDLE *starts;
    const UINT *sizes;

    UINT next;
    struct descriptor_range current;
    UINT left; /* In the current range. */
};

/* Moves to the next range that isn't empty. Returns false at the end, and for an invalid range. */
static bool take_range(struct call *call, struct range_list *list, D3D12_DESCRIPTOR_HEAP_TYPE type)
{
    while (list->next < list->count)
    {
        UINT index = list->next++;

        if ((list->left = list->sizes ? list->sizes[index] : 1))
            return find_descriptors(call, list->role, list->starts[index].ptr, list->left, type, &list->current);
    }
    return false;
}

static uint64_t count_copied(struct call *call, struct range_list list, D3D12_DESCRIPTOR_HEAP_TYPE type, bool is_read)
{
    uint64_t total = 0;

    for (; take_range(call, &list, type); total += list.left)
    {
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a refusal is false. */
        if (is_read && (list.current.heap->desc.Flags & D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE))
            REPORT(call, COPY_DESCRIPTORS_WRITE_ONLY_DESCRIPTOR,
                    "A source is in %s, but one that shaders see can't be read.", NAME(list.current.heap));
    }
    return total;
}

void descriptors_note_copy(struct call *call, UINT dst_count, const D3D12_CPU_DESCRIPTOR_HANDLE *dst_starts,
        const UINT *dst_sizes, UINT src_count, const D3D12_CPU_DESCRIPTOR_HANDLE *src_starts, const UINT *src_sizes,
        D3D12_DESCRIPTOR_HEAP_TYPE type)
{
    struct range_list to = {"a destination", dst_count, dst_starts, .sizes = dst_sizes};
    struct range_list from = {"a source", src_count, src_starts, .sizes = src_sizes};
    uint64_t written = count_copied(call, to, type, false), read = count_copied(call, from, type, true);

    if (call->is_refused)
        return;
    if (written != read)
        REPORT(call, COPY_DESCRIPTORS_INVALID_RANGES,
                "The destinations have %" PRIu64 " descriptors, and the sources %" PRIu64 ".", written, read);

    for (; (to.left || take_range(call, &to, type)) && (from.left || take_range(call, &from, type));
            --to.left, --from.left)
        store(&to.current.heap->views[to.current.first++], from.current.heap->views[from.current.first++]);
}

static D3D12_CPU_DESCRIPTOR_HANDLE handle_of(const struct watched_heap *heap, uint32_t index)
{
    return (D3D12_CPU_DESCRIPTOR_HANDLE){heap->start + (uint64_t)index * descriptor_increment_size(heap->desc.Type)};
}

static void write_null_descriptor(
        struct device *device, const struct shader_use *use, D3D12_CPU_DESCRIPTOR_HANDLE handle)
{
    static const D3D12_SHADER_RESOURCE_VIEW_DESC buffer_srv = {
            .Format = DXGI_FORMAT_R32_UINT, .ViewDimension = D3D12_SRV_DIMENSION_BUFFER};
    static const D3D12_UNORDERED_ACCESS_VIEW_DESC buffer_uav = {
            .Format = DXGI_FORMAT_R32_UINT, .ViewDimension = D3D12_UAV_DIMENSION_BUFFER};
    bool is_buffer = use->dimension == DIMENSION(BUFFER);

    if (use->type == D3D12_DESCRIPTOR_RANGE_TYPE_SRV)
        descriptor_create_srv(device, NULL, is_buffer ? &buffer_srv : NULL, handle);
    else if (use->type == D3D12_DESCRIPTOR_RANGE_TYPE_UAV)
        descriptor_create_uav(device, NULL, NULL, is_buffer ? &buffer_uav : NULL, handle);
    else if (use->type == D3D12_DESCRIPTOR_RANGE_TYPE_CBV)
        descriptor_create_cbv(device, NULL, handle);
    else
        descriptor_write(device, handle, &(struct descriptor_record){0});
}

/* A shader may never come to read the descriptor, so its list must run. It finds a null descriptor instead. */
static void mask(const struct event *event, struct view *view)
{
    struct watched_heap *heap = event->heap;
    const D3D12_CPU_DESCRIPTOR_HANDLE handle = handle_of(heap, event->descriptor);

    if (!heap->masked && !(heap->masked = calloc(heap->desc.NumDescriptors, sizeof(*heap->masked))))
        return;
    if (!view->is_masked)
        heap->masked[event->descriptor] = *descriptor_record_from_handle(handle.ptr);
    view->is_masked = true;
    write_null_descriptor(heap->watched.layer->device, &event->use, handle);
}

static void unmask(const struct watched_heap *heap, uint32_t index)
{
    if (heap->views[index].is_masked)
        descriptor_write(heap->watched.layer->device, handle_of(heap, index), &heap->masked[index]);
    heap->views[index].is_masked = false;
}

const struct watched_resource *view_find_released(const struct view *view, bool uses_counter)
{
    if (view->resource && view->resource->watched.is_released)
        return view->resource;
    return uses_counter && view->counter && view->counter->watched.is_released ? view->counter : NULL;
}

void descriptors_note_indexed(struct watched_heap *heap)
{
    if (!heap || heap->watched.is_released || heap->is_indexed)
        return;
    heap->is_indexed = true;
    for (uint32_t i = 0; heap->masked && i < heap->desc.NumDescriptors; ++i)
    {
        if (heap->views[i].type != VIEW_UNWRITTEN && !view_find_released(&heap->views[i], true))
            unmask(heap, i);
    }
}

static bool check_dimension(struct call *call, const struct event *event, const struct view *view)
{
    const struct shader_use *use = &event->use;

    if (!view->resource || view->type == VIEW_CBV || view->dimension == use->dimension)
        return true;
    report(call,
            view->type == VIEW_SRV ? RULE_GPU_BASED_VALIDATION_SRV_RESOURCE_DIMENSION_MISMATCH
                                   : RULE_GPU_BASED_VALIDATION_UAV_RESOURCE_DIMENSION_MISMATCH,
            "Descriptor %u of %s views %s as %s, but %s is %s.", event->descriptor, NAME(event->heap),
            NAME(view->resource), dimensions[view->dimension].name, describe_use(use).text,
            dimensions[use->dimension].name);
    return dimensions[view->dimension].element == dimensions[use->dimension].element;
}

const struct view *descriptors_check_use(struct call *call, const struct event *event)
{
    struct view *view = &event->heap->views[event->descriptor];
    enum view_type wanted = VIEW_SRV + event->use.type;
    const struct watched_resource *released = view_find_released(view, event->use.uses_counter);

    if (view->type == VIEW_UNWRITTEN)
    {
        REPORT(call, GPU_BASED_VALIDATION_DESCRIPTOR_UNINITIALIZED, "Descriptor %u of %s, for %s, is uninitialised.",
                event->descriptor, NAME(event->heap), describe_use(&event->use).text);
    }
    else if (released && view->resource == event->resource)
    {
        /* One binding model has read the descriptor already. */
        REFUSE(call, OBJECT_DELETED_WHILE_STILL_IN_USE, "%s, for %s, was released after the command was recorded.",
                NAME(released), describe_use(&event->use).text);
    }
    else if (released)
    {
        REPORT(call, DESCRIPTOR_HANDLE_WITH_INVALID_RESOURCE, "Descriptor %u of %s, for %s, is stale: %s was released.",
                event->descriptor, NAME(event->heap), describe_use(&event->use).text, NAME(released));
    }
    else if (view->type != wanted)
    {
        REPORT(call, GPU_BASED_VALIDATION_DESCRIPTOR_TYPE_MISMATCH, "Descriptor %u of %s is %s, but %s needs %s.",
                event->descriptor, NAME(event->heap), view_types[view->type].name, describe_use(&event->use).text,
                view_types[wanted].name);
    }
    else if (check_dimension(call, event, view))
    {
        unmask(event->heap, event->descriptor);
        view->was_read = true;
        return view->resource ? view : NULL;
    }

    /* Another shader may be reading it rightly. */
    if (released || view->type == VIEW_UNWRITTEN || (!view->was_read && !event->heap->is_indexed))
        mask(event, view);
    return NULL;
}
