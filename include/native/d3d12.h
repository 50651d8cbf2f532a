/* Microsoft's d3d12.h, with what comes along with it on Windows: windows.h, and __uuidof() for its interfaces. */

#ifndef __VKD3D_NATIVE_D3D12_H
#define __VKD3D_NATIVE_D3D12_H

#include "windows.h"

#include <directx/d3d12.h>

#ifdef __cplusplus
/* dxguids.h is read once, and covers only the interfaces that were declared before it. */
#include <directx/d3d12shader.h>
#include <directx/d3d12video.h>
#include <directx/dxcore_interface.h>
#include <dxguids/dxguids.h>
#endif

#endif
