/* Parses the root signature language, in which no word depends on its case:
 *
 *     RootFlags(DENY_HULL_SHADER_ROOT_ACCESS), CBV(b0), DescriptorTable(SRV(t0, numDescriptors = 4)), StaticSampler(s0)
 *
 * Each clause is a list of arguments in any order. They are read into one array by their names, over their defaults. */
#include "hlsl/root_signature.h"

#include "container/root_signature.h"
#include "hlsl/preprocess/lexer.h"

#include <float.h>
#include <strings.h>

struct word
{
    const char *text;
    uint32_t value;
};

/* Each list ends in an empty entry. */
static const struct word root_flags[] = {{"ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT", 0x1},
        {"DENY_VERTEX_SHADER_ROOT_ACCESS", 0x2}, {"DENY_HULL_SHADER_ROOT_ACCESS", 0x4},
        {"DENY_DOMAIN_SHADER_ROOT_ACCESS", 0x8}, {"DENY_GEOMETRY_SHADER_ROOT_ACCESS", 0x10},
        {"DENY_PIXEL_SHADER_ROOT_ACCESS", 0x20}, {"ALLOW_STREAM_OUTPUT", 0x40}, {"LOCAL_ROOT_SIGNATURE", 0x80},
        {"DENY_AMPLIFICATION_SHADER_ROOT_ACCESS", 0x100}, {"DENY_MESH_SHADER_ROOT_ACCESS", 0x200},
        {"CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED", 0x400}, {"SAMPLER_HEAP_DIRECTLY_INDEXED", 0x800}, {0}};
static const struct word descriptor_flags[] = {{"DESCRIPTORS_VOLATILE", 0x1}, {"DATA_VOLATILE", 0x2},
        {"DATA_STATIC_WHILE_SET_AT_EXECUTE", 0x4}, {"DATA_STATIC", 0x8},
        {"DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS", 0x10000}, {0}};
static const struct word visibilities[] = {{"ALL", 0}, {"VERTEX", 1}, {"HULL", 2}, {"DOMAIN", 3}, {"GEOMETRY", 4},
        {"PIXEL", 5}, {"AMPLIFICATION", 6}, {"MESH", 7}, {0}};
static const struct word counts[] = {{"unbounded", UINT32_MAX}, {0}};
static const struct word offsets[] = {{"DESCRIPTOR_RANGE_OFFSET_APPEND", UINT32_MAX}, {0}};
static const struct word reductions[] = {{"COMPARISON_", 0x80}, {"MINIMUM_", 0x100}, {"MAXIMUM_", 0x180}, {0}};
static const struct word filters[] = {{"MIN_MAG_MIP_POINT", 0x0}, {"MIN_MAG_POINT_MIP_LINEAR", 0x1},
        {"MIN_POINT_MAG_LINEAR_MIP_POINT", 0x4}, {"MIN_POINT_MAG_MIP_LINEAR", 0x5}, {"MIN_LINEAR_MAG_MIP_POINT", 0x10},
        {"MIN_LINEAR_MAG_POINT_MIP_LINEAR", 0x11}, {"MIN_MAG_LINEAR_MIP_POINT", 0x14}, {"MIN_MAG_MIP_LINEAR", 0x15},
        {"ANISOTROPIC", 0x55}, {0}};
static const struct word address_modes[] = {
        {"WRAP", 1}, {"MIRROR", 2}, {"CLAMP", 3}, {"BORDER", 4}, {"MIRROR_ONCE", 5}, {0}};
static const struct word comparisons[] = {{"NEVER", 1}, {"LESS", 2}, {"EQUAL", 3}, {"LESS_EQUAL", 4}, {"GREATER", 5},
        {"NOT_EQUAL", 6}, {"GREATER_EQUAL", 7}, {"ALWAYS", 8}, {0}};
static const struct word border_colours[] = {{"TRANSPARENT_BLACK", 0}, {"OPAQUE_BLACK", 1}, {"OPAQUE_WHITE", 2}, {0}};

enum key
{
    KEY_SPACE,
    KEY_VISIBILITY,
    KEY_FLAGS,
    KEY_CONSTANT_COUNT,
    KEY_DESCRIPTOR_COUNT,
    KEY_OFFSET,
    KEY_FILTER,
    KEY_ADDRESS_U,
    KEY_ADDRESS_V,
    KEY_ADDRESS_W,
    KEY_LOD_BIAS,
    KEY_ANISOTROPY,
    KEY_COMPARISON,
    KEY_BORDER_COLOUR,
    KEY_MIN_LOD,
    KEY_MAX_LOD,
    KEY_COUNT,
};

#define KEY(name) (1u << KEY_##name)
#define SAMPLER_KEYS (KEY(COUNT) - KEY(FILTER))

enum value_kind
{
    VALUE_INTEGER, /* Or one of the words. */
    VALUE_REAL,
    VALUE_WORD,
    VALUE_FLAGS,
};

static const struct key_info
{
    const char *name;
    enum value_kind kind;
    double default_value;
    const char *prefix;
    const struct word *words;
} keys[KEY_COUNT] = {
        [KEY_SPACE] = {"space", VALUE_INTEGER, 0, "", NULL},
        [KEY_VISIBILITY] = {"visibility", VALUE_WORD, 0, "SHADER_VISIBILITY_", visibilities},
        [KEY_FLAGS] = {"flags", VALUE_FLAGS, 0, "", descriptor_flags},
        [KEY_CONSTANT_COUNT] = {"num32BitConstants", VALUE_INTEGER, 0, "", NULL},
        [KEY_DESCRIPTOR_COUNT] = {"numDescriptors", VALUE_INTEGER, 1, "", counts},
        [KEY_OFFSET] = {"offset", VALUE_INTEGER, UINT32_MAX, "", offsets},
        [KEY_FILTER] = {"filter", VALUE_WORD, VKD3D_SHADER_FILTER_ANISOTROPIC, "FILTER_", filters},
        [KEY_ADDRESS_U] = {"addressU", VALUE_WORD, VKD3D_SHADER_TEXTURE_ADDRESS_MODE_WRAP, "TEXTURE_ADDRESS_",
                address_modes},
        [KEY_ADDRESS_V] = {"addressV", VALUE_WORD, VKD3D_SHADER_TEXTURE_ADDRESS_MODE_WRAP, "TEXTURE_ADDRESS_",
                address_modes},
        [KEY_ADDRESS_W] = {"addressW", VALUE_WORD, VKD3D_SHADER_TEXTURE_ADDRESS_MODE_WRAP, "TEXTURE_ADDRESS_",
                address_modes},
        [KEY_LOD_BIAS] = {"mipLODBias", VALUE_REAL, 0, "", NULL},
        [KEY_ANISOTROPY] = {"maxAnisotropy", VALUE_INTEGER, 16, "", NULL},
        [KEY_COMPARISON] = {"comparisonFunc", VALUE_WORD, VKD3D_SHADER_COMPARISON_FUNC_LESS_EQUAL, "COMPARISON_",
                comparisons},
        [KEY_BORDER_COLOUR] = {"borderColor", VALUE_WORD, VKD3D_SHADER_STATIC_BORDER_COLOUR_OPAQUE_WHITE,
                "STATIC_BORDER_COLOR_", border_colours},
        [KEY_MIN_LOD] = {"minLOD", VALUE_REAL, 0, "", NULL},
        [KEY_MAX_LOD] = {"maxLOD", VALUE_REAL, FLT_MAX, "", NULL},
};

static const struct descriptor_kind
{
    const char *name;
    char letter;
    enum vkd3d_shader_descriptor_type range_type;
    enum vkd3d_shader_root_parameter_type parameter_type;
} descriptor_kinds[] = {
        {"CBV", 'b', VKD3D_SHADER_DESCRIPTOR_TYPE_CBV, VKD3D_SHADER_ROOT_PARAMETER_TYPE_CBV},
        {"SRV", 't', VKD3D_SHADER_DESCRIPTOR_TYPE_SRV, VKD3D_SHADER_ROOT_PARAMETER_TYPE_SRV},
        {"UAV", 'u', VKD3D_SHADER_DESCRIPTOR_TYPE_UAV, VKD3D_SHADER_ROOT_PARAMETER_TYPE_UAV},
        {"Sampler", 's', VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER, VKD3D_SHADER_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE},
};

struct clause
{
    uint32_t register_index;
    unsigned int given;
    double values[KEY_COUNT]; /* A double holds any uint32_t. */
};

struct reader
{
    struct shader_context *context;
    const struct source_location *location;
    struct lexer lexer;
    struct hlsl_token token;
    struct root_signature signature;
    VECTOR(struct vkd3d_shader_root_parameter1) parameters;
    VECTOR(struct vkd3d_shader_static_sampler_desc) samplers;
};

static void advance(struct reader *r)
{
    lexer_next(&r->lexer, &r->token);
}

static _Noreturn void fail_expecting(struct reader *r, const char *what)
{
    if (r->token.kind == TOKEN_END)
        shader_fail_at(
                r->context, VKD3D_ERROR_INVALID_SHADER, r->location, "expected %s, but the root signature ends", what);
    shader_fail_at(r->context, VKD3D_ERROR_INVALID_SHADER, r->location,
            "expected %s, but found '%.*s' at character %u of the root signature", what, (int)r->token.length,
            token_text(&r->token), r->token.location.column);
}

static bool accept_mark(struct reader *r, char kind)
{
    if (r->token.kind != (unsigned char)kind)
        return false;
    advance(r);
    return true;
}

static void expect_mark(struct reader *r, char kind)
{
    if (!accept_mark(r, kind))
        fail_expecting(r, (char[]){'\'', kind, '\'', 0});
}

static bool at_word(const struct reader *r, const char *word)
{
    return r->token.kind == TOKEN_NAME && !strcasecmp(r->token.name->text, word);
}

static bool accept_word(struct reader *r, const char *word)
{
    if (!at_word(r, word))
        return false;
    advance(r);
    return true;
}

static bool skip_prefix(const char **text, const char *prefix)
{
    if (strncasecmp(*text, prefix, strlen(prefix)) != 0)
        return false;
    *text += strlen(prefix);
    return true;
}

static uint32_t read_word(struct reader *r, const char *prefix, const struct word *words)
{
    const char *text = r->token.kind == TOKEN_NAME ? r->token.name->text : "";
    bool has_prefix = skip_prefix(&text, prefix);
    uint32_t reduction = 0;

    for (const struct word *word = reductions; words == filters && word->text && !reduction; ++word)
        reduction = skip_prefix(&text, word->text) ? word->value : 0;
    for (const struct word *word = words; has_prefix && word->text; ++word)
    {
        if (strcasecmp(text, word->text) != 0)
            continue;
        advance(r);
        return reduction | word->value;
    }
    fail_expecting(r, arena_printf(&r->context->arena, "a value such as %s%s", prefix, words->text));
}

static uint32_t read_integer(struct reader *r)
{
    uint64_t value;

    accept_mark(r, '+');
    if (r->token.kind != TOKEN_NUMBER || token_read_integer(&r->token, &value) != r->token.length || value > UINT32_MAX)
        fail_expecting(r, "an integer");
    advance(r);
    return value;
}

static double read_real(struct reader *r)
{
    double sign = accept_mark(r, '-') ? -1 : 1, value;

    accept_mark(r, '+');
    if (r->token.kind != TOKEN_NUMBER)
        fail_expecting(r, "a number");
    value = parse_double(r->token.text, NULL);
    advance(r);
    return sign * MIN(value, FLT_MAX);
}

static uint32_t read_flags(struct reader *r, const struct word *words)
{
    uint32_t flags = 0;

    if (r->token.kind == TOKEN_NUMBER && r->token.length == 1 && *r->token.text == '0')
        return read_integer(r);
    do
        flags |= read_word(r, "", words);
    while (accept_mark(r, '|'));
    return flags;
}

static double read_value(struct reader *r, const struct key_info *key)
{
    if (key->kind == VALUE_REAL)
        return read_real(r);
    if (key->kind == VALUE_FLAGS)
        return read_flags(r, key->words);
    if (key->kind == VALUE_WORD || (key->words && r->token.kind == TOKEN_NAME))
        return read_word(r, key->prefix, key->words);
    return read_integer(r);
}

/* Reads "name = value" if one of the allowed names is next. */
static bool accept_argument(struct reader *r, unsigned int allowed, struct clause *clause)
{
    unsigned int key = 0;

    while (key < KEY_COUNT && !((allowed >> key & 1) && at_word(r, keys[key].name)))
        ++key;
    if (key == KEY_COUNT)
        return false;
    if (clause->given >> key & 1)
        fail_expecting(r, "each argument only once");
    if (key == KEY_FLAGS && r->signature.version == VKD3D_SHADER_ROOT_SIGNATURE_VERSION_1_0)
        fail_expecting(r, "no flags before version 1.1");

    advance(r);
    expect_mark(r, '=');
    clause->values[key] = read_value(r, &keys[key]);
    clause->given |= 1u << key;
    return true;
}

static uint32_t read_register(struct reader *r, char letter)
{
    const char *text = r->token.kind == TOKEN_NAME ? r->token.name->text : "";
    unsigned long long index = 0;
    char *end = NULL;

    if ((*text | 0x20) == letter && text[1])
        index = strtoull(text + 1, &end, 10);
    if (!end || *end || index > UINT32_MAX)
        fail_expecting(r, arena_printf(&r->context->arena, "a '%c' register or an argument of this clause", letter));
    advance(r);
    return index;
}

static struct clause read_clause(struct reader *r, char letter, unsigned int allowed)
{
    struct clause clause = {0};
    bool has_register = false;

    for (unsigned int key = 0; key < KEY_COUNT; ++key)
        clause.values[key] = keys[key].default_value;

    expect_mark(r, '(');
    do
    {
        if (accept_argument(r, allowed | KEY(SPACE), &clause))
            continue;
        if (has_register)
            fail_expecting(r, "an argument of this clause");
        clause.register_index = read_register(r, letter);
        has_register = true;
    } while (accept_mark(r, ','));

    if (!has_register)
        fail_expecting(r, "a register");
    if (allowed & ~clause.given & KEY(CONSTANT_COUNT))
        fail_expecting(r, keys[KEY_CONSTANT_COUNT].name);
    expect_mark(r, ')');
    return clause;
}

static uint32_t integer_of(const struct clause *clause, enum key key)
{
    return (uint32_t)clause->values[key];
}

static const struct descriptor_kind *accept_descriptor_kind(struct reader *r, bool in_table)
{
    for (size_t i = 0; i < ARRAY_SIZE(descriptor_kinds); ++i)
    {
        if ((in_table || descriptor_kinds[i].letter != 's') && accept_word(r, descriptor_kinds[i].name))
            return &descriptor_kinds[i];
    }
    return NULL;
}

static struct vkd3d_shader_descriptor_range1 read_range(struct reader *r, const struct descriptor_kind *kind)
{
    struct clause clause = read_clause(r, kind->letter, KEY(DESCRIPTOR_COUNT) | KEY(OFFSET) | KEY(FLAGS));
    struct vkd3d_shader_descriptor_range1 range = descriptor_range_from_1_0(
            &(struct vkd3d_shader_descriptor_range){kind->range_type, integer_of(&clause, KEY_DESCRIPTOR_COUNT),
                    clause.register_index, integer_of(&clause, KEY_SPACE), integer_of(&clause, KEY_OFFSET)});

    if (r->signature.version != VKD3D_SHADER_ROOT_SIGNATURE_VERSION_1_0)
        range.flags = integer_of(&clause, KEY_FLAGS);
    return range;
}

static void read_table(struct reader *r)
{
    VECTOR(struct vkd3d_shader_descriptor_range1) ranges = {0};
    struct vkd3d_shader_root_parameter1 *parameter;
    struct clause table = {0};

    expect_mark(r, '(');
    do
    {
        const struct descriptor_kind *kind = accept_descriptor_kind(r, true);

        if (kind)
            VECTOR_PUSH(&r->context->arena, &ranges, read_range(r, kind));
        else if (!accept_argument(r, KEY(VISIBILITY), &table))
            fail_expecting(r, "CBV, SRV, UAV, Sampler or visibility");
    } while (accept_mark(r, ','));
    expect_mark(r, ')');

    parameter = VECTOR_ADD(&r->context->arena, &r->parameters);
    parameter->parameter_type = VKD3D_SHADER_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE;
    parameter->u.descriptor_table = (struct vkd3d_shader_root_descriptor_table1){ranges.count, ranges.items};
    parameter->shader_visibility = integer_of(&table, KEY_VISIBILITY);
}

static void read_root_descriptor(struct reader *r, const struct descriptor_kind *kind)
{
    struct clause clause = read_clause(r, kind->letter, KEY(VISIBILITY) | KEY(FLAGS));
    struct vkd3d_shader_root_parameter1 *parameter = VECTOR_ADD(&r->context->arena, &r->parameters);

    parameter->parameter_type = kind->parameter_type;
    parameter->u.descriptor =
            (struct vkd3d_shader_root_descriptor1){clause.register_index, integer_of(&clause, KEY_SPACE),
                    r->signature.version == VKD3D_SHADER_ROOT_SIGNATURE_VERSION_1_0 ? ROOT_DESCRIPTOR_FLAGS_1_0
                                                                                    : integer_of(&clause, KEY_FLAGS)};
    parameter->shader_visibility = integer_of(&clause, KEY_VISIBILITY);
}

static void read_constants(struct reader *r)
{
    struct clause clause = read_clause(r, 'b', KEY(VISIBILITY) | KEY(CONSTANT_COUNT));
    struct vkd3d_shader_root_parameter1 *parameter = VECTOR_ADD(&r->context->arena, &r->parameters);

    parameter->parameter_type = VKD3D_SHADER_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS;
    parameter->u.constants = (struct vkd3d_shader_root_constants){
            clause.register_index, integer_of(&clause, KEY_SPACE), integer_of(&clause, KEY_CONSTANT_COUNT)};
    parameter->shader_visibility = integer_of(&clause, KEY_VISIBILITY);
}

static void read_static_sampler(struct reader *r)
{
    struct clause clause = read_clause(r, 's', KEY(VISIBILITY) | SAMPLER_KEYS);

    *VECTOR_ADD(&r->context->arena, &r->samplers) = (struct vkd3d_shader_static_sampler_desc){
            .filter = integer_of(&clause, KEY_FILTER),
            .address_u = integer_of(&clause, KEY_ADDRESS_U),
            .address_v = integer_of(&clause, KEY_ADDRESS_V),
            .address_w = integer_of(&clause, KEY_ADDRESS_W),
            .mip_lod_bias = (float)clause.values[KEY_LOD_BIAS],
            .max_anisotropy = integer_of(&clause, KEY_ANISOTROPY),
            .comparison_func = integer_of(&clause, KEY_COMPARISON),
            .border_colour = integer_of(&clause, KEY_BORDER_COLOUR),
            .min_lod = (float)clause.values[KEY_MIN_LOD],
            .max_lod = (float)clause.values[KEY_MAX_LOD],
            .shader_register = clause.register_index,
            .register_space = integer_of(&clause, KEY_SPACE),
            .shader_visibility = integer_of(&clause, KEY_VISIBILITY),
    };
}

static void read_element(struct reader *r)
{
    const struct descriptor_kind *kind = accept_descriptor_kind(r, false);

    if (kind)
    {
        read_root_descriptor(r, kind);
    }
    else if (accept_word(r, "DescriptorTable"))
    {
        read_table(r);
    }
    else if (accept_word(r, "RootConstants"))
    {
        read_constants(r);
    }
    else if (accept_word(r, "StaticSampler"))
    {
        read_static_sampler(r);
    }
    else
    {
        if (!accept_word(r, "RootFlags"))
            fail_expecting(r, "RootFlags, RootConstants, CBV, SRV, UAV, DescriptorTable or StaticSampler");
        expect_mark(r, '(');
        r->signature.desc.flags |= r->token.kind == ')' ? 0 : read_flags(r, root_flags);
        expect_mark(r, ')');
    }
}

static void run_validation(struct shader_context *context, void *signature)
{
    root_signature_validate(context, signature);
}

/* The rules know nothing of sources, so their message is reported again, with the place. */
static void validate(struct reader *r)
{
    static const char prefix[] = ": error: ";
    char *message;
    int result = shader_run("", VKD3D_SHADER_LOG_ERROR, &message, run_validation, &r->signature);

    shader_on_exit(r->context, free, message);
    if (result == VKD3D_OK)
        return;
    if (!message || result == VKD3D_ERROR_OUT_OF_MEMORY)
        shader_exit(r->context, VKD3D_ERROR_OUT_OF_MEMORY);
    message += strlen(prefix);
    shader_fail_at(r->context, VKD3D_ERROR_INVALID_SHADER, r->location, "%.*s", (int)strcspn(message, "\n"), message);
}

void hlsl_compile_root_signature(struct shader_context *context, struct name_table *names, const char *text,
        const struct source_location *location, enum vkd3d_shader_root_signature_version version,
        struct description *description)
{
    struct reader r = {.context = context, .location = location, .signature.version = version};
    struct vkd3d_shader_code code;

    root_signature_check_version(context, version);
    lexer_init(&r.lexer, names, text, NULL);
    for (advance(&r); r.token.kind != TOKEN_END;)
    {
        read_element(&r);
        if (r.token.kind != TOKEN_END)
            expect_mark(&r, ',');
    }

    r.signature.desc.parameter_count = r.parameters.count;
    r.signature.desc.parameters = r.parameters.items;
    r.signature.desc.static_sampler_count = r.samplers.count;
    r.signature.desc.static_samplers = r.samplers.items;
    validate(&r);
    code = root_signature_write(context, &r.signature);
    description->root_signature = code.code;
    description->root_signature_size = code.size;
}
