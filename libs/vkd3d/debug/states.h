/* Follows the state of each subresource. A list notes what its commands do to resources as events, and a queue plays
 * those, in the order in which the GPU will run them, on the states that earlier lists left. */
#pragma once

#include "debug/call.h"

#define STATE(name) D3D12_RESOURCE_STATE_##name

struct subresources
{
    uint16_t first_level, level_count, first_layer, layer_count, first_plane, plane_count;
};

enum state_origin
{
    ORIGIN_UNKNOWN, /* While a list is recorded, until it has a barrier for the subresource. */
    ORIGIN_EXPLICIT,
    ORIGIN_PROMOTED, /* From the common state, by being used. */
    ORIGIN_ENHANCED, /* From Barrier(). The state is then every one whose use is allowed. */
};

struct subresource_state
{
    enum state_origin origin;
    D3D12_RESOURCE_STATES state;
    D3D12_BARRIER_LAYOUT layout; /* With ORIGIN_ENHANCED. */
    bool is_split; /* Between the halves of a barrier... */
    uint32_t split_target; /* ...to this state or layout. */
};

struct watched_resource
{
    struct watched watched;
    bool is_buffer;
    bool is_layoutless; /* Buffers and simultaneous-access textures are promoted to any state, and always decay. */
    bool was_made_with_layout;
    D3D12_RESOURCE_STATES fixed_states; /* Of a resource that can't change state, or 0. */
    struct subresources all;
    D3D12_GPU_VIRTUAL_ADDRESS address;
    struct subresource_state states[];
};

/* A descriptor that a shader names. */
struct shader_use
{
    const char *stage_name;
    D3D12_DESCRIPTOR_RANGE_TYPE type;
    uint32_t space, index; /* Of its register. */
    uint32_t dimension; /* enum vkd3d_shader_resource_type */
    D3D12_RESOURCE_STATES state; /* What its resource must be in. */
    uint32_t parameter; /* In the root signature. */
    uint32_t table_offset;
    bool is_array; /* Only the shader knows which elements it reads. */
    bool uses_counter;
};

enum event_kind
{
    EVENT_USE, /* Needs one of the states in "after". */
    EVENT_DESCRIPTOR, /* Becomes a use at submission, as a descriptor may be written until then. */
    EVENT_TRANSITION,
    EVENT_LAYOUT, /* An enhanced barrier on a texture. */
    EVENT_ACCESS, /* One on a resource without layouts; "before" and "after" are its accesses. */
    EVENT_GLOBAL_BARRIER,
};

struct event
{
    enum event_kind kind;
    struct watched_resource *resource;
    struct subresources range;
    uint32_t before, after;
    bool begins_split, ends_split;
    bool is_reported;
    struct place place;
    const char *role; /* "the source". Without one, "use" says what the resource is for. */
    struct shader_use use;

    struct watched_heap *heap;
    uint32_t descriptor;
};

struct description
{
    char text[256];
};
/* "register t0 in space 0 of the pixel shader" */
struct description describe_use(const struct shader_use *use);

static inline size_t subresource_count(struct subresources range)
{
    return (size_t)range.level_count * range.layer_count * range.plane_count;
}

/* Takes D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES too. The range is empty if the resource has no such subresource. */
struct subresources subresources_at(const struct watched_resource *resource, UINT index);

/* For a resource that was made with a layout in place of a state. */
void states_set_layout(struct watched_resource *resource, D3D12_BARRIER_LAYOUT layout);

/* Checks an event against what a list's own barriers have settled so far, so that the call itself gets the message. */
void states_play_in_list(struct call *call, struct event *event, struct subresource_state *states);

/* Plays the events of one ExecuteCommandLists(), and then the decay that ends it. */
void states_play(struct call *call, const struct event *events, uint32_t count, D3D12_COMMAND_LIST_TYPE queue_type);

void states_check_presentable(struct call *call, const struct watched_resource *buffer);
