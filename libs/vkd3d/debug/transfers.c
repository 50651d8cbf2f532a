/* Checks copies, resolves, clears and barriers. What else is wrong with one, the runtime finds. */

#include "debug/list.h"

#include <inttypes.h>

static void check_buffer_range(
        struct call *call, enum rule rule, const char *role, ID3D12Resource *buffer, uint64_t offset, uint64_t size)
{
    const struct watched_resource *record = find_resource(call, buffer);
    uint64_t width = record ? runtime_resource(record)->desc.Width : 0;

    if (record && record->is_buffer && (offset > width || size > width - offset))
        report(call, rule, "The %" PRIu64 " bytes from offset %" PRIu64 " pass the end of %s, %s, at %" PRIu64 ".",
                size, offset, role, NAME(record), width);
}

/* What has no layout may be copied within itself, and then is in one state for both ends. */
static void use_ends(struct call *call, ID3D12Resource *destination, UINT destination_subresource,
        ID3D12Resource *source, UINT source_subresource)
{
    list_use_subresource(call, destination, destination_subresource, STATE(COPY_DEST), "the destination");
    if (source != destination || source_subresource != destination_subresource)
        list_use_subresource(call, source, source_subresource, STATE(COPY_SOURCE), "the source");
}

void check_copy_buffer(struct call *call, ID3D12Resource *destination, UINT64 destination_offset,
        ID3D12Resource *source, UINT64 source_offset, UINT64 size)
{
    check_buffer_range(
            call, RULE_COPYBUFFERREGION_DSTRANGEOUTOFBOUNDS, "the destination", destination, destination_offset, size);
    check_buffer_range(call, RULE_COPYBUFFERREGION_SRCRANGEOUTOFBOUNDS, "the source", source, source_offset, size);
    use_ends(call, destination, 0, source, 0);
}

/* One end of a copy. */
struct copy_end
{
    const struct watched_resource *resource;
    UINT subresource;
    const struct format *format;
    uint64_t blocks[3];
};

static void count_blocks(const struct format *format, uint64_t width, uint64_t height, uint64_t depth, uint64_t *blocks)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a report is false. */
    blocks[0] = divide_up(width, format->block_width);
    blocks[1] = divide_up(height, format->block_height);
    blocks[2] = depth;
}

static bool read_copy_end(struct call *call, const D3D12_TEXTURE_COPY_LOCATION *location, enum rule subresource_rule,
        enum rule footprint_rule, const char *role, struct copy_end *end)
{
    const D3D12_SUBRESOURCE_FOOTPRINT *footprint = &location->PlacedFootprint.Footprint;
    struct resource *texture;
    VkExtent3D extent;

    *end = (struct copy_end){.resource = find_resource(call, location->pResource)};
    if (!end->resource || end->resource->is_buffer != (location->Type == D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT))
        return false;

    if (end->resource->is_buffer)
    {
        if (!(end->format = format_get(call->layer->device, footprint->Format)))
            return false;
        count_blocks(end->format, footprint->Width, footprint->Height, footprint->Depth, end->blocks);
        /* A plane of depth or stencil may be named by the format of both, so its last row's size is unknown here. */
        if (end->blocks[1] && end->blocks[2])
            check_buffer_range(call, footprint_rule, role, location->pResource, location->PlacedFootprint.Offset,
                    (end->blocks[1] * end->blocks[2] - 1) * footprint->RowPitch
                            + end->blocks[0] * (end->format->plane_count > 1 ? 1 : end->format->block_bytes));
        return true;
    }

    texture = resource_from(location->pResource);
    if ((end->subresource = location->SubresourceIndex) >= subresource_count(end->resource->all))
        return report(call, subresource_rule, "The SubresourceIndex of %s is %u, but %s has %u.", role,
                end->subresource, NAME(end->resource), (unsigned int)subresource_count(end->resource->all));
    extent = resource_subresource_extent(texture, end->subresource);
    count_blocks(end->format = texture->format, extent.width, extent.height, extent.depth, end->blocks);
    return true;
}

static bool check_region(struct call *call, enum rule rule, const char *role, const struct copy_end *end, UINT x,
        UINT y, UINT z, const uint64_t size[3])
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a report is false. */
    uint64_t width = end->format->block_width, height = end->format->block_height;

    return (x / width + size[0] <= end->blocks[0] && y / height + size[1] <= end->blocks[1]
                   && z + size[2] <= end->blocks[2])
            || report(call, rule,
                    "The region ends at (%" PRIu64 ", %" PRIu64 ", %" PRIu64
                    "), outside %s, %s, which ends at (%" PRIu64 ", %" PRIu64 ", %" PRIu64 ").",
                    x + size[0] * width, y + size[1] * height, z + size[2], role, NAME(end->resource),
                    end->blocks[0] * width, end->blocks[1] * height, end->blocks[2]);
}

void check_copy_texture(struct call *call, const D3D12_TEXTURE_COPY_LOCATION *destination, UINT x, UINT y, UINT z,
        const D3D12_TEXTURE_COPY_LOCATION *source, const D3D12_BOX *box)
{
    struct copy_end to, from;
    uint64_t size[3];

    if (box && box_is_empty(box))
    {
        REPORT(call, COPYTEXTUREREGION_EMPTYBOX, "The box is empty, so nothing is copied.");
        return;
    }
    list_use(call, &resource_kind, destination->pResource);
    list_use(call, &resource_kind, source->pResource);
    if (!read_copy_end(call, destination, RULE_COPYTEXTUREREGION_INVALIDDSTSUBRESOURCE,
                RULE_COPYTEXTUREREGION_INVALIDDSTPLACEMENT, "the destination", &to)
            || !read_copy_end(call, source, RULE_COPYTEXTUREREGION_INVALIDSRCSUBRESOURCE,
                    RULE_COPYTEXTUREREGION_INVALIDSRCPLACEMENT, "the source", &from))
        return;

    if (box)
        count_blocks(from.format, box->right - box->left, box->bottom - box->top, box->back - box->front, size);
    if (!box
            || check_region(call, RULE_COPYTEXTUREREGION_SRCREGIONOUTOFBOUNDS, "the source", &from, box->left, box->top,
                    box->front, size))
        check_region(call, RULE_COPYTEXTUREREGION_DSTREGIONOUTOFBOUNDS, "the destination", &to, x, y, z,
                box ? size : from.blocks);
    use_ends(call, destination->pResource, to.subresource, source->pResource, from.subresource);
}

void check_copy_resource(struct call *call, ID3D12Resource *destination, ID3D12Resource *source)
{
    use_ends(call, destination, ALL_SUBRESOURCES, source, ALL_SUBRESOURCES);
}

/* The tiles may run on into other subresources, which are not worked out. */
void check_copy_tiles(struct call *call, ID3D12Resource *tiled, const D3D12_TILED_RESOURCE_COORDINATE *start,
        ID3D12Resource *buffer, D3D12_TILE_COPY_FLAGS flags)
{
    UINT first = start ? start->Subresource : 0;

    if (flags & D3D12_TILE_COPY_FLAG_LINEAR_BUFFER_TO_SWIZZLED_TILED_RESOURCE)
        use_ends(call, tiled, first, buffer, 0);
    else
        use_ends(call, buffer, 0, tiled, first);
}

/* A texture is decompressed into itself in the source's state. */
void check_resolve(struct call *call, ID3D12Resource *destination, UINT destination_subresource, ID3D12Resource *source,
        UINT source_subresource)
{
    if (source != destination || source_subresource != destination_subresource)
        list_use_subresource(call, destination, destination_subresource, STATE(RESOLVE_DEST), "the destination");
    list_use_subresource(call, source, source_subresource, STATE(RESOLVE_SOURCE), "the source");
}

void check_clear(struct call *call, D3D12_CPU_DESCRIPTOR_HANDLE handle, enum view_type type, D3D12_CLEAR_FLAGS planes)
{
    static const char role[] = "the view to clear";
    const struct view *found = find_view(call, role, handle.ptr, type);
    struct view view;

    if (!found || !found->resource)
        return;
    view = *found;
    if (type != VIEW_DSV)
    {
        list_use_view(call, &view, type == VIEW_RTV ? STATE(RENDER_TARGET) : STATE(UNORDERED_ACCESS), role);
        return;
    }

    recording_use(call, list_of(call)->recording, view.resource);
    view.range.plane_count = 1;
    for (; view.range.first_plane < found->range.plane_count; ++view.range.first_plane)
    {
        if (planes >> view.range.first_plane & 1)
            list_use_view(call, &view, STATE(DEPTH_WRITE), role);
    }
}

static void check_transition(struct call *call, const D3D12_RESOURCE_TRANSITION_BARRIER *transition)
{
    static const struct
    {
        D3D12_RESOURCE_STATES states;
        D3D12_RESOURCE_FLAGS flag;
        const char *flag_name;
    } needs[] = {
            {STATE(RENDER_TARGET), D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET, "ALLOW_RENDER_TARGET"},
            {STATE(DEPTH_WRITE) | STATE(DEPTH_READ), D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL, "ALLOW_DEPTH_STENCIL"},
            {STATE(UNORDERED_ACCESS), D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS, "ALLOW_UNORDERED_ACCESS"},
    };
    const struct watched_resource *resource = find_resource(call, transition->pResource);

    if (transition->StateBefore == transition->StateAfter)
        REPORT(call, RESOURCE_BARRIER_MATCHING_STATES, "StateBefore and StateAfter of %s are the same.",
                NAME(resource));
    for (size_t i = 0; i < ARRAY_SIZE(needs); ++i)
    {
        if ((transition->StateAfter & needs[i].states) && !(runtime_resource(resource)->desc.Flags & needs[i].flag))
            REPORT(call, RESOURCE_BARRIER_MISSING_BIND_FLAGS, "StateAfter needs the flag %s, which %s lacks.",
                    needs[i].flag_name, NAME(resource));
    }
}

void check_barriers(struct call *call, UINT count, const D3D12_RESOURCE_BARRIER *barriers)
{
    for (UINT i = 0; i < count; ++i)
    {
        const D3D12_RESOURCE_TRANSITION_BARRIER *transition = &barriers[i].Transition;
        struct watched_resource *resource;

        if (barriers[i].Type != D3D12_RESOURCE_BARRIER_TYPE_TRANSITION
                || !(resource = list_use(call, &resource_kind, transition->pResource)))
            continue;
        check_transition(call, transition);
        recording_add_event(call, list_of(call)->recording,
                (struct event){EVENT_TRANSITION, resource, subresources_at(resource, transition->Subresource),
                        transition->StateBefore, transition->StateAfter,
                        .begins_split = barriers[i].Flags & D3D12_RESOURCE_BARRIER_FLAG_BEGIN_ONLY,
                        .ends_split = barriers[i].Flags & D3D12_RESOURCE_BARRIER_FLAG_END_ONLY});
    }
}

/* It is empty if the texture lacks any of it. */
static struct subresources read_range(const struct watched_resource *texture, const D3D12_BARRIER_SUBRESOURCE_RANGE *in)
{
    UINT layer_count = MAX(in->NumArraySlices, 1);

    if (!in->NumMipLevels)
        return subresources_at(texture, in->IndexOrFirstMipLevel);
    if ((uint64_t)in->IndexOrFirstMipLevel + in->NumMipLevels > texture->all.level_count
            || (uint64_t)in->FirstArraySlice + layer_count > texture->all.layer_count
            || (uint64_t)in->FirstPlane + in->NumPlanes > texture->all.plane_count)
        return (struct subresources){0};
    return (struct subresources){in->IndexOrFirstMipLevel, in->NumMipLevels, in->FirstArraySlice, layer_count,
            in->FirstPlane, in->NumPlanes};
}

/* Buffer and texture barriers have these members alike. */
#define ACCESS_EVENT(barrier) \
    ((struct event){EVENT_ACCESS, list_use(call, &resource_kind, (barrier)->pResource), \
            .before = (barrier)->AccessBefore, .after = (barrier)->AccessAfter, \
            .begins_split = (barrier)->SyncAfter == D3D12_BARRIER_SYNC_SPLIT, \
            .ends_split = (barrier)->SyncBefore == D3D12_BARRIER_SYNC_SPLIT})

static void check_texture_barrier(struct call *call, const D3D12_TEXTURE_BARRIER *barrier)
{
    struct event event = ACCESS_EVENT(barrier);

    if (!event.resource)
        return;
    event.range = read_range(event.resource, &barrier->Subresources);
    if (!event.resource->is_layoutless)
    {
        /* With no layout on either side, it only orders memory. */
        if (barrier->LayoutBefore == D3D12_BARRIER_LAYOUT_UNDEFINED && barrier->LayoutAfter == barrier->LayoutBefore)
            return;
        event.kind = EVENT_LAYOUT;
        event.before = barrier->LayoutBefore;
        event.after = barrier->LayoutAfter;
    }
    recording_add_event(call, list_of(call)->recording, event);
}

static void check_buffer_barrier(struct call *call, const D3D12_BUFFER_BARRIER *barrier)
{
    struct event event = ACCESS_EVENT(barrier);

    if (!event.resource || !event.resource->is_buffer)
        return;
    event.range = event.resource->all;
    recording_add_event(call, list_of(call)->recording, event);
}

void check_enhanced_barriers(struct call *call, UINT count, const D3D12_BARRIER_GROUP *groups)
{
    for (UINT group = 0; group < count; ++group)
    {
        for (UINT i = 0; i < groups[group].NumBarriers; ++i)
        {
            if (groups[group].Type == D3D12_BARRIER_TYPE_TEXTURE)
                check_texture_barrier(call, &groups[group].pTextureBarriers[i]);
            else if (groups[group].Type == D3D12_BARRIER_TYPE_BUFFER)
                check_buffer_barrier(call, &groups[group].pBufferBarriers[i]);
            else
                recording_add_event(call, list_of(call)->recording, (struct event){.kind = EVENT_GLOBAL_BARRIER});
        }
    }
}
