/* The part of windows.h that Direct3D programs lean on, beyond what Microsoft's Linux headers have. */

#ifndef __VKD3D_NATIVE_WINDOWS_H
#define __VKD3D_NATIVE_WINDOWS_H

#include <wsl/winadapter.h>

typedef void *HINSTANCE, *HMODULE, *HMONITOR;
typedef SECURITY_ATTRIBUTES *LPSECURITY_ATTRIBUTES;

#include "vkd3d_win32.h"

#ifdef UNICODE
#define CreateEvent CreateEventW
#define CreateEventEx CreateEventExW
#define OutputDebugString OutputDebugStringW
#else
#define CreateEvent CreateEventA
#define CreateEventEx CreateEventExA
#define OutputDebugString OutputDebugStringA
#endif

#define ZeroMemory(memory, size) memset((void *)(memory), 0, size)
#define ARRAYSIZE(array) (sizeof(array) / sizeof((array)[0]))
#define INVALID_HANDLE_VALUE ((HANDLE)(intptr_t)-1)
#ifndef HRESULT_FROM_WIN32
#define HRESULT_FROM_WIN32(error) ((HRESULT)((error) ? 0x80070000 | ((error)&0xffff) : 0))
#endif
#ifndef MAKE_HRESULT
#define MAKE_HRESULT(severity, facility, code) ((HRESULT)((UINT)(severity) << 31 | (facility) << 16 | (code)))
#endif

#ifdef __cplusplus
#define IsEqualGUID(a, b) (memcmp(&(a), &(b), sizeof(GUID)) == 0)
#define _uuidof __uuidof
#else
#define IsEqualGUID(a, b) (memcmp(a, b, sizeof(GUID)) == 0)
#endif
#define IsEqualIID(a, b) IsEqualGUID(a, b)

#endif
