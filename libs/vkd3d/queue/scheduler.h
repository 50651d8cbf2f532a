/* The values of fences, and all that waits for them. A D3D12 fence can go backwards, and can be waited for before
 * anything is set to signal it, so its value lives on the CPU. A queue's signal is pending from its submission until
 * its timeline passes it, and other queues wait for that point on the GPU. */
#pragma once

#include "queue/timeline.h"

struct fence
{
    struct object object;
    D3D12_FENCE_FLAGS flags;
    /* Both are written under the scheduler's lock. The value lags while signals are pending. */
    _Atomic uint64_t value;
    atomic_uint pending_count;
};

static inline struct fence *fence_from(ID3D12Fence *iface)
{
    return (struct fence *)iface;
}

/* A queue's place among those that wait for a signal that is not submitted yet. It holds the queue meanwhile. */
struct parking
{
    struct object *queue;
    struct sync_point resume_after;
    struct parking *next_released;
};

/* For a wait that lies behind a parked one. A signal that comes meanwhile ends it, even if the fence then goes back. */
struct ticket
{
    bool is_redeemed;
    struct sync_point resume_after;
};

HRESULT scheduler_create(struct device *device);
/* Waits for its threads, which the device's removal has ended. They may still be dropping fences. */
void scheduler_join(struct device *device);
void scheduler_destroy(struct device *device);

/* Ends every wait, for a device that was removed. */
void scheduler_abandon(struct device *device);

/* The value as it is now. No lock may be held. */
uint64_t scheduler_read(struct fence *fence);

/* Signals now, or when a point is reached. Either may release parked queues, which the caller must then resume. */
void scheduler_signal(struct fence *fence, uint64_t value);
HRESULT scheduler_signal_at(struct fence *fence, uint64_t value, const struct object *queue, struct sync_point point);

/* Returns S_OK, having added to "waits" what the queue's next submission must wait for; or parks the queue, and
 * returns S_FALSE. */
HRESULT scheduler_wait_on_gpu(struct fence *fence, uint64_t value, struct sync_points *waits, struct parking *parking);

/* The ticket must stay where it is until it is taken back. Only then may it be read. */
HRESULT scheduler_add_ticket(struct fence *fence, uint64_t value, struct ticket *ticket);
void scheduler_take_ticket(struct fence *fence, const struct ticket *ticket);

/* Hands over one queue whose wait has ended, with its hold, or returns NULL. No lock may be held. */
struct parking *scheduler_take_released(struct device *device);

/* Signals the event when "needed" of the fences have reached their values, or without an event blocks until then. */
HRESULT scheduler_wait_on_cpu(struct device *device, ID3D12Fence *const *fences, const UINT64 *values,
        unsigned int count, unsigned int needed, HANDLE event);
