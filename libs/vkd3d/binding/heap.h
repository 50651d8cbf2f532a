/* Descriptor heaps, and the way from a handle to the arrays that hold its descriptor.
 *
 * A heap of views or samplers keeps its records in a block that is aligned to a power of two no smaller than itself.
 * A handle is a record's address plus the logarithm of that alignment, so masking it gives the block. */
#pragma once

#include "binding/descriptor.h"

#define MAX_VISIBLE_RESOURCES D3D12_MAX_SHADER_VISIBLE_DESCRIPTOR_HEAP_SIZE_TIER_2
#define MAX_VISIBLE_SAMPLERS D3D12_MAX_SHADER_VISIBLE_SAMPLER_HEAP_SIZE

#define DESCRIPTOR_ARRAY_COUNT 3
#define DESCRIPTOR_CHUNK_SIZE 16

struct descriptor_array
{
    uint8_t *bytes;
    size_t stride;
};

struct descriptor_block
{
    /* The binding model's arrays, parallel to the records. Those after the first matter only for buffer views. */
    struct descriptor_array arrays[DESCRIPTOR_ARRAY_COUNT];
    uint32_t array_count;
    bool copies_in_chunks; /* The arrays can be read, and their slots are whole chunks. */

    uint32_t count;
    bool holds_samplers;
    bool shader_visible;
    struct device *device;
    struct descriptor_block *next_visible;
    /* One of these holds the model's arrays. The CPU must never read the first, which may be write-combined. */
    struct allocation gpu_memory;
    void *cpu_memory;

    _Alignas(2 * DESCRIPTOR_RECORD_SIZE) struct descriptor_record records[];
};

struct descriptor_heap
{
    struct object object;
    D3D12_DESCRIPTOR_HEAP_DESC desc;
    uintptr_t start;
    /* One of these is set. */
    struct descriptor_block *block;
    struct target_descriptor *targets;
};

static inline struct descriptor_heap *descriptor_heap_from(ID3D12DescriptorHeap *iface)
{
    return (struct descriptor_heap *)iface;
}

static inline bool descriptor_type_is_target(D3D12_DESCRIPTOR_HEAP_TYPE type)
{
    return type == D3D12_DESCRIPTOR_HEAP_TYPE_RTV || type == D3D12_DESCRIPTOR_HEAP_TYPE_DSV;
}

static inline uint64_t descriptor_block_mask(uint64_t handle)
{
    return ((uint64_t)1 << (handle & (DESCRIPTOR_RECORD_SIZE - 1))) - 1;
}

static inline struct descriptor_block *descriptor_block_from_handle(uint64_t handle)
{
    return (struct descriptor_block *)(uintptr_t)(handle & ~descriptor_block_mask(handle));
}

/* Reads no memory. */
static inline uint32_t descriptor_index_from_handle(uint64_t handle)
{
    return ((handle & descriptor_block_mask(handle)) - offsetof(struct descriptor_block, records))
            >> DESCRIPTOR_RECORD_SHIFT;
}

HRESULT descriptor_block_create(
        struct device *device, bool holds_samplers, uint32_t count, bool shader_visible, struct descriptor_block **out);
void descriptor_block_destroy(struct device *device, struct descriptor_block *block);

/* Whether the pointer, which may be anything, is a living shader-visible block of this kind. Takes a lock. */
bool descriptor_block_is_visible(struct device *device, const struct descriptor_block *block, bool holds_samplers);

/* Stores a record, and whatever the binding model derives from it. */
void descriptor_write(
        struct device *device, D3D12_CPU_DESCRIPTOR_HANDLE handle, const struct descriptor_record *record);
