/* Whole-file input and output for the command-line tools. */

#include "programs/tool.h"
#include "vkd3d-common/system.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_standard(const char *path)
{
    return !strcmp(path, "-");
}

const char *input_name(const char *path)
{
    return is_standard(path) ? "<stdin>" : path;
}

/* A pipe has no size to ask for, so this reads until the end. */
static bool read_stream(FILE *stream, struct vkd3d_shader_code *contents)
{
    struct text text = {.arena = tool_arena()};
    char block[BUFSIZ];

    do
        text_append(&text, block, fread(block, 1, sizeof(block), stream));
    while (!feof(stream) && !ferror(stream));
    *contents = (struct vkd3d_shader_code){text.data, text.size};
    return !ferror(stream);
}

bool read_file(const char *path, struct vkd3d_shader_code *contents)
{
    FILE *stream = fopen(path, "rb");
    bool succeeded = stream && read_stream(stream, contents);
    int reason = errno;

    if (stream)
        fclose(stream);
    errno = reason;
    return succeeded;
}

bool read_input(const char *path, struct vkd3d_shader_code *contents)
{
    return (is_standard(path) ? read_stream(stdin, contents) : read_file(path, contents))
            || tool_error("cannot read '%s': %s", input_name(path), strerror(errno));
}

static bool write_stream(FILE *stream, const struct vkd3d_shader_code *contents)
{
    return (!contents->size || fwrite(contents->code, contents->size, 1, stream)) && !fflush(stream);
}

static bool write_and_close(FILE *stream, const struct vkd3d_shader_code *contents)
{
    bool written = stream && write_stream(stream, contents);

    return stream && !fclose(stream) && written;
}

/* Writes a file beside the destination and renames it. Signals wait until that file is gone, one way or the other. */
static bool replace_file(const char *path, mode_t mode, const struct vkd3d_shader_code *contents)
{
    char *temporary = arena_printf(tool_arena(), "%.*s.vkd3d-XXXXXX", (int)path_folder_length(path), path);
    sigset_t all_signals, old_signals;
    bool succeeded = false;
    int descriptor, reason;

    sigfillset(&all_signals);
    sigprocmask(SIG_BLOCK, &all_signals, &old_signals);

    if ((descriptor = mkstemp(temporary)) >= 0)
    {
        /* Some file systems have no permissions to set, which is no reason to fail. */
        fchmod(descriptor, mode);
        succeeded = write_and_close(fdopen(descriptor, "wb"), contents) && !rename(temporary, path);
    }
    reason = errno;
    if (descriptor >= 0 && !succeeded)
        unlink(temporary);

    sigprocmask(SIG_SETMASK, &old_signals, NULL);
    errno = reason;
    return succeeded;
}

/* The path may be a symbolic link to where the file is to be. */
static bool create_file(const char *path, const struct vkd3d_shader_code *contents)
{
    mode_t mask = umask(0);
    char link[PATH_MAX];
    ssize_t length;

    umask(mask);
    while ((length = readlink(path, link, sizeof(link))) > 0)
    {
        int folder_length = *link == '/' ? 0 : path_folder_length(path);

        path = arena_printf(tool_arena(), "%.*s%.*s", folder_length, path, (int)length, link);
    }
    return replace_file(path, 0666 & ~mask, contents);
}

static bool write_file(const char *path, const struct vkd3d_shader_code *contents)
{
    struct stat status;
    bool succeeded;
    char *target;

    if (stat(path, &status))
        return errno == ENOENT && create_file(path, contents);

    /* A device or pipe must stay what it is, and a symbolic link must stay a link. */
    if (!S_ISREG(status.st_mode) || !(target = realpath(path, NULL)))
        return write_and_close(fopen(path, "wb"), contents);
    succeeded = !access(target, W_OK) && replace_file(target, status.st_mode & 0777, contents);
    free(target);
    return succeeded;
}

bool write_output(const char *path, const struct vkd3d_shader_code *contents)
{
    if (is_standard(path))
        return write_stream(stdout, contents) || tool_error("cannot write to standard output: %s", strerror(errno));
    return write_file(path, contents) || tool_error("cannot write '%s': %s", path, strerror(errno));
}

bool write_binary_output(const char *path, const struct vkd3d_shader_code *contents)
{
    if (!path && isatty(STDOUT_FILENO))
        return tool_error("the output is binary and would go to a terminal; name a file with -o, or insist with -o -");
    return write_output(path ? path : "-", contents);
}

bool stdout_takes_colour(void)
{
    const char *terminal = getenv("TERM"), *refusal = getenv("NO_COLOR");

    return isatty(STDOUT_FILENO) && !(refusal && *refusal) && !(terminal && !strcmp(terminal, "dumb"));
}
