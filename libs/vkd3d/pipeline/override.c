/* VKD3D_SHADER_OVERRIDE: the files with which a user replaces shaders. */

#include "pipeline/cache.h"
#include "pipeline/shaders.h"
#include "vkd3d-common/log.h"

#include <inttypes.h>
#include <stdio.h>

static struct bytes read_whole(FILE *file)
{
    long size = fseek(file, 0, SEEK_END) ? 0 : ftell(file);
    void *data = size > 0 && size < INT32_MAX ? malloc(size) : NULL;

    if (data && !fseek(file, 0, SEEK_SET) && fread(data, size, 1, file) == 1)
        return (struct bytes){data, size};
    free(data);
    return (struct bytes){0};
}

struct bytes shader_find_override(const struct device *device, const D3D12_SHADER_BYTECODE *code, const char *suffix)
{
    const char *folder = device->pipelines->override_folder;
    struct bytes contents = {0};
    char *path;
    FILE *file;

    /* VKD3D_SHADER_DUMP_PATH names its files by the same hash. */
    if (!folder
            || asprintf(&path, "%s/%016" PRIx64 ".%s", folder, hash_bytes(code->pShaderBytecode, code->BytecodeLength),
                       suffix)
                    < 0)
        return contents;

    LOG_TRACE("Looking for %s.", path);
    if ((file = fopen(path, "rb")))
    {
        contents = read_whole(file);
        fclose(file);
        if (contents.data)
            LOG_MESSAGE("Replacing a shader with %s.", path);
        else
            LOG_ERROR("%s is empty or can't be read, and is passed over.", path);
    }
    free(path);
    return contents;
}
