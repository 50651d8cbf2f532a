/* Functions of libvkd3d-utils that vkd3d's lacks. */

#ifndef __VKD3D_UTILS_EXT_H
#define __VKD3D_UTILS_EXT_H

#include <vkd3d_utils.h>

#ifdef __cplusplus
extern "C" {
#endif

/** D3DCompile() on the contents of a file. */
VKD3D_UTILS_API HRESULT WINAPI D3DCompileFromFile(const WCHAR *filename, const D3D_SHADER_MACRO *macros,
        ID3DInclude *include, const char *entry_point, const char *profile, UINT flags, UINT effect_flags,
        ID3DBlob **shader, ID3DBlob **messages);

VKD3D_UTILS_API HRESULT WINAPI D3DReadFileToBlob(const WCHAR *filename, ID3DBlob **contents);

VKD3D_UTILS_API HRESULT WINAPI D3DWriteBlobToFile(ID3DBlob *blob, const WCHAR *filename, BOOL overwrite);

#ifdef __cplusplus
}
#endif

#endif
