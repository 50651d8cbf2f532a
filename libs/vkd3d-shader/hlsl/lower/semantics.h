/* Semantics: which names are system values where. */
#pragma once

#include "hlsl/lower/interface.h"

enum system_value_trait
{
    IS_BUILTIN = 1 << 0,
    IS_IGNORED = 1 << 1, /* Allowed, and always 0. */
    IS_INTEGER = 1 << 2,
    IS_INDEXED = 1 << 3, /* Its semantic index may be more than 0. */
    HAS_NO_REGISTER = 1 << 4,
    STARTS_REGISTER = 1 << 5,
    TRAILS = 1 << 6,
    IS_GENERATED = 1 << 7,
    IS_DISTANCE = 1 << 8,
    IS_TESS_FACTOR = 1 << 9, /* Its value depends on the domain. */
    IS_GEOMETRY_PRIMITIVE = 1 << 10, /* A built-in that the signature lists too. */
    IS_FXC_ONLY = 1 << 11,
    IS_UNPACKED_IN_DXIL = 1 << 12, /* There it has no register. */
    IS_ORDINARY_ELSEWHERE = 1 << 13, /* DXIL lets a vertex shader's input or a patch constant have its name. */
};

struct system_value
{
    const char *name;
    uint16_t crossings;
    uint32_t value; /* A vkd3d_shader_sysval_semantic or an ir_builtin. */
    uint8_t max_components;
    uint8_t model;
    uint16_t traits;
};

/* The name that a semantic stands for: itself, unless it is one of Direct3D 9's. */
const char *semantic_name(const struct lowering *l, enum crossing crossing, const struct hlsl_semantic *semantic);
/* A name that is no system value has a row too. NULL if the name is not allowed there. */
const struct system_value *find_system_value(const struct lowering *l, enum crossing crossing, const char *name);
