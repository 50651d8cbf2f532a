/* Keeps a device's pending signals and waits. Whoever looks at a fence first applies the signals that have completed.
 * A thread for each timeline does so too, but only while something waits that can't look for itself. */

#include "queue/scheduler.h"
#include "device/platform.h"
#include "vkd3d-common/log.h"

/* Signals that nobody asks about are looked at in batches of this size. */
#define UNOBSERVED_SIGNALS 16

struct pending_signal
{
    struct pending_signal *next;
    struct fence *fence; /* Held. */
    const struct object *queue; /* Only compared. */
    uint64_t value;
    struct sync_point point;
};

/* One call's wait on the CPU, for one fence or several. */
struct cpu_wait
{
    HANDLE event; /* NULL if the caller blocks. */
    bool holds_event;
    unsigned int needed; /* How many more fences must get there; 0 once the wait has ended. */
    unsigned int references; /* From waiters, and from the caller. */
};

/* A queue's signal ends the waits of queues when it is submitted, and those of the CPU when it completes. */
enum waiter_kinds
{
    QUEUE_WAITERS = 1,
    CPU_WAITERS = 2,
    ALL_WAITERS = QUEUE_WAITERS | CPU_WAITERS,
};

struct waiter
{
    struct fence *fence;
    uint64_t value;
    /* One of these. */
    struct cpu_wait *cpu_wait;
    struct parking *parking;
    struct ticket *ticket;
};

struct watcher
{
    struct timeline *timeline; /* NULL until the thread is started. */
    struct condition has_work;
    struct instance_thread thread;
};

struct scheduler
{
    struct device *device;
    struct mutex lock;
    struct condition wait_ended;
    /* In the order of submission. Signals that complete together are applied in that order, so that one which the GPU
     * ran after another is never seen first. */
    struct pending_signal *pending, **pending_end;
    unsigned int signals_since_refresh;
    /* Applied signals. Dropping their fences can run anything, so it waits until no lock is held. */
    struct pending_signal *_Atomic retired;
    atomic_bool lost; /* Removing the device must wait for that too. */
    VECTOR(struct waiter) waiters;
    struct parking *_Atomic released;
    struct watcher watchers[TIMELINE_ROLE_COUNT];
};

static void cpu_wait_release(struct cpu_wait *wait)
{
    if (--wait->references)
        return;
    if (wait->holds_event)
        platform_release_event(wait->event);
    free(wait);
}

/* A program may close an event before the fence gets there. */
static void cpu_wait_hold_event(const struct scheduler *scheduler, struct cpu_wait *wait)
{
    HANDLE held;

    if (!wait->event || scheduler->device->instance->signal_event != platform_signal_event
            || !(held = platform_hold_event(wait->event)))
        return;
    wait->event = held;
    wait->holds_event = true;
}

static void cpu_wait_count_fence(struct scheduler *scheduler, struct cpu_wait *wait)
{
    HRESULT hr;

    if (!wait->needed || --wait->needed)
        return;

    if (!wait->event)
        condition_wake_all(&scheduler->wait_ended);
    else if (FAILED(hr = scheduler->device->instance->signal_event(wait->event)))
        LOG_ERROR("Signalling event %p failed with HRESULT %#x.", wait->event, (unsigned int)hr);
}

static void waiter_end(struct scheduler *scheduler, const struct waiter *waiter, struct sync_point point)
{
    if (waiter->cpu_wait)
    {
        cpu_wait_count_fence(scheduler, waiter->cpu_wait);
        cpu_wait_release(waiter->cpu_wait);
        return;
    }
    if (waiter->ticket)
    {
        *waiter->ticket = (struct ticket){true, point};
        return;
    }

    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a waiter has one of the three. */
    waiter->parking->resume_after = point;
    waiter->parking->next_released = scheduler->released;
    scheduler->released = waiter->parking;
}

/* Ends the waits of some kinds that a signal satisfies; a NULL fence stands for all. Queues resume after the point. */
static void end_waits(struct scheduler *scheduler, enum waiter_kinds kinds, const struct fence *fence, uint64_t value,
        struct sync_point point)
{
    uint32_t kept = 0;

    for (uint32_t i = 0; i < scheduler->waiters.count; ++i)
    {
        const struct waiter waiter = scheduler->waiters.items[i];
        bool reached = (!fence || waiter.fence == fence) && waiter.value <= value;
        bool obsolete = waiter.cpu_wait && !waiter.cpu_wait->needed;

        if (obsolete || (reached && (kinds & (waiter.cpu_wait ? CPU_WAITERS : QUEUE_WAITERS))))
            waiter_end(scheduler, &waiter, point);
        else
            scheduler->waiters.items[kept++] = waiter;
    }
    scheduler->waiters.count = kept;
}

static void set_value(struct scheduler *scheduler, enum waiter_kinds kinds, struct fence *fence, uint64_t value)
{
    atomic_store_explicit(&fence->value, value, memory_order_release);
    end_waits(scheduler, kinds, fence, value, (struct sync_point){0});
}

/* One timeline may move on while another is read. Reading until nothing moves gives a state that really was. */
static struct sync_points read_timelines(struct scheduler *scheduler)
{
    const struct device *device = scheduler->device;
    struct sync_points completed = {0};
    uint32_t busy = 0;
    bool moved;

    for (const struct pending_signal *signal = scheduler->pending; signal; signal = signal->next)
        busy |= 1u << signal->point.timeline->index;

    do
    {
        moved = false;
        for (uint32_t left = busy; left;)
        {
            unsigned int index = take_lowest_bit(&left);
            VkSemaphore semaphore = device->timelines->all[index].vk_semaphore;
            uint64_t value = 0;

            if (device->vk.GetSemaphoreCounterValue(device->vk_device, semaphore, &value) == VK_ERROR_DEVICE_LOST)
            {
                scheduler->lost = true;
            }
            else if (value > completed.values[index])
            {
                completed.values[index] = value;
                moved = true;
            }
        }
    } while (moved && bit_count(busy) > 1);
    return completed;
}

static void free_signals(struct pending_signal *signal)
{
    for (struct pending_signal *next; signal; signal = next)
    {
        next = signal->next;
        object_drop(&signal->fence->object);
        free(signal);
    }
}

static void apply_completed_signals(struct scheduler *scheduler)
{
    struct pending_signal **link = &scheduler->pending, *signal;
    struct sync_points completed = read_timelines(scheduler);

    while ((signal = *link))
    {
        if (signal->point.value > completed.values[signal->point.timeline->index])
        {
            link = &signal->next;
            continue;
        }
        set_value(scheduler, CPU_WAITERS, signal->fence, signal->value);
        --signal->fence->pending_count;
        *link = signal->next;
        signal->next = scheduler->retired;
        scheduler->retired = signal;
    }
    scheduler->pending_end = link;
    scheduler->signals_since_refresh = 0;
}

static void refresh(struct scheduler *scheduler, const struct fence *fence)
{
    if (fence->pending_count)
        apply_completed_signals(scheduler);
}

/* For callers that hold no other lock. */
static void unlock_and_tidy(struct scheduler *scheduler)
{
    struct pending_signal *retired = scheduler->retired;

    scheduler->retired = NULL;
    mutex_unlock(&scheduler->lock);
    if (scheduler->lost && !device_is_removed(scheduler->device))
        device_check(scheduler->device, VK_ERROR_DEVICE_LOST, "vkGetSemaphoreCounterValue");
    free_signals(retired);
}

/* Is called with the lock, and returns without it. */
static void await_point(struct scheduler *scheduler, struct sync_point point)
{
    mutex_unlock(&scheduler->lock);
    if (FAILED(sync_point_wait(point)))
        device_remove(scheduler->device, DXGI_ERROR_DRIVER_INTERNAL_ERROR);

    mutex_lock(&scheduler->lock);
    apply_completed_signals(scheduler);
    unlock_and_tidy(scheduler);
}

static void wake_watchers(struct scheduler *scheduler)
{
    for (const struct pending_signal *signal = scheduler->pending; signal; signal = signal->next)
        condition_wake_one(&scheduler->watchers[signal->point.timeline->index].has_work);
}

static void *watch_timeline(void *argument)
{
    struct watcher *watcher = argument;
    struct device *device = watcher->timeline->device;
    struct scheduler *scheduler = device->scheduler;

    mutex_lock(&scheduler->lock);
    while (!device_is_removed(device))
    {
        const struct pending_signal *signal = scheduler->waiters.count ? scheduler->pending : NULL;

        while (signal && signal->point.timeline != watcher->timeline)
            signal = signal->next;
        if (!signal)
        {
            condition_wait(&watcher->has_work, &scheduler->lock);
            continue;
        }
        await_point(scheduler, signal->point);
        mutex_lock(&scheduler->lock);
    }
    mutex_unlock(&scheduler->lock);
    return NULL;
}

static bool watcher_start(struct watcher *watcher, struct timeline *timeline)
{
    watcher->timeline = timeline;
    if (instance_start_thread(timeline->device->instance, &watcher->thread, watch_timeline, watcher))
        return true;

    LOG_ERROR("The thread that watches fences could not be started.");
    watcher->timeline = NULL;
    return false;
}

HRESULT scheduler_create(struct device *device)
{
    struct scheduler *scheduler;

    if (!(scheduler = device->scheduler = calloc(1, sizeof(*scheduler))))
        return E_OUTOFMEMORY;

    scheduler->device = device;
    scheduler->pending_end = &scheduler->pending;
    mutex_init(&scheduler->lock);
    condition_init(&scheduler->wait_ended);
    for (size_t i = 0; i < ARRAY_SIZE(scheduler->watchers); ++i)
        condition_init(&scheduler->watchers[i].has_work);
    return S_OK;
}

void scheduler_abandon(struct device *device)
{
    struct scheduler *scheduler = device->scheduler;

    if (!scheduler)
        return;

    mutex_lock(&scheduler->lock);
    end_waits(scheduler, ALL_WAITERS, NULL, UINT64_MAX, (struct sync_point){0});
    for (size_t i = 0; i < ARRAY_SIZE(scheduler->watchers); ++i)
        condition_wake_one(&scheduler->watchers[i].has_work);
    mutex_unlock(&scheduler->lock);
}

void scheduler_join(struct device *device)
{
    struct scheduler *scheduler = device->scheduler;

    for (size_t i = 0; scheduler && i < ARRAY_SIZE(scheduler->watchers); ++i)
        instance_join_thread(device->instance, &scheduler->watchers[i].thread);
}

void scheduler_destroy(struct device *device)
{
    struct scheduler *scheduler = device->scheduler;
    struct pending_signal *left;

    if (!scheduler)
        return;

    for (size_t i = 0; i < ARRAY_SIZE(scheduler->watchers); ++i)
        condition_destroy(&scheduler->watchers[i].has_work);

    /* A fence that goes with them signals itself, and must find both lists empty. */
    *scheduler->pending_end = scheduler->retired;
    left = scheduler->pending;
    scheduler->pending = NULL;
    scheduler->retired = NULL;
    free_signals(left);
    HEAP_VECTOR_FREE(&scheduler->waiters);
    condition_destroy(&scheduler->wait_ended);
    mutex_destroy(&scheduler->lock);
    free(scheduler);
}

void scheduler_signal(struct fence *fence, uint64_t value)
{
    struct scheduler *scheduler = fence->object.device->scheduler;

    mutex_lock(&scheduler->lock);
    refresh(scheduler, fence);
    set_value(scheduler, ALL_WAITERS, fence, value);
    mutex_unlock(&scheduler->lock);
}

uint64_t scheduler_read(struct fence *fence)
{
    struct scheduler *scheduler = fence->object.device->scheduler;

    if (fence->pending_count)
    {
        mutex_lock(&scheduler->lock);
        refresh(scheduler, fence);
        unlock_and_tidy(scheduler);
    }
    return device_is_removed(scheduler->device) ? UINT64_MAX
                                                : atomic_load_explicit(&fence->value, memory_order_acquire);
}

HRESULT scheduler_signal_at(struct fence *fence, uint64_t value, const struct object *queue, struct sync_point point)
{
    struct scheduler *scheduler = point.timeline->device->scheduler;
    struct watcher *watcher = &scheduler->watchers[point.timeline->index];
    struct pending_signal *signal;

    if (!(signal = malloc(sizeof(*signal))))
        return E_OUTOFMEMORY;
    *signal = (struct pending_signal){.fence = fence, .queue = queue, .value = value, .point = point};

    mutex_lock(&scheduler->lock);
    if (!watcher->timeline && !watcher_start(watcher, point.timeline))
    {
        mutex_unlock(&scheduler->lock);
        free(signal);
        return E_OUTOFMEMORY;
    }
    if (++scheduler->signals_since_refresh == UNOBSERVED_SIGNALS)
        apply_completed_signals(scheduler);

    object_hold(&fence->object);
    ++fence->pending_count;
    *scheduler->pending_end = signal;
    scheduler->pending_end = &signal->next;
    end_waits(scheduler, QUEUE_WAITERS, fence, value, point);
    if (scheduler->waiters.count)
        condition_wake_one(&watcher->has_work);
    mutex_unlock(&scheduler->lock);
    return S_OK;
}

static bool has_reached(const struct fence *fence, uint64_t value)
{
    return atomic_load_explicit(&fence->value, memory_order_relaxed) >= value
            || device_is_removed(fence->object.device);
}

static const struct pending_signal *find_pending(
        const struct pending_signal *signal, const struct fence *fence, uint64_t value)
{
    while (signal && (signal->fence != fence || signal->value < value))
        signal = signal->next;
    return signal;
}

static const struct pending_signal *last_pending_of(
        const struct scheduler *scheduler, const struct fence *fence, const struct object *queue)
{
    const struct pending_signal *last = NULL;

    for (const struct pending_signal *signal = scheduler->pending; signal; signal = signal->next)
    {
        if (signal->fence == fence && signal->queue == queue)
            last = signal;
    }
    return last;
}

HRESULT scheduler_wait_on_gpu(struct fence *fence, uint64_t value, struct sync_points *waits, struct parking *parking)
{
    struct scheduler *scheduler = fence->object.device->scheduler;
    const struct waiter waiter = {.fence = fence, .value = value, .parking = parking};
    const struct pending_signal *own, *signal;
    HRESULT hr = S_OK;

    mutex_lock(&scheduler->lock);
    refresh(scheduler, fence);
    /* The queue's own signal comes before its wait, and may take the fence back from any value that it had. */
    own = last_pending_of(scheduler, fence, parking->queue);
    if (own ? !device_is_removed(scheduler->device) : !has_reached(fence, value))
    {
        if ((signal = find_pending(own ? own : scheduler->pending, fence, value)))
            sync_points_add(waits, signal->point);
        else
            hr = HEAP_VECTOR_PUSH(&scheduler->waiters, waiter) ? S_FALSE : E_OUTOFMEMORY;
    }
    if (hr == S_FALSE)
    {
        object_hold(parking->queue);
        wake_watchers(scheduler);
    }
    mutex_unlock(&scheduler->lock);
    return hr;
}

HRESULT scheduler_add_ticket(struct fence *fence, uint64_t value, struct ticket *ticket)
{
    struct scheduler *scheduler = fence->object.device->scheduler;
    bool added;

    mutex_lock(&scheduler->lock);
    added = HEAP_VECTOR_PUSH(&scheduler->waiters, (struct waiter){.fence = fence, .value = value, .ticket = ticket});
    mutex_unlock(&scheduler->lock);
    return added ? S_OK : E_OUTOFMEMORY;
}

void scheduler_take_ticket(struct fence *fence, const struct ticket *ticket)
{
    struct scheduler *scheduler = fence->object.device->scheduler;
    uint32_t kept = 0;

    mutex_lock(&scheduler->lock);
    if (!ticket->is_redeemed)
    {
        for (uint32_t i = 0; i < scheduler->waiters.count; ++i)
        {
            if (scheduler->waiters.items[i].ticket != ticket)
                scheduler->waiters.items[kept++] = scheduler->waiters.items[i];
        }
        scheduler->waiters.count = kept;
    }
    mutex_unlock(&scheduler->lock);
}

struct parking *scheduler_take_released(struct device *device)
{
    struct scheduler *scheduler = device->scheduler;
    struct parking *parking;

    if (!scheduler || (!scheduler->released && !scheduler->retired))
        return NULL;

    mutex_lock(&scheduler->lock);
    if ((parking = scheduler->released))
        scheduler->released = parking->next_released;
    unlock_and_tidy(scheduler);
    return parking;
}

/* A caller that blocks for a signal which is submitted waits for the GPU itself, and no other thread is woken. */
static bool await_pending_signal(struct scheduler *scheduler, const struct fence *fence, uint64_t value)
{
    const struct pending_signal *signal;

    mutex_lock(&scheduler->lock);
    if (has_reached(fence, value) || !(signal = find_pending(scheduler->pending, fence, value)))
    {
        mutex_unlock(&scheduler->lock);
        return false;
    }
    await_point(scheduler, signal->point);
    return true;
}

HRESULT scheduler_wait_on_cpu(struct device *device, ID3D12Fence *const *fences, const UINT64 *values,
        unsigned int count, unsigned int needed, HANDLE event)
{
    struct scheduler *scheduler = device->scheduler;
    struct cpu_wait *wait;
    HRESULT hr = S_OK;

    if (!event && count == 1 && await_pending_signal(scheduler, fence_from(fences[0]), values[0]))
        return S_OK;

    if (!(wait = malloc(sizeof(*wait))))
        return E_OUTOFMEMORY;
    *wait = (struct cpu_wait){.event = event, .needed = needed, .references = 1};

    mutex_lock(&scheduler->lock);
    if (!HEAP_VECTOR_RESERVE(&scheduler->waiters, (size_t)scheduler->waiters.count + count))
        hr = E_OUTOFMEMORY;
    for (unsigned int i = 0; i < count; ++i)
        refresh(scheduler, fence_from(fences[i]));

    for (unsigned int i = 0; i < count && wait->needed && SUCCEEDED(hr); ++i)
    {
        const struct waiter waiter = {.fence = fence_from(fences[i]), .value = values[i], .cpu_wait = wait};

        if (has_reached(waiter.fence, waiter.value))
        {
            cpu_wait_count_fence(scheduler, wait);
            continue;
        }
        scheduler->waiters.items[scheduler->waiters.count++] = waiter;
        ++wait->references;
    }

    if (wait->needed)
    {
        cpu_wait_hold_event(scheduler, wait);
        wake_watchers(scheduler);
    }
    while (!event && wait->needed && SUCCEEDED(hr))
        condition_wait(&scheduler->wait_ended, &scheduler->lock);

    cpu_wait_release(wait);
    unlock_and_tidy(scheduler);
    return hr;
}
