/* Command signatures, and ExecuteIndirect(). */
#pragma once

#include "device/device.h"

struct command_list;
struct resource;

#define ARGUMENT(name) D3D12_INDIRECT_ARGUMENT_TYPE_##name
/* One for each word of the root block, each vertex buffer, and the index buffer. */
#define STATE_ARGUMENT_LIMIT (D3D12_MAX_ROOT_COST + D3D12_IA_VERTEX_INPUT_RESOURCE_SLOT_COUNT + 1)

/* An argument that changes state. */
struct state_argument
{
    D3D12_INDIRECT_ARGUMENT_TYPE type;
    uint32_t offset;
    uint32_t first; /* A word of the root block, or a vertex buffer slot. */
    uint32_t word_count;
};

struct command_signature
{
    struct object object;
    uint32_t stride;
    /* The last argument: a draw or a dispatch, of any kind. */
    D3D12_INDIRECT_ARGUMENT_TYPE action;
    uint32_t action_offset, action_size;

    uint32_t state_count;
    struct state_argument states[STATE_ARGUMENT_LIMIT];
    /* A bit for each that they change. */
    uint64_t root_words;
    uint32_t vertex_buffers;
    bool sets_index_buffer;
    struct generated_layout *_Atomic layouts;
};

static inline struct command_signature *command_signature_from(ID3D12CommandSignature *iface)
{
    return (struct command_signature *)iface;
}

struct indirect_call
{
    struct command_signature *signature;
    uint32_t max_count;
    const struct resource *arguments, *count; /* The count is optional. */
    uint64_t arguments_offset, count_offset;
};

void command_list_execute_indirect(struct command_list *list, const struct indirect_call *call);
