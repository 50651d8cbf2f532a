/* The sections around the bitcode, which Direct3D's runtime reads and its validator checks byte for byte. */
#include "shader/dxil_writer/compile.h"
#include "vkd3d-common/checksum.h"

#include <stdio.h>

#define FEATURE_DOUBLES 0x1
#define FEATURE_UAVS_AT_EVERY_STAGE 0x4
#define FEATURE_64_UAVS 0x8
#define FEATURE_DOUBLE_EXTENSIONS 0x20
#define FEATURE_TILED_RESOURCES 0x100
#define FEATURE_STENCIL_REFERENCE 0x200
#define FEATURE_TYPED_UAV_LOADS 0x800
#define FEATURE_LAYER_FROM_ANY_STAGE 0x2000

static const char resources[] = "Texture2D images[] : register(t3, space2);\n"
                                "RWStructuredBuffer<float4> results[2] : register(u1);\n"
                                "SamplerState bilinear : register(s4);\n"
                                "cbuffer Constants : register(b5) { uint index; };\n"
                                "[numthreads(8, 4, 2)] void main()\n"
                                "{ results[1][0] = images[index].SampleLevel(bilinear, 0, 0); }\n";

static const char vertex[] = "float4 main(float4 p : P, float2 t : T, inout float c : C) : SV_Position { return p; }";

static const uint32_t *pipeline_state(const char *profile, const char *source, unsigned int validator)
{
    compile_dxil((struct shader){profile, source, .validator = validator});
    return find_section("PSV0").code;
}

/* The last words of PSV0. */
static const uint32_t *dependency_tables(const char *profile, const char *source, size_t count)
{
    const uint32_t *words = pipeline_state(profile, source, 0);

    return words + find_section("PSV0").size / sizeof(*words) - count;
}

static uint32_t features_of(const char *profile, const char *source, unsigned int validator)
{
    compile_dxil((struct shader){profile, source, .validator = validator});
    return read_u32(find_section("SFI0").code);
}

TEST(a_container_has_the_sections_of_its_stage_and_validator)
{
    compile_dxil((struct shader){"vs_5_0", .source = vertex});
    CHECK_STRING(list_sections(), "SFI0 ISG1 OSG1 PSV0 STAT HASH DXIL");
    compile_dxil((struct shader){"vs_5_0", vertex, .validator = 0x104});
    CHECK_STRING(list_sections(), "SFI0 ISG1 OSG1 PSV0 STAT DXIL");
    compile_dxil((struct shader){"ds_5_1",
            .source = "[RootSignature(\"\")] [domain(\"isoline\")]\n"
                      "float4 main(float edges[2] : SV_TessFactor) : SV_Position { return edges[1]; }"});
    CHECK_STRING(list_sections(), "SFI0 ISG1 OSG1 PSG1 PSV0 RTS0 STAT HASH DXIL");
}

TEST(the_program_states_its_model_and_the_hash_is_of_its_bitcode)
{
    struct vkd3d_shader_code program;
    uint32_t hash[5] = {0};

    compile_dxil((struct shader){"vs_5_0", vertex, .model = 0x603});
    program = find_section("DXIL");
    CHECK_WORDS(program.code, 0x10063, program.size / 4, read_u32("DXIL"), 0x103, 16, program.size - 24, 0xdec04342);
    md5_digest((const char *)program.code + 24, program.size - 24, hash + 1);
    CHECK_BYTES(find_section("HASH").code, hash, sizeof(hash));
}

/* The order is constant buffers, samplers, views, UAVs. */
TEST(before_validator_1_6_a_resource_takes_16_bytes)
{
    const uint32_t *words = pipeline_state("cs_5_1", resources, 0x105);

    REQUIRE(words[0] == 36);
    CHECK_WORDS(words + 10, 4, 16, /**/ 2, 0, 5, 5, /**/ 1, 0, 4, 4, /**/ 3, 2, 3, UINT32_MAX, /**/ 8, 0, 1, 2);
}

TEST(from_validator_1_6_a_resource_takes_24_bytes_and_the_group_size_is_given)
{
    for (unsigned int validator = 0x106; validator <= 0x107; ++validator)
    {
        const uint32_t *words = pipeline_state("cs_5_1", resources, validator);

        REQUIRE(words[0] == 48);
        CHECK_WORDS(words + 10, 8, 4, 2, 4, 24);
        CHECK_WORDS(words + 15, 2, 0, 5, 5, 13, 0, /**/ 1, 0, 4, 4, 14, 0);
        CHECK_WORDS(words + 27, 3, 2, 3, UINT32_MAX, 2, 0, /**/ 8, 0, 1, 2, 12, 0);
    }
}

TEST(from_validator_1_8_the_entry_point_is_named)
{
    const uint32_t *words = pipeline_state("cs_5_0", "[numthreads(1, 1, 1)] void main() {}", 0);

    REQUIRE(words[0] == 52);
    CHECK_WORDS(words + 13, 1, 0, 8);
    CHECK_BYTES(words + 16, "\0main\0\0\0", 8);
}

static bool needs_64_uavs(unsigned int declaration_count, const char *size, unsigned int validator)
{
    char source[1024], *next = source;

    for (unsigned int i = 0; i < declaration_count; ++i)
        next += sprintf(next, "RWBuffer<uint> b%u[%s] : register(u0, space%u);\n", i, size, i);
    next += sprintf(next, "[numthreads(1, 1, 1)] void main(uint i : SV_GroupID) {");
    for (unsigned int i = 0; i < declaration_count; ++i)
        next += sprintf(next, "b%u[i][0] = 1;", i);
    sprintf(next, "}");
    return features_of("cs_5_1", source, validator) & FEATURE_64_UAVS;
}

TEST(the_64_uav_flag_counts_declarations_and_from_1_6_slots)
{
    CHECK(!needs_64_uavs(8, "2", 0x105));
    CHECK(!needs_64_uavs(1, "", 0x105));
    CHECK(needs_64_uavs(9, "1", 0x105));
    CHECK(!needs_64_uavs(4, "2", 0x106));
    CHECK(needs_64_uavs(3, "3", 0x106));
    CHECK(needs_64_uavs(2, "", 0x106));
}

TEST(features_come_from_what_the_program_uses)
{
    static const struct
    {
        const char *profile, *source;
        uint32_t features;
    } cases[] = {
            {"ps_5_0", "double d; float main() : SV_Target { return d * d; }", FEATURE_DOUBLES},
            {"ps_5_0", "double d; float main() : SV_Target { return 1 / d; }",
                    FEATURE_DOUBLES | FEATURE_DOUBLE_EXTENSIONS},
            {"ps_5_0", "double d; float main() : SV_Target { double unused = 1 / d; return 1; }", 0},
            {"ps_5_0", "uint main() : SV_StencilRef { return 1; }", FEATURE_STENCIL_REFERENCE},
            {"ps_5_0", "RWBuffer<float2> b; float main() : SV_Target { return b[0].x; }", FEATURE_TYPED_UAV_LOADS},
            {"ps_5_0", "RWBuffer<float> b; float main() : SV_Target { return b[0]; }", 0},
            {"ps_5_0", "Texture2D t; SamplerState s; float4 main() : SV_Target { return t.Sample(s, 0, 0, 2); }",
                    FEATURE_TILED_RESOURCES},
            {"vs_5_0", "RWBuffer<float> b; void main() { b[0] = 1; }", FEATURE_UAVS_AT_EVERY_STAGE},
            {"vs_5_0", "uint main() : SV_ViewportArrayIndex { return 1; }", FEATURE_LAYER_FROM_ANY_STAGE},
    };

    for (size_t i = 0; i < ARRAY_SIZE(cases); ++i)
        CHECK_EQ(features_of(cases[i].profile, cases[i].source, 0), cases[i].features, "%s", cases[i].source);
}

TEST(from_validator_1_7_a_signature_shares_names_and_is_padded)
{
    static const char source[] = "float4 main(float4 a : ABCD0, float4 b : ABCD1) : SV_Position { return b.y; }";
    struct vkd3d_shader_code section;

    compile_dxil((struct shader){"vs_5_0", source, .validator = 0x106});
    section = find_section("ISG1");
    CHECK_EQ(section.size, 72 + 10);
    CHECK_WORDS(section.code, 2, 8, /**/ 0, 72, 0, 0, 3, 0, 0x00f, 0, /**/ 0, 77, 1, 0, 3, 1, 0x20f, 0);

    compile_dxil((struct shader){"vs_5_0", source, .validator = 0x107});
    section = find_section("ISG1");
    CHECK_EQ(section.size, 72 + 8);
    CHECK_WORDS(section.code, 2, 8, /**/ 0, 72, 0, 0, 3, 0, 0x00f, 0, /**/ 0, 72, 1, 0, 3, 1, 0x20f, 0);
}

/* FXC puts the factors in x, and the other value in y. */
TEST(a_conversion_moves_tessellation_factors_to_the_last_column)
{
    const uint32_t *rows;

    compile_dxil((struct shader){"ds_5_0",
            .source = "[domain(\"isoline\")]\n"
                      "float4 main(float edges[2] : SV_TessFactor, float a : A) : SV_Position { return a; }"});
    rows = (const uint32_t *)find_section("PSG1").code + 2;
    CHECK_WORDS(rows + 3, 16, 3, 0, 0x008);
    CHECK_WORDS(rows + 8 + 3, 0, 3, 0, 0x101);
    CHECK_WORDS(rows + 16 + 3, 15, 3, 1, 0x008);
}

TEST(outputs_depend_on_the_inputs_that_reach_them)
{
    static const char source[] = "void main(float a : A, float b : B, float c : C, float d : D,\n"
                                 "        out float4 x : X, out float4 y : Y, out float4 z : Z)\n"
                                 "{\n"
                                 "    x = a;\n"
                                 "    y = z = 0;\n"
                                 "    [branch] if (b > 0) y = 1;\n"
                                 "    for (float late = 0, later = 0; z.x < 9; z += later, later = late, late = c);\n"
                                 "}\n";

    CHECK_WORDS(dependency_tables("vs_5_0", source, 16), 0x00f, 0, 0, 0, 0x0f0, 0, 0, 0, 0xf00, 0, 0, 0, 0, 0, 0, 0);
}

TEST(an_early_return_decides_what_later_outputs_are)
{
    static const char source[] = "struct Vertex { float2 x : X; };\n"
                                 "[maxvertexcount(1)]\n"
                                 "void main(point float4 a[1] : A, inout PointStream<Vertex> stream)\n"
                                 "{ [branch] if (a[0].x) return; stream.Append((Vertex)1); }\n";

    CHECK_EQ(dependency_tables("gs_5_0", source, 4)[0], 0x3);
}
