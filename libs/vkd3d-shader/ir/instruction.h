/* Instructions, and the array that holds them. docs/ir.md describes the IR; opcodes.def lists the opcodes. */
#pragma once

#include "ir/type.h"
#include "vkd3d-common/vector.h"

/* An instruction's place in its array, and the name of its value. */
typedef uint32_t ir_ref;
#define IR_NONE 0u

/* One component of a value. An exit may give a lane to a result of another scalar of the same size, and the bits
 * carry over; so a reader needs no instruction at an exit, and can fill in its lanes later. */
typedef uint32_t ir_lane;
#define IR_LANE(value, component) ((ir_lane)((value) << 2 | (component)))
#define IR_LANE_VALUE(lane) ((ir_ref)(lane) >> 2)
#define IR_LANE_COMPONENT(lane) ((lane)&3u)

#define IR_INSTRUCTION_LIMIT (1u << 24)
#define IR_OPERAND_LIMIT 65535u
#define IR_DEPTH_LIMIT 1000u

enum ir_op
{
#define OP(name, text, result, operands, properties) IR_OP_##name,
#include "ir/opcodes.def"
#undef OP
    IR_OP_COUNT
};

enum ir_op_property
{
    IR_PURE = 1 << 0, /* Equal instructions give equal values, so they are shared. */
    IR_EFFECT = 1 << 1, /* Stays even if nothing uses it. */
    IR_EACH = 1 << 2,
    IR_COMMUTES = 1 << 3, /* In its first two operands. */
    IR_LANES = 1 << 4,
    IR_LITERALS = 1 << 5, /* The operands are numbers. */
    IR_REGION = 1 << 6,
    IR_ARM = 1 << 7,
    IR_JUMP = 1 << 8,
    /* What `index` names. */
    IR_NAMES_INPUT = 1 << 9,
    IR_NAMES_OUTPUT = 1 << 10,
    IR_NAMES_PATCH = 1 << 11,
    IR_NAMES_VARIABLE = 1 << 12,
    IR_WAVE = 1 << 13, /* Its value depends on which lanes run it. */
};

struct ir_op_info
{
    const char *text;
    const char *operands;
    uint16_t properties;
    char result;
};

extern const struct ir_op_info ir_ops[IR_OP_COUNT];

enum ir_flag
{
    IR_PRECISE = 1 << 0, /* Forbids contraction and reordering. */
    IR_NON_UNIFORM = 1 << 1, /* On a descriptor. */
    IR_WITH_STATUS = 1 << 2, /* On a read whose residency status is wanted. */
    IR_FLATTEN = 1 << 3, /* On a region: [flatten] or [unroll]. */
    IR_KEEP_BRANCH = 1 << 4, /* On a region: [branch] or [loop]. */
    IR_PATCH_FUNCTION = 1 << 5, /* On a hull shader's patch constant function, which comes last. */
};

/* A load has the first four operands, a gather the first six. */
enum ir_image_operand
{
    IR_IMAGE,
    IR_IMAGE_COORDINATE,
    IR_IMAGE_OFFSET, /* As many components as ir_dimension_count(). Constant, except in a gather. */
    IR_IMAGE_LEVEL,
    IR_IMAGE_SAMPLER,
    IR_IMAGE_REFERENCE,
    IR_IMAGE_BIAS,
    IR_IMAGE_DDX,
    IR_IMAGE_DDY,
    IR_IMAGE_MIN_LOD,
    IR_IMAGE_OPERAND_COUNT,
};

enum ir_derivative
{
    IR_DERIVATIVE_ANY,
    IR_DERIVATIVE_COARSE,
    IR_DERIVATIVE_FINE,
};

/* An atomic gives the old value. */
enum ir_atomic
{
    IR_ATOMIC_ADD,
    IR_ATOMIC_AND,
    IR_ATOMIC_OR,
    IR_ATOMIC_XOR,
    IR_ATOMIC_IMIN,
    IR_ATOMIC_IMAX,
    IR_ATOMIC_UMIN,
    IR_ATOMIC_UMAX,
    IR_ATOMIC_EXCHANGE,
    IR_ATOMIC_COMPARE_EXCHANGE,
    IR_ATOMIC_COUNT,
};

/* The first four are for floats and integers. */
enum ir_reduction
{
    IR_REDUCE_SUM,
    IR_REDUCE_PRODUCT,
    IR_REDUCE_MIN,
    IR_REDUCE_MAX,
    IR_REDUCE_UMIN,
    IR_REDUCE_UMAX,
    IR_REDUCE_AND,
    IR_REDUCE_OR,
    IR_REDUCE_XOR,
    IR_REDUCE_COUNT,
};

/* ray_get's imm is one of these, with IR_RAY_COMMITTED for the committed hit instead of the candidate. */
enum ir_ray_property
{
    IR_RAY_FLAGS, /* i32, like the next six */
    IR_RAY_HIT_KIND, /* Direct3D's COMMITTED_STATUS or CANDIDATE_TYPE. */
    IR_RAY_INSTANCE_INDEX,
    IR_RAY_INSTANCE_ID,
    IR_RAY_HIT_GROUP_OFFSET,
    IR_RAY_GEOMETRY_INDEX,
    IR_RAY_PRIMITIVE_INDEX,
    IR_RAY_IS_NOT_OPAQUE, /* bool, like the next */
    IR_RAY_IS_FRONT_FACE,
    IR_RAY_MIN_DISTANCE, /* f32, like the next */
    IR_RAY_DISTANCE,
    IR_RAY_BARYCENTRICS, /* f32x2 */
    IR_RAY_WORLD_ORIGIN, /* f32x3, like the rest */
    IR_RAY_WORLD_DIRECTION,
    IR_RAY_OBJECT_ORIGIN,
    IR_RAY_OBJECT_DIRECTION,
    IR_RAY_OBJECT_TO_WORLD, /* These two are followed by their other three columns. */
    IR_RAY_WORLD_TO_OBJECT = IR_RAY_OBJECT_TO_WORLD + 4,
    IR_RAY_PROPERTY_COUNT = IR_RAY_WORLD_TO_OBJECT + 4,
    IR_RAY_COMMITTED = 0x100,
};

/* The same bits as in TPF's sync. */
enum ir_barrier_flags
{
    IR_BARRIER_THREADS = 1 << 0,
    IR_BARRIER_SHARED = 1 << 1,
    IR_BARRIER_GROUP_UAV = 1 << 2,
    IR_BARRIER_GLOBAL_UAV = 1 << 3,
};

/* System values that no signature holds. ir_builtin_type() gives their types. */
enum ir_builtin
{
    IR_BUILTIN_THREAD_ID, /* i32x3, like the next two */
    IR_BUILTIN_GROUP_ID,
    IR_BUILTIN_THREAD_IN_GROUP,
    IR_BUILTIN_INDEX_IN_GROUP,
    IR_BUILTIN_PRIMITIVE_ID, /* In hull, domain and geometry shaders. */
    IR_BUILTIN_GEOMETRY_INSTANCE,
    IR_BUILTIN_CONTROL_POINT_ID,
    IR_BUILTIN_DOMAIN_LOCATION, /* f32x3 */
    IR_BUILTIN_COVERAGE,
    IR_BUILTIN_INNER_COVERAGE, /* 1 or 0 */
    IR_BUILTIN_POINT_COORDINATE, /* f32x2 */
    IR_BUILTIN_VIEW_ID,
    IR_BUILTIN_LANE_INDEX,
    IR_BUILTIN_LANE_COUNT,
    IR_BUILTIN_START_VERTEX,
    IR_BUILTIN_START_INSTANCE,
    IR_BUILTIN_COUNT,
};

#define IR_INLINE_OPERANDS 4

struct ir_instr
{
    uint8_t op;
    ir_type type;
    uint8_t flags;
    uint8_t live; /* Components that may be used; ir_remove_dead_code() narrows it. */
    uint16_t count; /* Of operands. */
    uint16_t depth; /* Regions around it. `else`, `case` and `end` stand outside theirs. */
    uint32_t index, imm;
    /* With more than four operands, src[0] is where they start in the side array: use ir_operands(). A constant's
     * operands are its words: one for each component, or two, the low one first. */
    uint32_t src[IR_INLINE_OPERANDS];
};

/* The instructions from "first" on, up to the next such entry, come from this place in the source. */
struct ir_origin
{
    ir_ref first;
    const struct source_location *location;
};

struct ir_code
{
    VECTOR(struct ir_instr) instrs; /* The first is a placeholder, so that IR_NONE names nothing. */
    VECTOR(uint32_t) operands;
    VECTOR(struct ir_origin) origins; /* In order. Of the passes, only the removal of dead code keeps them. */
    uint64_t ops[(IR_OP_COUNT + 63) / 64]; /* The opcodes that may occur. */
};

/* The address holds until the next instruction is built. */
static inline struct ir_instr *ir_at(const struct ir_code *code, ir_ref ref)
{
    return &code->instrs.items[ref];
}

static inline const uint32_t *ir_operands(const struct ir_code *code, const struct ir_instr *instr)
{
    return instr->count > IR_INLINE_OPERANDS ? &code->operands.items[instr->src[0]] : instr->src;
}

static inline bool ir_op_is(enum ir_op op, unsigned int properties)
{
    return ir_ops[op].properties & properties;
}

static inline bool ir_code_has(const struct ir_code *code, enum ir_op op)
{
    return code->ops[op / 64] >> op % 64 & 1;
}

static inline bool ir_has_no_place(const struct ir_instr *instr)
{
    return instr->op == IR_OP_CONSTANT || instr->op == IR_OP_UNDEFINED;
}

/* Whether the instruction's operands name values or lanes, and not numbers. */
static inline bool ir_uses_values(const struct ir_instr *instr)
{
    return instr->op != IR_OP_CONSTANT && instr->op != IR_OP_CASE;
}

/* The bits of one component of a constant. True is 1. */
static inline uint64_t ir_constant_bits(
        const struct ir_code *code, const struct ir_instr *constant, unsigned int component)
{
    const uint32_t *words = ir_operands(code, constant);

    if (ir_bit_width(constant->type) == 64)
        return words[2 * component] | (uint64_t)words[2 * component + 1] << 32;
    return words[component];
}

/* The lane that made a lane's bits: it sees through composes, and bitcasts that keep the size of a component. */
static inline ir_lane ir_lane_origin(const struct ir_code *code, ir_lane lane)
{
    for (;;)
    {
        const struct ir_instr *instr = ir_at(code, IR_LANE_VALUE(lane));

        if (instr->op == IR_OP_COMPOSE)
            lane = instr->src[IR_LANE_COMPONENT(lane)];
        else if (instr->op == IR_OP_BITCAST && ir_width(instr->type) == ir_width(ir_at(code, instr->src[0])->type))
            lane = IR_LANE(instr->src[0], IR_LANE_COMPONENT(lane));
        else
            return lane;
    }
}

/* Whether a lane is constant, and if so its bits. */
bool ir_lane_constant(const struct ir_code *code, ir_lane lane, uint64_t *bits);

/* Whether a value is a constant with these bits in every component. */
bool ir_is_splat(const struct ir_code *code, ir_ref value, uint64_t bits);

/* How many operands the opcode takes, absent ones included. */
unsigned int ir_operand_count(enum ir_op op);

/* Whether the first operand is the descriptor of what the instruction accesses. */
static inline bool ir_accesses_resource(const struct ir_code *code, const struct ir_instr *instr)
{
    return instr->op >= IR_OP_LOAD_CONSTANT && instr->op <= IR_OP_SAMPLE_POSITION && ir_operands(code, instr)[0];
}

/* From a region, an `else` or a `case` to the region's next `else`, `case` or `end`. */
ir_ref ir_next_arm(const struct ir_code *code, ir_ref arm);

/* How many `parameter`s follow a loop, or `result`s an `end`. */
unsigned int ir_count_following(const struct ir_code *code, ir_ref ref, enum ir_op op);

ir_type ir_builtin_type(enum ir_builtin builtin);
