/* The rules of swap chains, on headless windows. */

#include "dxgi/fixture.h"

static ID3D12Fence *park_queue(void)
{
    ID3D12Fence *fence;

    REQUIRE(!ID3D12Device_CreateFence(dxgi.device, 0, 0, &IID_ID3D12Fence, (void **)&fence));
    REQUIRE(!ID3D12CommandQueue_Wait(dxgi.queue, keep(fence), 1));
    return fence;
}

DXGI_TEST(buffers_take_turns_and_keep_their_pixels)
{
    static const uint32_t colours[] = {RED, GREEN, BLUE};
    DXGI_SWAP_CHAIN_DESC1 desc = default_desc();
    HWND window = headless_window(48, 32);
    DXGI_SWAP_CHAIN_DESC old_desc;
    IDXGISwapChain4 *chain;
    void *buffer;

    desc.BufferCount = ARRAY_SIZE(colours);
    chain = create_swap_chain(window, desc);
    CHECK_EQ(IDXGISwapChain4_GetDesc(chain, &old_desc), S_OK);
    CHECK(old_desc.BufferDesc.Width == 48 && old_desc.BufferDesc.Height == 32 && old_desc.OutputWindow == window
            && old_desc.Windowed && old_desc.SwapEffect == desc.SwapEffect);

    for (UINT i = 0; i < desc.BufferCount; ++i)
    {
        CHECK_EQ(IDXGISwapChain4_Present(chain, 0, DXGI_PRESENT_TEST), S_OK);
        CHECK_EQ(IDXGISwapChain4_GetCurrentBackBufferIndex(chain), i);
        paint(chain, colours[i], NULL);
        CHECK_EQ(IDXGISwapChain4_Present(chain, i, 0), S_OK);
    }
    CHECK_EQ(IDXGISwapChain4_GetCurrentBackBufferIndex(chain), 0);
    for (UINT i = 0; i < desc.BufferCount; ++i)
        CHECK_EQ(read_buffer(chain, i), colours[i]);
    CHECK_EQ(IDXGISwapChain4_GetBuffer(chain, 3, &IID_ID3D12Resource, &buffer), DXGI_ERROR_INVALID_CALL);
}

DXGI_TEST(a_bad_description_is_refused)
{
    HWND window = headless_window(8, 8);
    DXGI_SWAP_CHAIN_DESC1 descs[8];
    IDXGISwapChain4 *chain;
    IDXGISwapChain1 *first;

    for (size_t i = 0; i < ARRAY_SIZE(descs); ++i)
        descs[i] = default_desc();
    descs[0].BufferCount = 1;
    descs[1].BufferCount = 17;
    descs[2].Format = DXGI_FORMAT_R8G8B8A8_UNORM_SRGB;
    descs[3].SampleDesc.Count = 4;
    descs[4].SwapEffect = DXGI_SWAP_EFFECT_DISCARD;
    descs[5].Width = 16385;
    descs[6].AlphaMode = DXGI_ALPHA_MODE_PREMULTIPLIED;
    descs[7].BufferUsage |= DXGI_USAGE_UNORDERED_ACCESS;
    for (size_t i = 0; i < ARRAY_SIZE(descs); ++i)
        CHECK_EQ(try_swap_chain(window, descs[i], &chain), DXGI_ERROR_INVALID_CALL, "for case %zu", i);

    descs[0] = default_desc();
    CHECK_EQ(try_swap_chain(0, descs[0], &chain), DXGI_ERROR_INVALID_CALL);
    CHECK_EQ(IDXGIFactory7_CreateSwapChainForHwnd(
                     dxgi.factory, (IUnknown *)dxgi.device, window, descs, NULL, NULL, &first),
            DXGI_ERROR_INVALID_CALL);
    create_swap_chain(window, descs[0]);
    CHECK_EQ(try_swap_chain(window, descs[0], &chain), E_ACCESSDENIED);
}

DXGI_TEST(a_bad_window_is_refused)
{
    static const struct vkd3d_window_info infos[] = {{.type = VKD3D_WINDOW_HEADLESS}, {.type = VKD3D_WINDOW_SDL2},
            {.type = VKD3D_WINDOW_XCB, .id = 1}, {.type = VKD3D_WINDOW_WAYLAND}, {.type = 99}};
    HWND window;

    for (size_t i = 0; i < ARRAY_SIZE(infos); ++i)
        CHECK_EQ(vkd3d_window_create(&infos[i], &window), E_INVALIDARG, "for case %zu", i);
    CHECK_EQ(vkd3d_window_destroy(0), E_INVALIDARG);
}

DXGI_TEST(resizing_needs_every_buffer_released)
{
    HWND window = headless_window(16, 16);
    IDXGISwapChain4 *chain = create_swap_chain(window, default_desc());
    ID3D12Resource *buffer;

    paint_and_present(chain, ORANGE);
    finish(chain);
    REQUIRE(!IDXGISwapChain4_GetBuffer(chain, 1, &IID_ID3D12Resource, (void **)&buffer));
    CHECK_EQ(vkd3d_window_resize(window, 30, 20), S_OK);
    CHECK_EQ(fit_to_window(chain), DXGI_ERROR_INVALID_CALL);
    CHECK_EQ(release(buffer), 0);
    CHECK_EQ(IDXGISwapChain4_ResizeBuffers(chain, 1, 0, 0, 0, 0), DXGI_ERROR_INVALID_CALL);
    CHECK_EQ(IDXGISwapChain4_ResizeBuffers(chain, 0, 0, 0, 0, DXGI_SWAP_CHAIN_FLAG_ALLOW_TEARING), E_INVALIDARG);
    CHECK_EQ(read_buffer(chain, 0), ORANGE);

    CHECK_EQ(IDXGISwapChain4_ResizeBuffers(chain, 4, 0, 0, DXGI_FORMAT_R10G10B10A2_UNORM, 0), S_OK);
    CHECK_EQ(IDXGISwapChain4_GetCurrentBackBufferIndex(chain), 0);
    REQUIRE(!IDXGISwapChain4_GetBuffer(chain, 3, &IID_ID3D12Resource, (void **)&buffer));
    keep(buffer);
    CHECK_EQ(ID3D12Resource_GetDesc(buffer).Width, 30);
    CHECK_EQ(ID3D12Resource_GetDesc(buffer).Format, DXGI_FORMAT_R10G10B10A2_UNORM);
}

DXGI_TEST(tearing_and_intervals_follow_the_rules)
{
    IDXGISwapChain4 *plain = create_swap_chain(headless_window(8, 8), default_desc()), *tearing;
    DXGI_SWAP_CHAIN_DESC1 desc = default_desc();
    UINT count;

    desc.Flags = DXGI_SWAP_CHAIN_FLAG_ALLOW_TEARING;
    tearing = create_swap_chain(headless_window(8, 8), desc);
    CHECK_EQ(IDXGISwapChain4_Present(plain, 5, 0), DXGI_ERROR_INVALID_CALL);
    CHECK_EQ(IDXGISwapChain4_Present(plain, 0, DXGI_PRESENT_ALLOW_TEARING), DXGI_ERROR_INVALID_CALL);
    CHECK_EQ(IDXGISwapChain4_Present(tearing, 1, DXGI_PRESENT_ALLOW_TEARING), DXGI_ERROR_INVALID_CALL);
    CHECK_EQ(IDXGISwapChain4_Present(tearing, 0, DXGI_PRESENT_ALLOW_TEARING), S_OK);
    CHECK_EQ(IDXGISwapChain4_Present(plain, 1, 0), S_OK);
    CHECK_EQ(IDXGISwapChain4_GetLastPresentCount(tearing, &count), S_OK);
    CHECK_EQ(count, 1);
}

DXGI_TEST(presenting_waits_only_beyond_the_latency)
{
    IDXGISwapChain4 *chain = create_swap_chain(headless_window(8, 8), default_desc());
    ID3D12Fence *fence = park_queue();
    DXGI_FRAME_STATISTICS statistics;

    for (unsigned int i = 0; i < 3; ++i)
        paint_and_present(chain, RED + i);
    CHECK_EQ(IDXGISwapChain4_Present(chain, 0, DXGI_PRESENT_DO_NOT_WAIT), DXGI_ERROR_WAS_STILL_DRAWING);
    CHECK_EQ(IDXGISwapChain4_GetFrameStatistics(chain, &statistics), DXGI_ERROR_FRAME_STATISTICS_DISJOINT);

    ID3D12Fence_Signal(fence, 1);
    CHECK_EQ(read_buffer(chain, 0), RED + 2);
    CHECK_EQ(IDXGISwapChain4_GetFrameStatistics(chain, &statistics), S_OK);
    CHECK_EQ(statistics.PresentCount, 3);
}

DXGI_TEST(a_parked_queue_holds_up_neither_resizing_nor_releasing)
{
    ID3D12Fence *fence = park_queue();
    IDXGISwapChain4 *chain;

    REQUIRE(!try_swap_chain(headless_window(8, 8), default_desc(), &chain));
    CHECK_EQ(IDXGISwapChain4_Present(chain, 1, 0), S_OK);
    CHECK_EQ(IDXGISwapChain4_ResizeBuffers(chain, 0, 4, 4, 0, 0), S_OK);
    CHECK_EQ(IDXGISwapChain4_Present(chain, 1, 0), S_OK);
    CHECK_EQ(release(chain), 0);
    ID3D12Fence_Signal(fence, 1);
}

DXGI_TEST(the_latency_object_counts_completed_frames)
{
    IDXGISwapChain4 *chain = create_swap_chain(headless_window(8, 8), default_desc());
    DXGI_SWAP_CHAIN_DESC1 desc = default_desc();
    ID3D12Fence *fence;
    HANDLE object;
    UINT latency;

    CHECK(!IDXGISwapChain4_GetFrameLatencyWaitableObject(chain));
    CHECK_EQ(IDXGISwapChain4_SetMaximumFrameLatency(chain, 2), DXGI_ERROR_INVALID_CALL);

    desc.Flags = DXGI_SWAP_CHAIN_FLAG_FRAME_LATENCY_WAITABLE_OBJECT;
    chain = create_swap_chain(headless_window(8, 8), desc);
    CHECK(CloseHandle(IDXGISwapChain4_GetFrameLatencyWaitableObject(chain)));
    object = IDXGISwapChain4_GetFrameLatencyWaitableObject(chain);
    CHECK_EQ(IDXGISwapChain4_SetMaximumFrameLatency(chain, 0), DXGI_ERROR_INVALID_CALL);
    CHECK_EQ(IDXGISwapChain4_SetMaximumFrameLatency(chain, 2), S_OK);
    CHECK(!IDXGISwapChain4_GetMaximumFrameLatency(chain, &latency) && latency == 2);

    fence = park_queue();
    for (unsigned int i = 0; i < 2; ++i)
    {
        CHECK_EQ(WaitForSingleObject(object, 0), WAIT_OBJECT_0);
        paint_and_present(chain, RED);
    }
    CHECK_EQ(WaitForSingleObject(object, 10), WAIT_TIMEOUT);
    ID3D12Fence_Signal(fence, 1);
    CHECK_EQ(WaitForSingleObject(object, INFINITE), WAIT_OBJECT_0);
    CHECK_EQ(WaitForSingleObject(object, INFINITE), WAIT_OBJECT_0);
    CHECK_EQ(WaitForSingleObject(object, 10), WAIT_TIMEOUT);
    CloseHandle(object);
}

DXGI_TEST(a_colour_space_must_suit_the_format)
{
    IDXGISwapChain4 *chain = create_swap_chain(headless_window(8, 8), default_desc());
    DXGI_HDR_METADATA_HDR10 metadata = {.MaxMasteringLuminance = 1000};
    UINT support;

    CHECK(!IDXGISwapChain4_CheckColorSpaceSupport(chain, DXGI_COLOR_SPACE_RGB_FULL_G22_NONE_P709, &support)
            && support == DXGI_SWAP_CHAIN_COLOR_SPACE_SUPPORT_FLAG_PRESENT);
    CHECK(!IDXGISwapChain4_CheckColorSpaceSupport(chain, DXGI_COLOR_SPACE_RGB_FULL_G2084_NONE_P2020, &support)
            && !support);
    CHECK_EQ(IDXGISwapChain4_SetColorSpace1(chain, DXGI_COLOR_SPACE_RGB_FULL_G10_NONE_P709), E_INVALIDARG);
    CHECK_EQ(IDXGISwapChain4_ResizeBuffers(chain, 0, 0, 0, DXGI_FORMAT_R16G16B16A16_FLOAT, 0), S_OK);
    CHECK_EQ(IDXGISwapChain4_SetColorSpace1(chain, DXGI_COLOR_SPACE_RGB_FULL_G10_NONE_P709), S_OK);

    CHECK_EQ(IDXGISwapChain4_SetHDRMetaData(chain, DXGI_HDR_METADATA_TYPE_HDR10, 4, &metadata), E_INVALIDARG);
    CHECK_EQ(IDXGISwapChain4_SetHDRMetaData(chain, DXGI_HDR_METADATA_TYPE_HDR10, sizeof(metadata), &metadata), S_OK);
    paint_and_present(chain, RED);
}

DXGI_TEST(full_screen_takes_the_output_s_size_and_gives_it_back)
{
    IDXGISwapChain4 *chain = create_swap_chain(headless_window(20, 10), default_desc());
    IDXGIOutput *output;
    BOOL fullscreen;

    CHECK_EQ(IDXGISwapChain4_SetFullscreenState(chain, TRUE, NULL), S_OK);
    CHECK(!IDXGISwapChain4_GetFullscreenState(chain, &fullscreen, &output) && fullscreen);
    CHECK_EQ(IDXGISwapChain4_ResizeBuffers(chain, 0, 0, 1, 0, 0), S_OK);
    CHECK_EQ(desc_of(chain).Width, 1920);

    CHECK_EQ(IDXGISwapChain4_SetFullscreenState(chain, FALSE, keep(output)), DXGI_ERROR_INVALID_CALL);
    CHECK_EQ(IDXGISwapChain4_SetFullscreenState(chain, FALSE, NULL), S_OK);
    CHECK(!IDXGISwapChain4_GetFullscreenState(chain, &fullscreen, &output) && !fullscreen && !output);
    CHECK_EQ(fit_to_window(chain), S_OK);
    CHECK_EQ(desc_of(chain).Width, 20);
}

DXGI_TEST(a_swap_chain_outlives_its_window)
{
    HWND window = headless_window(8, 8);
    IDXGISwapChain4 *chain = create_swap_chain(window, default_desc());

    paint_and_present(chain, RED);
    CHECK_EQ(vkd3d_window_destroy(window), S_OK);
    paint_and_present(chain, GREEN);
    CHECK_EQ(read_buffer(chain, 1), GREEN);
    CHECK_EQ(fit_to_window(chain), DXGI_ERROR_INVALID_CALL);
    CHECK_EQ(IDXGISwapChain4_ResizeBuffers(chain, 0, 4, 4, 0, 0), S_OK);
    CHECK_EQ(IDXGISwapChain4_SetFullscreenState(chain, TRUE, NULL), DXGI_ERROR_INVALID_CALL);
}
