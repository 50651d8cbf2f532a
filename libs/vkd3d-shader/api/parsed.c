/* A shader that is read once and compiled many times. It keeps the context that read it, and each compilation works
 * on a copy of the program in a context of its own. */
#include "api/source.h"
#include "container/signature.h"

struct parse
{
    const struct vkd3d_shader_compile_info *info;
    struct vkd3d_shader_ext_shader *shader;
};

static struct vkd3d_shader_signature summarise_signature(struct arena *arena, const struct ir_signature *signature)
{
    uint32_t count = signature->elements.count;
    struct vkd3d_shader_signature result = {ARENA_ARRAY(arena, struct vkd3d_shader_signature_element, count), count};

    for (uint32_t i = 0; i < count; ++i)
        result.elements[i] = signature_export_element(&signature->elements.items[i]);
    return result;
}

static const struct vkd3d_shader_ext_descriptor **summarise_descriptors(
        const struct ir_program *program, const struct vkd3d_shader_compile_info *info)
{
    struct arena *arena = &program->context->arena;
    const struct vkd3d_shader_ext_descriptor **descriptors =
            ARENA_ARRAY(arena, const struct vkd3d_shader_ext_descriptor *, program->resources.count);

    for (uint32_t i = 0; i < program->resources.count; ++i)
    {
        const struct ir_resource *resource = &program->resources.items[i];
        struct vkd3d_shader_ext_descriptor descriptor = {
                .info = scan_describe(resource, info),
                .structure_stride = resource->layout == IR_LAYOUT_STRUCTURED ? resource->stride : 0,
                .size = resource->size,
                .used = resource->usage & IR_USAGE_ANY,
                .written = resource->usage & IR_USAGE_WRITE,
                .has_64_bit_atomics = resource->usage & IR_USAGE_ATOMIC_64,
                .is_acceleration_structure = ir_is_acceleration_structure(resource),
        };

        descriptors[i] = arena_copy(arena, &descriptor, sizeof(descriptor));
    }
    return descriptors;
}

static unsigned int shared_size(const struct ir_program *program)
{
    uint64_t size = 0;

    for (uint32_t i = 0; i < program->variables.count; ++i)
    {
        const struct ir_variable *variable = &program->variables.items[i];

        if (variable->storage == IR_STORAGE_SHARED && variable->usage)
            size += variable->length * ir_bit_width(variable->type) / 8;
    }
    return MIN(size, UINT32_MAX);
}

static void parse(struct shader_context *context, void *argument)
{
    const struct parse *call = argument;
    struct vkd3d_shader_ext_shader *shader = call->shader;
    const struct ir_program *program;

    api_check_info(context, call->info);
    shader->source = source_read(context, call->info, true);
    if (!(program = shader->source.program))
        shader_bad_argument(context, "a root signature is no shader");

    shader->summary = (struct vkd3d_shader_ext_summary){
            .stage = ir_stage_visibility(program->stage),
            .major = program->major,
            .minor = program->minor,
            .descriptors = summarise_descriptors(program, call->info),
            .descriptor_count = program->resources.count,
            .inputs = summarise_signature(&context->arena, &program->inputs),
            .outputs = summarise_signature(&context->arena, &program->outputs),
            .patch_constants = summarise_signature(&context->arena, &program->patch_constants),
            .group_size = {program->group_size[0], program->group_size[1], program->group_size[2]},
            .input_vertex_count = program->input_vertex_count,
            .output_vertex_count = program->output_vertex_count,
            .domain = program->domain,
            .partitioning = program->partitioning,
            .tessellator_output = program->tessellator_output,
            .input_primitive = program->input_primitive,
            .output_topology = ir_output_topology(program),
            .runs_per_sample = ir_runs_per_sample(program),
            .output_primitive_count = program->output_primitive_count,
            .payload_size = program->payload_size,
            .shared_size = shared_size(program),
            .min_wave_size = program->wave_size,
            .max_wave_size = MAX(program->wave_size, program->max_wave_size),
            .preferred_wave_size = program->preferred_wave_size,
            .uses_waves = program->major >= 6 && ir_uses_waves(program),
            .uses_view_id = program->major >= 6 && ir_uses_builtin(program, IR_BUILTIN_VIEW_ID),
    };
}

int vkd3d_shader_ext_parse(
        const struct vkd3d_shader_compile_info *info, struct vkd3d_shader_ext_shader **shader, char **messages)
{
    struct parse call = {info, malloc(sizeof(*call.shader))};
    int result;

    *shader = NULL;
    if (messages)
        *messages = NULL;
    if (!call.shader)
        return VKD3D_ERROR_OUT_OF_MEMORY;

    shader_context_init(&call.shader->context, info->source_name, info->log_level);
    if ((result = shader_context_run(&call.shader->context, messages, parse, &call)) < 0)
        vkd3d_shader_ext_free(call.shader);
    else
        *shader = call.shader;
    return result;
}

const struct vkd3d_shader_ext_summary *vkd3d_shader_ext_get_summary(const struct vkd3d_shader_ext_shader *shader)
{
    return &shader->summary;
}

static struct vkd3d_shader_code compile(
        struct shader_context *context, const struct vkd3d_shader_compile_info *info, const void *argument)
{
    const struct vkd3d_shader_ext_shader *shader = argument;
    struct source source = shader->source;

    scan_prepare(context, info);
    source.program = ir_program_copy(context, source.program);
    scan_report(source.program, info);
    return source_write(context, &source, info);
}

int vkd3d_shader_ext_compile(const struct vkd3d_shader_ext_shader *shader, const struct vkd3d_shader_compile_info *info,
        struct vkd3d_shader_code *out, char **messages)
{
    return api_run(info, out, messages, compile, shader);
}

void vkd3d_shader_ext_free(struct vkd3d_shader_ext_shader *shader)
{
    if (shader)
        shader_context_free(&shader->context);
    free(shader);
}
