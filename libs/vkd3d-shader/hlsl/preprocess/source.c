/* The stack of files that the preprocessor reads: opening them, decoding them, and closing them whatever happens. */
#include "hlsl/preprocess/state.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

static bool starts_with(const struct vkd3d_shader_code *code, const char *mark)
{
    return code->size >= strlen(mark) && !memcmp(code->code, mark, strlen(mark));
}

static void decode_utf16(struct preprocessor *pp, struct source_file *file, const struct vkd3d_shader_code *code)
{
    size_t size = code->size & ~(size_t)1;
    char *text = arena_allocate(pp->arena, size / 2 * 3 + 1);

    if (!utf8_from_marked_utf16(code->code, size, text, &file->size))
        shader_fail_at(pp->context, VKD3D_ERROR_INVALID_SHADER, &(struct source_location){.file = file->path},
                "the file is marked as UTF-16, but cannot be converted at byte %zu", file->size);
    text[file->size] = 0;
    file->text = text;
}

static void count_source(struct preprocessor *pp, size_t size, const struct source_location *location)
{
    if (size > HLSL_MAX_SOURCE_SIZE - pp->source_size)
        preprocessor_limit(
                pp, location, "the source and its includes pass the limit of %u MiB", HLSL_MAX_SOURCE_SIZE >> 20);
    pp->source_size += size;
}

/* Both would make code vanish in silence. */
static void warn_of_lost_text(struct preprocessor *pp, const struct source_file *file)
{
    struct source_location location = {.file = file->path};
    size_t length = strlen(file->text), end = length;

    while (end < file->size && !file->text[end])
        ++end;
    if (end < file->size)
        shader_warning(pp->context, &location, "the text ends at the NUL in byte %zu; the rest is ignored", length);
    if (!strchr(file->text, '\n') && strchr(file->text, '\r'))
        shader_warning(pp->context, &location, "a carriage return alone ends no line; save the file with LF or CRLF");
}

static void start_reading(struct preprocessor *pp, struct source_file *file, const struct vkd3d_shader_code *code)
{
    if (starts_with(code, "\xff\xfe") || starts_with(code, "\xfe\xff"))
    {
        decode_utf16(pp, file, code);
    }
    else
    {
        size_t mark_size = starts_with(code, "\xef\xbb\xbf") ? 3 : 0;

        file->size = code->size - mark_size;
        file->text = file->size ? arena_string(pp->arena, (const char *)code->code + mark_size, file->size) : "";
    }
    warn_of_lost_text(pp, file);
    file->first_condition = pp->conditions.count;
    lexer_init(&file->lexer, pp->names, file->text, file->path);
}

void source_close(struct preprocessor *pp)
{
    const struct source_file *file = &pp->files.items[--pp->files.count];

    if (file->must_close && pp->info && pp->info->pfn_close_include)
        pp->info->pfn_close_include(&file->included, pp->info->include_context);
}

static void close_all(void *argument)
{
    struct preprocessor *pp = argument;

    while (pp->files.count)
        source_close(pp);
}

void source_open_main(struct preprocessor *pp, const struct vkd3d_shader_code *source)
{
    struct source_file *file = VECTOR_ADD(pp->arena, &pp->files);

    shader_on_exit(pp->context, close_all, pp);
    file->path = pp->context->source_name;
    count_source(pp, source->size, NULL);
    start_reading(pp, file, source);
}

static bool read_file(struct preprocessor *pp, const char *path, struct vkd3d_shader_code *code)
{
    struct stat status;
    FILE *stream;
    void *data;

    if (stat(path, &status))
        return false;
    if (!S_ISREG(status.st_mode) || status.st_size > HLSL_MAX_SOURCE_SIZE)
    {
        errno = S_ISREG(status.st_mode) ? EFBIG : EINVAL;
        return false;
    }
    data = arena_allocate(pp->arena, status.st_size + 1);
    if (!(stream = fopen(path, "rb")))
        return false;
    *code = (struct vkd3d_shader_code){data, fread(data, 1, status.st_size, stream)};
    fclose(stream);
    return true;
}

/* Without a callback, a file is sought beside the one that includes it, and then from the working directory. */
static bool open_without_callback(struct preprocessor *pp, struct source_file *file, const char *parent_path)
{
    size_t folder_length = path_folder_length(parent_path);

    if (folder_length && !path_is_absolute(file->path))
    {
        const char *path = arena_printf(pp->arena, "%.*s%s", (int)folder_length, parent_path, file->path);

        if (read_file(pp, path, &file->included))
        {
            file->path = path;
            return true;
        }
    }
    return read_file(pp, file->path, &file->included);
}

void source_include(struct preprocessor *pp, const char *name, bool is_local, const struct source_location *location)
{
    const struct source_file *parent;
    struct source_file *file;

    if (pp->files.count > HLSL_MAX_INCLUDE_DEPTH)
        preprocessor_limit(pp, location, "includes nest deeper than the limit of %u", HLSL_MAX_INCLUDE_DEPTH);
    if (++pp->include_count > HLSL_MAX_INCLUDES)
        preprocessor_limit(pp, location, "there are more includes than the limit of %u", HLSL_MAX_INCLUDES);

    file = VECTOR_ADD(pp->arena, &pp->files);
    parent = file - 1;
    file->path = name;

    /* All that follows a missing file would be noise. */
    if (pp->info && pp->info->pfn_open_include)
    {
        if (pp->info->pfn_open_include(
                    name, is_local, parent->included.code, pp->info->include_context, &file->included)
                < 0)
            shader_fail_at(pp->context, VKD3D_ERROR_INVALID_SHADER, location, "cannot open include file '%s'", name);
        file->must_close = true;
    }
    else if (!open_without_callback(pp, file, parent->path))
    {
        shader_fail_at(pp->context, VKD3D_ERROR_INVALID_SHADER, location, "cannot open include file '%s': %s", name,
                strerror(errno));
    }

    count_source(pp, file->included.size, location);
    start_reading(pp, file, &file->included);
    if (pp->once_only.count && hash_map_find(&pp->once_only, file->text, file->size))
        source_close(pp);
}

/* A callback does not say which file it opened, so a file is known by its text. */
void source_mark_once_only(struct preprocessor *pp)
{
    struct source_file *file = &VECTOR_LAST(&pp->files);

    if (!file->is_once_only)
        hash_map_insert(&pp->once_only, file->text, file->size);
    file->is_once_only = true;
}
