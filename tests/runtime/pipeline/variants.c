/* What only a draw knows must not make it wait for the driver's compiler. */

#include "runtime/pipeline/spy.h"

static const float red[] = {1, 0, 0, 1};

static D3D12_GRAPHICS_PIPELINE_STATE_DESC writing_desc(DXGI_FORMAT depth_format)
{
    const D3D12_DEPTH_STENCILOP_DESC count = {
            D3D12_STENCIL_OP_KEEP, D3D12_STENCIL_OP_KEEP, D3D12_STENCIL_OP_INCR, D3D12_COMPARISON_FUNC_ALWAYS};
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(NULL, RGBA8);

    desc.DSVFormat = depth_format;
    desc.DepthStencilState = (D3D12_DEPTH_STENCIL_DESC){
            TRUE, D3D12_DEPTH_WRITE_MASK_ALL, D3D12_COMPARISON_FUNC_LESS, TRUE, 0xff, 0xff, count, count};
    return desc;
}

static void draw_at(struct target target, float depth, const float *colour)
{
    set_depth(target, depth);
    ID3D12GraphicsCommandList_SetGraphicsRoot32BitConstants(gpu.list, 0, 4, colour, 0);
    ID3D12GraphicsCommandList_DrawInstanced(gpu.list, 3, 1, 0, 0);
}

/* A view that can be written, a read-only one, no render target, and then no depth. */
static void draw_with_each_view(DXGI_FORMAT depth_format)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = writing_desc(depth_format);
    struct target target = begin_target(RGBA8, 1, 1, NULL);
    struct depth_target depth = add_depth(target, 1.0f, 0);

    use_pipeline(&desc, NULL);
    spy.compiles = spy.loads = 0;
    draw_at(target, 0.75f, red);
    ID3D12GraphicsCommandList_OMSetRenderTargets(gpu.list, 1, &target.rtv, FALSE, &depth.read_only_dsv);
    draw_at(target, 0.25f, red);
    if (depth_format || spy.has_libraries)
        CHECK_EQ(spy.compiles + spy.loads, 0);

    ID3D12GraphicsCommandList_OMSetRenderTargets(gpu.list, 0, NULL, FALSE, &depth.dsv);
    draw_at(target, 0.5f, red);
    ID3D12GraphicsCommandList_OMSetRenderTargets(gpu.list, 1, &target.rtv, FALSE, NULL);
    draw_at(target, 0.9f, (float[]){0, 1, 0, 1});
    if (depth_format ? spy.has_unused_attachments : spy.has_libraries)
        CHECK_EQ(spy.compiles + spy.loads, 0);

    CHECK_PIXELS(read_target(target), NULL, GREEN, 0);
    CHECK_FLOAT_PIXELS(read_plane(depth, 0), NULL, 0.0, 0.5f);
    CHECK_PIXELS(read_plane(depth, 1), NULL, 2, 0);
}

GPU_TEST(views_that_are_read_only_missing_or_of_any_format_need_no_compiler)
{
    set_variable("VKD3D_SHADER_CACHE_PATH", "0");
    use_spy_device();
    expect_unused_output();
    draw_with_each_view(DEPTH_STENCIL);
    draw_with_each_view(DXGI_FORMAT_UNKNOWN);
}

static void *make_pipelines(void *desc)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC own = *(const D3D12_GRAPHICS_PIPELINE_STATE_DESC *)desc;

    for (own.SampleMask = 0; own.SampleMask < 8; ++own.SampleMask)
        CHECK_EQ(try_pipeline(&own), S_OK);
    return NULL;
}

GPU_TEST(threads_make_equal_pipelines_at_once)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc("float4 main() : SV_Target { return 0.2; }", RGBA8);
    struct target target = begin_target(RGBA8, 1, 1, NULL);

    run_on_threads(make_pipelines, &desc);
    desc.SampleMask = 7;
    draw_with(&desc, NULL, 3);
    CHECK_PIXELS(read_target(target), NULL, 0x33333333, 0);
}
