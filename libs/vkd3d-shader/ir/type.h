/* The type of a value: a scalar, one to four components, and a minimum precision, in one byte. */
#pragma once

#include "vkd3d-common/base.h"

typedef uint8_t ir_type;

/* A scalar is also the type of one component at full precision. Integers have no sign: opcodes do. */
enum ir_scalar
{
    IR_VOID,
    IR_BOOL,
    IR_I32,
    IR_I64,
    IR_F32,
    IR_F64,
    IR_I16,
    IR_F16,
    IR_HANDLE, /* What `descriptor` gives. It cannot be composed, selected or carried by an exit. */
    IR_SCALAR_COUNT,
};

/* A hint that fewer bits would do. Type rules ignore it. */
enum ir_precision
{
    IR_PRECISION_FULL,
    IR_PRECISION_16, /* min16float, min16uint */
    IR_PRECISION_16_SIGNED, /* min16int */
    IR_PRECISION_10, /* min10float */
};

#define IR_VECTOR(scalar, count) ((ir_type)((scalar) | ((count)-1) << 4))

static inline enum ir_scalar ir_scalar_of(ir_type type)
{
    return type & 0xf;
}

static inline unsigned int ir_width(ir_type type)
{
    return (type >> 4 & 3) + 1;
}

static inline unsigned int ir_full_mask(ir_type type)
{
    return (1u << ir_width(type)) - 1;
}

static inline enum ir_precision ir_precision_of(ir_type type)
{
    return type >> 6;
}

static inline ir_type ir_with_scalar(ir_type type, enum ir_scalar scalar)
{
    return (type & 0x30) | scalar;
}

static inline ir_type ir_with_width(ir_type type, unsigned int width)
{
    return (type & ~0x30) | (width - 1) << 4;
}

static inline ir_type ir_with_precision(ir_type type, enum ir_precision precision)
{
    return (type & 0x3f) | precision << 6;
}

static inline bool ir_same_type(ir_type a, ir_type b)
{
    return !((a ^ b) & 0x3f);
}

static inline bool ir_is_float(ir_type type)
{
    return ir_scalar_of(type) == IR_F32 || ir_scalar_of(type) == IR_F64 || ir_scalar_of(type) == IR_F16;
}

static inline bool ir_is_integer(ir_type type)
{
    return ir_scalar_of(type) == IR_I32 || ir_scalar_of(type) == IR_I64 || ir_scalar_of(type) == IR_I16;
}

/* Of one component. */
static inline unsigned int ir_bit_width(ir_type type)
{
    static const uint8_t bits[16] = {
            [IR_BOOL] = 1, [IR_I32] = 32, [IR_I64] = 64, [IR_F32] = 32, [IR_F64] = 64, [IR_I16] = 16, [IR_F16] = 16};

    return bits[ir_scalar_of(type)];
}

/* One component with every bit set. */
static inline uint64_t ir_all_ones(ir_type type)
{
    return ir_bit_width(type) == 64 ? UINT64_MAX : ((uint64_t)1 << ir_bit_width(type)) - 1;
}

/* The bits of the nearest number that a float type has. */
uint64_t ir_float_bits(ir_type type, double value);
