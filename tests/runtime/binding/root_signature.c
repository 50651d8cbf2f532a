/* Making, serialising and deserialising root signatures, and matching shaders against them. */

#include "runtime/binding/probe.h"
#include "vkd3d_shader.h"

/* The result of serialising, or else of creating. */
static HRESULT try_root_signature(const D3D12_ROOT_PARAMETER *parameters, UINT count)
{
    D3D12_ROOT_SIGNATURE_DESC desc = {.NumParameters = count, .pParameters = parameters};
    ID3D12RootSignature *signature = NULL;
    ID3DBlob *blob;
    HRESULT hr;

    if (FAILED(hr = D3D12SerializeRootSignature(&desc, D3D_ROOT_SIGNATURE_VERSION_1_0, &blob, NULL)))
        return hr;
    hr = ID3D12Device_CreateRootSignature(gpu.device, 0, ID3D10Blob_GetBufferPointer(keep(blob)),
            ID3D10Blob_GetBufferSize(blob), &IID_ID3D12RootSignature, (void **)&signature);
    keep(signature);
    return hr;
}

static HRESULT try_compute(ID3D12RootSignature *signature, const char *source)
{
    D3D12_COMPUTE_PIPELINE_STATE_DESC desc = {.pRootSignature = signature, .CS = compile_shader(source, "cs_5_1")};
    ID3D12PipelineState *pipeline = NULL;
    HRESULT hr =
            ID3D12Device_CreateComputePipelineState(gpu.device, &desc, &IID_ID3D12PipelineState, (void **)&pipeline);

    keep(pipeline);
    return hr;
}

GPU_TEST(equal_root_signatures_are_one_object)
{
    ID3D12RootSignature *first = create_root_signature_of(PARAMETERS(CONSTANTS(0, 3)));

    CHECK_EQ(create_root_signature_of(PARAMETERS(CONSTANTS(0, 3))), first);
    CHECK_EQ(reference_count(first), 2);
    CHECK(create_root_signature_of(PARAMETERS(CONSTANTS(0, 4))) != first);
}

GPU_TEST(root_signature_costs_at_most_64_words)
{
    CHECK_EQ(try_root_signature(PARAMETERS(CONSTANTS(0, 61), ROOT(SRV, 0), TABLE(RANGE(UAV, 1, 0, 0, 0)))), S_OK);
    CHECK_EQ(try_root_signature(PARAMETERS(CONSTANTS(0, 63), ROOT(SRV, 0))), E_INVALIDARG);
    CHECK_LOG("64");
    CHECK_EQ(try_root_signature(PARAMETERS(ROOT(SRV, 0), CONSTANTS(0, UINT32_MAX))), E_INVALIDARG);
}

GPU_TEST(register_is_bound_once_for_each_stage)
{
    D3D12_ROOT_PARAMETER parameters[] = {TABLE(RANGE(SRV, 4, 2, 0, 0)), ROOT(SRV, 5)};

    CHECK_EQ(try_root_signature(parameters, 2), E_INVALIDARG);
    CHECK_LOG("t5");
    parameters[1].ShaderVisibility = D3D12_SHADER_VISIBILITY_PIXEL;
    CHECK_EQ(try_root_signature(parameters, 2), E_INVALIDARG);
    parameters[0].ShaderVisibility = D3D12_SHADER_VISIBILITY_VERTEX;
    CHECK_EQ(try_root_signature(parameters, 2), S_OK);

    CHECK_EQ(try_root_signature(PARAMETERS(TABLE(RANGE(SRV, 4, 2, 0, 0)), ROOT(SRV, 6), ROOT(UAV, 5))), S_OK);
    CHECK_EQ(try_root_signature(PARAMETERS(TABLE(RANGE(SRV, 4, 0, 0, 0), RANGE(SRV, 4, 0, 1, 0)))), S_OK);
    CHECK_EQ(try_root_signature(PARAMETERS(TABLE(RANGE(SRV, UNBOUNDED, 0, 0, 0)), ROOT(SRV, 1000))), E_INVALIDARG);
}

GPU_TEST(malformed_tables_are_refused)
{
    CHECK_EQ(try_root_signature(PARAMETERS(TABLE(RANGE(SRV, 0, 0, 0, 0)))), E_INVALIDARG);
    CHECK_EQ(try_root_signature(PARAMETERS(TABLE(RANGE(SRV, 1, 0, 0, 0), RANGE(SAMPLER, 1, 0, 0, 1)))), E_INVALIDARG);
    CHECK_EQ(try_root_signature(PARAMETERS(TABLE(RANGE(SRV, 3, UINT32_MAX - 1, 0, 0)))), E_INVALIDARG);
    CHECK_EQ(try_root_signature(PARAMETERS(TABLE(RANGE(SRV, 4, 0, 0, UINT32_MAX - 2)))), E_INVALIDARG);
    CHECK_EQ(try_root_signature(PARAMETERS(TABLE(RANGE(SRV, UNBOUNDED, 0, 0, 0), RANGE(UAV, 1, 0, 0, APPEND)))),
            E_INVALIDARG);
    CHECK_EQ(try_root_signature(PARAMETERS(TABLE(RANGE(UAV, 1, 0, 0, 0), RANGE(SRV, UNBOUNDED, 0, 0, APPEND)))), S_OK);
}

GPU_TEST(truncated_root_signature_is_refused)
{
    const D3D12_ROOT_PARAMETER parameters[] = {TABLE(RANGE(SRV, 2, 0, 0, 0))};
    D3D12_ROOT_SIGNATURE_DESC desc = {.NumParameters = 1, .pParameters = parameters};
    ID3DBlob *blob;

    EXPECT_SUCCESS(D3D12SerializeRootSignature(&desc, D3D_ROOT_SIGNATURE_VERSION_1_0, &blob, NULL));
    keep(blob);
    for (size_t size = 0; size < ID3D10Blob_GetBufferSize(blob); ++size)
    {
        void *signature = blob;

        CHECK_EQ(ID3D12Device_CreateRootSignature(
                         gpu.device, 0, ID3D10Blob_GetBufferPointer(blob), size, &IID_ID3D12RootSignature, &signature),
                E_INVALIDARG, "for %zu bytes", size);
        CHECK(!signature);
    }
}

GPU_TEST(deserialiser_gives_both_versions)
{
    const D3D12_ROOT_PARAMETER parameters[] = {ROOT(UAV, 7), TABLE(RANGE(CBV, 2, 3, 4, 5))};
    D3D12_ROOT_SIGNATURE_DESC desc = {.NumParameters = 2, .pParameters = parameters};
    const D3D12_VERSIONED_ROOT_SIGNATURE_DESC *stored, *newer;
    ID3D12VersionedRootSignatureDeserializer *reader;
    const D3D12_DESCRIPTOR_RANGE1 *range;
    ID3DBlob *blob;

    EXPECT_SUCCESS(D3D12SerializeRootSignature(&desc, D3D_ROOT_SIGNATURE_VERSION_1_0, &blob, NULL));
    EXPECT_SUCCESS(D3D12CreateVersionedRootSignatureDeserializer(ID3D10Blob_GetBufferPointer(keep(blob)),
            ID3D10Blob_GetBufferSize(blob), &IID_ID3D12VersionedRootSignatureDeserializer, (void **)&reader));
    stored = ID3D12VersionedRootSignatureDeserializer_GetUnconvertedRootSignatureDesc(keep(reader));
    CHECK_EQ(stored->Version, D3D_ROOT_SIGNATURE_VERSION_1_0);
    CHECK_EQ(stored->Desc_1_0.pParameters[0].Descriptor.ShaderRegister, 7);

    EXPECT_SUCCESS(ID3D12VersionedRootSignatureDeserializer_GetRootSignatureDescAtVersion(
            reader, D3D_ROOT_SIGNATURE_VERSION_1_1, &newer));
    range = newer->Desc_1_1.pParameters[1].DescriptorTable.pDescriptorRanges;
    CHECK_WORDS(range, D3D12_DESCRIPTOR_RANGE_TYPE_CBV, 2, 3, 4,
            D3D12_DESCRIPTOR_RANGE_FLAG_DESCRIPTORS_VOLATILE | D3D12_DESCRIPTOR_RANGE_FLAG_DATA_VOLATILE, 5);
    CHECK_EQ(ID3D12VersionedRootSignatureDeserializer_GetRootSignatureDescAtVersion(reader, 9, &newer), E_INVALIDARG);
}

#define COPY_SHADER(declaration, value) \
    "RWByteAddressBuffer output : register(u0);" declaration \
    "[numthreads(1, 1, 1)] void main() { output.Store(0, " value "); }"

GPU_TEST(missing_descriptor_names_stage_register_and_space)
{
    ID3D12RootSignature *signature = create_root_signature_of(PARAMETERS(ROOT(UAV, 0), TABLE(RANGE(SRV, 2, 3, 1, 0))));

    CHECK_EQ(try_compute(signature, COPY_SHADER("Buffer<uint> input : register(t4, space1);", "input[0]")), S_OK);
    CHECK_EQ(try_compute(signature, COPY_SHADER("Buffer<uint> input : register(t5, space1);", "input[0]")),
            E_INVALIDARG);
    CHECK_LOG("compute shader uses register t5 in space 1");
    CHECK_EQ(try_compute(signature, COPY_SHADER("Buffer<uint> input : register(t4, space2);", "input[0]")),
            E_INVALIDARG);
    CHECK_LOG("compute shader uses register t4 in space 2");
    CHECK_EQ(try_compute(signature, COPY_SHADER("Buffer<uint> input[2] : register(t4, space1);", "input[1][0]")),
            E_INVALIDARG);
    CHECK_LOG("passes the end of its range");
}

GPU_TEST(root_descriptor_holds_no_typed_buffer)
{
    ID3D12RootSignature *signature = create_root_signature_of(PARAMETERS(ROOT(UAV, 0), ROOT(SRV, 0)));

    CHECK_EQ(try_compute(signature, COPY_SHADER("StructuredBuffer<uint> input;", "input[0]")), S_OK);
    CHECK_EQ(try_compute(signature, COPY_SHADER("Buffer<uint> input;", "input[0]")), E_INVALIDARG);
    CHECK_LOG("root descriptor");
}

GPU_TEST(stage_sees_only_what_is_visible_and_not_denied)
{
    static const char source[] = "float4 colour; float4 main() : SV_Target { return colour; }";
    static const struct
    {
        D3D12_SHADER_VISIBILITY visibility;
        D3D12_ROOT_SIGNATURE_FLAGS flags;
        HRESULT expected;
    } cases[] = {
            {D3D12_SHADER_VISIBILITY_PIXEL, D3D12_ROOT_SIGNATURE_FLAG_DENY_VERTEX_SHADER_ROOT_ACCESS, S_OK},
            {D3D12_SHADER_VISIBILITY_VERTEX, 0, E_INVALIDARG},
            {D3D12_SHADER_VISIBILITY_ALL, D3D12_ROOT_SIGNATURE_FLAG_DENY_PIXEL_SHADER_ROOT_ACCESS, E_INVALIDARG},
    };

    for (size_t i = 0; i < ARRAY_SIZE(cases); ++i)
    {
        D3D12_ROOT_PARAMETER parameter = CONSTANTS(0, 4);
        D3D12_GRAPHICS_PIPELINE_STATE_DESC desc;
        ID3D12PipelineState *pipeline = NULL;

        parameter.ShaderVisibility = cases[i].visibility;
        desc = graphics_pipeline_desc(
                create_root_signature(&(D3D12_ROOT_SIGNATURE_DESC){1, &parameter, 0, NULL, cases[i].flags}), source,
                DXGI_FORMAT_R8G8B8A8_UNORM);
        CHECK_EQ(ID3D12Device_CreateGraphicsPipelineState(
                         gpu.device, &desc, &IID_ID3D12PipelineState, (void **)&pipeline),
                cases[i].expected, "in case %zu", i);
        if (!keep(pipeline))
            CHECK_LOG("pixel shader uses register b0 in space 0");
    }
}

GPU_TEST(root_signature_comes_from_a_library_by_name)
{
    /* Three parts: the string "a"; a root signature with one flag; and a table that joins them. */
    static const uint32_t section[] = {
            0x10, 3, 20, 32, 64, 1, 4, 'a', 5, 24, 2, 0, 24, 0, 24, 1, 6, 24, 1, 16, 1, 0, 0, 24};
    ID3D12DeviceConfiguration1 *configuration = as_interface(gpu.device, &IID_ID3D12DeviceConfiguration1);
    ID3D12Device14 *device = as_interface(gpu.device, &IID_ID3D12Device14);
    ID3D12VersionedRootSignatureDeserializer *reader;
    struct vkd3d_shader_code library;
    void *signature;

    for (size_t size = 4; size <= sizeof(section); size += 4)
    {
        REQUIRE(vkd3d_shader_serialize_dxbc(
                        1, &(struct vkd3d_shader_dxbc_section_desc){read_u32("RDAT"), {section, size}}, &library, NULL)
                >= 0);
        keep_memory((void *)library.code);
        CHECK_EQ(ID3D12Device14_CreateRootSignatureFromSubobjectInLibrary(device, 0, library.code, library.size,
                         (WCHAR[]){'a', 0}, &IID_ID3D12RootSignature, &signature),
                size == sizeof(section) ? S_OK : E_INVALIDARG);
        keep(signature);
    }
    CHECK_EQ(ID3D12Device14_CreateRootSignatureFromSubobjectInLibrary(
                     device, 0, library.code, library.size, (WCHAR[]){'b', 0}, &IID_ID3D12RootSignature, &signature),
            E_INVALIDARG);
    EXPECT_SUCCESS(
            ID3D12DeviceConfiguration1_CreateVersionedRootSignatureDeserializerFromSubobjectInLibrary(configuration,
                    library.code, library.size, NULL, &IID_ID3D12VersionedRootSignatureDeserializer, (void **)&reader));
    CHECK_EQ(ID3D12VersionedRootSignatureDeserializer_GetUnconvertedRootSignatureDesc(keep(reader))->Desc_1_1.Flags, 1);
}
