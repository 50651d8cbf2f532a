/* Fails the Vulkan calls that can fail, and counts the objects that the others make. */

#include "device/vulkan.h"
#include "faults.h"

#include <dlfcn.h>
#include <stdatomic.h>

/* clang-format off */
/* Those that vkCreate*() makes and vkDestroy*() ends, with the usual parameters. */
#define OBJECTS(X) \
    X(Buffer) X(BufferView) X(CommandPool) X(DescriptorPool) X(DescriptorSetLayout) X(DescriptorUpdateTemplate) \
    X(Fence) X(Image) X(ImageView) X(PipelineCache) X(PipelineLayout) X(QueryPool) X(Sampler) X(Semaphore) \
    X(ShaderModule)

/* X(name, how many objects it makes, parameters, arguments) */
#define FAILING_FUNCTIONS(X) \
    X(CreateInstance, 0, (const VkInstanceCreateInfo *a, CALLBACKS, VkInstance *b), (a, callbacks, b)) \
    X(CreateDevice, 1, (VkPhysicalDevice a, const VkDeviceCreateInfo *b, CALLBACKS, VkDevice *c), (a, b, callbacks, c)) \
    X(EnumerateInstanceExtensionProperties, 0, (const char *a, uint32_t *b, VkExtensionProperties *c), (a, b, c)) \
    X(EnumeratePhysicalDevices, 0, (VkInstance a, uint32_t *b, VkPhysicalDevice *c), (a, b, c)) \
    X(EnumerateDeviceExtensionProperties, 0, \
            (VkPhysicalDevice a, const char *b, uint32_t *c, VkExtensionProperties *d), (a, b, c, d)) \
    X(AllocateMemory, 1, (VkDevice a, const VkMemoryAllocateInfo *b, CALLBACKS, VkDeviceMemory *c), \
            (a, b, callbacks, c)) \
    X(MapMemory, 0, (VkDevice a, VkDeviceMemory b, VkDeviceSize c, VkDeviceSize d, VkMemoryMapFlags e, void **f), \
            (a, b, c, d, e, f)) \
    X(BindBufferMemory, 0, (VkDevice a, VkBuffer b, VkDeviceMemory c, VkDeviceSize d), (a, b, c, d)) \
    X(BindImageMemory, 0, (VkDevice a, VkImage b, VkDeviceMemory c, VkDeviceSize d), (a, b, c, d)) \
    X(AllocateCommandBuffers, 0, (VkDevice a, const VkCommandBufferAllocateInfo *b, VkCommandBuffer *c), (a, b, c)) \
    X(AllocateDescriptorSets, 0, (VkDevice a, const VkDescriptorSetAllocateInfo *b, VkDescriptorSet *c), (a, b, c)) \
    X(BeginCommandBuffer, 0, (VkCommandBuffer a, const VkCommandBufferBeginInfo *b), (a, b)) \
    X(ResetCommandPool, 0, (VkDevice a, VkCommandPool b, VkCommandPoolResetFlags c), (a, b, c)) \
    X(GetPipelineCacheData, 0, (VkDevice a, VkPipelineCache b, size_t *c, void *d), (a, b, c, d)) \
    X(CreateComputePipelines, c, (VkDevice a, VkPipelineCache b, uint32_t c, const VkComputePipelineCreateInfo *d, \
            CALLBACKS, VkPipeline *e), (a, b, c, d, callbacks, e)) \
    X(CreateGraphicsPipelines, c, (VkDevice a, VkPipelineCache b, uint32_t c, const VkGraphicsPipelineCreateInfo *d, \
            CALLBACKS, VkPipeline *e), (a, b, c, d, callbacks, e)) \
    X(QueueSubmit2, 0, (VkQueue a, uint32_t b, const VkSubmitInfo2 *c, VkFence d), (a, b, c, d)) \
    X(QueueBindSparse, 0, (VkQueue a, uint32_t b, const VkBindSparseInfo *c, VkFence d), (a, b, c, d)) \
    X(GetPhysicalDeviceImageFormatProperties, 0, (VkPhysicalDevice a, VkFormat b, VkImageType c, VkImageTiling d, \
            VkImageUsageFlags e, VkImageCreateFlags f, VkImageFormatProperties *g), (a, b, c, d, e, f, g)) \
    X(GetMemoryHostPointerPropertiesEXT, 0, (VkDevice a, VkExternalMemoryHandleTypeFlagBits b, const void *c, \
            VkMemoryHostPointerPropertiesEXT *d), (a, b, c, d)) \
    X(CreateHeadlessSurfaceEXT, 1, (VkInstance a, const VkHeadlessSurfaceCreateInfoEXT *b, CALLBACKS, \
            VkSurfaceKHR *c), (a, b, callbacks, c)) \
    X(GetPhysicalDeviceSurfaceSupportKHR, 0, (VkPhysicalDevice a, uint32_t b, VkSurfaceKHR c, VkBool32 *d), (a, b, c, d)) \
    X(GetPhysicalDeviceSurfaceCapabilitiesKHR, 0, (VkPhysicalDevice a, VkSurfaceKHR b, VkSurfaceCapabilitiesKHR *c), \
            (a, b, c)) \
    X(GetPhysicalDeviceSurfaceFormatsKHR, 0, (VkPhysicalDevice a, VkSurfaceKHR b, uint32_t *c, VkSurfaceFormatKHR *d), \
            (a, b, c, d)) \
    X(GetPhysicalDeviceSurfacePresentModesKHR, 0, \
            (VkPhysicalDevice a, VkSurfaceKHR b, uint32_t *c, VkPresentModeKHR *d), (a, b, c, d)) \
    X(CreateIndirectCommandsLayoutEXT, 1, (VkDevice a, const VkIndirectCommandsLayoutCreateInfoEXT *b, CALLBACKS, \
            VkIndirectCommandsLayoutEXT *c), (a, b, callbacks, c)) \
    X(CreateSwapchainKHR, 1, (VkDevice a, const VkSwapchainCreateInfoKHR *b, CALLBACKS, VkSwapchainKHR *c), \
            (a, b, callbacks, c)) \
    X(GetSwapchainImagesKHR, 0, (VkDevice a, VkSwapchainKHR b, uint32_t *c, VkImage *d), (a, b, c, d)) \
    X(AcquireNextImageKHR, 0, (VkDevice a, VkSwapchainKHR b, uint64_t c, VkSemaphore d, VkFence e, uint32_t *f), \
            (a, b, c, d, e, f))

/* These fail only after the driver has done its part, as what they leave behind must be sound. */
#define LATE_FAILING_FUNCTIONS(X) \
    X(EndCommandBuffer, (VkCommandBuffer a), (a)) \
    X(QueuePresentKHR, (VkQueue a, const VkPresentInfoKHR *b), (a, b)) \
    X(QueueWaitIdle, (VkQueue a), (a)) \
    X(DeviceWaitIdle, (VkDevice a), (a)) \
    X(ResetFences, (VkDevice a, uint32_t b, const VkFence *c), (a, b, c)) \
    X(WaitForFences, (VkDevice a, uint32_t b, const VkFence *c, VkBool32 d, uint64_t e), (a, b, c, d, e)) \
    X(WaitSemaphores, (VkDevice a, const VkSemaphoreWaitInfo *b, uint64_t c), (a, b, c)) \
    X(GetSemaphoreCounterValue, (VkDevice a, VkSemaphore b, uint64_t *c), (a, b, c))

#define OTHER_FUNCTIONS(X) \
    X(DestroyDevice) X(DestroyIndirectCommandsLayoutEXT) X(DestroyPipeline) X(DestroySurfaceKHR) \
    X(DestroySwapchainKHR) X(FreeMemory) X(GetDeviceProcAddr)
/* clang-format on */

#define CALLBACKS const VkAllocationCallbacks *callbacks

#define DECLARE(name, ...) static PFN_vk##name real_##name;
#define DECLARE_OBJECT(name) DECLARE(Create##name) DECLARE(Destroy##name)
OBJECTS(DECLARE_OBJECT)
FAILING_FUNCTIONS(DECLARE)
LATE_FAILING_FUNCTIONS(DECLARE)
OTHER_FUNCTIONS(DECLARE)

static atomic_int live_count;

int live_vulkan_object_count(void)
{
    return live_count;
}

static VkResult injected_result(const char *function)
{
    bool can_lose_device = !strncmp(function, "Queue", strlen("Queue")) || strstr(function, "Wait")
            || strstr(function, "CounterValue") || strstr(function, "Acquire");

    if (can_lose_device && fault_strikes(FAULT_LOST_DEVICE, function))
        return VK_ERROR_DEVICE_LOST;
    return fault_strikes(FAULT_VULKAN, function) ? VK_ERROR_OUT_OF_HOST_MEMORY : VK_SUCCESS;
}

#define DEFINE_FAILING(name, made_count, parameters, arguments) \
    static VkResult VKAPI_PTR name parameters \
    { \
        VkResult result = injected_result(#name); \
\
        if (!result && (result = real_##name arguments) == VK_SUCCESS) \
            live_count += (made_count); \
        return result; \
    }
FAILING_FUNCTIONS(DEFINE_FAILING)

#define DEFINE_LATE_FAILING(name, parameters, arguments) \
    static VkResult VKAPI_PTR name parameters \
    { \
        VkResult result = real_##name arguments; \
\
        return result ? result : injected_result(#name); \
    }
LATE_FAILING_FUNCTIONS(DEFINE_LATE_FAILING)

#define DEFINE_DESTRUCTOR(name, owner_type, type) \
    static void VKAPI_PTR name(owner_type owner, type object, CALLBACKS) \
    { \
        live_count -= !!object; \
        real_##name(owner, object, callbacks); \
    }
DEFINE_DESTRUCTOR(DestroyIndirectCommandsLayoutEXT, VkDevice, VkIndirectCommandsLayoutEXT)
DEFINE_DESTRUCTOR(DestroyPipeline, VkDevice, VkPipeline)
DEFINE_DESTRUCTOR(DestroySurfaceKHR, VkInstance, VkSurfaceKHR)
DEFINE_DESTRUCTOR(DestroySwapchainKHR, VkDevice, VkSwapchainKHR)
DEFINE_DESTRUCTOR(FreeMemory, VkDevice, VkDeviceMemory)

#define DEFINE_OBJECT(name) \
    DEFINE_FAILING(Create##name, 1, (VkDevice a, const Vk##name##CreateInfo *b, CALLBACKS, Vk##name *c), \
            (a, b, callbacks, c)) \
    DEFINE_DESTRUCTOR(Destroy##name, VkDevice, Vk##name)
OBJECTS(DEFINE_OBJECT)

static void VKAPI_PTR DestroyDevice(VkDevice device, CALLBACKS)
{
    live_count -= !!device;
    real_DestroyDevice(device, callbacks);
}

static PFN_vkVoidFunction VKAPI_PTR GetDeviceProcAddr(VkDevice device, const char *name);

static PFN_vkVoidFunction intercept(const char *wanted, PFN_vkVoidFunction function)
{
#define INTERCEPT(name, ...) \
    if (function && !strcmp(wanted, "vk" #name)) \
        return real_##name = (PFN_vk##name)function, (PFN_vkVoidFunction)(name);
#define INTERCEPT_OBJECT(name) INTERCEPT(Create##name) INTERCEPT(Destroy##name)
    OBJECTS(INTERCEPT_OBJECT)
    FAILING_FUNCTIONS(INTERCEPT)
    LATE_FAILING_FUNCTIONS(INTERCEPT)
    OTHER_FUNCTIONS(INTERCEPT)
    return function;
}

static PFN_vkVoidFunction VKAPI_PTR GetDeviceProcAddr(VkDevice device, const char *name)
{
    return intercept(name, real_GetDeviceProcAddr(device, name));
}

PFN_vkVoidFunction VKAPI_PTR failing_GetInstanceProcAddr(VkInstance instance, const char *name)
{
    static PFN_vkGetInstanceProcAddr real;

    if (!real)
        real = (PFN_vkGetInstanceProcAddr)dlsym(dlopen("libvulkan.so.1", RTLD_NOW), "vkGetInstanceProcAddr");
    return real ? intercept(name, real(instance, name)) : NULL;
}
