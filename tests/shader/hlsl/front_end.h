/* Runs HLSL's front end alone, without lowering, for the tests of this folder. */
#pragma once

#include "hlsl/tree.h"

struct front_end_result
{
    struct shader_context context;
    const char *source;
    struct hlsl_unit unit;
    int result;
    char *messages; /* Never NULL. The source is named "s". */
};

struct front_end_target
{
    const char *profile;
    unsigned int version;
    bool has_16_bit_types;
};

/* Checks the source for ps_5_0, after giving it an empty main(). */
struct front_end_result *front_end_check(const char *source);
struct front_end_result *front_end_check_for(const char *source, const struct front_end_target *target);
void front_end_free(struct front_end_result *result);

/* Fails the test if there is no such global. */
const struct hlsl_variable *front_end_global(const struct front_end_result *result, const char *name);
