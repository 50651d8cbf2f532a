/* Regions become blocks, and the lanes that jumps carry become phis.
 *
 * A region's exits meet in one block after it, and a loop's continues in one latch, so that whoever reads the graph
 * finds the same places to reconverge. */
#include "dxil/writer/writer.h"

struct edge
{
    struct edge *next;
    dxil_block_ref from;
    dxil_value_ref values[];
};

/* Where jumps meet: after a region, or at a loop's latch. */
struct junction
{
    dxil_block_ref block;
    ir_ref first_value; /* The `result`s or `parameter`s, which take the lanes. */
    unsigned int value_count, scalar_count, edge_count;
    struct edge *edges;
    bool misses_mesh_call; /* On some edge. */
};

struct dxil_region
{
    ir_ref ref;
    struct junction exit, latch;
    dxil_block_ref header; /* Of a loop. */
    dxil_block_ref next_arm; /* Arms have consecutive blocks. */
    uint32_t lowest_exit; /* The depth of the outermost region that a jump from inside has left. */
    uint32_t wave_count; /* This and the next are the writer's, when the region began. */
    bool is_after_mesh_call;
    uint32_t repeating_loop; /* The innermost loop with a `continue` around or at this region, counted from 1. */
};

static struct junction make_junction(struct dxil_writer *w, ir_ref before, enum ir_op op)
{
    struct junction junction = {
            .block = dxil_new_block(&w->b),
            .first_value = before + 1,
            .value_count = ir_count_following(w->code, before, op),
    };

    for (unsigned int i = 0; i < junction.value_count; ++i)
        junction.scalar_count += ir_width(ir_at(w->code, junction.first_value + i)->type);
    return junction;
}

/* From the open block. With no jump, the values are undefined. */
static void add_edge(struct dxil_writer *w, struct junction *junction, const struct ir_instr *jump)
{
    struct edge *edge = arena_allocate(w->arena, sizeof(*edge) + junction->scalar_count * sizeof(*edge->values));
    dxil_value_ref *next = edge->values;

    for (unsigned int i = 0; i < junction->value_count; ++i)
    {
        const struct ir_instr *taker = ir_at(w->code, junction->first_value + i);
        dxil_type_ref type = dxil_scalar_type(taker->type);

        for (unsigned int component = 0; component < ir_width(taker->type); ++component)
        {
            ir_lane lane = jump ? ir_operands(w->code, jump)[taker->imm + component] : IR_NONE;

            if (!IR_LANE_VALUE(lane) || ir_at(w->code, IR_LANE_VALUE(lane))->op == IR_OP_UNDEFINED)
                *next++ = dxil_undefined(&w->b, type);
            else
                *next++ = dxil_lane_as(w, lane, type);
        }
    }
    edge->from = w->b.open_block;
    edge->next = junction->edges;
    junction->edges = edge;
    ++junction->edge_count;
    junction->misses_mesh_call |= !w->is_after_mesh_call;
}

/* The value of one scalar in the junction's block. */
static dxil_value_ref merge(struct dxil_writer *w, const struct junction *junction, unsigned int scalar)
{
    dxil_value_ref first = junction->edges->values[scalar], phi;
    const struct edge *edge = junction->edges;

    while (edge && edge->values[scalar] == first)
        edge = edge->next;
    if (!edge)
        return dxil_is_undefined(&w->b, first) ? dxil_zero(&w->b, dxil_type_of(&w->b, first)) : first;

    phi = dxil_phi(&w->b, dxil_type_of(&w->b, first), junction->edge_count);
    for (edge = junction->edges; edge; edge = edge->next)
        dxil_add_incoming(&w->b, phi, edge->values[scalar], edge->from);
    return phi;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares the last two. */
#define FOR_EACH_SCALAR(w, junction, value, component) \
    for (ir_ref value = (junction)->first_value; value < (junction)->first_value + (junction)->value_count; ++value) \
        for (unsigned int component = 0; component < ir_width(ir_at((w)->code, value)->type); ++component)
/* NOLINTEND(bugprone-macro-parentheses) */

static void add_hint(struct dxil_writer *w, dxil_value_ref branch, const struct ir_instr *region)
{
    struct dxil_builder *b = &w->b;

    if (region->op == IR_OP_LOOP && region->flags & IR_KEEP_BRANCH)
        dxil_attach(b, branch, "llvm.loop",
                dxil_distinct_node(b, DXIL_LIST(DXIL_NODE(b, dxil_string_node(b, "llvm.loop.unroll.disable")))));
    else if (region->op != IR_OP_LOOP && region->flags & (IR_KEEP_BRANCH | IR_FLATTEN))
        dxil_attach(b, branch, DXIL_NAME_FLOW_HINTS,
                dxil_distinct_node(b,
                        DXIL_LIST(dxil_string_node(b, DXIL_NAME_FLOW_HINTS),
                                dxil_i32_node(b, region->flags & IR_FLATTEN ? DXIL_HINT_FLATTEN : DXIL_HINT_BRANCH))));
}

/* An `else` that only leaves its `if` needs no block. */
static const struct ir_instr *find_empty_else(const struct ir_code *code, ir_ref region)
{
    ir_ref last = ir_at(code, region)->index - 1, ref = last - 1;

    while (ir_has_no_place(ir_at(code, ref)))
        --ref;
    if (ir_at(code, ref)->op == IR_OP_ELSE && ir_at(code, last)->op == IR_OP_EXIT && ir_at(code, last)->index == region)
        return ir_at(code, last);
    return NULL;
}

static void begin_if(struct dxil_writer *w, struct dxil_region *region, const struct ir_instr *instr)
{
    const struct ir_instr *empty_else = find_empty_else(w->code, region->ref);
    dxil_value_ref condition = dxil_scalar(w, instr->src[0], 0);
    dxil_block_ref first_arm = dxil_new_block(&w->b);

    if (empty_else)
        add_edge(w, &region->exit, empty_else);
    else
        region->next_arm = dxil_new_block(&w->b);
    add_hint(w, dxil_branch(&w->b, condition, first_arm, empty_else ? region->exit.block : region->next_arm), instr);
    dxil_begin_block(&w->b, first_arm);
}

static void begin_switch(struct dxil_writer *w, struct dxil_region *region, const struct ir_instr *instr)
{
    dxil_block_ref otherwise = 0;
    VECTOR(uint32_t) cases = {0};

    for (ir_ref arm = ir_next_arm(w->code, region->ref); arm != instr->index; arm = ir_next_arm(w->code, arm))
    {
        const struct ir_instr *label = ir_at(w->code, arm);
        dxil_block_ref block = dxil_new_block(&w->b);

        region->next_arm = region->next_arm ? region->next_arm : block;
        otherwise = label->imm ? block : otherwise;
        for (unsigned int i = 0; i < label->count && !label->imm; ++i)
        {
            VECTOR_PUSH(w->arena, &cases, dxil_i32(&w->b, ir_operands(w->code, label)[i]));
            VECTOR_PUSH(w->arena, &cases, block);
        }
    }
    add_hint(w, dxil_switch(&w->b, dxil_scalar(w, instr->src[0], 0), otherwise, cases.items, cases.count), instr);
}

static bool repeats(const struct ir_code *code, const struct ir_instr *loop)
{
    for (ir_ref jump = loop->imm; jump; jump = ir_at(code, jump)->imm)
    {
        if (ir_at(code, jump)->op == IR_OP_CONTINUE)
            return true;
    }
    return false;
}

static void begin_loop(struct dxil_writer *w, struct dxil_region *region, const struct ir_instr *instr)
{
    struct junction entry = region->latch = make_junction(w, region->ref, IR_OP_PARAMETER);
    const dxil_value_ref *first_values;

    add_edge(w, &entry, instr);
    first_values = entry.edges->values;
    region->header = dxil_new_block(&w->b);
    dxil_jump(&w->b, region->header);
    dxil_begin_block(&w->b, region->header);
    FOR_EACH_SCALAR(w, &entry, value, component)
    {
        w->values[value][component] = dxil_phi(&w->b, dxil_type_of(&w->b, *first_values), 2);
        dxil_add_incoming(&w->b, w->values[value][component], *first_values++, entry.edges->from);
    }
    if (repeats(w->code, instr))
        region->repeating_loop = w->regions.count;
}

static void begin_region(struct dxil_writer *w, ir_ref ref, const struct ir_instr *instr)
{
    uint32_t repeating_loop = w->regions.count ? VECTOR_LAST(&w->regions).repeating_loop : 0;
    struct dxil_region *region = VECTOR_ADD(w->arena, &w->regions);

    region->ref = ref;
    region->exit = make_junction(w, instr->index, IR_OP_RESULT);
    region->lowest_exit = UINT32_MAX;
    region->wave_count = w->wave_count;
    region->is_after_mesh_call = w->is_after_mesh_call;
    region->repeating_loop = repeating_loop;
    if (instr->op == IR_OP_IF)
        begin_if(w, region, instr);
    else if (instr->op == IR_OP_SWITCH)
        begin_switch(w, region, instr);
    else if (instr->op == IR_OP_LOOP)
        begin_loop(w, region, instr);
}

/* A condition that holds, but that no driver can know to hold before it has found the loops. DXC has the same names. */
static dxil_value_ref opaque_truth(struct dxil_writer *w)
{
    struct dxil_builder *b = &w->b;
    dxil_value_ref zero = dxil_i32(b, 0);

    if (!w->break_condition)
    {
        dxil_type_ref type = dxil_array_type(b, DXIL_I32, 1);

        w->break_condition = dxil_add_global(b,
                &(struct dxil_global){"dx.break.cond", type, DXIL_SPACE_PRIVATE, 0, dxil_zero(b, type),
                        .is_constant = true, .is_internal = true});
    }
    return dxil_compare(b, BITCODE_INTEGER_EQ,
            dxil_load(b, dxil_element_pointer(b, true, DXIL_LIST(w->break_condition, zero, zero))), zero, false);
}

static void jump(struct dxil_writer *w, ir_ref ref, const struct ir_instr *instr)
{
    /* The validator allows `unreachable` only in libraries, so that returns. */
    uint32_t depth = instr->op == IR_OP_UNREACHABLE ? 0 : ir_at(w->code, instr->index)->depth;
    struct dxil_region *inner = &VECTOR_LAST(&w->regions), *target = &w->regions.items[depth];
    struct junction *junction = instr->op == IR_OP_CONTINUE ? &target->latch : &target->exit;
    uint32_t left = depth + (instr->op == IR_OP_CONTINUE);

    add_edge(w, junction, instr->op == IR_OP_UNREACHABLE ? NULL : instr);
    inner->lowest_exit = MIN(inner->lowest_exit, left);

    /* In a graph, code that always leaves a loop comes after it, and its wave operations would see the lanes that left
     * in every pass. An edge that is never taken keeps it inside. */
    if (inner->repeating_loop > left && w->regions.items[inner->repeating_loop - 1].wave_count != w->wave_count)
    {
        struct junction *latch = &w->regions.items[inner->repeating_loop - 1].latch;

        add_edge(w, latch, NULL);
        dxil_branch(&w->b, opaque_truth(w), junction->block, latch->block);
    }
    /* The only jump to a junction that comes next leaves its block open, to serve as the junction's. */
    else if (junction->edge_count > 1 || ref + 1 != ir_at(w->code, target->ref)->index
            || (junction == &target->exit && target->latch.edge_count))
    {
        dxil_jump(&w->b, junction->block);
    }
}

static void enter_junction(struct dxil_writer *w, const struct junction *junction)
{
    if (!w->b.open_block)
        dxil_begin_block(&w->b, junction->block);
    w->is_after_mesh_call = !junction->misses_mesh_call;
}

static void begin_arm(struct dxil_writer *w, struct dxil_region *region)
{
    if (region->next_arm)
        dxil_begin_block(&w->b, region->next_arm++);
    w->is_after_mesh_call = region->is_after_mesh_call;
}

static void close_loop(struct dxil_writer *w, const struct dxil_region *region, uint32_t depth)
{
    dxil_value_ref *next_values = ARENA_ARRAY(w->arena, dxil_value_ref, region->latch.scalar_count);
    unsigned int scalar = 0;

    if (region->lowest_exit > depth)
        dxil_refuse_at(w, region->ref, "this loop never ends, and DXIL allows no such loop");
    enter_junction(w, &region->latch);
    for (unsigned int i = 0; i < region->latch.scalar_count; ++i)
        next_values[i] = merge(w, &region->latch, i);
    FOR_EACH_SCALAR(w, &region->latch, value, component)
    {
        dxil_value_ref phi = w->values[value][component], next = next_values[scalar++];

        /* vkd3d assigns a block's phis one after another, so one that takes an earlier one needs a copy. */
        if (next >= w->values[region->latch.first_value][0] && next < phi)
            next = dxil_select(&w->b, dxil_i1(&w->b, true), next, next);
        dxil_add_incoming(&w->b, phi, next, w->b.open_block);
    }
    add_hint(w, dxil_jump(&w->b, region->header), ir_at(w->code, region->ref));
}

static void end_region(struct dxil_writer *w)
{
    const struct dxil_region *region = &w->regions.items[--w->regions.count];
    unsigned int scalar = 0;

    if (region->latch.edge_count)
        close_loop(w, region, w->regions.count);
    if (w->regions.count)
        VECTOR_LAST(&w->regions).lowest_exit = MIN(VECTOR_LAST(&w->regions).lowest_exit, region->lowest_exit);
    if (!region->exit.edge_count)
        return;

    enter_junction(w, &region->exit);
    FOR_EACH_SCALAR(w, &region->exit, value, component)
    {
        w->values[value][component] = merge(w, &region->exit, scalar++);
    }
    if (!w->regions.count)
        dxil_return(&w->b);
}

bool dxil_is_reached(const struct dxil_writer *w, const struct ir_instr *instr)
{
    /* After a jump, the code that can run goes on at the next arm or the end of the open region. */
    return w->b.open_block
            || ((ir_op_is(instr->op, IR_ARM) || instr->op == IR_OP_END)
                    && instr->index == VECTOR_LAST(&w->regions).ref);
}

void dxil_write_flow(struct dxil_writer *w, ir_ref ref)
{
    const struct ir_instr *instr = ir_at(w->code, ref);

    if (ir_op_is(instr->op, IR_REGION))
        begin_region(w, ref, instr);
    else if (ir_op_is(instr->op, IR_JUMP))
        jump(w, ref, instr);
    else if (instr->op == IR_OP_END)
        end_region(w);
    else
        begin_arm(w, &VECTOR_LAST(&w->regions));
}
