/* IDXGISwapChain4: DXGI's rules, the window and full screen. The queue's own swap chain, in libs/vkd3d/present, has the
 * buffers and presents them. */

#include "vkd3d-dxgi/surface_factory.h"
#include "vkd3d-common/thread.h"
#include "vkd3d-dxgi/window.h"

/* The size of the buffers when the window has none, as on Windows. */
#define FALLBACK_SIZE 8

#define FIXED_FLAGS (DXGI_SWAP_CHAIN_FLAG_FRAME_LATENCY_WAITABLE_OBJECT | DXGI_SWAP_CHAIN_FLAG_ALLOW_TEARING)

struct swap_chain
{
    struct child child;
    struct swap_chain *next;
    HWND window;
    IDXGIOutput *restricted_output;

    /* Makes the calls that change the inner swap chain come one at a time. It is never held while the window changes,
     * since Win32 then runs the program's code, which resizes the buffers. */
    struct mutex lock;
    IVkd3dSwapChain *inner;
    UINT source_width, source_height;
    DXGI_RGBA background;

    DXGI_SWAP_CHAIN_FULLSCREEN_DESC fullscreen_desc;
    IDXGIOutput *fullscreen_output; /* NULL while windowed. */
    struct window_placement placement;
};

/* Those that have a window, which can have only one. */
static struct swap_chain *all_chains;
static struct mutex all_chains_lock = MUTEX_INIT;

#define LOCKED_CALL(chain, method, ...) \
    ({ \
        HRESULT locked_result; \
        mutex_lock(&(chain)->lock); \
        locked_result = IVkd3dSwapChain_##method((chain)->inner, __VA_ARGS__); \
        mutex_unlock(&(chain)->lock); \
        locked_result; \
    })

static struct swap_chain *swap_chain_from(IDXGISwapChain4 *iface)
{
    return (struct swap_chain *)iface;
}

static DXGI_SWAP_CHAIN_DESC1 desc_of(const struct swap_chain *chain)
{
    DXGI_SWAP_CHAIN_DESC1 desc;

    IVkd3dSwapChain_GetDesc(chain->inner, &desc);
    return desc;
}

/* Gives a value to a caller whose pointer may be NULL. */
static HRESULT give(void *out, const void *value, size_t size)
{
    if (!out)
        return E_INVALIDARG;
    memcpy(out, value, size);
    return S_OK;
}

static IDXGIOutput *hold_output(IDXGIOutput *output)
{
    if (output)
        IDXGIOutput_AddRef(output);
    return output;
}

static HRESULT STDMETHODCALLTYPE GetDevice(IDXGISwapChain4 *iface, REFIID iid, void **device)
{
    return IVkd3dSwapChain_GetDevice(swap_chain_from(iface)->inner, iid, device);
}

/* Presenting. */

static HRESULT STDMETHODCALLTYPE Present1(
        IDXGISwapChain4 *iface, UINT sync_interval, UINT flags, const DXGI_PRESENT_PARAMETERS *parameters)
{
    struct swap_chain *chain = swap_chain_from(iface);

    if ((flags & DXGI_PRESENT_ALLOW_TEARING)
            && (sync_interval || chain->fullscreen_output
                    || !(desc_of(chain).Flags & DXGI_SWAP_CHAIN_FLAG_ALLOW_TEARING)))
        return INVALID_CALL("Tearing needs a SyncInterval of 0, a window, and DXGI_SWAP_CHAIN_FLAG_ALLOW_TEARING.");

    /* In full screen it needs no flag. */
    if (chain->fullscreen_output && !sync_interval)
        flags |= DXGI_PRESENT_ALLOW_TEARING;
    return LOCKED_CALL(chain, Present, sync_interval, flags, parameters);
}

static HRESULT STDMETHODCALLTYPE Present(IDXGISwapChain4 *iface, UINT sync_interval, UINT flags)
{
    return Present1(iface, sync_interval, flags, NULL);
}

static HRESULT STDMETHODCALLTYPE GetLastPresentCount(IDXGISwapChain4 *iface, UINT *count)
{
    UINT64 wide_count;

    IVkd3dSwapChain_GetLastPresentCount(swap_chain_from(iface)->inner, &wide_count);
    return give(count, &(UINT){wide_count}, sizeof(*count));
}

/* Vulkan counts no refreshes, so each frame stands for one. */
static HRESULT STDMETHODCALLTYPE GetFrameStatistics(IDXGISwapChain4 *iface, DXGI_FRAME_STATISTICS *statistics)
{
    DXGI_VK_FRAME_STATISTICS last;

    if (!statistics)
        return E_INVALIDARG;
    IVkd3dSwapChain_GetFrameStatistics(swap_chain_from(iface)->inner, &last);
    *statistics = (DXGI_FRAME_STATISTICS){.PresentCount = last.PresentCount,
            .PresentRefreshCount = last.PresentCount,
            .SyncRefreshCount = last.PresentCount,
            .SyncQPCTime.QuadPart = last.PresentQPCTime};
    return last.PresentCount ? S_OK : DXGI_ERROR_FRAME_STATISTICS_DISJOINT;
}

static HRESULT STDMETHODCALLTYPE SetMaximumFrameLatency(IDXGISwapChain4 *iface, UINT latency)
{
    return LOCKED_CALL(swap_chain_from(iface), SetFrameLatency, latency);
}

static HRESULT STDMETHODCALLTYPE GetMaximumFrameLatency(IDXGISwapChain4 *iface, UINT *latency)
{
    struct swap_chain *chain = swap_chain_from(iface);

    if (!(desc_of(chain).Flags & DXGI_SWAP_CHAIN_FLAG_FRAME_LATENCY_WAITABLE_OBJECT))
        return INVALID_CALL("The frame latency needs DXGI_SWAP_CHAIN_FLAG_FRAME_LATENCY_WAITABLE_OBJECT.");
    return give(latency, &(UINT){IVkd3dSwapChain_GetFrameLatency(chain->inner)}, sizeof(*latency));
}

static HANDLE STDMETHODCALLTYPE GetFrameLatencyWaitableObject(IDXGISwapChain4 *iface)
{
    return IVkd3dSwapChain_GetFrameLatencyEvent(swap_chain_from(iface)->inner);
}

/* Buffers. */

static HRESULT STDMETHODCALLTYPE GetBuffer(IDXGISwapChain4 *iface, UINT index, REFIID iid, void **buffer)
{
    return buffer ? IVkd3dSwapChain_GetImage(swap_chain_from(iface)->inner, index, iid, buffer)
                  : DXGI_ERROR_INVALID_CALL;
}

static UINT STDMETHODCALLTYPE GetCurrentBackBufferIndex(IDXGISwapChain4 *iface)
{
    return IVkd3dSwapChain_GetImageIndex(swap_chain_from(iface)->inner);
}

static HRESULT take_size_from_window(HWND window, DXGI_SWAP_CHAIN_DESC1 *desc)
{
    RECT area;

    if (!window_get_area(window, &area))
        return INVALID_CALL("The window is closed, or never was one.");
    if (!desc->Width)
        desc->Width = rect_width(&area) ? rect_width(&area) : FALLBACK_SIZE;
    if (!desc->Height)
        desc->Height = rect_height(&area) ? rect_height(&area) : FALLBACK_SIZE;
    return S_OK;
}

static HRESULT STDMETHODCALLTYPE ResizeBuffers1(IDXGISwapChain4 *iface, UINT count, UINT width, UINT height,
        DXGI_FORMAT format, UINT flags, const UINT *node_masks, IUnknown *const *queues)
{
    struct swap_chain *chain = swap_chain_from(iface);
    DXGI_SWAP_CHAIN_DESC1 desc = desc_of(chain);
    HRESULT hr;

    if ((flags ^ desc.Flags) & FIXED_FLAGS)
        return INVALID("The flags for tearing and the frame latency object must stay as they were made.");

    desc.BufferCount = count ? count : desc.BufferCount;
    desc.Format = format ? format : desc.Format;
    desc.Width = width;
    desc.Height = height;
    desc.Flags = flags;
    if ((!width || !height) && FAILED(hr = take_size_from_window(chain->window, &desc)))
        return hr;

    /* The arrays have "count" entries. */
    if (SUCCEEDED(hr = LOCKED_CALL(chain, ChangeProperties, &desc, count ? node_masks : NULL, count ? queues : NULL)))
    {
        chain->source_width = desc.Width;
        chain->source_height = desc.Height;
    }
    return hr;
}

static HRESULT STDMETHODCALLTYPE ResizeBuffers(
        IDXGISwapChain4 *iface, UINT count, UINT width, UINT height, DXGI_FORMAT format, UINT flags)
{
    return ResizeBuffers1(iface, count, width, height, format, flags, NULL, NULL);
}

static HRESULT STDMETHODCALLTYPE SetSourceSize(IDXGISwapChain4 *iface, UINT width, UINT height)
{
    struct swap_chain *chain = swap_chain_from(iface);
    const RECT region = {0, 0, width, height};
    HRESULT hr;

    if (SUCCEEDED(hr = LOCKED_CALL(chain, SetPresentRegion, &region)))
    {
        chain->source_width = width;
        chain->source_height = height;
    }
    return hr;
}

static HRESULT STDMETHODCALLTYPE GetSourceSize(IDXGISwapChain4 *iface, UINT *width, UINT *height)
{
    if (!width || !height)
        return E_INVALIDARG;
    *width = swap_chain_from(iface)->source_width;
    *height = swap_chain_from(iface)->source_height;
    return S_OK;
}

/* Colour. */

static HRESULT STDMETHODCALLTYPE CheckColorSpaceSupport(
        IDXGISwapChain4 *iface, DXGI_COLOR_SPACE_TYPE color_space, UINT *support)
{
    return give(support, &(UINT){IVkd3dSwapChain_CheckColorSpaceSupport(swap_chain_from(iface)->inner, color_space)},
            sizeof(*support));
}

static HRESULT STDMETHODCALLTYPE SetColorSpace1(IDXGISwapChain4 *iface, DXGI_COLOR_SPACE_TYPE color_space)
{
    return LOCKED_CALL(swap_chain_from(iface), SetColorSpace, color_space);
}

static HRESULT STDMETHODCALLTYPE SetHDRMetaData(
        IDXGISwapChain4 *iface, DXGI_HDR_METADATA_TYPE type, UINT size, void *data)
{
    DXGI_VK_HDR_METADATA metadata = {.Type = type};

    if (type == DXGI_HDR_METADATA_TYPE_HDR10PLUS)
        return NOT_IMPLEMENTED(iface);
    if (type == DXGI_HDR_METADATA_TYPE_HDR10 && data && size == sizeof(metadata.HDR10))
        memcpy(&metadata.HDR10, data, size);
    else if (type != DXGI_HDR_METADATA_TYPE_NONE)
        return INVALID("There is no metadata of Type %u with %u bytes.", type, size);
    return LOCKED_CALL(swap_chain_from(iface), SetHDRMetaData, &metadata);
}

static HRESULT STDMETHODCALLTYPE SetBackgroundColor(IDXGISwapChain4 *iface, const DXGI_RGBA *color)
{
    struct swap_chain *chain = swap_chain_from(iface);

    if (!color)
        return E_INVALIDARG;
    mutex_lock(&chain->lock);
    chain->background = *color;
    IVkd3dSwapChain_SetBackgroundColor(chain->inner, color);
    mutex_unlock(&chain->lock);
    return S_OK;
}

static HRESULT STDMETHODCALLTYPE GetBackgroundColor(IDXGISwapChain4 *iface, DXGI_RGBA *color)
{
    return give(color, &swap_chain_from(iface)->background, sizeof(*color));
}

/* The window. */

static uint64_t overlap(const RECT *a, const RECT *b)
{
    int64_t width = MIN(a->right, b->right) - MAX(a->left, b->left);
    int64_t height = MIN(a->bottom, b->bottom) - MAX(a->top, b->top);

    return width > 0 && height > 0 ? width * height : 0;
}

static HRESULT STDMETHODCALLTYPE GetContainingOutput(IDXGISwapChain4 *iface, IDXGIOutput **output)
{
    struct swap_chain *chain = swap_chain_from(iface);
    struct monitor_list list = {0};
    const struct monitor *best = list.monitors;
    IDXGIAdapter *adapter;
    RECT area;
    HRESULT hr;

    if (!output)
        return E_INVALIDARG;
    if ((*output = hold_output(chain->fullscreen_output)))
        return S_OK;
    if (!window_get_area(chain->window, &area))
        return INVALID_CALL("The window is closed.");

    monitors_list(&list);
    for (unsigned int i = 1; i < list.count; ++i)
    {
        if (overlap(&list.monitors[i].area, &area) > overlap(&best->area, &area))
            best = &list.monitors[i];
    }
    if (!list.count || FAILED(IDXGIFactory_EnumAdapters((IDXGIFactory *)chain->child.parent, 0, &adapter)))
        return DXGI_ERROR_UNSUPPORTED;
    hr = output_create((IDXGIAdapter4 *)adapter, best, output);
    IDXGIAdapter_Release(adapter);
    return hr;
}

static void leave_fullscreen(struct swap_chain *chain)
{
    IDXGIOutput *output = chain->fullscreen_output;

    if (!output)
        return;
    chain->fullscreen_output = NULL;
    window_leave_fullscreen(chain->window, &chain->placement);
    IDXGIOutput_Release(output);
}

static HRESULT STDMETHODCALLTYPE SetFullscreenState(IDXGISwapChain4 *iface, BOOL fullscreen, IDXGIOutput *target)
{
    struct swap_chain *chain = swap_chain_from(iface);
    DXGI_OUTPUT_DESC desc;
    HRESULT hr;

    if (!fullscreen && target)
        return INVALID_CALL("pTarget must be NULL to leave full screen.");
    if (fullscreen && !target && chain->fullscreen_output)
        return S_OK;
    leave_fullscreen(chain);
    if (!fullscreen)
        return S_OK;

    if (!hold_output(target) && FAILED(hr = GetContainingOutput(iface, &target)))
        return hr;
    chain->fullscreen_output = target;
    if (SUCCEEDED(IDXGIOutput_GetDesc(target, &desc))
            && window_enter_fullscreen(chain->window, &desc.DesktopCoordinates, &chain->placement))
        return S_OK;

    chain->fullscreen_output = NULL;
    IDXGIOutput_Release(target);
    return DXGI_ERROR_NOT_CURRENTLY_AVAILABLE;
}

static HRESULT STDMETHODCALLTYPE GetFullscreenState(IDXGISwapChain4 *iface, BOOL *fullscreen, IDXGIOutput **target)
{
    IDXGIOutput *output = swap_chain_from(iface)->fullscreen_output;

    if (fullscreen)
        *fullscreen = !!output;
    if (target)
        *target = hold_output(output);
    return S_OK;
}

/* In full screen the monitor keeps its mode, and the buffers are scaled to that. */
static HRESULT STDMETHODCALLTYPE ResizeTarget(IDXGISwapChain4 *iface, const DXGI_MODE_DESC *mode)
{
    struct swap_chain *chain = swap_chain_from(iface);

    if (!mode)
        return DXGI_ERROR_INVALID_CALL;
    if (!chain->fullscreen_output && mode->Width && mode->Height
            && !window_set_size(chain->window, mode->Width, mode->Height))
        return INVALID_CALL("The window is closed.");

    chain->fullscreen_desc.RefreshRate = mode->RefreshRate;
    chain->fullscreen_desc.ScanlineOrdering = mode->ScanlineOrdering;
    chain->fullscreen_desc.Scaling = mode->Scaling;
    return S_OK;
}

static HRESULT STDMETHODCALLTYPE GetHwnd(IDXGISwapChain4 *iface, HWND *window)
{
    return give(window, &swap_chain_from(iface)->window, sizeof(HWND));
}

static HRESULT STDMETHODCALLTYPE GetRestrictToOutput(IDXGISwapChain4 *iface, IDXGIOutput **output)
{
    if (!output)
        return E_INVALIDARG;
    *output = hold_output(swap_chain_from(iface)->restricted_output);
    return S_OK;
}

/* Descriptions. */

static HRESULT STDMETHODCALLTYPE GetDesc1(IDXGISwapChain4 *iface, DXGI_SWAP_CHAIN_DESC1 *desc)
{
    return desc ? IVkd3dSwapChain_GetDesc(swap_chain_from(iface)->inner, desc) : E_INVALIDARG;
}

static HRESULT STDMETHODCALLTYPE GetFullscreenDesc(IDXGISwapChain4 *iface, DXGI_SWAP_CHAIN_FULLSCREEN_DESC *desc)
{
    const struct swap_chain *chain = swap_chain_from(iface);

    if (!desc)
        return E_INVALIDARG;
    *desc = chain->fullscreen_desc;
    desc->Windowed = !chain->fullscreen_output;
    return S_OK;
}

static HRESULT STDMETHODCALLTYPE GetDesc(IDXGISwapChain4 *iface, DXGI_SWAP_CHAIN_DESC *desc)
{
    const struct swap_chain *chain = swap_chain_from(iface);
    const DXGI_SWAP_CHAIN_FULLSCREEN_DESC *mode = &chain->fullscreen_desc;
    const DXGI_SWAP_CHAIN_DESC1 own = desc_of(chain);
    const DXGI_SWAP_CHAIN_DESC result = {
            .BufferDesc = {own.Width, own.Height, mode->RefreshRate, own.Format, mode->ScanlineOrdering, mode->Scaling},
            .SampleDesc = own.SampleDesc,
            .BufferUsage = own.BufferUsage,
            .BufferCount = own.BufferCount,
            .OutputWindow = chain->window,
            .Windowed = !chain->fullscreen_output,
            .SwapEffect = own.SwapEffect,
            .Flags = own.Flags,
    };

    return give(desc, &result, sizeof(result));
}

/* What only the swap chains of other kinds of window have. */

static HRESULT STDMETHODCALLTYPE GetCoreWindow(UNUSED IDXGISwapChain4 *iface, UNUSED REFIID iid, void **window)
{
    if (window)
        *window = NULL;
    return DXGI_ERROR_INVALID_CALL;
}

static BOOL STDMETHODCALLTYPE IsTemporaryMonoSupported(UNUSED IDXGISwapChain4 *iface)
{
    return FALSE;
}

static HRESULT STDMETHODCALLTYPE SetRotation(IDXGISwapChain4 *iface, DXGI_MODE_ROTATION rotation)
{
    return rotation == DXGI_MODE_ROTATION_IDENTITY ? S_OK : NOT_IMPLEMENTED(iface);
}

static HRESULT STDMETHODCALLTYPE GetRotation(UNUSED IDXGISwapChain4 *iface, DXGI_MODE_ROTATION *rotation)
{
    return give(rotation, &(DXGI_MODE_ROTATION){DXGI_MODE_ROTATION_IDENTITY}, sizeof(*rotation));
}

static HRESULT STDMETHODCALLTYPE SetMatrixTransform(
        UNUSED IDXGISwapChain4 *iface, UNUSED const DXGI_MATRIX_3X2_F *matrix)
{
    return INVALID_CALL("Only a swap chain for composition has a transform.");
}

static HRESULT STDMETHODCALLTYPE GetMatrixTransform(IDXGISwapChain4 *iface, DXGI_MATRIX_3X2_F *matrix)
{
    return SetMatrixTransform(iface, matrix);
}

/* Making and destroying. */

static struct swap_chain **find_link(HWND window)
{
    struct swap_chain **link = &all_chains;

    while (*link && (*link)->window != window)
        link = &(*link)->next;
    return link;
}

void swap_chain_forget_window(HWND window)
{
    struct swap_chain *chain;

    mutex_lock(&all_chains_lock);
    if ((chain = *find_link(window)))
        IVkd3dSwapChain_ReleaseSurface(chain->inner);
    mutex_unlock(&all_chains_lock);
}

static void swap_chain_destroy(struct object *object)
{
    struct swap_chain *chain = (struct swap_chain *)object;

    if (chain->inner)
    {
        leave_fullscreen(chain);
        mutex_lock(&all_chains_lock);
        *find_link(chain->window) = chain->next;
        IVkd3dSwapChain_Release(chain->inner);
        mutex_unlock(&all_chains_lock);
    }
    if (chain->restricted_output)
        IDXGIOutput_Release(chain->restricted_output);
    mutex_destroy(&chain->lock);
    child_destroy(object);
}

static const IDXGISwapChain4Vtbl swap_chain_vtbl = {
        DXGI_OBJECT_METHODS,
        .GetDevice = GetDevice,
        .Present = Present,
        .GetBuffer = GetBuffer,
        .SetFullscreenState = SetFullscreenState,
        .GetFullscreenState = GetFullscreenState,
        .GetDesc = GetDesc,
        .ResizeBuffers = ResizeBuffers,
        .ResizeTarget = ResizeTarget,
        .GetContainingOutput = GetContainingOutput,
        .GetFrameStatistics = GetFrameStatistics,
        .GetLastPresentCount = GetLastPresentCount,
        .GetDesc1 = GetDesc1,
        .GetFullscreenDesc = GetFullscreenDesc,
        .GetHwnd = GetHwnd,
        .GetCoreWindow = GetCoreWindow,
        .Present1 = Present1,
        .IsTemporaryMonoSupported = IsTemporaryMonoSupported,
        .GetRestrictToOutput = GetRestrictToOutput,
        .SetBackgroundColor = SetBackgroundColor,
        .GetBackgroundColor = GetBackgroundColor,
        .SetRotation = SetRotation,
        .GetRotation = GetRotation,
        .SetSourceSize = SetSourceSize,
        .GetSourceSize = GetSourceSize,
        .SetMaximumFrameLatency = SetMaximumFrameLatency,
        .GetMaximumFrameLatency = GetMaximumFrameLatency,
        .GetFrameLatencyWaitableObject = GetFrameLatencyWaitableObject,
        .SetMatrixTransform = SetMatrixTransform,
        .GetMatrixTransform = GetMatrixTransform,
        .GetCurrentBackBufferIndex = GetCurrentBackBufferIndex,
        .CheckColorSpaceSupport = CheckColorSpaceSupport,
        .SetColorSpace1 = SetColorSpace1,
        .ResizeBuffers1 = ResizeBuffers1,
        .SetHDRMetaData = SetHDRMetaData,
};

static const struct object_class swap_chain_class = {
        .name = "DXGI swap chain",
        .vtbl = &swap_chain_vtbl,
        .iids = OBJECT_IIDS(&IID_IDXGISwapChain, &IID_IDXGISwapChain1, &IID_IDXGISwapChain2, &IID_IDXGISwapChain3,
                &IID_IDXGISwapChain4, &IID_IDXGIDeviceSubObject, &IID_IDXGIObject),
        .destroy = swap_chain_destroy,
};

static HRESULT create_inner(struct swap_chain *chain, IUnknown *queue, const DXGI_SWAP_CHAIN_DESC1 *desc)
{
    IDXGIVkSurfaceFactory *surface_factory;
    IDXGIVkSwapChainFactory *factory;
    IDXGIVkSwapChain *made;
    HRESULT hr = E_OUTOFMEMORY;

    if (FAILED(IUnknown_QueryInterface(queue, &IID_IDXGIVkSwapChainFactory, (void **)&factory)))
    {
        LOG_ERROR("A swap chain's pDevice must be a Direct3D 12 command queue. Direct3D 10 and 11 need another DXGI.");
        return DXGI_ERROR_INVALID_CALL;
    }

    if ((surface_factory = surface_factory_create(chain->window)))
    {
        if (SUCCEEDED(hr = IDXGIVkSwapChainFactory_CreateSwapChain(factory, surface_factory, desc, &made)))
        {
            hr = IDXGIVkSwapChain_QueryInterface(made, &IID_IVkd3dSwapChain, (void **)&chain->inner);
            IDXGIVkSwapChain_Release(made);
        }
        IDXGIVkSurfaceFactory_Release(surface_factory);
    }
    IDXGIVkSwapChainFactory_Release(factory);
    return hr;
}

static HRESULT swap_chain_init(struct swap_chain *chain, IUnknown *queue, DXGI_SWAP_CHAIN_DESC1 desc)
{
    struct swap_chain **link;
    HRESULT hr;

    if (desc.AlphaMode != DXGI_ALPHA_MODE_UNSPECIFIED && desc.AlphaMode != DXGI_ALPHA_MODE_IGNORE)
        return INVALID_CALL("A window's AlphaMode must be UNSPECIFIED or IGNORE.");
    if (FAILED(hr = take_size_from_window(chain->window, &desc)))
        return hr;
    chain->source_width = desc.Width;
    chain->source_height = desc.Height;

    mutex_lock(&all_chains_lock);
    if (*(link = find_link(chain->window)))
    {
        LOG_WARNING("The window has a swap chain already, which must be released first.");
        hr = E_ACCESSDENIED;
    }
    else if (SUCCEEDED(hr = create_inner(chain, queue, &desc)))
    {
        *link = chain;
    }
    mutex_unlock(&all_chains_lock);
    return hr;
}

HRESULT swap_chain_create(IDXGIFactory7 *factory, IUnknown *queue, HWND window, const DXGI_SWAP_CHAIN_DESC1 *desc,
        const DXGI_SWAP_CHAIN_FULLSCREEN_DESC *fullscreen_desc, IDXGIOutput *restrict_to, IDXGISwapChain1 **out)
{
    struct swap_chain *chain;
    bool stayed_windowed;
    HRESULT hr;

    if (out)
        *out = NULL;
    if (!queue || !desc || !out)
        return INVALID_CALL("pDevice, pDesc or ppSwapChain is NULL.");
    if (!(chain = child_create(sizeof(*chain), &swap_chain_class, factory)))
        return E_OUTOFMEMORY;

    mutex_init(&chain->lock);
    chain->window = window;
    chain->restricted_output = hold_output(restrict_to);
    chain->background.a = 1.0f;
    chain->fullscreen_desc = fullscreen_desc ? *fullscreen_desc : (DXGI_SWAP_CHAIN_FULLSCREEN_DESC){.Windowed = TRUE};

    hr = swap_chain_init(chain, queue, *desc);
    stayed_windowed = SUCCEEDED(hr) && !chain->fullscreen_desc.Windowed
            && FAILED(SetFullscreenState((IDXGISwapChain4 *)chain, TRUE, NULL));
    hr = object_return(&chain->child.object, hr, &IID_IDXGISwapChain1, (void **)out);
    return stayed_windowed ? DXGI_STATUS_OCCLUDED : hr;
}
