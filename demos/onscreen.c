/* Plays a scene through a DXGI swap chain. */

#include "demos/onscreen.h"
#include "demos/platform/platform.h"

/* A scene simulates every frame, shown or not. A machine that can't keep up gets slow motion, and not ever more work.
 */
#define LONGEST_STEP 4

struct player
{
    struct demo demo;
    const struct scene *scene;
    IDXGISwapChain3 *swap_chain;
    D3D12_CPU_DESCRIPTOR_HANDLE view;
    uint32_t lasting_objects; /* Those after them are the scene's. */
    void *state;
    double frame;
    LARGE_INTEGER last_ticks;
};

static void create_swap_chain(struct player *player, HWND window)
{
    const DXGI_SWAP_CHAIN_DESC1 desc = {
            .Format = DEMO_TARGET_FORMAT,
            .SampleDesc.Count = 1,
            .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
            .BufferCount = 2,
            .SwapEffect = DXGI_SWAP_EFFECT_FLIP_DISCARD,
    };
    IDXGISwapChain1 *swap_chain;
    IDXGIFactory2 *factory;

    demo_check(CreateDXGIFactory1(&IID_IDXGIFactory2, (void **)&factory), "create a DXGI factory");
    demo_check(IDXGIFactory2_CreateSwapChainForHwnd(
                       factory, (IUnknown *)player->demo.queue, window, &desc, NULL, NULL, &swap_chain),
            "create a swap chain");
    demo_check(IDXGISwapChain1_QueryInterface(swap_chain, &IID_IDXGISwapChain3, (void **)&player->swap_chain),
            "create a swap chain");
    IDXGISwapChain1_Release(swap_chain);
    IDXGIFactory2_Release(factory);
}

/* A scene is made for one size, so it starts again at another. */
static void start_scene(struct player *player)
{
    struct demo *demo = &player->demo;
    DXGI_SWAP_CHAIN_DESC1 desc;

    demo_check(
            IDXGISwapChain3_ResizeBuffers(player->swap_chain, 0, 0, 0, DXGI_FORMAT_UNKNOWN, 0), "resize its buffers");
    IDXGISwapChain3_GetDesc1(player->swap_chain, &desc);
    if (desc.Width == demo->width && desc.Height == demo->height)
        return;
    demo->width = desc.Width;
    demo->height = desc.Height;

    demo_release_after(demo, player->lasting_objects);
    memset(player->state, 0, player->scene->state_size);
    player->scene->create(demo, player->state);
    player->frame = 0;
    QueryPerformanceCounter(&player->last_ticks);
}

static void advance_clock(struct player *player)
{
    LARGE_INTEGER ticks, frequency;
    double step;

    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&frequency);
    step = (double)(ticks.QuadPart - player->last_ticks.QuadPart) * DEMO_FRAMES_PER_SECOND / frequency.QuadPart;
    player->frame += MIN(step, LONGEST_STEP);
    player->last_ticks = ticks;
}

static void show_frame(struct player *player)
{
    UINT index = IDXGISwapChain3_GetCurrentBackBufferIndex(player->swap_chain);
    struct demo *demo = &player->demo;
    ID3D12Resource *buffer;

    demo_check(IDXGISwapChain3_GetBuffer(player->swap_chain, index, &IID_ID3D12Resource, (void **)&buffer),
            "get a back buffer");
    ID3D12Device_CreateRenderTargetView(demo->device, buffer, NULL, player->view);

    demo_transition(demo, buffer, D3D12_RESOURCE_STATE_PRESENT, D3D12_RESOURCE_STATE_RENDER_TARGET);
    player->scene->draw(demo, player->state, player->frame, player->view);
    demo_transition(demo, buffer, D3D12_RESOURCE_STATE_RENDER_TARGET, D3D12_RESOURCE_STATE_PRESENT);
    demo_submit(demo);

    ID3D12Resource_Release(buffer);
    demo_check(IDXGISwapChain3_Present(player->swap_chain, 1, 0), "present a frame");
}

unsigned int play_in_window(const struct scene *scene, HWND window, unsigned int limit)
{
    struct player player = {.scene = scene, .state = malloc(scene->state_size)};
    struct demo *demo = &player.demo;
    unsigned int shown = 0;

    demo_check(player.state ? S_OK : E_OUTOFMEMORY, "allocate the scene");
    demo_init(demo, 0, 0);
    player.view = demo_cpu_handle(demo, demo_create_heap(demo, D3D12_DESCRIPTOR_HEAP_TYPE_RTV, 1), 0);
    player.lasting_objects = demo->objects.count;
    create_swap_chain(&player, window);

    for (bool resized = true; (!limit || shown < limit) && window_poll(&resized); resized = false, ++shown)
    {
        /* Submitting nothing waits for the last frame, which Windows wants before its buffer goes. */
        if (resized)
        {
            demo_submit(demo);
            start_scene(&player);
        }
        show_frame(&player);
        advance_clock(&player);
    }

    demo_submit(demo);
    IDXGISwapChain3_Release(player.swap_chain);
    demo_cleanup(demo);
    free(player.state);
    return shown;
}
