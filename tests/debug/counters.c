/* The counters of UAVs and of stream output, when they are buffers of their own. */

#include "messages.h"

#define UAV_FLAG D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS
#define COUNTING "b[0] = b.IncrementCounter() + 1;"

static ID3D12Resource *loose_counter(void)
{
    const D3D12_RESOURCE_DESC desc = buffer_desc(4, UAV_FLAG);
    ID3D12Resource *counter;

    EXPECT_SUCCESS(
            ID3D12Device_CreateCommittedResource(gpu.device, &(D3D12_HEAP_PROPERTIES){.Type = D3D12_HEAP_TYPE_DEFAULT},
                    0, &desc, STATE(COMMON), NULL, &IID_ID3D12Resource, (void **)&counter));
    return named(counter, "Count");
}

/* Gives a heap with a view of a new buffer. */
static ID3D12DescriptorHeap *view_with(ID3D12Resource *counter, ID3D12Resource **buffer)
{
    static const D3D12_UNORDERED_ACCESS_VIEW_DESC desc = {
            0, D3D12_UAV_DIMENSION_BUFFER, .Buffer = {0, 1, .StructureByteStride = 4}};
    ID3D12DescriptorHeap *heap = create_descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, 1, true);

    *buffer = create_buffer(&(uint32_t){0}, 4, UAV_FLAG, STATE(UNORDERED_ACCESS));
    ID3D12Device_CreateUnorderedAccessView(gpu.device, *buffer, counter, &desc, cpu_handle(heap, 0));
    return heap;
}

#define DISPATCH(heap, body) dispatch(heap, "RWStructuredBuffer<uint> b; [numthreads(1, 1, 1)] void main() {" body "}")

static void dispatch(ID3D12DescriptorHeap *heap, const char *source)
{
    static const D3D12_DESCRIPTOR_RANGE range = {D3D12_DESCRIPTOR_RANGE_TYPE_UAV, .NumDescriptors = 1};
    static const D3D12_ROOT_PARAMETER table = {
            D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE, .DescriptorTable = {1, &range}};
    ID3D12RootSignature *signature = create_root_signature_of(&table, 1);

    LIST(SetDescriptorHeaps, 1, &heap);
    LIST(SetComputeRootSignature, signature);
    LIST(SetPipelineState, create_compute_pipeline(signature, source));
    LIST(SetComputeRootDescriptorTable, 0, gpu_handle(heap, 0));
    LIST(Dispatch, 1, 1, 1);
}

LAYER_TEST(a_counter_needs_its_state)
{
    ID3D12Resource *counter = keep(loose_counter()), *buffer;
    ID3D12DescriptorHeap *heap = view_with(counter, &buffer);

    LIST(CopyResource, counter, create_upload_buffer(&(uint32_t){0}, 4));
    DISPATCH(heap, COUNTING);
    flush();
    CHECK_MESSAGE(INVALID_SUBRESOURCE_STATE, "\"Count\" is in the state COPY_DEST", "as a UAV's counter");
}

LAYER_TEST(a_counter_must_live_as_long_as_shaders_count_with_it)
{
    ID3D12Resource *counter = loose_counter(), *buffer;
    ID3D12DescriptorHeap *heap = view_with(counter, &buffer);
    ID3D12Fence *gate;

    write_buffer(counter, STATE(COMMON), 0, &(uint32_t){40}, 4);
    flush();
    DISPATCH(heap, COUNTING);
    gate = submit_held_back();
    ID3D12Resource_Release(counter);
    CHECK_MESSAGE(OBJECT_DELETED_WHILE_STILL_IN_USE, "::Release on resource \"Count\"");
    let_through(gate);

    DISPATCH(heap, "b[0] += 1;");
    CHECK_EQ(*(const uint32_t *)read_buffer(buffer, STATE(UNORDERED_ACCESS)), 42);
    CHECK_SILENT("this shader has no use for the counter");

    DISPATCH(heap, COUNTING);
    CHECK_EQ(*(const uint32_t *)read_buffer(buffer, STATE(UNORDERED_ACCESS)), 42);
    CHECK_MESSAGE(DESCRIPTOR_HANDLE_WITH_INVALID_RESOURCE, "is stale: resource \"Count\" was released");
}

LAYER_TEST(a_filled_size_needs_its_state)
{
    static const D3D12_SO_DECLARATION_ENTRY entry = {0, "SV_Position", 0, 0, 1, 0};
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc =
            graphics_pipeline_desc(create_root_signature_of(NULL, 0), NULL, DXGI_FORMAT_UNKNOWN);
    ID3D12Resource *filled = named(create_buffer(NULL, 8, 0, STATE(COMMON)), "Filled");
    const D3D12_STREAM_OUTPUT_BUFFER_VIEW view = {
            ID3D12Resource_GetGPUVirtualAddress(create_buffer(NULL, 16, 0, STATE(COMMON))), 16,
            ID3D12Resource_GetGPUVirtualAddress(filled)};

    desc.StreamOutput = (D3D12_STREAM_OUTPUT_DESC){&entry, 1, &(UINT){4}, 1, D3D12_SO_NO_RASTERIZED_STREAM};
    LIST(CopyResource, filled, create_upload_buffer(&(uint64_t){0}, 8));
    LIST(SetGraphicsRootSignature, desc.pRootSignature);
    LIST(SetPipelineState, create_graphics_pipeline(&desc));
    LIST(IASetPrimitiveTopology, D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    LIST(SOSetTargets, 0, 1, &view);
    LIST(DrawInstanced, 3, 1, 0, 0);
    flush();
    CHECK_MESSAGE(INVALID_SUBRESOURCE_STATE, "\"Filled\" is in the state COPY_DEST", "as a stream output counter");
}
