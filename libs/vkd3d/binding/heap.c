/* ID3D12DescriptorHeap, and the writing and copying of descriptors. */

#include "binding/binding.h"
#include "com/invalid.h"
#include "binding/model.h"
#include "vkd3d-common/system.h"

_Static_assert(sizeof(struct descriptor_record) == DESCRIPTOR_RECORD_SIZE, "A handle steps by a record.");

/* A handle's low bits can name no larger alignment. */
#define MAX_BLOCK_SIZE ((uint64_t)1 << (DESCRIPTOR_RECORD_SIZE - 1))

static uint64_t block_size(uint32_t count)
{
    return sizeof(struct descriptor_block) + (uint64_t)count * DESCRIPTOR_RECORD_SIZE;
}

/* One past the last record is inside the alignment too, so that a handle to the end still finds its block. */
static unsigned int block_alignment_shift(uint32_t count)
{
    return highest_bit(block_size(count)) + 1;
}

HRESULT descriptor_block_create(
        struct device *device, bool holds_samplers, uint32_t count, bool shader_visible, struct descriptor_block **out)
{
    const struct binding_model *model = device->binding->model;
    struct descriptor_block *block;
    void *memory;

    if (block_size(count) >= MAX_BLOCK_SIZE
            || !(memory = aligned_allocate((size_t)1 << block_alignment_shift(count), block_size(count))))
        return E_OUTOFMEMORY;
    *out = block = memset(memory, 0, block_size(count));
    block->count = count;
    block->holds_samplers = holds_samplers;
    block->shader_visible = shader_visible;
    block->device = device;
    if (shader_visible)
    {
        mutex_lock(&device->binding->mutex);
        block->next_visible = device->binding->visible_blocks;
        device->binding->visible_blocks = block;
        mutex_unlock(&device->binding->mutex);
    }
    return model->init_block ? model->init_block(device, block) : S_OK;
}

/* The link that points at the block, or the last one. The caller holds the lock. */
static struct descriptor_block **find_visible(struct binding *binding, const struct descriptor_block *block)
{
    struct descriptor_block **link = &binding->visible_blocks;

    while (*link && *link != block)
        link = &(*link)->next_visible;
    return link;
}

bool descriptor_block_is_visible(struct device *device, const struct descriptor_block *block, bool holds_samplers)
{
    bool found;

    mutex_lock(&device->binding->mutex);
    found = *find_visible(device->binding, block) && block->holds_samplers == holds_samplers;
    mutex_unlock(&device->binding->mutex);
    return found;
}

void descriptor_block_destroy(struct device *device, struct descriptor_block *block)
{
    if (!block)
        return;
    if (block->shader_visible)
    {
        mutex_lock(&device->binding->mutex);
        *find_visible(device->binding, block) = block->next_visible;
        mutex_unlock(&device->binding->mutex);
    }
    memory_free(device, &block->gpu_memory);
    free(block->cpu_memory);
    aligned_free(block);
}

void descriptor_write(struct device *device, D3D12_CPU_DESCRIPTOR_HANDLE handle, const struct descriptor_record *record)
{
    const struct binding_model *model = device->binding->model;

    *descriptor_record_from_handle(handle.ptr) = *record;
    if (model->write)
        model->write(device, descriptor_block_from_handle(handle.ptr), descriptor_index_from_handle(handle.ptr));
}

static bool holds_targets(D3D12_DESCRIPTOR_HEAP_TYPE type)
{
    return type == D3D12_DESCRIPTOR_HEAP_TYPE_RTV || type == D3D12_DESCRIPTOR_HEAP_TYPE_DSV;
}

UINT descriptor_increment_size(D3D12_DESCRIPTOR_HEAP_TYPE type)
{
    if ((unsigned int)type >= D3D12_DESCRIPTOR_HEAP_TYPE_NUM_TYPES)
        return 0;
    return holds_targets(type) ? sizeof(struct target_descriptor) : DESCRIPTOR_RECORD_SIZE;
}

static inline void copy_records(size_t count, uintptr_t dst_handle, uintptr_t src_handle)
{
    struct descriptor_block *dst = descriptor_block_from_handle(dst_handle);
    const struct descriptor_block *src = descriptor_block_from_handle(src_handle);
    size_t dst_index = descriptor_index_from_handle(dst_handle), src_index = descriptor_index_from_handle(src_handle);
    uint32_t array_count = src->array_count;

    memmove(&dst->records[dst_index], &src->records[src_index], count * sizeof(*src->records));
    if (!array_count)
        return;

    /* Direct3D forbids a shader-visible source, but programs use one. Its records are safe to read. */
    if (UNLIKELY(src->shader_visible))
    {
        for (size_t i = 0; i < count; ++i)
            dst->device->binding->model->write(dst->device, dst, dst_index + i);
        return;
    }
    if (count == 1 && !descriptor_is_buffer_view(&src->records[src_index]))
        array_count = 1;
    for (uint32_t i = 0; i < array_count; ++i)
    {
        size_t stride = src->arrays[i].stride;

        memmove(dst->arrays[i].bytes + dst_index * stride, src->arrays[i].bytes + src_index * stride, count * stride);
    }
}

void descriptors_copy(
        UINT count, D3D12_CPU_DESCRIPTOR_HANDLE dst, D3D12_CPU_DESCRIPTOR_HANDLE src, D3D12_DESCRIPTOR_HEAP_TYPE type)
{
    if (!count)
        return;
    if (holds_targets(type))
        memmove(target_descriptor_from_handle(dst), target_descriptor_from_handle(src),
                count * sizeof(struct target_descriptor));
    else if (count == 1) /* The commonest case gets its own copy of the code, with sizes that the compiler knows. */
        copy_records(1, dst.ptr, src.ptr);
    else
        copy_records(count, dst.ptr, src.ptr);
}

void descriptors_copy_ranges(UINT dst_range_count, const D3D12_CPU_DESCRIPTOR_HANDLE *dst_starts, const UINT *dst_sizes,
        UINT src_range_count, const D3D12_CPU_DESCRIPTOR_HANDLE *src_starts, const UINT *src_sizes,
        D3D12_DESCRIPTOR_HEAP_TYPE type)
{
    size_t increment = descriptor_increment_size(type);
    UINT dst_range = 0, dst_done = 0, src_range = 0, src_done = 0;

    while (dst_range < dst_range_count && src_range < src_range_count)
    {
        UINT dst_left = (dst_sizes ? dst_sizes[dst_range] : 1) - dst_done;
        UINT src_left = (src_sizes ? src_sizes[src_range] : 1) - src_done;
        D3D12_CPU_DESCRIPTOR_HANDLE dst = {dst_starts[dst_range].ptr + dst_done * increment};
        D3D12_CPU_DESCRIPTOR_HANDLE src = {src_starts[src_range].ptr + src_done * increment};
        UINT count = MIN(dst_left, src_left);

        descriptors_copy(count, dst, src, type);
        dst_range += count == dst_left;
        dst_done = count == dst_left ? 0 : dst_done + count;
        src_range += count == src_left;
        src_done = count == src_left ? 0 : src_done + count;
    }
}

COM_STRUCT_METHOD(D3D12_DESCRIPTOR_HEAP_DESC, GetDesc, ID3D12DescriptorHeap *iface)
{
    COM_RETURN_STRUCT(descriptor_heap_from(iface)->desc);
}

COM_STRUCT_METHOD(D3D12_CPU_DESCRIPTOR_HANDLE, GetCPUDescriptorHandleForHeapStart, ID3D12DescriptorHeap *iface)
{
    COM_RETURN_STRUCT((D3D12_CPU_DESCRIPTOR_HANDLE){descriptor_heap_from(iface)->start});
}

COM_STRUCT_METHOD(D3D12_GPU_DESCRIPTOR_HANDLE, GetGPUDescriptorHandleForHeapStart, ID3D12DescriptorHeap *iface)
{
    const struct descriptor_heap *heap = descriptor_heap_from(iface);
    bool visible = heap->desc.Flags & D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE;

    COM_RETURN_STRUCT((D3D12_GPU_DESCRIPTOR_HANDLE){visible ? heap->start : 0});
}

static void descriptor_heap_destroy(struct object *object)
{
    struct descriptor_heap *heap = (struct descriptor_heap *)object;

    descriptor_block_destroy(object->device, heap->block);
    free(heap->targets);
}

static const ID3D12DescriptorHeapVtbl descriptor_heap_vtbl = {
        DEVICE_CHILD_METHODS,
        .GetDesc = GetDesc,
        .GetCPUDescriptorHandleForHeapStart = GetCPUDescriptorHandleForHeapStart,
        .GetGPUDescriptorHandleForHeapStart = GetGPUDescriptorHandleForHeapStart,
};

static const struct object_class descriptor_heap_class = {
        .name = "descriptor heap",
        .vtbl = &descriptor_heap_vtbl,
        .iids = PAGEABLE_IIDS(&IID_ID3D12DescriptorHeap),
        .destroy = descriptor_heap_destroy,
};

static HRESULT validate_desc(const D3D12_DESCRIPTOR_HEAP_DESC *desc)
{
    UINT limit = desc->Type == D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER ? MAX_VISIBLE_SAMPLERS : MAX_VISIBLE_RESOURCES;

    if (!descriptor_increment_size(desc->Type))
        return INVALID("Type is %u.", desc->Type);
    if (!desc->NumDescriptors)
        return INVALID("NumDescriptors is 0.");
    if (!device_check_node_mask(desc->NodeMask))
        return E_INVALIDARG;
    if (!(desc->Flags & D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE))
        return S_OK;
    if (holds_targets(desc->Type))
        return INVALID("Flags has SHADER_VISIBLE, which an RTV or DSV heap can't be.");
    if (desc->NumDescriptors > limit)
        return INVALID("NumDescriptors is %u, but shaders can see at most %u.", desc->NumDescriptors, limit);
    return S_OK;
}

static HRESULT descriptor_heap_init(struct descriptor_heap *heap, const D3D12_DESCRIPTOR_HEAP_DESC *desc)
{
    HRESULT hr;

    heap->desc = *desc;
    if (holds_targets(desc->Type))
    {
        heap->targets = calloc(desc->NumDescriptors, sizeof(*heap->targets));
        heap->start = (uintptr_t)heap->targets;
        return heap->targets ? S_OK : E_OUTOFMEMORY;
    }
    hr = descriptor_block_create(heap->object.device, desc->Type == D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER,
            desc->NumDescriptors, desc->Flags & D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE, &heap->block);
    if (SUCCEEDED(hr))
        heap->start = (uintptr_t)heap->block->records + block_alignment_shift(desc->NumDescriptors);
    return hr;
}

HRESULT descriptor_heap_create(struct device *device, const D3D12_DESCRIPTOR_HEAP_DESC *desc, REFIID iid, void **out)
{
    struct descriptor_heap *heap;
    HRESULT hr;

    if (out)
        *out = NULL;
    if (FAILED(hr = validate_desc(desc)))
        return hr;
    if (!(heap = object_create(sizeof(*heap), &descriptor_heap_class, device)))
        return E_OUTOFMEMORY;
    return object_return(&heap->object, descriptor_heap_init(heap, desc), iid, out);
}
