/* Serialises and deserialises root signatures for D3D12's callers. vkd3d-shader does the work: its structures have the
 * layout and values of Direct3D's. */

#include "com/invalid.h"
#include "binding/root_signature.h"
#include "vkd3d-common/blob.h"
#include "vkd3d_shader_ext.h"

union versioned_desc
{
    D3D12_VERSIONED_ROOT_SIGNATURE_DESC d3d12;
    struct vkd3d_shader_versioned_root_signature_desc shader;
};

_Static_assert(sizeof(D3D12_ROOT_PARAMETER1) == sizeof(struct vkd3d_shader_root_parameter1)
                && sizeof(D3D12_DESCRIPTOR_RANGE1) == sizeof(struct vkd3d_shader_descriptor_range1)
                && sizeof(D3D12_STATIC_SAMPLER_DESC) == sizeof(struct vkd3d_shader_static_sampler_desc)
                && sizeof(D3D12_STATIC_SAMPLER_DESC1) == sizeof(struct vkd3d_shader_ext_static_sampler_desc),
        "The two sets of structures must agree.");

struct deserializer
{
    struct object object;
    D3D_ROOT_SIGNATURE_VERSION stored_version;
    union versioned_desc descs[D3D_ROOT_SIGNATURE_VERSION_1_2 + 1]; /* By version. */
};

HRESULT vkd3d_serialize_versioned_root_signature(
        const D3D12_VERSIONED_ROOT_SIGNATURE_DESC *desc, ID3DBlob **blob, ID3DBlob **error_blob)
{
    struct vkd3d_shader_code code = {0};
    union versioned_desc copy;
    char *messages = NULL;
    int result;

    if (error_blob)
        *error_blob = NULL;
    if (!desc || !blob)
        return INVALID("The description or the place for the blob is NULL.");
    copy.d3d12 = *desc;
    result = vkd3d_shader_serialize_root_signature(&copy.shader, &code, &messages);
    if (result < 0)
        LOG_WARNING("The root signature is invalid: %s", messages ? messages : "");
    return blob_from_shader_result(result, &code, messages, blob, error_blob);
}

HRESULT vkd3d_serialize_root_signature(const D3D12_ROOT_SIGNATURE_DESC *desc, D3D_ROOT_SIGNATURE_VERSION version,
        ID3DBlob **blob, ID3DBlob **error_blob)
{
    if (error_blob)
        *error_blob = NULL;
    if (!desc || version != D3D_ROOT_SIGNATURE_VERSION_1_0)
        return INVALID("This function takes a description of version 1.0.");
    return vkd3d_serialize_versioned_root_signature(
            &(D3D12_VERSIONED_ROOT_SIGNATURE_DESC){.Version = version, .Desc_1_0 = *desc}, blob, error_blob);
}

HRESULT root_signature_deserializer_desc(
        void *iface, D3D_ROOT_SIGNATURE_VERSION version, const D3D12_VERSIONED_ROOT_SIGNATURE_DESC **desc)
{
    const struct deserializer *deserializer = iface;

    *desc = version && (size_t)version < ARRAY_SIZE(deserializer->descs) ? &deserializer->descs[version].d3d12 : NULL;
    return *desc ? S_OK : INVALID("There is no root signature version %#x.", version);
}

static const D3D12_ROOT_SIGNATURE_DESC *STDMETHODCALLTYPE GetRootSignatureDesc(ID3D12RootSignatureDeserializer *iface)
{
    const D3D12_VERSIONED_ROOT_SIGNATURE_DESC *desc;

    root_signature_deserializer_desc(iface, D3D_ROOT_SIGNATURE_VERSION_1_0, &desc);
    return &desc->Desc_1_0;
}

static HRESULT STDMETHODCALLTYPE GetRootSignatureDescAtVersion(ID3D12VersionedRootSignatureDeserializer *iface,
        D3D_ROOT_SIGNATURE_VERSION version, const D3D12_VERSIONED_ROOT_SIGNATURE_DESC **desc)
{
    return root_signature_deserializer_desc(iface, version, desc);
}

static const D3D12_VERSIONED_ROOT_SIGNATURE_DESC *STDMETHODCALLTYPE GetUnconvertedRootSignatureDesc(
        ID3D12VersionedRootSignatureDeserializer *iface)
{
    const struct deserializer *deserializer = (struct deserializer *)iface;

    return &deserializer->descs[deserializer->stored_version].d3d12;
}

/* On Windows a deserialiser doesn't answer to IUnknown. */
static HRESULT STDMETHODCALLTYPE QueryInterface(struct object *object, REFIID iid, void **out)
{
    if (IsEqualGUID(iid, object->class->iids[0]))
        return object_QueryInterface(object, iid, out);
    *out = NULL;
    return E_NOINTERFACE;
}

static void deserializer_destroy(struct object *object)
{
    struct deserializer *deserializer = (struct deserializer *)object;

    for (size_t i = 0; i < ARRAY_SIZE(deserializer->descs); ++i)
        vkd3d_shader_free_root_signature(&deserializer->descs[i].shader);
}

#define DESERIALIZER_METHODS \
    .QueryInterface = (void *)QueryInterface, .AddRef = (void *)object_AddRef, .Release = (void *)object_Release

static const ID3D12RootSignatureDeserializerVtbl deserializer_vtbl = {
        DESERIALIZER_METHODS,
        .GetRootSignatureDesc = GetRootSignatureDesc,
};

static const ID3D12VersionedRootSignatureDeserializerVtbl versioned_deserializer_vtbl = {
        DESERIALIZER_METHODS,
        .GetRootSignatureDescAtVersion = GetRootSignatureDescAtVersion,
        .GetUnconvertedRootSignatureDesc = GetUnconvertedRootSignatureDesc,
};

static const struct object_class deserializer_class = {
        .name = "root signature deserialiser",
        .vtbl = &deserializer_vtbl,
        .iids = OBJECT_IIDS(&IID_ID3D12RootSignatureDeserializer),
        .destroy = deserializer_destroy,
};

static const struct object_class versioned_deserializer_class = {
        .name = "versioned root signature deserialiser",
        .vtbl = &versioned_deserializer_vtbl,
        .iids = OBJECT_IIDS(&IID_ID3D12VersionedRootSignatureDeserializer),
        .destroy = deserializer_destroy,
};

static HRESULT deserializer_init(struct deserializer *deserializer, const void *data, size_t size)
{
    struct vkd3d_shader_versioned_root_signature_desc stored;
    char *messages = NULL;
    int result;

    if ((result = vkd3d_shader_parse_root_signature(&(struct vkd3d_shader_code){data, size}, &stored, &messages)) < 0)
        LOG_WARNING("The bytecode holds no valid root signature: %s", messages ? messages : "");
    vkd3d_shader_free_messages(messages);
    /* This is a sound container without a root signature, for which Windows has a result of its own. */
    if (result == VKD3D_ERROR)
        return E_FAIL;
    if (result < 0)
        return result == VKD3D_ERROR_OUT_OF_MEMORY ? E_OUTOFMEMORY : E_INVALIDARG;
    deserializer->stored_version = (D3D_ROOT_SIGNATURE_VERSION)stored.version;
    deserializer->descs[stored.version].shader = stored;

    for (size_t version = D3D_ROOT_SIGNATURE_VERSION_1_0; version < ARRAY_SIZE(deserializer->descs) && result >= 0;
            ++version)
    {
        if (version != stored.version)
            result = vkd3d_shader_convert_root_signature(&deserializer->descs[version].shader, version, &stored);
    }
    return hresult_from_vkd3d_result(result);
}

static HRESULT deserializer_create(
        const struct object_class *class, const void *data, size_t size, REFIID iid, void **out)
{
    struct deserializer *deserializer;
    HRESULT hr;

    if (out)
        *out = NULL;
    if (!data || !size)
        return INVALID("The root signature's bytecode is empty.");
    if (!(deserializer = object_create(sizeof(*deserializer), class, NULL)))
        return E_OUTOFMEMORY;
    if (SUCCEEDED(hr = deserializer_init(deserializer, data, size)) && !IsEqualGUID(iid, class->iids[0]))
        hr = E_NOINTERFACE;
    return object_return(&deserializer->object, hr, iid, out);
}

HRESULT vkd3d_create_root_signature_deserializer(const void *data, SIZE_T data_size, REFIID iid, void **deserializer)
{
    return deserializer_create(&deserializer_class, data, data_size, iid, deserializer);
}

HRESULT vkd3d_create_versioned_root_signature_deserializer(
        const void *data, SIZE_T data_size, REFIID iid, void **deserializer)
{
    return deserializer_create(&versioned_deserializer_class, data, data_size, iid, deserializer);
}
