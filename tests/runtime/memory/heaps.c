/* Heaps, and the resources placed in them. */

#include "runtime/support/mock_driver.h"

#define PAGE D3D12_DEFAULT_RESOURCE_PLACEMENT_ALIGNMENT
#define COMMON D3D12_RESOURCE_STATE_COMMON
#define BUFFERS D3D12_HEAP_FLAG_ALLOW_ONLY_BUFFERS

static void alias(ID3D12Resource *before, ID3D12Resource *after)
{
    const D3D12_RESOURCE_BARRIER barrier = {.Type = D3D12_RESOURCE_BARRIER_TYPE_ALIASING, .Aliasing = {before, after}};

    ID3D12GraphicsCommandList_ResourceBarrier(gpu.list, 1, &barrier);
}

GPU_TEST(invalid_heaps_are_refused)
{
    static const struct
    {
        D3D12_HEAP_DESC desc;
        const char *field;
    } cases[] = {
            {{0, {.Type = D3D12_HEAP_TYPE_DEFAULT}, 0, BUFFERS}, "SizeInBytes"},
            {{PAGE, {.Type = D3D12_HEAP_TYPE_DEFAULT}, 4096, BUFFERS}, "Alignment"},
            {{PAGE, {.Type = D3D12_HEAP_TYPE_DEFAULT}, 0, BUFFERS | D3D12_HEAP_FLAG_ALLOW_DISPLAY}, "Flags"},
            {{PAGE, {.Type = D3D12_HEAP_TYPE_DEFAULT}, 0, BUFFERS | D3D12_HEAP_FLAG_DENY_BUFFERS}, "Flags"},
            {{PAGE, {.Type = 9}, 0, BUFFERS}, "Type"},
            {{PAGE, {.Type = D3D12_HEAP_TYPE_DEFAULT, .VisibleNodeMask = 2}, 0, BUFFERS}, "VisibleNodeMask"},
            {{PAGE, {.Type = D3D12_HEAP_TYPE_CUSTOM, .MemoryPoolPreference = D3D12_MEMORY_POOL_L0}, 0, BUFFERS},
                    "CPUPageProperty"},
            {{PAGE, {.Type = D3D12_HEAP_TYPE_UPLOAD, .MemoryPoolPreference = D3D12_MEMORY_POOL_L0}, 0, BUFFERS},
                    "MemoryPoolPreference"},
    };

    for (size_t i = 0; i < ARRAY_SIZE(cases); ++i)
    {
        void *heap = &heap;

        CHECK_EQ(ID3D12Device_CreateHeap(gpu.device, &cases[i].desc, &IID_ID3D12Heap, &heap), E_INVALIDARG, "case %zu",
                i);
        CHECK(!heap);
        CHECK_LOG(cases[i].field, "case %zu", i);
    }
}

GPU_TEST(a_resource_must_fit_its_heap)
{
    ID3D12Heap *heap = create_heap(D3D12_HEAP_TYPE_DEFAULT, 2 * PAGE, BUFFERS);
    const struct
    {
        UINT64 offset;
        D3D12_RESOURCE_DESC desc;
        const char *message;
    } cases[] = {
            {PAGE, buffer_desc(PAGE + 1, 0), "leaves no room"},
            {2 * PAGE, buffer_desc(1, 0), "leaves no room"},
            {-(UINT64)PAGE, buffer_desc(2 * PAGE, 0), "leaves no room"},
            {256, buffer_desc(1, 0), "HeapOffset is no multiple"},
            {0, texture_desc(DXGI_FORMAT_R8_UNORM, 1, 1, 0), "Flags deny"},
    };

    for (size_t i = 0; i < ARRAY_SIZE(cases); ++i)
    {
        void *resource;

        CHECK_EQ(ID3D12Device_CreatePlacedResource(gpu.device, heap, cases[i].offset, &cases[i].desc, COMMON, NULL,
                         &IID_ID3D12Resource, &resource),
                E_INVALIDARG, "case %zu", i);
        CHECK_LOG(cases[i].message, "case %zu", i);
    }
}

GPU_TEST(placed_buffers_share_their_bytes)
{
    ID3D12Heap *heap = create_heap(D3D12_HEAP_TYPE_DEFAULT, 2 * PAGE, BUFFERS);
    const D3D12_RESOURCE_DESC whole_desc = buffer_desc(2 * PAGE, 0), part_desc = buffer_desc(6, 0);
    ID3D12Resource *whole = create_placed(heap, 0, &whole_desc, COMMON),
                   *part = create_placed(heap, PAGE, &part_desc, COMMON);
    const char *bytes;

    CHECK_EQ(ID3D12Resource_GetGPUVirtualAddress(part), ID3D12Resource_GetGPUVirtualAddress(whole) + PAGE);
    write_buffer(part, COMMON, 0, "alias", 6);
    alias(part, whole);
    bytes = read_buffer(whole, COMMON);
    CHECK_STRING(bytes + PAGE, "alias");
    CHECK_EQ(bytes[PAGE - 1] | bytes[2 * PAGE - 1], 0);
}

GPU_TEST(a_placed_resource_keeps_its_heap)
{
    const D3D12_HEAP_DESC heap_desc = {PAGE, {.Type = D3D12_HEAP_TYPE_UPLOAD}, 0, BUFFERS};
    const D3D12_RESOURCE_DESC desc = buffer_desc(5, 0);
    D3D12_HEAP_PROPERTIES properties;
    ID3D12Resource *buffer, *copy = create_readback_buffer(5);
    ID3D12Heap *heap;

    EXPECT_SUCCESS(ID3D12Device_CreateHeap(gpu.device, &heap_desc, &IID_ID3D12Heap, (void **)&heap));
    buffer = create_placed(heap, 0, &desc, D3D12_RESOURCE_STATE_GENERIC_READ);
    CHECK_EQ(ID3D12Heap_Release(heap), 0);

    memcpy(map_buffer(buffer), "here", 5);
    ID3D12GraphicsCommandList_CopyResource(gpu.list, copy, buffer);
    flush();
    CHECK_STRING(map_buffer(copy), "here");
    CHECK_EQ(ID3D12Resource_GetHeapProperties(buffer, &properties, NULL), S_OK);
    CHECK_EQ(properties.Type, D3D12_HEAP_TYPE_UPLOAD);
}

GPU_TEST(small_textures_lie_side_by_side)
{
    D3D12_RESOURCE_DESC descs[3] = {texture_desc(DXGI_FORMAT_R8G8B8A8_UINT, 24, 24, 0)};
    D3D12_RESOURCE_ALLOCATION_INFO1 places[ARRAY_SIZE(descs)];
    ID3D12Resource *textures[ARRAY_SIZE(descs)];
    D3D12_RESOURCE_ALLOCATION_INFO total;
    const size_t size = 24 * 24 * 4;
    ID3D12Heap *heap;

    descs[2] = descs[0];
    descs[0].Alignment = D3D12_SMALL_RESOURCE_PLACEMENT_ALIGNMENT;
    descs[1] = descs[0];
    total = ID3D12Device4_GetResourceAllocationInfo1(as_interface(gpu.device, &IID_ID3D12Device4), 0, 3, descs, places);
    CHECK_EQ(places[1].Alignment, D3D12_SMALL_RESOURCE_PLACEMENT_ALIGNMENT);
    CHECK_EQ(places[1].Offset, places[0].SizeInBytes);
    CHECK_EQ(places[2].Offset % PAGE, 0);
    CHECK_EQ(total.SizeInBytes, places[2].Offset + places[2].SizeInBytes);

    heap = create_heap(D3D12_HEAP_TYPE_DEFAULT, total.SizeInBytes, D3D12_HEAP_FLAG_ALLOW_ONLY_NON_RT_DS_TEXTURES);
    for (size_t i = 0; i < ARRAY_SIZE(descs); ++i)
    {
        textures[i] = create_placed(heap, places[i].Offset, &descs[i], COMMON);
        write_texture(textures[i], COMMON, 0, random_bytes(size, i));
    }
    for (size_t i = 0; i < ARRAY_SIZE(descs); ++i)
        CHECK_BYTES(read_texture(textures[i], COMMON, 0).data, random_bytes(size, i), size);
}

GPU_TEST(a_placed_target_leaves_its_memory_alone_until_it_is_used)
{
    const D3D12_RESOURCE_DESC desc =
            texture_desc(DXGI_FORMAT_R8G8B8A8_UNORM, 64, 64, D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET);
    UINT64 size = ID3D12Device_GetResourceAllocationInfo(gpu.device, 0, 1, &desc).SizeInBytes;
    ID3D12Heap *heap = create_heap(D3D12_HEAP_TYPE_DEFAULT, size, D3D12_HEAP_FLAG_ALLOW_ONLY_RT_DS_TEXTURES);
    ID3D12DescriptorHeap *views = create_descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE_RTV, 2, false);
    static const float colours[2][4] = {{1, 0, 0, 1}, {0, 1, 0, 1}};
    struct target targets[2];

    for (unsigned int i = 0; i < 2; ++i)
    {
        targets[i] = (struct target){
                create_placed(heap, 0, &desc, D3D12_RESOURCE_STATE_RENDER_TARGET), cpu_handle(views, i), 64, 64};
        ID3D12Device_CreateRenderTargetView(gpu.device, targets[i].texture, NULL, targets[i].rtv);
        if (i)
            CHECK_PIXELS(read_target(targets[0]), NULL, 0xff0000ff, 0);

        alias(NULL, targets[i].texture);
        ID3D12GraphicsCommandList_ClearRenderTargetView(gpu.list, targets[i].rtv, colours[i], 0, NULL);
        flush();
    }
    CHECK_PIXELS(read_target(targets[1]), NULL, 0xff00ff00, 0);
}

GPU_TEST(a_texture_that_its_heap_cannot_hold_still_works)
{
    const D3D12_HEAP_DESC heap_desc = {PAGE,
            {D3D12_HEAP_TYPE_CUSTOM, D3D12_CPU_PAGE_PROPERTY_WRITE_BACK, D3D12_MEMORY_POOL_L0, 0, 0}, 0,
            D3D12_HEAP_FLAG_NONE};
    const D3D12_RESOURCE_DESC desc = texture_desc(DXGI_FORMAT_R32_UINT, 1, 1, 0);
    ID3D12Resource *texture;
    void *heap;

    use_mock_device();
    EXPECT_SUCCESS(ID3D12Device_CreateHeap(gpu.device, &heap_desc, &IID_ID3D12Heap, &heap));
    texture = create_placed(keep(heap), 0, &desc, COMMON);
    CHECK_EQ(ID3D12Resource_WriteToSubresource(texture, 0, NULL, &(uint32_t){0x1234}, 4, 4), S_OK);
    CHECK_PIXELS(read_texture(texture, COMMON, 0), NULL, 0x1234, 0);
}

GPU_TEST(a_heap_of_textures_can_be_larger_than_any_buffer)
{
    const D3D12_RESOURCE_DESC desc = texture_desc(DXGI_FORMAT_R32_UINT, 1, 1, 0);
    const UINT64 limit = 32 << 20;
    ID3D12Resource *texture;

    mock_reset();
    mock.max_buffer_size = limit;
    use_mock_device_as_set();
    texture = create_placed(
            create_heap(D3D12_HEAP_TYPE_DEFAULT, limit + PAGE, D3D12_HEAP_FLAG_ALLOW_ONLY_NON_RT_DS_TEXTURES), limit,
            &desc, COMMON);
    write_texture(texture, COMMON, 0, &(uint32_t){7});
    CHECK_PIXELS(read_texture(texture, COMMON, 0), NULL, 7, 0);
}

GPU_TEST(a_gpu_upload_heap_is_mapped_and_takes_any_state)
{
    const D3D12_RESOURCE_DESC desc = buffer_desc(8, D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS);
    D3D12_FEATURE_DATA_D3D12_OPTIONS16 options;
    ID3D12Resource *buffer;

    EXPECT_SUCCESS(
            ID3D12Device_CheckFeatureSupport(gpu.device, D3D12_FEATURE_D3D12_OPTIONS16, &options, sizeof(options)));
    if (!options.GPUUploadHeapSupported)
        SKIP("The CPU can't map this device's memory.");
    buffer = create_resource(D3D12_HEAP_TYPE_GPU_UPLOAD, &desc, D3D12_RESOURCE_STATE_UNORDERED_ACCESS);
    memcpy(map_buffer(buffer), "mapped", 7);
    CHECK_BYTES(read_buffer(buffer, D3D12_RESOURCE_STATE_UNORDERED_ACCESS), "mapped\0", 8);
}

GPU_TEST(video_memory_that_cannot_be_mapped_has_no_gpu_upload_heap)
{
    const D3D12_HEAP_DESC desc = {.SizeInBytes = 1, .Properties.Type = D3D12_HEAP_TYPE_GPU_UPLOAD};

    use_mock_device();
    CHECK_EQ(ID3D12Device_CreateHeap(gpu.device, &desc, &IID_ID3D12Heap, NULL), E_INVALIDARG);
    CHECK_LOG("the CPU can't map");
}

GPU_TEST(a_heap_can_be_the_program_s_own_memory)
{
    const size_t size = D3D12_DEFAULT_RESOURCE_PLACEMENT_ALIGNMENT;
    const D3D12_RESOURCE_DESC desc = buffer_desc(8, D3D12_RESOURCE_FLAG_ALLOW_CROSS_ADAPTER);
    ID3D12Device13 *device = as_interface(gpu.device, &IID_ID3D12Device13);
    char *memory = keep_memory(aligned_alloc(size, 2 * size));
    D3D12_RESOURCE_DESC rows = texture_desc(DXGI_FORMAT_R32_UINT, 1, 1, D3D12_RESOURCE_FLAG_ALLOW_CROSS_ADAPTER);
    ID3D12Resource *buffer, *texture;
    ID3D12Heap *heap;
    HRESULT hr = ID3D12Device13_OpenExistingHeapFromAddress1(device, memory, 2 * size, &IID_ID3D12Heap, (void **)&heap);

    if (FAILED(hr) && strstr(take_log(), "needs VK_EXT_external_memory_host"))
        SKIP("The driver can't import memory.");
    EXPECT_SUCCESS(hr);
    buffer = create_placed(keep(heap), size, &desc, D3D12_RESOURCE_STATE_COPY_SOURCE);
    memcpy(memory + size, "program", 8);
    CHECK_EQ(map_buffer(buffer), (void *)(memory + size));
    CHECK_BYTES(read_buffer(buffer, D3D12_RESOURCE_STATE_COPY_SOURCE), "program", 8);
    write_buffer(buffer, D3D12_RESOURCE_STATE_COPY_SOURCE, 0, "GPU", 4);
    flush();
    CHECK_STRING(memory + size, "GPU");

    rows.Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR;
    texture = create_placed(heap, size, &rows, D3D12_RESOURCE_STATE_COPY_SOURCE);
    CHECK_BYTES(read_texture(texture, D3D12_RESOURCE_STATE_COPY_SOURCE, 0).data, "GPU", 4);
    CHECK_EQ(ID3D12Resource_WriteToSubresource(texture, 0, NULL, "CPU", 4, 4), E_INVALIDARG);

    CHECK_EQ(ID3D12Device13_OpenExistingHeapFromAddress1(device, memory + 1, size, &IID_ID3D12Heap, (void **)&heap),
            E_INVALIDARG);
    CHECK_LOG("The address must be a multiple");
    CHECK_EQ(ID3D12Device13_OpenExistingHeapFromAddress1(device, memory, -size, &IID_ID3D12Heap, (void **)&heap),
            E_OUTOFMEMORY);
    CHECK_LOG("The driver takes at most");
    if (ID3D12Resource_GetGPUVirtualAddress(buffer) == (uintptr_t)memory + size)
    {
        CHECK_EQ(ID3D12Device13_OpenExistingHeapFromAddress1(
                         device, memory + size, size, &IID_ID3D12Heap, (void **)&heap),
                E_INVALIDARG);
        CHECK_LOG("is in a heap already");
    }
    CHECK_EQ(ID3D12Device13_OpenExistingHeapFromAddress(device, memory, &IID_ID3D12Heap, (void **)&heap), E_NOTIMPL);
    CHECK_LOG("Give it to OpenExistingHeapFromAddress1()");
    CHECK_EQ(ID3D12Device13_OpenExistingHeapFromFileMapping(device, NULL, &IID_ID3D12Heap, (void **)&heap), E_NOTIMPL);
    CHECK_LOG("Only Windows has file mappings");
}
