/* Copies descriptors. Programs copy a few at a time, millions of times a second, so the usual case is inlined in the
 * device's method and calls nothing. */
#pragma once

#include "binding/arguments.h"
#include "binding/heap.h"

void descriptors_copy_ranges(UINT dst_range_count, const D3D12_CPU_DESCRIPTOR_HANDLE *dst_starts, const UINT *dst_sizes,
        UINT src_range_count, const D3D12_CPU_DESCRIPTOR_HANDLE *src_starts, const UINT *src_sizes,
        D3D12_DESCRIPTOR_HEAP_TYPE type);

/* For any heaps, and for ranges that overlap. */
void STDMETHODCALLTYPE descriptors_move(UINT count, uintptr_t dst, uintptr_t src, D3D12_DESCRIPTOR_HEAP_TYPE type);

typedef uint8_t descriptor_chunk __attribute__((vector_size(DESCRIPTOR_CHUNK_SIZE), aligned(1), may_alias));

/* The size is not 0. */
static inline void copy_chunks(void *dst, const void *src, size_t size)
{
    size_t offset = 0;

    do
    {
        *(descriptor_chunk *)((char *)dst + offset) = *(const descriptor_chunk *)((const char *)src + offset);
    } while ((offset += DESCRIPTOR_CHUNK_SIZE) < size);
}

static inline void copy_slots(const struct descriptor_array *dst, size_t dst_index, const struct descriptor_array *src,
        size_t src_index, size_t count)
{
    size_t stride = src->stride;

    copy_chunks(dst->bytes + dst_index * stride, src->bytes + src_index * stride, count * stride);
}

static inline __attribute__((always_inline)) void descriptors_copy(
        UINT count, uintptr_t dst_handle, uintptr_t src_handle, D3D12_DESCRIPTOR_HEAP_TYPE type)
{
    const struct descriptor_block *dst, *src;
    const struct descriptor_record *from;
    struct descriptor_record *to;
    size_t dst_index, src_index;
    uint32_t kinds = 0;

    if (UNLIKELY(!count || (unsigned int)type > D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER
                || !descriptor_block_from_handle(src_handle)->copies_in_chunks
                || dst_handle - src_handle < (uintptr_t)count * DESCRIPTOR_RECORD_SIZE))
    {
        descriptors_move(count, dst_handle, src_handle, type);
        return;
    }

    from = descriptor_record_from_handle(src_handle);
    to = descriptor_record_from_handle(dst_handle);
    for (size_t i = 0; i < count; ++i)
    {
        kinds |= from[i].kind;
        to[i] = from[i];
    }

    src = descriptor_block_from_handle(src_handle);
    dst = descriptor_block_from_handle(dst_handle);
    if (!src->array_count)
        return;
    src_index = from - src->records;
    dst_index = to - dst->records;
    copy_slots(&dst->arrays[0], dst_index, &src->arrays[0], src_index, count);
    for (size_t i = 1; (kinds & DESCRIPTOR_BUFFER_VIEW_BIT) && i < src->array_count; ++i)
        copy_slots(&dst->arrays[i], dst_index, &src->arrays[i], src_index, count);
}
