/* What model 6 needs of Vulkan: each feature is named when it is missing, and the SPIR-V is valid when it is there. */
#include "shader/spirv/compile.h"

#define FEATURE(name) VKD3D_SHADER_EXT_FEATURE_##name
#define COMPUTE "[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex)"

static const struct need
{
    uint64_t feature;
    const char *name, *declaration, *profile, *source;
} needs[] = {
        {FEATURE(FLOAT16), "shaderFloat16", "Capability Float16", "ps_6_2",
                "half4 main(half4 a : A) : SV_Target { return ddx(a) * a; }"},
        {FEATURE(INT16), "shaderInt16", "Capability Int16", "ps_6_2",
                "int16_t main(int16_t2 a : A) : SV_Target { return a.x / a.y; }"},
        {FEATURE(STORAGE_16_BIT), "storageBuffer16BitAccess", "ArrayStride 2", "cs_6_2",
                "RWStructuredBuffer<uint16_t3> u;" COMPUTE "{ u[i] = u[i + 4]; }"},
        {FEATURE(BUFFER_ATOMICS_64), "shaderBufferInt64Atomics", "ArrayStride 8", "cs_6_6",
                "RWStructuredBuffer<uint64_t> u;" COMPUTE "{ InterlockedMax(u[0], (uint64_t)i << 40); }"},
        {FEATURE(SHARED_ATOMICS_64), "shaderSharedInt64Atomics", "Capability Int64Atomics", "cs_6_6",
                "groupshared uint64_t s; RWBuffer<uint> u;" COMPUTE
                "{ InterlockedAdd(s, (uint64_t)i); u[i] = s >> 32; }"},
        {FEATURE(IMAGE_ATOMICS_64), "shaderImageInt64Atomics", "R64ui", "cs_6_6",
                "RWTexture1D<uint64_t> u;" COMPUTE "{ InterlockedMax(u[0], u[1]); u[2] = i; }"},
        {FEATURE(WAVE_EXTENDED_TYPES), "shaderSubgroupExtendedTypes", "OpGroupNonUniformFAdd %half", "ps_6_2",
                "half main(half a : A) : SV_Target { return WaveActiveSum(a); }"},
        {FEATURE(BARYCENTRICS), "fragmentShaderBarycentric", "BaryCoordNoPersp", "ps_6_1",
                "float3 main(noperspective float3 b : SV_Barycentrics) : SV_Target { return b; }"},
        {FEATURE(BARYCENTRICS), "fragmentShaderBarycentric", "PerVertex", "ps_6_1",
                "float main(nointerpolation float a : A) : SV_Target { return a + GetAttributeAtVertex(a, 2); }"},
        {FEATURE(MULTIVIEW), "multiview", "BuiltIn ViewIndex", "vs_6_1",
                "float4 main(uint v : SV_ViewID) : SV_Position { return v; }"},
        {FEATURE(SHADING_RATE), "primitiveFragmentShadingRate", "BuiltIn ShadingRate", "ps_6_4",
                "uint main(uint r : SV_ShadingRate) : SV_Target { return r; }"},
        {FEATURE(MESH_SHADER), "meshShader", "OpEmitMeshTasksEXT", "as_6_5",
                "struct payload { uint a; }; groupshared payload p;" COMPUTE "{ p.a = 1; DispatchMesh(1, 2, 3, p); }"},
};

static const struct vkd3d_shader_spirv_target_info vulkan_1_1 = {
        STRUCTURE(SPIRV_TARGET_INFO), .environment = VKD3D_SHADER_SPIRV_ENVIRONMENT_VULKAN_1_1};

static struct shader with_every_option(const char *profile, const char *source, const void *chain)
{
    return (struct shader){profile, source, chain,
            {OPTION(FEATURE, VKD3D_SHADER_COMPILE_OPTION_FEATURE_INT64 | VKD3D_SHADER_COMPILE_OPTION_FEATURE_WAVE_OPS),
                    OPTION(BUFFER_UAV, VKD3D_SHADER_COMPILE_OPTION_BUFFER_UAV_STORAGE_BUFFER),
                    OPTION(EXT_16_BIT_TYPES, strcmp(profile + 2, "_6_2") == 0)}};
}

TEST(a_missing_feature_is_named)
{
    for (const struct need *need = needs; need < needs + ARRAY_SIZE(needs); ++need)
    {
        struct vkd3d_shader_ext_target_info target = {STRUCTURE(EXT_TARGET_INFO), &vulkan_1_1, UINT32_MAX};
        struct shader shader = with_every_option(need->profile, need->source, &target);

        CHECK_CONTAINS(compile_to_text(&shader), need->declaration);
        target.features &= ~need->feature;
        CHECK_CONTAINS(compile_error(&shader, VKD3D_ERROR_INVALID_SHADER), need->name);
    }
}

/* The validator that the tests link with knows only the older extension. */
TEST(derivatives_in_a_thread_group_take_either_extension)
{
    const struct vkd3d_shader_ext_target_info target = {STRUCTURE(EXT_TARGET_INFO), .features = 0};
    struct shader shader = {"cs_6_6", "RWBuffer<float> u;" COMPUTE "{ u[i] = ddx(u[i + 4]); }", .chain = NULL};

    CHECK_CONTAINS(compile_to_text(&shader), "DerivativeGroupLinear");
    shader.chain = &target;
    CHECK_CONTAINS(compile_error(&shader, VKD3D_ERROR_INVALID_SHADER), "computeDerivativeGroupLinear");
}

TEST(waves_need_their_option_and_vulkan_1_1)
{
    static const char source[] = "RWBuffer<uint> u;" COMPUTE "{ u[i] = WavePrefixSum(i); }";
    struct shader old_vulkan = with_every_option("cs_6_0", source, NULL);

    CHECK_CONTAINS(compile_error(&(struct shader){"cs_6_0", source, .chain = &vulkan_1_1}, VKD3D_ERROR_INVALID_SHADER),
            "subgroup operations");
    CHECK_CONTAINS(compile_error(&old_vulkan, VKD3D_ERROR_INVALID_SHADER), "Vulkan 1.1");
}

TEST(an_optional_feature_is_used_only_if_declared)
{
    struct vkd3d_shader_ext_target_info target = {STRUCTURE(EXT_TARGET_INFO), &vulkan_1_1, FEATURE(DOT_PRODUCT)};
    struct shader shader = with_every_option(
            "cs_6_4", "RWBuffer<uint> u;" COMPUTE "{ u[i] = dot4add_u8packed(i, u[0], 1); }", &target);

    CHECK_CONTAINS(compile_to_text(&shader), "OpUDot");
    shader.chain = &vulkan_1_1;
    CHECK(!strstr(compile_to_text(&shader), "OpUDot"));
}

TEST(texel_buffers_hold_16_bit_values_but_no_64_bit_atomics)
{
    struct shader narrow = {"cs_6_2", "RWStructuredBuffer<half> u;" COMPUTE "{ u[i] = u[i + 4]; }", NULL,
            {OPTION(EXT_16_BIT_TYPES, 1)}};
    struct shader wide = {"cs_6_6", "RWStructuredBuffer<uint64_t> u;" COMPUTE "{ InterlockedOr(u[0], (uint64_t)i); }",
            NULL, {OPTION(FEATURE, VKD3D_SHADER_COMPILE_OPTION_FEATURE_INT64)}};

    CHECK_CONTAINS(compile_to_text(&narrow), "OpAtomicAnd");
    CHECK_CONTAINS(compile_error(&wide, VKD3D_ERROR_INVALID_SHADER), "storage buffers");
}

TEST(only_a_parsed_shader_may_be_unsigned)
{
    struct vkd3d_shader_compile_info info = compile_info(&(struct shader){"cs_6_0", COMPUTE "{}", .chain = NULL});
    uint32_t *checksum = (uint32_t *)info.source.code + 1;
    struct vkd3d_shader_ext_shader *shader;

    memset(checksum, 0, 4 * sizeof(*checksum));
    CHECK_EQ(vkd3d_shader_scan(&info, NULL), VKD3D_ERROR_INVALID_ARGUMENT);
    REQUIRE(vkd3d_shader_ext_parse(&info, &shader, NULL) == VKD3D_OK);
    CHECK_EQ(vkd3d_shader_ext_get_summary(shader)->group_size[0], 4);
    vkd3d_shader_ext_free(shader);

    *checksum = 1;
    CHECK_EQ(vkd3d_shader_ext_parse(&info, &shader, NULL), VKD3D_ERROR_INVALID_ARGUMENT);
}
