/* Measures how the time and memory of translating DXIL to SPIR-V grow with the number of blocks. */

#include "../process.h"
#include "api/source.h"
#include "shader/dxil/program.h"

#include <err.h>
#include <limits.h>
#include <malloc.h>
#include <stdio.h>

#define SMALL_BLOCK_COUNT 1000
#define FACTOR 10
#define PASSES 25

struct measurement
{
    enum program_shape shape;
    uint32_t block_count;
    struct vkd3d_shader_code code;
    double seconds;
    size_t memory;
};

static void run(void (*work)(struct shader_context *context, void *argument), struct measurement *measurement)
{
    char *messages;

    if (shader_run(NULL, VKD3D_SHADER_LOG_ERROR, &messages, work, measurement) < 0)
        errx(EXIT_FAILURE, "%s", messages);
}

static void translate(struct shader_context *context, void *argument)
{
    struct measurement *measurement = argument;
    const struct vkd3d_shader_compile_info info = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .source = measurement->code,
            .source_type = VKD3D_SHADER_SOURCE_DXBC_DXIL,
            .target_type = VKD3D_SHADER_TARGET_SPIRV_BINARY,
    };
    struct source source = source_read(context, &info, false);

    source_write(context, &source, &info);
    measurement->memory = context->arena.size;
}

/* The best pass counts. */
static void measure(struct shader_context *context, void *argument)
{
    struct measurement *measurement = argument;
    struct test_program program;

    program_add_shape(program_begin(&program, context), measurement->shape, measurement->block_count);
    measurement->code = program_finish(&program);
    for (unsigned int i = 0; i < PASSES; ++i)
    {
        double start = processor_seconds(), seconds;

        run(translate, measurement);
        seconds = processor_seconds() - start;
        measurement->seconds = i ? MIN(measurement->seconds, seconds) : seconds;
    }
}

int main(void)
{
    static const char *const names[SHAPE_COUNT] = {
            "branches", "loops", "a chain of exits", "a chain of breaks", "cases"};

    /* Otherwise the small programs would reuse their pages, and the large ones be given new ones in each pass. */
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, INT_MAX);

    printf("From %u blocks to %u:\n", SMALL_BLOCK_COUNT, FACTOR * SMALL_BLOCK_COUNT);
    for (enum program_shape shape = 0; shape < SHAPE_COUNT; ++shape)
    {
        struct measurement small = {.shape = shape, .block_count = SMALL_BLOCK_COUNT};
        struct measurement large = {.shape = shape, .block_count = FACTOR * SMALL_BLOCK_COUNT};

        run(measure, &small);
        run(measure, &large);
        printf("  %-18s %6.2f to %6.2f ms (%4.1f times)   %5zu to %5zu KiB (%4.1f times)\n", names[shape],
                1e3 * small.seconds, 1e3 * large.seconds, large.seconds / small.seconds, small.memory / 1024,
                large.memory / 1024, (double)large.memory / (double)small.memory);
    }
    return EXIT_SUCCESS;
}
