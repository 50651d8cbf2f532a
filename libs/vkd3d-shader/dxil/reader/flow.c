/* Turns the graph's tree into regions, after Ramsey's "Beyond Relooper". A block that one edge reaches is read where
 * that edge leaves. A join, which several reach, is read after a region that its dominator opens: the edges become
 * exits, and its phis the region's results. No block is copied.
 *
 * Two more rules keep the regions as a person would write them, so that few exits cross more than one. A region that is
 * the last thing in another takes over its exits, and passes them on. Where that gains nothing, the smaller arm of a
 * branch goes in an `if`, and the larger one follows it. */

#include "dxil/reader/reader.h"

/* Deeper than this no region passes exits on, so that a chain of any length stays within the IR's limit. */
#define PASSING_DEPTH_LIMIT 32

enum region_kind
{
    REGION_BLOCK,
    REGION_LOOP,
    REGION_SWITCH,
    REGION_IF_ELSE,
    REGION_GUARD, /* An `if` whose other edge comes after it. */
};

struct region
{
    enum region_kind kind;
    ir_ref ref;
    uint32_t node; /* That opened it. */
    uint32_t next_edge, end_edge; /* Those that are still to be read. */
    uint32_t join; /* Where its exits lead, or GRAPH_NONE. */
    uint32_t outer; /* The region that it passes them on to, plus one; or 0 if the join follows it. */
    bool is_left;
    const uint32_t *labels, *label_ends; /* Of a switch, by edge. */
};

struct block_state
{
    uint32_t phi_count;
    const uint32_t *inputs; /* For each edge's rank, a value for each phi. */
    uint32_t scratch;
    bool is_bare_return;
};

struct flow
{
    struct dxil_reader *reader;
    const struct bitcode_module *module;
    const struct graph *graph;
    struct ir_builder *b;
    struct block_state *blocks;
    uint32_t *region_of_node; /* Of a join, the innermost region that leads to it, plus one. Of a header, its loop's. */
    VECTOR(struct region) regions;
    VECTOR(ir_lane) lanes; /* Those of the phis of the block that is being entered. */
};

static const struct bitcode_instruction *first_instruction(const struct flow *flow, uint32_t block)
{
    return &flow->module->instructions.items[bitcode_block_start(flow->module, block)];
}

static const struct bitcode_instruction *last_instruction(const struct flow *flow, uint32_t block)
{
    return &flow->module->instructions.items[flow->module->block_ends.items[block] - 1];
}

static void move_to(struct flow *flow, uint32_t node)
{
    flow->reader->node = node;
    flow->reader->module->stream.block_number = flow->graph->nodes[node].block;
}

static void move_to_instruction(struct flow *flow, const struct bitcode_instruction *instruction)
{
    flow->reader->instruction = instruction;
    flow->reader->operation = NULL;
}

static unsigned int survey_block(struct flow *flow, uint32_t block)
{
    const struct bitcode_instruction *first = first_instruction(flow, block), *last = last_instruction(flow, block);
    unsigned int flags = last->number_count ? 0 : GRAPH_ONLY_RETURNS;
    struct block_state *state = &flow->blocks[block];

    while (first[state->phi_count].code == BITCODE_PHI)
        ++state->phi_count;
    state->is_bare_return = first == last && last->code == BITCODE_RETURN;
    for (first += state->phi_count; first < last && flow->module->block_ends.count > 1; ++first)
    {
        unsigned int own = first->code == BITCODE_CALL ? reader_call_flags(flow->reader, first) : 0;

        flags = (flags & own & GRAPH_ONLY_RETURNS) | ((flags | own) & GRAPH_CONVERGES);
    }
    return flags;
}

/* A value of a loop's body that is used after the loop goes there through a variable. */
static void find_escapes(struct flow *flow, uint32_t block)
{
    const struct graph *graph = flow->graph;

    for (const struct bitcode_instruction *user = first_instruction(flow, block); user <= last_instruction(flow, block);
            ++user)
    {
        for (uint32_t i = 0; i < user->value_count; ++i)
        {
            uint32_t value = bitcode_values(flow->module, user)[i], from, to;
            const struct bitcode_value *source = &flow->module->values.items[value];

            if (source->kind != BITCODE_VALUE_INSTRUCTION)
                continue;
            from = graph->node_of_block[source->index];
            to = graph->node_of_block[user->code == BITCODE_PHI ? bitcode_numbers(flow->module, user)[i] : block];
            if (from == GRAPH_NONE || to == GRAPH_NONE || graph_encloses(graph, from, to))
                continue;
            move_to(flow, to);
            if (!graph_dominates(graph, from, to))
                reader_invalid(
                        flow->reader, "value %u, of block %u, is used where it is not defined", value, source->index);
            flow->reader->values[value].escapes = true;
        }
    }
}

static const uint32_t *find_inputs(struct flow *flow, uint32_t block)
{
    const uint32_t *sources = flow->graph->sources + flow->graph->first_source[block];
    uint32_t count = graph_source_count(flow->graph, block), phi_count = flow->blocks[block].phi_count, *inputs;
    const struct bitcode_instruction *phis = first_instruction(flow, block);

    for (uint32_t i = 0; i < phi_count; ++i)
    {
        if (phis[i].value_count < count)
            reader_invalid(flow->reader, "a phi of block %u has %u values, but %u blocks lead there", block,
                    phis[i].value_count, count);
    }
    inputs = arena_allocate(flow->reader->arena, (size_t)count * phi_count * sizeof(*inputs));
    memset(inputs, 0xff, (size_t)count * phi_count * sizeof(*inputs));
    for (uint32_t i = 0; i < count; ++i)
        flow->blocks[sources[i]].scratch = i;

    for (uint32_t i = 0; i < phi_count; ++i)
    {
        for (uint32_t j = 0; j < phis[i].value_count; ++j)
        {
            uint32_t source = bitcode_numbers(flow->module, &phis[i])[j], rank = flow->blocks[source].scratch;

            if (rank < count && sources[rank] == source)
                inputs[(size_t)rank * phi_count + i] = bitcode_values(flow->module, &phis[i])[j];
        }
    }
    return inputs;
}

/* Collects the lanes that an edge of the current node gives to the phis at its end. */
static void gather_lanes(struct flow *flow, const struct graph_edge *edge)
{
    uint32_t block = flow->graph->nodes[edge->target].block;
    const struct bitcode_instruction *phis = first_instruction(flow, block);
    struct block_state *state = &flow->blocks[block];
    struct dxil_reader *reader = flow->reader;

    flow->lanes.count = 0;
    if (state->phi_count && !state->inputs)
        state->inputs = find_inputs(flow, block);
    for (uint32_t i = 0; i < state->phi_count; ++i)
    {
        uint32_t input = state->inputs[(size_t)edge->rank * state->phi_count + i];
        struct value *phi = &reader->values[phis[i].value];
        struct parts parts;

        move_to_instruction(flow, &phis[i]);
        if (input == BITCODE_NONE)
            reader_invalid(reader, "a phi of block %u has no value for this block", block);
        reader_expect_type(reader, input, reader_result_type(reader));
        parts = reader_parts(reader, input);
        if (parts.object)
            phi->object = reader_join_objects(reader, phi->object, parts.object);
        phi->is_non_uniform |= parts.is_non_uniform;
        for (uint32_t j = 0; j < parts.count; ++j)
            VECTOR_PUSH(reader->arena, &flow->lanes, parts.lanes[j]);
    }
}

/* Collects the lanes of a block's phis from a region: its parameters, or its results. */
static void receive_lanes(
        struct flow *flow, uint32_t node, ir_ref region, ir_ref (*receive)(struct ir_builder *, ir_ref, ir_type))
{
    uint32_t block = flow->graph->nodes[node].block;
    uint8_t scalars[MEMBER_LIMIT];

    flow->lanes.count = 0;
    for (uint32_t i = 0; i < flow->blocks[block].phi_count; ++i)
    {
        unsigned int count;

        move_to_instruction(flow, first_instruction(flow, block) + i);
        count = reader_part_scalars(flow->reader, reader_result_type(flow->reader), scalars);
        for (unsigned int j = 0; j < count; ++j)
            VECTOR_PUSH(flow->reader->arena, &flow->lanes, IR_LANE(receive(flow->b, region, scalars[j]), 0));
    }
}

static void define_phis(struct flow *flow, uint32_t block)
{
    struct dxil_reader *reader = flow->reader;
    uint8_t scalars[MEMBER_LIMIT];

    for (uint32_t i = 0, taken = 0; i < flow->blocks[block].phi_count; ++i)
    {
        const struct bitcode_instruction *phi = first_instruction(flow, block) + i;
        const struct value *value = &reader->values[phi->value];
        struct parts parts = {.object = value->object, .is_non_uniform = value->is_non_uniform};

        move_to_instruction(flow, phi);
        parts.count = reader_part_scalars(reader, reader_result_type(reader), scalars);
        for (uint32_t j = 0; j < parts.count; ++j)
            /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): there is a lane for each part. */
            parts.lanes[j] = flow->lanes.items[taken++];
        reader_define(reader, phi->value, &parts);
    }
}

static bool is_bare_return(const struct flow *flow, uint32_t node)
{
    return flow->blocks[flow->graph->nodes[node].block].is_bare_return;
}

static void exit_to_join(struct flow *flow, uint32_t join)
{
    struct region *region = &flow->regions.items[flow->region_of_node[join] - 1];

    region->is_left = true;
    ir_exit(flow->b, region->ref, flow->lanes.items, flow->lanes.count);
}

/* Whether an edge of the current node is no more than a jump. */
static bool is_jump(const struct flow *flow, const struct graph_edge *edge)
{
    return edge->target <= flow->reader->node || flow->graph->nodes[edge->target].incoming_count > 1
            || is_bare_return(flow, edge->target);
}

/* Returns the node to read next, or GRAPH_NONE if the arm has ended. */
static uint32_t follow_edge(struct flow *flow, uint32_t node, uint32_t index)
{
    const struct graph_edge *edge = &flow->graph->edges[flow->graph->nodes[node].first_edge + index];

    move_to(flow, node);
    gather_lanes(flow, edge);
    if (!is_jump(flow, edge))
        return edge->target;

    if (is_bare_return(flow, edge->target))
        ir_return(flow->b);
    else if (edge->target > node)
        exit_to_join(flow, edge->target);
    else
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): an edge goes back only to an open loop. */
        ir_continue(flow->b, flow->regions.items[flow->region_of_node[edge->target] - 1].ref, flow->lanes.items,
                flow->lanes.count);
    return GRAPH_NONE;
}

static struct region *push_region(struct flow *flow, enum region_kind kind, ir_ref ref, uint32_t join)
{
    struct region region = {.kind = kind, .ref = ref, .node = flow->reader->node, .join = join};

    if (join != GRAPH_NONE)
    {
        region.outer = flow->region_of_node[join];
        flow->region_of_node[join] = flow->regions.count + 1;
    }
    VECTOR_PUSH(flow->reader->arena, &flow->regions, region);
    return &VECTOR_LAST(&flow->regions);
}

/* Opens a block for each of the current node's joins but the first, and returns that, or GRAPH_NONE. */
static uint32_t open_joins(struct flow *flow)
{
    uint32_t first = GRAPH_NONE;

    for (uint32_t join = flow->graph->nodes[flow->reader->node].last_join; join != GRAPH_NONE;
            join = flow->graph->nodes[join].previous_join)
    {
        if (is_bare_return(flow, join))
            continue;
        if (first != GRAPH_NONE)
            push_region(flow, REGION_BLOCK, ir_block(flow->b), first);
        first = join;
    }
    return first;
}

/* The join whose exits a new region should take over, or GRAPH_NONE. From an `if`, a loop or a switch can be left
 * directly. */
static uint32_t inherited_join(const struct flow *flow, bool is_if)
{
    const struct region *around = flow->regions.count ? &VECTOR_LAST(&flow->regions) : NULL;

    if (!around || flow->regions.count > PASSING_DEPTH_LIMIT || around->kind == REGION_LOOP
            || (is_if && around->kind == REGION_SWITCH))
        return GRAPH_NONE;
    return around->join;
}

static unsigned int region_flags(const struct bitcode_instruction *instruction)
{
    return (instruction->flags & BITCODE_HINTS_FLATTEN ? IR_FLATTEN : 0)
            | (instruction->flags & BITCODE_HINTS_BRANCH ? IR_KEEP_BRANCH : 0);
}

static uint32_t read_loop_entry(struct flow *flow, uint32_t node)
{
    uint32_t join = open_joins(flow);
    ir_ref loop = ir_loop(flow->b, flow->lanes.items, flow->lanes.count, 0);

    push_region(flow, REGION_LOOP, loop, join == GRAPH_NONE ? inherited_join(flow, false) : join);
    flow->region_of_node[node + 1] = flow->regions.count;
    receive_lanes(flow, node, loop, ir_parameter);
    return node + 1;
}

static uint32_t read_branch(struct flow *flow, uint32_t node, const struct bitcode_instruction *branch)
{
    const struct graph_edge *edges = &flow->graph->edges[flow->graph->nodes[node].first_edge];
    uint32_t value = bitcode_values(flow->module, branch)[0], join, sizes[2], first;
    struct region *region;
    ir_ref condition;

    reader_expect_letter(flow->reader, value, 'b');
    condition = reader_number(flow->reader, value);
    for (unsigned int i = 0; i < 2; ++i)
        sizes[i] = is_jump(flow, &edges[i]) ? 0 : flow->graph->nodes[edges[i].target].size;

    /* An edge that jumps somewhere else would leave the inheriting region a single arm. */
    if ((join = open_joins(flow)) == GRAPH_NONE)
    {
        join = inherited_join(flow, true);
        if ((!sizes[0] && edges[0].target != join) || (!sizes[1] && edges[1].target != join))
            join = GRAPH_NONE;
    }

    first = join == GRAPH_NONE ? sizes[1] < sizes[0] || (sizes[1] == sizes[0] && edges[0].target <= node) : 0;
    if (first)
        condition = ir_unary(flow->b, IR_OP_NOT, condition);
    region = push_region(flow, join == GRAPH_NONE ? REGION_GUARD : REGION_IF_ELSE,
            ir_if(flow->b, condition, region_flags(branch)), join);
    region->next_edge = !first;
    region->end_edge = region->next_edge + 1;
    return follow_edge(flow, node, first);
}

static uint64_t case_value(struct flow *flow, const uint32_t *values, uint32_t index)
{
    const struct bitcode_value *value = &flow->module->values.items[values[index]];

    reader_expect_type(flow->reader, values[index], flow->module->values.items[values[0]].type);
    if (value->kind != BITCODE_VALUE_NUMBER)
        reader_invalid(flow->reader, "a case of a switch is no constant");
    return value->bits;
}

/* A selector of 64 bits becomes the number of its case. */
static ir_ref read_selector(struct flow *flow, const struct bitcode_instruction *instruction, bool is_wide)
{
    const uint32_t *values = bitcode_values(flow->module, instruction);
    ir_ref selector = reader_resized(flow->reader, values[0], is_wide ? IR_I64 : IR_I32, false), number;

    if (!is_wide)
        return selector;
    number = ir_u32(flow->b, 0);
    for (uint32_t i = 1; i < instruction->value_count; ++i)
    {
        ir_ref matches = ir_binary_integer(flow->b, IR_OP_IEQ, selector, case_value(flow, values, i));

        number = ir_select(flow->b, matches, ir_u32(flow->b, i), number);
    }
    return number;
}

static void read_switch(struct flow *flow, uint32_t node_index, const struct bitcode_instruction *instruction)
{
    const uint32_t *values = bitcode_values(flow->module, instruction), *targets = values + instruction->value_count;
    const struct graph_node *node = &flow->graph->nodes[node_index];
    uint32_t *labels = ARENA_ARRAY(flow->reader->arena, uint32_t, instruction->value_count);
    uint32_t *ends = ARENA_ARRAY(flow->reader->arena, uint32_t, (size_t)node->edge_count + 1);
    bool is_wide = reader_letter(flow->reader, values[0]) == 'l';
    ir_ref selector = read_selector(flow, instruction, is_wide);
    uint32_t join = open_joins(flow);
    struct region *region;

    /* Sorts the labels by edge, by counting. */
    for (uint32_t i = 0; i < node->edge_count; ++i)
        flow->blocks[flow->graph->nodes[flow->graph->edges[node->first_edge + i].target].block].scratch = i;
    for (uint32_t i = 1; i < instruction->value_count; ++i)
        ++ends[flow->blocks[targets[i]].scratch + 1];
    for (uint32_t i = 1; i < node->edge_count; ++i)
        ends[i] += ends[i - 1];
    for (uint32_t i = 1; i < instruction->value_count; ++i)
        labels[ends[flow->blocks[targets[i]].scratch]++] = is_wide ? i : case_value(flow, values, i);

    region = push_region(flow, REGION_SWITCH, ir_switch(flow->b, selector, region_flags(instruction)),
            join == GRAPH_NONE ? inherited_join(flow, false) : join);
    region->end_edge = node->edge_count;
    region->labels = labels;
    region->label_ends = ends;
}

static uint32_t read_node(struct flow *flow, uint32_t index)
{
    const struct graph_node *node = &flow->graph->nodes[index];
    const struct bitcode_instruction *last = last_instruction(flow, node->block);

    move_to(flow, index);
    if (node->is_entry)
        return read_loop_entry(flow, index);

    define_phis(flow, node->block);
    for (const struct bitcode_instruction *instruction =
                    first_instruction(flow, node->block) + flow->blocks[node->block].phi_count;
            instruction < last; ++instruction)
        dxil_read_instruction(flow->reader, instruction);
    reader_flush_store(flow->reader);

    move_to_instruction(flow, last);
    if (node->edge_count == 1)
        return follow_edge(flow, index, 0);
    if (last->code == BITCODE_BRANCH)
        return read_branch(flow, index, last);
    if (last->code == BITCODE_SWITCH)
        read_switch(flow, index, last);
    else if (last->code == BITCODE_RETURN)
        ir_return(flow->b);
    else
        ir_unreachable(flow->b);
    return GRAPH_NONE;
}

static uint32_t close_region(struct flow *flow)
{
    struct region region = flow->regions.items[--flow->regions.count];

    ir_end(flow->b);
    if (region.kind == REGION_GUARD)
        return follow_edge(flow, region.node, region.next_edge);
    if (region.join == GRAPH_NONE)
        return GRAPH_NONE;

    flow->region_of_node[region.join] = region.outer;
    if (!region.is_left)
        return GRAPH_NONE;
    receive_lanes(flow, region.join, region.ref, ir_result);
    if (!region.outer)
        return region.join;
    exit_to_join(flow, region.join);
    return GRAPH_NONE;
}

/* An arm has ended: begins the innermost region's next one, or closes it. */
static uint32_t resume_region(struct flow *flow)
{
    struct region *region = &VECTOR_LAST(&flow->regions);
    uint32_t edge = region->next_edge;

    if (region->kind == REGION_GUARD || edge == region->end_edge)
        return close_region(flow);

    ++region->next_edge;
    if (region->kind == REGION_SWITCH)
    {
        uint32_t first = edge ? region->label_ends[edge - 1] : 0;

        ir_case(flow->b, region->labels + first, region->label_ends[edge] - first, !edge);
    }
    else
    {
        ir_else(flow->b);
    }
    return follow_edge(flow, region->node, edge);
}

void dxil_read_blocks(struct dxil_reader *reader)
{
    struct flow flow = {.reader = reader, .module = reader->module, .graph = &reader->graph, .b = &reader->builder};
    uint32_t block_count = reader->module->block_ends.count, node = 0;
    uint8_t *flags = arena_allocate(reader->arena, block_count);

    flow.blocks = ARENA_ARRAY(reader->arena, struct block_state, block_count);
    for (uint32_t i = 0; i < block_count; ++i)
        flags[i] = survey_block(&flow, i);
    reader->module->stream.block_number = 0;
    if (flow.blocks[0].phi_count)
        reader_invalid(reader, "the first block cannot have a phi");

    graph_build(&reader->graph, reader->module, flags);
    flow.region_of_node = ARENA_ARRAY(reader->arena, uint32_t, reader->graph.node_count);
    for (uint32_t i = 0; reader->graph.has_loops && i < block_count; ++i)
        find_escapes(&flow, i);

    while (node != GRAPH_NONE || flow.regions.count)
        node = node == GRAPH_NONE ? resume_region(&flow) : read_node(&flow, node);
}
