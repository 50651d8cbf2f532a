/* A worker is a program that measures one subject: a Direct3D 12 library, or plain Vulkan. worker.c has its main(), and
 * the subject defines what is declared here. */
#pragma once

#include "rows.h"

/* Makes a batch of calls, and returns the row's figure for each. Setting up is not timed. Only the cases of the rows
 * for threads are called with a thread other than 0. */
typedef double (*batch_function)(unsigned int thread);

void subject_open(const char *library);
/* As a program does at its end, which is when some libraries write their caches. */
void subject_close(void);
/* NULL if the subject lacks what the row needs. */
batch_function subject_case(enum row row);

/* In nanoseconds. */
double now(void);
/* A frame's case calls this, for the row that follows its own. */
void note_gpu_time(double nanoseconds);
