/* The log, and the environment variables that users set. Each library has a copy, with its own level and callback. */
#pragma once

#include "vkd3d-common/base.h"

#include <stdarg.h>

/* A level shows those before it too. The default is LOG_LEVEL_FIXME. */
enum log_level
{
    LOG_LEVEL_NONE,
    LOG_LEVEL_MESSAGE, /* Something that the user asked to be told. */
    LOG_LEVEL_ERROR, /* Something failed. */
    LOG_LEVEL_FIXME, /* The program wants something that is not built. */
    LOG_LEVEL_WARNING, /* The program passed something invalid, and is told so by a result. */
    LOG_LEVEL_TRACE,
};

/* The variable that sets this library's level. VKD3D_DEBUG, unless the library names another as it loads. */
extern const char *log_level_variable;

bool log_enabled(enum log_level level);
/* Writes one line; the format has no newline. */
void log_write(enum log_level level, const char *function, const char *format, ...) PRINTF_LIKE(3, 4);
void log_set_callback(void (*callback)(const char *format, va_list arguments));

#define LOG(level, ...) (UNLIKELY(log_enabled(level)) ? log_write(level, __func__, __VA_ARGS__) : (void)0)
#define LOG_MESSAGE(...) LOG(LOG_LEVEL_MESSAGE, __VA_ARGS__)
#define LOG_ERROR(...) LOG(LOG_LEVEL_ERROR, __VA_ARGS__)
#define LOG_FIXME(...) LOG(LOG_LEVEL_FIXME, __VA_ARGS__)
#define LOG_WARNING(...) LOG(LOG_LEVEL_WARNING, __VA_ARGS__)
#define LOG_TRACE(...) LOG(LOG_LEVEL_TRACE, __VA_ARGS__)
/* The line carries the function's name. */
#define LOG_NOT_IMPLEMENTED() LOG_FIXME("Not implemented.")

/* Whether the variable, a list with commas, semicolons or spaces between its words, has the word. */
bool setting_has_word(const char *variable, const char *word);
