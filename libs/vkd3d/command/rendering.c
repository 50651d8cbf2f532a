/* Begins and ends render passes, and folds clears into them. */

#include "command/list.h"

void framebuffer_init_single(struct framebuffer *framebuffer, const struct target_descriptor *target)
{
    bool is_depth = format_is_depth_stencil(target->format);

    *framebuffer = (struct framebuffer){
            .color_count = is_depth ? 0 : 1,
            .extent = {target->width, target->height},
            .layer_count = target->layer_count,
            .sample_count = target->sample_count,
    };
    framebuffer->targets[is_depth ? DEPTH_TARGET : 0] = *target;
}

bool framebuffer_equal(const struct framebuffer *a, const struct framebuffer *b)
{
    for (unsigned int i = 0; i < TARGET_COUNT; ++i)
    {
        if (a->targets[i].vk_view != b->targets[i].vk_view)
            return false;
    }
    return a->color_count == b->color_count && a->sample_count == b->sample_count && a->extent.width == b->extent.width
            && a->extent.height == b->extent.height
            && a->targets[DEPTH_TARGET].read_only_aspects == b->targets[DEPTH_TARGET].read_only_aspects;
}

int framebuffer_find_clear(const struct framebuffer *framebuffer, const struct clear *clear)
{
    if (framebuffer->extent.width != clear->target.width || framebuffer->extent.height != clear->target.height
            || framebuffer->layer_count != clear->target.layer_count)
        return -1;

    for (unsigned int i = 0; i < TARGET_COUNT; ++i)
    {
        if (framebuffer->targets[i].vk_view == clear->target.vk_view)
            return framebuffer->targets[i].read_only_aspects & clear->aspects ? -1 : (int)i;
    }
    return -1;
}

static VkRenderingAttachmentInfo describe_attachment(
        const struct target_descriptor *target, VkImageAspectFlags aspect, const struct clear *clears, uint32_t count)
{
    VkRenderingAttachmentInfo info = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO};

    if (!target->vk_view || !(target->resource->format->aspects & aspect))
        return info;

    info.imageView = target->vk_view;
    info.imageLayout = resource_state_layout(target->resource, target_state(target->format));
    info.loadOp = VK_ATTACHMENT_LOAD_OP_LOAD;
    info.storeOp = target->read_only_aspects & aspect ? VK_ATTACHMENT_STORE_OP_NONE : VK_ATTACHMENT_STORE_OP_STORE;
    for (uint32_t i = 0; i < count; ++i)
    {
        if (clears[i].target.vk_view == target->vk_view && (clears[i].aspects & aspect))
        {
            info.loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR;
            info.clearValue = clears[i].value;
        }
    }
    return info;
}

/* The rate attachment may be NULL. */
static void begin_pass(struct command_list *list, const struct framebuffer *framebuffer, const struct clear *clears,
        uint32_t count, const VkRenderingFragmentShadingRateAttachmentInfoKHR *rates)
{
    const struct target_descriptor *depth_target = &framebuffer->targets[DEPTH_TARGET];
    VkRenderingAttachmentInfo colors[COLOR_TARGET_COUNT], depth, stencil;
    const VkRenderingInfo info = {
            .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
            .pNext = rates,
            .renderArea.extent = framebuffer->extent,
            .layerCount = framebuffer->layer_count,
            .colorAttachmentCount = device_color_attachment_count(list->object.device, framebuffer->color_count),
            .pColorAttachments = colors,
            .pDepthAttachment = &depth,
            .pStencilAttachment = &stencil,
    };
    struct region regions[TARGET_COUNT];
    size_t region_count = 0;

    for (uint32_t i = 0; i < info.colorAttachmentCount; ++i)
        colors[i] = describe_attachment(&framebuffer->targets[i], VK_IMAGE_ASPECT_COLOR_BIT, clears, count);
    depth = describe_attachment(depth_target, VK_IMAGE_ASPECT_DEPTH_BIT, clears, count);
    stencil = describe_attachment(depth_target, VK_IMAGE_ASPECT_STENCIL_BIT, clears, count);

    for (unsigned int i = 0; i < TARGET_COUNT; ++i)
    {
        if (!framebuffer->targets[i].vk_view)
            continue;
        command_list_use_image(list, framebuffer->targets[i].resource);
        regions[region_count++] = region_of_image(framebuffer->targets[i].resource);
    }
    barrier_track_writes(list, WRITE_ATTACHMENT, regions, region_count);
    barrier_flush(list);

    list->vk->CmdBeginRendering(list->vk_buffer, &info);
}

static void record_clear_pass(struct command_list *list, const struct clear *clear)
{
    struct framebuffer framebuffer;

    framebuffer_init_single(&framebuffer, &clear->target);
    begin_pass(list, &framebuffer, clear, 1, NULL);
    list->vk->CmdEndRendering(list->vk_buffer);
}

void rendering_begin(struct command_list *list, const struct framebuffer *framebuffer)
{
    struct rendering *rendering = &list->rendering;
    struct clear *clears = rendering->deferred_clears;
    VkRenderingFragmentShadingRateAttachmentInfoKHR rates;
    bool has_rates = list->shading_rate.image && shading_rate_attach(list, framebuffer, &rates);
    uint32_t folded_count = 0;

    for (uint32_t i = 0; i < rendering->deferred_clear_count; ++i)
    {
        if (framebuffer_find_clear(framebuffer, &clears[i]) >= 0)
            clears[folded_count++] = clears[i];
        else
            record_clear_pass(list, &clears[i]);
    }
    rendering->deferred_clear_count = 0;

    barrier_settle_writes(list, WRITE_UAV_CLEAR);
    begin_pass(list, framebuffer, clears, folded_count, has_rates ? &rates : NULL);
    rendering->framebuffer = *framebuffer;
    rendering->active = true;
}

void rendering_end(struct command_list *list)
{
    queries_pause(list);
    if (!list->rendering.active)
        return;

    stream_output_pause(list);
    predication_pause(list);
    list->vk->CmdEndRendering(list->vk_buffer);
    list->rendering.active = false;
    list->dirty |= DIRTY_TARGETS;
    /* Outside the pass the program may write the indices that the copy was made from. */
    if (list->graphics.indices_are_widened)
        list->dirty |= DIRTY_INDEX_BUFFER;
}

void rendering_leave(struct command_list *list)
{
    struct rendering *rendering = &list->rendering;

    if (!rendering->active && !rendering->deferred_clear_count)
        return;
    rendering_end(list);
    for (uint32_t i = 0; i < rendering->deferred_clear_count; ++i)
        record_clear_pass(list, &rendering->deferred_clears[i]);
    rendering->deferred_clear_count = 0;
}

/* Joins a clear to an earlier one of the same view. */
static void merge_clear(struct clear *earlier, const struct clear *clear)
{
    if (clear->aspects & VK_IMAGE_ASPECT_COLOR_BIT)
        earlier->value.color = clear->value.color;
    if (clear->aspects & VK_IMAGE_ASPECT_DEPTH_BIT)
        earlier->value.depthStencil.depth = clear->value.depthStencil.depth;
    if (clear->aspects & VK_IMAGE_ASPECT_STENCIL_BIT)
        earlier->value.depthStencil.stencil = clear->value.depthStencil.stencil;
    earlier->aspects |= clear->aspects;
}

void rendering_defer_clear(struct command_list *list, const struct clear *clear)
{
    struct rendering *rendering = &list->rendering;

    rendering_end(list);
    for (uint32_t i = 0; i < rendering->deferred_clear_count; ++i)
    {
        struct clear *earlier = &rendering->deferred_clears[i];

        if (earlier->target.vk_view == clear->target.vk_view)
        {
            merge_clear(earlier, clear);
            return;
        }
        if (earlier->target.resource == clear->target.resource)
            rendering_leave(list);
    }

    if (rendering->deferred_clear_count == ARRAY_SIZE(rendering->deferred_clears))
        rendering_leave(list);
    rendering->deferred_clears[rendering->deferred_clear_count++] = *clear;
}

void rendering_begin_internal(struct command_list *list, const VkRenderingAttachmentInfo *attachment,
        VkImageAspectFlags aspect, VkRect2D area)
{
    static const VkRenderingAttachmentInfo unused = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO};
    bool is_color = aspect == VK_IMAGE_ASPECT_COLOR_BIT;
    const VkRenderingInfo info = {
            .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
            .renderArea = area,
            .layerCount = 1,
            .colorAttachmentCount = device_color_attachment_count(list->object.device, is_color),
            .pColorAttachments = is_color ? attachment : &unused,
            .pDepthAttachment = aspect == VK_IMAGE_ASPECT_DEPTH_BIT ? attachment : NULL,
            .pStencilAttachment = aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? attachment : NULL,
    };

    queries_pause(list);
    barrier_everything(list);
    list->vk->CmdBeginRendering(list->vk_buffer, &info);
}

void rendering_end_internal(struct command_list *list)
{
    list->vk->CmdEndRendering(list->vk_buffer);
    barrier_everything(list);
}
