/* The entry point, and its execution modes. They are written last, when it is known what the code needed. */
#include "spirv/writer.h"

/* SPV_KHR_maximal_reconvergence is newer than Debian's headers. */
#define MAXIMALLY_RECONVERGES 6023

bool spirv_has_derivatives(const struct spirv_writer *w)
{
    const struct ir_program *program = w->program;

    return program->stage == IR_STAGE_PIXEL
            || (ir_has_thread_groups(program) && program->major == 6 && program->minor >= 6);
}

/* In a thread group of one row a quad is four neighbours, and in any other it is a square. */
void spirv_require_derivatives(struct spirv_writer *w)
{
    const uint32_t *size = w->program->group_size;
    bool is_linear = size[0] % 2 || size[1] % 2;
    SpvCapability capability =
            is_linear ? SpvCapabilityComputeDerivativeGroupLinearNV : SpvCapabilityComputeDerivativeGroupQuadsNV;

    if (w->program->stage == IR_STAGE_PIXEL || spirv_requires(w->m, capability))
        return;
    if (is_linear && size[0] * size[1] * size[2] % 4)
        shader_invalid(w->m->context, "a thread group of %u by %u by %u has no quads", size[0], size[1], size[2]);
    spirv_need(w, SPIRV_HAS_FEATURE(w->target, COMPUTE_DERIVATIVES), "derivatives in a thread group",
            is_linear ? "computeDerivativeGroupLinear" : "computeDerivativeGroupQuads");
    spirv_need(w, w->program->stage == IR_STAGE_COMPUTE || SPIRV_HAS_FEATURE(w->target, MESH_DERIVATIVES),
            "derivatives in mesh shading", "meshAndTaskShaderDerivatives");
    spirv_require(w->m, capability,
            w->target->assumes_features && w->program->stage == IR_STAGE_COMPUTE
                    ? "SPV_NV_compute_shader_derivatives"
                    : "SPV_KHR_compute_shader_derivatives");
    SPIRV_MODE(w, is_linear ? SpvExecutionModeDerivativeGroupLinearNV : SpvExecutionModeDerivativeGroupQuadsNV);
}

static void write_pixel_modes(struct spirv_writer *w)
{
    SPIRV_MODE(w, w->target->origin_is_lower_left ? SpvExecutionModeOriginLowerLeft : SpvExecutionModeOriginUpperLeft);
    if (w->program->flags & IR_PROGRAM_EARLY_TESTS)
        SPIRV_MODE(w, SpvExecutionModeEarlyFragmentTests);
    if (!w->is_ordered)
        return;

    spirv_need(w, SPIRV_HAS_EXTENSION(w->target, EXT_FRAGMENT_SHADER_INTERLOCK), "rasteriser-ordered views",
            "fragment shader interlock");
    if (ir_runs_per_sample(w->program))
    {
        spirv_require(w->m, SpvCapabilityFragmentShaderSampleInterlockEXT, "SPV_EXT_fragment_shader_interlock");
        SPIRV_MODE(w, SpvExecutionModeSampleInterlockOrderedEXT);
    }
    else
    {
        spirv_require(w->m, SpvCapabilityFragmentShaderPixelInterlockEXT, "SPV_EXT_fragment_shader_interlock");
        SPIRV_MODE(w, SpvExecutionModePixelInterlockOrderedEXT);
    }
}

static void write_geometry_modes(struct spirv_writer *w)
{
    static const SpvExecutionMode inputs[] = {
            [IR_PRIMITIVE_POINT] = SpvExecutionModeInputPoints,
            [IR_PRIMITIVE_LINE] = SpvExecutionModeInputLines,
            [IR_PRIMITIVE_TRIANGLE] = SpvExecutionModeTriangles,
            [IR_PRIMITIVE_LINE_ADJACENCY] = SpvExecutionModeInputLinesAdjacency,
            [IR_PRIMITIVE_TRIANGLE_ADJACENCY] = SpvExecutionModeInputTrianglesAdjacency,
    };
    const struct ir_program *program = w->program;
    uint32_t topology = ir_output_topology(program);

    if (program->input_primitive >= ARRAY_SIZE(inputs) || !inputs[program->input_primitive])
        shader_unsupported(program->context,
                "a geometry shader in SPIR-V cannot take primitive type %u; patches are not possible",
                program->input_primitive);

    spirv_require(w->m, SpvCapabilityGeometry, NULL);
    SPIRV_MODE(w, inputs[program->input_primitive]);
    SPIRV_MODE(w, SpvExecutionModeInvocations, MAX(program->instance_count, 1));
    SPIRV_MODE(w, SpvExecutionModeOutputVertices, MAX(program->output_vertex_count, 1));
    if (topology == IR_TOPOLOGY_TRIANGLE_STRIP)
        SPIRV_MODE(w, SpvExecutionModeOutputTriangleStrip);
    else
        SPIRV_MODE(
                w, topology == IR_TOPOLOGY_LINE_STRIP ? SpvExecutionModeOutputLineStrip : SpvExecutionModeOutputPoints);
}

static void write_tessellator_modes(struct spirv_writer *w, uint32_t partitioning, uint32_t output)
{
    /* OpenGL's domain has its origin at the other corner, which reverses the winding. */
    bool clockwise = (output == VKD3D_SHADER_TESSELLATOR_OUTPUT_TRIANGLE_CW) != w->target->is_opengl;

    if (partitioning == VKD3D_SHADER_TESSELLATOR_PARTITIONING_FRACTIONAL_ODD)
        SPIRV_MODE(w, SpvExecutionModeSpacingFractionalOdd);
    else if (partitioning == VKD3D_SHADER_TESSELLATOR_PARTITIONING_FRACTIONAL_EVEN)
        SPIRV_MODE(w, SpvExecutionModeSpacingFractionalEven);
    else if (partitioning)
        SPIRV_MODE(w, SpvExecutionModeSpacingEqual);

    if (output == VKD3D_SHADER_TESSELLATOR_OUTPUT_POINT)
        SPIRV_MODE(w, SpvExecutionModePointMode);
    if (output && output != VKD3D_SHADER_TESSELLATOR_OUTPUT_LINE)
        SPIRV_MODE(w, clockwise ? SpvExecutionModeVertexOrderCw : SpvExecutionModeVertexOrderCcw);
}

static void write_tessellation_modes(struct spirv_writer *w)
{
    static const SpvExecutionMode domains[] = {[IR_DOMAIN_ISOLINE] = SpvExecutionModeIsolines,
            [IR_DOMAIN_TRIANGLE] = SpvExecutionModeTriangles,
            [IR_DOMAIN_QUAD] = SpvExecutionModeQuads};
    const struct ir_program *program = w->program,
                            *hull = program->stage == IR_STAGE_HULL ? program : w->link->previous;

    spirv_require(w->m, SpvCapabilityTessellation, NULL);
    if (program->stage == IR_STAGE_HULL)
        SPIRV_MODE(w, SpvExecutionModeOutputVertices, MAX(program->output_vertex_count, 1));

    /* OpenGL takes the tessellator's settings from the evaluation shader alone. */
    if (program->stage == IR_STAGE_HULL && w->target->is_opengl)
        return;
    SPIRV_MODE(w, domains[program->domain]);
    if (hull)
        write_tessellator_modes(w, hull->partitioning, hull->tessellator_output);
    else if (w->target->domain)
        write_tessellator_modes(w, w->target->domain->partitioning, w->target->domain->output_primitive);
}

/* The modes of model 6 are kept where the driver can. Those of older models are what the caller asked for. */
static void write_denormal_mode(struct spirv_writer *w, enum ir_scalar scalar, uint32_t mode, bool can_preserve)
{
    bool preserves = mode == VKD3D_SHADER_DENORMAL_MODE_PRESERVE;

    if (w->program->major >= 6 && !(preserves ? can_preserve : SPIRV_HAS_FEATURE(w->target, FLUSH_DENORMALS_32)))
        return;
    if (!mode || !w->m->types[scalar] || !SPIRV_HAS_EXTENSION(w->target, KHR_FLOAT_CONTROLS))
        return;
    spirv_require(
            w->m, preserves ? SpvCapabilityDenormPreserve : SpvCapabilityDenormFlushToZero, "SPV_KHR_float_controls");
    SPIRV_MODE(w, preserves ? SpvExecutionModeDenormPreserve : SpvExecutionModeDenormFlushToZero, ir_bit_width(scalar));
}

void spirv_write_entry_point(struct spirv_writer *w)
{
    static const SpvExecutionModel models[IR_STAGE_COUNT] = {SpvExecutionModelFragment, SpvExecutionModelVertex,
            SpvExecutionModelGeometry, SpvExecutionModelTessellationControl, SpvExecutionModelTessellationEvaluation,
            SpvExecutionModelGLCompute, SpvExecutionModelMeshEXT, SpvExecutionModelTaskEXT};
    const struct ir_program *program = w->program;
    struct spirv_module *m = w->m;
    bool has_addresses = spirv_requires(m, SpvCapabilityPhysicalStorageBufferAddresses);

    spirv_need(w, !m->types[IR_F64] || (w->target->features & VKD3D_SHADER_COMPILE_OPTION_FEATURE_FLOAT64), "doubles",
            "shaderFloat64");
    spirv_need(w, !m->types[IR_I64] || (w->target->features & VKD3D_SHADER_COMPILE_OPTION_FEATURE_INT64),
            "64-bit integers", "shaderInt64");
    spirv_need(w, !m->types[IR_F16] || SPIRV_HAS_FEATURE(w->target, FLOAT16), "16-bit floats", "shaderFloat16");
    spirv_need(w, !m->types[IR_I16] || SPIRV_HAS_FEATURE(w->target, INT16), "16-bit integers", "shaderInt16");

    spirv_emit(m, SPIRV_PREAMBLE, SpvOpMemoryModel,
            WORDS(has_addresses ? SpvAddressingModelPhysicalStorageBuffer64 : SpvAddressingModelLogical,
                    SpvMemoryModelGLSL450));
    spirv_emit_string(m, SPIRV_PREAMBLE, SpvOpEntryPoint, WORDS(models[program->stage], w->function),
            w->target->entry_point, m->interface.items, m->interface.count);

    if (program->stage == IR_STAGE_PIXEL)
        write_pixel_modes(w);
    else if (program->stage == IR_STAGE_GEOMETRY)
        write_geometry_modes(w);
    else if (ir_has_thread_groups(program))
        SPIRV_MODE(
                w, SpvExecutionModeLocalSize, program->group_size[0], program->group_size[1], program->group_size[2]);
    else if (program->stage != IR_STAGE_VERTEX)
        write_tessellation_modes(w);

    if (program->stage >= IR_STAGE_MESH)
        spirv_write_mesh_modes(w);
    if (spirv_requires(m, SpvCapabilityGroupNonUniform) && SPIRV_HAS_FEATURE(w->target, RECONVERGENCE))
    {
        spirv_require_extension(m, "SPV_KHR_maximal_reconvergence");
        SPIRV_MODE(w, MAXIMALLY_RECONVERGES);
    }

    write_denormal_mode(w, IR_F16, program->denormal_modes[0], SPIRV_HAS_FEATURE(w->target, PRESERVE_DENORMALS_16));
    write_denormal_mode(w, IR_F32, program->denormal_modes[1], SPIRV_HAS_FEATURE(w->target, PRESERVE_DENORMALS_32));
    write_denormal_mode(w, IR_F64, program->denormal_modes[2], SPIRV_HAS_FEATURE(w->target, PRESERVE_DENORMALS_64));
}
