/* The entry point's attributes, which become properties of the program. */

#include "hlsl/lower/interface.h"

#include <strings.h>

#define CHOICE_COUNT 4
#define MESH_GROUP_LIMIT 128
#define SMALLEST_WAVE 4
#define LARGEST_WAVE 128

struct attribute_row
{
    const char *name;
    /* The strings that it takes, for the values from 1 up; or the range of its number. */
    const char *choices[CHOICE_COUNT];
    uint32_t lowest, highest;
};

static const struct attribute_row rows[HLSL_ATTRIBUTE_COUNT] = {
        [HLSL_ATTRIBUTE_DOMAIN] = {"domain", .choices = {"isoline", "tri", "quad"}},
        [HLSL_ATTRIBUTE_INSTANCE] = {"instance", .lowest = 1, .highest = 32},
        [HLSL_ATTRIBUTE_MAXVERTEXCOUNT] = {"maxvertexcount", .lowest = 1, .highest = 1024},
        [HLSL_ATTRIBUTE_NUMTHREADS] = {.name = "numthreads"},
        [HLSL_ATTRIBUTE_OUTPUTCONTROLPOINTS] = {"outputcontrolpoints", .lowest = 0, .highest = 32},
        [HLSL_ATTRIBUTE_OUTPUTTOPOLOGY] = {"outputtopology",
                .choices = {"point", "line", "triangle_cw", "triangle_ccw"}},
        [HLSL_ATTRIBUTE_PARTITIONING] = {"partitioning",
                .choices = {"integer", "pow2", "fractional_odd", "fractional_even"}},
};

static const struct hlsl_attribute *require(struct lowering *l, enum hlsl_attribute_kind kind)
{
    const struct hlsl_function *entry = l->unit->entry;

    if (!entry->attributes[kind])
        shader_error(l->context, &entry->location, "the entry point of a %s shader needs the attribute [%s(...)]",
                ir_stage_name(l->program->stage), rows[kind].name);
    return entry->attributes[kind];
}

static uint32_t require_choice(struct lowering *l, enum hlsl_attribute_kind kind)
{
    const struct hlsl_attribute *attribute = require(l, kind);
    struct text list = {.arena = l->arena};

    if (!attribute)
        return 0;
    for (unsigned int i = 0; i < CHOICE_COUNT && rows[kind].choices[i]; ++i)
    {
        if (!strcasecmp(attribute->string, rows[kind].choices[i]))
            return i + 1;
        text_printf(&list, "%s\"%s\"", i ? ", " : "", rows[kind].choices[i]);
    }
    shader_error(l->context, &attribute->location, "[%s] takes one of %s", rows[kind].name, list.data);
    return 0;
}

static uint32_t require_number(struct lowering *l, enum hlsl_attribute_kind kind)
{
    const struct hlsl_attribute *attribute = require(l, kind);

    if (!attribute)
        return 0;
    if (attribute->values->integer < rows[kind].lowest || attribute->values->integer > rows[kind].highest)
        shader_error(l->context, &attribute->location, "[%s] takes a number from %u to %u", rows[kind].name,
                rows[kind].lowest, rows[kind].highest);
    return attribute->values->integer;
}

static void apply_group_size(struct lowering *l)
{
    const struct hlsl_attribute *attribute = require(l, HLSL_ATTRIBUTE_NUMTHREADS);
    uint32_t limit = l->model >= 50 ? 1024 : 768, depth_limit = l->model >= 50 ? 64 : 1;
    uint64_t total = 1;

    if (l->program->stage != IR_STAGE_COMPUTE)
        limit = depth_limit = MESH_GROUP_LIMIT;
    if (!attribute)
        return;
    for (unsigned int i = 0; i < ARRAY_SIZE(l->program->group_size); ++i)
    {
        l->program->group_size[i] = attribute->values[i].integer;
        total *= MIN(l->program->group_size[i], limit + 1);
    }
    if (!total || total > limit || l->program->group_size[2] > depth_limit)
        shader_error(l->context, &attribute->location,
                "[numthreads] must give 1 to %u threads in all, and at most %u in its third dimension", limit,
                depth_limit);
}

static void apply_hull_attributes(struct lowering *l)
{
    const struct hlsl_attribute *factor = l->unit->entry->attributes[HLSL_ATTRIBUTE_MAXTESSFACTOR];
    struct ir_program *program = l->program;

    program->output_vertex_count = require_number(l, HLSL_ATTRIBUTE_OUTPUTCONTROLPOINTS);
    program->partitioning = require_choice(l, HLSL_ATTRIBUTE_PARTITIONING);
    program->tessellator_output = require_choice(l, HLSL_ATTRIBUTE_OUTPUTTOPOLOGY);
    if (program->domain && program->tessellator_output > VKD3D_SHADER_TESSELLATOR_OUTPUT_POINT
            && (program->domain == IR_DOMAIN_ISOLINE)
                    != (program->tessellator_output == VKD3D_SHADER_TESSELLATOR_OUTPUT_LINE))
        shader_error(l->context, &l->unit->entry->attributes[HLSL_ATTRIBUTE_OUTPUTTOPOLOGY]->location,
                "isolines are tessellated into points or lines, and the other domains into points or triangles");

    if (factor)
        program->max_tessellation_factor = factor->values->real;
    if (factor && !(factor->values->real >= 1 && factor->values->real <= 64))
        shader_error(l->context, &factor->location, "[maxtessfactor] takes a number from 1 to 64");
}

static void apply_wave_size(struct lowering *l, const struct hlsl_attribute *attribute)
{
    uint32_t size = l->program->wave_size = attribute->values->integer;

    if (l->program->stage != IR_STAGE_COMPUTE || l->model < 66)
        shader_error(l->context, &attribute->location, "[WaveSize] needs a compute shader of shader model 6.6");
    else if (size < SMALLEST_WAVE || size > LARGEST_WAVE || !is_power_of_two(size))
        shader_error(l->context, &attribute->location, "[WaveSize] takes a power of two from %u to %u", SMALLEST_WAVE,
                LARGEST_WAVE);
}

static void apply_mesh_topology(struct lowering *l)
{
    const struct hlsl_attribute *attribute = require(l, HLSL_ATTRIBUTE_OUTPUTTOPOLOGY);

    if (!attribute)
        return;
    l->program->output_primitive =
            strcasecmp(attribute->string, "line") != 0 ? IR_PRIMITIVE_TRIANGLE : IR_PRIMITIVE_LINE;
    if (l->program->output_primitive == IR_PRIMITIVE_TRIANGLE && strcasecmp(attribute->string, "triangle") != 0)
        shader_error(l->context, &attribute->location, "a mesh shader's [outputtopology] is \"line\" or \"triangle\"");
}

void apply_attributes(struct lowering *l)
{
    const struct hlsl_attribute *const *attributes = l->unit->entry->attributes;
    struct ir_program *program = l->program;

    if (program->stage == IR_STAGE_PIXEL && attributes[HLSL_ATTRIBUTE_EARLYDEPTHSTENCIL] && l->model >= 50)
        program->flags |= IR_PROGRAM_EARLY_TESTS;
    if (ir_has_thread_groups(program))
        apply_group_size(l);
    if (attributes[HLSL_ATTRIBUTE_WAVESIZE] && l->dialect->has_waves)
        apply_wave_size(l, attributes[HLSL_ATTRIBUTE_WAVESIZE]);
    if (program->stage == IR_STAGE_MESH)
        apply_mesh_topology(l);
    if (program->stage == IR_STAGE_HULL || program->stage == IR_STAGE_DOMAIN)
        program->domain = require_choice(l, HLSL_ATTRIBUTE_DOMAIN);
    if (program->stage == IR_STAGE_HULL)
        apply_hull_attributes(l);
    if (program->stage != IR_STAGE_GEOMETRY)
        return;

    program->output_vertex_count = require_number(l, HLSL_ATTRIBUTE_MAXVERTEXCOUNT);
    if (attributes[HLSL_ATTRIBUTE_INSTANCE] && l->model < 50)
        shader_error(l->context, &attributes[HLSL_ATTRIBUTE_INSTANCE]->location, "[instance] needs shader model 5.0");
    else if (attributes[HLSL_ATTRIBUTE_INSTANCE])
        program->instance_count = require_number(l, HLSL_ATTRIBUTE_INSTANCE);
}
