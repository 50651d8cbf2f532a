/* The steps that scenarios share. */

#include "scene.h"

HRESULT keep(struct scene *scene, HRESULT hr, void *result)
{
    if (SUCCEEDED(hr))
        memcpy(&scene->objects[scene->object_count++], result, sizeof(IUnknown *));
    return hr;
}

static HRESULT wait_for_queue(struct scene *scene, ID3D12CommandQueue *queue)
{
    TRY(ID3D12CommandQueue_Signal(queue, scene->fence, ++scene->fence_value));
    TRY(ID3D12Fence_SetEventOnCompletion(scene->fence, scene->fence_value, NULL));
    return ID3D12Device_GetDeviceRemovedReason(scene->device);
}

/* A queue may still be waiting for the fence. */
void scene_clear(struct scene *scene)
{
    if (scene->fence)
    {
        ID3D12Fence_Signal(scene->fence, ++scene->fence_value);
        wait_for_queue(scene, scene->queue);
    }
    while (scene->object_count)
        IUnknown_Release(scene->objects[--scene->object_count]);
    *scene = (struct scene){.device = scene->device};
}

HRESULT begin(struct scene *scene)
{
    MAKE(ID3D12CommandQueue, &scene->queue, CreateCommandQueue, &(D3D12_COMMAND_QUEUE_DESC){0});
    MAKE(ID3D12Fence, &scene->fence, CreateFence, 0, 0);
    return open_new_list(scene);
}

HRESULT open_new_list(struct scene *scene)
{
    MAKE(ID3D12CommandAllocator, &scene->allocator, CreateCommandAllocator, D3D12_COMMAND_LIST_TYPE_DIRECT);
    MAKE(ID3D12GraphicsCommandList, &scene->list, CreateCommandList, 0, 0, scene->allocator, NULL);
    return S_OK;
}

HRESULT execute(struct scene *scene)
{
    TRY(ID3D12GraphicsCommandList_Close(scene->list));
    ID3D12CommandQueue_ExecuteCommandLists(scene->queue, 1, (ID3D12CommandList **)&scene->list);
    return S_OK;
}

HRESULT expect_word(struct scene *scene, ID3D12Resource *readback, size_t index, uint32_t expected)
{
    uint32_t *words;

    TRY(wait_for_queue(scene, scene->queue));
    TRY(ID3D12Resource_Map(readback, 0, NULL, (void **)&words));
    if (words[index] != expected)
        return WRONG_RESULT;
    return ID3D12CommandAllocator_Reset(scene->allocator);
}

D3D12_RESOURCE_DESC texture_desc(D3D12_RESOURCE_FLAGS flags)
{
    return (D3D12_RESOURCE_DESC){D3D12_RESOURCE_DIMENSION_TEXTURE2D, 0, 1, 1, 1, 1, COLOR, {1, 0}, .Flags = flags};
}

HRESULT make_buffer(struct scene *scene, D3D12_HEAP_TYPE heap, ID3D12Resource **buffer)
{
    const D3D12_RESOURCE_DESC desc = {D3D12_RESOURCE_DIMENSION_BUFFER, 0, 256, 1, 1, 1, 0, {1, 0},
            D3D12_TEXTURE_LAYOUT_ROW_MAJOR,
            heap == D3D12_HEAP_TYPE_DEFAULT ? D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS : 0};
    D3D12_RESOURCE_STATES state = heap == D3D12_HEAP_TYPE_UPLOAD ? STATE(GENERIC_READ) : STATE(COPY_DEST);

    MAKE(ID3D12Resource, buffer, CreateCommittedResource, &(D3D12_HEAP_PROPERTIES){.Type = heap}, 0, &desc, state,
            NULL);
    return S_OK;
}

HRESULT make_upload(struct scene *scene, const void *data, size_t size, ID3D12Resource **buffer)
{
    void *mapped;

    TRY(make_buffer(scene, D3D12_HEAP_TYPE_UPLOAD, buffer));
    TRY(ID3D12Resource_Map(*buffer, 0, NULL, &mapped));
    memcpy(mapped, data, size);
    return S_OK;
}

HRESULT make_texture(
        struct scene *scene, D3D12_RESOURCE_FLAGS flags, D3D12_RESOURCE_STATES state, ID3D12Resource **texture)
{
    const D3D12_RESOURCE_DESC desc = texture_desc(flags);

    MAKE(ID3D12Resource, texture, CreateCommittedResource, &(D3D12_HEAP_PROPERTIES){.Type = D3D12_HEAP_TYPE_DEFAULT}, 0,
            &desc, state, NULL);
    return S_OK;
}

HRESULT make_heap(struct scene *scene, D3D12_DESCRIPTOR_HEAP_TYPE type, bool is_visible, ID3D12DescriptorHeap **heap)
{
    MAKE(ID3D12DescriptorHeap, heap, CreateDescriptorHeap, (&(D3D12_DESCRIPTOR_HEAP_DESC){type, 2, is_visible, 0}));
    return S_OK;
}

D3D12_CPU_DESCRIPTOR_HANDLE handle_at(struct scene *scene, ID3D12DescriptorHeap *heap, UINT index)
{
    D3D12_CPU_DESCRIPTOR_HANDLE handle = ID3D12DescriptorHeap_GetCPUDescriptorHandleForHeapStart(heap);

    handle.ptr += index
            * ID3D12Device_GetDescriptorHandleIncrementSize(scene->device, ID3D12DescriptorHeap_GetDesc(heap).Type);
    return handle;
}

void transition(struct scene *scene, ID3D12Resource *resource, D3D12_RESOURCE_STATES from, D3D12_RESOURCE_STATES to)
{
    LIST(ResourceBarrier, 1, (&(D3D12_RESOURCE_BARRIER){.Transition = {resource, 0, from, to}}));
}

D3D12_TEXTURE_COPY_LOCATION footprint_in(ID3D12Resource *buffer)
{
    return (D3D12_TEXTURE_COPY_LOCATION){
            buffer, D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT, .PlacedFootprint.Footprint = {COLOR, 1, 1, 1, 256}};
}
