/* The shared device, what each test starts and ends with, and the log. */

#define INITGUID
#include "runtime/support/fixture.h"
#include "vkd3d-common/thread.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>

#define LOG_SIZE 65536

struct cleanup
{
    struct cleanup *next;
    void (*run)(void *data);
    void *data;
};

struct saved_variable
{
    const char *name;
    char *value; /* NULL if it was not set. */
};

struct gpu gpu;

static struct mutex lock = MUTEX_INIT;
static ID3D12Device *shared_device;
static struct cleanup *cleanups;
static char log_text[LOG_SIZE], taken_log[LOG_SIZE];
static bool shows_log;

static void *add_cleanup(void (*run)(void *), void *data)
{
    struct cleanup *cleanup;

    if (!data)
        return NULL;
    if (!(cleanup = malloc(sizeof(*cleanup))))
        abort();

    mutex_lock(&lock);
    *cleanup = (struct cleanup){cleanups, run, data};
    cleanups = cleanup;
    mutex_unlock(&lock);
    return data;
}

static void release(void *object)
{
    IUnknown_Release((IUnknown *)object);
}

void *keep(void *object)
{
    return add_cleanup(release, object);
}

void *keep_memory(void *memory)
{
    return add_cleanup(free, memory);
}

void *as_interface(void *object, const IID *iid)
{
    void *result;

    EXPECT_SUCCESS(IUnknown_QueryInterface((IUnknown *)object, iid, &result));
    return keep(result);
}

ULONG reference_count(void *object)
{
    IUnknown_AddRef((IUnknown *)object);
    return IUnknown_Release((IUnknown *)object);
}

void run_on_threads(void *(*function)(void *), void *argument)
{
    struct thread threads[THREAD_COUNT];

    for (size_t i = 0; i < ARRAY_SIZE(threads); ++i)
    {
        if (!thread_start(&threads[i], function, argument))
            abort();
    }
    for (size_t i = 0; i < ARRAY_SIZE(threads); ++i)
        thread_join(&threads[i]);
}

static void restore_variable(void *data)
{
    struct saved_variable *saved = data;

    if (saved->value)
        setenv(saved->name, saved->value, 1);
    else
        unsetenv(saved->name);
    free(saved->value);
    free(saved);
}

void set_variable(const char *name, const char *value)
{
    struct saved_variable *saved = malloc(sizeof(*saved));
    const char *old = getenv(name);

    if (!saved)
        abort();
    *saved = (struct saved_variable){name, old ? strdup(old) : NULL};
    add_cleanup(restore_variable, saved);
    setenv(name, value, 1);
}

static atomic_bool expects_unused_output;

static void end_unused_output(UNUSED void *argument)
{
    expects_unused_output = false;
}

void expect_unused_output(void)
{
    expects_unused_output = true;
    add_cleanup(end_unused_output, NULL);
}

/* As Debian's layer puts it, and as newer ones do. */
static bool is_about_unused_output(const char *line)
{
    return strstr(line, "of type `VK_FORMAT_UNDEFINED` does not match fragment shader output")
            || strstr(line, "(imageView is VK_NULL_HANDLE) and this write is unused");
}

static void capture_log(const char *format, va_list arguments)
{
    char line[4096];

    vsnprintf(line, sizeof(line), format, arguments);
    if (expects_unused_output && is_about_unused_output(line))
        return;
    if (strstr(line, "Vulkan validation: "))
        FAIL("%s", line);
    else if (shows_log)
        fputs(line, stderr);

    mutex_lock(&lock);
    if (!strstr(line, ":trace:"))
        strncat(log_text, line, sizeof(log_text) - strlen(log_text) - 1);
    mutex_unlock(&lock);
}

const char *take_log(void)
{
    mutex_lock(&lock);
    memcpy(taken_log, log_text, strlen(log_text) + 1);
    log_text[0] = 0;
    mutex_unlock(&lock);
    return taken_log;
}

void expect_success(const struct test_site *site, HRESULT hr)
{
    /* Only a failure counts as a check, so that a test can't pass on the fixture's checks alone. */
    if (SUCCEEDED(hr))
        return;
    test_check(site, false, " gave %#x, and the log has:\n%s", (unsigned int)hr, take_log());
    test_stop();
}

HRESULT create_device_through(PFN_vkGetInstanceProcAddr get_proc_addr, ID3D12Device **device)
{
    static const struct vkd3d_application_info application = {
            .type = VKD3D_STRUCTURE_TYPE_APPLICATION_INFO, .api_version = VKD3D_API_VERSION_2_0};
    const struct vkd3d_instance_create_info instance = {
            .type = VKD3D_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
            .next = &application,
            .pfn_signal_event = vkd3d_signal_event,
            .wchar_size = sizeof(WCHAR),
            .pfn_vkGetInstanceProcAddr = get_proc_addr,
    };
    const struct vkd3d_device_create_info info = {
            .type = VKD3D_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
            .minimum_feature_level = D3D_FEATURE_LEVEL_11_0,
            .instance_create_info = &instance,
    };

    *device = NULL;
    return vkd3d_create_device(&info, &IID_ID3D12Device, (void **)device);
}

HRESULT create_other_device(ID3D12Device **device)
{
    return create_device_through(NULL, device);
}

void *vulkan_function(const char *name)
{
    return dlsym(dlopen("libvulkan.so.1", RTLD_NOW), name);
}

/* The log must reach down to warnings, and carry Vulkan's messages. It is shown only if the user asked for one. */
static void start_logging(void)
{
    const char *config = getenv("VKD3D_CONFIG"), *level = getenv("VKD3D_DEBUG");
    char words[512];

    shows_log = level;
    if (!level || strcmp(level, "trace") != 0)
        setenv("VKD3D_DEBUG", "warn", 1);
    snprintf(words, sizeof(words), "vk_debug,%s", config ? config : "");
    setenv("VKD3D_CONFIG", words, 1);
    vkd3d_utils_set_log_callback(capture_log);
}

static void start_using(ID3D12Device *device)
{
    D3D12_FEATURE_DATA_ARCHITECTURE1 architecture = {0};

    gpu = (struct gpu){.device = device};
    EXPECT_SUCCESS(
            ID3D12Device_CheckFeatureSupport(device, D3D12_FEATURE_D3D12_OPTIONS, &gpu.options, sizeof(gpu.options)));
    EXPECT_SUCCESS(
            ID3D12Device_CheckFeatureSupport(device, D3D12_FEATURE_ARCHITECTURE1, &architecture, sizeof(architecture)));
    gpu.is_software = !architecture.IsolatedMMU;

    gpu.allocator = create_allocator(D3D12_COMMAND_LIST_TYPE_DIRECT);
    gpu.list = create_list(D3D12_COMMAND_LIST_TYPE_DIRECT, gpu.allocator);
    gpu.queue = create_queue(D3D12_COMMAND_LIST_TYPE_DIRECT);
}

static void release_device(void *device)
{
    ULONG left = ID3D12Device_Release((ID3D12Device *)device);

    if (left)
        FAIL("%u references to the device were left behind.", (unsigned int)left);
}

void use_device(ID3D12Device *device)
{
    start_using(add_cleanup(release_device, device));
}

/* Also runs before a test, since one that was stopped or skipped doesn't get here. */
static void clean_up(void)
{
    ID3D12CommandQueue *queue = gpu.queue;
    struct cleanup *cleanup;

    gpu.queue = NULL;
    if (queue && SUCCEEDED(ID3D12Device_GetDeviceRemovedReason(gpu.device)))
        wait_idle(queue);

    while ((cleanup = cleanups))
    {
        cleanups = cleanup->next;
        cleanup->run(cleanup->data);
        free(cleanup);
    }

    if (shared_device
            && (FAILED(ID3D12Device_GetDeviceRemovedReason(shared_device)) || reference_count(shared_device) > 1))
    {
        release_device(shared_device);
        shared_device = NULL;
    }
}

void fixture_run(void (*test)(void), bool misuse)
{
    static struct vkd3d_instance *lasting_instance;
    static struct once once = ONCE_INIT;

    once_run(&once, start_logging);
    /* Even a program that is run by hand keeps out of the user's cache. */
    setenv("VKD3D_SHADER_CACHE_PATH", "0", 0);
    clean_up();
    if (!shared_device)
        EXPECT_SUCCESS(create_other_device(&shared_device));
    /* Unloading the driver would make LeakSanitizer take its globals for leaks. */
    if (!lasting_instance)
        vkd3d_instance_incref(lasting_instance = vkd3d_instance_from_device(shared_device));
    start_using(shared_device);
    if (misuse && !gpu.is_software)
        SKIP("It could fault a real GPU.");

    take_log();
    test();
    clean_up();
}
