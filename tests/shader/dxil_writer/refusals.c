/* What the writer refuses, because Direct3D's validator would. */
#include "shader/dxil_writer/compile.h"

#include <stdio.h>

#define COMPUTE "[numthreads(1, 1, 1)] void main(uint i : SV_GroupID)\n"

static const char *refusal(const char *profile, const char *source)
{
    return compile_error((struct shader){profile, .source = source}, VKD3D_ERROR_INVALID_SHADER);
}

TEST(a_model_needs_a_validator_that_knows_it)
{
    CHECK_CONTAINS(compile_error((struct shader){"cs_5_0", COMPUTE "{}", 0x105, 0x606}, VKD3D_ERROR_INVALID_SHADER),
            "shader model 6.6 needs validator version 1.6");
    compile_dxil((struct shader){"cs_5_0", COMPUTE "{}", 0x106, 0x606});
}

TEST(unknown_versions_are_bad_arguments)
{
    CHECK_CONTAINS(compile_error((struct shader){"cs_5_0", COMPUTE "{}", 0x200, 0}, VKD3D_ERROR_INVALID_ARGUMENT),
            "validator version 2.0 is not supported; 1.1 to 1.9 are");
    CHECK_CONTAINS(compile_error((struct shader){"cs_5_0", COMPUTE "{}", 0, 0x501}, VKD3D_ERROR_INVALID_ARGUMENT),
            "shader model 5.1 is not supported; 6.0 to 6.8 are");
}

TEST(a_counter_goes_one_way)
{
    CHECK_CONTAINS(refusal("cs_5_0",
                           "RWStructuredBuffer<uint> b;\n" COMPUTE "{ b.IncrementCounter();\nb.DecrementCounter(); }"),
            "not both");
}

TEST(a_conversion_cannot_reorder_a_register)
{
    CHECK_CONTAINS(
            refusal("ps_5_0",
                    "uint main(uint a : SV_PrimitiveID, uint b : SV_ViewportArrayIndex) : SV_Target { return a + b; }"),
            "SV_ViewportArrayIndex follows SV_PrimitiveID in register 0");
}

static const char *with_root_signature(const char *signature, const char *declaration)
{
    static char source[512];

    snprintf(source, sizeof(source),
            "%s;\n[RootSignature(\"%s\")]\nfloat4 main(uint i : I) : SV_Target { return READ; }", declaration,
            signature);
    return source;
}

TEST(a_root_signature_must_serve_the_shader)
{
    static const char pair[] = "#define READ b[i][0]\nBuffer<float4> b[2] : register(t1)";
    static const char typed[] = "#define READ b[0]\nBuffer<float4> b : register(t1)";
    static const char structured[] = "#define READ b[0]\nStructuredBuffer<float4> b : register(t1)";
    static const struct
    {
        const char *signature, *declaration, *fault;
    } cases[] = {
            {"DescriptorTable(SRV(t0, numDescriptors = 3))", pair, NULL},
            {"DescriptorTable(SRV(t1, numDescriptors = unbounded))", pair, NULL},
            {"DescriptorTable(SRV(t0, numDescriptors = 2))", pair, "has no range that covers it"},
            {"DescriptorTable(SRV(t1, space = 1))", typed, "has no range that covers it"},
            {"DescriptorTable(UAV(u1))", typed, "has no range that covers it"},
            {"SRV(t1)", structured, NULL},
            {"SRV(t1)", typed, "which only a raw or structured buffer can be"},
            {"SRV(t1, visibility = SHADER_VISIBILITY_PIXEL)", structured, NULL},
            {"SRV(t1, visibility = SHADER_VISIBILITY_VERTEX)", structured, "that this stage can see"},
            {"RootFlags(DENY_PIXEL_SHADER_ROOT_ACCESS), SRV(t1)", structured, "denies this stage"},
            {"RootFlags(DENY_VERTEX_SHADER_ROOT_ACCESS), SRV(t1)", structured, NULL},
    };

    for (size_t i = 0; i < ARRAY_SIZE(cases); ++i)
    {
        const char *source = with_root_signature(cases[i].signature, cases[i].declaration);

        if (cases[i].fault)
            CHECK_CONTAINS(refusal("ps_5_1", source), cases[i].fault);
        else
            compile_dxil((struct shader){"ps_5_1", .source = source});
    }
}
