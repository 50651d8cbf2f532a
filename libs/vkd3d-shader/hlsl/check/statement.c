/* Checks statements. */
#include "hlsl/check/checker.h"

struct hlsl_stmt *make_stmt(struct checker *c, enum hlsl_stmt_kind kind, const struct source_location *location)
{
    struct hlsl_stmt *stmt = arena_allocate(c->arena, sizeof(*stmt));

    *stmt = (struct hlsl_stmt){.kind = kind, .location = *location};
    return stmt;
}

void append_statements(struct stmt_list *list, struct hlsl_stmt *stmts)
{
    for (; stmts; stmts = (struct hlsl_stmt *)stmts->next)
    {
        *(list->last ? &list->last->next : &list->first) = stmts;
        list->last = stmts;
    }
}

const struct hlsl_stmt *check_statements(struct checker *c, const struct syntax_stmt *list)
{
    struct stmt_list checked = {0};

    for (; list; list = list->next)
        check_statement(c, list, &checked);
    return checked.first;
}

/* The body of a statement is a block, with or without braces. */
static const struct hlsl_stmt *check_body(struct checker *c, const struct syntax_stmt *body)
{
    const struct hlsl_stmt *list;

    if (!body)
        return NULL;
    scope_open_block(c);
    list = check_statements(c, body->kind == SYNTAX_BLOCK ? body->body : body);
    scope_close_block(c);
    return list;
}

const struct hlsl_expr *check_scalar(struct checker *c, const struct syntax_expr *syntax, const char *what)
{
    const struct hlsl_expr *expr = check_expr(c, syntax);

    if (is_error(expr) || (hlsl_is_numeric(expr->type) && expr->type->component_count == 1))
        return expr;
    return check_error(c, &expr->location, "%s must be a scalar, not '%s'", what, name_of_type(c, expr->type));
}

static const struct hlsl_expr *check_condition(struct checker *c, const struct syntax_expr *syntax)
{
    return syntax ? make_cast(c, check_scalar(c, syntax, "a condition"), hlsl_scalar_type(HLSL_BOOL)) : NULL;
}

static void check_if(struct checker *c, const struct syntax_stmt *syntax, struct hlsl_stmt *stmt)
{
    stmt->value = check_condition(c, syntax->value);
    stmt->body = check_body(c, syntax->body);
    stmt->otherwise = check_body(c, syntax->otherwise);
}

/* "while (int x = f())" declares and tests at the top of its body. */
static struct stmt_list check_declared_test(struct checker *c, const struct syntax_stmt *syntax)
{
    struct hlsl_stmt *test = make_stmt(c, HLSL_STMT_IF, &syntax->location);
    struct stmt_list list = {0};

    append_statements(&list, check_declaration(c, syntax->declaration, false));
    test->value = check_condition(c, syntax->value);
    test->otherwise = make_stmt(c, HLSL_STMT_BREAK, &syntax->location);
    append_statements(&list, test);
    return list;
}

static void check_loop(struct checker *c, const struct syntax_stmt *syntax, struct hlsl_stmt *stmt)
{
    struct body outer = c->body;
    struct stmt_list test = {0};

    stmt->tests_last = syntax->kind == SYNTAX_DO;
    if (syntax->declaration)
        test = check_declared_test(c, syntax);
    else if (!stmt->tests_last)
        stmt->value = check_condition(c, syntax->value);
    stmt->step = syntax->step ? check_expr(c, syntax->step) : NULL;

    c->body.in_loop = true;
    c->body.in_switch = false;
    stmt->body = check_body(c, syntax->body);
    c->body.in_loop = outer.in_loop;
    c->body.in_switch = outer.in_switch;

    if (test.last)
    {
        test.last->next = stmt->body;
        stmt->body = test.first;
    }
    if (stmt->tests_last)
        stmt->value = check_condition(c, syntax->value);
}

/* "return f();" in a void function. */
static void return_after(struct checker *c, struct hlsl_stmt *stmt, const struct hlsl_expr *value)
{
    struct hlsl_stmt *evaluation = make_stmt(c, HLSL_STMT_EXPR, &stmt->location);

    evaluation->value = value;
    evaluation->next = make_stmt(c, HLSL_STMT_RETURN, &stmt->location);
    stmt->kind = HLSL_STMT_BLOCK;
    stmt->body = evaluation;
}

static void check_return(struct checker *c, const struct syntax_stmt *syntax, struct hlsl_stmt *stmt)
{
    const struct hlsl_function *function = &c->body.function->tree;
    const struct hlsl_expr *value = syntax->value ? check_expr(c, syntax->value) : NULL;

    c->body.has_return = true;
    if (function->return_type->class == HLSL_CLASS_VOID)
    {
        if (value && value->type->class >= HLSL_CLASS_VOID && c->dialect->has_cpp_declarations)
            return_after(c, stmt, value);
        else if (value)
            check_error(c, &syntax->location, "'%s' is void, and cannot return a value", function->name);
    }
    else if (value)
    {
        stmt->value = check_conversion(c, value, function->return_type);
        mark_coherence(stmt->value, function->modifiers);
    }
    else
    {
        check_error(c, &syntax->location, "expected a value of type '%s' after 'return'",
                name_of_type(c, function->return_type));
    }
}

static void check_block(struct checker *c, const struct syntax_stmt *syntax, struct hlsl_stmt *stmt)
{
    stmt->body = check_body(c, syntax);
}

static void check_expression_statement(struct checker *c, const struct syntax_stmt *syntax, struct hlsl_stmt *stmt)
{
    stmt->value = check_expr(c, syntax->value);
}

static void check_jump(struct checker *c, const struct syntax_stmt *syntax, UNUSED struct hlsl_stmt *stmt)
{
    if (syntax->kind == SYNTAX_BREAK && !c->body.in_loop && !c->body.in_switch)
        check_error(c, &syntax->location, "'break' must be in a loop or a switch");
    else if (syntax->kind == SYNTAX_CONTINUE && !c->body.in_loop)
        check_error(c, &syntax->location, "'continue' must be in a loop, with no switch between");
    else if (syntax->kind == SYNTAX_LABEL)
        check_error(c, &syntax->location, "a label must be directly in a switch");
    else if (syntax->kind == SYNTAX_BROKEN)
        c->body.has_return = true;
}

static const struct
{
    enum hlsl_stmt_kind kind;
    void (*check)(struct checker *c, const struct syntax_stmt *syntax, struct hlsl_stmt *stmt);
} statements[] = {
        [SYNTAX_BLOCK] = {HLSL_STMT_BLOCK, check_block},
        [SYNTAX_EXPRESSION] = {HLSL_STMT_EXPR, check_expression_statement},
        [SYNTAX_IF] = {HLSL_STMT_IF, check_if},
        [SYNTAX_LOOP] = {HLSL_STMT_LOOP, check_loop},
        [SYNTAX_DO] = {HLSL_STMT_LOOP, check_loop},
        [SYNTAX_SWITCH] = {HLSL_STMT_SWITCH, check_switch},
        [SYNTAX_LABEL] = {HLSL_STMT_BLOCK, check_jump},
        [SYNTAX_BREAK] = {HLSL_STMT_BREAK, check_jump},
        [SYNTAX_CONTINUE] = {HLSL_STMT_CONTINUE, check_jump},
        [SYNTAX_DISCARD] = {HLSL_STMT_DISCARD, check_jump},
        [SYNTAX_RETURN] = {HLSL_STMT_RETURN, check_return},
        /* It may have been the "break" or "return" that is needed. */
        [SYNTAX_BROKEN] = {HLSL_STMT_BREAK, check_jump},
};

void check_statement(struct checker *c, const struct syntax_stmt *syntax, struct stmt_list *list)
{
    /* In FXC, the variables of a "for" loop belong to the block around it. */
    bool is_block = syntax->declaration || (syntax->start && c->dialect->scopes_for_loops);
    struct hlsl_stmt *stmt;

    c->pragmas = syntax->pragmas;
    if (syntax->kind == SYNTAX_DECLARATION)
    {
        append_statements(list, check_declaration(c, syntax->declaration, false));
        return;
    }

    if (is_block)
        scope_open_block(c);
    if (syntax->start && syntax->start->kind == SYNTAX_DECLARATION)
        append_statements(list, check_declaration(c, syntax->start->declaration, !is_block));
    else if (syntax->start)
        check_statement(c, syntax->start, list);
    else if (syntax->declaration && syntax->kind != SYNTAX_LOOP)
        append_statements(list, check_declaration(c, syntax->declaration, false));

    stmt = make_stmt(c, statements[syntax->kind].kind, &syntax->location);
    if (syntax->attributes)
        check_statement_attributes(c, syntax->attributes, stmt);
    statements[syntax->kind].check(c, syntax, stmt);
    append_statements(list, stmt);
    if (is_block)
        scope_close_block(c);
}
