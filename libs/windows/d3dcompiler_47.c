/* The exports of d3dcompiler_47.dll that are not built. */

#include "windows/not_built.h"

/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter) */

HRESULT WINAPI D3DAssemble(const void *data, SIZE_T size, const char *filename, const D3D_SHADER_MACRO *macros,
        ID3DInclude *include, UINT flags, ID3DBlob **shader, ID3DBlob **messages)
{
    LOG_NOT_IMPLEMENTED();
    if (shader)
        *shader = NULL;
    if (messages)
        *messages = NULL;
    return E_NOTIMPL;
}

NOT_BUILT_MAKER(D3DCompressShaders, UINT count, const void *shaders, UINT flags)
NOT_BUILT(D3DDecompressShaders, const void *data, SIZE_T size, UINT count, UINT first, UINT *indices, UINT flags,
        ID3DBlob **shaders, UINT *total)
NOT_BUILT_MAKER(D3DSetBlobPart, const void *data, SIZE_T size, UINT part, UINT flags, const void *contents,
        SIZE_T contents_size)

NOT_BUILT_MAKER(D3DCreateFunctionLinkingGraph, UINT flags)
NOT_BUILT(D3DCreateLinker, void **linker)
NOT_BUILT_MAKER(D3DLoadModule, const void *data, SIZE_T size)
NOT_BUILT_MAKER(D3DReflectLibrary, const void *data, SIZE_T size, REFIID iid)

NOT_BUILT_MAKER(D3DDisassemble10Effect, IUnknown *effect, UINT flags)
NOT_BUILT_MAKER(
        D3DDisassemble11Trace, const void *data, SIZE_T size, IUnknown *trace, UINT first, UINT count, UINT flags)
NOT_BUILT_MAKER(D3DDisassembleRegion, const void *data, SIZE_T size, UINT flags, const char *comments, SIZE_T start,
        SIZE_T count, SIZE_T *end)
NOT_BUILT(D3DGetTraceInstructionOffsets, const void *data, SIZE_T size, UINT flags, SIZE_T first, SIZE_T count,
        SIZE_T *offsets, SIZE_T *total)

NOT_BUILT(D3DReturnFailure1, UINT first, UINT second, UINT third)
NOT_BUILT(DebugSetMute, void)

/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */
