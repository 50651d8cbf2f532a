/* Stands between the runtime and the Vulkan loader, as a host's vkGetInstanceProcAddr() can. */

#include "runtime/support/mock_driver.h"
#include "vkd3d-common/thread.h"

#define ALL_TYPES ((1u << MOCK_MEMORY_COUNT) - 1)

/* clang-format off */
#define MOCKED_FUNCTIONS(X) \
    X(AllocateMemory) \
    X(CreateBuffer) \
    X(CreateBufferView) \
    X(CreateCommandPool) \
    X(CreateDevice) \
    X(CreateImage) \
    X(FreeMemory) \
    X(GetBufferMemoryRequirements) \
    X(GetDeviceProcAddr) \
    X(GetDeviceQueue) \
    X(GetImageMemoryRequirements) \
    X(GetImageMemoryRequirements2) \
    X(GetPhysicalDeviceFeatures2) \
    X(GetPhysicalDeviceMemoryProperties) \
    X(GetPhysicalDeviceProperties) \
    X(GetPhysicalDeviceProperties2) \
    X(GetPhysicalDeviceQueueFamilyProperties) \
    X(GetSemaphoreCounterValue) \
    X(QueueSubmit2)
/* clang-format on */

#define DECLARE(name) PFN_vk##name name;
static struct
{
    PFN_vkGetInstanceProcAddr GetInstanceProcAddr;
    MOCKED_FUNCTIONS(DECLARE)
} real;

struct mock_driver mock;

static void VKAPI_PTR GetPhysicalDeviceProperties(VkPhysicalDevice adapter, VkPhysicalDeviceProperties *properties)
{
    real.GetPhysicalDeviceProperties(adapter, properties);
    properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    if (mock.api_version)
        properties->apiVersion = mock.api_version;
}

static void VKAPI_PTR GetPhysicalDeviceProperties2(VkPhysicalDevice adapter, VkPhysicalDeviceProperties2 *properties)
{
    real.GetPhysicalDeviceProperties2(adapter, properties);
    for (VkBaseOutStructure *link = properties->pNext; link; link = link->pNext)
    {
        if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES && mock.max_buffer_size)
            ((VkPhysicalDeviceVulkan13Properties *)link)->maxBufferSize = mock.max_buffer_size;
        if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_PROPERTIES_EXT && mock.selects_streams)
            ((VkPhysicalDeviceTransformFeedbackPropertiesEXT *)link)->transformFeedbackRasterizationStreamSelect =
                    VK_TRUE;
    }
}

static void VKAPI_PTR GetPhysicalDeviceFeatures2(VkPhysicalDevice adapter, VkPhysicalDeviceFeatures2 *features)
{
    real.GetPhysicalDeviceFeatures2(adapter, features);
    features->features.logicOp &= !mock.lacks_logic_operations;
    for (VkBaseOutStructure *link = features->pNext; link; link = link->pNext)
    {
        if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES && mock.lacks_dynamic_rendering)
            ((VkPhysicalDeviceVulkan13Features *)link)->dynamicRendering = VK_FALSE;
    }
}

static void VKAPI_PTR GetPhysicalDeviceMemoryProperties(
        VkPhysicalDevice adapter, VkPhysicalDeviceMemoryProperties *memory)
{
    const VkMemoryPropertyFlags mappable = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;

    real.GetPhysicalDeviceMemoryProperties(adapter, memory);
    memory->memoryHeapCount = 2;
    memory->memoryHeaps[1] = (VkMemoryHeap){memory->memoryHeaps[0].size, 0};
    memory->memoryTypeCount = MOCK_MEMORY_COUNT;
    memory->memoryTypes[MOCK_VIDEO] = (VkMemoryType){VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
    memory->memoryTypes[MOCK_UPLOAD] = (VkMemoryType){mappable, 1};
    memory->memoryTypes[MOCK_READBACK] = (VkMemoryType){mappable | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, 1};
}

static void VKAPI_PTR GetPhysicalDeviceQueueFamilyProperties(
        VkPhysicalDevice adapter, uint32_t *count, VkQueueFamilyProperties *families)
{
    *count = 1;
    real.GetPhysicalDeviceQueueFamilyProperties(adapter, count, families);
    if (!mock.keeps_sparse_binding)
        families[0].queueFlags &= ~VK_QUEUE_SPARSE_BINDING_BIT;
    families[1] = families[0];
    families[0].queueCount = 3;
    families[1].queueFlags &= ~VK_QUEUE_GRAPHICS_BIT;
    *count = 2;
}

static VkResult VKAPI_PTR CreateDevice(VkPhysicalDevice adapter, const VkDeviceCreateInfo *info,
        const VkAllocationCallbacks *callbacks, VkDevice *device)
{
    VkDeviceQueueCreateInfo queue = info->pQueueCreateInfos[0];
    VkDeviceCreateInfo changed = *info;

    queue.queueCount = 1;
    changed.queueCreateInfoCount = 1;
    changed.pQueueCreateInfos = &queue;
    return real.CreateDevice(adapter, &changed, callbacks, device);
}

static void VKAPI_PTR GetDeviceQueue(VkDevice device, UNUSED uint32_t family, UNUSED uint32_t index, VkQueue *queue)
{
    real.GetDeviceQueue(device, 0, 0, queue);
}

static VkResult VKAPI_PTR CreateCommandPool(VkDevice device, const VkCommandPoolCreateInfo *info,
        const VkAllocationCallbacks *callbacks, VkCommandPool *pool)
{
    VkCommandPoolCreateInfo changed = *info;

    changed.queueFamilyIndex = 0;
    return real.CreateCommandPool(device, &changed, callbacks, pool);
}

static VkResult VKAPI_PTR QueueSubmit2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *submissions, VkFence fence)
{
    static struct mutex lock = MUTEX_INIT;
    VkResult result = mock.submit_result;

    if (result < 0)
        return result;
    mock.semaphore_waits += submissions[0].waitSemaphoreInfoCount;
    mock.command_buffers = submissions[0].commandBufferInfoCount;

    mutex_lock(&lock);
    result = real.QueueSubmit2(queue, count, submissions, fence);
    mutex_unlock(&lock);
    return result;
}

static VkResult VKAPI_PTR GetSemaphoreCounterValue(VkDevice device, VkSemaphore semaphore, uint64_t *value)
{
    *value = 0;
    return mock.seems_busy ? VK_SUCCESS : real.GetSemaphoreCounterValue(device, semaphore, value);
}

static VkResult VKAPI_PTR CreateBufferView(
        VkDevice device, const VkBufferViewCreateInfo *info, const VkAllocationCallbacks *callbacks, VkBufferView *view)
{
    ++mock.buffer_views;
    return real.CreateBufferView(device, info, callbacks, view);
}

static VkResult VKAPI_PTR CreateBuffer(
        VkDevice device, const VkBufferCreateInfo *info, const VkAllocationCallbacks *callbacks, VkBuffer *buffer)
{
    VkBufferCreateInfo changed = *info;

    if (info->sharingMode != VK_SHARING_MODE_CONCURRENT || info->queueFamilyIndexCount != 2)
        FAIL("A buffer is not shared by both families.");
    changed.sharingMode = VK_SHARING_MODE_EXCLUSIVE;
    return real.CreateBuffer(device, &changed, callbacks, buffer);
}

static VkResult VKAPI_PTR CreateImage(
        VkDevice device, const VkImageCreateInfo *info, const VkAllocationCallbacks *callbacks, VkImage *image)
{
    VkImageCreateInfo changed = *info;

    changed.sharingMode = VK_SHARING_MODE_EXCLUSIVE;
    return real.CreateImage(device, &changed, callbacks, image);
}

static void VKAPI_PTR GetBufferMemoryRequirements(VkDevice device, VkBuffer buffer, VkMemoryRequirements *requirements)
{
    real.GetBufferMemoryRequirements(device, buffer, requirements);
    requirements->memoryTypeBits = ALL_TYPES;
}

/* As on real GPUs, not every type can hold an image. */
static void VKAPI_PTR GetImageMemoryRequirements(VkDevice device, VkImage image, VkMemoryRequirements *requirements)
{
    real.GetImageMemoryRequirements(device, image, requirements);
    requirements->memoryTypeBits = ALL_TYPES & ~(1u << MOCK_READBACK);
}

static void VKAPI_PTR GetImageMemoryRequirements2(
        VkDevice device, const VkImageMemoryRequirementsInfo2 *info, VkMemoryRequirements2 *requirements)
{
    real.GetImageMemoryRequirements2(device, info, requirements);
    GetImageMemoryRequirements(device, info->image, &requirements->memoryRequirements);
}

static void dirty_memory(VkDevice device, VkDeviceMemory memory, VkDeviceSize size)
{
    void *bytes;

    if (!CHECK_EQ(VULKAN(vkMapMemory)(device, memory, 0, size, 0, &bytes), VK_SUCCESS))
        return;
    memset(bytes, 0xcc, size);
    VULKAN(vkUnmapMemory)(device, memory);
}

static VkResult VKAPI_PTR AllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
        const VkAllocationCallbacks *callbacks, VkDeviceMemory *memory)
{
    VkMemoryAllocateInfo changed = *info;
    VkResult result;

    if (mock.full[info->memoryTypeIndex])
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;

    changed.memoryTypeIndex = 0;
    if ((result = real.AllocateMemory(device, &changed, callbacks, memory)) >= 0)
    {
        ++mock.allocations[info->memoryTypeIndex];
        ++mock.live_allocations;
        if (mock.dirties_memory)
            dirty_memory(device, *memory, info->allocationSize);
    }
    return result;
}

static void VKAPI_PTR FreeMemory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks *callbacks)
{
    if (memory)
        --mock.live_allocations;
    real.FreeMemory(device, memory, callbacks);
}

static PFN_vkVoidFunction VKAPI_PTR GetDeviceProcAddr(VkDevice device, const char *name);

static PFN_vkVoidFunction intercept(const char *wanted, PFN_vkVoidFunction function)
{
#define INTERCEPT(name) \
    if (!strcmp(wanted, "vk" #name)) \
        return real.name = (PFN_vk##name)function, (PFN_vkVoidFunction)(name);
    MOCKED_FUNCTIONS(INTERCEPT)
    return function;
}

static PFN_vkVoidFunction VKAPI_PTR GetDeviceProcAddr(VkDevice device, const char *name)
{
    return intercept(name, real.GetDeviceProcAddr(device, name));
}

static PFN_vkVoidFunction VKAPI_PTR GetInstanceProcAddr(VkInstance instance, const char *name)
{
    return intercept(name, real.GetInstanceProcAddr(instance, name));
}

void mock_reset(void)
{
    if (!gpu.is_software)
        SKIP("The mock needs a software driver.");
    mock = (struct mock_driver){0};
}

HRESULT mock_create_device(ID3D12Device **device)
{
    real.GetInstanceProcAddr = VULKAN(vkGetInstanceProcAddr);
    return create_device_through(GetInstanceProcAddr, device);
}

void use_mock_device_as_set(void)
{
    ID3D12Device *device;

    EXPECT_SUCCESS(mock_create_device(&device));
    use_device(device);
}

void use_mock_device(void)
{
    mock_reset();
    use_mock_device_as_set();
}
