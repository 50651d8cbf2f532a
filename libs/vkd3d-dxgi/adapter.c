/* IDXGIAdapter4. */

#include "vkd3d-dxgi/gpu.h"
#include "vkd3d-dxgi/window.h"

struct adapter
{
    struct child child;
    const struct gpu *gpu;
};

static const struct gpu *gpu_of(IDXGIAdapter4 *iface)
{
    return ((struct adapter *)iface)->gpu;
}

static HRESULT STDMETHODCALLTYPE EnumOutputs(IDXGIAdapter4 *iface, UINT index, IDXGIOutput **output)
{
    struct monitor_list list = {0};

    if (!output)
        return E_INVALIDARG;
    *output = NULL;
    if (!gpu_of(iface)->index)
        monitors_list(&list);
    return index < list.count ? output_create(iface, &list.monitors[index], output) : DXGI_ERROR_NOT_FOUND;
}

/* Each version of the description adds fields to the one before, and the last adds flags too. */
static HRESULT describe(IDXGIAdapter4 *iface, void *out, size_t size, DXGI_ADAPTER_FLAG3 flags)
{
    const struct gpu *gpu = gpu_of(iface);
    DXGI_ADAPTER_DESC3 desc = {
            .VendorId = gpu->vendor_id,
            .DeviceId = gpu->device_id,
            .DedicatedVideoMemory = MIN(gpu->dedicated_memory, SIZE_MAX),
            .SharedSystemMemory = MIN(gpu->shared_memory, SIZE_MAX),
            .AdapterLuid = gpu->luid,
            .Flags = flags | (gpu_is_software(gpu) ? DXGI_ADAPTER_FLAG3_SOFTWARE : 0),
    };

    if (!out)
        return E_INVALIDARG;
    copy_to_wide(desc.Description, ARRAY_SIZE(desc.Description), gpu->name);
    memcpy(out, &desc, size);
    return S_OK;
}

static HRESULT STDMETHODCALLTYPE GetDesc(IDXGIAdapter4 *iface, DXGI_ADAPTER_DESC *desc)
{
    return describe(iface, desc, sizeof(*desc), 0);
}

static HRESULT STDMETHODCALLTYPE GetDesc1(IDXGIAdapter4 *iface, DXGI_ADAPTER_DESC1 *desc)
{
    return describe(iface, desc, sizeof(*desc), 0);
}

static HRESULT STDMETHODCALLTYPE GetDesc2(IDXGIAdapter4 *iface, DXGI_ADAPTER_DESC2 *desc)
{
    return describe(iface, desc, sizeof(*desc), 0);
}

static HRESULT STDMETHODCALLTYPE GetDesc3(IDXGIAdapter4 *iface, DXGI_ADAPTER_DESC3 *desc)
{
    return describe(iface, desc, sizeof(*desc), DXGI_ADAPTER_FLAG3_SUPPORT_MONITORED_FENCES);
}

/* Programs ask this to learn the driver's version. */
static HRESULT STDMETHODCALLTYPE CheckInterfaceSupport(IDXGIAdapter4 *iface, REFGUID iid, LARGE_INTEGER *version)
{
    if (!IsEqualGUID(iid, &IID_IDXGIDevice))
        return DXGI_ERROR_UNSUPPORTED;
    if (version)
        version->QuadPart = gpu_of(iface)->driver_version;
    return S_OK;
}

static HRESULT STDMETHODCALLTYPE QueryVideoMemoryInfo(
        IDXGIAdapter4 *iface, UINT node, DXGI_MEMORY_SEGMENT_GROUP group, DXGI_QUERY_VIDEO_MEMORY_INFO *info)
{
    return gpu_query_memory(gpu_of(iface), node, group, info);
}

static HRESULT STDMETHODCALLTYPE SetVideoMemoryReservation(
        IDXGIAdapter4 *iface, UINT node, DXGI_MEMORY_SEGMENT_GROUP group, UINT64 size)
{
    return gpu_reserve_memory(gpu_of(iface), node, group, size);
}

static HRESULT STDMETHODCALLTYPE RegisterTeardownEvent(UNUSED IDXGIAdapter4 *iface, UNUSED HANDLE event, DWORD *cookie)
{
    return give_cookie(cookie);
}

/* The event is set once, for the budget as it is now: Vulkan doesn't tell when that changes. */
static HRESULT STDMETHODCALLTYPE RegisterBudgetEvent(UNUSED IDXGIAdapter4 *iface, HANDLE event, DWORD *cookie)
{
    return cookie && SetEvent(event) ? give_cookie(cookie) : DXGI_ERROR_INVALID_CALL;
}

static void STDMETHODCALLTYPE UnregisterEvent(UNUSED IDXGIAdapter4 *iface, UNUSED DWORD cookie)
{
}

static const IDXGIAdapter4Vtbl adapter_vtbl = {
        DXGI_OBJECT_METHODS,
        .EnumOutputs = EnumOutputs,
        .GetDesc = GetDesc,
        .CheckInterfaceSupport = CheckInterfaceSupport,
        .GetDesc1 = GetDesc1,
        .GetDesc2 = GetDesc2,
        .RegisterHardwareContentProtectionTeardownStatusEvent = RegisterTeardownEvent,
        .UnregisterHardwareContentProtectionTeardownStatus = UnregisterEvent,
        .QueryVideoMemoryInfo = QueryVideoMemoryInfo,
        .SetVideoMemoryReservation = SetVideoMemoryReservation,
        .RegisterVideoMemoryBudgetChangeNotificationEvent = RegisterBudgetEvent,
        .UnregisterVideoMemoryBudgetChangeNotification = UnregisterEvent,
        .GetDesc3 = GetDesc3,
};

static const struct object_class adapter_class = {
        .name = "DXGI adapter",
        .vtbl = &adapter_vtbl,
        .iids = OBJECT_IIDS(&IID_IDXGIAdapter, &IID_IDXGIAdapter1, &IID_IDXGIAdapter2, &IID_IDXGIAdapter3,
                &IID_IDXGIAdapter4, &IID_IDXGIObject),
        .destroy = child_destroy,
};

HRESULT adapter_create(IDXGIFactory7 *factory, const struct gpu *gpu, REFIID iid, void **out)
{
    struct adapter *adapter;

    if (!out)
        return DXGI_ERROR_INVALID_CALL;
    *out = NULL;
    if (!gpu)
        return DXGI_ERROR_NOT_FOUND;
    if (!(adapter = child_create(sizeof(*adapter), &adapter_class, factory)))
        return E_OUTOFMEMORY;
    adapter->gpu = gpu;
    return object_return(&adapter->child.object, S_OK, iid, out);
}
