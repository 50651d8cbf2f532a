/* Random programs must compute the same values after being written, as TPF or as DXIL, and read back. They strain the
 * register allocator and the phis: values are shuffled between vectors, and carried through nested branches and loops.
 */

#include "dxil/dxil.h"
#include "dxil/writer/write.h"
#include "ir/builder.h"
#include "passes/passes.h"
#include "shader/tpf_writer/evaluate.h"
#include "support/test.h"
#include "tpf/tpf.h"
#include "tpf/writer/write.h"

#define PROGRAM_COUNT 400
#define RUN_COUNT 4
#define STATE_SIZE 12
#define MAX_DEPTH 4
#define LOOP_TRIPS 3
#define ARRAY_LENGTH 4

/* The program's variables, as the lanes that hold them now. The last counts the trips of the innermost loop. */
struct state
{
    ir_lane lanes[STATE_SIZE + 1];
};

struct generator
{
    struct test_random random;
    bool writes_dxil;
    struct ir_builder builder;
    struct state state;
    struct state before_loop; /* Values that a loop reads, and that may be dead after it. */
    uint32_t array;
    ir_ref regions[MAX_DEPTH];
    unsigned int depth;
};

static void add_statements(struct generator *generator);

static unsigned int below(struct generator *generator, unsigned int limit)
{
    return test_random_below(&generator->random, limit);
}

static ir_ref any_operand(struct generator *generator, unsigned int width)
{
    unsigned int first = below(generator, STATE_SIZE), is_shuffled = below(generator, 2);
    ir_lane lanes[4];

    for (unsigned int i = 0; i < width; ++i)
    {
        lanes[i] = generator->state.lanes[is_shuffled ? below(generator, STATE_SIZE) : (first + i) % STATE_SIZE];
        if (!below(generator, 8))
            lanes[i] = generator->before_loop.lanes[below(generator, STATE_SIZE)];
        if (!below(generator, 12))
            lanes[i] = IR_LANE(ir_u32(&generator->builder, below(generator, 9)), 0);
    }
    return ir_compose(&generator->builder, IR_VECTOR(IR_I32, width), lanes);
}

static ir_ref small_operand(struct generator *generator, unsigned int width, unsigned int mask)
{
    return ir_binary_integer(&generator->builder, IR_OP_AND, any_operand(generator, width), mask);
}

static ir_ref any_condition(struct generator *generator, unsigned int width)
{
    struct ir_builder *b = &generator->builder;
    ir_ref value = small_operand(generator, width, 3);
    ir_ref condition =
            below(generator, 2) ? ir_binary_integer(b, IR_OP_ULT, value, 2) : ir_binary_integer(b, IR_OP_IEQ, value, 0);

    return below(generator, 3) ? condition : ir_unary(b, IR_OP_NOT, condition);
}

/* Small whole numbers, so that fusing changes no result. */
static ir_ref any_float(struct generator *generator, unsigned int width, unsigned int depth)
{
    static const enum ir_op ops[] = {IR_OP_FADD, IR_OP_FADD, IR_OP_FMUL, IR_OP_FNEG, IR_OP_FABS, IR_OP_FSAT};
    enum ir_op op = ops[below(generator, ARRAY_SIZE(ops))];
    ir_ref operands[2];

    if (!depth)
        return ir_convert(&generator->builder, IR_OP_UTOF, IR_F32, small_operand(generator, width, 3));
    operands[0] = any_float(generator, width, depth - 1);
    operands[1] = any_float(generator, width, below(generator, depth));
    return ir_arithmetic(&generator->builder, op, operands, strlen(ir_ops[op].operands));
}

/* Shifts and masks, joined so that their bits often do not overlap. */
static ir_ref any_fields(struct generator *generator, unsigned int width, unsigned int depth)
{
    static const enum ir_op ops[] = {
            IR_OP_AND, IR_OP_AND, IR_OP_SHL, IR_OP_SHL, IR_OP_USHR, IR_OP_ISHR, IR_OP_OR, IR_OP_OR, IR_OP_IADD};
    enum ir_op op = ops[below(generator, ARRAY_SIZE(ops))];
    uint32_t constant = 4 * below(generator, 8);
    ir_ref value;

    if (!depth)
        return below(generator, 2) ? any_operand(generator, width) : small_operand(generator, width, 0xf);

    value = any_fields(generator, width, depth - 1);
    if (op == IR_OP_OR || op == IR_OP_IADD)
        return ir_binary(&generator->builder, op, value, any_fields(generator, width, below(generator, depth)));
    if (op == IR_OP_AND)
        constant = below(generator, 2) ? ~0u >> constant : 0xffu << constant;
    return ir_binary_integer(&generator->builder, op, value, constant);
}

static ir_ref any_value(struct generator *generator, unsigned int width)
{
    static const enum ir_op ops[] = {IR_OP_IADD, IR_OP_IADD, IR_OP_IMUL, IR_OP_XOR};
    struct ir_builder *b = &generator->builder;
    ir_ref first = any_operand(generator, width), second = any_operand(generator, width), descriptor;

    switch (below(generator, 13))
    {
        case 0:
            return first;
        case 1:
            return ir_unary(b, IR_OP_INEG, first);
        case 2:
            return ir_select(b, any_condition(generator, width), first, second);
        case 3:
            return ir_convert(b, IR_OP_FTOI, IR_I32, any_float(generator, width, 3));
        case 4:
            return ir_bitcast(b, IR_I32, ir_unary(b, IR_OP_FNEG, ir_bitcast(b, IR_F32, first)));
        case 5:
            return ir_load_variable(b, generator->array, small_operand(generator, 1, ARRAY_LENGTH - 1));
        case 6:
            descriptor = ir_descriptor(b, 0, ir_u32(b, 0), false);
            first = small_operand(generator, 1, EVALUATION_REGISTER_COUNT - 1);
            return ir_bitcast(b, IR_I32,
                    IR_BUILD(b, (.op = IR_OP_LOAD_CONSTANT, .type = IR_VECTOR(IR_F32, 4)), descriptor, first));
        case 7:
        case 8:
            return any_fields(generator, width, 4);
        default:
            return ir_binary(b, ops[below(generator, ARRAY_SIZE(ops))], first, second);
    }
}

static void add_assignment(struct generator *generator)
{
    ir_ref value = any_value(generator, 1 + below(generator, 4));
    unsigned int first = below(generator, STATE_SIZE);

    for (unsigned int i = 0; i < ir_width(ir_type_of(&generator->builder, value)); ++i)
        generator->state.lanes[(first + i) % STATE_SIZE] = IR_LANE(value, i);
}

static void add_store(struct generator *generator)
{
    unsigned int mask = 1 + below(generator, 15);
    ir_ref value = any_operand(generator, bit_count(mask));

    if (below(generator, 2))
        ir_store_element(&generator->builder, IR_OP_STORE_OUTPUT, EVALUATION_REGISTER_COUNT - 1, mask, value);
    else
        ir_store_variable(
                &generator->builder, generator->array, small_operand(generator, 1, ARRAY_LENGTH - 1), mask, value);
}

/* The state comes back as vectors of any sizes. */
static void take_state(struct generator *generator, ir_ref region, ir_ref (*take)(struct ir_builder *, ir_ref, ir_type))
{
    for (unsigned int first = 0, width; first <= STATE_SIZE; first += width)
    {
        ir_ref value;

        width = 1 + below(generator, 4);
        width = MIN(width, STATE_SIZE + 1 - first);
        value = take(&generator->builder, region, IR_VECTOR(IR_I32, width));
        for (unsigned int i = 0; i < width; ++i)
            generator->state.lanes[first + i] = IR_LANE(value, i);
    }
}

static void exit_region(struct generator *generator, ir_ref region)
{
    ir_exit(&generator->builder, region, generator->state.lanes, STATE_SIZE + 1);
}

static void continue_loop(struct generator *generator, ir_ref loop)
{
    ir_continue(&generator->builder, loop, generator->state.lanes, STATE_SIZE + 1);
}

static bool is_loop(const struct generator *generator, ir_ref region)
{
    return region && ir_at(generator->builder.code, region)->op == IR_OP_LOOP;
}

/* An arm ends in its own region, or in any that is open; only the innermost loop has the right count to go round. */
static void add_arm(struct generator *generator, struct state entry, bool may_leave)
{
    unsigned int target = may_leave && !below(generator, 3) ? below(generator, generator->depth) : generator->depth - 1;
    bool may_continue = is_loop(generator, generator->regions[target]);

    generator->state = entry;
    add_statements(generator);
    for (unsigned int i = target + 1; i < generator->depth; ++i)
        may_continue &= !is_loop(generator, generator->regions[i]);

    if (may_continue && below(generator, 2))
        continue_loop(generator, generator->regions[target]);
    else
        exit_region(generator, generator->regions[target]);
}

static ir_ref add_branch(struct generator *generator)
{
    struct ir_builder *b = &generator->builder;
    ir_ref region = ir_if(b, any_condition(generator, 1), 0);
    bool first_may_leave = below(generator, 2);
    struct state entry = generator->state;

    generator->regions[generator->depth++] = region;
    add_arm(generator, entry, first_may_leave);
    ir_else(b);
    add_arm(generator, entry, !first_may_leave);
    return region;
}

static ir_ref add_switch(struct generator *generator)
{
    struct ir_builder *b = &generator->builder;
    ir_ref region = ir_switch(b, small_operand(generator, 1, 3), 0);
    struct state entry = generator->state;

    generator->regions[generator->depth++] = region;
    for (uint32_t label = 0; label < 3; ++label)
    {
        ir_case(b, &label, 1, label == 1);
        add_arm(generator, entry, label);
    }
    return region;
}

static ir_ref add_loop(struct generator *generator)
{
    struct ir_builder *b = &generator->builder;
    ir_lane *counter = &generator->state.lanes[STATE_SIZE];
    struct state outer = generator->before_loop;
    ir_ref loop, trips;

    generator->before_loop = generator->state;
    *counter = IR_LANE(ir_u32(b, 0), 0);
    loop = generator->regions[generator->depth++] = ir_loop(b, generator->state.lanes, STATE_SIZE + 1, 0);
    take_state(generator, loop, ir_parameter);

    trips = ir_compose(b, IR_I32, counter);
    ir_if(b, ir_binary_integer(b, IR_OP_UGE, trips, LOOP_TRIPS), 0);
    exit_region(generator, loop);
    ir_end(b);
    *counter = IR_LANE(ir_binary_integer(b, IR_OP_IADD, trips, 1), 0);

    add_statements(generator);
    continue_loop(generator, loop);
    generator->before_loop = outer;
    return loop;
}

static void add_region(struct generator *generator)
{
    static ir_ref (*const kinds[])(struct generator *) = {add_branch, add_branch, add_switch, add_loop};
    ir_lane counter = generator->state.lanes[STATE_SIZE];
    ir_ref region = kinds[below(generator, ARRAY_SIZE(kinds))](generator);

    --generator->depth;
    ir_end(&generator->builder);
    take_state(generator, region, ir_result);
    generator->state.lanes[STATE_SIZE] = counter;
}

static void add_statements(struct generator *generator)
{
    for (unsigned int count = below(generator, 6); count--;)
    {
        unsigned int kind = below(generator, 8);

        if (kind < 2 && generator->depth < MAX_DEPTH)
            add_region(generator);
        else if (kind == 2)
            add_store(generator);
        else
            add_assignment(generator);
    }
}

static void declare_interface(struct generator *generator, struct ir_program *program)
{
    for (uint32_t i = 0; i < EVALUATION_REGISTER_COUNT; ++i)
    {
        struct ir_element element = {.name = "DATA",
                .semantic_index = i,
                .component_type = VKD3D_SHADER_COMPONENT_UINT,
                .register_index = i,
                .mask = 0xf};

        ir_add_element(program, &program->inputs, &element);
        ir_add_element(program, &program->outputs, &element);
    }
    ir_add_resource(program,
            &(struct ir_resource){.kind = VKD3D_SHADER_DESCRIPTOR_TYPE_CBV,
                    .count = 1,
                    .dimension = VKD3D_SHADER_RESOURCE_BUFFER,
                    .data_type = VKD3D_SHADER_RESOURCE_DATA_FLOAT,
                    .size = EVALUATION_REGISTER_COUNT * 16});
    generator->array =
            ir_add_variable(program, &(struct ir_variable){.type = IR_VECTOR(IR_I32, 4), .length = ARRAY_LENGTH});
}

static struct ir_program *generate(struct shader_context *context, struct generator *generator)
{
    struct ir_program *program = ir_program_create(context, IR_STAGE_VERTEX, 5, 0);
    struct ir_builder *b = &generator->builder;

    declare_interface(generator, program);
    ir_builder_init(b, program);
    ir_function(b, 0);
    for (unsigned int i = 0; i <= STATE_SIZE; ++i)
        generator->state.lanes[i] = IR_LANE(ir_load_element(b, IR_OP_LOAD_INPUT, i / 4, IR_NONE), i % 4);
    generator->before_loop = generator->state;
    for (unsigned int i = 0; i < ARRAY_LENGTH; ++i)
        ir_store_variable(b, generator->array, ir_u32(b, i), 0xf, any_operand(generator, 4));

    add_statements(generator);
    add_region(generator);
    add_statements(generator);

    for (unsigned int i = 0; i < STATE_SIZE / 4; ++i)
        ir_store_element(
                b, IR_OP_STORE_OUTPUT, i, 0xf, ir_compose(b, IR_VECTOR(IR_I32, 4), generator->state.lanes + 4 * i));
    ir_end(b);
    ir_builder_finish(b);
    ir_validate(program);
    return program;
}

static void check_program(struct shader_context *context, void *argument)
{
    struct generator *generator = argument;
    struct ir_program *original = generate(context, generator), *program = ir_program_copy(context, original);
    struct dxbc_container container;
    struct vkd3d_shader_code code;

    ir_remove_dead_code(program);
    if (!generator->writes_dxil)
        ir_lower_exits(program);
    code = generator->writes_dxil ? dxil_write(program, NULL, (struct dxil_target){0, 8}) : tpf_write(program, NULL);
    dxbc_parse(context, &code, 0, &container);
    program = generator->writes_dxil ? dxil_read(context, &container) : tpf_read(context, &container);
    ir_validate(program);

    for (unsigned int run = 0; run < RUN_COUNT; ++run)
    {
        struct evaluation expected = {0}, got;

        for (unsigned int i = 0; i < EVALUATION_REGISTER_COUNT * 4; ++i)
        {
            expected.inputs[i / 4][i % 4] = test_random_u32(&generator->random);
            expected.constants[i / 4][i % 4] = test_random_u32(&generator->random);
        }
        got = expected;
        evaluate(original, &expected);
        evaluate(program, &got);
        if (!CHECK_BYTES(got.outputs, expected.outputs, sizeof(got.outputs), "\n%s\n%s", ir_print(original),
                    generator->writes_dxil
                            ? dxil_disassemble(context, &container).data
                            : tpf_disassemble(context, &container, VKD3D_SHADER_COMPILE_OPTION_FORMATTING_INDENT).data))
            shader_exit(context, VKD3D_ERROR);
    }
}

static void check_programs(bool writes_dxil)
{
    for (unsigned int seed = 0; seed < PROGRAM_COUNT; ++seed)
    {
        struct generator generator = {.random = {seed}, .writes_dxil = writes_dxil};
        char *messages;
        int result = shader_run("random", VKD3D_SHADER_LOG_WARNING, &messages, check_program, &generator);
        bool passed = CHECK_EQ(result, VKD3D_OK, "seed %u: %s", seed, messages ? messages : "");

        free(messages);
        if (!passed)
            break;
    }
}

TEST(written_programs_compute_the_same_values)
{
    check_programs(false);
}

TEST(programs_written_as_dxil_compute_the_same_values)
{
    check_programs(true);
}
