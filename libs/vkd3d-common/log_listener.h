/* Lets the debug layer hear why the runtime refuses a call. */
#pragma once

#include "vkd3d-common/log.h"

struct log_listener
{
    void (*hear)(struct log_listener *listener, enum log_level level, const char *line);
};

/* The listener, which may be NULL, gets this thread's lines down to warnings, whether or not the log shows them.
 * Returns the one that it replaces. */
struct log_listener *log_listen(struct log_listener *listener);

/* For a warning that is no fault of the call that it comes in. */
#define LOG_UNHEARD_WARNING(...) \
    do \
    { \
        struct log_listener *deafened = log_listen(NULL); \
\
        LOG_WARNING(__VA_ARGS__); \
        log_listen(deafened); \
    } while (0)
