/* What each Windows test program starts with. They know nothing of our own headers. */
#pragma once

#define COBJMACROS
#define INITGUID
#define WIDL_C_INLINE_WRAPPERS
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* mingw-w64 10's has "extern" in it, and its own inline wrappers put "static" before that. */
#undef FORCEINLINE
#define FORCEINLINE inline

#include "support/test.h"

#define REQUIRE_OK(call) \
    do \
    { \
        HRESULT required_result = (call); \
        REQUIRE(required_result == S_OK, "%s gave %#lx", #call, required_result); \
    } while (0)

#define RELEASE(object) (object)->lpVtbl->Release(object)
