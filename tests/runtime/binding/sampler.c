/* Samplers in heaps and in root signatures. */

#include "runtime/binding/probe.h"

#include <stdio.h>

#define MODE(name) D3D12_TEXTURE_ADDRESS_MODE_##name, D3D12_TEXTURE_ADDRESS_MODE_CLAMP, D3D12_TEXTURE_ADDRESS_MODE_CLAMP

/* The first level is two texels, 0.2 and 0.6; the second is 0.9. */
static ID3D12DescriptorHeap *create_ramp_heap(DXGI_FORMAT format)
{
    const D3D12_SHADER_RESOURCE_VIEW_DESC view = {DXGI_FORMAT_R32_FLOAT, D3D12_SRV_DIMENSION_TEXTURE2D,
            D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING, .Texture2D.MipLevels = 2};
    D3D12_RESOURCE_DESC desc = texture_desc(
            format, 2, 1, format == DXGI_FORMAT_R32_TYPELESS ? D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL : 0);
    ID3D12DescriptorHeap *heap = create_descriptor_heap(VIEW_HEAP, 1, true);
    ID3D12Resource *texture;

    desc.MipLevels = 2;
    texture = create_texture(&desc, READABLE);
    write_texture(texture, READABLE, 0, (float[]){0.2f, 0.6f});
    write_texture(texture, READABLE, 1, (float[]){0.9f});
    ID3D12Device_CreateShaderResourceView(gpu.device, texture, &view, cpu_handle(heap, 0));
    return heap;
}

/* Gives the sample in hundredths. The sampler is copied in from a heap that shaders don't see. */
static uint32_t sample_ramp(const D3D12_SAMPLER_DESC *desc, DXGI_FORMAT format, const char *call)
{
    ID3D12DescriptorHeap *heaps[] = {create_ramp_heap(format), create_descriptor_heap(SAMPLER_HEAP, 4, true)};
    D3D12_CPU_DESCRIPTOR_HANDLE staged = cpu_handle(create_descriptor_heap(SAMPLER_HEAP, 1, false), 0);
    struct probe probe;
    char body[128];

    snprintf(body, sizeof(body), "result[0] = round(100 * t.%s);", call);
    probe = probe_begin(PARAMETERS(TABLE(RANGE(SRV, 1, 0, 0, 0)), TABLE(RANGE(SAMPLER, 1, 0, 0, 2))),
            "Texture2D<float> t; SamplerState s; SamplerComparisonState c;", body);
    ID3D12Device_CreateSampler(gpu.device, desc, staged);
    ID3D12Device_CopyDescriptorsSimple(gpu.device, 1, cpu_handle(heaps[1], 3), staged, SAMPLER_HEAP);
    ID3D12GraphicsCommandList_SetDescriptorHeaps(gpu.list, 2, heaps);
    ID3D12GraphicsCommandList_SetComputeRootDescriptorTable(gpu.list, 0, gpu_handle(heaps[0], 0));
    ID3D12GraphicsCommandList_SetComputeRootDescriptorTable(gpu.list, 1, gpu_handle(heaps[1], 1));
    return *probe_run(&probe);
}

GPU_TEST(sampler_filters_addresses_and_clamps)
{
    static const struct
    {
        D3D12_SAMPLER_DESC desc;
        const char *call;
        uint32_t expected;
    } cases[] = {
            {{D3D12_FILTER_MIN_MAG_MIP_POINT, MODE(WRAP), .MaxLOD = 9}, "SampleLevel(s, 1.25, 0)", 20},
            {{D3D12_FILTER_MIN_MAG_MIP_POINT, MODE(MIRROR), .MaxLOD = 9}, "SampleLevel(s, 1.25, 0)", 60},
            {{D3D12_FILTER_MIN_MAG_MIP_POINT, MODE(CLAMP), .MaxLOD = 9}, "SampleLevel(s, -0.25, 0)", 20},
            {{D3D12_FILTER_MIN_MAG_MIP_POINT, MODE(MIRROR_ONCE), .MaxLOD = 9}, "SampleLevel(s, -1.75, 0)", 60},
            {{D3D12_FILTER_MIN_MAG_MIP_POINT, MODE(BORDER), .BorderColor = {1, 1, 1, 1}}, "SampleLevel(s, 2, 0)", 100},
            {{D3D12_FILTER_MIN_MAG_MIP_POINT, MODE(BORDER), .BorderColor = {0.35f}}, "SampleLevel(s, 2, 0)", 35},
            {{D3D12_FILTER_MIN_MAG_LINEAR_MIP_POINT, MODE(CLAMP), .MaxLOD = 9}, "SampleLevel(s, 0.5, 0)", 40},
            {{D3D12_FILTER_MIN_MAG_POINT_MIP_LINEAR, MODE(CLAMP), .MaxLOD = 9}, "SampleLevel(s, 0.75, 0.5)", 75},
            {{D3D12_FILTER_MIN_MAG_MIP_POINT, MODE(CLAMP), .MaxLOD = 9}, "SampleLevel(s, 0.75, 0.49)", 60},
            {{D3D12_FILTER_MIN_MAG_MIP_POINT, MODE(CLAMP), .MaxLOD = 9}, "SampleLevel(s, 0.75, 0.5)", 90},
            {{D3D12_FILTER_MIN_POINT_MAG_LINEAR_MIP_POINT, MODE(CLAMP), .MaxLOD = 9}, "SampleLevel(s, 0.5, 0)", 40},
            {{D3D12_FILTER_MIN_MAG_MIP_POINT, MODE(CLAMP), .MaxLOD = 0}, "SampleLevel(s, 0.75, 1)", 60},
            {{D3D12_FILTER_MIN_MAG_MIP_POINT, MODE(CLAMP), .MinLOD = 1, .MaxLOD = 9}, "SampleLevel(s, 0.75, 0)", 90},
    };

    for (size_t i = 0; i < ARRAY_SIZE(cases); ++i)
        CHECK_EQ(
                sample_ramp(&cases[i].desc, DXGI_FORMAT_R32_FLOAT, cases[i].call), cases[i].expected, "in case %zu", i);
}

GPU_TEST(comparison_sampler_applies_its_function)
{
    D3D12_SAMPLER_DESC desc = {D3D12_FILTER_COMPARISON_MIN_MAG_MIP_POINT, MODE(CLAMP), .MaxLOD = 9};

    desc.ComparisonFunc = D3D12_COMPARISON_FUNC_LESS;
    CHECK_EQ(sample_ramp(&desc, DXGI_FORMAT_R32_TYPELESS, "SampleCmpLevelZero(c, 0.75, 0.5)"), 100);
    desc.ComparisonFunc = D3D12_COMPARISON_FUNC_GREATER;
    CHECK_EQ(sample_ramp(&desc, DXGI_FORMAT_R32_TYPELESS, "SampleCmpLevelZero(c, 0.75, 0.5)"), 0);
}

GPU_TEST(invalid_sampler_is_logged_and_clamps)
{
    CHECK_EQ(sample_ramp(&(D3D12_SAMPLER_DESC){0}, DXGI_FORMAT_R32_FLOAT, "SampleLevel(s, 1.25, 0)"), 60);
    CHECK_LOG("AddressU");
}

GPU_TEST(static_samplers_need_no_heap)
{
    const D3D12_STATIC_SAMPLER_DESC samplers[] = {
            {D3D12_FILTER_MIN_MAG_MIP_POINT, MODE(BORDER), .BorderColor = D3D12_STATIC_BORDER_COLOR_OPAQUE_WHITE,
                    .ShaderRegister = 3},
            {D3D12_FILTER_MIN_MAG_MIP_POINT, MODE(MIRROR), .ShaderRegister = 1},
            {D3D12_FILTER_MIN_MAG_MIP_POINT, MODE(WRAP), .ShaderRegister = 3, .RegisterSpace = 2},
    };
    const D3D12_ROOT_PARAMETER table = TABLE(RANGE(SRV, 1, 0, 0, 0));
    ID3D12DescriptorHeap *heap = create_ramp_heap(DXGI_FORMAT_R32_FLOAT);
    struct probe probe = probe_begin_with(&(D3D12_ROOT_SIGNATURE_DESC){1, &table, 3, samplers, 0},
            "Texture2D<float> t; SamplerState border : register(s3), wrap : register(s3, space2);",
            "result[0] = round(100 * t.SampleLevel(border, 1.25, 0)); result[1] = round(100 * t.SampleLevel(wrap, "
            "1.25, 0));");

    bind_table(0, heap, 0);
    CHECK_WORDS(probe_run(&probe), 100, 20);
}

/* Drivers allow as few as 4,000 samplers. */
GPU_TEST(samplers_that_differ_in_unused_fields_are_shared)
{
    D3D12_CPU_DESCRIPTOR_HANDLE handle = cpu_handle(create_descriptor_heap(SAMPLER_HEAP, 1, false), 0);
    D3D12_SAMPLER_DESC desc = {D3D12_FILTER_MIN_MAG_MIP_POINT, MODE(WRAP), .MaxLOD = 7};

    for (UINT i = 0; i < 40000; ++i)
    {
        desc.BorderColor[0] = (float)i;
        ID3D12Device_CreateSampler(gpu.device, &desc, handle);
    }
    CHECK_STRING(take_log(), "");
    CHECK_EQ(sample_ramp(&desc, DXGI_FORMAT_R32_FLOAT, "SampleLevel(s, 1.25, 0)"), 20);
}

/* Coordinates in texels need a view of one level. */
static ID3D12DescriptorHeap *create_one_level_heap(void)
{
    D3D12_RESOURCE_DESC desc = texture_desc(DXGI_FORMAT_R32_FLOAT, 2, 1, 0);
    ID3D12DescriptorHeap *heap = create_descriptor_heap(VIEW_HEAP, 1, true);
    ID3D12Resource *texture = create_texture(&desc, READABLE);

    write_texture(texture, READABLE, 0, (float[]){0.2f, 0.6f});
    ID3D12Device_CreateShaderResourceView(gpu.device, texture, NULL, cpu_handle(heap, 0));
    return heap;
}

GPU_TEST(static_sampler_of_version_1_2_takes_coordinates_in_texels)
{
    const D3D12_DESCRIPTOR_RANGE1 range = {.RangeType = D3D12_DESCRIPTOR_RANGE_TYPE_SRV, .NumDescriptors = 1};
    const D3D12_ROOT_PARAMETER1 parameters[] = {
            {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE, .DescriptorTable = {1, &range}},
            {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_UAV},
    };
    const D3D12_STATIC_SAMPLER_DESC1 samplers[] = {
            {D3D12_FILTER_MIN_MAG_MIP_POINT, MODE(CLAMP), .ShaderRegister = 0},
            {D3D12_FILTER_MIN_MAG_MIP_POINT, MODE(CLAMP), .ShaderRegister = 1,
                    .Flags = D3D12_SAMPLER_FLAG_NON_NORMALIZED_COORDINATES},
    };
    const D3D12_VERSIONED_ROOT_SIGNATURE_DESC desc = {
            D3D_ROOT_SIGNATURE_VERSION_1_2, .Desc_1_1 = {2, parameters, 2, (const void *)samplers}};
    struct probe probe = {.result_parameter = 1};
    ID3DBlob *blob;

    EXPECT_SUCCESS(D3D12SerializeVersionedRootSignature(&desc, &blob, NULL));
    EXPECT_SUCCESS(ID3D12Device_CreateRootSignature(gpu.device, 0, ID3D10Blob_GetBufferPointer(keep(blob)),
            ID3D10Blob_GetBufferSize(blob), &IID_ID3D12RootSignature, (void **)&probe.root_signature));
    probe.pipeline = create_compute_pipeline(keep(probe.root_signature),
            "RWStructuredBuffer<uint> result; Texture2D<float> t; SamplerState a : register(s0), b : register(s1);"
            "[numthreads(1, 1, 1)] void main() { result[0] = round(100 * t.SampleLevel(a, 0.75, 0));"
            "result[1] = round(100 * t.SampleLevel(b, 0.75, 0)); }");
    probe.result = create_buffer(NULL, 8, D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS, WRITABLE);
    probe_bind(&probe);
    bind_table(0, create_one_level_heap(), 0);
    CHECK_WORDS(probe_run(&probe), 60, 20);
}
