/* The primitives of thread.h on POSIX systems. */
#pragma once

#include <pthread.h>

struct mutex
{
    pthread_mutex_t native;
};

struct condition
{
    pthread_cond_t native;
};

struct once
{
    pthread_once_t native;
};

struct thread
{
    pthread_t native;
};

/* clang-format off */
#define MUTEX_INIT {PTHREAD_MUTEX_INITIALIZER}
#define ONCE_INIT {PTHREAD_ONCE_INIT}
/* clang-format on */

static inline void mutex_init(struct mutex *mutex)
{
    pthread_mutex_init(&mutex->native, NULL);
}

static inline void mutex_destroy(struct mutex *mutex)
{
    pthread_mutex_destroy(&mutex->native);
}

static inline void mutex_lock(struct mutex *mutex)
{
    pthread_mutex_lock(&mutex->native);
}

static inline void mutex_unlock(struct mutex *mutex)
{
    pthread_mutex_unlock(&mutex->native);
}

static inline void condition_init(struct condition *condition)
{
    pthread_cond_init(&condition->native, NULL);
}

static inline void condition_destroy(struct condition *condition)
{
    pthread_cond_destroy(&condition->native);
}

static inline void condition_wait(struct condition *condition, struct mutex *mutex)
{
    pthread_cond_wait(&condition->native, &mutex->native);
}

static inline bool condition_wait_until(struct condition *condition, struct mutex *mutex, uint64_t deadline)
{
    const struct timespec time = {
            (time_t)(deadline / NANOSECONDS_PER_SECOND), (long)(deadline % NANOSECONDS_PER_SECOND)};

    return !pthread_cond_clockwait(&condition->native, &mutex->native, CLOCK_MONOTONIC, &time);
}

static inline uint64_t monotonic_nanoseconds(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * NANOSECONDS_PER_SECOND + time.tv_nsec;
}

static inline void condition_wake_one(struct condition *condition)
{
    pthread_cond_signal(&condition->native);
}

static inline void condition_wake_all(struct condition *condition)
{
    pthread_cond_broadcast(&condition->native);
}

static inline void once_run(struct once *once, void (*function)(void))
{
    pthread_once(&once->native, function);
}

static inline bool thread_start(struct thread *thread, void *(*function)(void *), void *argument)
{
    return !pthread_create(&thread->native, NULL, function, argument);
}

static inline void thread_join(struct thread *thread)
{
    pthread_join(thread->native, NULL);
}
