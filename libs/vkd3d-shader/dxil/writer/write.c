/* Runs the DXIL writer's steps, and puts the container together. */
#include "dxil/writer/writer.h"
#include "vkd3d-common/checksum.h"

#define MODEL_WITH_16_BITS 2
#define MODEL_WITH_DENORMAL_MODES 2
#define MODEL_WITH_MESHES 5
#define MODEL_WITH_WAVE_SIZE 6
/* Older validators refuse a container that has a hash. */
#define VALIDATOR_WITH_HASH 5
#define SECTION_LIMIT 9

static void write_compose(struct dxil_writer *w, const struct ir_instr *instr)
{
    DXIL_FOR_EACH_LIVE(instr, component)
    {
        dxil_result(w)[component] = dxil_lane_as(w, instr->src[component], dxil_scalar_type(instr->type));
    }
}

static void write_instruction(struct dxil_writer *w, const struct ir_instr *instr)
{
    enum ir_op op = instr->op;

    if (ir_op_is(op, IR_REGION | IR_ARM | IR_JUMP) || op == IR_OP_END)
        dxil_write_flow(w, w->ref);
    else if (op == IR_OP_COMPOSE)
        write_compose(w, instr);
    else if (ir_op_is(op, IR_WAVE))
        dxil_write_wave_operation(w, instr);
    else if (op == IR_OP_SET_MESH_COUNTS || op == IR_OP_STORE_INDICES || op == IR_OP_DISPATCH_MESH)
        dxil_write_mesh_operation(w, instr);
    else if (op == IR_OP_BITCAST)
        dxil_write_bitcast(w, instr);
    else if (ir_op_is(op, IR_NAMES_INPUT | IR_NAMES_OUTPUT | IR_NAMES_PATCH) || op == IR_OP_LOAD_BUILTIN
            || (op >= IR_OP_BARRIER && op <= IR_OP_CUT))
        dxil_write_stage_operation(w, instr);
    else if (op >= IR_OP_LOAD_VARIABLE && op <= IR_OP_ATOMIC_SHARED)
        dxil_write_variable_access(w, instr);
    else if (op == IR_OP_DESCRIPTOR)
        dxil_write_descriptor(w, instr);
    else if (op >= IR_OP_LOAD_CONSTANT && op <= IR_OP_COUNTER_DECREMENT)
        dxil_write_buffer_access(w, instr);
    else if (op >= IR_OP_LOAD_TEXEL && op <= IR_OP_SAMPLE_POSITION)
        dxil_write_image_access(w, instr);
    else if (op == IR_OP_STATUS)
        dxil_result(w)[0] = w->statuses[instr->src[0]];
    else if (op == IR_OP_IS_RESIDENT)
        dxil_result(w)[0] =
                dxil_compare(&w->b, BITCODE_INTEGER_NE, dxil_scalar(w, instr->src[0], 0), dxil_i32(&w->b, 0), false);
    else
        dxil_write_arithmetic(w, instr);
}

static struct dxil_entry_functions declare_functions(const struct dxil_writer *w, struct dxil_builder *b)
{
    static const char *const denormal_modes[] = {
            [VKD3D_SHADER_DENORMAL_MODE_PRESERVE] = "preserve", [VKD3D_SHADER_DENORMAL_MODE_FLUSH_TO_ZERO] = "ftz"};
    const struct dxil_attributes attributes = {.denormal_mode = denormal_modes[w->program->denormal_modes[1]],
            .helper_lanes_in_waves = w->program->flags & IR_PROGRAM_HELPERS_IN_WAVES};
    dxil_type_ref type = dxil_function_type(b, DXIL_LIST(DXIL_VOID));
    struct dxil_entry_functions functions = {.main = dxil_declare_function(b, w->entry_name, type, &attributes)};

    /* The two may be overloads of one name in the source. */
    if (w->kind == DXIL_HULL)
        functions.patch_constants = dxil_declare_function(b, "patch.constants", type, &attributes);
    return functions;
}

static void write_code(struct dxil_writer *w, struct dxil_entry_functions functions)
{
    w->values = arena_allocate_zeroed(w->arena, w->code->instrs.count, sizeof(*w->values));
    if (ir_code_has(w->code, IR_OP_STATUS))
        w->statuses = ARENA_ARRAY(w->arena, dxil_value_ref, w->code->instrs.count);
    VECTOR_RESERVE(w->arena, &w->b.instructions, 2 * w->code->instrs.count);
    VECTOR_RESERVE(w->arena, &w->b.operands, 8 * w->code->instrs.count);

    for (w->ref = 1; w->ref < w->code->instrs.count; ++w->ref)
    {
        const struct ir_instr *instr = ir_at(w->code, w->ref);

        if (instr->op == IR_OP_FUNCTION)
        {
            dxil_begin_function(&w->b, instr->flags & IR_PATCH_FUNCTION ? functions.patch_constants : functions.main);
            dxil_allocate_variables(w);
        }
        if (!ir_has_no_place(instr) && instr->op != IR_OP_PARAMETER && instr->op != IR_OP_RESULT
                && dxil_is_reached(w, instr))
            write_instruction(w, instr);
    }
    w->ref = IR_NONE;

    if ((w->passes_control_points = !w->b.functions.items[0].block_count))
    {
        dxil_begin_function(&w->b, functions.main);
        dxil_pass_control_points(w);
    }
}

static void check_versions(struct dxil_writer *w)
{
    const struct ir_program *program = w->program;

    if (w->target.validator < w->target.model)
        shader_invalid(w->context, "shader model 6.%u needs validator version 1.%u, and 1.%u was chosen",
                w->target.model, w->target.model, w->target.validator);
    if (w->kind == DXIL_MESH || w->kind == DXIL_AMPLIFICATION)
        dxil_require_model(w, MODEL_WITH_MESHES, "this stage");
    if (w->b.has_native_16_bits)
        dxil_require_model(w, MODEL_WITH_16_BITS, "the option for 16-bit types");
    if (program->denormal_modes[1])
        dxil_require_model(w, MODEL_WITH_DENORMAL_MODES, "a denormal mode");
    if (program->wave_size)
        dxil_require_model(w, MODEL_WITH_WAVE_SIZE, "a wave size");
}

static struct vkd3d_shader_code as_code(struct text text)
{
    return (struct vkd3d_shader_code){text.data, text.size};
}

/* As DXC has it: a module with no code, but with names and layouts. */
static struct vkd3d_shader_code write_reflection(const struct dxil_writer *w)
{
    struct dxil_builder *b = arena_allocate(w->arena, sizeof(*b));

    dxil_builder_init(b, w->arena);
    b->has_native_16_bits = w->b.has_native_16_bits;
    dxil_add_metadata(w, b, declare_functions(w, b), true);
    return as_code(dxil_write_program(b, w->kind, w->target.model));
}

static struct vkd3d_shader_code write_container(const struct dxil_writer *w)
{
    static const uint32_t signature_tags[] = {DXBC_TAG_ISG1, DXBC_TAG_OSG1, DXBC_TAG_PSG1};
    struct text program = dxil_write_program(&w->b, w->kind, w->target.model);
    struct vkd3d_shader_dxbc_section_desc sections[SECTION_LIMIT], *next = sections;
    uint64_t features = dxil_features_of(w->flags);
    uint32_t hash[5] = {0}; /* Flags, and then the digest of the bitcode. */

    *next++ = (struct vkd3d_shader_dxbc_section_desc){DXBC_TAG_SFI0, {&features, sizeof(features)}};
    for (enum signature_kind kind = 0; kind < ARRAY_SIZE(signature_tags); ++kind)
    {
        if (kind != SIGNATURE_PATCH_CONSTANT || w->signatures[kind].count)
            *next++ = (struct vkd3d_shader_dxbc_section_desc){signature_tags[kind], dxil_write_signature(w, kind)};
    }
    *next++ = (struct vkd3d_shader_dxbc_section_desc){DXBC_TAG_PSV0, dxil_write_pipeline_state(w)};
    if (w->description && w->description->root_signature)
        *next++ = (struct vkd3d_shader_dxbc_section_desc){
                DXBC_TAG_RTS0, {w->description->root_signature, w->description->root_signature_size}};
    *next++ = (struct vkd3d_shader_dxbc_section_desc){DXBC_TAG_STAT, write_reflection(w)};
    if (w->target.validator >= VALIDATOR_WITH_HASH)
    {
        md5_digest(program.data + sizeof(struct dxil_program_header), program.size - sizeof(struct dxil_program_header),
                hash + 1);
        *next++ = (struct vkd3d_shader_dxbc_section_desc){DXBC_TAG_HASH, {hash, sizeof(hash)}};
    }
    *next++ = (struct vkd3d_shader_dxbc_section_desc){DXBC_TAG_DXIL, as_code(program)};
    return dxbc_write_aligned(w->context, sections, next - sections, 1);
}

static enum dxil_shader_kind kind_of(enum ir_stage stage)
{
    if (stage == IR_STAGE_MESH || stage == IR_STAGE_AMPLIFICATION)
        return stage == IR_STAGE_MESH ? DXIL_MESH : DXIL_AMPLIFICATION;
    return (enum dxil_shader_kind)stage;
}

struct vkd3d_shader_code dxil_write(
        const struct ir_program *program, const struct description *description, struct dxil_target target)
{
    struct dxil_writer writer =
                               {
                                       .program = program,
                                       .description = description,
                                       .code = &program->code,
                                       .context = program->context,
                                       .arena = &program->context->arena,
                                       .target = target,
                                       .kind = kind_of(program->stage),
                                       .entry_name = program->entry_name ? program->entry_name : "main",
                               },
                       *w = &writer;
    struct dxil_entry_functions functions;

    dxil_builder_init(&w->b, w->arena);
    w->b.removes_unused = true;
    w->b.has_native_16_bits = program->flags & IR_PROGRAM_NATIVE_16_BIT;
    check_versions(w);
    dxil_plan_signatures(w);
    dxil_plan_resources(w);
    dxil_plan_variables(w);

    functions = declare_functions(w, &w->b);
    write_code(w, functions);
    dxil_check_outputs(w);
    if (w->kind == DXIL_MESH || w->kind == DXIL_AMPLIFICATION)
        dxil_check_mesh_limits(w);

    w->flags = dxil_find_flags(w);
    dxil_find_dependencies(w);
    dxil_add_metadata(w, &w->b, functions, false);
    return write_container(w);
}
