/* The checked methods of queues and fences. Each queue has a lane of steps. They are played in the order that the GPU
 * must take, which a wait for a later signal makes differ from that of the calls. They are retired when a fence of the
 * layer's own, signalled after each submission, has passed them. */

#include "debug/queue.h"
#include "debug/debug.h"
#include "debug/submission.h"
#include "queue/queue.h"
#include "queue/scheduler.h"

#include <stdio.h>

struct watched_fence
{
    struct watched watched;
    uint64_t promised; /* The value of the last signal that was played. */
};

enum step_kind
{
    STEP_EXECUTE,
    STEP_SIGNAL,
    STEP_WAIT,
};

struct step
{
    struct step *next;
    enum step_kind kind;
    uint64_t serial; /* The value of the lane's fence by which the step is over. */
    struct watched_fence *fence; /* Held. */
    uint64_t value;
    struct submission submission;
};

/* It lasts as long as the device, and serves another queue once its own has gone. */
struct lane
{
    struct lane *next;
    struct fence *fence; /* Held internally. */
    struct mutex submission_lock; /* Keeps a submission and its signal together. It is taken before the layer's. */

    struct watched *queue; /* Held. */
    D3D12_COMMAND_LIST_TYPE type;
    uint64_t last_serial;
    struct step *steps, **steps_end, *unplayed;
    struct submission last_retired;
};

struct watched_queue
{
    struct watched watched;
    struct lane *lane;
};

static bool is_ready(const struct step *step)
{
    const struct watched_fence *fence = step->fence;

    return step->kind != STEP_WAIT || fence->watched.is_released || fence->promised >= step->value
            || ((const struct fence *)fence->watched.object)->value >= step->value;
}

static void play_next(struct call *call, struct lane *lane)
{
    const struct step *step = lane->unplayed;

    lane->unplayed = step->next;
    if (step->kind == STEP_SIGNAL)
        step->fence->promised = step->value;
    else if (step->submission.events.count)
        states_play(call, step->submission.events.items, step->submission.events.count, lane->type);
}

/* The step must have been played. */
static void retire_first(struct lane *lane)
{
    struct step *step = lane->steps;

    if (!(lane->steps = step->next))
        lane->steps_end = &lane->steps;
    watched_drop(step->fence);
    submission_land(&step->submission);

    /* A lost device may pass its fences without having done the work. */
    if (step->submission.recordings.count && !lane->last_retired.was_cut_short)
    {
        submission_cleanup(&lane->last_retired);
        lane->last_retired = step->submission;
    }
    else
    {
        submission_cleanup(&step->submission);
    }
    free(step);
}

static void play_lanes(struct call *call)
{
    for (bool has_moved = true; has_moved;)
    {
        has_moved = false;
        for (struct lane *lane = call->layer->lanes; lane; lane = lane->next)
        {
            for (; lane->unplayed && is_ready(lane->unplayed); has_moved = true)
                play_next(call, lane);
            while (lane->steps != lane->unplayed && lane->steps->kind != STEP_EXECUTE)
                retire_first(lane);
        }
    }
}

/* The layer doesn't see every signal, so the GPU may be ahead of what was played. */
static void retire_up_to(struct debug_layer *layer, struct lane *lane, uint64_t serial)
{
    struct call call = {layer, lane->queue, .method = "ExecuteCommandLists"};

    while (lane->steps && lane->steps->serial <= serial)
    {
        if (lane->steps == lane->unplayed)
            play_next(&call, lane);
        retire_first(lane);
    }
}

void lanes_retire(struct debug_layer *layer)
{
    for (struct lane *lane = layer->lanes; lane; lane = lane->next)
    {
        uint64_t serial = scheduler_read(lane->fence);

        layer_lock(layer);
        /* A removed device's fences pass everything, and its report needs the steps. */
        if (serial != UINT64_MAX || layer->has_reported_removal)
            retire_up_to(layer, lane, serial);
        layer_unlock(layer);
    }
}

bool lanes_are_played(const struct debug_layer *layer)
{
    for (const struct lane *lane = layer->lanes; lane; lane = lane->next)
    {
        if (lane->unplayed)
            return false;
    }
    return true;
}

void lanes_destroy(struct debug_layer *layer)
{
    struct lane *lanes = layer->lanes;

    layer_lock(layer);
    layer->lanes = NULL;
    for (struct lane *lane = lanes; lane; lane = lane->next)
    {
        while (lane->steps)
            retire_first(lane);
        submission_cleanup(&lane->last_retired);
        watched_drop(lane->queue);
    }
    layer_unlock(layer);

    for (struct lane *next; lanes; lanes = next)
    {
        next = lanes->next;
        object_drop(&lanes->fence->object);
        mutex_destroy(&lanes->submission_lock);
        free(lanes);
    }
}

/* Its fence must not hold the device. */
static struct lane *lane_create(struct device *device)
{
    struct lane *lane = calloc(1, sizeof(*lane));

    if (!lane || FAILED(fence_create(device, 0, 0, &IID_ID3D12Fence, (void **)&lane->fence)))
    {
        free(lane);
        return NULL;
    }
    object_make_internal(&lane->fence->object);
    mutex_init(&lane->submission_lock);
    lane->steps_end = &lane->steps;
    return lane;
}

static struct lane *claim_lane(struct watched_queue *queue)
{
    for (struct lane *lane = queue->watched.layer->lanes; lane && !queue->lane; lane = lane->next)
    {
        if (lane->steps || (lane->queue && !lane->queue->is_released))
            continue;
        submission_cleanup(&lane->last_retired);
        watched_drop(lane->queue);
        lane->queue = watched_hold(queue);
        lane->type = queue_type((ID3D12CommandQueue *)queue->watched.object);
        queue->lane = lane;
    }
    return queue->lane;
}

/* Returns NULL if memory runs out. No lock may be held. */
static struct lane *lane_of(ID3D12CommandQueue *iface)
{
    struct watched_queue *queue = watched_from(iface);
    struct debug_layer *layer = queue->watched.layer;
    struct lane *lane;

    layer_lock(layer);
    lane = claim_lane(queue);
    layer_unlock(layer);
    if (lane || !(lane = lane_create(layer->device)))
        return lane;

    layer_lock(layer);
    lane->fence->object.watched->is_hidden = true;
    lane->next = layer->lanes;
    layer->lanes = lane;
    lane = claim_lane(queue);
    layer_unlock(layer);
    return lane;
}

static void add_step(struct call *call, struct lane *lane, struct step *step)
{
    step->serial = step->kind == STEP_EXECUTE ? ++lane->last_serial : lane->last_serial + 1;
    *lane->steps_end = step;
    lane->steps_end = &step->next;
    if (!lane->unplayed)
        lane->unplayed = step;
    play_lanes(call);
}

static void STDMETHODCALLTYPE ExecuteCommandLists(
        ID3D12CommandQueue *iface, UINT count, ID3D12CommandList *const *lists)
{
    struct debug_layer *layer = ((struct watched *)watched_from(iface))->layer;
    ID3D12CommandList **passed = calloc((size_t)count + 1, sizeof(*passed));
    struct step *step = calloc(1, sizeof(*step));
    struct lane *lane = lane_of(iface);
    UINT passed_count = 0;
    struct call call;
    uint64_t serial;

    /* As in the runtime, work that is lost can't be reported to its caller. */
    if (!passed || !step || !lane)
    {
        device_remove(layer->device, DXGI_ERROR_DRIVER_INTERNAL_ERROR);
        free(passed);
        free(step);
        return;
    }

    lanes_retire(layer);
    mutex_lock(&lane->submission_lock);
    call_begin(&call, iface, __func__);
    step->submission.id = ++layer->submission_count;
    for (UINT i = 0; i < count; ++i)
    {
        if (submission_add(&call, &step->submission, lists[i], lane->type))
            passed[passed_count++] = lists[i];
    }
    add_step(&call, lane, step);
    serial = lane->last_serial;

    call_pass(&call);
    FIRST_VTBL(iface)->ExecuteCommandLists(iface, passed_count, passed);
    call_end(&call, RULE_EXECUTECOMMANDLISTS_FAILEDCOMMANDLIST);
    FIRST_VTBL(iface)->Signal(iface, (ID3D12Fence *)lane->fence, serial);
    mutex_unlock(&lane->submission_lock);
    free(passed);
}

static HRESULT add_fence_step(
        ID3D12CommandQueue *iface, const char *method, enum step_kind kind, ID3D12Fence *fence, UINT64 value)
{
    struct step *step = calloc(1, sizeof(*step));
    struct lane *lane = lane_of(iface);
    struct call call;

    if (!step || !lane)
    {
        free(step);
        return device_is_removed(((struct object *)iface)->device) ? DXGI_ERROR_DEVICE_REMOVED : E_OUTOFMEMORY;
    }

    call_begin(&call, iface, method);
    *step = (struct step){
            .kind = kind, .fence = watched_hold(layer_find(call.layer, &fence_kind, fence)), .value = value};
    if (step->fence)
        add_step(&call, lane, step);
    else
        free(step);
    call_pass(&call);
    return call_return(&call, RULE_FENCE_INVALIDOPERATION,
            (kind == STEP_WAIT ? FIRST_VTBL(iface)->Wait : FIRST_VTBL(iface)->Signal)(iface, fence, value));
}

static HRESULT STDMETHODCALLTYPE Signal(ID3D12CommandQueue *iface, ID3D12Fence *fence, UINT64 value)
{
    return add_fence_step(iface, __func__, STEP_SIGNAL, fence, value);
}

static HRESULT STDMETHODCALLTYPE Wait(ID3D12CommandQueue *iface, ID3D12Fence *fence, UINT64 value)
{
    return add_fence_step(iface, __func__, STEP_WAIT, fence, value);
}

static void STDMETHODCALLTYPE UpdateTileMappings(ID3D12CommandQueue *iface, ID3D12Resource *resource, UINT region_count,
        const D3D12_TILED_RESOURCE_COORDINATE *region_starts, const D3D12_TILE_REGION_SIZE *region_sizes,
        ID3D12Heap *heap, UINT range_count, const D3D12_TILE_RANGE_FLAGS *range_flags, const UINT *range_starts,
        const UINT *range_sizes, D3D12_TILE_MAPPING_FLAGS flags)
{
    struct call call;

    call_begin(&call, iface, __func__);
    call_pass(&call);
    FIRST_VTBL(iface)->UpdateTileMappings(iface, resource, region_count, region_starts, region_sizes, heap, range_count,
            range_flags, range_starts, range_sizes, flags);
    call_end(&call, RULE_UPDATETILEMAPPINGS_INVALID_PARAMETER);
}

static void STDMETHODCALLTYPE CopyTileMappings(ID3D12CommandQueue *iface, ID3D12Resource *dst,
        const D3D12_TILED_RESOURCE_COORDINATE *dst_start, ID3D12Resource *src,
        const D3D12_TILED_RESOURCE_COORDINATE *src_start, const D3D12_TILE_REGION_SIZE *size,
        D3D12_TILE_MAPPING_FLAGS flags)
{
    struct call call;

    call_begin(&call, iface, __func__);
    call_pass(&call);
    FIRST_VTBL(iface)->CopyTileMappings(iface, dst, dst_start, src, src_start, size, flags);
    call_end(&call, RULE_COPYTILEMAPPINGS_INVALID_PARAMETER);
}

static void replace_queue_methods(void *vtbl)
{
    ID3D12CommandQueueVtbl *methods = vtbl;

    REPLACE(CopyTileMappings);
    REPLACE(ExecuteCommandLists);
    REPLACE(Signal);
    REPLACE(Wait);
    REPLACE(UpdateTileMappings);
}

const struct watched_kind queue_kind = {
        KIND_INTERFACE(ID3D12CommandQueue),
        .live_rule = RULE_LIVE_COMMANDQUEUE,
        .size = sizeof(struct watched_queue),
        .vtbl_size = sizeof(ID3D12CommandQueueVtbl),
        .replace_methods = replace_queue_methods,
};

static HRESULT STDMETHODCALLTYPE SignalFence(ID3D12Fence1 *iface, UINT64 value)
{
    struct call call;

    call_begin(&call, iface, "Signal");
    ((struct watched_fence *)watched_from(iface))->promised = value;
    play_lanes(&call);
    layer_unlock(call.layer);
    return FIRST_VTBL(iface)->Signal(iface, value);
}

static void replace_fence_methods(void *vtbl)
{
    ((ID3D12Fence1Vtbl *)vtbl)->Signal = SignalFence;
}

const struct watched_kind fence_kind = {
        KIND_INTERFACE(ID3D12Fence),
        .live_rule = RULE_LIVE_MONITOREDFENCE,
        .size = sizeof(struct watched_fence),
        .vtbl_size = sizeof(ID3D12Fence1Vtbl),
        .replace_methods = replace_fence_methods,
};

/* The last command that finished, and the first that didn't. */
struct progress
{
    struct command_name last, next;
    bool has_next;
};

static void follow(struct progress *progress, const struct submission *submission, bool is_done)
{
    for (uint32_t i = 0; i < submission->recordings.count && !progress->has_next; ++i)
    {
        const struct recording *recording = submission->recordings.items[i];
        uint32_t finished =
                is_done ? recording->breadcrumbs.commands.count : breadcrumbs_finished_count(&recording->breadcrumbs);

        if (finished)
            progress->last = breadcrumbs_name(&recording->breadcrumbs, recording->list, finished);
        if ((progress->has_next = finished < recording->breadcrumbs.commands.count))
            progress->next = breadcrumbs_name(&recording->breadcrumbs, recording->list, finished + 1);
    }
}

void debug_report_removal(struct device *device, HRESULT reason)
{
    struct debug_layer *layer = device->debug;
    struct call call = {layer, .method = "Device removal"};
    enum rule rule = reason == DXGI_ERROR_DEVICE_REMOVED ? RULE_DEVICE_REMOVAL_PROCESS_NOT_AT_FAULT
                                                         : RULE_DEVICE_REMOVAL_PROCESS_AT_FAULT;

    /* Destroying a device removes it too. */
    if (!layer || !device->object.references)
        return;

    layer_lock(layer);
    report(&call, rule, "%s is removed, for the reason %#x.", NAME(device->object.watched), (unsigned int)reason);
    for (const struct lane *lane = layer->lanes; lane; lane = lane->next)
    {
        struct progress progress = {.last = {"none"}};

        if (!lane->steps && !lane->last_retired.recordings.count)
            continue;
        follow(&progress, &lane->last_retired, !lane->last_retired.was_cut_short);
        for (const struct step *step = lane->steps; step; step = step->next)
            follow(&progress, &step->submission, false);
        report(&call, rule, "On %s, the last command that finished is %s. %s%s.", NAME(lane->queue), progress.last.text,
                progress.has_next ? "The first that did not is " : "No other was submitted", progress.next.text);
    }
    layer->has_reported_removal = true;
    layer_unlock(layer);
}
