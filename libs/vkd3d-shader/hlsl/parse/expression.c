/* Parses expressions. */
#include "hlsl/parse/parser.h"

#include <math.h>
#include <strings.h>

static const uint8_t operators[UINT8_MAX + 1] = {
        ['+'] = HLSL_OP_ADD,
        ['-'] = HLSL_OP_SUBTRACT,
        ['*'] = HLSL_OP_MULTIPLY,
        ['/'] = HLSL_OP_DIVIDE,
        ['%'] = HLSL_OP_MODULO,
        ['&'] = HLSL_OP_BIT_AND,
        ['|'] = HLSL_OP_BIT_OR,
        ['^'] = HLSL_OP_BIT_XOR,
        ['<'] = HLSL_OP_LESS,
        ['>'] = HLSL_OP_GREATER,
        ['!'] = HLSL_OP_LOGICAL_NOT,
        ['~'] = HLSL_OP_BIT_NOT,
        [TOKEN_INCREMENT] = HLSL_OP_ADD,
        [TOKEN_DECREMENT] = HLSL_OP_SUBTRACT,
        [TOKEN_SHIFT_LEFT] = HLSL_OP_SHIFT_LEFT,
        [TOKEN_SHIFT_RIGHT] = HLSL_OP_SHIFT_RIGHT,
        [TOKEN_LESS_EQUAL] = HLSL_OP_LESS_EQUAL,
        [TOKEN_GREATER_EQUAL] = HLSL_OP_GREATER_EQUAL,
        [TOKEN_EQUAL] = HLSL_OP_EQUAL,
        [TOKEN_NOT_EQUAL] = HLSL_OP_NOT_EQUAL,
        [TOKEN_LOGICAL_AND] = HLSL_OP_LOGICAL_AND,
        [TOKEN_LOGICAL_OR] = HLSL_OP_LOGICAL_OR,
        [TOKEN_ADD_ASSIGN] = HLSL_OP_ADD,
        [TOKEN_SUBTRACT_ASSIGN] = HLSL_OP_SUBTRACT,
        [TOKEN_MULTIPLY_ASSIGN] = HLSL_OP_MULTIPLY,
        [TOKEN_DIVIDE_ASSIGN] = HLSL_OP_DIVIDE,
        [TOKEN_MODULO_ASSIGN] = HLSL_OP_MODULO,
        [TOKEN_SHIFT_LEFT_ASSIGN] = HLSL_OP_SHIFT_LEFT,
        [TOKEN_SHIFT_RIGHT_ASSIGN] = HLSL_OP_SHIFT_RIGHT,
        [TOKEN_AND_ASSIGN] = HLSL_OP_BIT_AND,
        [TOKEN_OR_ASSIGN] = HLSL_OP_BIT_OR,
        [TOKEN_XOR_ASSIGN] = HLSL_OP_BIT_XOR,
};

static const struct suffix
{
    const char *text;
    enum hlsl_base base;
    bool needs_sized_types;
} suffixes[] = {
        {"ll", HLSL_INT64, true},
        {"ull", HLSL_UINT64, true},
        {"llu", HLSL_UINT64, true},
        {"f", HLSL_FLOAT, false},
        {"h", HLSL_HALF, false},
        {"l", HLSL_DOUBLE, false},
        {"lf", HLSL_DOUBLE, false},
        {"u", HLSL_UINT, false},
        {"l", HLSL_INT, false},
        {"ul", HLSL_UINT, false},
        {"lu", HLSL_UINT, false},
};

static struct syntax_expr *parse_unary(struct parser *p);

/* Starts an expression at the next token. */
struct syntax_expr *new_expr(struct parser *p, enum syntax_expr_kind kind)
{
    struct syntax_expr *expr = arena_allocate(p->arena, sizeof(*expr));

    *expr = (struct syntax_expr){.kind = kind, .location = p->token->location};
    return expr;
}

/* Starts an expression at its operator, and passes that. */
static struct syntax_expr *new_operation(struct parser *p, enum syntax_expr_kind kind)
{
    struct syntax_expr *expr = new_expr(p, kind);

    expr->op = operators[p->token++->kind];
    return expr;
}

/* A chain like a + b + c is parsed in a loop, but later stages recurse down it. */
static const struct syntax_expr *adopt(struct parser *p, struct syntax_expr *parent, const struct syntax_expr *children)
{
    for (const struct syntax_expr *child = children; child; child = child->next)
        parent->height = MAX(parent->height, child->height + 1);
    if (parent->height > HLSL_MAX_NESTING)
        nesting_too_deep(p, &parent->location);
    return children;
}

static bool is_real_number(const struct hlsl_token *token, size_t integer_length)
{
    const char *text = token->text;

    if (token->length > 2 && (text[1] | 0x20) == 'x')
        return false;
    while (integer_length < token->length && text[integer_length] >= '0' && text[integer_length] <= '9')
        ++integer_length;
    return integer_length < token->length && strchr(".eEfFhH", text[integer_length]);
}

static size_t read_real(const struct hlsl_token *token, double *value)
{
    char *end;

    *value = parse_double(token->text, &end);
    if (strncmp(end, "#INF", 4) != 0)
        return end - token->text;
    *value = INFINITY;
    return end + 4 - token->text;
}

static const struct suffix *find_suffix(const char *text, size_t length, bool is_real, bool has_sized_types)
{
    for (const struct suffix *suffix = suffixes; suffix < suffixes + ARRAY_SIZE(suffixes); ++suffix)
    {
        if (hlsl_base_is_float(suffix->base) == is_real && (has_sized_types || !suffix->needs_sized_types)
                && strlen(suffix->text) == length && !strncasecmp(suffix->text, text, length))
            return suffix;
    }
    return NULL;
}

static struct syntax_expr *parse_number(struct parser *p)
{
    struct syntax_expr *expr = new_expr(p, SYNTAX_NUMBER);
    bool has_sized_types = p->names->dialect.has_sized_types;
    const struct hlsl_token *token = p->token;
    uint64_t integer;
    size_t length = token_read_integer(token, &integer);
    bool is_real = is_real_number(token, length);

    expr->base = is_real ? HLSL_FLOAT : HLSL_INT;
    expr->value.integer = has_sized_types ? (int64_t)integer : (uint32_t)integer;
    if (is_real)
        length = read_real(token, &expr->value.real);

    if ((expr->has_suffix = length < token->length))
    {
        const struct suffix *suffix =
                find_suffix(token->text + length, token->length - length, is_real, has_sized_types);

        if (!suffix && find_suffix(token->text + length, token->length - length, is_real, true))
            syntax_error(p, "a number of 64 bits needs shader model 6.0");
        if (!suffix)
        {
            syntax_expected(p, "a valid number");
            return expr;
        }
        expr->base = suffix->base;
    }
    /* To FXC, a decimal number is an int however large it is; others can be uints. */
    if (expr->base == HLSL_INT && *token->text != '0' && !has_sized_types)
        expr->value.integer = (int32_t)integer;
    ++p->token;
    return expr;
}

static struct syntax_expr *parse_quotation(struct parser *p)
{
    struct syntax_expr *expr = new_expr(p, SYNTAX_STRING);
    struct text text = {.arena = p->arena};

    if (peek(p) == TOKEN_CHARACTER)
    {
        token_append_contents(&text, p->token++);
        expr->kind = SYNTAX_NUMBER;
        expr->base = HLSL_INT;
        expr->value.integer = (unsigned char)*text.data;
        return expr;
    }
    while (peek(p) == TOKEN_STRING)
        token_append_contents(&text, p->token++);
    expr->string = text.data;
    return expr;
}

const struct syntax_expr *parse_arguments(struct parser *p)
{
    const struct syntax_expr *first = NULL, **link = &first;
    bool in_template_arguments = p->in_template_arguments;

    expect(p, '(');
    if (accept(p, ')'))
        return NULL;
    p->in_template_arguments = false;
    do
    {
        struct syntax_expr *argument = parse_assignment(p);

        *link = argument;
        link = &argument->next;
    } while (accept(p, ','));
    p->in_template_arguments = in_template_arguments;
    if (!accept(p, ')'))
        syntax_expected(p, "',' or ')'");
    return first;
}

static struct syntax_expr *parse_name_or_call(struct parser *p)
{
    struct syntax_expr *expr = new_expr(p, SYNTAX_NAME);

    if (peek(p) == KEYWORD_UNSIGNED || peek(p) == KEYWORD_TYPENAME
            || (peek_second(p) == '<' && peek(p) == TOKEN_NAME && p->token->name->is_template
                    && p->token->name->is_type))
    {
        expr->kind = SYNTAX_CONSTRUCTOR;
        expr->type = parse_type(p);
    }
    else
    {
        expr->name = parse_path(p, "an expression", &expr->path);
        if (peek(p) != '(')
            return expr;
        expr->kind = SYNTAX_CALL;
    }
    expr->arguments = adopt(p, expr, parse_arguments(p));
    return expr;
}

static struct syntax_expr *parse_static_cast(struct parser *p)
{
    struct syntax_expr *expr = new_operation(p, SYNTAX_CAST);

    expect(p, '<');
    expr->type = parse_type_operand(p)->type;
    close_template_arguments(p);
    expect(p, '(');
    expr->left = adopt(p, expr, parse_expression(p));
    expect(p, ')');
    return expr;
}

static struct syntax_expr *parse_primary(struct parser *p)
{
    struct syntax_expr *expr;

    switch (peek(p))
    {
        case TOKEN_NUMBER:
            return parse_number(p);
        case TOKEN_STRING:
        case TOKEN_CHARACTER:
            return parse_quotation(p);
        case KEYWORD_TRUE:
        case KEYWORD_FALSE:
            expr = new_expr(p, SYNTAX_NUMBER);
            expr->base = HLSL_BOOL;
            expr->has_suffix = true;
            expr->value.integer = token_class(p->token++) == KEYWORD_TRUE;
            return expr;
        case KEYWORD_STATIC_CAST:
            return parse_static_cast(p);
        case KEYWORD_NULL:
            return new_operation(p, SYNTAX_NULL);
        case '(':
            ++p->token;
            expr = parse_expression(p);
            expect(p, ')');
            return expr;
        default:
            if (!at_effect_expression(p))
                return parse_name_or_call(p);
            expr = new_expr(p, SYNTAX_SHADER);
            parse_effect_expression(p, expr);
            return expr;
    }
}

/* At the '<' after a member, in FXC's dialect. */
static void refuse_typed_access(struct parser *p)
{
    const struct hlsl_token *name = p->token - 1;

    if ((token_is_word(name, "Load") || token_is_word(name, "Store")) && name[2].kind == TOKEN_NAME
            && name[2].name->is_type && name[3].kind == '>')
    {
        --p->token;
        syntax_error(p, "%s<T>() needs shader model 6.0", name->name->text);
    }
}

static struct syntax_expr *parse_postfix(struct parser *p)
{
    struct syntax_expr *operand = parse_primary(p), *expr;

    for (;; operand = expr)
    {
        if (accept(p, '.'))
        {
            expr = new_expr(p, SYNTAX_MEMBER);
            expr->name = parse_path(p, "the name of a member", &expr->path);
            if (!p->is_cpp && peek(p) == '<')
                refuse_typed_access(p);
            if (peek(p) == '(')
            {
                expr->kind = SYNTAX_METHOD_CALL;
                expr->arguments = adopt(p, expr, parse_arguments(p));
            }
        }
        else if (peek(p) == '[')
        {
            expr = new_operation(p, SYNTAX_INDEX);
            expr->right = adopt(p, expr, parse_expression(p));
            expect(p, ']');
        }
        else if (peek(p) == '(' && p->is_cpp)
        {
            expr = new_expr(p, SYNTAX_METHOD_CALL);
            expr->name = hlsl_intern_word(p->names, "operator()");
            expr->arguments = adopt(p, expr, parse_arguments(p));
        }
        else if (peek(p) == TOKEN_INCREMENT || peek(p) == TOKEN_DECREMENT)
        {
            expr = new_operation(p, SYNTAX_POSTFIX);
        }
        else
        {
            return operand;
        }
        expr->left = adopt(p, expr, operand);
    }
}

/* Whether a type in parentheses is next. Before a name or a number, nothing else makes sense. */
static bool at_cpp_cast(struct parser *p)
{
    const struct hlsl_token *end = skip_type(p, p->token + 1);
    const struct hlsl_name *last;

    if (end)
        return end->kind == ')' || end->kind == '[' || end->kind == '{';
    end = skip_path(p, p->token + 1, &last);
    return end && end->kind == ')' && (token_class(end + 1) == TOKEN_NAME || end[1].kind == TOKEN_NUMBER);
}

static bool at_cast(struct parser *p)
{
    const struct hlsl_token *token = p->token + 1;
    unsigned int kind = token_class(token);

    if (p->is_cpp)
        return at_cpp_cast(p);
    if (kind == KEYWORD_STRUCT || kind == KEYWORD_UNSIGNED || kind == KEYWORD_MODIFIER)
        return true;
    if (kind != TOKEN_NAME)
        return false;
    if (token->name->modifier && token[1].kind == TOKEN_NAME)
        return true;
    while (token[1].kind == TOKEN_SCOPE && token[2].kind == TOKEN_NAME)
        token += 2;
    if (!names_type(p, token->name))
        return false;

    /* A parenthesis after the type makes it a constructor. */
    if ((++token)->kind == '<' && token[-1].name->is_template)
    {
        for (unsigned int i = 0; i < HLSL_MAX_NESTING && token->kind != '>' && token->kind != TOKEN_END; ++i)
            ++token;
        return token->kind == '>' && token[1].kind != '(';
    }
    return token->kind == ')' || token->kind == '[';
}

static struct syntax_expr *parse_cast(struct parser *p)
{
    struct syntax_expr *expr = new_operation(p, SYNTAX_CAST);

    expr->type = parse_type_operand(p)->type;
    expect(p, ')');
    return expr;
}

static struct syntax_expr *parse_sizeof_type(struct parser *p, struct syntax_expr *expr)
{
    expect(p, '(');
    expr->left = parse_type_operand(p);
    expect(p, ')');
    return expr;
}

static struct syntax_expr *parse_unary(struct parser *p)
{
    struct syntax_expr *expr;

    switch (peek(p))
    {
        case '-':
            expr = new_operation(p, SYNTAX_UNARY);
            expr->op = HLSL_OP_NEGATE;
            break;
        case '!':
        case '~':
            expr = new_operation(p, SYNTAX_UNARY);
            break;
        case '+':
            expr = new_operation(p, SYNTAX_PLUS);
            break;
        case TOKEN_INCREMENT:
        case TOKEN_DECREMENT:
            expr = new_operation(p, SYNTAX_PREFIX);
            break;
        case KEYWORD_SIZEOF:
            expr = new_operation(p, SYNTAX_SIZEOF);
            if (peek(p) == '(' && at_cast(p))
                return parse_sizeof_type(p, expr);
            break;
        default:
            if (peek(p) != '(' || !at_cast(p))
                return parse_postfix(p);
            expr = parse_cast(p);
    }

    descend(p);
    expr->left = adopt(p, expr, parse_unary(p));
    --p->depth;
    return expr;
}

static unsigned int next_precedence(const struct parser *p)
{
    if (p->in_template_arguments && (p->token->kind == '>' || p->token->kind == TOKEN_SHIFT_RIGHT))
        return 0;
    return token_precedence(p->token->kind);
}

static struct syntax_expr *parse_binary(struct parser *p, unsigned int lowest_precedence)
{
    struct syntax_expr *left = parse_unary(p);
    unsigned int precedence;

    while ((precedence = next_precedence(p)) >= lowest_precedence)
    {
        struct syntax_expr *expr = new_operation(p, SYNTAX_BINARY);

        descend(p);
        expr->left = adopt(p, expr, left);
        expr->right = adopt(p, expr, parse_binary(p, precedence + 1));
        --p->depth;
        left = expr;
    }
    return left;
}

struct syntax_expr *parse_assignment(struct parser *p)
{
    struct syntax_expr *first, *expr;

    descend(p);
    expr = first = parse_binary(p, 1);
    if (peek(p) == '?')
    {
        expr = new_operation(p, SYNTAX_CONDITIONAL);
        expr->condition = adopt(p, expr, first);
        expr->left = adopt(p, expr, parse_expression(p));
        expect(p, ':');
        expr->right = adopt(p, expr, parse_assignment(p));
    }
    else if (peek(p) == '=' || (peek(p) >= TOKEN_ADD_ASSIGN && peek(p) <= TOKEN_XOR_ASSIGN))
    {
        expr = new_operation(p, peek(p) == '=' ? SYNTAX_ASSIGN : SYNTAX_COMPOUND_ASSIGN);
        expr->left = adopt(p, expr, first);
        expr->right = adopt(p, expr, parse_assignment(p));
    }
    --p->depth;
    return expr;
}

struct syntax_expr *parse_expression(struct parser *p)
{
    bool in_template_arguments = p->in_template_arguments;
    struct syntax_expr *left;

    p->in_template_arguments = false;
    left = parse_assignment(p);
    while (peek(p) == ',')
    {
        struct syntax_expr *expr = new_operation(p, SYNTAX_COMMA);

        expr->left = adopt(p, expr, left);
        expr->right = adopt(p, expr, parse_assignment(p));
        left = expr;
    }
    p->in_template_arguments = in_template_arguments;
    return left;
}

struct syntax_expr *parse_initialiser(struct parser *p)
{
    const struct syntax_expr **link;
    struct syntax_expr *list;

    if (peek(p) != '{')
        return parse_assignment(p);

    descend(p);
    list = new_operation(p, SYNTAX_LIST);
    link = &list->arguments;
    do
    {
        struct syntax_expr *item;

        if (p->is_cpp && peek(p) == '}')
            break;
        item = parse_initialiser(p);
        *link = adopt(p, list, item);
        link = &item->next;
    } while (accept(p, ',') && peek(p) != '}');
    if (!accept(p, '}'))
        syntax_expected(p, "',' or '}'");
    --p->depth;
    return list;
}

/* Stops before '>' and ">>". */
struct syntax_expr *parse_template_size(struct parser *p)
{
    return parse_binary(p, token_precedence('+'));
}

const struct syntax_expr *parse_array_sizes(struct parser *p)
{
    const struct syntax_expr *first = NULL, **link = &first;
    unsigned int depth = p->depth;

    while (accept(p, '['))
    {
        struct syntax_expr *size = peek(p) == ']' ? new_expr(p, SYNTAX_NOTHING) : parse_expression(p);

        descend(p);
        expect(p, ']');
        *link = size;
        link = &size->next;
    }
    p->depth = depth;
    return first;
}
