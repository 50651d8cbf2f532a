/* The table of operations.def. */
#pragma once

#include "dxil/format.h"

enum dxil_operation
{
#define OP(number, name, class_name, signature, overloads, memory, model, stages) DXIL_OP_##name = (number),
#include "dxil/operations.def"
#undef OP
    DXIL_OPERATION_COUNT,
};

/* Every operation's function is `nounwind`. This tells its other attribute. */
enum dxil_memory_effect
{
    DXIL_EFFECT_WRITES, /* none */
    DXIL_EFFECT_READS, /* readonly */
    DXIL_EFFECT_PURE, /* readnone */
    DXIL_EFFECT_BARRIER, /* noduplicate */
};

/* A bit for each dxil_shader_kind. */
enum dxil_stages
{
    DXIL_STAGES_PIXEL = 1 << DXIL_PIXEL,
    DXIL_STAGES_VERTEX = 1 << DXIL_VERTEX,
    DXIL_STAGES_GEOMETRY = 1 << DXIL_GEOMETRY,
    DXIL_STAGES_HULL = 1 << DXIL_HULL,
    DXIL_STAGES_DOMAIN = 1 << DXIL_DOMAIN,
    DXIL_STAGES_MESH = 1 << DXIL_MESH,
    DXIL_STAGES_AMPLIFICATION = 1 << DXIL_AMPLIFICATION,
    DXIL_STAGES_TESSELLATION = DXIL_STAGES_HULL | DXIL_STAGES_DOMAIN,
    DXIL_STAGES_PRIMITIVES = DXIL_STAGES_TESSELLATION | DXIL_STAGES_GEOMETRY | DXIL_STAGES_PIXEL,
    DXIL_STAGES_VIEWS = DXIL_STAGES_PRIMITIVES | DXIL_STAGES_VERTEX | DXIL_STAGES_MESH,
    DXIL_STAGES_GROUPS = 1 << DXIL_COMPUTE | DXIL_STAGES_MESH | DXIL_STAGES_AMPLIFICATION,
    DXIL_STAGES_QUADS = DXIL_STAGES_GROUPS | DXIL_STAGES_PIXEL, /* Derivatives in a group need model 6.6. */
    DXIL_STAGES_ALL = DXIL_STAGES_VIEWS | DXIL_STAGES_GROUPS,
};

struct dxil_operation_info
{
    const char *name, *class_name, *signature, *overloads;
    uint8_t effect; /* A dxil_memory_effect. */
    uint8_t model;
    uint16_t stages;
};

/* Returns NULL for a number that the table lacks. */
const struct dxil_operation_info *dxil_operation_info(uint64_t number);
