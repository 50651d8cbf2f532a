#include "vkd3d-common/text.h"

static char *make_room(struct text *text, size_t size)
{
    if (size >= text->capacity - text->size)
    {
        size_t capacity = size > SIZE_MAX / 4 ? SIZE_MAX : MAX(MAX(text->capacity * 2, text->size + size + 1), 256);

        text->data = arena_resize(text->arena, text->data, text->capacity, capacity);
        text->capacity = capacity;
    }
    return text->data + text->size;
}

void *text_extend(struct text *text, size_t size)
{
    char *start = make_room(text, size);

    text->size += size;
    return memset(start, 0, size + 1);
}

size_t text_append(struct text *text, const void *data, size_t size)
{
    char *start = make_room(text, size);

    if (size)
        memcpy(start, data, size);
    start[size] = '\0';
    text->size += size;
    return start - text->data;
}

void text_vprintf(struct text *text, const char *format, va_list arguments)
{
    for (size_t length = 0;;)
    {
        char *start = make_room(text, length);
        size_t room = text->capacity - text->size;
        va_list copy;

        va_copy(copy, arguments);
        length = vsnprintf(start, room, format, copy);
        va_end(copy);
        if (length < room)
        {
            text->size += length;
            return;
        }
    }
}

void text_printf(struct text *text, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

void text_add_double(struct text *text, const char *format, double value)
{
    char digits[400]; /* Enough for DBL_MAX in full. */

    format_double(digits, sizeof(digits), format, value);
    text_add(text, digits);
}
