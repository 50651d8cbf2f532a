/* What DXIL adds to bitcode: the program's header, the layout of its metadata, and the enums that metadata and
 * operations use. An enum of fields lists a node's operands in order. A tagged list is a node of tags and values. */
#pragma once

#include <stdint.h>

/* Starts the DXIL, ILDB and STAT sections. */
struct dxil_program_header
{
    uint32_t version; /* dxil_shader_kind << 16 | major << 4 | minor */
    uint32_t word_count; /* With this header. */
    uint32_t magic; /* "DXIL" */
    uint32_t dxil_version; /* major << 8 | minor */
    uint32_t bitcode_offset; /* From `magic`. */
    uint32_t bitcode_size;
};

enum dxil_shader_kind
{
    DXIL_PIXEL,
    DXIL_VERTEX,
    DXIL_GEOMETRY,
    DXIL_HULL,
    DXIL_DOMAIN,
    DXIL_COMPUTE,
    DXIL_LIBRARY, /* Followed by the six stages of ray tracing. */
    DXIL_MESH = 13,
    DXIL_AMPLIFICATION,
    DXIL_NODE,
    DXIL_SHADER_KIND_COUNT,
};

enum dxil_address_space
{
    DXIL_SPACE_PRIVATE,
    DXIL_SPACE_DEVICE,
    DXIL_SPACE_CONSTANT_BUFFER,
    DXIL_SPACE_SHARED,
};

/* Named metadata. */
#define DXIL_NAME_VERSION "dx.version"
#define DXIL_NAME_VALIDATOR_VERSION "dx.valver"
#define DXIL_NAME_SHADER_MODEL "dx.shaderModel"
#define DXIL_NAME_RESOURCES "dx.resources"
#define DXIL_NAME_ENTRY_POINTS "dx.entryPoints"
#define DXIL_NAME_VIEW_ID_STATE "dx.viewIdState"
#define DXIL_NAME_TYPE_ANNOTATIONS "dx.typeAnnotations"
#define DXIL_NAME_COUNTERS "dx.counters"
/* Kinds of metadata on an instruction. */
#define DXIL_NAME_PRECISE "dx.precise"
#define DXIL_NAME_FLOW_HINTS "dx.controlflow.hints"
/* Attributes of an entry point. */
#define DXIL_NAME_DENORMAL_MODE "fp32-denorm-mode" /* "any", "preserve" or "ftz" */
#define DXIL_NAME_HELPERS_IN_WAVES "waveops-include-helper-lanes"

enum dxil_entry_field
{
    DXIL_ENTRY_FUNCTION,
    DXIL_ENTRY_NAME,
    DXIL_ENTRY_SIGNATURES, /* Inputs, outputs, and patch constants or a mesh's primitives. */
    DXIL_ENTRY_RESOURCES, /* A list for each dxil_resource_class. */
    DXIL_ENTRY_PROPERTIES, /* Tagged by dxil_property. */
    DXIL_ENTRY_FIELD_COUNT,
};

enum dxil_property
{
    DXIL_PROPERTY_FLAGS, /* DXIL_FLAG_*, in an i64 */
    DXIL_PROPERTY_GEOMETRY, /* input primitive, most vertices, mask of streams, output topology, instances */
    DXIL_PROPERTY_DOMAIN, /* domain, input control points */
    /* patch constant function, input and output control points, domain, partitioning, output primitive, most factor */
    DXIL_PROPERTY_HULL,
    DXIL_PROPERTY_GROUP_SIZE, /* x, y, z */
    DXIL_PROPERTY_SHADER_KIND = 8,
    DXIL_PROPERTY_MESH, /* group size, most vertices, most primitives, dxil_mesh_topology, payload size */
    DXIL_PROPERTY_AMPLIFICATION, /* group size, payload size */
    DXIL_PROPERTY_WAVE_SIZE, /* size */
    DXIL_PROPERTY_ROOT_SIGNATURE,
    DXIL_PROPERTY_WAVE_SIZE_RANGE = 23, /* least, most or 0, preferred or 0 */
};

enum dxil_mesh_topology
{
    DXIL_MESH_LINES = 1,
    DXIL_MESH_TRIANGLES,
};

#define DXIL_FLAG(bit) ((uint64_t)1 << (bit))
#define DXIL_FLAG_SKIP_OPTIMISATION DXIL_FLAG(0)
#define DXIL_FLAG_NO_REFACTORING DXIL_FLAG(1)
#define DXIL_FLAG_DOUBLES DXIL_FLAG(2)
#define DXIL_FLAG_EARLY_TESTS DXIL_FLAG(3)
#define DXIL_FLAG_RAW_AND_STRUCTURED DXIL_FLAG(4)
#define DXIL_FLAG_LOW_PRECISION DXIL_FLAG(5)
#define DXIL_FLAG_DOUBLE_EXTENSIONS DXIL_FLAG(6)
#define DXIL_FLAG_MSAD DXIL_FLAG(7)
#define DXIL_FLAG_ALL_RESOURCES_BOUND DXIL_FLAG(8)
#define DXIL_FLAG_LAYER_FROM_ANY_STAGE DXIL_FLAG(9)
#define DXIL_FLAG_INNER_COVERAGE DXIL_FLAG(10)
#define DXIL_FLAG_STENCIL_REFERENCE DXIL_FLAG(11)
#define DXIL_FLAG_TILED_RESOURCES DXIL_FLAG(12)
#define DXIL_FLAG_TYPED_UAV_LOADS DXIL_FLAG(13)
#define DXIL_FLAG_LEVEL_9_COMPARISON DXIL_FLAG(14)
#define DXIL_FLAG_64_UAVS DXIL_FLAG(15)
#define DXIL_FLAG_UAVS_AT_EVERY_STAGE DXIL_FLAG(16)
#define DXIL_FLAG_MODEL_4_RAW_AND_STRUCTURED DXIL_FLAG(17)
#define DXIL_FLAG_ORDERED_VIEWS DXIL_FLAG(18)
#define DXIL_FLAG_WAVES DXIL_FLAG(19)
#define DXIL_FLAG_INT64 DXIL_FLAG(20)
#define DXIL_FLAG_VIEW_ID DXIL_FLAG(21)
#define DXIL_FLAG_BARYCENTRICS DXIL_FLAG(22)
#define DXIL_FLAG_NATIVE_16_BIT DXIL_FLAG(23) /* Without it, half and i16 are minimum precisions. */
#define DXIL_FLAG_SHADING_RATE DXIL_FLAG(24)
#define DXIL_FLAG_RAY_QUERIES DXIL_FLAG(25)
#define DXIL_FLAG_SAMPLER_FEEDBACK DXIL_FLAG(26)
#define DXIL_FLAG_ATOMIC64_TYPED DXIL_FLAG(27)
#define DXIL_FLAG_ATOMIC64_SHARED DXIL_FLAG(28)
#define DXIL_FLAG_MESH_DERIVATIVES DXIL_FLAG(29)
#define DXIL_FLAG_RESOURCE_HEAP DXIL_FLAG(30)
#define DXIL_FLAG_SAMPLER_HEAP DXIL_FLAG(31)
#define DXIL_FLAG_ATOMIC64_HEAP DXIL_FLAG(32)
#define DXIL_FLAG_RESOURCES_MAY_NOT_ALIAS DXIL_FLAG(33)
#define DXIL_FLAG_ADVANCED_TEXTURE_OPERATIONS DXIL_FLAG(34)
#define DXIL_FLAG_WRITABLE_MULTISAMPLED DXIL_FLAG(35)
#define DXIL_FLAG_COMPARISON_GRADIENT_OR_BIAS DXIL_FLAG(37)
#define DXIL_FLAG_EXTENDED_COMMAND_INFO DXIL_FLAG(38)

enum dxil_component_type
{
    DXIL_COMPONENT_NONE,
    DXIL_COMPONENT_BOOL,
    DXIL_COMPONENT_I16,
    DXIL_COMPONENT_U16,
    DXIL_COMPONENT_I32,
    DXIL_COMPONENT_U32,
    DXIL_COMPONENT_I64,
    DXIL_COMPONENT_U64,
    DXIL_COMPONENT_F16,
    DXIL_COMPONENT_F32,
    DXIL_COMPONENT_F64,
    DXIL_COMPONENT_SNORM_F16,
    DXIL_COMPONENT_UNORM_F16,
    DXIL_COMPONENT_SNORM_F32,
    DXIL_COMPONENT_UNORM_F32,
    DXIL_COMPONENT_SNORM_F64,
    DXIL_COMPONENT_UNORM_F64,
    DXIL_COMPONENT_PACKED_I8,
    DXIL_COMPONENT_PACKED_U8,
    DXIL_COMPONENT_TYPE_COUNT,
};

enum dxil_element_field
{
    DXIL_ELEMENT_ID,
    DXIL_ELEMENT_NAME,
    DXIL_ELEMENT_TYPE, /* dxil_component_type */
    DXIL_ELEMENT_SEMANTIC, /* dxil_semantic */
    DXIL_ELEMENT_INDICES, /* A node with each row's semantic index. */
    DXIL_ELEMENT_INTERPOLATION, /* ir_interpolation */
    DXIL_ELEMENT_ROWS,
    DXIL_ELEMENT_COLUMNS,
    DXIL_ELEMENT_FIRST_ROW, /* These two are -1 for an element that has no register. */
    DXIL_ELEMENT_FIRST_COLUMN,
    DXIL_ELEMENT_TAGS,
    DXIL_ELEMENT_FIELD_COUNT,
};

enum dxil_element_tag
{
    DXIL_ELEMENT_TAG_STREAM = 0,
    DXIL_ELEMENT_TAG_INDEXED_MASK = 2, /* In these two, bit 0 is the element's first column. */
    DXIL_ELEMENT_TAG_USED_MASK,
};

enum dxil_semantic
{
    DXIL_SEMANTIC_ARBITRARY,
    DXIL_SEMANTIC_VERTEX_ID,
    DXIL_SEMANTIC_INSTANCE_ID,
    DXIL_SEMANTIC_POSITION,
    DXIL_SEMANTIC_RENDER_TARGET_ARRAY_INDEX,
    DXIL_SEMANTIC_VIEWPORT_ARRAY_INDEX,
    DXIL_SEMANTIC_CLIP_DISTANCE,
    DXIL_SEMANTIC_CULL_DISTANCE,
    DXIL_SEMANTIC_OUTPUT_CONTROL_POINT_ID,
    DXIL_SEMANTIC_DOMAIN_LOCATION,
    DXIL_SEMANTIC_PRIMITIVE_ID,
    DXIL_SEMANTIC_GS_INSTANCE_ID,
    DXIL_SEMANTIC_SAMPLE_INDEX,
    DXIL_SEMANTIC_IS_FRONT_FACE,
    DXIL_SEMANTIC_COVERAGE,
    DXIL_SEMANTIC_INNER_COVERAGE,
    DXIL_SEMANTIC_TARGET,
    DXIL_SEMANTIC_DEPTH,
    DXIL_SEMANTIC_DEPTH_LESS_EQUAL,
    DXIL_SEMANTIC_DEPTH_GREATER_EQUAL,
    DXIL_SEMANTIC_STENCIL_REF,
    DXIL_SEMANTIC_DISPATCH_THREAD_ID,
    DXIL_SEMANTIC_GROUP_ID,
    DXIL_SEMANTIC_GROUP_INDEX,
    DXIL_SEMANTIC_GROUP_THREAD_ID,
    DXIL_SEMANTIC_TESS_FACTOR,
    DXIL_SEMANTIC_INSIDE_TESS_FACTOR,
    DXIL_SEMANTIC_VIEW_ID,
    DXIL_SEMANTIC_BARYCENTRICS,
    DXIL_SEMANTIC_SHADING_RATE,
    DXIL_SEMANTIC_CULL_PRIMITIVE,
    DXIL_SEMANTIC_START_VERTEX_LOCATION,
    DXIL_SEMANTIC_START_INSTANCE_LOCATION,
    DXIL_SEMANTIC_COUNT,
};

enum dxil_resource_class
{
    DXIL_CLASS_SRV,
    DXIL_CLASS_UAV,
    DXIL_CLASS_CBV,
    DXIL_CLASS_SAMPLER,
    DXIL_CLASS_COUNT,
};

enum dxil_resource_kind
{
    DXIL_KIND_NONE,
    DXIL_KIND_TEXTURE_1D,
    DXIL_KIND_TEXTURE_2D,
    DXIL_KIND_TEXTURE_2DMS,
    DXIL_KIND_TEXTURE_3D,
    DXIL_KIND_TEXTURE_CUBE,
    DXIL_KIND_TEXTURE_1D_ARRAY,
    DXIL_KIND_TEXTURE_2D_ARRAY,
    DXIL_KIND_TEXTURE_2DMS_ARRAY,
    DXIL_KIND_TEXTURE_CUBE_ARRAY,
    DXIL_KIND_TYPED_BUFFER,
    DXIL_KIND_RAW_BUFFER,
    DXIL_KIND_STRUCTURED_BUFFER,
    DXIL_KIND_CONSTANT_BUFFER,
    DXIL_KIND_SAMPLER,
    DXIL_KIND_TEXTURE_BUFFER,
    DXIL_KIND_ACCELERATION_STRUCTURE,
    DXIL_KIND_FEEDBACK_2D,
    DXIL_KIND_FEEDBACK_2D_ARRAY,
    DXIL_KIND_COUNT,
};

/* Six fields for every class, then its own, and last a list tagged by dxil_resource_tag. */
enum dxil_resource_field
{
    DXIL_RESOURCE_ID,
    DXIL_RESOURCE_VARIABLE,
    DXIL_RESOURCE_NAME,
    DXIL_RESOURCE_SPACE,
    DXIL_RESOURCE_FIRST_REGISTER,
    DXIL_RESOURCE_COUNT, /* -1 if unbounded */

    DXIL_VIEW_KIND = 6,
    DXIL_SRV_SAMPLE_COUNT,
    DXIL_SRV_TAGS,

    DXIL_UAV_COHERENT = 7,
    DXIL_UAV_HAS_COUNTER,
    DXIL_UAV_ORDERED,
    DXIL_UAV_TAGS,

    DXIL_CBV_SIZE = 6,
    DXIL_CBV_TAGS,

    DXIL_SAMPLER_MODE = 6, /* 1 for comparison */
    DXIL_SAMPLER_TAGS,
};

enum dxil_resource_tag
{
    DXIL_RESOURCE_TAG_COMPONENT_TYPE,
    DXIL_RESOURCE_TAG_STRIDE,
    DXIL_RESOURCE_TAG_FEEDBACK_KIND,
    DXIL_RESOURCE_TAG_ATOMIC64,
};

/* The first word of a handle's annotation has the dxil_resource_kind in its low byte. The second is a stride, a
 * constant buffer's size, or a byte each for the dxil_component_type, the components and the samples. */
enum dxil_annotation_flag
{
    DXIL_ANNOTATION_UAV = 1 << 12,
    DXIL_ANNOTATION_ORDERED = 1 << 13,
    DXIL_ANNOTATION_COHERENT = 1 << 14,
    DXIL_ANNOTATION_COMPARISON_OR_COUNTER = 1 << 15,
};

/* Tags of a structure's member in dx.typeAnnotations. */
enum dxil_member_tag
{
    DXIL_MEMBER_SNORM,
    DXIL_MEMBER_UNORM,
    DXIL_MEMBER_MATRIX, /* rows, columns, 1 if row-major and 2 if column-major */
    DXIL_MEMBER_OFFSET,
    DXIL_MEMBER_SEMANTIC,
    DXIL_MEMBER_INTERPOLATION,
    DXIL_MEMBER_NAME,
    DXIL_MEMBER_COMPONENT_TYPE,
    DXIL_MEMBER_PRECISE,
    DXIL_MEMBER_USED,
    DXIL_MEMBER_RESOURCE,
    DXIL_MEMBER_BIT_FIELDS,
    DXIL_MEMBER_BIT_WIDTH,
    DXIL_MEMBER_VECTOR_SIZE,
};

enum dxil_flow_hint
{
    DXIL_HINT_BRANCH = 1,
    DXIL_HINT_FLATTEN,
};

/* The rest are constant arguments of operations. */
enum dxil_atomic
{
    DXIL_ATOMIC_ADD,
    DXIL_ATOMIC_AND,
    DXIL_ATOMIC_OR,
    DXIL_ATOMIC_XOR,
    DXIL_ATOMIC_IMIN,
    DXIL_ATOMIC_IMAX,
    DXIL_ATOMIC_UMIN,
    DXIL_ATOMIC_UMAX,
    DXIL_ATOMIC_EXCHANGE,
    DXIL_ATOMIC_COUNT,
};

enum dxil_barrier_flag
{
    DXIL_BARRIER_SYNC_GROUP = 1 << 0,
    DXIL_BARRIER_UAV_GLOBAL = 1 << 1,
    DXIL_BARRIER_UAV_GROUP = 1 << 2,
    DXIL_BARRIER_SHARED = 1 << 3,
};

/* These two are of model 6.8's barriers. */
enum dxil_memory_flag
{
    DXIL_MEMORY_UAV = 1 << 0,
    DXIL_MEMORY_SHARED = 1 << 1,
};

enum dxil_scope_flag
{
    DXIL_SCOPE_SYNC_GROUP = 1 << 0,
    DXIL_SCOPE_GROUP = 1 << 1,
    DXIL_SCOPE_DEVICE = 1 << 2,
};

/* The argument after one of these, or after a dxil_multi_prefix, is 1 for unsigned integers. */
enum dxil_wave_operator
{
    DXIL_WAVE_SUM,
    DXIL_WAVE_PRODUCT,
    DXIL_WAVE_MIN,
    DXIL_WAVE_MAX,
};

enum dxil_wave_bit_operator
{
    DXIL_WAVE_AND,
    DXIL_WAVE_OR,
    DXIL_WAVE_XOR,
};

enum dxil_multi_prefix
{
    DXIL_MULTI_PREFIX_SUM,
    DXIL_MULTI_PREFIX_AND,
    DXIL_MULTI_PREFIX_OR,
    DXIL_MULTI_PREFIX_XOR,
    DXIL_MULTI_PREFIX_PRODUCT,
};

enum dxil_quad_direction
{
    DXIL_QUAD_ACROSS_X,
    DXIL_QUAD_ACROSS_Y,
    DXIL_QUAD_DIAGONAL,
};

enum dxil_quad_vote
{
    DXIL_QUAD_ANY,
    DXIL_QUAD_ALL,
};

enum dxil_pack_mode
{
    DXIL_PACK_TRUNCATE,
    DXIL_PACK_CLAMP_UNSIGNED,
    DXIL_PACK_CLAMP_SIGNED,
};
