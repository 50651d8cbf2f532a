/* Parses templates, and the names that have template arguments in them.
 *
 * A '<' opens arguments if a '>' closes them, and either the name before it is that of a template or they make no
 * sense as a comparison: a type comes first, or "()" follows. That covers Load<T>(), and a member that is used above
 * its declaration. */
#include "hlsl/parse/parser.h"

#define MAX_ARGUMENT_TOKENS 1024

/* Those that can be overloaded, apart from () and []. */
static const uint8_t overloadable_operators[] = {'+', '-', '*', '/', '%', '&', '|', '^', '~', '!', '<', '>',
        TOKEN_SHIFT_LEFT, TOKEN_SHIFT_RIGHT, TOKEN_LESS_EQUAL, TOKEN_GREATER_EQUAL, TOKEN_EQUAL, TOKEN_NOT_EQUAL,
        TOKEN_LOGICAL_AND, TOKEN_LOGICAL_OR};

/* From a '<' to the token after its '>'; NULL if it has none. A ">>" that also closes an outer list is not passed. */
static const struct hlsl_token *skip_arguments(const struct hlsl_token *token)
{
    unsigned int angles = 0, brackets = 0;

    for (unsigned int i = 0; i < MAX_ARGUMENT_TOKENS; ++i, ++token)
    {
        unsigned int kind = token->kind;

        if (kind == TOKEN_END || kind == ';' || kind == '{' || kind == '}')
            return NULL;
        if (kind == '(' || kind == '[')
            ++brackets;
        else if ((kind == ')' || kind == ']') && !brackets--)
            return NULL;
        else if (brackets)
            continue;
        else if (kind == '<'
                && (!i
                        || (token[-1].kind == TOKEN_NAME
                                && (token[-1].name->is_template || token[-1].name->is_source_template
                                        || token[-1].name->kind == KEYWORD_STATIC_CAST))))
            ++angles;
        else if (kind == TOKEN_SHIFT_RIGHT && angles == 1)
            return token;
        else if ((kind == '>' || kind == TOKEN_SHIFT_RIGHT) && !(angles -= 1 + (kind == TOKEN_SHIFT_RIGHT)))
            return token + 1;
    }
    return NULL;
}

static bool starts_with_type(const struct hlsl_token *token)
{
    while (token->kind == TOKEN_NAME && token[1].kind == TOKEN_SCOPE)
        token += 2;
    if (token_class(token) != TOKEN_NAME)
        return token_class(token) == KEYWORD_UNSIGNED || token_class(token) == KEYWORD_TYPENAME
                || token_class(token) == KEYWORD_MODIFIER;
    return token->name->is_type && token[1].kind != '(';
}

/* The token after the arguments that follow a name; NULL if none do. */
static const struct hlsl_token *skip_arguments_of(const struct parser *p, const struct hlsl_token *name)
{
    bool is_known = name->name->is_source_template || (name > p->first && token_class(name - 1) == KEYWORD_TEMPLATE);
    const struct hlsl_token *end;

    if (name[1].kind != '<')
        return NULL;
    if (is_known || (name->name->is_template && name->name->is_type))
        return skip_arguments(name + 1);
    if (!p->is_cpp || !(end = skip_arguments(name + 1)) || end->kind != '(')
        return NULL;
    return end[1].kind == ')' || starts_with_type(name + 2) ? end : NULL;
}

const struct hlsl_token *skip_path(struct parser *p, const struct hlsl_token *token, const struct hlsl_name **last)
{
    token += token->kind == TOKEN_SCOPE;
    for (;;)
    {
        const struct hlsl_token *end;

        if (token_class(token) != TOKEN_NAME)
            return NULL;
        *last = token->name;
        token = (end = skip_arguments_of(p, token)) ? end : token + 1;
        if (token->kind != TOKEN_SCOPE)
            return token;
        token += 1 + (token_class(token + 1) == KEYWORD_TEMPLATE);
    }
}

struct syntax_expr *parse_template_value(struct parser *p)
{
    bool outer = p->in_template_arguments;
    struct syntax_expr *value;

    p->in_template_arguments = true;
    value = parse_assignment(p);
    p->in_template_arguments = outer;
    return value;
}

static struct syntax_expr *parse_template_argument(struct parser *p)
{
    const struct hlsl_token *end = skip_type(p, p->token);

    return end && (end->kind == ',' || end->kind == '>' || end->kind == TOKEN_SHIFT_RIGHT || end->kind == '[')
            ? parse_type_operand(p)
            : parse_template_value(p);
}

void close_template_arguments(struct parser *p)
{
    /* Half of a ">>" closes this list, and half the one around it. */
    if (peek(p) == TOKEN_SHIFT_RIGHT)
        p->token->kind = '>';
    else
        expect(p, '>');
}

static void parse_template_arguments(struct parser *p, struct syntax_type *path)
{
    const struct syntax_expr **link = &path->arguments;

    path->has_arguments = true;
    expect(p, '<');
    if (peek(p) != '>' && peek(p) != TOKEN_SHIFT_RIGHT)
    {
        do
        {
            struct syntax_expr *argument = parse_template_argument(p);

            *link = argument;
            link = &argument->next;
        } while (accept(p, ','));
    }
    close_template_arguments(p);
}

/* Reads what follows the word "operator". */
static void append_operator(struct parser *p, struct text *name)
{
    const struct hlsl_token *token = p->token;

    if (accept(p, '(') || accept(p, '['))
    {
        expect(p, token->kind == '(' ? ')' : ']');
        text_add(name, token->kind == '(' ? "operator()" : "operator[]");
    }
    else if (memchr(overloadable_operators, token->kind, sizeof(overloadable_operators)))
    {
        text_printf(name, "operator%.*s", (int)token->length, p->token++->text);
    }
    else
    {
        syntax_expected(p, "an operator that can be overloaded, which assignments, ++, -- and conversions cannot");
    }
}

static bool at_source_template(const struct parser *p, const struct hlsl_token *name)
{
    return !name->name->is_template && skip_arguments_of(p, name);
}

/* Reads "a::b::c", up to any template arguments. */
static struct hlsl_name *parse_joined_name(struct parser *p, const char *what, bool *has_arguments)
{
    struct text joined = {.arena = p->arena};

    *has_arguments = false;
    text_add(&joined, accept(p, TOKEN_SCOPE) ? "::" : "");
    for (;; text_add(&joined, "::"))
    {
        accept(p, KEYWORD_TEMPLATE);
        if (accept(p, KEYWORD_OPERATOR))
        {
            append_operator(p, &joined);
            break;
        }
        if (peek(p) != TOKEN_NAME)
        {
            syntax_expected(p, what);
            break;
        }
        *has_arguments = at_source_template(p, p->token);
        text_add(&joined, p->token++->name->text);
        if (*has_arguments || !accept(p, TOKEN_SCOPE))
            break;
    }
    return hlsl_intern(p->names, joined.data, joined.size);
}

struct hlsl_name *parse_path(struct parser *p, const char *what, const struct syntax_type **path)
{
    unsigned int depth = p->depth;
    struct hlsl_name *name;
    bool has_arguments;

    *path = NULL;
    if (!p->is_cpp || (peek(p) == TOKEN_NAME && p->token[1].kind != TOKEN_SCOPE && p->token[1].kind != '<'))
        return expect_name(p, what);
    do
    {
        struct source_location location = p->token->location;
        struct syntax_type *part;

        descend(p);
        name = parse_joined_name(p, what, &has_arguments);
        if (!has_arguments && !*path)
            break;
        part = ARENA_NEW(p->arena, struct syntax_type);
        *part = (struct syntax_type){.location = location, .name = name, .qualifier = *path};
        if (has_arguments)
            parse_template_arguments(p, part);
        *path = part;
    } while (has_arguments && accept(p, TOKEN_SCOPE));
    p->depth = depth;
    return name;
}

/* A parameter hides what its name means outside, until the end of the declaration. */
struct hidden_name
{
    struct hlsl_name *name;
    bool was_type;
};

struct hidden_names
{
    struct hidden_name *items;
    uint32_t count, capacity;
};

/* In "typename T::type x", the word belongs to the type of a value. */
static bool at_type_parameter(struct parser *p)
{
    if (peek(p) != KEYWORD_TYPENAME && peek(p) != KEYWORD_CLASS)
        return false;
    return peek_second(p) != TOKEN_NAME || (p->token[2].kind != TOKEN_SCOPE && p->token[2].kind != '<');
}

static struct syntax_template_parameter *parse_template_parameter(struct parser *p, struct hidden_names *hidden)
{
    struct syntax_template_parameter *parameter = ARENA_NEW(p->arena, struct syntax_template_parameter);

    if (at_type_parameter(p))
        ++p->token;
    else if (peek(p) == KEYWORD_TEMPLATE)
        syntax_error(p, "a template as the parameter of a template is not supported");
    else
        parameter->type = parse_type(p);

    parameter->location = p->token->location;
    if (peek(p) == TOKEN_NAME)
        parameter->name = p->token++->name;
    if (accept(p, '='))
        parameter->default_value = parameter->type ? parse_template_value(p) : parse_type_operand(p);
    if (parameter->name)
    {
        VECTOR_PUSH(p->arena, hidden, {parameter->name, parameter->name->is_type});
        parameter->name->is_type = !parameter->type;
    }
    return parameter;
}

static struct syntax_template *parse_template_header(struct parser *p, struct hidden_names *hidden)
{
    struct syntax_template *header = ARENA_NEW(p->arena, struct syntax_template);
    const struct syntax_template_parameter **link = &header->parameters;

    ++p->token;
    expect(p, '<');
    if (accept(p, '>'))
        return header;
    do
    {
        struct syntax_template_parameter *parameter;

        if (header->parameter_count++ == HLSL_MAX_TEMPLATE_PARAMETERS)
            syntax_error(p, "the template has more parameters than the limit of %u", HLSL_MAX_TEMPLATE_PARAMETERS);
        *link = parameter = parse_template_parameter(p, hidden);
        link = &parameter->next;
    } while (accept(p, ','));
    expect(p, '>');
    return header;
}

struct syntax_decl *parse_template(struct parser *p, enum place place)
{
    struct hidden_names hidden = {0};
    struct syntax_template *header = parse_template_header(p, &hidden);
    struct syntax_decl *decl = NULL;

    if (peek(p) == KEYWORD_TEMPLATE)
        header->next = parse_template_header(p, &hidden);
    if (peek(p) == KEYWORD_TEMPLATE || peek(p) == ';')
        syntax_expected(p, "a function, a structure, an alias or a variable");

    p->names_template = header->parameters;
    decl = parse_declaration(p, place);
    p->names_template = false;
    while (hidden.count--)
        hidden.items[hidden.count].name->is_type = hidden.items[hidden.count].was_type;
    if (p->error || !decl)
        return NULL;
    decl->header = header;
    return decl;
}
