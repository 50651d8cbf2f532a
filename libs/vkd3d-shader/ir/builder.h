/* The only way to make code. The builder appends, folding constants, composes and bitcasts and sharing equal pure
 * instructions as it goes, so what it returns may be an older value. It checks no types: ir_validate() does.
 *
 * After a jump, nothing can be reached until the arm ends. Building there is allowed and leaves no trace: values are
 * undefined, and regions and jumps are IR_NONE. */
#pragma once

#include "ir/program.h"

struct ir_open_region
{
    ir_ref region; /* IR_NONE if it cannot be reached. */
    ir_ref arm; /* The instruction that began the current arm. */
    bool has_default;
};

struct ir_builder
{
    struct ir_program *program;
    struct ir_code *code;
    struct arena *arena;

    /* The caller sets these two. They apply to the arithmetic that follows. */
    bool precise;
    enum ir_precision precision;

    bool reachable;
    VECTOR(struct ir_open_region) regions;
    uint32_t *shared; /* A hash table of the pure instructions. */
    uint32_t shared_count, shared_capacity;
};

/* Gives the program new, empty code. */
void ir_builder_init(struct ir_builder *b, struct ir_program *program);
/* The same, with room for about so many instructions. */
void ir_builder_init_sized(struct ir_builder *b, struct ir_program *program, size_t expected_count);
void ir_builder_finish(struct ir_builder *b);

/* Says where in the source the instructions that follow come from. */
void ir_set_location(struct ir_builder *b, const struct source_location *location);

static inline ir_type ir_type_of(const struct ir_builder *b, ir_ref value)
{
    return ir_at(b->code, value)->type;
}

/* Any instruction that is not part of control flow. `head` gives the op, type, flags, index and imm, and may narrow
 * `live` from 0, which stands for all. An operand that is absent is IR_NONE, and is counted. */
ir_ref ir_build(struct ir_builder *b, const struct ir_instr *head, const ir_ref *operands, unsigned int count);

/* For passes: appends an instruction that could be reached, with new inline operands, and neither folds nor shares. */
ir_ref ir_append_copy(
        struct ir_builder *b, const struct ir_instr *original, const uint32_t operands[IR_INLINE_OPERANDS]);

/* IR_BUILD(b, (.op = IR_OP_LOAD_BUFFER, .type = type), buffer, IR_NONE, offset) */
#define IR_FIELDS(...) __VA_ARGS__
#define IR_BUILD(b, fields, ...) \
    ir_build(b, &(struct ir_instr){IR_FIELDS fields}, (const ir_ref[]){IR_NONE, __VA_ARGS__} + 1, \
            sizeof((const ir_ref[]){IR_NONE, __VA_ARGS__}) / sizeof(ir_ref) - 1)

/* Constants. Equal ones are one value. */
ir_ref ir_constant(struct ir_builder *b, ir_type type, const uint64_t *bits);
ir_ref ir_splat(struct ir_builder *b, ir_type type, uint64_t bits);
ir_ref ir_splat_float(struct ir_builder *b, ir_type type, double value);
ir_ref ir_undefined(struct ir_builder *b, ir_type type);

static inline ir_ref ir_u32(struct ir_builder *b, uint32_t value)
{
    return ir_splat(b, IR_I32, value);
}

static inline ir_ref ir_f32(struct ir_builder *b, float value)
{
    return ir_splat(b, IR_F32, float_to_bits(value));
}

/* Takes one lane for each component of the type, and bitcasts those of another scalar of the same size. */
ir_ref ir_compose(struct ir_builder *b, ir_type type, const ir_lane *lanes);
ir_ref ir_swizzle(struct ir_builder *b, ir_ref value, const uint8_t *components, unsigned int count);
/* `count` neighbouring components. */
ir_ref ir_slice(struct ir_builder *b, ir_ref value, unsigned int first, unsigned int count);
/* The components that the mask names, packed. */
ir_ref ir_pick(struct ir_builder *b, ir_ref value, unsigned int mask);
/* Repeats the first component. */
ir_ref ir_broadcast(struct ir_builder *b, ir_ref value, unsigned int count);
/* The width follows from the sizes. */
ir_ref ir_bitcast(struct ir_builder *b, enum ir_scalar scalar, ir_ref value);

/* Arithmetic, comparisons, `select`, `dot`, `mask` and the half conversions: the type follows from the operands. */
ir_ref ir_arithmetic(struct ir_builder *b, enum ir_op op, const ir_ref *operands, unsigned int count);
/* ftoi, ftou, itof, utof, ftof, itoi and utou. */
ir_ref ir_convert(struct ir_builder *b, enum ir_op op, enum ir_scalar scalar, ir_ref value);

static inline ir_ref ir_unary(struct ir_builder *b, enum ir_op op, ir_ref value)
{
    return ir_arithmetic(b, op, &value, 1);
}

static inline ir_ref ir_binary(struct ir_builder *b, enum ir_op op, ir_ref left, ir_ref right)
{
    return ir_arithmetic(b, op, (const ir_ref[]){left, right}, 2);
}

static inline ir_ref ir_ternary(struct ir_builder *b, enum ir_op op, ir_ref first, ir_ref second, ir_ref third)
{
    return ir_arithmetic(b, op, (const ir_ref[]){first, second, third}, 3);
}

static inline ir_ref ir_select(struct ir_builder *b, ir_ref condition, ir_ref if_true, ir_ref if_false)
{
    return ir_ternary(b, IR_OP_SELECT, condition, if_true, if_false);
}

/* The right operand is the same integer, or float, in every component. */
ir_ref ir_binary_integer(struct ir_builder *b, enum ir_op op, ir_ref left, uint64_t right);
ir_ref ir_binary_float(struct ir_builder *b, enum ir_op op, ir_ref left, double right);

/* These look the type up, and stores bitcast to it. `vertex` and `element` may be IR_NONE: see opcodes.def. */
ir_ref ir_load_element(struct ir_builder *b, enum ir_op op, uint32_t element, ir_ref vertex);
void ir_store_element(struct ir_builder *b, enum ir_op op, uint32_t element, unsigned int mask, ir_ref value);
ir_ref ir_load_builtin(struct ir_builder *b, enum ir_builtin builtin);
ir_ref ir_load_variable(struct ir_builder *b, uint32_t variable, ir_ref element);
void ir_store_variable(struct ir_builder *b, uint32_t variable, ir_ref element, unsigned int mask, ir_ref value);
ir_ref ir_descriptor(struct ir_builder *b, uint32_t resource, ir_ref index, bool non_uniform);

/* Regions. Each of these opens one, which ir_end() closes, and returns it. */
ir_ref ir_function(struct ir_builder *b, unsigned int flags);
ir_ref ir_block(struct ir_builder *b);
ir_ref ir_if(struct ir_builder *b, ir_ref condition, unsigned int flags);
ir_ref ir_loop(struct ir_builder *b, const ir_lane *first_values, unsigned int count, unsigned int flags);
ir_ref ir_switch(struct ir_builder *b, ir_ref selector, unsigned int flags); /* ir_case() must follow. */

/* These end the current arm. If its end can be reached, they first add an exit with no lanes (in a loop, a
 * continue). ir_end() adds a missing `else` or default case, with such an exit; so a region with results needs every
 * arm and every jump given. */
void ir_else(struct ir_builder *b);
void ir_case(struct ir_builder *b, const uint32_t *labels, unsigned int count, bool is_default);
void ir_end(struct ir_builder *b);

/* Straight after ir_loop(), and ir_end(): each call takes the next lanes. */
ir_ref ir_parameter(struct ir_builder *b, ir_ref loop, ir_type type);
ir_ref ir_result(struct ir_builder *b, ir_ref region, ir_type type);

/* Jumps to the end of any open region, or to the start of any open loop. They return the jump. */
ir_ref ir_exit(struct ir_builder *b, ir_ref region, const ir_lane *lanes, unsigned int count);
ir_ref ir_continue(struct ir_builder *b, ir_ref loop, const ir_lane *lanes, unsigned int count);
void ir_return(struct ir_builder *b);
void ir_unreachable(struct ir_builder *b);
/* Replaces the lanes of a jump or a loop, at any later time, with ones that could be used where it stands. Does
 * nothing to IR_NONE. */
void ir_set_lanes(struct ir_builder *b, ir_ref jump, const ir_lane *lanes, unsigned int count);

/* Any instruction, control flow included, through the functions above. A jump, a parameter and a result have their
 * region in `index`. */
ir_ref ir_build_any(struct ir_builder *b, const struct ir_instr *head, const uint32_t *operands, unsigned int count);

/* Rolling back forgets the instructions, constants, variables and regions made since the mark. The arm that was
 * current then must not have ended. Resources and signature elements stay. */
struct ir_mark
{
    uint32_t instr_count, variable_count, depth;
    bool reachable;
};

struct ir_mark ir_mark(const struct ir_builder *b);
void ir_rollback(struct ir_builder *b, const struct ir_mark *mark);
