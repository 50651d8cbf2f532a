/* Whole frames, from resetting the list to the end of the wait for the GPU. */

#include "frames.h"

#include "scene.h"

#include <err.h>
#include <stdio.h>
#include <unistd.h>

#define SETTLING_FRAME_COUNT 2000
#define MEMORY_FRAME_COUNT 100000

static double frame_start;

static ID3D12GraphicsCommandList *begin_frame(unsigned int thread)
{
    ID3D12GraphicsCommandList *list;

    frame_start = now();
    list = scene_open_list(thread);
    CMD(list, EndQuery, scene.timestamps, D3D12_QUERY_TYPE_TIMESTAMP, 0);
    return list;
}

static double end_frame(ID3D12GraphicsCommandList *list)
{
    UINT64 *ticks, frequency;
    double time;

    CMD(list, EndQuery, scene.timestamps, D3D12_QUERY_TYPE_TIMESTAMP, 1);
    CMD(list, ResolveQueryData, scene.timestamps, D3D12_QUERY_TYPE_TIMESTAMP, 0, 2, scene.readback, 0);
    MUST(ID3D12GraphicsCommandList_Close(list));
    scene_submit_and_wait();
    time = now() - frame_start;

    MUST(ID3D12CommandQueue_GetTimestampFrequency(scene.queue, &frequency));
    MUST(ID3D12Resource_Map(scene.readback, 0, NULL, (void **)&ticks));
    note_gpu_time((ticks[1] - ticks[0]) * 1e9 / frequency);
    ID3D12Resource_Unmap(scene.readback, 0, NULL);
    return time;
}

static ID3D12GraphicsCommandList *begin_drawing(unsigned int thread, const struct program *program)
{
    ID3D12GraphicsCommandList *list = begin_frame(thread);

    CMD(list, ClearRenderTargetView, scene.target_view, (float[4]){0}, 0, NULL);
    scene_bind(list, program);
    return list;
}

double frame_of_draws(unsigned int thread)
{
    ID3D12GraphicsCommandList *list = begin_drawing(thread, &scene.plain);

    for (UINT i = 0; i < SMALL_DRAW_COUNT; ++i)
        scene_draw(list, i);
    return end_frame(list);
}

double frame_of_bindless_draws(unsigned int thread)
{
    ID3D12GraphicsCommandList *list = begin_drawing(thread, &scene.bindless);

    CMD(list, SetGraphicsRootDescriptorTable, ROOT_TABLE, table_at(0));
    CMD(list, SetGraphicsRootConstantBufferView, ROOT_LIGHTS, ID3D12Resource_GetGPUVirtualAddress(scene.uploaded));
    for (UINT i = 0; i < BINDLESS_DRAW_COUNT; ++i)
    {
        const struct placement placement = workload_place(i * 20, BINDLESS_DRAW_SIZE);

        CMD(list, SetGraphicsRoot32BitConstants, ROOT_CONSTANTS, sizeof(placement) / sizeof(UINT), &placement, 0);
        CMD(list, DrawInstanced, 3, 1, 0, 0);
    }
    return end_frame(list);
}

double frame_of_dispatches(unsigned int thread)
{
    ID3D12GraphicsCommandList *list = begin_frame(thread);

    CMD(list, SetDescriptorHeaps, 1, &scene.visible_heap);
    CMD(list, SetComputeRootSignature, scene.compute.root_signature);
    CMD(list, SetPipelineState, scene.compute.pipeline);
    for (UINT i = 0; i < DISPATCH_COUNT; ++i)
    {
        const struct placement placement = workload_place(i, 1);

        CMD(list, SetComputeRootDescriptorTable, ROOT_TABLE, table_at(FIRST_UAV + i % 2));
        CMD(list, SetComputeRoot32BitConstants, ROOT_CONSTANTS, sizeof(placement) / sizeof(UINT), &placement, 0);
        CMD(list, Dispatch, DISPATCH_GROUPS, 1, 1);
        CMD(list, ResourceBarrier, 1, &(D3D12_RESOURCE_BARRIER){.Type = D3D12_RESOURCE_BARRIER_TYPE_UAV});
    }
    return end_frame(list);
}

static void move_textures(ID3D12GraphicsCommandList *list, D3D12_RESOURCE_STATES before, D3D12_RESOURCE_STATES after)
{
    D3D12_RESOURCE_BARRIER barriers[TEXTURE_COUNT];

    for (UINT i = 0; i < TEXTURE_COUNT; ++i)
        barriers[i] = (D3D12_RESOURCE_BARRIER){
                .Transition = {scene.textures[i], D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES, before, after}};
    CMD(list, ResourceBarrier, TEXTURE_COUNT, barriers);
}

static void upload_texture(ID3D12GraphicsCommandList *list, ID3D12Resource *texture, UINT size, UINT64 offset)
{
    const D3D12_TEXTURE_COPY_LOCATION source = {scene.upload, D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT,
            .PlacedFootprint = {offset, {DXGI_FORMAT_R8G8B8A8_UNORM, size, size, 1, TEXTURE_BYTES / TEXTURE_SIZE}}};

    CMD(list, CopyTextureRegion, &(D3D12_TEXTURE_COPY_LOCATION){.pResource = texture}, 0, 0, 0, &source, NULL);
}

double frame_of_uploads(unsigned int thread)
{
    ID3D12GraphicsCommandList *list = begin_frame(thread);
    void *mapped;

    MUST(ID3D12Resource_Map(scene.upload, 0, &(D3D12_RANGE){0}, &mapped));
    memcpy(mapped, workload_bytes, UPLOAD_BYTES);
    ID3D12Resource_Unmap(scene.upload, 0, NULL);

    /* The pieces are shuffled, as those of many meshes would be. */
    for (UINT64 offset = 0; offset < UPLOAD_BYTES; offset += UPLOAD_PIECE_BYTES)
        CMD(list, CopyBufferRegion, scene.uploaded, offset * 37 % UPLOAD_BYTES, scene.upload, offset,
                UPLOAD_PIECE_BYTES);

    move_textures(list, D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE, D3D12_RESOURCE_STATE_COPY_DEST);
    for (UINT i = 0; i < TEXTURE_COUNT; ++i)
        upload_texture(list, scene.textures[i], TEXTURE_SIZE, (UINT64)i * TEXTURE_BYTES);
    move_textures(list, D3D12_RESOURCE_STATE_COPY_DEST, D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE);
    return end_frame(list);
}

static double resident_kibibytes(void)
{
    FILE *file = fopen("/proc/self/statm", "r");
    char line[128];

    if (!file || !fgets(line, sizeof(line), file))
        err(EXIT_FAILURE, "/proc/self/statm");
    fclose(file);
    return strtod(strchr(line, ' '), NULL) * sysconf(_SC_PAGESIZE) / 1024;
}

/* The sizes change from frame to frame. */
static void use_new_resources(unsigned int thread, unsigned int frame)
{
    const D3D12_RESOURCE_FLAGS target_flag = D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET;
    const D3D12_CPU_DESCRIPTOR_HANDLE views = handle_at(scene.visible_start, DESCRIPTOR_COUNT + frame % 1024 * 2);
    const UINT texture_size = 1 + frame % 61, buffer_size = 256 * (1 + frame % 293);
    ID3D12Resource *texture = scene_create_texture(texture_size, target_flag, D3D12_RESOURCE_STATE_COPY_DEST);
    ID3D12Resource *buffer = scene_create_buffer(D3D12_HEAP_TYPE_DEFAULT, buffer_size, 0);
    ID3D12GraphicsCommandList *list = scene_open_list(thread);

    ID3D12Device_CreateShaderResourceView(scene.device, texture, NULL, views);
    ID3D12Device_CreateConstantBufferView(scene.device,
            &(D3D12_CONSTANT_BUFFER_VIEW_DESC){ID3D12Resource_GetGPUVirtualAddress(buffer), 256}, handle_at(views, 1));
    upload_texture(list, texture, texture_size, 0);
    CMD(list, CopyBufferRegion, buffer, 0, scene.upload, 0, 256);
    MUST(ID3D12GraphicsCommandList_Close(list));
    scene_submit_and_wait();

    ID3D12Resource_Release(texture);
    ID3D12Resource_Release(buffer);
}

double frames_of_new_resources(unsigned int thread)
{
    double before;

    for (unsigned int frame = 0; frame < SETTLING_FRAME_COUNT; ++frame)
        use_new_resources(thread, frame);
    before = resident_kibibytes();
    for (unsigned int frame = 0; frame < MEMORY_FRAME_COUNT; ++frame)
        use_new_resources(thread, frame);
    return resident_kibibytes() - before;
}
