/* What the DXIL reader makes of single instructions, of damaged programs, and the text of a program. */

#include "shader/dxil/reading.h"
#include "vkd3d_shader_ext.h"

#define MUTATION_COUNT 4000

struct damage
{
    void (*build)(struct test_program *program, struct dxil_builder *b);
    int result;
    const char *message;
};

static dxil_value_ref some_condition(struct dxil_builder *b)
{
    return dxil_compare(b, BITCODE_INTEGER_EQ, program_input(b, 0), dxil_i32(b, 0), false);
}

static void branch_to_nowhere(UNUSED struct test_program *program, struct dxil_builder *b)
{
    dxil_branch(b, some_condition(b), dxil_new_block(b), dxil_new_block(b));
    dxil_begin_block(b, dxil_new_block(b));
}

static void use_missing_value(UNUSED struct test_program *program, struct dxil_builder *b)
{
    dxil_block_ref next = dxil_new_block(b);

    dxil_jump(b, next);
    dxil_begin_block(b, next);
    program_output(b, 0, dxil_missing_value(b, DXIL_I32));
}

static void use_value_of_other_arm(UNUSED struct test_program *program, struct dxil_builder *b)
{
    dxil_block_ref arm = dxil_new_block(b), join = dxil_new_block(b);
    dxil_value_ref value;

    dxil_branch(b, some_condition(b), arm, join);
    dxil_begin_block(b, arm);
    value = program_input(b, 1);
    dxil_jump(b, join);
    dxil_begin_block(b, join);
    program_output(b, 0, value);
}

static void cut_record_short(UNUSED struct test_program *program, struct dxil_builder *b)
{
    dxil_instruction(b, BITCODE_BINARY, DXIL_I32, DXIL_OPERANDS({DXIL_AS_TYPED_VALUE, dxil_i32(b, 1)}));
}

static void add_float_to_integer(UNUSED struct test_program *program, struct dxil_builder *b)
{
    dxil_binary(b, BITCODE_ADD, program_input(b, 0), dxil_f32(b, 1.0f), false);
}

static void enter_loop_twice(UNUSED struct test_program *program, struct dxil_builder *b)
{
    dxil_block_ref first = dxil_new_block(b), second = dxil_new_block(b), end = dxil_new_block(b);
    dxil_value_ref condition = some_condition(b);

    dxil_branch(b, condition, first, second);
    dxil_begin_block(b, first);
    dxil_jump(b, second);
    dxil_begin_block(b, second);
    dxil_branch(b, condition, first, end);
    dxil_begin_block(b, end);
}

static void leave_phi_empty(UNUSED struct test_program *program, struct dxil_builder *b)
{
    dxil_block_ref next = dxil_new_block(b);

    dxil_jump(b, next);
    dxil_begin_block(b, next);
    dxil_add_incoming(b, dxil_phi(b, DXIL_I32, 1), dxil_i32(b, 1), next);
}

static void misdeclare_operation(UNUSED struct test_program *program, struct dxil_builder *b)
{
    dxil_type_ref type = dxil_function_type(b, DXIL_LIST(DXIL_F32, DXIL_I32));

    dxil_call(b, dxil_declare_function(b, "dx.op.unary.f32", type, NULL), DXIL_LIST(dxil_i32(b, DXIL_OP_SIN)));
}

static void load_row_of_booleans(UNUSED struct test_program *program, struct dxil_builder *b)
{
    dxil_type_ref row = dxil_struct_type(b, NULL, DXIL_LIST(DXIL_I1, DXIL_I1, DXIL_I1, DXIL_I1));
    dxil_type_ref handle = dxil_type_of_letter(b, 'H', 0);
    dxil_type_ref type = dxil_function_type(b, DXIL_LIST(row, DXIL_I32, handle, DXIL_I32));

    dxil_call(b, dxil_declare_function(b, "dx.op.cbufferLoadLegacy.i1", type, NULL),
            DXIL_LIST(dxil_i32(b, DXIL_OP_LOAD_CONSTANT_ROW), dxil_undefined(b, handle), dxil_i32(b, 0)));
}

static void use_other_stage(UNUSED struct test_program *program, struct dxil_builder *b)
{
    DXIL_OPERATE(b, DXIL_OP_EMIT, 0, dxil_i8(b, 0));
}

static void read_past_element(UNUSED struct test_program *program, struct dxil_builder *b)
{
    program_input(b, 4);
}

static void declare_huge_table(UNUSED struct test_program *program, struct dxil_builder *b)
{
    dxil_type_ref type = dxil_array_type(b, DXIL_I32, 1u << 30);
    struct dxil_global table = {.name = "table", .type = type, .initialiser = dxil_zero(b, type), .is_constant = true};

    dxil_element_pointer(b, true, DXIL_LIST(dxil_add_global(b, &table), dxil_i32(b, 0), dxil_i32(b, 0)));
}

static void be_library(struct test_program *program, UNUSED struct dxil_builder *b)
{
    program->kind = DXIL_LIBRARY;
}

static void declare_feedback(struct test_program *program, struct dxil_builder *b)
{
    dxil_node_ref zero = dxil_i32_node(b, 0);
    dxil_node_ref view = DXIL_NODE(b, zero, zero, dxil_string_node(b, "feedback"), zero, zero, dxil_i32_node(b, 1),
            dxil_i32_node(b, DXIL_KIND_FEEDBACK_2D), zero, zero, zero, 0);

    program->resources = DXIL_NODE(b, 0, DXIL_NODE(b, view), 0, 0);
}

static void read_damaged(struct shader_context *context, void *argument)
{
    struct test_program program;
    struct dxil_builder *b = program_begin(&program, context);

    ((const struct damage *)argument)->build(&program, b);
    dxil_return(b);
    read_code(context, program_finish(&program));
}

TEST(errors_name_the_function_the_block_and_the_cause)
{
#define INVALID VKD3D_ERROR_INVALID_SHADER
    static struct damage damages[] = {
            {branch_to_nowhere, INVALID, "which does not exist: the function has 2"},
            {use_missing_value, INVALID, "function 'main', block 1: value "},
            {use_missing_value, INVALID, "is used, but never defined"},
            {use_value_of_other_arm, INVALID, ", of block 1, is used where it is not defined"},
            {cut_record_short, INVALID, "function 'main', block 0: the record of 'a binary operator' is too short"},
            {add_float_to_integer, INVALID,
                    "block 0: 'a binary operator' has an operand of the wrong type: float, where it needs i32"},
            {enter_loop_twice, INVALID, "function 'main', block 1: control flow is irreducible"},
            {leave_phi_empty, INVALID, "block 0: a phi of block 1 has no value for this block"},
            {misdeclare_operation, INVALID, "'dx.op.unary.f32' has the wrong type for the operation SIN: float (i32)"},
            {load_row_of_booleans, INVALID, "has the wrong type for the operation LOAD_CONSTANT_ROW"},
            {use_other_stage, INVALID, "a pixel shader cannot use the operation EMIT"},
            {read_past_element, INVALID, "the column of 'loadInput' is 4, and must be less than 4"},
            {declare_huge_table, INVALID, "a variable cannot have the type [1073741824 x i32]"},
            {be_library, VKD3D_ERROR_NOT_IMPLEMENTED,
                    "libraries (ray tracing pipelines and work graphs) are not supported"},
            {declare_feedback, VKD3D_ERROR_NOT_IMPLEMENTED, "sampler feedback is not supported"},
    };
#undef INVALID

    for (size_t i = 0; i < ARRAY_SIZE(damages); ++i)
        check_run(read_damaged, &damages[i], damages[i].result, damages[i].message);
}

/* The builder folds what is made of constants, so the output is the answer. */
static void check_folded(struct test_program *source, dxil_value_ref value, uint32_t expected, const char *what)
{
    const struct ir_code *code;
    uint64_t bits = 0;
    ir_ref ref = 1;

    program_output(&source->builder, 0, value);
    dxil_return(&source->builder);
    code = &read_code(source->context, program_finish(source))->code;
    while (ir_at(code, ref)->op != IR_OP_STORE_OUTPUT)
        ++ref;
    CHECK(ir_lane_constant(code, IR_LANE(ir_at(code, ref)->src[0], 0), &bits), "for %s", what);
    CHECK_EQ(bits, expected, "for %s", what);
}

static void check_comparisons(struct shader_context *context, UNUSED void *argument)
{
    /* Against 1, in the order of a predicate's bits: equal, greater, less, unordered. */
    static const uint32_t operands[] = {0x3f800000, 0x40000000, 0, 0x7fc00000};

    for (unsigned int predicate = 0; predicate <= BITCODE_FLOAT_TRUE; ++predicate)
    {
        for (unsigned int i = 0; i < ARRAY_SIZE(operands); ++i)
        {
            struct test_program source;
            struct dxil_builder *b = program_begin(&source, context);
            dxil_value_ref holds =
                    dxil_compare(b, predicate, dxil_number(b, DXIL_F32, operands[i]), dxil_f32(b, 1.0f), false);

            check_folded(
                    &source, dxil_cast(b, BITCODE_ZERO_EXTEND, holds, DXIL_I32), predicate >> i & 1, "a predicate");
        }
    }
}

TEST(each_comparison_of_floats_treats_nan_as_it_says)
{
    check_run(check_comparisons, NULL, VKD3D_OK, NULL);
}

static void check_bit_operations(struct shader_context *context, UNUSED void *argument)
{
    static const struct
    {
        enum dxil_operation operation;
        dxil_type_ref type;
        uint64_t operand;
        uint32_t expected;
    } cases[] = {
            {DXIL_OP_HIGHEST_BIT, DXIL_I32, 0x100, 23},
            {DXIL_OP_HIGHEST_BIT, DXIL_I32, 0, ~0u},
            {DXIL_OP_HIGHEST_BIT, DXIL_I16, 0x100, 7},
            {DXIL_OP_HIGHEST_BIT, DXIL_I64, 0x100000001, 31},
            {DXIL_OP_HIGHEST_BIT, DXIL_I64, 2, 62},
            {DXIL_OP_HIGHEST_BIT_SIGNED, DXIL_I16, 0xff00, 8},
            {DXIL_OP_HIGHEST_BIT_SIGNED, DXIL_I64, 0xffffffff00000000, 32},
            {DXIL_OP_HIGHEST_BIT_SIGNED, DXIL_I64, UINT64_MAX, ~0u},
            {DXIL_OP_LOWEST_BIT, DXIL_I64, 0x200000000, 33},
            {DXIL_OP_LOWEST_BIT, DXIL_I64, 0, ~0u},
            {DXIL_OP_BIT_COUNT, DXIL_I64, 0x700000003, 5},
            {DXIL_OP_BIT_COUNT, DXIL_I16, 0xffff, 16},
    };

    for (size_t i = 0; i < ARRAY_SIZE(cases); ++i)
    {
        struct test_program source;
        struct dxil_builder *b = program_begin(&source, context);

        check_folded(&source,
                DXIL_OPERATE(b, cases[i].operation, cases[i].type, dxil_number(b, cases[i].type, cases[i].operand)),
                cases[i].expected, arena_printf(&context->arena, "case %u", (unsigned int)i));
    }
}

TEST(bits_are_counted_and_found_at_every_width)
{
    check_run(check_bit_operations, NULL, VKD3D_OK, NULL);
}

static void check_operations_of_words(struct shader_context *context, UNUSED void *argument)
{
    /* A float is given by its bits. */
    static const struct
    {
        enum dxil_operation operation;
        dxil_type_ref overload;
        uint64_t operands[5];
        unsigned int member;
        uint32_t expected;
    } cases[] = {
            {DXIL_OP_IMAD, DXIL_I32, {-3, 5, 100}, 0, 85},
            {DXIL_OP_UMAD, DXIL_I32, {0x80000001, 2, 7}, 0, 9},
            {DXIL_OP_IS_NAN, DXIL_F32, {0xff800001}, 0, true},
            {DXIL_OP_IS_NAN, DXIL_F32, {0xff800000}, 0, false},
            {DXIL_OP_IS_INFINITE, DXIL_F32, {0xff800000}, 0, true},
            {DXIL_OP_IS_INFINITE, DXIL_F32, {0x7fc00000}, 0, false},
            {DXIL_OP_IS_FINITE, DXIL_F32, {0x7f7fffff}, 0, true},
            {DXIL_OP_IS_FINITE, DXIL_F32, {0x7f800000}, 0, false},
            {DXIL_OP_IS_NORMAL, DXIL_F32, {0x80800000}, 0, true},
            {DXIL_OP_IS_NORMAL, DXIL_F32, {0x007fffff}, 0, false},
            {DXIL_OP_IS_NORMAL, DXIL_F32, {0x7f800000}, 0, false},
            {DXIL_OP_IMUL, DXIL_I32, {-2, 3}, 0, ~0u},
            {DXIL_OP_UMUL, DXIL_I32, {-2, 3}, 0, 2},
            {DXIL_OP_UMUL, DXIL_I32, {-2, 3}, 1, -6},
            {DXIL_OP_UDIV, DXIL_I32, {17, 5}, 0, 3},
            {DXIL_OP_UDIV, DXIL_I32, {17, 5}, 1, 2},
            {DXIL_OP_UDIV, DXIL_I32, {17, 0}, 1, ~0u},
            {DXIL_OP_ADD_CARRY, DXIL_I32, {-1, 3}, 0, 2},
            {DXIL_OP_ADD_CARRY, DXIL_I32, {-1, 3}, 1, true},
            {DXIL_OP_ADD_CARRY, DXIL_I32, {-1, 0}, 1, false},
            {DXIL_OP_SUBTRACT_BORROW, DXIL_I32, {2, 3}, 0, ~0u},
            {DXIL_OP_SUBTRACT_BORROW, DXIL_I32, {2, 3}, 1, true},
            {DXIL_OP_SUBTRACT_BORROW, DXIL_I32, {3, 3}, 1, false},
            {DXIL_OP_PACK, DXIL_I32, {DXIL_PACK_TRUNCATE, 1, 0x102, -1, 200}, 0, 0xc8ff0201},
            {DXIL_OP_PACK, DXIL_I32, {DXIL_PACK_CLAMP_UNSIGNED, 1, 0x102, -1, 200}, 0, 0xc800ff01},
            {DXIL_OP_PACK, DXIL_I32, {DXIL_PACK_CLAMP_SIGNED, 1, -500, -1, 200}, 0, 0x7fff8001},
            {DXIL_OP_UNPACK, DXIL_I32, {false, 0x04830201}, 2, 0x83},
            {DXIL_OP_UNPACK, DXIL_I32, {true, 0x04830201}, 2, 0xffffff83},
            {DXIL_OP_DOUBLE_TO_SIGNED, 0, {0xc004000000000000}, 0, -2},
            {DXIL_OP_DOUBLE_TO_UNSIGNED, 0, {0x41e0000000000000}, 0, 0x80000000},
    };

    for (size_t i = 0; i < ARRAY_SIZE(cases); ++i)
    {
        const char *signature = dxil_operation_info(cases[i].operation)->signature, *letters = signature + 2;
        struct test_program source;
        struct dxil_builder *b = program_begin(&source, context);
        dxil_value_ref operands[ARRAY_SIZE(cases->operands)], result;

        for (size_t j = 0; letters[j]; ++j)
            operands[j] = dxil_number(b, dxil_type_of_letter(b, letters[j], cases[i].overload), cases[i].operands[j]);
        result = dxil_operate(b, cases[i].operation, cases[i].overload, operands, strlen(letters));
        if (dxil_type_of(b, result) >= DXIL_FIRST_DERIVED_TYPE)
            result = dxil_extract(b, result, cases[i].member);
        check_folded(&source, program_word_of(b, result), cases[i].expected,
                arena_printf(&context->arena, "case %u", (unsigned int)i));
    }
}

TEST(operations_that_only_dxc_writes_have_their_values)
{
    check_run(check_operations_of_words, NULL, VKD3D_OK, NULL);
}

static void check_text(struct shader_context *context, UNUSED void *argument)
{
    struct test_program program;
    struct dxbc_container container;

    program_add_shape(program_begin(&program, context), SHAPE_DIAMONDS, 2);
    program.kind = DXIL_LIBRARY;
    container = open_container(context, program_finish(&program));
    CHECK_CONTAINS(dxil_disassemble(context, &container).data,
            "define void @main() {\n"
            "  %1 = call i32 @dx.op.loadInput.i32(i32 4, i32 0, i32 0, i8 0, i32 undef)  ; LOAD_INPUT\n"
            "  %2 = icmp ult i32 %1, 100\n"
            "  br i1 %2, label %3, label %5\n"
            "\n"
            "; <label>:3  (block 1)\n"
            "  %4 = mul i32 %1, 3\n"
            "  br label %5\n"
            "\n"
            "; <label>:5  (block 2)\n"
            "  %6 = phi i32 [ %1, %0 ], [ %4, %3 ]\n"
            "  call void @dx.op.storeOutput.i32(i32 5, i32 0, i32 0, i8 0, i32 %6)  ; STORE_OUTPUT\n"
            "  ret void\n"
            "}\n");
}

TEST(a_library_can_be_written_as_text)
{
    check_run(check_text, NULL, VKD3D_OK, NULL);
}

struct mutation
{
    struct vkd3d_shader_code original;
    struct test_random random;
};

static void read_mutated(struct shader_context *context, void *argument)
{
    struct mutation *mutation = argument;
    uint8_t *bytes = arena_copy(&context->arena, mutation->original.code, mutation->original.size);
    struct vkd3d_shader_code code = {bytes, mutation->original.size};
    uint32_t kind = test_random_below(&mutation->random, 4);
    struct dxbc_container container;

    for (uint32_t flips = 1 + test_random_below(&mutation->random, 2); flips; --flips)
        bytes[test_random_below(&mutation->random, code.size)] ^= 1u << test_random_below(&mutation->random, 8);
    container = open_container(context, code);
    if (kind == 0)
        dxil_disassemble(context, &container);
    else if (kind == 1)
        dxil_reflect(context, &container);
    else
        read_code(context, code);
}

TEST(a_flipped_bit_gives_a_valid_program_or_a_message)
{
    static const char source[] =
            "struct Light { float3 direction; float2x2 turn[2]; };\n"
            "cbuffer Scene { Light lights[2]; uint count; };\n"
            "Texture2D images[4]; SamplerState smooth; RWStructuredBuffer<uint2> hits;\n"
            "static const float weights[3] = {1, 2, 4};\n"
            "float4 main(float2 uv[2] : UV) : SV_Target\n"
            "{\n"
            "    float sums[4] = {0, 0, 0, 0};\n"
            "    for (uint i = 0; i < count; ++i)\n"
            "    {\n"
            "        if (lights[i].direction.x < 0) break;\n"
            "        sums[i % 4] += images[i].Sample(smooth, uv[i % 2]).x * weights[i];\n"
            "        switch (i) { case 1: InterlockedAdd(hits[i].y, 1); break; case 5: discard; }\n"
            "    }\n"
            "    return WaveActiveSum(sums[count]);\n"
            "}\n";
    const struct vkd3d_shader_hlsl_source_info hlsl = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO, .entry_point = "main", .profile = "ps_6_6"};
    const struct vkd3d_shader_compile_info info = {.type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .next = &hlsl,
            .source = {source, sizeof(source) - 1},
            .source_type = VKD3D_SHADER_SOURCE_HLSL,
            .target_type = VKD3D_SHADER_TARGET_EXT_DXBC_DXIL};
    struct mutation mutation = {.random = {1}};
    unsigned int refused = 0;

    REQUIRE(vkd3d_shader_compile(&info, &mutation.original, NULL) == VKD3D_OK);
    for (unsigned int i = 0; i < MUTATION_COUNT; ++i)
    {
        char *messages;
        int result = shader_run(NULL, VKD3D_SHADER_LOG_ERROR, &messages, read_mutated, &mutation);

        refused += result < 0;
        CHECK(result == VKD3D_OK || (messages && result != VKD3D_ERROR_OUT_OF_MEMORY), "for mutation %u", i);
        free(messages);
    }
    CHECK(refused > MUTATION_COUNT / 10 && refused < MUTATION_COUNT, "%u were refused", refused);
    vkd3d_shader_free_shader_code(&mutation.original);
}
