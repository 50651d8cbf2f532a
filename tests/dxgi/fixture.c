/* The device that DXGI's tests share, and how they draw. */

#define INITGUID
#include "dxgi/fixture.h"

#include <dirent.h>
#include <unistd.h>

#define MAX_KEPT 64
#define PATIENCE_MILLISECONDS 20000

struct dxgi dxgi;

static ID3D12CommandAllocator *allocator;
static ID3D12GraphicsCommandList *list;
static ID3D12DescriptorHeap *views;
static ID3D12Fence *fence;
static UINT64 fence_value;

static IUnknown *kept[MAX_KEPT];
static unsigned int kept_count;

static char runtime_folder[] = "/tmp/vkd3d-test-XXXXXX";

ULONG release(void *object)
{
    return IUnknown_Release((IUnknown *)object);
}

/* The device must go before exit() destroys the validation layer. */
int main(int argc, char **argv)
{
    int status = test_main(argc, argv);
    void *const objects[] = {fence, views, list, allocator, dxgi.queue, dxgi.device, dxgi.factory};

    for (size_t i = 0; i < ARRAY_SIZE(objects); ++i)
    {
        if (objects[i])
            release(objects[i]);
    }
    return status;
}

static void remove_runtime_folder(void)
{
    rmdir(runtime_folder);
}

/* The Vulkan instance learns from the environment whether there can be a compositor. */
static void set_up(void)
{
    static const D3D12_DESCRIPTOR_HEAP_DESC heap = {.Type = D3D12_DESCRIPTOR_HEAP_TYPE_RTV, .NumDescriptors = 1};
    static const D3D12_COMMAND_QUEUE_DESC queue = {.Type = D3D12_COMMAND_LIST_TYPE_DIRECT};
    ID3D12Device *device;

    REQUIRE(mkdtemp(runtime_folder));
    atexit(remove_runtime_folder);
    setenv("XDG_RUNTIME_DIR", runtime_folder, true);
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    unsetenv("WAYLAND_SOCKET");

    REQUIRE(!CreateDXGIFactory1(&IID_IDXGIFactory7, (void **)&dxgi.factory));
    REQUIRE(!D3D12CreateDevice(NULL, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, (void **)&dxgi.device));
    device = dxgi.device;
    REQUIRE(!ID3D12Device_CreateCommandQueue(device, &queue, &IID_ID3D12CommandQueue, (void **)&dxgi.queue));
    REQUIRE(!ID3D12Device_CreateCommandAllocator(device, queue.Type, &IID_ID3D12CommandAllocator, (void **)&allocator));
    REQUIRE(!ID3D12Device_CreateCommandList(
            device, 0, queue.Type, allocator, NULL, &IID_ID3D12GraphicsCommandList, (void **)&list));
    REQUIRE(!ID3D12GraphicsCommandList_Close(list));
    REQUIRE(!ID3D12Device_CreateDescriptorHeap(device, &heap, &IID_ID3D12DescriptorHeap, (void **)&views));
    REQUIRE(!ID3D12Device_CreateFence(device, 0, 0, &IID_ID3D12Fence, (void **)&fence));
}

static ULONG reference_count(void *object)
{
    IUnknown_AddRef((IUnknown *)object);
    return release(object);
}

void fixture_run(void (*test)(void))
{
    ULONG device_references, factory_references;

    if (!fence)
        set_up();
    kept_count = 0;
    device_references = reference_count(dxgi.device);
    factory_references = reference_count(dxgi.factory);

    test();

    finish(NULL);
    while (kept_count)
        release(kept[--kept_count]);
    CHECK_EQ(reference_count(dxgi.device), device_references);
    CHECK_EQ(reference_count(dxgi.factory), factory_references);
    CHECK_EQ(ID3D12Device_GetDeviceRemovedReason(dxgi.device), S_OK);
}

void *keep(void *object)
{
    REQUIRE(object && kept_count < MAX_KEPT);
    return kept[kept_count++] = object;
}

unsigned int count_descriptors(void)
{
    DIR *folder = opendir("/proc/self/fd");
    unsigned int count = 0;

    REQUIRE(folder);
    while (readdir(folder))
        ++count;
    closedir(folder);
    return count;
}

HWND headless_window(uint32_t width, uint32_t height)
{
    const struct vkd3d_window_info info = {.type = VKD3D_WINDOW_HEADLESS, .width = width, .height = height};
    HWND window;

    REQUIRE(!vkd3d_window_create(&info, &window));
    return window;
}

DXGI_SWAP_CHAIN_DESC1 default_desc(void)
{
    return (DXGI_SWAP_CHAIN_DESC1){
            .Format = DXGI_FORMAT_R8G8B8A8_UNORM,
            .SampleDesc.Count = 1,
            .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
            .BufferCount = 2,
            .SwapEffect = DXGI_SWAP_EFFECT_FLIP_SEQUENTIAL,
    };
}

HRESULT try_swap_chain(HWND window, DXGI_SWAP_CHAIN_DESC1 desc, IDXGISwapChain4 **chain)
{
    IDXGISwapChain1 *first;
    HRESULT hr = IDXGIFactory7_CreateSwapChainForHwnd(
            dxgi.factory, (IUnknown *)dxgi.queue, window, &desc, NULL, NULL, &first);

    *chain = NULL;
    if (CHECK_EQ(!first, FAILED(hr)) && first)
    {
        CHECK_EQ(IDXGISwapChain1_QueryInterface(first, &IID_IDXGISwapChain4, (void **)chain), S_OK);
        release(first);
    }
    return hr;
}

IDXGISwapChain4 *create_swap_chain(HWND window, DXGI_SWAP_CHAIN_DESC1 desc)
{
    IDXGISwapChain4 *chain;

    CHECK_EQ(try_swap_chain(window, desc, &chain), S_OK);
    return keep(chain);
}

DXGI_SWAP_CHAIN_DESC1 desc_of(IDXGISwapChain4 *chain)
{
    DXGI_SWAP_CHAIN_DESC1 desc;

    REQUIRE(!IDXGISwapChain4_GetDesc1(chain, &desc));
    return desc;
}

HRESULT fit_to_window(IDXGISwapChain4 *chain)
{
    return IDXGISwapChain4_ResizeBuffers(chain, 0, 0, 0, DXGI_FORMAT_UNKNOWN, desc_of(chain).Flags);
}

static void transition(ID3D12Resource *buffer, D3D12_RESOURCE_STATES before, D3D12_RESOURCE_STATES after)
{
    const D3D12_RESOURCE_BARRIER barrier = {.Transition = {buffer, 0, before, after}};

    ID3D12GraphicsCommandList_ResourceBarrier(list, 1, &barrier);
}

static ID3D12Resource *begin(IDXGISwapChain4 *chain, UINT index, D3D12_RESOURCE_STATES state)
{
    ID3D12Resource *buffer;

    REQUIRE(!IDXGISwapChain4_GetBuffer(chain, index, &IID_ID3D12Resource, (void **)&buffer));
    REQUIRE(!ID3D12GraphicsCommandList_Reset(list, allocator, NULL));
    transition(buffer, D3D12_RESOURCE_STATE_PRESENT, state);
    return buffer;
}

static void end(ID3D12Resource *buffer, D3D12_RESOURCE_STATES state)
{
    transition(buffer, state, D3D12_RESOURCE_STATE_PRESENT);
    REQUIRE(!ID3D12GraphicsCommandList_Close(list));
    ID3D12CommandQueue_ExecuteCommandLists(dxgi.queue, 1, (ID3D12CommandList **)&list);
    release(buffer);
}

void paint(IDXGISwapChain4 *chain, uint32_t colour, const RECT *rect)
{
    const float value[] = {(colour >> 16) / 255.0f, (colour >> 8 & 0xff) / 255.0f, (colour & 0xff) / 255.0f, 1.0f};
    D3D12_CPU_DESCRIPTOR_HANDLE view = ID3D12DescriptorHeap_GetCPUDescriptorHandleForHeapStart(views);
    ID3D12Resource *buffer =
            begin(chain, IDXGISwapChain4_GetCurrentBackBufferIndex(chain), D3D12_RESOURCE_STATE_RENDER_TARGET);

    ID3D12Device_CreateRenderTargetView(dxgi.device, buffer, NULL, view);
    ID3D12GraphicsCommandList_ClearRenderTargetView(list, view, value, !!rect, rect);
    end(buffer, D3D12_RESOURCE_STATE_RENDER_TARGET);
}

void paint_and_present(IDXGISwapChain4 *chain, uint32_t colour)
{
    paint(chain, colour, NULL);
    CHECK_EQ(IDXGISwapChain4_Present(chain, 0, 0), S_OK);
}

void finish(IDXGISwapChain4 *chain)
{
    HANDLE event = CreateEventA(NULL, FALSE, FALSE, NULL);
    DXGI_FRAME_STATISTICS statistics;
    UINT count;

    REQUIRE(!ID3D12CommandQueue_Signal(dxgi.queue, fence, ++fence_value));
    REQUIRE(!ID3D12Fence_SetEventOnCompletion(fence, fence_value, event));
    REQUIRE(WaitForSingleObject(event, PATIENCE_MILLISECONDS) == WAIT_OBJECT_0);
    CloseHandle(event);
    /* This waits for the thread that set the event to close its copy, which would count as a leak. */
    REQUIRE(!ID3D12Fence_Signal(fence, fence_value));
    REQUIRE(!ID3D12CommandAllocator_Reset(allocator));

    for (unsigned int waited = 0; chain; ++waited)
    {
        IDXGISwapChain4_GetLastPresentCount(chain, &count);
        IDXGISwapChain4_GetFrameStatistics(chain, &statistics);
        if (statistics.PresentCount == count)
            return;
        REQUIRE(waited < PATIENCE_MILLISECONDS);
        Sleep(1);
    }
}

uint32_t read_buffer(IDXGISwapChain4 *chain, UINT index)
{
    static const D3D12_HEAP_PROPERTIES heap = {.Type = D3D12_HEAP_TYPE_READBACK};
    static const D3D12_RESOURCE_DESC desc = {
            D3D12_RESOURCE_DIMENSION_BUFFER, 0, 256, 1, 1, 1, 0, {1, 0}, D3D12_TEXTURE_LAYOUT_ROW_MAJOR, 0};
    D3D12_TEXTURE_COPY_LOCATION from = {.pResource = begin(chain, index, D3D12_RESOURCE_STATE_COPY_SOURCE)};
    D3D12_TEXTURE_COPY_LOCATION to = {.Type = D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT,
            .PlacedFootprint.Footprint = {DXGI_FORMAT_R8G8B8A8_UNORM, 1, 1, 1, 256}};
    const uint8_t *pixel;

    REQUIRE(!ID3D12Device_CreateCommittedResource(dxgi.device, &heap, 0, &desc, D3D12_RESOURCE_STATE_COPY_DEST, NULL,
            &IID_ID3D12Resource, (void **)&to.pResource));
    keep(to.pResource);
    ID3D12GraphicsCommandList_CopyTextureRegion(list, &to, 0, 0, 0, &from, &((D3D12_BOX){0, 0, 0, 1, 1, 1}));
    end(from.pResource, D3D12_RESOURCE_STATE_COPY_SOURCE);
    finish(chain);
    REQUIRE(!ID3D12Resource_Map(to.pResource, 0, NULL, (void **)&pixel));
    return pixel[0] << 16 | pixel[1] << 8 | pixel[2];
}

void present_a_thousand(IDXGISwapChain4 *chain, void (*resize)(void *window, int width, int height), void *window)
{
    unsigned int descriptors = 0;

    for (unsigned int round = 0; round < 20; ++round)
    {
        UINT width = 40 + round * 7 % 24, height = 24 + round * 5 % 16;

        resize(window, width, height);
        CHECK_EQ(fit_to_window(chain), S_OK);
        CHECK(desc_of(chain).Width == width && desc_of(chain).Height == height, "in round %u", round);
        for (unsigned int frame = 0; frame < 50; ++frame)
            paint_and_present(chain, frame % 2 ? ORANGE : BLUE);
        finish(chain);
        if (!round)
            descriptors = count_descriptors();
    }
    paint_and_present(chain, GREEN);
    finish(chain);
    CHECK_EQ(count_descriptors(), descriptors);
}
