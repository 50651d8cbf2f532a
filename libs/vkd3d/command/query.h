/* Queries. A Vulkan query can't cross the edge of a render pass, nor overlap another of its type, and Direct3D's can
 * do both. So a list records a new Vulkan query, a segment, for each stretch of work in which the same Direct3D
 * queries are open, and later adds the segments up into the heap, which is only a buffer of results. */
#pragma once

#include "device/device.h"
#include "memory/memory.h"
#include "vkd3d-common/vector.h"

struct command_list;
struct resource;

#define QUERY_POOL_SIZE 128

enum query_kind
{
    QUERY_OCCLUSION,
    QUERY_TIMESTAMP,
    QUERY_STATISTICS,
    QUERY_COMPUTE_STATISTICS, /* All that a queue without graphics can count. */
    QUERY_STREAM_0,
    QUERY_STREAM_1,
    QUERY_STREAM_2,
    QUERY_STREAM_3,
    QUERY_KIND_COUNT,
};

#define QUERY_KINDS_OF_DRAWS (~0u)
/* Vulkan forbids a mesh draw while vertices or streams are counted. */
#define QUERY_KINDS_OF_MESHES (1u << QUERY_OCCLUSION)
#define QUERY_KINDS_OF_DISPATCHES (1u << QUERY_STATISTICS | 1u << QUERY_COMPUTE_STATISTICS)

struct query_heap
{
    struct object object;
    D3D12_QUERY_HEAP_DESC desc;
    uint32_t result_size;
    struct allocation results;
};

static inline struct query_heap *query_heap_from(ID3D12QueryHeap *iface)
{
    return (struct query_heap *)iface;
}

static inline struct buffer_slice query_heap_slice(const struct query_heap *heap, uint32_t first, uint32_t count)
{
    return (struct buffer_slice){heap->results.vk_buffer, heap->results.offset + (uint64_t)first * heap->result_size,
            (uint64_t)count * heap->result_size};
}

struct query
{
    const struct query_heap *heap;
    uint32_t index;
    enum query_kind kind;
    uint32_t first_segment, segment_count;
};

struct list_queries
{
    /* Segment n of a kind is query n % QUERY_POOL_SIZE of pool n / QUERY_POOL_SIZE. */
    struct
    {
        VECTOR(VkQueryPool) pools;
        uint32_t segment_count;
    } kinds[QUERY_KIND_COUNT];
    uint32_t open_kinds, running_kinds; /* A bit for each. */
    VECTOR(struct query) open;
    VECTOR(struct query) ended; /* Their results aren't in their heaps yet. */
};

HRESULT query_pool_create(struct device *device, enum query_kind kind, VkQueryPool *vk_pool);

void queries_reset(struct list_queries *queries);
void queries_free(struct list_queries *queries);

/* Makes room for a new segment of each open kind, which may end the render pass. */
bool queries_reserve(struct command_list *list);
/* Starts a segment for each of these kinds that is open. */
void queries_resume(struct command_list *list, uint32_t kinds);
void queries_pause(struct command_list *list);
/* For the end of a list. */
void queries_finish(struct command_list *list);

void command_list_begin_query(
        struct command_list *list, const struct query_heap *heap, D3D12_QUERY_TYPE type, uint32_t index);
void command_list_end_query(
        struct command_list *list, const struct query_heap *heap, D3D12_QUERY_TYPE type, uint32_t index);
void command_list_resolve_queries(struct command_list *list, const struct query_heap *heap, D3D12_QUERY_TYPE type,
        uint32_t first, uint32_t count, const struct resource *buffer, uint64_t offset);
