/* Barrier(). The validation layer checks the layouts and the scopes. */

#include "common.h"

#define SYNC(name) D3D12_BARRIER_SYNC_##name
#define ACCESS(name) D3D12_BARRIER_ACCESS_##name
#define LAYOUT(name) D3D12_BARRIER_LAYOUT_##name

static void add_barrier(D3D12_BARRIER_TYPE type, const void *barrier)
{
    ID3D12GraphicsCommandList10_Barrier(newest_list(), 1, &(D3D12_BARRIER_GROUP){type, 1, .pGlobalBarriers = barrier});
}

static ID3D12Resource *create_in_layout(const D3D12_RESOURCE_DESC1 *desc, D3D12_BARRIER_LAYOUT layout)
{
    ID3D12Resource *resource = NULL;

    ID3D12Device10_CreateCommittedResource3(as_interface(gpu.device, &IID_ID3D12Device10),
            &(D3D12_HEAP_PROPERTIES){.Type = D3D12_HEAP_TYPE_DEFAULT}, 0, desc, layout, NULL, NULL, 0, NULL,
            &IID_ID3D12Resource, (void **)&resource);
    return keep(resource);
}

GPU_TEST(texture_barriers_take_ranges_and_can_be_split)
{
    const D3D12_RESOURCE_DESC1 desc = {D3D12_RESOURCE_DIMENSION_TEXTURE2D, 0, 2, 2, 2, 2, RGBA8, {1, 0},
            .Flags = D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET};
    const D3D12_RENDER_TARGET_VIEW_DESC second_layer = {
            RGBA8, D3D12_RTV_DIMENSION_TEXTURE2DARRAY, .Texture2DArray = {0, 1, 1, 0}};
    struct target target = {create_in_layout(&desc, LAYOUT(UNDEFINED)),
            cpu_handle(create_descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE_RTV, 1, false), 0), 2, 2};
    D3D12_TEXTURE_BARRIER barrier = {SYNC(NONE), SYNC(RENDER_TARGET), ACCESS(NO_ACCESS), ACCESS(RENDER_TARGET),
            LAYOUT(UNDEFINED), LAYOUT(RENDER_TARGET), target.texture, {0, 2, 1, 1, 0, 1},
            D3D12_TEXTURE_BARRIER_FLAG_DISCARD};

    ID3D12Device_CreateRenderTargetView(gpu.device, target.texture, &second_layer, target.rtv);
    add_barrier(D3D12_BARRIER_TYPE_TEXTURE, &barrier);
    bind_painter(target);
    paint(GREEN);

    barrier = (D3D12_TEXTURE_BARRIER){SYNC(RENDER_TARGET), SYNC(SPLIT), ACCESS(RENDER_TARGET), ACCESS(COPY_SOURCE),
            LAYOUT(RENDER_TARGET), LAYOUT(DIRECT_QUEUE_COPY_SOURCE), target.texture, {.IndexOrFirstMipLevel = 2}, 0};
    add_barrier(D3D12_BARRIER_TYPE_TEXTURE, &barrier);
    barrier.SyncBefore = SYNC(SPLIT);
    barrier.SyncAfter = SYNC(COPY);
    add_barrier(D3D12_BARRIER_TYPE_TEXTURE, &barrier);
    CHECK_PIXELS(read_texture(target.texture, STATE(COPY_SOURCE), 2), NULL, GREEN, 0);
}

GPU_TEST(global_and_buffer_barriers_order_work)
{
    ID3D12Resource *counter = create_counter(), *copy = create_buffer(NULL, sizeof(UINT), 0, STATE(COPY_DEST));

    bind_counter(gpu.list, counter);
    CMD(Dispatch, 3, 1, 1);
    add_barrier(D3D12_BARRIER_TYPE_BUFFER,
            &(D3D12_BUFFER_BARRIER){SYNC(COMPUTE_SHADING), SYNC(COPY), ACCESS(UNORDERED_ACCESS), ACCESS(COPY_SOURCE),
                    counter, 0, UINT64_MAX});
    CMD(CopyResource, copy, counter);
    add_barrier(D3D12_BARRIER_TYPE_GLOBAL,
            &(D3D12_GLOBAL_BARRIER){SYNC(COPY), SYNC(ALL_SHADING), ACCESS(COPY_SOURCE), ACCESS(UNORDERED_ACCESS)});
    CMD(Dispatch, 2, 1, 1);

    CHECK_EQ(read_counter(counter), 5);
    CHECK_EQ(read_u32(read_buffer(copy, STATE(COPY_DEST))), 3);
}

GPU_TEST(invalid_enhanced_barriers_and_layouts_are_refused)
{
    const D3D12_RESOURCE_DESC1 buffer = {
            D3D12_RESOURCE_DIMENSION_BUFFER, 0, 4, 1, 1, 1, 0, {1, 0}, .Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR};
    ID3D12Resource *texture = create_target(RGBA8, 1, 1).texture;

    CHECK(!create_in_layout(&buffer, LAYOUT(COMMON)));
    CHECK_LOG("InitialLayout");
    add_barrier(D3D12_BARRIER_TYPE_TEXTURE,
            &(D3D12_TEXTURE_BARRIER){.pResource = create_in_layout(&buffer, LAYOUT(UNDEFINED))});
    CHECK_REFUSED(E_INVALIDARG, "is not a texture");
    add_barrier(D3D12_BARRIER_TYPE_BUFFER, &(D3D12_BUFFER_BARRIER){.pResource = texture});
    CHECK_REFUSED(E_INVALIDARG, "is not a buffer");
    add_barrier(D3D12_BARRIER_TYPE_TEXTURE,
            &(D3D12_TEXTURE_BARRIER){.pResource = texture, .Subresources = {0, 1, 1, UINT32_MAX, 0, 1}});
    CHECK_REFUSED(E_INVALIDARG, "1 array slots");
    add_barrier(D3D12_BARRIER_TYPE_TEXTURE,
            &(D3D12_TEXTURE_BARRIER){.pResource = texture, .LayoutAfter = LAYOUT(VIDEO_DECODE_READ)});
    CHECK_REFUSED(E_INVALIDARG, "for video");
    add_barrier(3, NULL);
    CHECK_REFUSED(E_INVALIDARG, "group's Type");
}
