/* Statements other than loops. A branch whose condition is known leaves no trace. */

#include "hlsl/lower/flow.h"

/* A branch with no more instructions than this costs more than running both of its arms. */
#define FLATTEN_COST_LIMIT 4

/* The statements that follow an enclosing one, when they have been moved inside it. */
struct continuation
{
    const struct hlsl_stmt *stmt;
    const struct continuation *next;
};

static void lower_list(struct lowering *l, const struct hlsl_stmt *stmt, const struct continuation *rest);

static void lower_discard(struct lowering *l, const struct hlsl_stmt *stmt, ir_ref condition)
{
    if (l->program->stage == IR_STAGE_PIXEL)
        IR_BUILD(&l->builder, (.op = IR_OP_DISCARD), condition);
    else
        fault_keep(l, fault_value(l, &stmt->location, "only a pixel shader can discard"));
}

static bool is_lone_discard(const struct hlsl_stmt *stmt)
{
    while (stmt && !stmt->next && stmt->kind == HLSL_STMT_BLOCK)
        stmt = stmt->body;
    return stmt && !stmt->next && stmt->kind == HLSL_STMT_DISCARD;
}

/* Whether the statements can leave by anything but a return in tail position. */
static bool may_jump(struct lowering *l, const struct hlsl_stmt *stmt)
{
    for (; stmt; stmt = stmt->next)
    {
        lowering_spend(l, 1);
        if (stmt->kind == HLSL_STMT_BREAK || stmt->kind == HLSL_STMT_CONTINUE || stmt->kind == HLSL_STMT_SWITCH
                || (stmt->kind == HLSL_STMT_RETURN && !l->frame->returns_in_tail) || may_jump(l, stmt->body)
                || may_jump(l, stmt->otherwise))
            return true;
    }
    return false;
}

static void lower_arm(struct lowering *l, const void *arms, bool is_first)
{
    const struct continuation *branch = arms;

    lower_list(l, is_first ? branch->stmt->body : branch->stmt->otherwise, branch->next);
}

static void lower_if(struct lowering *l, const struct hlsl_stmt *stmt, const struct continuation *rest)
{
    ir_ref condition = lower_vector(l, stmt->value);
    uint64_t known;

    if (!l->builder.reachable)
        return;
    if (value_constant(l, condition, &known))
    {
        lower_list(l, known ? stmt->body : stmt->otherwise, rest);
        return;
    }
    if (!stmt->otherwise && is_lone_discard(stmt->body))
    {
        lower_discard(l, stmt, condition);
        return;
    }
    lower_branch(l,
            &(struct branch){condition, stmt->hints, FLATTEN_COST_LIMIT,
                    may_jump(l, stmt->body) || may_jump(l, stmt->otherwise), notes_of(l, stmt), lower_arm,
                    &(struct continuation){stmt, rest}});
}

static const struct hlsl_case *find_case(const struct hlsl_stmt *stmt, uint32_t selector)
{
    const struct hlsl_case *fallback = NULL;

    for (const struct hlsl_case *arm = stmt->cases; arm; arm = arm->next)
    {
        for (uint32_t i = 0; i < arm->label_count; ++i)
        {
            if (arm->labels[i] == selector)
                return arm;
        }
        if (arm->is_default)
            fallback = arm;
    }
    return fallback;
}

static void lower_cases(struct lowering *l, const struct hlsl_stmt *stmt, struct region *region, ir_ref selector)
{
    bool has_default = false;

    region_begin(l, region, true);
    region->ref = ir_switch(&l->builder, selector, 0);
    for (const struct hlsl_case *arm = stmt->cases; arm; arm = arm->next)
    {
        ir_case(&l->builder, arm->labels, arm->label_count, arm->is_default);
        lower_statements(l, arm->body);
        region_end_path(l, region);
        has_default |= arm->is_default;
    }
    if (!has_default)
    {
        ir_case(&l->builder, NULL, 0, true);
        region_end_path(l, region);
    }
    region_end(l, region);
}

static void lower_switch(struct lowering *l, const struct hlsl_stmt *stmt)
{
    struct region region, *outer = l->frame->break_target;
    ir_ref selector = lower_vector(l, stmt->value);
    const struct hlsl_case *chosen;
    uint64_t known;

    if (!l->builder.reachable)
        return;
    l->frame->break_target = &region;
    if (!value_constant(l, selector, &known))
    {
        lower_cases(l, stmt, &region, selector);
    }
    else if ((chosen = find_case(stmt, known)))
    {
        do
        {
            scope_begin(l, &region, &notes_of(l, stmt)->break_needs_block);
            lower_statements(l, chosen->body);
        } while (!scope_end(l, &region));
    }
    l->frame->break_target = outer;
}

/* Returns whether the statement has also dealt with all that follows it. */
static bool lower_statement(struct lowering *l, const struct hlsl_stmt *stmt, const struct continuation *rest)
{
    bool takes_rest = l->frame->returns_in_tail && may_return(l, stmt);
    const struct continuation after = {stmt->next, rest};

    l->location = &stmt->location;
    note_location(l, l->location);
    switch (stmt->kind)
    {
        case HLSL_STMT_BLOCK:
            lower_list(l, stmt->body, takes_rest ? &after : NULL);
            break;
        case HLSL_STMT_DECLARE:
            declare_variable(l, stmt->variable, evaluate_initialiser(l, stmt->variable, stmt->variable->initialiser));
            break;
        case HLSL_STMT_EXPR:
            lower_expr(l, stmt->value);
            break;
        case HLSL_STMT_IF:
            lower_if(l, stmt, takes_rest ? &after : NULL);
            break;
        case HLSL_STMT_LOOP:
            lower_loop(l, stmt);
            break;
        case HLSL_STMT_SWITCH:
            lower_switch(l, stmt);
            break;
        case HLSL_STMT_BREAK:
            region_jump(l, l->frame->break_target);
            break;
        case HLSL_STMT_CONTINUE:
            lower_continue(l);
            break;
        case HLSL_STMT_RETURN:
            lower_return(l, stmt);
            break;
        case HLSL_STMT_DISCARD:
            lower_discard(l, stmt, ir_splat(&l->builder, IR_BOOL, 1));
            break;
    }
    return takes_rest;
}

static void lower_list(struct lowering *l, const struct hlsl_stmt *stmt, const struct continuation *rest)
{
    lowering_descend(l);
    while (l->builder.reachable && (stmt || rest))
    {
        if (!stmt)
        {
            stmt = rest->stmt;
            rest = rest->next;
            continue;
        }
        lowering_spend(l, 1);
        if (lower_statement(l, stmt, rest))
            break;
        stmt = stmt->next;
    }
    --l->depth;
}

void lower_statements(struct lowering *l, const struct hlsl_stmt *first)
{
    lower_list(l, first, NULL);
}
