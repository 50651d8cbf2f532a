/* The objects that the timed calls work on, made through the library under test. */
#pragma once

#define COBJMACROS
#define WIDL_C_INLINE_WRAPPERS
#include "vkd3d_windows.h"

#include "vkd3d_d3d12.h"

#include "../worker.h"
#include "../workload.h"
#include "vkd3d-common/base.h"

/* Calls a method of a command list. */
#define CMD(list, method, ...) ID3D12GraphicsCommandList_##method(list, __VA_ARGS__)

/* Ends the process if the call failed. */
#define MUST(call) must(call, #call)
void must(HRESULT hr, const char *call);

/* Of every root signature, as far as it goes. */
enum root_parameter
{
    ROOT_TABLE,
    ROOT_CONSTANTS,
    ROOT_LIGHTS,
};

struct program
{
    ID3D12RootSignature *root_signature;
    ID3D12PipelineState *pipeline;
};

struct recorder
{
    ID3D12CommandAllocator *allocator;
    ID3D12GraphicsCommandList *list; /* Closed between batches. */
};

/* The shader-visible heap has DESCRIPTOR_COUNT descriptors for each thread, and then three UAVs. The first thread's,
 * and the staging heap's, are views of the textures between batches. */
#define FIRST_UAV (THREAD_COUNT * DESCRIPTOR_COUNT)

extern struct scene
{
    ID3D12Device *device;
    ID3D12CommandQueue *queue;
    struct recorder recorders[THREAD_COUNT];
    ID3D12Fence *fence;
    uint64_t fence_value;
    ID3D12QueryHeap *timestamps;

    ID3D12Resource *textures[TEXTURE_COUNT], *upload, *uploaded, *readback, *fields[2];
    D3D12_CPU_DESCRIPTOR_HANDLE target_view;

    ID3D12DescriptorHeap *visible_heap;
    D3D12_CPU_DESCRIPTOR_HANDLE staging_start, visible_start;
    D3D12_GPU_DESCRIPTOR_HANDLE gpu_start;
    UINT descriptor_size;

    struct program plain, bindless, compute; /* The second is all NULL on binding tier 1. */
} scene;

static inline D3D12_CPU_DESCRIPTOR_HANDLE handle_at(D3D12_CPU_DESCRIPTOR_HANDLE start, UINT index)
{
    return (D3D12_CPU_DESCRIPTOR_HANDLE){start.ptr + (SIZE_T)index * scene.descriptor_size};
}

static inline D3D12_GPU_DESCRIPTOR_HANDLE table_at(UINT index)
{
    return (D3D12_GPU_DESCRIPTOR_HANDLE){scene.gpu_start.ptr + (UINT64)index * scene.descriptor_size};
}

/* The caller releases these. */
ID3D12PipelineState *scene_create_pipeline(ID3D12RootSignature *root_signature, struct vkd3d_shader_code pixel_shader);
ID3D12Resource *scene_create_buffer(D3D12_HEAP_TYPE heap_type, UINT64 size, D3D12_RESOURCE_FLAGS flags);
ID3D12Resource *scene_create_texture(UINT size, D3D12_RESOURCE_FLAGS flags, D3D12_RESOURCE_STATES state);

void scene_write_texture_views(D3D12_CPU_DESCRIPTOR_HANDLE start);
ID3D12GraphicsCommandList *scene_open_list(unsigned int thread);
/* Sets all that a draw needs but its root arguments. */
void scene_bind(ID3D12GraphicsCommandList *list, const struct program *program);
/* Runs the first thread's list. */
void scene_submit_and_wait(void);

/* With the plain program. */
static inline void scene_draw(ID3D12GraphicsCommandList *list, UINT draw)
{
    const struct placement placement = workload_place(draw, SMALL_DRAW_SIZE);

    CMD(list, SetGraphicsRootDescriptorTable, ROOT_TABLE, table_at(draw % DESCRIPTOR_COUNT));
    CMD(list, SetGraphicsRoot32BitConstants, ROOT_CONSTANTS, sizeof(placement) / sizeof(UINT), &placement, 0);
    CMD(list, DrawInstanced, 3, 1, 0, 0);
}
