/* A SPIR-V module being written: its sections, and types and constants that are declared once. */
#pragma once

#include "ir/context.h"
#include "ir/type.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

typedef uint32_t spirv_id;

#define SPIRV_1_0 0x10000
#define SPIRV_1_3 0x10300
#define SPIRV_1_4 0x10400

/* In the order of the file. */
enum spirv_section
{
    SPIRV_CAPABILITIES,
    SPIRV_EXTENSIONS,
    SPIRV_PREAMBLE, /* Imports, the memory model and the entry point. */
    SPIRV_MODES,
    SPIRV_NAMES,
    SPIRV_DECORATIONS,
    SPIRV_GLOBALS,
    SPIRV_CODE,
    SPIRV_SECTION_COUNT,
};

/* A scalar beside the IR's, for the few places where SPIR-V cares about an integer's sign. */
#define SPIRV_SIGNED IR_SCALAR_COUNT

/* A type or constant, by its place among the globals. The hash is 0 only in a free slot. */
struct spirv_declaration
{
    uint32_t hash, offset;
};

struct spirv_module
{
    struct shader_context *context;
    struct arena *arena;
    VECTOR(uint32_t) sections[SPIRV_SECTION_COUNT];
    spirv_id next_id;
    spirv_id glsl; /* The import of GLSL.std.450. */
    uint32_t version;
    bool strips_names;
    VECTOR(spirv_id) interface; /* The inputs and outputs; from version 1.4 on, every variable. */

    struct spirv_declaration *declarations; /* A hash table, at most half full. */
    uint32_t declaration_count, declaration_capacity;
    spirv_id types[64], small_constants[32];
    VECTOR(SpvCapability) capabilities;
    VECTOR(const char *) extensions;
};

/* Turns arguments into an array of words and its length. */
#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)

void spirv_module_init(struct spirv_module *m, struct shader_context *context);
/* The result is in the arena. */
struct vkd3d_shader_code spirv_module_finish(struct spirv_module *m);

static inline spirv_id spirv_new_id(struct spirv_module *m)
{
    return m->next_id++;
}

#define SPIRV_WORD_COUNT_LIMIT 0xffff

void spirv_make_room(struct spirv_module *m, enum spirv_section section, size_t count);

/* Starts an instruction, and returns where its `count` operands go. Fill them before anything else is written. */
static inline uint32_t *spirv_reserve(struct spirv_module *m, enum spirv_section section, SpvOp op, size_t count)
{
    uint32_t *words;

    if (UNLIKELY(
                count >= SPIRV_WORD_COUNT_LIMIT || count >= m->sections[section].capacity - m->sections[section].count))
        spirv_make_room(m, section, count);
    words = m->sections[section].items + m->sections[section].count;
    m->sections[section].count += count + 1;
    words[0] = (count + 1) << SpvWordCountShift | op;
    return words + 1;
}

/* Operands are few, so a loop beats a call. */
static inline uint32_t *spirv_copy_words(uint32_t *to, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; ++i)
        to[i] = words[i];
    return to + count;
}

static inline void spirv_emit(
        struct spirv_module *m, enum spirv_section section, SpvOp op, const uint32_t *words, size_t count)
{
    spirv_copy_words(spirv_reserve(m, section, op, count), words, count);
}

/* An instruction with a string between two lists of words. */
void spirv_emit_string(struct spirv_module *m, enum spirv_section section, SpvOp op, const uint32_t *before,
        size_t before_count, const char *string, const uint32_t *after, size_t after_count);

/* Code with a result, which is returned. */
static inline spirv_id spirv_op(struct spirv_module *m, SpvOp op, spirv_id type, const uint32_t *words, size_t count)
{
    uint32_t *to = spirv_reserve(m, SPIRV_CODE, op, count + 2);
    spirv_id id = spirv_new_id(m);

    to[0] = type;
    to[1] = id;
    spirv_copy_words(to + 2, words, count);
    return id;
}

#define SPIRV_OP(m, op, type, ...) spirv_op(m, op, type, WORDS(__VA_ARGS__))
#define SPIRV_GLSL(m, op, type, ...) SPIRV_OP(m, SpvOpExtInst, type, (m)->glsl, op, __VA_ARGS__)
/* Code without. */
#define SPIRV_DO(m, op, ...) spirv_emit(m, SPIRV_CODE, op, WORDS(__VA_ARGS__))
#define SPIRV_DECORATE(m, ...) spirv_emit(m, SPIRV_DECORATIONS, SpvOpDecorate, WORDS(__VA_ARGS__))
#define SPIRV_DECORATE_MEMBER(m, ...) spirv_emit(m, SPIRV_DECORATIONS, SpvOpMemberDecorate, WORDS(__VA_ARGS__))

/* The extension may be NULL. */
void spirv_require(struct spirv_module *m, SpvCapability capability, const char *extension);
void spirv_require_extension(struct spirv_module *m, const char *extension);
bool spirv_requires(const struct spirv_module *m, SpvCapability capability);
/* The name may be NULL. */
void spirv_name(struct spirv_module *m, spirv_id id, const char *name);

/* A type (with `type` 0) or a constant. Equal ones are one. */
spirv_id spirv_declare(struct spirv_module *m, SpvOp op, spirv_id type, const uint32_t *words, size_t count);
#define SPIRV_TYPE(m, op, ...) spirv_declare(m, op, 0, WORDS(__VA_ARGS__))
/* The same, but always a new one, which can be decorated. */
spirv_id spirv_declare_new(struct spirv_module *m, SpvOp op, spirv_id type, const uint32_t *words, size_t count);

spirv_id spirv_declare_type(struct spirv_module *m, ir_type type);

static inline spirv_id spirv_type(struct spirv_module *m, ir_type type)
{
    spirv_id id = m->types[type & 0x3f];

    return LIKELY(id) ? id : spirv_declare_type(m, type & 0x3f);
}

spirv_id spirv_pointer_type(struct spirv_module *m, SpvStorageClass storage, spirv_id type);
/* The length may be UINT32_MAX, for a runtime array. */
spirv_id spirv_array_type(struct spirv_module *m, spirv_id element, uint32_t length);
/* A block with one member, an array with no padding. */
spirv_id spirv_block_type(
        struct spirv_module *m, SpvDecoration kind, ir_type element, uint32_t length, uint32_t offset);

/* One value's bits for each component. */
spirv_id spirv_constant(struct spirv_module *m, ir_type type, const uint64_t *bits);
spirv_id spirv_splat(struct spirv_module *m, ir_type type, uint64_t bits);
spirv_id spirv_splat_float(struct spirv_module *m, ir_type type, double value);
spirv_id spirv_u32(struct spirv_module *m, uint32_t value);
spirv_id spirv_undefined(struct spirv_module *m, ir_type type);

/* The initialiser may be 0. */
spirv_id spirv_variable(struct spirv_module *m, SpvStorageClass storage, spirv_id type, spirv_id initialiser);

/* Small pieces of code. Each does nothing where it can. */
spirv_id spirv_cast(struct spirv_module *m, enum ir_scalar scalar, ir_type type, spirv_id value);
spirv_id spirv_extract(struct spirv_module *m, ir_type type, spirv_id value, unsigned int component);
spirv_id spirv_construct(struct spirv_module *m, ir_type type, const spirv_id *components);
spirv_id spirv_add(struct spirv_module *m, spirv_id value, uint32_t addend);
