/* Keeps a Vulkan swap chain fit for the window, and blits frames into it. */

#include "present/surface.h"
#include "command/states.h"
#include "queue/timeline.h"
#include "resource/resource.h"
#include "vkd3d-common/log.h"

#define MAX_IMAGES 32
#define MAX_PRESENT_MODES 16

/* One image is shown, one waits its turn, and one is written. */
#define WANTED_IMAGE_COUNT 3

/* A hidden window may never give an image back. */
#define ACQUIRE_NANOSECONDS 250000000

/* The window may change between any two calls, so a frame gets another try with a new swap chain. */
#define ATTEMPTS 2

static VkResult create_vk_surface(struct surface *surface)
{
    const struct device *device = surface->device;
    const struct vkd3d_instance *instance = device->instance;
    VkBool32 supported = VK_FALSE;
    VkSurfaceKHR vk_surface;
    VkResult result;

    if ((result = IDXGIVkSurfaceFactory_CreateSurface(
                 surface->factory, instance->vk_instance, device->vk_physical_device, &vk_surface))
            != VK_SUCCESS)
        return result;

    result = instance->vk.GetPhysicalDeviceSurfaceSupportKHR(
            device->vk_physical_device, vkd3d_get_vk_queue_family_index(surface->queue), vk_surface, &supported);
    if (result >= 0 && supported)
    {
        surface->vk_surface = vk_surface;
        return VK_SUCCESS;
    }
    instance->vk.DestroySurfaceKHR(instance->vk_instance, vk_surface, NULL);
    return result < 0 ? result : VK_ERROR_INCOMPATIBLE_DISPLAY_KHR;
}

HRESULT surface_init(struct surface *surface, ID3D12CommandQueue *queue, IDXGIVkSurfaceFactory *factory)
{
    static const VkSemaphoreCreateInfo semaphore_info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    static const VkFenceCreateInfo fence_info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    const VkCommandPoolCreateInfo pool_info = {
            .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
            .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
            .queueFamilyIndex = vkd3d_get_vk_queue_family_index(queue),
    };
    VkCommandBufferAllocateInfo buffer_info = {
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandBufferCount = 1};
    struct device *device = ((struct object *)queue)->device;
    VkResult result;
    HRESULT hr;

    *surface = (struct surface){.device = device, .queue = queue, .factory = factory};
    IDXGIVkSurfaceFactory_AddRef(factory);
    if (SUCCEEDED(IDXGIVkSurfaceFactory_QueryInterface(factory, &IID_IVkd3dSurfaceFactory, (void **)&surface->pacer)))
        IVkd3dSurfaceFactory_Release(surface->pacer);

    if (!device->caps.has.KHR_swapchain)
    {
        LOG_ERROR("Presenting needs VK_KHR_surface and VK_KHR_swapchain.");
        return DXGI_ERROR_UNSUPPORTED;
    }
    if ((result = create_vk_surface(surface)) < 0)
    {
        LOG_ERROR("\"%s\" can't present to the window (VkResult %d).", device->caps.properties.deviceName, result);
        if (hresult_from_vk(result) == E_OUTOFMEMORY)
            return E_OUTOFMEMORY;
        return result == VK_ERROR_SURFACE_LOST_KHR ? DXGI_ERROR_INVALID_CALL : DXGI_ERROR_UNSUPPORTED;
    }

    if (FAILED(hr = DEVICE_CALL(device, CreateSemaphore, &semaphore_info, NULL, &surface->acquired))
            || FAILED(hr = DEVICE_CALL(device, CreateFence, &fence_info, NULL, &surface->blitted))
            || FAILED(hr = DEVICE_CALL(device, CreateCommandPool, &pool_info, NULL, &surface->vk_pool)))
        return hr;
    buffer_info.commandPool = surface->vk_pool;
    return DEVICE_CALL(device, AllocateCommandBuffers, &buffer_info, &surface->vk_buffer);
}

void surface_finish(struct surface *surface)
{
    if (!surface->blit_pending)
        return;
    DEVICE_CALL(surface->device, WaitForFences, 1, &surface->blitted, VK_TRUE, UINT64_MAX);
    DEVICE_CALL(surface->device, ResetFences, 1, &surface->blitted);
    surface->blit_pending = false;
}

static void destroy_chain(struct surface *surface)
{
    struct device *device = surface->device;

    if (!surface->vk_chain)
        return;

    /* Nothing else tells when a present has done with its semaphore. The long part of the wait is done without the
     * queue's lock, which the program's calls need. */
    surface_finish(surface);
    timelines_wait_idle(device);
    device->vk.QueueWaitIdle(vkd3d_acquire_vk_queue(surface->queue));
    vkd3d_release_vk_queue(surface->queue);

    device->vk.DestroySwapchainKHR(device->vk_device, surface->vk_chain, NULL);
    surface->vk_chain = VK_NULL_HANDLE;
    while (surface->images.count)
        device->vk.DestroySemaphore(device->vk_device, surface->images.items[--surface->images.count].written, NULL);
}

void surface_release(struct surface *surface)
{
    const struct vkd3d_instance *instance = surface->device->instance;

    destroy_chain(surface);
    if (surface->vk_surface)
        instance->vk.DestroySurfaceKHR(instance->vk_instance, surface->vk_surface, NULL);
    surface->vk_surface = VK_NULL_HANDLE;
}

void surface_cleanup(struct surface *surface)
{
    struct device *device = surface->device;

    surface_release(surface);
    HEAP_VECTOR_FREE(&surface->images);
    device->vk.DestroyCommandPool(device->vk_device, surface->vk_pool, NULL);
    device->vk.DestroyFence(device->vk_device, surface->blitted, NULL);
    device->vk.DestroySemaphore(device->vk_device, surface->acquired, NULL);
    IDXGIVkSurfaceFactory_Release(surface->factory);
}

bool surface_supports(struct surface *surface, DXGI_FORMAT format, DXGI_COLOR_SPACE_TYPE color_space)
{
    VkSurfaceFormatKHR chosen;

    return surface->vk_surface
            && surface_format_choose(surface->device, surface->vk_surface, format, color_space, &chosen);
}

/* Without a sync interval, any mode that doesn't wait is better than one that does. */
static VkPresentModeKHR choose_mode(const struct surface *surface, VkPresentModeKHR wanted)
{
    const struct device *device = surface->device;
    VkPresentModeKHR modes[MAX_PRESENT_MODES], best = VK_PRESENT_MODE_FIFO_KHR;
    uint32_t count = ARRAY_SIZE(modes);

    if (wanted == best
            || device->instance->vk.GetPhysicalDeviceSurfacePresentModesKHR(
                       device->vk_physical_device, surface->vk_surface, &count, modes)
                    < 0)
        return best;

    for (uint32_t i = 0; i < count && best != wanted; ++i)
    {
        if (modes[i] == VK_PRESENT_MODE_IMMEDIATE_KHR || modes[i] == VK_PRESENT_MODE_MAILBOX_KHR)
            best = modes[i];
    }
    return best;
}

static VkResult collect_images(struct surface *surface)
{
    static const VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    const struct device *device = surface->device;
    VkImage vk_images[MAX_IMAGES];
    uint32_t count = ARRAY_SIZE(vk_images);
    VkResult result = device->vk.GetSwapchainImagesKHR(device->vk_device, surface->vk_chain, &count, vk_images);

    if (result == VK_INCOMPLETE || !HEAP_VECTOR_RESERVE(&surface->images, count))
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    for (uint32_t i = 0; i < count && result >= 0; ++i)
    {
        struct surface_image *image = &surface->images.items[i];

        image->vk_image = vk_images[i];
        if ((result = device->vk.CreateSemaphore(device->vk_device, &info, NULL, &image->written)) >= 0)
            ++surface->images.count;
    }
    return result;
}

static VkResult create_chain(struct surface *surface, const struct chain_key *key, const VkSurfaceCapabilitiesKHR *caps)
{
    const struct device *device = surface->device;
    VkSwapchainCreateInfoKHR info = {
            .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
            .surface = surface->vk_surface,
            .minImageCount = MAX(caps->minImageCount, WANTED_IMAGE_COUNT),
            .imageExtent = key->extent,
            .imageArrayLayers = 1,
            .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
            .preTransform = caps->supportedTransforms & VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR
                    ? VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR
                    : caps->currentTransform,
            /* The first is the opaque one. */
            .compositeAlpha = 1u << lowest_bit(caps->supportedCompositeAlpha),
            .presentMode = choose_mode(surface, key->wanted_mode),
            .clipped = VK_TRUE,
    };
    VkSurfaceFormatKHR format;
    VkSwapchainKHR vk_chain;
    VkResult result;

    /* A window that moves to another monitor can lose a colour space. Wrong colours are better than none. */
    if (!(caps->supportedUsageFlags & info.imageUsage)
            || !(surface_format_choose(device, info.surface, key->format, key->color_space, &format)
                    || surface_format_choose(
                            device, info.surface, key->format, default_color_space(key->format), &format)))
        return VK_ERROR_FORMAT_NOT_SUPPORTED;
    info.imageFormat = format.format;
    info.imageColorSpace = format.colorSpace;
    if (caps->maxImageCount)
        info.minImageCount = MIN(info.minImageCount, caps->maxImageCount);

    if ((result = device->vk.CreateSwapchainKHR(device->vk_device, &info, NULL, &vk_chain)) < 0)
        return result;
    LOG_TRACE("Presenting at %ux%u, in VkFormat %u and VkPresentModeKHR %u.", key->extent.width, key->extent.height,
            format.format, info.presentMode);

    surface->vk_chain = vk_chain;
    surface->key = *key;
    surface->out_of_date = false;
    surface->metadata = (DXGI_VK_HDR_METADATA){0};
    if ((result = collect_images(surface)) < 0)
        destroy_chain(surface);
    return result;
}

static VkExtent2D region_extent(const struct frame *frame)
{
    return (VkExtent2D){frame->region.right - frame->region.left, frame->region.bottom - frame->region.top};
}

/* Not every driver tells of a new size by itself, so it is asked for each frame. */
static VkResult update_chain(struct surface *surface, const struct frame *frame)
{
    const struct device *device = surface->device;
    struct chain_key key = {.format = frame->buffer->desc.Format, .color_space = frame->color_space};
    VkSurfaceCapabilitiesKHR caps;
    VkResult result;

    if ((!surface->vk_surface && (result = create_vk_surface(surface)) != VK_SUCCESS)
            || (result = device->instance->vk.GetPhysicalDeviceSurfaceCapabilitiesKHR(
                        device->vk_physical_device, surface->vk_surface, &caps))
                    < 0)
        return result;

    /* On Wayland a window has no size of its own, and takes that of its images. */
    key.extent = caps.currentExtent.width == UINT32_MAX ? region_extent(frame) : caps.currentExtent;
    key.extent.width = MIN(MAX(key.extent.width, caps.minImageExtent.width), caps.maxImageExtent.width);
    key.extent.height = MIN(MAX(key.extent.height, caps.minImageExtent.height), caps.maxImageExtent.height);
    if (!key.extent.width || !key.extent.height)
        return VK_NOT_READY;

    if (frame->sync_interval && !(surface->pacer && IVkd3dSurfaceFactory_WaitForRefresh(surface->pacer)))
        key.wanted_mode = VK_PRESENT_MODE_FIFO_KHR;
    else
        key.wanted_mode = frame->may_tear ? VK_PRESENT_MODE_IMMEDIATE_KHR : VK_PRESENT_MODE_MAILBOX_KHR;

    if (surface->vk_chain && !surface->out_of_date && !memcmp(&key, &surface->key, sizeof(key)))
        return VK_SUCCESS;
    destroy_chain(surface);
    return create_chain(surface, &key, &caps);
}

static void update_metadata(struct surface *surface, const DXGI_VK_HDR_METADATA *metadata)
{
    const struct device *device = surface->device;
    VkHdrMetadataEXT vk_metadata;

    if (!device->caps.has.EXT_hdr_metadata || !memcmp(metadata, &surface->metadata, sizeof(*metadata)))
        return;
    surface->metadata = *metadata;
    vk_metadata = hdr_metadata_from_dxgi(&metadata->HDR10);
    device->vk.SetHdrMetadataEXT(device->vk_device, 1, &surface->vk_chain, &vk_metadata);
}

static VkImageBlit place_frame(const struct frame *frame, VkExtent2D window)
{
    const VkImageSubresourceLayers layers = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    VkExtent2D source = region_extent(frame), target = window;
    VkOffset3D from = {frame->region.left, frame->region.top, 0}, to = {0};

    if (frame->scaling == DXGI_SCALING_NONE)
    {
        source = target = (VkExtent2D){MIN(source.width, window.width), MIN(source.height, window.height)};
    }
    else if (frame->scaling == DXGI_SCALING_ASPECT_RATIO_STRETCH)
    {
        target.width = MIN(window.width, MAX(1, source.width * window.height / source.height));
        target.height = MIN(window.height, MAX(1, source.height * window.width / source.width));
        to = (VkOffset3D){(window.width - target.width) / 2, (window.height - target.height) / 2, 0};
    }

    return (VkImageBlit){layers, {from, {from.x + source.width, from.y + source.height, 1}}, layers,
            {to, {to.x + target.width, to.y + target.height, 1}}};
}

static const VkImageSubresourceRange whole_image = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

/* Orders everything, so that it also keeps the queue's later work off the back buffer until that has been read. */
static void record_transition(const struct surface *surface, VkImage image, VkImageLayout before, VkImageLayout after)
{
    record_image_transition(surface->device, surface->vk_buffer, image, VK_IMAGE_ASPECT_COLOR_BIT, before, after);
}

static VkResult record_blit(struct surface *surface, const struct frame *frame, VkImage target)
{
    static const VkCommandBufferBeginInfo begin = {
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    const VkClearColorValue background = {{frame->background.r, frame->background.g, frame->background.b, 1.0f}};
    const VkImageLayout layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const VkExtent2D window = surface->key.extent, source = region_extent(frame);
    const bool same_size = source.width == window.width && source.height == window.height;
    const struct vulkan_functions *vk = &surface->device->vk;
    const VkImageBlit blit = place_frame(frame, window);
    VkResult result;

    if ((result = vk->BeginCommandBuffer(surface->vk_buffer, &begin)) < 0)
        return result;

    record_transition(surface, target, VK_IMAGE_LAYOUT_UNDEFINED, layout);
    if (!same_size && frame->scaling != DXGI_SCALING_STRETCH)
    {
        vk->CmdClearColorImage(surface->vk_buffer, target, layout, &background, 1, &whole_image);
        record_transition(surface, target, layout, layout);
    }
    vk->CmdBlitImage(surface->vk_buffer, frame->buffer->vk_image,
            resource_state_layout(frame->buffer, D3D12_RESOURCE_STATE_PRESENT), target, layout, 1, &blit,
            same_size || frame->scaling == DXGI_SCALING_NONE ? VK_FILTER_NEAREST : VK_FILTER_LINEAR);
    record_transition(surface, target, layout, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    return vk->EndCommandBuffer(surface->vk_buffer);
}

static VkResult submit_blit(struct surface *surface, const struct surface_image *image)
{
    const VkSemaphoreSubmitInfo wait = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
            .semaphore = surface->acquired,
            .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
    const VkSemaphoreSubmitInfo signal = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
            .semaphore = image->written,
            .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
    const VkCommandBufferSubmitInfo buffer = {
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, .commandBuffer = surface->vk_buffer};
    const VkSubmitInfo2 info = {
            .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
            .waitSemaphoreInfoCount = 1,
            .pWaitSemaphoreInfos = &wait,
            .commandBufferInfoCount = 1,
            .pCommandBufferInfos = &buffer,
            .signalSemaphoreInfoCount = 1,
            .pSignalSemaphoreInfos = &signal,
    };
    VkResult result =
            surface->device->vk.QueueSubmit2(vkd3d_acquire_vk_queue(surface->queue), 1, &info, surface->blitted);

    vkd3d_release_vk_queue(surface->queue);
    surface->blit_pending = result >= 0;
    return result;
}

static VkResult present_image(struct surface *surface, uint32_t index)
{
    const struct device *device = surface->device;
    const VkPresentInfoKHR info = {
            .sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
            .waitSemaphoreCount = 1,
            .pWaitSemaphores = &surface->images.items[index].written,
            .swapchainCount = 1,
            .pSwapchains = &surface->vk_chain,
            .pImageIndices = &index,
    };
    VkResult result;

    /* A software driver waits for the picture as it presents, which it must not do under the queue's lock. */
    if (device->caps.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
        surface_finish(surface);

    result = device->vk.QueuePresentKHR(vkd3d_acquire_vk_queue(surface->queue), &info);
    vkd3d_release_vk_queue(surface->queue);
    return result;
}

static VkResult try_to_show(struct surface *surface, const struct frame *frame)
{
    struct device *device = surface->device;
    VkResult result;
    uint32_t index;

    surface_finish(surface);
    if ((result = update_chain(surface, frame)) != VK_SUCCESS)
        return result;
    update_metadata(surface, &frame->metadata);

    result = device->vk.AcquireNextImageKHR(
            device->vk_device, surface->vk_chain, ACQUIRE_NANOSECONDS, surface->acquired, VK_NULL_HANDLE, &index);
    if (result != VK_SUCCESS && result != VK_SUBOPTIMAL_KHR)
        return result;

    /* An image that was acquired but not written leaves a semaphore signalled, and nothing can go on from there. */
    if ((result = record_blit(surface, frame, surface->images.items[index].vk_image)) < 0
            || (result = submit_blit(surface, &surface->images.items[index])) < 0)
    {
        LOG_ERROR("Copying a frame failed with VkResult %d.", result);
        return VK_ERROR_DEVICE_LOST;
    }
    return present_image(surface, index);
}

bool surface_show(struct surface *surface, const struct frame *frame)
{
    VkResult result = VK_ERROR_OUT_OF_DATE_KHR;

    for (unsigned int i = 0; i < ATTEMPTS && result < 0 && !device_is_removed(surface->device); ++i)
    {
        result = try_to_show(surface, frame);
        if (result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR)
            surface->out_of_date = true;
        else if (result == VK_ERROR_DEVICE_LOST)
            device_check(surface->device, result, "vkQueuePresentKHR");
        else if (result < 0)
            surface_release(surface);
    }

    if (result < 0 && result != VK_ERROR_OUT_OF_DATE_KHR && !surface->loss_logged)
        LOG(result == VK_ERROR_SURFACE_LOST_KHR ? LOG_LEVEL_WARNING : LOG_LEVEL_ERROR,
                "The window can't be drawn to (VkResult %d), so its frames are dropped.", result);
    surface->loss_logged = result < 0;
    return result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR;
}
