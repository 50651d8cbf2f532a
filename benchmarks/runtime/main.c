/* Measures Direct3D 12 libraries beside plain Vulkan, and prints a table of figures and ratios.
 *
 * Libraries that replace each other have the same sonames, and not all have the same calling convention, so a worker
 * program measures each. The subjects take turns for several rounds, and a figure is the median of its rounds. */

#include "rows.h"

#include "vkd3d-common/base.h"

#include <err.h>
#include <ftw.h>
#include <getopt.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_ROUNDS 15
#define PROTON_PREFIX "proton:"

struct subject
{
    const char *worker, *library;
    double figures[ROW_COUNT][MAX_ROUNDS];
    unsigned int figure_counts[ROW_COUNT];
};

/* Where libraries and drivers keep compiled shaders. */
static const char *const cache_variables[] = {
        "XDG_CACHE_HOME", "VKD3D_SHADER_CACHE_PATH", "MESA_SHADER_CACHE_DIR", "__GL_SHADER_DISK_CACHE_PATH"};

static const char *worker_folder, *wanted_groups = "calls,frames,threads,start,memory";

static void become_worker(const struct subject *subject, const char *const *groups, const char *cache)
{
    const char *arguments[8] = {subject->worker, subject->library};
    char path[PATH_MAX];

    for (size_t i = 0; groups[i]; ++i)
        arguments[2 + i] = groups[i];
    for (size_t i = 0; i < ARRAY_SIZE(cache_variables); ++i)
        setenv(cache_variables[i], cache, true);

    snprintf(path, sizeof(path), "%s/%s", worker_folder, subject->worker);
    execv(path, (char *const *)arguments);
    err(EXIT_FAILURE, "%s", path);
}

static void run_worker(struct subject *subject, const char *const *groups, const char *cache)
{
    int pipe_ends[2], status;
    char line[64], *figure;
    FILE *output;
    pid_t child;

    if (pipe(pipe_ends) || (child = fork()) < 0 || !(output = fdopen(pipe_ends[0], "r")))
        err(EXIT_FAILURE, "starting %s", subject->worker);
    if (!child)
    {
        dup2(pipe_ends[1], STDOUT_FILENO);
        become_worker(subject, groups, cache);
    }

    close(pipe_ends[1]);
    while (fgets(line, sizeof(line), output))
    {
        unsigned long row = strtoul(line, &figure, 10);

        if (figure != line && row < ROW_COUNT && subject->figure_counts[row] < MAX_ROUNDS)
            subject->figures[row][subject->figure_counts[row]++] = strtod(figure, NULL);
    }
    fclose(output);
    if (waitpid(child, &status, 0) < 0 || !WIFEXITED(status) || WEXITSTATUS(status))
        errx(EXIT_FAILURE, "%s didn't finish the group \"%s\"", subject->library, groups[0]);
}

static int remove_entry(const char *path, UNUSED const struct stat *status, UNUSED int type, UNUSED struct FTW *walk)
{
    return remove(path);
}

/* Starts with empty caches. The second run, if there is one, finds what the first left in them. */
static void run_with_new_cache(struct subject *subject, const char *const *groups, const char *const *second_groups)
{
    char cache[PATH_MAX];

    snprintf(cache, sizeof(cache), "%s/runtime-benchmark-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    if (!mkdtemp(cache))
        err(EXIT_FAILURE, "%s", cache);
    run_worker(subject, groups, cache);
    if (second_groups)
        run_worker(subject, second_groups, cache);
    nftw(cache, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void measure(struct subject *subjects, int count, int round_count)
{
    static const char *const repeated[] = {"calls", "frames", "threads"};
    const char *groups[ARRAY_SIZE(repeated) + 1] = {0};
    size_t group_count = 0;

    for (size_t i = 0; i < ARRAY_SIZE(repeated); ++i)
    {
        if (strstr(wanted_groups, repeated[i]))
            groups[group_count++] = repeated[i];
    }
    for (int i = 0; group_count && i < round_count * count; ++i)
        run_with_new_cache(&subjects[i % count], groups, NULL);

    for (int i = 0; strstr(wanted_groups, "start") && i < count; ++i)
        run_with_new_cache(&subjects[i], (const char *[]){"cold", NULL}, (const char *[]){"warm", NULL});
    /* It takes the others minutes. */
    if (strstr(wanted_groups, "memory"))
        run_with_new_cache(&subjects[0], (const char *[]){"memory", NULL}, NULL);
}

static int compare_figures(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(struct subject *subject, enum row row)
{
    qsort(subject->figures[row], subject->figure_counts[row], sizeof(double), compare_figures);
    return subject->figures[row][subject->figure_counts[row] / 2];
}

static void print_figure(struct subject *subject, enum row row)
{
    static const char *const time_units[] = {"ns", "us", "ms", "s"};
    double figure = median(subject, row);
    size_t unit = 0;

    if (!subject->figure_counts[row])
    {
        printf(" %7s    ", "-");
    }
    else if (rows[row].unit == UNIT_TIME)
    {
        for (; figure >= 999.5 && unit + 1 < ARRAY_SIZE(time_units); ++unit)
            figure /= 1000.0;
        printf(" %7.3g %-3s", figure, time_units[unit]);
    }
    else
    {
        printf(rows[row].unit == UNIT_SCALING ? " %7.2f x  " : " %7.0f KiB", figure);
    }
}

static void print_ratio(struct subject *first, struct subject *other, enum row row)
{
    double ours = median(first, row), theirs = median(other, row);

    if (first->figure_counts[row] && other->figure_counts[row])
        printf(" %9.2f", rows[row].unit == UNIT_SCALING ? ours / theirs : theirs / ours);
    else
        printf(" %9s", "-");
}

static void print_table(struct subject *subjects, int count)
{
    for (int i = 0; i < count; ++i)
        printf("%d: %s\n", i + 1, subjects[i].library);

    printf("\n%-38s", "");
    for (int i = 0; i < count; ++i)
        printf(" %7d    ", i + 1);
    for (int i = 1; i < count; ++i)
        printf(" %5d / 1", i + 1);

    for (enum row row = 0; row < ROW_COUNT; ++row)
    {
        if (!subjects->figure_counts[row])
            continue;
        printf("\n%-38s", rows[row].name);
        for (int i = 0; i < count; ++i)
            print_figure(&subjects[i], row);
        for (int i = 1; i < count; ++i)
            print_ratio(subjects, &subjects[i], row);
    }
    printf("\n");
}

static int usage(const char *program)
{
    fprintf(stderr,
            "usage: %s [-r ROUNDS] [-g GROUPS] LIBRARY...\n"
            "Each library exports D3D12CreateDevice, with vkd3d's ABI or, after \"" PROTON_PREFIX
            "\", vkd3d-proton's.\n"
            "ROUNDS is 3, and at most %d. GROUPS are some of calls,frames,threads,start,memory.\n"
            "A ratio above 1 means that the first library is the better.\n",
            program, MAX_ROUNDS);
    return EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    struct subject *subjects;
    int option, count;
    long round_count = 3;

    while ((option = getopt(argc, argv, "r:g:")) != -1)
    {
        if (option == 'r')
            round_count = strtol(optarg, NULL, 10);
        else if (option == 'g')
            wanted_groups = optarg;
        else
            return usage(argv[0]);
    }
    if (!(count = argc - optind) || round_count < 1 || round_count > MAX_ROUNDS)
        return usage(argv[0]);

    if (!(subjects = calloc(count + 1, sizeof(*subjects))))
        err(EXIT_FAILURE, "calloc");
    for (int i = 0; i < count; ++i)
    {
        const char *name = argv[optind + i];
        bool is_proton = !strncmp(name, PROTON_PREFIX, strlen(PROTON_PREFIX));

        subjects[i].worker = is_proton ? "proton-worker" : "vkd3d-worker";
        subjects[i].library = is_proton ? name + strlen(PROTON_PREFIX) : name;
    }
    subjects[count].worker = "vulkan-worker";
    subjects[count].library = "the limit: plain Vulkan, or memcpy()";

    worker_folder = dirname(argv[0]);
    measure(subjects, count + 1, round_count);
    print_table(subjects, count + 1);
    free(subjects);
    return EXIT_SUCCESS;
}
