/* IDXGIVkSurfaceFactory. */

#include "vkd3d-dxgi/surface_factory.h"
#include "vkd3d-d3d12/adapters.h"
#include "vkd3d-dxgi/window.h"

struct surface_factory
{
    struct object object;
    HWND window;
};

static VkResult STDMETHODCALLTYPE CreateSurface(
        IVkd3dSurfaceFactory *iface, VkInstance instance, UNUSED VkPhysicalDevice adapter, VkSurfaceKHR *surface)
{
    const struct adapter_list *list;

    if (FAILED(D3D12GetInterface(&CLSID_adapter_list, &IID_adapter_list, (void **)&list)))
        return VK_ERROR_INITIALIZATION_FAILED;
    return window_create_surface(((struct surface_factory *)iface)->window, list->get_proc_addr, instance, surface);
}

static BOOL STDMETHODCALLTYPE WaitForRefresh(IVkd3dSurfaceFactory *iface)
{
    return window_wait_for_refresh(((struct surface_factory *)iface)->window);
}

static const IVkd3dSurfaceFactoryVtbl surface_factory_vtbl = {
        UNKNOWN_METHODS, .CreateSurface = CreateSurface, .WaitForRefresh = WaitForRefresh};

static const struct object_class surface_factory_class = {
        .name = "surface factory",
        .vtbl = &surface_factory_vtbl,
        .iids = OBJECT_IIDS(&IID_IDXGIVkSurfaceFactory, &IID_IVkd3dSurfaceFactory),
};

IDXGIVkSurfaceFactory *surface_factory_create(HWND window)
{
    struct surface_factory *factory = object_create(sizeof(*factory), &surface_factory_class, NULL);

    if (factory)
        factory->window = window;
    return (IDXGIVkSurfaceFactory *)factory;
}
