/* Checks lists as they are executed, when their descriptors are final. */

#include "debug/submission.h"
#include "debug/list.h"

static bool lack_memory(struct call *call)
{
    return REPORT(call, MESSAGE_REPORTING_OUTOFMEMORY, "The debug layer has no memory to follow this work.");
}

static bool take_off(struct submission *submission, struct watched *watched)
{
    if (watched->last_submission == submission->id || !is_needed_to_run(watched))
        return true;
    if (!HEAP_VECTOR_PUSH(&submission->in_flight, watched))
        return false;
    watched->last_submission = submission->id;
    ++watched->flight_count;
    watched_hold(watched);
    return true;
}

static bool add_use(
        struct submission *submission, struct event event, struct watched_resource *resource, struct subresources range)
{
    event.kind = EVENT_USE;
    event.resource = resource;
    event.range = range;
    return take_off(submission, &resource->watched) && HEAP_VECTOR_PUSH(&submission->events, event);
}

static bool add_event(struct call *call, struct submission *submission, struct event event)
{
    const struct view *view;

    if (event.kind != EVENT_DESCRIPTOR)
        return HEAP_VECTOR_PUSH(&submission->events, event);

    call->place = &event.place;
    call->is_quiet = event.is_reported;
    view = descriptors_check_use(call, &event);
    call->is_quiet = false;
    call->place = NULL;
    if (!view)
        return true;
    if (!add_use(submission, event, view->resource, view->range))
        return false;
    event.role = "a UAV's counter";
    return !view->counter || !event.use.uses_counter || add_use(submission, event, view->counter, view->counter->all);
}

static bool add_recording(struct call *call, struct submission *submission, struct recording *recording)
{
    struct hash_entry *entry = NULL;
    const struct used_object *used;

    if (!HEAP_VECTOR_PUSH(&submission->recordings, recording))
        return false;
    ++recording->references;
    if (!recording->run_count++)
        *recording->breadcrumbs.finished.value = 0;

    while ((used = recording_next_object(recording, &entry)))
    {
        if (!take_off(submission, used->watched))
            return false;
    }
    for (uint32_t i = 0; i < recording->events.count && !call->is_refused; ++i)
    {
        if (!add_event(call, submission, recording->events.items[i]))
            return false;
    }
    return true;
}

/* The runtime removes the device for each of these, as Windows does. */
static bool check_executable(struct call *call, const struct watched_list *list, D3D12_COMMAND_LIST_TYPE queue_type)
{
    const struct command_list *runtime = runtime_list(list);

    if (runtime->type == D3D12_COMMAND_LIST_TYPE_BUNDLE)
        return REPORT(call, EXECUTECOMMANDLISTS_BUNDLENOTSUPPORTED, "%s is a bundle, which only a list can execute.",
                NAME(list));
    if (runtime->type != queue_type)
        return REPORT(
                call, EXECUTECOMMANDLISTS_COMMANDLISTMISMATCH, "%s is of another type than the queue.", NAME(list));
    if (!list->recording)
        return REPORT(call, CANNOT_EXECUTE_EMPTY_COMMAND_LIST, "%s has never been recorded.", NAME(list));
    if (list->recording->is_open)
        return REPORT(call, EXECUTECOMMANDLISTS_OPENCOMMANDLIST, "%s must be closed first.", NAME(list));
    return SUCCEEDED(runtime->result)
            || REPORT(call, EXECUTECOMMANDLISTS_FAILEDCOMMANDLIST, "%s failed to close.", NAME(list));
}

bool submission_add(
        struct call *call, struct submission *submission, ID3D12CommandList *list, D3D12_COMMAND_LIST_TYPE queue_type)
{
    const struct watched_list *record = layer_find(call->layer, &list_kind, list);
    uint32_t event_count = submission->events.count, recording_count = submission->recordings.count;

    if (!record || !check_executable(call, record, queue_type))
        return true;
    if (recording_check_objects(call, record->recording) && !add_recording(call, submission, record->recording))
        lack_memory(call);
    if (!call->is_refused)
        return true;

    call->is_refused = false;
    submission->events.count = event_count;
    if (submission->recordings.count > recording_count)
    {
        --record->recording->run_count;
        recording_drop(submission->recordings.items[--submission->recordings.count]);
    }
    return false;
}

void submission_land(struct submission *submission)
{
    for (uint32_t i = 0; i < submission->in_flight.count; ++i)
    {
        struct watched *watched = submission->in_flight.items[i];

        --watched->flight_count;
        watched_review(watched);
        watched_drop(watched);
    }
    for (uint32_t i = 0; i < submission->recordings.count; ++i)
    {
        struct recording *recording = submission->recordings.items[i];

        if (breadcrumbs_finished_count(&recording->breadcrumbs) < recording->breadcrumbs.commands.count)
            submission->was_cut_short = true;
        --recording->run_count;
    }
    HEAP_VECTOR_FREE(&submission->in_flight);
    HEAP_VECTOR_FREE(&submission->events);
}

void submission_cleanup(struct submission *submission)
{
    for (uint32_t i = 0; i < submission->recordings.count; ++i)
        recording_drop(submission->recordings.items[i]);
    HEAP_VECTOR_FREE(&submission->recordings);
    submission->was_cut_short = false;
}
