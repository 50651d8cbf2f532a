/* Runs HLSL's front end alone, without lowering, for the tests of this folder. */
#include "shader/hlsl/front_end.h"

#include "hlsl/check/check.h"
#include "hlsl/preprocess/preprocess.h"
#include "support/test.h"

static void run(struct shader_context *context, void *argument)
{
    struct front_end_result *result = argument;
    const char *source = arena_printf(&context->arena, "%s\nvoid main() {}", result->source);
    struct vkd3d_shader_compile_info info = {.source = {source, strlen(source)}};
    struct name_table names;
    struct token_list tokens;

    hlsl_names_init(&names, &context->arena, result->unit.profile, result->unit.dialect);
    tokens = hlsl_preprocess_tokens(context, &names, &info, NULL);
    hlsl_check(context, &names, hlsl_parser_create(context, &names, tokens), "main", &result->unit);
}

struct front_end_result *front_end_check_for(const char *source, const struct front_end_target *target)
{
    struct front_end_result *result = calloc(1, sizeof(*result));

    REQUIRE(result);
    result->source = source;
    result->unit.profile = hlsl_find_profile(target->profile);
    result->unit.dialect = hlsl_find_dialect(result->unit.profile, target->version, target->has_16_bit_types);
    result->unit.options = (struct hlsl_options){.const_uniforms = true, .warn_of_truncation = true};
    shader_context_init(&result->context, "s", VKD3D_SHADER_LOG_INFO);
    result->result = shader_context_run(&result->context, &result->messages, run, result);
    if (!result->messages)
        result->messages = strdup("");
    return result;
}

struct front_end_result *front_end_check(const char *source)
{
    return front_end_check_for(source, &(struct front_end_target){.profile = "ps_5_0"});
}

void front_end_free(struct front_end_result *result)
{
    shader_context_free(&result->context);
    free(result->messages);
    free(result);
}

const struct hlsl_variable *front_end_global(const struct front_end_result *result, const char *name)
{
    const struct hlsl_variable *variable = result->unit.globals;

    REQUIRE(result->result == VKD3D_OK, "%s", result->messages);
    while (variable && strcmp(variable->name, name) != 0)
        variable = variable->next;
    REQUIRE(variable, "there is no '%s'", name);
    return variable;
}
