/*
 * The Windows types and COM macros that the Direct3D headers need, for platforms with no windows.h.
 *
 * Before including this header, define:
 * - VKD3D_WIN32_WCHAR for a 16-bit WCHAR instead of wchar_t;
 * - VKD3D_PLATFORM_ABI for the platform's calling convention, which libvkd3d-proton-d3d12 has and libvkd3d hasn't;
 * - INITGUID, in one source file, to define the IIDs;
 * - COBJMACROS for Interface_Method() in C, and WIDL_C_INLINE_WRAPPERS too if a method returns a structure;
 * - NONAMELESSUNION to have the unions in Direct3D's structures named "u";
 * - NOMINMAX to leave out min() and max().
 */

#ifndef __VKD3D_WINDOWS_H
#define __VKD3D_WINDOWS_H

/* A method returns a structure through a pointer after "this", as in Microsoft's C++ ABI and unlike in GCC's. */
#if !defined(_MSC_VER) && !defined(WIDL_EXPLICIT_AGGREGATE_RETURNS)
#define WIDL_EXPLICIT_AGGREGATE_RETURNS
#endif

#ifdef _WIN32

#include <windows.h>

/* What COM_NO_WINDOWS_H leaves out. */
#ifndef BEGIN_INTERFACE
#define BEGIN_INTERFACE
#define END_INTERFACE
#endif

#elif !defined(_INC_WINDOWS)

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#ifndef VKD3D_WIN32_WCHAR
#include <wchar.h>
#endif

#define DECLSPEC_ALIGN(bytes) __attribute__((aligned(bytes)))
#define DECLSPEC_SELECTANY __attribute__((weak))
#ifndef DECLSPEC_HIDDEN
#define DECLSPEC_HIDDEN __attribute__((visibility("hidden")))
#endif
#define FORCEINLINE inline

/* The calling convention of every COM method and of the functions with Microsoft's names. */
#if defined(VKD3D_PLATFORM_ABI)
#define __stdcall
#elif defined(__x86_64__)
#define __stdcall __attribute__((ms_abi))
#elif defined(__i386__)
#define __stdcall __attribute__((stdcall, force_align_arg_pointer))
#else
#define __stdcall
#endif
#define WINAPI __stdcall
#define STDMETHODCALLTYPE __stdcall

/* Windows's "long" has 32 bits, and its 64-bit integers are aligned to 8 bytes even in 32-bit code. */
typedef char INT8;
typedef unsigned char BYTE, UINT8;
typedef short INT16;
typedef unsigned short UINT16;
typedef int BOOL, HRESULT, INT, INT32, LONG;
typedef unsigned int DWORD, UINT, UINT32, ULONG;
typedef int64_t DECLSPEC_ALIGN(8) INT64;
typedef uint64_t DECLSPEC_ALIGN(8) UINT64;
typedef INT64 LONG64;
typedef long LONG_PTR;
typedef unsigned long SIZE_T, ULONG_PTR;
typedef float FLOAT;

#ifdef VKD3D_WIN32_WCHAR
typedef unsigned short WCHAR;
#else
typedef wchar_t WCHAR;
#endif

typedef void *HANDLE, *HMODULE, *HWND, *LPVOID;
typedef const void *LPCVOID;
typedef char *LPSTR;
typedef const char *LPCSTR;
typedef const WCHAR *LPCWSTR;
typedef struct SECURITY_ATTRIBUTES SECURITY_ATTRIBUTES;

typedef struct LUID
{
    DWORD LowPart;
    LONG HighPart;
} LUID;

typedef struct _RECT
{
    LONG left, top, right, bottom;
} RECT;

typedef struct _GUID
{
    unsigned int Data1;
    unsigned short Data2, Data3;
    unsigned char Data4[8];
} GUID, CLSID, *LPCLSID, IID, UUID;

#define FALSE 0
#define TRUE 1

#define SUCCEEDED(result) ((HRESULT)(result) >= 0)
#define FAILED(result) ((HRESULT)(result) < 0)
#define _HRESULT_TYPEDEF_(value) ((HRESULT)(value))

#define S_OK _HRESULT_TYPEDEF_(0)
#define S_FALSE _HRESULT_TYPEDEF_(1)
#define E_NOTIMPL _HRESULT_TYPEDEF_(0x80004001)
#define E_NOINTERFACE _HRESULT_TYPEDEF_(0x80004002)
#define E_POINTER _HRESULT_TYPEDEF_(0x80004003)
#define E_ABORT _HRESULT_TYPEDEF_(0x80004004)
#define E_FAIL _HRESULT_TYPEDEF_(0x80004005)
#define E_UNEXPECTED _HRESULT_TYPEDEF_(0x8000ffff)
#define E_OUTOFMEMORY _HRESULT_TYPEDEF_(0x8007000e)
#define E_INVALIDARG _HRESULT_TYPEDEF_(0x80070057)
#define D3DERR_INVALIDCALL _HRESULT_TYPEDEF_(0x8876086c)
#define DXGI_ERROR_INVALID_CALL _HRESULT_TYPEDEF_(0x887a0001)
#define DXGI_ERROR_NOT_FOUND _HRESULT_TYPEDEF_(0x887a0002)
#define DXGI_ERROR_MORE_DATA _HRESULT_TYPEDEF_(0x887a0003)
#define DXGI_ERROR_UNSUPPORTED _HRESULT_TYPEDEF_(0x887a0004)
#define DXGI_ERROR_DEVICE_REMOVED _HRESULT_TYPEDEF_(0x887a0005)
#define DXGI_ERROR_DEVICE_HUNG _HRESULT_TYPEDEF_(0x887a0006)
#define DXGI_ERROR_DEVICE_RESET _HRESULT_TYPEDEF_(0x887a0007)
#define DXGI_ERROR_DRIVER_INTERNAL_ERROR _HRESULT_TYPEDEF_(0x887a0020)
#define DXGI_ERROR_SDK_COMPONENT_MISSING _HRESULT_TYPEDEF_(0x887a002d)
#define DXGI_ERROR_CACHE_FULL _HRESULT_TYPEDEF_(0x887a0034)
#define DXGI_ERROR_CACHE_HASH_COLLISION _HRESULT_TYPEDEF_(0x887a0035)
#define DXGI_ERROR_ALREADY_EXISTS _HRESULT_TYPEDEF_(0x887a0036)
#define D3D12_ERROR_ADAPTER_NOT_FOUND _HRESULT_TYPEDEF_(0x887e0001)
#define D3D12_ERROR_DRIVER_VERSION_MISMATCH _HRESULT_TYPEDEF_(0x887e0002)

#define CONTAINING_RECORD(address, type, field) ((type *)((char *)(address)-offsetof(type, field)))

/* What the headers that widl writes expect. */
#define COM_NO_WINDOWS_H
#define interface struct
#define MIDL_INTERFACE(uuid) struct
#define BEGIN_INTERFACE
#define END_INTERFACE
#define CONST_VTBL const

#ifndef __C89_NAMELESS
#define __C89_NAMELESS __extension__
#ifdef NONAMELESSUNION
#define __C89_NAMELESSUNIONNAME u
#else
#define __C89_NAMELESSUNIONNAME
#endif
#endif

#ifdef __cplusplus
#define EXTERN_C extern "C"
#else
#define EXTERN_C extern
#endif

#if defined(__cplusplus) && !defined(CINTERFACE)
#define REFGUID const GUID &
#define IsEqualGUID(a, b) (memcmp(&(a), &(b), sizeof(GUID)) == 0)
#else
#define REFGUID const GUID *const
#define IsEqualGUID(a, b) (memcmp(a, b, sizeof(GUID)) == 0)
#endif
#define REFCLSID REFGUID
#define REFIID REFGUID

#ifdef INITGUID
#define DEFINE_GUID(name, data1, data2, data3, ...) \
    EXTERN_C const GUID name DECLSPEC_HIDDEN; \
    const GUID name = {data1, data2, data3, {__VA_ARGS__}}
#else
#define DEFINE_GUID(name, ...) EXTERN_C const GUID name DECLSPEC_HIDDEN
#endif

#ifdef __cplusplus
/* __uuidof() takes an interface, a pointer to one, or an expression of either type. */
extern "C++" {
template <typename T> struct vkd3d_uuid;
template <typename T> struct vkd3d_uuid<T *> : vkd3d_uuid<T>
{
};
}
#define __uuidof(what) vkd3d_uuid<__typeof__(what)>::get()
#define __CRT_UUID_DECL(type, data1, data2, data3, ...) \
    extern "C++" template <> struct vkd3d_uuid<type> \
    { \
        static const GUID &get() \
        { \
            static const GUID uuid = {data1, data2, data3, {__VA_ARGS__}}; \
            return uuid; \
        } \
    };
#endif

#endif

#ifndef NOMINMAX
#ifndef min
#define min(a, b) ((a) <= (b) ? (a) : (b))
#endif
#ifndef max
#define max(a, b) ((a) >= (b) ? (a) : (b))
#endif
#endif

/* C++ combines an enumeration's flags only through operators of their own. */
#ifndef DEFINE_ENUM_FLAG_OPERATORS
#ifdef __cplusplus
#define VKD3D_FLAG_OPERATOR(type, op) \
    inline type operator op(type a, type b) \
    { \
        return type(int(a) op int(b)); \
    } \
    inline type &operator op##=(type &a, type b) \
    { \
        return a = a op b; \
    }
#define DEFINE_ENUM_FLAG_OPERATORS(type) \
    extern "C++" { \
    VKD3D_FLAG_OPERATOR(type, &) \
    VKD3D_FLAG_OPERATOR(type, |) \
    VKD3D_FLAG_OPERATOR(type, ^) \
    inline type operator~(type a) \
    { \
        return type(~int(a)); \
    } \
    }
#else
#define DEFINE_ENUM_FLAG_OPERATORS(type)
#endif
#endif

#endif
