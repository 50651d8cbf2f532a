/* Barriers: those that the program asks for, and those that Direct3D implies and Vulkan doesn't. All are gathered
 * into one batch, which is recorded ahead of the next command that does any work. */
#pragma once

#include "command/states.h"

struct command_list;

#define BATCH_IMAGE_LIMIT 16
#define TRACKED_WRITE_LIMIT 48

struct barrier_batch
{
    struct access_scope before, after; /* Empty if nothing is batched. */
    VkImageMemoryBarrier2 images[BATCH_IMAGE_LIMIT];
    uint32_t image_count;
};

/* Direct3D orders the writes of each of these kinds among themselves, with no barrier from the program. */
enum write_kind
{
    WRITE_ATTACHMENT,
    WRITE_TRANSFER,
    WRITE_UAV_CLEAR, /* Ordered before later shaders too, which programs rely on. */
    WRITE_KIND_COUNT,
};

/* Bytes of a Vulkan buffer, or the same box in a run of an image's subresources. */
struct region
{
    uint64_t handle;
    uint64_t start, end;
    D3D12_BOX box;
};

/* The writes of one kind since the last barrier between such writes. */
struct write_tracker
{
    struct region regions[TRACKED_WRITE_LIMIT];
    uint32_t count;
};

struct region region_of_slice(struct buffer_slice slice);
struct region region_of_image(const struct resource *resource);

void barrier_add(struct command_list *list, struct access_scope before, struct access_scope after);
/* The transition takes the batch's scopes, which the caller widens with barrier_add() afterwards. */
void barrier_add_transition(struct command_list *list, const struct resource *resource,
        const VkImageSubresourceRange *range, VkImageLayout before, VkImageLayout after);
/* Rendering must have ended. */
void barrier_flush(struct command_list *list);
/* Adds a barrier between all earlier and all later work, and flushes. */
void barrier_everything(struct command_list *list);

/* Adds a barrier if a tracked write overlaps one of the regions. */
void barrier_await_writes(struct command_list *list, enum write_kind kind, const struct region *regions, size_t count);
/* Does the same, and then tracks the regions as written. */
void barrier_track_writes(struct command_list *list, enum write_kind kind, const struct region *regions, size_t count);
/* Adds a barrier if any write is tracked. */
void barrier_settle_writes(struct command_list *list, enum write_kind kind);

void command_list_resource_barriers(struct command_list *list, UINT count, const D3D12_RESOURCE_BARRIER *barriers);
void command_list_enhanced_barriers(struct command_list *list, UINT32 group_count, const D3D12_BARRIER_GROUP *groups);
