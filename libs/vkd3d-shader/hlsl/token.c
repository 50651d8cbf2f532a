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
static const struct hlsl_type *find_numeric_type(const char *text, size_t length)
{
    unsigned int rows = 0, columns = 0;

    if (length > 1 && is_size(text[length - 1]))
        columns = text[--length] - '0';
    if (columns && length > 2 && text[length - 1] == 'x' && is_size(text[length - 2]))
    {
        rows = text[length - 2] - '0';
        length -= 2;
    }

    for (unsigned int base = 0; base <= HLSL_BASE_COUNT; ++base)
    {
        const char *base_name = base < HLSL_BASE_COUNT ? hlsl_base_name(base) : "dword";
        enum hlsl_base meant = base < HLSL_BASE_COUNT ? base : HLSL_UINT;

        if (strchr(base_name, '_'))
            continue;
        if (*base_name != *text || strncmp(base_name, text, length) != 0 || base_name[length])
            continue;
        if (rows)
            return hlsl_matrix_type(meant, rows, columns);
        return columns ? hlsl_vector_type(meant, columns) : hlsl_scalar_type(meant);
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
    if (!(name->builtin_type = find_numeric_type(name->text, length)))
        name->is_loose_type = (name->builtin_type = find_loose_type(name->text, length));
    name->is_type = name->builtin_type;
    return name;
}

static struct hlsl_name *intern_word(struct name_table *names, const char *text)
{
    return hlsl_intern(names, text, strlen(text));
}

static void define_type(struct name_table *names, const char *text, const struct hlsl_type *type, bool is_template)
{
    struct hlsl_name *name = intern_word(names, text);

    name->builtin_type = type;
    name->is_type = true;
    name->is_loose_type = false;
    name->is_template = is_template;
}

static void define_object(struct name_table *names, const char *text, enum hlsl_object object)
{
    const struct hlsl_object_info *info = &hlsl_objects[object];

    define_type(names, text, hlsl_object_type(object),
            info->family != HLSL_FAMILY_SAMPLER && info->family != HLSL_FAMILY_EFFECT
                    && info->dimension != HLSL_DIMENSION_RAW);
}

void hlsl_names_init(struct name_table *names, struct arena *arena)
{
    *names = (struct name_table){.arena = arena, .map.arena = arena};

    for (size_t i = 0; i < ARRAY_SIZE(words); ++i)
    {
        struct hlsl_name *name = intern_word(names, words[i].text);

        name->kind = words[i].kind;
        name->modifier = words[i].modifier;
    }
    for (size_t i = ARRAY_SIZE(intrinsic_names); i > 0; --i)
        intern_word(names, intrinsic_names[i - 1])->intrinsic_row = i;

    for (unsigned int object = 0; object < HLSL_OBJECT_COUNT; ++object)
        define_object(names, hlsl_objects[object].name, object);
    for (size_t i = 0; i < ARRAY_SIZE(object_aliases); ++i)
        define_object(names, object_aliases[i].text, object_aliases[i].object);
    define_type(names, "void", &hlsl_void_type, false);
    define_type(names, "vector", hlsl_vector_type(HLSL_FLOAT, 4), true);
    define_type(names, "matrix", hlsl_matrix_type(HLSL_FLOAT, 4, 4), true);
}

const char *hlsl_modifier_name(enum hlsl_modifier modifier)
{
    size_t i = 0;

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
