/* Checks switches, and rewrites those in which a case runs on into the next. */
#include "hlsl/check/checker.h"

static bool always_leaves(const struct hlsl_stmt *list);

static bool if_always_leaves(const struct hlsl_stmt *stmt)
{
    if (is_constant(stmt->value))
        return always_leaves(stmt->value->values->integer ? stmt->body : stmt->otherwise);
    return always_leaves(stmt->body) && always_leaves(stmt->otherwise);
}

static bool always_leaves(const struct hlsl_stmt *list)
{
    for (const struct hlsl_stmt *stmt = list; stmt; stmt = stmt->next)
    {
        if (stmt->kind == HLSL_STMT_BREAK || stmt->kind == HLSL_STMT_CONTINUE || stmt->kind == HLSL_STMT_RETURN)
            return true;
        if (stmt->kind == HLSL_STMT_IF ? if_always_leaves(stmt)
                                       : stmt->kind == HLSL_STMT_BLOCK && always_leaves(stmt->body))
            return true;
    }
    return false;
}

struct labels
{
    struct hash_map seen; /* From each value to its statement. */
    const struct syntax_stmt *default_label;
    VECTOR(uint32_t) of_case;
    /* The tree has no switch on 64 bits. The labels are then the places of the values in this list, from 1. */
    bool is_wide;
    VECTOR(int64_t) wide_values;
};

static void check_label(struct checker *c, const struct syntax_stmt *label, struct labels *labels)
{
    const struct syntax_stmt *earlier = labels->default_label;
    int64_t value;

    if (!label->value)
    {
        labels->default_label = label;
    }
    else
    {
        struct hash_entry *entry;

        if (!check_constant_integer(c, label->value, "a case label", &value))
            return;
        if (labels->is_wide)
            VECTOR_PUSH(c->arena, &labels->wide_values, value);
        else
            value = (uint32_t)value;
        VECTOR_PUSH(c->arena, &labels->of_case, labels->is_wide ? labels->wide_values.count : value);
        entry = hash_map_insert(&labels->seen, arena_copy(c->arena, &value, sizeof(value)), sizeof(value));
        earlier = entry->value;
        entry->value = (void *)label;
    }
    if (earlier)
    {
        check_error(c, &label->location, "the switch already has this label");
        shader_note(c->context, &earlier->location, "the other one is here");
    }
}

/* Checks the labels and the statements of one case, and gives the first label of the next. */
static const struct syntax_stmt *check_case(
        struct checker *c, const struct syntax_stmt *syntax, struct labels *labels, struct hlsl_case *result)
{
    const struct source_location *location = &syntax->location;
    unsigned int error_count = c->context->error_count;
    struct stmt_list body = {0};

    memset(&labels->of_case, 0, sizeof(labels->of_case));
    for (; syntax && syntax->kind == SYNTAX_LABEL; syntax = syntax->next)
    {
        check_label(c, syntax, labels);
        result->is_default |= !syntax->value;
    }
    result->labels = labels->of_case.items;
    result->label_count = labels->of_case.count;

    for (; syntax && syntax->kind != SYNTAX_LABEL; syntax = syntax->next)
        check_statement(c, syntax, &body);
    result->body = body.first;
    if (error_count == c->context->error_count && !c->dialect->has_c_switch && !always_leaves(body.first))
        check_error(c, location, "expected 'break' or 'return' at the end of this case");
    return syntax;
}

static struct hlsl_stmt *make_declaration(struct checker *c, const char *name, const struct hlsl_expr *value)
{
    struct hlsl_variable *variable = make_variable(c, name, value->type, HLSL_STORAGE_LOCAL, &value->location);
    struct hlsl_stmt *stmt = make_stmt(c, HLSL_STMT_DECLARE, &value->location);

    variable->initialiser = value;
    variable->is_written = true;
    stmt->variable = variable;
    return stmt;
}

static const struct hlsl_stmt *make_choice(struct checker *c, const struct hlsl_expr *first, uint32_t index)
{
    struct hlsl_stmt *stmt = make_stmt(c, HLSL_STMT_EXPR, &first->location);

    stmt->value = make_assignment(c, first, make_integer(c, HLSL_UINT, index, &first->location), &first->location);
    stmt->next = make_stmt(c, HLSL_STMT_BREAK, &first->location);
    return stmt;
}

/* A run of cases, of which all but the last run on, becomes one case with all their labels. No statement is copied:
 *
 *     uint first = 0;  switch (selector) { case a: first = 0; break;  case b: first = 1; break; }
 *     if (first <= 0) {...}  if (first <= 1) {...}  break;
 */
static struct hlsl_case join_cases(
        struct checker *c, const struct hlsl_expr *selector, const struct hlsl_case *cases, uint32_t count)
{
    const struct source_location *location = &selector->location;
    struct hlsl_stmt *declaration = make_declaration(c, "first case", make_integer(c, HLSL_UINT, 0, location));
    const struct hlsl_expr *first = make_variable_use(c, declaration->variable, location);
    struct hlsl_case *choices = arena_copy(c->arena, cases, count * sizeof(*cases)), joined = {0};
    struct hlsl_stmt *choice = make_stmt(c, HLSL_STMT_SWITCH, location);
    VECTOR(uint32_t) labels = {0};
    struct stmt_list body = {0};

    choice->value = selector;
    choice->cases = choices;
    append_statements(&body, declaration);
    append_statements(&body, choice);
    for (uint32_t i = 0; i < count; ++i)
    {
        struct hlsl_stmt *part = make_stmt(c, i + 1 < count ? HLSL_STMT_IF : HLSL_STMT_BLOCK, location);

        choices[i].body = make_choice(c, first, i);
        choices[i].next = i + 1 < count ? &choices[i + 1] : NULL;
        if (part->kind == HLSL_STMT_IF)
            part->value = check_binary(c, HLSL_OP_LESS_EQUAL, first, make_integer(c, HLSL_UINT, i, location), location);
        part->body = cases[i].body;
        append_statements(&body, part);

        for (uint32_t j = 0; j < cases[i].label_count; ++j)
            VECTOR_PUSH(c->arena, &labels, cases[i].labels[j]);
        joined.is_default |= cases[i].is_default;
    }
    joined.labels = labels.items;
    joined.label_count = labels.count;
    joined.body = body.first;
    return joined;
}

/* Makes the switch a block that first keeps its selector in a variable, and gives the switch inside. */
static struct hlsl_stmt *keep_selector(struct checker *c, struct hlsl_stmt *stmt)
{
    struct hlsl_stmt *inner = arena_copy(c->arena, stmt, sizeof(*stmt)),
                     *declaration = make_declaration(c, "selector", stmt->value);

    inner->value = make_variable_use(c, declaration->variable, &stmt->location);
    declaration->next = inner;
    *stmt = (struct hlsl_stmt){.kind = HLSL_STMT_BLOCK, .location = stmt->location, .body = declaration};
    return inner;
}

/* The place of the selector among some of the values, or 0. Halving the list keeps the expression shallow. */
static const struct hlsl_expr *find_place(
        struct checker *c, const struct hlsl_expr *selector, const int64_t *values, uint32_t first, uint32_t count)
{
    const struct source_location *location = &selector->location;
    const struct hlsl_expr *operands[3];

    if (count > 1)
    {
        const struct hlsl_expr *low = find_place(c, selector, values, first, count / 2);

        return check_binary(c, HLSL_OP_BIT_OR, low,
                find_place(c, selector, values, first + count / 2, count - count / 2), location);
    }
    operands[2] = make_integer(c, HLSL_UINT, 0, location);
    if (!count)
        return operands[2];
    operands[0] =
            check_binary(c, HLSL_OP_EQUAL, selector, make_integer(c, HLSL_UINT64, values[first], location), location);
    operands[1] = make_integer(c, HLSL_UINT, first + 1, location);
    return check_selection(c, operands, false, location);
}

static struct hlsl_stmt *narrow_selector(struct checker *c, struct hlsl_stmt *stmt, const struct labels *labels)
{
    stmt = keep_selector(c, stmt);
    stmt->value = find_place(c, stmt->value, labels->wide_values.items, 0, labels->wide_values.count);
    return stmt;
}

static void link_cases(struct checker *c, struct hlsl_stmt *stmt, struct hlsl_case *cases, uint32_t count)
{
    struct hlsl_stmt *outer = stmt;
    struct hlsl_case *last = NULL;

    if (count && !always_leaves(cases[count - 1].body))
    {
        struct stmt_list body = {0};

        append_statements(&body, (struct hlsl_stmt *)cases[count - 1].body);
        append_statements(&body, make_stmt(c, HLSL_STMT_BREAK, &stmt->location));
        cases[count - 1].body = body.first;
    }
    for (uint32_t start = 0, end; start < count; start = end + 1)
    {
        for (end = start; !always_leaves(cases[end].body);)
            ++end;
        if (end > start)
        {
            stmt = stmt == outer ? keep_selector(c, stmt) : stmt;
            cases[start] = join_cases(c, stmt->value, &cases[start], end + 1 - start);
        }
        *(last ? &last->next : &stmt->cases) = &cases[start];
        last = &cases[start];
    }
}

void check_switch(struct checker *c, const struct syntax_stmt *syntax, struct hlsl_stmt *stmt)
{
    const struct hlsl_expr *selector = check_scalar(c, syntax->value, "the value of a switch");
    const struct syntax_stmt *next = syntax->body;
    struct labels labels = {.seen.arena = c->arena};
    VECTOR(struct hlsl_case) cases = {0};
    struct body outer = c->body;

    labels.is_wide = selector->type->base == HLSL_INT64 || selector->type->base == HLSL_UINT64;
    stmt->value = make_cast(c, selector,
            hlsl_scalar_type(labels.is_wide                                       ? HLSL_UINT64
                            : hlsl_base_is_unsigned_integer(selector->type->base) ? HLSL_UINT
                                                                                  : HLSL_INT));
    if (!c->dialect->has_c_switch && (!next || (next->kind != SYNTAX_LABEL && next->kind != SYNTAX_BROKEN)))
        check_error(c, next ? &next->location : &syntax->location, "expected 'case' or 'default' first in the switch");

    c->body.in_loop &= c->dialect->has_c_switch;
    c->body.in_switch = true;
    scope_open_block(c);
    while (next)
    {
        uint32_t first_local = c->locals.count;
        struct hlsl_case result = {0};

        next = check_case(c, next, &labels, &result);
        scope_release_names(c, first_local);
        if (result.label_count || result.is_default)
            VECTOR_PUSH(c->arena, &cases, result);
    }
    scope_close_block(c);
    c->body.in_loop = outer.in_loop;
    c->body.in_switch = outer.in_switch;
    if (!is_error(stmt->value))
        link_cases(c, labels.is_wide ? narrow_selector(c, stmt, &labels) : stmt, cases.items, cases.count);
}
