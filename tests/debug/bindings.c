/* Root arguments, descriptors and targets that don't suit a pipeline state. */

#include "messages.h"

#define READ_STATE STATE(NON_PIXEL_SHADER_RESOURCE)

/* The reader adds 1 to what it finds, so 0 means that it didn't run. */
static float read_result(const struct reader *reader)
{
    return *(const float *)read_buffer(reader->output, STATE(UNORDERED_ACCESS));
}

LAYER_TEST(root_arguments_must_be_set)
{
    struct reader reader = create_reader();

    LIST(Dispatch, 1, 1, 1);
    CHECK_MESSAGE(COMMAND_LIST_PIPELINE_STATE_NOT_SET, "::Dispatch");

    bind_reader_pipeline(&reader);
    LIST(SetComputeRootUnorderedAccessView, 1, ID3D12Resource_GetGPUVirtualAddress(reader.output));
    LIST(Dispatch, 1, 1, 1);
    CHECK_MESSAGE(COMMAND_LIST_DESCRIPTOR_TABLE_NOT_SET, "Root parameter 0", "register t0", "\"Reader\"");
    CHECK_NEAR(read_result(&reader), 1, 0);
    write_buffer(reader.output, STATE(UNORDERED_ACCESS), 0, &(float){0}, sizeof(float));
    bind_reader_pipeline(&reader);

    LIST(SetComputeRootSignature, named(create_root_signature_of(NULL, 0), "Empty"));
    LIST(Dispatch, 1, 1, 1);
    CHECK_MESSAGE(COMMAND_LIST_DISPATCH_ROOT_SIGNATURE_MISMATCH, "\"Empty\"", "\"Reader\"");

    bind_reader_pipeline(&reader);
    LIST(SetComputeRootDescriptorTable, 0, gpu_handle(reader.heap, 0));
    LIST(Dispatch, 1, 1, 1);
    CHECK_MESSAGE(COMMAND_LIST_ROOT_UNORDERED_ACCESS_VIEW_NOT_SET, "Root parameter 1", "register u0");

    LIST(SetComputeRootUnorderedAccessView, 1, 256);
    CHECK_MESSAGE(HEAP_ADDRESS_RANGE_HAS_NO_RESOURCE, "0x100");
    LIST(Dispatch, 1, 1, 1);
    CHECK_MESSAGE(COMMAND_LIST_ROOT_UNORDERED_ACCESS_VIEW_NOT_SET, "It is left out.");
    CHECK_NEAR(read_result(&reader), 0, 0);
}

LAYER_TEST(each_kind_of_root_argument_has_its_message)
{
    static const struct
    {
        D3D12_ROOT_PARAMETER parameter;
        const char *source;
        D3D12_MESSAGE_ID id;
    } cases[] = {
#define READING(declaration, value) \
    declaration "RWByteAddressBuffer o; [numthreads(1, 1, 1)] void main() { o.Store(0, " value "); }"
            {{.ParameterType = D3D12_ROOT_PARAMETER_TYPE_CBV}, READING("uint v;", "v"),
                    D3D12_MESSAGE_ID_COMMAND_LIST_ROOT_CONSTANT_BUFFER_VIEW_NOT_SET},
            {{.ParameterType = D3D12_ROOT_PARAMETER_TYPE_SRV}, READING("ByteAddressBuffer b;", "b.Load(0)"),
                    D3D12_MESSAGE_ID_COMMAND_LIST_ROOT_SHADER_RESOURCE_VIEW_NOT_SET},
            {{D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS, .Constants.Num32BitValues = 1}, READING("uint v;", "v"),
                    D3D12_MESSAGE_ID_GPU_BASED_VALIDATION_ROOT_ARGUMENT_UNINITIALIZED},
    };
    ID3D12Resource *output = create_reader().output;

    for (size_t i = 0; i < ARRAY_SIZE(cases); ++i)
    {
        const D3D12_ROOT_PARAMETER parameters[] = {
                {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_UAV}, cases[i].parameter};
        ID3D12RootSignature *signature = create_root_signature_of(parameters, ARRAY_SIZE(parameters));

        LIST(SetComputeRootSignature, signature);
        LIST(SetPipelineState, create_compute_pipeline(signature, cases[i].source));
        LIST(SetComputeRootUnorderedAccessView, 0, ID3D12Resource_GetGPUVirtualAddress(output));
        LIST(Dispatch, 1, 1, 1);
        CHECK_EQ(count_messages(cases[i].id), 1, "in case %zu", i);
        CHECK_CONTAINS(take_messages(), "Root parameter 1");
    }
}

LAYER_TEST(an_unfit_descriptor_reads_as_null)
{
    static const uint32_t white[16] = {UINT32_MAX};
    ID3D12Resource *texture = loose_texture("Albedo", 0, READ_STATE);
    struct reader reader = create_reader();
    const D3D12_CONSTANT_BUFFER_VIEW_DESC cbv = {
            ID3D12Resource_GetGPUVirtualAddress(create_upload_buffer(NULL, 256)), 256};
    const D3D12_SHADER_RESOURCE_VIEW_DESC buffer = {DXGI_FORMAT_R32_UINT, D3D12_SRV_DIMENSION_BUFFER,
            D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING, .Buffer.NumElements = 1};

    bind_reader(&reader);
    LIST(Dispatch, 1, 1, 1);
    CHECK_NEAR(read_result(&reader), 1, 0);
    CHECK_MESSAGE(GPU_BASED_VALIDATION_DESCRIPTOR_UNINITIALIZED, "(Dispatch)",
            "Descriptor 0 of descriptor heap \"Views\"", "register t0");

    ID3D12Device_CreateConstantBufferView(gpu.device, &cbv, cpu_handle(reader.heap, 0));
    bind_reader(&reader);
    LIST(Dispatch, 1, 1, 1);
    CHECK_NEAR(read_result(&reader), 1, 0);
    CHECK_MESSAGE(GPU_BASED_VALIDATION_DESCRIPTOR_TYPE_MISMATCH, "\"Views\" is a CBV", "needs an SRV");

    ID3D12Device_CreateShaderResourceView(
            gpu.device, create_upload_buffer(NULL, 4), &buffer, cpu_handle(reader.heap, 0));
    bind_reader(&reader);
    LIST(Dispatch, 1, 1, 1);
    CHECK_NEAR(read_result(&reader), 1, 0);
    CHECK_MESSAGE(GPU_BASED_VALIDATION_SRV_RESOURCE_DIMENSION_MISMATCH, "as a Buffer", "is a Texture2D");

    write_texture(texture, READ_STATE, 0, white);
    read_with(&reader, texture);
    CHECK_NEAR(read_result(&reader), 2, 0);
    CHECK_SILENT();

    ID3D12Resource_Release(texture);
    bind_reader(&reader);
    LIST(Dispatch, 1, 1, 1);
    CHECK_NEAR(read_result(&reader), 1, 0);
    CHECK_MESSAGE(DESCRIPTOR_HANDLE_WITH_INVALID_RESOURCE, "is stale: resource \"Albedo\" was released");
}

/* Reads the first descriptor, by an index or a condition that is known only as the shader runs. */
static float read_late(const struct reader *reader, UINT descriptor_count, const char *source)
{
    const D3D12_DESCRIPTOR_RANGE range = {D3D12_DESCRIPTOR_RANGE_TYPE_SRV, .NumDescriptors = descriptor_count};
    const D3D12_ROOT_PARAMETER parameters[] = {
            {D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE, .DescriptorTable = {1, &range}},
            {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_UAV},
    };
    struct reader other = *reader;

    other.signature = create_root_signature_of(parameters, ARRAY_SIZE(parameters));
    other.pipeline = create_compute_pipeline(other.signature, source);
    bind_reader(&other);
    LIST(Dispatch, 1, 1, 1);
    return read_result(reader);
}

#define LATE_SOURCE(declaration, value) \
    declaration "RWStructuredBuffer<float> result;" \
                "[numthreads(1, 1, 1)] void main(uint id : SV_GroupID) { result[0] = " value "; }"

LAYER_TEST(a_descriptor_that_one_shader_mistakes_stays_right_for_an_array)
{
    static const uint32_t white[16] = {UINT32_MAX};
    static const char mistaken[] =
            LATE_SOURCE("Texture3D<float> volume;", "5; [branch] if (id) result[0] = volume.Load(0)");
    static const char indexing[] = LATE_SOURCE("Texture2D images[2];", "images[id].Load(0).x");
    ID3D12Resource *texture = named_texture("Albedo", 0, READ_STATE);
    struct reader reader = create_reader();

    write_texture(texture, READ_STATE, 0, white);
    for (UINT i = 0; i < 2; ++i)
        ID3D12Device_CreateShaderResourceView(gpu.device, texture, NULL, cpu_handle(reader.heap, i));
    for (unsigned int round = 0; round < 2; ++round)
    {
        CHECK_NEAR(read_late(&reader, 1, mistaken), 5, 0);
        CHECK_MESSAGE(GPU_BASED_VALIDATION_SRV_RESOURCE_DIMENSION_MISMATCH, "is a Texture3D");
        CHECK_NEAR(read_late(&reader, 2, indexing), 1, 0, "in round %u", round);
    }
}

LAYER_TEST(a_descriptor_may_be_copied_in_until_submission)
{
    ID3D12DescriptorHeap *staging = create_descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, 1, false);
    struct reader reader = create_reader();

    bind_reader(&reader);
    LIST(Dispatch, 1, 1, 1);
    ID3D12Device_CreateShaderResourceView(
            gpu.device, named_texture("Late", 0, STATE(COPY_DEST)), NULL, cpu_handle(staging, 0));
    ID3D12Device_CopyDescriptorsSimple(
            gpu.device, 1, cpu_handle(reader.heap, 0), cpu_handle(staging, 0), D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV);
    flush();
    CHECK_MESSAGE(INVALID_SUBRESOURCE_STATE, "\"Late\"");
}

LAYER_TEST(a_table_must_lie_in_the_heap_that_is_set)
{
    static const D3D12_DESCRIPTOR_RANGE range = {D3D12_DESCRIPTOR_RANGE_TYPE_UAV, .NumDescriptors = 2};
    static const D3D12_ROOT_PARAMETER table = {
            D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE, .DescriptorTable = {1, &range}};
    ID3D12DescriptorHeap *other =
            named(create_descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, 1, true), "Other");
    ID3D12RootSignature *signature = create_root_signature_of(&table, 1);
    struct reader reader = create_reader();

    bind_reader(&reader);
    LIST(SetDescriptorHeaps, 1, &other);
    LIST(Dispatch, 1, 1, 1);
    CHECK_MESSAGE(SET_DESCRIPTOR_TABLE_INVALID, "\"Views\"", "another heap");
    LIST(SetComputeRootDescriptorTable, 0, gpu_handle(reader.heap, 0));
    CHECK_MESSAGE(SET_DESCRIPTOR_TABLE_INVALID, "::SetComputeRootDescriptorTable", "\"Views\"");
    LIST(SetComputeRootDescriptorTable, 0, gpu_handle(other, 1));
    CHECK_MESSAGE(SET_DESCRIPTOR_TABLE_INVALID, "in no descriptor heap");

    LIST(SetDescriptorHeaps, 1, &other);
    LIST(SetComputeRootSignature, signature);
    LIST(SetPipelineState,
            create_compute_pipeline(signature,
                    "RWByteAddressBuffer b : register(u1); [numthreads(1, 1, 1)] void main() { b.Store(0, 1); }"));
    LIST(SetComputeRootDescriptorTable, 0, gpu_handle(other, 0));
    LIST(Dispatch, 1, 1, 1);
    CHECK_MESSAGE(GPU_BASED_VALIDATION_DESCRIPTOR_HEAP_INDEX_OUT_OF_BOUNDS, "register u1", "\"Other\" has 1");
    flush();
}

LAYER_TEST(handles_must_name_descriptors)
{
    const D3D12_DESCRIPTOR_HEAP_TYPE type = D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV;
    ID3D12DescriptorHeap *targets = named(create_descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE_RTV, 1, false), "Targets");
    ID3D12DescriptorHeap *views = named(create_descriptor_heap(type, 2, false), "Staging");
    ID3D12Resource *texture = loose_texture("Gone", D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET, STATE(RENDER_TARGET));
    D3D12_CPU_DESCRIPTOR_HANDLE rtv = cpu_handle(targets, 0);

    ID3D12Device_CreateConstantBufferView(gpu.device, NULL, cpu_handle(views, 2));
    CHECK_MESSAGE(INVALID_DESCRIPTOR_HANDLE, "::CreateConstantBufferView", "in no descriptor heap");
    ID3D12Device_CreateConstantBufferView(gpu.device, NULL, rtv);
    CHECK_MESSAGE(INVALID_DESCRIPTOR_HANDLE, "\"Targets\", whose type, RTV");
    ID3D12Device_CopyDescriptorsSimple(gpu.device, 2, cpu_handle(views, 1), cpu_handle(views, 0), type);
    CHECK_MESSAGE(INVALID_DESCRIPTOR_HANDLE, "pass the end of descriptor heap \"Staging\"");

    LIST(OMSetRenderTargets, 1, &rtv, FALSE, NULL);
    CHECK_MESSAGE(INVALID_DESCRIPTOR_HANDLE, "Targets", "uninitialised");
    ID3D12Device_CreateRenderTargetView(gpu.device, texture, NULL, rtv);
    ID3D12Resource_Release(texture);
    LIST(ClearRenderTargetView, rtv, (float[4]){0}, 0, NULL);
    CHECK_MESSAGE(DESCRIPTOR_HANDLE_WITH_INVALID_RESOURCE, "::ClearRenderTargetView", "\"Gone\" was released");
    flush();
}

static D3D12_GRAPHICS_PIPELINE_STATE_DESC painter_desc(DXGI_FORMAT format)
{
    return graphics_pipeline_desc(create_root_signature_of(NULL, 0), "float4 main() : SV_Target { return 1; }", format);
}

static void draw_with(const D3D12_GRAPHICS_PIPELINE_STATE_DESC *desc)
{
    LIST(SetGraphicsRootSignature, desc->pRootSignature);
    LIST(SetPipelineState, named(create_graphics_pipeline(desc), "Painter"));
    LIST(DrawInstanced, 3, 1, 0, 0);
}

LAYER_TEST(targets_must_match_the_pipeline_state)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = painter_desc(DXGI_FORMAT_B8G8R8A8_UNORM);
    struct target target = create_tolerant_target("Scene");

    bind_target(target);
    draw_with(&desc);
    CHECK_MESSAGE(RENDER_TARGET_FORMAT_MISMATCH_PIPELINE_STATE, "::DrawInstanced",
            "\"Painter\" has the RTVFormats[0] B8G8R8A8_UNORM", "\"Scene\" there has R8G8B8A8_UNORM");

    desc.RTVFormats[0] = COLOR;
    desc.SampleDesc.Count = 4;
    draw_with(&desc);
    CHECK_MESSAGE(RENDER_TARGET_SAMPLE_DESC_MISMATCH_PIPELINE_STATE, "Painter", "4 samples", "Scene");

    desc.SampleDesc.Count = 1;
    LIST(IASetPrimitiveTopology, D3D_PRIMITIVE_TOPOLOGY_LINELIST);
    draw_with(&desc);
    CHECK_MESSAGE(PRIMITIVE_TOPOLOGY_MISMATCH_PIPELINE_STATE, "Painter");

    bind_target(target);
    transition(target.texture, STATE(RENDER_TARGET), STATE(COPY_SOURCE));
    draw_with(&desc);
    CHECK_MESSAGE(INVALID_SUBRESOURCE_STATE, "::DrawInstanced", "Scene", "as a render target");
    LIST(RSSetScissorRects, 0, NULL);
    transition(target.texture, STATE(COPY_SOURCE), STATE(RENDER_TARGET));
    draw_with(&desc);
    CHECK_MESSAGE(DRAW_EMPTY_SCISSOR_RECTANGLE, "no scissor rectangle");
}

LAYER_TEST(a_bound_target_needs_a_format_in_the_pipeline_state)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = painter_desc(DXGI_FORMAT_UNKNOWN);

    expect_unused_output();
    bind_target(create_tolerant_target("Scene"));
    draw_with(&desc);
    CHECK_MESSAGE(CREATEGRAPHICSPIPELINESTATE_RENDERTARGETVIEW_NOT_SET, "SV_Target0", "\"Painter\"", "\"Scene\"");
    desc.PS = (D3D12_SHADER_BYTECODE){0};
    draw_with(&desc);
    CHECK_SILENT("a pass for depth alone may leave its targets bound");
}

LAYER_TEST(a_draw_needs_its_signature_viewport_and_buffers)
{
    static const D3D12_INPUT_ELEMENT_DESC element = {"POSITION", .Format = DXGI_FORMAT_R32G32B32A32_FLOAT};
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = painter_desc(COLOR);
    struct target target = create_tolerant_target("Scene");

    bind_target(target);
    LIST(SetPipelineState, named(create_graphics_pipeline(&desc), "Painter"));
    LIST(DrawInstanced, 3, 1, 0, 0);
    CHECK_MESSAGE(COMMAND_LIST_DRAW_ROOT_SIGNATURE_NOT_SET, "Painter");
    LIST(SetGraphicsRootSignature, named(create_reader().signature, "Other"));
    LIST(DrawInstanced, 3, 1, 0, 0);
    CHECK_MESSAGE(COMMAND_LIST_DRAW_ROOT_SIGNATURE_MISMATCH, "Other", "Painter");

    LIST(RSSetViewports, 0, NULL);
    draw_with(&desc);
    CHECK_MESSAGE(DRAW_EMPTY_SCISSOR_RECTANGLE, "no viewport");
    bind_target(target);
    LIST(DrawIndexedInstanced, 3, 1, 0, 0, 0);
    CHECK_MESSAGE(COMMAND_LIST_DRAW_INDEX_BUFFER_NOT_SET, "::DrawIndexedInstanced");

    desc.VS = compile_shader("float4 main(float4 p : POSITION) : SV_Position { return p; }", "vs_5_0");
    desc.InputLayout = (D3D12_INPUT_LAYOUT_DESC){&element, 1};
    draw_with(&desc);
    CHECK_MESSAGE(COMMAND_LIST_DRAW_VERTEX_BUFFER_NOT_SET, "\"Painter\" reads vertex buffer 0");
}

LAYER_TEST(indices_without_a_format_have_16_bits)
{
    const D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = painter_desc(COLOR);
    const D3D12_INDEX_BUFFER_VIEW view = {
            ID3D12Resource_GetGPUVirtualAddress(create_upload_buffer(NULL, 8)), 8, DXGI_FORMAT_UNKNOWN};

    bind_target(create_tolerant_target("Scene"));
    draw_with(&desc);
    LIST(IASetIndexBuffer, &view);
    LIST(DrawIndexedInstanced, 3, 1, 1, 0, 0);
    CHECK_SILENT();
    LIST(DrawIndexedInstanced, 3, 1, 2, 0, 0);
    CHECK_MESSAGE(COMMAND_LIST_DRAW_INDEX_BUFFER_TOO_SMALL, "the 4 indices");
}

LAYER_TEST(depth_needs_its_format_and_a_state_for_what_is_written)
{
    ID3D12Resource *depth = named_texture("Depth", D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL, STATE(DEPTH_WRITE));
    D3D12_CPU_DESCRIPTOR_HANDLE dsv = cpu_handle(create_descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE_DSV, 1, false), 0);
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = painter_desc(COLOR);
    struct target target = create_target(COLOR, 4, 4);

    ID3D12Device_CreateDepthStencilView(gpu.device, depth, NULL, dsv);
    bind_target(target);
    LIST(OMSetRenderTargets, 1, &target.rtv, FALSE, &dsv);
    desc.DepthStencilState = (D3D12_DEPTH_STENCIL_DESC){TRUE, .DepthFunc = D3D12_COMPARISON_FUNC_LESS};
    desc.DSVFormat = DXGI_FORMAT_D16_UNORM;
    draw_with(&desc);
    CHECK_MESSAGE(DEPTH_STENCIL_FORMAT_MISMATCH_PIPELINE_STATE, "DSVFormat D16_UNORM", "\"Depth\" there has D32_FLOAT");

    desc.DSVFormat = DXGI_FORMAT_D32_FLOAT;
    transition(depth, STATE(DEPTH_WRITE), STATE(DEPTH_READ));
    draw_with(&desc);
    CHECK_SILENT();
    desc.DepthStencilState.DepthWriteMask = D3D12_DEPTH_WRITE_MASK_ALL;
    draw_with(&desc);
    CHECK_MESSAGE(INVALID_SUBRESOURCE_STATE, "\"Depth\" is in the state DEPTH_READ", "DEPTH_WRITE");

    LIST(OMSetRenderTargets, 0, NULL, FALSE, &dsv);
    desc.PS = (D3D12_SHADER_BYTECODE){0};
    desc.SampleDesc.Count = 4;
    draw_with(&desc);
    CHECK_MESSAGE(DEPTH_STENCIL_SAMPLE_DESC_MISMATCH_PIPELINE_STATE, "4 samples", "Depth");
}
