/* The memory allocator. Memory comes from the driver in blocks, each mapped for good if it can be, and covered by one
 * VkBuffer. So a D3D12 buffer is no Vulkan object, only a range of a block. */

#pragma once

#include "device/vulkan.h"

struct device;
struct memory_block;

/* All but MEMORY_DEVICE are mapped and coherent. */
enum memory_kind
{
    MEMORY_DEVICE, /* Video memory, or system memory when that is full. */
    MEMORY_DEVICE_MAPPED, /* Video memory that the CPU can write, or else as MEMORY_UPLOAD. Never read it. */
    MEMORY_UPLOAD, /* System memory, maybe write-combined. */
    MEMORY_READBACK, /* System memory that the CPU caches. */
    MEMORY_KIND_COUNT,
};

struct allocation
{
    struct memory_block *block; /* NULL if nothing is allocated. */
    VkDeviceMemory vk_memory;
    VkBuffer vk_buffer; /* Null in memory that is only for images. */
    VkDeviceSize offset; /* In both vk_memory and vk_buffer. */
    VkDeviceSize size;
    /* Of the first byte of the allocation. */
    VkDeviceAddress address;
    uint8_t *cpu;
};

/* Makes a buffer for the runtime's own use, aligned to 64 KiB, with undefined contents. It has every usage that a
 * D3D12 buffer has, and address_lookup() finds it. With "extra_usage" (that of descriptor buffers, say) it has that
 * usage, addresses, storage and transfers only, and is a VkBuffer of its own. */
HRESULT memory_create_buffer(struct device *device, enum memory_kind kind, VkDeviceSize size,
        VkBufferUsageFlags extra_usage, struct allocation *allocation);

VkDeviceAddress memory_buffer_address(const struct device *device, VkBuffer vk_buffer);

/* Does nothing to an allocation that is all zero, and leaves it so. */
void memory_free(struct device *device, struct allocation *allocation);
