/* Shader model 6: what the device reports works, and what it doesn't is refused. */

#include "runtime/pipeline/scene.h"

#include <stdio.h>

#define WRITABLE D3D12_RESOURCE_STATE_UNORDERED_ACCESS
#define FEATURE(name) \
    ({ \
        D3D12_FEATURE_DATA_##name data = {0}; \
        EXPECT_SUCCESS(ID3D12Device_CheckFeatureSupport(gpu.device, D3D12_FEATURE_##name, &data, sizeof(data))); \
        data; \
    })

static D3D_SHADER_MODEL shader_model(void)
{
    D3D12_FEATURE_DATA_SHADER_MODEL model = {D3D_SHADER_MODEL_6_8};

    EXPECT_SUCCESS(ID3D12Device_CheckFeatureSupport(gpu.device, D3D12_FEATURE_SHADER_MODEL, &model, sizeof(model)));
    return model.HighestShaderModel;
}

/* The source writes "RWByteAddressBuffer result". On success the pipeline is bound. */
static HRESULT use_compute(const char *source, const char *profile, D3D12_ROOT_SIGNATURE_FLAGS flags)
{
    static const D3D12_ROOT_PARAMETER result = {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_UAV};
    D3D12_COMPUTE_PIPELINE_STATE_DESC desc = {
            .pRootSignature = create_root_signature(&(D3D12_ROOT_SIGNATURE_DESC){1, &result, .Flags = flags})};
    void *pipeline = NULL;
    char text[1024];
    HRESULT hr;

    snprintf(text, sizeof(text), "RWByteAddressBuffer result : register(u0); %s", source);
    desc.CS = compile_shader(text, profile);
    if (SUCCEEDED(hr = ID3D12Device_CreateComputePipelineState(gpu.device, &desc, &IID_ID3D12PipelineState, &pipeline)))
    {
        ID3D12GraphicsCommandList_SetComputeRootSignature(gpu.list, desc.pRootSignature);
        ID3D12GraphicsCommandList_SetPipelineState(gpu.list, keep(pipeline));
    }
    return hr;
}

static const uint32_t *run_compute(void)
{
    ID3D12Resource *result = create_buffer(NULL, 256, D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS, WRITABLE);

    ID3D12GraphicsCommandList_SetComputeRootUnorderedAccessView(
            gpu.list, 0, ID3D12Resource_GetGPUVirtualAddress(result));
    ID3D12GraphicsCommandList_Dispatch(gpu.list, 1, 1, 1);
    return read_buffer(result, WRITABLE);
}

GPU_TEST(dxil_draws_and_has_view_0)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(NULL, RGBA8);
    struct target target = begin_target(RGBA8, 2, 2, NULL);

    CHECK(shader_model() >= D3D_SHADER_MODEL_6_4);
    desc.VS = compile_shader("float4 main(uint i : SV_VertexID) : SV_Position"
                             "{ return float4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1); }",
            "vs_6_0");
    desc.PS = compile_shader(
            "float4 colour; float4 main(uint view : SV_ViewID) : SV_Target { return colour + view; }", "ps_6_1");
    draw_with(&desc, NULL, 3);
    CHECK_PIXELS(read_target(target), NULL, GREEN, 0);
}

GPU_TEST(waves_have_the_size_that_the_shader_asks_for)
{
    const D3D12_FEATURE_DATA_D3D12_OPTIONS1 options = FEATURE(D3D12_OPTIONS1);

    if (!options.WaveOps)
        SKIP("The driver lacks some wave operations.");
    for (uint32_t size = 4; size <= 128; size *= 2)
    {
        bool exists = size >= options.WaveLaneCountMin && size <= options.WaveLaneCountMax;
        char source[256];
        HRESULT hr;

        snprintf(source, sizeof(source),
                "[WaveSize(%u)] [numthreads(128, 1, 1)]"
                "void main() { result.Store2(0, uint2(WaveGetLaneCount(), WaveActiveSum(2u))); }",
                size);
        if (CHECK_EQ(hr = use_compute(source, "cs_6_6", 0), exists ? S_OK : E_INVALIDARG) && exists)
            CHECK_BYTES(run_compute(), ((uint32_t[]){size, 2 * size}), 8);
        else if (FAILED(hr))
            CHECK_LOG("WaveSize");
    }
}

GPU_TEST(atomics_have_64_bits_if_reported)
{
    HRESULT hr = use_compute("[numthreads(3, 1, 1)] void main()"
                             "{ uint64_t old; result.InterlockedAdd64(0, 0xc0000000ull, old); }",
            "cs_6_6", 0);

    if (CHECK_EQ(SUCCEEDED(hr), FEATURE(D3D12_OPTIONS11).AtomicInt64OnDescriptorHeapResourceSupported) && SUCCEEDED(hr))
        CHECK_BYTES(run_compute(), ((uint32_t[]){0x40000000, 2}), 8);
}

GPU_TEST(shader_indexes_the_heap_if_its_root_signature_says_so)
{
    static const char source[] = "[numthreads(1, 1, 1)] void main() {"
                                 "Texture2D<uint> image = ResourceDescriptorHeap[5];"
                                 "StructuredBuffer<uint> words = ResourceDescriptorHeap[image[uint2(0, 0)]];"
                                 "result.Store(0, words[1]); }";
    const D3D12_SHADER_RESOURCE_VIEW_DESC view = {.ViewDimension = D3D12_SRV_DIMENSION_BUFFER,
            .Shader4ComponentMapping = D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING,
            .Buffer = {1, 2, sizeof(uint32_t)}};
    const D3D12_RESOURCE_STATES state = D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE;
    ID3D12DescriptorHeap *heap = create_descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, 8, true);
    D3D12_RESOURCE_DESC desc = texture_desc(DXGI_FORMAT_R32_UINT, 1, 1, 0);
    ID3D12Resource *image = create_texture(&desc, state);
    HRESULT hr;

    write_texture(image, state, 0, &(uint32_t){3});
    ID3D12Device_CreateShaderResourceView(gpu.device, image, NULL, cpu_handle(heap, 5));
    ID3D12Device_CreateShaderResourceView(
            gpu.device, create_buffer((uint32_t[]){10, 20, 30}, 12, 0, state), &view, cpu_handle(heap, 3));
    ID3D12GraphicsCommandList_SetDescriptorHeaps(gpu.list, 1, &heap);

    CHECK_EQ(use_compute(source, "cs_6_6", 0), E_INVALIDARG);
    CHECK_LOG("CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED");
    hr = use_compute(source, "cs_6_6", D3D12_ROOT_SIGNATURE_FLAG_CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED);
    if (CHECK_EQ(SUCCEEDED(hr), gpu.options.ResourceBindingTier == D3D12_RESOURCE_BINDING_TIER_3) && SUCCEEDED(hr))
        CHECK_EQ(*run_compute(), 30);
}

static void write_first_view(ID3D12DescriptorHeap *heap, const D3D12_SHADER_RESOURCE_VIEW_DESC *view, uint32_t value)
{
    ID3D12Resource *buffer = create_buffer((uint32_t[64]){value}, 256, 0, D3D12_RESOURCE_STATE_GENERIC_READ);
    const D3D12_CONSTANT_BUFFER_VIEW_DESC constants = {ID3D12Resource_GetGPUVirtualAddress(buffer), 256};

    if (view->ViewDimension)
        ID3D12Device_CreateShaderResourceView(gpu.device, buffer, view, cpu_handle(heap, 0));
    else
        ID3D12Device_CreateConstantBufferView(gpu.device, &constants, cpu_handle(heap, 0));
}

/* NVIDIA's driver goes wrong where it can tell that an index is 0. */
GPU_TEST(pixel_shader_reads_the_first_view_in_the_heap)
{
#define VIEW(format, stride) \
    { \
        DXGI_FORMAT_##format, D3D12_SRV_DIMENSION_BUFFER, D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING, .Buffer = { \
            0, \
            64, \
            stride \
        } \
    }
    static const struct
    {
        const char *type, *read;
        D3D12_SHADER_RESOURCE_VIEW_DESC view;
    } kinds[] = {
            {"StructuredBuffer<uint>", "[uint(position.x)]", VIEW(UNKNOWN, 4)},
            {"Buffer<uint>", "[uint(position.x)]", VIEW(R32_UINT, 0)},
            {"ConstantBuffer<row>", ".first", {0}},
    };
#undef VIEW
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(NULL, DXGI_FORMAT_R32_UINT);

    if (gpu.options.ResourceBindingTier < D3D12_RESOURCE_BINDING_TIER_3)
        SKIP("Shaders can't index the heap.");
    desc.pRootSignature = create_root_signature(
            &(D3D12_ROOT_SIGNATURE_DESC){.Flags = D3D12_ROOT_SIGNATURE_FLAG_CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED});
    desc.VS = compile_shader("float4 main(uint i : SV_VertexID) : SV_Position"
                             "{ return float4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1); }",
            "vs_6_0");
    for (uint32_t i = 0; i < 2 * ARRAY_SIZE(kinds); ++i)
    {
        ID3D12DescriptorHeap *heap = create_descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, 2, true);
        struct target target = begin_target(DXGI_FORMAT_R32_UINT, 1, 1, NULL);
        char source[512];

        snprintf(source, sizeof(source),
                "struct row { uint first; }; uint main(float4 position : SV_Position) : SV_Target { uint sum = 0;"
                "[%s] for (uint i = 0; i < 1; ++i) { %s view = ResourceDescriptorHeap[i]; sum += view%s; }"
                "return sum; }",
                i % 2 ? "loop" : "unroll", kinds[i / 2].type, kinds[i / 2].read);
        desc.PS = compile_shader(source, "ps_6_6");
        write_first_view(heap, &kinds[i / 2].view, 100 + i);
        ID3D12GraphicsCommandList_SetDescriptorHeaps(gpu.list, 1, &heap);
        ID3D12GraphicsCommandList_SetGraphicsRootSignature(gpu.list, desc.pRootSignature);
        ID3D12GraphicsCommandList_SetPipelineState(gpu.list, create_graphics_pipeline(&desc));
        ID3D12GraphicsCommandList_DrawInstanced(gpu.list, 3, 1, 0, 0);
        CHECK_PIXELS(read_target(target), NULL, 100 + i, 0);
    }
}

#define KIND(name) D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_##name
#define PAYLOAD "struct carried { float4 colour; };"

GPU_TEST(amplification_shader_passes_its_payload_to_a_mesh)
{
    const D3D12_GRAPHICS_PIPELINE_STATE_DESC plain = scene_desc(NULL, RGBA8);
    struct target target = begin_target(RGBA8, 2, 2, NULL);
    struct
    {
        SUBOBJECT(ID3D12RootSignature *, root_signature);
        SUBOBJECT(D3D12_SHADER_BYTECODE, amplification);
        SUBOBJECT(D3D12_SHADER_BYTECODE, mesh);
        SUBOBJECT(D3D12_SHADER_BYTECODE, pixel);
        SUBOBJECT(struct D3D12_RT_FORMAT_ARRAY, targets);
    } stream = {
            {KIND(ROOT_SIGNATURE), plain.pRootSignature},
            {KIND(AS),
                    compile_shader(PAYLOAD "float4 colour; groupshared carried given; [numthreads(1, 1, 1)]"
                                           "void main() { given.colour = colour; DispatchMesh(1, 1, 1, given); }",
                            "as_6_5")},
            {KIND(MS),
                    compile_shader(PAYLOAD
                            "struct corner { float4 position : SV_Position; }; struct face { float4 c : COLOUR; };"
                            "[outputtopology(\"triangle\")] [numthreads(3, 1, 1)]"
                            "void main(uint i : SV_GroupIndex, in payload carried given, out vertices corner v[3],"
                            "out indices uint3 t[1], out primitives face f[1]) { SetMeshOutputCounts(3, 1);"
                            "v[i].position = float4(i == 2 ? 3 : -1, i == 1 ? 3 : -1, 0, 1);"
                            "if (!i) { t[0] = uint3(0, 1, 2); f[0].c = given.colour; } }",
                            "ms_6_5")},
            {KIND(PS),
                    compile_shader("float4 main(float4 p : SV_Position, nointerpolation float4 c : COLOUR)"
                                   ": SV_Target { return c; }",
                            "ps_6_5")},
            {KIND(RENDER_TARGET_FORMATS), {{RGBA8}, 1}},
    };
    void *pipeline;
    HRESULT hr = ID3D12Device2_CreatePipelineState(as_interface(gpu.device, &IID_ID3D12Device2),
            &(D3D12_PIPELINE_STATE_STREAM_DESC){sizeof(stream), &stream}, &IID_ID3D12PipelineState, &pipeline);

    keep(pipeline);
    if (!CHECK_EQ(hr, FEATURE(D3D12_OPTIONS7).MeshShaderTier ? S_OK : E_INVALIDARG, "%s", take_log()) || FAILED(hr))
        return;
    use_pipeline(&plain, NULL);
    ID3D12GraphicsCommandList_SetPipelineState(gpu.list, pipeline);
    ID3D12GraphicsCommandList6_DispatchMesh(as_interface(gpu.list, &IID_ID3D12GraphicsCommandList6), 1, 1, 1);
    CHECK_PIXELS(read_target(target), NULL, GREEN, 0);
}

GPU_TEST(a_triangle_that_overflows_its_viewport_has_whole_quads_and_stays_inside)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(NULL, DXGI_FORMAT_R32_UINT);
    struct target target = begin_target(DXGI_FORMAT_R32_UINT, 8, 8, NULL);
    struct pixels pixels;

    if (!FEATURE(D3D12_OPTIONS1).WaveOps)
        SKIP("The device has no wave operations.");
    desc.VS = compile_shader("float4 main(uint i : SV_VertexID) : SV_Position"
                             "{ return float4(i == 1 ? 3.5 : -1.5, i == 2 ? 3.5 : -1.5, 0, 1); }",
            "vs_6_0");
    desc.PS = compile_shader("uint main() : SV_Target"
                             "{ return countbits(WaveActiveBallot(true).x >> (WaveGetLaneIndex() & 28) & 15); }",
            "ps_6_0");
    ID3D12GraphicsCommandList_RSSetViewports(gpu.list, 1, &(D3D12_VIEWPORT){2, 2, 4, 4, 0, 1});
    draw_with(&desc, NULL, 3);
    pixels = read_target(target);
    CHECK_PIXELS(pixels, &(RECT){2, 2, 6, 6}, 4, 0);
    CHECK_PIXELS(pixels, &(RECT){0, 0, 8, 2}, 0, 0);
    CHECK_PIXELS(pixels, &(RECT){0, 0, 2, 8}, 0, 0);
    CHECK_PIXELS(pixels, &(RECT){6, 0, 8, 8}, 0, 0);

    /* This one has no room for a guard band. */
    bind_target(target);
    ID3D12GraphicsCommandList_RSSetViewports(gpu.list, 1, &(D3D12_VIEWPORT){4, 0, 16384, 8, 0, 1});
    draw_with(&desc, NULL, 3);
    pixels = read_target(target);
    CHECK_PIXELS(pixels, &(RECT){6, 2, 8, 6}, 4, 0);
    CHECK_PIXELS(pixels, &(RECT){0, 0, 2, 8}, 0, 0);
}
