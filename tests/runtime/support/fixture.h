/* The fixture of the runtime's tests, which use the public API only.
 *
 *     GPU_TEST(clear_fills_the_target)
 *     {
 *         struct target target = create_target(DXGI_FORMAT_R8G8B8A8_UNORM, 4, 4);
 *
 *         ID3D12GraphicsCommandList_ClearRenderTargetView(gpu.list, target.rtv, (float[]){0, 1, 0, 1}, 0, NULL);
 *         CHECK_PIXELS(read_target(target), NULL, 0xff00ff00, 0);
 *     }
 *
 * A program's tests share one device. Each starts with an open list and an empty log. What the functions here make is
 * released when the test ends, and if they fail, so does the test, at once. A test also fails if Vulkan's validation
 * layer says anything, or if it leaves a reference to the device behind. */
#pragma once

#define COBJMACROS
#define WIDL_C_INLINE_WRAPPERS
#include <vkd3d_utils.h>
#include <vkd3d_d3dcompiler.h>

#include "support/test.h"
#include "vkd3d-common/base.h"

extern struct gpu
{
    ID3D12Device *device;
    ID3D12CommandQueue *queue; /* These three are direct. */
    ID3D12CommandAllocator *allocator;
    ID3D12GraphicsCommandList *list;
    D3D12_FEATURE_DATA_D3D12_OPTIONS options;
    bool is_software;
} gpu;

#define FIXTURE_TEST(name, misuse) \
    static void gpu_test_##name(void); \
    TEST(name) \
    { \
        fixture_run(gpu_test_##name, misuse); \
    } \
    static void gpu_test_##name(void)

#define GPU_TEST(name) FIXTURE_TEST(name, false)
/* For a test that submits work which breaks D3D12's rules, or could fault a GPU. It is skipped unless the driver is a
 * software one. A test that only has a call refused is a GPU_TEST(). */
#define MISUSE_TEST(name) FIXTURE_TEST(name, true)

void fixture_run(void (*test)(void), bool misuse);

/* Stops the test, and shows the log, if a call that it only builds on fails. */
#define EXPECT_SUCCESS(call) expect_success(TEST_SITE(#call), call)
void expect_success(const struct test_site *site, HRESULT hr);

/* Releases a COM object, or frees memory, when the test ends. Both return their argument, which may be NULL. */
void *keep(void *object);
void *keep_memory(void *memory);

/* Another interface of an object, kept. */
void *as_interface(void *object, const IID *iid);
ULONG reference_count(void *object);

/* A member of a pipeline state stream. */
#define SUBOBJECT(type, name) \
    struct \
    { \
        _Alignas(void *) D3D12_PIPELINE_STATE_SUBOBJECT_TYPE kind; \
        type value; \
    } name

/* What the libraries have logged, down to warnings, since the test began or the log was last taken. */
const char *take_log(void);
#define CHECK_LOG(part, ...) CHECK_CONTAINS(take_log(), part, __VA_ARGS__)

/* Runs the function on THREAD_COUNT threads at once, and waits for them. There, nothing may stop the test. */
#define THREAD_COUNT 4
void run_on_threads(void *(*function)(void *), void *argument);

/* Sets an environment variable until the test ends. */
void set_variable(const char *name, const char *value);
/* For a test whose pixel shader writes to a target that is missing. Vulkan allows it, but the layer warns. */
void expect_unused_output(void);

/* A device beside the shared one, on an instance of its own that reads the settings anew. It is not kept. The second
 * reaches Vulkan through a function of the test's. */
HRESULT create_other_device(ID3D12Device **device);
HRESULT create_device_through(PFN_vkGetInstanceProcAddr get_proc_addr, ID3D12Device **device);

/* Makes "gpu" stand for another device, which is kept, until the test ends. */
void use_device(ID3D12Device *device);

/* A function of the Vulkan loader, for a test that plays the host. */
void *vulkan_function(const char *name);
#define VULKAN(name) ((PFN_##name)vulkan_function(#name))

/* Queues and lists. */

ID3D12CommandQueue *create_queue(D3D12_COMMAND_LIST_TYPE type);
ID3D12CommandAllocator *create_allocator(D3D12_COMMAND_LIST_TYPE type);
/* It is open, on an allocator of its own if none is given. */
ID3D12GraphicsCommandList *create_list(D3D12_COMMAND_LIST_TYPE type, ID3D12CommandAllocator *allocator);
ID3D12Fence *create_fence(UINT64 value);

/* Closes the list, and executes it. */
void submit(ID3D12CommandQueue *queue, ID3D12GraphicsCommandList *list);
void wait_idle(ID3D12CommandQueue *queue);
/* Runs gpu.list to its end, and opens it again, with no state set. */
void flush(void);

/* Of all subresources, in gpu.list. Does nothing if the states are equal. */
void transition(ID3D12Resource *resource, D3D12_RESOURCE_STATES before, D3D12_RESOURCE_STATES after);

/* Resources. A function that writes or reads one is told its state, and leaves it in that. Writing is recorded in
 * gpu.list. Reading flushes, and returns kept memory. */

D3D12_RESOURCE_DESC buffer_desc(UINT64 size, D3D12_RESOURCE_FLAGS flags);
/* One level, layer and sample. */
D3D12_RESOURCE_DESC texture_desc(DXGI_FORMAT format, UINT width, UINT height, D3D12_RESOURCE_FLAGS flags);

ID3D12Resource *create_resource(D3D12_HEAP_TYPE heap, const D3D12_RESOURCE_DESC *desc, D3D12_RESOURCE_STATES state);
/* For these two, the data may be NULL. The first is in a default heap. */
ID3D12Resource *create_buffer(const void *data, size_t size, D3D12_RESOURCE_FLAGS flags, D3D12_RESOURCE_STATES state);
ID3D12Resource *create_upload_buffer(const void *data, size_t size);
ID3D12Resource *create_readback_buffer(size_t size);
ID3D12Resource *create_texture(const D3D12_RESOURCE_DESC *desc, D3D12_RESOURCE_STATES state);

ID3D12Heap *create_heap(D3D12_HEAP_TYPE type, UINT64 size, D3D12_HEAP_FLAGS flags);
ID3D12Resource *create_placed(
        ID3D12Heap *heap, UINT64 offset, const D3D12_RESOURCE_DESC *desc, D3D12_RESOURCE_STATES state);

void *map_buffer(ID3D12Resource *buffer);
void write_buffer(ID3D12Resource *buffer, D3D12_RESOURCE_STATES state, size_t offset, const void *data, size_t size);
const void *read_buffer(ID3D12Resource *buffer, D3D12_RESOURCE_STATES state);

/* Bytes that follow from the seed, kept. */
void *random_bytes(size_t size, uint64_t seed);

/* A subresource, with nothing between its rows or slices. In a compressed format, a texel is a block. */
struct pixels
{
    const void *data;
    unsigned int width, height, depth, texel_size;
};

void write_texture(ID3D12Resource *texture, D3D12_RESOURCE_STATES state, UINT subresource, const void *data);
struct pixels read_texture(ID3D12Resource *texture, D3D12_RESOURCE_STATES state, UINT subresource);
const void *pixel_at(struct pixels pixels, unsigned int x, unsigned int y, unsigned int z);

/* Checks a rectangle of every slice, or with NULL all, and reports the first texel that is wrong. CHECK_PIXELS() is for
 * texels of up to 8 bytes, and its tolerance is for each byte. CHECK_FLOAT_PIXELS() takes its tolerance first, and
 * then a floating-point number for each channel:
 *     CHECK_PIXELS(pixels, NULL, 0xff0080ff, 1);
 *     CHECK_FLOAT_PIXELS(pixels, &(RECT){0, 0, 2, 2}, 0.001f, 1.0f, 0.5f, 0.0f, 1.0f); */
#define CHECK_PIXELS(pixels, ...) check_pixels(TEST_SITE(#pixels), pixels, __VA_ARGS__)
#define CHECK_FLOAT_PIXELS(pixels, ...) check_float_pixels(TEST_SITE(#pixels), pixels, __VA_ARGS__)

bool check_pixels(const struct test_site *site, struct pixels pixels, const RECT *rect, uint64_t expected,
        unsigned int tolerance);
bool check_float_pixels(const struct test_site *site, struct pixels pixels, const RECT *rect, double tolerance, ...);

/* Descriptors. */

ID3D12DescriptorHeap *create_descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE type, UINT count, bool shader_visible);
D3D12_CPU_DESCRIPTOR_HANDLE cpu_handle(ID3D12DescriptorHeap *heap, UINT index);
D3D12_GPU_DESCRIPTOR_HANDLE gpu_handle(ID3D12DescriptorHeap *heap, UINT index);

/* A texture in the render target state. */
struct target
{
    ID3D12Resource *texture;
    D3D12_CPU_DESCRIPTOR_HANDLE rtv;
    UINT width, height;
};

struct target create_target(DXGI_FORMAT format, UINT width, UINT height);
/* Sets the target in gpu.list, with a viewport and scissor that cover it, and the triangle list topology. */
void bind_target(struct target target);
struct pixels read_target(struct target target);

/* Shaders and pipelines. */

/* The entry point is "main". */
D3D12_SHADER_BYTECODE compile_shader(const char *source, const char *profile);

ID3D12RootSignature *create_root_signature(const D3D12_ROOT_SIGNATURE_DESC *desc);
/* It allows an input layout and stream output. */
ID3D12RootSignature *create_root_signature_of(const D3D12_ROOT_PARAMETER *parameters, UINT count);

/* Three vertices with no buffer cover the viewport at depth 0, and write only SV_Position. There is no culling, depth
 * test or blending. Without source there is no pixel shader, and with an unknown format no target. Sources are
 * compiled for shader model 5.1. */
D3D12_GRAPHICS_PIPELINE_STATE_DESC graphics_pipeline_desc(
        ID3D12RootSignature *root_signature, const char *pixel_source, DXGI_FORMAT format);
ID3D12PipelineState *create_graphics_pipeline(const D3D12_GRAPHICS_PIPELINE_STATE_DESC *desc);
ID3D12PipelineState *create_compute_pipeline(ID3D12RootSignature *root_signature, const char *source);
