/* Fireworks, whose particles pass back and forth between two lists with UAV counters. The CPU never needs to know how
 * many there are. A step consumes the whole of one list, which leaves its counter at 0 for the next to append to. */

#include "demos/demo.h"

#define CAPACITY 8192
#define PARTICLE_SIZE 32
#define PARTICLES_PER_GROUP 64
#define TILE_SIZE 8
/* Red, green and blue. */
#define SUMS_PER_PIXEL 3

#define STATE_UAV D3D12_RESOURCE_STATE_UNORDERED_ACCESS
#define STATE_CONSTANTS D3D12_RESOURCE_STATE_VERTEX_AND_CONSTANT_BUFFER

static const struct shader_source source = {
        "particles.hlsl",
#include "demos/scenes/particles.hlsl.h"
};

enum root_parameter
{
    ROOT_CONSTANTS,
    ROOT_CENSUS,
    ROOT_LISTS,
    ROOT_LIGHT_SUMS,
    ROOT_PARTICLES,
    ROOT_LIGHT,
};

struct constants
{
    uint32_t step, width, height;
};

#define CONSTANT_COUNT (sizeof(struct constants) / sizeof(uint32_t))

struct particles
{
    ID3D12RootSignature *root_signature;
    ID3D12PipelineState *simulate, *clear_light, *draw_trails, *show;

    /* After an even number of steps the particles are in the first list. */
    unsigned int step;
    ID3D12Resource *lists[2], *counters[2];
    ID3D12DescriptorHeap *heap; /* Lists 0, 1 and 0, so that either pair is a table. */
    ID3D12Resource *census, *light;
};

static ID3D12RootSignature *create_root_signature(struct demo *demo)
{
    static const D3D12_DESCRIPTOR_RANGE range = {.RangeType = D3D12_DESCRIPTOR_RANGE_TYPE_UAV, .NumDescriptors = 2};
    static const D3D12_ROOT_PARAMETER parameters[] = {
            [ROOT_CONSTANTS] = {D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS, .Constants.Num32BitValues = CONSTANT_COUNT},
            [ROOT_CENSUS] = {D3D12_ROOT_PARAMETER_TYPE_CBV, .Descriptor.ShaderRegister = 1},
            [ROOT_LISTS] = {D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE, .DescriptorTable = {1, &range}},
            [ROOT_LIGHT_SUMS] = {D3D12_ROOT_PARAMETER_TYPE_UAV, .Descriptor.ShaderRegister = 2},
            [ROOT_PARTICLES] = {D3D12_ROOT_PARAMETER_TYPE_SRV, .Descriptor.ShaderRegister = 0},
            [ROOT_LIGHT] = {D3D12_ROOT_PARAMETER_TYPE_SRV, .Descriptor.ShaderRegister = 1},
    };
    static const D3D12_ROOT_SIGNATURE_DESC desc = {.NumParameters = ARRAY_SIZE(parameters), .pParameters = parameters};

    return demo_create_root_signature(demo, &desc);
}

static void create_buffers(struct demo *demo, struct particles *particles)
{
    static const D3D12_UNORDERED_ACCESS_VIEW_DESC view = {
            .ViewDimension = D3D12_UAV_DIMENSION_BUFFER,
            .Buffer = {.NumElements = CAPACITY, .StructureByteStride = PARTICLE_SIZE},
    };
    const size_t light_size = (size_t)demo->width * demo->height * SUMS_PER_PIXEL * sizeof(uint32_t);
    const D3D12_HEAP_TYPE heap = D3D12_HEAP_TYPE_DEFAULT;

    /* New buffers hold zeros, so both lists start empty. */
    for (unsigned int i = 0; i < 2; ++i)
    {
        particles->lists[i] = demo_create_buffer(demo, heap, CAPACITY * PARTICLE_SIZE, STATE_UAV);
        particles->counters[i] = demo_create_buffer(demo, heap, sizeof(uint32_t), STATE_UAV);
    }
    particles->census = demo_create_buffer(demo, heap, D3D12_CONSTANT_BUFFER_DATA_PLACEMENT_ALIGNMENT, STATE_CONSTANTS);
    particles->light = demo_create_buffer(demo, heap, light_size, STATE_UAV);

    particles->heap = demo_create_heap(demo, D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, 3);
    for (unsigned int i = 0; i < 3; ++i)
    {
        ID3D12Device_CreateUnorderedAccessView(demo->device, particles->lists[i % 2], particles->counters[i % 2], &view,
                demo_cpu_handle(demo, particles->heap, i));
    }
}

static void particles_create(struct demo *demo, void *state)
{
    ID3D12RootSignature *root_signature = create_root_signature(demo);
    const D3D12_GRAPHICS_PIPELINE_STATE_DESC show =
            demo_describe_pipeline(demo, root_signature, &source, "vertex_main", "pixel_main");
    struct particles *particles = state;

    particles->root_signature = root_signature;
    particles->simulate = demo_create_compute_pipeline(demo, root_signature, &source, "simulate");
    particles->clear_light = demo_create_compute_pipeline(demo, root_signature, &source, "clear_light");
    particles->draw_trails = demo_create_compute_pipeline(demo, root_signature, &source, "draw_trails");
    particles->show = demo_create_pipeline(demo, &show);
    create_buffers(demo, particles);
}

/* Copies the number of live particles to a buffer that is ready for it. */
static void copy_counter(struct demo *demo, const struct particles *particles, ID3D12Resource *destination)
{
    ID3D12Resource *counter = particles->counters[particles->step % 2];

    demo_transition(demo, counter, STATE_UAV, D3D12_RESOURCE_STATE_COPY_SOURCE);
    ID3D12GraphicsCommandList_CopyBufferRegion(demo->list, destination, 0, counter, 0, sizeof(uint32_t));
    demo_transition(demo, counter, D3D12_RESOURCE_STATE_COPY_SOURCE, STATE_UAV);
}

static void simulate_step(struct demo *demo, struct particles *particles)
{
    ID3D12GraphicsCommandList *list = demo->list;

    ID3D12GraphicsCommandList_SetComputeRoot32BitConstant(list, ROOT_CONSTANTS, particles->step, 0);
    ID3D12GraphicsCommandList_SetComputeRootDescriptorTable(
            list, ROOT_LISTS, demo_gpu_handle(demo, particles->heap, particles->step % 2));
    ID3D12GraphicsCommandList_Dispatch(list, CAPACITY / PARTICLES_PER_GROUP, 1, 1);
    demo_uav_barrier(demo);
    ++particles->step;

    demo_transition(demo, particles->census, STATE_CONSTANTS, D3D12_RESOURCE_STATE_COPY_DEST);
    copy_counter(demo, particles, particles->census);
    demo_transition(demo, particles->census, D3D12_RESOURCE_STATE_COPY_DEST, STATE_CONSTANTS);
}

static void gather_light(struct demo *demo, const struct particles *particles)
{
    ID3D12Resource *live = particles->lists[particles->step % 2];
    ID3D12GraphicsCommandList *list = demo->list;

    ID3D12GraphicsCommandList_SetComputeRootUnorderedAccessView(
            list, ROOT_LIGHT_SUMS, ID3D12Resource_GetGPUVirtualAddress(particles->light));
    ID3D12GraphicsCommandList_SetPipelineState(list, particles->clear_light);
    ID3D12GraphicsCommandList_Dispatch(
            list, (demo->width + TILE_SIZE - 1) / TILE_SIZE, (demo->height + TILE_SIZE - 1) / TILE_SIZE, 1);
    demo_uav_barrier(demo);

    demo_transition(demo, live, STATE_UAV, D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE);
    ID3D12GraphicsCommandList_SetComputeRootShaderResourceView(
            list, ROOT_PARTICLES, ID3D12Resource_GetGPUVirtualAddress(live));
    ID3D12GraphicsCommandList_SetPipelineState(list, particles->draw_trails);
    ID3D12GraphicsCommandList_Dispatch(list, CAPACITY / PARTICLES_PER_GROUP, 1, 1);
    demo_transition(demo, live, D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE, STATE_UAV);
}

static void show_light(struct demo *demo, const struct particles *particles, const struct constants *constants,
        D3D12_CPU_DESCRIPTOR_HANDLE target)
{
    ID3D12GraphicsCommandList *list = demo->list;

    demo_transition(demo, particles->light, STATE_UAV, D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE);
    ID3D12GraphicsCommandList_OMSetRenderTargets(list, 1, &target, FALSE, NULL);
    demo_set_viewport(demo, demo->width, demo->height);
    ID3D12GraphicsCommandList_SetGraphicsRootSignature(list, particles->root_signature);
    ID3D12GraphicsCommandList_SetGraphicsRoot32BitConstants(list, ROOT_CONSTANTS, CONSTANT_COUNT, constants, 0);
    ID3D12GraphicsCommandList_SetGraphicsRootShaderResourceView(
            list, ROOT_LIGHT, ID3D12Resource_GetGPUVirtualAddress(particles->light));
    ID3D12GraphicsCommandList_SetPipelineState(list, particles->show);
    ID3D12GraphicsCommandList_IASetPrimitiveTopology(list, D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    ID3D12GraphicsCommandList_DrawInstanced(list, 3, 1, 0, 0);
    demo_transition(demo, particles->light, D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE, STATE_UAV);
}

static void particles_draw(struct demo *demo, void *state, unsigned int frame, D3D12_CPU_DESCRIPTOR_HANDLE target)
{
    struct particles *particles = state;
    const struct constants constants = {particles->step, demo->width, demo->height};
    ID3D12GraphicsCommandList *list = demo->list;

    ID3D12GraphicsCommandList_SetDescriptorHeaps(list, 1, &particles->heap);
    ID3D12GraphicsCommandList_SetComputeRootSignature(list, particles->root_signature);
    ID3D12GraphicsCommandList_SetComputeRoot32BitConstants(list, ROOT_CONSTANTS, CONSTANT_COUNT, &constants, 0);
    ID3D12GraphicsCommandList_SetComputeRootConstantBufferView(
            list, ROOT_CENSUS, ID3D12Resource_GetGPUVirtualAddress(particles->census));

    ID3D12GraphicsCommandList_SetPipelineState(list, particles->simulate);
    while (particles->step < frame)
        simulate_step(demo, particles);
    gather_light(demo, particles);
    show_light(demo, particles, &constants, target);
}

static unsigned int particles_count(struct demo *demo, void *state)
{
    uint32_t count;
    ID3D12Resource *buffer =
            demo_create_buffer(demo, D3D12_HEAP_TYPE_READBACK, sizeof(count), D3D12_RESOURCE_STATE_COPY_DEST);
    void *memory;

    copy_counter(demo, state, buffer);
    demo_submit(demo);
    demo_check(ID3D12Resource_Map(buffer, 0, NULL, &memory), "map the counter");
    count = read_u32(memory);
    ID3D12Resource_Unmap(buffer, 0, (&(D3D12_RANGE){0, 0}));
    return count;
}

const struct scene particles_scene = {
        .name = "particles",
        .description = "Fireworks, through append and consume buffers.",
        .best_frame = 146,
        .state_size = sizeof(struct particles),
        .create = particles_create,
        .draw = particles_draw,
        .count = particles_count,
        .counted = "live particles",
};
