/* The fixture of DXGI's tests. They share a device, and none of them sees the user's own display. */
#pragma once

#define COBJMACROS
#include <dxgi1_6.h>
#include <vkd3d_window.h>

#include "support/test.h"
#include "vkd3d-common/base.h"

/* As 0xrrggbb. */
#define RED 0xff0000
#define GREEN 0x00ff00
#define BLUE 0x0000ff
#define ORANGE 0xff8020

extern struct dxgi
{
    IDXGIFactory7 *factory;
    ID3D12Device *device;
    ID3D12CommandQueue *queue;
} dxgi;

/* The test fails if it leaves a reference to the device or the factory behind. */
#define DXGI_TEST(name) \
    static void dxgi_test_##name(void); \
    TEST(name) \
    { \
        fixture_run(dxgi_test_##name); \
    } \
    static void dxgi_test_##name(void)

void fixture_run(void (*test)(void));

/* Releases a COM object when the test ends. */
void *keep(void *object);
ULONG release(void *object);

unsigned int count_descriptors(void);

HWND headless_window(uint32_t width, uint32_t height);

/* Two buffers of R8G8B8A8_UNORM, of the window's size. */
DXGI_SWAP_CHAIN_DESC1 default_desc(void);
HRESULT try_swap_chain(HWND window, DXGI_SWAP_CHAIN_DESC1 desc, IDXGISwapChain4 **chain);
IDXGISwapChain4 *create_swap_chain(HWND window, DXGI_SWAP_CHAIN_DESC1 desc);
DXGI_SWAP_CHAIN_DESC1 desc_of(IDXGISwapChain4 *chain);
HRESULT fit_to_window(IDXGISwapChain4 *chain);

/* Executes a list that clears a rectangle of the current buffer, or all of it. Doesn't wait. */
void paint(IDXGISwapChain4 *chain, uint32_t colour, const RECT *rect);
void paint_and_present(IDXGISwapChain4 *chain, uint32_t colour);

/* Waits for the queue, and for every frame of the swap chain, if there is one. */
void finish(IDXGISwapChain4 *chain);

/* The first pixel of a buffer of R8G8B8A8_UNORM. */
uint32_t read_buffer(IDXGISwapChain4 *chain, UINT index);

/* Presents a thousand frames, and every fifty has "resize" change the window, whose size the buffers then take. The
 * last frame alone is green: a window that is still catching up must not pass for it. */
void present_a_thousand(IDXGISwapChain4 *chain, void (*resize)(void *window, int width, int height), void *window);
