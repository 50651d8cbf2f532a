/* Making instances and devices: the settings, what the user is told when it fails, and D3D12CreateDevice(). */

#include "runtime/support/mock_driver.h"
#include "support/scratch.h"

#include <stdio.h>
#include <unistd.h>

static void check_refused(HRESULT (*create)(ID3D12Device **), const char *message)
{
    ID3D12Device *device;

    CHECK_EQ(create(&device), E_FAIL);
    CHECK(!keep(device));
    CHECK_LOG(message);
}

static void use_another_device(void)
{
    ID3D12Device *device;

    EXPECT_SUCCESS(create_other_device(&device));
    use_device(device);
}

static D3D_FEATURE_LEVEL feature_level_of(ID3D12Device *device)
{
    static const D3D_FEATURE_LEVEL all[] = {D3D_FEATURE_LEVEL_11_0, D3D_FEATURE_LEVEL_12_2, D3D_FEATURE_LEVEL_11_1,
            D3D_FEATURE_LEVEL_12_0, D3D_FEATURE_LEVEL_12_1};
    D3D12_FEATURE_DATA_FEATURE_LEVELS levels = {ARRAY_SIZE(all), all, 0};

    EXPECT_SUCCESS(ID3D12Device_CheckFeatureSupport(device, D3D12_FEATURE_FEATURE_LEVELS, &levels, sizeof(levels)));
    return levels.MaxSupportedFeatureLevel;
}

/* The dynamic linker reads its path when a process starts, so the test runs itself again. */
TEST(no_loader_is_named)
{
    char library[64], command[256], output[4096] = "";
    const char *folder;
    ID3D12Device *device;
    FILE *file;

    if (getenv("TEST_HAS_NO_LOADER"))
    {
        CHECK_EQ(create_other_device(&device), E_FAIL);
        return;
    }

    folder = scratch_folder();
    snprintf(library, sizeof(library), "%s/libvulkan.so.1", folder);
    REQUIRE(file = fopen(library, "w"));
    fclose(file);

    snprintf(command, sizeof(command),
            "TEST_HAS_NO_LOADER=1 LD_LIBRARY_PATH=%s:$LD_LIBRARY_PATH /proc/%d/exe no_loader_is_named 2>&1", folder,
            getpid());
    REQUIRE(file = popen(command, "r"));
    CHECK(fread(output, 1, sizeof(output) - 1, file));
    CHECK_EQ(pclose(file), 0, "%s", output);
    CHECK_CONTAINS(output, "There is no Vulkan loader");
}

GPU_TEST(no_driver_is_named)
{
    set_variable("VK_DRIVER_FILES", "/nonexistent.json");
    set_variable("VK_ICD_FILENAMES", "/nonexistent.json");
    check_refused(create_other_device, "There is no Vulkan driver");
}

GPU_TEST(what_a_driver_lacks_is_named)
{
    mock_reset();
    mock.lacks_dynamic_rendering = true;
    check_refused(mock_create_device, "The Vulkan feature dynamicRendering is needed");

    mock_reset();
    mock.api_version = VK_API_VERSION_1_2;
    check_refused(mock_create_device, "has 1.2");
}

GPU_TEST(extensions_can_be_disabled)
{
    CHECK(gpu.options.VPAndRTArrayIndexFromAnyShaderFeedingRasterizerSupportedWithoutGSEmulation);
    set_variable("VKD3D_DISABLE_EXTENSIONS", "VK_EXT_unheard_of;VK_EXT_shader_viewport_index_layer");
    use_another_device();
    CHECK(!gpu.options.VPAndRTArrayIndexFromAnyShaderFeedingRasterizerSupportedWithoutGSEmulation);

    set_variable("VKD3D_DISABLE_EXTENSIONS", "VK_EXT_robustness2");
    check_refused(create_other_device, "VK_EXT_robustness2 is needed, but VKD3D_DISABLE_EXTENSIONS names it");
}

GPU_TEST(the_device_can_be_chosen)
{
    VkPhysicalDeviceProperties wanted, got;

    VULKAN(vkGetPhysicalDeviceProperties)(vkd3d_get_vk_physical_device(gpu.device), &wanted);
    set_variable("VKD3D_FILTER_DEVICE_NAME", wanted.deviceName + 1);
    set_variable("VKD3D_VULKAN_DEVICE", "99");
    use_another_device();
    CHECK_LOG("VKD3D_VULKAN_DEVICE is 99");
    VULKAN(vkGetPhysicalDeviceProperties)(vkd3d_get_vk_physical_device(gpu.device), &got);
    CHECK_STRING(got.deviceName, wanted.deviceName);

    set_variable("VKD3D_FILTER_DEVICE_NAME", "Voodoo");
    set_variable("VKD3D_VULKAN_DEVICE", "");
    check_refused(create_other_device, "No Vulkan device has \"Voodoo\"");
}

GPU_TEST(a_feature_level_needs_all_its_features)
{
    const D3D12_FEATURE_DATA_D3D12_OPTIONS options = gpu.options;
    D3D_FEATURE_LEVEL level = feature_level_of(gpu.device);

    CHECK_EQ(level >= D3D_FEATURE_LEVEL_12_0,
            options.TiledResourcesTier >= D3D12_TILED_RESOURCES_TIER_2
                    && options.ResourceBindingTier >= D3D12_RESOURCE_BINDING_TIER_2
                    && options.TypedUAVLoadAdditionalFormats);
    CHECK_EQ(level >= D3D_FEATURE_LEVEL_12_1,
            level >= D3D_FEATURE_LEVEL_12_0 && options.ConservativeRasterizationTier && options.ROVsSupported);

    mock_reset();
    mock.lacks_logic_operations = true;
    use_mock_device_as_set();
    CHECK_EQ(feature_level_of(gpu.device), D3D_FEATURE_LEVEL_11_0);
}

GPU_TEST(capabilities_can_be_overridden)
{
    set_variable("VKD3D_CAPS_OVERRIDE", "colour=blue,feature_level=12.1,resource_binding_tier=2");
    use_another_device();
    CHECK_EQ(feature_level_of(gpu.device), D3D_FEATURE_LEVEL_12_1);
    CHECK_EQ(gpu.options.ResourceBindingTier, D3D12_RESOURCE_BINDING_TIER_2);
    CHECK_LOG("Reporting feature level 0xc100");

    set_variable("VKD3D_CAPS_OVERRIDE", "");
    set_variable("VKD3D_FEATURE_LEVEL", "12_0");
    set_variable("VKD3D_CONFIG", "unheard_of;virtual_heaps");
    use_another_device();
    CHECK_EQ(feature_level_of(gpu.device), D3D_FEATURE_LEVEL_12_0);
    CHECK_EQ(gpu.options.ResourceBindingTier, D3D12_RESOURCE_BINDING_TIER_1);
}

GPU_TEST(callers_share_one_device)
{
    static const GUID mark = {1, 2, 3, {4}};
    struct vkd3d_instance *instance;
    ID3D12Device *first, *second;
    UINT size = 0;

    EXPECT_SUCCESS(D3D12CreateDevice(NULL, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, (void **)&first));
    EXPECT_SUCCESS(D3D12CreateDevice(NULL, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, (void **)&second));
    CHECK_EQ(first, second);
    CHECK_EQ(ID3D12Device_Release(second), 1);
    CHECK_EQ(D3D12CreateDevice(NULL, D3D_FEATURE_LEVEL_11_0, NULL, NULL), S_FALSE);
    CHECK_EQ(D3D12CreateDevice(NULL, D3D_FEATURE_LEVEL_10_1, NULL, NULL), E_INVALIDARG);
    CHECK_EQ(D3D12CreateDevice(NULL, D3D_FEATURE_LEVEL_12_2, NULL, NULL), E_INVALIDARG);

    instance = vkd3d_instance_from_device(first);
    ID3D12Device_SetPrivateData(first, &mark, sizeof(mark), &mark);
    ID3D12Device5_RemoveDevice((ID3D12Device5 *)first);
    CHECK_EQ(D3D12CreateDevice(NULL, D3D_FEATURE_LEVEL_11_0, NULL, NULL), DXGI_ERROR_DEVICE_REMOVED);
    CHECK_EQ(ID3D12Device_Release(first), 0);

    EXPECT_SUCCESS(D3D12CreateDevice(NULL, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, (void **)&second));
    CHECK_EQ(ID3D12Device_GetPrivateData(second, &mark, &size, NULL), DXGI_ERROR_NOT_FOUND);
    CHECK_EQ(vkd3d_instance_from_device(second), instance);
    CHECK_EQ(ID3D12Device_Release(second), 0);
}

static void *create_and_release(UNUSED void *argument)
{
    /* A real driver can take seconds to make a device. */
    for (unsigned int i = 0; i < (gpu.is_software ? 6 : 1); ++i)
    {
        ID3D12Device *device;

        if (!CHECK_EQ(D3D12CreateDevice(NULL, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, (void **)&device), S_OK))
            break;
        CHECK_EQ(ID3D12Device_GetDeviceRemovedReason(device), S_OK);
        ID3D12Device_Release(device);
    }
    return NULL;
}

GPU_TEST(the_shared_device_survives_a_race)
{
    run_on_threads(create_and_release, NULL);
}

GPU_TEST(the_log_callback_covers_the_utilities)
{
    CHECK_EQ(D3D12CreateDevice((IUnknown *)gpu.queue, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, NULL), S_FALSE);
    CHECK_LOG("This library has no DXGI");
}
