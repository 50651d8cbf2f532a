/* Builds small DXIL programs: a pixel shader with a uint4 for its input, and one for its output. */
#pragma once

#include "container/dxbc.h"
#include "dxil/writer/module.h"

struct test_program
{
    struct shader_context *context;
    struct dxil_builder builder;
    dxil_value_ref function;
    enum dxil_shader_kind kind;
    unsigned int minor;
    dxil_node_ref resources, properties;
};

/* Begins the first block of "main". */
struct dxil_builder *program_begin(struct test_program *program, struct shader_context *context);
dxil_value_ref program_input(struct dxil_builder *b, unsigned int column);
void program_output(struct dxil_builder *b, unsigned int column, dxil_value_ref value);
/* Converts any scalar to an i32. */
dxil_value_ref program_word_of(struct dxil_builder *b, dxil_value_ref value);
/* Adds the metadata. The container is in the context's arena. */
struct vkd3d_shader_code program_finish(struct test_program *program);

/* Adds about so many blocks, in a shape that is hard to structure in linear time, and returns. */
enum program_shape
{
    SHAPE_DIAMONDS,
    SHAPE_LOOPS,
    SHAPE_EXITS, /* A chain of tests, each of which can go to the end. */
    SHAPE_BREAKS, /* The same, inside a loop. */
    SHAPE_CASES,
    SHAPE_COUNT,
};

void program_add_shape(struct dxil_builder *b, enum program_shape shape, uint32_t block_count);
