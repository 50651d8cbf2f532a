/* What a case can ask of the device, and where CheckFeatureSupport() answers. */

#include "device_needs.h"

#include "runtime/support/fixture.h"

#define OPTION(number, field) \
    D3D12_FEATURE_D3D12_OPTIONS##number, sizeof(D3D12_FEATURE_DATA_D3D12_OPTIONS##number), \
            offsetof(D3D12_FEATURE_DATA_D3D12_OPTIONS##number, field)

static const struct
{
    const char *name;
    D3D12_FEATURE feature;
    unsigned int size, offset;
    uint32_t least;
} rows[] = {
        {"needs-doubles", OPTION(, DoublePrecisionFloatShaderOps), TRUE},
        {"needs-bindless", OPTION(, ResourceBindingTier), D3D12_RESOURCE_BINDING_TIER_3},
        {"needs-typed-loads", OPTION(, TypedUAVLoadAdditionalFormats), TRUE},
        {"needs-waves", OPTION(1, WaveOps), TRUE},
        {"needs-int64", OPTION(1, Int64ShaderOps), TRUE},
        {"needs-barycentrics", OPTION(3, BarycentricsSupported), TRUE},
        {"needs-16-bit", OPTION(4, Native16BitShaderOpsSupported), TRUE},
        {"needs-mesh", OPTION(7, MeshShaderTier), D3D12_MESH_SHADER_TIER_1},
        {"needs-typed-int64-atomics", OPTION(9, AtomicInt64OnTypedResourceSupported), TRUE},
        {"needs-shared-int64-atomics", OPTION(9, AtomicInt64OnGroupSharedSupported), TRUE},
};

uint32_t device_need_named(const char *name)
{
    for (size_t i = 0; i < ARRAY_SIZE(rows); ++i)
    {
        if (!strcmp(name, rows[i].name))
            return 1u << i;
    }
    return 0;
}

const char *device_unmet_need(uint32_t needs)
{
    for (size_t i = 0; i < ARRAY_SIZE(rows); ++i)
    {
        uint32_t data[sizeof(D3D12_FEATURE_DATA_D3D12_OPTIONS)] = {0};

        if (!(needs & 1u << i))
            continue;
        EXPECT_SUCCESS(ID3D12Device_CheckFeatureSupport(gpu.device, rows[i].feature, data, rows[i].size));
        if (data[rows[i].offset / sizeof(*data)] < rows[i].least)
            return rows[i].name;
    }
    return NULL;
}

unsigned int device_highest_model(void)
{
    D3D12_FEATURE_DATA_SHADER_MODEL data = {D3D_SHADER_MODEL_6_6};

    EXPECT_SUCCESS(ID3D12Device_CheckFeatureSupport(gpu.device, D3D12_FEATURE_SHADER_MODEL, &data, sizeof(data)));
    return 10 * (data.HighestShaderModel >> 4) + (data.HighestShaderModel & 0xf);
}
