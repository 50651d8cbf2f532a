/* Textures and typed buffers. An argument that the resource's shape does not use must be undefined. */
#include "dxil/writer/writer.h"

#define MODEL_WITH_ADVANCED_TEXTURES 7
#define MODEL_WITH_COMPARISON_LOD 8
#define VALIDATOR_WITH_CLAMP_FLAG 8
#define LEAST_OFFSET (-8)
#define MOST_OFFSET 7
#define LEAST_BIAS (-16.0f)
#define MOST_BIAS 15.99f

struct access
{
    struct dxil_writer *w;
    const struct ir_instr *instr;
    const ir_ref *operands;
    const struct dxil_range *range;
    dxil_value_ref arguments[20];
    unsigned int count;
    uint64_t flags;
};

static void add(struct access *access, dxil_value_ref value)
{
    access->arguments[access->count++] = value;
}

/* The value may be absent, or have fewer components. */
static void add_padded(struct access *access, ir_ref value, unsigned int count, dxil_type_ref type)
{
    struct dxil_writer *w = access->w;
    unsigned int width = value ? ir_width(ir_at(w->code, value)->type) : 0;

    for (unsigned int i = 0; i < count; ++i)
        add(access, i < width ? dxil_scalar(w, value, i) : dxil_undefined(&w->b, type));
}

static dxil_value_ref call(struct access *access, enum dxil_operation operation, dxil_type_ref overload)
{
    dxil_value_ref value = dxil_do(access->w, operation, overload, access->arguments, access->count);

    dxil_needs(access->w, value, access->flags);
    return value;
}

static bool is_uav(const struct access *access)
{
    return access->range->resource->kind == VKD3D_SHADER_DESCRIPTOR_TYPE_UAV;
}

static bool is_buffer(const struct access *access)
{
    return access->range->resource->dimension == VKD3D_SHADER_RESOURCE_BUFFER;
}

static void check_offset(struct access *access, dxil_value_ref offset)
{
    uint64_t known;

    if (!dxil_is_number(&access->w->b, offset, &known))
    {
        dxil_require_model(access->w, MODEL_WITH_ADVANCED_TEXTURES, "a texel offset that is not constant");
        access->flags |= DXIL_FLAG_ADVANCED_TEXTURE_OPERATIONS;
    }
    else if ((int32_t)known < LEAST_OFFSET || (int32_t)known > MOST_OFFSET)
    {
        dxil_refuse(access->w, "the texel offset %d must be from %d to %d", (int32_t)known, LEAST_OFFSET, MOST_OFFSET);
    }
}

static void add_offsets(struct access *access, unsigned int count)
{
    unsigned int used = ir_is_cube(access->range->resource) ? 0 : ir_dimension_count(access->range->resource);
    ir_ref offset = access->operands[IR_IMAGE_OFFSET];
    struct dxil_builder *b = &access->w->b;

    for (unsigned int i = 0; i < count; ++i)
    {
        if (i >= used || is_uav(access))
            add(access, dxil_undefined(b, DXIL_I32));
        else
            add(access, offset ? dxil_scalar(access->w, offset, i) : dxil_i32(b, 0));
        if (offset && i < used && !is_uav(access) && access->instr->op != IR_OP_GATHER)
            check_offset(access, access->arguments[access->count - 1]);
    }
}

static void load(struct access *access)
{
    ir_ref level = access->operands[IR_IMAGE_LEVEL];
    struct dxil_writer *w = access->w;

    if (is_uav(access) && access->range->component_count > 1)
        access->flags |= DXIL_FLAG_TYPED_UAV_LOADS;
    if (is_buffer(access))
    {
        add_padded(access, access->operands[IR_IMAGE_COORDINATE], 2, DXIL_I32);
    }
    else
    {
        if (is_uav(access) && !ir_is_multisampled(access->range->resource))
            add(access, dxil_undefined(&w->b, DXIL_I32));
        else
            add(access, level ? dxil_scalar(w, level, 0) : dxil_i32(&w->b, 0));
        add_padded(access, access->operands[IR_IMAGE_COORDINATE], 3, DXIL_I32);
        add_offsets(access, 3);
    }
    dxil_take_read(w, access->instr,
            call(access, is_buffer(access) ? DXIL_OP_LOAD_BUFFER : DXIL_OP_LOAD_TEXTURE,
                    dxil_scalar_type(access->instr->type)));
}

static void store(struct access *access)
{
    ir_ref value = access->operands[2];
    struct dxil_writer *w = access->w;
    ir_type type = ir_at(w->code, value)->type;

    add_padded(access, access->operands[1], is_buffer(access) ? 2 : 3, DXIL_I32);
    for (unsigned int i = 0; i < 4; ++i)
        add(access, dxil_scalar(w, value, i < ir_width(type) ? i : 0));
    add(access, dxil_i8(&w->b, 0xf));
    call(access, is_buffer(access) ? DXIL_OP_STORE_BUFFER : DXIL_OP_STORE_TEXTURE, dxil_scalar_type(type));
}

static void add_sampler(struct access *access, ir_ref sampler, bool compares)
{
    const struct ir_resource *resource = ir_resource_of(access->w->program, sampler);

    if (!compares && (resource->flags & IR_RESOURCE_COMPARISON || resource->usage & IR_USAGE_COMPARISON))
    {
        if (access->instr->op != IR_OP_QUERY_LOD)
            dxil_refuse(access->w, "a comparison sampler needs a value to compare with");
        dxil_require_model(access->w, MODEL_WITH_COMPARISON_LOD, "a level of detail from a comparison sampler");
        access->flags |= DXIL_FLAG_COMPARISON_GRADIENT_OR_BIAS;
    }
    add(access, dxil_scalar(access->w, sampler, 0));
}

static void add_bias(struct access *access, ir_ref bias)
{
    uint64_t known;
    float value;

    add_padded(access, bias, 1, DXIL_F32);
    if (!dxil_is_number(&access->w->b, access->arguments[access->count - 1], &known))
        return;
    value = float_from_bits(known);
    if (value < LEAST_BIAS || value > MOST_BIAS)
        dxil_refuse(access->w, "a constant bias must be from -16 to 15.99");
}

static enum dxil_operation add_level_of_detail(struct access *access, bool compares)
{
    const ir_ref *operands = access->operands;

    if (operands[IR_IMAGE_LEVEL])
    {
        if (compares && ir_is_splat(access->w->code, operands[IR_IMAGE_LEVEL], 0))
            return DXIL_OP_SAMPLE_COMPARE_LEVEL_ZERO;
        add_padded(access, operands[IR_IMAGE_LEVEL], 1, DXIL_F32);
        return compares ? DXIL_OP_SAMPLE_COMPARE_LEVEL : DXIL_OP_SAMPLE_LEVEL;
    }

    if (operands[IR_IMAGE_BIAS])
        add_bias(access, operands[IR_IMAGE_BIAS]);
    for (unsigned int axis = IR_IMAGE_DDX; operands[IR_IMAGE_DDX] && axis <= IR_IMAGE_DDY; ++axis)
        add_padded(access, operands[axis], 3, DXIL_F32);
    add_padded(access, operands[IR_IMAGE_MIN_LOD], 1, DXIL_F32);
    if (access->w->target.validator >= VALIDATOR_WITH_CLAMP_FLAG && operands[IR_IMAGE_MIN_LOD]
            && !ir_is_splat(access->w->code, operands[IR_IMAGE_MIN_LOD], 0))
        access->flags |= DXIL_FLAG_TILED_RESOURCES;

    if (operands[IR_IMAGE_BIAS])
        return compares ? DXIL_OP_SAMPLE_COMPARE_BIAS : DXIL_OP_SAMPLE_BIAS;
    if (operands[IR_IMAGE_DDX])
        return compares ? DXIL_OP_SAMPLE_COMPARE_GRADIENT : DXIL_OP_SAMPLE_GRADIENT;
    return compares ? DXIL_OP_SAMPLE_COMPARE : DXIL_OP_SAMPLE;
}

static void sample(struct access *access)
{
    bool gathers = access->instr->op == IR_OP_GATHER;
    ir_ref reference = access->operands[IR_IMAGE_REFERENCE];
    dxil_type_ref type = dxil_scalar_type(access->instr->type);
    enum dxil_operation operation = reference ? DXIL_OP_GATHER_COMPARE : DXIL_OP_GATHER;

    if (!gathers && !dxil_is_float_type(type))
        dxil_require_model(access->w, MODEL_WITH_ADVANCED_TEXTURES, "sampling a texture of integers");
    add_sampler(access, access->operands[IR_IMAGE_SAMPLER], reference);
    add_padded(access, access->operands[IR_IMAGE_COORDINATE], 4, DXIL_F32);
    add_offsets(access, gathers ? 2 : 3);
    if (gathers)
        add(access, dxil_i32(&access->w->b, access->instr->imm));
    add_padded(access, reference, !!reference, DXIL_F32);
    if (!gathers)
        operation = add_level_of_detail(access, reference);
    dxil_take_read(access->w, access->instr, call(access, operation, type));
}

static void query_level_of_detail(struct access *access)
{
    struct dxil_writer *w = access->w;

    add_sampler(access, access->operands[2], false);
    add_padded(access, access->operands[1], 3, DXIL_F32);
    DXIL_FOR_EACH_LIVE(access->instr, component)
    {
        add(access, dxil_i1(&w->b, !component));
        dxil_result(w)[component] = call(access, DXIL_OP_CALCULATE_LOD, DXIL_F32);
        --access->count;
    }
}

/* The last size that DXIL gives is the count of levels or of samples. The validator lets no other unused one be read.
 */
static void query_size(struct access *access)
{
    const struct ir_resource *resource = access->range->resource;
    bool has_levels = !is_uav(access) && !ir_is_multisampled(resource) && !is_buffer(access);
    unsigned int size_count = ir_coordinate_count(resource) - ir_is_cube(resource);
    struct dxil_writer *w = access->w;
    struct dxil_builder *b = &w->b;
    dxil_value_ref sizes;

    if (ir_is_multisampled(resource) || is_buffer(access))
        add(access, dxil_undefined(b, DXIL_I32));
    else
        add(access, access->instr->op == IR_OP_IMAGE_SIZE ? dxil_scalar(w, access->operands[1], 0) : dxil_i32(b, 0));
    sizes = call(access, DXIL_OP_GET_DIMENSIONS, 0);

    if (access->instr->op == IR_OP_SAMPLE_COUNT)
    {
        dxil_result(w)[0] = ir_is_multisampled(resource) ? dxil_extract(b, sizes, 3) : dxil_i32(b, 1);
        return;
    }
    DXIL_FOR_EACH_LIVE(access->instr, component)
    {
        bool is_given = component < size_count || (component == 3 && has_levels);

        dxil_result(w)[component] = is_given ? dxil_extract(b, sizes, component) : dxil_i32(b, component == 3);
    }
}

static void query_rasteriser(struct dxil_writer *w, const struct ir_instr *instr)
{
    if (instr->op == IR_OP_SAMPLE_COUNT)
        dxil_result(w)[0] = dxil_do(w, DXIL_OP_TARGET_SAMPLE_COUNT, 0, NULL, 0);
    else
        dxil_take_read(w, instr, DXIL_DO(w, TARGET_SAMPLE_POSITION, 0, dxil_scalar(w, instr->src[1], 0)));
}

void dxil_write_image_access(struct dxil_writer *w, const struct ir_instr *instr)
{
    struct access access = {.w = w, .instr = instr, .operands = ir_operands(w->code, instr)};

    if (!access.operands[IR_IMAGE])
    {
        query_rasteriser(w, instr);
        return;
    }
    access.range = dxil_range_of(w, access.operands[IR_IMAGE]);
    add(&access, dxil_scalar(w, access.operands[IR_IMAGE], 0));

    switch (instr->op)
    {
        case IR_OP_LOAD_TEXEL:
            load(&access);
            break;
        case IR_OP_SAMPLE:
        case IR_OP_GATHER:
            sample(&access);
            break;
        case IR_OP_STORE_TEXEL:
            store(&access);
            break;
        case IR_OP_ATOMIC_TEXEL:
            add_padded(&access, access.operands[1], 3, DXIL_I32);
            dxil_write_atomic(w, instr, access.arguments + 1, access.operands + 2);
            break;
        case IR_OP_QUERY_LOD:
            query_level_of_detail(&access);
            break;
        case IR_OP_SAMPLE_POSITION:
            add_padded(&access, access.operands[1], 1, DXIL_I32);
            dxil_take_read(w, instr, call(&access, DXIL_OP_TEXTURE_SAMPLE_POSITION, 0));
            break;
        case IR_OP_IMAGE_SIZE:
        case IR_OP_SAMPLE_COUNT:
            query_size(&access);
            break;
        default:
            dxil_refuse_opcode(w, instr);
    }
}
