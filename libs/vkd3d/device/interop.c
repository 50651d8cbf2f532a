/* ID3D12DeviceExt, which vkd3d-proton defines. All but its first two methods are for NVIDIA's CUDA kernels, which the
 * second says that we lack. */

#include "device/interop.h"
#include "com/invalid.h"

static const IID interop_iid = {0x11ea7a1a, 0x0f6a, 0x49bf, {0xb6, 0x12, 0x3e, 0x30, 0xf8, 0xe2, 0x01, 0xdd}};

static HRESULT STDMETHODCALLTYPE GetVulkanHandles(
        struct tear_off *iface, VkInstance *instance, VkPhysicalDevice *physical_device, VkDevice *vk_device)
{
    const struct device *device = device_from(iface->owner);

    if (!instance || !physical_device || !vk_device)
        return INVALID("The place for one of the handles is NULL.");
    *instance = device->instance->vk_instance;
    *physical_device = device->vk_physical_device;
    *vk_device = device->vk_device;
    return S_OK;
}

static BOOL STDMETHODCALLTYPE GetExtensionSupport(UNUSED struct tear_off *iface, UNUSED UINT extension)
{
    return FALSE;
}

/* In 32-bit Windows a method pops its arguments, so each needs its own. */
#define UNBUILT(name, ...) \
    static HRESULT STDMETHODCALLTYPE name(struct tear_off *iface, __VA_ARGS__) \
    { \
        return NOT_IMPLEMENTED(iface->owner); \
    }

UNBUILT(CreateCubinComputeShaderWithName, UNUSED const void *code, UNUSED UINT32 size, UNUSED UINT32 x, UNUSED UINT32 y,
        UNUSED UINT32 z, UNUSED const char *name, UNUSED void **shader)
UNBUILT(DestroyCubinComputeShader, UNUSED void *shader)
UNBUILT(GetCudaTextureObject, UNUSED D3D12_CPU_DESCRIPTOR_HANDLE view, UNUSED D3D12_CPU_DESCRIPTOR_HANDLE sampler,
        UNUSED UINT32 *texture)
UNBUILT(GetCudaSurfaceObject, UNUSED D3D12_CPU_DESCRIPTOR_HANDLE view, UNUSED UINT32 *surface)
UNBUILT(CaptureUAVInfo, UNUSED void *info)

static const void *const interop_vtbl[] = {
        tear_off_QueryInterface,
        tear_off_AddRef,
        tear_off_Release,
        GetVulkanHandles,
        GetExtensionSupport,
        CreateCubinComputeShaderWithName,
        DestroyCubinComputeShader,
        GetCudaTextureObject,
        GetCudaSurfaceObject,
        CaptureUAVInfo,
};

void interop_init(struct device *device)
{
    device->interop = (struct tear_off){interop_vtbl, &device->object};
}

HRESULT interop_query(struct device *device, REFIID iid, void **out)
{
    return IsEqualGUID(iid, &interop_iid) ? tear_off_return(&device->interop, out) : E_NOINTERFACE;
}
