/* IDXGIFactory7, and the library's entry points. */

#include "vkd3d-dxgi/gpu.h"

struct factory
{
    struct child child;
    UINT flags;
    HWND associated_window;
};

static struct factory *factory_from(IDXGIFactory7 *iface)
{
    return (struct factory *)iface;
}

static HRESULT STDMETHODCALLTYPE EnumAdapterByGpuPreference(
        IDXGIFactory7 *iface, UINT index, DXGI_GPU_PREFERENCE preference, REFIID iid, void **adapter)
{
    struct gpu_list list = gpus_list();

    if ((unsigned int)preference > DXGI_GPU_PREFERENCE_HIGH_PERFORMANCE)
        return INVALID_CALL("GpuPreference %u is unknown.", preference);
    gpus_sort(&list, preference);
    return adapter_create(iface, index < list.count ? list.gpus[index] : NULL, iid, adapter);
}

static HRESULT STDMETHODCALLTYPE EnumAdapters1(IDXGIFactory7 *iface, UINT index, IDXGIAdapter1 **adapter)
{
    return EnumAdapterByGpuPreference(
            iface, index, DXGI_GPU_PREFERENCE_UNSPECIFIED, &IID_IDXGIAdapter1, (void **)adapter);
}

static HRESULT STDMETHODCALLTYPE EnumAdapters(IDXGIFactory7 *iface, UINT index, IDXGIAdapter **adapter)
{
    return EnumAdapters1(iface, index, (IDXGIAdapter1 **)adapter);
}

static HRESULT STDMETHODCALLTYPE EnumAdapterByLuid(IDXGIFactory7 *iface, LUID luid, REFIID iid, void **adapter)
{
    return adapter_create(iface, gpus_find(luid), iid, adapter);
}

static HRESULT STDMETHODCALLTYPE EnumWarpAdapter(IDXGIFactory7 *iface, REFIID iid, void **adapter)
{
    const struct gpu_list list = gpus_list();

    for (unsigned int i = 0; i < list.count; ++i)
    {
        if (gpu_is_software(list.gpus[i]))
            return adapter_create(iface, list.gpus[i], iid, adapter);
    }
    LOG_ERROR("The WARP adapter needs a software Vulkan driver, such as Mesa's lavapipe.");
    return adapter_create(iface, NULL, iid, adapter);
}

static HRESULT STDMETHODCALLTYPE CreateSoftwareAdapter(
        IDXGIFactory7 *iface, UNUSED HMODULE rasteriser, UNUSED IDXGIAdapter **adapter)
{
    return NOT_IMPLEMENTED(iface);
}

static HRESULT STDMETHODCALLTYPE GetSharedResourceAdapterLuid(
        IDXGIFactory7 *iface, UNUSED HANDLE resource, UNUSED LUID *luid)
{
    return NOT_IMPLEMENTED(iface);
}

/* No window's messages are watched, so Alt+Enter is left to the program whatever the flags say. */
static HRESULT STDMETHODCALLTYPE MakeWindowAssociation(IDXGIFactory7 *iface, HWND window, UINT flags)
{
    if (flags & ~DXGI_MWA_VALID)
        return INVALID_CALL("Flags %#x are unknown.", flags);
    factory_from(iface)->associated_window = window;
    return S_OK;
}

static HRESULT STDMETHODCALLTYPE GetWindowAssociation(IDXGIFactory7 *iface, HWND *window)
{
    if (!window)
        return DXGI_ERROR_INVALID_CALL;
    *window = factory_from(iface)->associated_window;
    return S_OK;
}

static HRESULT STDMETHODCALLTYPE CreateSwapChain(
        IDXGIFactory7 *iface, IUnknown *queue, DXGI_SWAP_CHAIN_DESC *desc, IDXGISwapChain **swap_chain)
{
    DXGI_SWAP_CHAIN_FULLSCREEN_DESC fullscreen_desc;
    const DXGI_MODE_DESC *mode;
    DXGI_SWAP_CHAIN_DESC1 desc1;

    if (!desc)
        return DXGI_ERROR_INVALID_CALL;

    mode = &desc->BufferDesc;
    fullscreen_desc =
            (DXGI_SWAP_CHAIN_FULLSCREEN_DESC){mode->RefreshRate, mode->ScanlineOrdering, mode->Scaling, desc->Windowed};
    desc1 = (DXGI_SWAP_CHAIN_DESC1){
            .Width = mode->Width,
            .Height = mode->Height,
            .Format = mode->Format,
            .SampleDesc = desc->SampleDesc,
            .BufferUsage = desc->BufferUsage,
            .BufferCount = desc->BufferCount,
            .SwapEffect = desc->SwapEffect,
            .AlphaMode = DXGI_ALPHA_MODE_IGNORE,
            .Flags = desc->Flags,
    };
    return swap_chain_create(
            iface, queue, desc->OutputWindow, &desc1, &fullscreen_desc, NULL, (IDXGISwapChain1 **)swap_chain);
}

static HRESULT STDMETHODCALLTYPE CreateSwapChainForHwnd(IDXGIFactory7 *iface, IUnknown *queue, HWND window,
        const DXGI_SWAP_CHAIN_DESC1 *desc, const DXGI_SWAP_CHAIN_FULLSCREEN_DESC *fullscreen_desc,
        IDXGIOutput *restrict_to, IDXGISwapChain1 **swap_chain)
{
    return swap_chain_create(iface, queue, window, desc, fullscreen_desc, restrict_to, swap_chain);
}

static HRESULT STDMETHODCALLTYPE CreateSwapChainForCoreWindow(IDXGIFactory7 *iface, UNUSED IUnknown *queue,
        UNUSED IUnknown *window, UNUSED const DXGI_SWAP_CHAIN_DESC1 *desc, UNUSED IDXGIOutput *restrict_to,
        UNUSED IDXGISwapChain1 **swap_chain)
{
    return NOT_IMPLEMENTED(iface);
}

static HRESULT STDMETHODCALLTYPE CreateSwapChainForComposition(IDXGIFactory7 *iface, UNUSED IUnknown *queue,
        UNUSED const DXGI_SWAP_CHAIN_DESC1 *desc, UNUSED IDXGIOutput *restrict_to, UNUSED IDXGISwapChain1 **swap_chain)
{
    return NOT_IMPLEMENTED(iface);
}

/* The adapters never change, there is never stereo, and a flip-model swap chain is never occluded. So no event that is
 * registered here has a reason to be set. */

static BOOL STDMETHODCALLTYPE IsCurrent(UNUSED IDXGIFactory7 *iface)
{
    return TRUE;
}

static BOOL STDMETHODCALLTYPE IsWindowedStereoEnabled(UNUSED IDXGIFactory7 *iface)
{
    return FALSE;
}

static HRESULT STDMETHODCALLTYPE RegisterStatusWindow(
        UNUSED IDXGIFactory7 *iface, UNUSED HWND window, UNUSED UINT message, DWORD *cookie)
{
    return give_cookie(cookie);
}

static HRESULT STDMETHODCALLTYPE RegisterStatusEvent(UNUSED IDXGIFactory7 *iface, UNUSED HANDLE event, DWORD *cookie)
{
    return give_cookie(cookie);
}

static void STDMETHODCALLTYPE UnregisterStatus(UNUSED IDXGIFactory7 *iface, UNUSED DWORD cookie)
{
}

static HRESULT STDMETHODCALLTYPE UnregisterAdaptersChangedEvent(UNUSED IDXGIFactory7 *iface, UNUSED DWORD cookie)
{
    return S_OK;
}

static UINT STDMETHODCALLTYPE GetCreationFlags(IDXGIFactory7 *iface)
{
    return factory_from(iface)->flags;
}

/* Tearing is allowed, never promised, so any window can have the flag. */
static HRESULT STDMETHODCALLTYPE CheckFeatureSupport(
        UNUSED IDXGIFactory7 *iface, DXGI_FEATURE feature, void *data, UINT size)
{
    if (feature != DXGI_FEATURE_PRESENT_ALLOW_TEARING || !data || size != sizeof(BOOL))
        return INVALID_CALL("There is no feature %u with %u bytes of data.", feature, size);
    *(BOOL *)data = TRUE;
    return S_OK;
}

static const IDXGIFactory7Vtbl factory_vtbl = {
        DXGI_OBJECT_METHODS,
        .EnumAdapters = EnumAdapters,
        .MakeWindowAssociation = MakeWindowAssociation,
        .GetWindowAssociation = GetWindowAssociation,
        .CreateSwapChain = CreateSwapChain,
        .CreateSoftwareAdapter = CreateSoftwareAdapter,
        .EnumAdapters1 = EnumAdapters1,
        .IsCurrent = IsCurrent,
        .IsWindowedStereoEnabled = IsWindowedStereoEnabled,
        .CreateSwapChainForHwnd = CreateSwapChainForHwnd,
        .CreateSwapChainForCoreWindow = CreateSwapChainForCoreWindow,
        .GetSharedResourceAdapterLuid = GetSharedResourceAdapterLuid,
        .RegisterStereoStatusWindow = RegisterStatusWindow,
        .RegisterStereoStatusEvent = RegisterStatusEvent,
        .UnregisterStereoStatus = UnregisterStatus,
        .RegisterOcclusionStatusWindow = RegisterStatusWindow,
        .RegisterOcclusionStatusEvent = RegisterStatusEvent,
        .UnregisterOcclusionStatus = UnregisterStatus,
        .CreateSwapChainForComposition = CreateSwapChainForComposition,
        .GetCreationFlags = GetCreationFlags,
        .EnumAdapterByLuid = EnumAdapterByLuid,
        .EnumWarpAdapter = EnumWarpAdapter,
        .CheckFeatureSupport = CheckFeatureSupport,
        .EnumAdapterByGpuPreference = EnumAdapterByGpuPreference,
        .RegisterAdaptersChangedEvent = RegisterStatusEvent,
        .UnregisterAdaptersChangedEvent = UnregisterAdaptersChangedEvent,
};

static const struct object_class factory_class = {
        .name = "DXGI factory",
        .vtbl = &factory_vtbl,
        .iids = OBJECT_IIDS(&IID_IDXGIFactory, &IID_IDXGIFactory1, &IID_IDXGIFactory2, &IID_IDXGIFactory3,
                &IID_IDXGIFactory4, &IID_IDXGIFactory5, &IID_IDXGIFactory6, &IID_IDXGIFactory7, &IID_IDXGIObject),
};

HRESULT WINAPI CreateDXGIFactory2(UINT flags, REFIID iid, void **out)
{
    struct factory *factory;

    if (!out || (flags & ~DXGI_CREATE_FACTORY_DEBUG))
        return INVALID_CALL("ppFactory is NULL, or Flags %#x are unknown.", flags);
    if (!(factory = child_create(sizeof(*factory), &factory_class, NULL)))
        return E_OUTOFMEMORY;
    factory->flags = flags;
    return object_return(&factory->child.object, S_OK, iid, out);
}

HRESULT WINAPI CreateDXGIFactory1(REFIID iid, void **factory)
{
    return CreateDXGIFactory2(0, iid, factory);
}

HRESULT WINAPI CreateDXGIFactory(REFIID iid, void **factory)
{
    return CreateDXGIFactory2(0, iid, factory);
}

/* The result is that of Windows without its graphics tools, which programs are ready for. */
HRESULT WINAPI DXGIGetDebugInterface1(UNUSED UINT flags, REFIID iid, void **debug)
{
    LOG_WARNING("DXGI has no debug interface %s.", guid_to_text(iid).text);
    if (debug)
        *debug = NULL;
    return E_NOINTERFACE;
}

HRESULT WINAPI DXGIDeclareAdapterRemovalSupport(void)
{
    static atomic_bool declared;

    return atomic_exchange(&declared, true) ? DXGI_ERROR_ALREADY_EXISTS : S_OK;
}

/* Refresh rates are the monitors' own already. */
HRESULT WINAPI DXGIDisableVBlankVirtualization(void)
{
    return S_OK;
}
