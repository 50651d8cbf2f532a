/* What the SPIR-V writer's files share. Each `spirv_write_*` function takes the instructions of its file, and returns
 * the id of the value, or 0. */
#pragma once

#include "spirv/module.h"
#include "spirv/spirv.h"
#include "spirv/target.h"

/* Where a signature element lives. */
struct spirv_slot
{
    spirv_id variable; /* 0 if what is stored is dropped, and loads give 0. */
    SpvStorageClass storage;
    ir_type type; /* Of the variable, or of one vertex of it. */
    uint8_t first; /* The component, or the array member, at which the element starts. */
    bool declared;
    bool per_vertex;
    bool is_array; /* Of scalars, one for each component. */
    bool is_captured; /* By stream output. */
    uint32_t builtin; /* A SpvBuiltIn, or SPIRV_NO_BUILTIN. */
    const unsigned int *swizzle; /* Of a render target; may be NULL. */
    struct spirv_capture *captures;
};

#define SPIRV_NO_BUILTIN UINT32_MAX

/* A second variable that gets some components of an output, for stream output. */
struct spirv_capture
{
    struct spirv_capture *next;
    spirv_id variable;
    ir_type type;
    unsigned int first;
};

struct spirv_builtin_variable
{
    SpvBuiltIn builtin;
    SpvStorageClass storage;
    spirv_id variable;
};

enum spirv_descriptor_class
{
    SPIRV_SAMPLER,
    SPIRV_UNIFORM_BUFFER,
    SPIRV_STORAGE_BUFFER,
    SPIRV_SAMPLED_IMAGE,
    SPIRV_STORAGE_IMAGE,
    SPIRV_UNIFORM_TEXELS,
    SPIRV_STORAGE_TEXELS,
    SPIRV_ACCELERATION_STRUCTURE,
};

/* The variable for a binding, declared at its first use. */
struct spirv_descriptor
{
    spirv_id variable, type;
    enum spirv_descriptor_class class;
    const struct ir_binding *binding;
};

/* A raw or structured buffer is an array of one of these, or of several that alias. */
enum spirv_unit
{
    SPIRV_UNIT_WORD,
    SPIRV_UNIT_16_BITS,
    SPIRV_UNIT_64_BITS,
    SPIRV_UNIT_2_WORDS,
    SPIRV_UNIT_4_WORDS,
    SPIRV_UNIT_COUNT,
};

extern const ir_type spirv_unit_types[SPIRV_UNIT_COUNT];

struct spirv_resource
{
    struct spirv_descriptor main, counter;
    struct spirv_descriptor texels; /* The same storage buffer as a texel buffer. */
    struct spirv_descriptor *aliases; /* For each unit but the word; NULL until one is used. */
    spirv_id address_types[SPIRV_UNIT_COUNT]; /* Pointers to its block, if it is bound by address. */
};

struct spirv_region
{
    ir_ref ref;
    spirv_id merge, next_arm; /* The labels of a switch's arms are consecutive. */
    spirv_id header, continue_block, first_continued; /* Of a loop. The values that go round have consecutive ids. */
    VECTOR(spirv_id) incoming[2]; /* For each exit, and each continue: its block and then its values. */
};

struct spirv_writer
{
    struct spirv_module *m;
    const struct ir_program *program;
    const struct ir_code *code;
    const struct spirv_target *target;
    const struct spirv_link *link;
    const struct ir_resource_binding *bindings;

    spirv_id function, block; /* The block being written. */
    spirv_id *ids; /* For each instruction. A descriptor's is its index into the range. */
    VECTOR(struct spirv_region) regions;
    bool is_ordered; /* Whether the function is one critical section, for rasteriser-ordered views. */

    VECTOR(struct spirv_builtin_variable) builtins;
    struct spirv_slot *inputs, *outputs, *patch_constants;
    uint32_t next_free_location; /* For outputs that have no register of their own. */

    spirv_id *variables;
    struct spirv_resource *resources;
    struct spirv_descriptor *combined_samplers; /* Their type is the image's. */
    spirv_id *parameters;
    spirv_id push_constants, buffer_records, counter_address_type;
    uint32_t first_push_word;
    bool has_uav_barrier;
    uint32_t per_vertex_registers; /* A bit for each input of a pixel shader that is read at a vertex. */
    uint32_t payload; /* The variable that an amplification shader hands on. */
    spirv_id mesh_group_counts;
};

#define SPIRV_NO_PAYLOAD UINT32_MAX

#define SPIRV_MODE(w, ...) spirv_emit((w)->m, SPIRV_MODES, SpvOpExecutionMode, WORDS((w)->function, __VA_ARGS__))

/* writer.c */
spirv_id spirv_value_without_place(struct spirv_writer *w, ir_ref ref);
/* Leaves with an error that names what is missing, unless `present`. */
void spirv_need(const struct spirv_writer *w, bool present, const char *use, const char *feature);

static inline spirv_id spirv_value(struct spirv_writer *w, ir_ref ref)
{
    return w->ids[ref] ? w->ids[ref] : spirv_value_without_place(w, ref);
}

static inline ir_type spirv_type_of(const struct spirv_writer *w, ir_ref ref)
{
    return ir_at(w->code, ref)->type;
}

static inline bool spirv_is_constant(const struct spirv_writer *w, ir_ref ref, uint32_t *value)
{
    const struct ir_instr *instr = ir_at(w->code, ref);

    *value = instr->src[0];
    return instr->op == IR_OP_CONSTANT;
}

/* modes.c */
void spirv_write_entry_point(struct spirv_writer *w);
/* Whether the stage has derivatives. The second is for code that takes one. */
bool spirv_has_derivatives(const struct spirv_writer *w);
void spirv_require_derivatives(struct spirv_writer *w);

/* waves.c */
spirv_id spirv_write_wave(struct spirv_writer *w, const struct ir_instr *instr);
void spirv_require_waves(struct spirv_writer *w, SpvCapability capability);

/* ray_queries.c */
spirv_id spirv_write_ray_query(struct spirv_writer *w, const struct ir_instr *instr);

/* mesh.c */
uint32_t spirv_find_payload(const struct ir_program *program);
void spirv_require_mesh(struct spirv_writer *w);
void spirv_write_mesh_effect(struct spirv_writer *w, const struct ir_instr *instr);
/* Ends an amplification shader. */
void spirv_emit_tasks(struct spirv_writer *w);
void spirv_write_mesh_modes(struct spirv_writer *w);

/* arithmetic.c */
spirv_id spirv_write_arithmetic(struct spirv_writer *w, const struct ir_instr *instr);

/* edge_cases.c: each takes the SPIR-V opcode that does most of the work. */
spirv_id spirv_write_shift(struct spirv_writer *w, const struct ir_instr *instr, SpvOp op);
spirv_id spirv_write_division(struct spirv_writer *w, const struct ir_instr *instr, SpvOp op);
spirv_id spirv_write_signed_division(struct spirv_writer *w, const struct ir_instr *instr, SpvOp op);
spirv_id spirv_write_float_to_integer(struct spirv_writer *w, const struct ir_instr *instr, SpvOp op);
spirv_id spirv_write_bit_field(struct spirv_writer *w, const struct ir_instr *instr, SpvOp op);
spirv_id spirv_compose(struct spirv_writer *w, ir_type type, const ir_lane *lanes);

/* flow.c. It returns the last instruction that it took. */
ir_ref spirv_write_flow(struct spirv_writer *w, ir_ref ref);
void spirv_write_effect(struct spirv_writer *w, const struct ir_instr *instr);
void spirv_begin_block(struct spirv_writer *w, spirv_id label);
/* Begins a block that runs if the condition holds, and returns the label that follows it. */
spirv_id spirv_begin_guard(struct spirv_writer *w, spirv_id condition);

/* builtins.c. A length of 0 is no array. */
spirv_id spirv_builtin_variable(struct spirv_writer *w, SpvBuiltIn builtin, SpvStorageClass storage, ir_type type,
        uint32_t length, uint32_t vertex_count);
spirv_id spirv_load_input_builtin(struct spirv_writer *w, SpvBuiltIn builtin, ir_type type);
spirv_id spirv_write_builtin(struct spirv_writer *w, const struct ir_instr *instr);
void spirv_require_barycentrics(struct spirv_writer *w);
/* Writes what the rasteriser needs and the shader lacks. */
void spirv_write_default_outputs(struct spirv_writer *w);

/* varyings.c */
void spirv_declare_varyings(struct spirv_writer *w);
struct spirv_slot *spirv_slot(struct spirv_writer *w, const struct ir_signature *signature, uint32_t index);
void spirv_decorate_stream(struct spirv_writer *w, spirv_id variable, uint32_t stream);
void spirv_require_streams(struct spirv_writer *w);

/* varying_access.c */
spirv_id spirv_write_varying_access(struct spirv_writer *w, const struct ir_instr *instr);

/* view_locations.c */
bool spirv_scales_position(const struct spirv_writer *w, uint32_t builtin);
/* What is stored in a component of an output, given what the shader writes there. */
spirv_id spirv_place_component(struct spirv_writer *w, uint32_t builtin, unsigned int component, spirv_id value);
/* For a shader that lacks those outputs. The primitive is that of a mesh shader, and otherwise 0. */
void spirv_write_default_view_location(struct spirv_writer *w, spirv_id primitive);

/* feedback.c */
void spirv_declare_feedback(struct spirv_writer *w);

/* parameters.c */
spirv_id spirv_write_parameter(struct spirv_writer *w, const struct ir_instr *instr);

/* variables.c */
spirv_id spirv_write_variable_access(struct spirv_writer *w, const struct ir_instr *instr);
spirv_id spirv_variable_id(struct spirv_writer *w, uint32_t index);
/* The index of the unit of `size` bytes at `element` * `stride` + `offset`, in bytes. The element may be IR_NONE. */
spirv_id spirv_unit_index(
        struct spirv_writer *w, ir_ref element, uint32_t stride, ir_ref offset, uint32_t size, bool must_not_wrap);
/* Takes an atomic's last two operands. The pointer is to a `scalar`. */
spirv_id spirv_atomic(
        struct spirv_writer *w, const struct ir_instr *instr, spirv_id pointer, enum ir_scalar scalar, SpvScope scope);

/* descriptors.c */
enum spirv_descriptor_class spirv_descriptor_class(
        const struct spirv_target *target, const struct ir_resource *resource, const struct ir_binding *binding);
void spirv_decorate_binding(struct spirv_writer *w, spirv_id variable, uint32_t set, uint32_t binding);
void spirv_decorate_access(struct spirv_writer *w, spirv_id id, bool is_member, const struct ir_resource *resource);
/* The binding of a descriptor's resource, or of its counter. It is an error if there is none. */
const struct ir_binding *spirv_binding(struct spirv_writer *w, ir_ref descriptor, bool of_counter);
const struct spirv_descriptor *spirv_descriptor(struct spirv_writer *w, ir_ref descriptor, bool of_counter);
spirv_id spirv_descriptor_index(struct spirv_writer *w, ir_ref descriptor, const struct ir_binding *binding);
/* A pointer to the descriptor, or with `indices` into its block. */
spirv_id spirv_descriptor_pointer(struct spirv_writer *w, ir_ref descriptor, bool of_counter, spirv_id type,
        const spirv_id *indices, unsigned int count);
/* A pointer to one unit of a storage buffer. */
spirv_id spirv_unit_pointer(struct spirv_writer *w, ir_ref descriptor, enum spirv_unit unit, spirv_id index);
/* The block of a storage buffer, and its storage class. SPIR-V 1.4 has only the newer form. */
spirv_id spirv_storage_block(struct spirv_module *m, ir_type element);
SpvStorageClass spirv_storage_class(const struct spirv_module *m, enum spirv_descriptor_class class);
spirv_id spirv_load_descriptor(struct spirv_writer *w, ir_ref descriptor);
/* For a storage buffer in a heap. */
spirv_id spirv_load_as_texels(struct spirv_writer *w, ir_ref descriptor);
spirv_id spirv_mark_non_uniform(struct spirv_writer *w, ir_ref descriptor, spirv_id id);
spirv_id spirv_load_push_constant(struct spirv_writer *w, uint32_t word);
spirv_id spirv_image_type(struct spirv_writer *w, const struct ir_resource *resource, bool compares);
/* The scalar of a resource's texels in SPIR-V, which may be SPIRV_SIGNED. */
enum ir_scalar spirv_texel_scalar(const struct ir_resource *resource);

/* buffers.c */
spirv_id spirv_last_record_index(struct spirv_writer *w);
spirv_id spirv_write_buffer_access(struct spirv_writer *w, const struct ir_instr *instr);

/* images.c */
spirv_id spirv_write_image_access(struct spirv_writer *w, const struct ir_instr *instr);
spirv_id spirv_load_image(struct spirv_writer *w, ir_ref descriptor);
/* A read's status has the id after its value's. This gives a value such a neighbour. */
spirv_id spirv_attach_status(struct spirv_writer *w, ir_type type, spirv_id value, spirv_id status);
/* Runs a read of an image, or its sparse form if the instruction wants a status. That is 1 if all is mapped, and
 * otherwise 0. "status" holds that of the instruction's earlier reads, or no id. */
spirv_id spirv_read_image(struct spirv_writer *w, const struct ir_instr *instr, SpvOp op, ir_type type,
        const uint32_t *words, size_t count, spirv_id *status);
