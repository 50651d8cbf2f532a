/* What each descriptor was made from. */
#pragma once

#include "debug/resource.h"
#include "vkd3d_shader.h"

enum view_type
{
    VIEW_UNWRITTEN,
    /* These four are in the order of D3D12_DESCRIPTOR_RANGE_TYPE. */
    VIEW_SRV,
    VIEW_UAV,
    VIEW_CBV,
    VIEW_SAMPLER,
    VIEW_RTV,
    VIEW_DSV,
};

struct view
{
    struct watched_resource *resource; /* NULL in a null descriptor. A heap holds the record. */
    struct watched_resource *counter; /* Of a UAV, if that is another buffer. It is held too. */
    struct subresources range;
    uint16_t format;
    uint8_t type; /* enum view_type */
    uint8_t dimension; /* enum vkd3d_shader_resource_type */
    uint8_t read_only_planes; /* D3D12_DSV_FLAGS */
    bool was_read; /* By a shader that it suits. */
    bool is_masked; /* The runtime has a null descriptor in its place. */
};

struct watched_heap
{
    struct watched watched;
    D3D12_DESCRIPTOR_HEAP_DESC desc;
    uint64_t start;
    struct view *views;
    struct descriptor_record *masked; /* What the runtime had, parallel to the views; or NULL. */
    bool is_indexed; /* A shader picks from it at run time, and so may read any descriptor rightly. */
};

struct descriptor_range
{
    struct watched_heap *heap;
    uint32_t first;
};

/* Refuses the call unless "count" descriptors from a handle lie in a living heap of this type. */
bool find_descriptors(struct call *call, const char *role, uint64_t handle, uint64_t count,
        D3D12_DESCRIPTOR_HEAP_TYPE type, struct descriptor_range *range);

/* For a command that reads a descriptor as it is recorded. Returns NULL if that is unfit, or uninitialised and so null.
 */
const struct view *find_view(struct call *call, const char *role, uint64_t handle, enum view_type type);

void descriptors_note_write(struct call *call, D3D12_CPU_DESCRIPTOR_HANDLE handle, struct view view);
void descriptors_note_copy(struct call *call, UINT dst_count, const D3D12_CPU_DESCRIPTOR_HANDLE *dst_starts,
        const UINT *dst_sizes, UINT src_count, const D3D12_CPU_DESCRIPTOR_HANDLE *src_starts, const UINT *src_sizes,
        D3D12_DESCRIPTOR_HEAP_TYPE type);

/* The heap may be NULL. */
void descriptors_note_indexed(struct watched_heap *heap);

/* What a view has for this use of it, and has been released; or NULL. */
const struct watched_resource *view_find_released(const struct view *view, bool uses_counter);

/* Checks an EVENT_DESCRIPTOR at submission. Returns the view, if it has a resource and suits the shader. */
const struct view *descriptors_check_use(struct call *call, const struct event *event);

/* These check a description against its resource. An invalid one gives a null descriptor. */
struct view view_from_srv(struct call *call, ID3D12Resource *resource, const D3D12_SHADER_RESOURCE_VIEW_DESC *desc);
struct view view_from_uav(struct call *call, ID3D12Resource *resource, ID3D12Resource *counter,
        const D3D12_UNORDERED_ACCESS_VIEW_DESC *desc);
struct view view_from_rtv(struct call *call, ID3D12Resource *resource, const D3D12_RENDER_TARGET_VIEW_DESC *desc);
struct view view_from_dsv(struct call *call, ID3D12Resource *resource, const D3D12_DEPTH_STENCIL_VIEW_DESC *desc);
/* Returns false if the view leaves its buffer's memory. */
bool view_from_cbv(struct call *call, const D3D12_CONSTANT_BUFFER_VIEW_DESC *desc, struct view *view);
