/* Evaluates the expression of #if and #elif. In FXC's dialect every value is an unsigned number of 32 bits; in the
 * others it is a signed one of 64. */
#include "hlsl/preprocess/state.h"

struct evaluator
{
    struct preprocessor *pp;
    const struct hlsl_token *next, *end;
    const struct source_location *location;
    unsigned int depth;
    unsigned int unevaluated; /* How many operators around this operand have no need of it. */
    bool has_failed;
};

static int64_t evaluate_expression(struct evaluator *e);

static int64_t fail(struct evaluator *e, const char *message)
{
    if (!e->has_failed)
        shader_error(e->pp->context, e->next < e->end ? &e->next->location : e->location, "%s", message);
    e->has_failed = true;
    e->next = e->end;
    return 0;
}

static unsigned int peek(const struct evaluator *e)
{
    return e->next < e->end ? e->next->kind : TOKEN_END;
}

static void expect(struct evaluator *e, unsigned int kind, const char *message)
{
    if (peek(e) == kind)
        ++e->next;
    else
        fail(e, message);
}

static void descend(struct evaluator *e)
{
    if (++e->depth > HLSL_MAX_MACRO_DEPTH)
        preprocessor_limit(e->pp, e->location, "the condition nests deeper than the limit of %u", HLSL_MAX_MACRO_DEPTH);
}

static int64_t wrap(const struct evaluator *e, uint64_t bits)
{
    return (int64_t)(e->pp->follows_c ? bits : (uint32_t)bits);
}

static int64_t evaluate_operand(struct evaluator *e)
{
    const struct hlsl_token *token = e->next;
    struct text contents = {.arena = e->pp->arena};
    unsigned int kind = peek(e);
    uint64_t value = 0;

    descend(e);
    e->next += kind != TOKEN_END;
    switch (kind)
    {
        case TOKEN_NUMBER:
            token_read_integer(token, &value);
            break;
        case TOKEN_CHARACTER:
            token_append_contents(&contents, token);
            value = (unsigned char)*contents.data;
            break;
        case TOKEN_NAME:
            value = e->pp->follows_c && token->name->kind == KEYWORD_TRUE;
            break;
        case '(':
            value = evaluate_expression(e);
            expect(e, ')', "expected ')' in the condition");
            break;
        case '+':
            value = evaluate_operand(e);
            break;
        case '-':
            value = -(uint64_t)evaluate_operand(e);
            break;
        case '!':
            value = !evaluate_operand(e);
            break;
        case '~':
            value = ~evaluate_operand(e);
            break;
        default:
            e->next = token;
            fail(e, "expected a number or a name in the condition");
    }
    --e->depth;
    return wrap(e, value);
}

static uint64_t apply(struct evaluator *e, unsigned int kind, int64_t a, int64_t b)
{
    unsigned int shift = b & (e->pp->follows_c ? 63 : 31);

    if ((kind == '/' || kind == '%') && !b)
        return e->unevaluated ? 0 : fail(e, "division by zero in the condition");

    /* clang-format off */
    switch (kind)
    {
        case '*': return (uint64_t)a * b;
        case '/': return b == -1 ? -(uint64_t)a : (uint64_t)(a / b);
        case '%': return b == -1 ? 0 : a % b;
        case '+': return (uint64_t)a + b;
        case '-': return (uint64_t)a - b;
        case '<': return a < b;
        case '>': return a > b;
        case '&': return a & b;
        case '^': return a ^ b;
        case '|': return a | b;
        case TOKEN_SHIFT_LEFT: return (uint64_t)a << shift;
        case TOKEN_SHIFT_RIGHT: return a >> shift;
        case TOKEN_LESS_EQUAL: return a <= b;
        case TOKEN_GREATER_EQUAL: return a >= b;
        case TOKEN_EQUAL: return a == b;
        case TOKEN_NOT_EQUAL: return a != b;
        case TOKEN_LOGICAL_AND: return a && b;
        default: return a || b;
    }
    /* clang-format on */
}

static int64_t evaluate_binary(struct evaluator *e, unsigned int lowest_precedence)
{
    int64_t value = evaluate_operand(e);

    while (token_precedence(peek(e)) >= lowest_precedence)
    {
        unsigned int kind = e->next++->kind;
        bool is_settled = kind == (value ? TOKEN_LOGICAL_OR : TOKEN_LOGICAL_AND);
        int64_t right;

        e->unevaluated += is_settled;
        right = evaluate_binary(e, token_precedence(kind) + 1);
        e->unevaluated -= is_settled;
        value = wrap(e, apply(e, kind, value, right));
    }
    return value;
}

static int64_t evaluate_branch(struct evaluator *e, bool is_taken)
{
    int64_t value;

    descend(e);
    e->unevaluated += !is_taken;
    value = evaluate_expression(e);
    e->unevaluated -= !is_taken;
    --e->depth;
    return is_taken ? value : 0;
}

static int64_t evaluate_expression(struct evaluator *e)
{
    int64_t condition = evaluate_binary(e, 1), value;

    if (peek(e) != '?')
        return condition;
    ++e->next;
    value = evaluate_branch(e, condition);
    expect(e, ':', "expected ':' in the condition");
    return value | evaluate_branch(e, !condition);
}

bool evaluate_condition(
        struct preprocessor *pp, const struct token_list *tokens, const struct source_location *location)
{
    struct evaluator e = {.pp = pp, .next = tokens->items, .end = tokens->items + tokens->count, .location = location};
    int64_t value = evaluate_expression(&e);

    if (e.next < e.end)
        shader_warning(pp->context, &e.next->location, "the rest of the condition is ignored");
    return value;
}
