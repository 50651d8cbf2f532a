/* The copies of descriptors that copy.h leaves: of targets, of odd sizes, and in lists of ranges. */

#include "binding/copy.h"
#include "binding/binding.h"
#include "binding/model.h"

static void move_records(size_t count, uintptr_t dst_handle, uintptr_t src_handle)
{
    struct descriptor_block *dst = descriptor_block_from_handle(dst_handle);
    const struct descriptor_block *src = descriptor_block_from_handle(src_handle);
    size_t dst_index = descriptor_index_from_handle(dst_handle), src_index = descriptor_index_from_handle(src_handle);

    memmove(&dst->records[dst_index], &src->records[src_index], count * sizeof(*src->records));

    /* Direct3D forbids a shader-visible source, but programs use one. Its records are safe to read. */
    if (src->shader_visible && src->array_count)
    {
        for (size_t i = 0; i < count; ++i)
            dst->device->binding->model->write(dst->device, dst, dst_index + i);
        return;
    }
    for (uint32_t i = 0; i < src->array_count; ++i)
    {
        size_t stride = src->arrays[i].stride;

        memmove(dst->arrays[i].bytes + dst_index * stride, src->arrays[i].bytes + src_index * stride, count * stride);
    }
}

__attribute__((noinline)) void STDMETHODCALLTYPE descriptors_move(
        UINT count, uintptr_t dst, uintptr_t src, D3D12_DESCRIPTOR_HEAP_TYPE type)
{
    if (count && descriptor_type_is_target(type))
        memmove((void *)dst, (const void *)src, count * sizeof(struct target_descriptor));
    else if (count)
        move_records(count, dst, src);
}

void descriptors_copy_ranges(UINT dst_range_count, const D3D12_CPU_DESCRIPTOR_HANDLE *dst_starts, const UINT *dst_sizes,
        UINT src_range_count, const D3D12_CPU_DESCRIPTOR_HANDLE *src_starts, const UINT *src_sizes,
        D3D12_DESCRIPTOR_HEAP_TYPE type)
{
    size_t increment = descriptor_increment_size(type);
    UINT dst_range = 0, dst_done = 0, src_range = 0, src_done = 0;

    while (dst_range < dst_range_count && src_range < src_range_count)
    {
        UINT dst_left = (dst_sizes ? dst_sizes[dst_range] : 1) - dst_done;
        UINT src_left = (src_sizes ? src_sizes[src_range] : 1) - src_done;
        uintptr_t dst = dst_starts[dst_range].ptr + dst_done * increment;
        uintptr_t src = src_starts[src_range].ptr + src_done * increment;
        UINT count = MIN(dst_left, src_left);

        descriptors_copy(count, dst, src, type);
        dst_range += count == dst_left;
        dst_done = count == dst_left ? 0 : dst_done + count;
        src_range += count == src_left;
        src_done = count == src_left ? 0 : src_done + count;
    }
}
