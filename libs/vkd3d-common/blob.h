/* ID3DBlob, and the passage from vkd3d-shader's results to COM's.
 *
 * The calling convention of a COM object depends on the flavour, so each library that hands out blobs compiles blob.c
 * itself. */
#pragma once

#include "com/abi.h"

#include <vkd3d_shader.h>

/* Windows has it in <d3d9.h>. */
#ifndef D3DERR_INVALIDCALL
#define D3DERR_INVALIDCALL ((HRESULT)0x8876086c)
#endif

HRESULT hresult_from_vkd3d_result(int result);

/* Copies the data, or holds zeroes if it is NULL. */
HRESULT blob_create(const void *data, size_t size, ID3DBlob **blob);

/* Hands over what a vkd3d-shader function produced, and frees the originals. "blob" is written only on success;
 * "error_blob" always, with NULL if there are no messages. Either may be NULL. */
HRESULT blob_from_shader_result(
        int result, struct vkd3d_shader_code *code, char *messages, ID3DBlob **blob, ID3DBlob **error_blob);
