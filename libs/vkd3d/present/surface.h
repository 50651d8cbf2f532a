/* A window, as Vulkan sees it: its surface, and a swap chain that is made anew whenever the window or the frames
 * change. The program never sees those images, so its own buffers outlive them all. One thread uses it at a time. */
#pragma once

#include "present/surface_format.h"
#include "vkd3d-common/vector.h"

struct resource;

/* All that is needed to show a back buffer. */
struct frame
{
    struct resource *buffer;
    RECT region;
    DXGI_SCALING scaling;
    DXGI_RGBA background;
    DXGI_COLOR_SPACE_TYPE color_space;
    DXGI_VK_HDR_METADATA metadata;
    unsigned int sync_interval;
    bool may_tear;
};

/* What a Vulkan swap chain is made for. */
struct chain_key
{
    VkExtent2D extent;
    DXGI_FORMAT format;
    DXGI_COLOR_SPACE_TYPE color_space;
    VkPresentModeKHR wanted_mode;
};

struct surface_image
{
    VkImage vk_image;
    VkSemaphore written;
};

struct surface
{
    struct device *device;
    ID3D12CommandQueue *queue;
    IDXGIVkSurfaceFactory *factory;
    IVkd3dSurfaceFactory *pacer; /* The same object, if it is ours. */
    VkSurfaceKHR vk_surface;
    bool loss_logged;

    VkSwapchainKHR vk_chain;
    struct chain_key key;
    bool out_of_date;
    DXGI_VK_HDR_METADATA metadata;
    VECTOR(struct surface_image) images;

    /* One blit is under way at a time. */
    VkCommandPool vk_pool;
    VkCommandBuffer vk_buffer;
    VkSemaphore acquired;
    VkFence blitted;
    bool blit_pending;
};

/* Takes no reference to the queue. A surface can be cleaned up even after a failure. */
HRESULT surface_init(struct surface *surface, ID3D12CommandQueue *queue, IDXGIVkSurfaceFactory *factory);
void surface_cleanup(struct surface *surface);

/* Lets go of the window, until the next frame. */
void surface_release(struct surface *surface);

bool surface_supports(struct surface *surface, DXGI_FORMAT format, DXGI_COLOR_SPACE_TYPE color_space);

/* Submits a blit of the frame behind the queue's work so far, and presents the result. Returns false if the window
 * can't show it now, because it is closed, minimised or hidden. */
bool surface_show(struct surface *surface, const struct frame *frame);

/* Waits until the GPU has done with the last frame. */
void surface_finish(struct surface *surface);
