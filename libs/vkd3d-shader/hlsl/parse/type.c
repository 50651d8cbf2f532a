/* Parses types, with the definitions of structures and enumerations. */
#include "hlsl/parse/parser.h"

static bool is_modifier(const struct hlsl_token *token)
{
    if (token->kind != TOKEN_NAME || !token->name->modifier)
        return false;
    return token->name->kind == KEYWORD_MODIFIER || (token[1].kind == TOKEN_NAME && !token->name->is_type);
}

uint32_t parse_modifiers(struct parser *p, uint32_t modifiers)
{
    for (; is_modifier(p->token); ++p->token)
    {
        if ((modifiers & p->token->name->modifier) && !p->is_cpp)
            shader_error(p->context, &p->token->location, "'%s' is stated twice", p->token->name->text);
        modifiers |= p->token->name->modifier;
    }
    return modifiers;
}

const struct hlsl_token *skip_type(struct parser *p, const struct hlsl_token *token)
{
    const struct hlsl_token *start = token;
    const struct hlsl_name *last;
    bool is_announced;

    while (is_modifier(token) || token_class(token) == KEYWORD_UNSIGNED || token_class(token) == KEYWORD_TYPENAME
            || token_class(token) == KEYWORD_STRUCT || token_class(token) == KEYWORD_ENUM)
        ++token;
    is_announced = token != start;
    if (is_announced && token_class(token) != TOKEN_NAME && token->kind != TOKEN_SCOPE)
        return token;
    token = skip_path(p, token, &last);
    return token && (is_announced || names_type(p, last)) ? token : NULL;
}

static void parse_bases(struct parser *p, struct syntax_type *type)
{
    const struct syntax_type **link = &type->bases;

    do
    {
        struct syntax_type *base = parse_type(p);

        *link = base;
        link = &base->next;
    } while (accept(p, ','));
}

static void parse_type_name(struct parser *p, struct syntax_type *type, const char *what)
{
    const struct syntax_type *path;

    type->name = parse_path(p, what, &path);
    if (!path)
        return;
    type->qualifier = path->qualifier;
    type->has_arguments = path->has_arguments;
    type->arguments = path->arguments;
}

/* Reads up to the brace. Returns false if the type is only named. */
static bool parse_tag(struct parser *p, struct syntax_type *type)
{
    if (p->names_template && peek(p) == TOKEN_NAME
            && (peek_second(p) == '{' || peek_second(p) == ':' || peek_second(p) == ';'))
        p->token->name->is_source_template = true;
    p->names_template = false;

    if (peek(p) != '{' && !(type->is_enumeration && peek(p) == ':'))
        parse_type_name(p, type, "a name or '{'");
    type->is_definition = peek(p) == '{' || peek(p) == ':';
    type->is_tagged = !type->is_definition;
    if (type->name && (type->is_definition || (p->is_cpp && peek(p) == ';')))
        declare_name(p, type->name, true);
    if (type->is_definition && accept(p, ':'))
        parse_bases(p, type);
    return type->is_definition;
}

static void parse_structure(struct parser *p, struct syntax_type *type)
{
    type->is_interface = token_class(p->token++) == KEYWORD_INTERFACE;
    if (p->is_cpp)
        parse_attributes(p);
    if (parse_tag(p, type))
        type->members = parse_members(p, PLACE_MEMBER);
}

static void parse_enumeration(struct parser *p, struct syntax_type *type)
{
    const struct syntax_declarator **link = &type->enumerators;

    ++p->token;
    type->is_enumeration = true;
    type->is_scoped = accept(p, KEYWORD_CLASS) || accept(p, KEYWORD_STRUCT);
    if (!parse_tag(p, type))
        return;

    expect(p, '{');
    while (peek(p) != '}' && peek(p) != TOKEN_END)
    {
        struct syntax_declarator *enumerator = start_declarator(p);

        if (accept(p, '='))
            enumerator->initialiser = parse_assignment(p);
        *link = enumerator;
        link = &enumerator->next;
        if (!accept(p, ','))
            break;
    }
    expect(p, '}');
}

static void parse_builtin_arguments(struct parser *p, struct syntax_type *type)
{
    const struct syntax_expr **link = &type->template_sizes;

    if (p->is_cpp && accept(p, '>'))
        return;
    type->element = p->is_cpp ? parse_type_operand(p)->type : parse_type(p);
    while (accept(p, ','))
    {
        struct syntax_expr *size = p->is_cpp ? parse_template_value(p) : parse_template_size(p);

        *link = size;
        link = &size->next;
    }
    close_template_arguments(p);
}

/* In C++'s declarations, "unsigned" needs no "int". */
static bool lacks_int(struct parser *p)
{
    return p->is_cpp && (peek(p) != TOKEN_NAME || !p->token->name->is_type);
}

struct syntax_type *parse_type(struct parser *p)
{
    struct syntax_type *type = ARENA_NEW(p->arena, struct syntax_type);

    descend(p);
    type->modifiers = parse_modifiers(p, 0);
    type->is_unsigned = accept(p, KEYWORD_UNSIGNED);
    accept(p, KEYWORD_TYPENAME);
    type->location = p->token->location;
    type->pragmas = p->token->pragmas;

    if (peek(p) == KEYWORD_STRUCT || peek(p) == KEYWORD_CLASS || peek(p) == KEYWORD_INTERFACE)
    {
        parse_structure(p, type);
    }
    else if (peek(p) == KEYWORD_ENUM)
    {
        parse_enumeration(p, type);
    }
    else if (type->is_unsigned && lacks_int(p))
    {
        type->name = hlsl_intern_word(p->names, "int");
    }
    else
    {
        parse_type_name(p, type, "a type");
        if (type->name->is_template && accept(p, '<'))
            parse_builtin_arguments(p, type);
    }
    if (peek(p) == KEYWORD_MODIFIER
            && (type->is_definition || p->is_cpp || p->token->name->modifier == HLSL_MODIFIER_CONST))
        type->modifiers = parse_modifiers(p, type->modifiers);
    --p->depth;
    return type;
}

struct syntax_expr *parse_type_operand(struct parser *p)
{
    struct syntax_expr *expr = new_expr(p, SYNTAX_TYPE);
    struct syntax_type *type = parse_type(p);

    type->array_sizes = parse_array_sizes(p);
    expr->type = type;
    return expr;
}
