/* The numbers of LLVM 3.7's bitcode, as far as DXIL uses it. A comment gives a record's operands. */
#pragma once

#define BITCODE_MAGIC 0xdec04342u /* "BC", 0xc0, 0xde */
#define BITCODE_OUTER_ID_WIDTH 2
#define BITCODE_CHAR6_ALPHABET "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"

/* The widths of the stream's own fields. All but the last two are variable-rate. */
enum bitcode_width
{
    BITCODE_WIDTH_BLOCK_ID = 8,
    BITCODE_WIDTH_ID_WIDTH = 4,
    BITCODE_WIDTH_OPERAND = 6, /* Also a record's code, and the length of a record, an array or a blob. */
    BITCODE_WIDTH_ABBREVIATION_LENGTH = 5,
    BITCODE_WIDTH_LITERAL = 8,
    BITCODE_WIDTH_FIELD_WIDTH = 5,
    BITCODE_WIDTH_ENCODING = 3,
    BITCODE_WIDTH_CHAR6 = 6,
};

/* What starts each entry of a block. */
enum bitcode_entry_id
{
    BITCODE_END_BLOCK,
    BITCODE_ENTER_BLOCK,
    BITCODE_DEFINE_ABBREVIATION,
    BITCODE_PLAIN_RECORD,
    BITCODE_FIRST_ABBREVIATION,
};

/* How an abbreviation stores a field. A literal is marked by a bit of its own, and has no number in the stream. */
enum bitcode_encoding
{
    BITCODE_LITERAL,
    BITCODE_FIXED,
    BITCODE_VBR,
    BITCODE_ARRAY,
    BITCODE_CHAR6,
    BITCODE_BLOB,
};

enum bitcode_block
{
    BITCODE_BLOCK_INFO = 0,
    BITCODE_BLOCK_MODULE = 8,
    BITCODE_BLOCK_ATTRIBUTES,
    BITCODE_BLOCK_ATTRIBUTE_GROUPS,
    BITCODE_BLOCK_CONSTANTS,
    BITCODE_BLOCK_FUNCTION,
    BITCODE_BLOCK_SYMBOLS = 14,
    BITCODE_BLOCK_METADATA,
    BITCODE_BLOCK_ATTACHMENTS,
    BITCODE_BLOCK_TYPES,
    BITCODE_BLOCK_USE_LISTS,
    BITCODE_BLOCK_COUNT,
};

enum bitcode_info_code
{
    BITCODE_INFO_SET_BLOCK = 1, /* block */
};

enum bitcode_module_code
{
    BITCODE_MODULE_VERSION = 1, /* 1, under which instructions count operands back from themselves */
    BITCODE_MODULE_TRIPLE, /* characters */
    BITCODE_MODULE_DATA_LAYOUT, /* characters */
    /* type, constant | 2 if the type is the contents' | address space << 2, initialiser + 1, linkage,
     * log2(alignment) + 1, section, [visibility, thread-local, unnamed address, ...] */
    BITCODE_MODULE_VARIABLE = 7,
    /* type, calling convention, has no body, linkage, attribute list + 1, alignment, section, visibility, ... */
    BITCODE_MODULE_FUNCTION,
    BITCODE_MODULE_ALIAS_OLD,
    BITCODE_MODULE_ALIAS = 14,
};

#define BITCODE_VARIABLE_CONSTANT 1u
#define BITCODE_VARIABLE_EXPLICIT_TYPE 2u
#define BITCODE_VARIABLE_SPACE_SHIFT 2

enum bitcode_linkage
{
    BITCODE_LINKAGE_EXTERNAL = 0,
    BITCODE_LINKAGE_INTERNAL = 3,
};

enum bitcode_attribute_code
{
    BITCODE_ATTRIBUTE_LIST = 2, /* groups */
    BITCODE_ATTRIBUTE_GROUP, /* its id, the parameter or BITCODE_OF_FUNCTION, then each a form and its fields */
};

#define BITCODE_OF_FUNCTION 0xffffffffu

enum bitcode_attribute_form
{
    BITCODE_FORM_FLAG = 0, /* attribute */
    BITCODE_FORM_NUMBER = 1, /* attribute, value */
    BITCODE_FORM_KEY = 3, /* characters, 0 */
    BITCODE_FORM_KEY_VALUE = 4, /* characters, 0, characters, 0 */
};

enum bitcode_attribute
{
    BITCODE_NO_DUPLICATE = 12,
    BITCODE_NO_INLINE = 14,
    BITCODE_NO_RETURN = 17,
    BITCODE_NO_UNWIND = 18,
    BITCODE_READ_NONE = 20,
    BITCODE_READ_ONLY = 21,
};

enum bitcode_type_code
{
    BITCODE_TYPE_COUNT = 1, /* count */
    BITCODE_TYPE_VOID,
    BITCODE_TYPE_FLOAT,
    BITCODE_TYPE_DOUBLE,
    BITCODE_TYPE_LABEL,
    BITCODE_TYPE_OPAQUE,
    BITCODE_TYPE_INTEGER, /* width */
    BITCODE_TYPE_POINTER, /* type, address space */
    BITCODE_TYPE_HALF = 10,
    BITCODE_TYPE_ARRAY, /* length, type */
    BITCODE_TYPE_VECTOR, /* length, type */
    BITCODE_TYPE_METADATA = 16,
    BITCODE_TYPE_STRUCTURE = 18, /* packed, types */
    BITCODE_TYPE_NAME, /* characters, for the next named structure */
    BITCODE_TYPE_NAMED_STRUCTURE, /* packed, types */
    BITCODE_TYPE_FUNCTION, /* variadic, result, parameters */
};

enum bitcode_constant_code
{
    BITCODE_CONSTANT_SET_TYPE = 1, /* type */
    BITCODE_CONSTANT_NULL,
    BITCODE_CONSTANT_UNDEFINED,
    BITCODE_CONSTANT_INTEGER, /* magnitude << 1 | negative */
    BITCODE_CONSTANT_FLOAT = 6, /* bits */
    BITCODE_CONSTANT_AGGREGATE, /* values */
    BITCODE_CONSTANT_STRING, /* bytes */
    BITCODE_CONSTANT_TERMINATED_STRING, /* bytes, without the last 0 */
    BITCODE_CONSTANT_BINARY, /* operator, value, value */
    BITCODE_CONSTANT_CAST, /* cast, type, value */
    BITCODE_CONSTANT_ADDRESS, /* [pointee type], then each a type and a value */
    BITCODE_CONSTANT_ADDRESS_IN_BOUNDS = 20,
    BITCODE_CONSTANT_DATA = 22, /* the bits of each element */
};

enum bitcode_metadata_code
{
    BITCODE_METADATA_STRING = 1, /* characters */
    BITCODE_METADATA_VALUE, /* type, value */
    BITCODE_METADATA_NODE, /* each a node + 1, or 0 for none */
    BITCODE_METADATA_NAME, /* characters, for the next named node */
    BITCODE_METADATA_DISTINCT_NODE,
    BITCODE_METADATA_KIND, /* its number, characters */
    BITCODE_METADATA_LOCATION, /* This and the codes from 12 up are debug information, and each makes a node. */
    BITCODE_METADATA_NAMED_NODE = 10, /* nodes */
    BITCODE_METADATA_ATTACHMENT, /* [instruction], then each a kind and a node */
};

enum bitcode_symbol_code
{
    BITCODE_SYMBOL_VALUE = 1, /* value, characters */
    BITCODE_SYMBOL_BLOCK, /* block, characters */
};

/* A value is counted back from the instruction's own. One marked * is followed by its type if it is yet to come. */
enum bitcode_instruction_code
{
    BITCODE_DECLARE_BLOCKS = 1, /* count */
    BITCODE_BINARY, /* value*, value, operator, [flags] */
    BITCODE_CAST, /* value*, type, cast */
    BITCODE_EXTRACT_ELEMENT = 6, /* vector*, index* */
    BITCODE_INSERT_ELEMENT, /* vector*, value, index* */
    BITCODE_SHUFFLE, /* vector*, vector, mask* */
    BITCODE_RETURN = 10, /* [value*] */
    BITCODE_BRANCH, /* block, [block if false, condition] */
    BITCODE_SWITCH, /* type, value, default block, then each a constant, not counted back, and a block */
    BITCODE_UNREACHABLE = 15,
    BITCODE_PHI, /* type, then each a value, signed as an integer constant is, and a block */
    BITCODE_ALLOCATE = 19, /* type, the count's type, the count, not counted back, alignment and flags */
    BITCODE_LOAD, /* pointer*, type, alignment, volatile */
    BITCODE_EXTRACT = 26, /* aggregate*, indices */
    BITCODE_INSERT, /* aggregate*, value*, indices */
    BITCODE_COMPARE, /* value*, value, predicate, [flags] */
    BITCODE_SELECT, /* value*, value, condition* */
    BITCODE_SAME_LOCATION = 33,
    BITCODE_CALL, /* attribute list + 1, flags, [function type], function*, values */
    BITCODE_LOCATION, /* line, column, scope, inlined at */
    BITCODE_FENCE,
    BITCODE_ATOMIC = 38, /* pointer*, value, operation, volatile, ordering, scope */
    BITCODE_LOAD_ATOMIC = 41,
    BITCODE_ADDRESS = 43, /* in bounds, pointee type, pointer*, indices* */
    BITCODE_STORE, /* pointer*, value*, alignment, volatile */
    BITCODE_STORE_ATOMIC,
    BITCODE_COMPARE_EXCHANGE, /* pointer*, comparand*, value, volatile, ordering, scope, ordering on failure, weak */
};

#define BITCODE_CALL_EXPLICIT_TYPE (1u << 15)
#define BITCODE_ALLOCATE_EXPLICIT_TYPE (1u << 6)
#define BITCODE_FAST_MATH 0x1fu /* The flags of a floating-point instruction that is not precise. */
#define BITCODE_SEQUENTIALLY_CONSISTENT 6
#define BITCODE_SCOPE_ALL_THREADS 1

/* Floats use ADD, SUB, MUL, SDIV and SREM. */
enum bitcode_operator
{
    BITCODE_ADD,
    BITCODE_SUB,
    BITCODE_MUL,
    BITCODE_UDIV,
    BITCODE_SDIV,
    BITCODE_UREM,
    BITCODE_SREM,
    BITCODE_SHL,
    BITCODE_LSHR,
    BITCODE_ASHR,
    BITCODE_AND,
    BITCODE_OR,
    BITCODE_XOR,
    BITCODE_OPERATOR_COUNT,
};

enum bitcode_cast
{
    BITCODE_TRUNCATE,
    BITCODE_ZERO_EXTEND,
    BITCODE_SIGN_EXTEND,
    BITCODE_FLOAT_TO_UNSIGNED,
    BITCODE_FLOAT_TO_SIGNED,
    BITCODE_UNSIGNED_TO_FLOAT,
    BITCODE_SIGNED_TO_FLOAT,
    BITCODE_FLOAT_TRUNCATE,
    BITCODE_FLOAT_EXTEND,
    BITCODE_POINTER_TO_INTEGER,
    BITCODE_INTEGER_TO_POINTER,
    BITCODE_BITCAST,
    BITCODE_ADDRESS_SPACE_CAST,
    BITCODE_CAST_COUNT,
};

/* Of floats, a predicate has a bit for each outcome that makes it true: equal, greater, less and unordered. */
enum bitcode_predicate
{
    BITCODE_FLOAT_FALSE,
    BITCODE_FLOAT_OEQ,
    BITCODE_FLOAT_OGT,
    BITCODE_FLOAT_OGE,
    BITCODE_FLOAT_OLT,
    BITCODE_FLOAT_OLE,
    BITCODE_FLOAT_ONE,
    BITCODE_FLOAT_ORD,
    BITCODE_FLOAT_UNO,
    BITCODE_FLOAT_UEQ,
    BITCODE_FLOAT_UGT,
    BITCODE_FLOAT_UGE,
    BITCODE_FLOAT_ULT,
    BITCODE_FLOAT_ULE,
    BITCODE_FLOAT_UNE,
    BITCODE_FLOAT_TRUE,
    BITCODE_INTEGER_EQ = 32,
    BITCODE_INTEGER_NE,
    BITCODE_INTEGER_UGT,
    BITCODE_INTEGER_UGE,
    BITCODE_INTEGER_ULT,
    BITCODE_INTEGER_ULE,
    BITCODE_INTEGER_SGT,
    BITCODE_INTEGER_SGE,
    BITCODE_INTEGER_SLT,
    BITCODE_INTEGER_SLE,
};

enum bitcode_atomic
{
    BITCODE_ATOMIC_EXCHANGE,
    BITCODE_ATOMIC_ADD,
    BITCODE_ATOMIC_SUB,
    BITCODE_ATOMIC_AND,
    BITCODE_ATOMIC_NAND,
    BITCODE_ATOMIC_OR,
    BITCODE_ATOMIC_XOR,
    BITCODE_ATOMIC_MAX,
    BITCODE_ATOMIC_MIN,
    BITCODE_ATOMIC_UMAX,
    BITCODE_ATOMIC_UMIN,
    BITCODE_ATOMIC_COUNT,
};
