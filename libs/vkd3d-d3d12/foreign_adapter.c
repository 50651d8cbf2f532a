/* Asks a DXGI or DXCore adapter which hardware it stands for. */

#include "vkd3d-d3d12/foreign_adapter.h"
#include "native/dxgi.h"
#include "native/vkd3d_dxcore.h"

static bool identify_dxgi_adapter(IUnknown *unknown, struct adapter_identity *identity)
{
    DXGI_ADAPTER_DESC desc;
    IDXGIAdapter *adapter;
    HRESULT hr;

    if (FAILED(IUnknown_QueryInterface(unknown, &IID_IDXGIAdapter, (void **)&adapter)))
        return false;
    if (SUCCEEDED(hr = IDXGIAdapter_GetDesc(adapter, &desc)))
        *identity = (struct adapter_identity){desc.AdapterLuid, desc.VendorId, desc.DeviceId};
    IDXGIAdapter_Release(adapter);
    return SUCCEEDED(hr);
}

static bool identify_dxcore_adapter(IUnknown *unknown, struct adapter_identity *identity)
{
    struct
    {
        uint32_t vendor_id, device_id, subsystem_id, revision;
    } hardware = {0};
    IDXCoreAdapter *adapter;
    HRESULT hr;
    LUID luid;

    if (FAILED(IUnknown_QueryInterface(unknown, &IID_IDXCoreAdapter, (void **)&adapter)))
        return false;
    IDXCoreAdapter_GetProperty(adapter, DXCORE_PROPERTY_HARDWARE_ID, sizeof(hardware), &hardware);
    if (SUCCEEDED(hr = IDXCoreAdapter_GetProperty(adapter, DXCORE_PROPERTY_INSTANCE_LUID, sizeof(luid), &luid)))
        *identity = (struct adapter_identity){luid, hardware.vendor_id, hardware.device_id};
    IDXCoreAdapter_Release(adapter);
    return SUCCEEDED(hr);
}

bool foreign_adapter_identify(IUnknown *adapter, struct adapter_identity *identity)
{
    return identify_dxgi_adapter(adapter, identity) || identify_dxcore_adapter(adapter, identity);
}

IUnknown *foreign_adapter_get_default(void)
{
    IDXGIAdapter *adapter = NULL;
#ifdef _WIN32
    /* The module stays loaded, as the adapter needs it. */
    __typeof__(CreateDXGIFactory1) *create_factory =
            (void *)GetProcAddress(LoadLibraryA("dxgi.dll"), "CreateDXGIFactory1");
    IDXGIFactory *factory;

    if (create_factory && SUCCEEDED(create_factory(&IID_IDXGIFactory, (void **)&factory)))
    {
        if (FAILED(IDXGIFactory_EnumAdapters(factory, 0, &adapter)))
            adapter = NULL;
        IDXGIFactory_Release(factory);
    }
#endif
    return (IUnknown *)adapter;
}
