/* The words that HLSL reserves or defines, and the values of tokens. */
#include "hlsl/token.h"

#include <strings.h>

static const struct
{
    const char *text;
    enum token_kind kind;
    uint32_t modifier;
} words[] = {
        {"asm", KEYWORD_ASM, 0},
        {"break", KEYWORD_BREAK, 0},
        {"case", KEYWORD_CASE, 0},
        {"cbuffer", KEYWORD_CBUFFER, 0},
        {"class", KEYWORD_CLASS, 0},
        {"compile", KEYWORD_COMPILE, 0},
        {"continue", KEYWORD_CONTINUE, 0},
        {"default", KEYWORD_DEFAULT, 0},
        {"discard", KEYWORD_DISCARD, 0},
        {"do", KEYWORD_DO, 0},
        {"else", KEYWORD_ELSE, 0},
        {"false", KEYWORD_FALSE, 0},
        {"for", KEYWORD_FOR, 0},
        {"fxgroup", KEYWORD_FXGROUP, 0},
        {"if", KEYWORD_IF, 0},
        {"interface", KEYWORD_INTERFACE, 0},
        {"namespace", KEYWORD_NAMESPACE, 0},
        {"NULL", KEYWORD_NULL, 0},
        {"packoffset", KEYWORD_PACKOFFSET, 0},
        {"register", KEYWORD_REGISTER, 0},
        {"return", KEYWORD_RETURN, 0},
        {"sampler_state", KEYWORD_SAMPLER_STATE, 0},
        {"struct", KEYWORD_STRUCT, 0},
        {"switch", KEYWORD_SWITCH, 0},
        {"tbuffer", KEYWORD_TBUFFER, 0},
        {"technique10", KEYWORD_TECHNIQUE, 0},
        {"technique11", KEYWORD_TECHNIQUE, 0},
        {"true", KEYWORD_TRUE, 0},
        {"typedef", KEYWORD_TYPEDEF, 0},
        {"unsigned", KEYWORD_UNSIGNED, 0},
        {"while", KEYWORD_WHILE, 0},

        {"column_major", KEYWORD_MODIFIER, HLSL_MODIFIER_COLUMN_MAJOR},
        {"const", KEYWORD_MODIFIER, HLSL_MODIFIER_CONST},
        {"export", KEYWORD_MODIFIER, HLSL_MODIFIER_EXPORT},
        {"extern", KEYWORD_MODIFIER, HLSL_MODIFIER_EXTERN},
        {"groupshared", KEYWORD_MODIFIER, HLSL_MODIFIER_GROUPSHARED},
        {"in", KEYWORD_MODIFIER, HLSL_MODIFIER_IN},
        {"inline", KEYWORD_MODIFIER, HLSL_MODIFIER_INLINE},
        {"inout", KEYWORD_MODIFIER, HLSL_MODIFIER_IN | HLSL_MODIFIER_OUT},
        {"nointerpolation", KEYWORD_MODIFIER, HLSL_MODIFIER_NOINTERPOLATION},
        {"out", KEYWORD_MODIFIER, HLSL_MODIFIER_OUT},
        {"row_major", KEYWORD_MODIFIER, HLSL_MODIFIER_ROW_MAJOR},
        {"snorm", KEYWORD_MODIFIER, HLSL_MODIFIER_SNORM},
        {"static", KEYWORD_MODIFIER, HLSL_MODIFIER_STATIC},
        {"uniform", KEYWORD_MODIFIER, HLSL_MODIFIER_UNIFORM},
        {"unorm", KEYWORD_MODIFIER, HLSL_MODIFIER_UNORM},
        {"volatile", KEYWORD_MODIFIER, HLSL_MODIFIER_VOLATILE},

        /* These are modifiers only before a type, and names elsewhere. */
        {"centroid", TOKEN_NAME, HLSL_MODIFIER_CENTROID},
        {"globallycoherent", TOKEN_NAME, HLSL_MODIFIER_GLOBALLYCOHERENT},
        {"line", TOKEN_NAME, HLSL_MODIFIER_LINE},
        {"lineadj", TOKEN_NAME, HLSL_MODIFIER_LINEADJ},
        {"linear", TOKEN_NAME, HLSL_MODIFIER_LINEAR},
        {"noperspective", TOKEN_NAME, HLSL_MODIFIER_NOPERSPECTIVE},
        {"point", TOKEN_NAME, HLSL_MODIFIER_POINT},
        {"precise", TOKEN_NAME, HLSL_MODIFIER_PRECISE},
        {"sample", TOKEN_NAME, HLSL_MODIFIER_SAMPLE},
        {"shared", TOKEN_NAME, HLSL_MODIFIER_SHARED},
        {"triangle", TOKEN_NAME, HLSL_MODIFIER_TRIANGLE},
        {"triangleadj", TOKEN_NAME, HLSL_MODIFIER_TRIANGLEADJ},
};

/* The words that came with a later version of HLSL. */
static const struct
{
    const char *text;
    enum token_kind kind;
    uint32_t modifier;
    unsigned int version;
} newer_words[] = {
        {"_Static_assert", KEYWORD_STATIC_ASSERT, 0, 2016},
        {"sizeof", KEYWORD_SIZEOF, 0, 2016},
        {"static_cast", KEYWORD_STATIC_CAST, 0, 2016},
        {"using", KEYWORD_USING, 0, 2016},
        {"enum", KEYWORD_ENUM, 0, 2017},
        {"operator", KEYWORD_OPERATOR, 0, 2021},
        {"template", KEYWORD_TEMPLATE, 0, 2021},
        {"typename", KEYWORD_TYPENAME, 0, 2021},

        {"center", TOKEN_NAME, HLSL_MODIFIER_LINEAR, 2016},
        {"indices", TOKEN_NAME, HLSL_MODIFIER_INDICES, 2016},
        {"payload", TOKEN_NAME, HLSL_MODIFIER_PAYLOAD, 2016},
        {"primitives", TOKEN_NAME, HLSL_MODIFIER_PRIMITIVES, 2016},
        {"vertices", TOKEN_NAME, HLSL_MODIFIER_VERTICES, 2016},
};

/* The checker knows the heaps, in the models that have them. */
static const struct
{
    const char *text, *explanation;
} absent_words[] = {
        {"ResourceDescriptorHeap", "needs shader model 6.6"},
        {"SamplerDescriptorHeap", "needs shader model 6.6"},
        {"RWTexture2DMS", "needs shader model 6.7"},
        {"RWTexture2DMSArray", "needs shader model 6.7"},
        {"Barrier", "needs shader model 6.8"},
};

/* How DXC's names for ray tracing and sampler feedback begin. */
static const char *const unsupported_prefixes[] = {"AcceptHitAndEndSearch", "BuiltInTriangleIntersectionAttributes",
        "CANDIDATE_", "COMMITTED_", "CallShader", "DispatchRays", "FeedbackTexture2D", "GeometryIndex", "HIT_KIND_",
        "HitKind", "IgnoreHit", "InstanceID", "InstanceIndex", "ObjectRay", "ObjectToWorld", "PrimitiveIndex",
        "RAY_FLAG", "RayDesc", "RayFlags", "RayQuery", "RayTCurrent", "RayTMin", "ReportHit", "SAMPLER_FEEDBACK_",
        "TraceRay", "WorldRay", "WorldToObject"};

enum spelling_need
{
    NEEDS_NOTHING,
    NEEDS_SIZED_TYPES,
    NEEDS_16_BIT_TYPES,
};

/* Each has its vectors and matrices. The first that the dialect has counts. */
static const struct base_spelling
{
    const char *text;
    enum hlsl_base base;
    enum spelling_need need;
    bool is_distinct; /* To DXC it is another type with the same values, so that a function can have both overloads. */
} base_spellings[] = {
        {"half", HLSL_FLOAT16, NEEDS_16_BIT_TYPES, false},
        {"min10float", HLSL_FLOAT16, NEEDS_16_BIT_TYPES, true},
        {"min16float", HLSL_FLOAT16, NEEDS_16_BIT_TYPES, true},
        {"min12int", HLSL_INT16, NEEDS_16_BIT_TYPES, true},
        {"min16int", HLSL_INT16, NEEDS_16_BIT_TYPES, true},
        {"min16uint", HLSL_UINT16, NEEDS_16_BIT_TYPES, true},
        {"float16_t", HLSL_FLOAT16, NEEDS_16_BIT_TYPES, false},
        {"int16_t", HLSL_INT16, NEEDS_16_BIT_TYPES, false},
        {"uint16_t", HLSL_UINT16, NEEDS_16_BIT_TYPES, false},

        {"bool", HLSL_BOOL, NEEDS_NOTHING, false},
        {"int", HLSL_INT, NEEDS_NOTHING, false},
        {"uint", HLSL_UINT, NEEDS_NOTHING, false},
        {"dword", HLSL_UINT, NEEDS_NOTHING, false},
        {"half", HLSL_HALF, NEEDS_NOTHING, false},
        {"float", HLSL_FLOAT, NEEDS_NOTHING, false},
        {"double", HLSL_DOUBLE, NEEDS_NOTHING, false},
        {"min10float", HLSL_MIN10FLOAT, NEEDS_NOTHING, false},
        {"min16float", HLSL_MIN16FLOAT, NEEDS_NOTHING, false},
        {"min12int", HLSL_MIN12INT, NEEDS_NOTHING, false},
        {"min16int", HLSL_MIN16INT, NEEDS_NOTHING, false},
        {"min16uint", HLSL_MIN16UINT, NEEDS_NOTHING, false},

        {"int32_t", HLSL_INT, NEEDS_SIZED_TYPES, false},
        {"uint32_t", HLSL_UINT, NEEDS_SIZED_TYPES, false},
        {"int64_t", HLSL_INT64, NEEDS_SIZED_TYPES, false},
        {"uint64_t", HLSL_UINT64, NEEDS_SIZED_TYPES, false},
        {"float32_t", HLSL_FLOAT, NEEDS_SIZED_TYPES, false},
        {"float64_t", HLSL_DOUBLE, NEEDS_SIZED_TYPES, false},
        {"int8_t4_packed", HLSL_UINT, NEEDS_SIZED_TYPES, true},
        {"uint8_t4_packed", HLSL_UINT, NEEDS_SIZED_TYPES, true},
};

static const struct
{
    const char *text;
    enum hlsl_object object;
} object_aliases[] = {
        {"sampler", HLSL_OBJECT_SAMPLER},
        {"texture1D", HLSL_OBJECT_TEXTURE_1D},
        {"texture2D", HLSL_OBJECT_TEXTURE_2D},
        {"texture3D", HLSL_OBJECT_TEXTURE_3D},
        {"textureCUBE", HLSL_OBJECT_TEXTURE_CUBE},
};

static const char *const intrinsic_names[] = {
#define INTRINSIC(id, name, bases, signature, model, stages) name,
#define OVERLOAD(id, name, bases, signature, model, stages) name,
#include "hlsl/intrinsics.def"
};

static bool is_size(char c)
{
    return c >= '1' && c <= '4';
}

/* "float", "float3" or "float3x4". */
static const struct hlsl_type *find_numeric_type(
        struct arena *arena, const char *text, size_t length, enum spelling_need met)
{
    unsigned int rows = 0, columns = 0;
    const struct hlsl_type *type;
    struct hlsl_type *distinct;

    if (!strchr("bdfhimu", *text))
        return NULL;
    if (length > 1 && is_size(text[length - 1]))
        columns = text[--length] - '0';
    if (columns && length > 2 && text[length - 1] == 'x' && is_size(text[length - 2]))
    {
        rows = text[length - 2] - '0';
        length -= 2;
    }

    for (const struct base_spelling *s = base_spellings; s < base_spellings + ARRAY_SIZE(base_spellings); ++s)
    {
        if (*s->text != *text || s->need > met || strncmp(s->text, text, length) != 0 || s->text[length])
            continue;
        type = rows       ? hlsl_matrix_type(s->base, rows, columns)
                : columns ? hlsl_vector_type(s->base, columns)
                          : hlsl_scalar_type(s->base);
        if (!s->is_distinct)
            return type;
        distinct = arena_copy(arena, type, sizeof(*type));
        distinct->spelling = 1 + (s - base_spellings);
        return distinct;
    }
    return NULL;
}

/* Direct3D 8's effects had these types, in any case. */
static const struct hlsl_type *find_loose_type(const char *text, size_t length)
{
    const struct
    {
        const char *text;
        size_t length;
        const struct hlsl_type *type;
    } types[] = {
            {"dword", 5, hlsl_scalar_type(HLSL_UINT)},
            {"float", 5, hlsl_scalar_type(HLSL_FLOAT)},
            {"vector", 6, hlsl_vector_type(HLSL_FLOAT, 4)},
            {"matrix", 6, hlsl_matrix_type(HLSL_FLOAT, 4, 4)},
            {"string", 6, hlsl_object_type(HLSL_OBJECT_STRING)},
            {"texture", 7, hlsl_object_type(HLSL_OBJECT_UNTYPED_TEXTURE)},
            {"pixelshader", 11, hlsl_object_type(HLSL_OBJECT_PIXEL_SHADER)},
            {"vertexshader", 12, hlsl_object_type(HLSL_OBJECT_VERTEX_SHADER)},
    };

    for (size_t i = 0; i < ARRAY_SIZE(types); ++i)
    {
        if (length == types[i].length && (*text | 0x20) == *types[i].text && !strcasecmp(text, types[i].text))
            return types[i].type;
    }
    return NULL;
}

static enum spelling_need met_need(const struct hlsl_dialect *dialect)
{
    return dialect->has_16_bit_types   ? NEEDS_16_BIT_TYPES
            : dialect->has_sized_types ? NEEDS_SIZED_TYPES
                                       : NEEDS_NOTHING;
}

struct hlsl_name *hlsl_intern(struct name_table *names, const char *text, size_t length)
{
    struct hash_entry *entry = hash_map_insert(&names->map, text, length);
    struct hlsl_name *name = entry->value;

    if (LIKELY(name))
        return name;

    entry->value = name = ARENA_NEW(names->arena, struct hlsl_name);
    entry->key = name->text = arena_string(names->arena, text, length);
    name->length = length;
    name->kind = TOKEN_NAME;
    name->is_qualified = memchr(text, ':', length);
    if (!(name->builtin_type = find_numeric_type(names->arena, name->text, length, met_need(&names->dialect)))
            && !names->dialect.has_cpp_declarations)
        name->is_loose_type = (name->builtin_type = find_loose_type(name->text, length));
    name->is_type = name->builtin_type;
    return name;
}

struct hlsl_name *hlsl_intern_word(struct name_table *names, const char *text)
{
    return hlsl_intern(names, text, strlen(text));
}

static void define_type(struct name_table *names, const char *text, const struct hlsl_type *type, bool is_template)
{
    struct hlsl_name *name = hlsl_intern_word(names, text);

    name->builtin_type = type;
    name->is_type = true;
    name->is_loose_type = false;
    name->is_template = is_template;
}

static void define_object(struct name_table *names, const char *text, enum hlsl_object object)
{
    const struct hlsl_object_info *info = &hlsl_objects[object];

    define_type(names, text, hlsl_object_type(object),
            info->family != HLSL_FAMILY_SAMPLER && info->family < HLSL_FAMILY_EFFECT
                    && info->dimension != HLSL_DIMENSION_RAW);
}

void hlsl_names_init(
        struct name_table *names, struct arena *arena, const struct hlsl_profile *profile, struct hlsl_dialect dialect)
{
    *names = (struct name_table){.arena = arena, .map.arena = arena, .profile = profile, .dialect = dialect};

    for (size_t i = 0; i < ARRAY_SIZE(words); ++i)
    {
        struct hlsl_name *name = hlsl_intern_word(names, words[i].text);

        name->kind = words[i].kind;
        name->modifier = words[i].modifier;
    }
    for (size_t i = 0; i < ARRAY_SIZE(newer_words); ++i)
    {
        if (dialect.version >= newer_words[i].version)
        {
            struct hlsl_name *name = hlsl_intern_word(names, newer_words[i].text);

            name->kind = newer_words[i].kind;
            name->modifier = newer_words[i].modifier;
        }
    }
    for (size_t i = ARRAY_SIZE(intrinsic_names); i > 0; --i)
        hlsl_intern_word(names, intrinsic_names[i - 1])->intrinsic_row = i;

    for (unsigned int object = 0; object < HLSL_OBJECT_COUNT; ++object)
    {
        if (hlsl_objects[object].family <= (dialect.has_model_6_library ? HLSL_FAMILY_RAYS : HLSL_FAMILY_EFFECT))
            define_object(names, hlsl_objects[object].name, object);
    }
    for (size_t i = 0; i < ARRAY_SIZE(object_aliases); ++i)
        define_object(names, object_aliases[i].text, object_aliases[i].object);
    if (dialect.has_model_6_library)
        hlsl_intern_word(names, "RayQuery")->is_source_template = true;
    define_type(names, "void", &hlsl_void_type, false);
    define_type(names, "vector", hlsl_vector_type(HLSL_FLOAT, 4), true);
    define_type(names, "matrix", hlsl_matrix_type(HLSL_FLOAT, 4, 4), true);
}

bool hlsl_is_unsupported_word(const struct hlsl_name *name)
{
    for (size_t i = 0; i < ARRAY_SIZE(unsupported_prefixes); ++i)
    {
        if (!strncmp(name->text, unsupported_prefixes[i], strlen(unsupported_prefixes[i])))
            return true;
    }
    return false;
}

const char *hlsl_explain_missing_word(const struct name_table *names, const struct hlsl_name *name)
{
    bool is_model_6 = names->dialect.version != HLSL_VERSION_FXC;

    for (size_t i = 0; i < ARRAY_SIZE(newer_words); ++i)
    {
        if (strcmp(name->text, newer_words[i].text) != 0 || names->dialect.version >= newer_words[i].version
                || newer_words[i].modifier)
            continue;
        if (newer_words[i].version == 2016)
            return "needs shader model 6.0";
        return arena_printf(
                names->arena, "needs %sHLSL %u", is_model_6 ? "" : "shader model 6.0 and ", newer_words[i].version);
    }
    for (size_t i = 0; i < ARRAY_SIZE(absent_words); ++i)
    {
        if (!strcmp(name->text, absent_words[i].text))
            return absent_words[i].explanation;
    }
    if (name->builtin_type)
        return NULL;
    if (find_numeric_type(names->arena, name->text, name->length, NEEDS_SIZED_TYPES))
        return "needs shader model 6.0";
    if (find_numeric_type(names->arena, name->text, name->length, NEEDS_16_BIT_TYPES))
        return "needs shader model 6.2 and the option for 16-bit types";
    return NULL;
}

const char *hlsl_modifier_name(enum hlsl_modifier modifier)
{
    size_t i = 0;

    if (modifier & HLSL_MESH_MODIFIERS)
    {
        while (newer_words[i].modifier != modifier)
            ++i;
        return newer_words[i].text;
    }
    while (words[i].modifier != modifier)
        ++i;
    return words[i].text;
}

unsigned int token_precedence(unsigned int kind)
{
    static const uint8_t precedences[UINT8_MAX + 1] = {
            [TOKEN_LOGICAL_OR] = 1,
            [TOKEN_LOGICAL_AND] = 2,
            ['|'] = 3,
            ['^'] = 4,
            ['&'] = 5,
            [TOKEN_EQUAL] = 6,
            [TOKEN_NOT_EQUAL] = 6,
            ['<'] = 7,
            ['>'] = 7,
            [TOKEN_LESS_EQUAL] = 7,
            [TOKEN_GREATER_EQUAL] = 7,
            [TOKEN_SHIFT_LEFT] = 8,
            [TOKEN_SHIFT_RIGHT] = 8,
            ['+'] = 9,
            ['-'] = 9,
            ['*'] = 10,
            ['/'] = 10,
            ['%'] = 10,
    };

    return precedences[kind];
}

/* 16 if the character is no digit. */
static unsigned int digit_value(char c)
{
    if (c >= '0' && c <= '9')
        return c - '0';
    c |= 0x20;
    return c >= 'a' && c <= 'f' ? c - 'a' + 10 : 16;
}

static size_t read_digits(const char *text, size_t length, unsigned int radix, uint64_t *value)
{
    size_t i;

    *value = 0;
    for (i = 0; i < length && digit_value(text[i]) < radix; ++i)
        *value = *value * radix + digit_value(text[i]);
    return i;
}

size_t token_read_integer(const struct hlsl_token *token, uint64_t *value)
{
    const char *text = token->text;

    if (token->length > 2 && text[0] == '0' && (text[1] | 0x20) == 'x')
        return 2 + read_digits(text + 2, token->length - 2, 16, value);
    if (token->length > 2 && text[0] == '0' && (text[1] | 0x20) == 'b')
        return 2 + read_digits(text + 2, token->length - 2, 2, value);
    return read_digits(text, token->length, text[0] == '0' ? 8 : 10, value);
}

/* Reads what follows a backslash, and returns its length. */
static size_t append_escape(struct text *text, const char *escape, size_t length)
{
    static const char letters[] = "abfnrtv", controls[] = "\a\b\f\n\r\t\v";
    const char *letter = strchr(letters, *escape);
    uint64_t value = (unsigned char)*escape;
    size_t size = 1;
    char byte;

    if (*escape == '\n' || *escape == '\r')
        return 1 + (length > 1 && !strncmp(escape, "\r\n", 2));
    if (letter)
        value = (unsigned char)controls[letter - letters];
    else if (*escape == 'x')
        size += read_digits(escape + 1, length - 1, 16, &value);
    else if (digit_value(*escape) < 8)
        size = read_digits(escape, MIN(length, 3), 8, &value);
    byte = (char)value;
    text_append(text, &byte, 1);
    return size;
}

void token_append_contents(struct text *text, const struct hlsl_token *token)
{
    const char *end = token->text + token->length - 1;

    text_add(text, "");
    for (const char *c = token->text + 1; c < end; ++c)
    {
        if (*c == '\\' && c + 1 < end)
            c += append_escape(text, c + 1, end - c - 1);
        else
            text_append(text, c, 1);
    }
}
