/* Heaps of a program's own allocations and file mappings, which only Windows has. */

#include "wine/windows_test.h"

#include <d3d12.h>
#include <string.h>

#define PAGE ((size_t)D3D12_DEFAULT_RESOURCE_PLACEMENT_ALIGNMENT)
#define TIMEOUT_MILLISECONDS 60000

/* ID3D12Device3, which mingw-w64 10 lacks. */
struct device3
{
    const struct
    {
        ID3D12Device1Vtbl older;
        void *create_pipeline_state;
        HRESULT(WINAPI *open_address)(struct device3 *device, const void *address, REFIID iid, ID3D12Heap **heap);
        HRESULT(WINAPI *open_mapping)(struct device3 *device, HANDLE mapping, REFIID iid, ID3D12Heap **heap);
    } * methods;
};

static struct device3 *create_device(void)
{
    static const IID iid = {0x81dadc15, 0x2bad, 0x4392, {0x93, 0xc5, 0x10, 0x13, 0x45, 0xc4, 0xaa, 0x98}};
    D3D12_FEATURE_DATA_EXISTING_HEAPS feature;
    void *device;

    REQUIRE_OK(D3D12CreateDevice(NULL, D3D_FEATURE_LEVEL_11_0, &iid, &device));
    REQUIRE_OK(ID3D12Device_CheckFeatureSupport(device, D3D12_FEATURE_EXISTING_HEAPS, &feature, sizeof(feature)));
    if (!feature.Supported)
        SKIP("The driver can't import memory.");
    return device;
}

static ID3D12Resource *place_buffer(ID3D12Device *device, ID3D12Heap *heap, UINT64 offset, D3D12_RESOURCE_STATES state)
{
    const D3D12_RESOURCE_DESC desc = {D3D12_RESOURCE_DIMENSION_BUFFER, 0, PAGE, 1, 1, 1, DXGI_FORMAT_UNKNOWN, {1, 0},
            D3D12_TEXTURE_LAYOUT_ROW_MAJOR, D3D12_RESOURCE_FLAG_ALLOW_CROSS_ADAPTER};
    void *buffer;

    REQUIRE_OK(
            ID3D12Device_CreatePlacedResource(device, heap, offset, &desc, state, NULL, &IID_ID3D12Resource, &buffer));
    return buffer;
}

/* Has the GPU copy the heap's first page to its second, and releases the heap and the device. */
static void copy_and_release(ID3D12Device *device, ID3D12Heap *heap)
{
    const D3D12_COMMAND_QUEUE_DESC desc = {.Type = D3D12_COMMAND_LIST_TYPE_DIRECT};
    ID3D12Resource *source = place_buffer(device, heap, 0, D3D12_RESOURCE_STATE_COPY_SOURCE);
    ID3D12Resource *destination = place_buffer(device, heap, PAGE, D3D12_RESOURCE_STATE_COPY_DEST);
    HANDLE event = CreateEventA(NULL, FALSE, FALSE, NULL);
    ID3D12CommandAllocator *allocator;
    ID3D12GraphicsCommandList *list;
    ID3D12CommandQueue *queue;
    ID3D12Fence *fence;

    CHECK_EQ(ID3D12Heap_GetDesc(heap).SizeInBytes, 2 * PAGE);
    REQUIRE_OK(ID3D12Device_CreateCommandQueue(device, &desc, &IID_ID3D12CommandQueue, (void **)&queue));
    REQUIRE_OK(
            ID3D12Device_CreateCommandAllocator(device, desc.Type, &IID_ID3D12CommandAllocator, (void **)&allocator));
    REQUIRE_OK(ID3D12Device_CreateCommandList(
            device, 0, desc.Type, allocator, NULL, &IID_ID3D12GraphicsCommandList, (void **)&list));
    REQUIRE_OK(ID3D12Device_CreateFence(device, 0, 0, &IID_ID3D12Fence, (void **)&fence));

    ID3D12GraphicsCommandList_CopyResource(list, destination, source);
    REQUIRE_OK(ID3D12GraphicsCommandList_Close(list));
    ID3D12CommandQueue_ExecuteCommandLists(queue, 1, (ID3D12CommandList **)&list);
    REQUIRE_OK(ID3D12CommandQueue_Signal(queue, fence, 1));
    REQUIRE_OK(ID3D12Fence_SetEventOnCompletion(fence, 1, event));
    REQUIRE(WaitForSingleObject(event, TIMEOUT_MILLISECONDS) == WAIT_OBJECT_0);

    CloseHandle(event);
    RELEASE(fence);
    RELEASE(list);
    RELEASE(allocator);
    RELEASE(queue);
    RELEASE(destination);
    RELEASE(source);
    RELEASE(heap);
    CHECK_EQ(RELEASE(device), 0);
}

TEST(a_heap_can_be_a_whole_allocation)
{
    struct device3 *device = create_device();
    char *memory = VirtualAlloc(NULL, 2 * PAGE, MEM_RESERVE, PAGE_READWRITE);
    ID3D12Heap *heap;

    CHECK_EQ(device->methods->open_address(device, NULL, &IID_ID3D12Heap, &heap), E_INVALIDARG);
    CHECK_EQ(device->methods->open_address(device, memory, &IID_ID3D12Heap, &heap), E_INVALIDARG, "not committed");
    REQUIRE(VirtualAlloc(memory, PAGE, MEM_COMMIT, PAGE_READWRITE));
    CHECK_EQ(device->methods->open_address(device, memory, &IID_ID3D12Heap, &heap), E_INVALIDARG, "half committed");
    REQUIRE(VirtualAlloc(memory + PAGE, PAGE, MEM_COMMIT, PAGE_READWRITE));
    CHECK_EQ(device->methods->open_address(device, memory + PAGE, &IID_ID3D12Heap, &heap), E_INVALIDARG, "inside");

    REQUIRE_OK(device->methods->open_address(device, memory, &IID_ID3D12Heap, &heap));
    memcpy(memory, "allocated", sizeof("allocated"));
    copy_and_release((ID3D12Device *)device, heap);
    CHECK_STRING(memory + PAGE, "allocated");
    VirtualFree(memory, 0, MEM_RELEASE);
}

TEST(a_heap_can_be_a_file_mapping_and_outlives_its_handle)
{
    struct device3 *device = create_device();
    HANDLE mapping = CreateFileMappingA(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0, 2 * PAGE, NULL);
    char *view = MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, 0);
    ID3D12Heap *heap;

    REQUIRE(view);
    CHECK_EQ(device->methods->open_mapping(device, NULL, &IID_ID3D12Heap, &heap), E_INVALIDARG);
    REQUIRE_OK(device->methods->open_mapping(device, mapping, &IID_ID3D12Heap, &heap));
    CloseHandle(mapping);
    memcpy(view, "mapped", sizeof("mapped"));
    copy_and_release((ID3D12Device *)device, heap);
    CHECK_STRING(view + PAGE, "mapped");
    UnmapViewOfFile(view);
}
