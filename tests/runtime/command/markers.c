/* Names, markers and events, as Vulkan's debug tools and the trace get them. */

#include "common.h"

#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#define WIDE_TEXT 0
#define NARROW_TEXT 1
#define PIX_EVENT 2

/* Each call that Vulkan got, with a sign for its kind. */
static char heard[512];

static void hear(const char *sign, const char *text)
{
    snprintf(heard + strlen(heard), sizeof(heard) - strlen(heard), "%s%s ", sign, text);
}

static VKAPI_ATTR void VKAPI_CALL begin_label(UNUSED void *object, const VkDebugUtilsLabelEXT *label)
{
    hear("(", label->pLabelName);
}

static VKAPI_ATTR void VKAPI_CALL insert_label(UNUSED void *object, const VkDebugUtilsLabelEXT *label)
{
    hear("!", label->pLabelName);
}

static VKAPI_ATTR void VKAPI_CALL end_label(UNUSED void *object)
{
    hear(")", "");
}

static VKAPI_ATTR VkResult VKAPI_CALL set_name(UNUSED VkDevice device, const VkDebugUtilsObjectNameInfoEXT *info)
{
    static atomic_uint caller_count;
    unsigned int others = caller_count++;

    /* The pause gives another thread its chance to come in. */
    CHECK_EQ(others, 0, "other threads are naming objects");
    usleep(1000);
    hear(info->objectType == VK_OBJECT_TYPE_COMMAND_BUFFER ? "list=" : "other=", info->pObjectName);
    --caller_count;
    return VK_SUCCESS;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL listen(VkInstance instance, const char *name)
{
    if (strstr(name, "BeginDebugUtilsLabel"))
        return (PFN_vkVoidFunction)begin_label;
    if (strstr(name, "InsertDebugUtilsLabel"))
        return (PFN_vkVoidFunction)insert_label;
    if (strstr(name, "EndDebugUtilsLabel"))
        return (PFN_vkVoidFunction)end_label;
    if (strstr(name, "SetDebugUtilsObjectName"))
        return (PFN_vkVoidFunction)set_name;
    return VULKAN(vkGetInstanceProcAddr)(instance, name);
}

static void use_listening_device(void)
{
    ID3D12Device *device;

    EXPECT_SUCCESS(create_device_through(listen, &device));
    use_device(device);
    heard[0] = 0;
}

GPU_TEST(labels_reach_vulkan_in_each_format)
{
    static const WCHAR wide[] = L"caf\u00e9";
    static const struct
    {
        uint64_t kind, color, text_flags;
        char text[8];
    } event = {2 << 10, 0xff0000ff, UINT64_C(1) << 54, "shadows"};

    use_listening_device();
    CMD(BeginEvent, WIDE_TEXT, wide, sizeof(wide));
    CMD(SetMarker, NARROW_TEXT, "unterminated", 6);
    CMD(BeginEvent, PIX_EVENT, &event, sizeof(event));
    ID3D12GraphicsCommandList_EndEvent(gpu.list);
    CMD(SetMarker, PIX_EVENT, &event, 8);
    flush();
    CHECK_STRING(heard, "(caf\xc3\xa9 !unterm (shadows ) !(a label in an unknown format) ) ");

    /* The event that went on from the last list was ended there. */
    heard[0] = 0;
    ID3D12GraphicsCommandList_EndEvent(gpu.list);
    CHECK_STRING(heard, "");
}

GPU_TEST(a_queue_keeps_its_labels_in_order)
{
    ID3D12Fence *fence;

    use_listening_device();
    ID3D12CommandQueue_EndEvent(gpu.queue);
    ID3D12CommandQueue_BeginEvent(gpu.queue, NARROW_TEXT, "frame", 6);
    EXPECT_SUCCESS(ID3D12CommandQueue_Wait(gpu.queue, fence = create_fence(0), 1));
    ID3D12CommandQueue_SetMarker(gpu.queue, NARROW_TEXT, "late", 5);
    ID3D12CommandQueue_EndEvent(gpu.queue);
    CHECK_STRING(heard, "(frame ");

    EXPECT_SUCCESS(ID3D12Fence_Signal(fence, 1));
    CHECK_STRING(heard, "(frame !late ) ");
}

GPU_TEST(a_list_keeps_its_name_when_it_is_reset)
{
    use_listening_device();
    EXPECT_SUCCESS(ID3D12CommandQueue_SetName(gpu.queue, L"queue"));
    EXPECT_SUCCESS(CMD(SetName, L"scene"));
    flush();
    CHECK_STRING(heard, "other=queue list=scene list=scene ");
}

static void *name_often(void *texture)
{
    for (unsigned int i = 0; i < 8; ++i)
        CHECK_EQ(ID3D12Resource_SetName((ID3D12Resource *)texture, L"a"), S_OK);
    return NULL;
}

GPU_TEST(threads_take_turns_to_give_vulkan_a_name)
{
    use_listening_device();
    run_on_threads(name_often, create_target(DXGI_FORMAT_R8G8B8A8_UNORM, 4, 4).texture);
    CHECK_EQ(strlen(heard), strlen("other=a ") * 8 * THREAD_COUNT);
}

struct span
{
    double start, end;
};

/* "name" is as the JSON has it. */
static struct span find_span(const char *trace, const char *group, const char *name)
{
    for (const char *line = trace; (line = strstr(line, "{\"ph\":\"X\",\"pid\":")); ++line)
    {
        const char *text = strstr(line, "\"name\":\"") + strlen("\"name\":\"");

        if (!strncmp(strchr(line, 'd') + strlen("d\":"), group, 1) && !strncmp(text, name, strlen(name)))
        {
            double start = strtod(strstr(text, "\"ts\":") + strlen("\"ts\":"), NULL);

            return (struct span){start, start + strtod(strstr(text, "\"dur\":") + strlen("\"dur\":"), NULL)};
        }
    }
    return (struct span){0};
}

static void run_traced_lists(ID3D12Device *device)
{
    const D3D12_COMMAND_LIST_TYPE type = D3D12_COMMAND_LIST_TYPE_DIRECT;
    ID3D12CommandAllocator *allocator;
    ID3D12GraphicsCommandList *list;
    ID3D12CommandQueue *queue;
    ID3D12Fence *fence;

    EXPECT_SUCCESS(ID3D12Device_CreateCommandQueue(
            device, &(D3D12_COMMAND_QUEUE_DESC){.Type = type}, &IID_ID3D12CommandQueue, (void **)&queue));
    EXPECT_SUCCESS(ID3D12Device_CreateCommandAllocator(device, type, &IID_ID3D12CommandAllocator, (void **)&allocator));
    EXPECT_SUCCESS(ID3D12Device_CreateCommandList(
            device, 0, type, allocator, NULL, &IID_ID3D12GraphicsCommandList, (void **)&list));
    EXPECT_SUCCESS(ID3D12Device_CreateFence(device, 0, 0, &IID_ID3D12Fence, (void **)&fence));

    ID3D12GraphicsCommandList_BeginEvent(list, NARROW_TEXT, "a \"pass\"\\\n", 11);
    submit(queue, list);
    EXPECT_SUCCESS(ID3D12CommandQueue_Signal(queue, fence, 1));
    EXPECT_SUCCESS(ID3D12Fence_SetEventOnCompletion(fence, 1, NULL));

    EXPECT_SUCCESS(ID3D12GraphicsCommandList_Reset(list, allocator, NULL));
    ID3D12GraphicsCommandList_BeginEvent(list, NARROW_TEXT, "never runs", 11);
    EXPECT_SUCCESS(ID3D12GraphicsCommandList_Close(list));

    ID3D12Fence_Release(fence);
    ID3D12GraphicsCommandList_Release(list);
    ID3D12CommandAllocator_Release(allocator);
    ID3D12CommandQueue_Release(queue);
}

GPU_TEST(the_trace_has_cpu_and_gpu_time)
{
    /* In microseconds: the two clocks are read one after the other. */
    const double slack = 100000.0;
    char path[] = "trace-XXXXXX", trace[4096] = "";
    struct span execution, wait, list, event;
    int file = mkstemp(path);
    ID3D12Device *device;

    set_variable("VKD3D_TRACE_FILE", path);
    EXPECT_SUCCESS(create_other_device(&device));
    run_traced_lists(device);
    ID3D12Device_Release(device);
    CHECK(read(file, trace, sizeof(trace) - 1) > 0);
    close(file);
    unlink(path);

    CHECK(trace[0] == '[' && strstr(trace, "}\n]\n") && !strstr(trace, "never runs"));
    execution = find_span(trace, "1", "Execute lists");
    wait = find_span(trace, "1", "Wait for a fence");
    list = find_span(trace, "2", "Command list");
    event = find_span(trace, "2", "a \\u0022pass\\u0022\\u005c\\u000a\"");
    CHECK(execution.start > 0.0 && execution.end <= wait.start);
    CHECK(list.start > execution.start - slack && list.end < wait.end + slack);
    CHECK(event.start >= list.start && event.end <= list.end + 0.01);
}

GPU_TEST(a_trace_that_cannot_be_written_costs_nothing)
{
    ID3D12Device *device;

    set_variable("VKD3D_TRACE_FILE", "no such folder/trace.json");
    EXPECT_SUCCESS(create_other_device(&device));
    CHECK_LOG("VKD3D_TRACE_FILE names \"no such folder/trace.json\", which can't be written");
    run_traced_lists(device);
    CHECK_EQ(ID3D12Device_Release(device), 0);
}
