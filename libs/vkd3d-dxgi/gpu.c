/* Describes the Vulkan devices, once for the process. */

#include "vkd3d-dxgi/gpu.h"
#include "vkd3d-common/thread.h"
#include "vkd3d-d3d12/adapters.h"

#include <stdio.h>

#define VENDOR_AMD 0x1002
#define VENDOR_INTEL 0x8086
#define VENDOR_NVIDIA 0x10de

#define WINDOWS_VERSION(a, b, c, d) ((uint64_t)(a) << 48 | (uint64_t)(b) << 32 | (uint64_t)(c) << 16 | (d))

#define GPU_FUNCTIONS(X) \
    X(EnumerateDeviceExtensionProperties) \
    X(GetPhysicalDeviceMemoryProperties2) \
    X(GetPhysicalDeviceProperties2)

static struct
{
#define MEMBER(name) PFN_vk##name name;
    GPU_FUNCTIONS(MEMBER)
} vk;

static struct gpu gpus[MAX_GPUS];
static unsigned int gpu_count;

/* Games refuse a driver that seems old, so one that has no version on Windows gets a recent one of its vendor's. */
static uint64_t windows_driver_version(const VkPhysicalDeviceProperties *properties, VkDriverId driver)
{
    if (driver == VK_DRIVER_ID_NVIDIA_PROPRIETARY)
    {
        /* Release 580.65 is 32.0.15.8065. */
        unsigned int release =
                (properties->driverVersion >> 22) * 100 + MIN(properties->driverVersion >> 14 & 0xff, 99);

        return WINDOWS_VERSION(32, 0, 10 + release / 10000, release % 10000);
    }

    switch (properties->vendorID)
    {
        case VENDOR_AMD:
            return WINDOWS_VERSION(32, 0, 21000, 1000);
        case VENDOR_INTEL:
            return WINDOWS_VERSION(32, 0, 101, 7000);
        case VENDOR_NVIDIA:
            return WINDOWS_VERSION(32, 0, 15, 8000);
        default:
            return WINDOWS_VERSION(32, 0, 1, 1);
    }
}

static bool has_extension(VkPhysicalDevice device, const char *name)
{
    VkExtensionProperties *extensions;
    uint32_t count = 0;
    bool found = false;

    if (vk.EnumerateDeviceExtensionProperties(device, NULL, &count, NULL) < 0
            || !(extensions = calloc(count, sizeof(*extensions))))
        return false;
    vk.EnumerateDeviceExtensionProperties(device, NULL, &count, extensions);
    for (uint32_t i = 0; i < count && !found; ++i)
        found = !strcmp(extensions[i].extensionName, name);
    free(extensions);
    return found;
}

/* Without VK_EXT_memory_budget, the budget is the whole size, and the usage is unknown. */
static DXGI_QUERY_VIDEO_MEMORY_INFO sum_heaps(const struct gpu *gpu, DXGI_MEMORY_SEGMENT_GROUP group, bool whole_size)
{
    VkPhysicalDeviceMemoryBudgetPropertiesEXT budget = {
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
    VkPhysicalDeviceMemoryProperties2 memory = {
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2, .pNext = whole_size ? NULL : &budget};
    DXGI_QUERY_VIDEO_MEMORY_INFO info = {0};

    vk.GetPhysicalDeviceMemoryProperties2(gpu->vk_physical_device, &memory);
    for (uint32_t i = 0; i < memory.memoryProperties.memoryHeapCount; ++i)
    {
        const VkMemoryHeap *heap = &memory.memoryProperties.memoryHeaps[i];
        bool local = heap->flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT;

        if (local != (group == DXGI_MEMORY_SEGMENT_GROUP_LOCAL))
            continue;
        info.Budget += whole_size ? heap->size : budget.heapBudget[i];
        info.CurrentUsage += budget.heapUsage[i];
    }
    return info;
}

static void describe(struct gpu *gpu, const struct listed_adapter *adapter)
{
    VkPhysicalDeviceDriverProperties driver = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceProperties2 properties = {
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &driver};

    vk.GetPhysicalDeviceProperties2(adapter->vk_physical_device, &properties);
    gpu->vk_physical_device = adapter->vk_physical_device;
    gpu->luid = adapter->luid;
    snprintf(gpu->name, sizeof(gpu->name), "%s", properties.properties.deviceName);
    gpu->type = properties.properties.deviceType;
    gpu->vendor_id = properties.properties.vendorID;
    gpu->device_id = properties.properties.deviceID;
    gpu->driver_version = windows_driver_version(&properties.properties, driver.driverID);
    gpu->has_budget = has_extension(gpu->vk_physical_device, VK_EXT_MEMORY_BUDGET_EXTENSION_NAME);

    gpu->dedicated_memory = sum_heaps(gpu, DXGI_MEMORY_SEGMENT_GROUP_LOCAL, true).Budget;
    gpu->shared_memory = sum_heaps(gpu, DXGI_MEMORY_SEGMENT_GROUP_NON_LOCAL, true).Budget;
    /* Where all memory is local, it is the system's. */
    if (!gpu->shared_memory)
        gpu->shared_memory = gpu->dedicated_memory;
}

static void describe_all(void)
{
    const struct adapter_list *list;

    if (FAILED(D3D12GetInterface(&CLSID_adapter_list, &IID_adapter_list, (void **)&list)))
        return;

#define LOAD(name) vk.name = (PFN_vk##name)list->get_proc_addr(list->vk_instance, "vk" #name);
    GPU_FUNCTIONS(LOAD)

    for (; gpu_count < MIN(list->count, MAX_GPUS); ++gpu_count)
    {
        gpus[gpu_count].index = gpu_count;
        describe(&gpus[gpu_count], &list->adapters[gpu_count]);
    }
}

struct gpu_list gpus_list(void)
{
    static struct once once = ONCE_INIT;
    struct gpu_list list = {0};

    once_run(&once, describe_all);
    for (; list.count < gpu_count; ++list.count)
        list.gpus[list.count] = &gpus[list.count];
    return list;
}

const struct gpu *gpus_find(LUID luid)
{
    const struct gpu_list list = gpus_list();

    for (unsigned int i = 0; i < list.count; ++i)
    {
        if (!memcmp(&list.gpus[i]->luid, &luid, sizeof(luid)))
            return list.gpus[i];
    }
    return NULL;
}

static void move_forward(struct gpu_list *list, VkPhysicalDeviceType type, bool of_that_type)
{
    struct gpu_list others = {0};
    unsigned int moved = 0;

    for (unsigned int i = 0; i < list->count; ++i)
    {
        if ((list->gpus[i]->type == type) == of_that_type)
            list->gpus[moved++] = list->gpus[i];
        else
            others.gpus[others.count++] = list->gpus[i];
    }
    for (unsigned int i = 0; i < others.count; ++i)
        list->gpus[moved + i] = others.gpus[i];
}

void gpus_sort_hardware_first(struct gpu_list *list)
{
    move_forward(list, VK_PHYSICAL_DEVICE_TYPE_CPU, false);
}

void gpus_sort(struct gpu_list *list, DXGI_GPU_PREFERENCE preference)
{
    if (preference == DXGI_GPU_PREFERENCE_UNSPECIFIED)
        return;
    gpus_sort_hardware_first(list);
    move_forward(list,
            preference == DXGI_GPU_PREFERENCE_MINIMUM_POWER ? VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU
                                                            : VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
            true);
}

HRESULT gpu_query_memory(
        const struct gpu *gpu, UINT node, DXGI_MEMORY_SEGMENT_GROUP group, DXGI_QUERY_VIDEO_MEMORY_INFO *info)
{
    if (node || (unsigned int)group >= ARRAY_SIZE(gpu->reservations) || !info)
        return INVALID("There is no node %u with a memory segment group %u.", node, group);

    *info = sum_heaps(gpu, group, !gpu->has_budget);
    info->AvailableForReservation = info->Budget / 2;
    info->CurrentReservation = gpu->reservations[group];
    return S_OK;
}

/* A reservation is a hint, for which Vulkan has no word. */
HRESULT gpu_reserve_memory(const struct gpu *gpu, UINT node, DXGI_MEMORY_SEGMENT_GROUP group, uint64_t size)
{
    DXGI_QUERY_VIDEO_MEMORY_INFO info;
    HRESULT hr;

    if (FAILED(hr = gpu_query_memory(gpu, node, group, &info)))
        return hr;
    if (size > info.AvailableForReservation)
        return INVALID_CALL("A reservation can't be more than AvailableForReservation.");
    gpus[gpu->index].reservations[group] = size;
    return S_OK;
}
