/* Events for fences to signal. One wait takes each signal, as with Windows's automatically reset events. */

#include "vkd3d-common/thread.h"
#include "vkd3d_utils.h"

struct event
{
    struct mutex lock;
    struct condition changed;
    bool signalled;
};

HANDLE vkd3d_create_event(void)
{
    struct event *event = calloc(1, sizeof(*event));

    if (event)
    {
        mutex_init(&event->lock);
        condition_init(&event->changed);
    }
    return event;
}

HRESULT vkd3d_signal_event(HANDLE event)
{
    struct event *object = event;

    if (!object)
        return E_INVALIDARG;

    /* The waiter may destroy the event as soon as it gets the lock. */
    mutex_lock(&object->lock);
    object->signalled = true;
    condition_wake_one(&object->changed);
    mutex_unlock(&object->lock);
    return S_OK;
}

unsigned int vkd3d_wait_event(HANDLE event, unsigned int milliseconds)
{
    uint64_t deadline = deadline_after(milliseconds);
    struct event *object = event;
    bool signalled;

    if (!object)
        return VKD3D_WAIT_FAILED;

    mutex_lock(&object->lock);
    while (!object->signalled && milliseconds)
    {
        if (milliseconds == VKD3D_INFINITE)
            condition_wait(&object->changed, &object->lock);
        else if (!condition_wait_until(&object->changed, &object->lock, deadline))
            break;
    }
    signalled = object->signalled;
    object->signalled = false;
    mutex_unlock(&object->lock);
    return signalled ? VKD3D_WAIT_OBJECT_0 : VKD3D_WAIT_TIMEOUT;
}

void vkd3d_destroy_event(HANDLE event)
{
    struct event *object = event;

    if (!object)
        return;
    condition_destroy(&object->changed);
    mutex_destroy(&object->lock);
    free(object);
}
