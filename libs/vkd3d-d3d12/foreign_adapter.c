/* Asks a DXGI or DXCore adapter which hardware it stands for. */

#include "vkd3d-d3d12/foreign_adapter.h"
#include "vkd3d-common/base.h"

bool foreign_adapter_identify(UNUSED IUnknown *adapter, UNUSED struct adapter_identity *identity)
{
    return true;
}

IUnknown *foreign_adapter_get_default(void)
{
    return NULL;
}
