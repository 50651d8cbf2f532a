/* For the names that a DLL of Windows exports and that have nothing behind them here. A program that imports one still
 * loads. In 32-bit code a function removes its own arguments from the stack, so each lists those that it takes. */
#pragma once

#include "com/abi.h"
#include "vkd3d-common/log.h"

#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#pragma GCC diagnostic ignored "-Wunused-parameter"

#define NOT_BUILT_GIVING(type, result, name, ...) \
    type WINAPI name(__VA_ARGS__) \
    { \
        LOG_NOT_IMPLEMENTED(); \
        return result; \
    }

#define NOT_BUILT(name, ...) NOT_BUILT_GIVING(HRESULT, E_NOTIMPL, name, __VA_ARGS__)

/* For one whose last argument, after these, receives an object. */
#define NOT_BUILT_MAKER(name, ...) \
    HRESULT WINAPI name(__VA_ARGS__, void **out) \
    { \
        LOG_NOT_IMPLEMENTED(); \
        if (out) \
            *out = NULL; \
        return E_NOTIMPL; \
    }
