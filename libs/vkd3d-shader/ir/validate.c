/* Checks every rule of the IR, in one walk. Readers leave to it what is the same in every format, so its messages
 * are also what users see of a shader that makes no sense. */
#include "ir/program.h"

#define STAGE(name) (1u << IR_STAGE_##name)
#define GROUPED (STAGE(COMPUTE) | STAGE(MESH) | STAGE(AMPLIFICATION))
#define ALL_STAGES 0xff

#define REGISTER_LIMIT 32
#define ELEMENT_LIMIT 512
#define PRIVATE_LENGTH_LIMIT (1u << 20)
#define CONSTANT_BUFFER_LIMIT 65536

struct open_region
{
    ir_ref region, arm;
    unsigned int default_count;
};

struct validator
{
    const struct ir_program *program;
    const struct ir_code *code;
    ir_ref ref;
    const struct ir_instr *instr;
    const uint32_t *operands;
    VECTOR(struct open_region) regions;
    enum ir_op previous; /* The last opcode that has a place. */
    unsigned int function_count;
    bool in_patch_function;
};

static _Noreturn void broken(const struct validator *v, const char *rule)
{
    if (!v->instr)
        shader_invalid(v->program->context, "%s", rule);
    shader_invalid(v->program->context, "'%s' (operation %u): %s", ir_ops[v->instr->op].text, v->ref, rule);
}

#define REQUIRE(condition, rule) (LIKELY(condition) ? (void)0 : broken(v, rule))

static unsigned int model_of(const struct validator *v)
{
    return 10 * v->program->major + v->program->minor;
}

static void validate_signature(const struct validator *v, const struct ir_signature *signature)
{
    REQUIRE(signature->elements.count <= ELEMENT_LIMIT, "a signature has more than 512 elements");
    for (uint32_t i = 0; i < signature->elements.count; ++i)
    {
        const struct ir_element *element = &signature->elements.items[i];

        REQUIRE(element->register_index < REGISTER_LIMIT
                        || (element->register_index == IR_NO_REGISTER && element->system_value),
                "a signature element's register is out of range");
        REQUIRE(element->name, "a signature element has no name");
        REQUIRE(element->stream < IR_STREAM_COUNT, "a signature element's stream is out of range");
        REQUIRE(element->interpolation < IR_INTERPOLATION_COUNT, "an interpolation mode is out of range");
    }
}

static void validate_resource(const struct validator *v, const struct ir_resource *resource)
{
    bool is_view =
            resource->kind == VKD3D_SHADER_DESCRIPTOR_TYPE_SRV || resource->kind == VKD3D_SHADER_DESCRIPTOR_TYPE_UAV;

    REQUIRE(resource->kind <= VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER, "a resource has an unknown kind");
    REQUIRE(resource->count, "a resource has an empty register range");
    REQUIRE(resource->size <= CONSTANT_BUFFER_LIMIT, "a constant buffer is larger than 65536 bytes");
    REQUIRE(!is_view || ir_is_acceleration_structure(resource)
                    || (resource->dimension && resource->dimension <= VKD3D_SHADER_RESOURCE_TEXTURE_CUBEARRAY),
            "a resource has an unknown dimension");
    REQUIRE(resource->layout == IR_LAYOUT_TYPED || (is_view && resource->dimension == VKD3D_SHADER_RESOURCE_BUFFER),
            "only a buffer can be raw or structured");
    REQUIRE(resource->layout != IR_LAYOUT_STRUCTURED
                    || (resource->stride
                            && !(resource->stride % (v->program->flags & IR_PROGRAM_NATIVE_16_BIT ? 2 : 4))),
            "a structured buffer's stride must be a positive multiple of 4");
    REQUIRE(resource->kind != VKD3D_SHADER_DESCRIPTOR_TYPE_UAV || !ir_is_cube(resource), "a UAV cannot be a cube");
}

static void validate_variable(const struct validator *v, const struct ir_variable *variable)
{
    if (variable->storage == IR_STORAGE_RAY_QUERY)
        return;
    REQUIRE(ir_bit_width(variable->type), "a variable has no type");
    REQUIRE(variable->length <= PRIVATE_LENGTH_LIMIT, "an array has more than 1048576 elements");
    REQUIRE(variable->length || variable->storage == IR_STORAGE_PRIVATE, "a table or shared memory is empty");
    REQUIRE(variable->storage != IR_STORAGE_CONSTANT || variable->data, "a constant table has no data");
    REQUIRE(variable->storage < IR_STORAGE_SHARED
                    || (ir_is_integer(variable->type) && ir_width(variable->type) == 1
                            && !(variable->stride % (ir_bit_width(variable->type) / 8))),
            "shared memory must be made of whole integers");
}

static void validate_stage(const struct validator *v)
{
    const struct ir_program *program = v->program;
    bool tessellates = program->stage == IR_STAGE_HULL || program->stage == IR_STAGE_DOMAIN;

    REQUIRE(program->stage < IR_STAGE_COUNT, "the stage is unknown");
    REQUIRE(!ir_has_thread_groups(program)
                    || (program->group_size[0] && program->group_size[1] && program->group_size[2]),
            "a compute shader needs a thread group size");
    REQUIRE(program->stage != IR_STAGE_MESH
                    || (program->output_vertex_count <= 256 && program->output_primitive_count <= 256),
            "a mesh has more than 256 vertices or primitives");
    REQUIRE(bit_count(program->wave_size) <= 1 && bit_count(program->max_wave_size) <= 1
                    && bit_count(program->preferred_wave_size) <= 1,
            "a wave size is no power of two");
    REQUIRE(program->input_vertex_count <= 32, "there are more than 32 input control points");
    REQUIRE(program->stage != IR_STAGE_HULL || program->output_vertex_count <= 32,
            "there are more than 32 output control points");
    REQUIRE(program->domain <= IR_DOMAIN_QUAD && (!tessellates || program->domain),
            "the tessellator's domain is unknown");
    REQUIRE(program->partitioning <= VKD3D_SHADER_TESSELLATOR_PARTITIONING_FRACTIONAL_EVEN,
            "the partitioning is unknown");
    REQUIRE(program->tessellator_output <= VKD3D_SHADER_TESSELLATOR_OUTPUT_TRIANGLE_CCW,
            "the tessellator's output is unknown");
    REQUIRE(program->stage != IR_STAGE_GEOMETRY || (program->input_primitive && program->input_vertex_count),
            "a geometry shader needs an input primitive");
}

static inline const struct ir_instr *use(const struct validator *v, ir_ref value)
{
    const struct ir_instr *instr;

    REQUIRE(value && value < v->code->instrs.count, "an operand is missing");
    instr = ir_at(v->code, value);
    REQUIRE(instr->type, "an operand has no value");
    REQUIRE(ir_has_no_place(instr)
                    || (value < v->ref && instr->depth <= v->instr->depth
                            && value > v->regions.items[instr->depth - 1].arm),
            "an operand is used outside the region that made it");
    return instr;
}

static inline ir_type use_lane(const struct validator *v, ir_lane lane)
{
    ir_type type = use(v, IR_LANE_VALUE(lane))->type;

    REQUIRE(IR_LANE_COMPONENT(lane) < ir_width(type), "a lane is past the end of its value");
    return type;
}

static ir_type operand_type(const struct validator *v, unsigned int index)
{
    return ir_at(v->code, v->operands[index])->type;
}

static inline bool fits_letter(const struct validator *v, char letter, ir_type type)
{
#define S(scalar) (1u << IR_##scalar)
#define INTEGERS (S(I16) | S(I32) | S(I64))
#define FLOATS (S(F16) | S(F32) | S(F64))
    static const uint16_t scalars[128] = {['-'] = S(VOID),
            ['*'] = S(BOOL) | INTEGERS | FLOATS,
            ['s'] = S(BOOL) | INTEGERS | FLOATS,
            ['h'] = S(HANDLE),
            ['F'] = FLOATS,
            ['H'] = S(F16) | S(F32),
            ['I'] = INTEGERS,
            ['W'] = S(I16) | S(I32),
            ['w'] = S(I32) | S(I64),
            ['L'] = S(BOOL) | INTEGERS,
            ['B'] = S(BOOL),
            ['b'] = S(BOOL),
            ['V'] = S(F32),
            ['f'] = S(F32),
            ['U'] = S(I32),
            ['u'] = S(I32),
            ['T'] = S(F32) | S(I32)};
#undef FLOATS
#undef INTEGERS
#undef S

    if (letter == 'r')
        return ir_same_type(type, v->instr->type);
    if (letter == '0')
        return ir_same_type(type, operand_type(v, 0));
    /* Small letters are single components. */
    return (scalars[(int)letter] >> ir_scalar_of(type) & 1) && (letter < 'a' || ir_width(type) == 1);
}

static void validate_operands(const struct validator *v)
{
    const struct ir_op_info *info = &ir_ops[v->instr->op];
    unsigned int index = 0;

    for (const char *letter = info->operands; *letter; ++letter, ++index)
    {
        bool optional = *letter == '?';
        ir_type type;

        letter += optional;
        REQUIRE(index < v->instr->count, "it has too few operands");
        if (optional && !v->operands[index])
            continue;
        type = use(v, v->operands[index])->type;
        REQUIRE(fits_letter(v, *letter, type), "an operand has the wrong type");
        REQUIRE(*letter != 'h' || ir_at(v->code, v->operands[index])->op == IR_OP_DESCRIPTOR,
                "an operand is no descriptor");
        REQUIRE(!(info->properties & IR_EACH) || ir_width(type) == ir_width(v->instr->type),
                "an operand has the wrong width");
    }
    REQUIRE(index == v->instr->count, "it has too many operands");
}

static void validate_store(const struct validator *v, ir_type target, ir_type value)
{
    REQUIRE(v->instr->imm && !(v->instr->imm & ~ir_full_mask(target)), "the mask does not fit what is stored to");
    REQUIRE(ir_same_type(value, ir_with_width(target, bit_count(v->instr->imm))), "the value does not fit the mask");
}

static void validate_element_access(const struct validator *v, const struct ir_signature *signature)
{
    const struct ir_instr *instr = v->instr;
    enum ir_stage stage = v->program->stage;
    bool has_vertices = stage == IR_STAGE_HULL || stage == IR_STAGE_DOMAIN || stage == IR_STAGE_GEOMETRY;
    ir_type type;

    REQUIRE(instr->index < signature->elements.count, "the signature has no such element");
    type = ir_element_type(&signature->elements.items[instr->index]);
    if (instr->type)
        REQUIRE(ir_same_type(instr->type, type), "the type is not the element's");
    else
        validate_store(v, type, operand_type(v, 0));

    REQUIRE(instr->op != IR_OP_LOAD_INPUT || !v->operands[0] == !has_vertices,
            "an input takes a vertex in hull, domain and geometry shaders, and only there");
    if (stage == IR_STAGE_HULL && instr->op != IR_OP_LOAD_INPUT)
        REQUIRE(v->in_patch_function == (instr->op != IR_OP_STORE_OUTPUT) || v->program->hull_is_merged,
                "it is in the wrong phase of the hull shader");
}

static void validate_variable_access(const struct validator *v)
{
    const struct ir_instr *instr = v->instr;
    const struct ir_variable *variable;

    REQUIRE(instr->index < v->program->variables.count, "there is no such variable");
    variable = &v->program->variables.items[instr->index];
    if (instr->op >= IR_OP_RAY_TRACE || instr->op == IR_OP_DISPATCH_MESH)
    {
        REQUIRE(variable->storage == (instr->op == IR_OP_DISPATCH_MESH ? IR_STORAGE_SHARED : IR_STORAGE_RAY_QUERY),
                "the variable's storage does not allow it");
        return;
    }
    if (instr->op != IR_OP_LOAD_VARIABLE && instr->op != IR_OP_STORE_VARIABLE)
    {
        REQUIRE(variable->storage == IR_STORAGE_SHARED
                        || (variable->storage == IR_STORAGE_PAYLOAD && instr->op == IR_OP_LOAD_SHARED),
                "the variable is not shared memory");
        REQUIRE(ir_scalar_of(instr->type ? instr->type : operand_type(v, 2)) == ir_scalar_of(variable->type),
                "the type is not the variable's");
        REQUIRE(!v->operands[0] == !variable->stride, "structured memory takes an element, and raw memory does not");
        return;
    }

    REQUIRE(!v->operands[0] == !variable->length, "an array takes an element, and a single value does not");
    REQUIRE(variable->storage == IR_STORAGE_PRIVATE || (instr->type && variable->storage == IR_STORAGE_CONSTANT),
            "the variable's storage does not allow it");
    if (instr->type)
        REQUIRE(ir_same_type(instr->type, variable->type), "the type is not the variable's");
    else
        validate_store(v, variable->type, operand_type(v, 1));
}

static void require_width(const struct validator *v, unsigned int index, unsigned int width, const char *rule)
{
    REQUIRE(index >= v->instr->count || !v->operands[index] || ir_width(operand_type(v, index)) == width, rule);
}

static void require_sampler(const struct validator *v, const struct ir_resource *image, unsigned int index)
{
    REQUIRE(image->kind == VKD3D_SHADER_DESCRIPTOR_TYPE_SRV && image->dimension != VKD3D_SHADER_RESOURCE_BUFFER
                    && !ir_is_multisampled(image),
            "the resource cannot be sampled");
    REQUIRE(ir_resource_of(v->program, v->operands[index])->kind == VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER,
            "the sampler operand is no sampler");
}

static void validate_image_read(const struct validator *v, const struct ir_resource *image)
{
    const struct ir_instr *instr = v->instr;
    const uint32_t *operands = v->operands;
    bool compares = instr->op != IR_OP_LOAD_TEXEL && operands[IR_IMAGE_REFERENCE];

    REQUIRE(ir_same_type(instr->type, compares && instr->op == IR_OP_SAMPLE ? IR_F32 : ir_texel_type(image)),
            "the type is not the resource's");
    require_width(v, IR_IMAGE_COORDINATE, ir_coordinate_count(image), "the coordinate does not fit the dimension");
    require_width(v, IR_IMAGE_OFFSET, ir_dimension_count(image), "the offset does not fit the dimension");
    if (operands[IR_IMAGE_OFFSET])
    {
        REQUIRE(instr->op == IR_OP_GATHER || model_of(v) >= 67
                        || ir_at(v->code, operands[IR_IMAGE_OFFSET])->op == IR_OP_CONSTANT,
                "the offset must be constant");
        REQUIRE(!ir_is_cube(image), "a cube takes no offset");
    }
    if (instr->op == IR_OP_LOAD_TEXEL)
    {
        REQUIRE(!ir_is_cube(image), "a cube can only be sampled");
        return;
    }

    require_sampler(v, image, IR_IMAGE_SAMPLER);
    REQUIRE(!compares || (ir_is_float(ir_texel_type(image)) && image->dimension != VKD3D_SHADER_RESOURCE_TEXTURE_3D),
            "the resource cannot be compared with");
    if (instr->op == IR_OP_GATHER)
    {
        REQUIRE(instr->imm < 4, "the component is out of range");
        REQUIRE(ir_dimension_count(image) == 2 || ir_is_cube(image),
                "only two-dimensional textures and cubes can be gathered from");
        return;
    }

    require_width(v, IR_IMAGE_DDX, ir_dimension_count(image), "a gradient does not fit the dimension");
    require_width(v, IR_IMAGE_DDY, ir_dimension_count(image), "a gradient does not fit the dimension");
    REQUIRE(!operands[IR_IMAGE_DDX] == !operands[IR_IMAGE_DDY]
                    && !!operands[IR_IMAGE_LEVEL] + !!operands[IR_IMAGE_BIAS] + !!operands[IR_IMAGE_DDX] <= 1,
            "it takes at most one of a level, a bias and two gradients");
}

static void validate_resource_access(const struct validator *v, const struct ir_resource *resource)
{
    const struct ir_instr *instr = v->instr;
    bool is_uav = resource->kind == VKD3D_SHADER_DESCRIPTOR_TYPE_UAV;

    if (instr->op == IR_OP_LOAD_CONSTANT)
    {
        REQUIRE(resource->kind == VKD3D_SHADER_DESCRIPTOR_TYPE_CBV && ir_width(instr->type) == 4,
                "it reads a row of a constant buffer");
        return;
    }

    REQUIRE(is_uav || resource->kind == VKD3D_SHADER_DESCRIPTOR_TYPE_SRV, "the resource is neither an SRV nor a UAV");
    REQUIRE(!ir_is_acceleration_structure(resource), "an acceleration structure can only be traced");
    REQUIRE(is_uav || !ir_op_is(instr->op, IR_EFFECT), "only a UAV can be written");
    if (instr->op >= IR_OP_LOAD_TEXEL)
        REQUIRE(resource->layout == IR_LAYOUT_TYPED, "the resource is raw or structured");

    switch (instr->op)
    {
        case IR_OP_LOAD_BUFFER:
        case IR_OP_STORE_BUFFER:
        case IR_OP_ATOMIC_BUFFER:
            REQUIRE(resource->layout == (v->operands[1] ? IR_LAYOUT_STRUCTURED : IR_LAYOUT_RAW),
                    "the address does not fit the kind of buffer");
            break;
        case IR_OP_LOAD_TEXEL:
        case IR_OP_SAMPLE:
        case IR_OP_GATHER:
            validate_image_read(v, resource);
            break;
        case IR_OP_STORE_TEXEL:
        case IR_OP_STORE_SAMPLE:
        case IR_OP_ATOMIC_TEXEL:
            require_width(v, 1, ir_coordinate_count(resource), "the coordinate does not fit the dimension");
            REQUIRE(ir_is_multisampled(resource) == (instr->op == IR_OP_STORE_SAMPLE),
                    "a multisampled texture is written by the sample, and no other is");
            if (instr->op != IR_OP_ATOMIC_TEXEL)
                REQUIRE(ir_same_type(operand_type(v, 2), ir_texel_type(resource)),
                        "the value's type is not the resource's");
            else
                REQUIRE(instr->imm >= IR_ATOMIC_EXCHANGE || !ir_is_float(ir_texel_type(resource)),
                        "floats can only be exchanged");
            break;
        case IR_OP_QUERY_LOD:
            require_sampler(v, resource, 2);
            require_width(v, 1, ir_dimension_count(resource), "the coordinate does not fit the dimension");
            break;
        case IR_OP_IMAGE_SIZE:
            REQUIRE(resource->dimension != VKD3D_SHADER_RESOURCE_BUFFER, "the resource is a buffer");
            break;
        case IR_OP_SAMPLE_COUNT:
        case IR_OP_SAMPLE_POSITION:
            break;
        default:
            REQUIRE(resource->dimension == VKD3D_SHADER_RESOURCE_BUFFER, "the resource is no buffer");
    }
}

/* `first` is a loop or an `end`, and `op` what follows it. */
static void validate_lanes(const struct validator *v, ir_ref first, enum ir_op op)
{
    unsigned int used = 0;

    for (unsigned int i = 1, count = ir_count_following(v->code, first, op); i <= count; ++i)
    {
        ir_type type = ir_at(v->code, first + i)->type;

        REQUIRE(used + ir_width(type) <= v->instr->count, "it carries too few lanes");
        for (unsigned int j = 0; j < ir_width(type); ++j)
            REQUIRE(ir_bit_width(use_lane(v, v->operands[used++])) == ir_bit_width(type), "a lane has the wrong size");
    }
    REQUIRE(used == v->instr->count, "it carries too many lanes");
}

static void validate_jump(const struct validator *v)
{
    ir_ref target = v->instr->index;
    const struct ir_instr *region = ir_at(v->code, target);

    REQUIRE(target && target < v->ref && region->depth < v->regions.count
                    && v->regions.items[region->depth].region == target,
            "it is outside the region that it names");
    if (v->instr->op == IR_OP_EXIT)
    {
        REQUIRE(region->index, "the region has no end");
        validate_lanes(v, region->index, IR_OP_RESULT);
        return;
    }
    REQUIRE(region->op == IR_OP_LOOP, "the region is no loop");
    validate_lanes(v, target, IR_OP_PARAMETER);
}

static int compare_labels(const void *a, const void *b)
{
    return (read_u32(a) > read_u32(b)) - (read_u32(a) < read_u32(b));
}

static void validate_labels(const struct validator *v, ir_ref region)
{
    struct arena *arena = &v->program->context->arena;
    VECTOR(uint32_t) labels = {0};

    for (ir_ref arm = ir_next_arm(v->code, region); ir_at(v->code, arm)->op == IR_OP_CASE;
            arm = ir_next_arm(v->code, arm))
    {
        for (unsigned int i = 0; i < ir_at(v->code, arm)->count; ++i)
            VECTOR_PUSH(arena, &labels, ir_operands(v->code, ir_at(v->code, arm))[i]);
    }
    if (labels.count)
        qsort(labels.items, labels.count, sizeof(*labels.items), compare_labels);
    for (uint32_t i = 1; i < labels.count; ++i)
        REQUIRE(labels.items[i] != labels.items[i - 1], "two cases of a switch have the same value");
    VECTOR_RELEASE(arena, &labels);
}

static void validate_arm_end(struct validator *v)
{
    struct open_region *open = &VECTOR_LAST(&v->regions);
    enum ir_op region = ir_at(v->code, open->region)->op;

    open->arm = v->ref;
    if (v->instr->op != IR_OP_END)
    {
        REQUIRE(region == (v->instr->op == IR_OP_ELSE ? IR_OP_IF : IR_OP_SWITCH), "it is in the wrong kind of region");
        open->default_count += v->instr->op == IR_OP_ELSE || v->instr->imm;
        REQUIRE(open->default_count <= 1, "the region already has an 'else' or a default case");
        return;
    }
    if (region == IR_OP_SWITCH)
        validate_labels(v, open->region);
    --v->regions.count;
}

static void validate_control_flow(struct validator *v)
{
    const struct ir_instr *instr = v->instr;

    if (instr->op == IR_OP_FUNCTION)
    {
        REQUIRE(!v->regions.count && !v->in_patch_function, "it is inside a function, or after the last");
        v->in_patch_function = instr->flags & IR_PATCH_FUNCTION;
        REQUIRE(v->in_patch_function ? v->program->stage == IR_STAGE_HULL : !v->function_count,
                "the stage has no such function");
        ++v->function_count;
    }

    if (instr->op == IR_OP_LOOP)
        validate_lanes(v, v->ref, IR_OP_PARAMETER);

    if (ir_op_is(instr->op, IR_REGION))
        VECTOR_PUSH(&v->program->context->arena, &v->regions, {v->ref, v->ref, 0});
    else if (instr->op == IR_OP_EXIT || instr->op == IR_OP_CONTINUE)
        validate_jump(v);
    else if (instr->op == IR_OP_PARAMETER || instr->op == IR_OP_RESULT)
        REQUIRE(instr[-1].op == instr->op || instr[-1].op == (instr->op == IR_OP_RESULT ? IR_OP_END : IR_OP_LOOP),
                "it must follow its region at once");
    else if (instr->op != IR_OP_UNREACHABLE)
        validate_arm_end(v);
}

/* What the table of opcodes cannot say. */
static const struct
{
    uint8_t stages; /* 0 for all. */
    uint8_t width; /* Of the result; 0 for any. */
} limits[IR_OP_COUNT] = {
        [IR_OP_DDX] = {.stages = STAGE(PIXEL) | GROUPED},
        [IR_OP_DDY] = {.stages = STAGE(PIXEL) | GROUPED},
        [IR_OP_LOAD_INPUT] = {.stages = (uint8_t)~GROUPED},
        [IR_OP_LOAD_OUTPUT] = {.stages = STAGE(HULL)},
        [IR_OP_LOAD_PATCH] = {.stages = STAGE(HULL) | STAGE(DOMAIN)},
        [IR_OP_STORE_OUTPUT] = {.stages = (uint8_t)~GROUPED},
        [IR_OP_STORE_PATCH] = {.stages = STAGE(HULL)},
        [IR_OP_EVAL_CENTROID] = {.stages = STAGE(PIXEL)},
        [IR_OP_EVAL_SAMPLE] = {.stages = STAGE(PIXEL)},
        [IR_OP_EVAL_SNAPPED] = {.stages = STAGE(PIXEL)},
        [IR_OP_LOAD_SHARED] = {.stages = GROUPED},
        [IR_OP_STORE_SHARED] = {.stages = GROUPED},
        [IR_OP_ATOMIC_SHARED] = {.stages = GROUPED},
        [IR_OP_IMAGE_SIZE] = {.width = 4},
        [IR_OP_QUERY_LOD] = {.stages = STAGE(PIXEL) | GROUPED, .width = 2},
        [IR_OP_SAMPLE_POSITION] = {.width = 2},
        [IR_OP_DISCARD] = {.stages = STAGE(PIXEL)},
        [IR_OP_EMIT] = {.stages = STAGE(GEOMETRY)},
        [IR_OP_CUT] = {.stages = STAGE(GEOMETRY)},
        [IR_OP_STORE_VERTEX] = {.stages = STAGE(MESH)},
        [IR_OP_STORE_PRIMITIVE] = {.stages = STAGE(MESH)},
        [IR_OP_STORE_INDICES] = {.stages = STAGE(MESH)},
        [IR_OP_SET_MESH_COUNTS] = {.stages = STAGE(MESH)},
        [IR_OP_DISPATCH_MESH] = {.stages = STAGE(AMPLIFICATION)},
        [IR_OP_LOAD_AT_VERTEX] = {.stages = STAGE(PIXEL)},
        [IR_OP_WAVE_BALLOT] = {.width = 4},
        [IR_OP_WAVE_MATCH] = {.width = 4},
};

static const uint8_t builtin_stages[IR_BUILTIN_COUNT] = {
        [IR_BUILTIN_THREAD_ID] = GROUPED,
        [IR_BUILTIN_GROUP_ID] = GROUPED,
        [IR_BUILTIN_THREAD_IN_GROUP] = GROUPED,
        [IR_BUILTIN_INDEX_IN_GROUP] = GROUPED,
        [IR_BUILTIN_PRIMITIVE_ID] = STAGE(HULL) | STAGE(DOMAIN) | STAGE(GEOMETRY) | STAGE(PIXEL),
        [IR_BUILTIN_GEOMETRY_INSTANCE] = STAGE(GEOMETRY),
        [IR_BUILTIN_CONTROL_POINT_ID] = STAGE(HULL),
        [IR_BUILTIN_DOMAIN_LOCATION] = STAGE(DOMAIN),
        [IR_BUILTIN_COVERAGE] = STAGE(PIXEL),
        [IR_BUILTIN_INNER_COVERAGE] = STAGE(PIXEL),
        [IR_BUILTIN_POINT_COORDINATE] = STAGE(PIXEL),
        [IR_BUILTIN_VIEW_ID] = (uint8_t) ~(STAGE(COMPUTE) | STAGE(AMPLIFICATION)),
        [IR_BUILTIN_LANE_INDEX] = ALL_STAGES,
        [IR_BUILTIN_LANE_COUNT] = ALL_STAGES,
        [IR_BUILTIN_START_VERTEX] = STAGE(VERTEX),
        [IR_BUILTIN_START_INSTANCE] = STAGE(VERTEX),
};

static void validate_particulars(const struct validator *v)
{
    const struct ir_instr *instr = v->instr;
    enum ir_stage stage = v->program->stage;

    switch (instr->op)
    {
        case IR_OP_COMPOSE:
            for (unsigned int i = 0; i < instr->count; ++i)
                REQUIRE(ir_scalar_of(use_lane(v, v->operands[i])) == ir_scalar_of(instr->type),
                        "a lane has the wrong type");
            break;
        case IR_OP_DOT:
            REQUIRE(ir_width(operand_type(v, 0)) > 1, "it needs vectors");
            break;
        case IR_OP_FTOF:
        case IR_OP_ITOI:
        case IR_OP_UTOU:
            REQUIRE(!ir_same_type(instr->type, operand_type(v, 0)), "it changes nothing");
            break;
        case IR_OP_DDX:
        case IR_OP_DDY:
            REQUIRE(instr->imm <= IR_DERIVATIVE_FINE, "the kind of derivative is unknown");
            __attribute__((fallthrough));
        case IR_OP_QUERY_LOD:
            REQUIRE(stage == IR_STAGE_PIXEL || model_of(v) >= 66, "this stage cannot use it");
            break;
        case IR_OP_WAVE_MULTI_PREFIX:
        case IR_OP_WAVE_PREFIX:
        case IR_OP_WAVE_REDUCE:
            require_width(v, 1, 4, "a mask of lanes has four components");
            REQUIRE(ir_is_integer(instr->type) ? instr->imm < IR_REDUCE_COUNT
                                               : ir_is_float(instr->type) && instr->imm <= IR_REDUCE_MAX,
                    "the reduction does not fit the type");
            break;
        case IR_OP_QUAD_SWAP:
            REQUIRE(instr->imm < 3, "the direction is unknown");
            break;
        case IR_OP_STORE_INDICES:
            require_width(v, 0, v->program->output_primitive, "the indices do not fit the primitive");
            break;
        case IR_OP_RAY_TRACE:
            REQUIRE(ir_is_acceleration_structure(ir_resource_of(v->program, v->operands[0])),
                    "the resource is no acceleration structure");
            require_width(v, 3, 3, "an origin has three components");
            require_width(v, 5, 3, "a direction has three components");
            break;
        case IR_OP_RAY_GET:
            REQUIRE((instr->imm & ~IR_RAY_COMMITTED) < IR_RAY_PROPERTY_COUNT, "the property is unknown");
            break;
        case IR_OP_EVAL_SNAPPED:
            require_width(v, 0, 2, "the offset has two components");
            break;
        case IR_OP_LOAD_BUILTIN:
            REQUIRE(instr->index < IR_BUILTIN_COUNT && builtin_stages[instr->index] >> stage & 1,
                    "the stage has no such system value");
            REQUIRE(ir_same_type(instr->type, ir_builtin_type(instr->index)), "the type is not the system value's");
            break;
        case IR_OP_DESCRIPTOR:
            REQUIRE(instr->index < v->program->resources.count, "there is no such resource");
            break;
        case IR_OP_ATOMIC_SHARED:
        case IR_OP_ATOMIC_BUFFER:
        case IR_OP_ATOMIC_TEXEL:
            REQUIRE(instr->imm < IR_ATOMIC_COUNT
                            && !v->operands[instr->count - 1] == (instr->imm != IR_ATOMIC_COMPARE_EXCHANGE),
                    "the operands do not fit the kind of atomic");
            break;
        case IR_OP_STATUS:
            REQUIRE(ir_at(v->code, v->operands[0])->flags & IR_WITH_STATUS, "the operand has no status");
            break;
        case IR_OP_BARRIER:
            REQUIRE(!(instr->imm & (IR_BARRIER_THREADS | IR_BARRIER_SHARED | IR_BARRIER_GROUP_UAV))
                            || ir_has_thread_groups(v->program) || v->program->hull_is_merged,
                    "only a compute shader has a thread group");
            break;
        case IR_OP_EMIT:
        case IR_OP_CUT:
            REQUIRE(instr->imm < IR_STREAM_COUNT, "the stream is out of range");
            break;
        default:
            break;
    }
}

static void validate_instr(struct validator *v)
{
    const struct ir_instr *instr = v->instr;
    const struct ir_op_info *info = &ir_ops[instr->op];
    bool ends_arm = (info->properties & IR_ARM) || instr->op == IR_OP_END;

    REQUIRE(fits_letter(v, info->result, instr->type) || instr->op == IR_OP_UNDEFINED, "it has the wrong type");
    if (ir_has_no_place(instr))
        return;

    REQUIRE(v->regions.count || instr->op == IR_OP_FUNCTION, "it is outside a function");
    REQUIRE(ends_arm == (ir_op_is(v->previous, IR_JUMP) || v->previous == IR_OP_SWITCH),
            "an arm ends in a jump, and only there");
    REQUIRE(!limits[instr->op].stages || limits[instr->op].stages >> v->program->stage & 1, "this stage cannot use it");
    REQUIRE(!limits[instr->op].width || limits[instr->op].width == ir_width(instr->type), "it has the wrong width");
    v->previous = instr->op;
    if (!(info->properties & (IR_LANES | IR_LITERALS)))
        validate_operands(v);

    if (instr->op >= IR_OP_FUNCTION)
        validate_control_flow(v);
    else if (info->properties & (IR_NAMES_INPUT | IR_NAMES_OUTPUT | IR_NAMES_PATCH))
        validate_element_access(v, ir_signature_of(v->program, instr->op));
    else if (info->properties & IR_NAMES_VARIABLE)
        validate_variable_access(v);
    else if (ir_accesses_resource(v->code, instr))
        validate_resource_access(v, ir_resource_of(v->program, v->operands[0]));
    validate_particulars(v);
}

void ir_validate(const struct ir_program *program)
{
    struct validator validator = {.program = program, .code = &program->code}, *v = &validator;

    VECTOR_RESERVE(&program->context->arena, &v->regions, 1);
    validate_stage(v);
    validate_signature(v, &program->inputs);
    validate_signature(v, &program->outputs);
    validate_signature(v, &program->patch_constants);
    for (uint32_t i = 0; i < program->resources.count; ++i)
        validate_resource(v, &program->resources.items[i]);
    for (uint32_t i = 0; i < program->variables.count; ++i)
        validate_variable(v, &program->variables.items[i]);

    for (v->ref = 1; v->ref < v->code->instrs.count; ++v->ref)
    {
        v->instr = ir_at(v->code, v->ref);
        v->operands = ir_operands(v->code, v->instr);
        validate_instr(v);
    }

    v->instr = NULL;
    REQUIRE(!v->regions.count, "a region has no end");
    REQUIRE(v->function_count || program->stage == IR_STAGE_HULL, "the shader has no code");
}
