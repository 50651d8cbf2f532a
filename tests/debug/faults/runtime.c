/* Runs each scenario with each fault, on a new device. It must succeed with the right result, or say what ran out. Then
 * the device is removed, or still works; and when it is released, nothing is left. */

#include "scenarios.h"
#include "vkd3d-common/log.h"
#include "support/scratch.h"

#include <vkd3d_ext.h>
#include <vkd3d_d3d12sdklayers.h>

#include <stdio.h>

static const char *const kind_names[] = {"allocation", "Vulkan call", "chance to lose the device"};

static struct vkd3d_instance *instance;
static D3D12_FEATURE_DATA_D3D12_OPTIONS options;
static D3D12_FEATURE_DATA_D3D12_OPTIONS21 options21;

static bool empties_disk_cache; /* For each new device. */

static const struct vkd3d_optional_instance_extensions_info surface_extensions = {
        .type = VKD3D_STRUCTURE_TYPE_OPTIONAL_INSTANCE_EXTENSIONS_INFO,
        .extensions = (const char *const[]){"VK_KHR_surface", "VK_EXT_headless_surface"},
        .extension_count = 2,
};

static const struct vkd3d_instance_create_info instance_info = {
        .type = VKD3D_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .next = &surface_extensions,
        .pfn_signal_event = vkd3d_signal_event,
        .wchar_size = sizeof(WCHAR),
        .pfn_vkGetInstanceProcAddr = failing_GetInstanceProcAddr,
};

static HRESULT create_device(struct vkd3d_instance *owner, ID3D12Device **device)
{
    const struct vkd3d_device_create_info info = {
            .type = VKD3D_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
            .minimum_feature_level = D3D_FEATURE_LEVEL_11_0,
            .instance = owner,
    };

    return vkd3d_create_device(&info, &IID_ID3D12Device, (void **)device);
}

static void drop_line(UNUSED const char *format, UNUSED va_list arguments)
{
}

static void prepare(void)
{
    D3D12_FEATURE_DATA_ARCHITECTURE1 architecture = {0};
    ID3D12Device *device;

    if (!instance)
    {
        char config[256];

        if (!getenv("VKD3D_DEBUG"))
            log_set_callback(drop_line);
        /* Validation would double the time that these hundreds of devices take, and what they leak is counted here. */
        unsetenv("VK_INSTANCE_LAYERS");
        setenv("VKD3D_SHADER_CACHE_PATH", "0", 1);
        /* So that a pipeline has a twin for indirect commands, as it does on NVIDIA. */
        snprintf(config, sizeof(config), "force_push_cbv,%s", getenv("VKD3D_CONFIG") ?: "");
        setenv("VKD3D_CONFIG", config, 1);
        scenarios_prepare();
        REQUIRE(SUCCEEDED(vkd3d_create_instance(&instance_info, &instance)));
    }
    REQUIRE(SUCCEEDED(create_device(instance, &device)));
    ID3D12Device_CheckFeatureSupport(device, D3D12_FEATURE_ARCHITECTURE1, &architecture, sizeof(architecture));
    ID3D12Device_CheckFeatureSupport(device, D3D12_FEATURE_D3D12_OPTIONS, &options, sizeof(options));
    ID3D12Device_CheckFeatureSupport(device, D3D12_FEATURE_D3D12_OPTIONS21, &options21, sizeof(options21));
    ID3D12Device_Release(device);
    if (architecture.IsolatedMMU)
        SKIP("It makes more devices than a real driver allows.");
}

static bool is_fault(HRESULT hr)
{
    return hr == E_OUTOFMEMORY || hr == DXGI_ERROR_DEVICE_REMOVED || hr == DXGI_ERROR_DEVICE_HUNG
            || hr == DXGI_ERROR_DRIVER_INTERNAL_ERROR;
}

static void check_afterwards(struct scene *scene, enum fault_kind kind, HRESULT (*scenario)(struct scene *scene))
{
    ID3D12Fence *fence;

    if (SUCCEEDED(ID3D12Device_GetDeviceRemovedReason(scene->device)))
    {
        CHECK(kind != FAULT_LOST_DEVICE, "a lost device must be removed");
        CHECK_EQ(scenario(scene), S_OK, "on the same device");
        scene_clear(scene);
    }
    else
    {
        CHECK_EQ(ID3D12Device_CreateFence(scene->device, 0, 0, &IID_ID3D12Fence, (void **)&fence),
                DXGI_ERROR_DEVICE_REMOVED);
    }
}

/* Without a scenario, it is making the device that fails. Returns whether the fault struck. */
static bool run_with_fault(HRESULT (*scenario)(struct scene *scene), enum fault_kind kind, unsigned int skipped)
{
    int allocation_count = live_allocation_count(), object_count = live_vulkan_object_count();
    struct scene scene = {0};
    const char *function;
    HRESULT hr;

    if (empties_disk_cache)
        setenv("VKD3D_SHADER_CACHE_PATH", scratch_folder(), true);
    if (scenario)
        REQUIRE(SUCCEEDED(create_device(instance, &scene.device)));
    fault_arm(kind, skipped);
    hr = scenario ? scenario(&scene) : create_device(instance, &scene.device);
    function = fault_disarm();

    test_push_context("%s %u, %s", kind_names[kind], skipped, function ? function : "which never came");
    CHECK(hr == S_OK || (function && (is_fault(hr) || (!scenario && hr == E_FAIL))), "the result is %#x",
            (unsigned int)hr);
    scene_clear(&scene);
    if (function && scene.device && (FAILED(hr) || !scenario))
        check_afterwards(&scene, kind, scenario ? scenario : copy_between_queues);
    if (scene.device)
        CHECK_EQ(ID3D12Device_Release(scene.device), 0);
    CHECK_EQ(live_allocation_count(), allocation_count);
    CHECK_EQ(live_vulkan_object_count(), object_count);
    test_pop_context();
    return function;
}

static void fail_each(HRESULT (*scenario)(struct scene *scene), enum fault_kind last_kind)
{
    unsigned int total = 0;

    prepare();
    for (enum fault_kind kind = 0; kind <= last_kind; ++kind)
    {
        for (unsigned int skipped = 0; run_with_fault(scenario, kind, skipped); skipped = next_fault(skipped))
            ++total;
    }
    CHECK(total > 4, "only %u faults struck", total);
}

TEST(making_an_instance_survives_each_fault)
{
    prepare();
    for (enum fault_kind kind = 0; kind <= FAULT_VULKAN; ++kind)
    {
        bool has_struck = true;

        for (unsigned int skipped = 0; has_struck; ++skipped)
        {
            int allocation_count = live_allocation_count();
            struct vkd3d_instance *made;
            HRESULT hr;

            fault_arm(kind, skipped);
            hr = vkd3d_create_instance(&instance_info, &made);
            has_struck = fault_disarm();
            if (SUCCEEDED(hr))
                vkd3d_instance_decref(made);
            CHECK_EQ(FAILED(hr), has_struck, "at %s %u", kind_names[kind], skipped);
            CHECK_EQ(live_allocation_count(), allocation_count, "at %s %u", kind_names[kind], skipped);
        }
    }
}

TEST(making_a_device_survives_each_fault)
{
    fail_each(NULL, FAULT_VULKAN);
}

#define SCENARIO_TEST(name, scenario) \
    TEST(name##_survives_each_fault) \
    { \
        fail_each(scenario, FAULT_LOST_DEVICE); \
    }

SCENARIO_TEST(making_objects, make_objects)
SCENARIO_TEST(copying, copy_between_queues)
SCENARIO_TEST(dispatching, dispatch)
SCENARIO_TEST(drawing, draw)
SCENARIO_TEST(storing_pipelines, store_pipelines)

TEST(generating_commands_survives_each_fault)
{
    prepare();
    if (options21.ExecuteIndirectTier < D3D12_EXECUTE_INDIRECT_TIER_1_1)
        SKIP("The driver can't generate commands.");
    fail_each(generate_commands, FAULT_LOST_DEVICE);
}

TEST(mapping_tiles_survives_each_fault)
{
    prepare();
    if (!options.TiledResourcesTier)
        SKIP("The driver has no sparse resources.");
    fail_each(map_tiles, FAULT_LOST_DEVICE);
}

TEST(presenting_survives_each_fault)
{
    prepare();
    if (!failing_GetInstanceProcAddr(vkd3d_instance_get_vk_instance(instance), "vkCreateHeadlessSurfaceEXT"))
        SKIP("The driver has no headless surfaces.");
    fail_each(present, FAULT_LOST_DEVICE);
}

/* The first round's last device meets no fault, and leaves a full cache for the second. */
static void fail_each_with_disk_cache(HRESULT (*scenario)(struct scene *scene))
{
    empties_disk_cache = true;
    fail_each(scenario, FAULT_VULKAN);
    empties_disk_cache = false;
    fail_each(scenario, FAULT_VULKAN);
}

TEST(the_cache_on_disk_survives_each_fault)
{
    prepare();
    unsetenv("VKD3D_SHADER_DUMP_PATH"); /* It turns the cache off. */
    fail_each_with_disk_cache(draw);
    fail_each_with_disk_cache(draw_linked);
    fail_each(NULL, FAULT_ALLOCATION);
    setenv("VKD3D_SHADER_CACHE_PATH", "0", true);
}

TEST(the_debug_layer_survives_each_failed_allocation)
{
    ID3D12Debug4 *debug;

    prepare();
    REQUIRE(SUCCEEDED(vkd3d_get_debug_interface(&IID_ID3D12Debug4, (void **)&debug)));
    ID3D12Debug4_EnableDebugLayer(debug);
    fail_each(NULL, FAULT_ALLOCATION);
    fail_each(dispatch, FAULT_ALLOCATION);
    ID3D12Debug4_DisableDebugLayer(debug);
    ID3D12Debug4_Release(debug);
}
