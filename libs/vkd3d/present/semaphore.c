/* The system's counting semaphore. */

#include "present/semaphore.h"

#ifdef _WIN32

HANDLE semaphore_create(unsigned int count)
{
    return CreateSemaphoreW(NULL, count, MAXLONG, NULL);
}

HANDLE semaphore_duplicate(HANDLE semaphore)
{
    HANDLE process = GetCurrentProcess(), copy;

    return DuplicateHandle(process, semaphore, process, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS) ? copy : NULL;
}

void semaphore_release(HANDLE semaphore, unsigned int count)
{
    ReleaseSemaphore(semaphore, count, NULL);
}

void semaphore_close(HANDLE semaphore)
{
    CloseHandle(semaphore);
}

#else

#include <fcntl.h>
#include <sys/eventfd.h>
#include <unistd.h>

static HANDLE handle_of(int fd)
{
    return fd < 0 ? NULL : (HANDLE)(intptr_t)fd;
}

HANDLE semaphore_create(unsigned int count)
{
    int fd = eventfd(count, EFD_CLOEXEC | EFD_NONBLOCK | EFD_SEMAPHORE);

    /* Descriptor 0 would be no handle, so it is left open, and the next one is taken. */
    return fd ? handle_of(fd) : semaphore_create(count);
}

HANDLE semaphore_duplicate(HANDLE semaphore)
{
    return handle_of(fcntl((intptr_t)semaphore, F_DUPFD_CLOEXEC, 1));
}

void semaphore_release(HANDLE semaphore, unsigned int count)
{
    eventfd_write((intptr_t)semaphore, count);
}

void semaphore_close(HANDLE semaphore)
{
    close((intptr_t)semaphore);
}

#endif
