/* What the files of the DXIL reader share. DXIL is in SSA form and scalar, so most instructions become one of the IR,
 * and each value one lane. */
#pragma once

#include "dxil/operations.h"
#include "dxil/reader/graph.h"
#include "ir/builder.h"
#include "vkd3d-common/hash_map.h"

#define MEMBER_LIMIT 8 /* Of a structure or a vector that is a value. */

/* A number is a lane. A pointer is a place in some memory, and a handle a place in a range of resources; which memory
 * or range must be known here. A structure or a vector is a lane for each member. */
struct value
{
    ir_lane lane;
    uint32_t object; /* One more than an index into `memories`; a HANDLE_OF_*; or the first index into `members`. */
    uint32_t first_spill; /* The variables that carry it out of a loop. */
    uint8_t used_members;
    bool is_defined, escapes, is_non_uniform;
};

/* A copy of a value, as it can be used at one place. */
struct parts
{
    ir_lane lanes[MEMBER_LIMIT];
    uint32_t count;
    uint32_t object; /* Of a pointer or a handle; 0 if it is undefined. */
    bool is_non_uniform;
};

/* An element in metadata has rows, each of which is an element of the IR's signature. */
struct element_rows
{
    uint32_t first, count;
    bool is_signed;
};

enum element_list
{
    ELEMENTS_INPUT,
    ELEMENTS_OUTPUT,
    ELEMENTS_PATCH, /* Or a mesh's primitives. */
    ELEMENT_LIST_COUNT,
};

/* Stores of single components to one element, which are joined. */
struct pending_store
{
    enum ir_op op;
    uint32_t element, mask;
    ir_ref vertex;
    ir_lane lanes[4];
};

/* What a handle is to, before its annotation has said what a heap holds. */
enum
{
    HANDLE_OF_RESOURCE_HEAP = 1,
    HANDLE_OF_SAMPLER_HEAP,
    HANDLE_OF_FIRST_RESOURCE,
};

/* A variable of the IR, as pointers see it. */
struct memory
{
    uint32_t variable;
    uint32_t granule; /* The bytes that a pointer's offset counts in. */
    bool is_words; /* It holds structures, as 32-bit words. Otherwise it has an element for each number. */
};

struct dxil_reader
{
    struct bitcode_module *module;
    struct arena *arena;
    struct ir_program *program;
    struct ir_builder builder;
    bool has_16_bit_types;
    uint8_t scalars[128]; /* The ir_scalar for a type's letter, or IR_VOID. */

    VECTOR(struct element_rows) elements[ELEMENT_LIST_COUNT];
    struct
    {
        uint32_t first, count;
    } ranges[DXIL_CLASS_COUNT]; /* In the program's resources. */
    struct hash_map bindings, heap_resources;
    uint16_t *callees; /* For each function, one more than the operation that it was last found to fit. */
    struct type_layout *layouts; /* For each type up to `layout_count`. */
    uint32_t layout_count;
    uint64_t initialiser_allowance;

    /* The function being read. */
    struct graph graph;
    uint32_t node;
    struct value *values;
    VECTOR(ir_lane) members;
    VECTOR(struct memory) memories;
    uint32_t payload; /* One more than an index into `memories`, or 0. */
    struct pending_store store;

    /* The instruction being read. */
    const struct bitcode_instruction *instruction;
    const struct dxil_operation_info *operation;
    unsigned int expression_depth;
    const uint32_t *arguments; /* Those after the operation's number. */
};

#define reader_invalid(reader, ...) bitcode_invalid(&(reader)->module->stream, __VA_ARGS__)
#define reader_unsupported(reader, ...) \
    bitcode_fail(&(reader)->module->stream, VKD3D_ERROR_NOT_IMPLEMENTED, __VA_ARGS__)

/* reader.c */

/* Starts a reader, and reads all of a program but its code. Returns the entry point's metadata. */
const struct bitcode_node *dxil_read_declarations(struct dxil_reader *reader, struct bitcode_module *module);

/* values.c */

static inline char reader_letter(const struct dxil_reader *reader, uint32_t value)
{
    return bitcode_type_of(reader->module, value)->letter;
}

static inline bool is_float_letter(char letter)
{
    return letter == 'f' || letter == 'h' || letter == 'd';
}

/* The bits that DXIL gives a number, which its scalar may exceed. */
unsigned int letter_width(char letter);

void reader_begin_values(struct dxil_reader *reader);
/* Gives the scalar of each lane that a value of that type has, and returns how many. */
unsigned int reader_part_scalars(struct dxil_reader *reader, uint32_t type_index, uint8_t *scalars);
/* Requires the value to have the type. */
void reader_expect_type(struct dxil_reader *reader, uint32_t value, uint32_t type);
void reader_expect_letter(struct dxil_reader *reader, uint32_t value, char letter);
/* A message about the instruction being read. */
_Noreturn void reader_refuse_type(struct dxil_reader *reader, uint32_t type);

struct parts reader_parts(struct dxil_reader *reader, uint32_t index);
/* These three take a number. */
ir_lane reader_lane(struct dxil_reader *reader, uint32_t index);
ir_ref reader_number(struct dxil_reader *reader, uint32_t index);
/* An integer that is held in more bits than it has may have anything above them; this gives it extended. */
ir_ref reader_extended(struct dxil_reader *reader, uint32_t value, bool is_signed);
/* Any number as another scalar of its kind. */
ir_ref reader_resized(struct dxil_reader *reader, uint32_t value, enum ir_scalar scalar, bool is_signed);
ir_ref reader_resize(struct dxil_reader *reader, ir_ref value, enum ir_scalar scalar, bool is_signed);
ir_ref reader_from_lane(struct dxil_reader *reader, ir_lane lane);
/* Converts a lane that goes to or from storage, if the sizes differ. */
ir_lane reader_adapt_lane(struct dxil_reader *reader, ir_lane lane, enum ir_scalar scalar, bool is_signed);
/* Requires a constant. */
uint32_t reader_constant(struct dxil_reader *reader, uint32_t index, const char *what, uint32_t limit);

static inline bool reader_is_undefined(const struct dxil_reader *reader, uint32_t value)
{
    return reader->module->values.items[value].kind == BITCODE_VALUE_UNDEFINED;
}

void reader_define(struct dxil_reader *reader, uint32_t index, const struct parts *parts);
/* Makes one object of two, as a phi or a select needs. */
uint32_t reader_join_objects(struct dxil_reader *reader, uint32_t first, uint32_t second);
/* These give the instruction being read its value. */
void reader_give_lane(struct dxil_reader *reader, ir_lane lane);
void reader_give_members(struct dxil_reader *reader, const ir_lane *lanes, unsigned int count);
void reader_give_vector(struct dxil_reader *reader, ir_ref vector);

static inline void reader_give(struct dxil_reader *reader, ir_ref value)
{
    reader_give_lane(reader, IR_LANE(value, 0));
}

static inline uint32_t reader_result_type(const struct dxil_reader *reader)
{
    return reader->module->values.items[reader->instruction->value].type;
}

static inline unsigned int reader_used_members(const struct dxil_reader *reader)
{
    return reader->values[reader->instruction->value].used_members;
}

/* The letter of the result, or of its first member. */
char reader_result_letter(const struct dxil_reader *reader);

/* flow.c */

/* Reads the body that was decoded last, inside an open function. */
void dxil_read_blocks(struct dxil_reader *reader);

/* instructions.c */

/* A whole number or a float from two 32-bit lanes, the low one first. */
ir_ref reader_join_words(struct dxil_reader *reader, enum ir_scalar scalar, ir_lane low, ir_lane high);
/* A constant that is a cast or a binary operator, which DXC leaves where it will not fold. */
ir_lane dxil_read_expression(struct dxil_reader *reader, uint32_t index);
/* Reads any instruction but a phi and the last of a block. */
void dxil_read_instruction(struct dxil_reader *reader, const struct bitcode_instruction *instruction);

/* memory.c */

void reader_begin_memory(struct dxil_reader *reader);
struct parts reader_constant_pointer(struct dxil_reader *reader, uint32_t index);
void dxil_read_memory_instruction(struct dxil_reader *reader);

/* calls.c */

/* A row of the table of operations. `detail` means something to its function alone. */
typedef void operation_reader(struct dxil_reader *reader, unsigned int detail);

void dxil_read_call(struct dxil_reader *reader);
/* What a call makes of its block, as graph_block_flag: whether it may still only return, and whether it converges. */
unsigned int reader_call_flags(struct dxil_reader *reader, const struct bitcode_instruction *call);

static inline ir_ref reader_argument(struct dxil_reader *reader, unsigned int index)
{
    return reader_number(reader, reader->arguments[index]);
}

/* Some neighbouring arguments of one type, as a vector. */
ir_ref reader_argument_vector(struct dxil_reader *reader, unsigned int first, unsigned int count);

/* declarations.c */

void dxil_read_signatures(struct dxil_reader *reader, const struct bitcode_node *lists);
void dxil_read_resources(struct dxil_reader *reader, const struct bitcode_node *resources);
/* The index of the resource that is a heap, as a handle's annotation describes it. */
uint32_t reader_heap_resource(struct dxil_reader *reader, bool is_sampler, const uint32_t annotation[2]);

/* The readers of operations, which calls.c lists. */

/* arithmetic.c */
operation_reader dxil_read_plain, dxil_read_integers, dxil_read_multiply_add, dxil_read_classification,
        dxil_read_bit_scan, dxil_read_bit_reverse, dxil_read_two_results, dxil_read_dot, dxil_read_dot_bytes,
        dxil_read_dot_halves, dxil_read_derivative, dxil_read_reinterpretation, dxil_read_double_conversion,
        dxil_read_make_double, dxil_read_split_double, dxil_read_pack, dxil_read_unpack;

/* varyings.c */
operation_reader dxil_read_element_load, dxil_read_element_store, dxil_read_builtin, dxil_read_sample_index,
        dxil_read_stream, dxil_read_indices;
void reader_flush_store(struct dxil_reader *reader);

/* buffers.c */
operation_reader dxil_read_range_handle, dxil_read_binding_handle, dxil_read_heap_handle, dxil_read_annotation,
        dxil_read_constant, dxil_read_constant_row, dxil_read_buffer_load, dxil_read_buffer_store, dxil_read_atomic,
        dxil_read_counter;
/* The descriptor of an argument that is a handle. */
ir_ref reader_descriptor(struct dxil_reader *reader, unsigned int index);

#define STATUS_MEMBER 4 /* Of what a read gives. */

static inline unsigned int reader_status_flag(const struct dxil_reader *reader)
{
    return reader_used_members(reader) >> STATUS_MEMBER & 1 ? IR_WITH_STATUS : 0;
}

/* Gives four lanes and the status of the read, for which `lanes` has room. */
void reader_give_read(struct dxil_reader *reader, ir_lane *lanes, ir_ref read);

/* How many coordinates to take, of those that an operation has. `ir_validate()` refuses a resource that does not fit.
 */
static inline unsigned int reader_coordinate_count(const struct ir_resource *resource, unsigned int most)
{
    unsigned int count = ir_is_acceleration_structure(resource) ? 1 : ir_coordinate_count(resource);

    return MAX(MIN(count, most), 1);
}

/* images.c */
operation_reader dxil_read_image, dxil_read_texel_store, dxil_read_dimensions, dxil_read_lod, dxil_read_sample_position;

/* waves.c */
operation_reader dxil_read_wave, dxil_read_reduction, dxil_read_multi_prefix_count, dxil_read_quad_vote,
        dxil_read_barrier;

/* ray_queries.c */
operation_reader dxil_read_query_allocation, dxil_read_query_trace, dxil_read_query_step, dxil_read_query_property;

/* memory.c */
operation_reader dxil_read_payload, dxil_read_dispatch_mesh;
