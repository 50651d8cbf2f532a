/* The primitives of thread.h on Windows. They are not inline, to keep <windows.h> and its macros from the compiler. */
#pragma once

struct mutex
{
    void *native;
};

struct condition
{
    void *native;
};

struct once
{
    void *native;
};

struct thread
{
    void *native;
    void *(*function)(void *);
    void *argument;
};

/* clang-format off */
#define MUTEX_INIT {0}
#define ONCE_INIT {0}
/* clang-format on */

void mutex_init(struct mutex *mutex);
void mutex_destroy(struct mutex *mutex);
void mutex_lock(struct mutex *mutex);
void mutex_unlock(struct mutex *mutex);

void condition_init(struct condition *condition);
void condition_destroy(struct condition *condition);
void condition_wait(struct condition *condition, struct mutex *mutex);
bool condition_wait_until(struct condition *condition, struct mutex *mutex, uint64_t deadline);
void condition_wake_one(struct condition *condition);
void condition_wake_all(struct condition *condition);

uint64_t monotonic_nanoseconds(void);
void once_run(struct once *once, void (*function)(void));

bool thread_start(struct thread *thread, void *(*function)(void *), void *argument);
void thread_join(struct thread *thread);
