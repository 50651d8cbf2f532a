/* Builds small DXIL programs. */

#include "shader/dxil/program.h"

struct dxil_builder *program_begin(struct test_program *program, struct shader_context *context)
{
    struct dxil_builder *b = &program->builder;

    *program = (struct test_program){.context = context, .kind = DXIL_PIXEL};
    dxil_builder_init(b, &context->arena);
    program->function = dxil_declare_function(b, "main", dxil_function_type(b, DXIL_LIST(DXIL_VOID)), NULL);
    dxil_begin_function(b, program->function);
    return b;
}

dxil_value_ref program_input(struct dxil_builder *b, unsigned int column)
{
    return DXIL_OPERATE(b, DXIL_OP_LOAD_INPUT, DXIL_I32, dxil_i32(b, 0), dxil_i32(b, 0), dxil_i8(b, column),
            dxil_undefined(b, DXIL_I32));
}

void program_output(struct dxil_builder *b, unsigned int column, dxil_value_ref value)
{
    DXIL_OPERATE(b, DXIL_OP_STORE_OUTPUT, DXIL_I32, dxil_i32(b, 0), dxil_i32(b, 0), dxil_i8(b, column), value);
}

dxil_value_ref program_word_of(struct dxil_builder *b, dxil_value_ref value)
{
    dxil_type_ref type = dxil_type_of(b, value);

    if (dxil_is_float_type(type))
        return dxil_cast(b, BITCODE_FLOAT_TO_UNSIGNED, value, DXIL_I32);
    if (type == DXIL_I32)
        return value;
    return dxil_cast(b, type == DXIL_I64 ? BITCODE_TRUNCATE : BITCODE_ZERO_EXTEND, value, DXIL_I32);
}

static dxil_node_ref signature(struct dxil_builder *b, const char *name, enum dxil_semantic semantic)
{
    dxil_node_ref zero = dxil_i32_node(b, 0), one = dxil_i32_node(b, 1);
    dxil_node_ref element = DXIL_NODE(b, zero, dxil_string_node(b, name), dxil_i32_node(b, DXIL_COMPONENT_U32),
            dxil_i32_node(b, semantic), DXIL_NODE(b, zero), semantic ? zero : one, one, dxil_i32_node(b, 4), zero, zero,
            0);

    return DXIL_NODE(b, element);
}

struct vkd3d_shader_code program_finish(struct test_program *program)
{
    struct dxil_builder *b = &program->builder;
    dxil_node_ref inputs = signature(b, "VALUES", DXIL_SEMANTIC_ARBITRARY);
    dxil_node_ref outputs = signature(b, "SV_Target", DXIL_SEMANTIC_TARGET);
    dxil_node_ref entry = DXIL_NODE(b, dxil_value_node(b, program->function), dxil_string_node(b, "main"),
            DXIL_NODE(b, inputs, outputs, 0), program->resources, program->properties);
    struct text section;

    dxil_name_nodes(b, DXIL_NAME_ENTRY_POINTS, &entry, 1);
    section = dxil_write_program(b, program->kind, program->minor);
    return dxbc_write(
            program->context, &(struct vkd3d_shader_dxbc_section_desc){DXBC_TAG_DXIL, {section.data, section.size}}, 1);
}

static dxil_value_ref step(struct dxil_builder *b, dxil_value_ref value)
{
    return dxil_binary(b, BITCODE_MUL, value, dxil_i32(b, 3), false);
}

static dxil_value_ref is_small(struct dxil_builder *b, dxil_value_ref value)
{
    return dxil_compare(b, BITCODE_INTEGER_ULT, value, dxil_i32(b, 100), false);
}

static dxil_value_ref add_diamond(struct dxil_builder *b, dxil_value_ref value)
{
    dxil_block_ref before = b->open_block, arm = dxil_new_block(b), join = dxil_new_block(b);
    dxil_value_ref changed, phi;

    dxil_branch(b, is_small(b, value), arm, join);
    dxil_begin_block(b, arm);
    changed = step(b, value);
    dxil_jump(b, join);
    dxil_begin_block(b, join);
    phi = dxil_phi(b, DXIL_I32, 2);
    dxil_add_incoming(b, phi, value, before);
    dxil_add_incoming(b, phi, changed, arm);
    return phi;
}

/* Returns the header's phi, which has room for the back edge. */
static dxil_value_ref begin_loop(struct dxil_builder *b, dxil_value_ref value)
{
    dxil_block_ref before = b->open_block, header = dxil_new_block(b);
    dxil_value_ref phi;

    dxil_jump(b, header);
    dxil_begin_block(b, header);
    phi = dxil_phi(b, DXIL_I32, 2);
    dxil_add_incoming(b, phi, value, before);
    return phi;
}

static dxil_value_ref add_loop(struct dxil_builder *b, dxil_value_ref value)
{
    dxil_value_ref phi = begin_loop(b, value), next = step(b, phi);
    dxil_block_ref header = b->open_block, after = dxil_new_block(b);

    dxil_add_incoming(b, phi, next, header);
    dxil_branch(b, is_small(b, next), header, after);
    dxil_begin_block(b, after);
    return next;
}

/* Each of the blocks goes to the end, with a value of its own. */
static dxil_value_ref add_fan(struct dxil_builder *b, enum program_shape shape, dxil_value_ref value, uint32_t count)
{
    uint32_t *incoming = ARENA_ARRAY(b->arena, uint32_t, 2 * (size_t)count);
    uint32_t *cases = ARENA_ARRAY(b->arena, uint32_t, 2 * (size_t)count);
    dxil_value_ref first = shape == SHAPE_BREAKS ? begin_loop(b, value) : value, phi;
    dxil_block_ref header = b->open_block, end = dxil_new_block(b);

    for (size_t i = 0; i < count; ++i)
    {
        cases[2 * i] = dxil_i32(b, i);
        cases[2 * i + 1] = dxil_new_block(b);
    }
    dxil_switch(b, first, cases[1], cases + 2, shape == SHAPE_CASES ? 2 * ((size_t)count - 1) : 0);
    value = first;
    for (size_t i = 0; i < count; ++i)
    {
        dxil_begin_block(b, cases[2 * i + 1]);
        incoming[2 * i] = value = step(b, shape == SHAPE_CASES ? first : value);
        incoming[2 * i + 1] = b->open_block;
        if (shape == SHAPE_BREAKS && i + 1 == count)
            dxil_add_incoming(b, first, value, b->open_block);
        if (shape == SHAPE_CASES || (shape == SHAPE_EXITS && i + 1 == count))
            dxil_jump(b, end);
        else
            dxil_branch(b, is_small(b, value), end, i + 1 == count ? header : cases[2 * i + 3]);
    }
    dxil_begin_block(b, end);
    phi = dxil_phi(b, DXIL_I32, count);
    for (size_t i = 0; i < count; ++i)
        dxil_add_incoming(b, phi, incoming[2 * i], incoming[2 * i + 1]);
    return phi;
}

void program_add_shape(struct dxil_builder *b, enum program_shape shape, uint32_t block_count)
{
    dxil_value_ref value = program_input(b, 0);

    for (uint32_t i = 0; shape <= SHAPE_LOOPS && i < block_count / 2; ++i)
        value = (shape == SHAPE_LOOPS ? add_loop : add_diamond)(b, value);
    program_output(b, 0, shape <= SHAPE_LOOPS ? value : add_fan(b, shape, value, block_count));
    dxil_return(b);
}
