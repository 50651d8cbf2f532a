/* The scenario of a swap chain. It stands where DXGI does, with a surface that has no window. */

#include "scenarios.h"

#include <native/vkd3d_swap_chain.h>

static HRESULT STDMETHODCALLTYPE QueryInterface(UNUSED IDXGIVkSurfaceFactory *iface, UNUSED REFIID iid, void **out)
{
    *out = NULL;
    return E_NOINTERFACE;
}

static ULONG STDMETHODCALLTYPE stay_alive(UNUSED IDXGIVkSurfaceFactory *iface)
{
    return 1;
}

static VkResult STDMETHODCALLTYPE CreateSurface(UNUSED IDXGIVkSurfaceFactory *iface, VkInstance instance,
        UNUSED VkPhysicalDevice adapter, VkSurfaceKHR *surface)
{
    static const VkHeadlessSurfaceCreateInfoEXT info = {.sType = VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
    PFN_vkVoidFunction create = failing_GetInstanceProcAddr(instance, "vkCreateHeadlessSurfaceEXT");

    return ((PFN_vkCreateHeadlessSurfaceEXT)create)(instance, &info, NULL, surface);
}

/* The buffers change their size on the way, and the last frame doesn't wait for a refresh. */
static HRESULT show_frames(struct scene *scene, IDXGIVkSwapChain *chain, DXGI_SWAP_CHAIN_DESC1 desc)
{
    ID3D12Resource *upload, *readback, *image;
    D3D12_TEXTURE_COPY_LOCATION from, to;

    TRY(IDXGIVkSwapChain_Present(chain, 1, 0, NULL));
    desc.Width = desc.Height = 1;
    TRY(IDXGIVkSwapChain_ChangeProperties(chain, &desc, NULL, NULL));

    TRY(keep(scene, IDXGIVkSwapChain_GetImage(chain, 0, &IID_ID3D12Resource, (void **)&image), &image));
    TRY(make_upload(scene, &(uint32_t){0xff102030}, sizeof(uint32_t), &upload));
    TRY(make_buffer(scene, D3D12_HEAP_TYPE_READBACK, &readback));
    from = footprint_in(upload);
    to = footprint_in(readback);
    LIST(CopyTextureRegion, &(D3D12_TEXTURE_COPY_LOCATION){.pResource = image}, 0, 0, 0, &from, NULL);
    transition(scene, image, STATE(COPY_DEST), STATE(COPY_SOURCE));
    LIST(CopyTextureRegion, &to, 0, 0, 0, &(D3D12_TEXTURE_COPY_LOCATION){.pResource = image}, NULL);
    transition(scene, image, STATE(COPY_SOURCE), STATE(PRESENT));
    TRY(execute(scene));
    TRY(IDXGIVkSwapChain_Present(chain, 0, 0, NULL));
    return expect_word(scene, readback, 0, 0xff102030);
}

HRESULT present(struct scene *scene)
{
    static IDXGIVkSurfaceFactoryVtbl methods = {QueryInterface, stay_alive, stay_alive, CreateSurface};
    static IDXGIVkSurfaceFactory surfaces = {&methods};
    const DXGI_SWAP_CHAIN_DESC1 desc = {
            2, 2, COLOR, .SampleDesc.Count = 1, .BufferCount = 2, .SwapEffect = DXGI_SWAP_EFFECT_FLIP_DISCARD};
    IDXGIVkSwapChainFactory *factory;
    IDXGIVkSwapChain *chain;
    HRESULT hr;

    TRY(begin(scene));
    TRY(keep(scene, ID3D12CommandQueue_QueryInterface(scene->queue, &IID_IDXGIVkSwapChainFactory, (void **)&factory),
            &factory));
    TRY(IDXGIVkSwapChainFactory_CreateSwapChain(factory, &surfaces, &desc, &chain));
    hr = show_frames(scene, chain, desc);
    /* Its thread ends here, so a fault can still strike that. */
    IDXGIVkSwapChain_Release(chain);
    return FAILED(hr) ? hr : ID3D12Device_GetDeviceRemovedReason(scene->device);
}
