/* system.h, on POSIX systems. */

#include "vkd3d-common/system.h"
#include "vkd3d-common/thread.h"

#include <iconv.h>
#include <limits.h>
#include <locale.h>

void *aligned_allocate(size_t alignment, size_t size)
{
    void *memory;

    return posix_memalign(&memory, alignment, size) ? NULL : memory;
}

void aligned_free(void *memory)
{
    free(memory);
}

const char *environment_get(const char *name, UNUSED char *buffer, UNUSED size_t size)
{
    return getenv(name);
}

/* Leaves in the two sizes what was not used. */
static bool convert_to_utf8(const char *encoding, const void *text, size_t *size, char *output, size_t *room)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    char *input = (char *)text;
    bool converted;

    if (converter == (iconv_t)-1)
        return false;
    converted = iconv(converter, &input, size, &output, room) != (size_t)-1;
    iconv_close(converter);
    return converted;
}

bool utf8_from_marked_utf16(const void *text, size_t size, char *output, size_t *output_size)
{
    size_t left = size, capacity = size / 2 * 3, room = capacity;
    bool converted = convert_to_utf8("UTF-16", text, &left, output, &room);

    *output_size = converted ? capacity - room : size - left;
    return converted;
}

bool path_from_wide(const wchar_t *wide, char *path, size_t path_size)
{
    size_t size = (wcslen(wide) + 1) * sizeof(*wide);

    return convert_to_utf8("WCHAR_T", wide, &size, path, &path_size);
}

static FILE *open_wide(const wchar_t *path, const char *mode)
{
    char narrow[PATH_MAX];

    return path_from_wide(path, narrow, sizeof(narrow)) ? fopen(narrow, mode) : NULL;
}

FILE *file_open_wide(const wchar_t *path)
{
    return open_wide(path, "rb");
}

FILE *file_create_wide(const wchar_t *path, bool overwrite)
{
    return open_wide(path, overwrite ? "wb" : "wbx");
}

size_t path_folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? slash + 1 - path : 0;
}

bool path_is_absolute(const char *path)
{
    return *path == '/';
}

static locale_t c_locale;

static void create_c_locale(void)
{
    c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

static locale_t use_c_locale(void)
{
    static struct once once = ONCE_INIT;

    once_run(&once, create_c_locale);
    return uselocale(c_locale);
}

void format_double(char *digits, size_t size, const char *format, double value)
{
    locale_t previous = use_c_locale();

    snprintf(digits, size, format, value);
    uselocale(previous);
}

double parse_double(const char *string, char **end)
{
    locale_t previous = use_c_locale();
    double value = strtod(string, end);

    uselocale(previous);
    return value;
}
