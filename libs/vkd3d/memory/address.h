/* Finds the Vulkan buffer behind a GPU virtual address. Addresses are the driver's own. The map is a radix tree over
 * 64 KiB pages whose nodes live as long as the device, so readers take no lock. */

#pragma once

#include "device/vulkan.h"

#include <stdatomic.h>

#define ADDRESS_LEVEL_BITS 16
#define ADDRESS_LEVEL_MASK ((1u << ADDRESS_LEVEL_BITS) - 1)
#define ADDRESS_PAGE_SIZE (1u << ADDRESS_LEVEL_BITS)

/* A whole VkBuffer. */
struct address_range
{
    VkBuffer vk_buffer;
    VkDeviceAddress address;
    VkDeviceSize size;
};

struct address_node
{
    void *_Atomic children[1u << ADDRESS_LEVEL_BITS];
    struct address_node *older; /* Links all nodes, to free them. */
};

struct address_map
{
    struct address_node *root;
    struct address_node *_Atomic newest;
};

struct buffer_slice
{
    VkBuffer vk_buffer; /* Null if the address is 0, or in no buffer. */
    VkDeviceSize offset;
    VkDeviceSize size; /* To the end of vk_buffer, which may lie beyond that of the D3D12 resource. */
};

HRESULT address_map_init(struct address_map *map);
void address_map_cleanup(struct address_map *map);

bool address_map_has_room(const struct address_map *map, VkDeviceAddress address, VkDeviceSize size);

/* A range owns the pages that start inside it, and must stay where it is until it is removed. */
HRESULT address_map_insert(struct address_map *map, struct address_range *range);
void address_map_remove(struct address_map *map, const struct address_range *range);

/* The range that owns the page, if it holds the address. */
static inline const struct address_range *address_map_find(
        const struct address_map *map, VkDeviceAddress page, VkDeviceAddress address)
{
    const struct address_range *range;
    void *entry = map->root;

    for (unsigned int shift = 3 * ADDRESS_LEVEL_BITS; shift && entry; shift -= ADDRESS_LEVEL_BITS)
    {
        struct address_node *node = entry;

        entry = atomic_load_explicit(&node->children[(page >> shift) & ADDRESS_LEVEL_MASK], memory_order_acquire);
    }

    range = entry;
    return range && address - range->address < range->size ? range : NULL;
}

static inline struct buffer_slice address_lookup(const struct address_map *map, D3D12_GPU_VIRTUAL_ADDRESS address)
{
    const struct address_range *range = address_map_find(map, address, address);

    /* A reserved buffer may start within a page. */
    if (!range && !(range = address_map_find(map, address + ADDRESS_PAGE_SIZE, address)))
        return (struct buffer_slice){0};
    return (struct buffer_slice){range->vk_buffer, address - range->address, range->address + range->size - address};
}
