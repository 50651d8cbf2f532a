/* The compiler's entry points. Each must say that memory ran out, or give the bytes that it gives with enough. */

#include "faults.h"
#include "vkd3d-common/hash_map.h"

#include <vkd3d_d3d11linker.h>
#include <vkd3d_d3dcompiler.h>
#include <vkd3d_shader_ext.h>
#include <vkd3d_utils_ext.h>

/* The libraries' objects define every IID but those of reflection. */
#undef DEFINE_GUID
#define DEFINE_GUID(name, data1, data2, data3, ...) const GUID name = {data1, data2, data3, {__VA_ARGS__}}
#include <vkd3d_d3d12shader.h>

#define SOURCE(name) VKD3D_SHADER_SOURCE_##name
#define TARGET(name) VKD3D_SHADER_TARGET_##name

static const char source[] = "#define SCALE(x) ((x) * tint)\n"
                             "float4 tint;\n"
                             "export float4 tinted(float4 colour) { return SCALE(colour); }\n"
                             "float4 main(float2 uv : TEXCOORD) : SV_Target\n"
                             "{\n"
                             "    float4 sum = 0;\n"
                             "    for (int i = 0; i < 3; ++i) sum += uv.x > i ? SCALE(uv.xyxy) : 1;\n"
                             "    return sum;\n"
                             "}\n"
                             "technique11 T { pass { SetPixelShader(CompileShader(ps_5_0, main())); } }\n";

struct job
{
    const char *name;
    int (*run)(const struct job *job, struct vkd3d_shader_code input, uint64_t *digest);
    /* The input is the source, compiled for the profile unless it is HLSL that is wanted. */
    const char *profile;
    enum vkd3d_shader_source_type source_type;
    enum vkd3d_shader_target_type target_type;
};

static int compile(enum vkd3d_shader_source_type source_type, enum vkd3d_shader_target_type target_type,
        const char *profile, struct vkd3d_shader_code input, struct vkd3d_shader_code *out)
{
    const struct vkd3d_shader_hlsl_source_info hlsl = {
            VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO, .entry_point = "main", .profile = profile};
    const struct vkd3d_shader_compile_info info = {VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO, &hlsl, input, source_type,
            target_type, .log_level = VKD3D_SHADER_LOG_WARNING};
    char *messages;
    int result =
            target_type ? vkd3d_shader_compile(&info, out, &messages) : vkd3d_shader_preprocess(&info, out, &messages);

    vkd3d_shader_free_messages(messages);
    return result;
}

static int finish_with_code(int result, struct vkd3d_shader_code *code, uint64_t *digest)
{
    if (result < 0)
        return result;
    *digest = hash_bytes(code->code, code->size);
    vkd3d_shader_free_shader_code(code);
    return VKD3D_OK;
}

static int translate(const struct job *job, struct vkd3d_shader_code input, uint64_t *digest)
{
    struct vkd3d_shader_code out;

    return finish_with_code(compile(job->source_type, job->target_type, job->profile, input, &out), &out, digest);
}

static int scan(const struct job *job, struct vkd3d_shader_code input, uint64_t *digest)
{
    struct vkd3d_shader_scan_signature_info signatures = {.type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_SIGNATURE_INFO};
    struct vkd3d_shader_scan_descriptor_info descriptors = {
            VKD3D_SHADER_STRUCTURE_TYPE_SCAN_DESCRIPTOR_INFO, .next = &signatures};
    const struct vkd3d_shader_compile_info info = {
            VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO, &descriptors, input, .source_type = job->source_type};
    int result = vkd3d_shader_scan(&info, NULL);

    if (result < 0)
        return result;
    *digest = descriptors.descriptor_count << 8 | signatures.input.element_count;
    vkd3d_shader_free_scan_descriptor_info(&descriptors);
    vkd3d_shader_free_scan_signature_info(&signatures);
    return VKD3D_OK;
}

static int repack(UNUSED const struct job *job, struct vkd3d_shader_code input, uint64_t *digest)
{
    struct vkd3d_shader_dxbc_desc container;
    struct vkd3d_shader_code out;
    int result = vkd3d_shader_parse_dxbc(&input, 0, &container, NULL);

    if (result < 0)
        return result;
    result = vkd3d_shader_serialize_dxbc(container.section_count, container.sections, &out, NULL);
    vkd3d_shader_free_dxbc(&container);
    return finish_with_code(result, &out, digest);
}

static int result_of(HRESULT hr)
{
    return SUCCEEDED(hr) ? VKD3D_OK : hr == E_OUTOFMEMORY ? VKD3D_ERROR_OUT_OF_MEMORY : VKD3D_ERROR;
}

static int finish_with_blob(HRESULT hr, ID3DBlob *const *blob, uint64_t *digest)
{
    if (FAILED(hr))
        return result_of(hr);
    *digest = hash_bytes(ID3D10Blob_GetBufferPointer(*blob), ID3D10Blob_GetBufferSize(*blob));
    ID3D10Blob_Release(*blob);
    return VKD3D_OK;
}

static int d3d_compile(const struct job *job, struct vkd3d_shader_code input, uint64_t *digest)
{
    const D3D_SHADER_MACRO macros[] = {{"A", "1"}, {0}};
    ID3DBlob *blob, *messages = NULL;
    HRESULT hr = D3DCompile(input.code, input.size, "a.hlsl", macros, NULL, "main", job->profile,
            D3DCOMPILE_ENABLE_BACKWARDS_COMPATIBILITY, 0, &blob, &messages);

    if (messages)
        ID3D10Blob_Release(messages);
    return finish_with_blob(hr, &blob, digest);
}

static int d3d_strip(UNUSED const struct job *job, struct vkd3d_shader_code input, uint64_t *digest)
{
    ID3DBlob *blob;

    return finish_with_blob(
            D3DStripShader(input.code, input.size, D3DCOMPILER_STRIP_REFLECTION_DATA, &blob), &blob, digest);
}

static int d3d_reflect(UNUSED const struct job *job, struct vkd3d_shader_code input, uint64_t *digest)
{
    ID3D12ShaderReflection *reflection;
    D3D12_SHADER_DESC desc;
    HRESULT hr = D3DReflect(input.code, input.size, &IID_ID3D12ShaderReflection, (void **)&reflection);

    if (FAILED(hr))
        return result_of(hr);
    reflection->lpVtbl->GetDesc(reflection, &desc);
    *digest = desc.ConstantBuffers << 8 | desc.InputParameters;
    reflection->lpVtbl->Release(reflection);
    return VKD3D_OK;
}

static int d3d_assemble(UNUSED const struct job *job, UNUSED struct vkd3d_shader_code input, uint64_t *digest)
{
    static const char text[] = "#define HALF 0.5\nps_2_0\ndef c0, HALF, 0, 0, 1\nmov oC0, c0\n";
    ID3DBlob *blob;

    return finish_with_blob(D3DAssemble(text, strlen(text), NULL, NULL, NULL, 0, &blob, NULL), &blob, digest);
}

static int d3d_compress(UNUSED const struct job *job, struct vkd3d_shader_code input, uint64_t *digest)
{
    D3D_SHADER_DATA shaders[] = {{input.code, input.size}, {input.code, input.size}};
    ID3DBlob *set, *blobs[ARRAY_SIZE(shaders)];
    HRESULT hr;

    if (FAILED(hr = D3DCompressShaders(ARRAY_SIZE(shaders), shaders, 0, &set)))
        return result_of(hr);
    hr = D3DDecompressShaders(ID3D10Blob_GetBufferPointer(set), ID3D10Blob_GetBufferSize(set), ARRAY_SIZE(blobs), 0,
            NULL, 0, blobs, NULL);
    ID3D10Blob_Release(set);
    if (SUCCEEDED(hr))
        ID3D10Blob_Release(blobs[0]);
    return finish_with_blob(hr, &blobs[1], digest);
}

struct linking
{
    ID3D11Module *module;
    ID3D11ModuleInstance *library, *entry;
    ID3D11FunctionLinkingGraph *graph;
    ID3D11LinkingNode *input, *call, *output;
    ID3D11Linker *linker;
    ID3DBlob *text;
};

static HRESULT link_shader(struct linking *made, struct vkd3d_shader_code library, ID3DBlob **shader)
{
    static const D3D11_PARAMETER_DESC in = {"colour", "COLOR", D3D_SVT_FLOAT, D3D_SVC_VECTOR, 1, .Columns = 4};
    static const D3D11_PARAMETER_DESC out = {"pixel", "SV_Target", D3D_SVT_FLOAT, D3D_SVC_VECTOR, 1, .Columns = 4};

    TRY(D3DLoadModule(library.code, library.size, &made->module));
    TRY(ID3D11Module_CreateInstance(made->module, "paint", &made->library));
    TRY(ID3D11ModuleInstance_BindConstantBufferByName(made->library, "$Globals", 2, 0));
    TRY(D3DCreateFunctionLinkingGraph(0, &made->graph));
    TRY(ID3D11FunctionLinkingGraph_SetInputSignature(made->graph, &in, 1, &made->input));
    TRY(ID3D11FunctionLinkingGraph_CallFunction(made->graph, "paint", made->module, "tinted", &made->call));
    TRY(ID3D11FunctionLinkingGraph_SetOutputSignature(made->graph, &out, 1, &made->output));
    TRY(ID3D11FunctionLinkingGraph_PassValue(made->graph, made->input, 0, made->call, 0));
    TRY(ID3D11FunctionLinkingGraph_PassValue(made->graph, made->call, D3D_RETURN_PARAMETER_INDEX, made->output, 0));
    TRY(ID3D11FunctionLinkingGraph_GenerateHlsl(made->graph, 0, &made->text));
    TRY(ID3D11FunctionLinkingGraph_CreateModuleInstance(made->graph, &made->entry, NULL));
    TRY(D3DCreateLinker(&made->linker));
    TRY(ID3D11Linker_UseLibrary(made->linker, made->library));
    return ID3D11Linker_Link(made->linker, made->entry, "main", "ps_5_0", 0, shader, NULL);
}

static int d3d_link(UNUSED const struct job *job, struct vkd3d_shader_code input, uint64_t *digest)
{
    struct linking made = {0};
    ID3DBlob *shader = NULL;
    HRESULT hr = link_shader(&made, input, &shader);
    void *objects[] = {made.text, made.linker, made.output, made.call, made.input, made.graph, made.entry, made.library,
            made.module};

    for (size_t i = 0; i < ARRAY_SIZE(objects); ++i)
    {
        if (objects[i])
            IUnknown_Release((IUnknown *)objects[i]);
    }
    return finish_with_blob(hr, &shader, digest);
}

/* Writes version 1.0, and reads it back as 1.1. */
static int convert_root_signature(UNUSED const struct job *job, UNUSED struct vkd3d_shader_code input, uint64_t *digest)
{
    static const D3D12_DESCRIPTOR_RANGE range = {D3D12_DESCRIPTOR_RANGE_TYPE_SRV, .NumDescriptors = 7};
    static const D3D12_ROOT_PARAMETER table = {.DescriptorTable = {1, &range}};
    static const D3D12_ROOT_SIGNATURE_DESC desc = {1, .pParameters = &table};
    ID3D12VersionedRootSignatureDeserializer *reader;
    const D3D12_VERSIONED_ROOT_SIGNATURE_DESC *read;
    ID3DBlob *blob;
    HRESULT hr;

    if (FAILED(hr = D3D12SerializeRootSignature(&desc, D3D_ROOT_SIGNATURE_VERSION_1_0, &blob, NULL)))
        return result_of(hr);
    hr = D3D12CreateVersionedRootSignatureDeserializer(ID3D10Blob_GetBufferPointer(blob),
            ID3D10Blob_GetBufferSize(blob), &IID_ID3D12VersionedRootSignatureDeserializer, (void **)&reader);
    ID3D10Blob_Release(blob);
    if (FAILED(hr))
        return result_of(hr);
    if (SUCCEEDED(hr = reader->lpVtbl->GetRootSignatureDescAtVersion(reader, D3D_ROOT_SIGNATURE_VERSION_1_1, &read)))
        *digest = read->Desc_1_1.pParameters->DescriptorTable.pDescriptorRanges->NumDescriptors;
    reader->lpVtbl->Release(reader);
    return result_of(hr);
}

static const struct job jobs[] = {
        {"preprocessing", translate, NULL, SOURCE(HLSL), TARGET(NONE)},
        {"HLSL to TPF", translate, "ps_5_0", SOURCE(HLSL), TARGET(DXBC_TPF)},
        {"HLSL to DXIL", translate, "ps_6_0", SOURCE(HLSL), TARGET(EXT_DXBC_DXIL)},
        {"HLSL to D3DBC", translate, "ps_3_0", SOURCE(HLSL), TARGET(D3D_BYTECODE)},
        {"HLSL to an effect", translate, "fx_5_0", SOURCE(HLSL), TARGET(FX)},
        {"TPF to SPIR-V", translate, "ps_5_0", SOURCE(DXBC_TPF), TARGET(SPIRV_BINARY)},
        {"TPF to text", translate, "ps_5_0", SOURCE(DXBC_TPF), TARGET(D3D_ASM)},
        {"TPF to GLSL", translate, "ps_5_0", SOURCE(DXBC_TPF), TARGET(GLSL)},
        {"TPF to MSL", translate, "ps_5_0", SOURCE(DXBC_TPF), TARGET(MSL)},
        {"DXIL to SPIR-V", translate, "ps_6_0", SOURCE(DXBC_DXIL), TARGET(SPIRV_BINARY)},
        {"DXIL to text", translate, "ps_6_0", SOURCE(DXBC_DXIL), TARGET(D3D_ASM)},
        {"D3DBC to SPIR-V", translate, "ps_3_0", SOURCE(D3D_BYTECODE), TARGET(SPIRV_BINARY)},
        {"D3DBC to text", translate, "ps_3_0", SOURCE(D3D_BYTECODE), TARGET(D3D_ASM)},
        {"an effect to text", translate, "fx_5_0", SOURCE(FX), TARGET(D3D_ASM)},
        {"a scan", scan, "ps_5_0", .source_type = SOURCE(DXBC_TPF)},
        {"a container", repack, "ps_5_0", .source_type = SOURCE(DXBC_TPF)},
        {"D3DCompile", d3d_compile, "ps_5_0", .source_type = SOURCE(HLSL)},
        {"D3DStripShader", d3d_strip, "ps_5_0", .source_type = SOURCE(DXBC_TPF)},
        {"D3DReflect of TPF", d3d_reflect, "ps_5_0", .source_type = SOURCE(DXBC_TPF)},
        {"D3DReflect of DXIL", d3d_reflect, "ps_6_0", .source_type = SOURCE(DXBC_DXIL)},
        {"HLSL to a library", translate, "lib_5_0", SOURCE(HLSL), TARGET(DXBC_TPF)},
        {"linking", d3d_link, "lib_5_0", .source_type = SOURCE(DXBC_TPF)},
        {"D3DAssemble", d3d_assemble, .source_type = SOURCE(HLSL)},
        {"compressed shaders", d3d_compress, "ps_5_0", .source_type = SOURCE(DXBC_TPF)},
        {"a root signature", convert_root_signature, .source_type = SOURCE(HLSL)},
};

static void fail_each_allocation(const struct job *job, struct vkd3d_shader_code input)
{
    int live_count = live_allocation_count();
    uint64_t expected, digest;

    if (!CHECK_EQ(job->run(job, input, &expected), VKD3D_OK))
        return;
    for (unsigned int skipped = 0;; skipped = next_fault(skipped))
    {
        int result;

        fault_arm(FAULT_ALLOCATION, skipped);
        result = job->run(job, input, &digest);
        if (!fault_disarm())
        {
            CHECK(skipped, "nothing was allocated");
            return;
        }
        if (result != VKD3D_ERROR_OUT_OF_MEMORY && CHECK_EQ(result, VKD3D_OK, "at allocation %u", skipped))
            CHECK_EQ(digest, expected, "at allocation %u", skipped);
        CHECK_EQ(live_allocation_count(), live_count, "at allocation %u", skipped);
        live_count = live_allocation_count();
    }
}

TEST(the_compiler_survives_each_failed_allocation)
{
    static const enum vkd3d_shader_target_type targets[] = {[SOURCE(DXBC_TPF)] = TARGET(DXBC_TPF),
            [SOURCE(DXBC_DXIL)] = TARGET(EXT_DXBC_DXIL),
            [SOURCE(D3D_BYTECODE)] = TARGET(D3D_BYTECODE),
            [SOURCE(FX)] = TARGET(FX)};
    const struct vkd3d_shader_code hlsl = {source, sizeof(source) - 1};

    for (const struct job *job = jobs; job != jobs + ARRAY_SIZE(jobs); ++job)
    {
        struct vkd3d_shader_code bytecode;

        test_push_context("%s", job->name);
        if (job->source_type == SOURCE(HLSL))
        {
            fail_each_allocation(job, hlsl);
        }
        else if (CHECK_EQ(compile(SOURCE(HLSL), targets[job->source_type], job->profile, hlsl, &bytecode), VKD3D_OK))
        {
            fail_each_allocation(job, bytecode);
            vkd3d_shader_free_shader_code(&bytecode);
        }
        test_pop_context();
    }
}
