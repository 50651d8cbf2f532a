/* The record of a command list: what is bound to it, and the checks of its commands. */
#pragma once

#include "command/list.h"
#include "debug/descriptors.h"
#include "debug/pipeline.h"
#include "debug/recording.h"

#define DEPTH_SLOT D3D12_SIMULTANEOUS_RENDER_TARGET_COUNT

struct root_argument
{
    bool is_set;
    bool was_refused; /* The runtime still has the argument before it. */
    struct watched_resource *buffer; /* Of a root descriptor, if it is known. */
    struct descriptor_range table;
};

struct root_state
{
    struct watched_root_signature *signature;
    struct root_argument arguments[D3D12_MAX_ROOT_COST];
};

struct bound_buffer
{
    bool is_set;
    struct watched_resource *buffer; /* If it is known. */
    UINT index_count;
};

/* The recording holds every record in here. */
struct bound_state
{
    struct watched_pipeline *pipeline;
    struct root_state roots[2]; /* By VkPipelineBindPoint. */
    struct watched_heap *heaps[2]; /* By D3D12_DESCRIPTOR_HEAP_TYPE. */
    /* Those that each bind point's tables are read from. The runtime follows a table into another heap than is set. */
    struct watched_heap *table_heaps[2][2];
    struct view targets[DEPTH_SLOT + 1];
    struct bound_buffer vertex_buffers[D3D12_IA_VERTEX_INPUT_RESOURCE_SLOT_COUNT], index_buffer;
    struct bound_buffer stream_buffers[D3D12_SO_BUFFER_SLOT_COUNT], stream_counters[D3D12_SO_BUFFER_SLOT_COUNT];
    D3D12_PRIMITIVE_TOPOLOGY topology;
    bool has_viewport, has_scissor;
};

enum command_kind
{
    COMMAND_PIPELINE,
    COMMAND_TOPOLOGY,
    COMMAND_ROOT_SIGNATURE,
    COMMAND_ROOT_ARGUMENT,
    COMMAND_VERTEX_BUFFER,
    COMMAND_INDEX_BUFFER,
    COMMAND_BUFFER_USE,
    COMMAND_DRAW, /* Or a dispatch. */
};

/* A command that a bundle may hold. Its objects are checked as it is recorded, and the rest when a list runs it. */
struct command
{
    enum command_kind kind;
    VkPipelineBindPoint point;
    UINT index; /* A root parameter, or a slot. */
    union
    {
        struct watched_pipeline *pipeline;
        D3D12_PRIMITIVE_TOPOLOGY topology;
        struct watched_root_signature *signature;
        struct
        {
            D3D12_ROOT_PARAMETER_TYPE type;
            struct root_argument value;
        } argument;
        struct bound_buffer bound;
        struct
        {
            struct watched_resource *buffer;
            D3D12_RESOURCE_STATES state;
            const char *role;
        } use;
        struct
        {
            D3D12_INDIRECT_ARGUMENT_TYPE action;
            uint64_t index_end; /* If it is known. */
            const struct command_signature *signature; /* Of ExecuteIndirect(). */
        } draw;
    };
};

struct watched_list
{
    struct watched watched;
    atomic_bool is_in_call;
    struct recording *recording; /* NULL until it is first reset. */
    struct bound_state bound;
    VECTOR(struct command) bundled;
};

static inline struct watched_list *list_of(const struct call *call)
{
    return (struct watched_list *)call->subject;
}

static inline const struct command_list *runtime_list(const struct watched_list *list)
{
    return (const struct command_list *)list->watched.object;
}

/* list.c: a list's life, and what surrounds each of its methods. */

void list_check_allocator(struct call *call, D3D12_COMMAND_LIST_TYPE type, ID3D12CommandAllocator *allocator);
/* For a list that the runtime has just opened. No lock may be held. */
HRESULT list_begin(d3d12_list_iface *iface, ID3D12CommandAllocator *allocator, ID3D12PipelineState *pipeline);
HRESULT STDMETHODCALLTYPE list_Reset(
        d3d12_list_iface *iface, ID3D12CommandAllocator *allocator, ID3D12PipelineState *pipeline);
HRESULT STDMETHODCALLTYPE list_Close(d3d12_list_iface *iface);

/* In place of call_begin() and call_end(). The first returns false, having said why, if the list can take no call. A
 * call that makes work for the GPU gets a number, and a breadcrumb after it. */
bool list_enter(struct call *call, d3d12_list_iface *iface, const char *method, bool is_work);
void list_leave(struct call *call, enum rule rule, bool is_work);

/* Notes that the list uses an object, and returns its record, or NULL. Without a kind, any will do. */
void *list_use(struct call *call, const struct watched_kind *kind, const void *iface);
/* The resource may be NULL. It must be in one of the states. */
void list_use_resource(struct call *call, struct watched_resource *resource, struct subresources range,
        D3D12_RESOURCE_STATES states, const char *role);
void list_use_subresource(
        struct call *call, ID3D12Resource *resource, UINT subresource, D3D12_RESOURCE_STATES state, const char *role);
void list_use_view(struct call *call, const struct view *view, D3D12_RESOURCE_STATES states, const char *role);

#define ALL_SUBRESOURCES D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES

void replace_list_methods(void *vtbl);

/* bindings.c: what is bound, and bundles. */

void list_add_command(struct call *call, struct command command);
void check_execute_bundle(struct call *call, ID3D12GraphicsCommandList *bundle);
void check_clear_state(struct call *call, ID3D12PipelineState *pipeline);
void check_set_heaps(struct call *call, UINT count, ID3D12DescriptorHeap *const *heaps);
void check_set_table(struct call *call, VkPipelineBindPoint point, UINT index, D3D12_GPU_DESCRIPTOR_HANDLE table);
void check_set_address(struct call *call, VkPipelineBindPoint point, UINT index, D3D12_ROOT_PARAMETER_TYPE type,
        D3D12_GPU_VIRTUAL_ADDRESS address);
void check_set_index_buffer(struct call *call, const D3D12_INDEX_BUFFER_VIEW *view);
void check_set_vertex_buffers(struct call *call, UINT first, UINT count, const D3D12_VERTEX_BUFFER_VIEW *views);
void check_set_stream_buffers(struct call *call, UINT first, UINT count, const D3D12_STREAM_OUTPUT_BUFFER_VIEW *views);
void check_set_targets(struct call *call, UINT count, const D3D12_CPU_DESCRIPTOR_HANDLE *colors, bool is_range,
        const D3D12_CPU_DESCRIPTOR_HANDLE *depth_stencil);
void check_begin_render_pass(struct call *call, UINT count, const D3D12_RENDER_PASS_RENDER_TARGET_DESC *colors,
        const D3D12_RENDER_PASS_DEPTH_STENCIL_DESC *depth_stencil, D3D12_RENDER_PASS_FLAGS flags);
void check_end_render_pass(struct call *call);
void check_execute_indirect(
        struct call *call, ID3D12CommandSignature *signature, ID3D12Resource *arguments, ID3D12Resource *count);
void check_write_immediate(struct call *call, UINT count, const D3D12_WRITEBUFFERIMMEDIATE_PARAMETER *writes);

/* draw.c */

void check_draw(struct call *call, const struct command *command);

/* transfers.c: copies, clears and barriers. */

void check_copy_buffer(struct call *call, ID3D12Resource *destination, UINT64 destination_offset,
        ID3D12Resource *source, UINT64 source_offset, UINT64 size);
void check_copy_texture(struct call *call, const D3D12_TEXTURE_COPY_LOCATION *destination, UINT x, UINT y, UINT z,
        const D3D12_TEXTURE_COPY_LOCATION *source, const D3D12_BOX *box);
void check_copy_resource(struct call *call, ID3D12Resource *destination, ID3D12Resource *source);
void check_copy_tiles(struct call *call, ID3D12Resource *tiled, const D3D12_TILED_RESOURCE_COORDINATE *start,
        ID3D12Resource *buffer, D3D12_TILE_COPY_FLAGS flags);
void check_resolve(struct call *call, ID3D12Resource *destination, UINT destination_subresource, ID3D12Resource *source,
        UINT source_subresource);
void check_clear(struct call *call, D3D12_CPU_DESCRIPTOR_HANDLE handle, enum view_type type, D3D12_CLEAR_FLAGS planes);
void check_barriers(struct call *call, UINT count, const D3D12_RESOURCE_BARRIER *barriers);
void check_enhanced_barriers(struct call *call, UINT count, const D3D12_BARRIER_GROUP *groups);
