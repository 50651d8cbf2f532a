/* Heaps of the program's own memory. */

#include "com/invalid.h"
#include "device/device.h"
#include "device/platform.h"
#include "memory/block.h"
#include "memory/heap.h"

#include <inttypes.h>

#define HOST_POINTER VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT

/* The first byte must stay where it is, so the address is only as aligned as the driver makes it. */
static HRESULT block_import(struct device *device, struct memory_block *block, void *pointer, VkDeviceSize size)
{
    static const VkExternalMemoryBufferCreateInfo external = {
            .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, .handleTypes = HOST_POINTER};
    static const VkMemoryAllocateFlagsInfo flags = {
            .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const VkImportMemoryHostPointerInfoEXT import = {
            VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT, &flags, HOST_POINTER, pointer};
    const VkMemoryAllocateInfo memory_info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &import, size, block->type};
    VkBufferCreateInfo buffer_info = memory_buffer_info(device, size);
    HRESULT hr;

    buffer_info.pNext = &external;
    block->cpu = pointer;
    if (FAILED(hr = DEVICE_CALL(device, CreateBuffer, &buffer_info, NULL, &block->buffer.vk_buffer))
            || FAILED(hr = DEVICE_CALL(device, AllocateMemory, &memory_info, NULL, &block->vk_memory))
            || FAILED(hr = DEVICE_CALL(device, BindBufferMemory, block->buffer.vk_buffer, block->vk_memory, 0)))
        return hr;
    block->buffer.address = memory_buffer_address(device, block->buffer.vk_buffer);
    if (!address_map_has_room(&device->addresses, block->buffer.address, size))
        return INVALID("The memory at %p is in a heap already, and this driver would give both one address.", pointer);
    return block_publish(device, block, size);
}

static HRESULT import_memory(struct device *device, void *pointer, VkDeviceSize size, struct allocation *allocation)
{
    VkMemoryHostPointerPropertiesEXT properties = {.sType = VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT};
    VkDeviceSize alignment = device->caps.host_memory_properties.minImportedHostPointerAlignment;
    uint32_t types = memory_mappable_types(device, false);
    const VkPhysicalDeviceMemoryProperties *memory = &device->caps.memory;
    struct memory_block *block;
    VkDeviceSize largest;
    VkResult result;
    HRESULT hr;

    if (!device->caps.has.EXT_external_memory_host)
        return INVALID("A heap of the program's memory needs VK_EXT_external_memory_host.");
    if (!pointer || (uintptr_t)pointer % alignment || !size || size % MEMORY_PAGE_SIZE)
        return INVALID("The address must be a multiple of %" PRIu64 ", and the size one of 64 KiB.", alignment);
    result = device->vk.GetMemoryHostPointerPropertiesEXT(device->vk_device, HOST_POINTER, pointer, &properties);
    if (hresult_from_vk(result) == E_OUTOFMEMORY)
        return device_check(device, result, "vkGetMemoryHostPointerPropertiesEXT");
    if (result < 0 || !(types &= properties.memoryTypeBits))
        return INVALID("The driver can't use the memory at %p.", pointer);
    largest = MIN(device->caps.properties13.maxBufferSize,
            memory->memoryHeaps[memory->memoryTypes[lowest_bit(types)].heapIndex].size);
    if (size > largest)
    {
        LOG_WARNING("The driver takes at most %" PRIu64 " bytes of the program's memory for a heap.", largest);
        return E_OUTOFMEMORY;
    }

    if (!(block = calloc(1, sizeof(*block))))
        return E_OUTOFMEMORY;
    block->type = lowest_bit(types);
    block->priority = NORMAL_PRIORITY;
    if (SUCCEEDED(hr = block_import(device, block, pointer, size)))
        *allocation = block_slice(block, 0, size);
    else
        block_destroy(device, block);
    return hr;
}

static HRESULT init_on_memory(struct heap *heap, const void *pointer, size_t size)
{
    struct device *device = heap->object.device;

    heap->desc = (D3D12_HEAP_DESC){size, heap_custom_properties(device, D3D12_HEAP_TYPE_READBACK),
            D3D12_DEFAULT_RESOURCE_PLACEMENT_ALIGNMENT,
            D3D12_HEAP_FLAG_ALLOW_ONLY_BUFFERS | D3D12_HEAP_FLAG_SHARED | D3D12_HEAP_FLAG_SHARED_CROSS_ADAPTER};
    return import_memory(device, (void *)pointer, size, &heap->allocation);
}

static HRESULT init_on_allocation(struct heap *heap, const void *start)
{
    size_t size;
    HRESULT hr = platform_measure_allocation(start, &size);

    return FAILED(hr) ? hr : init_on_memory(heap, start, size);
}

static HRESULT init_on_file_mapping(struct heap *heap, HANDLE mapping)
{
    HRESULT hr = platform_map_file(mapping, &heap->file_view);

    return FAILED(hr) ? hr : init_on_allocation(heap, heap->file_view);
}

HRESULT heap_create_on_host_memory(struct device *device, const void *pointer, size_t size, REFIID iid, void **out)
{
    struct heap *heap = object_create(sizeof(*heap), &heap_class, device);

    return heap ? object_return(&heap->object, init_on_memory(heap, pointer, size), iid, out) : E_OUTOFMEMORY;
}

HRESULT heap_create_on_allocation(struct device *device, const void *start, REFIID iid, void **out)
{
    struct heap *heap = object_create(sizeof(*heap), &heap_class, device);

    return heap ? object_return(&heap->object, init_on_allocation(heap, start), iid, out) : E_OUTOFMEMORY;
}

HRESULT heap_create_on_file_mapping(struct device *device, HANDLE mapping, REFIID iid, void **out)
{
    struct heap *heap = object_create(sizeof(*heap), &heap_class, device);

    return heap ? object_return(&heap->object, init_on_file_mapping(heap, mapping), iid, out) : E_OUTOFMEMORY;
}
