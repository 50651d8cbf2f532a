/* The rules of resource states: promotion, decay, and transition, split and enhanced barriers. */

#include "debug/states.h"
#include "binding/root_signature.h"
#include "command/states.h"

#include <stdio.h>

#define LAYOUT(name) D3D12_BARRIER_LAYOUT_##name
#define ACCESS(name) D3D12_BARRIER_ACCESS_##name

#define ANY_STATE UINT32_MAX
#define SHADER_STATES (STATE(NON_PIXEL_SHADER_RESOURCE) | STATE(PIXEL_SHADER_RESOURCE))
/* What any texture can be used for in the common state. */
#define COMMON_STATES (SHADER_STATES | STATE(COPY_SOURCE) | STATE(COPY_DEST))
#define READ_LAYOUT_STATES (SHADER_STATES | STATE(COPY_SOURCE))

#define NAMED_STATE(name, access) \
    { \
#name, STATE(name), ACCESS(access) \
    }

static const struct
{
    const char *name;
    D3D12_RESOURCE_STATES state;
    D3D12_BARRIER_ACCESS access;
} state_info[] = {
        NAMED_STATE(VERTEX_AND_CONSTANT_BUFFER, VERTEX_BUFFER),
        NAMED_STATE(INDEX_BUFFER, INDEX_BUFFER),
        NAMED_STATE(RENDER_TARGET, RENDER_TARGET),
        NAMED_STATE(UNORDERED_ACCESS, UNORDERED_ACCESS),
        NAMED_STATE(DEPTH_WRITE, DEPTH_STENCIL_WRITE),
        NAMED_STATE(DEPTH_READ, DEPTH_STENCIL_READ),
        NAMED_STATE(NON_PIXEL_SHADER_RESOURCE, SHADER_RESOURCE),
        NAMED_STATE(PIXEL_SHADER_RESOURCE, SHADER_RESOURCE),
        NAMED_STATE(STREAM_OUT, STREAM_OUTPUT),
        NAMED_STATE(INDIRECT_ARGUMENT, INDIRECT_ARGUMENT),
        NAMED_STATE(COPY_DEST, COPY_DEST),
        NAMED_STATE(COPY_SOURCE, COPY_SOURCE),
        NAMED_STATE(RESOLVE_DEST, RESOLVE_DEST),
        NAMED_STATE(RESOLVE_SOURCE, RESOLVE_SOURCE),
        NAMED_STATE(SHADING_RATE_SOURCE, SHADING_RATE_SOURCE),
};

#define NAMED_LAYOUT(name, states) [LAYOUT(name)] = {#name, states}
#define QUEUE_LAYOUTS(queue, common_states, read_states) \
    NAMED_LAYOUT(queue##_COMMON, common_states), NAMED_LAYOUT(queue##_GENERIC_READ, read_states), \
            NAMED_LAYOUT(queue##_UNORDERED_ACCESS, STATE(UNORDERED_ACCESS)), \
            NAMED_LAYOUT(queue##_SHADER_RESOURCE, SHADER_STATES), \
            NAMED_LAYOUT(queue##_COPY_SOURCE, STATE(COPY_SOURCE)), NAMED_LAYOUT(queue##_COPY_DEST, STATE(COPY_DEST))

/* The uses that each layout allows. */
static const struct layout_info
{
    const char *name;
    uint32_t states;
} layouts[] = {
        NAMED_LAYOUT(COMMON, COMMON_STATES),
        NAMED_LAYOUT(GENERIC_READ, READ_LAYOUT_STATES),
        NAMED_LAYOUT(RENDER_TARGET, STATE(RENDER_TARGET)),
        NAMED_LAYOUT(UNORDERED_ACCESS, STATE(UNORDERED_ACCESS)),
        NAMED_LAYOUT(DEPTH_STENCIL_WRITE, STATE(DEPTH_WRITE) | STATE(DEPTH_READ)),
        NAMED_LAYOUT(DEPTH_STENCIL_READ, STATE(DEPTH_READ) | READ_LAYOUT_STATES),
        NAMED_LAYOUT(SHADER_RESOURCE, SHADER_STATES),
        NAMED_LAYOUT(COPY_SOURCE, STATE(COPY_SOURCE)),
        NAMED_LAYOUT(COPY_DEST, STATE(COPY_DEST)),
        NAMED_LAYOUT(RESOLVE_SOURCE, STATE(RESOLVE_SOURCE)),
        NAMED_LAYOUT(RESOLVE_DEST, STATE(RESOLVE_DEST)),
        NAMED_LAYOUT(SHADING_RATE_SOURCE, STATE(SHADING_RATE_SOURCE)),
        QUEUE_LAYOUTS(DIRECT_QUEUE, COMMON_STATES | STATE(UNORDERED_ACCESS),
                READ_LAYOUT_STATES | STATE(DEPTH_READ) | STATE(SHADING_RATE_SOURCE) | STATE(RESOLVE_SOURCE)),
        QUEUE_LAYOUTS(COMPUTE_QUEUE, COMMON_STATES | STATE(UNORDERED_ACCESS), READ_LAYOUT_STATES),
};

static struct layout_info layout_info(D3D12_BARRIER_LAYOUT layout)
{
    if (layout == LAYOUT(UNDEFINED))
        return (struct layout_info){"UNDEFINED", 0};
    if ((unsigned int)layout < ARRAY_SIZE(layouts) && layouts[layout].name)
        return layouts[layout];
    return (struct layout_info){"unknown to the debug layer", ANY_STATE};
}

static struct description describe_states(uint32_t states, const char *separator)
{
    struct description result = {"COMMON"};
    size_t length = 0;

    for (size_t i = 0; i < ARRAY_SIZE(state_info) && length < sizeof(result.text); ++i)
    {
        if (states & state_info[i].state)
            length += snprintf(&result.text[length], sizeof(result.text) - length, "%s%s", length ? separator : "",
                    state_info[i].name);
    }
    return result;
}

static struct description describe_current(const struct watched_resource *resource, const struct subresource_state *now)
{
    struct description result;

    if (now->is_split)
        return (struct description){"between the halves of a split barrier"};
    if (now->origin == ORIGIN_ENHANCED && resource->is_layoutless)
        return (struct description){"after a barrier whose accesses don't allow that"};

    if (now->origin == ORIGIN_ENHANCED)
        snprintf(result.text, sizeof(result.text), "in the layout %s", layout_info(now->layout).name);
    else
        snprintf(result.text, sizeof(result.text), "in the state %.190s%s", describe_states(now->state, " | ").text,
                now->origin == ORIGIN_PROMOTED ? ", to which it was promoted" : "");
    return result;
}

struct description describe_use(const struct shader_use *use)
{
    struct description result;

    snprintf(result.text, sizeof(result.text), "register %c%u in space %u of the %s shader", register_letter(use->type),
            use->index, use->space, use->stage_name);
    return result;
}

struct subresources subresources_at(const struct watched_resource *resource, UINT index)
{
    UINT levels = resource->all.level_count, layers = resource->all.layer_count;

    if (index == D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES)
        return resource->all;
    if (index >= subresource_count(resource->all))
        return (struct subresources){0};
    return (struct subresources){index % levels, 1, index / levels % layers, 1, index / (levels * layers), 1};
}

/* The index of one of the event's subresources. */
static size_t nth_subresource(const struct event *event, size_t n)
{
    const struct subresources *range = &event->range, *all = &event->resource->all;
    size_t level = range->first_level + n % range->level_count;
    size_t layer = range->first_layer + n / range->level_count % range->layer_count;
    size_t plane = range->first_plane + n / range->level_count / range->layer_count;

    return (plane * all->layer_count + layer) * all->level_count + level;
}

static uint32_t promotable_states(const struct watched_resource *resource)
{
    return resource->is_layoutless ? ~(uint32_t)(STATE(DEPTH_WRITE) | STATE(DEPTH_READ)) : COMMON_STATES;
}

/* The common state, or one that reading has promoted it to. */
static bool is_still_common(const struct subresource_state *now)
{
    return now->origin == ORIGIN_PROMOTED ? !(now->state & WRITE_STATES)
                                          : now->origin == ORIGIN_EXPLICIT && !now->state;
}

/* By the rules of enhanced barriers, what has no layout may be read while it is written in one way. */
static bool may_promote(const struct watched_resource *resource, const struct subresource_state *now, uint32_t states)
{
    if (resource->was_made_with_layout && resource->is_layoutless && now->origin == ORIGIN_PROMOTED)
        return !(now->state & WRITE_STATES) || !(states & WRITE_STATES);
    return is_still_common(now) && !(now->state && (states & WRITE_STATES));
}

/* The functions that follow give whether an event suits a subresource's state, and change that. */

static bool use(const struct event *event, struct subresource_state *now)
{
    uint32_t promoted = event->after & promotable_states(event->resource);

    if (now->is_split)
        return false;
    if (now->origin == ORIGIN_UNKNOWN || (now->state & event->after))
        return true;
    if (!promoted || !may_promote(event->resource, now, promoted))
        return false;
    now->origin = ORIGIN_PROMOTED;
    now->state |= promoted;
    return true;
}

static bool is_in_state(const struct event *event, const struct subresource_state *now)
{
    uint32_t before = event->before;

    if (now->origin == ORIGIN_ENHANCED)
        return event->resource->is_layoutless || !now->state
                || (before ? before & now->state : (now->state & COMMON_STATES) == COMMON_STATES);
    /* A barrier may start from any state that a use would have promoted the subresource to. */
    if (is_still_common(now))
        return !(before & ~promotable_states(event->resource)) && !(now->state && (before & WRITE_STATES));
    return now->state == before;
}

static bool is_in_layout(const struct event *event, const struct subresource_state *now)
{
    if (event->before == (uint32_t)LAYOUT(UNDEFINED))
        return true;
    if (now->origin == ORIGIN_ENHANCED)
        return (uint32_t)now->layout == event->before;
    if (now->origin == ORIGIN_PROMOTED || !now->state)
        return event->before == LAYOUT(COMMON);
    return event->before != LAYOUT(COMMON) && (now->state & layout_info(event->before).states);
}

static struct subresource_state state_of_layout(D3D12_BARRIER_LAYOUT layout)
{
    return (struct subresource_state){ORIGIN_ENHANCED, layout_info(layout).states, .layout = layout};
}

/* Reads need no barrier between them, so one that allows any allows all. The access before the barrier may go on too,
 * in other bytes. */
static struct subresource_state state_of_access(uint32_t before, uint32_t after)
{
    uint32_t states = after == ACCESS(COMMON) ? ANY_STATE : 0, access = before | after;

    for (size_t i = 0; i < ARRAY_SIZE(state_info); ++i)
    {
        if (access & state_info[i].access)
            states |= state_info[i].state;
    }
    if ((states & ~WRITE_STATES) || (access & ACCESS(CONSTANT_BUFFER)))
        states |= ~(uint32_t)WRITE_STATES;
    return (struct subresource_state){ORIGIN_ENHANCED, states, .layout = LAYOUT(COMMON)};
}

static bool pass_barrier(const struct event *event, struct subresource_state *now)
{
    bool suits = true;

    /* A split barrier on what decays may have begun in an earlier submission. */
    if (now->is_split)
        suits = event->ends_split && (event->kind == EVENT_ACCESS || now->split_target == event->after);
    else if (now->origin != ORIGIN_UNKNOWN && event->ends_split)
        suits = event->resource->is_layoutless;
    else if (now->origin != ORIGIN_UNKNOWN && event->kind != EVENT_ACCESS)
        suits = event->kind == EVENT_LAYOUT ? is_in_layout(event, now) : is_in_state(event, now);

    if ((now->is_split = event->begins_split))
        now->split_target = event->after;
    else if (event->kind == EVENT_TRANSITION)
        *now = (struct subresource_state){ORIGIN_EXPLICIT, .state = event->after};
    else
        *now = event->kind == EVENT_LAYOUT ? state_of_layout(event->after)
                                           : state_of_access(event->before, event->after);
    return suits;
}

static void report_event(
        struct call *call, const struct event *event, size_t index, const struct subresource_state *now)
{
    const struct description current = describe_current(event->resource, now);
    char subject[256];

    if (event->resource->is_buffer)
        snprintf(subject, sizeof(subject), "%s", NAME(event->resource));
    else
        snprintf(subject, sizeof(subject), "subresource %u of %s", (unsigned int)index, NAME(event->resource));

    if (event->kind == EVENT_USE)
        report(call,
                now->origin == ORIGIN_ENHANCED && !event->resource->is_layoutless ? RULE_INCOMPATIBLE_BARRIER_LAYOUT
                                                                                  : RULE_INVALID_SUBRESOURCE_STATE,
                "%s is %s, but as %s it must be in the state %s.", subject, current.text,
                event->role ? event->role : describe_use(&event->use).text, describe_states(event->after, " or ").text);
    else if (now->is_split && event->ends_split)
        REPORT(call, RESOURCE_BARRIER_MISMATCHING_BEGIN_END,
                "%s has a split barrier that ends in another state than it began for.", subject);
    else if (now->is_split)
        REPORT(call, RESOURCE_BARRIER_UNMATCHED_BEGIN, "%s is %s, which must end before another.", subject,
                current.text);
    else if (event->ends_split)
        REPORT(call, RESOURCE_BARRIER_UNMATCHED_END, "%s has the end of a split barrier that never began.", subject);
    else if (event->kind == EVENT_LAYOUT)
        REPORT(call, INCOMPATIBLE_BARRIER_LAYOUT, "%s is %s, but the barrier's LayoutBefore is %s.", subject,
                current.text, layout_info(event->before).name);
    else
        REPORT(call, RESOURCE_BARRIER_BEFORE_AFTER_MISMATCH, "%s is %s, but the barrier's StateBefore is %s.", subject,
                current.text, describe_states(event->before, " | ").text);
}

/* Returns whether the event has had its message, which is about the first subresource that it doesn't suit. */
static bool play(struct call *call, const struct event *event, struct subresource_state *states)
{
    const struct subresource_state fixed = {ORIGIN_EXPLICIT, .state = event->resource->fixed_states};
    bool is_reported = event->is_reported;

    if (fixed.state)
    {
        if (is_reported || event->kind != EVENT_USE || (event->after & fixed.state))
            return is_reported;
        report_event(call, event, 0, &fixed);
        return true;
    }

    for (size_t n = 0, count = subresource_count(event->range); n < count; ++n)
    {
        size_t index = nth_subresource(event, n);
        const struct subresource_state earlier = states[index];

        if ((event->kind == EVENT_USE ? use : pass_barrier)(event, &states[index]) || is_reported)
            continue;
        report_event(call, event, index, &earlier);
        is_reported = true;
    }
    return is_reported;
}

void states_play_in_list(struct call *call, struct event *event, struct subresource_state *states)
{
    event->is_reported = play(call, event, states);

    /* Descriptors may promote what is common, and a global barrier may widen an access. The list sees neither. */
    for (size_t n = 0, count = event->kind == EVENT_USE ? 0 : subresource_count(event->range); n < count; ++n)
    {
        struct subresource_state *now = &states[nth_subresource(event, n)];

        if (is_still_common(now) || event->kind == EVENT_ACCESS)
            now->origin = ORIGIN_UNKNOWN;
    }
}

static void decay(const struct watched_resource *resource, struct subresource_state *now, bool is_copy_queue)
{
    if (resource->is_layoutless || (!now->is_split && is_still_common(now))
            || (is_copy_queue && now->origin != ORIGIN_ENHANCED))
        *now = (struct subresource_state){ORIGIN_EXPLICIT, .state = STATE(COMMON)};
}

/* What needs no change of layout may be used in any way after a global barrier. */
static void pass_global_barrier(const struct watched_resource *resource, struct subresource_state *now)
{
    if (now->is_split || now->origin == ORIGIN_EXPLICIT)
        return;
    if (resource->is_layoutless)
        *now = state_of_access(ACCESS(COMMON), ACCESS(COMMON));
    else if (now->origin == ORIGIN_PROMOTED)
        *now = state_of_layout(LAYOUT(COMMON));
}

void states_play(struct call *call, const struct event *events, uint32_t count, D3D12_COMMAND_LIST_TYPE queue_type)
{
    const struct event *end = events + count, *passed = events;

    for (const struct event *event = events; event != end; ++event)
    {
        call->place = &event->place;
        if (event->kind != EVENT_GLOBAL_BARRIER)
            play(call, event, event->resource->states);
        for (; event->kind == EVENT_GLOBAL_BARRIER && passed != event; ++passed)
        {
            for (size_t n = 0; n < subresource_count(passed->range); ++n)
                pass_global_barrier(passed->resource, &passed->resource->states[nth_subresource(passed, n)]);
        }
    }
    call->place = NULL;

    for (const struct event *event = events; event != end; ++event)
    {
        for (size_t n = 0; n < subresource_count(event->range); ++n)
            decay(event->resource, &event->resource->states[nth_subresource(event, n)],
                    queue_type == D3D12_COMMAND_LIST_TYPE_COPY);
    }
}

void states_set_layout(struct watched_resource *resource, D3D12_BARRIER_LAYOUT layout)
{
    resource->was_made_with_layout = true;
    for (size_t i = 0; !resource->is_layoutless && i < subresource_count(resource->all); ++i)
        resource->states[i] = state_of_layout(layout);
}

void states_check_presentable(struct call *call, const struct watched_resource *buffer)
{
    const struct subresource_state *now = buffer->states;

    if (now->is_split || !(now->origin == ORIGIN_ENHANCED ? now->layout == LAYOUT(PRESENT) : is_still_common(now)))
        REPORT(call, INVALID_SUBRESOURCE_STATE, "The back buffer, %s, is %s, but must be in the state PRESENT.",
                NAME(buffer), describe_current(buffer, now).text);
}
