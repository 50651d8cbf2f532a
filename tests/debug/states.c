/* Resource states: what is wrong, and what only looks so. */

#include "messages.h"

#define LAYOUT(name) D3D12_BARRIER_LAYOUT_##name

static void add_barrier(ID3D12Resource *resource, UINT subresource, D3D12_RESOURCE_STATES before,
        D3D12_RESOURCE_STATES after, D3D12_RESOURCE_BARRIER_FLAGS flags)
{
    LIST(ResourceBarrier, 1,
            (&(D3D12_RESOURCE_BARRIER){.Flags = flags, .Transition = {resource, subresource, before, after}}));
}

static void copy_from(ID3D12Resource *texture)
{
    LIST(CopyResource, named_texture("Scratch", 0, STATE(COPY_DEST)), texture);
}

static void copy_to(ID3D12Resource *texture)
{
    LIST(CopyResource, texture, named_texture("Scratch", 0, STATE(COPY_SOURCE)));
}

LAYER_TEST(a_barrier_must_start_from_the_current_state)
{
    ID3D12Resource *texture = named_texture("Albedo", 0, STATE(COPY_DEST));

    named(gpu.list, "Frame");
    transition(texture, STATE(COPY_SOURCE), STATE(PIXEL_SHADER_RESOURCE));
    CHECK_SILENT("an earlier list may still change the state");
    transition(texture, STATE(COPY_DEST), STATE(COPY_SOURCE));
    CHECK_MESSAGE(RESOURCE_BARRIER_BEFORE_AFTER_MISMATCH, "::ResourceBarrier on command list \"Frame\"",
            "Subresource 0 of resource \"Albedo\" is in the state PIXEL_SHADER_RESOURCE", "StateBefore is COPY_DEST");
    flush();
    CHECK_MESSAGE(RESOURCE_BARRIER_BEFORE_AFTER_MISMATCH, "::ExecuteCommandLists",
            "at command 1 (ResourceBarrier) of command list \"Frame\"", "is in the state COPY_DEST");
}

LAYER_TEST(a_barrier_must_suit_its_resource)
{
    ID3D12Resource *texture = named_texture("Albedo", 0, STATE(COPY_DEST));

    add_barrier(texture, 0, STATE(COPY_DEST), STATE(COPY_DEST), 0);
    CHECK_MESSAGE(RESOURCE_BARRIER_MATCHING_STATES, "Albedo");
    transition(texture, STATE(COPY_DEST), STATE(UNORDERED_ACCESS));
    CHECK_MESSAGE(RESOURCE_BARRIER_MISSING_BIND_FLAGS, "Albedo", "ALLOW_UNORDERED_ACCESS");
}

LAYER_TEST(copies_clears_and_draws_need_their_states)
{
    ID3D12Resource *upload = named(create_upload_buffer(NULL, 16), "Upload");
    struct target target = create_tolerant_target("Scene");
    struct reader reader = create_reader();

    copy_from(named_texture("Output", D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS, STATE(UNORDERED_ACCESS)));
    flush();
    CHECK_MESSAGE(INVALID_SUBRESOURCE_STATE, "(CopyResource)", "\"Output\" is in the state UNORDERED_ACCESS",
            "as the source it must be in the state COPY_SOURCE");

    read_with(&reader, named_texture("Albedo", 0, STATE(PIXEL_SHADER_RESOURCE)));
    flush();
    CHECK_MESSAGE(INVALID_SUBRESOURCE_STATE, "(Dispatch)", "Albedo", "register t0 in space 0 of the compute shader",
            "NON_PIXEL_SHADER_RESOURCE");

    transition(target.texture, STATE(RENDER_TARGET), STATE(COPY_SOURCE));
    LIST(ClearRenderTargetView, target.rtv, (float[4]){0}, 0, NULL);
    CHECK_MESSAGE(INVALID_SUBRESOURCE_STATE, "::ClearRenderTargetView", "Scene", "RENDER_TARGET");
    LIST(CopyResource, upload, create_upload_buffer(NULL, 16));
    CHECK_MESSAGE(INVALID_SUBRESOURCE_STATE, "Upload", "COPY_DEST");
}

LAYER_TEST(resolves_need_their_states)
{
    ID3D12GraphicsCommandList4 *list = as_interface(gpu.list, &IID_ID3D12GraphicsCommandList4);
    D3D12_RESOURCE_DESC desc = texture_desc(COLOR, 4, 4, D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET);
    ID3D12Resource *resolved = create_tolerant_target("Resolved").texture, *samples;
    D3D12_RENDER_PASS_RENDER_TARGET_DESC pass = {
            cpu_handle(create_descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE_RTV, 1, false), 0),
            {.Type = D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_PRESERVE},
            {D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_RESOLVE,
                    .Resolve = {NULL, resolved, 1, &(D3D12_RENDER_PASS_ENDING_ACCESS_RESOLVE_SUBRESOURCE_PARAMETERS){0},
                            COLOR, D3D12_RESOLVE_MODE_AVERAGE, FALSE}},
    };

    desc.SampleDesc.Count = 4;
    pass.EndingAccess.Resolve.pSrcResource = samples = create_texture(&desc, STATE(RENDER_TARGET));
    ID3D12Device_CreateRenderTargetView(gpu.device, samples, NULL, pass.cpuDescriptor);
    transition(resolved, STATE(RENDER_TARGET), STATE(COPY_DEST));
    ID3D12GraphicsCommandList4_BeginRenderPass(list, 1, &pass, NULL, D3D12_RENDER_PASS_FLAG_SUSPENDING_PASS);
    ID3D12GraphicsCommandList4_EndRenderPass(list);
    ID3D12GraphicsCommandList4_BeginRenderPass(list, 1, &pass, NULL, D3D12_RENDER_PASS_FLAG_RESUMING_PASS);
    CHECK_SILENT();
    ID3D12GraphicsCommandList4_EndRenderPass(list);
    CHECK_MESSAGE(INVALID_SUBRESOURCE_STATE, "::EndRenderPass", "\"Resolved\"", "RESOLVE_DEST");

    transition(samples, STATE(RENDER_TARGET), STATE(RESOLVE_SOURCE));
    LIST(ResolveSubresource, resolved, 0, samples, 0, COLOR);
    CHECK_MESSAGE(INVALID_SUBRESOURCE_STATE, "::ResolveSubresource", "\"Resolved\"", "RESOLVE_DEST");
}

LAYER_TEST(a_copy_of_tiles_needs_its_state)
{
    const D3D12_RESOURCE_DESC desc = buffer_desc(D3D12_TILED_RESOURCE_TILE_SIZE_IN_BYTES, 0);
    ID3D12Resource *tiled;

    if (!gpu.options.TiledResourcesTier)
        SKIP("The driver has no sparse residency.");
    EXPECT_SUCCESS(ID3D12Device_CreateReservedResource(
            gpu.device, &desc, STATE(COMMON), NULL, &IID_ID3D12Resource, (void **)&tiled));
    transition(named(keep(tiled), "Tiled"), STATE(COMMON), STATE(COPY_SOURCE));
    LIST(CopyTiles, tiled, &(D3D12_TILED_RESOURCE_COORDINATE){0}, &(D3D12_TILE_REGION_SIZE){.NumTiles = 1},
            create_upload_buffer(NULL, desc.Width), 0, D3D12_TILE_COPY_FLAG_LINEAR_BUFFER_TO_SWIZZLED_TILED_RESOURCE);
    CHECK_MESSAGE(INVALID_SUBRESOURCE_STATE, "::CopyTiles", "\"Tiled\"", "the destination");
}

LAYER_TEST(each_subresource_has_its_own_state)
{
    D3D12_RESOURCE_DESC desc = texture_desc(COLOR, 4, 4, 0);
    ID3D12Resource *texture;

    desc.MipLevels = desc.DepthOrArraySize = 2;
    texture = named(create_texture(&desc, STATE(COPY_DEST)), "Array");
    add_barrier(texture, 3, STATE(COPY_DEST), STATE(COPY_SOURCE), 0);
    LIST(CopyTextureRegion, &(D3D12_TEXTURE_COPY_LOCATION){texture, .SubresourceIndex = 1}, 0, 0, 0,
            &(D3D12_TEXTURE_COPY_LOCATION){texture, .SubresourceIndex = 3}, NULL);
    flush();
    CHECK_SILENT();

    transition(texture, STATE(COPY_DEST), STATE(COMMON));
    flush();
    CHECK_MESSAGE(RESOURCE_BARRIER_BEFORE_AFTER_MISMATCH, "Subresource 3 of resource \"Array\"");
}

LAYER_TEST(a_texture_decays_from_reading_but_not_from_writing)
{
    ID3D12Resource *texture = named_texture("Albedo", 0, STATE(COMMON));
    struct reader reader = create_reader();

    copy_from(texture);
    read_with(&reader, texture);
    flush();
    copy_to(texture);
    flush();
    CHECK_SILENT();

    copy_from(texture);
    flush();
    CHECK_MESSAGE(INVALID_SUBRESOURCE_STATE, "Albedo", "COPY_DEST, to which it was promoted");
}

LAYER_TEST(a_buffer_is_promoted_once_in_each_submission)
{
    ID3D12Resource *a = named(create_buffer(NULL, 16, 0, STATE(COMMON)), "A");
    ID3D12Resource *b = create_buffer(NULL, 16, 0, STATE(COMMON));

    LIST(CopyResource, a, b);
    transition(a, STATE(COPY_DEST), STATE(INDEX_BUFFER));
    flush();
    LIST(CopyResource, b, a);
    flush();
    CHECK_SILENT();

    LIST(CopyResource, a, b);
    LIST(CopyResource, create_readback_buffer(16), a);
    flush();
    CHECK_MESSAGE(INVALID_SUBRESOURCE_STATE, "command 2", "Resource \"A\" is in the state COPY_DEST");
}

/* The direct queue is given its work first, but waits for the copy, after which the texture decays. */
LAYER_TEST(states_follow_the_order_of_the_gpu)
{
    ID3D12GraphicsCommandList *list = create_list(D3D12_COMMAND_LIST_TYPE_COPY, NULL);
    ID3D12CommandQueue *queue = create_queue(D3D12_COMMAND_LIST_TYPE_COPY);
    ID3D12Resource *texture = named_texture("Streamed", 0, STATE(COPY_DEST));
    ID3D12Fence *copied = create_fence(0);

    ID3D12CommandQueue_Wait(gpu.queue, copied, 1);
    copy_from(texture);
    submit(gpu.queue, gpu.list);

    ID3D12GraphicsCommandList_CopyResource(list, texture, named_texture("Source", 0, STATE(COMMON)));
    submit(queue, list);
    ID3D12CommandQueue_Signal(queue, copied, 1);
    wait_idle(gpu.queue);
}

LAYER_TEST(a_split_barrier_needs_both_halves)
{
    const D3D12_RESOURCE_BARRIER_FLAGS begin = D3D12_RESOURCE_BARRIER_FLAG_BEGIN_ONLY;
    const D3D12_RESOURCE_BARRIER_FLAGS end = D3D12_RESOURCE_BARRIER_FLAG_END_ONLY;
    ID3D12Resource *texture = named_texture("Shadow", 0, STATE(COPY_DEST));

    add_barrier(texture, 0, STATE(COPY_DEST), STATE(COPY_SOURCE), begin);
    flush();
    add_barrier(texture, 0, STATE(COPY_DEST), STATE(COPY_SOURCE), end);
    copy_from(texture);
    flush();
    CHECK_SILENT();

    add_barrier(texture, 0, STATE(COPY_SOURCE), STATE(COPY_DEST), begin);
    copy_from(texture);
    CHECK_MESSAGE(INVALID_SUBRESOURCE_STATE, "Shadow", "between the halves of a split barrier");
    add_barrier(texture, 0, STATE(COPY_SOURCE), STATE(COPY_DEST), 0);
    CHECK_MESSAGE(RESOURCE_BARRIER_UNMATCHED_BEGIN, "Shadow");
    add_barrier(texture, 0, STATE(COPY_DEST), STATE(COPY_SOURCE), end);
    CHECK_MESSAGE(RESOURCE_BARRIER_UNMATCHED_END, "Shadow");
    flush();
}

static void add_enhanced(D3D12_BARRIER_GROUP group)
{
    ID3D12GraphicsCommandList7_Barrier(
            (ID3D12GraphicsCommandList7 *)as_interface(gpu.list, &IID_ID3D12GraphicsCommandList7), 1, &group);
}

static void change_layout(ID3D12Resource *texture, D3D12_BARRIER_LAYOUT before, D3D12_BARRIER_LAYOUT after)
{
    const D3D12_TEXTURE_BARRIER barrier = {D3D12_BARRIER_SYNC_ALL, D3D12_BARRIER_SYNC_ALL, .LayoutBefore = before,
            .LayoutAfter = after, .pResource = texture, .Subresources.IndexOrFirstMipLevel = UINT32_MAX};

    add_enhanced((D3D12_BARRIER_GROUP){D3D12_BARRIER_TYPE_TEXTURE, 1, .pTextureBarriers = &barrier});
}

LAYER_TEST(enhanced_barriers_change_layouts)
{
    ID3D12Resource *texture = named_texture("Scene", 0, STATE(COMMON));

    change_layout(texture, LAYOUT(COMMON), LAYOUT(COPY_DEST));
    copy_to(texture);
    change_layout(texture, LAYOUT(COPY_DEST), LAYOUT(GENERIC_READ));
    copy_from(texture);
    flush();
    CHECK_SILENT();

    copy_to(texture);
    flush();
    CHECK_MESSAGE(INCOMPATIBLE_BARRIER_LAYOUT, "\"Scene\" is in the layout GENERIC_READ", "the destination");
    change_layout(texture, LAYOUT(COPY_DEST), LAYOUT(COMMON));
    flush();
    CHECK_MESSAGE(INCOMPATIBLE_BARRIER_LAYOUT, "(Barrier)", "LayoutBefore is COPY_DEST");

    transition(texture, STATE(COMMON), STATE(COPY_SOURCE));
    flush();
}

LAYER_TEST(enhanced_barriers_allow_accesses_to_buffers)
{
    const D3D12_GLOBAL_BARRIER global = {D3D12_BARRIER_SYNC_COPY, D3D12_BARRIER_SYNC_COPY,
            D3D12_BARRIER_ACCESS_COPY_DEST, D3D12_BARRIER_ACCESS_COPY_SOURCE};
    ID3D12Resource *buffer = named(create_buffer(NULL, 16, 0, STATE(COMMON)), "Vertices");
    ID3D12Resource *upload = create_upload_buffer(NULL, 16);
    const D3D12_BUFFER_BARRIER barrier = {global.SyncBefore, global.SyncAfter, D3D12_BARRIER_ACCESS_COMMON,
            global.AccessAfter, buffer, 0, UINT64_MAX};

    LIST(CopyResource, buffer, upload);
    add_enhanced((D3D12_BARRIER_GROUP){D3D12_BARRIER_TYPE_GLOBAL, 1, .pGlobalBarriers = &global});
    LIST(CopyResource, create_readback_buffer(16), buffer);
    flush();
    CHECK_SILENT();

    add_enhanced((D3D12_BARRIER_GROUP){D3D12_BARRIER_TYPE_BUFFER, 1, .pBufferBarriers = &barrier});
    LIST(CopyResource, buffer, upload);
    flush();
    CHECK_MESSAGE(INVALID_SUBRESOURCE_STATE, "Vertices", "accesses");
}

LAYER_TEST(a_buffer_made_with_a_layout_may_be_read_while_it_is_written_in_one_way)
{
    const D3D12_RESOURCE_DESC1 desc = {D3D12_RESOURCE_DIMENSION_BUFFER, 0, 32, 1, 1, 1, .SampleDesc.Count = 1,
            .Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR, .Flags = D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS};
    ID3D12Resource *upload = create_upload_buffer(NULL, 16), *readback = create_readback_buffer(16);
    struct reader reader = create_reader();

    EXPECT_SUCCESS(
            ID3D12Device10_CreateCommittedResource3((ID3D12Device10 *)as_interface(gpu.device, &IID_ID3D12Device10),
                    &(D3D12_HEAP_PROPERTIES){.Type = D3D12_HEAP_TYPE_DEFAULT}, 0, &desc, LAYOUT(UNDEFINED), NULL, NULL,
                    0, NULL, &IID_ID3D12Resource, (void **)&reader.output));
    named(keep(reader.output), "Ring");
    LIST(CopyBufferRegion, reader.output, 16, upload, 0, 8);
    LIST(CopyBufferRegion, readback, 0, reader.output, 24, 8);
    flush();
    LIST(CopyBufferRegion, readback, 0, reader.output, 24, 8);
    LIST(CopyBufferRegion, reader.output, 16, upload, 0, 8);
    flush();
    CHECK_SILENT();

    LIST(CopyBufferRegion, reader.output, 16, upload, 0, 8);
    read_with(&reader, named_texture("Albedo", 0, STATE(COMMON)));
    flush();
    CHECK_MESSAGE(INVALID_SUBRESOURCE_STATE, "\"Ring\" is in the state COPY_DEST", "UNORDERED_ACCESS");
}

LAYER_TEST(a_bundle_is_checked_where_it_runs)
{
    ID3D12GraphicsCommandList *bundle = create_list(D3D12_COMMAND_LIST_TYPE_BUNDLE, NULL);
    ID3D12Resource *texture = named_texture("Albedo", 0, STATE(COPY_DEST));
    struct reader reader = create_reader();

    ID3D12GraphicsCommandList_SetPipelineState(bundle, reader.pipeline);
    ID3D12GraphicsCommandList_Dispatch(bundle, 1, 1, 1);
    EXPECT_SUCCESS(ID3D12GraphicsCommandList_Close(bundle));
    ID3D12Device_CreateShaderResourceView(gpu.device, texture, NULL, cpu_handle(reader.heap, 0));

    LIST(ExecuteBundle, bundle);
    CHECK_MESSAGE(COMMAND_LIST_DISPATCH_ROOT_SIGNATURE_NOT_SET, "::ExecuteBundle", "Reader");
    bind_reader(&reader);
    LIST(ExecuteBundle, bundle);
    transition(texture, STATE(COPY_DEST), STATE(NON_PIXEL_SHADER_RESOURCE));
    LIST(ExecuteBundle, bundle);
    flush();
    CHECK_MESSAGE(INVALID_SUBRESOURCE_STATE, "command 2 (ExecuteBundle)", "Albedo");
}
