/* One ExecuteCommandLists(): what it uses, and what it does to resources. All of this needs the layer's lock. */
#pragma once

#include "debug/recording.h"

struct submission
{
    uint64_t id;
    VECTOR(struct recording *) recordings;
    VECTOR(struct watched *) in_flight;
    VECTOR(struct event) events; /* With each descriptor replaced by the use of its resource. */
    /* Its breadcrumbs had not reached the end when it landed. Executing one of its lists again starts them anew. */
    bool was_cut_short;
};

/* Checks a list, and adds it. Returns false if it must be kept from the runtime. */
bool submission_add(
        struct call *call, struct submission *submission, ID3D12CommandList *list, D3D12_COMMAND_LIST_TYPE queue_type);

/* For when the GPU has finished it. That leaves its recordings, for their breadcrumbs. */
void submission_land(struct submission *submission);
void submission_cleanup(struct submission *submission);
