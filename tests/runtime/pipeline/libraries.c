/* Cached blobs and pipeline libraries. */

#include "pipeline/disk_cache.h"
#include "runtime/pipeline/spy.h"

#define HEADER_SIZE 56

static const WCHAR first_name[] = {'a', 0}, second_name[] = {'a', 'b', 0};

static HRESULT open_library(const void *data, size_t size, ID3D12PipelineLibrary **library)
{
    HRESULT hr = ID3D12Device1_CreatePipelineLibrary(
            as_interface(gpu.device, &IID_ID3D12Device1), data, size, &IID_ID3D12PipelineLibrary, (void **)library);

    keep(*library);
    return hr;
}

static HRESULT load(ID3D12PipelineLibrary *library, const WCHAR *name, const D3D12_GRAPHICS_PIPELINE_STATE_DESC *desc,
        ID3D12PipelineState **state)
{
    HRESULT hr =
            ID3D12PipelineLibrary_LoadGraphicsPipeline(library, name, desc, &IID_ID3D12PipelineState, (void **)state);

    keep(*state);
    return hr;
}

/* It has the plain scene under the first name. */
static struct bytes serialise_library(void)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(NULL, RGBA8);
    ID3D12PipelineLibrary *library;
    struct bytes bytes;

    EXPECT_SUCCESS(open_library(NULL, 0, &library));
    EXPECT_SUCCESS(ID3D12PipelineLibrary_StorePipeline(library, first_name, create_graphics_pipeline(&desc)));
    bytes.size = ID3D12PipelineLibrary_GetSerializedSize(library);
    bytes.data = keep_memory(malloc(bytes.size));
    CHECK_EQ(ID3D12PipelineLibrary_Serialize(library, bytes.data, bytes.size - 1), E_INVALIDARG);
    EXPECT_SUCCESS(ID3D12PipelineLibrary_Serialize(library, bytes.data, bytes.size));
    return bytes;
}

static D3D12_CACHED_PIPELINE_STATE get_blob(const D3D12_GRAPHICS_PIPELINE_STATE_DESC *desc)
{
    ID3DBlob *blob;

    EXPECT_SUCCESS(ID3D12PipelineState_GetCachedBlob(create_graphics_pipeline(desc), &blob));
    return (D3D12_CACHED_PIPELINE_STATE){ID3D10Blob_GetBufferPointer(keep(blob)), ID3D10Blob_GetBufferSize(blob)};
}

GPU_TEST(library_and_blob_spare_a_later_run_the_compiler)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(NULL, DXGI_FORMAT_R8_UNORM);
    D3D12_CACHED_PIPELINE_STATE blob = get_blob(&desc);
    struct bytes stored = serialise_library();
    ID3D12PipelineState *state, *again;
    ID3D12PipelineLibrary *library;
    struct target target;

    set_variable("VKD3D_SHADER_CACHE_PATH", "0");
    use_spy_device();
    desc = scene_desc(NULL, RGBA8);
    EXPECT_SUCCESS(open_library(stored.data, stored.size, &library));
    memset(stored.data, 0, stored.size);
    EXPECT_SUCCESS(load(library, first_name, &desc, &state));
    EXPECT_SUCCESS(load(library, first_name, &desc, &again));
    CHECK_EQ(again, state);
    CHECK_EQ(ID3D12PipelineLibrary_StorePipeline(library, first_name, state), E_INVALIDARG);
    CHECK_EQ(load(library, second_name, &desc, &again), E_INVALIDARG);

    target = begin_target(RGBA8, 1, 1, NULL);
    use_pipeline(&desc, NULL);
    ID3D12GraphicsCommandList_SetPipelineState(gpu.list, state);
    ID3D12GraphicsCommandList_DrawInstanced(gpu.list, 3, 1, 0, 0);
    CHECK_PIXELS(read_target(target), NULL, GREEN, 0);

    desc.CachedPSO = blob;
    CHECK_EQ(try_pipeline(&desc), E_INVALIDARG);
    CHECK_LOG("The description differs");
    desc.RTVFormats[0] = DXGI_FORMAT_R8_UNORM;
    CHECK_EQ(try_pipeline(&desc), S_OK);
    CHECK_EQ(load(library, first_name, &desc, &again), E_INVALIDARG);
    CHECK_EQ(spy.compiles, 0);
    CHECK_EQ(spy.loads, 2);
}

GPU_TEST(cut_or_altered_library_is_refused_whole)
{
    struct bytes stored = serialise_library();
    ID3D12PipelineLibrary *library;

    for (size_t place = 0; place < stored.size; place += 1 + place / 100)
    {
        bool is_version = place >= 4 && place < 8;

        if (place)
            CHECK_EQ(open_library(stored.data, place, &library), E_INVALIDARG, "cut at %zu", place);
        ((uint8_t *)stored.data)[place] ^= 4;
        CHECK_EQ(open_library(stored.data, stored.size, &library),
                is_version ? D3D12_ERROR_DRIVER_VERSION_MISMATCH : E_INVALIDARG, "changed at %zu", place);
        CHECK(!library);
        ((uint8_t *)stored.data)[place] ^= 4;
    }
    CHECK_EQ(open_library(stored.data, stored.size, &library), S_OK);
}

GPU_TEST(data_from_another_gpu_or_driver_says_so)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(NULL, RGBA8);
    D3D12_CACHED_PIPELINE_STATE blob = get_blob(&desc);
    struct bytes stored = serialise_library();
    ID3D12PipelineLibrary *library;

    for (int same_gpu = 0; same_gpu < 2; ++same_gpu)
    {
        HRESULT expected = same_gpu ? D3D12_ERROR_DRIVER_VERSION_MISMATCH : D3D12_ERROR_ADAPTER_NOT_FOUND;

        spy.driver_change = 1;
        spy.device_id_change = !same_gpu;
        use_spy_device();
        desc = scene_desc(NULL, RGBA8);
        desc.CachedPSO = blob;
        CHECK_EQ(try_pipeline(&desc), expected);
        CHECK_EQ(open_library(stored.data, stored.size, &library), expected);
    }
}

TEST(digest_never_changes)
{
    struct digest digest = digest_of("The quick brown fox jumps over the lazy dog", 43);

    CHECK_EQ(digest.low, 0x419f7f61edb1b41bu);
    CHECK_EQ(digest.high, 0x961cb87891cd6a59u);
}

#define ADD_WORDS(digest, ...) digest_add(digest, (uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}))

/* The digest that version 1 gives to the description in the test below, spelt out. */
static struct digest describe_as_version_1(ID3DBlob *signature, const D3D12_GRAPHICS_PIPELINE_STATE_DESC *desc)
{
    struct digest key = digest_of(ID3D10Blob_GetBufferPointer(signature), ID3D10Blob_GetBufferSize(signature));
    struct digest vertex = digest_of(desc->VS.pShaderBytecode, desc->VS.BytecodeLength);

    digest_add_number(&key, 2);
    DIGEST_ADD(&key, vertex);
    digest_add_number(&key, 0); /* Input elements. */
    digest_add_number(&key, 0); /* Stream output. */
    ADD_WORDS(&key, 0); /* Blending. */
    digest_add(&key, (uint8_t[37]){0}, 37);
    digest_add(&key, (uint8_t[34]){0}, 34); /* Depth and stencil. */
    digest_add(&key, (uint8_t[18]){0}, 18);
    ADD_WORDS(&key, 0);
    ADD_WORDS(&key, 5); /* The sample mask. */
    ADD_WORDS(&key, 3, 1, 0, 0, 0, 0, 0, 0, 0, 0); /* The rasteriser. */
    ADD_WORDS(&key, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0); /* From the cut value to the samples. */
    ADD_WORDS(&key, 0); /* Flags. */
    return key;
}

GPU_TEST(version_1_of_the_library_is_read)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = {.VS = scene_desc(NULL, RGBA8).VS,
            .SampleMask = 5,
            .RasterizerState = {.FillMode = D3D12_FILL_MODE_SOLID, .CullMode = D3D12_CULL_MODE_NONE},
            .PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
            .SampleDesc.Count = 1};
    struct
    {
        char tag[4];
        uint32_t version;
        struct digest checksum;
        uint64_t size;
        uint32_t vendor, device;
        uint8_t driver[16];
        struct digest name, description;
        uint64_t data_size;
    } stored = {"V3PL", 1, .size = HEADER_SIZE + 40, .name = digest_of(first_name, sizeof(WCHAR))};
    const D3D12_ROOT_SIGNATURE_DESC empty = {0};
    VkPhysicalDeviceProperties properties;
    ID3D12PipelineLibrary *library;
    ID3D12PipelineState *state;
    ID3DBlob *signature;

    VULKAN(vkGetPhysicalDeviceProperties)(vkd3d_get_vk_physical_device(gpu.device), &properties);
    stored.vendor = properties.vendorID;
    stored.device = properties.deviceID;
    memcpy(stored.driver, properties.pipelineCacheUUID, sizeof(stored.driver));
    EXPECT_SUCCESS(D3D12SerializeRootSignature(&empty, D3D_ROOT_SIGNATURE_VERSION_1_0, &signature, NULL));
    stored.description = describe_as_version_1(keep(signature), &desc);
    stored.checksum = digest_of(&stored.size, stored.size - 24);

    desc.pRootSignature = create_root_signature(&empty);
    EXPECT_SUCCESS(open_library(&stored, sizeof(stored), &library));
    CHECK_EQ(load(library, first_name, &desc, &state), S_OK, "%s", take_log());
}
