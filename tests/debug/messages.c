/* Reads the info queue, and makes what many tests of the debug layer use. */

#include "messages.h"

#include <stdio.h>

__attribute__((constructor)) static void enable_layer(void)
{
    ID3D12Debug *debug;

    if (FAILED(D3D12GetDebugInterface(&IID_ID3D12Debug, (void **)&debug)))
        abort();
    ID3D12Debug_EnableDebugLayer(debug);
    ID3D12Debug_Release(debug);
}

ID3D12InfoQueue1 *info_queue(void)
{
    return as_interface(gpu.device, &IID_ID3D12InfoQueue1);
}

static const D3D12_MESSAGE *get_message(ID3D12InfoQueue1 *queue, UINT64 index)
{
    D3D12_MESSAGE *message;
    SIZE_T size;

    EXPECT_SUCCESS(ID3D12InfoQueue1_GetMessage(queue, index, NULL, &size));
    message = keep_memory(malloc(size));
    EXPECT_SUCCESS(ID3D12InfoQueue1_GetMessage(queue, index, message, &size));
    return message;
}

unsigned int count_messages(D3D12_MESSAGE_ID id)
{
    ID3D12InfoQueue1 *queue = info_queue();
    unsigned int count = 0;

    for (UINT64 i = 0; i < ID3D12InfoQueue1_GetNumStoredMessages(queue); ++i)
        count += get_message(queue, i)->ID == id;
    return count;
}

const char *take_messages(void)
{
    static char text[16384];
    ID3D12InfoQueue1 *queue = info_queue();
    UINT64 count = ID3D12InfoQueue1_GetNumStoredMessagesAllowedByRetrievalFilter(queue);

    *text = 0;
    for (UINT64 i = 0; i < count; ++i)
        snprintf(text + strlen(text), sizeof(text) - strlen(text), "%s\n", get_message(queue, i)->pDescription);
    ID3D12InfoQueue1_ClearStoredMessages(queue);
    return text;
}

void check_message(const struct test_site *site, D3D12_MESSAGE_ID id, const char *const *parts)
{
    ID3D12InfoQueue1 *queue = info_queue();
    bool matches = ID3D12InfoQueue1_GetNumStoredMessages(queue) == 1 && get_message(queue, 0)->ID == id;
    const char *text = take_messages();

    test_check(site, matches, " is not the one message. There are:\n%s", text);
    for (; matches && *parts; ++parts)
        test_check_contains(site, text, *parts, " ");
}

void *named(void *object, const char *name)
{
    EXPECT_SUCCESS(ID3D12Object_SetPrivateData((ID3D12Object *)object, &WKPDID_D3DDebugObjectName, strlen(name), name));
    return object;
}

ID3D12Resource *loose_texture(const char *name, D3D12_RESOURCE_FLAGS flags, D3D12_RESOURCE_STATES state)
{
    const D3D12_RESOURCE_DESC desc =
            texture_desc(flags & D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL ? DXGI_FORMAT_D32_FLOAT : COLOR, 4, 4, flags);
    const D3D12_HEAP_PROPERTIES heap = {.Type = D3D12_HEAP_TYPE_DEFAULT};
    ID3D12Resource *texture;

    EXPECT_SUCCESS(ID3D12Device_CreateCommittedResource(
            gpu.device, &heap, 0, &desc, state, NULL, &IID_ID3D12Resource, (void **)&texture));
    return named(texture, name);
}

ID3D12Resource *named_texture(const char *name, D3D12_RESOURCE_FLAGS flags, D3D12_RESOURCE_STATES state)
{
    return keep(loose_texture(name, flags, state));
}

struct target create_tolerant_target(const char *name)
{
    const D3D12_RESOURCE_FLAGS flags =
            D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET | D3D12_RESOURCE_FLAG_ALLOW_SIMULTANEOUS_ACCESS;
    const struct target target = {named_texture(name, flags, STATE(RENDER_TARGET)),
            cpu_handle(create_descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE_RTV, 1, false), 0), 4, 4};

    ID3D12Device_CreateRenderTargetView(gpu.device, target.texture, NULL, target.rtv);
    return target;
}

struct reader create_reader(void)
{
    static const char source[] = "Texture2D image; RWStructuredBuffer<float4> result;\n"
                                 "[numthreads(1, 1, 1)] void main() { result[0] = image.Load(0) + 1; }";
    static const D3D12_DESCRIPTOR_RANGE range = {D3D12_DESCRIPTOR_RANGE_TYPE_SRV, .NumDescriptors = 1};
    static const D3D12_ROOT_PARAMETER parameters[] = {
            {D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE, .DescriptorTable = {1, &range}},
            {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_UAV},
    };
    struct reader reader = {.signature = create_root_signature_of(parameters, ARRAY_SIZE(parameters))};

    reader.pipeline = named(create_compute_pipeline(reader.signature, source), "Reader");
    reader.heap = named(create_descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, 4, true), "Views");
    reader.output = create_buffer(NULL, 16, D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS, STATE(UNORDERED_ACCESS));
    return reader;
}

void bind_reader_pipeline(const struct reader *reader)
{
    LIST(SetDescriptorHeaps, 1, &reader->heap);
    LIST(SetComputeRootSignature, reader->signature);
    LIST(SetPipelineState, reader->pipeline);
}

void bind_reader(const struct reader *reader)
{
    bind_reader_pipeline(reader);
    LIST(SetComputeRootDescriptorTable, 0, gpu_handle(reader->heap, 0));
    LIST(SetComputeRootUnorderedAccessView, 1, ID3D12Resource_GetGPUVirtualAddress(reader->output));
}

void read_with(const struct reader *reader, ID3D12Resource *texture)
{
    ID3D12Device_CreateShaderResourceView(gpu.device, texture, NULL, cpu_handle(reader->heap, 0));
    bind_reader(reader);
    LIST(Dispatch, 1, 1, 1);
}

ID3D12Fence *submit_held_back(void)
{
    ID3D12Fence *gate = create_fence(0);

    EXPECT_SUCCESS(ID3D12CommandQueue_Wait(gpu.queue, gate, 1));
    submit(gpu.queue, gpu.list);
    return gate;
}

void let_through(ID3D12Fence *gate)
{
    EXPECT_SUCCESS(ID3D12Fence_Signal(gate, 1));
    wait_idle(gpu.queue);
    EXPECT_SUCCESS(LIST(Reset, gpu.allocator, NULL));
}
