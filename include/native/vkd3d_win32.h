/* The Win32 functions that libdxgi.so has for Linux ports. Include windows.h, not this header.
 *
 * An event is an eventfd, cast to a HANDLE, so a program can also poll it. Events have no names, and are not shared
 * between processes. */

#ifndef __VKD3D_WIN32_H
#define __VKD3D_WIN32_H

#ifdef __cplusplus
extern "C" {
#endif

#define INFINITE 0xffffffff
#define MAXIMUM_WAIT_OBJECTS 64
#define WAIT_OBJECT_0 0u
#define WAIT_TIMEOUT 258u
#define WAIT_FAILED 0xffffffff

#define CREATE_EVENT_MANUAL_RESET 0x1
#define CREATE_EVENT_INITIAL_SET 0x2
#define EVENT_MODIFY_STATE 0x2
#define SYNCHRONIZE 0x100000
#define EVENT_ALL_ACCESS 0x1f0003

#define ERROR_INVALID_HANDLE 6u
#define ERROR_NOT_SUPPORTED 50u
#define ERROR_INVALID_PARAMETER 87u
#define ERROR_MOD_NOT_FOUND 126u
#define ERROR_PROC_NOT_FOUND 127u
#define ERROR_NO_SYSTEM_RESOURCES 1450u

typedef void (*FARPROC)(void);

/* The symbols have a prefix, so that they never meet those of a port's own Win32 layer. */
#define VKD3D_WIN32_FUNCTION(type, name, parameters) type name parameters __asm__("vkd3d_win32_" #name)

/* clang-format off */
VKD3D_WIN32_FUNCTION(DWORD, GetLastError, (void));
VKD3D_WIN32_FUNCTION(void, SetLastError, (DWORD error));

VKD3D_WIN32_FUNCTION(HANDLE, CreateEventA,
        (SECURITY_ATTRIBUTES *attributes, BOOL manual_reset, BOOL set, const char *name));
VKD3D_WIN32_FUNCTION(HANDLE, CreateEventW,
        (SECURITY_ATTRIBUTES *attributes, BOOL manual_reset, BOOL set, const WCHAR *name));
VKD3D_WIN32_FUNCTION(HANDLE, CreateEventExA,
        (SECURITY_ATTRIBUTES *attributes, const char *name, DWORD flags, DWORD access));
VKD3D_WIN32_FUNCTION(HANDLE, CreateEventExW,
        (SECURITY_ATTRIBUTES *attributes, const WCHAR *name, DWORD flags, DWORD access));
VKD3D_WIN32_FUNCTION(BOOL, SetEvent, (HANDLE event));
VKD3D_WIN32_FUNCTION(BOOL, ResetEvent, (HANDLE event));
VKD3D_WIN32_FUNCTION(BOOL, CloseHandle, (HANDLE handle));

VKD3D_WIN32_FUNCTION(DWORD, WaitForSingleObject, (HANDLE handle, DWORD milliseconds));
VKD3D_WIN32_FUNCTION(DWORD, WaitForSingleObjectEx, (HANDLE handle, DWORD milliseconds, BOOL alertable));
VKD3D_WIN32_FUNCTION(DWORD, WaitForMultipleObjects, (DWORD count, const HANDLE *handles, BOOL all, DWORD milliseconds));
VKD3D_WIN32_FUNCTION(void, Sleep, (DWORD milliseconds));

/** The clock of ID3D12CommandQueue::GetClockCalibration() and of DXGI's frame statistics. */
VKD3D_WIN32_FUNCTION(BOOL, QueryPerformanceCounter, (LARGE_INTEGER *ticks));
VKD3D_WIN32_FUNCTION(BOOL, QueryPerformanceFrequency, (LARGE_INTEGER *ticks_per_second));

/** These write to the standard error stream. */
VKD3D_WIN32_FUNCTION(void, OutputDebugStringA, (const char *text));
VKD3D_WIN32_FUNCTION(void, OutputDebugStringW, (const WCHAR *text));

/** d3d12.dll, dxgi.dll, dxcore.dll and d3dcompiler_47.dll stand for our libraries. Other names go to dlopen(). */
VKD3D_WIN32_FUNCTION(HMODULE, LoadLibraryA, (const char *name));
VKD3D_WIN32_FUNCTION(HMODULE, GetModuleHandleA, (const char *name));
VKD3D_WIN32_FUNCTION(FARPROC, GetProcAddress, (HMODULE module, const char *name));
VKD3D_WIN32_FUNCTION(BOOL, FreeLibrary, (HMODULE module));
/* clang-format on */

#ifdef __cplusplus
}
#endif

#endif
