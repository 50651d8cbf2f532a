/* What only HLSL for model 6 can give the writer: its stages, its features, and faults that have a line. */
#include "shader/dxil_writer/compile.h"

#define FEATURE_WAVES 0x4000
#define FEATURE_INT64 0x8000
#define FEATURE_VIEW_ID 0x10000
#define FEATURE_BARYCENTRICS 0x20000
#define FEATURE_ATOMIC64_SHARED 0x800000
#define FEATURE_RESOURCE_HEAP 0x2000000

#define COMPUTE "RWBuffer<uint> b; [numthreads(1, 1, 1)] void main(uint i : SV_GroupID)\n"
#define MESH \
    "struct Vertex { float4 p : SV_Position; }; struct Payload { float3 a; }; [outputtopology(\"line\")] " \
    "[numthreads(2, 3, 4)] void main(uint i : SV_GroupID, in payload Payload p, out vertices Vertex v[5], " \
    "out indices uint2 lines[6])\n"
#define AMPLIFICATION \
    "struct Payload { float3 a; }; groupshared Payload p; [numthreads(1, 1, 1)] void main(uint i : SV_GroupID)\n"

TEST(a_mesh_shader_states_its_outputs_and_its_payload)
{
    compile_dxil(
            (struct shader){"ms_6_5", .source = MESH "{ SetMeshOutputCounts(1, 1); v[0].p = p.a.x; lines[0] = 0; }"});
    CHECK_WORDS(find_section("PSV0").code, 52, 0, 0, 12, 5 | 6 << 16, 0, UINT32_MAX, 13 | 1 << 24, 1 << 8, 1, 2, 3, 4);
    compile_dxil((struct shader){"as_6_5", .source = AMPLIFICATION "{ p.a = i; DispatchMesh(1, 1, 1, p); }"});
    CHECK_WORDS(find_section("PSV0").code, 52, 12, 0, 0, 0, 0, UINT32_MAX, 14);
}

TEST(a_wave_size_is_both_the_least_and_the_most)
{
    compile_dxil((struct shader){"cs_6_6", .source = "[WaveSize(16)] [numthreads(1, 1, 1)] void main() {}"});
    CHECK_WORDS((const uint32_t *)find_section("PSV0").code + 5, 16, 16);
}

TEST(only_what_the_view_reaches_depends_on_it)
{
    struct vkd3d_shader_code state;

    compile_dxil((struct shader){"vs_6_1",
            .source = "void main(uint view : SV_ViewID, out float4 a : A, out float4 b : B) { a = 1; b = view; }"});
    state = find_section("PSV0");
    CHECK_EQ(read_u32((const char *)state.code + state.size - 4), 0xf0);
    CHECK_EQ(read_u32(find_section("SFI0").code), FEATURE_VIEW_ID);
}

TEST(features_come_from_what_the_program_uses)
{
    static const struct
    {
        const char *source;
        uint32_t features;
    } cases[] = {
            {COMPUTE "{ b[0] = WaveActiveSum(i); }", FEATURE_WAVES},
            {COMPUTE "{ b[0] = (uint64_t)i * i >> 32; }", FEATURE_INT64},
            {"groupshared uint64_t sum;" COMPUTE "{ InterlockedAdd(sum, i); b[0] = sum; }",
                    FEATURE_INT64 | FEATURE_ATOMIC64_SHARED},
            {COMPUTE "{ Buffer<uint> c = ResourceDescriptorHeap[i]; b[0] = c[0]; }", FEATURE_RESOURCE_HEAP},
    };

    for (size_t i = 0; i < ARRAY_SIZE(cases); ++i)
    {
        compile_dxil((struct shader){"cs_6_6", .source = cases[i].source});
        CHECK_EQ(read_u32(find_section("SFI0").code), cases[i].features, "%s", cases[i].source);
    }
}

TEST(what_the_validator_would_refuse_is_an_error_at_its_line)
{
    static const struct
    {
        const char *profile, *source, *line, *message;
    } cases[] = {
            {"cs_6_0", COMPUTE "{\n[loop] for (;;) b[i++] = 1;\n}", "a:3:", "never ends"},
            {"cs_6_0", "RWStructuredBuffer<uint> c;" COMPUTE "{ c.IncrementCounter();\nc.DecrementCounter(); }",
                    "a:3:", "not both"},
            {"cs_6_6", COMPUTE "{\nb[0] = ddx((float)i); }", "a:3:", "quads"},
            {"ps_6_0", "Texture2D t; SamplerState s; float4 main() : SV_Target\n{ return t.SampleBias(s, 0, 16); }",
                    "a:2:", "from -16 to 15.99"},
            {"ms_6_5", MESH "{ SetMeshOutputCounts(1, 1);\nSetMeshOutputCounts(1, 1); }", "a:3:", "only one place"},
            {"ms_6_5", MESH "{ if (i) SetMeshOutputCounts(1, 1);\nv[0].p = 0; }", "a:3:", "must first call"},
            {"as_6_5", AMPLIFICATION "{ if (i) DispatchMesh(1, 1, 1, p); }", "a:1:", "must call DispatchMesh"},
    };

    for (size_t i = 0; i < ARRAY_SIZE(cases); ++i)
    {
        const char *messages =
                compile_error((struct shader){cases[i].profile, .source = cases[i].source}, VKD3D_ERROR_INVALID_SHADER);

        CHECK_CONTAINS(messages, cases[i].line);
        CHECK_CONTAINS(messages, cases[i].message);
    }
}

TEST(flags_and_features_follow_the_validator)
{
    static const char weights[] = "float4 main(float3 w : SV_Barycentrics) : SV_Target { return w.x; }";
    static const char slope[] = "RWBuffer<float> b; [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex)\n"
                                "{ b[i] = ddx((float)i); }";

    compile_dxil((struct shader){"ps_6_1", weights, .validator = 0x105});
    CHECK_EQ(read_u32(find_section("SFI0").code), 0);
    compile_dxil((struct shader){"ps_6_1", weights, .validator = 0x106});
    CHECK_EQ(read_u32(find_section("SFI0").code), FEATURE_BARYCENTRICS);

    compile_dxil((struct shader){"cs_6_6", slope, .validator = 0x108});
    CHECK_CONTAINS(compile_error((struct shader){"cs_6_6", slope, .validator = 0x107}, VKD3D_ERROR_INVALID_SHADER),
            "needs validator version 1.8");
}

/* The order is that of DXC's output for this source. */
TEST(rows_that_tie_are_in_the_validators_order)
{
    static const uint32_t indices[] = {0, 9, 1, 10, 2, 11, 3, 12, 4, 13, 5, 14, 6, 15, 7, 16, 8, 17};
    const uint32_t *rows;

    compile_dxil((struct shader){
            "vs_6_0", .source = "void main(out float a[9] : A, out float b[9] : A9) { a = b = (float[9])0; }"});
    rows = (const uint32_t *)find_section("OSG1").code + 2;
    for (size_t i = 0; i < ARRAY_SIZE(indices); ++i)
        CHECK_EQ(rows[8 * i + 2], indices[i], "in row %zu", i);
}

TEST(a_call_need_only_be_on_the_ways_that_have_outputs)
{
    compile_dxil(
            (struct shader){"ms_6_5", .source = MESH "{ if (i) SetMeshOutputCounts(1, 1); else return; v[0].p = 0; }"});
    CHECK_STRING(list_sections(), "SFI0 ISG1 OSG1 PSV0 STAT HASH DXIL");
}
