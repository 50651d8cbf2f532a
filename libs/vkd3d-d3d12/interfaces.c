/* D3D12GetInterface() and the objects that it makes, for programs built on the Agility SDK. Such a program names an SDK
 * version and the folder of its own copy of the runtime. Both are passed over: it always gets this runtime. */

#include "device/configuration.h"
#include "vkd3d-common/log.h"
#include "vkd3d-d3d12/device.h"

#include <vkd3d_d3d12sdklayers.h>

struct device_factory
{
    struct object object;
    struct configuration configuration;
    D3D12_DEVICE_FACTORY_FLAGS flags;
};

static HRESULT create_plain_object(const struct object_class *class, REFIID iid, void **out)
{
    struct object *object = object_create(sizeof(*object), class, NULL);

    return object ? object_return(object, S_OK, iid, out) : E_OUTOFMEMORY;
}

/* The methods can't fail. A program learns that there is no data from the device, which lacks the interface for it. */
static void STDMETHODCALLTYPE SetRemovedDataEnablement(
        UNUSED ID3D12DeviceRemovedExtendedDataSettings1 *iface, D3D12_DRED_ENABLEMENT enablement)
{
    if (enablement == D3D12_DRED_ENABLEMENT_FORCED_ON)
        LOG_FIXME("A removed device has no extended data.");
}

static const ID3D12DeviceRemovedExtendedDataSettings1Vtbl removed_data_settings_vtbl = {
        UNKNOWN_METHODS,
        .SetAutoBreadcrumbsEnablement = SetRemovedDataEnablement,
        .SetPageFaultEnablement = SetRemovedDataEnablement,
        .SetWatsonDumpEnablement = SetRemovedDataEnablement,
        .SetBreadcrumbContextEnablement = SetRemovedDataEnablement,
};

static const struct object_class removed_data_settings_class = {
        .name = "DRED settings object",
        .vtbl = &removed_data_settings_vtbl,
        .iids = OBJECT_IIDS(
                &IID_ID3D12DeviceRemovedExtendedDataSettings, &IID_ID3D12DeviceRemovedExtendedDataSettings1),
};

/* What both a factory and the process as a whole can be configured through. */
static HRESULT get_configuration_interface(REFCLSID clsid, REFIID iid, void **out)
{
    if (out)
        *out = NULL;
    if (IsEqualGUID(clsid, &CLSID_D3D12DeviceRemovedExtendedData))
        return create_plain_object(&removed_data_settings_class, iid, out);
    if (IsEqualGUID(clsid, &CLSID_D3D12Debug))
        return D3D12GetDebugInterface(iid, out);

    LOG_WARNING("There is no class %s.", guid_to_text(clsid).text);
    return E_NOINTERFACE;
}

/* Experimental shader models lift Windows's demand that Microsoft's validator has signed a shader. We make none. */
HRESULT WINAPI D3D12EnableExperimentalFeatures(
        UINT NumFeatures, const IID *pIIDs, UNUSED void *pConfigurationStructs, UNUSED UINT *pConfigurationStructSizes)
{
    if (NumFeatures && !pIIDs)
        return E_INVALIDARG;

    for (UINT i = 0; i < NumFeatures; ++i)
    {
        if (!IsEqualGUID(&pIIDs[i], &D3D12ExperimentalShaderModels))
        {
            LOG_FIXME("The experimental feature %s is not implemented.", guid_to_text(&pIIDs[i]).text);
            return E_NOINTERFACE;
        }
    }
    return S_OK;
}

static struct device_factory *factory_from(void *iface)
{
    return iface;
}

/* The state in question is that of the debug layer and of experimental features, of which there is none. */
static HRESULT STDMETHODCALLTYPE CopyGlobalState(UNUSED ID3D12DeviceFactory *iface)
{
    return S_OK;
}

/* The flags say what to do where a driver can't make independent devices. We always can. */
static HRESULT STDMETHODCALLTYPE SetFlags(ID3D12DeviceFactory *iface, D3D12_DEVICE_FACTORY_FLAGS flags)
{
    factory_from(iface)->flags = flags;
    return S_OK;
}

static D3D12_DEVICE_FACTORY_FLAGS STDMETHODCALLTYPE GetFlags(ID3D12DeviceFactory *iface)
{
    return factory_from(iface)->flags;
}

static HRESULT STDMETHODCALLTYPE GetConfigurationInterface(
        UNUSED ID3D12DeviceFactory *iface, REFCLSID clsid, REFIID iid, void **out)
{
    return get_configuration_interface(clsid, iid, out);
}

static HRESULT STDMETHODCALLTYPE EnableExperimentalFeatures(
        UNUSED ID3D12DeviceFactory *iface, UINT count, const IID *features, void *settings, UINT *setting_sizes)
{
    return D3D12EnableExperimentalFeatures(count, features, settings, setting_sizes);
}

static HRESULT STDMETHODCALLTYPE CreateDevice(
        UNUSED ID3D12DeviceFactory *iface, IUnknown *adapter, D3D_FEATURE_LEVEL level, REFIID iid, void **out)
{
    return device_create_independent(adapter, level, iid, out);
}

static const ID3D12DeviceFactoryVtbl factory_vtbl = {
        UNKNOWN_METHODS,
        .InitializeFromGlobalState = CopyGlobalState,
        .ApplyToGlobalState = CopyGlobalState,
        .SetFlags = SetFlags,
        .GetFlags = GetFlags,
        .GetConfigurationInterface = GetConfigurationInterface,
        .EnableExperimentalFeatures = EnableExperimentalFeatures,
        .CreateDevice = CreateDevice,
};

static HRESULT factory_query_other(struct object *object, REFIID iid, void **out)
{
    return configuration_query(&factory_from(object)->configuration, iid, out);
}

static const struct object_class factory_class = {
        .name = "device factory",
        .vtbl = &factory_vtbl,
        .iids = OBJECT_IIDS(&IID_ID3D12DeviceFactory),
        .query_other = factory_query_other,
};

static HRESULT factory_create(REFIID iid, void **out)
{
    struct device_factory *factory;

    if (!(factory = object_create(sizeof(*factory), &factory_class, NULL)))
        return E_OUTOFMEMORY;
    configuration_init(&factory->configuration, &factory->object, sizeof(WCHAR));
    return object_return(&factory->object, S_OK, iid, out);
}

static HRESULT STDMETHODCALLTYPE SetSDKVersion(
        UNUSED ID3D12SDKConfiguration1 *iface, UNUSED UINT version, UNUSED const char *path)
{
    return S_OK;
}

static HRESULT STDMETHODCALLTYPE CreateDeviceFactory(
        UNUSED ID3D12SDKConfiguration1 *iface, UNUSED UINT version, UNUSED const char *path, REFIID iid, void **out)
{
    return factory_create(iid, out);
}

static void STDMETHODCALLTYPE FreeUnusedSDKs(UNUSED ID3D12SDKConfiguration1 *iface)
{
}

static const ID3D12SDKConfiguration1Vtbl sdk_configuration_vtbl = {
        UNKNOWN_METHODS,
        .SetSDKVersion = SetSDKVersion,
        .CreateDeviceFactory = CreateDeviceFactory,
        .FreeUnusedSDKs = FreeUnusedSDKs,
};

static const struct object_class sdk_configuration_class = {
        .name = "SDK configuration",
        .vtbl = &sdk_configuration_vtbl,
        .iids = OBJECT_IIDS(&IID_ID3D12SDKConfiguration, &IID_ID3D12SDKConfiguration1),
};

HRESULT WINAPI D3D12GetInterface(REFCLSID rclsid, REFIID riid, void **ppvDebug)
{
    if (IsEqualGUID(rclsid, &CLSID_D3D12SDKConfiguration))
        return create_plain_object(&sdk_configuration_class, riid, ppvDebug);
    if (IsEqualGUID(rclsid, &CLSID_D3D12DeviceFactory))
        return factory_create(riid, ppvDebug);
    if (IsEqualGUID(rclsid, &CLSID_adapter_list) && IsEqualGUID(riid, &IID_adapter_list) && ppvDebug)
        return adapter_list_get((const struct adapter_list **)ppvDebug);
    return get_configuration_interface(rclsid, riid, ppvDebug);
}
