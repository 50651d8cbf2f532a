/* Objects that go too soon or stay too long, lists on two threads, and removed devices. */

#include "messages.h"
#include "runtime/support/mock_driver.h"
#include "vkd3d-common/thread.h"

#include <stdio.h>

#define LEAK_VARIABLE "TEST_LEAKS_A_FENCE"

LAYER_TEST(an_allocator_must_not_be_reset_while_in_use)
{
    ID3D12Resource *readback = create_readback_buffer(4);
    ID3D12Fence *gate;

    named(gpu.allocator, "Frame 0");
    LIST(CopyResource, readback, create_upload_buffer(&(uint32_t){77}, 4));
    CHECK_EQ(ID3D12CommandAllocator_Reset(gpu.allocator), E_FAIL);
    CHECK_MESSAGE(COMMAND_ALLOCATOR_CANNOT_RESET, "Frame 0");

    gate = submit_held_back();
    ID3D12CommandAllocator_Reset(gpu.allocator);
    CHECK_MESSAGE(COMMAND_ALLOCATOR_SYNC, "ID3D12CommandAllocator::Reset on command allocator \"Frame 0\"", "fence");
    let_through(gate);
    CHECK_EQ(*(uint32_t *)map_buffer(readback), 77);

    EXPECT_SUCCESS(LIST(Close));
    EXPECT_SUCCESS(ID3D12CommandAllocator_Reset(gpu.allocator));
    CHECK_SILENT();
    ID3D12CommandQueue_ExecuteCommandLists(gpu.queue, 1, (ID3D12CommandList **)&gpu.list);
    CHECK_MESSAGE(COMMAND_ALLOCATOR_RESET, "\"Frame 0\", which has been reset");
}

LAYER_TEST(a_resource_must_not_be_released_while_in_use)
{
    static const uint32_t grey[16] = {0x80808080};
    ID3D12Resource *texture = loose_texture("Albedo", 0, STATE(NON_PIXEL_SHADER_RESOURCE));
    struct reader reader = create_reader();
    ID3D12Fence *gate;

    write_texture(texture, STATE(NON_PIXEL_SHADER_RESOURCE), 0, grey);
    flush();
    read_with(&reader, texture);
    gate = submit_held_back();
    CHECK_EQ(ID3D12Resource_Release(texture), 0);
    CHECK_MESSAGE(OBJECT_DELETED_WHILE_STILL_IN_USE, "ID3D12Resource::Release on resource \"Albedo\"");
    let_through(gate);
    CHECK_NEAR(*(const float *)read_buffer(reader.output, STATE(UNORDERED_ACCESS)), 1.5, 0.01);
}

LAYER_TEST(a_list_whose_resource_has_gone_does_not_run)
{
    ID3D12Resource *texture = loose_texture("Early", 0, STATE(COPY_SOURCE));
    ID3D12Resource *readback = create_readback_buffer(4);

    *(uint32_t *)map_buffer(readback) = 0;
    LIST(CopyResource, readback, create_upload_buffer(&(uint32_t){77}, 4));
    LIST(CopyResource, named_texture("Copy", 0, STATE(COPY_DEST)), texture);
    ID3D12Resource_Release(texture);
    CHECK_SILENT("a list need not be executed");
    flush();
    CHECK_MESSAGE(OBJECT_DELETED_WHILE_STILL_IN_USE, "::ExecuteCommandLists", "\"Early\", which has been released");
    CHECK_EQ(*(uint32_t *)map_buffer(readback), 0);
}

static void *use_list(UNUSED void *argument)
{
    LIST(OMSetStencilRef, 1);
    return NULL;
}

/* The first thread is in a call on the list for as long as this takes. */
static void STDMETHODCALLTYPE intrude(UNUSED D3D12_MESSAGE_CATEGORY category, UNUSED D3D12_MESSAGE_SEVERITY severity,
        D3D12_MESSAGE_ID id, UNUSED const char *text, UNUSED void *context)
{
    struct thread thread;

    if (id == D3D12_MESSAGE_ID_CORRUPTED_MULTITHREADING)
        return;
    ID3D12InfoQueue1_ClearStoredMessages((ID3D12InfoQueue1 *)context);
    if (CHECK(thread_start(&thread, use_list, NULL)))
        thread_join(&thread);
}

LAYER_TEST(a_list_takes_one_thread_at_a_time)
{
    ID3D12InfoQueue1 *queue = info_queue();
    struct thread thread;
    DWORD cookie;

    named(gpu.list, "Shared");
    REQUIRE(thread_start(&thread, use_list, NULL));
    thread_join(&thread);
    CHECK_SILENT("threads may take turns");

    EXPECT_SUCCESS(ID3D12InfoQueue1_RegisterMessageCallback(queue, intrude, 0, queue, &cookie));
    LIST(Dispatch, 1, 1, 1);
    EXPECT_SUCCESS(ID3D12InfoQueue1_UnregisterMessageCallback(queue, cookie));
    CHECK_MESSAGE(CORRUPTED_MULTITHREADING, "::OMSetStencilRef on command list \"Shared\"", "Another thread");
}

LAYER_TEST(living_objects_are_listed)
{
    ID3D12DebugDevice *debug = as_interface(gpu.device, &IID_ID3D12DebugDevice);
    const char *text;

    ID3D12Resource_Release(loose_texture("Released", 0, STATE(COMMON)));
    named_texture("Forgotten", 0, STATE(COMMON));
    ID3D12DebugDevice_ReportLiveDeviceObjects(debug, D3D12_RLDO_SUMMARY | D3D12_RLDO_DETAIL);
    CHECK_EQ(count_messages(D3D12_MESSAGE_ID_LIVE_RESOURCE), 1);
    text = take_messages();
    CHECK_CONTAINS(text, "ReportLiveDeviceObjects: Live resource \"Forgotten\", with 1 references.");
    CHECK_CONTAINS(text, ": 4.\n", "the texture, and the fixture's queue, allocator and list");
    CHECK(!strstr(text, "Released"));
}

LAYER_TEST(a_living_cache_session_is_listed)
{
    const D3D12_SHADER_CACHE_SESSION_DESC desc = {.Identifier.Data1 = 1};
    void *session;

    EXPECT_SUCCESS(ID3D12Device9_CreateShaderCacheSession(
            as_interface(gpu.device, &IID_ID3D12Device9), &desc, &IID_ID3D12ShaderCacheSession, &session));
    named(keep(session), "Kept");
    ID3D12DebugDevice_ReportLiveDeviceObjects(
            (ID3D12DebugDevice *)as_interface(gpu.device, &IID_ID3D12DebugDevice), D3D12_RLDO_DETAIL);
    CHECK_CONTAINS(take_messages(), "Live shader cache session \"Kept\"");
}

/* It runs itself in another process, which leaves the fence behind. */
GPU_TEST(objects_alive_at_exit_are_logged)
{
    static ID3D12Fence *leaked;
    char output[4096] = "";
    FILE *child;

    if (getenv(LEAK_VARIABLE))
    {
        CHECK_EQ(ID3D12Device_CreateFence(gpu.device, 0, 0, &IID_ID3D12Fence, (void **)&leaked), S_OK);
        named(leaked, "Leaked");
        vkd3d_utils_set_log_callback(NULL);
        exit(EXIT_SUCCESS);
    }

    REQUIRE(child = popen(LEAK_VARIABLE "=1 /proc/$PPID/exe objects_alive_at_exit_are_logged 2>&1", "r"));
    CHECK(fread(output, 1, sizeof(output) - 1, child));
    pclose(child);
    CHECK_CONTAINS(output, "WARNING: At exit: Live fence \"Leaked\", with 1 references.");
}

LAYER_TEST(breadcrumbs_name_the_last_command_that_finished)
{
    ID3D12GraphicsCommandList *lost;
    struct target target;
    const char *text;

    use_mock_device();
    target = create_target(COLOR, 4, 4);
    named(gpu.queue, "Main");
    named(gpu.list, "First");
    LIST(ClearRenderTargetView, target.rtv, (float[4]){0}, 0, NULL);
    LIST(SetMarker, 1, "Bloom", 5);
    transition(target.texture, STATE(RENDER_TARGET), STATE(COMMON));
    flush();

    lost = named(create_list(D3D12_COMMAND_LIST_TYPE_DIRECT, NULL), "Second");
    ID3D12GraphicsCommandList_DiscardResource(lost, target.texture, NULL);
    mock.submit_result = VK_ERROR_DEVICE_LOST;
    submit(gpu.queue, lost);

    text = take_messages();
    CHECK_CONTAINS(text, "is removed, for the reason 0x887a0006");
    CHECK_CONTAINS(text,
            "On command queue \"Main\", the last command that finished is command 2 (ResourceBarrier, after \"Bloom\") "
            "of command list \"First\". The first that did not is command 1 (DiscardResource) of command list "
            "\"Second\".");
}

LAYER_TEST(breadcrumbs_are_not_misled_by_a_list_that_is_executed_again)
{
    ID3D12GraphicsCommandList *lists[2];
    ID3D12Resource *texture;

    use_mock_device();
    texture = create_target(COLOR, 4, 4).texture;
    for (size_t i = 0; i < ARRAY_SIZE(lists); ++i)
    {
        lists[i] = named(create_list(D3D12_COMMAND_LIST_TYPE_DIRECT, NULL), i ? "Reused" : "Lost");
        ID3D12GraphicsCommandList_DiscardResource(lists[i], texture, NULL);
    }
    submit(gpu.queue, lists[1]);
    wait_idle(gpu.queue);

    EXPECT_SUCCESS(ID3D12GraphicsCommandList_Close(lists[0]));
    mock.submit_result = VK_ERROR_DEVICE_LOST;
    ID3D12CommandQueue_ExecuteCommandLists(gpu.queue, ARRAY_SIZE(lists), (ID3D12CommandList **)lists);
    CHECK_EQ(count_messages(D3D12_MESSAGE_ID_DEVICE_REMOVAL_PROCESS_AT_FAULT), 2);
    CHECK_CONTAINS(take_messages(),
            "finished is command 1 (DiscardResource) of command list \"Reused\". The first that did not is command 1 "
            "(DiscardResource) of command list \"Lost\".");
}
