/* Loads a library, and makes a device and a scene with it. */

#define INITGUID
#include "scene.h"

#include <dlfcn.h>
#include <err.h>

#define FORMAT DXGI_FORMAT_R8G8B8A8_UNORM
#define CONSTANTS "RootConstants(num32BitConstants = 4, b0)"
#define SAMPLER "StaticSampler(s0, filter = FILTER_MIN_MAG_MIP_LINEAR)"

typedef HRESULT(WINAPI *create_device_function)(IUnknown *adapter, D3D_FEATURE_LEVEL level, REFIID iid, void **out);

const bool subject_takes_spirv = false;
struct scene scene;

/* All that the scene is made of, in the order of making. */
static IUnknown *kept[TEXTURE_COUNT + 2 * THREAD_COUNT + 32];
static size_t kept_count;

static void *keep(void *object)
{
    return kept[kept_count++] = object;
}

/* Calls a method of the device that makes an object, and keeps that. */
#define CREATE(object, type, method, ...) \
    (MUST(ID3D12Device_##method(scene.device, __VA_ARGS__, &IID_##type, (void **)&(object))), keep(object))

void must(HRESULT hr, const char *call)
{
    if (FAILED(hr))
        errx(EXIT_FAILURE, "%s failed with %#x", call, (unsigned int)hr);
}

static D3D12_SHADER_BYTECODE bytecode(struct vkd3d_shader_code code)
{
    return (D3D12_SHADER_BYTECODE){code.code, code.size};
}

ID3D12PipelineState *scene_create_pipeline(ID3D12RootSignature *root_signature, struct vkd3d_shader_code pixel_shader)
{
    const D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = {
            .pRootSignature = root_signature,
            .VS = bytecode(workload_shader(SHADER_VERTEX)),
            .PS = bytecode(pixel_shader),
            .BlendState.RenderTarget[0].RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL,
            .SampleMask = UINT32_MAX,
            .RasterizerState = {D3D12_FILL_MODE_SOLID, D3D12_CULL_MODE_NONE, .DepthClipEnable = TRUE},
            .PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
            .NumRenderTargets = 1,
            .RTVFormats = {FORMAT},
            .SampleDesc.Count = 1,
    };
    ID3D12PipelineState *pipeline;

    MUST(ID3D12Device_CreateGraphicsPipelineState(scene.device, &desc, &IID_ID3D12PipelineState, (void **)&pipeline));
    return pipeline;
}

static struct program create_program(const char *root_signature, enum workload_shader shader)
{
    struct vkd3d_shader_code code = workload_root_signature(root_signature);
    struct program program;

    CREATE(program.root_signature, ID3D12RootSignature, CreateRootSignature, 0, code.code, code.size);
    vkd3d_shader_free_shader_code(&code);
    if (shader == SHADER_COMPUTE)
        CREATE(program.pipeline, ID3D12PipelineState, CreateComputePipelineState,
                &(D3D12_COMPUTE_PIPELINE_STATE_DESC){program.root_signature, .CS = bytecode(workload_shader(shader))});
    else
        program.pipeline = keep(scene_create_pipeline(program.root_signature, workload_shader(shader)));
    return program;
}

static void create_programs(void)
{
    D3D12_FEATURE_DATA_D3D12_OPTIONS options;

    scene.plain = create_program("DescriptorTable(SRV(t0)), " CONSTANTS ", " SAMPLER, SHADER_PIXEL);
    scene.compute = create_program("DescriptorTable(UAV(u0, numDescriptors = 2)), " CONSTANTS, SHADER_COMPUTE);

    MUST(ID3D12Device_CheckFeatureSupport(scene.device, D3D12_FEATURE_D3D12_OPTIONS, &options, sizeof(options)));
    if (options.ResourceBindingTier > D3D12_RESOURCE_BINDING_TIER_1)
        scene.bindless = create_program("DescriptorTable(SRV(t0, space = 1, numDescriptors = 4096)), " CONSTANTS
                                        ", CBV(b1), " SAMPLER,
                SHADER_BINDLESS);
}

static ID3D12Resource *create_resource(
        D3D12_HEAP_TYPE heap_type, const D3D12_RESOURCE_DESC *desc, D3D12_RESOURCE_STATES state)
{
    ID3D12Resource *resource;

    MUST(ID3D12Device_CreateCommittedResource(scene.device, &(D3D12_HEAP_PROPERTIES){.Type = heap_type},
            D3D12_HEAP_FLAG_NONE, desc, state, NULL, &IID_ID3D12Resource, (void **)&resource));
    return resource;
}

ID3D12Resource *scene_create_buffer(D3D12_HEAP_TYPE heap_type, UINT64 size, D3D12_RESOURCE_FLAGS flags)
{
    static const D3D12_RESOURCE_STATES states[] = {
            [D3D12_HEAP_TYPE_DEFAULT] = D3D12_RESOURCE_STATE_COMMON,
            [D3D12_HEAP_TYPE_UPLOAD] = D3D12_RESOURCE_STATE_GENERIC_READ,
            [D3D12_HEAP_TYPE_READBACK] = D3D12_RESOURCE_STATE_COPY_DEST,
    };
    const D3D12_RESOURCE_DESC desc = {D3D12_RESOURCE_DIMENSION_BUFFER, 0, size, 1, 1, 1, DXGI_FORMAT_UNKNOWN, {1, 0},
            D3D12_TEXTURE_LAYOUT_ROW_MAJOR, flags};

    return create_resource(heap_type, &desc, states[heap_type]);
}

ID3D12Resource *scene_create_texture(UINT size, D3D12_RESOURCE_FLAGS flags, D3D12_RESOURCE_STATES state)
{
    const D3D12_RESOURCE_DESC desc = {D3D12_RESOURCE_DIMENSION_TEXTURE2D, 0, size, size, 1, 1, FORMAT, {1, 0},
            D3D12_TEXTURE_LAYOUT_UNKNOWN, flags};

    return create_resource(D3D12_HEAP_TYPE_DEFAULT, &desc, state);
}

static ID3D12DescriptorHeap *create_heap(D3D12_DESCRIPTOR_HEAP_TYPE type, UINT count, D3D12_DESCRIPTOR_HEAP_FLAGS flags,
        D3D12_CPU_DESCRIPTOR_HANDLE *start)
{
    ID3D12DescriptorHeap *heap;

    CREATE(heap, ID3D12DescriptorHeap, CreateDescriptorHeap, &(D3D12_DESCRIPTOR_HEAP_DESC){type, count, flags, 0});
    *start = ID3D12DescriptorHeap_GetCPUDescriptorHandleForHeapStart(heap);
    return heap;
}

void scene_write_texture_views(D3D12_CPU_DESCRIPTOR_HANDLE start)
{
    for (unsigned int i = 0; i < DESCRIPTOR_COUNT; ++i, start.ptr += scene.descriptor_size)
        ID3D12Device_CreateShaderResourceView(scene.device, scene.textures[i % TEXTURE_COUNT], NULL, start);
}

static void create_resources(void)
{
    for (unsigned int i = 0; i < TEXTURE_COUNT; ++i)
        scene.textures[i] = keep(scene_create_texture(TEXTURE_SIZE, 0, D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE));
    for (size_t i = 0; i < ARRAY_SIZE(scene.fields); ++i)
        scene.fields[i] = keep(scene_create_buffer(
                D3D12_HEAP_TYPE_DEFAULT, DISPATCH_BYTES, D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS));
    scene.upload = keep(scene_create_buffer(D3D12_HEAP_TYPE_UPLOAD, UPLOAD_BYTES, 0));
    scene.uploaded = keep(scene_create_buffer(D3D12_HEAP_TYPE_DEFAULT, UPLOAD_BYTES, 0));
    scene.readback = keep(scene_create_buffer(D3D12_HEAP_TYPE_READBACK, 2 * sizeof(UINT64), 0));
}

static void create_views(void)
{
    static const D3D12_UNORDERED_ACCESS_VIEW_DESC field = {
            .ViewDimension = D3D12_UAV_DIMENSION_BUFFER,
            .Buffer = {.NumElements = DISPATCH_BYTES / sizeof(float[4]), .StructureByteStride = sizeof(float[4])},
    };
    const D3D12_DESCRIPTOR_HEAP_TYPE type = D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV;
    ID3D12Resource *target = keep(scene_create_texture(
            TARGET_SIZE, D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET, D3D12_RESOURCE_STATE_RENDER_TARGET));

    create_heap(D3D12_DESCRIPTOR_HEAP_TYPE_RTV, 1, D3D12_DESCRIPTOR_HEAP_FLAG_NONE, &scene.target_view);
    ID3D12Device_CreateRenderTargetView(scene.device, target, NULL, scene.target_view);

    create_heap(type, DESCRIPTOR_COUNT, D3D12_DESCRIPTOR_HEAP_FLAG_NONE, &scene.staging_start);
    scene.visible_heap =
            create_heap(type, FIRST_UAV + 3, D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE, &scene.visible_start);
    scene.gpu_start = ID3D12DescriptorHeap_GetGPUDescriptorHandleForHeapStart(scene.visible_heap);
    scene.descriptor_size = ID3D12Device_GetDescriptorHandleIncrementSize(scene.device, type);
    scene_write_texture_views(scene.staging_start);
    scene_write_texture_views(scene.visible_start);
    for (unsigned int i = 0; i < 3; ++i)
        ID3D12Device_CreateUnorderedAccessView(
                scene.device, scene.fields[i % 2], NULL, &field, handle_at(scene.visible_start, FIRST_UAV + i));
}

void subject_open(const char *library)
{
    const D3D12_COMMAND_LIST_TYPE type = D3D12_COMMAND_LIST_TYPE_DIRECT;
    void *handle = dlopen(library, RTLD_NOW);
    create_device_function create;

    if (!handle || !(create = (create_device_function)dlsym(handle, "D3D12CreateDevice")))
        errx(EXIT_FAILURE, "%s", dlerror());
    MUST(create(NULL, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, (void **)&scene.device));
    keep(scene.device);

    CREATE(scene.queue, ID3D12CommandQueue, CreateCommandQueue, &(D3D12_COMMAND_QUEUE_DESC){.Type = type});
    CREATE(scene.fence, ID3D12Fence, CreateFence, 0, D3D12_FENCE_FLAG_NONE);
    CREATE(scene.timestamps, ID3D12QueryHeap, CreateQueryHeap,
            &(D3D12_QUERY_HEAP_DESC){D3D12_QUERY_HEAP_TYPE_TIMESTAMP, 2, 0});
    for (struct recorder *recorder = scene.recorders; recorder < scene.recorders + THREAD_COUNT; ++recorder)
    {
        CREATE(recorder->allocator, ID3D12CommandAllocator, CreateCommandAllocator, type);
        CREATE(recorder->list, ID3D12GraphicsCommandList, CreateCommandList, 0, type, recorder->allocator, NULL);
        MUST(ID3D12GraphicsCommandList_Close(recorder->list));
    }

    create_resources();
    create_views();
    create_programs();

    /* vkd3d prepares a target in the first list that names it, and some of the cases' lists never run. */
    CMD(scene_open_list(0), ClearRenderTargetView, scene.target_view, (float[4]){0}, 0, NULL);
    MUST(ID3D12GraphicsCommandList_Close(scene.recorders->list));
    scene_submit_and_wait();
}

void subject_close(void)
{
    MUST(ID3D12Device_GetDeviceRemovedReason(scene.device));
    while (kept_count)
        IUnknown_Release(kept[--kept_count]);
}

ID3D12GraphicsCommandList *scene_open_list(unsigned int thread)
{
    const struct recorder *recorder = &scene.recorders[thread];

    MUST(ID3D12CommandAllocator_Reset(recorder->allocator));
    MUST(CMD(recorder->list, Reset, recorder->allocator, NULL));
    return recorder->list;
}

void scene_bind(ID3D12GraphicsCommandList *list, const struct program *program)
{
    static const D3D12_VIEWPORT viewport = {0.0f, 0.0f, TARGET_SIZE, TARGET_SIZE, 0.0f, 1.0f};
    static const D3D12_RECT scissor = {0, 0, TARGET_SIZE, TARGET_SIZE};

    CMD(list, SetDescriptorHeaps, 1, &scene.visible_heap);
    CMD(list, SetGraphicsRootSignature, program->root_signature);
    CMD(list, SetPipelineState, program->pipeline);
    CMD(list, OMSetRenderTargets, 1, &scene.target_view, FALSE, NULL);
    CMD(list, RSSetViewports, 1, &viewport);
    CMD(list, RSSetScissorRects, 1, &scissor);
    CMD(list, IASetPrimitiveTopology, D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
}

void scene_submit_and_wait(void)
{
    ID3D12CommandQueue_ExecuteCommandLists(scene.queue, 1, (ID3D12CommandList **)&scene.recorders->list);
    MUST(ID3D12CommandQueue_Signal(scene.queue, scene.fence, ++scene.fence_value));
    MUST(ID3D12Fence_SetEventOnCompletion(scene.fence, scene.fence_value, NULL));
}
