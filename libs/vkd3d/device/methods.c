/* ID3D12Device's methods. Each converts its arguments, and calls the part of the runtime that does the work. */

#include "device/methods.h"
#include "binding/binding.h"
#include "binding/copy.h"
#include "com/invalid.h"
#include "command/command.h"
#include "memory/allocator.h"
#include "memory/heap.h"
#include "pipeline/pipeline.h"
#include "queue/queue.h"
#include "resource/create.h"
#include "resource/description.h"
#include "resource/allocation_info.h"
#include "resource/tiles.h"

/* A method that fails to make an object leaves NULL in its place. */
static void **cleared(void **out)
{
    if (out)
        *out = NULL;
    return out;
}

static HRESULT refuse_protection(void **out)
{
    LOG_WARNING("pProtectedSession must be NULL: the device has no protected sessions.");
    cleared(out);
    return E_INVALIDARG;
}

/* The device itself. */

static UINT STDMETHODCALLTYPE GetNodeCount(UNUSED d3d12_device_iface *iface)
{
    return 1;
}

COM_STRUCT_METHOD(LUID, GetAdapterLuid, d3d12_device_iface *iface)
{
    COM_RETURN_STRUCT(device_from(iface)->luid);
}

static HRESULT STDMETHODCALLTYPE CheckFeatureSupport(
        d3d12_device_iface *iface, D3D12_FEATURE feature, void *data, UINT size)
{
    return device_check_feature(device_from(iface), feature, data, size);
}

static HRESULT STDMETHODCALLTYPE GetDeviceRemovedReason(d3d12_device_iface *iface)
{
    return device_from(iface)->removed_reason;
}

static void STDMETHODCALLTYPE RemoveDevice(d3d12_device_iface *iface)
{
    device_remove(device_from(iface), DXGI_ERROR_DEVICE_REMOVED);
}

static HRESULT STDMETHODCALLTYPE CreateShaderCacheSession(
        d3d12_device_iface *iface, const D3D12_SHADER_CACHE_SESSION_DESC *desc, REFIID iid, void **out)
{
    return cache_session_create(device_from(iface), desc, iid, out);
}

/* Queues, fences and commands. */

static HRESULT STDMETHODCALLTYPE CreateCommandQueue(
        d3d12_device_iface *iface, const D3D12_COMMAND_QUEUE_DESC *desc, REFIID iid, void **out)
{
    return queue_create(device_from(iface), desc, iid, cleared(out));
}

static HRESULT STDMETHODCALLTYPE CreateCommandQueue1(
        d3d12_device_iface *iface, const D3D12_COMMAND_QUEUE_DESC *desc, UNUSED REFIID creator, REFIID iid, void **out)
{
    return CreateCommandQueue(iface, desc, iid, out);
}

static HRESULT STDMETHODCALLTYPE CreateFence(
        d3d12_device_iface *iface, UINT64 value, D3D12_FENCE_FLAGS flags, REFIID iid, void **out)
{
    return fence_create(device_from(iface), value, flags, iid, cleared(out));
}

static HRESULT STDMETHODCALLTYPE SetEventOnMultipleFenceCompletion(d3d12_device_iface *iface,
        ID3D12Fence *const *fences, const UINT64 *values, UINT count, D3D12_MULTIPLE_FENCE_WAIT_FLAGS flags,
        HANDLE event)
{
    return fences_set_event(device_from(iface), fences, values, count, flags, event);
}

static HRESULT STDMETHODCALLTYPE CreateCommandAllocator(
        d3d12_device_iface *iface, D3D12_COMMAND_LIST_TYPE type, REFIID iid, void **out)
{
    return command_allocator_create(device_from(iface), type, iid, cleared(out));
}

static HRESULT STDMETHODCALLTYPE CreateCommandList(d3d12_device_iface *iface, UINT node_mask,
        D3D12_COMMAND_LIST_TYPE type, ID3D12CommandAllocator *allocator, ID3D12PipelineState *initial_state, REFIID iid,
        void **out)
{
    return command_list_create(device_from(iface), node_mask, type, allocator, initial_state, iid, cleared(out));
}

static HRESULT STDMETHODCALLTYPE CreateCommandList1(d3d12_device_iface *iface, UINT node_mask,
        D3D12_COMMAND_LIST_TYPE type, D3D12_COMMAND_LIST_FLAGS flags, REFIID iid, void **out)
{
    return command_list_create_closed(device_from(iface), node_mask, type, flags, iid, cleared(out));
}

static HRESULT STDMETHODCALLTYPE CreateQueryHeap(
        d3d12_device_iface *iface, const D3D12_QUERY_HEAP_DESC *desc, REFIID iid, void **out)
{
    return query_heap_create(device_from(iface), desc, iid, cleared(out));
}

static HRESULT STDMETHODCALLTYPE CreateCommandSignature(d3d12_device_iface *iface,
        const D3D12_COMMAND_SIGNATURE_DESC *desc, ID3D12RootSignature *root_signature, REFIID iid, void **out)
{
    return command_signature_create(device_from(iface), desc, root_signature, iid, cleared(out));
}

/* Pipelines. */

static HRESULT STDMETHODCALLTYPE CreateRootSignature(
        d3d12_device_iface *iface, UINT node_mask, const void *bytecode, SIZE_T size, REFIID iid, void **out)
{
    cleared(out);
    if (!device_check_node_mask(node_mask))
        return E_INVALIDARG;
    return root_signature_create(device_from(iface), bytecode, size, iid, out);
}

static HRESULT STDMETHODCALLTYPE CreateRootSignatureFromSubobjectInLibrary(d3d12_device_iface *iface, UINT node_mask,
        const void *library, SIZE_T size, const WCHAR *name, REFIID iid, void **out)
{
    struct vkd3d_shader_code code;
    HRESULT hr;

    cleared(out);
    if (FAILED(hr = root_signature_from_library(library, size, name, device_from(iface)->instance->wchar_size, &code)))
        return hr;
    hr = CreateRootSignature(iface, node_mask, code.code, code.size, iid, out);
    vkd3d_shader_free_shader_code(&code);
    return hr;
}

static HRESULT STDMETHODCALLTYPE CreateGraphicsPipelineState(
        d3d12_device_iface *iface, const D3D12_GRAPHICS_PIPELINE_STATE_DESC *desc, REFIID iid, void **out)
{
    return pipeline_state_create_graphics(device_from(iface), desc, iid, cleared(out));
}

static HRESULT STDMETHODCALLTYPE CreateComputePipelineState(
        d3d12_device_iface *iface, const D3D12_COMPUTE_PIPELINE_STATE_DESC *desc, REFIID iid, void **out)
{
    return pipeline_state_create_compute(device_from(iface), desc, iid, cleared(out));
}

static HRESULT STDMETHODCALLTYPE CreatePipelineState(
        d3d12_device_iface *iface, const D3D12_PIPELINE_STATE_STREAM_DESC *desc, REFIID iid, void **out)
{
    return pipeline_state_create_from_stream(device_from(iface), desc, iid, cleared(out));
}

static HRESULT STDMETHODCALLTYPE CreatePipelineLibrary(
        d3d12_device_iface *iface, const void *blob, SIZE_T size, REFIID iid, void **out)
{
    return pipeline_library_create(device_from(iface), blob, size, iid, cleared(out));
}

/* Descriptors. */

static HRESULT STDMETHODCALLTYPE CreateDescriptorHeap(
        d3d12_device_iface *iface, const D3D12_DESCRIPTOR_HEAP_DESC *desc, REFIID iid, void **out)
{
    return descriptor_heap_create(device_from(iface), desc, iid, cleared(out));
}

static UINT STDMETHODCALLTYPE GetDescriptorHandleIncrementSize(
        UNUSED d3d12_device_iface *iface, D3D12_DESCRIPTOR_HEAP_TYPE type)
{
    return descriptor_increment_size(type);
}

static void STDMETHODCALLTYPE CreateConstantBufferView(
        d3d12_device_iface *iface, const D3D12_CONSTANT_BUFFER_VIEW_DESC *desc, D3D12_CPU_DESCRIPTOR_HANDLE handle)
{
    descriptor_create_cbv(device_from(iface), desc, handle);
}

static void STDMETHODCALLTYPE CreateShaderResourceView(d3d12_device_iface *iface, ID3D12Resource *resource,
        const D3D12_SHADER_RESOURCE_VIEW_DESC *desc, D3D12_CPU_DESCRIPTOR_HANDLE handle)
{
    descriptor_create_srv(device_from(iface), resource, desc, handle);
}

static void STDMETHODCALLTYPE CreateUnorderedAccessView(d3d12_device_iface *iface, ID3D12Resource *resource,
        ID3D12Resource *counter, const D3D12_UNORDERED_ACCESS_VIEW_DESC *desc, D3D12_CPU_DESCRIPTOR_HANDLE handle)
{
    descriptor_create_uav(device_from(iface), resource, counter, desc, handle);
}

static void STDMETHODCALLTYPE CreateRenderTargetView(d3d12_device_iface *iface, ID3D12Resource *resource,
        const D3D12_RENDER_TARGET_VIEW_DESC *desc, D3D12_CPU_DESCRIPTOR_HANDLE handle)
{
    descriptor_create_rtv(device_from(iface), resource, desc, handle);
}

static void STDMETHODCALLTYPE CreateDepthStencilView(d3d12_device_iface *iface, ID3D12Resource *resource,
        const D3D12_DEPTH_STENCIL_VIEW_DESC *desc, D3D12_CPU_DESCRIPTOR_HANDLE handle)
{
    descriptor_create_dsv(device_from(iface), resource, desc, handle);
}

static void STDMETHODCALLTYPE CreateSampler(
        d3d12_device_iface *iface, const D3D12_SAMPLER_DESC *desc, D3D12_CPU_DESCRIPTOR_HANDLE handle)
{
    descriptor_create_sampler(device_from(iface), desc, handle);
}

static void STDMETHODCALLTYPE CreateSampler2(
        d3d12_device_iface *iface, const D3D12_SAMPLER_DESC2 *desc, D3D12_CPU_DESCRIPTOR_HANDLE handle)
{
    descriptor_create_sampler2(device_from(iface), desc, handle);
}

static void STDMETHODCALLTYPE CopyDescriptors(UNUSED d3d12_device_iface *iface, UINT dst_count,
        const D3D12_CPU_DESCRIPTOR_HANDLE *dst_starts, const UINT *dst_sizes, UINT src_count,
        const D3D12_CPU_DESCRIPTOR_HANDLE *src_starts, const UINT *src_sizes, D3D12_DESCRIPTOR_HEAP_TYPE type)
{
    descriptors_copy_ranges(dst_count, dst_starts, dst_sizes, src_count, src_starts, src_sizes, type);
}

static void STDMETHODCALLTYPE CopyDescriptorsSimple(UNUSED d3d12_device_iface *iface, UINT count,
        D3D12_CPU_DESCRIPTOR_HANDLE dst, D3D12_CPU_DESCRIPTOR_HANDLE src, D3D12_DESCRIPTOR_HEAP_TYPE type)
{
    /* The commonest case gets its own copy of the code, without loops. */
    if (count == 1)
        descriptors_copy(1, dst.ptr, src.ptr, type);
    else
        descriptors_copy(count, dst.ptr, src.ptr, type);
}

/* Heaps and residency. */

COM_STRUCT_METHOD(D3D12_HEAP_PROPERTIES, GetCustomHeapProperties, d3d12_device_iface *iface, UNUSED UINT node_mask,
        D3D12_HEAP_TYPE type)
{
    COM_RETURN_STRUCT(heap_custom_properties(device_from(iface), type));
}

static HRESULT STDMETHODCALLTYPE CreateHeap1(d3d12_device_iface *iface, const D3D12_HEAP_DESC *desc,
        ID3D12ProtectedResourceSession *session, REFIID iid, void **out)
{
    return session ? refuse_protection(out) : heap_create(device_from(iface), desc, iid, cleared(out));
}

static HRESULT STDMETHODCALLTYPE CreateHeap(
        d3d12_device_iface *iface, const D3D12_HEAP_DESC *desc, REFIID iid, void **out)
{
    return CreateHeap1(iface, desc, NULL, iid, out);
}

static HRESULT STDMETHODCALLTYPE OpenExistingHeapFromAddress(
        d3d12_device_iface *iface, const void *address, REFIID iid, void **out)
{
    return heap_create_on_allocation(device_from(iface), address, iid, cleared(out));
}

static HRESULT STDMETHODCALLTYPE OpenExistingHeapFromFileMapping(
        d3d12_device_iface *iface, HANDLE mapping, REFIID iid, void **out)
{
    return heap_create_on_file_mapping(device_from(iface), mapping, iid, cleared(out));
}

static HRESULT STDMETHODCALLTYPE OpenExistingHeapFromAddress1(
        d3d12_device_iface *iface, const void *address, SIZE_T size, REFIID iid, void **out)
{
    return heap_create_on_host_memory(device_from(iface), address, size, iid, cleared(out));
}

static const struct allocation *allocation_of(ID3D12Pageable *pageable)
{
    const struct object *object = (const struct object *)pageable;

    if (object_is(object, &heap_class))
        return &heap_from((ID3D12Heap *)pageable)->allocation;
    if (object_is(object, &resource_class))
        return &resource_from((ID3D12Resource *)pageable)->allocation;
    return NULL;
}

/* Vulkan pages memory by itself, so everything is always resident, and the program's wishes become priorities. */
static HRESULT set_residency(struct device *device, UINT count, ID3D12Pageable *const *objects, bool resident,
        const D3D12_RESIDENCY_PRIORITY *priorities)
{
    for (UINT i = 0; i < count; ++i)
    {
        const struct allocation *allocation;

        if (!objects || !objects[i])
            return INVALID("ppObjects has no object at %u.", i);
        if (!(allocation = allocation_of(objects[i])))
            continue;
        if (priorities)
            memory_set_priority(device, allocation, priorities[i]);
        else
            memory_set_evicted(device, allocation, !resident);
    }
    return S_OK;
}

static HRESULT STDMETHODCALLTYPE MakeResident(d3d12_device_iface *iface, UINT count, ID3D12Pageable *const *objects)
{
    return set_residency(device_from(iface), count, objects, true, NULL);
}

static HRESULT STDMETHODCALLTYPE Evict(d3d12_device_iface *iface, UINT count, ID3D12Pageable *const *objects)
{
    return set_residency(device_from(iface), count, objects, false, NULL);
}

static HRESULT STDMETHODCALLTYPE SetResidencyPriority(d3d12_device_iface *iface, UINT count,
        ID3D12Pageable *const *objects, const D3D12_RESIDENCY_PRIORITY *priorities)
{
    return priorities ? set_residency(device_from(iface), count, objects, true, priorities) : E_INVALIDARG;
}

static HRESULT STDMETHODCALLTYPE EnqueueMakeResident(d3d12_device_iface *iface, UNUSED D3D12_RESIDENCY_FLAGS flags,
        UINT count, ID3D12Pageable *const *objects, ID3D12Fence *fence, UINT64 value)
{
    HRESULT hr = fence ? MakeResident(iface, count, objects) : E_INVALIDARG;

    return FAILED(hr) ? hr : fence_signal(fence, value);
}

/* Resources. */

static const D3D12_RESOURCE_DESC1 *upgraded(const D3D12_RESOURCE_DESC *desc, D3D12_RESOURCE_DESC1 *storage)
{
    if (!desc)
        return NULL;
    *storage = description_upgrade(desc);
    return storage;
}

#define UPGRADED(desc) upgraded(desc, &(D3D12_RESOURCE_DESC1){0})

static HRESULT STDMETHODCALLTYPE CreateCommittedResource2(d3d12_device_iface *iface, const D3D12_HEAP_PROPERTIES *heap,
        D3D12_HEAP_FLAGS heap_flags, const D3D12_RESOURCE_DESC1 *desc, D3D12_RESOURCE_STATES state,
        const D3D12_CLEAR_VALUE *clear_value, ID3D12ProtectedResourceSession *session, REFIID iid, void **out)
{
    const struct resource_arguments arguments = {desc, state, clear_value, {0}};

    if (session)
        return refuse_protection(out);
    return resource_create_committed(device_from(iface), heap, heap_flags, &arguments, iid, cleared(out));
}

static HRESULT STDMETHODCALLTYPE CreateCommittedResource(d3d12_device_iface *iface, const D3D12_HEAP_PROPERTIES *heap,
        D3D12_HEAP_FLAGS heap_flags, const D3D12_RESOURCE_DESC *desc, D3D12_RESOURCE_STATES state,
        const D3D12_CLEAR_VALUE *clear_value, REFIID iid, void **out)
{
    return CreateCommittedResource2(iface, heap, heap_flags, UPGRADED(desc), state, clear_value, NULL, iid, out);
}

static HRESULT STDMETHODCALLTYPE CreateCommittedResource1(d3d12_device_iface *iface, const D3D12_HEAP_PROPERTIES *heap,
        D3D12_HEAP_FLAGS heap_flags, const D3D12_RESOURCE_DESC *desc, D3D12_RESOURCE_STATES state,
        const D3D12_CLEAR_VALUE *clear_value, ID3D12ProtectedResourceSession *session, REFIID iid, void **out)
{
    return CreateCommittedResource2(iface, heap, heap_flags, UPGRADED(desc), state, clear_value, session, iid, out);
}

/* NOLINTBEGIN(readability-non-const-parameter): the interface's castable formats are not const. */
static HRESULT STDMETHODCALLTYPE CreateCommittedResource3(d3d12_device_iface *iface, const D3D12_HEAP_PROPERTIES *heap,
        D3D12_HEAP_FLAGS heap_flags, const D3D12_RESOURCE_DESC1 *desc, D3D12_BARRIER_LAYOUT layout,
        const D3D12_CLEAR_VALUE *clear_value, ID3D12ProtectedResourceSession *session, UINT32 castable_count,
        DXGI_FORMAT *castable_formats, REFIID iid, void **out)
{
    struct resource_arguments arguments = {desc, .clear_value = clear_value, {castable_count, castable_formats}};

    if (session)
        return refuse_protection(out);
    cleared(out);
    if (!resource_arguments_set_layout(&arguments, layout))
        return E_INVALIDARG;
    return resource_create_committed(device_from(iface), heap, heap_flags, &arguments, iid, out);
}

static HRESULT STDMETHODCALLTYPE CreatePlacedResource1(d3d12_device_iface *iface, ID3D12Heap *heap, UINT64 offset,
        const D3D12_RESOURCE_DESC1 *desc, D3D12_RESOURCE_STATES state, const D3D12_CLEAR_VALUE *clear_value, REFIID iid,
        void **out)
{
    const struct resource_arguments arguments = {desc, state, clear_value, {0}};

    return resource_create_placed(device_from(iface), heap, offset, &arguments, iid, cleared(out));
}

static HRESULT STDMETHODCALLTYPE CreatePlacedResource(d3d12_device_iface *iface, ID3D12Heap *heap, UINT64 offset,
        const D3D12_RESOURCE_DESC *desc, D3D12_RESOURCE_STATES state, const D3D12_CLEAR_VALUE *clear_value, REFIID iid,
        void **out)
{
    return CreatePlacedResource1(iface, heap, offset, UPGRADED(desc), state, clear_value, iid, out);
}

static HRESULT STDMETHODCALLTYPE CreatePlacedResource2(d3d12_device_iface *iface, ID3D12Heap *heap, UINT64 offset,
        const D3D12_RESOURCE_DESC1 *desc, D3D12_BARRIER_LAYOUT layout, const D3D12_CLEAR_VALUE *clear_value,
        UINT32 castable_count, DXGI_FORMAT *castable_formats, REFIID iid, void **out)
{
    struct resource_arguments arguments = {desc, .clear_value = clear_value, {castable_count, castable_formats}};

    cleared(out);
    if (!resource_arguments_set_layout(&arguments, layout))
        return E_INVALIDARG;
    return resource_create_placed(device_from(iface), heap, offset, &arguments, iid, out);
}

static HRESULT STDMETHODCALLTYPE CreateReservedResource1(d3d12_device_iface *iface, const D3D12_RESOURCE_DESC *desc,
        D3D12_RESOURCE_STATES state, const D3D12_CLEAR_VALUE *clear_value, ID3D12ProtectedResourceSession *session,
        REFIID iid, void **out)
{
    const struct resource_arguments arguments = {UPGRADED(desc), state, clear_value, {0}};

    return session ? refuse_protection(out)
                   : resource_create_reserved(device_from(iface), &arguments, iid, cleared(out));
}

static HRESULT STDMETHODCALLTYPE CreateReservedResource(d3d12_device_iface *iface, const D3D12_RESOURCE_DESC *desc,
        D3D12_RESOURCE_STATES state, const D3D12_CLEAR_VALUE *clear_value, REFIID iid, void **out)
{
    return CreateReservedResource1(iface, desc, state, clear_value, NULL, iid, out);
}

static HRESULT STDMETHODCALLTYPE CreateReservedResource2(d3d12_device_iface *iface, const D3D12_RESOURCE_DESC *desc,
        D3D12_BARRIER_LAYOUT layout, const D3D12_CLEAR_VALUE *clear_value, ID3D12ProtectedResourceSession *session,
        UINT32 castable_count, DXGI_FORMAT *castable_formats, REFIID iid, void **out)
{
    struct resource_arguments arguments = {
            UPGRADED(desc), .clear_value = clear_value, {castable_count, castable_formats}};

    if (session)
        return refuse_protection(out);
    cleared(out);
    if (!resource_arguments_set_layout(&arguments, layout))
        return E_INVALIDARG;
    return resource_create_reserved(device_from(iface), &arguments, iid, out);
}
/* NOLINTEND(readability-non-const-parameter) */

static D3D12_RESOURCE_ALLOCATION_INFO measure_older_resources(
        struct device *device, UINT count, const D3D12_RESOURCE_DESC *descs, D3D12_RESOURCE_ALLOCATION_INFO1 *infos)
{
    D3D12_RESOURCE_ALLOCATION_INFO total = {0};

    for (UINT i = 0; i < count; ++i)
        allocation_info_add(
                device, &total, UPGRADED(&descs[i]), (struct castable_formats){0}, infos ? &infos[i] : NULL);
    return allocation_info_finish(total);
}

COM_STRUCT_METHOD(D3D12_RESOURCE_ALLOCATION_INFO, GetResourceAllocationInfo, d3d12_device_iface *iface,
        UNUSED UINT node_mask, UINT count, const D3D12_RESOURCE_DESC *descs)
{
    COM_RETURN_STRUCT(measure_older_resources(device_from(iface), count, descs, NULL));
}

COM_STRUCT_METHOD(D3D12_RESOURCE_ALLOCATION_INFO, GetResourceAllocationInfo1, d3d12_device_iface *iface,
        UNUSED UINT node_mask, UINT count, const D3D12_RESOURCE_DESC *descs, D3D12_RESOURCE_ALLOCATION_INFO1 *infos)
{
    COM_RETURN_STRUCT(measure_older_resources(device_from(iface), count, descs, infos));
}

static D3D12_RESOURCE_ALLOCATION_INFO measure_resources(struct device *device, UINT count,
        const D3D12_RESOURCE_DESC1 *descs, const UINT32 *castable_counts, const DXGI_FORMAT *const *castable_formats,
        D3D12_RESOURCE_ALLOCATION_INFO1 *infos)
{
    D3D12_RESOURCE_ALLOCATION_INFO total = {0};

    for (UINT i = 0; i < count; ++i)
    {
        const struct castable_formats castable = {
                castable_counts ? castable_counts[i] : 0, castable_formats ? castable_formats[i] : NULL};

        allocation_info_add(device, &total, &descs[i], castable, infos ? &infos[i] : NULL);
    }
    return allocation_info_finish(total);
}

COM_STRUCT_METHOD(D3D12_RESOURCE_ALLOCATION_INFO, GetResourceAllocationInfo2, d3d12_device_iface *iface,
        UNUSED UINT node_mask, UINT count, const D3D12_RESOURCE_DESC1 *descs, D3D12_RESOURCE_ALLOCATION_INFO1 *infos)
{
    COM_RETURN_STRUCT(measure_resources(device_from(iface), count, descs, NULL, NULL, infos));
}

COM_STRUCT_METHOD(D3D12_RESOURCE_ALLOCATION_INFO, GetResourceAllocationInfo3, d3d12_device_iface *iface,
        UNUSED UINT node_mask, UINT count, const D3D12_RESOURCE_DESC1 *descs, const UINT32 *castable_counts,
        const DXGI_FORMAT *const *castable_formats, D3D12_RESOURCE_ALLOCATION_INFO1 *infos)
{
    COM_RETURN_STRUCT(measure_resources(device_from(iface), count, descs, castable_counts, castable_formats, infos));
}

static void STDMETHODCALLTYPE GetCopyableFootprints1(d3d12_device_iface *iface, const D3D12_RESOURCE_DESC1 *desc,
        UINT first, UINT count, UINT64 base_offset, D3D12_PLACED_SUBRESOURCE_FOOTPRINT *layouts, UINT *row_counts,
        UINT64 *row_sizes, UINT64 *total_size)
{
    description_get_footprints(
            device_from(iface), desc, first, count, base_offset, layouts, row_counts, row_sizes, total_size);
}

static void STDMETHODCALLTYPE GetCopyableFootprints(d3d12_device_iface *iface, const D3D12_RESOURCE_DESC *desc,
        UINT first, UINT count, UINT64 base_offset, D3D12_PLACED_SUBRESOURCE_FOOTPRINT *layouts, UINT *row_counts,
        UINT64 *row_sizes, UINT64 *total_size)
{
    GetCopyableFootprints1(
            iface, UPGRADED(desc), first, count, base_offset, layouts, row_counts, row_sizes, total_size);
}

static void STDMETHODCALLTYPE GetResourceTiling(UNUSED d3d12_device_iface *iface, ID3D12Resource *resource,
        UINT *tile_count, D3D12_PACKED_MIP_INFO *packed, D3D12_TILE_SHAPE *shape, UINT *tiling_count, UINT first_tiling,
        D3D12_SUBRESOURCE_TILING *tilings)
{
    tiles_describe(resource_from(resource), tile_count, packed, shape, tiling_count, first_tiling, tilings);
}

/* Meta commands are a driver's own, and we have none. */

static HRESULT STDMETHODCALLTYPE EnumerateMetaCommands(
        UNUSED d3d12_device_iface *iface, UINT *count, UNUSED D3D12_META_COMMAND_DESC *descs)
{
    if (!count)
        return E_INVALIDARG;
    *count = 0;
    return S_OK;
}

/* What is not built, and so is not reported by CheckFeatureSupport(). */

static HRESULT STDMETHODCALLTYPE EnumerateMetaCommandParameters(d3d12_device_iface *iface, UNUSED REFGUID id,
        UNUSED D3D12_META_COMMAND_PARAMETER_STAGE stage, UNUSED UINT *size, UNUSED UINT *count,
        UNUSED D3D12_META_COMMAND_PARAMETER_DESC *descs)
{
    return NOT_IMPLEMENTED(iface);
}

static HRESULT STDMETHODCALLTYPE CreateMetaCommand(d3d12_device_iface *iface, UNUSED REFGUID id, UNUSED UINT node_mask,
        UNUSED const void *parameters, UNUSED SIZE_T size, UNUSED REFIID iid, void **out)
{
    cleared(out);
    return NOT_IMPLEMENTED(iface);
}

/* A method that would make an object from one argument. */
#define UNBUILT_CREATOR(name, argument_type) \
    static HRESULT STDMETHODCALLTYPE name( \
            d3d12_device_iface *iface, UNUSED argument_type argument, UNUSED REFIID iid, void **out) \
    { \
        cleared(out); \
        return NOT_IMPLEMENTED(iface); \
    }

UNBUILT_CREATOR(OpenSharedHandle, HANDLE)
UNBUILT_CREATOR(CreateProtectedResourceSession, const D3D12_PROTECTED_RESOURCE_SESSION_DESC *)
UNBUILT_CREATOR(CreateProtectedResourceSession1, const D3D12_PROTECTED_RESOURCE_SESSION_DESC1 *)
UNBUILT_CREATOR(CreateLifetimeTracker, ID3D12LifetimeOwner *)
UNBUILT_CREATOR(CreateStateObject, const D3D12_STATE_OBJECT_DESC *)

static HRESULT STDMETHODCALLTYPE AddToStateObject(d3d12_device_iface *iface,
        UNUSED const D3D12_STATE_OBJECT_DESC *addition, UNUSED ID3D12StateObject *base, UNUSED REFIID iid, void **out)
{
    cleared(out);
    return NOT_IMPLEMENTED(iface);
}

static HRESULT STDMETHODCALLTYPE CreateSharedHandle(d3d12_device_iface *iface, UNUSED ID3D12DeviceChild *object,
        UNUSED const SECURITY_ATTRIBUTES *attributes, UNUSED DWORD access, UNUSED const WCHAR *name,
        UNUSED HANDLE *handle)
{
    return NOT_IMPLEMENTED(iface);
}

static HRESULT STDMETHODCALLTYPE OpenSharedHandleByName(
        d3d12_device_iface *iface, UNUSED const WCHAR *name, UNUSED DWORD access, UNUSED HANDLE *handle)
{
    return NOT_IMPLEMENTED(iface);
}

static HRESULT STDMETHODCALLTYPE SetStablePowerState(d3d12_device_iface *iface, UNUSED BOOL enable)
{
    return NOT_IMPLEMENTED(iface);
}

static HRESULT STDMETHODCALLTYPE SetBackgroundProcessingMode(d3d12_device_iface *iface,
        UNUSED D3D12_BACKGROUND_PROCESSING_MODE mode, UNUSED D3D12_MEASUREMENTS_ACTION action, UNUSED HANDLE event,
        UNUSED BOOL *wants_more)
{
    return NOT_IMPLEMENTED(iface);
}

static HRESULT STDMETHODCALLTYPE ShaderCacheControl(d3d12_device_iface *iface,
        UNUSED D3D12_SHADER_CACHE_KIND_FLAGS kinds, UNUSED D3D12_SHADER_CACHE_CONTROL_FLAGS control)
{
    return NOT_IMPLEMENTED(iface);
}

static void STDMETHODCALLTYPE GetRaytracingAccelerationStructurePrebuildInfo(d3d12_device_iface *iface,
        UNUSED const D3D12_BUILD_RAYTRACING_ACCELERATION_STRUCTURE_INPUTS *inputs,
        D3D12_RAYTRACING_ACCELERATION_STRUCTURE_PREBUILD_INFO *info)
{
    NOT_IMPLEMENTED(iface);
    *info = (D3D12_RAYTRACING_ACCELERATION_STRUCTURE_PREBUILD_INFO){0};
}

static D3D12_DRIVER_MATCHING_IDENTIFIER_STATUS STDMETHODCALLTYPE CheckDriverMatchingIdentifier(
        d3d12_device_iface *iface, UNUSED D3D12_SERIALIZED_DATA_TYPE type,
        UNUSED const D3D12_SERIALIZED_DATA_DRIVER_MATCHING_IDENTIFIER *identifier)
{
    NOT_IMPLEMENTED(iface);
    return D3D12_DRIVER_MATCHING_IDENTIFIER_UNSUPPORTED_TYPE;
}

static void STDMETHODCALLTYPE CreateSamplerFeedbackUnorderedAccessView(d3d12_device_iface *iface,
        UNUSED ID3D12Resource *target, UNUSED ID3D12Resource *feedback, UNUSED D3D12_CPU_DESCRIPTOR_HANDLE handle)
{
    NOT_IMPLEMENTED(iface);
}

const ID3D12Device14Vtbl device_vtbl = {
        OBJECT_METHODS,
        .GetNodeCount = GetNodeCount,
        .CreateCommandQueue = CreateCommandQueue,
        .CreateCommandAllocator = CreateCommandAllocator,
        .CreateGraphicsPipelineState = CreateGraphicsPipelineState,
        .CreateComputePipelineState = CreateComputePipelineState,
        .CreateCommandList = CreateCommandList,
        .CheckFeatureSupport = CheckFeatureSupport,
        .CreateDescriptorHeap = CreateDescriptorHeap,
        .GetDescriptorHandleIncrementSize = GetDescriptorHandleIncrementSize,
        .CreateRootSignature = CreateRootSignature,
        .CreateConstantBufferView = CreateConstantBufferView,
        .CreateShaderResourceView = CreateShaderResourceView,
        .CreateUnorderedAccessView = CreateUnorderedAccessView,
        .CreateRenderTargetView = CreateRenderTargetView,
        .CreateDepthStencilView = CreateDepthStencilView,
        .CreateSampler = CreateSampler,
        .CopyDescriptors = CopyDescriptors,
        .CopyDescriptorsSimple = CopyDescriptorsSimple,
        .GetResourceAllocationInfo = GetResourceAllocationInfo,
        .GetCustomHeapProperties = GetCustomHeapProperties,
        .CreateCommittedResource = CreateCommittedResource,
        .CreateHeap = CreateHeap,
        .CreatePlacedResource = CreatePlacedResource,
        .CreateReservedResource = CreateReservedResource,
        .CreateSharedHandle = CreateSharedHandle,
        .OpenSharedHandle = OpenSharedHandle,
        .OpenSharedHandleByName = OpenSharedHandleByName,
        .MakeResident = MakeResident,
        .Evict = Evict,
        .CreateFence = CreateFence,
        .GetDeviceRemovedReason = GetDeviceRemovedReason,
        .GetCopyableFootprints = GetCopyableFootprints,
        .CreateQueryHeap = CreateQueryHeap,
        .SetStablePowerState = SetStablePowerState,
        .CreateCommandSignature = CreateCommandSignature,
        .GetResourceTiling = GetResourceTiling,
        .GetAdapterLuid = GetAdapterLuid,
        .CreatePipelineLibrary = CreatePipelineLibrary,
        .SetEventOnMultipleFenceCompletion = SetEventOnMultipleFenceCompletion,
        .SetResidencyPriority = SetResidencyPriority,
        .CreatePipelineState = CreatePipelineState,
        .OpenExistingHeapFromAddress = OpenExistingHeapFromAddress,
        .OpenExistingHeapFromFileMapping = OpenExistingHeapFromFileMapping,
        .EnqueueMakeResident = EnqueueMakeResident,
        .CreateCommandList1 = CreateCommandList1,
        .CreateProtectedResourceSession = CreateProtectedResourceSession,
        .CreateCommittedResource1 = CreateCommittedResource1,
        .CreateHeap1 = CreateHeap1,
        .CreateReservedResource1 = CreateReservedResource1,
        .GetResourceAllocationInfo1 = GetResourceAllocationInfo1,
        .CreateLifetimeTracker = CreateLifetimeTracker,
        .RemoveDevice = RemoveDevice,
        .EnumerateMetaCommands = EnumerateMetaCommands,
        .EnumerateMetaCommandParameters = EnumerateMetaCommandParameters,
        .CreateMetaCommand = CreateMetaCommand,
        .CreateStateObject = CreateStateObject,
        .GetRaytracingAccelerationStructurePrebuildInfo = GetRaytracingAccelerationStructurePrebuildInfo,
        .CheckDriverMatchingIdentifier = CheckDriverMatchingIdentifier,
        .SetBackgroundProcessingMode = SetBackgroundProcessingMode,
        .AddToStateObject = AddToStateObject,
        .CreateProtectedResourceSession1 = CreateProtectedResourceSession1,
        .GetResourceAllocationInfo2 = GetResourceAllocationInfo2,
        .CreateCommittedResource2 = CreateCommittedResource2,
        .CreatePlacedResource1 = CreatePlacedResource1,
        .CreateSamplerFeedbackUnorderedAccessView = CreateSamplerFeedbackUnorderedAccessView,
        .GetCopyableFootprints1 = GetCopyableFootprints1,
        .CreateShaderCacheSession = CreateShaderCacheSession,
        .ShaderCacheControl = ShaderCacheControl,
        .CreateCommandQueue1 = CreateCommandQueue1,
        .CreateCommittedResource3 = CreateCommittedResource3,
        .CreatePlacedResource2 = CreatePlacedResource2,
        .CreateReservedResource2 = CreateReservedResource2,
        .CreateSampler2 = CreateSampler2,
        .GetResourceAllocationInfo3 = GetResourceAllocationInfo3,
        .OpenExistingHeapFromAddress1 = OpenExistingHeapFromAddress1,
        .CreateRootSignatureFromSubobjectInLibrary = CreateRootSignatureFromSubobjectInLibrary,
};
