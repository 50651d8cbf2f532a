/* The device, as the rest of the runtime sees it. */

#pragma once

#include "com/object.h"
#include "device/capabilities.h"
#include "device/configuration.h"
#include "device/format.h"
#include "device/instance.h"
#include "memory/address.h"

typedef ID3D12Device14 d3d12_device_iface;

struct queue_family
{
    uint32_t index;
    VkQueueFlags vk_flags;
    uint32_t timestamp_bits;
    uint32_t queue_count; /* How many we use. */
};

struct device
{
    struct object object;
    VkDevice vk_device;
    struct vulkan_functions vk;
    struct address_map addresses;

    /* The state of each part of the runtime, which only that part looks into. */
    struct binding *binding;
    struct pipelines *pipelines;
    struct meta *meta;
    struct allocator *allocator;
    struct image_views *image_views;
    struct timelines *timelines;
    struct scheduler *scheduler;
    struct initialiser *initialiser;
    struct trace *trace;
    struct debug_layer *debug; /* These two are NULL unless the debug layer is on. */
    const struct object_watcher *watcher;

    struct vkd3d_instance *instance;
    VkPhysicalDevice vk_physical_device;
    IUnknown *parent;
    struct configuration configuration;
    struct tear_off interop;
    LUID luid;
    _Atomic HRESULT removed_reason;

    /* Direct and copy lists, and bundles, run on the graphics family: Vulkan's other families can't copy to depth. */
    struct queue_family graphics_family, compute_family;
    uint32_t family_indices[2], family_count;
    struct capabilities caps;
    struct format_table formats;
};

static inline struct device *device_from(void *iface)
{
    return iface;
}

static inline const struct queue_family *device_queue_family(const struct device *device, D3D12_COMMAND_LIST_TYPE type)
{
    return type == D3D12_COMMAND_LIST_TYPE_COMPUTE ? &device->compute_family : &device->graphics_family;
}

/* D3D12 moves resources between queues without a word, so all families share them. */
static inline VkSharingMode device_sharing_mode(const struct device *device)
{
    return device->family_count > 1 ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE;
}

/* After a pipeline with no colour attachments, lavapipe blends every target as it does the first until the command
 * buffer ends. So there a pass and a pipeline have at least one, which may be unused. */
static inline uint32_t device_color_attachment_count(const struct device *device, uint32_t count)
{
    return count ? count : device->caps.properties12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE;
}

static inline bool device_is_removed(const struct device *device)
{
    return FAILED(atomic_load_explicit(&device->removed_reason, memory_order_acquire));
}

/* Converts the result of a Vulkan call. A failure is logged with the call's name, and a lost device is removed. */
HRESULT device_check(struct device *device, VkResult result, const char *call);

/* Makes a Vulkan call whose first argument is the device, and gives an HRESULT:
 *     hr = DEVICE_CALL(device, CreateSampler, &info, NULL, &vk_sampler); */
#define DEVICE_CALL(device, function, ...) \
    device_check(device, (device)->vk.function((device)->vk_device, __VA_ARGS__), "vk" #function)

/* Removes the device, as Windows does after some invalid calls: fences complete, and GetDeviceRemovedReason() returns
 * the first reason given. The caller logs why. */
void device_remove(struct device *device, HRESULT reason);

/* Names a Vulkan object for debug tools, if any listen. */
void device_set_vk_name(struct device *device, VkObjectType type, uint64_t handle, const char *name);

/* A device has one node. Logs and returns false for a mask that names another. */
bool device_check_node_mask(UINT node_mask);
