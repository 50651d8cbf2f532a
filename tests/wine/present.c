/* A Windows program that compiles HLSL, draws and presents, on whichever DLLs Wine gives it. It must be told which
 * module it should find the runtime in, by EXPECTED_RUNTIME. */

#include "wine/windows_test.h"

#include <d3d12.h>
#include <d3dcompiler.h>
#include <dxgi1_4.h>
#include <stdlib.h>
#include <string.h>

#define SIZE 128
#define FORMAT DXGI_FORMAT_R8G8B8A8_UNORM
#define BUFFER_COUNT 2
#define BACKGROUND 0xffff0000
#define TIMEOUT_MILLISECONDS 30000

/* A triangle over the top left corner, in a colour from a root constant. */
static const char source[] = "uint colour;\n"
                             "float4 vs(uint id : SV_VertexID) : SV_Position\n"
                             "{\n"
                             "    return float4(id == 1 ? 0.5 : -1, id == 2 ? -0.5 : 1, 0, 1);\n"
                             "}\n"
                             "float4 ps() : SV_Target\n"
                             "{\n"
                             "    return ((colour >> uint4(0, 8, 16, 24)) & 0xff) / 255.0;\n"
                             "}\n";

struct scene
{
    HWND window;
    ID3D12Device *device;
    ID3D12CommandQueue *queue;
    IDXGISwapChain3 *swap_chain;
    ID3D12RootSignature *root_signature;
    ID3D12PipelineState *pipeline;
    ID3D12CommandAllocator *allocator;
    ID3D12GraphicsCommandList *list;
    ID3D12DescriptorHeap *target_heap;
    ID3D12Resource *readback;
    ID3D12Fence *fence;
    UINT64 fence_value;
    HANDLE event;
};

static ID3DBlob *compile(const char *entry_point, const char *profile)
{
    ID3DBlob *code, *messages = NULL;
    HRESULT hr = D3DCompile(source, strlen(source), "scene", NULL, NULL, entry_point, profile, 0, 0, &code, &messages);

    REQUIRE(hr == S_OK, "%#lx: %s", hr, messages ? (const char *)ID3D10Blob_GetBufferPointer(messages) : "");
    return code;
}

static void create_pipeline(struct scene *scene)
{
    static const D3D12_ROOT_PARAMETER constant = {D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS, .Constants = {0, 0, 1}};
    static const D3D12_ROOT_SIGNATURE_DESC layout = {.NumParameters = 1, .pParameters = &constant};
    ID3DBlob *vertex = compile("vs", "vs_5_0"), *pixel = compile("ps", "ps_5_0"), *serialized;
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = {
            .VS = {ID3D10Blob_GetBufferPointer(vertex), ID3D10Blob_GetBufferSize(vertex)},
            .PS = {ID3D10Blob_GetBufferPointer(pixel), ID3D10Blob_GetBufferSize(pixel)},
            .BlendState.RenderTarget[0].RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL,
            .SampleMask = ~0u,
            .RasterizerState = {.FillMode = D3D12_FILL_MODE_SOLID, .CullMode = D3D12_CULL_MODE_NONE},
            .PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
            .NumRenderTargets = 1,
            .RTVFormats = {FORMAT},
            .SampleDesc.Count = 1,
    };

    REQUIRE_OK(D3D12SerializeRootSignature(&layout, D3D_ROOT_SIGNATURE_VERSION_1_0, &serialized, NULL));
    REQUIRE_OK(ID3D12Device_CreateRootSignature(scene->device, 0, ID3D10Blob_GetBufferPointer(serialized),
            ID3D10Blob_GetBufferSize(serialized), &IID_ID3D12RootSignature, (void **)&scene->root_signature));
    desc.pRootSignature = scene->root_signature;
    REQUIRE_OK(ID3D12Device_CreateGraphicsPipelineState(
            scene->device, &desc, &IID_ID3D12PipelineState, (void **)&scene->pipeline));
    RELEASE(serialized);
    RELEASE(pixel);
    RELEASE(vertex);
}

static void create_swap_chain(struct scene *scene)
{
    static const DXGI_SWAP_CHAIN_DESC1 desc = {
            .Width = SIZE,
            .Height = SIZE,
            .Format = FORMAT,
            .SampleDesc.Count = 1,
            .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
            .BufferCount = BUFFER_COUNT,
            .SwapEffect = DXGI_SWAP_EFFECT_FLIP_DISCARD,
    };
    const WNDCLASSA class = {.lpfnWndProc = DefWindowProcA, .lpszClassName = "present"};
    static const D3D12_COMMAND_QUEUE_DESC queue_desc;
    IDXGISwapChain1 *swap_chain;
    IDXGIFactory4 *factory;
    IDXGIAdapter1 *adapter;

    RegisterClassA(&class);
    REQUIRE(scene->window = CreateWindowA(
                    "present", "present", WS_POPUP | WS_VISIBLE, 0, 0, SIZE, SIZE, NULL, NULL, NULL, NULL));

    REQUIRE_OK(CreateDXGIFactory1(&IID_IDXGIFactory4, (void **)&factory));
    REQUIRE_OK(IDXGIFactory4_EnumAdapters1(factory, 0, &adapter));
    REQUIRE_OK(
            D3D12CreateDevice((IUnknown *)adapter, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, (void **)&scene->device));
    REQUIRE_OK(ID3D12Device_CreateCommandQueue(
            scene->device, &queue_desc, &IID_ID3D12CommandQueue, (void **)&scene->queue));
    REQUIRE_OK(IDXGIFactory4_CreateSwapChainForHwnd(
            factory, (IUnknown *)scene->queue, scene->window, &desc, NULL, NULL, &swap_chain));
    REQUIRE_OK(IDXGISwapChain1_QueryInterface(swap_chain, &IID_IDXGISwapChain3, (void **)&scene->swap_chain));
    RELEASE(swap_chain);
    RELEASE(adapter);
    RELEASE(factory);
}

static void create_frame_objects(struct scene *scene)
{
    static const D3D12_DESCRIPTOR_HEAP_DESC heap_desc = {.Type = D3D12_DESCRIPTOR_HEAP_TYPE_RTV, .NumDescriptors = 1};
    static const D3D12_HEAP_PROPERTIES readback_heap = {.Type = D3D12_HEAP_TYPE_READBACK};
    static const D3D12_RESOURCE_DESC buffer_desc = {D3D12_RESOURCE_DIMENSION_BUFFER, 0, sizeof(uint32_t[SIZE][SIZE]), 1,
            1, 1, DXGI_FORMAT_UNKNOWN, {1, 0}, D3D12_TEXTURE_LAYOUT_ROW_MAJOR, 0};
    ID3D12Device *device = scene->device;

    REQUIRE_OK(ID3D12Device_CreateCommandAllocator(
            device, D3D12_COMMAND_LIST_TYPE_DIRECT, &IID_ID3D12CommandAllocator, (void **)&scene->allocator));
    REQUIRE_OK(ID3D12Device_CreateCommandList(device, 0, D3D12_COMMAND_LIST_TYPE_DIRECT, scene->allocator, NULL,
            &IID_ID3D12GraphicsCommandList, (void **)&scene->list));
    REQUIRE_OK(ID3D12GraphicsCommandList_Close(scene->list));
    REQUIRE_OK(ID3D12Device_CreateDescriptorHeap(
            device, &heap_desc, &IID_ID3D12DescriptorHeap, (void **)&scene->target_heap));
    REQUIRE_OK(ID3D12Device_CreateCommittedResource(device, &readback_heap, 0, &buffer_desc,
            D3D12_RESOURCE_STATE_COPY_DEST, NULL, &IID_ID3D12Resource, (void **)&scene->readback));
    REQUIRE_OK(ID3D12Device_CreateFence(device, 0, 0, &IID_ID3D12Fence, (void **)&scene->fence));
    REQUIRE(scene->event = CreateEventA(NULL, FALSE, FALSE, NULL));
}

static void transition(
        ID3D12GraphicsCommandList *list, ID3D12Resource *resource, D3D12_RESOURCE_STATES from, D3D12_RESOURCE_STATES to)
{
    const D3D12_RESOURCE_BARRIER barrier = {.Transition = {resource, 0, from, to}};

    ID3D12GraphicsCommandList_ResourceBarrier(list, 1, &barrier);
}

static void record_frame(const struct scene *scene, ID3D12Resource *buffer, uint32_t colour)
{
    static const D3D12_VIEWPORT viewport = {0, 0, SIZE, SIZE, 0, 1};
    static const D3D12_RECT scissor = {0, 0, SIZE, SIZE};
    static const float blue[] = {0, 0, 1, 1};
    D3D12_CPU_DESCRIPTOR_HANDLE target = ID3D12DescriptorHeap_GetCPUDescriptorHandleForHeapStart(scene->target_heap);
    const D3D12_TEXTURE_COPY_LOCATION from = {.pResource = buffer};
    const D3D12_TEXTURE_COPY_LOCATION to = {scene->readback, D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT,
            .PlacedFootprint.Footprint = {FORMAT, SIZE, SIZE, 1, sizeof(uint32_t[SIZE])}};
    ID3D12GraphicsCommandList *list = scene->list;

    ID3D12Device_CreateRenderTargetView(scene->device, buffer, NULL, target);
    REQUIRE_OK(ID3D12CommandAllocator_Reset(scene->allocator));
    REQUIRE_OK(ID3D12GraphicsCommandList_Reset(list, scene->allocator, scene->pipeline));
    transition(list, buffer, D3D12_RESOURCE_STATE_PRESENT, D3D12_RESOURCE_STATE_RENDER_TARGET);
    ID3D12GraphicsCommandList_ClearRenderTargetView(list, target, blue, 0, NULL);
    ID3D12GraphicsCommandList_OMSetRenderTargets(list, 1, &target, FALSE, NULL);
    ID3D12GraphicsCommandList_RSSetViewports(list, 1, &viewport);
    ID3D12GraphicsCommandList_RSSetScissorRects(list, 1, &scissor);
    ID3D12GraphicsCommandList_SetGraphicsRootSignature(list, scene->root_signature);
    ID3D12GraphicsCommandList_SetGraphicsRoot32BitConstant(list, 0, colour, 0);
    ID3D12GraphicsCommandList_IASetPrimitiveTopology(list, D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    ID3D12GraphicsCommandList_DrawInstanced(list, 3, 1, 0, 0);
    transition(list, buffer, D3D12_RESOURCE_STATE_RENDER_TARGET, D3D12_RESOURCE_STATE_COPY_SOURCE);
    ID3D12GraphicsCommandList_CopyTextureRegion(list, &to, 0, 0, 0, &from, NULL);
    transition(list, buffer, D3D12_RESOURCE_STATE_COPY_SOURCE, D3D12_RESOURCE_STATE_PRESENT);
    REQUIRE_OK(ID3D12GraphicsCommandList_Close(list));
}

static void wait_for_queue(struct scene *scene)
{
    REQUIRE_OK(ID3D12CommandQueue_Signal(scene->queue, scene->fence, ++scene->fence_value));
    REQUIRE_OK(ID3D12Fence_SetEventOnCompletion(scene->fence, scene->fence_value, scene->event));
    REQUIRE(WaitForSingleObject(scene->event, TIMEOUT_MILLISECONDS) == WAIT_OBJECT_0);
}

/* Nothing tells when a frame has reached the screen, so this waits for the pixel. A COLORREF has no alpha. */
static void check_screen(int x, int y, uint32_t colour)
{
    ULONGLONG deadline = GetTickCount64() + TIMEOUT_MILLISECONDS;
    COLORREF expected = colour & 0xffffff;
    HDC screen = GetDC(NULL);
    MSG message;

    while (GetPixel(screen, x, y) != expected && GetTickCount64() < deadline)
    {
        while (PeekMessageA(&message, NULL, 0, 0, PM_REMOVE))
            DispatchMessageA(&message);
        Sleep(10);
    }
    REQUIRE(CHECK_EQ(GetPixel(screen, x, y), expected, "on the screen at %d, %d", x, y));
    ReleaseDC(NULL, screen);
}

static void show_frame(struct scene *scene, UINT index, uint32_t colour)
{
    const uint32_t(*pixels)[SIZE];
    ID3D12Resource *buffer;

    CHECK_EQ(IDXGISwapChain3_GetCurrentBackBufferIndex(scene->swap_chain), index);
    REQUIRE_OK(IDXGISwapChain3_GetBuffer(scene->swap_chain, index, &IID_ID3D12Resource, (void **)&buffer));
    record_frame(scene, buffer, colour);
    ID3D12CommandQueue_ExecuteCommandLists(scene->queue, 1, (ID3D12CommandList **)&scene->list);
    REQUIRE_OK(IDXGISwapChain3_Present(scene->swap_chain, 1, 0));
    wait_for_queue(scene);
    RELEASE(buffer);

    REQUIRE_OK(ID3D12Resource_Map(scene->readback, 0, NULL, (void **)&pixels));
    CHECK_EQ(pixels[10][10], colour);
    CHECK_EQ(pixels[10][SIZE - 10], BACKGROUND);
    CHECK_EQ(pixels[SIZE - 10][10], BACKGROUND);
    ID3D12Resource_Unmap(scene->readback, 0, NULL);

    check_screen(10, 10, colour);
    check_screen(10, SIZE - 10, BACKGROUND);
}

static void check_runtime(const ID3D12Device *device)
{
    const char *expected = getenv("EXPECTED_RUNTIME");
    MEMORY_BASIC_INFORMATION memory;

    REQUIRE(expected);
    REQUIRE(VirtualQuery(device->lpVtbl, &memory, sizeof(memory)));
    CHECK(memory.AllocationBase == GetModuleHandleA(expected), "for %s", expected);
}

TEST(frames_reach_the_screen)
{
    static const uint32_t colours[] = {0xff0080ff, 0xff20ff40, 0xffc000c0, 0xff102030, 0xffffffff};
    struct scene scene = {0};

    create_swap_chain(&scene);
    check_runtime(scene.device);
    create_pipeline(&scene);
    create_frame_objects(&scene);

    for (UINT frame = 0; frame < ARRAYSIZE(colours); ++frame)
        show_frame(&scene, frame % BUFFER_COUNT, colours[frame]);

    CloseHandle(scene.event);
    RELEASE(scene.fence);
    RELEASE(scene.readback);
    RELEASE(scene.target_heap);
    RELEASE(scene.list);
    RELEASE(scene.allocator);
    RELEASE(scene.pipeline);
    RELEASE(scene.root_signature);
    CHECK_EQ(RELEASE(scene.swap_chain), 0);
    RELEASE(scene.queue);
    CHECK_EQ(RELEASE(scene.device), 0);
    DestroyWindow(scene.window);
}
