/* D3DReflect(), on what D3DCompile() writes. The expected layouts are those that HLSL's packing rules give. */

#include "utils/compiling.h"

#include <vkd3d_d3d12shader.h>
#include <vkd3d_shader.h>

#include <stdlib.h>

#define CALL(object, method, ...) (object)->lpVtbl->method(object __VA_OPT__(, ) __VA_ARGS__)

static const char lit_shader[] = "struct Light { float3 direction; uint kind; float2 cone[2]; };\n"
                                 "cbuffer Scene : register(b2)\n"
                                 "{\n"
                                 "    float exposure = 1.5;\n"
                                 "    row_major float3x2 warp;\n"
                                 "    Light lights[3];\n"
                                 "}\n"
                                 "Texture2DArray<float2> heights : register(t4);\n"
                                 "StructuredBuffer<Light> extra;\n"
                                 "SamplerState smooth;\n"
                                 "Texture2D unused;\n"
                                 "float4 main(float3 uv : TEXCOORD2, out float depth : SV_Depth) : SV_Target\n"
                                 "{\n"
                                 "    depth = exposure * extra[0].cone[1].y;\n"
                                 "    return heights.Sample(smooth, uv.xyy).xyxy * lights[1].direction.x;\n"
                                 "}\n";

static ID3D12ShaderReflection *reflect_as(const char *source, const char *profile, const IID *iid)
{
    ID3DBlob *code = compile(source, profile, 0);
    ID3D12ShaderReflection *reflection;

    CHECK_EQ(D3DReflect(BLOB_ARGUMENTS(code), iid, (void **)&reflection), S_OK);
    /* The reflection must not need the code any more. */
    memset(ID3D10Blob_GetBufferPointer(code), 0, ID3D10Blob_GetBufferSize(code));
    release_blob(code);
    REQUIRE(reflection);
    return reflection;
}

static ID3D12ShaderReflection *reflect(const char *source, const char *profile)
{
    return reflect_as(source, profile, &IID_ID3D12ShaderReflection);
}

static void check_variable(ID3D12ShaderReflection *reflection, const char *name, UINT offset, UINT size, UINT flags)
{
    ID3D12ShaderReflectionVariable *variable = CALL(reflection, GetVariableByName, name);
    D3D12_SHADER_VARIABLE_DESC desc = {0};

    test_push_context("%s", name);
    CHECK_EQ(CALL(variable, GetDesc, &desc), S_OK);
    CHECK_EQ(desc.StartOffset, offset);
    CHECK_EQ(desc.Size, size);
    CHECK_EQ(desc.uFlags, flags);
    CHECK_EQ(desc.StartTexture, ~0u);
    test_pop_context();
}

TEST(constant_buffers_have_their_layouts_and_defaults)
{
    static const char *const profiles[] = {"ps_4_0", "ps_5_0", "ps_5_1"};

    for (size_t i = 0; i < sizeof(profiles) / sizeof(*profiles); ++i)
    {
        ID3D12ShaderReflection *reflection = reflect(lit_shader, profiles[i]);
        ID3D12ShaderReflectionConstantBuffer *scene = CALL(reflection, GetConstantBufferByName, "Scene");
        ID3D12ShaderReflectionVariable *exposure = CALL(scene, GetVariableByIndex, 0);
        D3D12_SHADER_VARIABLE_DESC variable;
        D3D12_SHADER_BUFFER_DESC buffer;

        test_push_context("%s", profiles[i]);
        REQUIRE(CALL(scene, GetDesc, &buffer) == S_OK);
        CHECK_EQ(buffer.Type, D3D_CT_CBUFFER);
        CHECK_EQ(buffer.Variables, 3);
        CHECK_EQ(buffer.Size, 208);
        check_variable(reflection, "exposure", 0, 4, D3D_SVF_USED);
        check_variable(reflection, "warp", 16, 40, 0);
        check_variable(reflection, "lights", 64, 136, D3D_SVF_USED);
        check_variable(reflection, "$Element", 0, 32, D3D_SVF_USED);

        REQUIRE(CALL(exposure, GetDesc, &variable) == S_OK && variable.DefaultValue);
        CHECK_NEAR(*(const float *)variable.DefaultValue, 1.5, 0);
        CHECK(CALL(exposure, GetBuffer) == scene);
        CHECK_EQ(CALL(reflection, Release), 0);
        test_pop_context();
    }
}

TEST(types_describe_their_members)
{
    ID3D12ShaderReflection *reflection = reflect(lit_shader, "ps_5_0");
    ID3D12ShaderReflectionVariable *lights = CALL(reflection, GetVariableByName, "lights");
    ID3D12ShaderReflectionType *light = CALL(lights, GetType), *cone = CALL(light, GetMemberTypeByName, "cone");
    D3D12_SHADER_TYPE_DESC desc;

    REQUIRE(CALL(light, GetDesc, &desc) == S_OK);
    CHECK_STRING(desc.Name, "Light");
    CHECK_EQ(desc.Class, D3D_SVC_STRUCT);
    CHECK_EQ(desc.Columns, 8);
    CHECK_EQ(desc.Elements, 3);
    CHECK_EQ(desc.Members, 3);
    CHECK_STRING(CALL(light, GetMemberTypeName, 1), "kind");

    REQUIRE(CALL(cone, GetDesc, &desc) == S_OK);
    CHECK_STRING(desc.Name, "float2");
    CHECK_EQ(desc.Class, D3D_SVC_VECTOR);
    CHECK_EQ(desc.Type, D3D_SVT_FLOAT);
    CHECK_EQ(desc.Elements, 2);
    CHECK_EQ(desc.Offset, 16);
    CHECK_EQ(CALL(cone, IsEqual, CALL(light, GetMemberTypeByIndex, 2)), S_OK);
    CHECK_EQ(CALL(cone, IsEqual, light), S_FALSE);
    CALL(reflection, Release);
}

TEST(bindings_list_what_is_used)
{
    static const D3D12_SHADER_INPUT_BIND_DESC expected[] = {
            {"smooth", D3D_SIT_SAMPLER, 0, 1, 0, 0, 0, 0, 0, 0},
            {"extra", D3D_SIT_STRUCTURED, 0, 1, 0, D3D_RETURN_TYPE_MIXED, D3D_SRV_DIMENSION_BUFFER, 32, 0, 0},
            {"heights", D3D_SIT_TEXTURE, 4, 1, D3D_SIF_TEXTURE_COMPONENT_0, D3D_RETURN_TYPE_FLOAT,
                    D3D_SRV_DIMENSION_TEXTURE2DARRAY, ~0u, 0, 1},
            {"Scene", D3D_SIT_CBUFFER, 2, 1, D3D_SIF_USERPACKED, 0, 0, 0, 0, 0},
    };
    const size_t first = offsetof(D3D12_SHADER_INPUT_BIND_DESC, Type), size = 9 * sizeof(UINT);
    ID3D12ShaderReflection *reflection = reflect(lit_shader, "ps_5_1");
    D3D12_SHADER_INPUT_BIND_DESC desc;

    for (UINT i = 0; i < sizeof(expected) / sizeof(*expected); ++i)
    {
        REQUIRE(CALL(reflection, GetResourceBindingDesc, i, &desc) == S_OK);
        CHECK_STRING(desc.Name, expected[i].Name);
        CHECK_BYTES((const char *)&desc + first, (const char *)&expected[i] + first, size, "in %s", desc.Name);
    }
    CHECK_EQ(CALL(reflection, GetResourceBindingDescByName, "heights", &desc), S_OK);
    CHECK_EQ(desc.BindPoint, 4);
    CHECK_EQ(CALL(reflection, GetResourceBindingDescByName, "unused", &desc), E_INVALIDARG);
    CALL(reflection, Release);
}

TEST(signatures_and_statistics_are_reported)
{
    ID3D12ShaderReflection *reflection = reflect(lit_shader, "ps_5_0");
    D3D12_SIGNATURE_PARAMETER_DESC parameter;
    D3D_FEATURE_LEVEL level;
    D3D12_SHADER_DESC desc;

    REQUIRE(CALL(reflection, GetDesc, &desc) == S_OK);
    CHECK_EQ(desc.Version, 0x50);
    CHECK_EQ(desc.OutputParameters, 2);
    CHECK_EQ(desc.InstructionCount, 6);
    CHECK_EQ(desc.TextureNormalInstructions, 1);
    CHECK_EQ(desc.TextureLoadInstructions, 1);
    CHECK_EQ(CALL(reflection, GetMinFeatureLevel, &level), S_OK);
    CHECK_EQ(level, D3D_FEATURE_LEVEL_11_0);

    REQUIRE(CALL(reflection, GetInputParameterDesc, 0, &parameter) == S_OK);
    CHECK_STRING(parameter.SemanticName, "TEXCOORD");
    CHECK_EQ(parameter.SemanticIndex, 2);
    CHECK_EQ(parameter.Mask, 0x7);
    CHECK_EQ(parameter.ReadWriteMask, 0x3);
    REQUIRE(CALL(reflection, GetOutputParameterDesc, 0, &parameter) == S_OK);
    CHECK_EQ(parameter.SystemValueType, D3D_NAME_TARGET);
    REQUIRE(CALL(reflection, GetOutputParameterDesc, 1, &parameter) == S_OK);
    CHECK_EQ(parameter.SystemValueType, D3D_NAME_DEPTH);
    CHECK_EQ(parameter.Register, ~0u);
    CALL(reflection, Release);
}

TEST(group_size_and_needed_features_are_reported)
{
    ID3D12ShaderReflection *reflection = reflect("RWStructuredBuffer<double> values;\n"
                                                 "[numthreads(8, 4, 2)] void main() { values[0] *= values[1]; }",
            "cs_5_0");
    UINT x, y, z;

    CHECK_EQ(CALL(reflection, GetThreadGroupSize, &x, &y, &z), 64);
    CHECK(x == 8 && y == 4 && z == 2);
    CHECK_EQ(CALL(reflection, GetRequiresFlags), 0x1, "doubles");
    CALL(reflection, Release);

    reflection = reflect("[earlydepthstencil] float4 main() : SV_Target { return 0; }", "ps_5_0");
    CHECK_EQ(CALL(reflection, GetRequiresFlags), 0x2, "early tests");
    CALL(reflection, Release);
}

TEST(a_failed_search_gives_an_object_that_fails)
{
    ID3D12ShaderReflection *reflection = reflect(lit_shader, "ps_5_0");
    ID3D12ShaderReflectionConstantBuffer *buffer = CALL(reflection, GetConstantBufferByName, NULL);
    ID3D12ShaderReflectionVariable *variable = CALL(buffer, GetVariableByIndex, 0);
    ID3D12ShaderReflectionType *type = CALL(variable, GetType), *member = CALL(type, GetMemberTypeByName, "x");

    CHECK_EQ(CALL(buffer, GetDesc, &(D3D12_SHADER_BUFFER_DESC){0}), E_FAIL);
    CHECK_EQ(CALL(variable, GetDesc, &(D3D12_SHADER_VARIABLE_DESC){0}), E_FAIL);
    CHECK_EQ(CALL(member, GetDesc, &(D3D12_SHADER_TYPE_DESC){0}), E_FAIL);
    CALL(reflection, Release);
}

TEST(direct3d_11_gets_its_shorter_structures)
{
    static const IID d3d11_iid = {0x8d536ca1, 0x0cca, 0x4956, {0xa8, 0x37, 0x78, 0x69, 0x63, 0x75, 0x55, 0x84}};
    ID3D12ShaderReflection *reflection = reflect_as(lit_shader, "ps_5_0", &d3d11_iid);
    D3D12_SHADER_INPUT_BIND_DESC desc = {.Space = 0xabcd};
    void *other;

    CHECK_EQ(CALL(reflection, GetResourceBindingDescByName, "extra", &desc), S_OK);
    CHECK_EQ(desc.NumSamples, 32);
    CHECK_EQ(desc.Space, 0xabcd);
    CHECK_EQ(CALL(reflection, QueryInterface, &IID_ID3D12ShaderReflection, &other), E_NOINTERFACE);
    CALL(reflection, Release);
}

/* Reads every name, so that a sanitiser sees one that runs out of its section. */
static size_t total_name_length(ID3D12ShaderReflection *reflection)
{
    D3D12_SHADER_VARIABLE_DESC variable_desc;
    D3D12_SHADER_INPUT_BIND_DESC binding;
    D3D12_SHADER_DESC desc;
    size_t length = 0;

    CALL(reflection, GetDesc, &desc);
    for (UINT i = 0; SUCCEEDED(CALL(reflection, GetResourceBindingDesc, i, &binding)); ++i)
        length += strlen(binding.Name);
    for (UINT i = 0; i < desc.ConstantBuffers; ++i)
    {
        ID3D12ShaderReflectionConstantBuffer *buffer = CALL(reflection, GetConstantBufferByIndex, i);
        ID3D12ShaderReflectionVariable *variable = CALL(buffer, GetVariableByIndex, 0);

        if (SUCCEEDED(CALL(variable, GetDesc, &variable_desc)))
            length += strlen(variable_desc.Name);
    }
    return length;
}

TEST(damaged_sections_are_refused_or_read_within_bounds)
{
    ID3DBlob *blob = compile(lit_shader, "ps_5_1", 0);
    struct vkd3d_shader_code original = {BLOB_ARGUMENTS(blob)}, damaged;
    struct vkd3d_shader_dxbc_desc container;
    struct test_random random = {1};
    unsigned int refused_count = 0;

    REQUIRE(vkd3d_shader_parse_dxbc(&original, 0, &container, NULL) == VKD3D_OK);
    for (unsigned int i = 0; i < 5000; ++i)
    {
        struct vkd3d_shader_code *section = &container.sections[test_random_below(&random, 3)].data;
        uint32_t *word = (uint32_t *)section->code + test_random_below(&random, section->size / sizeof(*word));
        ID3D12ShaderReflection *reflection;
        uint32_t saved = *word;
        HRESULT hr;

        *word = i % 2 ? test_random_u32(&random) : test_random_below(&random, section->size + 8);
        REQUIRE(vkd3d_shader_serialize_dxbc(container.section_count, container.sections, &damaged, NULL) == VKD3D_OK);
        *word = saved;

        hr = D3DReflect(damaged.code, damaged.size, &IID_ID3D12ShaderReflection, (void **)&reflection);
        vkd3d_shader_free_shader_code(&damaged);
        if (FAILED(hr))
        {
            CHECK(hr == E_FAIL && !reflection, "hr %#x", (unsigned int)hr);
            ++refused_count;
            continue;
        }
        CHECK(total_name_length(reflection) < original.size);
        CALL(reflection, Release);
    }
    CHECK(refused_count > 500, "%u were refused", refused_count);
    vkd3d_shader_free_dxbc(&container);
    release_blob(blob);
}

TEST(dxil_is_described_as_dxc_describes_it)
{
    static const char source[] =
            "struct Light { float3 direction; uint kind; float2 cone[2]; };\n"
            "cbuffer Scene : register(b2) { float exposure; row_major float3x2 warp; Light lights[3]; }\n"
            "Texture2DArray<float2> heights[] : register(t4, space3);\n"
            "RWStructuredBuffer<Light> results;\n"
            "[numthreads(8, 4, 2)] void main(uint i : SV_GroupIndex)\n"
            "{\n"
            "    results[i].cone[1] = heights[i][uint3(0, 0, 0)] * exposure * lights[1].direction.x;\n"
            "}\n";
    ID3D12ShaderReflection *reflection = reflect(source, "cs_6_0");
    ID3D12ShaderReflectionConstantBuffer *buffer = CALL(reflection, GetConstantBufferByName, "results");
    ID3D12ShaderReflectionType *element = CALL(CALL(buffer, GetVariableByName, "$Element"), GetType);
    D3D12_SHADER_INPUT_BIND_DESC binding = {0};
    D3D12_SHADER_TYPE_DESC type = {0};
    D3D12_SHADER_DESC desc = {0};
    UINT size[3];

    CHECK_EQ(CALL(reflection, GetDesc, &desc), S_OK);
    CHECK_EQ(desc.Version, 0x50060);
    CHECK_EQ(desc.BoundResources, 3);
    CHECK_EQ(desc.ConstantBuffers, 2);
    CHECK_EQ(CALL(reflection, GetThreadGroupSize, &size[0], &size[1], &size[2]), 64);
    check_variable(reflection, "exposure", 0, 4, D3D_SVF_USED);
    check_variable(reflection, "warp", 16, 40, 0);
    check_variable(reflection, "lights", 64, 136, D3D_SVF_USED);

    CHECK_EQ(CALL(reflection, GetResourceBindingDescByName, "heights", &binding), S_OK);
    CHECK_EQ(binding.Dimension, D3D_SRV_DIMENSION_TEXTURE2DARRAY);
    CHECK_EQ(binding.BindPoint, 4);
    CHECK_EQ(binding.BindCount, 0);
    CHECK_EQ(binding.Space, 3);
    CHECK_EQ(binding.uFlags, D3D_SIF_TEXTURE_COMPONENT_0);

    CHECK_EQ(CALL(CALL(element, GetMemberTypeByName, "cone"), GetDesc, &type), S_OK);
    CHECK_STRING(type.Name, "float2");
    CHECK_EQ(type.Elements, 2);
    CHECK_EQ(type.Offset, 16);
    CHECK_EQ(CALL(reflection, Release), 0);
}

static HRESULT reflect_with_checksum(const char *profile, int checksum_byte, UINT *thread_count)
{
    ID3DBlob *code = compile("[numthreads(3, 5, 1)] void main() {}", profile, 0);
    ID3D12ShaderReflection *reflection;
    UINT size[3];
    HRESULT hr;

    memset((char *)ID3D10Blob_GetBufferPointer(code) + 4, checksum_byte, 16);
    if (SUCCEEDED(hr = D3DReflect(BLOB_ARGUMENTS(code), &IID_ID3D12ShaderReflection, (void **)&reflection)))
    {
        *thread_count = CALL(reflection, GetThreadGroupSize, &size[0], &size[1], &size[2]);
        CHECK_EQ(CALL(reflection, Release), 0);
    }
    release_blob(code);
    return hr;
}

TEST(only_dxil_may_be_unsigned)
{
    UINT thread_count = 0;

    CHECK_EQ(reflect_with_checksum("cs_6_0", 0, &thread_count), S_OK);
    CHECK_EQ(thread_count, 15);
    CHECK_EQ(reflect_with_checksum("cs_6_0", 1, &thread_count), D3DERR_INVALIDCALL);
    CHECK_EQ(reflect_with_checksum("cs_5_0", 0, &thread_count), D3DERR_INVALIDCALL);
}
