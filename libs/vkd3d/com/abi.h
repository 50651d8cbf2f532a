/* The D3D12 declarations as the runtime implements them, and the one place that knows how a flavour's COM methods
 * are called. Every source file of the runtime gets the D3D12 and Vulkan types from here. */

#pragma once

/* The build defines FLAVOUR_NATIVE or FLAVOUR_PROTON; the PE flavour is _WIN32, and the vkd3d flavour none of these. */
#if defined(FLAVOUR_NATIVE) || defined(FLAVOUR_PROTON)
#define VKD3D_PLATFORM_ABI
#endif
#ifdef FLAVOUR_PROTON
#define VKD3D_WIN32_WCHAR
#endif

#define COBJMACROS
#define CONST_VTABLE
#define VK_NO_PROTOTYPES
#define WIDL_C_INLINE_WRAPPERS
#include "vkd3d.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A method that returns a structure:
 *
 *     COM_STRUCT_METHOD(D3D12_HEAP_DESC, GetDesc, ID3D12Heap *iface)
 *     {
 *         COM_RETURN_STRUCT(heap_from(iface)->desc);
 *     }
 *
 * The native flavour returns it by value, and is compiled with a copy of vkd3d_d3d12.h that says so. */
#ifdef FLAVOUR_NATIVE
#define COM_STRUCT_METHOD(type, name, this_parameter, ...) \
    static type STDMETHODCALLTYPE name(this_parameter, ##__VA_ARGS__)
#define COM_RETURN_STRUCT(value) return (value)
#else
#define COM_STRUCT_METHOD(type, name, this_parameter, ...) \
    static type *STDMETHODCALLTYPE name(this_parameter, type *com_result, ##__VA_ARGS__)
#define COM_RETURN_STRUCT(value) return *com_result = (value), com_result
#endif
