/* system.h, on Windows. */

#include "vkd3d-common/system.h"

#include <fcntl.h>
#include <locale.h>
#include <malloc.h>
#include <sys/stat.h>
#include <windows.h>

void *aligned_allocate(size_t alignment, size_t size)
{
    return _aligned_malloc(size, alignment);
}

void aligned_free(void *memory)
{
    _aligned_free(memory);
}

/* Each C runtime has its own copy of the environment, and Wine's modules don't use ours. */
const char *environment_get(const char *name, char *buffer, size_t size)
{
    DWORD length = GetEnvironmentVariableA(name, buffer, size);

    return length && length < size ? buffer : NULL;
}

/* The converter puts U+FFFD in place of what is wrong. */
bool utf8_from_marked_utf16(const void *text, size_t size, char *output, size_t *output_size)
{
    WCHAR *units = malloc(size);

    *output_size = 0;
    if (!units)
        return false;

    if (*(const unsigned char *)text == 0xfe)
        _swab((char *)text, (char *)units, (int)size);
    else
        memcpy(units, text, size);
    *output_size = WideCharToMultiByte(CP_UTF8, 0, units + 1, (int)size / 2 - 1, output, (int)size / 2 * 3, NULL, NULL);
    free(units);
    return true;
}

bool path_from_wide(const wchar_t *wide, char *path, size_t path_size)
{
    return WideCharToMultiByte(CP_ACP, 0, wide, -1, path, (int)path_size, NULL, NULL);
}

FILE *file_open_wide(const wchar_t *path)
{
    return _wfopen(path, L"rb");
}

FILE *file_create_wide(const wchar_t *path, bool overwrite)
{
    int descriptor = _wopen(path, O_WRONLY | O_BINARY | O_CREAT | (overwrite ? O_TRUNC : O_EXCL), S_IREAD | S_IWRITE);

    return descriptor < 0 ? NULL : _fdopen(descriptor, "wb");
}

static bool is_separator(char character)
{
    return character == '/' || character == '\\';
}

size_t path_folder_length(const char *path)
{
    size_t length = strlen(path);

    while (length && !is_separator(path[length - 1]))
        --length;
    return length;
}

bool path_is_absolute(const char *path)
{
    return is_separator(path[0]) || (path[0] && path[1] == ':');
}

/* msvcrt has no locale for one thread, so its decimal point is exchanged with ours. */
static void exchange_decimal_point(char *number)
{
    char point = *localeconv()->decimal_point;

    for (; *number; ++number)
    {
        if (*number == '.' || *number == point)
            *number = (char)(*number == '.' ? point : '.');
    }
}

void format_double(char *digits, size_t size, const char *format, double value)
{
    snprintf(digits, size, format, value);
    if (*localeconv()->decimal_point != '.')
        exchange_decimal_point(digits);
}

double parse_double(const char *string, char **end)
{
    char number[1024], *number_end;
    double value;

    if (*localeconv()->decimal_point == '.')
        return strtod(string, end);

    snprintf(number, sizeof(number), "%.*s", (int)sizeof(number) - 1, string);
    exchange_decimal_point(number);
    value = strtod(number, &number_end);
    if (end)
        *end = (char *)string + (number_end - number);
    return value;
}
