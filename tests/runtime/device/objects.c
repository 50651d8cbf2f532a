/* What all objects share: interfaces, references, private data and names. */

#include "runtime/support/fixture.h"

static const GUID key = {0x12345678, 1, 2, {3, 4, 5, 6, 7, 8, 9, 10}};

GPU_TEST(objects_answer_to_their_interfaces)
{
    ID3D12Fence *fence = create_fence(0);
    void *out = fence;

    CHECK_EQ(as_interface(fence, &IID_IUnknown), (void *)fence);
    CHECK_EQ(as_interface(fence, &IID_ID3D12Pageable), (void *)fence);
    CHECK_EQ(as_interface(gpu.device, &IID_ID3D12Device11), (void *)gpu.device);
    CHECK_EQ(reference_count(fence), 3);

    CHECK_EQ(ID3D12Fence_QueryInterface(fence, &key, &out), E_NOINTERFACE);
    CHECK(!out);
    CHECK_LOG("A fence has no interface {12345678-0001-0002-0304-05060708090a}");
    CHECK_EQ(ID3D12Fence_QueryInterface(fence, &IID_IUnknown, NULL), E_POINTER);
    CHECK_EQ(ID3D12Device_CreateFence(gpu.device, 0, 0, &IID_ID3D12Heap, &out), E_NOINTERFACE);
    CHECK_EQ(ID3D12Device_CreateFence(gpu.device, 0, 0, &IID_ID3D12Fence, NULL), S_FALSE);
}

GPU_TEST(a_child_holds_its_device_only_for_the_program)
{
    ID3D12Resource *buffer = create_upload_buffer("abc", 4);
    ULONG with_buffer = reference_count(gpu.device);

    CHECK_EQ(vkd3d_resource_incref(buffer), 2);
    CHECK_EQ(ID3D12Resource_Release(buffer), 0);
    CHECK_EQ(reference_count(gpu.device), with_buffer - 1);

    CHECK_EQ(ID3D12Resource_AddRef(buffer), 1);
    CHECK_EQ(reference_count(gpu.device), with_buffer);
    CHECK_EQ(vkd3d_resource_decref(buffer), 1);
    CHECK_STRING(map_buffer(buffer), "abc");
}

GPU_TEST(private_data_is_kept_and_replaced)
{
    ID3D12Fence *fence = create_fence(0);
    char text[8] = "";
    UINT size = 2;

    CHECK_EQ(ID3D12Fence_SetPrivateData(fence, &key, 4, "old"), S_OK);
    CHECK_EQ(ID3D12Fence_SetPrivateData(fence, &key, 6, "newer"), S_OK);
    CHECK_EQ(ID3D12Fence_GetPrivateData(fence, &key, &size, text), DXGI_ERROR_MORE_DATA);
    CHECK_EQ(size, 6);
    CHECK_EQ(ID3D12Fence_GetPrivateData(fence, &key, &size, text), S_OK);
    CHECK_STRING(text, "newer");

    CHECK_EQ(ID3D12Fence_SetPrivateData(fence, &key, 0, NULL), S_OK);
    CHECK_EQ(ID3D12Fence_SetPrivateData(fence, &key, 0, NULL), S_FALSE);
    CHECK_EQ(ID3D12Fence_GetPrivateData(fence, &key, &size, text), DXGI_ERROR_NOT_FOUND);
    CHECK_EQ(size, 0);
}

GPU_TEST(a_private_interface_is_held_until_its_owner_goes)
{
    ID3D12Fence *held = create_fence(0), *owner;
    UINT size = sizeof(void *);
    void *got = NULL;

    EXPECT_SUCCESS(ID3D12Device_CreateFence(gpu.device, 0, 0, &IID_ID3D12Fence, (void **)&owner));
    CHECK_EQ(ID3D12Fence_SetPrivateDataInterface(owner, &key, (IUnknown *)held), S_OK);
    CHECK_EQ(ID3D12Fence_GetPrivateData(owner, &key, &size, &got), S_OK);
    CHECK_EQ(got, (void *)held);
    CHECK_EQ(ID3D12Fence_Release(held), 2);
    ID3D12Fence_Release(owner);
    CHECK_EQ(reference_count(held), 1);
}

/* Otherwise a thread of the runtime's could release it, and with it the device. */
GPU_TEST(a_busy_fence_or_queue_releases_its_private_interface_at_once)
{
    ID3D12Fence *held = create_fence(0), *gate = create_fence(0), *fence;
    ID3D12CommandQueue *queue;

    EXPECT_SUCCESS(ID3D12Device_CreateFence(gpu.device, 0, 0, &IID_ID3D12Fence, (void **)&fence));
    EXPECT_SUCCESS(ID3D12Device_CreateCommandQueue(
            gpu.device, &(D3D12_COMMAND_QUEUE_DESC){0}, &IID_ID3D12CommandQueue, (void **)&queue));
    ID3D12Fence_SetPrivateDataInterface(fence, &key, (IUnknown *)held);
    ID3D12CommandQueue_SetPrivateDataInterface(queue, &key, (IUnknown *)held);
    ID3D12CommandQueue_Wait(queue, gate, 1);
    ID3D12CommandQueue_Signal(queue, fence, 1);

    ID3D12Fence_Release(fence);
    CHECK_EQ(reference_count(held), 2);
    ID3D12CommandQueue_Release(queue);
    CHECK_EQ(reference_count(held), 1);
    ID3D12Fence_Signal(gate, 1);
}

GPU_TEST(a_name_is_private_data)
{
    const D3D12_RESOURCE_DESC desc = texture_desc(DXGI_FORMAT_R8_UNORM, 1, 1, 0);
    ID3D12Resource *texture = create_texture(&desc, D3D12_RESOURCE_STATE_COMMON);
    static const WCHAR name[] = L"caf\u00e9 \u0100";
    WCHAR got[16];
    UINT size = sizeof(got);

    CHECK_EQ(ID3D12Resource_SetName(texture, name), S_OK);
    CHECK_EQ(ID3D12Resource_GetPrivateData(texture, &WKPDID_D3DDebugObjectNameW, &size, got), S_OK);
    CHECK_EQ(size, sizeof(name));
    CHECK_BYTES(got, name, sizeof(name));
}

GPU_TEST(what_is_not_built_says_so)
{
    HANDLE handle;

    CHECK_EQ(ID3D12Device_CreateSharedHandle(gpu.device, (ID3D12DeviceChild *)create_fence(0), NULL, 0, NULL, &handle),
            E_NOTIMPL);
    CHECK_LOG("CreateSharedHandle() is not implemented");
}

GPU_TEST(tools_get_the_vulkan_handles)
{
    static const IID iid = {0x11ea7a1a, 0x0f6a, 0x49bf, {0xb6, 0x12, 0x3e, 0x30, 0xf8, 0xe2, 0x01, 0xdd}};
    const struct
    {
        IUnknownVtbl unknown;
        HRESULT(STDMETHODCALLTYPE *GetVulkanHandles)(void *, VkInstance *, VkPhysicalDevice *, VkDevice *);
    } **interop = as_interface(gpu.device, &iid);
    VkPhysicalDevice physical_device;
    VkInstance instance;
    VkDevice device;

    EXPECT_SUCCESS((*interop)->GetVulkanHandles(interop, &instance, &physical_device, &device));
    CHECK_EQ(instance, vkd3d_instance_get_vk_instance(vkd3d_instance_from_device(gpu.device)));
    CHECK_EQ(physical_device, vkd3d_get_vk_physical_device(gpu.device));
    CHECK_EQ(device, vkd3d_get_vk_device(gpu.device));
    CHECK_EQ(as_interface(interop, &IID_ID3D12Device), (void *)gpu.device);
}
