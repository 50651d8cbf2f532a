/* Lists and allocators: their life, their types, barriers, and bundles. */

#include "common.h"

GPU_TEST(an_allocator_serves_one_open_list)
{
    ID3D12GraphicsCommandList *list = create_list(D3D12_COMMAND_LIST_TYPE_DIRECT, NULL);

    CHECK_EQ(ID3D12GraphicsCommandList_Reset(list, gpu.allocator, NULL), E_FAIL);
    CHECK_EQ(ID3D12GraphicsCommandList_Close(list), S_OK);
    CHECK_EQ(ID3D12GraphicsCommandList_Close(list), E_FAIL);
    CHECK_EQ(ID3D12GraphicsCommandList_Reset(list, gpu.allocator, NULL), E_INVALIDARG);
    CHECK_LOG("Another command list is recording");
    CHECK_EQ(ID3D12CommandAllocator_Reset(gpu.allocator), E_FAIL);
    CHECK_EQ(ID3D12GraphicsCommandList_Reset(list, NULL, NULL), E_INVALIDARG);
    CHECK_EQ(ID3D12GraphicsCommandList_Reset(list, create_allocator(D3D12_COMMAND_LIST_TYPE_COPY), NULL), E_INVALIDARG);
    CHECK_LOG("an allocator of the same type");
}

GPU_TEST(releasing_an_open_list_frees_its_allocator)
{
    ID3D12CommandAllocator *allocator = create_allocator(D3D12_COMMAND_LIST_TYPE_DIRECT);
    ID3D12GraphicsCommandList *list;

    EXPECT_SUCCESS(ID3D12Device_CreateCommandList(gpu.device, 0, D3D12_COMMAND_LIST_TYPE_DIRECT, allocator, NULL,
            &IID_ID3D12GraphicsCommandList, (void **)&list));
    CHECK_EQ(reference_count(allocator), 1);
    ID3D12GraphicsCommandList_Release(list);
    CHECK_EQ(ID3D12CommandAllocator_Reset(allocator), S_OK);
}

GPU_TEST(a_list_made_closed_records_after_a_reset_and_runs_many_times)
{
    ID3D12Resource *counter = create_counter();
    ID3D12GraphicsCommandList *list;

    EXPECT_SUCCESS(ID3D12Device4_CreateCommandList1(as_interface(gpu.device, &IID_ID3D12Device4), 0,
            D3D12_COMMAND_LIST_TYPE_DIRECT, D3D12_COMMAND_LIST_FLAG_NONE, &IID_ID3D12GraphicsCommandList,
            (void **)&list));
    ID3D12GraphicsCommandList_Dispatch(keep(list), 1, 1, 1);
    CHECK_LOG("closed");

    EXPECT_SUCCESS(ID3D12GraphicsCommandList_Reset(list, create_allocator(D3D12_COMMAND_LIST_TYPE_DIRECT), NULL));
    bind_counter(list, counter);
    ID3D12GraphicsCommandList_Dispatch(list, 2, 3, 1);
    submit(gpu.queue, list);
    wait_idle(gpu.queue);
    ID3D12CommandQueue_ExecuteCommandLists(gpu.queue, 1, (ID3D12CommandList **)&list);
    CHECK_EQ(read_counter(counter), 12);
}

GPU_TEST(work_passes_from_a_compute_queue_to_a_copy_queue)
{
    ID3D12GraphicsCommandList *compute = create_list(D3D12_COMMAND_LIST_TYPE_COMPUTE, NULL);
    ID3D12GraphicsCommandList *copy = create_list(D3D12_COMMAND_LIST_TYPE_COPY, NULL);
    ID3D12CommandQueue *compute_queue = create_queue(D3D12_COMMAND_LIST_TYPE_COMPUTE);
    ID3D12CommandQueue *copy_queue = create_queue(D3D12_COMMAND_LIST_TYPE_COPY);
    ID3D12Resource *counter = create_counter(), *readback = create_readback_buffer(sizeof(uint32_t));
    ID3D12Fence *fence = create_fence(0);

    flush();
    bind_counter(compute, counter);
    ID3D12GraphicsCommandList_Dispatch(compute, 5, 1, 1);
    ID3D12GraphicsCommandList_ResourceBarrier(
            compute, 1, &(D3D12_RESOURCE_BARRIER){D3D12_RESOURCE_BARRIER_TYPE_UAV, .UAV = {counter}});
    ID3D12GraphicsCommandList_Dispatch(compute, 2, 1, 1);
    ID3D12GraphicsCommandList_CopyResource(copy, readback, counter);

    submit(compute_queue, compute);
    EXPECT_SUCCESS(ID3D12CommandQueue_Signal(compute_queue, fence, 1));
    EXPECT_SUCCESS(ID3D12CommandQueue_Wait(copy_queue, fence, 1));
    submit(copy_queue, copy);
    wait_idle(copy_queue);
    CHECK_EQ(read_u32(map_buffer(readback)), 7);
}

GPU_TEST(a_list_refuses_commands_beyond_its_type)
{
    ID3D12GraphicsCommandList *compute = create_list(D3D12_COMMAND_LIST_TYPE_COMPUTE, NULL);
    ID3D12GraphicsCommandList *copy = create_list(D3D12_COMMAND_LIST_TYPE_COPY, NULL);
    ID3D12GraphicsCommandList *bundle = create_list(D3D12_COMMAND_LIST_TYPE_BUNDLE, NULL);

    ID3D12GraphicsCommandList_DrawInstanced(compute, 3, 1, 0, 0);
    CHECK_EQ(ID3D12GraphicsCommandList_Close(compute), E_INVALIDARG);
    CHECK_LOG("Only a direct command list can draw");
    ID3D12GraphicsCommandList_Dispatch(copy, 1, 1, 1);
    CHECK_EQ(ID3D12GraphicsCommandList_Close(copy), E_INVALIDARG);
    CHECK_LOG("can't dispatch");
    ID3D12GraphicsCommandList_RSSetViewports(bundle, 0, NULL);
    CHECK_EQ(ID3D12GraphicsCommandList_Close(bundle), E_INVALIDARG);
    CHECK_LOG("A bundle can't hold RSSetViewports()");

    CMD(ExecuteBundle, bundle);
    CHECK_REFUSED(E_INVALIDARG, "closed without error");
    ID3D12GraphicsCommandList10_SetPipelineState1(newest_list(), NULL);
    CHECK_REFUSED(E_NOTIMPL, "ray tracing");
}

GPU_TEST(invalid_barriers_fail_the_list)
{
    ID3D12Resource *texture = create_target(RGBA8, 4, 4).texture;

    transition(NULL, STATE(COMMON), STATE(COPY_DEST));
    CHECK_REFUSED(E_INVALIDARG, "pResource is NULL");
    transition(texture, STATE(RENDER_TARGET), STATE(COPY_DEST) | STATE(COPY_SOURCE));
    CHECK_REFUSED(E_INVALIDARG, "joins a state that writes");
    transition(create_upload_buffer(NULL, 4), STATE(GENERIC_READ), STATE(COPY_DEST));
    CHECK_REFUSED(E_INVALIDARG, "in a heap of type");
    CMD(ResourceBarrier, 1, &(D3D12_RESOURCE_BARRIER){.Transition = {texture, 1, STATE(RENDER_TARGET), STATE(COMMON)}});
    CHECK_REFUSED(E_INVALIDARG, "Subresource is 1");
    CMD(ResourceBarrier, 1, &(D3D12_RESOURCE_BARRIER){.Type = 7});
    CHECK_REFUSED(E_INVALIDARG, "Type, 0x7");
}

GPU_TEST(contents_survive_chained_and_split_barriers)
{
    struct target targets[20];
    D3D12_RESOURCE_BARRIER barrier = {.Transition = {NULL, 0, STATE(RENDER_TARGET), STATE(COPY_SOURCE)}};

    for (unsigned int i = 0; i < ARRAY_SIZE(targets); ++i)
        clear_target(targets[i] = create_target(RGBA8, 4, 4), i);
    for (unsigned int i = 0; i < ARRAY_SIZE(targets); ++i)
        transition(targets[i].texture, STATE(RENDER_TARGET), STATE(PIXEL_SHADER_RESOURCE));
    for (unsigned int i = 0; i < ARRAY_SIZE(targets); ++i)
    {
        transition(targets[i].texture, STATE(PIXEL_SHADER_RESOURCE), STATE(COMMON));
        transition(targets[i].texture, STATE(COMMON), STATE(RENDER_TARGET));
        barrier.Transition.pResource = targets[i].texture;
        barrier.Flags = D3D12_RESOURCE_BARRIER_FLAG_BEGIN_ONLY;
        CMD(ResourceBarrier, 1, &barrier);
        barrier.Flags = D3D12_RESOURCE_BARRIER_FLAG_END_ONLY;
        CMD(ResourceBarrier, 1, &barrier);
    }
    for (unsigned int i = 0; i < ARRAY_SIZE(targets); ++i)
        CHECK_PIXELS(read_texture(targets[i].texture, STATE(COPY_SOURCE), 0), NULL, i, 0);
}

GPU_TEST(a_bundle_inherits_targets_and_arguments_and_leaves_its_state_behind)
{
    ID3D12GraphicsCommandList *bundle = create_list(D3D12_COMMAND_LIST_TYPE_BUNDLE, NULL);
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = painter_desc(RGBA8);
    struct target target = create_target(RGBA8, 3, 1);
    struct pixels pixels;

    ID3D12GraphicsCommandList_SetPipelineState(bundle, create_graphics_pipeline(&desc));
    ID3D12GraphicsCommandList_SetGraphicsRootSignature(bundle, desc.pRootSignature);
    ID3D12GraphicsCommandList_IASetPrimitiveTopology(bundle, D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    ID3D12GraphicsCommandList_IASetVertexBuffers(bundle, 0, 2, NULL);
    ID3D12GraphicsCommandList_DrawInstanced(bundle, 3, 1, 0, 0);
    set_color(bundle, BLUE);
    EXPECT_SUCCESS(ID3D12GraphicsCommandList_Close(bundle));

    bind_target(target);
    CMD(SetGraphicsRootSignature, desc.pRootSignature);
    set_color(gpu.list, RED);
    CMD(ExecuteBundle, bundle);
    CMD(RSSetScissorRects, 1, &(RECT){1, 0, 3, 1});
    set_color(gpu.list, GREEN);
    CMD(ExecuteBundle, bundle);
    CMD(RSSetScissorRects, 1, &(RECT){2, 0, 3, 1});
    CMD(DrawInstanced, 3, 1, 0, 0);

    pixels = read_target(target);
    CHECK_BYTES(pixels.data, ((uint32_t[]){RED, GREEN, BLUE}), 3 * sizeof(uint32_t));
}

GPU_TEST(a_bundle_dispatches_directly_and_indirectly)
{
    static const D3D12_DISPATCH_ARGUMENTS groups = {10, 1, 1};
    ID3D12GraphicsCommandList *bundle = create_list(D3D12_COMMAND_LIST_TYPE_BUNDLE, NULL);
    ID3D12Resource *counter = create_counter();

    bind_counter(bundle, counter);
    ID3D12GraphicsCommandList_Dispatch(bundle, 3, 1, 1);
    EXPECT_SUCCESS(ID3D12GraphicsCommandList_Close(bundle));
    CMD(ExecuteBundle, bundle);
    CHECK_EQ(read_counter(counter), 3);

    EXPECT_SUCCESS(ID3D12GraphicsCommandList_Reset(bundle, create_allocator(D3D12_COMMAND_LIST_TYPE_BUNDLE), NULL));
    bind_counter(bundle, counter);
    ID3D12GraphicsCommandList_ExecuteIndirect(bundle,
            create_signature(D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH, sizeof(groups)), 1,
            create_upload_buffer(&groups, sizeof(groups)), 0, NULL, 0);
    EXPECT_SUCCESS(ID3D12GraphicsCommandList_Close(bundle));
    CMD(ExecuteBundle, bundle);
    CHECK_EQ(read_counter(counter), 13);
}
