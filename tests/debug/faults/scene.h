/* What the scenarios are made of. Any call may fail, and the scene keeps all that was made before. */
#pragma once

#include "faults.h"

struct scene
{
    ID3D12Device *device;
    ID3D12CommandQueue *queue;
    ID3D12CommandAllocator *allocator;
    ID3D12GraphicsCommandList *list;
    ID3D12Fence *fence;
    UINT64 fence_value;

    IUnknown *objects[32]; /* All that a scenario has made. */
    unsigned int object_count;
};

/* No method returns this. It means that every call succeeded, and yet the result is wrong. */
#define WRONG_RESULT ((HRESULT)0xa0000001)

#define STATE(name) D3D12_RESOURCE_STATE_##name
#define COLOR DXGI_FORMAT_R8G8B8A8_UNORM

/* Calls a Create*() method of the device, and keeps what it makes. */
#define MAKE(type, result, method, ...) \
    TRY(keep(scene, \
            ID3D12Device9_##method((ID3D12Device9 *)scene->device, __VA_ARGS__, &IID_##type, (void **)(result)), \
            result))
#define LIST(method, ...) ID3D12GraphicsCommandList_##method(scene->list, __VA_ARGS__)

/* "result" points to the object, if "hr" is a success. */
HRESULT keep(struct scene *scene, HRESULT hr, void *result);
/* Waits for what was submitted, and releases all but the device. */
void scene_clear(struct scene *scene);

/* Makes the queue, the fence and an open list. */
HRESULT begin(struct scene *scene);
HRESULT open_new_list(struct scene *scene);
HRESULT execute(struct scene *scene);
HRESULT expect_word(struct scene *scene, ID3D12Resource *readback, size_t index, uint32_t expected);
D3D12_RESOURCE_DESC texture_desc(D3D12_RESOURCE_FLAGS flags);
HRESULT make_buffer(struct scene *scene, D3D12_HEAP_TYPE heap, ID3D12Resource **buffer);
HRESULT make_upload(struct scene *scene, const void *data, size_t size, ID3D12Resource **buffer);
HRESULT make_texture(
        struct scene *scene, D3D12_RESOURCE_FLAGS flags, D3D12_RESOURCE_STATES state, ID3D12Resource **texture);
HRESULT make_heap(struct scene *scene, D3D12_DESCRIPTOR_HEAP_TYPE type, bool is_visible, ID3D12DescriptorHeap **heap);
D3D12_CPU_DESCRIPTOR_HANDLE handle_at(struct scene *scene, ID3D12DescriptorHeap *heap, UINT index);
void transition(struct scene *scene, ID3D12Resource *resource, D3D12_RESOURCE_STATES from, D3D12_RESOURCE_STATES to);
D3D12_TEXTURE_COPY_LOCATION footprint_in(ID3D12Resource *buffer);
