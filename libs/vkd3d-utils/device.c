/* libvkd3d-utils's D3D12CreateDevice(), which has no DXGI and takes the events of vkd3d_create_event(). */

#include "vkd3d-common/log.h"
#include "vkd3d-utils/shared_device.h"
#include "vkd3d_utils.h"

HRESULT WINAPI D3D12CreateDeviceVKD3D(IUnknown *adapter, D3D_FEATURE_LEVEL feature_level, REFIID iid, void **device,
        enum vkd3d_api_version api_version)
{
    /* Callers from before vkd3d 1.2 are told of older root signatures, so they have their own. */
    static struct vkd3d_instance *instance_by_age[2];
    struct vkd3d_instance **instance = &instance_by_age[api_version >= VKD3D_API_VERSION_1_2];
    struct vkd3d_device_create_info info = {.minimum_feature_level = feature_level};
    HRESULT hr;

    if (adapter)
        LOG_FIXME("This library has no DXGI, so the adapter is passed over. VKD3D_VULKAN_DEVICE chooses one.");
    if (device)
        *device = NULL;

    if (FAILED(hr = shared_instance_get(instance, vkd3d_signal_event, api_version, NULL)))
        return hr;
    info.instance = *instance;
    return shared_device_get(&info, iid, device);
}

/* What programs from before the macro of this name call. */
#undef D3D12CreateDevice
HRESULT WINAPI D3D12CreateDevice(IUnknown *adapter, D3D_FEATURE_LEVEL level, REFIID iid, void **device)
{
    return D3D12CreateDeviceVKD3D(adapter, level, iid, device, VKD3D_API_VERSION_1_0);
}
