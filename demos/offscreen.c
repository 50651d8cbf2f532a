/* Draws one frame of a scene into a texture, and reads it back. */

#include "demos/offscreen.h"

#define TEXEL_SIZE 4

/* Each pixel is the mean of a square of texels. */
static void scale_down(struct picture *picture, const uint8_t *texels, size_t row_pitch, unsigned int scale)
{
    for (size_t i = 0; i < (size_t)picture->width * picture->height; ++i)
    {
        const uint8_t *square = texels + (i / picture->width * row_pitch + i % picture->width * TEXEL_SIZE) * scale;

        for (unsigned int channel = 0; channel < ARRAY_SIZE(*picture->pixels); ++channel)
        {
            unsigned int area = scale * scale, sum = area / 2;

            for (unsigned int j = 0; j < area; ++j)
                sum += square[j / scale * row_pitch + j % scale * TEXEL_SIZE + channel];
            picture->pixels[i][channel] = sum / area;
        }
    }
}

static void read_back(struct demo *demo, ID3D12Resource *target, unsigned int scale, struct picture *picture)
{
    D3D12_TEXTURE_COPY_LOCATION from = {.pResource = target, .Type = D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX};
    D3D12_TEXTURE_COPY_LOCATION to = {.Type = D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT};
    const D3D12_RESOURCE_DESC desc = ID3D12Resource_GetDesc(target);
    void *texels;
    UINT64 size;

    ID3D12Device_GetCopyableFootprints(demo->device, &desc, 0, 1, 0, &to.PlacedFootprint, NULL, NULL, &size);
    to.pResource = demo_create_buffer(demo, D3D12_HEAP_TYPE_READBACK, size, D3D12_RESOURCE_STATE_COPY_DEST);
    demo_transition(demo, target, D3D12_RESOURCE_STATE_RENDER_TARGET, D3D12_RESOURCE_STATE_COPY_SOURCE);
    ID3D12GraphicsCommandList_CopyTextureRegion(demo->list, &to, 0, 0, 0, &from, NULL);
    demo_submit(demo);

    demo_check(ID3D12Resource_Map(to.pResource, 0, NULL, &texels), "map the picture");
    scale_down(picture, texels, to.PlacedFootprint.Footprint.RowPitch, scale);
    ID3D12Resource_Unmap(to.pResource, 0, (&(D3D12_RANGE){0, 0}));
}

struct picture render_offscreen(const struct scene *scene, unsigned int frame, unsigned int width, unsigned int height)
{
    struct picture picture = {width, height, calloc((size_t)width * height, sizeof(*picture.pixels)), 0};
    unsigned int scale = scene->has_edges ? 2 : 1;
    void *state = calloc(1, scene->state_size);
    D3D12_CPU_DESCRIPTOR_HANDLE view;
    ID3D12Resource *target;
    struct demo demo;

    demo_check(picture.pixels && state ? S_OK : E_OUTOFMEMORY, "allocate the picture");
    demo_init(&demo, width * scale, height * scale);
    target = demo_create_target(&demo, DEMO_TARGET_FORMAT, demo.width, demo.height, D3D12_RESOURCE_STATE_RENDER_TARGET);
    view = demo_cpu_handle(&demo, demo_create_heap(&demo, D3D12_DESCRIPTOR_HEAP_TYPE_RTV, 1), 0);
    ID3D12Device_CreateRenderTargetView(demo.device, target, NULL, view);

    scene->create(&demo, state);
    scene->draw(&demo, state, frame, view);
    read_back(&demo, target, scale, &picture);
    if (scene->count)
        picture.count = scene->count(&demo, state);

    demo_cleanup(&demo);
    free(state);
    return picture;
}
