/* The system's counting semaphore, which a program waits on as a swap chain's frame latency object: Windows's own, or
 * an eventfd. */
#pragma once

#include "com/abi.h"

/* Both return NULL if they fail. */
HANDLE semaphore_create(unsigned int count);
HANDLE semaphore_duplicate(HANDLE semaphore);

void semaphore_release(HANDLE semaphore, unsigned int count);
void semaphore_close(HANDLE semaphore);
