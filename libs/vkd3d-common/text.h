/* A growing run of bytes in an arena: text, or a binary format being written. Start one as `{.arena = arena}`. Once
 * anything was appended, a terminator follows the last byte. */
#pragma once

#include "vkd3d-common/arena.h"
#include "vkd3d-common/system.h"

#include <stdarg.h>

struct text
{
    struct arena *arena;
    char *data;
    size_t size, capacity;
};

/* Appends zeroed bytes, and returns their address, which holds until the next append. */
void *text_extend(struct text *text, size_t size);
/* Returns the offset of what was appended. */
size_t text_append(struct text *text, const void *data, size_t size);
void text_printf(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_vprintf(struct text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

static inline void text_add(struct text *text, const char *string)
{
    text_append(text, string, strlen(string));
}

static inline size_t text_add_u32(struct text *text, uint32_t value)
{
    return text_append(text, &value, sizeof(value));
}

static inline void text_set_u32(struct text *text, size_t offset, uint32_t value)
{
    memcpy(text->data + offset, &value, sizeof(value));
}

/* Numbers in shaders have a full stop whatever locale the host program chose. text_printf() is bound to the
 * locale, so floating-point numbers go through this and parse_double(). The format takes one double. */
void text_add_double(struct text *text, const char *format, double value);
