/* Adds buffers to the map of GPU virtual addresses, and takes them out. Writers need no lock either: no two ranges
 * share a page, and a new node is published with one compare-and-swap. */

#include "memory/address.h"
#include "vkd3d-common/base.h"

static struct address_node *node_create(struct address_map *map)
{
    struct address_node *node = calloc(1, sizeof(*node));

    if (node)
        node->older = atomic_exchange(&map->newest, node);
    return node;
}

HRESULT address_map_init(struct address_map *map)
{
    return (map->root = node_create(map)) ? S_OK : E_OUTOFMEMORY;
}

void address_map_cleanup(struct address_map *map)
{
    struct address_node *node = map->newest, *older;

    for (; node; node = older)
    {
        older = node->older;
        free(node);
    }
}

/* The entry for a page, or NULL if memory ran out on the way there. */
static void *_Atomic *find_leaf(struct address_map *map, VkDeviceAddress address)
{
    struct address_node *node = map->root;

    for (unsigned int shift = 3 * ADDRESS_LEVEL_BITS; shift > ADDRESS_LEVEL_BITS; shift -= ADDRESS_LEVEL_BITS)
    {
        void *_Atomic *entry = &node->children[(address >> shift) & ADDRESS_LEVEL_MASK];
        void *child = atomic_load(entry), *made;

        if (!child)
        {
            if (!(made = node_create(map)))
                return NULL;
            /* If another thread was first, ours stays unused until the device goes. */
            if (atomic_compare_exchange_strong(entry, &child, made))
                child = made;
        }
        node = child;
    }
    return &node->children[(address >> ADDRESS_LEVEL_BITS) & ADDRESS_LEVEL_MASK];
}

static bool set_pages(struct address_map *map, const struct address_range *range, void *value)
{
    VkDeviceAddress page = align_up(range->address, ADDRESS_PAGE_SIZE);

    for (; page - range->address < range->size; page += ADDRESS_PAGE_SIZE)
    {
        void *_Atomic *leaf = find_leaf(map, page);

        if (!leaf)
            return false;
        atomic_store_explicit(leaf, value, memory_order_release);
    }
    return true;
}

bool address_map_has_room(const struct address_map *map, VkDeviceAddress address, VkDeviceSize size)
{
    for (VkDeviceAddress page = align_up(address, ADDRESS_PAGE_SIZE); page - address < size; page += ADDRESS_PAGE_SIZE)
    {
        if (address_map_find(map, page, page))
            return false;
    }
    return true;
}

HRESULT address_map_insert(struct address_map *map, struct address_range *range)
{
    if (set_pages(map, range, range))
        return S_OK;
    address_map_remove(map, range);
    return E_OUTOFMEMORY;
}

void address_map_remove(struct address_map *map, const struct address_range *range)
{
    set_pages(map, range, NULL);
}
