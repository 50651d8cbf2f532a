/* The Vulkan functions that the runtime calls, named without their "vk": device->vk.CmdDraw(...). A function of an
 * extension that isn't enabled is NULL. */

#pragma once

#include "device/vulkan_compat.h"

/* clang-format off */
#define VULKAN_GLOBAL_FUNCTIONS(X) \
    X(CreateInstance) \
    X(EnumerateInstanceExtensionProperties) \
    X(EnumerateInstanceVersion)

#define VULKAN_INSTANCE_FUNCTIONS(X) \
    X(CreateDebugUtilsMessengerEXT) \
    X(CreateDevice) \
    X(DestroyDebugUtilsMessengerEXT) \
    X(DestroyInstance) \
    X(DestroySurfaceKHR) \
    X(EnumerateDeviceExtensionProperties) \
    X(EnumeratePhysicalDevices) \
    X(GetDeviceProcAddr) \
    X(GetPhysicalDeviceFeatures2) \
    X(GetPhysicalDeviceFormatProperties2) \
    X(GetPhysicalDeviceImageFormatProperties) \
    X(GetPhysicalDeviceMemoryProperties) \
    X(GetPhysicalDeviceMemoryProperties2) \
    X(GetPhysicalDeviceMultisamplePropertiesEXT) \
    X(GetPhysicalDeviceProperties) \
    X(GetPhysicalDeviceProperties2) \
    X(GetPhysicalDeviceQueueFamilyProperties) \
    X(GetPhysicalDeviceSparseImageFormatProperties) \
    X(GetPhysicalDeviceSurfaceCapabilitiesKHR) \
    X(GetPhysicalDeviceSurfaceFormatsKHR) \
    X(GetPhysicalDeviceSurfacePresentModesKHR) \
    X(GetPhysicalDeviceSurfaceSupportKHR)

/* These take a device or its children, but belong to an instance extension. */
#define VULKAN_DEBUG_FUNCTIONS(X) \
    X(CmdBeginDebugUtilsLabelEXT) \
    X(CmdEndDebugUtilsLabelEXT) \
    X(CmdInsertDebugUtilsLabelEXT) \
    X(QueueBeginDebugUtilsLabelEXT) \
    X(QueueEndDebugUtilsLabelEXT) \
    X(QueueInsertDebugUtilsLabelEXT) \
    X(SetDebugUtilsObjectNameEXT)

#define VULKAN_DEVICE_FUNCTIONS(X) \
    X(AcquireNextImageKHR) \
    X(AllocateCommandBuffers) \
    X(AllocateDescriptorSets) \
    X(AllocateMemory) \
    X(BeginCommandBuffer) \
    X(BindBufferMemory) \
    X(BindImageMemory) \
    X(CmdBeginConditionalRenderingEXT) \
    X(CmdBeginQuery) \
    X(CmdBeginQueryIndexedEXT) \
    X(CmdBeginRendering) \
    X(CmdBeginTransformFeedbackEXT) \
    X(CmdBindDescriptorBuffersEXT) \
    X(CmdBindDescriptorSets) \
    X(CmdBindIndexBuffer) \
    X(CmdBindIndexBuffer2KHR) \
    X(CmdBindPipeline) \
    X(CmdBindTransformFeedbackBuffersEXT) \
    X(CmdBindVertexBuffers2) \
    X(CmdBlitImage) \
    X(CmdClearAttachments) \
    X(CmdClearColorImage) \
    X(CmdClearDepthStencilImage) \
    X(CmdCopyBuffer) \
    X(CmdCopyBufferToImage) \
    X(CmdCopyImage) \
    X(CmdCopyImageToBuffer) \
    X(CmdCopyQueryPoolResults) \
    X(CmdDispatch) \
    X(CmdDispatchIndirect) \
    X(CmdDraw) \
    X(CmdDrawIndexed) \
    X(CmdDrawIndexedIndirect) \
    X(CmdDrawIndexedIndirectCount) \
    X(CmdDrawIndirect) \
    X(CmdDrawIndirectCount) \
    X(CmdDrawMeshTasksEXT) \
    X(CmdDrawMeshTasksIndirectCountEXT) \
    X(CmdDrawMeshTasksIndirectEXT) \
    X(CmdEndConditionalRenderingEXT) \
    X(CmdEndQuery) \
    X(CmdEndQueryIndexedEXT) \
    X(CmdEndRendering) \
    X(CmdEndTransformFeedbackEXT) \
    X(CmdExecuteGeneratedCommandsEXT) \
    X(CmdFillBuffer) \
    X(CmdPipelineBarrier2) \
    X(CmdPushConstants) \
    X(CmdPushDescriptorSetKHR) \
    X(CmdResetQueryPool) \
    X(CmdResolveImage) \
    X(CmdSetBlendConstants) \
    X(CmdSetDepthBias) \
    X(CmdSetDepthBias2EXT) \
    X(CmdSetDepthBounds) \
    X(CmdSetDepthWriteEnable) \
    X(CmdSetDescriptorBufferOffsetsEXT) \
    X(CmdSetFragmentShadingRateKHR) \
    X(CmdSetPatchControlPointsEXT) \
    X(CmdSetPrimitiveRestartEnable) \
    X(CmdSetPrimitiveTopology) \
    X(CmdSetRasterizerDiscardEnable) \
    X(CmdSetSampleLocationsEnableEXT) \
    X(CmdSetSampleLocationsEXT) \
    X(CmdSetScissor) \
    X(CmdSetScissorWithCount) \
    X(CmdSetStencilReference) \
    X(CmdSetStencilWriteMask) \
    X(CmdSetViewport) \
    X(CmdSetViewportWithCount) \
    X(CmdUpdateBuffer) \
    X(CmdWriteTimestamp2) \
    X(CreateBuffer) \
    X(CreateBufferView) \
    X(CreateCommandPool) \
    X(CreateComputePipelines) \
    X(CreateDescriptorPool) \
    X(CreateDescriptorSetLayout) \
    X(CreateDescriptorUpdateTemplate) \
    X(CreateFence) \
    X(CreateGraphicsPipelines) \
    X(CreateImage) \
    X(CreateImageView) \
    X(CreateIndirectCommandsLayoutEXT) \
    X(CreatePipelineCache) \
    X(CreatePipelineLayout) \
    X(CreateQueryPool) \
    X(CreateSampler) \
    X(CreateSemaphore) \
    X(CreateShaderModule) \
    X(CreateSwapchainKHR) \
    X(DestroyBuffer) \
    X(DestroyBufferView) \
    X(DestroyCommandPool) \
    X(DestroyDescriptorPool) \
    X(DestroyDescriptorSetLayout) \
    X(DestroyDescriptorUpdateTemplate) \
    X(DestroyDevice) \
    X(DestroyFence) \
    X(DestroyImage) \
    X(DestroyImageView) \
    X(DestroyIndirectCommandsLayoutEXT) \
    X(DestroyPipeline) \
    X(DestroyPipelineCache) \
    X(DestroyPipelineLayout) \
    X(DestroyQueryPool) \
    X(DestroySampler) \
    X(DestroySemaphore) \
    X(DestroyShaderModule) \
    X(DestroySwapchainKHR) \
    X(DeviceWaitIdle) \
    X(EndCommandBuffer) \
    X(FreeMemory) \
    X(GetBufferDeviceAddress) \
    X(GetBufferMemoryRequirements) \
    X(GetCalibratedTimestampsEXT) \
    X(GetDescriptorEXT) \
    X(GetDescriptorSetLayoutBindingOffsetEXT) \
    X(GetDescriptorSetLayoutSizeEXT) \
    X(GetDescriptorSetLayoutSupport) \
    X(GetDeviceQueue) \
    X(GetGeneratedCommandsMemoryRequirementsEXT) \
    X(GetImageMemoryRequirements) \
    X(GetImageMemoryRequirements2) \
    X(GetImageSparseMemoryRequirements) \
    X(GetMemoryHostPointerPropertiesEXT) \
    X(GetPipelineCacheData) \
    X(GetQueryPoolResults) \
    X(GetSemaphoreCounterValue) \
    X(GetSwapchainImagesKHR) \
    X(MapMemory) \
    X(QueueBindSparse) \
    X(QueuePresentKHR) \
    X(QueueSubmit2) \
    X(QueueWaitIdle) \
    X(ResetCommandPool) \
    X(ResetDescriptorPool) \
    X(ResetFences) \
    X(ResetQueryPool) \
    X(SetDeviceMemoryPriorityEXT) \
    X(SetHdrMetadataEXT) \
    X(UpdateDescriptorSets) \
    X(UpdateDescriptorSetWithTemplate) \
    X(WaitForFences) \
    X(WaitSemaphores)
/* clang-format on */

#define VULKAN_FUNCTION_MEMBER(name) PFN_vk##name name;

struct vulkan_instance_functions
{
    PFN_vkGetInstanceProcAddr GetInstanceProcAddr;
    VULKAN_GLOBAL_FUNCTIONS(VULKAN_FUNCTION_MEMBER)
    VULKAN_INSTANCE_FUNCTIONS(VULKAN_FUNCTION_MEMBER)
};

struct vulkan_functions
{
    VULKAN_DEVICE_FUNCTIONS(VULKAN_FUNCTION_MEMBER)
    VULKAN_DEBUG_FUNCTIONS(VULKAN_FUNCTION_MEMBER)
};

HRESULT hresult_from_vk(VkResult result);

/* Links "structure" into a pNext chain, straight after "head". */
static inline void vulkan_chain(void *head, void *structure)
{
    VkBaseOutStructure *first = head, *added = structure;

    added->pNext = first->pNext;
    first->pNext = added;
}
