/* Tessellation, geometry shaders and stream output, and how the stages are linked. */

#include "runtime/pipeline/scene.h"
#include "runtime/support/mock_driver.h"

#define VERTEX "struct vertex { float4 position : SV_Position; float4 colour : COLOUR; };"

static const char colour_source[] = VERTEX "float4 main(vertex v) : SV_Target { return v.colour; }";

/* Vertex i has the colour (i, 10 * i, 0, 0). */
static const char numbering_source[] =
        VERTEX "vertex main(uint id : SV_VertexID)"
               "{ vertex v = {float4(0, 0, 0, 1), float4(id, 10 * id, 0, 0)}; return v; }";

#define FLOAT4 DXGI_FORMAT_R32G32B32A32_FLOAT

GPU_TEST(pixel_shader_takes_some_of_the_outputs)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(
            "float4 main(float4 p : SV_Position, float2 a : A, float b : B) : SV_Target { return float4(a, b, 0); }",
            FLOAT4);
    struct target target = begin_target(FLOAT4, 2, 2, NULL);

    desc.VS = compile_shader(
            "void main(uint id : SV_VertexID, out float4 p : SV_Position, out float2 a : A,"
            "out float b : B, out float c : C, out float4 d : D)"
            "{ p = float4(id == 1 ? 3 : -1, id == 2 ? -3 : 1, 0, 1); a = float2(1, 2); b = 3; c = d = 4; }",
            "vs_5_0");
    draw_with(&desc, NULL, 3);
    CHECK_FLOAT_PIXELS(read_target(target), NULL, 0.0001, 1.0f, 2.0f, 3.0f, 0.0f);
}

GPU_TEST(geometry_shader_grows_a_line_into_a_triangle)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(colour_source, FLOAT4);
    struct target target = begin_target(FLOAT4, 2, 2, NULL);

    desc.VS = compile_shader(numbering_source, "vs_5_0");
    desc.GS = compile_shader(VERTEX "float4 bias; [maxvertexcount(3)]"
                                    "void main(lineadj vertex v[4], inout TriangleStream<vertex> output)"
                                    "{ for (int i = 0; i < 3; ++i) {"
                                    "vertex o = {float4(i == 1 ? 3 : -1, i == 2 ? -3 : 1, 0, 1), v[3].colour + bias};"
                                    "output.Append(o); } }",
            "gs_5_0");
    CHECK_EQ(try_pipeline(&desc), E_INVALIDARG);
    CHECK_LOG("PrimitiveTopologyType");

    desc.PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_LINE;
    ID3D12GraphicsCommandList_IASetPrimitiveTopology(gpu.list, D3D_PRIMITIVE_TOPOLOGY_LINELIST_ADJ);
    draw_with(&desc, NULL, 4);
    CHECK_FLOAT_PIXELS(read_target(target), NULL, 0.0001, 3.0f, 31.0f, 0.0f, 1.0f);
}

#define PATCH \
    "struct patch { float edges[4] : SV_TessFactor; float inside[2] : SV_InsideTessFactor; float extra : EXTRA; };"

/* Back faces are culled, so this checks the winding too. */
GPU_TEST(tessellated_quad_covers_the_target)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(colour_source, FLOAT4);
    struct target target = begin_target(FLOAT4, 8, 8, NULL);

    desc.VS = compile_shader(numbering_source, "vs_5_0");
    desc.HS = compile_shader(VERTEX PATCH
            "patch constants(InputPatch<vertex, 5> v) { patch p = {3, 3, 3, 3, 2, 2, v[4].colour.y}; return p; }"
            "[domain(\"quad\")] [partitioning(\"integer\")] [outputtopology(\"triangle_cw\")]"
            "[outputcontrolpoints(2)] [patchconstantfunc(\"constants\")]"
            "vertex main(InputPatch<vertex, 5> v, uint i : SV_OutputControlPointID) { return v[i + 2]; }",
            "hs_5_0");
    desc.DS = compile_shader(VERTEX PATCH
            "[domain(\"quad\")] vertex main(patch p, float2 uv : SV_DomainLocation, OutputPatch<vertex, 2> v)"
            "{ vertex o = {float4(uv.x * 2 - 1, 1 - uv.y * 2, 0, 1), float4(v[0].colour.x, v[1].colour.y, p.extra, 1)};"
            "return o; }",
            "ds_5_0");
    CHECK_EQ(try_pipeline(&desc), E_INVALIDARG);
    CHECK_LOG("PrimitiveTopologyType must be PATCH");

    desc.PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_PATCH;
    desc.RasterizerState.CullMode = D3D12_CULL_MODE_BACK;
    ID3D12GraphicsCommandList_IASetPrimitiveTopology(gpu.list, D3D_PRIMITIVE_TOPOLOGY_5_CONTROL_POINT_PATCHLIST);
    draw_with(&desc, NULL, 5);
    CHECK_FLOAT_PIXELS(read_target(target), NULL, 0.001, 2.0f, 30.0f, 40.0f, 1.0f);
}

/* The filled size is in the last eight bytes. */
static ID3D12Resource *bind_stream_output(UINT slot)
{
    ID3D12Resource *buffer = create_buffer((uint8_t[256]){0}, 256, 0, D3D12_RESOURCE_STATE_STREAM_OUT);
    D3D12_GPU_VIRTUAL_ADDRESS address = ID3D12Resource_GetGPUVirtualAddress(buffer);

    ID3D12GraphicsCommandList_SOSetTargets(
            gpu.list, slot, 1, &(D3D12_STREAM_OUTPUT_BUFFER_VIEW){address, 248, address + 248});
    return buffer;
}

GPU_TEST(stream_output_picks_components_and_leaves_gaps)
{
    static const D3D12_SO_DECLARATION_ENTRY entries[] = {{0, "COLOUR", 0, 1, 1, 0}, {0, NULL, 0, 0, 1, 0},
            {0, "SV_Position", 0, 3, 1, 0}, {0, "COLOUR", 0, 0, 1, 1}};
    ID3D12Resource *first = bind_stream_output(0), *second = bind_stream_output(1);
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(NULL, RGBA8);
    struct target target = begin_target(RGBA8, 1, 1, NULL);
    const float *floats;

    desc.VS = compile_shader(numbering_source, "vs_5_0");
    desc.StreamOutput =
            (D3D12_STREAM_OUTPUT_DESC){entries, ARRAY_SIZE(entries), (UINT[]){16, 4}, 2, D3D12_SO_NO_RASTERIZED_STREAM};
    desc.PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_POINT;
    ID3D12GraphicsCommandList_IASetPrimitiveTopology(gpu.list, D3D_PRIMITIVE_TOPOLOGY_POINTLIST);
    draw_with(&desc, NULL, 3);

    floats = read_buffer(first, D3D12_RESOURCE_STATE_STREAM_OUT);
    CHECK_BYTES(floats, ((float[]){0, 0, 1, 0, 10, 0, 1, 0, 20, 0, 1, 0}), 48);
    CHECK_EQ(read_u32(&floats[62]), 48);
    CHECK_BYTES(read_buffer(second, D3D12_RESOURCE_STATE_STREAM_OUT), ((float[]){0, 1, 2, 0}), 16);
    CHECK_PIXELS(read_target(target), NULL, 0, 0);
}

GPU_TEST(targets_keep_their_own_write_masks_after_a_draw_that_only_streams_out)
{
    static const D3D12_SO_DECLARATION_ENTRY entry = {0, "COLOUR", 0, 0, 1, 0};
    D3D12_GRAPHICS_PIPELINE_STATE_DESC streaming = scene_desc(NULL, RGBA8);
    D3D12_GRAPHICS_PIPELINE_STATE_DESC painting = scene_desc("float4 main() : SV_Target1 { return 1; }", RGBA8);
    struct target first = begin_target(RGBA8, 1, 1, NULL), second = begin_target(RGBA8, 1, 1, NULL);

    streaming.VS = compile_shader(numbering_source, "vs_5_0");
    streaming.StreamOutput = (D3D12_STREAM_OUTPUT_DESC){&entry, 1, (UINT[]){4}, 1, D3D12_SO_NO_RASTERIZED_STREAM};
    bind_stream_output(0);
    draw_with(&streaming, NULL, 3);

    painting.NumRenderTargets = 2;
    painting.RTVFormats[1] = RGBA8;
    ID3D12GraphicsCommandList_OMSetRenderTargets(
            gpu.list, 2, (D3D12_CPU_DESCRIPTOR_HANDLE[]){first.rtv, second.rtv}, FALSE, NULL);
    draw_with(&painting, NULL, 3);
    CHECK_PIXELS(read_target(second), NULL, 0xffffffff, 0);
    CHECK_PIXELS(read_target(first), NULL, 0, 0);
}

GPU_TEST(stream_output_follows_the_geometry_shader)
{
    static const D3D12_SO_DECLARATION_ENTRY entry = {0, "COLOUR", 0, 0, 2, 0};
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(NULL, RGBA8);
    struct target target = begin_target(RGBA8, 1, 1, NULL);
    ID3D12Resource *buffer = bind_stream_output(0);

    desc.VS = compile_shader(numbering_source, "vs_5_0");
    desc.GS = compile_shader(VERTEX
            "[maxvertexcount(2)] void main(triangle vertex v[3], inout PointStream<vertex> output)"
            "{ output.Append(v[2]); output.Append(v[1]); }",
            "gs_5_0");
    desc.StreamOutput = (D3D12_STREAM_OUTPUT_DESC){&entry, 1, (UINT[]){8}, 1, 0};
    draw_with(&desc, NULL, 3);
    CHECK_BYTES(read_buffer(buffer, D3D12_RESOURCE_STATE_STREAM_OUT), ((float[]){2, 20, 1, 10, 0}), 20);
    CHECK_PIXELS(read_target(target), NULL, GREEN, 0);

    desc.pRootSignature = create_root_signature(&(D3D12_ROOT_SIGNATURE_DESC){0});
    CHECK_EQ(try_pipeline(&desc), E_INVALIDARG);
    CHECK_LOG("ALLOW_STREAM_OUTPUT");
}

GPU_TEST(only_the_first_stream_can_be_rasterised)
{
    static const D3D12_SO_DECLARATION_ENTRY entry = {0, "COLOUR", 0, 0, 2, 0};
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc;

    mock_reset();
    mock.selects_streams = true;
    use_mock_device_as_set();
    desc = scene_desc(NULL, RGBA8);
    desc.VS = compile_shader(numbering_source, "vs_5_0");
    desc.StreamOutput = (D3D12_STREAM_OUTPUT_DESC){&entry, 1, (UINT[]){8}, 1, 0};
    CHECK_EQ(try_pipeline(&desc), S_OK);

    desc.StreamOutput.RasterizedStream = 1;
    CHECK_EQ(try_pipeline(&desc), E_NOTIMPL);
    CHECK_LOG("RasterizedStream is 1");
}
