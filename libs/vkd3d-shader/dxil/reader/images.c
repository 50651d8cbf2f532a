/* The operations on textures and typed buffers. */

#include "dxil/reader/reader.h"

/* What each argument after the image is: Sampler, coordinate, offset, level, bias, reference, x and y derivatives,
 * minimum level, or the component to gather. A dot continues the vector before it, and z is a level of zero. */
static const struct
{
    uint16_t operation;
    uint8_t op;
    const char *roles;
} reads[] = {
        {DXIL_OP_SAMPLE, IR_OP_SAMPLE, "Sc...o..m"},
        {DXIL_OP_SAMPLE_LEVEL, IR_OP_SAMPLE, "Sc...o..l"},
        {DXIL_OP_LOAD_TEXTURE, IR_OP_LOAD_TEXEL, "lc..o.."},
        {DXIL_OP_LOAD_BUFFER, IR_OP_LOAD_TEXEL, "c"},
        {DXIL_OP_SAMPLE_BIAS, IR_OP_SAMPLE, "Sc...o..bm"},
        {DXIL_OP_SAMPLE_GRADIENT, IR_OP_SAMPLE, "Sc...o..x..y..m"},
        {DXIL_OP_SAMPLE_COMPARE, IR_OP_SAMPLE, "Sc...o..rm"},
        {DXIL_OP_SAMPLE_COMPARE_LEVEL_ZERO, IR_OP_SAMPLE, "Sc...o..rz"},
        {DXIL_OP_SAMPLE_COMPARE_LEVEL, IR_OP_SAMPLE, "Sc...o..rl"},
        {DXIL_OP_SAMPLE_COMPARE_GRADIENT, IR_OP_SAMPLE, "Sc...o..rx..y..m"},
        {DXIL_OP_SAMPLE_COMPARE_BIAS, IR_OP_SAMPLE, "Sc...o..rbm"},
        {DXIL_OP_GATHER, IR_OP_GATHER, "Sc...o.g"},
        {DXIL_OP_GATHER_COMPARE, IR_OP_GATHER, "Sc...o.gr"},
        {DXIL_OP_GATHER_RAW, IR_OP_GATHER, "Sc...o."},
};

static unsigned int axis_count(const struct ir_resource *image, unsigned int most)
{
    unsigned int count = ir_is_acceleration_structure(image) ? 1 : ir_dimension_count(image);

    return MAX(MIN(count, most), 1);
}

/* IR_NONE if they are all 0 or undefined. An offset or a minimum level like that needs no feature. */
static ir_ref optional_vector(struct dxil_reader *reader, unsigned int first, unsigned int count)
{
    for (unsigned int i = 0; i < count; ++i)
    {
        const struct bitcode_value *value = &reader->module->values.items[reader->arguments[first + i]];

        if (value->kind != BITCODE_VALUE_UNDEFINED && (value->kind != BITCODE_VALUE_NUMBER || value->bits))
            return reader_argument_vector(reader, first, count);
    }
    return IR_NONE;
}

static ir_ref argument_or_zero(struct dxil_reader *reader, unsigned int index)
{
    uint32_t value = reader->arguments[index];

    return reader_is_undefined(reader, value)
            ? ir_splat(&reader->builder, reader->scalars[(int)reader_letter(reader, value)], 0)
            : reader_number(reader, value);
}

static void read_role(
        struct dxil_reader *reader, const char *role, unsigned int index, struct ir_instr *head, ir_ref *operands)
{
    const struct ir_resource *image = ir_resource_of(reader->program, operands[IR_IMAGE]);
    unsigned int room = 1 + strspn(role + 1, ".");

    switch (*role)
    {
        case 'S':
            operands[IR_IMAGE_SAMPLER] = reader_descriptor(reader, index);
            break;
        case 'c':
            operands[IR_IMAGE_COORDINATE] = reader_argument_vector(reader, index, reader_coordinate_count(image, room));
            break;
        case 'o':
            if (!ir_is_cube(image))
                operands[IR_IMAGE_OFFSET] = optional_vector(reader, index, axis_count(image, room));
            break;
        case 'x':
        case 'y':
            operands[*role == 'x' ? IR_IMAGE_DDX : IR_IMAGE_DDY] =
                    reader_argument_vector(reader, index, axis_count(image, room));
            break;
        case 'l':
            if (image->kind == VKD3D_SHADER_DESCRIPTOR_TYPE_SRV || ir_is_multisampled(image))
                operands[IR_IMAGE_LEVEL] = argument_or_zero(reader, index);
            break;
        case 'z':
            operands[IR_IMAGE_LEVEL] = ir_f32(&reader->builder, 0.0f);
            break;
        case 'm':
            operands[IR_IMAGE_MIN_LOD] = optional_vector(reader, index, 1);
            break;
        case 'b':
        case 'r':
            operands[*role == 'b' ? IR_IMAGE_BIAS : IR_IMAGE_REFERENCE] = reader_argument(reader, index);
            break;
        case 'g':
            head->imm = reader_constant(reader, reader->arguments[index], "component", 4);
            break;
        default:
            break;
    }
}

void dxil_read_image(struct dxil_reader *reader, unsigned int operation)
{
    enum ir_scalar scalar = reader->scalars[(int)reader_result_letter(reader)];
    ir_ref operands[IR_IMAGE_OPERAND_COUNT] = {reader_descriptor(reader, 0)}, read, high = IR_NONE;
    struct ir_instr head = {.flags = reader_status_flag(reader)};
    ir_lane lanes[STATUS_MEMBER + 1] = {0};
    unsigned int row = 0;

    while (reads[row].operation != operation)
        ++row;
    for (unsigned int i = 0; reads[row].roles[i]; ++i)
        read_role(reader, &reads[row].roles[i], i + 1, &head, operands);
    head.op = reads[row].op;
    head.type = head.op == IR_OP_SAMPLE && operands[IR_IMAGE_REFERENCE]
            ? IR_F32
            : ir_texel_type(ir_resource_of(reader->program, operands[IR_IMAGE]));
    read = ir_build(&reader->builder, &head, operands, ir_operand_count(head.op));

    /* A raw texel of 64 bits is the view's first two components. */
    if (operation == DXIL_OP_GATHER_RAW && scalar == IR_I64)
    {
        head.imm = 1;
        high = ir_build(&reader->builder, &head, operands, ir_operand_count(head.op));
    }
    for (uint32_t used = reader_used_members(reader) & 0xf; used;)
    {
        unsigned int i = take_lowest_bit(&used);

        lanes[i] = IR_LANE(read, ir_width(head.type) == 1 ? 0 : i);
        lanes[i] = high ? IR_LANE(reader_join_words(reader, scalar, lanes[i], IR_LANE(high, i)), 0)
                        : reader_adapt_lane(reader, lanes[i], scalar, false);
    }
    reader_give_read(reader, lanes, read);
}

void dxil_read_texel_store(struct dxil_reader *reader, unsigned int operation)
{
    unsigned int first_value = operation == DXIL_OP_STORE_BUFFER ? 3 : 4;
    struct ir_instr head = {.op = operation == DXIL_OP_STORE_TEXTURE_SAMPLE ? IR_OP_STORE_SAMPLE : IR_OP_STORE_TEXEL};
    ir_ref operands[4] = {reader_descriptor(reader, 0)};
    const struct ir_resource *image = ir_resource_of(reader->program, operands[0]);
    bool is_signed = image->data_type == VKD3D_SHADER_RESOURCE_DATA_INT;
    ir_type type = ir_texel_type(image);
    ir_lane lanes[4];

    operands[1] = reader_argument_vector(reader, 1, reader_coordinate_count(image, first_value - 1));
    for (unsigned int i = 0; i < 4; ++i)
    {
        uint32_t value = reader->arguments[first_value + i];

        lanes[i] = letter_width(reader_letter(reader, value)) == 32
                ? reader_lane(reader, value)
                : IR_LANE(reader_resized(reader, value, ir_scalar_of(type), is_signed), 0);
    }
    operands[2] = ir_compose(&reader->builder, type, lanes);

    /* A plain store to a multisampled texture writes its first sample. */
    if (head.op == IR_OP_STORE_SAMPLE || ir_is_multisampled(image))
    {
        operands[3] = head.op == IR_OP_STORE_SAMPLE ? reader_argument(reader, 9) : ir_u32(&reader->builder, 0);
        head.op = IR_OP_STORE_SAMPLE;
    }
    ir_build(&reader->builder, &head, operands, ir_operand_count(head.op));
}

void dxil_read_dimensions(struct dxil_reader *reader, unsigned int detail UNUSED)
{
    ir_ref descriptor = reader_descriptor(reader, 0), sizes;
    const struct ir_resource *resource = ir_resource_of(reader->program, descriptor);
    struct ir_builder *b = &reader->builder;
    ir_lane lanes[4];

    if (resource->dimension == VKD3D_SHADER_RESOURCE_BUFFER)
    {
        reader_give_vector(reader, IR_BUILD(b, (.op = IR_OP_BUFFER_SIZE, .type = IR_I32), descriptor));
        return;
    }
    sizes = IR_BUILD(
            b, (.op = IR_OP_IMAGE_SIZE, .type = IR_VECTOR(IR_I32, 4)), descriptor, argument_or_zero(reader, 1));
    for (unsigned int i = 0; i < 4; ++i)
        lanes[i] = IR_LANE(sizes, i);
    if (ir_is_multisampled(resource))
        lanes[3] = IR_LANE(IR_BUILD(b, (.op = IR_OP_SAMPLE_COUNT, .type = IR_I32), descriptor), 0);
    reader_give_members(reader, lanes, 4);
}

void dxil_read_lod(struct dxil_reader *reader, unsigned int op)
{
    ir_ref image = reader_descriptor(reader, 0), sampler = reader_descriptor(reader, 1);
    ir_ref coordinate = reader_argument_vector(reader, 2, axis_count(ir_resource_of(reader->program, image), 3));
    ir_ref levels = IR_BUILD(&reader->builder, (.op = op, .type = IR_VECTOR(IR_F32, 2)), image, coordinate, sampler);

    reader_give_lane(reader, IR_LANE(levels, !reader_constant(reader, reader->arguments[5], "clamping", 2)));
}

void dxil_read_sample_position(struct dxil_reader *reader, unsigned int has_texture)
{
    ir_ref descriptor = has_texture ? reader_descriptor(reader, 0) : IR_NONE;

    reader_give_vector(reader,
            IR_BUILD(&reader->builder, (.op = IR_OP_SAMPLE_POSITION, .type = IR_VECTOR(IR_F32, 2)), descriptor,
                    reader_argument(reader, has_texture)));
}
