/* What the DXGI headers stand on: Microsoft's Linux headers, or vkd3d's if those were included first. */

#ifndef __VKD3D_DXGI_BASE_H
#define __VKD3D_DXGI_BASE_H

#ifdef __VKD3D_WINDOWS_H
#include <vkd3d_dxgibase.h>
#else
#include "d3d12.h"
#endif

/* The headers define their GUIDs, so there is no dxguid library to link. */
#define VKD3D_STATIC_GUID(name, data1, data2, data3, ...) \
    static const GUID name __attribute__((unused)) = {data1, data2, data3, {__VA_ARGS__}}

#if defined(__VKD3D_WINDOWS_H) && !defined(_WIN32)
typedef void *HDC, *HMONITOR;

typedef struct POINT
{
    LONG x, y;
} POINT;

typedef union LARGE_INTEGER
{
    INT64 QuadPart;
} LARGE_INTEGER;
#endif

/* The results that not every version of those headers has. */
#ifndef E_ACCESSDENIED
#define E_ACCESSDENIED ((HRESULT)0x80070005)
#endif
#ifndef DXGI_STATUS_OCCLUDED
#define DXGI_STATUS_OCCLUDED ((HRESULT)0x087a0001)
#endif
#ifndef DXGI_STATUS_MODE_CHANGED
#define DXGI_STATUS_MODE_CHANGED ((HRESULT)0x087a0007)
#endif
#ifndef DXGI_STATUS_MODE_CHANGE_IN_PROGRESS
#define DXGI_STATUS_MODE_CHANGE_IN_PROGRESS ((HRESULT)0x087a0008)
#endif
#ifndef DXGI_ERROR_WAS_STILL_DRAWING
#define DXGI_ERROR_WAS_STILL_DRAWING ((HRESULT)0x887a000a)
#endif
#ifndef DXGI_ERROR_FRAME_STATISTICS_DISJOINT
#define DXGI_ERROR_FRAME_STATISTICS_DISJOINT ((HRESULT)0x887a000b)
#endif
#ifndef DXGI_ERROR_NOT_CURRENTLY_AVAILABLE
#define DXGI_ERROR_NOT_CURRENTLY_AVAILABLE ((HRESULT)0x887a0022)
#endif
#ifndef DXGI_ERROR_ACCESS_LOST
#define DXGI_ERROR_ACCESS_LOST ((HRESULT)0x887a0026)
#endif
#ifndef DXGI_ERROR_WAIT_TIMEOUT
#define DXGI_ERROR_WAIT_TIMEOUT ((HRESULT)0x887a0027)
#endif
#ifndef DXGI_ERROR_ACCESS_DENIED
#define DXGI_ERROR_ACCESS_DENIED ((HRESULT)0x887a002b)
#endif
#ifndef DXGI_ERROR_SDK_COMPONENT_MISSING
#define DXGI_ERROR_SDK_COMPONENT_MISSING ((HRESULT)0x887a002d)
#endif
#ifndef DXGI_ERROR_CACHE_FULL
#define DXGI_ERROR_CACHE_FULL ((HRESULT)0x887a0034)
#endif
#ifndef DXGI_ERROR_CACHE_HASH_COLLISION
#define DXGI_ERROR_CACHE_HASH_COLLISION ((HRESULT)0x887a0035)
#endif
#ifndef DXGI_ERROR_ALREADY_EXISTS
#define DXGI_ERROR_ALREADY_EXISTS ((HRESULT)0x887a0036)
#endif
#ifndef D3D12_ERROR_ADAPTER_NOT_FOUND
#define D3D12_ERROR_ADAPTER_NOT_FOUND ((HRESULT)0x887e0001)
#endif
#ifndef D3D12_ERROR_DRIVER_VERSION_MISMATCH
#define D3D12_ERROR_DRIVER_VERSION_MISMATCH ((HRESULT)0x887e0002)
#endif

#endif
