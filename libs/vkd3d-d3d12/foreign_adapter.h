/* Adapters as programs bring them: from any DXGI or DXCore, which need not be ours. */
#pragma once

#include "com/abi.h"

struct adapter_identity
{
    LUID luid;
    uint32_t vendor_id, device_id;
};

/* Returns false for an object that is no adapter. */
bool foreign_adapter_identify(IUnknown *adapter, struct adapter_identity *identity);

/* The first adapter of the system's DXGI, or NULL. Only Windows has a DXGI that may not be ours. */
IUnknown *foreign_adapter_get_default(void);
