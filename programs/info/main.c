/* vkd3d-info: says what Direct3D 12 gets on each Vulkan device, and why it gets no more. It holds a copy of the
 * runtime, as it needs what that concluded from the driver. */

#include "binding/model.h"
#include "programs/info/features.h"
#include "programs/json.h"
#include "programs/tool.h"
#include "vkd3d-common/log_listener.h"

const char tool_name[] = "vkd3d-info";

struct request
{
    bool wants_json, wants_help, wants_version;
};

/* The report is written as JSON and as text side by side, and one of them is printed. */
struct report
{
    struct log_listener listener;
    struct text errors; /* What the runtime has logged since this was last emptied. */
    struct text text;
    struct json json;
};

static const char *const device_types[] = {"other", "integrated GPU", "discrete GPU", "virtual GPU", "CPU"};

static void note_error(struct log_listener *listener, enum log_level level, const char *line)
{
    struct report *report = CONTAINER_OF(listener, struct report, listener);

    if (level == LOG_LEVEL_ERROR)
        text_printf(&report->errors, "%s%s", report->errors.size ? " " : "", line);
}

static void PRINTF_LIKE(4, 5)
        add_fact(struct report *report, const char *key, const char *label, const char *format, ...)
{
    struct text value = {.arena = tool_arena()};
    va_list arguments;

    va_start(arguments, format);
    text_vprintf(&value, format, arguments);
    va_end(arguments);
    json_string(&report->json, key, value.data);
    text_printf(&report->text, "%-16s%s\n", label, value.data);
}

static void add_error(struct report *report, HRESULT hr)
{
    if (report->errors.size)
        add_fact(report, "error", "Error", "%s", report->errors.data);
    else
        add_fact(report, "error", "Error", "HRESULT %#x", (unsigned int)hr);
}

static void add_feature(const struct feature *feature, void *context)
{
    struct report *report = context;
    const char *status = feature->is_present ? "present" : feature->is_built ? "absent" : "not built";

    json_open(&report->json, feature->name, "{");
    json_string(&report->json, "status", status);
    json_open(&report->json, "lacks", "[");
    text_printf(&report->text, "  %-42s%s", feature->name, status);
    for (const char *const *need = feature->lacking; *need; ++need)
    {
        json_string(&report->json, NULL, *need);
        text_printf(&report->text, "%s%s", need == feature->lacking ? ": lacks " : ", ", *need);
    }
    text_add(&report->text, "\n");
    json_close(&report->json, "]");
    json_close(&report->json, "}");
}

static void add_device(struct report *report, struct device *device)
{
    const struct capabilities *caps = &device->caps;

    add_fact(report, "driver", "Driver", "%s %s", caps->properties12.driverName, caps->properties12.driverInfo);
    add_fact(report, "feature_level", "Feature level", "%u_%u", caps->feature_level >> 12,
            caps->feature_level >> 8 & 0xf);
    add_fact(report, "shader_model", "Shader model", "%u.%u", caps->shader_model >> 4, caps->shader_model & 0xf);
    add_fact(report, "binding_model", "Binding model", "%s", device->binding->model->name);
    json_open(&report->json, "features", "{");
    features_list(device, add_feature, report);
    json_close(&report->json, "}");
}

/* What VKD3D_VULKAN_DEVICE calls the adapter. */
static uint32_t vulkan_index(const struct vkd3d_instance *instance, VkPhysicalDevice adapter)
{
    VkPhysicalDevice all[MAX_ADAPTERS];
    uint32_t count = ARRAY_SIZE(all), index = 0;

    if (instance->vk.EnumeratePhysicalDevices(instance->vk_instance, &count, all) < 0)
        return 0;
    while (index < count && all[index] != adapter)
        ++index;
    return index;
}

/* Returns whether a device could be made on it. */
static bool add_adapter(struct report *report, struct vkd3d_instance *instance, VkPhysicalDevice adapter)
{
    const struct vkd3d_device_create_info info = {
            .type = VKD3D_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
            .minimum_feature_level = D3D_FEATURE_LEVEL_11_0,
            .instance = instance,
            .vk_physical_device = adapter,
    };
    VkPhysicalDeviceProperties properties;
    ID3D12Device *device;
    HRESULT hr;

    instance->vk.GetPhysicalDeviceProperties(adapter, &properties);
    json_open(&report->json, NULL, "{");
    text_add(&report->text, "\n");
    add_fact(report, "name", "Adapter", "%s", properties.deviceName);
    add_fact(report, "index", "Vulkan device", "%u", vulkan_index(instance, adapter));
    add_fact(report, "type", "Type", "%s",
            device_types[properties.deviceType < ARRAY_SIZE(device_types) ? properties.deviceType : 0]);
    add_fact(report, "id", "ID", "%04x:%04x", properties.vendorID, properties.deviceID);
    add_fact(report, "vulkan", "Vulkan", "%u.%u.%u", VK_API_VERSION_MAJOR(properties.apiVersion),
            VK_API_VERSION_MINOR(properties.apiVersion), VK_API_VERSION_PATCH(properties.apiVersion));

    report->errors.size = 0;
    if (SUCCEEDED(hr = vkd3d_create_device(&info, &IID_ID3D12Device, (void **)&device)))
    {
        add_device(report, device_from(device));
        ID3D12Device_Release(device);
    }
    else
    {
        add_error(report, hr);
    }
    json_close(&report->json, "}");
    return SUCCEEDED(hr);
}

static HRESULT signal_no_event(UNUSED HANDLE event)
{
    return E_NOTIMPL;
}

/* Returns whether any adapter is usable. */
static bool add_adapters(struct report *report)
{
    static const struct vkd3d_instance_create_info info = {
            .type = VKD3D_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
            .pfn_signal_event = signal_no_event,
            .wchar_size = sizeof(WCHAR),
    };
    /* It stays until the process ends: unloading a driver makes leak checkers take its globals for leaks. */
    static struct vkd3d_instance *instance;
    VkPhysicalDevice adapters[MAX_ADAPTERS];
    HRESULT hr = vkd3d_create_instance(&info, &instance);
    unsigned int count = SUCCEEDED(hr) ? instance_list_adapters(instance, adapters) : 0;
    bool has_usable = false;

    if (!count)
        add_error(report, hr);
    json_open(&report->json, "adapters", "[");
    for (unsigned int i = 0; i < count; ++i)
        has_usable |= add_adapter(report, instance, adapters[i]);
    json_close(&report->json, "]");
    return has_usable;
}

/* These change what is reported. */
static void add_settings(struct report *report)
{
    static const char *const variables[] = {"VKD3D_CONFIG", "VKD3D_DISABLE_EXTENSIONS", "VKD3D_FEATURE_LEVEL",
            "VKD3D_CAPS_OVERRIDE", "VKD3D_VULKAN_DEVICE", "VKD3D_FILTER_DEVICE_NAME"};

    json_open(&report->json, "settings", "{");
    for (size_t i = 0; i < ARRAY_SIZE(variables); ++i)
    {
        const char *value = getenv(variables[i]);

        if (!value)
            continue;
        json_string(&report->json, variables[i], value);
        text_printf(&report->text, "%-16s%s=%s\n", "Setting", variables[i], value);
    }
    json_close(&report->json, "}");
}

static void drop_log_line(UNUSED const char *format, UNUSED va_list arguments)
{
}

static bool print_report(bool as_json)
{
    struct text json = {.arena = tool_arena()};
    struct report report = {{note_error}, {.arena = tool_arena()}, {.arena = tool_arena()}, {.text = &json}};
    bool has_usable;

    /* The report has the errors, and a look at a device should leave no cache behind. */
    if (!getenv("VKD3D_DEBUG"))
        log_set_callback(drop_log_line);
    setenv("VKD3D_SHADER_CACHE_PATH", "0", 1);

    log_listen(&report.listener);
    json_open(&report.json, NULL, "{");
    add_fact(&report, "version", "Version", "%s", VERSION_TEXT);
    add_settings(&report);
    has_usable = add_adapters(&report);
    json_close(&report.json, "}\n");
    log_listen(NULL);

    fputs(as_json ? json.data : report.text.data, stdout);
    return has_usable || tool_error("no adapter can run Direct3D 12");
}

static bool set_flag(void *request, const struct tool_option *option, UNUSED const char *argument)
{
    return *(bool *)((char *)request + option->detail) = true;
}

static const struct tool_option options[] = {
        {'j', "json", NULL, "Print JSON, for a bug report.", set_flag, offsetof(struct request, wants_json)},
        {'h', "help", NULL, "Print this help.", set_flag, offsetof(struct request, wants_help)},
        {'V', "version", NULL, "Print the version.", set_flag, offsetof(struct request, wants_version)},
};

static bool run(const struct request *request, const char *input)
{
    if (strcmp(input, "-") != 0)
        return tool_error("it reads no file, but '%s' is named", input);

    if (request->wants_help)
    {
        printf("Usage: %s [OPTION...]\n"
               "Lists the adapters, with the Direct3D 12 features of each, and what its driver lacks for the rest.\n\n"
               "Options:\n",
                tool_name);
        tool_print_options(options, ARRAY_SIZE(options));
        return true;
    }
    if (!request->wants_version)
        return print_report(request->wants_json);
    tool_print_version();
    return true;
}

int main(int argc, char **argv)
{
    struct request request = {0};
    const char *input;

    tool_start();
    return tool_finish(
            tool_parse_options(argc, argv, options, ARRAY_SIZE(options), &request, &input) && run(&request, input));
}
