/* Every thread primitive that the libraries use: struct mutex, condition, once and thread.
 *
 * A wait may end early for no reason. condition_wait_until() returns false once its deadline, on the clock of
 * monotonic_nanoseconds(), has passed. A struct thread stays where it is from thread_start() to thread_join(). */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define NANOSECONDS_PER_MILLISECOND UINT64_C(1000000)
#define NANOSECONDS_PER_SECOND UINT64_C(1000000000)

#ifdef _WIN32
#include "vkd3d-common/thread_win32.h"
#else
#include "vkd3d-common/thread_posix.h"
#endif

static inline uint64_t deadline_after(unsigned int milliseconds)
{
    return monotonic_nanoseconds() + milliseconds * NANOSECONDS_PER_MILLISECOND;
}

/* From one clock's rate to another's, without overflow. */
static inline uint64_t convert_ticks(uint64_t ticks, uint64_t from_rate, uint64_t to_rate)
{
    return ticks / from_rate * to_rate + ticks % from_rate * to_rate / from_rate;
}
