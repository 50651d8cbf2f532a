/* Runs the tests of the DXIL reader in contexts of their own. */
#pragma once

#include "dxil/dxil.h"
#include "ir/program.h"
#include "shader/dxil/program.h"
#include "support/test.h"

typedef void context_work(struct shader_context *context, void *argument);

/* The test fails unless the work ends with that result, and with that in its messages. */
static inline void check_run(context_work *work, void *argument, int result, const char *message)
{
    char *messages;
    int actual = shader_run(NULL, VKD3D_SHADER_LOG_ERROR, &messages, work, argument);

    CHECK_EQ(actual, result, "%s", messages ? messages : "");
    if (message)
        CHECK_CONTAINS(messages ? messages : "", message);
    free(messages);
}

static inline struct dxbc_container open_container(struct shader_context *context, struct vkd3d_shader_code code)
{
    struct dxbc_container container;

    dxbc_parse(context, &code, VKD3D_SHADER_PARSE_DXBC_IGNORE_CHECKSUM, &container);
    return container;
}

static inline struct ir_program *read_code(struct shader_context *context, struct vkd3d_shader_code code)
{
    struct dxbc_container container = open_container(context, code);
    struct ir_program *program = dxil_read(context, &container);

    ir_validate(program);
    return program;
}
