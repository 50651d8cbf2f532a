/* The root signature language, through the rootsig profiles and the [RootSignature] attribute. */
#include "support/test.h"
#include "vkd3d-common/base.h"
#include "vkd3d_shader.h"

#include <float.h>
#include <stdio.h>

static char messages[512];

static bool compile(const char *text, const char *profile, struct vkd3d_shader_versioned_root_signature_desc *desc)
{
    char source[2048], *log;
    struct vkd3d_shader_hlsl_source_info hlsl = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO,
            .entry_point = *profile == 'r' ? "SIGNATURE" : "main",
            .profile = profile,
    };
    struct vkd3d_shader_compile_info info = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .next = &hlsl,
            .source_type = VKD3D_SHADER_SOURCE_HLSL,
            .target_type = VKD3D_SHADER_TARGET_DXBC_TPF,
            .log_level = VKD3D_SHADER_LOG_ERROR,
            .source_name = "s",
    };
    struct vkd3d_shader_code code;
    int result;

    info.source.code = source;
    info.source.size = snprintf(source, sizeof(source),
            "#define TEXT \"%s\"\n#define SIGNATURE \"\" TEXT\n[RootSignature(SIGNATURE)] [numthreads(1, 1, 1)] void "
            "main() {}",
            text);
    result = vkd3d_shader_compile(&info, &code, &log);
    snprintf(messages, sizeof(messages), "%s", log ? log : "");
    vkd3d_shader_free_messages(log);
    if (result != VKD3D_OK)
        return false;
    result = vkd3d_shader_parse_root_signature(&code, desc, NULL);
    vkd3d_shader_free_shader_code(&code);
    return result == VKD3D_OK;
}

TEST(every_clause_is_read)
{
    static const struct vkd3d_shader_descriptor_range1 ranges[] = {
            {VKD3D_SHADER_DESCRIPTOR_TYPE_SRV, 1, 3, 0, 0, UINT32_MAX},
            {VKD3D_SHADER_DESCRIPTOR_TYPE_UAV, UINT32_MAX, 1, 2, 3, 10},
    };
    static const struct vkd3d_shader_static_sampler_desc samplers[] = {
            {0x55, 1, 1, 1, 0, 16, 4, 2, 0, FLT_MAX, 0, 0, 0},
            {0x94, 3, 4, 5, -1.5f, 2, 7, 0, 1, 8, 1, 0, 5},
    };
    struct vkd3d_shader_versioned_root_signature_desc desc;
    const struct vkd3d_shader_root_signature_desc1 *got = &desc.u.v_1_1;

    REQUIRE(compile("RootFlags(ALLOW_STREAM_OUTPUT | deny_hull_shader_root_access), cbv(space = 1, B7, flags = "
                    "DATA_STATIC),"
                    "RootConstants(b0, num32BitConstants = +3, visibility = SHADER_VISIBILITY_VERTEX),"
                    "DescriptorTable(SRV(t3), visibility = SHADER_VISIBILITY_PIXEL, UAV(u1, numDescriptors = unbounded,"
                    "space = 2, offset = 10, flags = DESCRIPTORS_VOLATILE | DATA_VOLATILE)), StaticSampler(s0),"
                    "StaticSampler(s1, filter = FILTER_COMPARISON_MIN_MAG_LINEAR_MIP_POINT, addressU = "
                    "TEXTURE_ADDRESS_CLAMP,"
                    "addressV = TEXTURE_ADDRESS_BORDER, addressW = TEXTURE_ADDRESS_MIRROR_ONCE, mipLODBias = -1.5f,"
                    "maxAnisotropy = 2, comparisonFunc = COMPARISON_GREATER_EQUAL, minLOD = 1, maxLOD = 8.0,"
                    "borderColor = STATIC_BORDER_COLOR_TRANSPARENT_BLACK, visibility = SHADER_VISIBILITY_PIXEL)",
                    "rootsig_1_1", &desc),
            "%s", messages);
    REQUIRE(desc.version == VKD3D_SHADER_ROOT_SIGNATURE_VERSION_1_1);
    REQUIRE(got->parameter_count == 3 && got->static_sampler_count == 2);
    CHECK_EQ(got->flags, 0x44);
    CHECK_EQ(got->parameters[0].parameter_type, VKD3D_SHADER_ROOT_PARAMETER_TYPE_CBV);
    CHECK_BYTES(&got->parameters[0].u.descriptor, ((uint32_t[]){7, 1, 8}), 12);
    CHECK_BYTES(&got->parameters[1].u.constants, ((uint32_t[]){0, 0, 3}), 12);
    CHECK_EQ(got->parameters[1].shader_visibility, VKD3D_SHADER_VISIBILITY_VERTEX);
    CHECK_EQ(got->parameters[2].shader_visibility, VKD3D_SHADER_VISIBILITY_PIXEL);
    if (CHECK_EQ(got->parameters[2].u.descriptor_table.descriptor_range_count, 2))
        CHECK_BYTES(got->parameters[2].u.descriptor_table.descriptor_ranges, ranges, sizeof(ranges));
    CHECK_BYTES(got->static_samplers, samplers, sizeof(samplers));
    vkd3d_shader_free_root_signature(&desc);
}

TEST(the_profile_chooses_the_version)
{
    struct vkd3d_shader_versioned_root_signature_desc desc;

    REQUIRE(compile("DescriptorTable(Sampler(s2)), UAV(u4)", "rootsig_1_0", &desc), "%s", messages);
    REQUIRE(desc.version == VKD3D_SHADER_ROOT_SIGNATURE_VERSION_1_0);
    CHECK_EQ(desc.u.v_1_0.parameters[1].u.descriptor.shader_register, 4);
    vkd3d_shader_free_root_signature(&desc);

    CHECK(!compile("UAV(u4, flags = DATA_STATIC)", "rootsig_1_0", &desc));
    CHECK_CONTAINS(messages, "expected no flags before version 1.1");
}

TEST(the_attribute_puts_it_in_the_shader)
{
    struct vkd3d_shader_versioned_root_signature_desc desc;

    REQUIRE(compile("SRV(t6)", "cs_5_1", &desc), "%s", messages);
    REQUIRE(desc.version == VKD3D_SHADER_ROOT_SIGNATURE_VERSION_1_1);
    CHECK_EQ(desc.u.v_1_1.parameters[0].u.descriptor.shader_register, 6);
    vkd3d_shader_free_root_signature(&desc);
}

TEST(a_mistake_is_named)
{
    static const struct
    {
        const char *text, *message;
    } cases[] = {
            {"CBV(t0)",
                    "s:3:2: error: expected a 'b' register or an argument of this clause, but found 't0' at character "
                    "5"},
            {"RootConstants(b0)", "expected num32BitConstants"},
            {"SRV(t0, space = 1, space = 2)", "expected each argument only once"},
            {"SRV(t0, visibility = PIXEL)", "expected a value such as SHADER_VISIBILITY_ALL"},
            {"DescriptorTable(SRV(t0), Sampler(s0))", "s:3:2: error: "},
            {"Sampler(s0)", "expected RootFlags, RootConstants, CBV"},
            {"DescriptorTable(SRV(t0)", "expected ')', but the root signature ends"},
    };
    struct vkd3d_shader_versioned_root_signature_desc desc;

    for (size_t i = 0; i < ARRAY_SIZE(cases); ++i)
    {
        CHECK(!compile(cases[i].text, "cs_5_1", &desc));
        CHECK_CONTAINS(messages, cases[i].message);
    }
}
