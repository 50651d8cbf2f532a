/* ID3D12DeviceConfiguration. Nothing that it describes can be turned on, so it is the same for every owner. */

#include "device/configuration.h"
#include "vkd3d-common/base.h"

COM_STRUCT_METHOD(D3D12_DEVICE_CONFIGURATION_DESC, GetDesc, UNUSED ID3D12DeviceConfiguration *iface)
{
    COM_RETURN_STRUCT((D3D12_DEVICE_CONFIGURATION_DESC){.SDKVersion = AGILITY_SDK_VERSION});
}

static HRESULT STDMETHODCALLTYPE GetEnabledExperimentalFeatures(
        UNUSED ID3D12DeviceConfiguration *iface, UNUSED GUID *features, UNUSED UINT count)
{
    return S_OK;
}

static HRESULT STDMETHODCALLTYPE SerializeVersionedRootSignature(UNUSED ID3D12DeviceConfiguration *iface,
        const D3D12_VERSIONED_ROOT_SIGNATURE_DESC *desc, ID3DBlob **blob, ID3DBlob **error_blob)
{
    return vkd3d_serialize_versioned_root_signature(desc, blob, error_blob);
}

static HRESULT STDMETHODCALLTYPE CreateVersionedRootSignatureDeserializer(
        UNUSED ID3D12DeviceConfiguration *iface, const void *data, SIZE_T size, REFIID iid, void **out)
{
    return vkd3d_create_versioned_root_signature_deserializer(data, size, iid, out);
}

static const ID3D12DeviceConfigurationVtbl configuration_vtbl = {
        TEAR_OFF_METHODS,
        .GetDesc = GetDesc,
        .GetEnabledExperimentalFeatures = GetEnabledExperimentalFeatures,
        .SerializeVersionedRootSignature = SerializeVersionedRootSignature,
        .CreateVersionedRootSignatureDeserializer = CreateVersionedRootSignatureDeserializer,
};

void configuration_init(struct tear_off *configuration, struct object *owner)
{
    *configuration = (struct tear_off){&configuration_vtbl, owner};
}

HRESULT configuration_query(struct tear_off *configuration, REFIID iid, void **out)
{
    return IsEqualGUID(iid, &IID_ID3D12DeviceConfiguration) ? tear_off_return(configuration, out) : E_NOINTERFACE;
}
