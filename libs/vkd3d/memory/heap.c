/* ID3D12Heap. */

#include "memory/heap.h"
#include "com/invalid.h"
#include "device/device.h"
#include "device/platform.h"
#include "memory/allocator.h"

static const char *find_properties_fault(const struct device *device, const D3D12_HEAP_PROPERTIES *properties)
{
    D3D12_CPU_PAGE_PROPERTY page = properties->CPUPageProperty;
    D3D12_MEMORY_POOL pool = properties->MemoryPoolPreference;

    if (properties->Type < D3D12_HEAP_TYPE_DEFAULT || properties->Type > D3D12_HEAP_TYPE_GPU_UPLOAD)
        return "Type is unknown";
    if (properties->Type == D3D12_HEAP_TYPE_GPU_UPLOAD && !memory_has_gpu_upload(device))
        return "Type is GPU upload, but the CPU can't map the device's memory";
    if (properties->CreationNodeMask > 1 || properties->VisibleNodeMask > 1)
        return "CreationNodeMask or VisibleNodeMask names a second node";

    if (properties->Type != D3D12_HEAP_TYPE_CUSTOM)
        return page || pool ? "CPUPageProperty and MemoryPoolPreference must be unknown, unless Type is custom" : NULL;

    if (page < D3D12_CPU_PAGE_PROPERTY_NOT_AVAILABLE || page > D3D12_CPU_PAGE_PROPERTY_WRITE_BACK)
        return "CPUPageProperty must be given, since Type is custom";
    if (pool != D3D12_MEMORY_POOL_L0 && pool != D3D12_MEMORY_POOL_L1)
        return "MemoryPoolPreference must be given, since Type is custom";
    if (pool == D3D12_MEMORY_POOL_L1 && device->caps.unified_memory)
        return "MemoryPoolPreference is L1, which a device with unified memory lacks";
    if (pool == D3D12_MEMORY_POOL_L1 && page != D3D12_CPU_PAGE_PROPERTY_NOT_AVAILABLE
            && (page == D3D12_CPU_PAGE_PROPERTY_WRITE_BACK || !memory_has_gpu_upload(device)))
        return "CPUPageProperty must be not available in pool L1, or with GPU upload heaps write-combined";
    return NULL;
}

bool heap_properties_read(const struct device *device, const D3D12_HEAP_PROPERTIES *in, D3D12_HEAP_FLAGS flags,
        D3D12_HEAP_PROPERTIES *out)
{
    const char *fault = in ? find_properties_fault(device, in) : "pointer is NULL";

    if (!fault && (flags & D3D12_HEAP_FLAG_SHARED_CROSS_ADAPTER) && heap_memory_kind(device, in) != MEMORY_DEVICE)
        fault = "Type or CPUPageProperty lets the CPU in, so the heap can't be shared with other adapters";
    if (fault)
    {
        LOG_WARNING("The heap properties' %s.", fault);
        return false;
    }
    *out = *in;
    out->CreationNodeMask = out->VisibleNodeMask = 1;
    return true;
}

D3D12_HEAP_PROPERTIES heap_custom_properties(const struct device *device, D3D12_HEAP_TYPE type)
{
    bool is_local = type == D3D12_HEAP_TYPE_DEFAULT || type == D3D12_HEAP_TYPE_GPU_UPLOAD;
    D3D12_HEAP_PROPERTIES properties = {D3D12_HEAP_TYPE_CUSTOM, D3D12_CPU_PAGE_PROPERTY_WRITE_BACK,
            is_local && !device->caps.unified_memory ? D3D12_MEMORY_POOL_L1 : D3D12_MEMORY_POOL_L0, 1, 1};

    if (!is_local && type != D3D12_HEAP_TYPE_UPLOAD && type != D3D12_HEAP_TYPE_READBACK)
    {
        LOG_WARNING("Heap type %#x stands for no custom properties.", type);
        return (D3D12_HEAP_PROPERTIES){0};
    }

    if (type == D3D12_HEAP_TYPE_DEFAULT)
        properties.CPUPageProperty = D3D12_CPU_PAGE_PROPERTY_NOT_AVAILABLE;
    else if (type != D3D12_HEAP_TYPE_READBACK && !device->caps.coherent_memory)
        properties.CPUPageProperty = D3D12_CPU_PAGE_PROPERTY_WRITE_COMBINE;
    return properties;
}

enum memory_kind heap_memory_kind(const struct device *device, const D3D12_HEAP_PROPERTIES *properties)
{
    if (properties->Type == D3D12_HEAP_TYPE_GPU_UPLOAD
            || (properties->MemoryPoolPreference == D3D12_MEMORY_POOL_L1
                    && properties->CPUPageProperty == D3D12_CPU_PAGE_PROPERTY_WRITE_COMBINE))
        return MEMORY_DEVICE_MAPPED;
    if (properties->Type == D3D12_HEAP_TYPE_UPLOAD)
        return memory_upload_kind(device);
    if (properties->CPUPageProperty == D3D12_CPU_PAGE_PROPERTY_WRITE_COMBINE)
        return MEMORY_UPLOAD;
    if (properties->Type == D3D12_HEAP_TYPE_READBACK
            || properties->CPUPageProperty == D3D12_CPU_PAGE_PROPERTY_WRITE_BACK)
        return MEMORY_READBACK;
    return MEMORY_DEVICE;
}

void heap_zero_memory(const struct allocation *allocation, D3D12_HEAP_FLAGS flags, struct initial_work *work)
{
    if (flags & D3D12_HEAP_FLAG_CREATE_NOT_ZEROED)
        return;

    if (allocation->cpu)
        memset(allocation->cpu, 0, allocation->size);
    else if (allocation->vk_buffer)
        work->zeroed_memory = allocation;
}

COM_STRUCT_METHOD(D3D12_HEAP_DESC, GetDesc, ID3D12Heap1 *iface)
{
    COM_RETURN_STRUCT(heap_from((ID3D12Heap *)iface)->desc);
}

HRESULT STDMETHODCALLTYPE heap_GetProtectedResourceSession(UNUSED ID3D12Heap1 *iface, UNUSED REFIID iid, void **out)
{
    if (out)
        *out = NULL;
    return DXGI_ERROR_NOT_FOUND;
}

static void heap_destroy(struct object *object)
{
    struct heap *heap = (struct heap *)object;

    initialiser_forget(object->device, &heap->zeroing);
    memory_free(object->device, &heap->allocation);
    if (heap->file_view)
        platform_unmap_file(heap->file_view);
}

static void heap_set_name(struct object *object, const char *name)
{
    struct heap *heap = (struct heap *)object;

    device_set_vk_name(object->device, VK_OBJECT_TYPE_DEVICE_MEMORY, (uint64_t)heap->allocation.vk_memory, name);
}

static const ID3D12Heap1Vtbl heap_vtbl = {
        DEVICE_CHILD_METHODS,
        .GetDesc = GetDesc,
        .GetProtectedResourceSession = heap_GetProtectedResourceSession,
};

const struct object_class heap_class = {
        .name = "heap",
        .vtbl = &heap_vtbl,
        .iids = PAGEABLE_IIDS(&IID_ID3D12Heap, &IID_ID3D12Heap1),
        .destroy = heap_destroy,
        .set_name = heap_set_name,
};

static const char *find_desc_fault(const struct device *device, const D3D12_HEAP_DESC *desc)
{
    const D3D12_HEAP_FLAGS denials = D3D12_HEAP_FLAG_DENY_BUFFERS | D3D12_HEAP_FLAG_DENY_RT_DS_TEXTURES
            | D3D12_HEAP_FLAG_DENY_NON_RT_DS_TEXTURES;

    if (!desc->SizeInBytes)
        return "SizeInBytes is 0";
    if (desc->Alignment && desc->Alignment != D3D12_DEFAULT_RESOURCE_PLACEMENT_ALIGNMENT
            && desc->Alignment != D3D12_DEFAULT_MSAA_RESOURCE_PLACEMENT_ALIGNMENT)
        return "Alignment must be 0, 64 KiB or 4 MiB";
    if (desc->Flags & D3D12_HEAP_FLAG_ALLOW_DISPLAY)
        return "Flags allow display, which only a committed resource's can";
    if ((desc->Flags & denials) == denials)
        return "Flags deny every kind of resource";
    if (device->caps.heap_tier == D3D12_RESOURCE_HEAP_TIER_1 && bit_count(desc->Flags & denials) < 2)
        return "Flags must allow only one kind of resource, on heap tier 1";
    return NULL;
}

static HRESULT heap_init(struct device *device, struct heap *heap)
{
    struct memory_request request = {
            .kind = heap_memory_kind(device, &heap->desc.Properties),
            .size = heap->desc.SizeInBytes,
            .dedicated = true,
            .holds_tiles = device->caps.tiled_tier,
            .only_images = heap->desc.Flags & D3D12_HEAP_FLAG_DENY_BUFFERS,
    };
    HRESULT hr;

    request.types = memory_types_for_heap(device, request.kind, heap->desc.Flags);
    if (FAILED(hr = memory_allocate(device, &request, &heap->allocation)))
        return hr;

    heap_zero_memory(&heap->allocation, heap->desc.Flags, &heap->zeroing);
    return heap->zeroing.zeroed_memory ? initialiser_add(device, &heap->zeroing) : S_OK;
}

HRESULT heap_create(struct device *device, const D3D12_HEAP_DESC *desc, REFIID iid, void **out)
{
    D3D12_HEAP_PROPERTIES properties;
    struct heap *heap;
    const char *fault;

    if (!desc || !heap_properties_read(device, &desc->Properties, desc->Flags, &properties))
        return E_INVALIDARG;
    if ((fault = find_desc_fault(device, desc)))
        return INVALID("The heap's %s.", fault);
    if (!out)
        return S_FALSE;

    if (!(heap = object_create(sizeof(*heap), &heap_class, device)))
        return E_OUTOFMEMORY;
    heap->desc = *desc;
    heap->desc.Properties = properties;
    if (!desc->Alignment)
        heap->desc.Alignment = D3D12_DEFAULT_RESOURCE_PLACEMENT_ALIGNMENT;
    return object_return(&heap->object, heap_init(device, heap), iid, out);
}
