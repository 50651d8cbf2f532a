/* d3d12core.dll, in which programs look up the runtime's version. */

#include "device/configuration.h"

const UINT D3D12SDKVersion = AGILITY_SDK_VERSION;
