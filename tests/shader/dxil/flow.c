/* Control flow graphs become regions that compute the same, and in which lanes meet again where HLSL says. */

#include "passes/passes.h"
#include "shader/dxil/reading.h"
#include "shader/spirv/validate.h"
#include "shader/tpf_writer/evaluate.h"

#define GRAPH_COUNT 1500
#define VALIDATED_GRAPH_COUNT 40
#define BLOCK_LIMIT 24
#define TARGET_LIMIT 4
#define STEP_LIMIT 100
#define MIXER 0x9e3779b1u

/* A block mixes the state with a value of one of its dominators, and picks a target by the result. After STEP_LIMIT
 * steps it takes its first target, which is a later block. */
struct block
{
    uint32_t target_count, targets[TARGET_LIMIT];
    uint32_t dominators; /* A mask, which is 0 if the block cannot be reached. */
    uint32_t borrowed; /* The block whose value it uses: itself for none. */
};

struct graph
{
    uint32_t seed, count;
    struct block blocks[BLOCK_LIMIT];
};

static uint32_t random_member(struct test_random *random, uint32_t mask)
{
    for (uint32_t skipped = test_random_below(random, bit_count(mask)); skipped; --skipped)
        take_lowest_bit(&mask);
    return lowest_bit(mask);
}

/* A graph is reducible if, and only if, it is an acyclic one with edges back to dominators. */
static void make_graph(struct graph *graph, struct test_random *random)
{
    graph->count = 2 + test_random_below(random, BLOCK_LIMIT - 1);
    graph->blocks[0].dominators = 1;
    for (uint32_t i = 0; i < graph->count; ++i)
    {
        struct block *block = &graph->blocks[i];
        uint32_t later = graph->count - 1 - i;

        block->borrowed = block->dominators ? random_member(random, block->dominators) : i;
        if (!later || (i && !test_random_below(random, 12)))
            continue;
        block->target_count = test_random_below(random, 4) ? 2 : 1 + test_random_below(random, TARGET_LIMIT);
        for (uint32_t j = 0; j < block->target_count; ++j)
        {
            uint32_t target = i + 1 + test_random_below(random, test_random_below(random, 4) ? MIN(later, 3) : later);
            uint32_t *theirs = &graph->blocks[target].dominators;

            if (j && block->dominators > 1 && !test_random_below(random, 3))
                target = random_member(random, block->dominators & ~1u);
            else if (block->dominators)
                *theirs = (*theirs ? *theirs & block->dominators : block->dominators) | 1u << target;
            block->targets[j] = target;
        }
    }
}

static void run_graph(const struct graph *graph, uint32_t state, uint32_t *outputs)
{
    uint32_t values[BLOCK_LIMIT] = {0}, index = 0;

    for (uint32_t steps = 1;; ++steps)
    {
        const struct block *block = &graph->blocks[index];
        uint32_t choice;

        values[index] = (state + index) * MIXER;
        state = values[index] + (values[block->borrowed] >> 7);
        if (!block->target_count)
        {
            outputs[0] = state;
            outputs[1] = steps;
            return;
        }
        choice = steps < STEP_LIMIT ? state >> 30 : 0;
        index = block->targets[block->target_count == 2 ? choice > 1 : choice < block->target_count ? choice : 0];
    }
}

struct built_block
{
    dxil_block_ref ref;
    dxil_value_ref state_in, steps_in, value, state, steps;
};

static dxil_value_ref with_constant(
        struct dxil_builder *b, unsigned int operator, dxil_value_ref value, uint32_t constant)
{
    return dxil_binary(b, operator, value, dxil_i32(b, constant), false);
}

static void build_block(struct dxil_builder *b, const struct graph *graph, struct built_block *built, uint32_t index)
{
    const struct block *block = &graph->blocks[index];
    struct built_block *own = &built[index];
    uint32_t cases[2 * TARGET_LIMIT] = {0};
    dxil_value_ref choice, may_loop;

    if (index)
        dxil_begin_block(b, own->ref);
    own->state_in = index ? dxil_phi(b, DXIL_I32, (size_t)BLOCK_LIMIT * TARGET_LIMIT) : program_input(b, 0);
    own->steps_in = index ? dxil_phi(b, DXIL_I32, (size_t)BLOCK_LIMIT * TARGET_LIMIT) : dxil_i32(b, 0);
    own->value = with_constant(b, BITCODE_MUL, with_constant(b, BITCODE_ADD, own->state_in, index), MIXER);
    own->state = dxil_binary(
            b, BITCODE_ADD, own->value, with_constant(b, BITCODE_LSHR, built[block->borrowed].value, 7), false);
    own->steps = with_constant(b, BITCODE_ADD, own->steps_in, 1);
    if (!block->target_count)
    {
        program_output(b, 0, own->state);
        program_output(b, 1, own->steps);
        /* Some share one block that only returns. */
        if (index % 2)
            dxil_jump(b, built[graph->count].ref);
        else
            dxil_return(b);
        return;
    }

    may_loop = dxil_compare(b, BITCODE_INTEGER_ULT, own->steps, dxil_i32(b, STEP_LIMIT), false);
    choice = dxil_select(b, may_loop, with_constant(b, BITCODE_LSHR, own->state, 30), dxil_i32(b, 0));
    for (size_t i = 0; i < block->target_count; ++i)
    {
        cases[2 * i] = dxil_i32(b, i);
        cases[2 * i + 1] = built[block->targets[i]].ref;
    }
    if (block->target_count == 1)
        dxil_jump(b, cases[1]);
    else if (block->target_count == 2)
        dxil_branch(b, dxil_compare(b, BITCODE_INTEGER_ULE, choice, dxil_i32(b, 1), false), cases[1], cases[3]);
    else
        dxil_switch(b, choice, cases[1], cases + 2, 2 * ((size_t)block->target_count - 1));
}

static struct vkd3d_shader_code build_graph(struct shader_context *context, const struct graph *graph)
{
    struct built_block built[BLOCK_LIMIT + 1];
    struct test_program program;
    struct dxil_builder *b = program_begin(&program, context);

    for (uint32_t i = 0; i <= graph->count; ++i)
        built[i].ref = i ? dxil_new_block(b) : b->open_block;
    for (uint32_t i = 0; i < graph->count; ++i)
        build_block(b, graph, built, i);
    dxil_begin_block(b, built[graph->count].ref);
    dxil_return(b);
    for (uint32_t i = 0; i < graph->count; ++i)
    {
        for (uint32_t j = 0; j < graph->blocks[i].target_count; ++j)
        {
            dxil_add_incoming(b, built[graph->blocks[i].targets[j]].state_in, built[i].state, built[i].ref);
            dxil_add_incoming(b, built[graph->blocks[i].targets[j]].steps_in, built[i].steps, built[i].ref);
        }
    }
    return program_finish(&program);
}

static void check_spirv_of(struct vkd3d_shader_code code)
{
    const struct vkd3d_shader_compile_info info = {.type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .source = code,
            .source_type = VKD3D_SHADER_SOURCE_DXBC_DXIL,
            .target_type = VKD3D_SHADER_TARGET_SPIRV_BINARY};
    struct vkd3d_shader_code spirv;

    if (CHECK_EQ(vkd3d_shader_compile(&info, &spirv, NULL), VKD3D_OK))
        check_spirv(&spirv, VKD3D_SHADER_SPIRV_ENVIRONMENT_VULKAN_1_0);
    vkd3d_shader_free_shader_code(&spirv);
}

static void compare_forms(struct shader_context *context, void *argument)
{
    struct graph graph = {.seed = *(const uint32_t *)argument};
    struct test_random random = {graph.seed};
    struct vkd3d_shader_code code;
    struct ir_program *program;

    make_graph(&graph, &random);
    code = build_graph(context, &graph);
    program = read_code(context, code);
    for (unsigned int run = 0; run < 12; ++run)
    {
        struct evaluation evaluation = {.inputs = {{test_random_u32(&random)}}};
        uint32_t expected[2];

        if (run == 6)
        {
            ir_lower_exits(program);
            ir_validate(program);
        }
        run_graph(&graph, evaluation.inputs[0][0], expected);
        evaluate(program, &evaluation);
        CHECK_BYTES(evaluation.outputs[0], expected, sizeof(expected), "in run %u", run);
    }
    if (graph.seed <= VALIDATED_GRAPH_COUNT)
        check_spirv_of(code);
}

TEST(random_reducible_graphs_compute_the_same_as_regions)
{
    for (uint32_t seed = 1; seed <= GRAPH_COUNT; ++seed)
    {
        test_push_context("seed %u", seed);
        check_run(compare_forms, &seed, VKD3D_OK, NULL);
        test_pop_context();
    }
}

/* Each block is the digits of its targets. With a letter first it has a wave operation, which should lie within as many
 * loops as the letter is after 'a'; with '-' it has some other effect. */
struct meeting
{
    const char *name, *blocks[8];
};

static unsigned int loops_around(const struct ir_code *code, ir_ref ref)
{
    unsigned int count = 0;

    for (ir_ref i = 1; i < ref; ++i)
        count += ir_at(code, i)->op == IR_OP_LOOP && ir_at(code, i)->index > ref;
    return count;
}

static void check_meeting(struct shader_context *context, void *argument)
{
    const char *const *blocks = ((const struct meeting *)argument)->blocks;
    struct test_program source;
    struct dxil_builder *b = program_begin(&source, context);
    dxil_value_ref input = program_input(b, 0),
                   condition = dxil_compare(b, BITCODE_INTEGER_EQ, input, dxil_i32(b, 0), false);
    unsigned int wave_count = 0;
    const struct ir_code *code;
    dxil_block_ref refs[8];

    for (unsigned int i = 0; i < ARRAY_SIZE(refs); ++i)
        refs[i] = dxil_new_block(b);
    for (unsigned int i = 0; i < ARRAY_SIZE(refs) && blocks[i]; ++i)
    {
        const char *targets = blocks[i] + strcspn(blocks[i], "01234567");

        if (i)
            dxil_begin_block(b, refs[i]);
        if (blocks[i][0] == '-')
            DXIL_OPERATE(b, DXIL_OP_DISCARD, 0, condition);
        wave_count += blocks[i][0] >= 'a';
        if (blocks[i][0] >= 'a')
            DXIL_OPERATE(b, DXIL_OP_WAVE_READ_LANE, DXIL_I32, input, dxil_i32(b, i));
        if (!targets[0])
            dxil_return(b);
        else
            dxil_branch(b, condition, refs[targets[0] - '0'], refs[targets[!!targets[1]] - '0']);
    }

    code = &read_code(context, program_finish(&source))->code;
    for (ir_ref ref = 1; ref < code->instrs.count; ++ref)
    {
        uint64_t block;

        if (ir_at(code, ref)->op != IR_OP_WAVE_READ_LANE
                || !ir_lane_constant(code, IR_LANE(ir_at(code, ref)->src[1], 0), &block))
            continue;
        CHECK_EQ(loops_around(code, ref), blocks[block][0] - 'a', "for block %u", (unsigned int)block);
        --wave_count;
    }
    CHECK_EQ(wave_count, 0);
}

TEST(lanes_meet_again_after_a_loop)
{
    static struct meeting meetings[] = {
            {"one exit", {"1", "b12", "a"}},
            {"the body of a break stays inside", {"1", "23", "b4", "14", "a"}},
            {"two breaks with bodies", {"1", "23", "b6", "45", "b6", "1", "a"}},
            {"a loop that may not be entered", {"14", "23", "b4", "14", "a"}},
            {"a return of its own", {"1", "23", "-", "14", "a"}},
            {"a shared return", {"1", "23", "-5", "14", "a5", ""}},
            {"a return at the loop's end", {"1", "24", "31", "-5", "a5", ""}},
            {"a break from the inner loop", {"1", "2", "34", "c5", "25", "b16", "a"}},
            {"a break from both loops", {"1", "2", "63", "24", "b5", "16", "a"}},
    };

    for (size_t i = 0; i < ARRAY_SIZE(meetings); ++i)
    {
        test_push_context("%s", meetings[i].name);
        check_run(check_meeting, &meetings[i], VKD3D_OK, NULL);
        test_pop_context();
    }
}

static void check_long_shape(struct shader_context *context, void *argument)
{
    static const uint32_t expected[SHAPE_COUNT] = {189, 0, 21, 21, 21};
    enum program_shape shape = *(const enum program_shape *)argument;
    struct evaluation evaluation = {.inputs = {{7}}};
    struct test_program source;
    uint32_t value = 7;

    program_add_shape(program_begin(&source, context), shape, 5 * IR_DEPTH_LIMIT);
    evaluate(read_code(context, program_finish(&source)), &evaluation);
    for (uint32_t i = 0; shape == SHAPE_LOOPS && i < 5 * IR_DEPTH_LIMIT / 2; ++i)
    {
        while ((value *= 3) < 100)
            continue;
    }
    CHECK_EQ(evaluation.outputs[0][0], shape == SHAPE_LOOPS ? value : expected[shape], "for shape %u", shape);
}

TEST(long_functions_do_not_nest_deeply)
{
    for (enum program_shape shape = 0; shape < SHAPE_COUNT; ++shape)
        check_run(check_long_shape, &shape, VKD3D_OK, NULL);
}
