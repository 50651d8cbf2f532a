/* Removes dead code, by component.
 *
 * Liveness spreads from the effects through a work list, so values that only feed each other around a loop die too.
 * A component is visited once. What is live makes its region live, and a live region makes live its condition and
 * every jump that names it. Composes and bitcasts are seen through, and made again for the users that remain. */
#include "passes/rewrite.h"

struct liveness
{
    struct ir_program *program;
    const struct ir_code *code;
    struct arena *arena;
    uint8_t *live, *visited; /* Components; bit 0 for an instruction with no value. */
    ir_ref *parents;
    ir_ref *last_stores, *previous_stores; /* For each variable, a list of its stores. */
    VECTOR(ir_ref) work;
};

static void mark(struct liveness *liveness, ir_ref ref, unsigned int components)
{
    unsigned int before = liveness->live[ref];

    if (!(components & ~before) || !ref)
        return;
    liveness->live[ref] |= components;
    if (before == liveness->visited[ref])
        liveness->work.items[liveness->work.count++] = ref;
}

static void mark_lane(struct liveness *liveness, ir_lane lane)
{
    lane = ir_lane_origin(liveness->code, lane);
    mark(liveness, IR_LANE_VALUE(lane), 1u << IR_LANE_COMPONENT(lane));
}

static void mark_value(struct liveness *liveness, ir_ref value, uint32_t components)
{
    enum ir_op op = ir_at(liveness->code, value)->op;

    if (op != IR_OP_COMPOSE && op != IR_OP_BITCAST)
    {
        mark(liveness, value, components);
        return;
    }
    while (components)
        mark_lane(liveness, IR_LANE(value, take_lowest_bit(&components)));
}

/* Marks what each way into a parameter or a result gives it. */
static void mark_incoming(struct liveness *liveness, const struct ir_instr *instr, uint32_t components)
{
    const struct ir_code *code = liveness->code;
    enum ir_op skipped = instr->op == IR_OP_RESULT ? IR_OP_CONTINUE : IR_OP_EXIT;
    ir_ref first = instr->op == IR_OP_RESULT ? ir_at(code, instr->index)->imm : instr->index;

    mark(liveness, instr->index, 1);
    for (ir_ref ref = first; ref; ref = ir_at(code, ref)->imm)
    {
        const uint32_t *lanes = ir_operands(code, ir_at(code, ref));

        for (uint32_t left = ir_at(code, ref)->op == skipped ? 0 : components; left;)
            mark_lane(liveness, lanes[instr->imm + take_lowest_bit(&left)]);
    }
}

static void visit(struct liveness *liveness, ir_ref ref)
{
    const struct ir_code *code = liveness->code;
    const struct ir_instr *instr = ir_at(code, ref);
    const uint32_t *operands = ir_operands(code, instr);
    unsigned int before = liveness->visited[ref], added = liveness->live[ref] & ~before;

    liveness->visited[ref] = liveness->live[ref];
    if (ir_has_no_place(instr))
        return;
    mark(liveness, liveness->parents[ref], 1);

    if (instr->op == IR_OP_PARAMETER || instr->op == IR_OP_RESULT)
    {
        mark_incoming(liveness, instr, added);
        return;
    }
    if (ir_op_is(instr->op, IR_EACH))
    {
        for (unsigned int i = 0; i < instr->count; ++i)
            mark_value(liveness, operands[i], added);
        return;
    }
    if (before)
        return;

    for (unsigned int i = 0; i < instr->count && !ir_op_is(instr->op, IR_LANES); ++i)
        mark_value(liveness, operands[i], ir_full_mask(ir_at(code, operands[i])->type));
    for (ir_ref jump = ir_op_is(instr->op, IR_REGION) ? instr->imm : IR_NONE; jump; jump = ir_at(code, jump)->imm)
        mark(liveness, jump, 1);
    if (instr->op == IR_OP_LOAD_VARIABLE)
    {
        for (ir_ref store = liveness->last_stores[instr->index]; store; store = liveness->previous_stores[store])
            mark(liveness, store, 1);
        liveness->last_stores[instr->index] = IR_NONE;
    }
}

static uint8_t *find_live_components(struct ir_program *program)
{
    struct arena *arena = &program->context->arena;
    uint32_t count = program->code.instrs.count;
    struct liveness liveness = {.program = program, .code = &program->code, .arena = arena};
    ir_ref region = IR_NONE;

    liveness.live = ARENA_ARRAY(arena, uint8_t, count);
    liveness.visited = ARENA_ARRAY(arena, uint8_t, count);
    liveness.parents = arena_allocate(arena, 2 * count * sizeof(ir_ref));
    liveness.previous_stores = liveness.parents + count;
    liveness.last_stores = ARENA_ARRAY(arena, ir_ref, program->variables.count);
    VECTOR_RESERVE(arena, &liveness.work, count);

    for (ir_ref ref = 1; ref < count; ++ref)
    {
        const struct ir_instr *instr = ir_at(liveness.code, ref);

        liveness.parents[ref] = region;
        if (ir_op_is(instr->op, IR_REGION))
            region = ref;
        else if (instr->op == IR_OP_END)
            region = liveness.parents[region];

        if (instr->op == IR_OP_STORE_VARIABLE)
        {
            liveness.previous_stores[ref] = liveness.last_stores[instr->index];
            liveness.last_stores[instr->index] = ref;
        }
        else if (ir_op_is(instr->op, IR_EFFECT) || instr->op == IR_OP_FUNCTION)
        {
            mark(&liveness, ref, 1);
        }
    }

    while (liveness.work.count)
        visit(&liveness, liveness.work.items[--liveness.work.count]);

    VECTOR_RELEASE(arena, &liveness.work);
    arena_release(arena, liveness.parents, 2 * count * sizeof(ir_ref));
    arena_release(arena, liveness.visited, count);
    return liveness.live;
}

struct pruner
{
    struct ir_rewriter rewriter;
    const uint8_t *live;
    VECTOR(uint32_t) operands;
};

/* Whether an instruction keeps only its live components. */
static bool is_narrowed(const struct ir_instr *instr)
{
    return ir_op_is(instr->op, IR_EACH) || instr->op == IR_OP_PARAMETER || instr->op == IR_OP_RESULT;
}

static ir_lane new_lane(struct pruner *pruner, ir_lane lane)
{
    unsigned int component;
    ir_ref value;

    lane = ir_lane_origin(&pruner->rewriter.old, lane);
    value = IR_LANE_VALUE(lane);
    component = IR_LANE_COMPONENT(lane);
    if (is_narrowed(ir_at(&pruner->rewriter.old, value)))
        component = bit_count(pruner->live[value] & ((1u << component) - 1));
    return IR_LANE(ir_rewrite_value(&pruner->rewriter, value), component);
}

static ir_ref new_value(struct pruner *pruner, ir_ref value, uint32_t components)
{
    const struct ir_instr *instr = ir_at(&pruner->rewriter.old, value);
    bool whole = components == ir_full_mask(instr->type);
    unsigned int count = 0;
    ir_lane lanes[4];

    if (!value || (whole && instr->op != IR_OP_COMPOSE && instr->op != IR_OP_BITCAST))
        return ir_rewrite_value(&pruner->rewriter, value);
    while (components)
        lanes[count++] = new_lane(pruner, IR_LANE(value, take_lowest_bit(&components)));
    return ir_compose(&pruner->rewriter.builder, ir_with_width(instr->type, count), lanes);
}

/* Keeps the lanes that go to live components of the parameters or results after `first`. */
static void add_live_lanes(struct pruner *pruner, const uint32_t *lanes, ir_ref first, enum ir_op op)
{
    const struct ir_code *old = &pruner->rewriter.old;

    for (ir_ref ref = first + 1; ref < old->instrs.count && ir_at(old, ref)->op == op; ++ref)
    {
        for (uint32_t left = pruner->live[ref]; left;)
            pruner->operands.items[pruner->operands.count++] =
                    new_lane(pruner, lanes[ir_at(old, ref)->imm + take_lowest_bit(&left)]);
    }
}

static void keep(struct pruner *pruner, ir_ref ref)
{
    struct ir_rewriter *rewriter = &pruner->rewriter;
    struct ir_instr head = *ir_at(&rewriter->old, ref);
    const uint32_t *operands = ir_operands(&rewriter->old, &head);
    unsigned int live = pruner->live[ref];

    pruner->operands.count = 0;
    VECTOR_RESERVE(rewriter->builder.arena, &pruner->operands, head.count);
    if (head.op == IR_OP_EXIT)
    {
        add_live_lanes(pruner, operands, ir_at(&rewriter->old, head.index)->index, IR_OP_RESULT);
    }
    else if (head.op == IR_OP_CONTINUE || head.op == IR_OP_LOOP)
    {
        add_live_lanes(pruner, operands, head.op == IR_OP_LOOP ? ref : head.index, IR_OP_PARAMETER);
    }
    else
    {
        for (unsigned int i = 0; i < head.count; ++i)
        {
            unsigned int components =
                    ir_op_is(head.op, IR_EACH) ? live : ir_full_mask(ir_at(&rewriter->old, operands[i])->type);

            pruner->operands.items[pruner->operands.count++] = new_value(pruner, operands[i], components);
        }
    }

    if (is_narrowed(&head))
        head.type = ir_with_width(head.type, bit_count(live));
    head.live = is_narrowed(&head) ? 0 : live;
    if (head.op >= IR_OP_PARAMETER)
        head.index = rewriter->map[head.index];
    rewriter->map[ref] = ir_build_any(&rewriter->builder, &head, pruner->operands.items, pruner->operands.count);
}

void ir_remove_dead_code(struct ir_program *program)
{
    struct pruner pruner = {.live = find_live_components(program)};
    uint32_t origin = 0;

    ir_rewrite_begin(&pruner.rewriter, program);
    for (ir_ref ref = 1; ref < pruner.rewriter.old.instrs.count; ++ref)
    {
        const struct ir_instr *instr = ir_at(&pruner.rewriter.old, ref);

        while (origin < pruner.rewriter.old.origins.count && pruner.rewriter.old.origins.items[origin].first <= ref)
            ir_set_location(&pruner.rewriter.builder, pruner.rewriter.old.origins.items[origin++].location);
        if (pruner.live[ref] && !ir_has_no_place(instr))
            keep(&pruner, ref);
        else if (ir_op_is(instr->op, IR_REGION))
            ref = instr->index;
        else if (ir_op_is(instr->op, IR_ARM) || instr->op == IR_OP_END || instr->op == IR_OP_UNREACHABLE)
            ir_rewrite_copy(&pruner.rewriter, ref);
    }
    ir_rewrite_end(&pruner.rewriter);
    ir_find_usage(program);
}
