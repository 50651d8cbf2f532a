/* The functions of d3dcompiler that take a file's wide name. */

#include "com/abi.h"
#include "vkd3d-common/system.h"

#include <vkd3d_utils_ext.h>

#include <errno.h>
#include <sys/stat.h>

#define MAX_PATH_SIZE 4096

/* Win32's error codes as HRESULTs, which is what programs compare with. */
#define FILE_NOT_FOUND ((HRESULT)0x80070002)
#define ACCESS_DENIED ((HRESULT)0x80070005)
#define WRITE_FAULT ((HRESULT)0x8007001d)
#define FILE_IS_THERE ((HRESULT)0x80070050)

static HRESULT reason_not_opened(void)
{
    return errno == ENOENT || errno == ENOTDIR ? FILE_NOT_FOUND : ACCESS_DENIED;
}

HRESULT WINAPI D3DReadFileToBlob(const WCHAR *filename, ID3DBlob **contents)
{
    struct stat status;
    FILE *file;
    HRESULT hr;

    if (!filename || !contents)
        return E_INVALIDARG;
    *contents = NULL;
    if (!(file = file_open_wide(filename)))
        return reason_not_opened();

    if (fstat(fileno(file), &status) || !S_ISREG(status.st_mode))
    {
        hr = ACCESS_DENIED;
    }
    else if (SUCCEEDED(hr = D3DCreateBlob(status.st_size, contents))
            && fread(ID3D10Blob_GetBufferPointer(*contents), 1, status.st_size, file) != (size_t)status.st_size)
    {
        ID3D10Blob_Release(*contents);
        *contents = NULL;
        hr = E_FAIL;
    }
    fclose(file);
    return hr;
}

HRESULT WINAPI D3DWriteBlobToFile(ID3DBlob *blob, const WCHAR *filename, BOOL overwrite)
{
    bool written;
    size_t size;
    FILE *file;

    if (!blob || !filename)
        return E_INVALIDARG;
    if (!(file = file_create_wide(filename, overwrite)))
        return errno == EEXIST ? FILE_IS_THERE : reason_not_opened();

    size = ID3D10Blob_GetBufferSize(blob);
    written = fwrite(ID3D10Blob_GetBufferPointer(blob), 1, size, file) == size;
    return !fclose(file) && written ? S_OK : WRITE_FAULT;
}

HRESULT WINAPI D3DCompileFromFile(const WCHAR *filename, const D3D_SHADER_MACRO *macros, ID3DInclude *include,
        const char *entry_point, const char *profile, UINT flags, UINT effect_flags, ID3DBlob **shader,
        ID3DBlob **error_messages)
{
    char path[MAX_PATH_SIZE];
    ID3DBlob *source;
    HRESULT hr;

    if (shader)
        *shader = NULL;
    if (error_messages)
        *error_messages = NULL;
    if (!filename || !path_from_wide(filename, path, sizeof(path)))
        return E_INVALIDARG;
    if (FAILED(hr = D3DReadFileToBlob(filename, &source)))
        return hr;

    hr = D3DCompile(ID3D10Blob_GetBufferPointer(source), ID3D10Blob_GetBufferSize(source), path, macros, include,
            entry_point, profile, flags, effect_flags, shader, error_messages);
    ID3D10Blob_Release(source);
    return hr;
}
