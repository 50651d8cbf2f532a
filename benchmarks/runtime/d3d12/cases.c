/* The rows that time single calls. A batch is short, so that some run without being preempted. */

#include "frames.h"
#include "scene.h"

static double make_constant_views(UNUSED unsigned int thread)
{
    D3D12_CONSTANT_BUFFER_VIEW_DESC desc = {
            ID3D12Resource_GetGPUVirtualAddress(scene.upload), D3D12_CONSTANT_BUFFER_DATA_PLACEMENT_ALIGNMENT};
    double start = now(), time;

    for (UINT i = 0; i < DESCRIPTOR_COUNT; ++i, desc.BufferLocation += desc.SizeInBytes)
        ID3D12Device_CreateConstantBufferView(scene.device, &desc, handle_at(scene.visible_start, i));
    time = now() - start;

    scene_write_texture_views(scene.visible_start);
    return time / DESCRIPTOR_COUNT;
}

static double make_texture_views(unsigned int thread)
{
    double start = now();

    scene_write_texture_views(handle_at(scene.visible_start, thread * DESCRIPTOR_COUNT));
    return (now() - start) / DESCRIPTOR_COUNT;
}

static double copy_descriptors(UINT count)
{
    /* The source moves from batch to batch, so that no copy finds its descriptor already in place. */
    static UINT batch;
    UINT shift = ++batch * count;
    double start = now();

    for (UINT i = 0; i < DESCRIPTOR_COUNT; i += count)
        ID3D12Device_CopyDescriptorsSimple(scene.device, count, handle_at(scene.visible_start, i),
                handle_at(scene.staging_start, (i + shift) % DESCRIPTOR_COUNT), D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV);
    return (now() - start) * count / DESCRIPTOR_COUNT;
}

static double copy_one_descriptor(UNUSED unsigned int thread)
{
    return copy_descriptors(1);
}

static double copy_sixteen_descriptors(UNUSED unsigned int thread)
{
    return copy_descriptors(16);
}

/* From Reset() to Close(), so that no library gains by putting its work off. */
static double record_draws(unsigned int thread)
{
    double start = now();
    ID3D12GraphicsCommandList *list = scene_open_list(thread);

    scene_bind(list, &scene.plain);
    for (UINT i = 0; i < DRAW_COUNT; ++i)
        scene_draw(list, i);
    MUST(ID3D12GraphicsCommandList_Close(list));
    return (now() - start) / DRAW_COUNT;
}

static double submit_and_wait(unsigned int thread)
{
    double start;

    MUST(ID3D12GraphicsCommandList_Close(scene_open_list(thread)));
    start = now();
    for (UINT i = 0; i < SUBMISSION_COUNT; ++i)
        scene_submit_and_wait();
    return (now() - start) / SUBMISSION_COUNT;
}

static double make_buffers(UNUSED unsigned int thread)
{
    ID3D12Resource *buffers[BUFFER_COUNT];
    double start = now();

    for (UINT i = 0; i < BUFFER_COUNT; ++i)
        buffers[i] = scene_create_buffer(D3D12_HEAP_TYPE_DEFAULT, 4096, 0);
    for (UINT i = 0; i < BUFFER_COUNT; ++i)
        ID3D12Resource_Release(buffers[i]);
    return (now() - start) / BUFFER_COUNT;
}

/* A library may leave compiling until the first draw, which it then does while the draw is recorded. */
static double make_pipeline(unsigned int thread, struct vkd3d_shader_code pixel_shader)
{
    ID3D12GraphicsCommandList *list = scene_open_list(thread);
    ID3D12PipelineState *pipeline;
    double start, time;

    scene_bind(list, &scene.plain);
    start = now();
    pipeline = scene_create_pipeline(scene.plain.root_signature, pixel_shader);
    CMD(list, SetPipelineState, pipeline);
    scene_draw(list, 0);
    time = now() - start;

    MUST(ID3D12GraphicsCommandList_Close(list));
    ID3D12PipelineState_Release(pipeline);
    return time;
}

static double make_new_pipeline(unsigned int thread)
{
    return make_pipeline(thread, workload_new_pixel_shader());
}

static double make_known_pipeline(unsigned int thread)
{
    return make_pipeline(thread, workload_shader(SHADER_PIXEL));
}

static double start_program(unsigned int thread)
{
    double time = 0.0;

    for (unsigned int i = 0; i < START_PIPELINE_COUNT; ++i)
        time += make_new_pipeline(thread);
    return time;
}

batch_function subject_case(enum row row)
{
    static const batch_function cases[ROW_COUNT] = {
            [ROW_CBV] = make_constant_views,
            [ROW_TEXTURE_SRV] = make_texture_views,
            [ROW_COPY_ONE] = copy_one_descriptor,
            [ROW_COPY_SIXTEEN] = copy_sixteen_descriptors,
            [ROW_DRAW] = record_draws,
            [ROW_SUBMIT] = submit_and_wait,
            [ROW_BUFFER] = make_buffers,
            [ROW_NEW_PIPELINE] = make_new_pipeline,
            [ROW_KNOWN_PIPELINE] = make_known_pipeline,
            [ROW_DRAWS_FRAME] = frame_of_draws,
            [ROW_BINDLESS_FRAME] = frame_of_bindless_draws,
            [ROW_COMPUTE_FRAME] = frame_of_dispatches,
            [ROW_UPLOADS_FRAME] = frame_of_uploads,
            [ROW_THREADS_DRAW] = record_draws,
            [ROW_THREADS_DESCRIPTOR] = make_texture_views,
            [ROW_THREADS_PIPELINE] = make_new_pipeline,
            [ROW_COLD_START] = start_program,
            [ROW_WARM_START] = start_program,
            [ROW_MEMORY] = frames_of_new_resources,
    };

    return row == ROW_BINDLESS_FRAME && !scene.bindless.pipeline ? NULL : cases[row];
}
