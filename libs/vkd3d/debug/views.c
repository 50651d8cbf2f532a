/* Reads the descriptions of views, and checks that they stay inside their resources. The runtime would cut them. */

#include "debug/descriptors.h"

#include <inttypes.h>

#define DIMENSION(name) VKD3D_SHADER_RESOURCE_##name
#define REST UINT32_MAX

/* What a view sees of a texture. Layers are depth slices, in a 3D one. */
struct texture_part
{
    enum vkd3d_shader_resource_type dimension;
    UINT first_level, level_count, first_layer, layer_count;
};

#define LEVELS(member) desc->member.MostDetailedMip, desc->member.MipLevels
#define LEVEL(member) desc->member.MipSlice, 1
#define LAYERS(member) desc->member.FirstArraySlice, desc->member.ArraySize
#define PART(name, ...) ((struct texture_part){DIMENSION(name), __VA_ARGS__})

/* The dimensions that all four kinds of view have, with the same members. */
#define SHARED_CASES(prefix, levels) \
    case prefix##_TEXTURE1D: \
        return PART(TEXTURE_1D, levels(Texture1D), 0, 1); \
    case prefix##_TEXTURE1DARRAY: \
        return PART(TEXTURE_1DARRAY, levels(Texture1DArray), LAYERS(Texture1DArray)); \
    case prefix##_TEXTURE2D: \
        return PART(TEXTURE_2D, levels(Texture2D), 0, 1); \
    case prefix##_TEXTURE2DARRAY: \
        return PART(TEXTURE_2DARRAY, levels(Texture2DArray), LAYERS(Texture2DArray)); \
    case prefix##_TEXTURE2DMS: \
        return PART(TEXTURE_2DMS, 0, 1, 0, 1); \
    case prefix##_TEXTURE2DMSARRAY: \
        return PART(TEXTURE_2DMSARRAY, 0, 1, LAYERS(Texture2DMSArray)); \
    default: \
        return PART(NONE, 0, 0, 0, 0)
#define SLICES PART(TEXTURE_3D, LEVEL(Texture3D), desc->Texture3D.FirstWSlice, desc->Texture3D.WSize)

static struct texture_part srv_part(const D3D12_SHADER_RESOURCE_VIEW_DESC *desc)
{
    UINT cubes = desc->TextureCubeArray.NumCubes;

    switch (desc->ViewDimension)
    {
        case D3D12_SRV_DIMENSION_TEXTURE3D:
            return PART(TEXTURE_3D, LEVELS(Texture3D), 0, REST);
        case D3D12_SRV_DIMENSION_TEXTURECUBE:
            return PART(TEXTURE_CUBE, LEVELS(TextureCube), 0, 6);
        case D3D12_SRV_DIMENSION_TEXTURECUBEARRAY:
            return PART(TEXTURE_CUBEARRAY, LEVELS(TextureCubeArray), desc->TextureCubeArray.First2DArrayFace,
                    cubes > REST / 6 ? REST : cubes * 6);
            SHARED_CASES(D3D12_SRV_DIMENSION, LEVELS);
    }
}

static struct texture_part uav_part(const D3D12_UNORDERED_ACCESS_VIEW_DESC *desc)
{
    switch (desc->ViewDimension)
    {
        case D3D12_UAV_DIMENSION_TEXTURE3D:
            return SLICES;
            SHARED_CASES(D3D12_UAV_DIMENSION, LEVEL);
    }
}

static struct texture_part rtv_part(const D3D12_RENDER_TARGET_VIEW_DESC *desc)
{
    switch (desc->ViewDimension)
    {
        case D3D12_RTV_DIMENSION_TEXTURE3D:
            return SLICES;
            SHARED_CASES(D3D12_RTV_DIMENSION, LEVEL);
    }
}

static struct texture_part dsv_part(const D3D12_DEPTH_STENCIL_VIEW_DESC *desc)
{
    switch (desc->ViewDimension)
    {
        SHARED_CASES(D3D12_DSV_DIMENSION, LEVEL);
    }
}

/* What a view without a description sees. */
static struct texture_part default_part(const struct watched_resource *texture, UINT level_count)
{
    const D3D12_RESOURCE_DESC1 *desc = &runtime_resource(texture)->desc;
    struct texture_part part = PART(TEXTURE_3D, 0, level_count, 0, REST);
    bool is_array = desc->DepthOrArraySize > 1;

    if (desc->Dimension == D3D12_RESOURCE_DIMENSION_TEXTURE1D)
        part.dimension = is_array ? DIMENSION(TEXTURE_1DARRAY) : DIMENSION(TEXTURE_1D);
    else if (desc->SampleDesc.Count > 1)
        part.dimension = is_array ? DIMENSION(TEXTURE_2DMSARRAY) : DIMENSION(TEXTURE_2DMS);
    else if (desc->Dimension == D3D12_RESOURCE_DIMENSION_TEXTURE2D)
        part.dimension = is_array ? DIMENSION(TEXTURE_2DARRAY) : DIMENSION(TEXTURE_2D);
    return part;
}

/* Cuts "*count" to what there is, and returns whether anything is left. */
static bool fit(struct call *call, enum rule rule, const struct view *view, const char *things, UINT first, UINT *count,
        UINT total)
{
    UINT room = total - MIN(first, total);

    if (!room || !*count || (*count != REST && *count > room))
        report(call, rule, "The view has %u %s from %u, but %s has %u.", *count == REST ? MAX(room, 1) : *count, things,
                first, NAME(view->resource), total);
    return (*count = MIN(*count, room));
}

/* The planes of a texture have formats of different families. */
static uint16_t plane_of_view(const struct resource *texture, DXGI_FORMAT view_format)
{
    const struct format *format = format_get(texture->object.device, view_format);

    if (texture->planes[1])
        return format && format->family == texture->planes[1]->format->family;
    return texture->format->plane_count > 1
            && (view_format == DXGI_FORMAT_X24_TYPELESS_G8_UINT || view_format == DXGI_FORMAT_X32_TYPELESS_G8X24_UINT);
}

static struct view view_texture(struct call *call, enum rule rule, struct view view, struct texture_part part)
{
    const struct resource *texture = runtime_resource(view.resource);
    bool is_3d = texture->desc.Dimension == D3D12_RESOURCE_DIMENSION_TEXTURE3D;
    const struct view null = {.type = view.type, .format = view.format};

    if (view.resource->is_buffer || !part.dimension
            || !fit(call, rule, &view, "mip levels", part.first_level, &part.level_count, texture->desc.MipLevels)
            || !fit(call, rule, &view, "slices", part.first_layer, &part.layer_count,
                    is_3d ? resource_mip_extent(texture, part.first_level).depth : texture->desc.DepthOrArraySize))
        return null;

    if (!view.format)
        view.format = texture->desc.Format;
    view.dimension = part.dimension;
    view.range = (struct subresources){part.first_level, part.level_count, is_3d ? 0 : part.first_layer,
            is_3d ? 1 : part.layer_count, plane_of_view(texture, view.format),
            view.type == VIEW_DSV ? view.resource->all.plane_count : 1};
    return view;
}

static struct view view_buffer(
        struct call *call, enum rule rule, struct view view, uint64_t first, UINT count, UINT structure_size)
{
    const struct format *format = format_get(call->layer->device, view.format);
    uint64_t stride = format ? format->block_bytes : structure_size;
    uint64_t total = stride ? runtime_resource(view.resource)->desc.Width / stride : UINT64_MAX;

    if (!view.resource->is_buffer)
        return (struct view){.type = view.type};
    if (first > total || count > total - first)
        report(call, rule, "The view has %u elements of %u bytes from %" PRIu64 ", but %s has room for %" PRIu64 ".",
                count, (unsigned int)stride, first, NAME(view.resource), total);
    view.dimension = DIMENSION(BUFFER);
    view.range = view.resource->all;
    return view;
}

bool view_from_cbv(struct call *call, const D3D12_CONSTANT_BUFFER_VIEW_DESC *desc, struct view *view)
{
    const UINT alignment = D3D12_CONSTANT_BUFFER_DATA_PLACEMENT_ALIGNMENT;
    struct watched_resource *buffer;

    *view = (struct view){.type = VIEW_CBV, .dimension = DIMENSION(BUFFER), .range = {0, 1, 0, 1, 0, 1}};
    if (!desc || !desc->BufferLocation)
        return true;
    if (desc->SizeInBytes % alignment)
        REPORT(call, CREATE_CONSTANT_BUFFER_VIEW_INVALID_DESC, "SizeInBytes, %u, must be a multiple of %u.",
                desc->SizeInBytes, alignment);
    /* A buffer's memory reaches to the next multiple of the alignment. */
    if (!find_buffer(call, RULE_CREATE_CONSTANT_BUFFER_VIEW_INVALID_RESOURCE, "the view", desc->BufferLocation,
                desc->SizeInBytes, &buffer)
            && (!buffer
                    || desc->BufferLocation - buffer->address + desc->SizeInBytes
                            > align_up(runtime_resource(buffer)->desc.Width, alignment)))
        return false;
    view->resource = buffer;
    return true;
}

#define START_VIEW(view_type) \
    ((struct view){find_resource(call, resource), .type = (view_type), .format = desc ? desc->Format : 0})
#define BUFFER_ELEMENTS desc->Buffer.FirstElement, desc->Buffer.NumElements, desc->Buffer.StructureByteStride

struct view view_from_srv(struct call *call, ID3D12Resource *resource, const D3D12_SHADER_RESOURCE_VIEW_DESC *desc)
{
    const enum rule rule = RULE_CREATESHADERRESOURCEVIEW_INVALIDDIMENSIONS;
    const struct view view = START_VIEW(VIEW_SRV);

    if (!view.resource)
        return view;
    if (desc && desc->ViewDimension == D3D12_SRV_DIMENSION_BUFFER)
        return view_buffer(call, rule, view, BUFFER_ELEMENTS);
    return view_texture(call, rule, view, desc ? srv_part(desc) : default_part(view.resource, REST));
}

struct view view_from_uav(struct call *call, ID3D12Resource *resource, ID3D12Resource *counter,
        const D3D12_UNORDERED_ACCESS_VIEW_DESC *desc)
{
    const enum rule rule = RULE_CREATEUNORDEREDACCESSVIEW_INVALIDDIMENSIONS;
    struct view view = START_VIEW(VIEW_UAV);

    if (!view.resource)
        return view;
    if (!(runtime_resource(view.resource)->desc.Flags & D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS))
        REPORT(call, CREATEUNORDEREDACCESSVIEW_INVALIDRESOURCE, "The Flags of %s lack ALLOW_UNORDERED_ACCESS.",
                NAME(view.resource));
    if (!desc || desc->ViewDimension != D3D12_UAV_DIMENSION_BUFFER)
        return view_texture(call, rule, view, desc ? uav_part(desc) : default_part(view.resource, 1));

    view = view_buffer(call, rule, view, BUFFER_ELEMENTS);
    if (view.resource && counter != resource)
        view.counter = find_resource(call, counter);
    return view;
}

struct view view_from_rtv(struct call *call, ID3D12Resource *resource, const D3D12_RENDER_TARGET_VIEW_DESC *desc)
{
    const struct view view = START_VIEW(VIEW_RTV);

    if (!view.resource)
        return view;
    return view_texture(call, RULE_CREATERENDERTARGETVIEW_INVALIDDIMENSIONS, view,
            desc ? rtv_part(desc) : default_part(view.resource, 1));
}

struct view view_from_dsv(struct call *call, ID3D12Resource *resource, const D3D12_DEPTH_STENCIL_VIEW_DESC *desc)
{
    struct view view = START_VIEW(VIEW_DSV);

    if (!view.resource)
        return view;
    view.read_only_planes = desc ? desc->Flags : 0;
    return view_texture(call, RULE_CREATEDEPTHSTENCILVIEW_INVALIDDIMENSIONS, view,
            desc ? dsv_part(desc) : default_part(view.resource, 1));
}
