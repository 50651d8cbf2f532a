/* The scenarios. Each stops at the first error, or checks what the GPU has made. */

#include "scenarios.h"

#include <vkd3d_d3dcompiler.h>

static D3D12_SHADER_BYTECODE vertex_shader, pixel_shader, compute_shader, copying_shader, signature_code;

static D3D12_SHADER_BYTECODE compile(const char *entry, const char *profile)
{
    static const char source[] =
            "#define ROOT \"DescriptorTable(SRV(t0), UAV(u0)), DescriptorTable(Sampler(s0)), \" \\\n"
            "        \"RootConstants(num32BitConstants = 1, b0), StaticSampler(s1)\"\n"
            "Texture2D image; RWBuffer<uint> words; SamplerState nearest; uint added;\n"
            "float4 vs(uint i : SV_VertexID) : SV_Position { return float4(i / 2 * 4.0 - 1, i % 2 * 4.0 - 1, 0, 1); }\n"
            "float4 ps() : SV_Target { return image.Sample(nearest, 0.5).wzyx; }\n"
            "[numthreads(1, 1, 1)] void cs() { words[0] += added; }\n"
            "RWByteAddressBuffer copied : register(u0);\n"
            "[RootSignature(\"CBV(b0), UAV(u0)\")] [numthreads(1, 1, 1)] void copy() { copied.Store(0, added); }\n";
    static ID3DBlob *blobs[5], **next = blobs;
    ID3DBlob *blob;

    REQUIRE(SUCCEEDED(D3DCompile(source, sizeof(source) - 1, NULL, NULL, NULL, entry, profile, 0, 0, &blob, NULL)));
    *next++ = blob;
    return (D3D12_SHADER_BYTECODE){ID3D10Blob_GetBufferPointer(blob), ID3D10Blob_GetBufferSize(blob)};
}

void scenarios_prepare(void)
{
    vertex_shader = compile("vs", "vs_5_0");
    pixel_shader = compile("ps", "ps_5_0");
    compute_shader = compile("cs", "cs_6_0");
    copying_shader = compile("copy", "cs_5_0");
    signature_code = compile("ROOT", "rootsig_1_1");
}

HRESULT make_objects(struct scene *scene)
{
    const D3D12_HEAP_DESC heap_desc = {
            65536, {.Type = D3D12_HEAP_TYPE_DEFAULT}, 0, D3D12_HEAP_FLAG_ALLOW_ONLY_NON_RT_DS_TEXTURES};
    static _Alignas(4096) char host_memory[D3D12_DEFAULT_RESOURCE_PLACEMENT_ALIGNMENT];
    const D3D12_SHADER_CACHE_SESSION_DESC session_desc = {.Identifier.Data1 = 1};
    const D3D12_RESOURCE_DESC desc = texture_desc(0);
    ID3D12ShaderCacheSession *session;
    ID3D12Resource *placed;
    UINT value = 0, size = sizeof(value);
    ID3D12Heap *heap;

    MAKE(ID3D12Heap, &heap, CreateHeap, &heap_desc);
    MAKE(ID3D12Resource, &placed, CreatePlacedResource, heap, 0, &desc, STATE(COMMON), NULL);
    TRY(ID3D12Resource_SetName(placed, L"Placed"));
    TRY(ID3D12Heap_SetPrivateDataInterface(heap, &IID_IUnknown, NULL));
    TRY(keep(scene,
            ID3D12Device13_OpenExistingHeapFromAddress1(
                    (ID3D12Device13 *)scene->device, host_memory, sizeof(host_memory), &IID_ID3D12Heap, (void **)&heap),
            &heap));

    MAKE(ID3D12ShaderCacheSession, &session, CreateShaderCacheSession, &session_desc);
    TRY(ID3D12ShaderCacheSession_StoreValue(session, "key", 3, &(UINT){77}, sizeof(UINT)));
    TRY(ID3D12ShaderCacheSession_FindValue(session, "key", 3, &value, &size));
    return value == 77 ? S_OK : WRONG_RESULT;
}

/* The direct queue is parked until the other one signals. */
HRESULT copy_between_queues(struct scene *scene)
{
    ID3D12Resource *upload, *texture, *readback;
    D3D12_TEXTURE_COPY_LOCATION from, to;
    ID3D12CommandQueue *other;

    TRY(begin(scene));
    MAKE(ID3D12CommandQueue, &other, CreateCommandQueue,
            &(D3D12_COMMAND_QUEUE_DESC){.Type = D3D12_COMMAND_LIST_TYPE_COPY});
    TRY(make_upload(scene, &(uint32_t){0x01020304}, sizeof(uint32_t), &upload));
    TRY(make_texture(scene, 0, STATE(COPY_DEST), &texture));
    TRY(make_buffer(scene, D3D12_HEAP_TYPE_READBACK, &readback));

    from = footprint_in(upload);
    to = footprint_in(readback);
    LIST(CopyTextureRegion, &(D3D12_TEXTURE_COPY_LOCATION){.pResource = texture}, 0, 0, 0, &from, NULL);
    transition(scene, texture, STATE(COPY_DEST), STATE(COPY_SOURCE));
    LIST(CopyTextureRegion, &to, 0, 0, 0, &(D3D12_TEXTURE_COPY_LOCATION){.pResource = texture}, NULL);

    TRY(ID3D12CommandQueue_Wait(scene->queue, scene->fence, ++scene->fence_value));
    TRY(execute(scene));
    TRY(ID3D12CommandQueue_Signal(other, scene->fence, scene->fence_value));
    return expect_word(scene, readback, 0, 0x01020304);
}

static HRESULT make_signature(struct scene *scene, ID3D12RootSignature **signature)
{
    MAKE(ID3D12RootSignature, signature, CreateRootSignature, 0, signature_code.pShaderBytecode,
            signature_code.BytecodeLength);
    return S_OK;
}

/* Clears a buffer through a view, and adds to it from a bundle and then indirectly. */
HRESULT dispatch(struct scene *scene)
{
    const D3D12_UNORDERED_ACCESS_VIEW_DESC view = {
            DXGI_FORMAT_R32_UINT, D3D12_UAV_DIMENSION_BUFFER, .Buffer.NumElements = 1};
    const D3D12_INDIRECT_ARGUMENT_DESC argument = {.Type = D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH};
    const D3D12_RESOURCE_BARRIER uav_barrier = {.Type = D3D12_RESOURCE_BARRIER_TYPE_UAV};
    D3D12_COMPUTE_PIPELINE_STATE_DESC desc = {.CS = compute_shader};
    ID3D12Resource *buffer, *groups, *readback;
    ID3D12DescriptorHeap *staging, *heap;
    D3D12_GPU_DESCRIPTOR_HANDLE table;
    ID3D12CommandAllocator *allocator;
    ID3D12GraphicsCommandList *bundle;
    ID3D12CommandSignature *commands;
    ID3D12PipelineState *pipeline;

    TRY(begin(scene));
    TRY(make_signature(scene, &desc.pRootSignature));
    MAKE(ID3D12PipelineState, &pipeline, CreateComputePipelineState, &desc);
    MAKE(ID3D12CommandSignature, &commands, CreateCommandSignature,
            (&(D3D12_COMMAND_SIGNATURE_DESC){12, 1, &argument, 0}), NULL);
    TRY(make_buffer(scene, D3D12_HEAP_TYPE_DEFAULT, &buffer));
    TRY(make_buffer(scene, D3D12_HEAP_TYPE_READBACK, &readback));
    TRY(make_upload(scene, (uint32_t[]){1, 1, 1}, 3 * sizeof(uint32_t), &groups));
    TRY(make_heap(scene, D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, false, &staging));
    TRY(make_heap(scene, D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, true, &heap));
    ID3D12Device_CreateUnorderedAccessView(scene->device, buffer, NULL, &view, handle_at(scene, staging, 0));
    ID3D12Device_CopyDescriptorsSimple(scene->device, 1, handle_at(scene, heap, 1), handle_at(scene, staging, 0), 0);
    table = ID3D12DescriptorHeap_GetGPUDescriptorHandleForHeapStart(heap);

    MAKE(ID3D12CommandAllocator, &allocator, CreateCommandAllocator, D3D12_COMMAND_LIST_TYPE_BUNDLE);
    MAKE(ID3D12GraphicsCommandList, &bundle, CreateCommandList, 0, D3D12_COMMAND_LIST_TYPE_BUNDLE, allocator, pipeline);
    ID3D12GraphicsCommandList_SetComputeRoot32BitConstant(bundle, 2, 10, 0);
    ID3D12GraphicsCommandList_Dispatch(bundle, 1, 1, 1);
    TRY(ID3D12GraphicsCommandList_Close(bundle));

    LIST(SetDescriptorHeaps, 1, &heap);
    LIST(SetComputeRootSignature, desc.pRootSignature);
    LIST(SetComputeRootDescriptorTable, 0, table);
    transition(scene, buffer, STATE(COPY_DEST), STATE(UNORDERED_ACCESS));
    LIST(ClearUnorderedAccessViewUint, table, handle_at(scene, staging, 0), buffer, (UINT[4]){3}, 0, NULL);
    LIST(ResourceBarrier, 1, &uav_barrier);
    LIST(ExecuteBundle, bundle);
    LIST(ResourceBarrier, 1, &uav_barrier);
    LIST(ExecuteIndirect, commands, 1, groups, 0, groups, 0);
    transition(scene, buffer, STATE(UNORDERED_ACCESS), STATE(COPY_SOURCE));
    LIST(CopyResource, readback, buffer);
    TRY(execute(scene));
    return expect_word(scene, readback, 0, 23);
}

struct copy_command
{
    D3D12_GPU_VIRTUAL_ADDRESS constants;
    D3D12_DISPATCH_ARGUMENTS groups;
};

/* An indirect command changes a root CBV. A list that runs out of memory is recorded again, with the same objects. */
HRESULT generate_commands(struct scene *scene)
{
    const D3D12_INDIRECT_ARGUMENT_DESC arguments[] = {{.Type = D3D12_INDIRECT_ARGUMENT_TYPE_CONSTANT_BUFFER_VIEW},
            {.Type = D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH}};
    D3D12_COMPUTE_PIPELINE_STATE_DESC desc = {.CS = copying_shader};
    ID3D12Resource *constants, *commands, *buffer, *readback;
    ID3D12CommandSignature *signature;
    ID3D12PipelineState *pipeline;
    HRESULT hr = E_OUTOFMEMORY;

    TRY(begin(scene));
    MAKE(ID3D12RootSignature, &desc.pRootSignature, CreateRootSignature, 0, desc.CS.pShaderBytecode,
            desc.CS.BytecodeLength);
    MAKE(ID3D12PipelineState, &pipeline, CreateComputePipelineState, &desc);
    MAKE(ID3D12CommandSignature, &signature, CreateCommandSignature,
            (&(D3D12_COMMAND_SIGNATURE_DESC){sizeof(struct copy_command), ARRAY_SIZE(arguments), arguments, 0}),
            desc.pRootSignature);
    TRY(make_buffer(scene, D3D12_HEAP_TYPE_DEFAULT, &buffer));
    TRY(make_buffer(scene, D3D12_HEAP_TYPE_READBACK, &readback));
    TRY(make_upload(scene, &(uint32_t){41}, sizeof(uint32_t), &constants));
    TRY(make_upload(scene, &(struct copy_command){ID3D12Resource_GetGPUVirtualAddress(constants), {1, 1, 1}},
            sizeof(struct copy_command), &commands));

    for (unsigned int attempt = 0; attempt < 2 && hr == E_OUTOFMEMORY; ++attempt)
    {
        if (attempt)
            TRY(open_new_list(scene));
        LIST(SetComputeRootSignature, desc.pRootSignature);
        LIST(SetPipelineState, pipeline);
        LIST(SetComputeRootUnorderedAccessView, 1, ID3D12Resource_GetGPUVirtualAddress(buffer));
        transition(scene, buffer, STATE(COPY_DEST), STATE(UNORDERED_ACCESS));
        LIST(ExecuteIndirect, signature, 1, commands, 0, NULL, 0);
        transition(scene, buffer, STATE(UNORDERED_ACCESS), STATE(COPY_SOURCE));
        LIST(CopyResource, readback, buffer);
        hr = execute(scene);
    }
    TRY(hr == E_OUTOFMEMORY ? WRONG_RESULT : hr);
    return expect_word(scene, readback, 0, 41);
}

static HRESULT bind_painter(struct scene *scene, ID3D12Resource *texture, bool tests_depth)
{
    const D3D12_SAMPLER_DESC sampler = {.AddressU = D3D12_TEXTURE_ADDRESS_MODE_WRAP,
            .AddressV = D3D12_TEXTURE_ADDRESS_MODE_WRAP,
            .AddressW = D3D12_TEXTURE_ADDRESS_MODE_WRAP};
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = {
            .VS = vertex_shader,
            .PS = pixel_shader,
            .BlendState.RenderTarget[0].RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL,
            .SampleMask = UINT32_MAX,
            .RasterizerState = {D3D12_FILL_MODE_SOLID, .CullMode = D3D12_CULL_MODE_NONE},
            .DepthStencilState = {tests_depth, .DepthFunc = D3D12_COMPARISON_FUNC_ALWAYS},
            .PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
            .NumRenderTargets = 1,
            .RTVFormats = {COLOR},
            .SampleDesc.Count = 1,
    };
    ID3D12DescriptorHeap *heaps[2];
    ID3D12PipelineState *pipeline;

    TRY(make_signature(scene, &desc.pRootSignature));
    MAKE(ID3D12PipelineState, &pipeline, CreateGraphicsPipelineState, &desc);
    TRY(make_heap(scene, D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, true, &heaps[0]));
    TRY(make_heap(scene, D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER, true, &heaps[1]));
    ID3D12Device_CreateShaderResourceView(scene->device, texture, NULL, handle_at(scene, heaps[0], 0));
    ID3D12Device_CreateSampler(scene->device, &sampler, handle_at(scene, heaps[1], 0));

    LIST(SetDescriptorHeaps, ARRAY_SIZE(heaps), heaps);
    LIST(SetGraphicsRootSignature, desc.pRootSignature);
    LIST(SetPipelineState, pipeline);
    for (UINT i = 0; i < ARRAY_SIZE(heaps); ++i)
        LIST(SetGraphicsRootDescriptorTable, i, ID3D12DescriptorHeap_GetGPUDescriptorHandleForHeapStart(heaps[i]));
    LIST(IASetPrimitiveTopology, D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    LIST(RSSetViewports, 1, (&(D3D12_VIEWPORT){0, 0, 1, 1, 0, 1}));
    LIST(RSSetScissorRects, 1, (&(D3D12_RECT){0, 0, 1, 1}));
    return S_OK;
}

/* Clears one texture, and draws it into another inside a query. */
static HRESULT draw_texture(struct scene *scene, bool tests_depth)
{
    const D3D12_QUERY_TYPE query = D3D12_QUERY_TYPE_OCCLUSION;
    ID3D12Resource *textures[2], *readback;
    D3D12_CPU_DESCRIPTOR_HANDLE target;
    D3D12_TEXTURE_COPY_LOCATION to;
    ID3D12DescriptorHeap *targets;
    ID3D12QueryHeap *queries;

    TRY(begin(scene));
    TRY(make_buffer(scene, D3D12_HEAP_TYPE_READBACK, &readback));
    MAKE(ID3D12QueryHeap, &queries, CreateQueryHeap, &(D3D12_QUERY_HEAP_DESC){.Count = 1});
    TRY(make_heap(scene, D3D12_DESCRIPTOR_HEAP_TYPE_RTV, false, &targets));
    for (UINT i = 0; i < ARRAY_SIZE(textures); ++i)
    {
        TRY(make_texture(scene, D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET, STATE(RENDER_TARGET), &textures[i]));
        ID3D12Device_CreateRenderTargetView(scene->device, textures[i], NULL, target = handle_at(scene, targets, i));
    }
    TRY(bind_painter(scene, textures[0], tests_depth));

    LIST(ClearRenderTargetView, handle_at(scene, targets, 0), (float[]){1, 1, 0, 0}, 0, NULL);
    transition(scene, textures[0], STATE(RENDER_TARGET), STATE(PIXEL_SHADER_RESOURCE));
    LIST(OMSetRenderTargets, 1, &target, FALSE, NULL);
    LIST(BeginQuery, queries, query, 0);
    LIST(DrawInstanced, 3, 1, 0, 0);
    LIST(EndQuery, queries, query, 0);
    LIST(ResolveQueryData, queries, query, 0, 1, readback, 8);
    transition(scene, textures[1], STATE(RENDER_TARGET), STATE(COPY_SOURCE));
    to = footprint_in(readback);
    LIST(CopyTextureRegion, &to, 0, 0, 0, &(D3D12_TEXTURE_COPY_LOCATION){.pResource = textures[1]}, NULL);
    TRY(execute(scene));
    TRY(expect_word(scene, readback, 0, 0xffff0000));
    return expect_word(scene, readback, 2, 1);
}

HRESULT draw(struct scene *scene)
{
    return draw_texture(scene, false);
}

/* A state that tests depth without a format is linked from libraries, where the driver has those. */
HRESULT draw_linked(struct scene *scene)
{
    return draw_texture(scene, true);
}

HRESULT store_pipelines(struct scene *scene)
{
    static char stored[65536];
    D3D12_COMPUTE_PIPELINE_STATE_DESC desc = {.CS = compute_shader};
    ID3D12PipelineLibrary *library;
    ID3D12PipelineState *pipeline;
    ID3DBlob *blob;
    size_t size;

    TRY(make_signature(scene, &desc.pRootSignature));
    MAKE(ID3D12PipelineState, &pipeline, CreateComputePipelineState, &desc);
    TRY(keep(scene, ID3D12PipelineState_GetCachedBlob(pipeline, &blob), &blob));
    MAKE(ID3D12PipelineLibrary, &library, CreatePipelineLibrary, NULL, 0);
    TRY(ID3D12PipelineLibrary_StorePipeline(library, L"Adder", pipeline));
    size = ID3D12PipelineLibrary_GetSerializedSize(library);
    TRY(ID3D12PipelineLibrary_Serialize(library, stored, MIN(size, sizeof(stored))));

    MAKE(ID3D12PipelineLibrary, &library, CreatePipelineLibrary, stored, size);
    return keep(scene,
            ID3D12PipelineLibrary_LoadComputePipeline(
                    library, L"Adder", &desc, &IID_ID3D12PipelineState, (void **)&pipeline),
            &pipeline);
}

static HRESULT map_first_tile(struct scene *scene, const D3D12_RESOURCE_DESC *desc, ID3D12Resource **resource)
{
    const D3D12_HEAP_DESC heap_desc = {
            D3D12_TILED_RESOURCE_TILE_SIZE_IN_BYTES, {.Type = D3D12_HEAP_TYPE_DEFAULT}, 0, 0};
    const D3D12_TILE_REGION_SIZE one_tile = {.NumTiles = 1};
    ID3D12Heap *heap;

    MAKE(ID3D12Heap, &heap, CreateHeap, &heap_desc);
    MAKE(ID3D12Resource, resource, CreateReservedResource, desc, STATE(COMMON), NULL);
    ID3D12CommandQueue_UpdateTileMappings(scene->queue, *resource, 1, &(D3D12_TILED_RESOURCE_COORDINATE){0}, &one_tile,
            heap, 1, NULL, &(UINT){0}, NULL, 0);
    return S_OK;
}

/* A word passes through a reserved buffer, a second one that gets the first's mapping, and a reserved texture. */
HRESULT map_tiles(struct scene *scene)
{
    const D3D12_RESOURCE_DESC buffer_desc = {D3D12_RESOURCE_DIMENSION_BUFFER, 0,
            D3D12_TILED_RESOURCE_TILE_SIZE_IN_BYTES, 1, 1, 1, 0, {1, 0}, D3D12_TEXTURE_LAYOUT_ROW_MAJOR, 0};
    const D3D12_RESOURCE_DESC image_desc = {D3D12_RESOURCE_DIMENSION_TEXTURE2D, 0, 128, 128, 1, 1, COLOR, {1, 0},
            D3D12_TEXTURE_LAYOUT_64KB_UNDEFINED_SWIZZLE, 0};
    const D3D12_TILE_REGION_SIZE one_tile = {.NumTiles = 1};
    const D3D12_TILED_RESOURCE_COORDINATE first = {0};
    ID3D12Resource *upload, *buffer, *alias, *texture, *readback;
    D3D12_TEXTURE_COPY_LOCATION to;

    TRY(begin(scene));
    TRY(make_upload(scene, &(uint32_t){0x05060708}, sizeof(uint32_t), &upload));
    TRY(make_buffer(scene, D3D12_HEAP_TYPE_READBACK, &readback));
    TRY(map_first_tile(scene, &buffer_desc, &buffer));
    TRY(map_first_tile(scene, &image_desc, &texture));
    MAKE(ID3D12Resource, &alias, CreateReservedResource, &buffer_desc, STATE(COMMON), NULL);
    ID3D12CommandQueue_CopyTileMappings(scene->queue, alias, &first, buffer, &first, &one_tile, 0);

    LIST(CopyBufferRegion, buffer, 0, upload, 0, sizeof(uint32_t));
    LIST(ResourceBarrier, 1,
            (&(D3D12_RESOURCE_BARRIER){D3D12_RESOURCE_BARRIER_TYPE_ALIASING, .Aliasing = {buffer, alias}}));
    LIST(CopyTiles, texture, &first, &one_tile, alias, 0,
            D3D12_TILE_COPY_FLAG_LINEAR_BUFFER_TO_SWIZZLED_TILED_RESOURCE);
    transition(scene, texture, STATE(COPY_DEST), STATE(COPY_SOURCE));
    to = footprint_in(readback);
    LIST(CopyTextureRegion, &to, 0, 0, 0, &(D3D12_TEXTURE_COPY_LOCATION){.pResource = texture},
            (&(D3D12_BOX){0, 0, 0, 1, 1, 1}));
    TRY(execute(scene));
    return expect_word(scene, readback, 0, 0x05060708);
}
