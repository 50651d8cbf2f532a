/* Threads on Windows's own primitives, so that the libraries need no winpthreads. */

#include "vkd3d-common/base.h"
#include "vkd3d-common/thread.h"

#include <windows.h>

/* As on Linux. Windows would give a thread only what the program asked for, and ours compile shaders. */
#define STACK_SIZE (8u << 20)

void mutex_init(struct mutex *mutex)
{
    InitializeSRWLock((SRWLOCK *)mutex);
}

void mutex_destroy(UNUSED struct mutex *mutex)
{
}

void mutex_lock(struct mutex *mutex)
{
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void mutex_unlock(struct mutex *mutex)
{
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void condition_init(struct condition *condition)
{
    InitializeConditionVariable((CONDITION_VARIABLE *)condition);
}

void condition_destroy(UNUSED struct condition *condition)
{
}

void condition_wait(struct condition *condition, struct mutex *mutex)
{
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, INFINITE, 0);
}

bool condition_wait_until(struct condition *condition, struct mutex *mutex, uint64_t deadline)
{
    uint64_t now = monotonic_nanoseconds();

    if (now >= deadline)
        return false;
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex,
            MIN((deadline - now - 1) / NANOSECONDS_PER_MILLISECOND + 1, INFINITE - 1), 0);
    return true;
}

void condition_wake_one(struct condition *condition)
{
    WakeConditionVariable((CONDITION_VARIABLE *)condition);
}

void condition_wake_all(struct condition *condition)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

uint64_t monotonic_nanoseconds(void)
{
    LARGE_INTEGER count, rate;

    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return convert_ticks(count.QuadPart, rate.QuadPart, NANOSECONDS_PER_SECOND);
}

void once_run(struct once *once, void (*function)(void))
{
    BOOL is_first;

    if (InitOnceBeginInitialize((INIT_ONCE *)once, 0, &is_first, NULL) && is_first)
    {
        function();
        InitOnceComplete((INIT_ONCE *)once, 0, NULL);
    }
}

static DWORD WINAPI run_thread(void *argument)
{
    const struct thread *thread = argument;

    thread->function(thread->argument);
    return 0;
}

bool thread_start(struct thread *thread, void *(*function)(void *), void *argument)
{
    thread->function = function;
    thread->argument = argument;
    thread->native = CreateThread(NULL, STACK_SIZE, run_thread, thread, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->native;
}

void thread_join(struct thread *thread)
{
    WaitForSingleObject(thread->native, INFINITE);
    CloseHandle(thread->native);
}
