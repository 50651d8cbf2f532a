/* What DXGI and DXCore tell of the Vulkan devices behind D3D12CreateDevice(). */
#pragma once

#include "vkd3d-dxgi/dxgi.h"

#define MAX_GPUS 64

struct gpu
{
    unsigned int index; /* The first is the default. */
    VkPhysicalDevice vk_physical_device;
    LUID luid;
    char name[VK_MAX_PHYSICAL_DEVICE_NAME_SIZE];
    VkPhysicalDeviceType type;
    uint32_t vendor_id, device_id;
    uint64_t driver_version; /* As Windows has it: four numbers of 16 bits. */
    uint64_t dedicated_memory, shared_memory;
    bool has_budget;
    _Atomic uint64_t reservations[DXGI_MEMORY_SEGMENT_GROUP_NON_LOCAL + 1];
};

/* They last as long as the process. There are none without a Vulkan driver. */
struct gpu_list
{
    const struct gpu *gpus[MAX_GPUS];
    unsigned int count;
};

struct gpu_list gpus_list(void);
const struct gpu *gpus_find(LUID luid);

/* Both keep the order of equals. Software comes last, unless the preference is unspecified, which changes nothing. */
void gpus_sort(struct gpu_list *list, DXGI_GPU_PREFERENCE preference);
void gpus_sort_hardware_first(struct gpu_list *list);

static inline bool gpu_is_software(const struct gpu *gpu)
{
    return gpu->type == VK_PHYSICAL_DEVICE_TYPE_CPU;
}

HRESULT gpu_query_memory(
        const struct gpu *gpu, UINT node, DXGI_MEMORY_SEGMENT_GROUP group, DXGI_QUERY_VIDEO_MEMORY_INFO *info);
HRESULT gpu_reserve_memory(const struct gpu *gpu, UINT node, DXGI_MEMORY_SEGMENT_GROUP group, uint64_t size);
