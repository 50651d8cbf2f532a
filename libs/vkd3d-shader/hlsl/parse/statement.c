/* Parses statements. */
#include "hlsl/parse/parser.h"

static struct syntax_stmt *parse_statement(struct parser *p);

static struct syntax_stmt *new_stmt(struct parser *p, enum syntax_stmt_kind kind)
{
    struct syntax_stmt *stmt = arena_allocate(p->arena, sizeof(*stmt));

    *stmt = (struct syntax_stmt){.kind = kind, .pragmas = p->token->pragmas, .location = p->token->location};
    return stmt;
}

static const struct syntax_stmt *parse_statement_list(struct parser *p)
{
    const struct syntax_stmt *first = NULL, **link = &first;
    uint32_t scope = p->redeclared.count;

    expect(p, '{');
    while (peek(p) != '}' && peek(p) != TOKEN_END)
    {
        struct hlsl_token *start = p->token;
        struct syntax_stmt *stmt = parse_statement(p);

        if (recover(p, start))
            stmt = new_stmt(p, SYNTAX_BROKEN);
        *link = stmt;
        link = &stmt->next;
    }
    expect(p, '}');
    close_name_scope(p, scope);
    return first;
}

const struct syntax_stmt *parse_block(struct parser *p)
{
    struct syntax_stmt *block = new_stmt(p, SYNTAX_BLOCK);

    block->body = parse_statement_list(p);
    return block;
}

/* The value of a condition that is a declaration is its variable. */
static const struct syntax_expr *parse_condition(struct parser *p, struct syntax_stmt *stmt)
{
    struct syntax_expr *condition;

    expect(p, '(');
    if (p->is_cpp && stmt->kind != SYNTAX_DO && at_declaration(p))
    {
        condition = new_expr(p, SYNTAX_NAME);
        stmt->declaration = parse_condition_declaration(p);
        condition->name = stmt->declaration->declarators->name;
    }
    else
    {
        condition = parse_expression(p);
    }
    expect(p, ')');
    return condition;
}

/* An expression that may be left out, and the token that ends it. */
static const struct syntax_expr *parse_clause(struct parser *p, char end)
{
    const struct syntax_expr *value = peek(p) == (unsigned char)end ? NULL : parse_expression(p);

    expect(p, end);
    return value;
}

static void parse_simple_statement(struct parser *p, struct syntax_stmt *stmt)
{
    if (at_declaration(p))
    {
        stmt->kind = SYNTAX_DECLARATION;
        stmt->declaration = parse_local_declaration(p);
    }
    else
    {
        stmt->value = parse_clause(p, ';');
        stmt->kind = stmt->value ? SYNTAX_EXPRESSION : SYNTAX_BLOCK;
    }
}

static void parse_if(struct parser *p, struct syntax_stmt *stmt)
{
    stmt->value = parse_condition(p, stmt);
    stmt->body = parse_statement(p);
    if (accept(p, KEYWORD_ELSE))
        stmt->otherwise = parse_statement(p);
}

static void parse_for(struct parser *p, struct syntax_stmt *stmt)
{
    struct syntax_stmt *start;

    expect(p, '(');
    stmt->start = start = new_stmt(p, SYNTAX_BLOCK);
    parse_simple_statement(p, start);
    stmt->value = parse_clause(p, ';');
    stmt->step = parse_clause(p, ')');
    stmt->body = parse_statement(p);
}

static void parse_while(struct parser *p, struct syntax_stmt *stmt)
{
    stmt->value = parse_condition(p, stmt);
    stmt->body = parse_statement(p);
}

static void parse_do(struct parser *p, struct syntax_stmt *stmt)
{
    stmt->body = parse_statement(p);
    if (!accept(p, KEYWORD_WHILE))
        syntax_expected(p, "'while'");
    stmt->value = parse_condition(p, stmt);
    expect(p, ';');
}

static void parse_switch(struct parser *p, struct syntax_stmt *stmt)
{
    stmt->value = parse_condition(p, stmt);
    stmt->body = parse_statement_list(p);
}

static void parse_case(struct parser *p, struct syntax_stmt *stmt)
{
    stmt->value = parse_expression(p);
    expect(p, ':');
}

static void parse_default(struct parser *p, UNUSED struct syntax_stmt *stmt)
{
    expect(p, ':');
}

static void parse_jump(struct parser *p, UNUSED struct syntax_stmt *stmt)
{
    expect(p, ';');
}

static void parse_return(struct parser *p, struct syntax_stmt *stmt)
{
    stmt->value = parse_clause(p, ';');
}

/* Each parses what follows the keyword. */
static const struct keyword_statement
{
    enum token_kind keyword;
    enum syntax_stmt_kind kind;
    void (*parse)(struct parser *p, struct syntax_stmt *stmt);
} keyword_statements[] = {
        {KEYWORD_RETURN, SYNTAX_RETURN, parse_return},
        {KEYWORD_IF, SYNTAX_IF, parse_if},
        {KEYWORD_FOR, SYNTAX_LOOP, parse_for},
        {KEYWORD_WHILE, SYNTAX_LOOP, parse_while},
        {KEYWORD_DO, SYNTAX_DO, parse_do},
        {KEYWORD_SWITCH, SYNTAX_SWITCH, parse_switch},
        {KEYWORD_CASE, SYNTAX_LABEL, parse_case},
        {KEYWORD_DEFAULT, SYNTAX_LABEL, parse_default},
        {KEYWORD_BREAK, SYNTAX_BREAK, parse_jump},
        {KEYWORD_CONTINUE, SYNTAX_CONTINUE, parse_jump},
        {KEYWORD_DISCARD, SYNTAX_DISCARD, parse_jump},
};

static const struct keyword_statement *find_keyword_statement(unsigned int kind)
{
    for (size_t i = 0; kind != TOKEN_NAME && i < ARRAY_SIZE(keyword_statements); ++i)
    {
        if (keyword_statements[i].keyword == kind)
            return &keyword_statements[i];
    }
    return NULL;
}

static struct syntax_stmt *parse_statement(struct parser *p)
{
    const struct syntax_attribute *attributes = parse_attributes(p);
    const struct keyword_statement *keyword = find_keyword_statement(peek(p));
    struct syntax_stmt *stmt = new_stmt(p, keyword ? keyword->kind : SYNTAX_BLOCK);

    descend(p);
    stmt->attributes = attributes;
    if (keyword)
    {
        ++p->token;
        keyword->parse(p, stmt);
    }
    else if (peek(p) == '{')
    {
        stmt->body = parse_statement_list(p);
    }
    else
    {
        parse_simple_statement(p, stmt);
    }
    --p->depth;
    return stmt;
}
