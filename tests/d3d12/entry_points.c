/* The native and proton flavours: their ABI, their events, adapters from elsewhere, and the Agility SDK's objects. */

#define INITGUID
#include "com/abi.h"
#include "native/dxgi.h"
#include "support/test.h"
#include "vkd3d-common/base.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>
#include <vkd3d_d3d12sdklayers.h>
#include <vkd3d_shader.h>

#define RELEASE(object) (object)->lpVtbl->Release(object)

static ID3D12Device *create_device(void *adapter)
{
    ID3D12Device *device;

    REQUIRE(D3D12CreateDevice(adapter, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, (void **)&device) == S_OK);
    return device;
}

TEST(a_fence_signals_an_eventfd)
{
    struct pollfd event = {.fd = eventfd(0, EFD_CLOEXEC), .events = POLLIN};
    ID3D12Device *device = create_device(NULL);
    ID3D12Fence *fence;

    REQUIRE(ID3D12Device_CreateFence(device, 0, 0, &IID_ID3D12Fence, (void **)&fence) == S_OK);
    CHECK_EQ(ID3D12Fence_SetEventOnCompletion(fence, 2, (HANDLE)(intptr_t)event.fd), S_OK);
    CHECK_EQ(ID3D12Fence_Signal(fence, 1), S_OK);
    CHECK_EQ(poll(&event, 1, 0), 0);
    CHECK_EQ(ID3D12Fence_Signal(fence, 2), S_OK);
    CHECK_EQ(poll(&event, 1, 10000), 1);

    close(event.fd);
    RELEASE(fence);
    RELEASE(device);
}

TEST(structures_and_names_have_the_flavours_abi)
{
    static const D3D12_DESCRIPTOR_HEAP_DESC desc = {D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER, 7, 0, 1};
    static const WCHAR name[] = {'a', 'b', 'c', 0};
    ID3D12Device *device = create_device(NULL);
    D3D12_DESCRIPTOR_HEAP_DESC returned;
    ID3D12DescriptorHeap *heap;
    UINT size = 0;

    REQUIRE(ID3D12Device_CreateDescriptorHeap(device, &desc, &IID_ID3D12DescriptorHeap, (void **)&heap) == S_OK);
    CHECK_EQ(ID3D12DescriptorHeap_SetName(heap, name), S_OK);
    CHECK_EQ(ID3D12DescriptorHeap_GetPrivateData(heap, &WKPDID_D3DDebugObjectNameW, &size, NULL), S_OK);
#ifdef FLAVOUR_NATIVE
    returned = heap->lpVtbl->GetDesc(heap);
    CHECK_EQ(size, 16);
#else
    CHECK_EQ(heap->lpVtbl->GetDesc(heap, &returned), &returned);
    CHECK_EQ(size, 8);
#endif
    CHECK_BYTES(&returned, &desc, sizeof(desc));

    RELEASE(heap);
    RELEASE(device);
}

/* An adapter of some other DXGI, which knows the GPU by a LUID of its own. */
static const LUID foreign_luid = {0x1234, 0x56};
static ULONG foreign_references;

static ULONG STDMETHODCALLTYPE foreign_AddRef(UNUSED IDXGIAdapter *iface)
{
    return ++foreign_references;
}

static ULONG STDMETHODCALLTYPE foreign_Release(UNUSED IDXGIAdapter *iface)
{
    return --foreign_references;
}

static HRESULT STDMETHODCALLTYPE foreign_QueryInterface(IDXGIAdapter *iface, REFIID iid, void **out)
{
    if (!IsEqualGUID(iid, &IID_IDXGIAdapter))
        return E_NOINTERFACE;
    foreign_AddRef(*out = iface);
    return S_OK;
}

static HRESULT STDMETHODCALLTYPE foreign_GetDesc(UNUSED IDXGIAdapter *iface, DXGI_ADAPTER_DESC *desc)
{
    *desc = (DXGI_ADAPTER_DESC){.AdapterLuid = foreign_luid};
    return S_OK;
}

/* Each stage's entry point has its profile's first letter for a name. */
static D3D12_SHADER_BYTECODE compile_stage(const char *profile)
{
    static const char source[] =
            "struct corner { float4 position : SV_Position; };"
            "struct patch { float edges[2] : SV_TessFactor; };"
            "[RootSignature(\"\")] corner v() { return (corner)0; }"
            "patch factors() { return (patch)1; }"
            "[domain(\"isoline\")] [partitioning(\"integer\")] [outputtopology(\"line\")] [outputcontrolpoints(1)]"
            "[patchconstantfunc(\"factors\")] corner h(InputPatch<corner, 3> corners) { return corners[0]; }"
            "[domain(\"isoline\")] corner d(patch p, OutputPatch<corner, 1> corners) { return corners[0]; }";
    const struct vkd3d_shader_hlsl_source_info hlsl = {
            VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO, .entry_point = (char[]){*profile, 0}, .profile = profile};
    const struct vkd3d_shader_compile_info info = {VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO, &hlsl,
            {source, sizeof(source) - 1}, VKD3D_SHADER_SOURCE_HLSL, .target_type = VKD3D_SHADER_TARGET_DXBC_TPF};
    struct vkd3d_shader_code code;

    REQUIRE(vkd3d_shader_compile(&info, &code, NULL) == VKD3D_OK, "for %s", profile);
    return (D3D12_SHADER_BYTECODE){code.code, code.size};
}

static void free_stage(D3D12_SHADER_BYTECODE stage)
{
    vkd3d_shader_free_shader_code(&(struct vkd3d_shader_code){stage.pShaderBytecode, stage.BytecodeLength});
}

/* As on current Windows. The vkd3d flavour refuses it. */
TEST(tessellation_takes_a_topology_type_that_is_no_patch)
{
    const D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = {
            .VS = compile_stage("vs_5_0"),
            .HS = compile_stage("hs_5_0"),
            .DS = compile_stage("ds_5_0"),
            .RasterizerState = {D3D12_FILL_MODE_SOLID, .CullMode = D3D12_CULL_MODE_NONE},
            .PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
            .SampleDesc.Count = 1,
    };
    ID3D12Device *device = create_device(NULL);
    ID3D12PipelineState *state;

    if (CHECK_EQ(ID3D12Device_CreateGraphicsPipelineState(device, &desc, &IID_ID3D12PipelineState, (void **)&state),
                S_OK))
        RELEASE(state);
    RELEASE(device);
    free_stage(desc.VS);
    free_stage(desc.HS);
    free_stage(desc.DS);
}

TEST(a_device_keeps_a_foreign_adapter_and_its_luid)
{
    static const IDXGIAdapterVtbl vtbl = {
            foreign_QueryInterface, foreign_AddRef, foreign_Release, .GetDesc = foreign_GetDesc};
    static IDXGIAdapter adapter = {&vtbl};
    ID3D12Device *device = create_device(&adapter), *other;
    LUID luid = ID3D12Device_GetAdapterLuid(device);

    CHECK_BYTES(&luid, &foreign_luid, sizeof(luid));
    CHECK_EQ(foreign_references, 1);
    CHECK_EQ(D3D12CreateDevice((IUnknown *)device, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, (void **)&other),
            E_INVALIDARG);
    CHECK_EQ(other, NULL);
    CHECK_EQ(RELEASE(device), 0);
    CHECK_EQ(foreign_references, 0);
}

TEST(a_factory_makes_devices_apart_from_the_shared_one)
{
    ID3D12Device *shared = create_device(NULL), *again = create_device(NULL), *own;
    ID3D12DeviceConfiguration *configuration;
    ID3D12DeviceFactory *factory;
    ID3D12SDKConfiguration1 *sdk;

    CHECK_EQ(again, shared);
    REQUIRE(D3D12GetInterface(&CLSID_D3D12SDKConfiguration, &IID_ID3D12SDKConfiguration1, (void **)&sdk) == S_OK);
    REQUIRE(ID3D12SDKConfiguration1_CreateDeviceFactory(sdk, 610, "absent", &IID_ID3D12DeviceFactory, (void **)&factory)
            == S_OK);
    REQUIRE(ID3D12DeviceFactory_CreateDevice(factory, NULL, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, (void **)&own)
            == S_OK);
    CHECK(own != shared);

    REQUIRE(ID3D12DeviceFactory_QueryInterface(factory, &IID_ID3D12DeviceConfiguration, (void **)&configuration)
            == S_OK);
    CHECK(ID3D12DeviceConfiguration_GetDesc(configuration).SDKVersion >= 610);
    CHECK_EQ(RELEASE(configuration), 1);

    CHECK_EQ(RELEASE(own), 0);
    CHECK_EQ(RELEASE(factory), 0);
    CHECK_EQ(RELEASE(sdk), 0);
    RELEASE(again);
    CHECK_EQ(RELEASE(shared), 0);
}

/* Releases the device. */
static bool has_debug_layer(ID3D12Device *device)
{
    ID3D12DeviceConfiguration *configuration;
    ID3D12InfoQueue *queue;
    bool has_queue = ID3D12Device_QueryInterface(device, &IID_ID3D12InfoQueue, (void **)&queue) == S_OK;

    if (has_queue)
        RELEASE(queue);
    REQUIRE(ID3D12Device_QueryInterface(device, &IID_ID3D12DeviceConfiguration, (void **)&configuration) == S_OK);
    CHECK_EQ(ID3D12DeviceConfiguration_GetDesc(configuration).Flags,
            has_queue ? D3D12_DEVICE_FLAG_DEBUG_LAYER_ENABLED : 0);
    RELEASE(configuration);
    CHECK_EQ(RELEASE(device), 0);
    return has_queue;
}

TEST(a_factory_has_debug_settings_of_its_own)
{
    ID3D12DeviceFactory *factory;
    ID3D12Device *device;
    ID3D12Debug4 *debug;

    REQUIRE(D3D12GetInterface(&CLSID_D3D12DeviceFactory, &IID_ID3D12DeviceFactory, (void **)&factory) == S_OK);
    REQUIRE(!ID3D12DeviceFactory_GetConfigurationInterface(
            factory, &CLSID_D3D12Debug, &IID_ID3D12Debug4, (void **)&debug));
    ID3D12Debug4_EnableDebugLayer(debug);
    REQUIRE(!ID3D12DeviceFactory_CreateDevice(
            factory, NULL, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, (void **)&device));
    CHECK(has_debug_layer(device));
    CHECK(!has_debug_layer(create_device(NULL)));

    CHECK_EQ(ID3D12DeviceFactory_ApplyToGlobalState(factory), S_OK);
    CHECK(has_debug_layer(create_device(NULL)));
    ID3D12Debug4_DisableDebugLayer(debug);
    CHECK_EQ(ID3D12DeviceFactory_ApplyToGlobalState(factory), S_OK);
    CHECK(!has_debug_layer(create_device(NULL)));
    RELEASE(debug);
    CHECK_EQ(RELEASE(factory), 0);
}

TEST(unknown_classes_and_features_are_refused)
{
    void *object = &object;

    CHECK_EQ(D3D12GetInterface(&IID_IUnknown, &IID_IUnknown, &object), E_NOINTERFACE);
    CHECK_EQ(object, NULL);
    CHECK_EQ(D3D12EnableExperimentalFeatures(1, &D3D12ExperimentalShaderModels, NULL, NULL), S_OK);
    CHECK_EQ(D3D12EnableExperimentalFeatures(1, &D3D12TiledResourceTier4, NULL, NULL), E_NOINTERFACE);
    CHECK_EQ(D3D12EnableExperimentalFeatures(1, NULL, NULL, NULL), E_INVALIDARG);
}
