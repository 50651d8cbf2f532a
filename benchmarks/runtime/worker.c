/* Measures some groups of rows, and prints a line for each row: its number and its figure.
 *
 *     WORKER LIBRARY GROUP...
 *
 * The name of a row serves as a group too, for a profiler. A time is that of the fastest batch, which other work on the
 * machine can only make slower. */

#include "worker.h"

#include "vkd3d-common/base.h"
#include "workload.h"

#include <err.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <time.h>

#define SCALING_ATTEMPTS 3
/* In nanoseconds. A slow subject makes fewer batches than its row has. */
#define ATTEMPT_TIME_LIMIT 2e8
#define ROW_TIME_LIMIT 1e9

double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e9 + time.tv_nsec;
}

static double fastest_gpu_time;

void note_gpu_time(double nanoseconds)
{
    fastest_gpu_time = MIN(fastest_gpu_time, nanoseconds);
}

struct runner
{
    pthread_t thread;
    pthread_barrier_t *barrier;
    enum row row;
    unsigned int index, batch_count;
    double start, end;
};

static void *run_batches(void *argument)
{
    struct runner *runner = argument;
    batch_function run_batch = subject_case(runner->row);

    pthread_barrier_wait(runner->barrier);
    runner->start = now();
    do
    {
        run_batch(runner->index);
        runner->end = now();
    } while (++runner->batch_count < rows[runner->row].batch_count && runner->end - runner->start < ATTEMPT_TIME_LIMIT);
    return NULL;
}

/* The batches of all threads, over the time from the first start to the last end. */
static double measure_rate(enum row row, unsigned int count)
{
    struct runner runners[THREAD_COUNT];
    double start = INFINITY, end = 0.0, batch_count = 0.0;
    pthread_barrier_t barrier;

    pthread_barrier_init(&barrier, NULL, count);
    for (unsigned int i = 0; i < count; ++i)
    {
        runners[i] = (struct runner){.barrier = &barrier, .row = row, .index = i};
        if (pthread_create(&runners[i].thread, NULL, run_batches, &runners[i]))
            errx(EXIT_FAILURE, "a thread didn't start");
    }
    for (unsigned int i = 0; i < count; ++i)
    {
        pthread_join(runners[i].thread, NULL);
        start = MIN(start, runners[i].start);
        end = MAX(end, runners[i].end);
        batch_count += runners[i].batch_count;
    }
    pthread_barrier_destroy(&barrier);
    return batch_count / (end - start);
}

static double measure_scaling(enum row row)
{
    double alone = 0.0, together = 0.0;

    for (unsigned int i = 0; i < SCALING_ATTEMPTS; ++i)
    {
        double rate = measure_rate(row, 1);

        alone = MAX(alone, rate);
        rate = measure_rate(row, THREAD_COUNT);
        together = MAX(together, rate);
    }
    return together / alone;
}

static double measure_fastest(enum row row)
{
    double best = INFINITY, start = now();

    for (unsigned int i = 0; i < rows[row].batch_count && (i < 2 || now() - start < ROW_TIME_LIMIT); ++i)
    {
        double figure = subject_case(row)(0);

        best = MIN(best, figure);
    }
    return best;
}

static void measure(enum row row)
{
    fastest_gpu_time = INFINITY;
    printf("%d %.3f\n", row, rows[row].unit == UNIT_SCALING ? measure_scaling(row) : measure_fastest(row));
    if (isfinite(fastest_gpu_time))
        printf("%d %.3f\n", row + 1, fastest_gpu_time);
}

int main(int argc, char **argv)
{
    if (argc < 3)
        errx(EXIT_FAILURE, "usage: %s LIBRARY GROUP...", argv[0]);

    setlinebuf(stdout);
    workload_init();
    subject_open(argv[1]);
    /* That frame gives the textures and the lights their contents. */
    if (subject_case(ROW_UPLOADS_FRAME))
        subject_case(ROW_UPLOADS_FRAME)(0);

    for (enum row row = 0; row < ROW_COUNT; ++row)
    {
        bool is_wanted = false;

        for (int i = 2; i < argc; ++i)
            is_wanted |= !strcmp(argv[i], rows[row].group) || !strcmp(argv[i], rows[row].name);
        if (is_wanted && subject_case(row))
            measure(row);
    }
    subject_close();
    return EXIT_SUCCESS;
}
