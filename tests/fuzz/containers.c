/* Containers, and what is read from one: signatures, reflection, root signatures, and libraries, which are linked. */

#define COBJMACROS
#include "fuzz/fuzz.h"
#include "vkd3d-common/checksum.h"

#include <vkd3d_d3d11linker.h>
#include <vkd3d_d3d12shader.h>
#include <vkd3d_d3dcompiler.h>
#include <vkd3d_shader.h>
#include <vkd3d_utils_ext.h>

#include <stdio.h>

#define SIZE_OFFSET 24
#define MEMBER_DEPTH 3
#define FUNCTION_LIMIT 4
#define BINDING_LIMIT 16
#define PARAMETER_LIMIT 64
#define ABSENT_NAME "absent" /* A search for it reads every name. */

void fuzz_mend_container(uint8_t *data, size_t size)
{
    uint32_t checksum[4], stored_size = size;

    if (size < SIZE_OFFSET + sizeof(stored_size) || memcmp(data, "DXBC", 4) != 0)
        return;
    memcpy(data + SIZE_OFFSET, &stored_size, sizeof(stored_size));
    dxbc_checksum(data, size, checksum);
    memcpy(data + DXBC_CHECKSUM_OFFSET, checksum, sizeof(checksum));
}

/* So that ASan sees a name that does not end. */
static void read_name(const char *name)
{
    volatile size_t length = name ? strlen(name) : 0;

    (void)length;
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is bounded. */
static void walk_type(ID3D12ShaderReflectionType *type, unsigned int depth)
{
    D3D12_SHADER_TYPE_DESC desc;

    if (FAILED(type->lpVtbl->GetDesc(type, &desc)))
        return;
    read_name(desc.Name);
    type->lpVtbl->GetMemberTypeByName(type, ABSENT_NAME);
    for (UINT i = 0; depth && i < MIN(desc.Members, 4); ++i)
    {
        read_name(type->lpVtbl->GetMemberTypeName(type, i));
        walk_type(type->lpVtbl->GetMemberTypeByIndex(type, i), depth - 1);
    }
}

static void walk_buffer(ID3D12ShaderReflectionConstantBuffer *buffer)
{
    D3D12_SHADER_BUFFER_DESC desc;

    if (FAILED(buffer->lpVtbl->GetDesc(buffer, &desc)))
        return;
    read_name(desc.Name);
    for (UINT i = 0; i < desc.Variables; ++i)
    {
        ID3D12ShaderReflectionVariable *variable = buffer->lpVtbl->GetVariableByIndex(buffer, i);
        D3D12_SHADER_VARIABLE_DESC variable_desc;

        if (SUCCEEDED(variable->lpVtbl->GetDesc(variable, &variable_desc)))
            read_name(variable_desc.Name);
        walk_type(variable->lpVtbl->GetType(variable), MEMBER_DEPTH);
    }
}

static void reflect(const uint8_t *data, size_t size)
{
    static const IID iid = {0x5a58797d, 0xa72c, 0x478d, {0x8b, 0xa2, 0xef, 0xc6, 0xb0, 0xef, 0xe8, 0x8e}};
    ID3D12ShaderReflection *reflection;
    D3D12_SIGNATURE_PARAMETER_DESC parameter;
    D3D12_SHADER_INPUT_BIND_DESC binding;
    D3D12_SHADER_DESC desc;

    if (FAILED(D3DReflect(data, size, &iid, (void **)&reflection)))
        return;
    reflection->lpVtbl->GetDesc(reflection, &desc);
    for (UINT i = 0; i < desc.ConstantBuffers; ++i)
        walk_buffer(reflection->lpVtbl->GetConstantBufferByIndex(reflection, i));
    for (UINT i = 0; SUCCEEDED(reflection->lpVtbl->GetResourceBindingDesc(reflection, i, &binding)); ++i)
        read_name(binding.Name);
    for (UINT i = 0; SUCCEEDED(reflection->lpVtbl->GetOutputParameterDesc(reflection, i, &parameter)); ++i)
        read_name(parameter.SemanticName);
    for (UINT i = 0; SUCCEEDED(reflection->lpVtbl->GetInputParameterDesc(reflection, i, &parameter)); ++i)
        read_name(parameter.SemanticName);
    for (UINT i = 0; SUCCEEDED(reflection->lpVtbl->GetPatchConstantParameterDesc(reflection, i, &parameter)); ++i)
        read_name(parameter.SemanticName);
    reflection->lpVtbl->GetConstantBufferByName(reflection, ABSENT_NAME);
    reflection->lpVtbl->GetVariableByName(reflection, ABSENT_NAME);
    reflection->lpVtbl->GetResourceBindingDescByName(reflection, ABSENT_NAME, &binding);
    reflection->lpVtbl->Release(reflection);
}

/* A library's functions are containers too. */
static void mend_library(uint8_t *data, size_t size)
{
    struct vkd3d_shader_dxbc_desc desc;

    if (vkd3d_shader_parse_dxbc(&(struct vkd3d_shader_code){data, size}, 0, &desc, NULL) < 0)
        return;
    for (size_t i = 0; i < desc.section_count; ++i)
    {
        if (desc.sections[i].tag == read_u32("LIBF"))
            fuzz_mend_container((uint8_t *)desc.sections[i].data.code, desc.sections[i].data.size);
    }
    vkd3d_shader_free_dxbc(&desc);
    fuzz_mend_container(data, size);
}

/* Each parameter that goes one way gets an input of the shader, or a render target. */
static void connect_parameters(
        ID3D11FunctionLinkingGraph *graph, ID3D11LinkingNode *call, ID3D12FunctionReflection *function, UINT direction)
{
    D3D11_PARAMETER_DESC descs[PARAMETER_LIMIT + 1];
    char semantics[PARAMETER_LIMIT + 1][16];
    INT indices[PARAMETER_LIMIT + 1], count = 0;
    ID3D11LinkingNode *signature;

    for (INT i = D3D_RETURN_PARAMETER_INDEX; i < PARAMETER_LIMIT; ++i)
    {
        ID3D12FunctionParameterReflection *parameter = function->lpVtbl->GetFunctionParameter(function, i);
        D3D12_PARAMETER_DESC desc;

        if (FAILED(parameter->lpVtbl->GetDesc(parameter, &desc)) || !(desc.Flags & direction))
            continue;
        read_name(desc.SemanticName);
        snprintf(semantics[count], sizeof(*semantics), direction == D3D_PF_IN ? "V%dX" : "SV_Target%d", count);
        desc.SemanticName = semantics[count];
        memcpy(&descs[count], &desc, sizeof(desc));
        indices[count++] = i;
    }
    if (FAILED(direction == D3D_PF_IN ? ID3D11FunctionLinkingGraph_SetInputSignature(graph, descs, count, &signature)
                                      : ID3D11FunctionLinkingGraph_SetOutputSignature(graph, descs, count, &signature)))
        return;
    for (INT i = 0; i < count && direction == D3D_PF_IN; ++i)
        ID3D11FunctionLinkingGraph_PassValue(graph, signature, i, call, indices[i]);
    for (INT i = 0; i < count && direction == D3D_PF_OUT; ++i)
        ID3D11FunctionLinkingGraph_PassValue(graph, call, indices[i], signature, i);
    ID3D11LinkingNode_Release(signature);
}

/* Each name is tried as every kind of binding, and moves up by one slot. */
static void bind_by_name(ID3D11ModuleInstance *instance, ID3D12FunctionReflection *function)
{
    D3D12_SHADER_INPUT_BIND_DESC desc;

    function->lpVtbl->GetResourceBindingDescByName(function, ABSENT_NAME, &desc);
    for (UINT i = 0; i < BINDING_LIMIT && SUCCEEDED(function->lpVtbl->GetResourceBindingDesc(function, i, &desc)); ++i)
    {
        ID3D11ModuleInstance_BindConstantBufferByName(instance, desc.Name, desc.BindPoint + 1, 0);
        ID3D11ModuleInstance_BindResourceByName(instance, desc.Name, desc.BindPoint + 1, desc.BindCount);
        ID3D11ModuleInstance_BindSamplerByName(instance, desc.Name, desc.BindPoint + 1, desc.BindCount);
        ID3D11ModuleInstance_BindUnorderedAccessViewByName(instance, desc.Name, desc.BindPoint + 1, desc.BindCount);
    }
}

static void link_function(ID3D11Linker *linker, ID3D11Module *module, ID3D12FunctionReflection *function)
{
    ID3D11FunctionLinkingGraph *graph;
    ID3D11ModuleInstance *entry;
    D3D12_FUNCTION_DESC desc;
    ID3D11LinkingNode *call;
    ID3DBlob *shader, *text;

    if (FAILED(function->lpVtbl->GetDesc(function, &desc)) || FAILED(D3DCreateFunctionLinkingGraph(0, &graph)))
        return;
    for (UINT i = 0; i < desc.ConstantBuffers; ++i)
        walk_buffer(function->lpVtbl->GetConstantBufferByIndex(function, i));
    if (FAILED(ID3D11FunctionLinkingGraph_CallFunction(graph, NULL, module, desc.Name, &call)))
        abort();
    connect_parameters(graph, call, function, D3D_PF_IN);
    connect_parameters(graph, call, function, D3D_PF_OUT);
    if (SUCCEEDED(ID3D11FunctionLinkingGraph_GenerateHlsl(graph, 0, &text)))
        ID3D10Blob_Release(text);
    if (SUCCEEDED(ID3D11FunctionLinkingGraph_CreateModuleInstance(graph, &entry, NULL)))
    {
        if (SUCCEEDED(ID3D11Linker_Link(linker, entry, "main", "ps_5_0", 0, &shader, NULL)))
        {
            reflect(ID3D10Blob_GetBufferPointer(shader), ID3D10Blob_GetBufferSize(shader));
            ID3D10Blob_Release(shader);
        }
        ID3D11ModuleInstance_Release(entry);
    }
    ID3D11LinkingNode_Release(call);
    ID3D11FunctionLinkingGraph_Release(graph);
}

static void link_library(const uint8_t *data, size_t size)
{
    static const IID iid = {0x8e349d19, 0x54db, 0x4a56, {0x9d, 0xc9, 0x11, 0x9d, 0x87, 0xbd, 0xb8, 0x04}};
    ID3D12LibraryReflection *library;
    ID3D11ModuleInstance *instance;
    ID3D11Module *module;
    ID3D11Linker *linker;
    ID3DBlob *text;

    if (FAILED(D3DReflectLibrary(data, size, &iid, (void **)&library)))
        return;
    if (FAILED(D3DLoadModule(data, size, &module)) || FAILED(ID3D11Module_CreateInstance(module, NULL, &instance))
            || FAILED(D3DCreateLinker(&linker)) || FAILED(ID3D11Linker_UseLibrary(linker, instance)))
        abort();
    ID3D11ModuleInstance_BindConstantBuffer(instance, 0, 1, 32);
    ID3D11ModuleInstance_BindResourceAsUnorderedAccessView(instance, 1, 8, 2);
    for (INT i = 0; i < FUNCTION_LIMIT; ++i)
    {
        ID3D12FunctionReflection *function = library->lpVtbl->GetFunctionByIndex(library, i);

        link_function(linker, module, function);
        bind_by_name(instance, function);
        link_function(linker, module, function);
    }
    if (SUCCEEDED(D3DDisassemble(data, size, 0, NULL, &text)))
        ID3D10Blob_Release(text);

    ID3D11Linker_Release(linker);
    ID3D11ModuleInstance_Release(instance);
    ID3D11Module_Release(module);
    library->lpVtbl->Release(library);
}

void fuzz_container(uint8_t *data, size_t size)
{
    const struct vkd3d_shader_code code = {data, size};
    struct vkd3d_shader_signature signature;
    struct vkd3d_shader_dxbc_desc desc;
    struct vkd3d_shader_code written;
    ID3DBlob *blob;

    fuzz_mend_container(data, size);
    mend_library(data, size);
    if (vkd3d_shader_parse_dxbc(&code, 0, &desc, NULL) < 0)
        return;
    if (vkd3d_shader_serialize_dxbc(desc.section_count, desc.sections, &written, NULL) >= 0)
        vkd3d_shader_free_shader_code(&written);
    vkd3d_shader_free_dxbc(&desc);

    if (vkd3d_shader_parse_input_signature(&code, &signature, NULL) >= 0)
    {
        for (unsigned int i = 0; i < signature.element_count; ++i)
            read_name(signature.elements[i].semantic_name);
        vkd3d_shader_free_shader_signature(&signature);
    }
    if (SUCCEEDED(D3DGetInputAndOutputSignatureBlob(data, size, &blob)))
        ID3D10Blob_Release(blob);
    if (SUCCEEDED(D3DStripShader(data, size, D3DCOMPILER_STRIP_REFLECTION_DATA, &blob)))
        ID3D10Blob_Release(blob);
    reflect(data, size);
    link_library(data, size);
}

/* What we write, we must read. */
static void write_and_read(const struct vkd3d_shader_versioned_root_signature_desc *desc)
{
    struct vkd3d_shader_versioned_root_signature_desc again;
    struct vkd3d_shader_code written;

    if (vkd3d_shader_serialize_root_signature(desc, &written, NULL) < 0)
        return;
    if (vkd3d_shader_parse_root_signature(&written, &again, NULL) < 0)
        abort();
    vkd3d_shader_free_root_signature(&again);
    vkd3d_shader_free_shader_code(&written);
}

void fuzz_root_signature(uint8_t *data, size_t size)
{
    struct vkd3d_shader_versioned_root_signature_desc desc, converted;
    enum vkd3d_shader_root_signature_version other;

    fuzz_mend_container(data, size);
    if (vkd3d_shader_parse_root_signature(&(struct vkd3d_shader_code){data, size}, &desc, NULL) < 0)
        return;
    write_and_read(&desc);
    other = desc.version == VKD3D_SHADER_ROOT_SIGNATURE_VERSION_1_0 ? VKD3D_SHADER_ROOT_SIGNATURE_VERSION_1_1
                                                                    : VKD3D_SHADER_ROOT_SIGNATURE_VERSION_1_0;
    if (vkd3d_shader_convert_root_signature(&converted, other, &desc) >= 0)
    {
        write_and_read(&converted);
        vkd3d_shader_free_root_signature(&converted);
    }
    vkd3d_shader_free_root_signature(&desc);
}
